# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Steps of the delay equations, by collocation. rsp_core.theory.collocation makes the matrices.

All weights are held as differences from the start, so that the time before 0 is all zeros.
"""

import numpy as np

cimport cython
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.math cimport NAN, fabs, isnan, sqrt
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from rsp_core.kernel._response cimport MOVES, REPLIES, Response, Tangent

cdef extern from *:
    const char* SOURCE_DIGEST

cdef enum:
    NODES = 10
    POINTS = NODES + 1  # With the beginning of the step.
    TIE = REPLIES - 1
    MOST_ITERATIONS = 50

source_digest = SOURCE_DIGEST.decode()
nodes = NODES

ctypedef double Weights[MOVES]


cdef inline void add_product(
    Weights* total, const double* matrix, const Weights* x, int rows, int columns
) noexcept nogil:
    cdef int row, column
    cdef double factor, rock, scissors, paper
    for row in range(rows):
        rock = scissors = paper = 0
        for column in range(columns):
            factor = matrix[row * columns + column]
            rock += factor * x[column][0]
            scissors += factor * x[column][1]
            paper += factor * x[column][2]
        total[row][0] += rock
        total[row][1] += scissors
        total[row][2] += paper


cdef struct Shared:  # What every memory sees.
    Weights start
    Weights mean[POINTS]  # The whole population's, in this step,
    Weights* history      # and in a ring of earlier steps.
    int64_t length, step
    const double* advance
    const double* guess
    double precision


cdef inline Weights* past(const Shared* shared, int64_t lag) noexcept nogil:
    return shared.history + (shared.step + shared.length - lag) % shared.length * POINTS


@cython.final
cdef class Group:
    """The agents of one memory length, who start this stretch of steps at `latest`."""

    cdef Response response
    cdef const double[:, ::1] present
    cdef const double[:, :, ::1] fading, inherited
    cdef const double[::1] whole
    cdef double share
    cdef int64_t held
    cdef Weights recent  # The remembered share of the steps held in full.
    cdef Weights x[POINTS]
    cdef Weights[NODES] earlier, touched
    cdef Tangent tangents[NODES]
    cdef double reach[NODES]

    def __init__(self, response, share, scheme, latest, inherited):
        self.response, self.share, self.inherited = response, share, inherited
        self.present, self.fading = scheme.present, scheme.fading
        self.whole, self.held = scheme.whole, scheme.held
        for point in range(POINTS):
            self.x[point] = latest

    @property
    def latest(self):
        return self.x[NODES]

    cdef void begin(self, const Shared* shared) noexcept nogil:
        """Sum what is remembered of earlier steps, and guess this one."""
        cdef Weights[POINTS] last
        cdef int node, move
        cdef int64_t lag
        for node in range(NODES):
            self.reach[node] = -1
            for move in range(MOVES):
                self.earlier[node][move] = shared.start[move] + self.recent[move]
                if shared.step < self.inherited.shape[0]:
                    self.earlier[node][move] += self.inherited[shared.step, node, move]
        for lag in range(min(self.fading.shape[0], shared.step - self.held)):
            add_product(
                self.earlier, &self.fading[lag, 0, 0], past(shared, self.held + 1 + lag), NODES, POINTS
            )
        memcpy(last, self.x, sizeof(last))
        memcpy(self.x, last[NODES], sizeof(Weights))
        memset(self.x + 1, 0, NODES * sizeof(Weights))
        add_product(self.x + 1, shared.guess, last, NODES, POINTS)

    cdef double improve(self, const Shared* shared) noexcept nogil:
        """One iteration. Returns its mean change beyond the precision, or NaN if it diverges."""
        cdef Weights[NODES] mean, drift, better
        cdef double probability[REPLIES]
        cdef Weights offset
        cdef double change, size, distance
        cdef int node, move, reply, memory = self.response.memory
        cdef Weights* x = self.x
        cdef Tangent* tangent

        memcpy(mean, self.earlier, sizeof(mean))
        add_product(mean, &self.present[0, 0], shared.mean, NODES, POINTS)
        for node in range(NODES):
            distance, tangent = 0, &self.tangents[node]
            for move in range(MOVES):
                offset[move] = mean[node][move] - self.touched[node][move]
                distance = max(distance, fabs(offset[move]))
            # Within reach of the last sum, its tangent is as good as a new one.
            if distance > self.reach[node]:
                self.response.evaluate(mean[node], tangent)
                memcpy(self.touched[node], mean[node], sizeof(Weights))
                memset(offset, 0, sizeof(Weights))
                size = max(0, min(mean[node][0], mean[node][1], mean[node][2])) + 1.0 / memory
                self.reach[node] = sqrt(shared.precision * size / memory)
            for reply in range(REPLIES):
                probability[reply] = tangent.probability[reply]
                for move in range(MOVES):
                    probability[reply] += offset[move] * tangent.slope[move][reply]
            for move in range(MOVES):
                drift[node][move] = (
                    probability[move]
                    + probability[TIE] * (shared.start[move] + x[node + 1][move])
                    - (shared.start[move] + x[0][move])
                )

        memset(better, 0, sizeof(better))
        add_product(better, shared.advance, drift, NODES, NODES)
        change = size = 0
        for node in range(NODES):
            for move in range(MOVES):
                size = max(size, fabs(better[node][move]))
                better[node][move] += x[0][move]
                change += fabs(better[node][move] - x[node + 1][move])
        memcpy(x + 1, better, sizeof(better))
        return change / NODES - shared.precision * size if size < 2 else NAN

    cdef void remember(self, const Shared* shared) noexcept nogil:
        cdef int point, move
        cdef Weights* leaving = past(shared, self.held)
        for point in range(POINTS):
            for move in range(MOVES):
                self.recent[move] += self.whole[point] * (
                    shared.mean[point][move] - leaving[point][move]
                )


cdef class Stepper:
    cdef tuple members
    cdef PyObject** groups  # The same, for use without the GIL.
    cdef int count
    cdef Shared shared
    cdef const double[:, ::1] advance_by, guess, powers
    cdef double[:, :, ::1] history
    cdef double[:, ::1] output
    cdef readonly int64_t samples
    cdef double first_sample, spacing, rounding

    def __init__(self, groups, scheme, start, output, times, precision, rounding):
        """Of the scheme, this uses only what does not depend on the memory.

        `times` holds the first sample's time and the interval, in steps. Iteration ends within
        `precision` of a step's movement, or within `rounding`.
        """
        cdef Group group
        self.members = tuple(groups)
        self.groups, self.count = PySequence_Fast_ITEMS(self.members), len(self.members)
        for group in self.members:
            self.shared.length = max(self.shared.length, group.held + len(group.fading) + 1)
        self.history = np.zeros((self.shared.length, POINTS, MOVES))
        self.advance_by, self.guess, self.powers = scheme.advance, scheme.guess, scheme.powers
        self.shared.history = <Weights*>&self.history[0, 0, 0]
        self.shared.advance, self.shared.guess = &self.advance_by[0, 0], &self.guess[0, 0]
        self.shared.start, self.shared.precision = start, precision
        self.output, self.rounding = output, rounding
        self.first_sample, self.spacing = times

    def latest_steps(self):
        """Those that are still remembered, by (step, point, move), the newest last."""
        steps = range(max(0, self.shared.step - self.shared.length), self.shared.step)
        return np.take(self.history, steps, axis=0, mode="wrap")

    def advance(self, int64_t steps):
        """Take up to this many steps, and their samples. False if one did not converge."""
        cdef bint converged = True
        cdef int j
        with nogil:
            while converged and steps > 0 and self.samples < self.output.shape[0]:
                converged = self.solve()
                self.sample()
                memcpy(past(&self.shared, 0), self.shared.mean, sizeof(self.shared.mean))
                for j in range(self.count):
                    (<Group>self.groups[j]).remember(&self.shared)
                self.shared.step += 1
                steps -= 1
        return converged

    cdef bint solve(self) noexcept nogil:
        cdef int j, settled
        cdef double excess
        for j in range(self.count):
            (<Group>self.groups[j]).begin(&self.shared)
        self.mix()
        for _ in range(MOST_ITERATIONS):
            settled = 0
            for j in range(self.count):
                excess = (<Group>self.groups[j]).improve(&self.shared)
                if isnan(excess):
                    return False
                settled += excess <= self.rounding
            self.mix()
            if settled == self.count:
                return True
        return False

    cdef void mix(self) noexcept nogil:
        cdef int j, point, move
        memset(self.shared.mean, 0, sizeof(self.shared.mean))
        for j in range(self.count):
            for point in range(POINTS):
                for move in range(MOVES):
                    self.shared.mean[point][move] += (
                        (<Group>self.groups[j]).share * (<Group>self.groups[j]).x[point][move]
                    )

    cdef void sample(self) noexcept nogil:
        cdef Weights[POINTS] moved, terms
        cdef Weights* x = self.shared.mean
        cdef double place, weight
        cdef int point, move
        for point in range(POINTS):
            for move in range(MOVES):
                moved[point][move] = x[point][move] - x[0][move]
        memset(terms, 0, sizeof(terms))
        add_product(terms, &self.powers[0, 0], moved, POINTS, POINTS)
        while self.samples < self.output.shape[0]:
            place = 2 * (self.first_sample + self.samples * self.spacing - self.shared.step) - 1
            if place > 1 + 1e-9:
                return
            for move in range(MOVES):
                weight = 0
                for point in range(NODES, -1, -1):
                    weight = weight * place + terms[point][move]
                weight += self.shared.start[move] + x[0][move]
                self.output[self.samples, move] = min(max(weight, 0), 1)
            self.samples += 1
