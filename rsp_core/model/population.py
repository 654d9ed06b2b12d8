"""How many agents have each memory length, and how selection changes that."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from rsp_core.model import values

_FORMS = "a mapping of memories to head counts, such as {10: 199, 100: 1}, or a list of those"


class Selection(NamedTuple):
    """Equation 12, and the copying that follows it."""

    rho: float  # The weight of the latest payoff in a score.
    kappa: float  # The chance that a pairing ends in a copy.


@dataclass(frozen=True)
class Population:
    """A memory may have no agents. It still counts as the longest, for ε·m² and for times."""

    counts: tuple[tuple[int, int], ...]  # By memory, ascending.

    @cached_property
    def present(self) -> dict[int, int]:
        return {memory: count for memory, count in self.counts if count}

    @cached_property
    def agents(self) -> int:
        return sum(self.present.values())

    @cached_property
    def label(self) -> str:
        """The population's value in the `mix` coordinate."""
        return ",".join(f"{memory}:{count}" for memory, count in self.counts)

    def __str__(self) -> str:
        return self.label


# What a call's agents remember: one length, or a mix of them.
type Memory = int | Population


def longest(memory: Memory) -> int:
    return memory if isinstance(memory, int) else memory.counts[-1][0]


def shares(memory: Memory) -> dict[int, float]:
    """Of the memories that have agents, ascending."""
    if isinstance(memory, int):
        return {memory: 1.0}
    return {length: count / memory.agents for length, count in memory.present.items()}


def most_lengths(memories: Iterable[Memory]) -> int:
    """The most memory lengths that have agents in any one of these."""
    return max(len(shares(memory)) for memory in memories)


def describe(memory: Memory) -> str:
    return f"{'memory' if isinstance(memory, int) else 'population'} {memory}"


def check_memory(name: str, value: object) -> int:
    return values.whole(name, value, 1, values.MAX_MEMORY)


def as_population(name: str, value: Any) -> Population:
    """A population from a mapping, or from a label such as "10:199,100:1"."""
    entries = _entries(value)
    if not entries or {len(entry) for entry in entries} != {2}:
        error = TypeError if entries is None else ValueError
        raise error(values.complaint(name, value, _FORMS))
    memories = values.distinct(f"each memory in {name}", [m for m, _ in entries], check_memory)
    count = partial(values.whole, least=0, most=values.MAX_AGENTS)
    counts = [
        count(f"the head count of memory {memory} in {name}", entry[1])
        for memory, entry in zip(memories, entries, strict=True)
    ]
    values.whole(f"the number of agents in {name}", sum(counts), 2, values.MAX_AGENTS)
    return Population(tuple(sorted(zip(memories, counts, strict=True))))


def _entries(value: object) -> list[list[object]] | None:
    if isinstance(value, str):
        return [list(entry.split(":")) for entry in value.split(",")]
    if not isinstance(value, Mapping):
        return None
    # Without a space after the colon, YAML reads 10:199 as a key that has no value.
    return [
        list(key.split(":")) if isinstance(key, str) and count is None else [key, count]
        for key, count in value.items()
    ]
