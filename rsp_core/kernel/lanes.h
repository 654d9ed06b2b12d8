/* Vector types, and the few operations on them that Cython cannot spell.
 * A vector holds one number for each of LANES runs. setup.py defines LANES and WIDE. */
#include <stdint.h>

#if WIDE
typedef double real;
typedef uint64_t bits;
#else
typedef float real;
typedef uint32_t bits;
#endif

/* Holds a Boundary's sums exactly. */
#if !WIDE
typedef int32_t exact;
#elif defined(__AVX2__)
typedef int64_t exact;
#else
typedef double exact; /* Few processors multiply 64-bit integer lanes. */
#endif

#define HALF (4 * (int)sizeof(bits)) /* Bits in half a lane. */
#define VECTOR(type) type __attribute__((vector_size(LANES * sizeof(type))))
typedef VECTOR(real) vreal;
typedef VECTOR(bits) vbits;
typedef VECTOR(exact) vexact;

/* Random words, as many as a register holds. Left to itself, GCC fills half of one. */
#if defined(__AVX512F__)
#define WORDS 8
#elif defined(__AVX2__)
#define WORDS 4
#else
#define WORDS 2
#endif
typedef uint64_t vwords __attribute__((vector_size(8 * WORDS), aligned(8)));

#define splat(x) ((real)(x) - (vreal){0})
#define splat_bits(x) ((bits)(x) + (vbits){0})
#define as_bits(v) ((vbits)(v))
#define as_real(v) ((vreal)(v))
#define less(a, b) ((vbits)((a) < (b))) /* All ones in the lanes where it holds. */
#define first_lane(v) ((v)[0])
#define prefetch(address) __builtin_prefetch(address, 1)

/* In pieces of the native size: compilers split a longer vector through memory. */
static inline void accumulate(double *restrict totals, const vreal *restrict v) {
    for (int lane = 0; lane < LANES; lane++) totals[lane] += ((const real *)v)[lane];
}

#ifdef __AVX2__
#include <immintrin.h>
#if LANES * (WIDE + 1) == 16
#define X86(operation, a, b) ((vexact)_mm512_##operation((__m512i)(a), (__m512i)(b)))
#elif LANES * (WIDE + 1) == 8
#define X86(operation, a, b) ((vexact)_mm256_##operation((__m256i)(a), (__m256i)(b)))
#else
#define X86(operation, a, b) ((vexact)_mm_##operation((__m128i)(a), (__m128i)(b)))
#endif
#endif

#define LOW (((bits)1 << HALF) - 1)

/* The p that dot expects. Where one instruction does all the work, it holds q as well. */
static inline exact first_factor(int64_t p, int64_t q) {
#if defined(X86) && !WIDE
    return ((bits)p & LOW) | (bits)q << HALF;
#else
    return p;
#endif
}

/* p * (low half of counts) + q * (high half of counts). */
static inline vexact dot(vbits counts, vexact p, vexact q) {
#if defined(X86) && WIDE
    return X86(mul_epi32, counts, p) + X86(mul_epi32, counts >> HALF, q);
#elif defined(X86)
    return X86(madd_epi16, counts, p);
#elif WIDE
    /* Below 2^52, an integer is the mantissa of the double 2^52 plus itself. */
    const vreal offset = splat(0x1p52);
    return p * (as_real((counts & LOW) | as_bits(offset)) - offset) +
           q * (as_real((counts >> HALF) | as_bits(offset)) - offset);
#else
    return p * (vexact)(counts & LOW) + q * (vexact)(counts >> HALF);
#endif
}

/* How many of builds.INSTRUCTION_SETS this processor runs. */
static inline int count_instruction_sets(void) {
#ifdef __x86_64__
#define HAS __builtin_cpu_supports
    if (HAS("avx2") && HAS("bmi2"))
        return HAS("avx512f") && HAS("avx512bw") && HAS("avx512dq") && HAS("avx512vl") ? 3 : 2;
#endif
    return 1;
}
