from libc.stdint cimport int32_t, uint8_t

cdef enum:
    MOVES = 3
    REPLIES = 4  # The three moves, and a tie.

cdef struct Tangent:
    double probability[REPLIES]
    double slope[MOVES][REPLIES]  # Along each weight.


cdef class Response:
    cdef readonly int memory
    cdef const int32_t[::1] columns, scissors
    cdef const uint8_t[:, ::1] replies
    cdef const uint8_t[::1] without_scissors
    cdef double[:, ::1] tables

    cdef void evaluate(self, const double* weights, Tangent* result) noexcept nogil
