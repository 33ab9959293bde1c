/* What differs between the compilations of the kernels: the element type, the width of a vector,
 * and a suffix that keeps their symbols apart. */
#ifndef ANYLA_CPU_SIMD_VARIANT_H
#define ANYLA_CPU_SIMD_VARIANT_H

#include "cpu/arithmetic.h"

#include <float.h>

/* A tool that reads one file without the build's definitions sees this variant. */
#ifndef VARIANT_NAME
#define VARIANT_F64
#define VARIANT_NAME f64_baseline
#define VECTOR_BYTES 16
#endif

#define JOIN_EXPANDED(a, b) a##_##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define VARIANT(name) JOIN(name, VARIANT_NAME)

#if defined(VARIANT_F32) || defined(VARIANT_C64)
typedef float real;
typedef int32_t integer; /* as wide as a real */
#define REAL_BYTES 4
#define REAL_MIN FLT_MIN
#define REAL_ROOT_MIN 0x1p-60F /* a little above the square root of REAL_MIN */
#define FRACTION_BITS (FLT_MANT_DIG - 1)
#define EXPONENT_BIAS (FLT_MAX_EXP - 1)
#else
typedef double real;
typedef int64_t integer;
#define REAL_BYTES 8
#define REAL_MIN DBL_MIN
#define REAL_ROOT_MIN 0x1p-500
#define FRACTION_BITS (DBL_MANT_DIG - 1)
#define EXPONENT_BIAS (DBL_MAX_EXP - 1)
#endif

#if defined(VARIANT_C64) || defined(VARIANT_C128)
#define IS_COMPLEX 1
#else
#define IS_COMPLEX 0
#endif

#define LANES (VECTOR_BYTES / REAL_BYTES)
#define PARTS (1 + IS_COMPLEX)

/* An element as the caller stores it. */
typedef struct scalar {
    real part[PARTS];
} scalar;

/* A kernel's sizes are arguments that are constant at each call, so that once it is inlined and
 * unrolled its small arrays are registers. Without optimisation that would only cost time. */
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define INLINE static inline __attribute__((always_inline))
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif
#else
#define INLINE static inline
#define UNROLLED
#endif

/* Hides where a value came from. The compiler would otherwise work out an address for every column
 * in advance, and run out of registers to keep them in. */
#define OPAQUE(value) __asm__("" : "+r"(value))

#define OUT_OF_LINE static __attribute__((noinline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

#endif
