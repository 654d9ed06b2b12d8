# The agent loop, for LANES runs that share their pairings and random numbers.
# docs/kernel.md explains the design; tests/kernel/twin.py is the same loop in plain Python.

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

include "arrays.pxi"
include "streams.pxi"

cdef extern from "lanes.h" nogil:
    enum: LANES, HALF
    const char* SOURCE_DIGEST
    ctypedef float real
    ctypedef float exact
    ctypedef unsigned long long bits
    ctypedef float vreal
    ctypedef float vexact
    ctypedef unsigned long long vbits
    vreal splat(real x)
    vbits splat_bits(bits x)
    vbits less(vreal a, vreal b)
    vreal pick(vbits mask, vreal yes, vreal no)
    vbits join(vbits low, vbits high)
    vbits place_in_word(size_t place)
    vbits same_halves(vbits a, vbits b)
    vbits exchange(vbits counts, vbits old, vbits new)
    bits first_lane(vbits v)
    exact first_factor(int64_t p, int64_t q)
    vexact dot(vbits counts, vexact p, vexact q)
    void accumulate(double* totals, const vreal* v)
    void prefetch(const void* address)
    int count_instruction_sets()

cdef enum:
    CACHE_BYTES = 1 << 20  # A larger population is worth fetching ahead.

source_digest = SOURCE_DIGEST.decode()
instruction_sets = count_instruction_sets()


# A move is two flags, one in each half of a lane: "rock" below, "rock or scissors" above. A flag
# that is set fills its half. Each half of the counts counts its flag, and in a word of the ring
# each half has one bit for each of HALF moves.
cdef struct Agent:
    vreal rock             # Cumulative weights, stretched from [0, 1] to [-1, 1].
    vreal rock_or_scissors
    vbits counts

cdef struct Boundary:      # See rsp_core.model.replies.
    vexact p, q, low, high

cdef struct Step:
    vreal keep, up, down   # 1 − ε, ε and −ε

cdef struct Rule:
    Step step
    Boundary rock_scissors, rock_paper, scissors_paper

cdef struct Population:
    Agent* agents
    vbits* rings
    uint32_t* oldest       # Each agent's position in its ring, the same in every lane.
    size_t size, ring_words
    uint32_t memory        # The longest.


cdef inline vbits choose(const Agent* agent, real uniform) noexcept nogil:
    cdef vreal u = splat(uniform)
    return join(less(u, agent.rock), less(u, agent.rock_or_scissors))


cdef inline size_t turn(uint32_t* oldest, uint32_t memory) noexcept nogil:
    """Return the place of the move to forget. Rings turn downwards, so that `min` wraps them."""
    cdef uint32_t place = oldest[0]
    oldest[0] = min(<uint32_t>(place - 1), <uint32_t>(memory - 1))
    return place


cdef inline vbits remember(Agent* agent, vbits* ring, size_t place, vbits move) noexcept nogil:
    """Replace the move at this place, and return the agent's new counts."""
    cdef vbits* word = ring + place // <size_t>HALF
    cdef vbits mark = place_in_word(place % <size_t>HALF)
    cdef vbits old = word[0] & mark
    cdef vbits counts = exchange(agent.counts, same_halves(old, mark), move)
    word[0] = (word[0] ^ old) | (move & mark)
    agent.counts = counts
    return counts


cdef inline vbits* ring_of(const Population* all, size_t i) noexcept nogil:
    return all.rings + i * all.ring_words


cdef inline void learn(
    Agent* agent, vbits counts, const Rule* rule, const Step* step
) noexcept nogil:
    """Step towards the unique best reply to the counts. On a tie, stay."""
    cdef vexact rs = dot(counts, rule.rock_scissors.p, rule.rock_scissors.q)
    cdef vexact rp = dot(counts, rule.rock_paper.p, rule.rock_paper.q)
    cdef vexact sp = dot(counts, rule.scissors_paper.p, rule.scissors_paper.q)
    cdef vbits rock = less(rule.rock_scissors.high, rs) & less(rule.rock_paper.high, rp)
    cdef vbits scissors = less(rs, rule.rock_scissors.low) & less(rule.scissors_paper.high, sp)
    cdef vbits paper = less(rp, rule.rock_paper.low) & less(sp, rule.scissors_paper.low)

    cdef vbits moving = rock | scissors | paper
    cdef vreal first = agent.rock * step.keep + pick(rock, step.up, step.down)
    cdef vreal second = agent.rock_or_scissors * step.keep + pick(paper, step.down, step.up)
    agent.rock = pick(moving, first, agent.rock)
    agent.rock_or_scissors = pick(moving, second, agent.rock_or_scissors)


