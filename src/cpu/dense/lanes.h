/* The kernels for small matrices: LANES members at once, one in each lane.
 *
 * A group of members is one column-major matrix of vectors, and a kernel is the scalar algorithm
 * with a vector for each number. No lane is wasted at any n, nothing is reduced across lanes, and
 * the wait for each pivot is shared by the whole group. The price is that a group takes LANES times
 * the cache of one member, and that lanes swap different rows, so a swap moves one lane at a time.
 */
#ifndef ANYLA_CPU_DENSE_LANES_H
#define ANYLA_CPU_DENSE_LANES_H

#include "anyla.h"
#include "cpu/dense/division.h"
#include "cpu/dense/operand.h"
#include "cpu/prefetch.h"

#define lanes_run VARIANT(lanes_run)
#define lanes_lu VARIANT(lanes_lu)
#define lanes_finish_swaps VARIANT(lanes_finish_swaps)
#define lanes_cholesky VARIANT(lanes_cholesky)
#define lanes_swap VARIANT(lanes_swap)
#define lanes_sweep_down VARIANT(lanes_sweep_down)
#define lanes_cholesky_update VARIANT(lanes_cholesky_update)
#define lanes_prepare_solve VARIANT(lanes_prepare_solve)
#define lanes_solve VARIANT(lanes_solve)

/* Columns are factored, and applied to other columns, this many at a time. */
enum { PANEL = 4 };

typedef struct lane_group {
    vector *matrix;
    int64_t rows;
    int64_t columns;
    int64_t height;         /* from a column to the next, here and in right-hand sides */
    integer_vector *pivots; /* from 0 */
    divisor *diagonal;
    integer_vector info;
    bool pivoting;
    bool pivots_go_down; /* as ours always do; the caller's need not */
    bool swaps_deferred; /* each panel of L lacks the swaps of later panels */
    prefetcher *ahead;
} lane_group;

/* Odd, so that a row is spread over all cache sets. */
static inline int64_t lane_height(int64_t rows)
{
    return rows | 1;
}

anyla_status lanes_run(const dense_job *job, int threads);

/* May defer swaps, which only storing L needs. */
void lanes_lu(lane_group *group);
void lanes_finish_swaps(lane_group *group);

void lanes_cholesky(lane_group *group);

/* Applies swaps `first` to `end` - 1 to at most PANEL columns. */
void lanes_swap(const lane_group *group, vector *columns, int64_t count, int64_t first,
                int64_t end);

/* Applies the first `steps` columns of the lower triangle to at most PANEL columns, each panel
 * after its swaps if they were deferred. Null `diagonal` stands for ones. */
void lanes_sweep_down(const lane_group *group, vector *columns, int64_t count, int64_t steps,
                      const divisor *diagonal);

/* Subtracts the contribution of all earlier columns of L from the panel at column `first`. */
void lanes_cholesky_update(const lane_group *group, int64_t first, int64_t count);

/* Once for a group's factors, and then any number of solves in place. */
void lanes_prepare_solve(const lane_group *group, solve_form form);
void lanes_solve(const lane_group *group, solve_form form, vector *columns, int64_t count);

#endif
