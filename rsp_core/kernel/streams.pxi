# A seed's random streams. They are the raw bits of NumPy's SFC64, seeded by its SeedSequence, but
# are made here: NumPy takes longer to seed one than a short run takes to play.

cdef extern from "words.h" nogil:
    enum: WORDS
    ctypedef unsigned long long vwords
    vwords low_product(vwords a, vwords b)
    vwords as_fractions(vwords v)
    vwords skip_firsts(vwords v)

cdef enum:
    MEMORIES, PAIRINGS, COUNTS, COPIES, TIMES  # The streams.

cdef enum:
    GENERATORS = 8         # Interleaved, so that they advance as one vector.
    BLOCK = 1024           # Draws made at a time; a pairing takes two.
    AHEAD = 16             # How many draws ahead memory is fetched.

cdef struct Generators:
    uint64_t a[GENERATORS]
    uint64_t b[GENERATORS]
    uint64_t c[GENERATORS]
    uint64_t counter[GENERATORS]

cdef struct Draw:          # What one word becomes.
    float uniform          # In (−1, 1).
    uint32_t agent

cdef struct Stream:
    Generators generators
    Draw draws[BLOCK + 2 * AHEAD]
    int used

cdef struct Trickle:       # A stream that is read a word at a time.
    Generators generators
    uint64_t words[GENERATORS]
    size_t used


cdef inline uint32_t scramble(uint32_t value, uint32_t* key, uint32_t step) noexcept nogil:
    value ^= key[0]
    key[0] *= step
    value *= key[0]
    return value ^ (value >> 16)


cdef void expand(uint64_t seed, uint32_t stream, void* words, size_t size) noexcept nogil:
    """The bytes of SeedSequence(seed, spawn_key=(stream,)).generate_state."""
    cdef uint32_t key = 0x43B0D7E5, mixed
    cdef uint32_t[5] pool = [<uint32_t>seed, <uint32_t>(seed >> 32), 0, 0, stream]
    cdef size_t source, k
    for k in range(4):
        pool[k] = scramble(pool[k], &key, 0x931E8875U)
    for source in range(5):
        for k in range(4):
            if k != source:
                mixed = scramble(pool[source], &key, 0x931E8875U)
                mixed = 0xCA01F9DDU * pool[k] - 0x4973F715U * mixed
                pool[k] = mixed ^ (mixed >> 16)
    key = 0x8B51F9DDU
    for k in range(size // 4):
        (<uint32_t*>words)[k] = scramble(pool[k % 4], &key, 0x58F38DEDU)


cdef inline void draw(Generators* generators, uint64_t* words, size_t count) noexcept nogil:
    """SFC64 words, from each generator in turn."""
    cdef Generators state = generators[0]  # A copy can stay in registers.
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
    generators[0] = state


cdef void open_stream(Stream* stream, uint64_t seed, uint32_t which) noexcept nogil:
    expand(seed, which, &stream.generators, sizeof(Generators))
    stream.used = BLOCK


cdef void refill(Stream* stream, uint32_t agents) noexcept nogil:
    """A word's top 40 bits pick an agent, or its partner among the others, and 24 its move."""
    cdef vwords* words = <vwords*>stream.draws
    cdef uint64_t low = 0xFFFFFFFFU
    cdef vwords choices, agent, uniform
    cdef size_t k
    for k in range(WORDS):
        (<uint64_t*>&choices)[k] = agents - k % 2
    draw(&stream.generators, <uint64_t*>words, BLOCK)
    for k in range(BLOCK // WORDS):
        # (word >> 24) * choices >> 40, from products of 32 bits, lands in the upper half.
        agent = low_product(words[k] >> 32, choices)
        agent += low_product(words[k] & 0xFF000000U, choices) >> 32
        uniform = as_fractions((words[k] << 8) ^ 0x80000080U)
        words[k] = skip_firsts(agent & ~low) | (uniform & low)
    stream.used = 0


cdef void open_trickle(Trickle* trickle, uint64_t seed, uint32_t which) noexcept nogil:
    expand(seed, which, &trickle.generators, sizeof(Generators))
    trickle.used = 0


cdef inline double as_uniform(uint64_t word) noexcept nogil:
    """In [0, 1)."""
    return <int64_t>(word >> 11) / <double>(1ULL << 53)


cdef inline double next_uniform(Trickle* trickle) noexcept nogil:
    if trickle.used % GENERATORS == 0:
        draw(&trickle.generators, trickle.words, GENERATORS)
    trickle.used += 1
    return as_uniform(trickle.words[(trickle.used - 1) % GENERATORS])


cdef class Counts:
    """The numbers of pairings in successive intervals, by inverting a `poisson.Table`."""

    cdef object table
    cdef const double* cumulative
    cdef const int64_t* guide
    cdef int64_t least, parts, guides
    cdef Generators generators  # Only the first is used, and it is seeded as NumPy seeds one.

    def __init__(self, uint64_t seed, table):
        cdef uint64_t words[12 * GENERATORS]
        cdef Generators* own = &self.generators
        self.table = table
        self.least, self.parts, cumulative, guide = table
        self.cumulative, self.guide = <double*>address(cumulative, 8), <int64_t*>address(guide, 8)
        self.guides = len(guide)
        expand(seed, COUNTS, words, 24)
        own.a[0], own.b[0], own.c[0], own.counter[0] = words[0], words[1], words[2], 1
        draw(own, words, 12 * GENERATORS)

    def __call__(self):
        return self.next()

    cdef int64_t next(self) noexcept nogil:
        cdef uint64_t words[GENERATORS]
        cdef int64_t total = 0, place, _
        cdef double uniform
        for _ in range(self.parts):
            draw(&self.generators, words, GENERATORS)
            uniform = as_uniform(words[0])
            place = self.guide[<int64_t>(uniform * self.guides)]
            while self.cumulative[place] <= uniform:
                place += 1
            total += self.least + place
        return total
