/* Division that is as fast as multiplication, and right for subnormal and huge divisors too. */
#ifndef ANYLA_CPU_DENSE_DIVISION_H
#define ANYLA_CPU_DENSE_DIVISION_H

#include "cpu/dense/vector.h"

/* Whether `reciprocal` is accurate for an element of this magnitude. Not for zero or a NaN. */
INLINE lane_mask is_moderate(real_vector size)
{
    const real least = IS_COMPLEX ? REAL_ROOT_MIN : REAL_MIN;
    return is_greater(size, real_splat(least)) & is_greater(real_splat(1 / least), size);
}

INLINE vector reciprocal(vector x)
{
#if IS_COMPLEX
    return divide_by_real(conjugate(x), squared_modulus(x));
#else
    return 1 / x;
#endif
}

/* The power of two that takes x to a magnitude near 1, or at least to a moderate one. */
INLINE real_vector normaliser(vector x)
{
    integer_vector size = (integer_vector)real_min(magnitude(x), real_splat(1 / REAL_MIN));
    integer_vector exponent = size & (integer_vector)real_splat(INFINITY);
    return (real_vector)(((integer)(2 * EXPONENT_BIAS) << FRACTION_BITS) - exponent);
}

/* x / d by a true division, for any d. */
INLINE vector quotient(vector x, vector d)
{
#if IS_COMPLEX
    real_vector factor = normaliser(d);
    d = scale(d, factor);
    return divide_by_real(multiply(scale(x, factor), conjugate(d)), squared_modulus(d));
#else
    return x / d;
#endif
}

INLINE real_vector modulus(vector x)
{
#if IS_COMPLEX
    real_vector factor = normaliser(x);
    return real_sqrt(squared_modulus(scale(x, factor))) / factor;
#else
    return real_abs(x);
#endif
}

/* A diagonal entry, made ready to be divided by many times. Its reciprocal is kept as two factors,
 * since it may itself be out of range. */
typedef struct divisor {
    vector reciprocal;
    real_vector factor;
} divisor;

INLINE divisor make_divisor(vector d)
{
    real_vector factor = normaliser(d);
    return (divisor){reciprocal(scale(d, factor)), factor};
}

INLINE vector divide(vector x, const divisor *d)
{
    return multiply(scale(x, d->factor), d->reciprocal);
}

/* Divides by the divisor in one lane of `d`. */
INLINE vector divide_by_lane(vector x, const divisor *d, int64_t lane)
{
    real_vector factor = real_splat(((const real *)&d->factor)[lane]);
    return multiply(scale(x, factor), splat_lane(&d->reciprocal, lane));
}

#endif