cdef inline void fetch(const Population* all, size_t soon, size_t later) noexcept nogil:
    """Fetch in two stages, because the address in a ring depends on the agent's position."""
    prefetch(all.oldest + later)
    prefetch(&all.agents[later].rock)
    if sizeof(vreal) > 32:
        prefetch(&all.agents[later].rock_or_scissors)
    prefetch(&all.agents[later].counts)
    prefetch(ring_of(all, soon) + all.oldest[soon] // <uint32_t>HALF)


cdef inline void meet(
    Population all, Rule rule, const Stream* stream, size_t begin, size_t end, bint fetching
) noexcept nogil:
    """Play the pairings of a stretch of the block."""
    cdef size_t k, i, j, place_i, place_j
    cdef vbits move_i, move_j, counts_i, counts_j
    for k in range(begin, end, 2):
        if fetching:
            fetch(&all, stream.draws[k + AHEAD].agent, stream.draws[k + 2 * AHEAD].agent)
            fetch(&all, stream.draws[k + AHEAD + 1].agent, stream.draws[k + 2 * AHEAD + 1].agent)
        i, j = stream.draws[k].agent, stream.draws[k + 1].agent
        place_i, place_j = turn(all.oldest + i, all.memory), turn(all.oldest + j, all.memory)
        move_i = choose(all.agents + i, stream.draws[k].uniform)
        move_j = choose(all.agents + j, stream.draws[k + 1].uniform)
        counts_i = remember(all.agents + i, ring_of(&all, i), place_i, move_j)
        counts_j = remember(all.agents + j, ring_of(&all, j), place_j, move_i)
        learn(all.agents + i, counts_i, &rule, &rule.step)
        learn(all.agents + j, counts_j, &rule, &rule.step)


cdef inline bint is_large(const Population* all) noexcept nogil:
    return all.size * (sizeof(Agent) + all.ring_words * sizeof(vbits)) > CACHE_BYTES


cdef void sample(const Population* all, double** weights, size_t runs, size_t index) noexcept nogil:
    """Store each run's mean weights. Summing in agent order keeps them equal between builds."""
    cdef double rock[LANES]
    cdef double rock_or_scissors[LANES]
    cdef double means[3][LANES]
    cdef double size = all.size
    cdef size_t i, move
    memset(rock, 0, sizeof(rock))
    memset(rock_or_scissors, 0, sizeof(rock_or_scissors))
    for i in range(all.size):
        accumulate(rock, &all.agents[i].rock)
        accumulate(rock_or_scissors, &all.agents[i].rock_or_scissors)
    for i in range(LANES):
        means[0][i] = (size + rock[i]) / (2 * size)
        means[1][i] = (rock_or_scissors[i] - rock[i]) / (2 * size)
        means[2][i] = (size - rock_or_scissors[i]) / (2 * size)
    for i in range(runs):
        for move in range(3):
            weights[i][3 * index + move] = means[move][i]


cdef void set_boundary(Boundary* boundary, int lane, values):
    cdef int64_t p, q, low, high
    p, q, low, high = values
    (<exact*>&boundary.p)[lane], (<exact*>&boundary.q)[lane] = first_factor(p, q), <exact>q
    (<exact*>&boundary.low)[lane], (<exact*>&boundary.high)[lane] = <exact>low, <exact>high


cdef void set_rule(Rule* rule, int lane, values):
    cdef double epsilon
    epsilon, (rock_scissors, rock_paper, scissors_paper), _ = values
    (<real*>&rule.step.keep)[lane] = 1 - epsilon
    (<real*>&rule.step.up)[lane], (<real*>&rule.step.down)[lane] = epsilon, -epsilon
    set_boundary(&rule.rock_scissors, lane, rock_scissors)
    set_boundary(&rule.rock_paper, lane, rock_paper)
    set_boundary(&rule.scissors_paper, lane, scissors_paper)


cdef class Loop:
    """See the protocol of the same name in loader.py."""

    cdef object state, outputs
    cdef Population all
    cdef Rule* rule
    cdef Stream stream
    cdef double* weights[LANES]
    cdef size_t runs, samples
    cdef public size_t sampled
    cdef public int64_t played
    cdef int64_t left      # Pairings before the next sample.
    cdef uint64_t seed
    cdef Counts counts

    def __init__(self, state, cohort, rules, outputs, pairings):
        self.state, self.outputs = state, tuple(outputs)
        self.runs, self.samples, self.seed = len(rules), cohort.samples, cohort.seed
        self.counts = Counts(self.seed, pairings)
        open_stream(&self.stream, self.seed, MEMORIES)
        if self.runs > LANES:
            raise ValueError(f"{self.runs} runs do not fit in {LANES} lanes")
        self.all.memory, self.all.size = cohort.memory, cohort.agents
        self.all.ring_words = (self.all.memory + HALF - 1) // HALF

        cdef size_t agent_bytes = sizeof(Agent) + self.all.ring_words * sizeof(vbits) + 4
        self.rule = <Rule*>aligned(state, sizeof(Rule) + self.all.size * agent_bytes)
        self.all.agents = <Agent*>(self.rule + 1)
        self.all.rings = <vbits*>(self.all.agents + self.all.size)
        self.all.oldest = <uint32_t*>(self.all.rings + self.all.size * self.all.ring_words)

        cdef int lane
        for lane, rule in enumerate(rules):
            set_rule(self.rule, lane, rule)
            self.weights[lane] = <double*>address(self.outputs[lane], 24 * self.samples)

    def fill(self, size_t begin, size_t end, uint32_t memory, double rock, double rock_or_scissors):
        cdef Population all = self.all
        cdef Stream* stream = &self.stream
        cdef Agent fresh, agent
        cdef uint32_t oldest = 0
        cdef size_t i, _
        cdef vbits move
        if memory > all.memory:
            raise ValueError(f"the rings hold only {all.memory} moves")
        fresh.rock = splat(2 * rock - 1)
        fresh.rock_or_scissors = splat(2 * rock_or_scissors - 1)
        fresh.counts = splat_bits(0)  # With a ring of zeros, a memory full of paper.
        with nogil:
            for i in range(begin, min(end, all.size)):
                agent = fresh
                for _ in range(memory):
                    if stream.used == BLOCK:
                        refill(stream, all.size)
                    move = choose(&fresh, stream.draws[stream.used].uniform)
                    remember(&agent, ring_of(&all, i), turn(&oldest, memory), move)
                    stream.used += 1
                all.agents[i] = agent

    def advance(self, int64_t work):
        cdef int64_t now, total = 0
        with nogil:
            if not self.sampled:
                open_stream(&self.stream, self.seed, PAIRINGS)
            while self.sampled < self.samples and work > 0:
                now = min(self.left, work)
                self.play(now)
                total += now
                work -= now
                if not self.left:
                    work -= self.record()
                    self.sampled += 1
                    self.played, self.left = 0, self.counts.next()
        return total

    def vectors(self):
        return region(self.all.agents, <char*>self.all.oldest - <char*>self.all.agents)

    def shared(self):
        return {
            "oldest": region(self.all.oldest, self.all.size * sizeof(uint32_t)),
            "stream": region(&self.stream, sizeof(Stream)),
            "left": region(&self.left, sizeof(int64_t)),
            "counts": region(&self.counts.generators, sizeof(Generators)),
        }

    def mend(self):
        pass

    cdef void play(self, int64_t pairings) noexcept nogil:
        cdef int now
        while pairings:
            if self.stream.used == BLOCK:
                refill(&self.stream, self.all.size)
            now = min(pairings, (BLOCK - self.stream.used) // 2)
            self.play_stretch(self.stream.used, self.stream.used + 2 * now)
            self.stream.used += 2 * now
            self.left -= now
            self.played += now
            pairings -= now

    cdef void play_stretch(self, size_t begin, size_t end) noexcept nogil:
        if is_large(&self.all):
            meet(self.all, self.rule[0], &self.stream, begin, end, True)
        else:
            meet(self.all, self.rule[0], &self.stream, begin, end, False)

    cdef size_t record(self) noexcept nogil:
        """Take a sample, and return about how much work that was."""
        sample(&self.all, self.weights, self.runs, self.sampled)
        return self.all.size
