# The agent loop, for LANES runs that share their pairings and random numbers.
# docs/kernel.md explains the design; tests/kernel/twin.py is the same loop in plain Python.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITE, PyBuffer_Release, PyObject_GetBuffer
from cpython.memoryview cimport PyMemoryView_FromMemory
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memcpy, memset

cdef extern from "lanes.h" nogil:
    enum: LANES, HALF, WORDS
    const char* SOURCE_DIGEST
    ctypedef float real
    ctypedef float exact
    ctypedef unsigned long long bits
    ctypedef float vreal
    ctypedef float vexact
    ctypedef unsigned long long vbits
    ctypedef unsigned long long vwords
    vreal splat(real x)
    vbits splat_bits(bits x)
    vbits as_bits(vreal v)
    vreal as_real(vbits v)
    vbits less(vreal a, vreal b)
    bits first_lane(vbits v)
    exact first_factor(int64_t p, int64_t q)
    vexact dot(vbits counts, vexact p, vexact q)
    void accumulate(double* totals, const vreal* v)
    void prefetch(const void* address)
    int count_instruction_sets()

cdef enum:
    GENERATORS = 8         # Interleaved, so that they advance as one vector.
    BLOCK = 1024           # Random words drawn at a time; a pairing takes two.
    AHEAD = 16             # How many words ahead memory is fetched.
    CACHE_BYTES = 1 << 20  # A larger population is worth fetching ahead.

source_digest = SOURCE_DIGEST.decode()
instruction_sets = count_instruction_sets()


# A move is two flags, one in each half of a lane: "rock" below, "rock or scissors" above.
# Counts of moves are sums of such pairs, and a word of the ring holds HALF of them.
cdef struct Agent:
    vreal rock             # Cumulative weights, stretched from [0, 1] to [-1, 1].
    vreal rock_or_scissors
    vbits counts

cdef struct Boundary:      # See rsp_core.model.replies.
    vexact p, q, low, high

cdef struct Rule:
    vreal epsilon
    Boundary rock_scissors, rock_paper, scissors_paper

cdef struct Population:
    Agent* agents
    vbits* rings
    uint32_t* oldest       # Each agent's position in its ring, the same in every lane.
    size_t size, ring_words
    uint32_t memory        # The longest.

cdef struct Generators:
    uint64_t a[GENERATORS]
    uint64_t b[GENERATORS]
    uint64_t c[GENERATORS]
    uint64_t counter[GENERATORS]

cdef struct Stream:
    Generators generators
    uint32_t agent[BLOCK + 2 * AHEAD]
    real uniform[BLOCK]
    int used


