# Python's arrays as addresses, and back.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITE, PyBuffer_Release, PyObject_GetBuffer
from cpython.memoryview cimport PyMemoryView_FromMemory
from libc.stdint cimport uintptr_t


cdef void* address(array, size_t least_bytes) except NULL:
    """The data of a contiguous array, which the caller keeps alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* data = view.buf
    cdef size_t size = view.len
    PyBuffer_Release(&view)
    if size < least_bytes:
        raise ValueError(f"the kernel needs an array of {least_bytes} bytes, and got {size}")
    return data


cdef void* aligned(array, size_t least_bytes) except NULL:
    """The same, from the first whole cache line."""
    return <void*>((<uintptr_t>address(array, 63 + least_bytes) + 63) // 64 * 64)


cdef object region(void* data, size_t size):
    return PyMemoryView_FromMemory(<char*>data, size, PyBUF_WRITE)
