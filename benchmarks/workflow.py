"""Wall time, jobs and the peak memory of any one process, for whole workflows from cold.

python benchmarks/workflow.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ruamel.yaml import YAML

CONFIG = Path(__file__).resolve().parents[1] / "config/config.yaml"
PAPER = YAML(typ="safe").load(CONFIG)
FIGURE_10 = PAPER["sweeps"]["figure_10"]
SHORT = {"memory": 10, "payoffs": [2, 1, 1], "agents": 20, "duration": 500}
RATES = {"from": 0.05, "to": 0.2, "points": 1000}
SWEEPS = {
    "Figure 7": {"a": PAPER["sweeps"]["figure_07"]},
    "Figure 10": {"a": FIGURE_10},
    "Figure 10 with 16 seeds": {"a": {**FIGURE_10, "seed": {"from": 0, "to": 15}}},
    "One short run": {"a": {**SHORT, "epsilon": 0.1}},
}


def rsp_run(config):
    return [Path(sys.executable).with_name("rsp"), "run", config, "--quiet", "all"]


def main():
    print("| Config | Shards | Wall time | Largest process |\n| --- | --- | --- | --- |")
    for title, sweeps in SWEEPS.items():
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "config.yaml").write_text(json.dumps({"sweeps": sweeps}))
            command = rsp_run("config.yaml")
            begin = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - begin
            if status:
                sys.exit(f"{title} failed")
            shards = len(list(Path(folder, "results/.store/shards").iterdir()))
        megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        print(f"| {title} | {shards} | {seconds:.0f} s | {megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
