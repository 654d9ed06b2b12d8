"""The kernel's loop in plain Python: same random numbers, same rounding, no tricks."""

import math
from collections import deque
from fractions import Fraction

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


def copying(seed, kappa):
    """Whether each pairing has a chance to copy. One word decides for up to 512 of them."""
    for word in words(seed, 3):
        within = 0
        for _ in range(512):
            within += kappa * (1 - within)
            yield (due := (word >> 11) / 2**53 < within)
            if due:
                break


def simulate(cohort, epsilon, game, selection=None, watch=lambda strategies, seen: None):
    """The weights, and under selection the head counts and scores. `watch` sees each sample."""
    memory, agents, seed, start, interval, samples, counts, _ = cohort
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

    def select(i, j, move_i, move_j):
        rho = selection.rho
        scores[i] = (1 - rho) * scores[i] + rho * payoffs[move_i][move_j]
        scores[j] = (1 - rho) * scores[j] + rho * payoffs[move_j][move_i]
        if next(chances) and scores[i] != scores[j]:
            loser, winner = sorted([i, j], key=scores.__getitem__)
            strategies[loser], seen[loser] = strategies[winner], seen[winner].copy()
            scores[i] = scores[j] = (scores[i] + scores[j]) / 2

    def sample():
        watch(strategies, seen)
        rock, both = np.cumsum(strategies, axis=0, dtype=float)[-1]  # Added in order, unlike sum.
        weight = np.array([agents + rock, both - rock, agents - both]) / (2 * agents)
        own = [
            [x for x, moves in zip(scores, seen, strict=True) if len(moves) == m] for m, _ in counts
        ]
        means = [np.cumsum(x)[-1] / len(x) * float(unit) if x else np.nan for x in own]
        return weight, list(map(len, own)), means

    # Scores are kept in the largest unit that makes every payoff whole.
    unit = Fraction(1, math.lcm(*(x.denominator for row in game.matrix for x in row)))
    unit *= math.gcd(*(int(x / unit) for row in game.matrix for x in row)) or 1
    while max(abs(x) for row in game.matrix for x in row) > 2**64 * unit:
        unit *= 2**32  # Against overflow. A power of two does not change the rounding.
    payoffs = [[float(x / unit) for x in row] for row in game.matrix]
    scores, chances = [0.0] * agents, selection and copying(seed, selection.kappa)

    bits = words(seed, 0)
    strategies = [first] * agents
    lengths = [m for m, count in counts or [(memory, agents)] for _ in range(count)]
    seen = [deque([choose(first, next(bits)) for _ in range(m)], m) for m in lengths]

    bits = words(seed, 1)
    uniform = np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(2,))))
    taken = [sample()]
    for pairings in stats.poisson.ppf(uniform.random(samples - 1), agents * interval / 2):
        for _ in range(int(pairings)):
            a, b = next(bits), next(bits)
            i, j = (a >> 24) * agents >> 40, (b >> 24) * (agents - 1) >> 40
            j += j >= i
            move_i, move_j = choose(strategies[i], a), choose(strategies[j], b)
            learn(i, move_j)
            learn(j, move_i)
            if selection:
                select(i, j, move_i, move_j)
        taken.append(sample())
    return [np.array(column) for column in zip(*taken, strict=True)]
