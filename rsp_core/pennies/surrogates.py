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
        self.parts = {
            mirror: Sums.zeros(self.batches * self.kernel.width)
            for mirror in {curves.mirrored.get(span.start) for span in unit.sequences}
        }

    def tasks(self) -> Iterator[Task]:
        """They fill different samples, so may run side by side."""
        span = self.unit.span
        step = max(1, _NUMBERS_AT_ONCE // (self.kernel.width * (span.stop - span.start)))
        return (self._add(b, min(step, self.batches - b)) for b in range(0, self.batches, step))

    def sums(self) -> dict[int | None, Sums]:
        return {key: Sums(part.array[:, : self.samples]) for key, part in self.parts.items()}

    def _add(self, first: int, batches: int) -> Task:
        data, width = self.data, self.kernel.width
        random = np.random.Generator(np.random.SFC64([first, *self.key]))
        samples = slice(first * width, (first + batches) * width)
        for span in self.unit.sequences:
            sums = Sums(self.parts[self.curves.mirrored.get(span.start)].array[:, samples])
            choices = data.choices[span]
            ones, trials = np.count_nonzero(choices), len(choices)
            uniforms = random.random((batches, trials, width), np.float32)
            fair = random.binomial(trials, 0.5, batches * width)
            if first == 0:
                uniforms[0, :, 0], fair[0] = 1 - choices, ones
            self.kernel.add_sums(
                uniforms,
                ones,
                (choices == data.wins[span]).astype(np.float32),
                data.ages[span],
                self.curves.other[span],
                sums.array[: rows()["trials"].start],
            )
            sums["trials"][:] += trials
            sums["ones"][:] += fair
            yield trials * batches / self.batches
