/* What each role of a dense job holds, for code that treats all roles alike. */
#ifndef ANYLA_CORE_DENSE_ROLES_H
#define ANYLA_CORE_DENSE_ROLES_H

#include "anyla.h"
#include "core/dense_job.h"
#include "core/view.h"

/* The axes of one member: 2 for a matrix, 1 for the pivots, 0 for a scalar. */
static inline int dense_rank(dense_role role)
{
    if (role == DENSE_PIVOTS)
        return 1;
    return role <= DENSE_X ? 2 : 0;
}

static inline int32_t dense_type(const dense_job *job, dense_role role)
{
    if (role == DENSE_PIVOTS || role == DENSE_INFO)
        return ANYLA_I32;
    return role == DENSE_RCOND || role == DENSE_LOG_MAGNITUDE ? real_type(job->type) : job->type;
}

static inline int64_t dense_rows(const dense_job *job, dense_role role)
{
    if (role == DENSE_PIVOTS)
        return job->rows < job->columns ? job->rows : job->columns;
    return dense_rank(role) == 2 ? job->rows : 1;
}

static inline int64_t dense_columns(const dense_job *job, dense_role role)
{
    if (role == DENSE_B || role == DENSE_X)
        return job->rhs_count;
    return dense_rank(role) == 2 ? job->columns : 1;
}

static inline bool dense_is_output(const dense_job *job, dense_role role)
{
    if (job->operation == DENSE_LU_SOLVE)
        return role == DENSE_X;
    return role != DENSE_A && role != DENSE_B;
}

static inline bool dense_has_output(const dense_job *job)
{
    for (dense_role role = DENSE_A; role < DENSE_ROLE_COUNT; role++)
        if (dense_is_output(job, role) && dense_has(job, role))
            return true;
    return false;
}

/* The input that an output may be written over; the role itself where there is none. */
static inline dense_role dense_source(const dense_job *job, dense_role role)
{
    if (role == DENSE_X)
        return dense_has(job, DENSE_B) ? DENSE_B : DENSE_A;
    return role == DENSE_FACTORS ? DENSE_A : role;
}

/* Makes `length` solves with the same factors, whose B and X lie at these steps, into one with more
 * right-hand sides. False if their strides do not allow it. */
static inline bool dense_fold_solves(dense_job *job, int64_t length, int64_t b_step, int64_t x_step)
{
    dense_operand *b = &job->operands[DENSE_B];
    dense_operand *x = &job->operands[DENSE_X];
    if (job->rhs_count == 1 ||
        (b->column_stride == length * b_step && x->column_stride == length * x_step)) {
        b->column_stride = b_step;
        x->column_stride = x_step;
    } else if (b_step != job->rhs_count * b->column_stride ||
               x_step != job->rhs_count * x->column_stride) {
        return false;
    }
    job->rhs_count *= length;
    return true;
}

/* Moves an operand on by `members`. */
static inline void dense_skip(dense_job *job, dense_role role, int64_t members)
{
    dense_operand *operand = &job->operands[role];
    if (operand->pointers)
        operand->pointers += members;
    else if (operand->data)
        operand->data = (char *)operand->data +
                        members * operand->member_stride * type_size(dense_type(job, role));
}

#endif
