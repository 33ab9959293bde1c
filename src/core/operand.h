/* Changes of view on one operand of a job, which has no table of pointers. */
#ifndef ANYLA_CORE_OPERAND_H
#define ANYLA_CORE_OPERAND_H

#include "core/blas_job.h"

/* The stride of an axis of length 1 may be anything. It is given its packed value, so that back
 * ends recognise the layout, and an output that is its input compares equal to it. */
static inline dense_operand operand_tidied(dense_operand operand, int64_t rows, int64_t columns)
{
    if (rows <= 1)
        operand.row_stride = 1;
    if (columns <= 1)
        operand.column_stride = rows * operand.row_stride;
    return operand;
}

static inline dense_operand operand_transposed(dense_operand operand)
{
    int64_t row_stride = operand.row_stride;
    operand.row_stride = operand.column_stride;
    operand.column_stride = row_stride;
    return operand;
}

/* What starts at the given element. An absent operand stays absent. */
static inline dense_operand operand_from(dense_operand operand, int64_t element_size,
                                         int64_t member, int64_t row, int64_t column)
{
    if (operand.data)
        operand.data = (char *)operand.data +
                       element_size * (member * operand.member_stride + row * operand.row_stride +
                                       column * operand.column_stride);
    return operand;
}

/* Whether a scalar is known, on the host, to be this real number. */
static inline bool scalar_is(blas_scalar scalar, double value)
{
    return !scalar.address && scalar.real == value && scalar.imaginary == 0;
}

#endif
