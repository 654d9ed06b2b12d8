"""The theory done the slow way: sums over every memory, and a chain of ordinary equations.

It shares no code with the package. The benchmark times it too.
"""

import math

import numpy as np
from scipy import integrate, special


def leading_eigenvalue(matrix):
    roots = np.linalg.eigvals(matrix)
    root = roots[roots.real.argmax()]
    return complex(root.real, abs(root.imag))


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
        return leading_eigenvalue(self.jacobian(0, self.rest(weights), epsilon))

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


class MixedChain:
    """The state is (rock, scissors) for each memory's x, and then for their mean's copies."""

    def __init__(self, matrix, population, form="agents"):
        self.chains = [Chain(matrix, memory, form) for memory in population]
        self.shares = np.array(list(population.values())) / sum(population.values())
        self.first, self.stages = int(form == "paper"), max(population)

    def rest(self, weights):
        chances = [chain.probabilities(weights) for chain in self.chains]
        own = [p[:2] / (1 - p[3]) for p in chances]
        return np.append(own, np.tile(weights[:2], self.stages))

    def slope(self, _, state, epsilon):
        own, copies = np.split(state.reshape(-1, 2), [len(self.chains)])
        ages, changes = np.vstack([self.shares @ own, copies]), []
        for chain, x in zip(self.chains, own, strict=True):
            rock, scissors = ages[self.first :][: chain.memory].mean(axis=0)
            p = chain.probabilities(np.array([rock, scissors, 1 - rock - scissors]))
            changes.append(epsilon * (p[:2] - (1 - p[3]) * x))
        return np.append(changes, ages[:-1] - ages[1:])

    def leading_root(self, weights, epsilon):
        """From central differences, which are good to about 1e-9."""
        rest = self.rest(weights)
        columns = [
            self.slope(0, rest + nudge, epsilon) - self.slope(0, rest - nudge, epsilon)
            for nudge in 1e-5 * np.eye(len(rest))
        ]
        return leading_eigenvalue(np.transpose(columns) / 2e-5)

    def solve(self, epsilon, start, times):
        state = np.tile(start[:2], len(self.chains) + self.stages)
        solution = integrate.solve_ivp(
            self.slope,
            (0, times[-1]),
            state,
            "DOP853",
            times,
            args=(epsilon,),
            rtol=1e-11,
            atol=1e-11,
        )
        assert solution.success, solution.message
        own = solution.y.T.reshape(len(times), -1, 2)[:, : len(self.chains)]
        return self.shares @ own
