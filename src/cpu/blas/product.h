/* The three ways to run a product, named by the axis that the vectors run along. Each sum is formed
 * in an order that depends on the job alone, and not on the threads. */
#ifndef ANYLA_CPU_BLAS_PRODUCT_H
#define ANYLA_CPU_BLAS_PRODUCT_H

#include "anyla.h"
#include "cpu/blas/elements.h"

#define product_by_rows VARIANT(product_by_rows)
#define product_by_members VARIANT(product_by_members)
#define product_by_depth VARIANT(product_by_depth)

/* Each takes any strides, and is fastest when its axis is the contiguous one. */
anyla_status product_by_rows(const product_job *job, int threads);
anyla_status product_by_members(const product_job *job, int threads);

/* The rows of A must be contiguous. */
void product_by_depth(const product_job *job, int threads);

/* Cuts a length into the fewest pieces of at most `limit`, as nearly equal as can be. */
typedef struct even_split {
    int64_t pieces;
    int64_t size;   /* of the later pieces */
    int64_t longer; /* the first pieces have one more */
} even_split;

static inline even_split split_evenly(int64_t length, int64_t limit)
{
    const int64_t pieces = divide_up(length, limit);
    return (even_split){pieces, length / pieces, length % pieces};
}

static inline int64_t piece_size(even_split split, int64_t piece)
{
    return split.size + (piece < split.longer);
}

/* The size of block that cuts a length into the fewest blocks, and leaves no short one. */
static inline int64_t even_block(int64_t length, int64_t limit)
{
    return length <= limit ? length : divide_up(length, divide_up(length, limit));
}

#endif
