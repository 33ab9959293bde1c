/* The LU family. All but the solve from factors are one operation, asked for different results. */
#include "core/error.h"
#include "ops/dense_call.h"

anyla_status anyla_lu_factor(anyla_context *context, const anyla_array *a, const anyla_array *lu,
                             const anyla_array *pivots, const anyla_array *info,
                             const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {
        .operation = DENSE_LU,
        .rectangular = true,
        .arguments = {[DENSE_A] = {"a", .view = a},
                      [DENSE_FACTORS] = {"lu", .view = lu},
                      [DENSE_PIVOTS] = {"pivots", .view = pivots, .needed = REQUIRED_WITH_PIVOTING},
                      [DENSE_INFO] = {"info", .view = info}}};
    return dense_call_run(context, &call, options);
}

anyla_status anyla_list_lu_factor(anyla_context *context, const anyla_list *a, const anyla_list *lu,
                                  const anyla_array *pivots, const anyla_array *info,
                                  const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {
        .operation = DENSE_LU,
        .rectangular = true,
        .arguments = {[DENSE_A] = {"a", .list = a},
                      [DENSE_FACTORS] = {"lu", .list = lu},
                      [DENSE_PIVOTS] = {"pivots", .view = pivots, .needed = REQUIRED_WITH_PIVOTING},
                      [DENSE_INFO] = {"info", .view = info}}};
    return list_call_run(context, &call, options);
}

static anyla_status set_transpose(dense_call *call, anyla_transpose transpose)
{
    call->transpose = transpose != ANYLA_NO_TRANSPOSE;
    call->conjugate = transpose == ANYLA_CONJUGATE_TRANSPOSE;
    if (!call->transpose || call->conjugate || transpose == ANYLA_TRANSPOSE)
        return ANYLA_OK;
    return fail(ANYLA_ERROR_ARGUMENT,
                "'transpose' is %s; use ANYLA_NO_TRANSPOSE ('N'), ANYLA_TRANSPOSE ('T') or "
                "ANYLA_CONJUGATE_TRANSPOSE ('C')",
                letter((int)transpose).text);
}

anyla_status anyla_lu_solve(anyla_context *context, anyla_transpose transpose,
                            const anyla_array *lu, const anyla_array *pivots, const anyla_array *b,
                            const anyla_array *x, const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {
        .operation = DENSE_LU_SOLVE,
        .arguments = {[DENSE_A] = {"lu", .view = lu},
                      [DENSE_PIVOTS] = {"pivots", .view = pivots, .needed = REQUIRED_WITH_PIVOTING},
                      [DENSE_B] = {"b", .view = b},
                      [DENSE_X] = {"x", .view = x}}};
    TRY(set_transpose(&call, transpose));
    return dense_call_run(context, &call, options);
}

anyla_status anyla_list_lu_solve(anyla_context *context, anyla_transpose transpose,
                                 const anyla_list *lu, const anyla_array *pivots,
                                 const anyla_list *b, const anyla_list *x,
                                 const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {
        .operation = DENSE_LU_SOLVE,
        .arguments = {[DENSE_A] = {"lu", .list = lu},
                      [DENSE_PIVOTS] = {"pivots", .view = pivots, .needed = REQUIRED_WITH_PIVOTING},
                      [DENSE_B] = {"b", .list = b},
                      [DENSE_X] = {"x", .list = x}}};
    TRY(set_transpose(&call, transpose));
    return list_call_run(context, &call, options);
}

anyla_status anyla_solve(anyla_context *context, const anyla_array *a, const anyla_array *b,
                         const anyla_array *x, const anyla_array *info,
                         const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {.operation = DENSE_LU,
                       .arguments = {[DENSE_A] = {"a", .view = a},
                                     [DENSE_B] = {"b", .view = b},
                                     [DENSE_X] = {"x", .view = x},
                                     [DENSE_INFO] = {"info", .view = info}}};
    return dense_call_run(context, &call, options);
}

anyla_status anyla_list_solve(anyla_context *context, const anyla_list *a, const anyla_list *b,
                              const anyla_list *x, const anyla_array *info,
                              const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {.operation = DENSE_LU,
                       .arguments = {[DENSE_A] = {"a", .list = a},
                                     [DENSE_B] = {"b", .list = b},
                                     [DENSE_X] = {"x", .list = x},
                                     [DENSE_INFO] = {"info", .view = info}}};
    return list_call_run(context, &call, options);
}

