"""`rsp query` and `rsp plot` on a small file and on one of 10 GB, beside importing xarray.

python -m benchmarks.query
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.cluster import RSP, folder_with, run, size_of, table

SWEEP = {"memory": 20, "payoffs": [2, 1, 1], "agents": 30, "interval": 1}
SWEEP |= {"epsilon_m2": {"from": 1, "to": 32, "points": 32}}
SIZES = (
    {"seed": {"from": 0, "to": 3}, "duration": 2000},
    {"seed": {"from": 0, "to": 255}, "duration": 80_000},
)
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
        for path in Path("results").glob("*.nc"):
            with path.open("rb") as file:
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        begin = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command} failed")
        times.append(time.perf_counter() - begin)
    return f"{min(times):.2f} s, {usage.ru_maxrss * 1024 / 1e6:.0f} MB"


def main():
    columns = {}
    for size in SIZES:
        with folder_with(SWEEP | size):
            merge = run().merge
            print(f"Merged in {merge.wall:.0f} s and {merge.peak / 1e6:.0f} MB")
            columns[f"{size_of('a.nc') / 1e6:,.0f} MB"] = [
                cost(RSP, "--help"),
                cost(sys.executable, "-c", "import xarray"),
                *(
                    cost(RSP, verb, "results/a.nc", *rest)
                    for verb, *rest in map(str.split, COMMANDS)
                ),
            ]
    row = table("Command", *columns)
    for title, *cells in zip(
        ["--help", "import xarray", *COMMANDS], *columns.values(), strict=True
    ):
        row(f"`{title}`", *cells)


if __name__ == "__main__":
    main()
