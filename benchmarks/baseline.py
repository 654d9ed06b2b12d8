"""The plain Numba loop that ratios are taken against. It is not part of this repository."""

import importlib
import os
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def load_baseline():
    """The module, from $BASELINE or from beside the repository, with its loop compiled."""
    path = Path(os.environ.get("BASELINE") or ROOT.parent / "shared" / "baseline.py")
    if not path.is_file():
        sys.exit(f"No baseline at {path}. Set BASELINE to the Numba loop to compare with.")
    # Leave no caches beside the baseline.
    sys.dont_write_bytecode = True
    os.environ.setdefault("NUMBA_CACHE_DIR", str(ROOT / "build"))
    sys.path.insert(0, str(path.parent))
    module = importlib.import_module(path.stem)
    module.simulate(2, 2, 0.1, 1.0, 1.0, 1.0, 1.0, 1.0, 0)
    return module


def baseline_seconds(config, baseline):
    """A config's pairings, and their time at the loop's speed for each memory and size."""
    pairings = Counter()
    for sweep in config.sweeps.values():
        for cohort, runs in sweep.grid.cohorts(sweep.grid.rows()):
            each = cohort.pairings_per_sample * (cohort.samples - 1)
            pairings[cohort.agents, cohort.memory] += each * len(runs)

    def speed(agents, memory):
        trial = agents, memory, min(0.5, 6 / memory**2), (2, 1, 1), max(1e7, 20 * agents)
        return min(baseline.nanoseconds_per_pairing(*trial) for _ in range(2))

    return pairings.total(), sum(speed(*key) * count for key, count in pairings.items()) / 1e9
