"""Sequences of hits and misses whose chance drifts, on which estimators are compared."""

from typing import NamedTuple

from rsp_core.model import values
from rsp_core.model.population import check_memory

SEQUENCES = 1_000_000
_MOST_DRAWS = 10**11


class Trials(NamedTuple):
    memory: int
    p0: float
    p1: float
    sequences: int
    seed: int


def check_trials(memory: object, p0: object, p1: object, sequences: object, seed: object) -> Trials:
    length = check_memory("memory", memory)
    return Trials(
        length,
        values.proportion("p0", p0),
        values.proportion("p1", p1),
        values.whole(f"sequences (at memory {length:,})", sequences, 2, _MOST_DRAWS // length),
        values.seed("seed", seed),
    )
