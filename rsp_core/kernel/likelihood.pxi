# The likelihood of a player's choices, and the climb to its peak. A step of SciPy's optimisers
# costs several times what a likelihood of 500 trials does, so the climb is compiled too.

cdef extern from "tuned.h":
    void tuned_sum(void*, void*) noexcept nogil

cdef int MOST_STEPS = 200

cdef struct Point:
    double x[SLOTS]
    double value
    double gradient[SLOTS]
    double curvature[SLOTS][SLOTS]


@cython.final
cdef class Likelihood:
    """Of the trials that are `counted`. The player learns from all of them."""

    cdef Rule rule
    cdef int size
    cdef const signed char[::1] choices, wins, counted
    cdef const int[::1] ages
    cdef double low[SLOTS]
    cdef double high[SLOTS]

    def __init__(self, Rule rule, bounds, choices, wins, ages, counted):
        """An age is the number of trials since the last break, where the player starts anew."""
        self.rule, self.size = rule, len(bounds)
        self.choices, self.wins, self.ages, self.counted = choices, wins, ages, counted
        for slot, (low, high) in enumerate(bounds):
            self.low[slot], self.high[slot] = low, high

    def at(self, parameters):
        """The log-likelihood, its gradient, and Fisher's information."""
        cdef Point point = self.place(parameters)
        with nogil:
            self.evaluate(&point)
        information = np.array(point.curvature)[: self.size, : self.size]
        return point.value, np.array(point.gradient)[: self.size], information

    def climb(self, start, int held, double enough):
        """The height and place of the peak above `start`. One slot is `held`, unless that is −1.

        It stops when a step promises no more than `enough`.
        """
        cdef Point point = self.place(start)
        with nogil:
            self.ascend(&point, held, enough)
        return point.value, tuple([point.x[slot] for slot in range(self.size)])

    cdef Point place(self, parameters):
        cdef Point point
        memset(&point, 0, sizeof(point))
        for slot in range(self.size):
            point.x[slot] = parameters[slot]
        return point

    cdef void evaluate(self, Point* point) noexcept nogil:
        tuned_sum(<void*> self, point)

    cdef void sum(self, Point* point) noexcept nogil:
        cdef Mind mind = fresh()
        cdef signed char ring[RING]
        cdef slope gradient = NONE, weighted
        cdef slope information[SLOTS]
        cdef double x[SLOTS]
        cdef double value = 0, product = 1, chance, weight, a
        cdef Rule rule = self.rule
        cdef Py_ssize_t t
        cdef int i, j
        for i in range(SLOTS):
            x[i], information[i] = point.x[i], NONE
        for t in range(self.choices.shape[0]):
            if not self.ages[t]:
                mind = fresh()
            predict(rule, x, &mind)
            if self.counted[t]:
                a = self.choices[t]
                chance = a * mind.odds.one + (1 - a) * mind.odds.zero
                if chance > TINY:
                    product *= chance  # One logarithm serves many trials.
                    if product < TINY:
                        value, product = value + log(product), 1
                elif rule == COIN or rule == WSLS or rule == MEMORY or (
                    rule == MIXTURE and x[2] > 0
                ):
                    value += log(chance)
                else:
                    value -= fabs(mind.logit)
                weight = 1 / max(mind.odds.one * mind.odds.zero, TINY)
                weighted = weight * mind.odds.d_one
                gradient += (a - mind.odds.one) * weighted
                for i in range(SLOTS):
                    information[i] += PART(mind.odds.d_one, i) * weighted
            learn(rule, x, &mind, ring, self.choices[t], self.wins[t])
        point.value = value + log(product)
        for i in range(SLOTS):
            point.gradient[i] = PART(gradient, i)
            for j in range(SLOTS):
                point.curvature[i][j] = PART(information[i], j)

    cdef void ascend(self, Point* here, int held, double enough) noexcept nogil:
        """Fisher scoring within the bounds, damped as Levenberg does."""
        cdef Point there
        cdef double damping = 1, promise, gain
        cdef int _
        self.evaluate(here)
        for _ in range(MOST_STEPS):
            there = here[0]
            promise = self.propose(here, &there, held, damping)
            if not promise > enough:
                return
            self.evaluate(&there)
            gain = there.value - here.value
            if gain > 0 and isfinite(dot(there.gradient, there.gradient)):
                correct_curvature(here, &there)
                here[0] = there
                if gain > 0.25 * promise:
                    damping /= 5
            else:
                damping = max(4 * damping, promise / self.span(here, &there))

    cdef double span(self, Point* here, Point* there) noexcept nogil:
        """The squared length of a step, with each parameter's range as its unit."""
        cdef double total = 0
        cdef int i
        for i in range(self.size):
            total += ((there.x[i] - here.x[i]) / (self.high[i] - self.low[i])) ** 2
        return total

    cdef double propose(self, Point* here, Point* there, int held, double damping) noexcept nogil:
        """Move `there` by a damped Newton step, and return the gain that its slope promises.

        A parameter that would cross a bound stops on it, and the others are solved for again.
        """
        cdef double system[SLOTS][SLOTS + 1]
        cdef double step[SLOTS]
        cdef bint free[SLOTS]
        cdef double share, room
        cdef int i, j, first
        for i in range(SLOTS):
            step[i] = 0
            free[i] = i < self.size and i != held and (
                here.x[i] < self.high[i] if here.gradient[i] > 0 else here.x[i] > self.low[i]
            )
        while True:
            memset(system, 0, sizeof(system))
            for i in range(SLOTS):
                system[i][i], system[i][SLOTS] = 1, step[i]
                if free[i]:
                    for j in range(SLOTS):
                        system[i][j] = here.curvature[i][j]
                    system[i][i] += damping / (self.high[i] - self.low[i]) ** 2
                    system[i][SLOTS] = here.gradient[i]
            solve(system, step)
            first, share = -1, 1
            for i in range(self.size):
                room = (self.high[i] if step[i] > 0 else self.low[i]) - here.x[i]
                if free[i] and fabs(room) < share * fabs(step[i]):
                    first, share = i, room / step[i]
            if first < 0:
                break
            free[first] = False
            step[first] *= share
        for i in range(self.size):
            there.x[i] = min(max(here.x[i] + step[i], self.low[i]), self.high[i])
        return dot(here.gradient, step)


