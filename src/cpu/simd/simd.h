/* Vectors of reals. Every operation has a portable form in the compiler's vector extensions; an
 * intrinsic stands in only where the compiler would not find the instruction by itself. */
#ifndef ANYLA_CPU_SIMD_SIMD_H
#define ANYLA_CPU_SIMD_SIMD_H

#include "cpu/simd/variant.h"

#include <math.h>
#include <string.h>

#if REAL_BYTES == 4
#define X86_SUFFIX ps
#else
#define X86_SUFFIX pd
#endif

#if VECTOR_BYTES == 64 && defined(__AVX512F__)
#include <immintrin.h>
#define SIMD_AVX512
#define X86(name) JOIN(_mm512_##name, X86_SUFFIX)
#elif VECTOR_BYTES == 32 && defined(__AVX2__)
#include <immintrin.h>
#define SIMD_AVX2
#define X86(name) JOIN(_mm256_##name, X86_SUFFIX)
#elif VECTOR_BYTES == 16 && defined(__SSE2__)
#include <emmintrin.h>
#define X86(name) JOIN(_mm_##name, X86_SUFFIX)
#elif VECTOR_BYTES == 16 && defined(__aarch64__)
#include <arm_neon.h>
#if REAL_BYTES == 4
#define NEON(name) name##_f32
#else
#define NEON(name) name##_f64
#endif
#endif

typedef real real_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef integer integer_vector __attribute__((vector_size(VECTOR_BYTES)));

/* A truth value for each lane. Masks combine with &, | and ~. */
#if !defined(SIMD_AVX512)
typedef integer_vector lane_mask;
#elif LANES == 8
typedef __mmask8 lane_mask;
#else
typedef __mmask16 lane_mask;
#endif

/* The list f(0, x), f(1, x), ..., with an entry for each lane. */
#define FOUR_LANES(f, x, i) f((i), x), f((i) + 1, x), f((i) + 2, x), f((i) + 3, x)
#if LANES == 2
#define EACH_LANE(f, x) f(0, x), f(1, x)
#elif LANES == 4
#define EACH_LANE(f, x) FOUR_LANES(f, x, 0)
#elif LANES == 8
#define EACH_LANE(f, x) FOUR_LANES(f, x, 0), FOUR_LANES(f, x, 4)
#else
#define EACH_LANE(f, x)                                                                            \
    FOUR_LANES(f, x, 0), FOUR_LANES(f, x, 4), FOUR_LANES(f, x, 8), FOUR_LANES(f, x, 12)
#endif
#define SAME_IN_LANE(lane, x) (x)
#define LANE_XOR(lane, x) ((lane) ^ (x))

/* Lane i of the result is entry index(i, x) of a followed by b. */
#define SHUFFLE(a, b, index, x) __builtin_shufflevector(a, b, EACH_LANE(index, x))

INLINE real_vector real_splat(real x)
{
    return (real_vector){EACH_LANE(SAME_IN_LANE, x)};
}

INLINE integer_vector integer_splat(int64_t x)
{
    return (integer_vector){EACH_LANE(SAME_IN_LANE, (integer)x)};
}

INLINE integer_vector lane_numbers(void)
{
    return (integer_vector){EACH_LANE(LANE_XOR, 0)};
}

