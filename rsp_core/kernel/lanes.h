/* Vector types, and the few operations on them that Cython cannot spell.
 * A vector holds one number for each of LANES runs. setup.py defines LANES and WIDE. */
#include <stdint.h>

#if WIDE
typedef double real;
typedef uint64_t bits;
typedef double exact; /* Holds a Boundary's sums exactly; few processors multiply int64 lanes. */
#else
typedef float real;
typedef uint32_t bits;
typedef int32_t exact;
#endif

#define HALF (4 * (int)sizeof(bits)) /* Bits in half a lane. */
#define VECTOR(type) type __attribute__((vector_size(LANES * sizeof(type))))
typedef VECTOR(real) vreal;
typedef VECTOR(bits) vbits;
typedef VECTOR(exact) vexact;

#define splat(x) ((real)(x) - (vreal){0})
#define splat_bits(x) ((bits)(x) + (vbits){0})
#define as_bits(v) ((vbits)(v))
#define as_real(v) ((vreal)(v))
#define less(a, b) ((vbits)((a) < (b))) /* All ones in the lanes where it holds. */
#define prefetch(address) __builtin_prefetch(address, 1)

/* In pieces of the native size: compilers split a longer vector through memory. */
static inline void accumulate(double *restrict totals, const vreal *restrict v) {
    for (int lane = 0; lane < LANES; lane++) totals[lane] += ((const real *)v)[lane];
}

#if !WIDE && defined(__AVX2__)
#include <immintrin.h>
#endif

/* p * (low half of counts) + q * (high half of counts). */
static inline vexact dot(vbits counts, vexact p, vexact q) {
    const vbits low = splat_bits(((bits)1 << HALF) - 1);
#if WIDE
    /* Below 2^52, an integer is the mantissa of the double 2^52 plus itself. */
    const vreal offset = splat(0x1p52);
    return p * (as_real((counts & low) | as_bits(offset)) - offset) +
           q * (as_real((counts >> HALF) | as_bits(offset)) - offset);
#elif defined(__AVX2__)
    const vbits pq = (as_bits(p) & low) | as_bits(q) << HALF;
#if LANES == 16
    return (vexact)_mm512_madd_epi16((__m512i)counts, (__m512i)pq);
#elif LANES == 8
    return (vexact)_mm256_madd_epi16((__m256i)counts, (__m256i)pq);
#else
    return (vexact)_mm_madd_epi16((__m128i)counts, (__m128i)pq);
#endif
#else
    return p * (vexact)(counts & low) + q * (vexact)(counts >> HALF);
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
