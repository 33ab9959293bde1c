/* Cholesky. Back ends know only the lower triangle, so an upper one is mirrored by its strides.
 * If A = U^H U, then A^T = L L^H with L = U^T, which serves to factor; and A = L L^H with
 * L = conj(U^T), which serves to solve. */
#include "core/error.h"
#include "ops/dense_call.h"

static anyla_status set_triangle(dense_call *call, anyla_triangle triangle)
{
    call->mirrored = triangle == ANYLA_UPPER;
    call->conjugate = call->mirrored && call->operation == DENSE_CHOLESKY_SOLVE;
    if (call->mirrored || triangle == ANYLA_LOWER)
        return ANYLA_OK;
    return fail(ANYLA_ERROR_ARGUMENT,
                "'triangle' is %s; use ANYLA_LOWER ('L') or ANYLA_UPPER ('U')",
                letter((int)triangle).text);
}

anyla_status anyla_cholesky_factor(anyla_context *context, anyla_triangle triangle,
                                   const anyla_array *a, const anyla_array *factor,
                                   const anyla_array *info, const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {.operation = DENSE_CHOLESKY,
                       .arguments = {[DENSE_A] = {"a", .view = a},
                                     [DENSE_FACTORS] = {"factor", .view = factor},
                                     [DENSE_INFO] = {"info", .view = info}}};
    TRY(set_triangle(&call, triangle));
    return dense_call_run(context, &call, options);
}

anyla_status anyla_list_cholesky_factor(anyla_context *context, anyla_triangle triangle,
                                        const anyla_list *a, const anyla_list *factor,
                                        const anyla_array *info, const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {.operation = DENSE_CHOLESKY,
                       .arguments = {[DENSE_A] = {"a", .list = a},
                                     [DENSE_FACTORS] = {"factor", .list = factor},
                                     [DENSE_INFO] = {"info", .view = info}}};
    TRY(set_triangle(&call, triangle));
    return list_call_run(context, &call, options);
}

anyla_status anyla_cholesky_solve(anyla_context *context, anyla_triangle triangle,
                                  const anyla_array *factor, const anyla_array *b,
                                  const anyla_array *x, const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {.operation = DENSE_CHOLESKY_SOLVE,
                       .arguments = {[DENSE_A] = {"factor", .view = factor},
                                     [DENSE_B] = {"b", .view = b},
                                     [DENSE_X] = {"x", .view = x}}};
    TRY(set_triangle(&call, triangle));
    return dense_call_run(context, &call, options);
}

anyla_status anyla_list_cholesky_solve(anyla_context *context, anyla_triangle triangle,
                                       const anyla_list *factor, const anyla_list *b,
                                       const anyla_list *x, const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {.operation = DENSE_CHOLESKY_SOLVE,
                       .arguments = {[DENSE_A] = {"factor", .list = factor},
                                     [DENSE_B] = {"b", .list = b},
                                     [DENSE_X] = {"x", .list = x}}};
    TRY(set_triangle(&call, triangle));
    return list_call_run(context, &call, options);
}
