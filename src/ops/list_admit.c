/* Where the members of a call on lists live, and whether they overlap. A GPU stands idle during
 * this walk, so the usual member costs only a few comparisons of ranges: it lies in the allocation
 * of the one before it, and meets nothing. Any other gets the checks that a view would. */
#include "core/error.h"
#include "core/overlap.h"
#include "ops/dense_check.h"
#include "ops/list_check.h"

/* The walk over one list whose table is on the host. */
typedef struct walker {
    dense_role role;
    const anyla_list *list;
    int64_t element_size;
    byte_range admitted; /* members within it need no admitting */
    unsigned routes_seen;
    dense_role rivals[DENSE_ROLE_COUNT]; /* what a member may not overlap */
    int rival_count;
} walker;

typedef struct walk {
    call_site *site;
    const dense_call *call;
    const dense_job *job;
    byte_range ranges[DENSE_ROLE_COUNT]; /* of each view, and of each list's latest member */
    walker walkers[LIST_ROLES];
    int walker_count;
} walk;

static anyla_array member_view(const anyla_list *list, int64_t index)
{
    return list_view(list, list_shape(list, index), ((void *const *)list->pointers)[index]);
}

/* A list that is its own rival is compared with its member before. Comparing all pairs would cost
 * more than the work, and this catches a table filled with one pointer, or too short a step. */
static anyla_status check_overlap(const walk *state, dense_role role, int64_t index,
                                  byte_range range, dense_role rival)
{
    const dense_argument *arguments = state->call->arguments;
    anyla_array view = member_view(arguments[role].list, index);
    anyla_array other = arguments[rival].view
                            ? *arguments[rival].view
                            : member_view(arguments[rival].list, index - (rival == role));
    bool in_place =
        rival != role && dense_source(state->job, role) == rival && views_coincide(&view, &other);
    if (in_place || !views_overlap(&view, range, &other, state->ranges[rival]))
        return ANYLA_OK;
    if (rival != role)
        return dense_refuse_overlap(state->call, state->job, role, rival);
    return fail(ANYLA_ERROR_ARGUMENT,
                "a member of the output '%s' overlaps the one before it; give each memory of its "
                "own",
                arguments[role].name);
}

static anyla_status admit_memory(const walk *state, walker *own, int64_t index)
{
    const char *name = state->call->arguments[own->role].name;
    anyla_array view = member_view(own->list, index);
    byte_range range;
    uint8_t route = ROUTE_DIRECT;
    TRY(view_check(&view, name, false, &range));
    TRY(dense_admit_view(state->site, &(dense_argument){name, .view = &view}, range, &route));
    own->admitted = site_surroundings(state->site, view.data);
    own->routes_seen |= 1U << route;
    if (state->site->device == DEVICE_CPU || own->routes_seen == 1U << route)
        return ANYLA_OK;
    return fail(ANYLA_ERROR_ARGUMENT,
                "'%s' has members both on the host and on a GPU; keep one list's members in one "
                "place",
                name);
}

static inline anyla_status admit_member(walk *state, walker *own, int64_t index)
{
    const anyla_list *list = own->list;
    uintptr_t begin = (uintptr_t)((void *const *)list->pointers)[index];
    int64_t bytes = list_member_span(list, list_shape(list, index)) * own->element_size;
    byte_range range = {0, 0};
    if (bytes) {
        range = (byte_range){begin, begin + (uintptr_t)bytes};
        if (begin < own->admitted.begin || range.end > own->admitted.end || range.end < begin ||
            begin & (uintptr_t)(own->element_size - 1))
            TRY(admit_memory(state, own, index));
    }
    for (int i = 0; i < own->rival_count; i++)
        if (ranges_meet(range, state->ranges[own->rivals[i]]))
            TRY(check_overlap(state, own->role, index, range, own->rivals[i]));
    state->ranges[own->role] = range;
    return ANYLA_OK;
}

/* The output that has this input's table, and so its members; otherwise the role itself. */
static dense_role stand_in(const walk *state, dense_role role)
{
    const dense_argument *arguments = state->call->arguments;
    for (dense_role output = role + 1; output <= DENSE_X; output++)
        if (arguments[output].list && dense_source(state->job, output) == role &&
            arguments[output].list->pointers == arguments[role].list->pointers)
            return output;
    return role;
}

static void add_walker(walk *state, dense_role role)
{
    const anyla_list *list = state->call->arguments[role].list;
    walker *own = &state->walkers[state->walker_count++];
    *own = (walker){.role = role, .list = list, .element_size = type_size(list->type)};
    bool output = dense_is_output(state->job, role);
    for (int i = 0; i < state->walker_count; i++)
        if (output || dense_is_output(state->job, state->walkers[i].role))
            own->rivals[own->rival_count++] = state->walkers[i].role;
    for (dense_role other = 0; other < DENSE_ROLE_COUNT; other++)
        if (state->call->arguments[other].view && (output || dense_is_output(state->job, other)))
            own->rivals[own->rival_count++] = other;
}

/* A table that only the device reads is taken on trust. */
static anyla_status admit_table(walk *state, dense_role role)
{
    const dense_argument *argument = &state->call->arguments[role];
    uintptr_t begin = (uintptr_t)argument->list->pointers;
    byte_range range = {begin, begin + (uintptr_t)argument->list->count * sizeof(void *)};
    anyla_memory kind = ANYLA_MEMORY_HOST;
    TRY(site_kind_of(state->site, argument->list->pointers, &kind));
    if (!memory_is_host(kind)) {
        site_operand table = {argument->name, argument->list->pointers, range, 0, 0};
        TRY(site_admit(state->site, &table, &kind));
    }
    if ((memory_is_host(kind) || state->site->device == DEVICE_CPU) &&
        stand_in(state, role) == role)
        add_walker(state, role);
    return ANYLA_OK;
}

anyla_status list_admit(call_site *site, const dense_call *call, const byte_range ranges[],
                        routed_job *routed)
{
    walk state = {.site = site, .call = call, .job = &routed->job};
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        state.ranges[role] = ranges[role];
        if (call->arguments[role].list)
            TRY(admit_table(&state, role));
        else if (ranges[role].end)
            TRY(dense_admit_view(site, &call->arguments[role], ranges[role],
                                 &routed->routes[role]));
    }
    for (int64_t index = 0; state.walker_count && index < routed->job.count; index++) {
        for (int i = 0; i < state.walker_count; i++) {
            anyla_status status = admit_member(&state, &state.walkers[i], index);
            if (status != ANYLA_OK)
                return list_in_member(status, index);
        }
    }
    for (int i = 0; i < state.walker_count; i++)
        routed->routes[state.walkers[i].role] =
            state.walkers[i].routes_seen & 1U << ROUTE_STAGED ? ROUTE_STAGED : ROUTE_TABLE;
    for (dense_role role = 0; role <= DENSE_X; role++)
        if (call->arguments[role].list)
            routed->routes[role] = routed->routes[stand_in(&state, role)];
    return ANYLA_OK;
}
