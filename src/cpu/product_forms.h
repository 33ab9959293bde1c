/* Other ways to state the same product. */
#ifndef ANYLA_CPU_PRODUCT_FORMS_H
#define ANYLA_CPU_PRODUCT_FORMS_H

#include "anyla.h"
#include "core/blas_job.h"

static inline dense_operand transposed_operand(dense_operand x)
{
    const int64_t row_stride = x.row_stride;
    x.row_stride = x.column_stride;
    x.column_stride = row_stride;
    return x;
}

/* C^T = alpha B^T A^T + beta C^T */
static inline product_job transposed_product(const product_job *job)
{
    product_job other = *job;
    other.rows = job->columns;
    other.columns = job->rows;
    other.a = transposed_operand(job->b);
    other.b = transposed_operand(job->a);
    other.c = transposed_operand(job->c);
    return other;
}

/* The members as one, if they share A or B and their strides allow; otherwise the job as it is. */
product_job joined_product(const product_job *job);

/* C = beta C, which is all that is left when alpha is zero. */
anyla_status scale_result(const product_job *job, int threads);

#endif
