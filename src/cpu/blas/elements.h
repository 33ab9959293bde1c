/* Vectors that hold WIDTH elements as the caller stores them, with real and imaginary parts side by
 * side, so that the kernels can work on the caller's arrays in place. */
#ifndef ANYLA_CPU_BLAS_ELEMENTS_H
#define ANYLA_CPU_BLAS_ELEMENTS_H

#include "core/blas_job.h"
#include "cpu/simd/simd.h"

enum { WIDTH = LANES / PARTS, ELEMENT_BYTES = REAL_BYTES * PARTS };

#define PART_OF_LANE(lane, x) (x)[(lane) % PARTS]
#define SAME_PART(lane, part) ((lane) / PARTS * PARTS + (part))

INLINE real_vector load_whole(const scalar *from)
{
    return real_load((const real *)from);
}

INLINE void store_whole(scalar *to, real_vector x)
{
    real_store((real *)to, x);
}

/* Stores past the caches, at an aligned address, which saves reading the line first. Another thread
 * sees the result only after finish_streaming. */
INLINE void stream_whole(scalar *to, real_vector x)
{
#ifdef X86
    X86(stream)((real *)to, x);
#else
    store_whole(to, x);
#endif
}

INLINE void finish_streaming(void)
{
#ifdef X86
    _mm_sfence();
#endif
}

/* Into the first-level cache. The address need not exist. */
INLINE void prefetch_soon(uintptr_t address)
{
    __builtin_prefetch((const void *)address); /* NOLINT(performance-no-int-to-ptr) */
}

/* The first 1 to WIDTH elements of a vector. Memory beyond them is never touched. */
typedef struct portion {
    lane_mask mask;
    int lanes;
} portion;

INLINE portion first_elements(int64_t count)
{
    /* By a comparison: GCC would keep a mask made of bits in an ordinary register, and move it over
     * at every use. */
#ifdef SIMD_AVX512
    const real_vector numbers = {EACH_LANE(LANE_XOR, 0)};
    const lane_mask mask = is_greater(real_splat((real)(count * PARTS)), numbers);
#else
    const lane_mask mask = ~lanes_from(count * PARTS);
#endif
    return (portion){mask, (int)count * PARTS};
}

/* The other lanes are zero. */
INLINE real_vector load_portion(const scalar *from, portion part)
{
    const real *reals = (const real *)from;
#if defined(SIMD_AVX512)
    return X86(maskz_loadu)(part.mask, reals);
#elif defined(SIMD_AVX2)
    return X86(maskload)(reals, (__m256i)part.mask);
#elif LANES == PARTS
    (void)part;
    return real_load(reals);
#else
    if (__builtin_expect(part.lanes == LANES, 1))
        return real_load(reals);
    real_vector x = {reals[0]};
    if (LANES > 2) {
        x[1] = IS_COMPLEX || part.lanes > 1 ? reals[1] : 0;
        x[2 % LANES] = !IS_COMPLEX && part.lanes > 2 ? reals[2] : 0;
    }
    return x;
#endif
}

INLINE void store_portion(scalar *to, real_vector x, portion part)
{
#if defined(SIMD_AVX512)
    X86(mask_storeu)((real *)to, part.mask, x);
#else
    /* In halves, since AVX2's masked store is slow on many processors. */
    if (WIDTH == 1 || part.lanes == LANES) {
        store_whole(to, x);
        return;
    }
#define LANE_PLUS(lane, distance) (((lane) + (distance)) % LANES)
    real *reals = (real *)to;
    if (LANES > 4 && part.lanes & 4) {
        memcpy(reals, &x, 4 * sizeof(real) % VECTOR_BYTES);
        reals += 4;
        x = SHUFFLE(x, x, LANE_PLUS, 4);
    }
    if (LANES > 2 && part.lanes & 2) {
        memcpy(reals, &x, 2 * sizeof(real));
        reals += 2;
        x = SHUFFLE(x, x, LANE_PLUS, 2);
    }
    if (!IS_COMPLEX && part.lanes & 1)
        memcpy(reals, &x, sizeof(real));
#endif
}

