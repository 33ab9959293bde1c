/* From a checked call to a batch: where each operand lives, its strides, and the empty cases. */
#include "ops/dense_call.h"

#include "core/error.h"
#include "ops/dense_batch.h"
#include "ops/dense_check.h"

/* The stride of an axis of length 1 may be anything. It is given its packed value, so that back
 * ends recognise the layout, and an output that is its input compares equal to it. */
dense_operand dense_operand_of(const dense_call *call, dense_role role, const anyla_array *view)
{
    const int64_t *shape = view->shape + batch_rank(view, role);
    const int64_t *strides = view->strides + batch_rank(view, role);
    dense_operand operand = {.data = view->data};
    if (dense_rank(role) > 0)
        operand.row_stride = shape[0] > 1 ? strides[0] : 1;
    if (dense_rank(role) < 2)
        return operand;
    operand.column_stride = shape[1] > 1 ? strides[1] : shape[0] * operand.row_stride;
    if (call->mirrored && role <= DENSE_FACTORS)
        operand = (dense_operand){.data = view->data,
                                  .row_stride = operand.column_stride,
                                  .column_stride = operand.row_stride};
    bool flagged = view->flags & ANYLA_CONJUGATE;
    operand.conjugate =
        type_is_complex(view->type) && flagged != (role == DENSE_A && call->conjugate);
    return operand;
}

dense_job dense_job_of(const call_site *site, const dense_call *call)
{
    return (dense_job){.operation = call->operation,
                       .transpose = call->transpose,
                       .pivoting = site->options.values[OPTION_PIVOTING] != PIVOTING_NONE};
}

anyla_status dense_admit_view(call_site *site, const dense_argument *argument, byte_range range,
                              uint8_t *route)
{
    const anyla_array *view = argument->view;
    site_operand operand = {argument->name, view->data, range, view->memory, view->type};
    anyla_memory kind = ANYLA_MEMORY_HOST;
    TRY(site_admit(site, &operand, &kind));
    *route = memory_is_host(kind) ? ROUTE_STAGED : ROUTE_DIRECT;
    return ANYLA_OK;
}

static anyla_status admit_operands(call_site *site, const dense_call *call,
                                   const byte_range ranges[], routed_job *routed)
{
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        const dense_argument *argument = &call->arguments[role];
        routed->job.operands[role].data = NULL;
        if (!ranges[role].end)
            continue;
        TRY(dense_admit_view(site, argument, ranges[role], &routed->routes[role]));
        routed->job.operands[role] = dense_operand_of(call, role, argument->view);
    }
    TRY(site_start(site));
    for (dense_role role = 0; role < DENSE_ROLE_COUNT && !site->queue; role++)
        routed->routes[role] = ROUTE_DIRECT;
    return ANYLA_OK;
}

static batch_axis axis_of(const dense_call *call, const dense_job *job, dense_role leader, int axis)
{
    batch_axis result = {.length = batch_length(call->arguments[leader].view, leader, axis)};
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++)
        if (dense_has(job, role))
            result.strides[role] = batch_stride(call->arguments[role].view, role, axis);
    return result;
}

static anyla_status run_batch(call_site *site, const dense_call *call, dense_batch *batch)
{
    const dense_job *job = &batch->first.job;
    bool solves = job->operation == DENSE_LU && call->arguments[DENSE_B].view;
    dense_role leader = leading_output(call);
    /* With nothing to solve for, what is asked about A is still answered. */
    if (!dense_has(job, DENSE_X)) {
        dense_batch_drop(batch, DENSE_B);
        dense_batch_drop(batch, DENSE_X);
        leader = solves ? DENSE_A : leader;
    }
    batch_axis shared[ANYLA_MAX_RANK];
    int shared_rank = 0;
    for (int axis = 0; axis < batch_rank(call->arguments[leader].view, leader); axis++) {
        batch_axis next = axis_of(call, job, leader, axis);
        if (next.length == 1)
            continue;
        if (solves && batch_length(call->arguments[DENSE_A].view, DENSE_A, axis) == 1)
            shared[shared_rank++] = next;
        else
            batch->axes[batch->rank++] = next;
    }
    return shared_rank ? dense_batch_solve_shared(site, batch, shared, shared_rank)
                       : dense_batch_run(site, batch);
}

static anyla_status check_and_run(call_site *site, const dense_call *call)
{
    dense_batch batch;
    batch.rank = 0;
    batch.first = (routed_job){.job = dense_job_of(site, call)};
    byte_range ranges[DENSE_ROLE_COUNT];
    TRY(dense_check(call, &batch.first.job, ranges));
    TRY(admit_operands(site, call, ranges, &batch.first));
    return dense_has_output(&batch.first.job) ? run_batch(site, call, &batch) : ANYLA_OK;
}

anyla_status dense_call_run(anyla_context *context, const dense_call *call,
                            const anyla_options *options)
{
    call_site site;
    TRY(site_open(&site, context, options));
    return site_close(&site, check_and_run(&site, call));
}
