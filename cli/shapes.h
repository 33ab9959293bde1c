/* What the shapes of the input files mean, checked in the user's terms. */
#ifndef ANYLA_CLI_SHAPES_H
#define ANYLA_CLI_SHAPES_H

#include "array.h"

exit_status shapes_check_matrices(const anyla_array *a, const char *name);
exit_status shapes_check_square(const anyla_array *a, const char *name);

typedef struct result_shape {
    bool vectors;   /* B is (..., n), not (..., n, k) */
    bool ambiguous; /* B is read as vectors, but would fit as matrices too */
    int rank;       /* of the result, as it is written */
    int64_t shape[ANYLA_MAX_RANK];
} result_shape;

/* Checks A X = B, where `names` are the files of A and B, and broadcasts their batches. */
exit_status shapes_of_solve(const anyla_array *a, const anyla_array *b, const char *const names[2],
                            result_shape *result);

/* The same for the product A B, where B is a vector only if it has one axis. */
exit_status shapes_of_product(const anyla_array *a, const anyla_array *b,
                              const char *const names[2], result_shape *result);

#endif
