"""Logistic regression on time (Burridge 2015, equations 7 to 11), for many sequences at once."""

import numpy as np

from rsp_core.model.arrays import Flags, Floats

ESTIMATORS = "logistic", "counting"
# Newton's method stops when it expects the log likelihood to rise by less than this.
_GAIN = 1e-12


def estimates(hits: Flags, ages: Floats) -> tuple[Floats, Flags]:
    """Each of `ESTIMATORS` for the chance of a hit at age 0, and which likelihoods have no maximum.

    A row is a sequence, in order of rising age. If all its hits lie to one side of all its misses,
    the best curve steepens without end, and its value at age 0 tends to the newest observation.
    """
    separated = np.count_nonzero(hits[:, 1:] != hits[:, :-1], axis=1) <= 1
    logistic = hits[:, 0].astype(float)
    if not separated.all():
        logistic[~separated] = _fit(hits[~separated], np.broadcast_to(ages, hits.shape)[~separated])
    return np.column_stack([logistic, hits.mean(axis=1)]), separated


def _fit(hits: Flags, ages: Floats) -> Floats:
    share = hits.mean(axis=1)
    # The log odds of each observation, after those at age 0. Newton's steps are lines in the age.
    ages = np.pad(ages, ((0, 0), (1, 0)))
    odds = np.log(share / (1 - share))[:, None] + 0 * ages
    result, rows = np.empty(len(hits)), np.arange(len(hits))
    while len(rows):
        step, gain = _newton_step(hits, ages, odds)
        # A step that moves no log odds by more than 1 is sure to gain. Longer ones are checked.
        while (doubtful := np.flatnonzero(np.abs(step[:, 1:]).max(axis=1) > 1)).size:
            own, before = hits[doubtful], odds[doubtful]
            worse = doubtful[_loss(own, before + step[doubtful]) > _loss(own, before)]
            if not worse.size:
                break
            step[worse] /= 2
        odds += step
        result[rows] = _chance(odds[:, 0])
        going = gain > _GAIN
        rows, hits, ages, odds = rows[going], hits[going], ages[going], odds[going]
    return result


def _newton_step(hits: Flags, ages: Floats, odds: Floats) -> tuple[Floats, Floats]:
    chance = _chance(odds[:, 1:])
    residual, weight = hits - chance, chance * (1 - chance)
    total = weight.sum(axis=1)
    # About the weighted mean age, the level and the slope do not interact.
    centred = ages - (np.vecdot(weight, ages[:, 1:]) / total)[:, None]
    level, moment = residual.sum(axis=1) / total, np.vecdot(residual, centred[:, 1:])
    slope = moment / np.vecdot(weight, centred[:, 1:] ** 2)
    return level[:, None] + slope[:, None] * centred, (level**2 * total + slope * moment) / 2


def _chance(odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(odds / 2)) / 2)


def _loss(hits: Flags, odds: Floats) -> Floats:
    """Minus the log likelihood."""
    return np.asarray(np.logaddexp(0, np.where(hits, -odds[:, 1:], odds[:, 1:])).sum(axis=1))
