/* Operations element by element, and sums over the last axis. */
#include "core/error.h"
#include "core/operand.h"
#include "ops/blas_call.h"

#include <stdlib.h>

/* Makes the longest of `axes` the members, and runs a job at each place of the others. */
static anyla_status run_members(call_site *site, routed_vector routed, axis_list *axes)
{
    vector_job *job = &routed.job;
    dense_operand *operands[BLAS_ROLES] = {&job->x, &job->y, &job->z};
    char *starts[BLAS_ROLES] = {job->x.data, job->y.data, job->z.data};
    batch_axis members = axes_take_longest(axes);
    job->count = members.length;
    for (int64_t place = 0; place < axes_places(axes); place++) {
        for (blas_role role = 0; role < BLAS_ROLES; role++) {
            if (!starts[role])
                continue;
            int64_t size = type_size(vector_type(job, role));
            operands[role]->data = starts[role] + axes_offset(axes, place, role) * size;
            operands[role]->member_stride = members.strides[role];
        }
        TRY(vector_dispatch(site, &routed));
    }
    return ANYLA_OK;
}

anyla_status run_elementwise(call_site *site, routed_vector first, axis_list *axes)
{
    while (axes_join(axes))
        continue;
    int inner = 0;
    for (int axis = 1; axis < axes->rank; axis++)
        if (llabs(axes->axes[axis].strides[BLAS_OUTPUT]) <
            llabs(axes->axes[inner].strides[BLAS_OUTPUT]))
            inner = axis;
    batch_axis row = axes->rank ? axes_take(axes, inner) : (batch_axis){1, {1, 1, 1}};
    vector_job *job = &first.job;
    job->length = row.length;
    job->x.row_stride = job->x.data ? row.strides[BLAS_FIRST] : 0;
    job->y.row_stride = job->y.data ? row.strides[BLAS_SECOND] : 0;
    job->z.row_stride = row.strides[BLAS_OUTPUT];
    return run_members(site, first, axes);
}

static routed_vector job_of(const blas_call *call, vector_operation operation)
{
    int32_t type = call->type;
    if (!type_is_floating(type))
        type = type == ANYLA_I32 ? ANYLA_F32 : ANYLA_F64;
    return (routed_vector){.job = {.operation = operation,
                                   .type = type,
                                   .alpha = call->values[BLAS_ALPHA],
                                   .beta = call->values[BLAS_BETA],
                                   .x = blas_operand(call, BLAS_FIRST),
                                   .y = blas_operand(call, BLAS_SECOND),
                                   .z = blas_operand(call, BLAS_OUTPUT)},
                           .staged = {call->staged[0], call->staged[1], call->staged[2]}};
}

static anyla_status run_sum(call_site *site, blas_call *call, routed_vector routed)
{
    routed.job.length = own_length(&call->arrays[BLAS_FIRST], 0);
    if (routed.job.length == 0) {
        routed.job = (vector_job){.operation = VECTOR_FILL,
                                  .type = vector_type(&routed.job, BLAS_OUTPUT),
                                  .z = routed.job.z};
        return run_elementwise(site, routed, &call->batch);
    }
    while (axes_join(&call->batch))
        continue;
    return run_members(site, routed, &call->batch);
}

/* A GPU can win only when it reads pinned arrays faster than the CPU's threads do. */
static call_cost cost_of(const blas_call *call)
{
    double bytes = 0;
    for (blas_role role = 0; role < BLAS_ROLES; role++)
        bytes += call->arrays[role].name ? view_bytes(call->arrays[role].view) : 0;
    return (call_cost){.kind = WORK_VECTOR,
                       .type = call->type,
                       .flops = bytes / (double)type_size(call->type),
                       .bytes = bytes,
                       .members = 1,
                       .order = 1,
                       .jobs = 1};
}

