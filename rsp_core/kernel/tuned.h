/* Compiles a function, and all that it calls, a second time for AVX2. The loader picks one.
   Vectors of 32 bytes then fit a register, which halves the time. The results are the same. */
#include <stdlib.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define TUNED __attribute__((flatten, target_clones("avx2", "default")))
#else
#define TUNED
#endif

static void plain_sum(void *, void *);
TUNED static void tuned_sum(void *source, void *target) { plain_sum(source, target); }
