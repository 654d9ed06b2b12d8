# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Steps of the delay equations, by collocation. rsp_core.theory.collocation makes the matrices.

All weights are held as differences from the start, so that the time before 0 is all zeros.
"""

import numpy as np

from libc.math cimport fabs, sqrt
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


cdef class Stepper:
    cdef Response response
    cdef const double[:, ::1] advance_by, guess, powers, present
    cdef const double[:, :, ::1] fading, inherited
    cdef const double[::1] whole
    cdef double[:, :, ::1] history  # A ring of steps.
    cdef double[:, ::1] output
    cdef Weights start, recent      # `recent` is the remembered share of the steps held in full.
    cdef Weights x[POINTS]
    cdef int64_t held, step
    cdef readonly int64_t samples
    cdef double first_sample, spacing, precision, rounding

    def __init__(self, response, scheme, start, handover, output, times, precision, rounding):
        """Take over from shorter steps, which reached `handover.now`.

        `times` holds the first sample's time and the interval, in steps. Iteration ends within
        `precision` of a step's movement, or within `rounding`.
        """
        self.response, self.start, self.output = response, start, output
        self.advance_by, self.guess, self.powers = scheme.advance, scheme.guess, scheme.powers
        self.present, self.fading = scheme.present, scheme.fading
        self.whole, self.held = scheme.whole, scheme.held
        self.history = np.zeros((self.held + len(self.fading) + 1, POINTS, MOVES))
        self.inherited = handover.remembered
        for point in range(POINTS):
            self.x[point] = handover.now
        self.first_sample, self.spacing = times
        self.precision, self.rounding = precision, rounding

    def latest_steps(self):
        """Those that are still remembered, by (step, point, move), the newest last."""
        return np.roll(self.history, -self.step, axis=0)

    def advance(self, int64_t steps):
        """Take up to this many steps, and their samples. False if one did not converge."""
        cdef bint converged = True
        with nogil:
            while converged and steps > 0 and self.samples < self.output.shape[0]:
                converged = self.solve()
                self.sample()
                self.remember()
                steps -= 1
        return converged

    cdef inline Weights* past(self, int64_t lag) noexcept nogil:
        cdef int64_t length = self.history.shape[0]
        return <Weights*>&self.history[(self.step + length - lag) % length, 0, 0]

    cdef bint solve(self) noexcept nogil:
        cdef Weights[NODES] earlier, mean, touched, drift, better
        cdef Tangent tangents[NODES]
        cdef double reach[NODES]
        cdef double probability[REPLIES]
        cdef Weights offset
        cdef double change, size, distance
        cdef int node, move, reply, memory = self.response.memory
        cdef int64_t lag
        cdef Weights* x = self.x
        cdef Weights[POINTS] last

        for node in range(NODES):
            reach[node] = -1
            for move in range(MOVES):
                earlier[node][move] = self.start[move] + self.recent[move]
                if self.step < self.inherited.shape[0]:
                    earlier[node][move] += self.inherited[self.step, node, move]
                touched[node][move] = 0
        for lag in range(min(self.fading.shape[0], self.step - self.held)):
            add_product(
                earlier, &self.fading[lag, 0, 0], self.past(self.held + 1 + lag), NODES, POINTS
            )
        memcpy(last, x, sizeof(last))
        memcpy(x, last[NODES], sizeof(Weights))
        memset(x + 1, 0, NODES * sizeof(Weights))
        add_product(x + 1, &self.guess[0, 0], last, NODES, POINTS)

        for _ in range(MOST_ITERATIONS):
            memcpy(mean, earlier, sizeof(mean))
            add_product(mean, &self.present[0, 0], x, NODES, POINTS)
            for node in range(NODES):
                distance = 0
                for move in range(MOVES):
                    offset[move] = mean[node][move] - touched[node][move]
                    distance = max(distance, fabs(offset[move]))
                # Within reach of the last sum, its tangent is as good as a new one.
                if distance > reach[node]:
                    self.response.evaluate(mean[node], &tangents[node])
                    memcpy(touched[node], mean[node], sizeof(Weights))
                    memset(offset, 0, sizeof(Weights))
                    size = max(0, min(mean[node][0], mean[node][1], mean[node][2])) + 1.0 / memory
                    reach[node] = sqrt(self.precision * size / memory)
                for reply in range(REPLIES):
                    probability[reply] = tangents[node].probability[reply]
                    for move in range(MOVES):
                        probability[reply] += offset[move] * tangents[node].slope[move][reply]
                for move in range(MOVES):
                    drift[node][move] = (
                        probability[move]
                        + probability[TIE] * (self.start[move] + x[node + 1][move])
                        - (self.start[move] + x[0][move])
                    )

            memset(better, 0, sizeof(better))
            add_product(better, &self.advance_by[0, 0], drift, NODES, NODES)
            change = size = 0
            for node in range(NODES):
                for move in range(MOVES):
                    size = max(size, fabs(better[node][move]))
                    better[node][move] += x[0][move]
                    change += fabs(better[node][move] - x[node + 1][move])
            if not size < 2:  # Far outside the simplex, or NaN.
                return False
            memcpy(x + 1, better, sizeof(better))
            if change <= NODES * (self.precision * size + self.rounding):
                return True
        return False

    cdef void sample(self) noexcept nogil:
        cdef Weights[POINTS] moved, terms
        cdef double place, weight
        cdef int point, move
        for point in range(POINTS):
            for move in range(MOVES):
                moved[point][move] = self.x[point][move] - self.x[0][move]
        memset(terms, 0, sizeof(terms))
        add_product(terms, &self.powers[0, 0], moved, POINTS, POINTS)
        while self.samples < self.output.shape[0]:
            place = 2 * (self.first_sample + self.samples * self.spacing - self.step) - 1
            if place > 1 + 1e-9:
                return
            for move in range(MOVES):
                weight = 0
                for point in range(NODES, -1, -1):
                    weight = weight * place + terms[point][move]
                weight += self.start[move] + self.x[0][move]
                self.output[self.samples, move] = min(max(weight, 0), 1)
            self.samples += 1

    cdef void remember(self) noexcept nogil:
        cdef int point, move
        memcpy(self.past(0), self.x, sizeof(self.x))
        cdef Weights* leaving = self.past(self.held)
        for point in range(POINTS):
            for move in range(MOVES):
                self.recent[move] += self.whole[point] * (
                    self.x[point][move] - leaving[point][move]
                )
        self.step += 1
