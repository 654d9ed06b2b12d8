"""Sums for a player's real choices, and for coins that make the same choices in random orders."""

from collections.abc import Iterator

import numpy as np

from rsp_core.kernel.loader import compiled
from rsp_core.pennies.boxcars import Boxcars
from rsp_core.pennies.sequences import Sequences, Unit
from rsp_core.pennies.statistics import Sums, rows
from rsp_core.runtime.threads import Task

_NUMBERS_AT_ONCE = 2**22


class Shuffles:
    """One unit's sums, in parts: by the condition in which a game was seen before, if any."""

    def __init__(
        self, data: Sequences, curves: Boxcars, unit: Unit, samples: int, seed: int
    ) -> None:
        self.data, self.curves, self.unit, self.samples = data, curves, unit, samples
        self.key = [unit.player, unit.condition, seed]
        self.kernel = compiled("_surrogates")
        self.batches = -(-samples // self.kernel.width)
        shape = self.batches, rows()["imbalance"].stop, self.kernel.width
        mirrors = dict.fromkeys(curves.mirrored.get(span.start) for span in unit.sequences)
        self.parts = {mirror: np.zeros(shape) for mirror in mirrors}

    def tasks(self) -> Iterator[Task]:
        """They fill different samples, so may run side by side."""
        step = max(1, _NUMBERS_AT_ONCE // (self.kernel.width * self.unit.size))
        return (self._add(b, min(step, self.batches - b)) for b in range(0, self.batches, step))

    def sums(self) -> dict[int | None, Sums]:
        lanes = np.dtype((np.void, 8 * self.kernel.width))  # Moved as one item, which is faster.
        return {
            mirror: Sums(part.view(lanes)[..., 0].T.copy().view(np.float64)[:, : self.samples])
            for mirror, part in self.parts.items()
        }

    def _add(self, first: int, batches: int) -> Task:
        data, width = self.data, self.kernel.width
        random = np.random.Generator(np.random.SFC64([first, *self.key]))
        for span in self.unit.sequences:
            sums = self.parts[self.curves.mirrored.get(span.start)][first : first + batches]
            choices = data.choices[span]
            ones, trials = np.count_nonzero(choices), len(choices)
            uniforms = random.random((batches, trials, width), np.float32)
            fair = random.binomial(trials, 0.5, (batches, 1, width))
            if first == 0:  # These numbers draw the real choices.
                uniforms[0, :, 0], fair[0, 0, 0] = 1 - choices, ones
            favoured = (choices == data.wins[span]).astype(np.float32)
            other = self.curves.other[span]
            self.kernel.add_sums(uniforms, ones, favoured, data.ages[span], other, sums)
            sums[:, rows()["trials"]] += trials
            sums[:, rows()["ones"]] += fair
            yield trials * batches / self.batches
