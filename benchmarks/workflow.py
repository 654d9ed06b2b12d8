"""Whole workflows from an empty folder, on two cores and on two MPI ranks, beside the baseline.

python -m benchmarks.workflow
"""

import json
import sys
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks.baseline import baseline_seconds, load_baseline
from benchmarks.timing import table, timed_command
from rsp_core.sweep.config import read_config

RSP = Path(sys.executable).with_name("rsp")
CONFIG = Path(__file__).resolve().parents[1] / "config/config.yaml"
PAPER = YAML(typ="safe").load(CONFIG)
FIGURE_10 = PAPER["sweeps"]["figure_10"]
SHORT = {"memory": 10, "payoffs": [2, 1, 1], "agents": 20, "duration": 500}
RATES = {"from": 0.05, "to": 0.2, "points": 1000}
USUAL = {"memory": 50, "epsilon": 0.003, "payoffs": [2, 1, 1], "agents": 300, "seed": [0, 1]}
SWEEPS = {
    "One short run": {**SHORT, "epsilon": 0.1},
    "Figure 7": PAPER["sweeps"]["figure_07"],
    "Figure 10": FIGURE_10,
    "Figure 10 without theory": {**FIGURE_10, "theory": False},
    "The same with trajectories": {**FIGURE_10, "theory": False, "trajectories": True},
    "8 values of ε": {**USUAL, "epsilon": {**RATES, "points": 8}, "duration": 1e7, "interval": 200},
    "10,000 seeds": {**USUAL, "seed": {"from": 1, "to": 10_000}, "duration": 2000},
    "2 agents": {**USUAL, "agents": 2, "duration": 1e9, "interval": 1000},
    "A million agents": {**USUAL, "agents": 1_000_000, "duration": 500},
    "m = 5,000, ε = 1e-8": {**USUAL, "memory": 5000, "epsilon": 1e-8, "duration": 1e7},
    "A sample every time unit": {**USUAL, "duration": 5e6, "interval": 1},
}


def rsp_run(config):
    return [RSP, "run", config, "--quiet", "all"]


@contextmanager
def folder_with(sweep):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("config.yaml").write_text(json.dumps({"sweeps": {"a": sweep}}))
        yield


def main():
    baseline = load_baseline()
    row = table("Sweep", "Baseline", "`--cores 2`", "Ratio", "`--mpi 2`", "Ratio")
    for title, sweep in SWEEPS.items():
        with folder_with(sweep):
            _, theirs = baseline_seconds(read_config(Path("config.yaml")), baseline)
        cells = [title, f"{theirs:,.0f} s"]
        for option in "--cores", "--mpi":
            with folder_with(sweep):
                wall, usage = timed_command(*rsp_run("config.yaml"), option, "2")
            cells += f"{wall:.0f} s", f"{theirs / (usage.ru_utime + usage.ru_stime):.1f}×"
        row(*cells)


if __name__ == "__main__":
    main()
