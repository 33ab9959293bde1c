#include "ops/list_check.h"

#include "core/error.h"
#include "ops/dense_check.h"

#include <inttypes.h>

static anyla_status check_list(call_site *site, const dense_call *call, const dense_job *job,
                               dense_role role)
{
    const char *name = call->arguments[role].name;
    const anyla_list *list = call->arguments[role].list;
    TRY(list_check(list, name, dense_is_output(job, role)));
    TRY(dense_check_type(call, job, role, list->type));
    if (list->count != job->count)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' has %" PRId64 " members, but '%s' has %" PRId64 "; lists do not "
                    "broadcast, but an input's table may repeat a pointer",
                    name, list->count, call->arguments[DENSE_A].name, job->count);
    const int32_t *sizes[] = {list->member_rows, list->member_columns, list->member_leading};
    for (int i = 0; i < 3; i++) {
        anyla_memory kind = ANYLA_MEMORY_HOST;
        if (sizes[i] && list->count)
            TRY(site_kind_of(site, sizes[i], &kind));
        if (kind == ANYLA_MEMORY_DEVICE)
            return fail(ANYLA_ERROR_ARGUMENT,
                        "the sizes of the members of '%s' are in device memory; keep them on the "
                        "host",
                        name);
    }
    return ANYLA_OK;
}

static anyla_status check_view(const dense_call *call, const dense_job *job, dense_role role,
                               byte_range *range)
{
    const char *name = call->arguments[role].name;
    const anyla_array *view = call->arguments[role].view;
    TRY(view_check(view, name, dense_is_output(job, role), range));
    TRY(dense_check_type(call, job, role, view->type));
    if (view->rank == dense_rank(role) + 1 && view->shape[0] == job->count)
        return ANYLA_OK;
    return fail(ANYLA_ERROR_ARGUMENT,
                "'%s' has shape %s, but must have shape (%" PRId64 "%s), for the members of '%s'",
                name, tuple(view->shape, view->rank).text, job->count,
                dense_rank(role) ? ", n" : "", call->arguments[DENSE_A].name);
}

anyla_status list_check_arguments(call_site *site, const dense_call *call, dense_job *job,
                                  byte_range ranges[DENSE_ROLE_COUNT])
{
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        const dense_argument *argument = &call->arguments[role];
        ranges[role] = (byte_range){0, 0};
        if (argument->list && role == DENSE_A) {
            job->type = argument->list->type;
            job->count = argument->list->count;
        }
        if (argument->list) {
            TRY(check_list(site, call, job, role));
            job->operands[role].data = (void *)argument->list->pointers;
        } else if (argument->view) {
            TRY(check_view(call, job, role, &ranges[role]));
            job->operands[role].data = argument->view->data;
        } else if (argument->name) {
            TRY(dense_check_absent(call, job, role));
        }
    }
    return dense_check_overlaps(call, job, ranges);
}

/* Two lists with one table have the same members. */
static anyla_status check_shared_table(const dense_call *call, const dense_job *job,
                                       const list_group *group, dense_role role)
{
    const anyla_list *list = call->arguments[role].list;
    for (dense_role other = 0; other < role; other++) {
        const anyla_list *other_list = call->arguments[other].list;
        if (!other_list || other_list->pointers != list->pointers ||
            !(dense_is_output(job, role) || dense_is_output(job, other)) ||
            !list_member_span(list, group->shapes[role]))
            continue;
        anyla_array first = list_view(list, group->shapes[role], NULL);
        anyla_array second = list_view(other_list, group->shapes[other], NULL);
        if (dense_source(job, role) != other || !views_coincide(&first, &second))
            return dense_refuse_overlap(call, job, role, other);
    }
    return ANYLA_OK;
}

static anyla_status check_group(const dense_call *call, const dense_job *job,
                                const list_group *group)
{
    const char *a_name = call->arguments[DENSE_A].name;
    member_shape a = group->shapes[DENSE_A];
    for (dense_role role = 0; role <= DENSE_X; role++) {
        const dense_argument *argument = &call->arguments[role];
        if (!argument->list)
            continue;
        member_shape shape = group->shapes[role];
        TRY(list_check_shape(argument->list, argument->name, shape));
        if (a.rows != a.columns && !call->rectangular)
            return fail(ANYLA_ERROR_ARGUMENT, "'%s' is %d x %d; it must be square", a_name, a.rows,
                        a.columns);
        dense_role model = role == DENSE_B ? DENSE_A : dense_source(job, role);
        int32_t columns = role == DENSE_B ? shape.columns : group->shapes[model].columns;
        if (shape.rows != a.rows || shape.columns != columns)
            return fail(ANYLA_ERROR_ARGUMENT, "'%s' is %d x %d, but must be %d x %d to match '%s'",
                        argument->name, shape.rows, shape.columns, a.rows, columns,
                        call->arguments[model].name);
        TRY(check_shared_table(call, job, group, role));
    }
    const dense_argument *pivots = &call->arguments[DENSE_PIVOTS];
    int32_t steps = a.rows < a.columns ? a.rows : a.columns;
    if (pivots->view && pivots->view->shape[1] < steps)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' has shape %s, but '%s' is %d x %d; make room for %d pivots a member",
                    pivots->name, tuple(pivots->view->shape, 2).text, a_name, a.rows, a.columns,
                    steps);
    return ANYLA_OK;
}

anyla_status list_check_groups(const dense_call *call, const dense_job *job,
                               const list_groups *groups)
{
    for (int32_t i = 0; i < groups->count; i++) {
        const list_group *group = &groups->groups[i];
        anyla_status status = check_group(call, job, group);
        TRY(groups->count > 1 ? list_in_member(status, group->first_member) : status);
    }
    return ANYLA_OK;
}
