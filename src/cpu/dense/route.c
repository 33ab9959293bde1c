/* Chooses the kernels and the number of threads for a job. All kernels give the same bits, so the
 * choice is a matter of speed alone. */
#include "cpu/dense/route.h"

#include "cpu/dense/lanes.h"
#include "cpu/dense/stream_solve.h"
#include "cpu/dense/strips.h"
#include "cpu/dense/tuning.h"
#include "cpu/variants.h"

/* Single right-hand sides that share their factors are the columns of one solve. */
static void gather_shared_solves(dense_job *job)
{
    if (is_factorization(job) || job->rhs_count != 1 || !is_shared(job, DENSE_A) ||
        !is_shared(job, DENSE_PIVOTS) || !is_shared(job, DENSE_INFO))
        return;
    dense_operand *b = &job->operands[DENSE_B];
    dense_operand *x = &job->operands[DENSE_X];
    if (b->pointers || x->pointers)
        return;
    b->column_stride = b->member_stride;
    x->column_stride = x->member_stride;
    job->rhs_count = job->count;
    job->count = 1;
}

static int64_t lanes_limit(const dense_job *job)
{
    const bool wide = job->rhs_count >= LANES || dense_has(job, DENSE_RCOND);
    if (job->operands[DENSE_A].member_stride == 1)
        return LANES_LIMIT;
    if (!is_factorization(job) || (wide && job->rhs_count > 2 * (int64_t)job->rows))
        return wide && job->rhs_count > STREAM_RHS_LIMIT ? LANES_WIDE_SOLVE_LIMIT
                                                         : LANES_SOLVE_LIMIT;
    if (wide)
        return LANES_INVERSE_LIMIT;
    return job->operation == DENSE_LU && dense_has(job, DENSE_FACTORS) ? LANES_STORED_LU_LIMIT
                                                                       : LANES_LIMIT;
}

/* The lanes kernels' lead in factoring falls about as 1 / n, to nothing at the limit. It has to pay
 * for the lanes that a thread's share of the members leaves empty. Many right-hand sides fill the
 * strips' vectors at any n. */
static bool suits_lanes(const dense_job *job, int threads)
{
    if (job->count == 1 || (job->rhs_count > job->rows && 2 * job->count <= LANES))
        return false;
    const int64_t share = smaller(divide_up(job->count, threads), INT32_MAX / 2);
    return larger(job->rows, job->columns) * round_up(share, LANES) / share <= lanes_limit(job);
}

anyla_status VARIANT(dense)(const dense_job *job, int threads)
{
    dense_job routed = *job;
    gather_shared_solves(&routed);
    double worthwhile = member_work(&routed) * (double)routed.count / WORK_PER_THREAD;
    if (worthwhile < threads)
        threads = (int)larger(1, (int64_t)worthwhile);

    if (suits_lanes(&routed, threads))
        return lanes_run(&routed, threads);
    if (!is_factorization(&routed) && routed.rhs_count <= STREAM_RHS_LIMIT)
        return stream_run(&routed, threads);
    return strips_run(&routed, threads);
}
