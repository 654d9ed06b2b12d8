"""The sections of a config that each become a results file."""

from functools import cached_property
from typing import Any

from pydantic import Field

from rsp_core.analysis import series
from rsp_core.files.versions import FORMAT_VERSION
from rsp_core.model.game import Game
from rsp_core.model.grid import DEFAULT_START, Grid, make_grid
from rsp_core.model.space import (
    ABSENT,
    Axis,
    Space,
    agents_axis,
    lattice_space,
    make_space,
    memory_axis,
    population_axis,
    rate_axis,
    seed_axis,
    selection_axes,
)
from rsp_core.model.trials import SEQUENCES, Trials, check_trials
from rsp_core.sweep import store
from rsp_core.sweep.ranges import expand
from rsp_core.sweep.schema import Section
from rsp_core.theory import delay, step_noise
from rsp_core.theory.equations import check_form
from rsp_core.theory.onset import THEORY_VERSION, critical_epsilons


class Matrix(Section):
    matrix: Any
    name: Any = None


class Request(Section):
    def check(self) -> None:
        """Raise ValueError or TypeError at the first bad value."""
        raise NotImplementedError

    def as_json(self) -> str:
        return self.model_dump_json(exclude_none=True)

    def _expanded(self, name: str) -> object:
        return expand(
            name, getattr(self, name), whole=name in ("memory", "agents", "seed", "follow")
        )

    def digest(self) -> str:
        """Identifies what the results file should hold."""
        return store.digest(f"{store.versions()} {THEORY_VERSION} {self.as_json()}".encode()).hex()

    def provenance(self) -> dict[str, object]:
        """The results file's attributes."""
        return {
            "format_version": FORMAT_VERSION,
            "config": self.as_json(),
            "digest": self.digest(),
        }


class Sweep(Request):
    """The parameters of `simulate` or `evolve`, and of `measure`, whose own checks apply."""

    memory: Any = None
    population: Any = None
    epsilon: Any = None
    epsilon_m2: Any = None
    epsilon_ratio: Any = None
    payoffs: Any
    agents: Any = None
    rho: Any = None
    kappa: Any = None
    duration: Any = None
    periods: Any = None
    interval: Any = None
    seed: Any = 0
    start: Any = DEFAULT_START
    follow: Any = None
    discard: Any = None
    move: Any = "rock"
    trajectories: bool = Field(True, description="true or false")
    theory: bool = Field(False, description="true or false")
    mean_field: bool | None = Field(None, description="true or false")
    _critical: list[float] | None = None

    @cached_property
    def grid(self) -> Grid:
        memory, agents, selection = self._agents()
        rates = {name: self._expanded(name) for name in ("epsilon", "epsilon_m2", "epsilon_ratio")}
        space = make_space(
            memory,
            _with_games(self.payoffs),
            rate_axis(**rates),
            agents,
            seed_axis(self._expanded("seed")),
            selection,
            self._expanded("follow"),
        )
        if self.theory:
            step_noise.check_memory(space.memories[-1])
        return make_grid(
            space,
            lambda pairs: self._critical or critical_epsilons(pairs),
            duration=self.duration,
            periods=self.periods,
            interval=self.interval,
            start=self.start,
        )

    def _agents(self) -> tuple[Axis, Axis, tuple[Axis, Axis]]:
        """The axes of the memory, of the number of agents, and of selection."""
        if self.population is None:
            if self.rho is not None or self.kappa is not None:
                raise ValueError(
                    "rho and kappa need a population, such as `population: {10: 199, 100: 1}`, in "
                    "place of memory and agents"
                )
            memory, agents = self._required("memory", "agents")
            return memory_axis(memory), agents_axis(agents), (ABSENT, ABSENT)
        mix = population_axis(self.population, memory=self.memory, agents=self.agents)
        if self.theory:
            raise ValueError("`theory: true` is for one memory, and cannot go with a population")
        if self.follow is not None:
            raise ValueError("follow cannot go with a population, whose agents replace each other")
        return mix, ABSENT, selection_axes(*self._required("rho", "kappa"))

    def _required(self, *names: str) -> list[object]:
        for name in names:
            if getattr(self, name) is None:
                raise ValueError(f"the sweep lacks the key {name!r}")
        return [self._expanded(name) for name in names]

    def pin_onsets(self, critical: list[float]) -> None:
        """Place `epsilon_ratio` by these values of ε_c, and do not find them again."""
        self._critical = critical

    def first_kept(self, interval: float, samples: int) -> int:
        return series.first_kept(self.discard, 0, interval, samples)

    def check(self) -> None:
        series.move_index(self.move)
        if not self.trajectories and (self.mean_field or self.follow is not None):
            key = "`mean_field: true`" if self.mean_field else "follow"
            raise ValueError(f"{key} stores trajectories, so cannot go with `trajectories: false`")
        if self.mean_field:
            if any(self.grid.kappa.values):
                raise ValueError("`mean_field: true` is for a fixed mix, so kappa must be 0")
            delay.check_steps(self.grid)
        for interval, samples in zip(self.grid.intervals, self.grid.samples, strict=True):
            self.first_kept(interval, samples)


class Onsets(Request):
    """The parameters of `hopf`."""

    memory: Any
    payoffs: Any
    form: Any = "agents"

    @cached_property
    def space(self) -> Space:
        return make_space(memory_axis(self._expanded("memory")), _with_games(self.payoffs))

    def check(self) -> None:
        check_form(self.form)
        _ = self.space


class Domains(Request):
    """The parameters of `domains`."""

    memory: Any
    payoffs: Any

    @cached_property
    def space(self) -> Space:
        return lattice_space(self.memory, _with_games(self.payoffs))

    def check(self) -> None:
        _ = self.space


class Derivatives(Request):
    """Where to compare `response` with `closed_forms`, at the symmetric game's fixed point."""

    memory: Any

    @cached_property
    def memories(self) -> tuple[int, ...]:
        return memory_axis(self._expanded("memory")).values

    def check(self) -> None:
        _ = self.memories


class Estimators(Request):
    """The parameters of `compare_estimators`."""

    memory: Any
    p0: Any
    p1: Any
    sequences: Any = SEQUENCES
    seed: Any = 0

    @cached_property
    def trials(self) -> Trials:
        return check_trials(self.memory, self.p0, self.p1, self.sequences, self.seed)

    def check(self) -> None:
        _ = self.trials


def _with_games(payoffs: object) -> object:
    def game(item: object) -> object:
        if not isinstance(item, dict):
            return item
        spec = Matrix.read("a game in payoffs", item)
        return Game(spec.matrix, spec.name)

    return [game(item) for item in payoffs] if isinstance(payoffs, list) else game(payoffs)
