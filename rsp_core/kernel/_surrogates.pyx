# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""The sums behind every statistic of matching pennies, for many orders of one player's choices.

Each lane draws the choices from an urn that holds those of the real sequence, and meets the same
favoured choices. docs/pennies_analyses.md defines the statistics.
"""

from libc.math cimport isnan
from libc.string cimport memset

cdef extern from *:
    """
    typedef float lanes __attribute__((vector_size(32), aligned(4)));
    static const lanes ZERO = {0}, ONE = {1, 1, 1, 1, 1, 1, 1, 1};
    #define BELOW(a, b) (-__builtin_convertvector((a) < (b), lanes))
    """
    ctypedef float lanes
    const lanes ZERO, ONE
    lanes BELOW(lanes, lanes) noexcept nogil
    const char* SOURCE_DIGEST

cdef extern from "tuned.h":
    void tuned_sum(void*, void*) noexcept nogil

source_digest = SOURCE_DIGEST.decode()

cdef enum:
    WIDTH = 8
    BOXCARS = 6
    LAGS = 10
    REACH = 5  # Trials on each side of a switch.
    OFFSETS = 2 * REACH + 1
    WINDOW = 10  # The first boxcar. It gives the p of a trial, from the trials before it.
    RING = 256
    PRIOR = 10  # A running mean starts as if from so many trials.
    FLUSH = 512  # Trials between moves of the sums into double precision.

cdef int[BOXCARS] LENGTHS = [WINDOW, 30, 50, 60, 90, 180]

# What a regression of the surprise on a cue and on the drift needs. The surprise is the choice less
# the urn's odds, the drift is the recent policy less those odds, and the cue is known beforehand.
cdef struct Cue:
    lanes cue_surprise, cue_cue, cue_drift, drift_surprise, drift_drift

cdef struct Sums:
    lanes boxcar_square[BOXCARS]
    lanes windows[BOXCARS]
    lanes area[BOXCARS]
    lanes own_square[BOXCARS]
    lanes other_square[BOXCARS]
    lanes lagged[LAGS]
    lanes lagged_variance[LAGS]
    lanes switches[OFFSETS]  # With a trial at this offset,
    lanes wins[OFFSETS]  # wins there,
    lanes switches_and_wins[OFFSETS]  # and both.
    lanes pairs, followed, balanced_pairs, balanced_followed, kernel_pairs
    Cue income, wsls, balanced
    Cue kernel[LAGS]

lengths, lags, reach, width = list(LENGTHS), LAGS, REACH, WIDTH
# The rows of the sums, in the order of the structure.
fields = {
    **dict.fromkeys(["boxcar_square", "windows", "area", "own_square", "other_square"], BOXCARS),
    **dict.fromkeys(["lagged", "lagged_variance"], LAGS),
    **dict.fromkeys(["switches", "wins", "switches_and_wins"], OFFSETS),
    **dict.fromkeys(["pairs", "followed", "balanced_pairs", "balanced_followed"], 1),
    "kernel_pairs": 1,
    **dict.fromkeys(["income", "wsls", "balanced"], 5),
    "kernel": 5 * LAGS,
}
assert sum(fields.values()) * sizeof(lanes) == sizeof(Sums)

cdef struct Past:
    lanes choice[RING]
    lanes centred[RING]
    lanes won[RING]
    lanes switched[RING]
    lanes credit[RING]  # Reward × eligibility.
    lanes policy[RING]  # A mean of the choices so far, with a fading memory.
    lanes total[BOXCARS]
    lanes boxcar[BOXCARS]
    lanes mean_won, mean_income, mean_favoured, mean_credit

cdef struct Batch:
    Py_ssize_t trials
    float ones
    const lanes* uniforms
    const float* favoured
    const int* ages
    const float* other

cdef float HALF = 0.5, UNIT = 1


cdef inline int back(Py_ssize_t t, int lag) noexcept nogil:
    return (t - lag) & (RING - 1)


cdef inline void respond(Cue* sums, lanes cue, lanes drift, lanes surprise) noexcept nogil:
    sums.cue_surprise += cue * surprise
    sums.cue_cue += cue * cue
    sums.cue_drift += cue * drift
    sums.drift_surprise += drift * surprise
    sums.drift_drift += drift * drift


cdef inline lanes centre(lanes value, lanes* mean, float rate) noexcept nogil:
    value -= mean[0]
    mean[0] += rate * value
    return value


cdef inline void add_boxcars(
    Sums* sums, Past* past, Py_ssize_t t, int age, float share, const float* other
) noexcept nogil:
    cdef lanes now
    cdef int j
    for j in range(BOXCARS):
        past.total[j] = past.choice[back(t, 0)] + (past.total[j] if age else ZERO)
        if age >= LENGTHS[j]:
            past.total[j] -= past.choice[back(t, LENGTHS[j])]
        if age + 1 < LENGTHS[j]:
            continue
        now = past.total[j] * (UNIT / LENGTHS[j]) - share
        sums.boxcar_square[j] += now * now
        sums.windows[j] += ONE
        if age >= LENGTHS[j] and not isnan(other[j] + other[j - BOXCARS]):
            sums.area[j] += past.boxcar[j] * other[j] - now * other[j - BOXCARS]
            sums.own_square[j] += now * now
            sums.other_square[j] += other[j] * other[j]
        past.boxcar[j] = now


cdef inline void add_coincidence(Sums* sums, int offset, lanes switched, lanes won) noexcept nogil:
    sums.switches[REACH + offset] += switched
    sums.wins[REACH + offset] += won
    sums.switches_and_wins[REACH + offset] += switched * won


cdef inline void add_lagged(
    Sums* sums, Past* past, Py_ssize_t t, int age, float share
) noexcept nogil:
    cdef lanes centred = past.centred[back(t, 0)], variance = ONE * (share * (UNIT - share))
    cdef lanes switched = past.switched[back(t, 0)], won = past.won[back(t, 0)]
    cdef int lag
    for lag in range(1, LAGS + 1):
        if lag <= age:
            sums.lagged[lag - 1] += centred * past.centred[back(t, lag)]
            sums.lagged_variance[lag - 1] += variance
    for lag in range(REACH + 1):
        if lag <= age:
            add_coincidence(sums, -lag, switched, past.won[back(t, lag)])
        if 0 < lag < age:
            add_coincidence(sums, lag, past.switched[back(t, lag)], won)


cdef inline void add_cues(
    Sums* sums, Past* past, Py_ssize_t t, int age, lanes odds, float favoured, bint last
) noexcept nogil:
    """`favoured` is by the last trial. The boxcars do not yet hold this one."""
    cdef float rate = UNIT / (t + PRIOR)
    cdef lanes choice = past.choice[back(t, 0)], won = past.won[back(t, 1)]
    cdef lanes other_side = ONE - past.choice[back(t, 1)] - past.choice[back(t, 1)]
    cdef lanes income = other_side * centre(won - HALF, &past.mean_won, rate)
    cdef lanes wsls = centre(ONE * (favoured + favoured - UNIT), &past.mean_favoured, rate)
    cdef lanes followed = choice * favoured + (ONE - choice) * (UNIT - favoured)
    cdef lanes surprise = choice - odds, drift = past.policy[back(t, 1)] - odds
    cdef lanes gap, balanced, credit
    cdef int lag
    respond(&sums.income, centre(income, &past.mean_income, rate), drift, surprise)
    respond(&sums.wsls, wsls, drift, surprise)
    sums.pairs += ONE
    sums.followed += followed
    if age < WINDOW:
        return

    gap = past.total[0] - HALF * <float> WINDOW
    balanced = BELOW(gap * gap, ONE * HALF)
    respond(&sums.balanced, balanced * wsls, balanced * drift, surprise)
    sums.balanced_pairs += balanced
    sums.balanced_followed += balanced * followed
    if last:  # The urn leaves it no choice.
        return
    for lag in range(1, LAGS + 1):
        if lag <= age - WINDOW:
            drift = past.policy[back(t, lag)] - odds
            respond(&sums.kernel[lag - 1], past.credit[back(t, lag)], drift, surprise)
    sums.kernel_pairs += <float> min(<int> LAGS, age - WINDOW)
    won = past.won[back(t, 0)]
    credit = (won + won - ONE) * (choice - past.total[0] * (UNIT / <float> WINDOW))
    past.credit[back(t, 0)] = centre(credit, &past.mean_credit, rate)


cdef void plain_sum "plain_sum"(void* source, void* target) noexcept nogil:
    """Add a batch to totals that go by (row, lane)."""
    cdef Batch batch = (<Batch*> source)[0]
    cdef double* totals = <double*> target
    cdef Sums sums
    cdef Past past
    cdef float share = batch.ones / batch.trials, favoured
    cdef lanes left = ONE * batch.ones, policy = ONE * share, odds, choice, change
    cdef Py_ssize_t t
    cdef int i, now, age
    memset(&sums, 0, sizeof(sums))
    past.mean_won = past.mean_income = past.mean_favoured = past.mean_credit = ZERO
    for t in range(batch.trials):
        now, age, favoured = back(t, 0), batch.ages[t], batch.favoured[t]
        odds = left / (ONE * <float> (batch.trials - t))
        choice = BELOW(batch.uniforms[t], odds)
        left -= choice
        policy += (choice - policy) * (UNIT / <float> WINDOW)
        past.policy[now] = policy
        past.choice[now], past.centred[now] = choice, choice - share
        past.won[now] = choice * favoured + (ONE - choice) * (UNIT - favoured)
        if age:
            change = choice - past.choice[back(t, 1)]
            past.switched[now] = change * change
            add_lagged(&sums, &past, t, age, share)
            add_cues(&sums, &past, t, age, odds, batch.favoured[t - 1], t + 1 == batch.trials)
        add_boxcars(&sums, &past, t, age, share, batch.other + BOXCARS * t)
        if t + 1 == batch.trials or t % FLUSH == FLUSH - 1:
            for i in range(<int> (sizeof(Sums) // sizeof(float))):
                totals[i] += (<float*> &sums)[i]
            memset(&sums, 0, sizeof(sums))


def add_sums(
    const float[:, :, ::1] uniforms,
    float ones,
    const float[::1] favoured,
    const int[::1] ages,
    const float[:, ::1] other,
    double[:, :, ::1] out,
):
    """Add one sequence to `out`, which goes by (batch, row, lane).

    `uniforms` go by (batch, trial, lane): a choice is 1 if its number is under the urn's share.
    `other` holds the opponent's centred boxcars, or NaN.
    """
    cdef Batch batch = Batch(len(ages), ones, NULL, &favoured[0], &ages[0], &other[0, 0])
    cdef Py_ssize_t index
    with nogil:
        for index in range(uniforms.shape[0]):
            batch.uniforms = <const lanes*> &uniforms[index, 0, 0]
            tuned_sum(&batch, &out[index, 0, 0])
