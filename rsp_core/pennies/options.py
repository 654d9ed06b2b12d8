"""Checking the options of `analyse` and `fit`, which the config does without loading them."""

from typing import NamedTuple, Self

from rsp_core.model import values
from rsp_core.pennies.defaults import MAX_SURROGATES, MIN_SURROGATES
from rsp_core.pennies.models import Model, find_models


def check_surrogates(surrogates: object) -> int:
    return values.whole("surrogates", surrogates, MIN_SURROGATES, MAX_SURROGATES)


class Search(NamedTuple):
    models: tuple[Model, ...]
    starts: int
    folds: int
    seed: int

    @classmethod
    def checked(cls, models: object, starts: object, folds: object, seed: object) -> Self:
        search = cls(
            find_models(models),
            values.whole("starts", starts, 1, 10_000),
            values.whole("folds", folds, 0, 100),
            values.seed("seed", seed),
        )
        if search.folds == 1:
            raise ValueError(values.complaint("folds", folds, "at least 2, or 0 for none"))
        return search