INLINE real_vector splat_element(scalar x)
{
    return (real_vector){EACH_LANE(PART_OF_LANE, x.part)};
}

INLINE real_vector splat_parts(double real_part, double imaginary_part)
{
    const real parts[2] = {(real)real_part, (real)imaginary_part};
    return (real_vector){EACH_LANE(PART_OF_LANE, parts)};
}

INLINE scalar first_element(real_vector x)
{
    scalar first;
    memcpy(&first, &x, sizeof first);
    return first;
}

INLINE real_vector swap_parts(real_vector x)
{
    return SHUFFLE(x, x, LANE_XOR, IS_COMPLEX);
}

/* Each element's real (0) or imaginary (1) part, in both of its lanes. */
INLINE real_vector spread_part(real_vector x, int part)
{
    return part == 0 ? SHUFFLE(x, x, SAME_PART, 0) : SHUFFLE(x, x, SAME_PART, IS_COMPLEX);
}

/* The sum of the elements, in every place. */
INLINE real_vector sum_elements(real_vector x)
{
#if LANES > 8
    x += SHUFFLE(x, x, LANE_XOR, 8);
#endif
#if LANES > 4
    x += SHUFFLE(x, x, LANE_XOR, 4);
#endif
#if LANES > 2
    x += SHUFFLE(x, x, LANE_XOR, 2);
#endif
    return IS_COMPLEX ? x : x + SHUFFLE(x, x, LANE_XOR, 1);
}

/* The bits that conjugate_by flips. */
INLINE integer_vector conjugation(bool conjugate)
{
    return (integer_vector)splat_parts(0.0, conjugate ? -0.0 : 0.0);
}

INLINE real_vector conjugate_by(real_vector x, integer_vector signs)
{
    return IS_COMPLEX ? (real_vector)((integer_vector)x ^ signs) : x;
}

INLINE bool is_zero(blas_scalar x)
{
    return x.real == 0 && x.imaginary == 0;
}

INLINE bool is_one(blas_scalar x)
{
    return x.real == 1 && x.imaginary == 0;
}

/* A scalar, ready to multiply by. One with no imaginary part scales each part by itself, so that an
 * infinity does not meet a zero. */
typedef struct factor {
    real_vector re;
    real_vector im;
    integer_vector crosses; /* all ones if there is an imaginary part */
} factor;

INLINE factor factor_of(blas_scalar x)
{
    const bool crosses = x.imaginary != 0;
    return (factor){real_splat((real)x.real),
                    crosses ? splat_parts(-x.imaginary, x.imaginary) : real_splat(-(real)0),
                    integer_splat(-(int64_t)crosses)};
}

INLINE real_vector add_crossed(real_vector sum, const factor *f, real_vector x)
{
    if (!IS_COMPLEX)
        return sum;
    return real_add_product(sum, (real_vector)((integer_vector)swap_parts(x) & f->crosses), f->im);
}

INLINE real_vector times(const factor *f, real_vector x)
{
    return add_crossed(x * f->re, f, x);
}

INLINE real_vector add_times(real_vector sum, const factor *f, real_vector x)
{
    return add_crossed(real_add_product(sum, x, f->re), f, x);
}

/* A sum of products a b is kept as one sum for each part of b: of a re(b), and of a im(b). Its loop
 * is then that of real numbers, and conjugation is a matter of the signs that join the two. */
typedef struct product_signs {
    real_vector of_second;
    integer_vector of_result;
} product_signs;

INLINE product_signs signs_of(bool conjugate_a, bool conjugate_b)
{
    const double sign = conjugate_a == conjugate_b ? 1 : -1;
    return (product_signs){splat_parts(-sign, sign), conjugation(conjugate_a)};
}

INLINE real_vector join_sums(const real_vector sums[PARTS], const product_signs *signs)
{
    if (!IS_COMPLEX)
        return sums[0];
    return conjugate_by(real_add_product(sums[0], swap_parts(sums[PARTS - 1]), signs->of_second),
                        signs->of_result);
}

#endif
