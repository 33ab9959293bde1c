#include "ops/dense_check.h"

#include "core/error.h"
#include "core/overlap.h"

#include <inttypes.h>

anyla_status dense_check_absent(const dense_call *call, const dense_job *job, dense_role role)
{
    const dense_argument *argument = &call->arguments[role];
    if (argument->needed == REQUIRED)
        return fail(ANYLA_ERROR_ARGUMENT, "'%s' is null; pass the address of its view or list",
                    argument->name);
    if (argument->needed == REQUIRED_WITH_PIVOTING && job->pivoting)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' is null; pass an i32 view, or set the option \"pivoting\" to \"none\"",
                    argument->name);
    return ANYLA_OK;
}

static anyla_status check_rank(const dense_argument *argument, dense_role role)
{
    if (argument->view->rank >= dense_rank(role))
        return ANYLA_OK;
    const char *form = role == DENSE_PIVOTS ? "(..., n)" : "(..., rows, columns)";
    if (role == DENSE_B || role == DENSE_X)
        form = "(..., n, k), with k = 1 for a single right-hand side";
    return fail(ANYLA_ERROR_ARGUMENT, "'%s' has rank %d, but needs at least %d: its shape is %s",
                argument->name, argument->view->rank, dense_rank(role), form);
}

/* Takes the job's type and sizes from A, and the number of right-hand sides from B. */
static anyla_status read_sizes(const dense_call *call, dense_job *job)
{
    const char *name = call->arguments[DENSE_A].name;
    const anyla_array *a = call->arguments[DENSE_A].view;
    int64_t rows = a->shape[a->rank - 2];
    int64_t columns = a->shape[a->rank - 1];
    if (rows != columns && !call->rectangular)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' has shape %s, so its matrices are %" PRId64 " x %" PRId64
                    "; they must be square",
                    name, SHAPE(a), rows, columns);
    if (rows > INT32_MAX || columns > INT32_MAX)
        return fail(
            ANYLA_ERROR_ARGUMENT,
            "'%s' has shape %s, which is too large: a matrix has at most %d rows and columns", name,
            SHAPE(a), INT32_MAX);
    job->type = a->type;
    job->rows = (int32_t)rows;
    job->columns = (int32_t)columns;
    const anyla_array *b = call->arguments[DENSE_B].view;
    if (call->arguments[DENSE_X].view)
        job->rhs_count = b ? b->shape[b->rank - 1] : rows;
    return ANYLA_OK;
}

anyla_status dense_check_type(const dense_call *call, const dense_job *job, dense_role role,
                              int32_t type)
{
    const char *name = call->arguments[role].name;
    int32_t wanted = dense_type(job, role);
    if (role == DENSE_A)
        TRY(view_check_floating(name, type));
    if (type == wanted)
        return ANYLA_OK;
    if (wanted == ANYLA_I32)
        return fail(ANYLA_ERROR_ARGUMENT, "'%s' has type %s, but must be i32 (int32_t)", name,
                    anyla_type_name(type));
    return view_refuse_type(name, type, wanted, call->arguments[DENSE_A].name, job->type);
}

/* Says what shape `role` must have: the batch axes of `model`, and then its own. */
static anyla_status refuse_shape(const dense_call *call, const dense_job *job, dense_role role,
                                 dense_role model)
{
    const anyla_array *model_view = call->arguments[model].view;
    int64_t shape[ANYLA_MAX_RANK + 2];
    int rank = batch_rank(model_view, model);
    for (int axis = 0; axis < rank; axis++)
        shape[axis] = model_view->shape[axis];
    shape[rank] = dense_rows(job, role);
    shape[rank + 1] = dense_columns(job, role);
    rank = rank + dense_rank(role) < ANYLA_MAX_RANK ? rank + dense_rank(role) : ANYLA_MAX_RANK;
    return fail(ANYLA_ERROR_ARGUMENT,
                "'%s' has shape %s, but must have shape %s to match '%s', of shape %s",
                call->arguments[role].name, SHAPE(call->arguments[role].view),
                tuple(shape, rank).text, call->arguments[model].name, SHAPE(model_view));
}

static anyla_status check_member_shape(const dense_call *call, const dense_job *job,
                                       dense_role role)
{
    const anyla_array *view = call->arguments[role].view;
    const int64_t *member = view->shape + batch_rank(view, role);
    if ((dense_rank(role) < 1 || member[0] == dense_rows(job, role)) &&
        (dense_rank(role) < 2 || member[1] == dense_columns(job, role)))
        return ANYLA_OK;
    if (role != DENSE_B)
        return refuse_shape(call, job, role,
                            dense_source(job, role) == DENSE_B ? DENSE_B : DENSE_A);
    return fail(ANYLA_ERROR_ARGUMENT,
                "'%s' has shape %s, with %" PRId64 " rows, but '%s', of shape %s, has %d; "
                "right-hand sides are always (..., n, k)",
                call->arguments[role].name, SHAPE(view), member[0], call->arguments[DENSE_A].name,
                SHAPE(call->arguments[DENSE_A].view), job->rows);
}

