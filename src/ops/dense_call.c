/* From a checked call to a batch: where each operand lives, its strides, and the empty cases. */
#include "ops/dense_call.h"

#include "core/error.h"
#include "core/operand.h"
#include "ops/dense_batch.h"
#include "ops/dense_check.h"

dense_operand dense_operand_of(const dense_call *call, dense_role role, const anyla_array *view)
{
    const int64_t *shape = view->shape + batch_rank(view, role);
    const int64_t *strides = view->strides + batch_rank(view, role);
    dense_operand operand = {.data = view->data};
    if (dense_rank(role) > 0)
        operand.row_stride = shape[0] > 1 ? strides[0] : 1;
    if (dense_rank(role) < 2)
        return operand;
    operand.column_stride = strides[1];
    operand = operand_tidied(operand, shape[0], shape[1]);
    if (call->mirrored && role <= DENSE_FACTORS)
        operand = operand_transposed(operand);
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

void dense_add_cost(call_cost *cost, const dense_job *job, double matrices, double solutions)
{
    double order = job->rows < job->columns ? job->rows : job->columns;
    double elements = (double)job->rows * job->columns;
    double factoring = job->operation == DENSE_LU         ? (elements - order * order / 3) * order
                       : job->operation == DENSE_CHOLESKY ? elements * order / 3
                                                          : 0;
    double rhs_elements = solutions * job->rows * (double)job->rhs_count;
    double flops = matrices * factoring + 2 * rhs_elements * order;
    if (flops == 0)
        return;
    double moved = matrices * elements * (1 + dense_has(job, DENSE_FACTORS)) +
                   rhs_elements * (1 + dense_has(job, DENSE_B));
    cost->kind = WORK_FACTORING;
    cost->type = job->type;
    cost->flops += flops;
    cost->order += (order - cost->order) * flops / cost->flops;
    cost->bytes += moved * (double)type_size(job->type);
    cost->members += matrices > solutions ? matrices : solutions;
    cost->jobs++;
}

anyla_status dense_admit_view(call_site *site, const dense_argument *argument, byte_range range,
                              uint8_t *route)
{
    site_operand operand = site_operand_of(argument->name, argument->view, range);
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
    if (routed->routes[DENSE_PIVOTS] == ROUTE_STAGED)
        TRY(dense_check_pivot_base(call, routed->job.rows));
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
    axis_list shared;
    shared.rank = 0;
    for (int axis = 0; axis < batch_rank(call->arguments[leader].view, leader); axis++) {
        bool repeats = solves && batch_length(call->arguments[DENSE_A].view, DENSE_A, axis) == 1;
        axes_add(repeats ? &shared : &batch->list, axis_of(call, job, leader, axis));
    }
    return shared.rank ? dense_batch_solve_shared(site, batch, &shared)
                       : dense_batch_run(site, batch);
}

/* The members of a role, which broadcasting may make fewer than the call's. */
static double members_of(const dense_call *call, dense_role role)
{
    const anyla_array *view = call->arguments[role].view;
    double members = view ? 1 : 0;
    for (int axis = 0; view && axis < batch_rank(view, role); axis++)
        members *= (double)view->shape[axis];
    return members;
}

static anyla_status check_and_run(call_site *site, const dense_call *call)
{
    dense_batch batch;
    batch.list.rank = 0;
    batch.first = (routed_job){.job = dense_job_of(site, call)};
    byte_range ranges[DENSE_ROLE_COUNT];
    TRY(dense_check(call, &batch.first.job, ranges));
    if (site->device == DEVICE_AUTO)
        dense_add_cost(&site->cost, &batch.first.job, members_of(call, DENSE_A),
                       members_of(call, DENSE_X));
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
