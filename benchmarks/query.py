"""`rsp query` and `rsp plot` on a small file and on one of 10 GB, beside importing xarray.

python -m benchmarks.query
"""

import os
import sys
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from pathlib import Path

import numpy as np
from tqdm import tqdm

import rsp_core as rsp
from benchmarks.timing import table, timed_command
from benchmarks.workflow import RSP
lazy from rsp_core.files.writing import new_variable, write_results

SWEEP = {"memory": 20, "payoffs": (2, 1, 1), "agents": 30, "interval": 1}
SWEEP |= {"epsilon_m2": np.arange(1, 33)}
SIZES = (4, 2000), (256, 80_000)  # Seeds, and the duration.
FILE = Path("a.nc")
ONE = "weight epsilon_m2=8 seed=3"
COMMANDS = [
    "query",
    "query amplitude --mean seed",
    f"query {ONE} time=:2000 --format csv",
    f"query {ONE} --format csv",
    "query weight epsilon_m2=8 --mean seed",
    "plot amplitude --out a.png",
    f"plot {ONE} --out a.png",
]


def cost(*command):
    """The best wall time of five, each with the results out of the system's cache."""
    times = []
    for _ in range(5):
        with FILE.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        wall, usage = timed_command(*command)
        times.append(wall)
    return f"{min(times):.2f} s, {usage.ru_maxrss * 1024 / 1e6:.0f} MB"


def write(path, seeds, duration):
    """As a workflow would, but without its shards and its copy, which would triple the disk."""
    warnings.simplefilter("ignore", rsp.UnsettledWarning)
    first = rsp.simulate(**SWEEP, duration=duration, seed=[0]).weight
    labels = first.coords.to_dataset().drop_vars("seed").assign_coords(seed=range(seeds))
    write_results(labels.assign_attrs(rsp_core_version=rsp.__version__), path, "benchmark")
    amplitudes = np.empty((first.sizes["epsilon_m2"], seeds))
    with new_variable(path, "weight", "weight", first.dims, float, labels) as weight:
        for seed in tqdm(range(seeds), "Writing", leave=False, disable=None):
            runs = rsp.simulate(**SWEEP, duration=duration, seed=seed)
            weight[:, seed], amplitudes[:, seed] = runs.weight, rsp.measure(runs).amplitude
    with new_variable(path, "amplitude", "amplitude", first.dims[:2], float, labels) as amplitude:
        amplitude[:] = amplitudes


def main():
    columns = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            # In a process of its own, since a command's peak memory counts that of its parent.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write, FILE.absolute(), *size).result()
            columns[f"{FILE.stat().st_size / 1e6:,.0f} MB"] = [
                cost(RSP, "--help"),
                cost(sys.executable, "-c", "import xarray"),
                *(cost(RSP, verb, FILE, *rest) for verb, *rest in map(str.split, COMMANDS)),
            ]
    row = table("Command", *columns)
    for title, *cells in zip(
        ["--help", "import xarray", *COMMANDS], *columns.values(), strict=True
    ):
        row(f"`{title}`", *cells)


if __name__ == "__main__":
    main()