static anyla_status check_and_run(call_site *site, blas_call *call, vector_operation operation,
                                  bool conjugate)
{
    const blas_argument *x = &call->arrays[BLAS_FIRST];
    const blas_argument *y = &call->arrays[BLAS_SECOND];
    TRY(blas_check(call));
    if (operation == VECTOR_DOT && own_length(x, 0) != own_length(y, 0))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'x' has shape %s and 'y' has shape %s; their last axes must have one length",
                    SHAPE(x->view), SHAPE(y->view));
    site->copies_on_request = operation == VECTOR_COPY;
    if (operation != VECTOR_COPY && site->device == DEVICE_AUTO)
        site->cost = cost_of(call);
    TRY(blas_start(site, call));
    if (blas_is_empty(call))
        return ANYLA_OK;
    routed_vector routed = job_of(call, operation);
    if (conjugate && type_is_complex(call->type))
        routed.job.x.conjugate = !routed.job.x.conjugate;
    return x->own ? run_sum(site, call, routed) : run_elementwise(site, routed, &call->batch);
}

static anyla_status run(anyla_context *context, vector_operation operation, bool conjugate,
                        blas_call *call, const anyla_options *options)
{
    call_site site;
    TRY(site_open(&site, context, options));
    return site_close(&site, check_and_run(&site, call, operation, conjugate));
}

anyla_status anyla_add(anyla_context *context, const anyla_array *x, const anyla_array *y,
                       const anyla_array *z, const anyla_options *options)
{
    error_enter(__func__);
    blas_call call = {.arrays = {{"x", x, 0}, {"y", y, 0}, {"z", z, 0}},
                      .in_place = true,
                      .values = {{.real = 1}, {.real = 1}}};
    return run(context, VECTOR_COMBINE, false, &call, options);
}

anyla_status anyla_axpby(anyla_context *context, const anyla_array *alpha, const anyla_array *x,
                         const anyla_array *beta, const anyla_array *y, const anyla_array *z,
                         const anyla_options *options)
{
    error_enter(__func__);
    blas_call call = {.arrays = {{"x", x, 0}, {"y", y, 0}, {"z", z, 0}},
                      .scalars = {{"alpha", alpha, 0}, {"beta", beta, 0}},
                      .in_place = true};
    return run(context, VECTOR_COMBINE, false, &call, options);
}

anyla_status anyla_scale(anyla_context *context, const anyla_array *alpha, const anyla_array *x,
                         const anyla_array *z, const anyla_options *options)
{
    error_enter(__func__);
    blas_call call = {.arrays = {{"x", x, 0}, [BLAS_OUTPUT] = {"z", z, 0}},
                      .scalars = {{"alpha", alpha, 0}},
                      .in_place = true};
    return run(context, VECTOR_COMBINE, false, &call, options);
}

anyla_status anyla_copy(anyla_context *context, const anyla_array *x, const anyla_array *z,
                        const anyla_options *options)
{
    error_enter(__func__);
    blas_call call = {
        .arrays = {{"x", x, 0}, [BLAS_OUTPUT] = {"z", z, 0}}, .in_place = true, .any_type = true};
    return run(context, VECTOR_COPY, false, &call, options);
}

anyla_status anyla_fill(anyla_context *context, const anyla_array *value, const anyla_array *z,
                        const anyla_options *options)
{
    error_enter(__func__);
    blas_call call = {.arrays = {[BLAS_OUTPUT] = {"z", z, 0}}, .scalars = {{"value", value, 0}}};
    return run(context, VECTOR_FILL, false, &call, options);
}

anyla_status anyla_dot(anyla_context *context, const anyla_array *x, const anyla_array *y,
                       const anyla_array *result, const anyla_options *options)
{
    error_enter(__func__);
    blas_call call = {.arrays = {{"x", x, 1}, {"y", y, 1}, {"result", result, 0}}};
    return run(context, VECTOR_DOT, false, &call, options);
}

anyla_status anyla_dot_conjugate(anyla_context *context, const anyla_array *x, const anyla_array *y,
                                 const anyla_array *result, const anyla_options *options)
{
    error_enter(__func__);
    blas_call call = {.arrays = {{"x", x, 1}, {"y", y, 1}, {"result", result, 0}}};
    return run(context, VECTOR_DOT, true, &call, options);
}

anyla_status anyla_norm(anyla_context *context, const anyla_array *x, const anyla_array *result,
                        const anyla_options *options)
{
    error_enter(__func__);
    blas_call call = {.arrays = {{"x", x, 1}, [BLAS_OUTPUT] = {"result", result, 0}},
                      .real_output = true};
    return run(context, VECTOR_NORM, false, &call, options);
}
