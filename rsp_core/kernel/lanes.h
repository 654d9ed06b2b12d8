/* Vector types, and the few operations on them that Cython cannot spell.
 * A vector holds one number for each of LANES runs. setup.py defines LANES and WIDE. */
#include <stdint.h>

#if WIDE
typedef double real;
typedef uint64_t bits;
typedef int32_t half;
#else
typedef float real;
typedef uint32_t bits;
typedef int16_t half;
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
typedef half vhalves __attribute__((vector_size(sizeof(vbits))));

#define splat(x) ((real)(x) - (vreal){0})
#define splat_bits(x) ((bits)(x) + (vbits){0})
#define as_bits(v) ((vbits)(v))
#define as_real(v) ((vreal)(v))
#define less(a, b) ((vbits)((a) < (b))) /* All ones in the lanes where it holds. */
#define same_halves(a, b) ((vbits)((vhalves)(a) == (vhalves)(b)))
/* A flag that is set is -1. */
#define exchange(counts, old, new) ((vbits)((vhalves)(counts) + (vhalves)(old) - (vhalves)(new)))
#define first_lane(v) ((v)[0])
#define prefetch(address) __builtin_prefetch(address, 1)

/* In pieces of the native size: compilers split a longer vector through memory. */
static inline void accumulate(double *restrict totals, const vreal *restrict v) {
    for (int lane = 0; lane < LANES; lane++) totals[lane] += ((const real *)v)[lane];
}

/* SSE2 has the multiplication for narrow lanes, and not that for wide ones. */
#if defined(__AVX2__) || (defined(__SSE2__) && LANES == 4)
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

/* AVX2 chooses between two vectors in one instruction, which compilers do not find. */
#if defined(__AVX2__) && !defined(__AVX512F__)
#if LANES * (WIDE + 1) == 8
#define BLEND(operation) _mm256_##operation
typedef __m256 blend_reals;
typedef __m256i blend_bits;
#else
#define BLEND(operation) _mm_##operation
typedef __m128 blend_reals;
typedef __m128i blend_bits;
#endif
#define pick(mask, yes, no) \
    ((vreal)BLEND(blendv_ps)((blend_reals)(no), (blend_reals)(yes), (blend_reals)(mask)))
#define join(low, high) \
    ((vbits)BLEND(blend_epi16)((blend_bits)(low), (blend_bits)(high), WIDE ? 0xCC : 0xAA))
#else
#define pick(mask, yes, no) as_real((as_bits(yes) & (mask)) | (as_bits(no) & ~(mask)))
#define join(low, high) (((low) & LOW) | ((high) & ~LOW))
#endif

/* The same bit of both halves. Loading it from a table takes no vector arithmetic. */
static inline vbits place_in_word(size_t place) {
#define ONE(k) (((bits)1 << (k) % HALF) * (LOW + 2))
#define FOUR(k) ONE(k), ONE(k + 1), ONE(k + 2), ONE(k + 3)
    static const bits table[] = {FOUR(0),  FOUR(4),  FOUR(8),  FOUR(12),
                                 FOUR(16), FOUR(20), FOUR(24), FOUR(28)};
    return splat_bits(table[place]);
}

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
