# Mixed memories under selection, on top of loop.pxi. One run plays, in the first lane: once runs
# have copied different agents, their rings no longer turn together.

from libc.math cimport NAN

cdef enum:
    HORIZON = 512          # The most pairings that one random word can let pass without a copy.

cdef struct Kind:          # A memory length.
    Rule rule
    uint32_t memory, column

cdef struct Member:        # What selection adds to an agent, and all that finds its oldest move.
    double score
    const Kind* kind
    vbits* ring
    uint32_t oldest

cdef struct Row:           # Evenly spaced addresses.
    uintptr_t first
    size_t gap

cdef struct Contest:
    Agent* agents
    Member* members
    double keep            # 1 − ρ
    double gains[9][2]     # ρ times both payoffs, by the pair of moves.

cdef struct Copying:       # Gaps between chances to copy are geometric, so no pairing draws its own.
    Trickle trickle
    double within[HORIZON]  # The probability of a gap of at most 1, 2, … pairings.
    size_t wait             # Pairings until the next draw,
    bint due                # and whether the last of them has a chance to copy.


cdef void draw_gap(Copying* copying) noexcept nogil:
    cdef double uniform = next_uniform(&copying.trickle)
    copying.due = uniform < copying.within[HORIZON - 1]
    copying.wait = 1 if copying.due else HORIZON
    while copying.due and copying.within[copying.wait - 1] <= uniform:
        copying.wait += 1


cdef inline size_t outcome(vbits first, vbits second) noexcept nogil:
    """A pair of moves as a number. A move's flags add up to 2 for rock, down to 0 for paper."""
    cdef bits one = 1 + (<bits>1 << HALF)
    cdef bits flags = first_lane((first & splat_bits(3 * one)) + (second & splat_bits(one)))
    return (flags & 7) + (flags >> HALF)


cdef void select(const Contest* contest, size_t i, size_t j) noexcept nogil:
    """The agent with the lower score becomes a copy of the other, and they share their total."""
    if contest.members[i].score == contest.members[j].score:
        return
    if contest.members[i].score < contest.members[j].score:
        i, j = j, i
    cdef Member* winner = contest.members + i
    cdef Member* loser = contest.members + j
    winner.score = loser.score = (winner.score + loser.score) / 2
    loser.kind, loser.oldest, contest.agents[j] = winner.kind, winner.oldest, contest.agents[i]
    memcpy(loser.ring, winner.ring, (winner.kind.memory + HALF - 1) // HALF * sizeof(vbits))


cdef inline void compete(
    const Contest* contest, const Stream* stream, size_t begin, size_t end, bint fetching
) noexcept nogil:
    """`meet`, with each agent's own memory and rule, and with scores."""
    cdef Agent* agents = contest.agents
    cdef Member* members = contest.members
    cdef double keep = contest.keep
    cdef const double* gain
    cdef Step step = members[0].kind.rule.step  # All kinds have the same.
    cdef Member first, second
    cdef size_t k, i, j, place_i, place_j
    cdef vbits move_i, move_j, counts_i, counts_j
    for k in range(begin, end, 2):
        if fetching:
            for j in range(k + AHEAD, k + AHEAD + 2):
                i = stream.draws[j].agent
                prefetch(members[i].ring + members[i].oldest // HALF)
                i = stream.draws[j + AHEAD].agent
                prefetch(members + i)
                prefetch(&agents[i].rock)
                prefetch(&agents[i].counts)
        i, j = stream.draws[k].agent, stream.draws[k + 1].agent
        first, second = members[i], members[j]
        place_i = turn(&members[i].oldest, first.kind.memory)
        place_j = turn(&members[j].oldest, second.kind.memory)
        move_i = choose(agents + i, stream.draws[k].uniform)
        move_j = choose(agents + j, stream.draws[k + 1].uniform)
        counts_i = remember(agents + i, first.ring, place_i, move_j)
        counts_j = remember(agents + j, second.ring, place_j, move_i)
        learn(agents + i, counts_i, &first.kind.rule, &step)
        learn(agents + j, counts_j, &second.kind.rule, &step)
        gain = contest.gains[outcome(move_i, move_j)]
        members[i].score = keep * first.score + gain[0]
        members[j].score = keep * second.score + gain[1]


cdef class EvolvingLoop(Loop):
    """See the protocol of the same name in loader.py."""

    cdef object arrays
    cdef Contest contest
    cdef Copying copying
    cdef Row kinds          # Where the members take the kinds to be.
    cdef double* headcounts
    cdef double* scores
    cdef double unit
    cdef size_t columns

    def compete(self, state, kinds, stakes, headcounts, scores):
        self.arrays = state, headcounts, scores
        self.columns = headcounts.shape[1]
        self.headcounts = <double*>address(headcounts, 8 * self.samples * self.columns)
        self.scores = <double*>address(scores, 8 * self.samples * self.columns)

        cdef Contest* contest = &self.contest
        contest.agents, contest.keep, self.unit = self.all.agents, stakes.keep, stakes.unit
        for pair in range(9):
            contest.gains[8 - pair][0], contest.gains[8 - pair][1] = stakes.gains[pair]

        cdef double kappa = stakes.kappa, within = 0
        cdef size_t size = self.all.size, i = 0, gap, _
        for gap in range(HORIZON):
            within += kappa * (1 - within)
            self.copying.within[gap] = within
        open_trickle(&self.copying.trickle, self.seed, COPIES)
        draw_gap(&self.copying)

        contest.members = <Member*>aligned(state, size * sizeof(Member) + len(kinds) * sizeof(Kind))
        cdef Kind* kind = <Kind*>(contest.members + size)
        self.kinds = Row(<uintptr_t>kind, sizeof(Kind))
        for column, memory, count, rule in kinds:
            if column >= self.columns or memory > self.all.memory or i + count > size:
                raise ValueError(f"memory {memory} does not fit the population or the outputs")
            kind.column, kind.memory = column, memory
            set_rule(&kind.rule, 0, rule)
            for _ in range(<size_t>count):
                contest.members[i].kind = kind
                contest.members[i].ring = ring_of(&self.all, i)
                i += 1
            kind += 1
        if i < size:
            raise ValueError(f"only {i} of {size} agents have a memory")

    def shared(self):
        return Loop.shared(self) | {
            "members": region(self.contest.members, self.all.size * sizeof(Member)),
            "kinds": region(&self.kinds, sizeof(self.kinds)),
            "copying": region(&self.copying, sizeof(Copying)),
        }

    def mend(self):
        cdef Member* members = self.contest.members
        cdef const Kind* kinds = <Kind*>(members + self.all.size)
        cdef size_t i
        for i in range(self.all.size):
            members[i].kind = kinds + (<uintptr_t>members[i].kind - self.kinds.first) // self.kinds.gap
            members[i].ring = ring_of(&self.all, i)
        self.kinds = Row(<uintptr_t>kinds, sizeof(Kind))

    cdef void play_stretch(self, size_t begin, size_t end) noexcept nogil:
        cdef Copying* copying = &self.copying
        cdef const Draw* pair
        cdef size_t stop
        while begin < end:
            stop = min(end, begin + 2 * copying.wait)
            if is_large(&self.all):
                compete(&self.contest, &self.stream, begin, stop, True)
            else:
                compete(&self.contest, &self.stream, begin, stop, False)
            copying.wait -= (stop - begin) // 2
            begin = stop
            if not copying.wait:
                if copying.due:
                    pair = self.stream.draws + stop - 2
                    select(&self.contest, pair[0].agent, pair[1].agent)
                draw_gap(copying)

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
