"""The equations linearised about a fixed point.

Memory j, which has the share s_j, departs from it by u_j exp(λt) if

    (λ/ε + d_j) u_j = J_j ĝ_j(λ) Σ s_k u_k

So λ/ε must be an eigenvalue of a matrix that depends on λ but not on ε. Those are the modes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rsp_core.model.arrays import Floats
from rsp_core.theory.equations import Complexes

# Rounding splits a double eigenvalue by about the root of the machine's precision.
_SPLIT = 1e-7


@dataclass(frozen=True)
class Linear:
    """Each field goes by memory, ascending."""

    memories: Sequence[int]
    shares: Floats
    transforms: Sequence[Callable[[ArrayLike], Complexes]]
    jacobians: Floats
    dampings: Floats

    def modes(self, rate: ArrayLike) -> Complexes:
        """Along a new last axis, for λ other than 0. NaN where ĝ overflows."""
        delays = self._delays(rate)
        if len(self.memories) == 1:  # Then the eigenvectors do not depend on λ.
            return np.asarray(delays * self._gains - self.dampings)
        finite = (np.abs(delays) < 1e100).all(axis=-1, keepdims=True)
        modes = np.linalg.eigvals(self._matrix(np.where(finite, delays, 0)))
        return np.where(finite, modes, np.nan)

    def delay(self, rate: ArrayLike) -> Complexes:
        """ĝ for the whole mix. A mode plus the damping stays nearly in proportion to it."""
        return np.asarray(self._delays(rate) @ self.pulls)

    @cached_property
    def prompt_modes(self) -> Complexes:
        """As ε → 0, when the delay counts for nothing."""
        return eigenvalues(self._matrix(np.ones(len(self.memories))))

    @cached_property
    def strength(self) -> float:
        """A bound on |λ|/ε, for roots that do not decay."""
        return float(self.pulls.sum())

    @cached_property
    def damping(self) -> float:
        return float(self.shares @ self.dampings)

    @cached_property
    def pulls(self) -> Floats:
        """How strongly each memory drives the whole."""
        return np.asarray(self.shares * np.linalg.norm(self.jacobians, axis=(1, 2)))

    @cached_property
    def _gains(self) -> Complexes:
        return eigenvalues(self.jacobians[0])

    @cached_property
    def _coupling(self) -> Floats:
        """Block (j, k) is J_j s_k."""
        return np.asarray(np.kron(self.shares, self.jacobians.reshape(-1, 2)))

    def _delays(self, rate: ArrayLike) -> Complexes:
        return np.stack([transform(rate) for transform in self.transforms], axis=-1)

    def _matrix(self, delays: Floats | Complexes) -> Floats | Complexes:
        delayed = np.repeat(delays, 2, axis=-1)[..., None] * self._coupling
        return np.asarray(delayed - np.diag(self.dampings.repeat(2)))


def eigenvalues(matrix: Floats | Complexes) -> Complexes:
    """Of a real matrix, without the imaginary parts that only rounding gives."""
    found = np.linalg.eigvals(matrix).astype(complex)
    return np.where(np.abs(found.imag) > _SPLIT * np.abs(found), found, found.real)
