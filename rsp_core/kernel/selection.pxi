# Mixed memories under selection, on top of loop.pxi. One run plays, in the first lane: once runs
# have copied different agents, their rings no longer turn together.

from libc.math cimport NAN

cdef struct Kind:          # A memory length.
    Rule rule
    uint32_t memory, column

cdef struct Member:        # What selection adds to an agent.
    double score
    const Kind* kind

cdef struct Contest:
    Member* members
    double keep            # 1 − ρ
    double gains[9][2]     # ρ times both payoffs, by the pair of moves.
    uint64_t threshold     # κ, in 53 bits.
    uint64_t chances[BLOCK >> 1]


cdef inline size_t outcome(vbits first, vbits second) noexcept nogil:
    """A pair of moves as a number. A move's flags add up to 2 for rock, down to 0 for paper."""
    cdef bits flags = first_lane(first + first + first + second)
    return 8 - (flags & 7) - (flags >> HALF)


cdef void select(const Population* all, Member* members, size_t i, size_t j) noexcept nogil:
    """The agent with the lower score becomes a copy of the other, and they share their total."""
    if members[i].score == members[j].score:
        return
    if members[i].score < members[j].score:
        i, j = j, i
    members[i].score = (members[i].score + members[j].score) / 2
    members[j], all.agents[j], all.oldest[j] = members[i], all.agents[i], all.oldest[i]
    cdef size_t words = (members[i].kind.memory + HALF - 1) // HALF
    memcpy(all.rings + j * all.ring_words, all.rings + i * all.ring_words, words * sizeof(vbits))


cdef inline void compete(
    const Population* shared,
    const Contest* contest,
    const Stream* stream,
    size_t begin,
    size_t end,
    bint fetching,
) noexcept nogil:
    """`meet`, with each agent's own memory and rule, and then scores and selection."""
    cdef Population all = shared[0]
    cdef Member* members = contest.members
    cdef double keep = contest.keep
    cdef const double* gain
    cdef const Kind* kind
    cdef size_t k, i, j
    cdef vbits move_i, move_j
    for k in range(begin, end, 2):
        if fetching:
            for i in range(k + AHEAD, k + AHEAD + 2):
                fetch(&all, stream.agent[i], stream.agent[i + AHEAD])
                prefetch(members + stream.agent[i + AHEAD])
        i, j = stream.agent[k], stream.agent[k + 1]
        move_i = choose(all.agents + i, stream.uniform[k])
        move_j = choose(all.agents + j, stream.uniform[k + 1])
        kind = members[i].kind
        learn(all.agents + i, remember(&all, i, kind.memory, move_j), &kind.rule)
        kind = members[j].kind
        learn(all.agents + j, remember(&all, j, kind.memory, move_i), &kind.rule)

        gain = contest.gains[outcome(move_i, move_j)]
        members[i].score = keep * members[i].score + gain[0]
        members[j].score = keep * members[j].score + gain[1]
        if contest.chances[k // 2] >> 11 < contest.threshold:
            select(shared, members, i, j)


cdef class EvolvingLoop(Loop):
    """See the protocol of the same name in loader.py."""

    cdef object arrays
    cdef Contest contest
    cdef Generators copying
    cdef double* headcounts
    cdef double* scores
    cdef double unit
    cdef size_t columns

    def compete(self, state, kinds, stakes, words, headcounts, scores):
        self.arrays = state, headcounts, scores
        self.columns = headcounts.shape[1]
        self.headcounts = <double*>address(headcounts, 8 * self.samples * self.columns)
        self.scores = <double*>address(scores, 8 * self.samples * self.columns)
        self.copying = (<Generators*>address(words, sizeof(Generators)))[0]

        cdef Contest* contest = &self.contest
        contest.keep, contest.threshold, self.unit = stakes.keep, stakes.threshold, stakes.unit
        for pair in range(9):
            contest.gains[pair][0], contest.gains[pair][1] = stakes.gains[pair]

        cdef size_t size = self.all.size, i = 0, _
        cdef Kind* kind = <Kind*>aligned(state, len(kinds) * sizeof(Kind) + size * sizeof(Member))
        contest.members = <Member*>(kind + <size_t>len(kinds))
        for column, memory, count, rule in kinds:
            if column >= self.columns or memory > self.all.memory or i + count > size:
                raise ValueError(f"memory {memory} does not fit the population or the outputs")
            kind.column, kind.memory = column, memory
            set_rule(&kind.rule, 0, rule)
            for _ in range(<size_t>count):
                contest.members[i].kind = kind
                i += 1
            kind += 1
        if i < size:
            raise ValueError(f"only {i} of {size} agents have a memory")

    cdef void play_stretch(self, size_t begin, size_t end) noexcept nogil:
        if begin == 0 and self.contest.threshold:
            draw(&self.copying, self.contest.chances, BLOCK // 2)
        if is_large(&self.all):
            compete(&self.all, &self.contest, &self.stream, begin, end, True)
        else:
            compete(&self.all, &self.contest, &self.stream, begin, end, False)

    cdef size_t record(self) noexcept nogil:
        cdef double* headcount = self.headcounts + self.sampled * self.columns
        cdef double* score = self.scores + self.sampled * self.columns
        cdef const Member* member
        cdef size_t i
        memset(headcount, 0, self.columns * sizeof(double))
        memset(score, 0, self.columns * sizeof(double))
        for i in range(self.all.size):
            member = self.contest.members + i
            headcount[member.kind.column] += 1
            score[member.kind.column] += member.score
        for i in range(self.columns):
            score[i] = score[i] / headcount[i] * self.unit if headcount[i] else NAN
        return Loop.record(self) + self.all.size + self.columns
