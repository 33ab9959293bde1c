/* The ways in which the suite lays a batch out in memory. */
#ifndef ANYLA_CONFORMANCE_LAYOUT_H
#define ANYLA_CONFORMANCE_LAYOUT_H

#include "batch.h"

typedef enum layout {
    LAYOUT_COLUMN,
    LAYOUT_ROW,
    LAYOUT_INTERLEAVED,
    LAYOUT_PADDED,
    LAYOUT_PADDED_ROW,
    LAYOUT_PADDED_INTERLEAVED, /* also row by row, as C's a[rows][columns][count] */
    LAYOUT_ALIGNED_PADDING,
    LAYOUT_OFFSET, /* by one element */
    LAYOUT_OFFSET_ROW,
    LAYOUT_HALF_OFFSET, /* by one real number, which is half of a complex one */
    LAYOUT_REVERSED,
    LAYOUT_REVERSED_BATCH,
    LAYOUT_GENERAL, /* no stride of 1, mixed signs, the batch between rows and columns */
    LAYOUT_MIXED,   /* for a trial: each operand has a layout of its own, from those above */
    LAYOUT_COUNT
} layout;

const char *layout_name(layout which);

/* Where a batch's elements lie within a block of memory. */
typedef struct footprint {
    int64_t batch_strides[MAX_BATCH_AXES];
    int64_t row_stride, column_stride;
    int64_t origin; /* of the first member's first element, in bytes */
    int64_t bytes;
} footprint;

footprint layout_footprint(layout which, const batch *stack);

/* In elements from the origin. */
int64_t footprint_member(const footprint *place, const batch *stack, int64_t member);

#endif
