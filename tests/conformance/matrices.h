/* Test matrices. Each entry is a formula of its place and a seed, so any size is cheap to make. */
#ifndef ANYLA_CONFORMANCE_MATRICES_H
#define ANYLA_CONFORMANCE_MATRICES_H

#include "batch.h"

typedef enum matrix_kind {
    KIND_RANDOM,          /* uniform entries */
    KIND_DOMINANT,        /* a strong diagonal: condition number below 10, determinant near 1 */
    KIND_SHUFFLED,        /* that, with its rows in random order */
    KIND_UNEVEN,          /* dominant, with rows scaled so that pivoting would swap them */
    KIND_UNBALANCED,      /* shuffled; a running product of the pivots leaves the type's range */
    KIND_HUGE,            /* shuffled; the square of an entry overflows */
    KIND_TINY,            /* shuffled; the square of an entry underflows */
    KIND_SCALED,          /* shuffled, with rows and columns of very different sizes */
    KIND_GRADED,          /* singular values that fall geometrically */
    KIND_STEEP,           /* an ill-conditioned L: inverting its blocks loses accuracy */
    KIND_TIES,            /* all minors are 0 or a unit: exact arithmetic, and a tie at each step */
    KIND_GROWTH,          /* partial pivoting's worst case: the last column doubles at each step */
    KIND_DEFINITE,        /* Hermitian positive definite and well conditioned */
    KIND_DEFINITE_SCALED, /* that, scaled alike on both sides */
    KIND_DEFINITE_GRADED, /* eigenvalues that fall geometrically */
    KIND_COUNT
} matrix_kind;

const char *kind_name(matrix_kind kind);

/* Fills each member with a different matrix of the kind, whose leading square is regular. Only
 * RANDOM, DOMINANT, UNEVEN and TIES may be rectangular. */
void fill_matrices(const batch *stack, matrix_kind kind, uint64_t seed);

#endif
