"""Compile the agent loop for each build in rsp_core/kernel/builds.py, and the rest once."""

import os
import platform
import runpy
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

KERNEL = Path("rsp_core/kernel")
STUBS = Path("build/stubs")
# -ffp-contract=off forbids fused multiply-adds, which would make results depend on the processor.
FLAGS = [
    "-O3",
    "-g0",
    "-fwrapv",
    "-fno-strict-aliasing",
    "-ffp-contract=off",
    "-Wno-sign-compare",
    "-Wno-psabi",
]

# Run as a file: importing the package would need its dependencies.
table = runpy.run_path(str(KERNEL / "builds.py"))


def extension(module, source, macros=(), flags=()):
    return Extension(
        f"rsp_core.kernel.{module}",
        [str(source)],
        include_dirs=[str(KERNEL)],
        depends=[str(KERNEL / name) for name in table["SOURCES"]],
        define_macros=[*macros, ("SOURCE_DIGEST", f'"{table["source_digest"]()}"')],
        extra_compile_args=[*FLAGS, *flags],
    )


def agent_loop(build):
    stub = STUBS / f"{build.module}.pyx"
    text = "".join(f'include "{name}"\n' for name in build.includes)
    if not stub.exists() or stub.read_text() != text:
        STUBS.mkdir(parents=True, exist_ok=True)
        stub.write_text(text)
    macros = [("LANES", str(build.lanes)), ("WIDE", str(int(build.wide)))]
    return extension(build.module, stub, macros, table["INSTRUCTION_SETS"][build.instructions])


x86 = platform.machine().lower() in ("x86_64", "amd64")
builds = [build for build in table["BUILDS"] if x86 or build.instructions == "portable"]
single = [extension(name, KERNEL / f"{name}.pyx") for name in table["SINGLE"]]
setup(
    ext_modules=cythonize(
        [*map(agent_loop, builds), *single],
        include_path=[str(KERNEL), "."],
        build_dir="build",
        compiler_directives={"language_level": 3, "cdivision": True, "auto_pickle": False},
        quiet=True,
    ),
    options={"build_ext": {"parallel": min(8, os.cpu_count() or 1)}},
)
