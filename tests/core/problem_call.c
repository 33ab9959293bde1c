#include "problem.h"

#include <stddef.h>

static anyla_transpose transpose_of(int operation)
{
    return operation == LU_SOLVE ? ANYLA_NO_TRANSPOSE : ANYLA_CONJUGATE_TRANSPOSE;
}

static anyla_triangle triangle_of(int operation)
{
    return operation == CHOLESKY_LOWER || operation == CHOLESKY_SOLVE_LOWER ? ANYLA_LOWER
                                                                            : ANYLA_UPPER;
}

anyla_status call_on_views(anyla_context *context, int operation, const anyla_array *views)
{
    switch (operation) {
    case LU_FACTOR:
        return anyla_lu_factor(context, &views[A], &views[FACTORS], &views[PIVOTS], &views[INFO],
                               NULL);
    case LU_SOLVE:
    case LU_SOLVE_ADJOINT:
        return anyla_lu_solve(context, transpose_of(operation), &views[A], &views[PIVOTS],
                              &views[B], &views[X], NULL);
    case SOLVE:
        return anyla_solve(context, &views[A], &views[B], &views[X], &views[INFO], NULL);
    case FACTOR_AND_SOLVE:
        return anyla_factor_and_solve(context, &views[A], &views[B], &views[X], &views[FACTORS],
                                      &views[PIVOTS], &views[RCOND], &views[INFO], NULL);
    case INVERSE:
        return anyla_inverse(context, &views[A], &views[FACTORS], &views[INFO], NULL);
    case DETERMINANT:
        return anyla_determinant(context, &views[A], &views[VALUE], NULL);
    case LOG_DETERMINANT:
        return anyla_log_determinant(context, &views[A], &views[VALUE], &views[LOGARITHM], NULL);
    case RECIPROCAL_CONDITION:
        return anyla_reciprocal_condition(context, &views[A], &views[RCOND], NULL);
    case CHOLESKY_LOWER:
    case CHOLESKY_UPPER:
        return anyla_cholesky_factor(context, triangle_of(operation), &views[A], &views[FACTORS],
                                     &views[INFO], NULL);
    default:
        return anyla_cholesky_solve(context, triangle_of(operation), &views[A], &views[B],
                                    &views[X], NULL);
    }
}

anyla_status call_on_lists(anyla_context *context, int operation, const anyla_list *lists,
                           const anyla_array *views)
{
    switch (operation) {
    case LU_FACTOR:
        return anyla_list_lu_factor(context, &lists[A], &lists[FACTORS], &views[PIVOTS],
                                    &views[INFO], NULL);
    case LU_SOLVE:
    case LU_SOLVE_ADJOINT:
        return anyla_list_lu_solve(context, transpose_of(operation), &lists[A], &views[PIVOTS],
                                   &lists[B], &lists[X], NULL);
    case SOLVE:
        return anyla_list_solve(context, &lists[A], &lists[B], &lists[X], &views[INFO], NULL);
    case FACTOR_AND_SOLVE:
        return anyla_list_factor_and_solve(context, &lists[A], &lists[B], &lists[X],
                                           &lists[FACTORS], &views[PIVOTS], &views[RCOND],
                                           &views[INFO], NULL);
    case INVERSE:
        return anyla_list_inverse(context, &lists[A], &lists[FACTORS], &views[INFO], NULL);
    case DETERMINANT:
        return anyla_list_determinant(context, &lists[A], &views[VALUE], NULL);
    case LOG_DETERMINANT:
        return anyla_list_log_determinant(context, &lists[A], &views[VALUE], &views[LOGARITHM],
                                          NULL);
    case RECIPROCAL_CONDITION:
        return anyla_list_reciprocal_condition(context, &lists[A], &views[RCOND], NULL);
    case CHOLESKY_LOWER:
    case CHOLESKY_UPPER:
        return anyla_list_cholesky_factor(context, triangle_of(operation), &lists[A],
                                          &lists[FACTORS], &views[INFO], NULL);
    default:
        return anyla_list_cholesky_solve(context, triangle_of(operation), &lists[A], &lists[B],
                                         &lists[X], NULL);
    }
}
