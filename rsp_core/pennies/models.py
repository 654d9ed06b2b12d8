"""The learning rules' names and parameters. The rules themselves are in kernel/_learning.pyx."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rsp_core.kernel.loader import compiled
from rsp_core.model import values

# Fits keep probabilities so far from 0 and 1, or one held-out surprise would score −∞.
_MARGIN = 1e-6


class Parameter(NamedTuple):
    name: str
    default: float
    allowed: tuple[float, float]
    usual: tuple[float, float]  # `peaks.starting_points` spreads a fit's starts over these.
    whole: bool = False
    certain_at_ends: bool = False

    @property
    def bounds(self) -> tuple[float, float]:
        low, high = self.allowed
        return low + _MARGIN * self.certain_at_ends, high - _MARGIN * self.certain_at_ends

    def check(self, value: object) -> float:
        low, high = self.allowed
        if self.whole:
            return values.whole(self.name, value, int(low), int(high))
        allowed = f"a number in [{low:g}, {high:g}]"
        return values.number(self.name, value, allowed, lambda x: low <= x <= high)


class Model(NamedTuple):
    name: str
    description: str
    parameters: tuple[Parameter, ...]  # In the kernel's order.

    @property
    def rule(self) -> int:
        return int(compiled("_learning").Rule[self.name.upper()])

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]


def _probability(name: str, default: float) -> Parameter:
    return Parameter(name, default, (0, 1), (0.1, 0.9), certain_at_ends=True)


def _rate(name: str, default: float) -> Parameter:
    return Parameter(name, default, (0, 1), (0, 1))


_TRACE = Parameter("eta", 0.3, (-5, 5), (-1, 2)), _rate("lambda", 0.5)
_LASTING = Parameter("n", 0.1, (-5, 5), (-0.1, 0.5))

MODELS = {
    model.name: model
    for model in [
        Model("coin", "A biased coin", (_probability("p", 0.5),)),
        Model(
            "wsls",
            "Win-stay-lose-switch",
            (_probability("win_stay", 0.8), _probability("lose_switch", 0.7)),
        ),
        Model(
            "rescorla_wagner",
            "Rescorla-Wagner with a choice kernel",
            (
                _rate("alpha", 0.3),
                Parameter("beta", 4, (0, 50), (0, 6)),
                _rate("alpha_c", 0.3),
                Parameter("beta_c", 0.5, (-20, 20), (-2, 2)),
            ),
        ),
        Model(
            "memory",
            "The choice that the last m trials favoured",
            (Parameter("m", 5, (1, 100), (1, 100), whole=True), _probability("lapse", 0.3)),
        ),
        Model("trace", "The study's eligibility trace alone", _TRACE),
        Model("accumulating", "The trace, and a WSLS term that accumulates", (*_TRACE, _LASTING)),
        Model("clipped", "Accumulating, with p clipped to [0.05, 0.95]", (*_TRACE, _LASTING)),
        Model(
            "mixture",
            "WSLS with probability w, and otherwise the trace",
            (*_TRACE, _probability("w", 0.3)),
        ),
        Model(
            "one_trial",
            "The trace, and a WSLS term that lasts one trial",
            (*_TRACE, Parameter("n", 0.6, (-5, 5), (-1, 1))),
        ),
    ]
}


class Agent(NamedTuple):
    """A model with a value for each parameter."""

    model: Model
    values: tuple[float, ...]

    def __str__(self) -> str:
        pairs = zip(self.model.names, self.values, strict=True)
        return f"{self.model.name}:{','.join(f'{name}={value!r}' for name, value in pairs)}"

    def player(self) -> Any:
        return compiled("_learning").Player(self.model.rule, self.values)


def find_model(what: str, name: object) -> Model:
    key = str(name).strip().lower().replace("-", "_")
    if key not in MODELS:
        raise ValueError(values.complaint(what, name, f"one of {', '.join(MODELS)}"))
    return MODELS[key]


def find_models(names: Any) -> tuple[Model, ...]:
    if names is None:
        return tuple(MODELS.values())
    listed = names if values.is_list(names) else [names]
    checked = values.distinct("models", listed, lambda _, name: find_model("a model", name).name)
    return tuple(MODELS[name] for name in checked)


def find_agent(what: str, given: object) -> Agent:
    """From "memory", "memory:m=3,lapse=0.1" or {"model": "memory", "m": 3}."""
    if isinstance(given, str):
        name, _, rest = given.partition(":")
        pairs = [part.partition("=")[::2] for part in rest.split(",") if part.strip()]
        settings = {key.strip().lower(): value for key, value in pairs}
        if len(settings) < len(pairs):
            raise ValueError(f"{what} sets a parameter twice, in {given!r}")
    elif isinstance(given, Mapping):
        settings = dict(given)
        name = settings.pop("model", "")
    else:
        raise TypeError(values.complaint(what, given, "a model, such as 'memory:m=3,lapse=0.1'"))
    model = find_model(f"the model of {what}", name)
    if unknown := [key for key in settings if key not in model.names]:
        raise ValueError(
            f"{model.name} has no parameter {unknown[0]!r}; it has {', '.join(model.names)}"
        )
    return Agent(model, tuple(p.check(settings.get(p.name, p.default)) for p in model.parameters))
