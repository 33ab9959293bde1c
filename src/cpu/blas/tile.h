/* The kernel of a product: one tile of C, summed in registers. */
#ifndef ANYLA_CPU_BLAS_TILE_H
#define ANYLA_CPU_BLAS_TILE_H

#include "cpu/blas/view.h"
#include "cpu/prefetch.h"

#define multiply_down VARIANT(multiply_down)
#define multiply_across VARIANT(multiply_across)

/* The sums take three quarters of the registers. */
enum {
    TILE_SUMS = VECTOR_BYTES == 64 ? 24 : 12,
    TILE_VECTORS = VECTOR_BYTES == 64 ? 4 : 2,
    TILE_COLUMNS = IS_COMPLEX ? 6 : 8, /* each needs an address register */
    ACROSS_SIZE = (VECTOR_BYTES == 64 ? 4 : 3) - IS_COMPLEX,
};

/* The most columns of a tile that is `vectors` high. */
INLINE int tile_columns(int vectors)
{
    const int fitting = TILE_SUMS / (vectors * PARTS);
    return fitting < TILE_COLUMNS ? fitting : TILE_COLUMNS;
}

/* What becomes of the sums: C = alpha (A B) + beta C. */
typedef struct weights {
    factor alpha;
    factor beta;
    product_signs signs;
    bool scales;
    bool reads_c;
} weights;

/* The weights for the first block of the depth, and for the later ones. */
static inline void set_weights(weights both[2], const product_job *job)
{
    both[0] = (weights){factor_of(job->alpha), factor_of(job->beta),
                        signs_of(job->a.conjugate, job->b.conjugate), !is_one(job->alpha),
                        !is_zero(job->beta)};
    both[1] = both[0];
    both[1].beta = factor_of((blas_scalar){.real = 1});
    both[1].reads_c = true;
}

/* Three addresses to request from memory at each step of the depth. They need not exist. They move
 * together, since the kernel has no registers to spare for a pace of their own. */
typedef struct lookahead {
    uintptr_t next;
    uintptr_t others[2]; /* from `next` */
    uintptr_t step;
} lookahead;

/* The same tile of `members` members. */
typedef struct tile_run {
    view a;
    view b;
    view c;
    int64_t depth;
    int64_t members;
    int64_t last; /* 1 to WIDTH elements */
    const weights *weights;
    prefetcher *fetcher; /* multiply_across reports to it */
    lookahead ahead;     /* advanced by multiply_down */
} tile_run;

/* Vectors run down the columns of A and C, which are contiguous, and `last` is the length of the
 * lowest. B has any strides. */
void multiply_down(tile_run *run, int vectors, int columns);

/* Vectors run across the batch: each "member" is WIDTH adjacent ones, or `last` of
 * them. Neither size is above ACROSS_SIZE. */
void multiply_across(tile_run *run, int rows, int columns);

#endif
