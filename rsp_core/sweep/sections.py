"""The sections of a config that each become a results file."""

from functools import cached_property
from typing import Any

from pydantic import Field

from rsp_core.analysis import series
from rsp_core.model.game import Game
from rsp_core.model.grid import DEFAULT_START, Grid, make_grid
from rsp_core.model.space import Space, agents_axis, make_space, rate_axis, seed_axis
from rsp_core.sweep import store
from rsp_core.sweep.ranges import expand
from rsp_core.sweep.schema import Section
from rsp_core.theory import step_noise
from rsp_core.theory.equations import check_form
from rsp_core.theory.onset import THEORY_VERSION, critical_epsilons


class Matrix(Section):
    matrix: Any
    name: Any = None


class Request(Section):
    def as_json(self) -> str:
        return self.model_dump_json(exclude_none=True)

    def digest(self) -> str:
        """Identifies what the results file should hold."""
        return store.digest(f"{store.VERSIONS} {THEORY_VERSION} {self.as_json()}".encode()).hex()

    def provenance(self) -> dict[str, object]:
        """The results file's attributes."""
        return {
            "format_version": store.FORMAT_VERSION,
            "config": self.as_json(),
            "digest": self.digest(),
        }


class Sweep(Request):
    """The parameters of `simulate` and `measure`, whose own checks apply to the values."""

    memory: Any
    epsilon: Any = None
    epsilon_m2: Any = None
    epsilon_ratio: Any = None
    payoffs: Any
    agents: Any
    duration: Any = None
    periods: Any = None
    interval: Any = None
    seed: Any = 0
    start: Any = DEFAULT_START
    discard: Any = None
    move: Any = "rock"
    trajectories: bool = Field(True, description="true or false")
    theory: bool = Field(False, description="true or false")
    _critical: list[float] | None = None

    @cached_property
    def grid(self) -> Grid:
        rates = {
            name: expand(name, getattr(self, name), whole=False)
            for name in ("epsilon", "epsilon_m2", "epsilon_ratio")
        }
        space = make_space(
            expand("memory", self.memory, whole=True),
            _with_games(self.payoffs),
            rate_axis(**rates),
            agents_axis(expand("agents", self.agents, whole=True)),
            seed_axis(expand("seed", self.seed, whole=True)),
        )
        if self.theory:
            step_noise.check_memory(max(space.memory.values))
        return make_grid(
            space,
            lambda pairs: self._critical or critical_epsilons(pairs),
            duration=self.duration,
            periods=self.periods,
            interval=self.interval,
            start=self.start,
        )

    def pin_onsets(self, critical: list[float]) -> None:
        """Place `epsilon_ratio` by these values of ε_c, and do not find them again."""
        self._critical = critical

    def first_kept(self, interval: float, samples: int) -> int:
        return series.first_kept(self.discard, 0, interval, samples)

    def check(self) -> None:
        series.move_index(self.move)
        for interval, samples in zip(self.grid.intervals, self.grid.samples, strict=True):
            self.first_kept(interval, samples)


class Onsets(Request):
    """The parameters of `hopf`."""

    memory: Any
    payoffs: Any
    form: Any = "agents"

    @cached_property
    def space(self) -> Space:
        return make_space(expand("memory", self.memory, whole=True), _with_games(self.payoffs))

    def check(self) -> None:
        check_form(self.form)
        _ = self.space


def _with_games(payoffs: object) -> object:
    def game(item: object) -> object:
        if not isinstance(item, dict):
            return item
        spec = Matrix.read("a game in payoffs", item)
        return Game(spec.matrix, spec.name)

    return [game(item) for item in payoffs] if isinstance(payoffs, list) else game(payoffs)
