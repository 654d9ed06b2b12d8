"""Noticing a kernel that plays differently, even if nobody has raised `RESULTS_VERSION`."""

import hashlib
from functools import cache

import numpy as np

from rsp_core.kernel import batch
from rsp_core.kernel.builds import Build
from rsp_core.kernel.rules import mixed_rules
from rsp_core.model.cohort import Cohort
from rsp_core.model.game import as_game
from rsp_core.model.grid import DEFAULT_START
from rsp_core.model.population import Selection

# Of the kernel that `RESULTS_VERSION` stands for.
_KNOWN = "7f87d884e247dda8"


@cache
def results_version() -> str:
    """Part of every stored run's key."""
    found = fingerprint()
    return f"{batch.RESULTS_VERSION}{'' if found == _KNOWN else f'+{found}'}"


def fingerprint() -> str:
    """A hash of short runs in both precisions, with and without selection."""
    digest, game = hashlib.blake2b(digest_size=8), as_game("payoffs", (2, 1, 1))
    cohort = Cohort(36, 12, 0, DEFAULT_START, 50.0, 21)
    mix = cohort._replace(counts=((4, 6), (36, 6)))
    for epsilon in 0.05, 1e-5:
        rules = mixed_rules(list(mix.present), epsilon, game)
        build = Build("portable", 1, rules[0].wide)
        alone = np.empty((cohort.samples, 3))
        list(batch.play(build, cohort, rules[1:], [alone]))
        widths = {"weight": 3, "headcount": 2, "score": 2}
        outputs = {name: np.empty((mix.samples, width)) for name, width in widths.items()}
        list(batch.play_selection(build, mix, rules, game, Selection(0.1, 0.01), **outputs))
        digest.update(np.nan_to_num(np.hstack([alone, *outputs.values()])).tobytes())
    return digest.hexdigest()
