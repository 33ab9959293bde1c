/* What the two ways to a condition number share.
 *
 * The inverse of a well-conditioned matrix can be out of range if the matrix is very small or very
 * large. So the right-hand sides are scaled by the root of the matrix's norm, which keeps both the
 * solutions and their products with the factors in range. */
#ifndef ANYLA_CPU_DENSE_CONDITION_H
#define ANYLA_CPU_DENSE_CONDITION_H

#include "cpu/dense/division.h"

/* The 1-norm of each lane of `count` consecutive vectors. */
static inline real_vector sum_of_moduli(const vector *x, int64_t count)
{
    real_vector sum = real_splat(0);
    for (int64_t i = 0; i < count; i++)
        sum += modulus(x[i]);
    return sum;
}

/* From |A| and |sqrt(|A|) inv(A)|. With no NaN in A, one in the inverse comes from an overflow. */
static inline real reciprocal_condition(real norm, real scaled_inverse_norm, bool singular)
{
    if (isnan(norm))
        return norm;
    if (singular || isinf(norm) || !(scaled_inverse_norm > 0))
        return 0;
    return 1 / (real)sqrt(norm) / scaled_inverse_norm;
}

#endif
