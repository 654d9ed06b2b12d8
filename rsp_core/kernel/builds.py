"""The compiled forms of the loop. setup.py runs this file, so it imports no dependency."""

import hashlib
from pathlib import Path
from typing import NamedTuple

LOOP_SOURCES = (
    *("arrays.pxi", "streams.pxi", "loop.pxi", "following.pxi", "selection.pxi"),
    *("lanes.h", "words.h", "builds.py"),
)
SOURCES = (
    *LOOP_SOURCES,
    *("_response.pxd", "_response.pyx", "_delay.pyx"),
    *("_learning.pyx", "likelihood.pxi", "_surrogates.pyx", "tuned.h"),
)
# The modules of the theory and of matching pennies, which are compiled once.
SINGLE = ("_response", "_delay", "_learning", "_surrogates")

# Compiler flags, slowest set first. lanes.h asks the processor for the same features.
INSTRUCTION_SETS = {
    "portable": [],
    "avx2": ["-mavx2", "-mbmi2"],
    "avx512": ["-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mbmi2"],
}


class Build(NamedTuple):
    """One compiled module: it plays `lanes` runs at once, in 64-bit numbers if `wide`, else 32."""

    instructions: str
    lanes: int
    wide: bool

    @property
    def module(self) -> str:
        return f"_{self.instructions}_{self.lanes}x{64 if self.wide else 32}"

    @property
    def includes(self) -> tuple[str, ...]:
        """Selection plays one run, so it has no use for vectors of over 128 bits."""
        short = self.lanes * (64 if self.wide else 32) <= 128
        return "loop.pxi", "following.pxi", *(["selection.pxi"] if short else [])

    def state_bytes(self, memory: int, agents: int) -> int:
        """Each agent has three vectors, a ring of two bits per move and lane, and a position."""
        lane_bytes = 8 if self.wide else 4
        ring_words = -(-memory // (4 * lane_bytes))
        return agents * ((3 + ring_words) * self.lanes * lane_bytes + 4)


def contest_bytes(memories: int, agents: int) -> int:
    """Under selection each memory has a rule, and each agent a score and three addresses."""
    return 256 * memories + 32 * agents


def following_bytes(followed: int, memory: int, agents: int) -> int:
    """Every agent is marked as followed or not, and each that is has a ring of times."""
    return 4 * agents + followed * (16 + 8 * memory) if followed else 0


BUILDS = [
    Build("portable", 1, wide=False),
    Build("portable", 1, wide=True),
    *(
        Build(instructions, bits // (64 if wide else 32), wide)
        for instructions, bits in [
            ("portable", 128),
            ("avx2", 128),
            ("avx2", 256),
            ("avx512", 128),
            ("avx512", 512),
        ]
        for wide in (False, True)
    ),
]


def source_digest(sources: tuple[str, ...] = SOURCES) -> str:
    """Compiled into each module, so that a kernel older than its source is noticed."""
    text = b"".join((Path(__file__).parent / name).read_bytes() for name in sources)
    return hashlib.sha256(text).hexdigest()
