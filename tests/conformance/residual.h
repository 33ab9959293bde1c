/* Norms and residuals, in long double, whose range and precision exceed those of every type. */
#ifndef ANYLA_CONFORMANCE_RESIDUAL_H
#define ANYLA_CONFORMANCE_RESIDUAL_H

#include "batch.h"

typedef long double _Complex wide;

/* The claim that left * right = P * target, where P makes the swaps in `pivots`, if any. */
typedef struct equation {
    matrix left, right, target;
    const entry *pivots; /* left.columns of them, from 1 */
    bool relative;       /* divide each column of the residual by the norm of `right`'s column */
    bool exact;          /* see residual_norm */
    uint64_t seed;
} equation;

/* The 1-norm of the residual R; NaN if it holds one.
 *
 * That takes cubic time, so unless the claim is `exact` or thin, the result is the norm of R v for
 * a vector v of random signs. On average that is at least the norm of R, and one wrong entry shows
 * at its full size. For a `relative` claim it is scaled to the columns' root mean square. */
long double residual_norm(const equation *claim);

/* The 1-norm; NaN if the matrix holds one. */
long double matrix_norm(const matrix *a);

/* Plain formulas, which are safe in this range and much faster than the C library's. */
static inline wide wide_times(wide a, wide b)
{
    return __builtin_complex(creall(a) * creall(b) - cimagl(a) * cimagl(b),
                             creall(a) * cimagl(b) + cimagl(a) * creall(b));
}

static inline long double wide_modulus(wide a)
{
    return cimagl(a) == 0 ? fabsl(creall(a)) : sqrtl(creall(a) * creall(a) + cimagl(a) * cimagl(a));
}

#endif
