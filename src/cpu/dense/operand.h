/* Finding a member's data in a job, and what the job asks of a solve. */
#ifndef ANYLA_CPU_DENSE_OPERAND_H
#define ANYLA_CPU_DENSE_OPERAND_H

#include "core/dense_job.h"
#include "cpu/simd/variant.h"

static inline void *member_address(const dense_operand *operand, int64_t member,
                                   int64_t element_bytes)
{
    if (operand->pointers)
        return operand->pointers[member];
    return (char *)operand->data + member * operand->member_stride * element_bytes;
}

static inline scalar *member_scalars(const dense_job *job, dense_role role, int64_t member)
{
    return member_address(&job->operands[role], member, sizeof(scalar));
}

static inline real *member_reals(const dense_job *job, dense_role role, int64_t member)
{
    return member_address(&job->operands[role], member, sizeof(real));
}

static inline int32_t *member_integers(const dense_job *job, dense_role role, int64_t member)
{
    return member_address(&job->operands[role], member, sizeof(int32_t));
}

/* One member of an operand. */
typedef struct matrix_view {
    scalar *data;
    int64_t row_stride;
    int64_t column_stride;
    bool conjugate;
} matrix_view;

static inline matrix_view member_view(const dense_job *job, dense_role role, int64_t member)
{
    const dense_operand *operand = &job->operands[role];
    return (matrix_view){member_scalars(job, role, member), operand->row_stride,
                         operand->column_stride, operand->conjugate};
}

/* The part of a view that starts at (row, column). */
static inline matrix_view view_from(matrix_view view, int64_t row, int64_t column)
{
    view.data += row * view.row_stride + column * view.column_stride;
    return view;
}

static inline matrix_view transposed_view(matrix_view view)
{
    return (matrix_view){view.data, view.column_stride, view.row_stride, view.conjugate};
}

static inline matrix_view adjoint_view(matrix_view view)
{
    return (matrix_view){view.data, view.column_stride, view.row_stride, !view.conjugate};
}

/* Whether all members are the same data, or there is none. */
static inline bool is_shared(const dense_job *job, dense_role role)
{
    return !job->operands[role].pointers && job->operands[role].member_stride == 0;
}

static inline bool is_factorization(const dense_job *job)
{
    return job->operation == DENSE_LU || job->operation == DENSE_CHOLESKY;
}

static inline bool swaps_rows(const dense_job *job)
{
    return job->operation == DENSE_LU ? job->pivoting : dense_has(job, DENSE_PIVOTS);
}

/* The row, from 0, that the caller's pivots swap with row k. */
static inline int64_t given_pivot(const dense_job *job, const int32_t *pivots, int64_t k)
{
    int64_t row = pivots[k * job->operands[DENSE_PIVOTS].row_stride];
    return row >= 1 && row <= job->rows ? row - 1 : k;
}

static inline int32_t given_info(const dense_job *job, int64_t member)
{
    return dense_has(job, DENSE_INFO) ? *member_integers(job, DENSE_INFO, member) : 0;
}

/* Every solve is a sweep down a lower triangle and then up an upper one. For a transposed solve
 * they are the triangles of the transposed factors, and the swaps come last instead of first. */
typedef enum solve_form { SOLVE_LU, SOLVE_LU_TRANSPOSED, SOLVE_CHOLESKY } solve_form;

static inline solve_form form_of(const dense_job *job)
{
    if (job->operation == DENSE_CHOLESKY_SOLVE)
        return SOLVE_CHOLESKY;
    return job->operation == DENSE_LU_SOLVE && job->transpose ? SOLVE_LU_TRANSPOSED : SOLVE_LU;
}

typedef enum direction { DOWN = 1, UP = -1 } direction;

static inline bool has_unit_diagonal(solve_form form, direction way)
{
    return form == (way == DOWN ? SOLVE_LU : SOLVE_LU_TRANSPOSED);
}

/* A permutation, built up swap by swap: row i is now at places[i], and `order` is the inverse. */
static inline void start_permutation(int32_t *places, int32_t *order, int64_t rows)
{
    for (int64_t i = 0; i < rows; i++) {
        places[i] = (int32_t)i;
        order[i] = (int32_t)i;
    }
}

static inline void permute(int32_t *places, int32_t *order, int64_t row, int64_t other_row)
{
    int32_t rising = order[other_row];
    int32_t sinking = order[row];
    order[row] = rising;
    order[other_row] = sinking;
    places[rising] = (int32_t)row;
    places[sinking] = (int32_t)other_row;
}

#endif
