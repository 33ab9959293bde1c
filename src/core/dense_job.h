/* What a back end is asked to do for a dense call, once the front end has checked the arguments and
 * reduced the batch to one axis. Every operand is in memory that the back end can use directly. */
#ifndef ANYLA_CORE_DENSE_JOB_H
#define ANYLA_CORE_DENSE_JOB_H

#include <stdbool.h>
#include <stdint.h>

/* One operand. Element (i, j) of member m is at
 *
 *     (pointers ? pointers[m] : data + m * member_stride) + i * row_stride + j * column_stride
 *
 * in elements. A vector (the pivots) uses `row_stride`, and a scalar neither. Strides have any
 * sign, and an input's may be zero. An absent operand is all zero. On a GPU, elements are aligned
 * to their whole size; on the CPU, complex ones only to the size of their real part. */
typedef struct dense_operand {
    void *data;
    void *const *pointers;
    int64_t member_stride;
    int64_t row_stride;
    int64_t column_stride;
    bool conjugate; /* inputs only */
} dense_operand;

typedef enum dense_role {
    DENSE_A,             /* rows x columns: the matrix, or the factors to solve from */
    DENSE_FACTORS,       /* rows x columns; may be the same elements as A */
    DENSE_PIVOTS,        /* int32, min(rows, columns) */
    DENSE_B,             /* rows x rhs_count */
    DENSE_X,             /* rows x rhs_count; may be the same elements as B */
    DENSE_INFO,          /* int32 scalar */
    DENSE_RCOND,         /* real scalar */
    DENSE_DETERMINANT,   /* scalar */
    DENSE_SIGN,          /* scalar; comes with LOG_MAGNITUDE */
    DENSE_LOG_MAGNITUDE, /* real scalar */
    DENSE_ROLE_COUNT
} dense_role;

typedef enum dense_operation {
    /* Factors A and writes whichever other roles are present. X solves A X = B, and is NaN for a
     * singular member. X without B is the inverse: rhs_count equals rows, FACTORS is absent, and X
     * may be the same elements as A. A is square unless only FACTORS, PIVOTS and INFO are asked. */
    DENSE_LU,
    /* Solves op(A) X = B from factors in A. PIVOTS is an input, and absent means no swaps. INFO is
     * an optional input: where it is not zero, X is NaN. */
    DENSE_LU_SOLVE,
    /* The lower triangle of A to the lower triangle of FACTORS, and INFO. The front end turns an
     * upper triangle into a lower one by its strides. */
    DENSE_CHOLESKY,
    /* Solves L L^H X = B, with L in the lower triangle of A. */
    DENSE_CHOLESKY_SOLVE
} dense_operation;

typedef struct dense_job {
    dense_operation operation;
    int32_t type;      /* one of the four floating anyla_type values */
    int64_t count;     /* members: at least 1 */
    int32_t rows;      /* at least 1 */
    int32_t columns;   /* at least 1 */
    int64_t rhs_count; /* at least 1 when X is present, and otherwise 0 */
    bool transpose;    /* DENSE_LU_SOLVE: op(A) is the transpose; A's `conjugate` makes it A^H */
    bool pivoting;     /* DENSE_LU: without it no rows are swapped, and PIVOTS gets 1, 2, 3, ... */
    dense_operand operands[DENSE_ROLE_COUNT];
} dense_job;

static inline bool dense_has(const dense_job *job, dense_role role)
{
    return job->operands[role].data || job->operands[role].pointers;
}

#endif
