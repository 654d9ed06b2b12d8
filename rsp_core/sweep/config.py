"""Reading a config file, strictly."""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field
from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from rsp_core.analysis import series
from rsp_core.model.game import Game
from rsp_core.model.grid import DEFAULT_START, Grid, make_grid
from rsp_core.model.values import complaint, distinct
from rsp_core.sweep import store
from rsp_core.sweep.ranges import expand
from rsp_core.sweep.schema import Section

_PLAIN_NAME = re.compile(r"\w[\w.-]{0,59}")


class Matrix(Section):
    matrix: Any
    name: Any = None


class Sweep(Section):
    """The parameters of `simulate` and `measure`, whose own checks apply to the values."""

    memory: Any
    epsilon: Any = None
    epsilon_m2: Any = None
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

    @cached_property
    def grid(self) -> Grid:
        return make_grid(
            memory=expand("memory", self.memory, whole=True),
            epsilon=expand("epsilon", self.epsilon, whole=False),
            epsilon_m2=expand("epsilon_m2", self.epsilon_m2, whole=False),
            payoffs=_with_games(self.payoffs),
            agents=expand("agents", self.agents, whole=True),
            duration=self.duration,
            periods=self.periods,
            interval=self.interval,
            seed=expand("seed", self.seed, whole=True),
            start=self.start,
        )

    def as_json(self) -> str:
        return self.model_dump_json(exclude_none=True)

    def digest(self) -> str:
        """Identifies what the sweep's results file should hold."""
        return store.digest(f"{store.VERSIONS} {self.as_json()}".encode()).hex()

    def first_kept(self, interval: float, samples: int) -> int:
        return series.first_kept(self.discard, 0, interval, samples)

    def check(self) -> None:
        series.move_index(self.move)
        for interval, samples in zip(self.grid.intervals, self.grid.samples, strict=True):
            self.first_kept(interval, samples)


class _File(Section):
    results: str = Field("results", description="a folder's path, as text")
    sweeps: dict[Any, Any] = Field(min_length=1, description="a mapping of names to sweeps")


class Config(Section):
    results: Path
    sweeps: dict[str, Sweep]

    @property
    def layout(self) -> store.Layout:
        return store.Layout(self.results)


def read_config(path: Path) -> Config:
    """Check every sweep. A ValueError names the file, the sweep and the fault."""
    where = str(path)
    try:
        file = _File.read("the config", _load(path))
        results = _results_folder(file.results)
        distinct("sweeps", list(file.sweeps), _file_name)
        sweeps = {}
        for name, section in file.sweeps.items():
            where = f"{path}, sweep {name}"
            sweeps[name] = Sweep.read("the sweep", section)
            sweeps[name].check()
    except (ValueError, TypeError) as error:
        raise ValueError(f"{where}: {error}") from None
    return Config(results=results, sweeps=sweeps)


def _load(path: Path) -> object:
    # Text pasted from a web page has no-break spaces, which YAML would read as letters.
    content = path.read_bytes().replace("\N{NO-BREAK SPACE}".encode(), b" ")
    try:
        return YAML(typ="safe", pure=True).load(content)
    except MarkedYAMLError as error:
        context = (
            f" ({error.context}, from line {error.context_mark.line + 1})"
            if error.context_mark
            else ""
        )
        raise ValueError(f"line {error.problem_mark.line + 1}: {error.problem}{context}") from None
    except YAMLError as error:
        raise ValueError(f"not UTF-8 or UTF-16 text: {str(error).splitlines()[0]}") from None


def _results_folder(text: str) -> Path:
    # Snakemake would read braces as wildcards.
    if not text.strip() or not text.isprintable() or {"{", "}"} & set(text):
        raise ValueError(complaint("results", text, "a folder's path, without braces"))
    return Path(text).expanduser()


def _file_name(_: str, name: object) -> str:
    """The name in one case, since some file systems do not tell cases apart."""
    if not isinstance(name, str):
        raise TypeError(f"the sweep name {name} is not read as text; put it in quotes")
    if not _PLAIN_NAME.fullmatch(name):
        allowed = "a plain file name: up to 60 letters, digits or _, with - or . after the first"
        raise ValueError(complaint("a sweep's name", name, allowed))
    return name.casefold()


def _with_games(payoffs: object) -> object:
    def game(item: object) -> object:
        if not isinstance(item, dict):
            return item
        spec = Matrix.read("a game in payoffs", item)
        return Game(spec.matrix, spec.name)

    return [game(item) for item in payoffs] if isinstance(payoffs, list) else game(payoffs)
