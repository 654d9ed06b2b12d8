# Watching chosen agents. It only reads what loop.pxi plays, so it cannot change a run.

from libc.math cimport NAN, exp, log


cdef inline double recall(const Population* all, size_t i, size_t place, size_t lane) noexcept nogil:
    """The move at this place in an agent's ring: 0 for rock, 1 for scissors, 2 for paper."""
    cdef bits word = (<bits*>(ring_of(all, i) + place // HALF))[lane]
    word >>= place % HALF
    return 2 - <int>(word & 1) - <int>(word >> HALF & 1)


cdef class FollowingLoop(Loop):
    """See the protocol of the same name in loader.py."""

    cdef object arrays
    cdef int32_t* ranks    # For every agent: its place among those followed, from 1, or else 0.
    cdef int64_t* followed
    cdef double* clocks    # For each followed agent, a ring of times beside its ring of moves,
    cdef uint32_t* hands   # and its position in that ring.
    cdef double* strategies[LANES]
    cdef double* moves[LANES]
    cdef double* times[LANES]
    cdef size_t count, slots
    cdef double interval, log_rest
    cdef Trickle timing

    def follow(self, followed, interval, strategies, moves, times):
        import numpy as np

        self.count, self.interval = len(followed), interval
        self.slots = moves[0].shape[1] // self.count
        if self.slots < self.all.memory:
            raise ValueError(f"the outputs hold only {self.slots} moves for each agent")
        followed, ranks = np.array(followed, np.int64), np.zeros(self.all.size, np.int32)
        ranks[followed] = np.arange(1, self.count + 1)
        hands, clocks = np.zeros(self.count, np.uint32), np.full(self.count * self.all.memory, NAN)
        self.arrays = followed, ranks, hands, clocks, tuple(strategies), tuple(moves), tuple(times)
        self.followed, self.ranks = <int64_t*>address(followed, 0), <int32_t*>address(ranks, 0)
        self.hands, self.clocks = <uint32_t*>address(hands, 0), <double*>address(clocks, 0)
        open_trickle(&self.timing, self.seed, TIMES)

        cdef size_t lane, row_bytes = 8 * self.samples * self.count
        for lane in range(self.runs):
            self.strategies[lane] = <double*>address(strategies[lane], 3 * row_bytes)
            self.moves[lane] = <double*>address(moves[lane], self.slots * row_bytes)
            self.times[lane] = <double*>address(times[lane], self.slots * row_bytes)

    def shared(self):
        return Loop.shared(self) | {
            "hands": region(self.hands, self.count * sizeof(uint32_t)),
            "clocks": region(self.clocks, self.count * self.all.memory * sizeof(double)),
            "log_rest": region(&self.log_rest, sizeof(double)),
            "timing": region(&self.timing, sizeof(Trickle)),
        }

    cdef void play_stretch(self, size_t begin, size_t end) noexcept nogil:
        """Given their number, an interval's pairings fall at sorted uniform times.

        The first of n leaves a share U^(1/n) of the rest of the interval. Every pairing draws its
        U, so that the times do not depend on who is followed.
        """
        cdef size_t k, side, rank
        cdef int64_t left = self.left
        Loop.play_stretch(self, begin, end)
        for k in range(begin // 2, end // 2):
            self.log_rest += log(next_uniform(&self.timing) + 2.0**-53) / left
            left -= 1
            for side in range(2):
                rank = self.ranks[self.stream.draws[2 * k + side].agent]
                if rank:
                    self.note(rank - 1, self.interval * (self.sampled - exp(self.log_rest)))

    cdef void note(self, size_t which, double time) noexcept nogil:
        self.clocks[which * self.all.memory + turn(self.hands + which, self.all.memory)] = time

    cdef size_t record(self) noexcept nogil:
        cdef Population alone = self.all
        cdef size_t memory = self.all.memory, which, i, row, lane, back, place
        cdef double* moves
        cdef double* times
        alone.size = 1
        for which in range(self.count):
            i, row = self.followed[which], self.sampled * self.count + which
            alone.agents = self.all.agents + i
            sample(&alone, self.strategies, self.runs, row)
            for lane in range(self.runs):
                moves = self.moves[lane] + row * self.slots
                times = self.times[lane] + row * self.slots
                place = self.all.oldest[i]
                for back in range(memory):
                    place = place + 1 if place + 1 < memory else 0
                    moves[back] = recall(&self.all, i, place, lane)
                    times[back] = self.clocks[which * memory + place]
                for back in range(memory, self.slots):
                    moves[back] = times[back] = NAN
        self.log_rest = 0
        return Loop.record(self) + self.count * self.runs * self.slots