static bool batch_fits(const dense_call *call, dense_role role, dense_role model, bool broadcast)
{
    return view_batch_fits(call->arguments[role].view, dense_rank(role),
                           call->arguments[model].view, dense_rank(model), broadcast);
}

static anyla_status check_batch_shapes(const dense_call *call, const dense_job *job)
{
    dense_role leader = leading_output(call);
    const anyla_array *leading = call->arguments[leader].view;
    if (!leading)
        return ANYLA_OK;
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        const dense_argument *argument = &call->arguments[role];
        if (!argument->view || dense_is_output(job, role) || batch_fits(call, role, leader, true))
            continue;
        return fail(ANYLA_ERROR_ARGUMENT,
                    "the batch of '%s', of shape %s, does not match that of '%s', of shape %s; "
                    "each batch axis of an input must have the output's length, or length 1",
                    argument->name, SHAPE(argument->view), call->arguments[leader].name,
                    SHAPE(leading));
    }
    /* What a solve says about A has A's own batch shape. */
    dense_role model = call->arguments[DENSE_B].view ? DENSE_A : leader;
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++)
        if (call->arguments[role].view && dense_is_output(job, role) && role != leader &&
            !batch_fits(call, role, model, false))
            return refuse_shape(call, job, role, model);
    return ANYLA_OK;
}

anyla_status dense_refuse_overlap(const dense_call *call, const dense_job *job, dense_role first,
                                  dense_role second)
{
    dense_role output = dense_is_output(job, first) ? first : second;
    dense_role other = output == first ? second : first;
    return view_refuse_overlap(call->arguments[output].name, call->arguments[other].name,
                               dense_source(job, output) == other);
}

anyla_status dense_check_overlaps(const dense_call *call, const dense_job *job,
                                  const byte_range ranges[])
{
    for (dense_role role = 1; role < DENSE_ROLE_COUNT; role++) {
        for (dense_role other = 0; other < role && ranges[role].end; other++) {
            if (!ranges_meet(ranges[role], ranges[other]) ||
                !(dense_is_output(job, role) || dense_is_output(job, other)))
                continue;
            const anyla_array *view = call->arguments[role].view;
            const anyla_array *other_view = call->arguments[other].view;
            bool in_place = dense_source(job, role) == other && views_coincide(view, other_view);
            if (!in_place && views_overlap(view, ranges[role], other_view, ranges[other]))
                return dense_refuse_overlap(call, job, role, other);
        }
    }
    return ANYLA_OK;
}

anyla_status dense_check(const dense_call *call, dense_job *job,
                         byte_range ranges[DENSE_ROLE_COUNT])
{
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        const dense_argument *argument = &call->arguments[role];
        ranges[role] = (byte_range){0, 0};
        if (argument->view) {
            TRY(view_check(argument->view, argument->name, dense_is_output(job, role),
                           &ranges[role]));
            TRY(check_rank(argument, role));
            job->operands[role].data = argument->view->data;
        } else if (argument->name) {
            TRY(dense_check_absent(call, job, role));
        }
    }
    TRY(read_sizes(call, job));
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        if (!call->arguments[role].view)
            continue;
        TRY(dense_check_type(call, job, role, call->arguments[role].view->type));
        TRY(check_member_shape(call, job, role));
    }
    TRY(check_batch_shapes(call, job));
    return dense_check_overlaps(call, job, ranges);
}

/* Counted from 1, the last pivot is n. Reading every member's would slow the smallest solves. */
anyla_status dense_check_pivot_base(const dense_call *call, int64_t n)
{
    const anyla_array *view = call->arguments[DENSE_PIVOTS].view;
    if (call->operation != DENSE_LU_SOLVE || !view || n == 0)
        return ANYLA_OK;
    const int32_t *pivots = view->data;
    for (int64_t i = n - 1; i >= 0; i--) {
        int32_t pivot = pivots[i * view->strides[view->rank - 1]];
        if (pivot < i || pivot >= n)
            return ANYLA_OK;
    }
    return fail(ANYLA_ERROR_ARGUMENT,
                "'pivots' seem to count from 0, as SciPy's do; add 1, so that they are LAPACK's");
}