INLINE real_vector real_load(const real *from)
{
    real_vector x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE void real_store(real *to, real_vector x)
{
    memcpy(to, &x, sizeof x);
}

/* c + a b and c - a b, rounded once where the processor can. */
INLINE real_vector real_add_product(real_vector c, real_vector a, real_vector b)
{
#if defined(SIMD_AVX512) || defined(SIMD_AVX2)
    return X86(fmadd)(a, b, c);
#elif defined(NEON)
    return NEON(vfmaq)(c, a, b);
#else
    return c + a * b;
#endif
}

INLINE real_vector real_subtract_product(real_vector c, real_vector a, real_vector b)
{
#if defined(SIMD_AVX512) || defined(SIMD_AVX2)
    return X86(fnmadd)(a, b, c);
#elif defined(NEON)
    return NEON(vfmsq)(c, a, b);
#else
    return c - a * b;
#endif
}

INLINE real_vector real_abs(real_vector x)
{
    return (real_vector)((integer_vector)x & ~(integer_vector)real_splat(-(real)0));
}

INLINE real_vector real_sqrt(real_vector x)
{
#ifdef X86
    return X86(sqrt)(x);
#else
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = (real)sqrt(x[lane]);
    return x;
#endif
}

/* Both comparisons are false for a NaN. */
INLINE lane_mask is_greater(real_vector a, real_vector b)
{
#ifdef SIMD_AVX512
    return JOIN(X86(cmp), mask)(a, b, _CMP_GT_OQ);
#else
    return (lane_mask)(a > b);
#endif
}

INLINE lane_mask is_equal(real_vector a, real_vector b)
{
#ifdef SIMD_AVX512
    return JOIN(X86(cmp), mask)(a, b, _CMP_EQ_OQ);
#else
    return (lane_mask)(a == b);
#endif
}

INLINE lane_mask is_same_integer(integer_vector a, integer_vector b)
{
#if !defined(SIMD_AVX512)
    return (lane_mask)(a == b);
#elif REAL_BYTES == 4
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
#else
    return _mm512_cmpeq_epi64_mask((__m512i)a, (__m512i)b);
#endif
}

/* Bit i is lane i. */
INLINE unsigned mask_bits(lane_mask mask)
{
#if defined(SIMD_AVX512)
    return mask;
#elif defined(X86)
    return (unsigned)X86(movemask)((real_vector)mask);
#else
    unsigned bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (unsigned)mask[lane] & (1U << lane);
    return bits;
#endif
}

#define ALL_LANE_BITS ((1U << LANES) - 1)

INLINE lane_mask only_lane(int64_t lane)
{
#ifdef SIMD_AVX512
    return (lane_mask)(1U << lane);
#else
    return (lane_mask)(lane_numbers() == integer_splat(lane));
#endif
}

INLINE lane_mask lanes_from(int64_t lane)
{
#ifdef SIMD_AVX512
    return (lane_mask)(~0U << (lane & 31));
#else
    return (lane_mask)(lane_numbers() >= integer_splat(lane));
#endif
}

INLINE real_vector real_choose(lane_mask mask, real_vector yes, real_vector no)
{
#if defined(SIMD_AVX512)
    return X86(mask_blend)(mask, no, yes);
#elif defined(SIMD_AVX2)
    return X86(blendv)(no, yes, (real_vector)mask);
#else
    return (real_vector)(((integer_vector)yes & mask) | ((integer_vector)no & ~mask));
#endif
}

INLINE integer_vector integer_choose(lane_mask mask, integer_vector yes, integer_vector no)
{
    return (integer_vector)real_choose(mask, (real_vector)yes, (real_vector)no);
}

/* The larger and the smaller; b if either is a NaN. */
INLINE real_vector real_max(real_vector a, real_vector b)
{
#ifdef X86
    return X86(max)(a, b);
#else
    return real_choose(is_greater(a, b), a, b);
#endif
}

INLINE real_vector real_min(real_vector a, real_vector b)
{
#ifdef X86
    return X86(min)(a, b);
#else
    return real_choose(is_greater(b, a), a, b);
#endif
}

/* The larger, or a NaN if either is one. */
INLINE real_vector real_max_or_nan(real_vector a, real_vector b)
{
    return real_choose(is_equal(a, a), real_max(a, b), a);
}

/* One lane, in every lane. */
INLINE real_vector real_spread_lane(real_vector x, int64_t lane)
{
#if defined(SIMD_AVX512)
    return X86(permutexvar)((__m512i)integer_splat(lane), x);
#elif defined(SIMD_AVX2)
    int64_t words = REAL_BYTES == 4 ? lane : 2 * lane + ((2 * lane + 1) << 32);
    return (real_vector)_mm256_permutevar8x32_ps((__m256)x, (__m256i)integer_splat(words));
#else
    return real_splat(x[lane]);
#endif
}

/* The largest lane, in every lane. */
INLINE real_vector real_max_across(real_vector x)
{
    x = real_max(x, SHUFFLE(x, x, LANE_XOR, 1));
#if LANES > 2
    x = real_max(x, SHUFFLE(x, x, LANE_XOR, 2));
#endif
#if LANES > 4
    x = real_max(x, SHUFFLE(x, x, LANE_XOR, 4));
#endif
#if LANES > 8
    x = real_max(x, SHUFFLE(x, x, LANE_XOR, 8));
#endif
    return x;
}

#endif
