/* Vectors of random words, as many as a register holds. Left to itself, GCC fills half of one. */
#include <stdint.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The kernel takes a word's low half to come first in memory."
#endif

#if defined(__AVX512F__)
#define WORDS 8
#elif defined(__AVX2__)
#define WORDS 4
#else
#define WORDS 2
#endif
typedef uint64_t vwords __attribute__((vector_size(8 * WORDS), aligned(8)));
typedef int32_t vints __attribute__((vector_size(8 * WORDS)));
typedef float vfloats __attribute__((vector_size(8 * WORDS)));

/* The products of the low halves. */
static inline vwords low_product(vwords a, vwords b) {
#if WORDS == 8
    return (vwords)_mm512_mul_epu32((__m512i)a, (__m512i)b);
#elif WORDS == 4
    return (vwords)_mm256_mul_epu32((__m256i)a, (__m256i)b);
#elif defined(__SSE2__)
    return (vwords)_mm_mul_epu32((__m128i)a, (__m128i)b);
#else
    return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
}

/* Each half, as a signed integer, becomes the float that is 2^-31 times as large. */
static inline vwords as_fractions(vwords v) {
    vfloats result;
    for (int k = 0; k < 2 * WORDS; k++) result[k] = ((vints)v)[k];
    return (vwords)(result * 0x1p-31f);
}

/* In each pair of words, raises the second's upper half by 1 unless it is below the first's. */
static inline vwords skip_firsts(vwords v) {
    vwords firsts, ones;
    for (int k = 0; k < WORDS; k++) firsts[k] = v[k & ~1], ones[k] = (uint64_t)(k & 1) << 32;
    return v + (ones & ~(vwords)((vints)firsts > (vints)v));
}
