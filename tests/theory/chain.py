"""The theory done the slow way: sums over every memory, and a chain of ordinary equations.

It shares no code with the package. The benchmark times it too.
"""

import math

import numpy as np
from scipy import integrate, special


class Chain:
    """The state is (rock, scissors) for x and for each of its Gamma-delayed copies."""

    def __init__(self, matrix, memory, form="agents"):
        rocks, scissors = np.nonzero(np.add.outer(*[np.arange(memory + 1)] * 2) <= memory)
        self.counts = np.column_stack([rocks, scissors, memory - rocks - scissors])
        scale = math.lcm(*(payoff.denominator for row in matrix for payoff in row))
        whole = np.array([[int(payoff * scale) for payoff in row] for row in matrix], object)
        earned = self.counts @ whole.T
        best = earned == earned.max(axis=1, keepdims=True)
        self.replies = np.where(best.sum(axis=1) == 1, best.argmax(axis=1), 3)
        if form == "paper":
            self.replies = np.minimum(self.replies, 2)
        self.ways = special.gammaln(memory + 1) - special.gammaln(self.counts + 1).sum(axis=1)
        self.memory, self.first = memory, int(form == "paper")
        self._counts, self._chosen = self.counts.astype(float), np.eye(4)[self.replies].T.copy()

    def chances(self, weights):
        return np.exp(self.ways + self._counts @ np.log(np.maximum(weights, 1e-300)))

    def probabilities(self, weights):
        return self._chosen @ self.chances(weights)

    def derivatives(self, weights):
        scores = self._counts[:, :2] / weights[:2] - self._counts[:, 2:] / weights[2]
        return self._chosen @ (self.chances(weights)[:, None] * scores)

    def rest(self, weights):
        return np.tile(weights[:2], self.memory + self.first)

    def _remembered(self, state):
        rock, scissors = state.reshape(-1, 2)[self.first :].sum(axis=0) / self.memory
        return np.array([rock, scissors, 1 - rock - scissors])

    def slope(self, _, state, epsilon):
        p = self.probabilities(self._remembered(state))
        return np.append(epsilon * (p[:2] - (1 - p[3]) * state[:2]), state[:-2] - state[2:])

    def jacobian(self, _, state, epsilon):
        mean = np.maximum(self._remembered(state), 1e-300)
        dp, size = self.derivatives(mean), len(state)
        matrix = np.eye(size, k=-2) - np.eye(size)
        matrix[:2] *= epsilon * (1 - self.probabilities(mean)[3])
        delayed = epsilon * (dp[:2] + np.outer(state[:2], dp[3])) / self.memory
        matrix[:2, 2 * self.first :] += np.tile(delayed, self.memory)
        return matrix

    def leading_root(self, weights, epsilon):
        roots = np.linalg.eigvals(self.jacobian(0, self.rest(weights), epsilon))
        root = roots[roots.real.argmax()]
        return complex(root.real, abs(root.imag))

    def solve(self, epsilon, start, times, method="LSODA", accuracy=1e-12):
        """The weights on rock and scissors, by (time, move)."""
        implicit = {"jac": self.jacobian} if method in ("LSODA", "BDF", "Radau") else {}
        solution = integrate.solve_ivp(
            self.slope,
            (0, times[-1]),
            self.rest(np.array(start)),
            method,
            times,
            args=(epsilon,),
            rtol=accuracy,
            atol=accuracy,
            **implicit,
        )
        assert solution.success, solution.message
        return solution.y[:2].T
