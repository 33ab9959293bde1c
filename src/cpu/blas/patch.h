/* A vector job is a matrix with a column for each member, and is cut into patches. An operand whose
 * columns are not contiguous goes through a copy of the patch, which stays in the first-level
 * cache. So the arithmetic is written once, for contiguous columns. */
#ifndef ANYLA_CPU_BLAS_PATCH_H
#define ANYLA_CPU_BLAS_PATCH_H

#include "cpu/blas/tuning.h"
#include "cpu/blas/view.h"

static inline view columns_of(const dense_operand *x)
{
    return (view){x->data, x->row_stride, x->member_stride, 0};
}

/* Whether an operand's members are nearer to each other than its elements. */
static inline bool is_crossed(view x)
{
    return x.column_stride != 0 && runs_along_rows(x);
}

/* A patch of at most `elements`: as tall as can be, unless an operand is crossed. */
static inline extent patch_of(const vector_job *job, bool crossed, int64_t elements)
{
    const int64_t tallest = crossed ? larger(CROSSED_PATCH_ROWS, elements / job->count) : elements;
    const int64_t rows = smaller(job->length, tallest);
    return (extent){rows, smaller(job->count, elements / rows), 1};
}

#endif
