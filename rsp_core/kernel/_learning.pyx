# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Players of matching pennies. `predict` and `learn` hold each rule, for play and for fits alike.

Every quantity x comes with dx, its derivatives by the rule's parameters.
"""

import numpy as np

cimport cython
from libc.math cimport exp, fabs, isfinite, log
from libc.string cimport memset

cdef extern from *:
    """
    typedef double slope __attribute__((vector_size(32), aligned(8)));
    static const slope NONE = {0}, BY[4] = {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}};
    #define PART(vector, index) (vector)[index]
    """
    ctypedef double slope
    const slope NONE
    const slope* BY
    double PART(slope, int) noexcept nogil
    const char* SOURCE_DIGEST

source_digest = SOURCE_DIGEST.decode()

cdef enum:
    SLOTS = 4  # For parameters.
    RING = 128

cpdef enum Rule:
    COIN, WSLS, RESCORLA_WAGNER, MEMORY, TRACE, ACCUMULATING, CLIPPED, MIXTURE, ONE_TRIAL

cdef double CLIP = 0.05
cdef double TINY = 1e-100

cdef struct Odds:
    double one, zero  # The chance of each choice. Either may be too small to take from 1.
    slope d_one

cdef struct Mind:
    Odds odds
    Odds policy  # What the eligibility is measured from.
    double logit
    double q, z, value0, value1, habit
    slope dq, dz, d_value0, d_value1, d_habit
    double favoured  # By the last trial: +1 for choice 1, −1 for 0, and 0 at the start.
    int won, tally
    long seen


cdef inline Mind fresh() noexcept nogil:
    cdef Mind mind
    memset(&mind, 0, sizeof(mind))
    return mind


cdef inline Odds linear(double one, slope* d_one) noexcept nogil:
    cdef Odds odds
    odds.one, odds.zero, odds.d_one = one, 1 - one, d_one[0]
    return odds


cdef inline Odds logistic(double logit, slope* d_logit) noexcept nogil:
    cdef Odds odds
    cdef double ratio = exp(min(-logit, 700.0))
    odds.one = 1 / (1 + ratio)
    odds.zero = ratio * odds.one
    odds.d_one = odds.one * odds.zero * d_logit[0]
    return odds


cdef inline void predict(Rule rule, const double* x, Mind* s) noexcept nogil:
    cdef slope d
    cdef double lead
    cdef int slot
    if rule == COIN:
        d = BY[0]
        s.odds = linear(x[0], &d)
    elif rule == WSLS:
        slot = 1 - s.won
        d = s.favoured * BY[slot]
        s.odds = linear(0.5 + s.favoured * (x[slot] - 0.5), &d)
    elif rule == MEMORY:
        lead = 0.5 * ((s.tally > 0) - (s.tally < 0))
        d = -lead * BY[1]
        s.odds = linear(0.5 + lead * (1 - x[1]), &d)
    elif rule == RESCORLA_WAGNER:
        lead = s.value1 - s.value0
        s.logit = x[1] * lead + x[3] * s.habit
        d = x[1] * (s.d_value1 - s.d_value0) + lead * BY[1] + x[3] * s.d_habit + s.habit * BY[3]
        s.odds = logistic(s.logit, &d)
    else:
        s.logit, d = s.q, s.dq
        if rule == ONE_TRIAL:
            s.logit += x[2] * s.favoured
            d += s.favoured * BY[2]
        s.policy = logistic(s.logit, &d)
        if rule == CLIPPED and min(s.policy.one, s.policy.zero) < CLIP:
            d = NONE
            s.policy = linear(CLIP if s.logit < 0 else 1 - CLIP, &d)
        s.odds = s.policy
        if rule == MIXTURE and s.seen:
            lead = 0.5 + 0.5 * s.favoured
            s.odds.one = (1 - x[2]) * s.policy.one + x[2] * lead
            s.odds.zero = (1 - x[2]) * s.policy.zero + x[2] * (1 - lead)
            s.odds.d_one = (1 - x[2]) * s.policy.d_one + (lead - s.policy.one) * BY[2]


cdef inline void learn(
    Rule rule, const double* x, Mind* s, signed char* ring, int choice, int won
) noexcept nogil:
    cdef double a = choice, h = 2 * won - 1, side = 2 * choice - 1, error
    s.favoured, s.won = h * side, won
    if rule == MEMORY:
        if s.seen >= <long> x[0]:
            s.tally -= ring[(s.seen - <long> x[0]) & (RING - 1)]
        ring[s.seen & (RING - 1)] = <signed char> s.favoured
        s.tally += <int> s.favoured
    elif rule == RESCORLA_WAGNER:  # Values are counted from ½, where they start.
        error = a * (0.5 * h - s.value1)
        s.d_value1 = (1 - a * x[0]) * s.d_value1 + error * BY[0]
        s.value1 += x[0] * error
        error = (1 - a) * (0.5 * h - s.value0)
        s.d_value0 = (1 - (1 - a) * x[0]) * s.d_value0 + error * BY[0]
        s.value0 += x[0] * error
        s.d_habit = (1 - x[2]) * s.d_habit + (side - s.habit) * BY[2]
        s.habit += x[2] * (side - s.habit)
    elif rule >= TRACE:
        if rule == ACCUMULATING or rule == CLIPPED:
            s.dq += s.favoured * BY[2]
            s.q += x[2] * s.favoured
        s.dz = x[1] * s.dz + s.z * BY[1] - s.policy.d_one
        s.z = x[1] * s.z + a - s.policy.one
        s.dq += h * x[0] * s.dz + h * s.z * BY[0]
        s.q += h * x[0] * s.z
    s.seen += 1


cdef class Player:
    cdef Rule rule
    cdef double x[SLOTS]
    cdef Mind mind
    cdef signed char ring[RING]

    def __init__(self, Rule rule, parameters):
        self.rule = rule
        for slot, value in enumerate(parameters):
            self.x[slot] = value

    cpdef int choose(self, double uniform) noexcept:
        """Call this before each `observe`."""
        predict(self.rule, self.x, &self.mind)
        return uniform < self.mind.odds.one

    cpdef void observe(self, int choice, int won) noexcept:
        learn(self.rule, self.x, &self.mind, self.ring, choice, won)


cpdef bint matcher_wins(int one, int other, double uniform, (double, double) chances) noexcept:
    """`chances` are those if the choices are equal, and if they differ."""
    return uniform < (chances[0] if one == other else chances[1])


def play(Player matcher, Player other, (double, double) chances, const double[:, ::1] uniforms):
    """By turn: the matcher's choice, the other's, and whether the matcher won."""
    turns = np.empty((len(uniforms), 3), np.int8)
    cdef signed char[:, ::1] out = turns
    cdef Py_ssize_t t
    for t in range(uniforms.shape[0]):
        out[t, 0] = matcher.choose(uniforms[t, 0])
        out[t, 1] = other.choose(uniforms[t, 1])
        out[t, 2] = matcher_wins(out[t, 0], out[t, 1], uniforms[t, 2], chances)
        matcher.observe(out[t, 0], out[t, 2])
        other.observe(out[t, 1], 1 - out[t, 2])
    return turns


include "likelihood.pxi"
