/* A call on lists becomes one uniform job for each group of like members. With a single group the
 * caller's own tables and strides serve. With more, every operand gets a table in group order. */
#include "core/dense_roles.h"
#include "core/error.h"
#include "memory/dense_dispatch.h"
#include "ops/dense_check.h"
#include "ops/list_check.h"

#include <stdlib.h>

/* The job for a group, as if it began at the first member of every operand. */
static routed_job job_of(const dense_call *call, const routed_job *whole, const list_group *group)
{
    routed_job routed = *whole;
    dense_job *job = &routed.job;
    job->count = group->count;
    job->rows = group->shapes[DENSE_A].rows;
    job->columns = group->shapes[DENSE_A].columns;
    job->rhs_count = group->shapes[DENSE_X].columns;
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        const dense_argument *argument = &call->arguments[role];
        dense_operand *operand = &job->operands[role];
        if (dense_rows(job, role) == 0 || dense_columns(job, role) == 0) {
            routed_drop(&routed, role);
        } else if (argument->view) {
            *operand = dense_operand_of(call, role, argument->view);
            operand->member_stride = argument->view->shape[0] > 1 ? argument->view->strides[0] : 1;
        } else if (role <= DENSE_X && argument->list) {
            anyla_array view = list_view(argument->list, group->shapes[role], NULL);
            *operand = dense_operand_of(call, role, &view);
            operand->pointers = argument->list->pointers;
        }
    }
    return routed;
}

/* Fills a role's table in group order, and gives the route that the new table takes. */
static operand_route fill_table(const dense_argument *argument, operand_route route,
                                const int32_t *order, int64_t count, void **table)
{
    if (argument->view) {
        const anyla_array *view = argument->view;
        int64_t step = view->data ? view->strides[0] * type_size(view->type) : 0;
        for (int64_t i = 0; view->data && i < count; i++)
            table[i] = (char *)view->data + order[i] * step;
        return route == ROUTE_STAGED ? ROUTE_STAGED : ROUTE_TABLE;
    }
    void *const *entries = argument->list->pointers;
    for (int64_t i = 0; i < count; i++)
        table[i] = route == ROUTE_DIRECT ? (void *)&entries[order[i]] : entries[order[i]];
    return route == ROUTE_DIRECT ? ROUTE_INDIRECT_TABLE : route;
}

static void fill_tables(const dense_call *call, const int32_t *order, routed_job *whole,
                        void **storage, void **tables[DENSE_ROLE_COUNT])
{
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        const dense_argument *argument = &call->arguments[role];
        dense_role source = dense_source(&whole->job, role);
        const anyla_list *source_list = call->arguments[source].list;
        if (source != role && argument->list && source_list &&
            argument->list->pointers == source_list->pointers) {
            tables[role] = tables[source];
            whole->routes[role] = whole->routes[source];
        } else if (argument->list || (argument->view && dense_has(&whole->job, role))) {
            tables[role] = storage;
            storage += whole->job.count;
            whole->routes[role] =
                fill_table(argument, whole->routes[role], order, whole->job.count, tables[role]);
        }
    }
}

/* Without tables, the one group is the whole of each operand. `jobs` has room for every group. */
static anyla_status run_groups(call_site *site, const dense_call *call, const routed_job *whole,
                               const list_groups *groups, void **const tables[], routed_job *jobs)
{
    int32_t count = 0;
    for (int32_t i = 0; i < groups->count; i++) {
        routed_job routed = job_of(call, whole, &groups->groups[i]);
        for (dense_role role = 0; role < DENSE_ROLE_COUNT && tables; role++) {
            dense_operand *operand = &routed.job.operands[role];
            if (!dense_has(&routed.job, role))
                continue;
            operand->pointers = tables[role] + groups->groups[i].offset;
            operand->data = NULL;
            operand->member_stride = 0;
        }
        if (!dense_has_output(&routed.job))
            continue;
        if (dense_has(&routed.job, DENSE_A))
            jobs[count++] = routed;
        else
            TRY(dense_dispatch_unit(site, &routed));
    }
    return dense_dispatch_together(site, jobs, count);
}

static anyla_status run_mixed(call_site *site, const dense_call *call, routed_job *whole,
                              const list_groups *groups)
{
    size_t roles = 1;
    for (dense_role role = DENSE_A + 1; role < DENSE_ROLE_COUNT; role++)
        roles += call->arguments[role].list || call->arguments[role].view;
    size_t job_bytes = (size_t)groups->count * sizeof(routed_job);
    routed_job *jobs = malloc(job_bytes + roles * (size_t)whole->job.count * sizeof(void *));
    if (!jobs)
        return fail(ANYLA_ERROR_OUT_OF_MEMORY,
                    "the host ran out of memory while building tables of pointers");
    void **tables[DENSE_ROLE_COUNT] = {NULL};
    fill_tables(call, groups->order, whole, (void **)(jobs + groups->count), tables);
    anyla_status status = run_groups(site, call, whole, groups, tables, jobs);
    free(jobs);
    return status;
}

static anyla_status check_and_run(call_site *site, const dense_call *call, routed_job *whole,
                                  const byte_range ranges[], const list_groups *groups)
{
    TRY(list_check_groups(call, &whole->job, groups));
    TRY(list_admit(site, call, ranges, whole));
    for (int32_t i = 0; i < groups->count && site->device == DEVICE_AUTO; i++) {
        dense_job job = job_of(call, whole, &groups->groups[i]).job;
        dense_add_cost(&site->cost, &job, (double)job.count, (double)job.count);
    }
    TRY(site_start(site));
    if (whole->routes[DENSE_PIVOTS] == ROUTE_STAGED)
        TRY(dense_check_pivot_base(call, list_shape(call->arguments[DENSE_A].list, 0).rows));
    routed_job only;
    return groups->count > 1 ? run_mixed(site, call, whole, groups)
                             : run_groups(site, call, whole, groups, NULL, &only);
}

static anyla_status group_and_run(call_site *site, const dense_call *call)
{
    routed_job whole = {.job = dense_job_of(site, call)};
    byte_range ranges[DENSE_ROLE_COUNT];
    TRY(list_check_arguments(site, call, &whole.job, ranges));
    if (whole.job.count == 0)
        return site_start(site);
    list_groups groups;
    TRY(list_groups_make(call, (int32_t)whole.job.count, &groups));
    anyla_status status = check_and_run(site, call, &whole, ranges, &groups);
    list_groups_free(&groups);
    return status;
}

anyla_status list_call_run(anyla_context *context, const dense_call *call,
                           const anyla_options *options)
{
    call_site site;
    TRY(site_open(&site, context, options));
    return site_close(&site, group_and_run(&site, call));
}
