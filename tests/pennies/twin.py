"""The learning rules and the statistics in plain Python, straight from their definitions."""

import math

import numpy as np


def logistic(q):
    return 1 / (1 + math.exp(-q))


def chances_of_one(name, x, choices, rewards):
    """The chance of choice 1 on each trial of one sequence."""
    q = z = 0.0
    values, kernel, favoured = [0.5, 0.5], [0.0, 0.0], []
    for t, (a, r) in enumerate(zip(choices, rewards, strict=True)):
        last = 2 * favoured[-1] - 1 if t else 0
        p = logistic(q + (x["n"] * last if name == "one_trial" else 0))
        p = min(max(p, 0.05), 0.95) if name == "clipped" else p
        if name == "coin":
            yield x["p"]
        elif name == "wsls":
            stay = x["win_stay"] if rewards[t - 1] else 1 - x["lose_switch"]
            yield 0.5 if t == 0 else stay if choices[t - 1] else 1 - stay
        elif name == "memory":
            recent = favoured[-int(x["m"]) :]
            best = 0.5 if 2 * sum(recent) == len(recent) else 2 * sum(recent) > len(recent)
            yield x["lapse"] / 2 + (1 - x["lapse"]) * best
        elif name == "rescorla_wagner":
            weights = [math.exp(x["beta"] * values[k] + x["beta_c"] * kernel[k]) for k in (0, 1)]
            yield weights[1] / sum(weights)
            values[a] += x["alpha"] * (r - values[a])
            kernel = [kernel[k] + x["alpha_c"] * ((k == a) - kernel[k]) for k in (0, 1)]
        else:
            yield x["w"] * favoured[-1] + (1 - x["w"]) * p if name == "mixture" and t else p
            h = 2 * r - 1
            z = x["lambda"] * z + a - p
            q += x["eta"] * h * z
            q += x["n"] * h * (2 * a - 1) if name in ("accumulating", "clipped") else 0
        favoured.append(a if r else 1 - a)


def log_terms(name, x, choices, rewards):
    chances = chances_of_one(name, x, choices, rewards)
    return [math.log(p if a else 1 - p) for a, p in zip(choices, chances, strict=True)]


def boxcar(choices, length):
    return np.convolve(choices, np.ones(length), "valid") / length


def statistics(a, r, o):
    """Of a non-matcher's one unbroken sequence, against the opponent's choices `o`."""
    n, share, trials = len(a), a.mean(), np.arange(len(a))
    switches = np.flatnonzero(np.diff(a)) + 1
    variation = np.r_[np.nan, np.abs(np.diff(a)) / 4]
    follows = (a[1:] == a[:-1]) == r[:-1]
    before = boxcar(a, 10)[:-1]  # Of trials 10 onwards.

    def around(series, events, k):
        return np.nanmean(series[[t + k for t in events if 0 <= t + k < n]])

    def rotation(length):
        x, y = boxcar(a, length) - share, boxcar(o, length) - o.mean()
        area = np.sum(x[:-1] * y[1:] - x[1:] * y[:-1])
        return area / (2 * math.sqrt(np.sum(x[1:] ** 2) * np.sum(y[1:] ** 2)))

    credit, mean = [], 0
    for t in trials[10:]:
        credit.append((2 * r[t] - 1) * (a[t] - before[t - 10]) - mean)
        mean += credit[-1] / (t + 10)
    credit = np.array(credit)
    odds, policy = np.array([a[t:].mean() for t in trials]), [share]
    for choice in a:
        policy.append(0.9 * policy[-1] + 0.1 * choice)
    slopes, products = [], 0
    for k in range(1, 11):
        cue, drift = credit[: -k - 1], policy[11 : -k - 1] - odds[10 + k : -1]
        slopes.append(np.linalg.lstsq(np.c_[cue, drift], (a - odds)[10 + k : -1])[0][0])
        products += slopes[-1] * np.linalg.lstsq(drift[:, None], cue)[1][0]
    lengths, c = (10, 30, 50, 60, 90, 180), a - share
    return {
        "fluctuation": [math.sqrt(np.mean((boxcar(a, k) - share) ** 2)) for k in lengths],
        "bias": abs(share - 0.5),
        "autocorrelation": [np.mean(c[k:] * c[:-k]) / a.var() for k in range(1, 11)],
        "income": [around(r, switches, k) for k in range(-5, 6)],
        "income_before_switch": r[switches - 1].mean(),
        "variation": [around(variation, np.flatnonzero(r), k) for k in range(-5, 6)],
        "variation_after_win": around(variation, np.flatnonzero(r), 1),
        "wsls": follows.mean(),
        "balanced_wsls": follows[9:][(before >= 0.495) & (before <= 0.505)].mean(),
        "covariance": products / sum(n - 11 - k for k in range(1, 11)),
        "kernel": slopes,
        "rotation": [rotation(k) for k in lengths],
    }
