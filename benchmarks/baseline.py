"""The plain Numba loop that ratios are taken against. It is not part of this repository."""

import importlib
import os
import sys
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
