/* The checks of a dense call that need no device. */
#ifndef ANYLA_OPS_DENSE_CHECK_H
#define ANYLA_OPS_DENSE_CHECK_H

#include "core/axes.h"
#include "core/dense_roles.h"
#include "ops/dense_call.h"

/* Checks every view, alone and against the others. Fills in the job's type and sizes, given its
 * operation and `pivoting`, and each role's range of bytes, which is empty for an absent one. */
anyla_status dense_check(const dense_call *call, dense_job *job,
                         byte_range ranges[DENSE_ROLE_COUNT]);

/* Its parts that a call on lists shares: whether a role may be left out, whether `type` suits a
 * role, whether the views overlap, and the refusal of two roles that do. */
anyla_status dense_check_absent(const dense_call *call, const dense_job *job, dense_role role);
anyla_status dense_check_type(const dense_call *call, const dense_job *job, dense_role role,
                              int32_t type);
anyla_status dense_check_overlaps(const dense_call *call, const dense_job *job,
                                  const byte_range ranges[]);
anyla_status dense_refuse_overlap(const dense_call *call, const dense_job *job, dense_role first,
                                  dense_role second);

/* Refuses pivots to solve with, if those of the first member, of order `n`, count from 0. They must
 * be ready for the host to read. */
anyla_status dense_check_pivot_base(const dense_call *call, int64_t n);

/* The batch axes of a view, numbered as in axes.h. */
static inline int batch_rank(const anyla_array *view, dense_role role)
{
    return view->rank - dense_rank(role);
}

static inline int64_t batch_length(const anyla_array *view, dense_role role, int axis)
{
    return view_batch_length(view, dense_rank(role), axis);
}

static inline int64_t batch_stride(const anyla_array *view, dense_role role, int axis)
{
    return view_batch_stride(view, dense_rank(role), axis);
}

/* The output whose batch shape is that of the whole call. */
static inline dense_role leading_output(const dense_call *call)
{
    if (call->arguments[DENSE_X].view)
        return DENSE_X;
    dense_role role = DENSE_FACTORS;
    while (role + 1 < DENSE_ROLE_COUNT && !call->arguments[role].view)
        role++;
    return role;
}

#endif