anyla_status anyla_factor_and_solve(anyla_context *context, const anyla_array *a,
                                    const anyla_array *b, const anyla_array *x,
                                    const anyla_array *lu, const anyla_array *pivots,
                                    const anyla_array *rcond, const anyla_array *info,
                                    const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {
        .operation = DENSE_LU,
        .arguments = {[DENSE_A] = {"a", .view = a},
                      [DENSE_B] = {"b", .view = b},
                      [DENSE_X] = {"x", .view = x},
                      [DENSE_FACTORS] = {"lu", .view = lu, .needed = OPTIONAL},
                      [DENSE_PIVOTS] = {"pivots", .view = pivots, .needed = OPTIONAL},
                      [DENSE_RCOND] = {"rcond", .view = rcond, .needed = OPTIONAL},
                      [DENSE_INFO] = {"info", .view = info}}};
    return dense_call_run(context, &call, options);
}

anyla_status anyla_list_factor_and_solve(anyla_context *context, const anyla_list *a,
                                         const anyla_list *b, const anyla_list *x,
                                         const anyla_list *lu, const anyla_array *pivots,
                                         const anyla_array *rcond, const anyla_array *info,
                                         const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {
        .operation = DENSE_LU,
        .arguments = {[DENSE_A] = {"a", .list = a},
                      [DENSE_B] = {"b", .list = b},
                      [DENSE_X] = {"x", .list = x},
                      [DENSE_FACTORS] = {"lu", .list = lu, .needed = OPTIONAL},
                      [DENSE_PIVOTS] = {"pivots", .view = pivots, .needed = OPTIONAL},
                      [DENSE_RCOND] = {"rcond", .view = rcond, .needed = OPTIONAL},
                      [DENSE_INFO] = {"info", .view = info}}};
    return list_call_run(context, &call, options);
}

anyla_status anyla_inverse(anyla_context *context, const anyla_array *a, const anyla_array *inverse,
                           const anyla_array *info, const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {.operation = DENSE_LU,
                       .arguments = {[DENSE_A] = {"a", .view = a},
                                     [DENSE_X] = {"inverse", .view = inverse},
                                     [DENSE_INFO] = {"info", .view = info}}};
    return dense_call_run(context, &call, options);
}

anyla_status anyla_list_inverse(anyla_context *context, const anyla_list *a,
                                const anyla_list *inverse, const anyla_array *info,
                                const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {.operation = DENSE_LU,
                       .arguments = {[DENSE_A] = {"a", .list = a},
                                     [DENSE_X] = {"inverse", .list = inverse},
                                     [DENSE_INFO] = {"info", .view = info}}};
    return list_call_run(context, &call, options);
}

anyla_status anyla_determinant(anyla_context *context, const anyla_array *a,
                               const anyla_array *determinant, const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {.operation = DENSE_LU,
                       .arguments = {[DENSE_A] = {"a", .view = a},
                                     [DENSE_DETERMINANT] = {"determinant", .view = determinant}}};
    return dense_call_run(context, &call, options);
}

anyla_status anyla_list_determinant(anyla_context *context, const anyla_list *a,
                                    const anyla_array *determinant, const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {.operation = DENSE_LU,
                       .arguments = {[DENSE_A] = {"a", .list = a},
                                     [DENSE_DETERMINANT] = {"determinant", .view = determinant}}};
    return list_call_run(context, &call, options);
}

anyla_status anyla_log_determinant(anyla_context *context, const anyla_array *a,
                                   const anyla_array *sign, const anyla_array *log_magnitude,
                                   const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {
        .operation = DENSE_LU,
        .arguments = {[DENSE_A] = {"a", .view = a},
                      [DENSE_SIGN] = {"sign", .view = sign},
                      [DENSE_LOG_MAGNITUDE] = {"log_magnitude", .view = log_magnitude}}};
    return dense_call_run(context, &call, options);
}

anyla_status anyla_list_log_determinant(anyla_context *context, const anyla_list *a,
                                        const anyla_array *sign, const anyla_array *log_magnitude,
                                        const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {
        .operation = DENSE_LU,
        .arguments = {[DENSE_A] = {"a", .list = a},
                      [DENSE_SIGN] = {"sign", .view = sign},
                      [DENSE_LOG_MAGNITUDE] = {"log_magnitude", .view = log_magnitude}}};
    return list_call_run(context, &call, options);
}

anyla_status anyla_reciprocal_condition(anyla_context *context, const anyla_array *a,
                                        const anyla_array *rcond, const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {
        .operation = DENSE_LU,
        .arguments = {[DENSE_A] = {"a", .view = a}, [DENSE_RCOND] = {"rcond", .view = rcond}}};
    return dense_call_run(context, &call, options);
}

anyla_status anyla_list_reciprocal_condition(anyla_context *context, const anyla_list *a,
                                             const anyla_array *rcond, const anyla_options *options)
{
    error_enter(__func__);
    dense_call call = {
        .operation = DENSE_LU,
        .arguments = {[DENSE_A] = {"a", .list = a}, [DENSE_RCOND] = {"rcond", .view = rcond}}};
    return list_call_run(context, &call, options);
}