cdef inline void draw(Generators* state, uint64_t* words, size_t count) noexcept nogil:
    """SFC64 words, from each generator in turn."""
    cdef vwords* a = <vwords*>state.a
    cdef vwords* b = <vwords*>state.b
    cdef vwords* c = <vwords*>state.c
    cdef vwords* counter = <vwords*>state.counter
    cdef vwords word
    cdef size_t k, g
    for k in range(count // GENERATORS):
        for g in range(GENERATORS // WORDS):
            word = a[g] + b[g] + counter[g]
            counter[g] += 1
            a[g] = b[g] ^ (b[g] >> 11)
            b[g] = c[g] + (c[g] << 3)
            c[g] = ((c[g] << 24) | (c[g] >> 40)) + word
            (<vwords*>(words + k * GENERATORS))[g] = word


cdef void refill(Stream* stream, uint32_t agents) noexcept nogil:
    """Draw a block of words. The top 40 bits pick an agent, the other 24 its move."""
    cdef uint64_t words[BLOCK]
    cdef uint32_t first, second
    cdef size_t k
    draw(&stream.generators, words, BLOCK)
    for k in range(BLOCK):
        stream.uniform[k] = <real>(2 * <int32_t>(words[k] & 0xFFFFFF) - 0xFFFFFF) / <real>0x1000000
    for k in range(BLOCK // 2):
        first = ((words[2 * k] >> 24) * agents) >> 40
        second = ((words[2 * k + 1] >> 24) * (agents - 1)) >> 40
        stream.agent[2 * k] = first
        stream.agent[2 * k + 1] = second + (second >= first)
    stream.used = 0


cdef inline vbits choose(const Agent* agent, real uniform) noexcept nogil:
    cdef vreal u = splat(uniform)
    return (
        (less(u, agent.rock) & splat_bits(1))
        | (less(u, agent.rock_or_scissors) & splat_bits(<bits>1 << HALF))
    )


cdef inline vbits remember(
    Agent* agent, vbits* ring, uint32_t* oldest, uint32_t memory, vbits move
) noexcept nogil:
    """Replace the agent's oldest move, and return its new counts."""
    cdef uint32_t position = oldest[0]
    cdef vbits* word = ring + position // <uint32_t>HALF
    cdef int shift = position % <uint32_t>HALF
    cdef vbits change = move - ((word[0] >> shift) & splat_bits(1 + (<bits>1 << HALF)))
    cdef vbits counts = agent.counts + change
    word[0] += change << shift
    agent.counts = counts
    oldest[0] = 0 if position + 1 == memory else position + 1
    return counts


cdef inline vbits tell(const Population* all, size_t i, uint32_t memory, vbits move) noexcept nogil:
    return remember(all.agents + i, all.rings + i * all.ring_words, all.oldest + i, memory, move)


cdef inline void learn(Agent* agent, vbits counts, const Rule* rule) noexcept nogil:
    """Step towards the unique best reply to the counts. On a tie the step is zero."""
    cdef vexact rs = dot(counts, rule.rock_scissors.p, rule.rock_scissors.q)
    cdef vexact rp = dot(counts, rule.rock_paper.p, rule.rock_paper.q)
    cdef vexact sp = dot(counts, rule.scissors_paper.p, rule.scissors_paper.q)
    cdef vbits rock = less(rule.rock_scissors.high, rs) & less(rule.rock_paper.high, rp)
    cdef vbits scissors = less(rs, rule.rock_scissors.low) & less(rule.scissors_paper.high, sp)
    cdef vbits paper = less(rp, rule.rock_paper.low) & less(sp, rule.scissors_paper.low)

    cdef vbits step = as_bits(rule.epsilon) & (rock | scissors | paper)
    cdef vreal keep = splat(1) - as_real(step)
    cdef vbits sign = as_bits(splat(-0.0))
    agent.rock = agent.rock * keep - as_real(step ^ (rock & sign))
    agent.rock_or_scissors = agent.rock_or_scissors * keep + as_real(step ^ (paper & sign))


cdef inline void fetch(const Population* all, size_t soon, size_t later) noexcept nogil:
    """Fetch in two stages, because the address in a ring depends on the agent's position."""
    prefetch(all.oldest + later)
    prefetch(&all.agents[later].rock)
    if sizeof(vreal) > 32:
        prefetch(&all.agents[later].rock_or_scissors)
    prefetch(&all.agents[later].counts)
    prefetch(all.rings + soon * all.ring_words + all.oldest[soon] // <uint32_t>HALF)


cdef inline void meet(
    Population all, Rule rule, const Stream* stream, size_t begin, size_t end, bint fetching
) noexcept nogil:
    """Play the pairings of a stretch of the block."""
    cdef size_t k, i, j
    cdef vbits move_i, move_j, counts_i, counts_j
    for k in range(begin, end, 2):
        if fetching:
            fetch(&all, stream.agent[k + AHEAD], stream.agent[k + 2 * AHEAD])
            fetch(&all, stream.agent[k + AHEAD + 1], stream.agent[k + 2 * AHEAD + 1])
        i, j = stream.agent[k], stream.agent[k + 1]
        move_i = choose(all.agents + i, stream.uniform[k])
        move_j = choose(all.agents + j, stream.uniform[k + 1])
        counts_i = tell(&all, i, all.memory, move_j)
        counts_j = tell(&all, j, all.memory, move_i)
        learn(all.agents + i, counts_i, &rule)
        learn(all.agents + j, counts_j, &rule)


cdef inline bint is_large(const Population* all) noexcept nogil:
    return all.size * (sizeof(Agent) + all.ring_words * sizeof(vbits)) > CACHE_BYTES


cdef void sample(const Population* all, double** weights, size_t runs, size_t index) noexcept nogil:
    """Store each run's mean weights. Summing in agent order keeps them equal between builds."""
    cdef double rock[LANES]
    cdef double rock_or_scissors[LANES]
    cdef double size = all.size
    cdef size_t i
    memset(rock, 0, sizeof(rock))
    memset(rock_or_scissors, 0, sizeof(rock_or_scissors))
    for i in range(all.size):
        accumulate(rock, &all.agents[i].rock)
        accumulate(rock_or_scissors, &all.agents[i].rock_or_scissors)
    for i in range(runs):
        weights[i][3 * index] = (size + rock[i]) / (2 * size)
        weights[i][3 * index + 1] = (rock_or_scissors[i] - rock[i]) / (2 * size)
        weights[i][3 * index + 2] = (size - rock_or_scissors[i]) / (2 * size)


cdef void* address(array, size_t least_bytes) except NULL:
    """The data of a contiguous array, which the caller keeps alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* data = view.buf
    cdef size_t size = view.len
    PyBuffer_Release(&view)
    if size < least_bytes:
        raise ValueError(f"the kernel needs an array of {least_bytes} bytes, and got {size}")
    return data


cdef void* aligned(array, size_t least_bytes) except NULL:
    """The same, from the first whole cache line."""
    return <void*>((<uintptr_t>address(array, 63 + least_bytes) + 63) // 64 * 64)


cdef object region(void* data, size_t size):
    return PyMemoryView_FromMemory(<char*>data, size, PyBUF_WRITE)


cdef void set_boundary(Boundary* boundary, int lane, values):
    (<exact*>&boundary.p)[lane] = first_factor(values.p, values.q)
    (<exact*>&boundary.q)[lane] = <exact><int64_t>values.q
    (<exact*>&boundary.low)[lane] = <exact><int64_t>values.low
    (<exact*>&boundary.high)[lane] = <exact><int64_t>values.high


cdef void set_rule(Rule* rule, int lane, values):
    (<real*>&rule.epsilon)[lane] = <double>values.epsilon
    set_boundary(&rule.rock_scissors, lane, values.boundaries[0])
    set_boundary(&rule.rock_paper, lane, values.boundaries[1])
    set_boundary(&rule.scissors_paper, lane, values.boundaries[2])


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
    cdef int64_t left      # Pairings before the next sample, as of the call to `play`.

    def __init__(self, state, memory, agents, rules, outputs, samples):
        self.state, self.outputs = state, tuple(outputs)
        self.runs, self.samples = len(rules), samples
        if self.runs > LANES:
            raise ValueError(f"{self.runs} runs do not fit in {LANES} lanes")
        self.all.memory, self.all.size = memory, agents
        self.all.ring_words = (memory + HALF - 1) // HALF

        cdef size_t agent_bytes = sizeof(Agent) + self.all.ring_words * sizeof(vbits) + 4
        self.rule = <Rule*>aligned(state, sizeof(Rule) + self.all.size * agent_bytes)
        self.all.agents = <Agent*>(self.rule + 1)
        self.all.rings = <vbits*>(self.all.agents + self.all.size)
        self.all.oldest = <uint32_t*>(self.all.rings + self.all.size * self.all.ring_words)

        cdef int lane
        for lane, rule in enumerate(rules):
            set_rule(self.rule, lane, rule)
            self.weights[lane] = <double*>address(self.outputs[lane], 24 * self.samples)

    def seed(self, words):
        self.stream.generators = (<Generators*>address(words, sizeof(Generators)))[0]
        self.stream.used = BLOCK

    def fill(self, size_t begin, size_t end, uint32_t memory, double rock, double rock_or_scissors):
        cdef Population all = self.all
        cdef Stream* stream = &self.stream
        cdef Agent fresh
        cdef size_t i, _
        if memory > all.memory:
            raise ValueError(f"the rings hold only {all.memory} moves")
        fresh.rock = splat(2 * rock - 1)
        fresh.rock_or_scissors = splat(2 * rock_or_scissors - 1)
        fresh.counts = splat_bits(0)  # With a ring of zeros, a memory full of paper.
        with nogil:
            for i in range(begin, min(end, all.size)):
                all.agents[i] = fresh
                for _ in range(memory):
                    if stream.used == BLOCK:
                        refill(stream, all.size)
                    tell(&all, i, memory, choose(&fresh, stream.uniform[stream.used]))
                    stream.used += 1

    def advance(self, pairings, int64_t work):
        cdef size_t count = len(pairings), done = 0
        cdef int64_t* left = <int64_t*>address(pairings, 8 * count)
        cdef int64_t now
        if self.sampled + count > self.samples:
            raise ValueError(f"the outputs hold only {self.samples} samples")
        with nogil:
            while done < count and work > 0:
                self.left = left[done]
                now = min(left[done], work)
                self.play(now)
                self.played += now
                left[done] -= now
                work -= now
                if left[done] == 0:
                    work -= self.record()
                    self.sampled += 1
                    self.played = 0
                    done += 1
        return done

    def vectors(self):
        return region(self.all.agents, <char*>self.all.oldest - <char*>self.all.agents)

    def shared(self):
        return {
            "oldest": region(self.all.oldest, self.all.size * sizeof(uint32_t)),
            "stream": region(&self.stream, sizeof(Stream)),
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
