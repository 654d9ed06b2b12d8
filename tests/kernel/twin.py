"""The kernel's loop in plain Python: same random numbers, same rounding, no tricks."""

from collections import deque

import numpy as np
from scipy import stats


def words(seed, stream):
    """Raw bits from eight of NumPy's SFC64 generators, in turn."""
    state = np.random.SeedSequence(seed, spawn_key=(stream,)).generate_state(32, np.uint64)
    generators = [np.random.SFC64() for _ in range(8)]
    for generator, own in zip(generators, state.reshape(4, 8).T, strict=True):
        generator.state = {**generator.state, "state": {"state": own}}
    while True:
        yield from (int(generator.random_raw()) for generator in generators)


def simulate(memory, epsilon, game, agents, interval, samples, seed, start):
    real, steps = (
        (np.float64, 2**53) if epsilon < 2**-14 or memory >= 2**15 else (np.float32, 2**24)
    )
    step = real(round(epsilon * steps) / steps)
    # A strategy is its two cumulative weights, stretched to [-1, 1].
    first = np.array([2 * start[0] - 1, 2 * max(start[0], 1 - start[2]) - 1], real)
    pure = np.array([[1, 1], [-1, 1], [-1, -1]], real)

    def choose(strategy, word):
        uniform = (2 * (word % 2**24) + 1) / 2**24 - 1
        return 0 if uniform < strategy[0] else 1 if uniform < strategy[1] else 2

    def learn(agent, move):
        seen[agent].append(move)
        counts = [seen[agent].count(other) for other in range(3)]
        earned = [sum(x * n for x, n in zip(row, counts, strict=True)) for row in game.matrix]
        if earned.count(max(earned)) == 1:
            best = pure[earned.index(max(earned))]
            strategies[agent] = strategies[agent] * (1 - step) + step * best

    def mean_weights():
        rock, both = np.cumsum(strategies, axis=0, dtype=float)[-1]  # Added in order, unlike sum.
        return np.array([agents + rock, both - rock, agents - both]) / (2 * agents)

    bits = words(seed, 0)
    strategies = [first] * agents
    seen = [deque([choose(first, next(bits)) for _ in range(memory)], memory) for _ in strategies]

    bits = words(seed, 1)
    uniform = np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(2,))))
    weights = [mean_weights()]
    for pairings in stats.poisson.ppf(uniform.random(samples - 1), agents * interval / 2):
        for _ in range(int(pairings)):
            a, b = next(bits), next(bits)
            i, j = (a >> 24) * agents >> 40, (b >> 24) * (agents - 1) >> 40
            j += j >= i
            move_i, move_j = choose(strategies[i], a), choose(strategies[j], b)
            learn(i, move_j)
            learn(j, move_i)
        weights.append(mean_weights())
    return np.array(weights)
