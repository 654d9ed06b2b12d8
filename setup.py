"""Compile the one kernel source once for each build in rsp_core/kernel/builds.py."""

import os
import platform
import runpy
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

KERNEL = Path("rsp_core/kernel")
STUBS = Path("build/stubs")
# -ffp-contract=off forbids fused multiply-adds, which would make results depend on the processor.
FLAGS = ["-O3", "-g0", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off", "-Wno-sign-compare"]

# Run as a file: importing the package would need its dependencies.
table = runpy.run_path(str(KERNEL / "builds.py"))


def extension(build):
    stub = STUBS / f"{build.module}.pyx"
    if not stub.exists():
        STUBS.mkdir(parents=True, exist_ok=True)
        stub.write_text('include "loop.pxi"\n')
    return Extension(
        f"rsp_core.kernel.{build.module}",
        [str(stub)],
        include_dirs=[str(KERNEL)],
        depends=[str(KERNEL / name) for name in table["SOURCES"]],
        define_macros=[
            ("LANES", str(build.lanes)),
            ("WIDE", str(int(build.wide))),
            ("SOURCE_DIGEST", f'"{table["source_digest"]()}"'),
        ],
        extra_compile_args=[*FLAGS, *table["INSTRUCTION_SETS"][build.instructions]],
    )


x86 = platform.machine().lower() in ("x86_64", "amd64")
setup(
    ext_modules=cythonize(
        [extension(build) for build in table["BUILDS"] if x86 or build.instructions == "portable"],
        include_path=[str(KERNEL)],
        compiler_directives={"language_level": 3, "cdivision": True, "auto_pickle": False},
        quiet=True,
    ),
    options={"build_ext": {"parallel": min(8, os.cpu_count() or 1)}},
)
