#include "ops/list_check.h"

#include "core/error.h"
#include "core/overlap.h"
#include "ops/dense_check.h"

#include <inttypes.h>

static anyla_status in_member(anyla_status status, int64_t member)
{
    if (status != ANYLA_OK)
        error_append(" (member %" PRId64 ", counting from 0)", member);
    return status;
}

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
            !list_member_bytes(list, group->shapes[role]))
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
        TRY(groups->count > 1 ? in_member(status, group->first_member) : status);
    }
    return ANYLA_OK;
}

/* One member of a list whose table is on the host. */
typedef struct member {
    const anyla_list *list;
    member_shape shape;
    void *data;
    byte_range range; /* empty for an empty member */
} member;

/* The state of a walk over the members of all host tables at once. */
typedef struct walk {
    const dense_call *call;
    const dense_job *job;
    const byte_range *ranges; /* of the views */
    bool readable[LIST_ROLES];
    unsigned routes_seen[LIST_ROLES];
    member current[LIST_ROLES];
} walk;

static bool members_clash(const member *first, const member *second, bool may_coincide)
{
    if (!ranges_meet(first->range, second->range) ||
        (may_coincide && first->list->pointers == second->list->pointers))
        return false;
    anyla_array first_view = list_view(first->list, first->shape, first->data);
    anyla_array second_view = list_view(second->list, second->shape, second->data);
    return !(may_coincide && views_coincide(&first_view, &second_view)) &&
           views_overlap(&first_view, first->range, &second_view, second->range);
}

static bool clashes_with_role(const walk *state, const member *next, dense_role role,
                              dense_role other)
{
    const anyla_array *view = state->call->arguments[other].view;
    if (!view)
        return other < role && other <= DENSE_X &&
               members_clash(next, &state->current[other], dense_source(state->job, role) == other);
    if (!ranges_meet(next->range, state->ranges[other]))
        return false;
    anyla_array next_view = list_view(next->list, next->shape, next->data);
    return views_overlap(&next_view, next->range, view, state->ranges[other]);
}

/* Comparing all pairs of members would cost more than the work. Comparing neighbours catches the
 * usual mistakes: a table filled with one pointer, or with too short a step. */
static anyla_status check_member_overlaps(const walk *state, const member *next, dense_role role)
{
    bool output = dense_is_output(state->job, role);
    if (output && members_clash(next, &state->current[role], false))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "a member of the output '%s' overlaps the one before it; give each memory of "
                    "its own",
                    state->call->arguments[role].name);
    for (dense_role other = 0; other < DENSE_ROLE_COUNT; other++)
        if (state->call->arguments[other].name && clashes_with_role(state, next, role, other) &&
            (output || dense_is_output(state->job, other)))
            return dense_refuse_overlap(state->call, state->job, role, other);
    return ANYLA_OK;
}

static anyla_status admit_member(call_site *site, walk *state, dense_role role, int64_t index)
{
    const char *name = state->call->arguments[role].name;
    const anyla_list *list = state->call->arguments[role].list;
    member next = {list, list_shape(list, index), ((void *const *)list->pointers)[index], {0, 0}};
    int64_t bytes = list_member_bytes(list, next.shape);
    if (bytes) {
        uintptr_t begin = (uintptr_t)next.data;
        next.range = (byte_range){begin, begin + (uintptr_t)bytes};
        if (!begin || begin & (uintptr_t)(type_size(real_type(list->type)) - 1) ||
            next.range.end < begin) {
            anyla_array view = list_view(list, next.shape, next.data);
            TRY(view_check(&view, name, false, &next.range));
        }
        site_operand operand = {name, next.data, next.range, ANYLA_MEMORY_DETECT, list->type};
        anyla_memory kind = ANYLA_MEMORY_HOST;
        TRY(site_admit(site, &operand, &kind));
        state->routes_seen[role] |= 1U << (memory_is_host(kind) ? ROUTE_STAGED : ROUTE_TABLE);
        if (site->device != DEVICE_CPU &&
            state->routes_seen[role] == (1U << ROUTE_STAGED | 1U << ROUTE_TABLE))
            return fail(ANYLA_ERROR_ARGUMENT,
                        "'%s' has members both on the host and on a GPU; keep one list's members "
                        "in one place",
                        name);
        TRY(check_member_overlaps(state, &next, role));
    }
    state->current[role] = next;
    return ANYLA_OK;
}

/* A table that only the device reads is taken on trust. */
static anyla_status admit_table(call_site *site, const dense_argument *argument, bool *readable)
{
    uintptr_t begin = (uintptr_t)argument->list->pointers;
    byte_range range = {begin, begin + (uintptr_t)argument->list->count * sizeof(void *)};
    anyla_memory kind = ANYLA_MEMORY_HOST;
    TRY(site_kind_of(site, argument->list->pointers, &kind));
    if (!memory_is_host(kind)) {
        site_operand table = {argument->name, argument->list->pointers, range, 0, 0};
        TRY(site_admit(site, &table, &kind));
    }
    *readable = memory_is_host(kind) || site->device == DEVICE_CPU;
    return ANYLA_OK;
}

anyla_status list_admit(call_site *site, const dense_call *call, const byte_range ranges[],
                        routed_job *routed)
{
    walk state = {.call = call, .job = &routed->job, .ranges = ranges};
    bool any_readable = false;
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        if (role <= DENSE_X && call->arguments[role].list) {
            TRY(admit_table(site, &call->arguments[role], &state.readable[role]));
            any_readable |= state.readable[role];
        } else if (ranges[role].end) {
            TRY(dense_admit_view(site, &call->arguments[role], ranges[role],
                                 &routed->routes[role]));
        }
    }
    for (int64_t index = 0; any_readable && index < routed->job.count; index++)
        for (dense_role role = 0; role <= DENSE_X; role++)
            if (state.readable[role])
                TRY(in_member(admit_member(site, &state, role, index), index));
    for (dense_role role = 0; role <= DENSE_X; role++)
        if (state.readable[role])
            routed->routes[role] =
                state.routes_seen[role] & 1U << ROUTE_STAGED ? ROUTE_STAGED : ROUTE_TABLE;
    return ANYLA_OK;
}
