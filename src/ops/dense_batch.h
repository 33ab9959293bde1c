/* A dense job over any number of batch axes, and its reduction to jobs over one. */
#ifndef ANYLA_OPS_DENSE_BATCH_H
#define ANYLA_OPS_DENSE_BATCH_H

#include "memory/dense_piece.h"

typedef struct batch_axis {
    int64_t length;                    /* at least 2 */
    int64_t strides[DENSE_ROLE_COUNT]; /* 0 for an operand that is absent or broadcast */
} batch_axis;

typedef struct dense_batch {
    routed_job first; /* the first member; `count` and the member strides are unset */
    int rank;
    batch_axis axes[ANYLA_MAX_RANK];
} dense_batch;

/* Runs the batch in the fewest jobs that its strides allow. Changes `batch`. */
anyla_status dense_batch_run(call_site *site, dense_batch *batch);

/* Solves A X = B where each A also serves the `shared` axes, which `batch` lacks. Each A is
 * factored once. Changes `batch`. */
anyla_status dense_batch_solve_shared(call_site *site, dense_batch *batch, const batch_axis *shared,
                                      int shared_rank);

/* Leaves an operand out of the batch. */
void dense_batch_drop(dense_batch *batch, dense_role role);

#endif
