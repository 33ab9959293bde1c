/* Checks on the views that files are read into and written from, which the host must reach. */
#ifndef ANYLA_MARKET_HOST_VIEW_H
#define ANYLA_MARKET_HOST_VIEW_H

#include "core/view.h"

/* Checks a matrix or a vector, and gives it as a matrix: a vector is one column. */
anyla_status host_matrix_check(const anyla_array *view, bool output, anyla_array *matrix);

typedef struct triplet_views {
    int32_t base;
    const anyla_array *indices[2]; /* of rows, then of columns */
    const anyla_array *values;     /* may be null */
} triplet_views;

extern const char *const triplet_names[3];

/* Checks that they are vectors of one length, with integer indices that count from 0 or 1. */
anyla_status host_triplets_check(const triplet_views *triplets, bool output);

#endif
