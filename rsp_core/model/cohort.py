"""What runs must have in common to share a random stream."""

from typing import NamedTuple


class Cohort(NamedTuple):
    """All of a run's parameters except its learning rate, its game and its selection."""

    memory: int  # The longest that any agent has.
    agents: int
    seed: int
    start: tuple[float, float, float]
    interval: float
    samples: int
    # Under selection: the first head count of each memory that the output has a column for.
    counts: tuple[tuple[int, int], ...] = ()
    followed: tuple[int, ...] = ()  # Agents to report on, which changes nothing in the run.

    @property
    def present(self) -> dict[int, int]:
        """The first head count of each memory that has agents, ascending."""
        counts = self.counts or [(self.memory, self.agents)]
        return {memory: count for memory, count in counts if count}

    @property
    def pairings_per_sample(self) -> float:
        return self.agents * self.interval / 2

    # Work is counted in pairings, for progress bars and for shards of similar cost.

    @property
    def setup_work(self) -> float:
        """Filling a slot of a memory takes about a third of a pairing's time."""
        return self.agents * self.memory / 3

    @property
    def sample_work(self) -> float:
        """Adding an agent to a sample takes about an eighth."""
        return self.agents / 8

    @property
    def work(self) -> float:
        return self.setup_work + (self.samples - 1) * (self.pairings_per_sample + self.sample_work)
