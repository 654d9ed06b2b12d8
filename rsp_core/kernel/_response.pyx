# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""The probability of each best reply to m moves, and its gradient, in O(√m) operations.

Only pivotal memories matter: those of m − 1 moves after which the last move decides the reply.
docs/theory.md derives the sums.
"""

import numpy as np

from libc.string cimport memset

cdef extern from *:
    const char* SOURCE_DIGEST

source_digest = SOURCE_DIGEST.decode()

cdef enum:
    ROCK, SCISSORS, PAPER

# Terms this far under the largest are dropped.
cdef double NEGLIGIBLE = 1e-17

cdef struct Span:  # With both ends.
    int low, high


cdef inline double chance(double weight) noexcept nogil:
    """A solver's trial points may leave the simplex, or be NaN. The tables' indices may not."""
    return min(weight, 2) if weight > 0 else 0


cdef inline Span binomial(int trials, double rock, double rest, double* terms) noexcept nogil:
    """Fill in the probabilities that count. `rest` is 1 − `rock`, without its rounding."""
    cdef int k, mode = min(trials, <int>((trials + 1) * rock))
    cdef Span span = Span(mode, mode)
    cdef double term = 1, total = 1
    terms[mode] = 1
    while span.high < trials and term > NEGLIGIBLE:
        span.high += 1
        term *= (trials - span.high + 1) * rock / (span.high * rest)
        terms[span.high] = term
        total += term
    term = 1
    while span.low > 0 and term > NEGLIGIBLE:
        term *= span.low * rest / ((trials - span.low + 1) * rock)
        span.low -= 1
        terms[span.low] = term
        total += term
    total = 1 / total
    for k in range(span.low, span.high + 1):
        terms[k] *= total
    return span


cdef inline Span poisson(double mean, int most, double* terms) noexcept nogil:
    """The same up to a factor, and twice as deep, since these are divided by unlikely totals."""
    cdef int mode = min(most, <int>mean)
    cdef Span span = Span(mode, mode)
    cdef double term = 1
    terms[mode] = 1
    while span.high < most and term > NEGLIGIBLE * NEGLIGIBLE:
        span.high += 1
        term *= mean / span.high
        terms[span.high] = term
    term = 1
    while span.low > 0 and term > NEGLIGIBLE * NEGLIGIBLE:
        term *= span.low / mean
        span.low -= 1
        terms[span.low] = term
    return span


cdef class Response:
    """Takes the arrays of `rsp_core.model.pivots.Pivots`. One thread may use it at a time."""

    def __init__(self, columns, scissors, replies, without_scissors):
        self.memory = len(without_scissors) - 1
        self.columns, self.scissors = columns, scissors
        self.replies, self.without_scissors = replies, without_scissors
        self.tables = np.empty((MOVES, self.memory + 1))

    def __call__(self, const double[::1] weights):
        """The probabilities by reply, and the slopes by (move, reply)."""
        cdef Tangent result
        self.evaluate(&weights[0], &result)
        return np.array(result.probability), np.array(result.slope)

    cdef void evaluate(self, const double* weights, Tangent* result) noexcept nogil:
        cdef int m = self.memory, i, j, k, entry, move, reply
        cdef double r = chance(weights[ROCK]), s = chance(weights[SCISSORS])
        cdef double p = chance(weights[PAPER]) if r + s else 1
        cdef double total = r + s + p, other = (s + p) / total
        # How a move that is not a rock divides between scissors and paper.
        cdef double to_scissors = s / (s + p) if s + p > 0 else 0.5
        cdef double to_paper = p / (s + p) if s + p > 0 else 0.5
        r /= total

        cdef double* rock = &self.tables[ROCK, 0]
        cdef double* scissors = &self.tables[SCISSORS, 0]
        cdef double* paper = &self.tables[PAPER, 0]
        cdef double mean = max(m * other, 1)
        cdef Span rocks = binomial(m - 1, r, other, rock)
        cdef int others = m - rocks.low
        cdef Span js = poisson(mean * to_scissors, others, scissors)
        cdef Span ks = poisson(mean * to_paper, others, paper)
        memset(result, 0, sizeof(Tangent))

        # The replies to memories with the fewest rocks that count.
        cdef double term, run = 0
        entry, reply, total = self.columns[rocks.low], self.without_scissors[rocks.low], 0
        for j in range(max(js.low, others - ks.high), min(js.high, others - ks.low) + 1):
            while entry < self.columns[rocks.low + 1] and self.scissors[entry] < j:
                result.probability[reply] += run
                reply, run = self.replies[entry, SCISSORS], 0
                entry += 1
            term = scissors[j] * paper[others - j]
            run += term
            total += term
        result.probability[reply] += run

        # What changes as each further move turns into a rock.
        cdef double change[MOVES][REPLIES]
        cdef double scale = 1 / total, above = 1, reached, here
        memset(change, 0, sizeof(change))
        for i in range(rocks.low, rocks.high + 1):
            scale *= mean / (m - i)  # Makes scissors[j] × paper[k] a probability, given i.
            above -= rock[i]
            reached = scale * (above + r * rock[i])  # By the chance of over i rocks in m moves.
            here = scale * m * rock[i]
            for entry in range(self.columns[i], self.columns[i + 1]):
                j = self.scissors[entry]
                k = m - 1 - i - j
                if js.low <= j <= js.high and ks.low <= k <= ks.high:
                    term = scissors[j] * paper[k]
                    for move in range(MOVES):
                        reply = self.replies[entry, move]
                        change[move][reply] += reached * term
                        result.slope[move][reply] += here * term

        for reply in range(REPLIES):
            result.probability[reply] = result.probability[reply] / total + (
                to_scissors * (change[ROCK][reply] - change[SCISSORS][reply])
                + to_paper * (change[ROCK][reply] - change[PAPER][reply])
            )
            # Only the weights' ratios count, so scaling all three must change nothing.
            term = r * result.slope[ROCK][reply] + other * (
                to_scissors * result.slope[SCISSORS][reply] + to_paper * result.slope[PAPER][reply]
            )
            for move in range(MOVES):
                result.slope[move][reply] -= term