cdef void plain_sum "plain_sum"(void* likelihood, void* point) noexcept nogil:
    (<Likelihood> likelihood).sum(<Point*> point)


cdef inline double dot(const double* one, const double* other) noexcept nogil:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2] + one[3] * other[3]


cdef void correct_curvature(Point* before, Point* after) noexcept nogil:
    """The information is the curvature only if the model is true. BFGS mends it along the step."""
    cdef double step[SLOTS]
    cdef double change[SLOTS]
    cdef double expected[SLOTS]
    cdef int i, j
    for i in range(SLOTS):
        step[i], change[i] = after.x[i] - before.x[i], before.gradient[i] - after.gradient[i]
    for i in range(SLOTS):
        expected[i] = dot(after.curvature[i], step)
    cdef double seen = dot(change, step), foreseen = dot(expected, step)
    if after.value - before.value > 1 or not foreseen > 0:  # Too far from a peak to tell.
        return
    # Powell's damping keeps the curvature positive.
    cdef double trust = 1 if seen > 0.2 * foreseen else 0.8 * foreseen / (foreseen - seen)
    for i in range(SLOTS):
        change[i] = trust * change[i] + (1 - trust) * expected[i]
    seen = dot(change, step)
    for i in range(SLOTS):
        for j in range(SLOTS):
            after.curvature[i][j] += (
                change[i] * change[j] / seen - expected[i] * expected[j] / foreseen
            )


cdef void solve(double[SLOTS][SLOTS + 1] system, double* solution) noexcept nogil:
    """By Gauss and Jordan. A damped curvature needs no pivoting."""
    cdef int i, j, k
    cdef double factor
    for k in range(SLOTS):
        for i in range(SLOTS):
            if i != k:
                factor = system[i][k] / system[k][k]
                for j in range(k, SLOTS + 1):
                    system[i][j] -= factor * system[k][j]
    for i in range(SLOTS):
        solution[i] = system[i][SLOTS] / system[i][i]
