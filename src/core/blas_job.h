/* What a back end is asked to do for a product or a vector operation, once the front end has
 * checked the arguments, settled the empty cases and reduced the batch to one axis. Every operand
 * is in memory that the back end can use directly, and none has a table of pointers. Results repeat
 * bit for bit. */
#ifndef ANYLA_CORE_BLAS_JOB_H
#define ANYLA_CORE_BLAS_JOB_H

#include "core/dense_job.h"

/* A number of the job's type, one for all members. A term whose scalar is zero is left out: a NaN
 * in its operands has no effect. A scalar of exactly 1 is not multiplied by. */
typedef struct blas_scalar {
    /* On a GPU, null or the device address of the number, to be read in stream order. It overlaps
     * no output. A job may have one scalar of each sort. On the CPU it is always null. */
    const void *address;
    double real; /* the number, when `address` is null; exact in the job's type */
    double imaginary;
} blas_scalar;

/* C = alpha A B + beta C. Transposition is in the strides, and A and B may each be conjugated, or
 * repeated by strides of zero. C overlaps neither. Matrix times vector has columns = 1 or rows = 1.
 * The stride of an axis of length 1 is what a packed column-major matrix would have. */
typedef struct product_job {
    int32_t type;    /* one of the four floating anyla_type values */
    int64_t count;   /* members; this and the three sizes are at least 1, and may pass 2^31 */
    int64_t rows;    /* of A and C */
    int64_t columns; /* of B and C */
    int64_t depth;   /* the columns of A, and the rows of B */
    blas_scalar alpha;
    blas_scalar beta;
    dense_operand a;
    dense_operand b;
    dense_operand c;
} product_job;

typedef enum vector_operation {
    VECTOR_FILL,    /* z = alpha */
    VECTOR_COPY,    /* z = x, by moving bits: integers come as f32 or f64 */
    VECTOR_COMBINE, /* z = alpha x + beta y. Without y, beta is 0. z may be x or y, or both. */
    VECTOR_DOT,     /* z = the sum of x[i] y[i], one for each member */
    /* z = the Euclidean norm of x, of the real type, one for each member. It overflows or
     * underflows only if the result does. A NaN gives NaN, and otherwise an infinity infinity. */
    VECTOR_NORM
} vector_operation;

/* Element i of member m is at data + m * member_stride + i * row_stride. x and y may each be
 * conjugated, or repeated by strides of zero. For the first three operations the front end joins
 * axes where it can, so packed arrays come as one member, and z's row stride is its smaller one. */
typedef struct vector_job {
    vector_operation operation;
    int32_t type;   /* of x and y; one of the four floating anyla_type values */
    int64_t count;  /* members: at least 1 */
    int64_t length; /* at least 1 */
    blas_scalar alpha;
    blas_scalar beta;
    dense_operand x;
    dense_operand y;
    dense_operand z;
} vector_job;

#endif
