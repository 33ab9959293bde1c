/* Matrix times matrix, and matrix times vector as the same with one column. */
#include "core/error.h"
#include "core/operand.h"
#include "ops/blas_call.h"

#include <inttypes.h>
#include <math.h>

enum { SMALLEST_FOLDED = 64 }; /* below it, batches have kernels of their own */

static int64_t columns_of(const blas_argument *argument)
{
    return argument->own == 2 ? own_length(argument, 1) : 1;
}

static anyla_status read_sizes(const blas_call *call, product_job *job)
{
    const blas_argument *a = &call->arrays[BLAS_FIRST];
    const blas_argument *b = &call->arrays[BLAS_SECOND];
    const blas_argument *c = &call->arrays[BLAS_OUTPUT];
    *job = (product_job){.type = call->type,
                         .rows = own_length(a, 0),
                         .columns = columns_of(b),
                         .depth = own_length(a, 1)};
    if (own_length(b, 0) != job->depth)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'a', of shape %s, has %" PRId64 " columns, but '%s', of shape %s, has %" PRId64
                    " %s; they must be equal, and anyla_transposed turns a view",
                    SHAPE(a->view), job->depth, b->name, SHAPE(b->view), own_length(b, 0),
                    b->own == 2 ? "rows" : "elements");
    if (own_length(c, 0) != job->rows || columns_of(c) != job->columns)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' has shape %s, but must end in %s to hold the product of 'a', of shape "
                    "%s, and '%s', of shape %s",
                    c->name, SHAPE(c->view),
                    tuple((int64_t[]){job->rows, job->columns}, c->own).text, SHAPE(a->view),
                    b->name, SHAPE(b->view));
    return ANYLA_OK;
}

static call_cost cost_of(const blas_call *call, const product_job *job)
{
    double rows = (double)job->rows;
    double columns = (double)job->columns;
    double depth = (double)job->depth;
    double c_bytes = view_bytes(call->arrays[BLAS_OUTPUT].view);
    double members = c_bytes / fmax(rows * columns * (double)type_size(job->type), 1);
    return (call_cost){.kind = WORK_PRODUCT,
                       .type = job->type,
                       .flops = 2 * members * rows * columns * depth,
                       .bytes = view_bytes(call->arrays[BLAS_FIRST].view) +
                                view_bytes(call->arrays[BLAS_SECOND].view) + c_bytes,
                       .members = members,
                       .order = fmin(fmin(rows, columns), depth),
                       .jobs = 1};
}

/* C = beta C */
static anyla_status scale_output(call_site *site, blas_call *call, const product_job *product)
{
    if (scalar_is(product->beta, 1))
        return ANYLA_OK;
    axis_list *axes = &call->batch;
    axes_add(axes, (batch_axis){product->rows, {[BLAS_OUTPUT] = product->c.row_stride}});
    axes_add(axes, (batch_axis){product->columns, {[BLAS_OUTPUT] = product->c.column_stride}});
    bool clears = scalar_is(product->beta, 0);
    for (batch_axis *axis = axes->axes; axis < axes->axes + axes->rank; axis++) {
        axis->strides[BLAS_FIRST] = clears ? 0 : axis->strides[BLAS_OUTPUT];
        axis->strides[BLAS_SECOND] = 0;
    }
    bool staged = call->staged[BLAS_OUTPUT];
    routed_vector routed = {.job = {.operation = clears ? VECTOR_FILL : VECTOR_COMBINE,
                                    .type = product->type,
                                    .alpha = product->beta,
                                    .x.data = clears ? NULL : product->c.data,
                                    .z.data = product->c.data},
                            .staged = {staged && !clears, false, staged}};
    return run_elementwise(site, routed, axes);
}

/* Turns an axis along which A repeats into more columns. `second` is the role that B had when the
 * axes were listed. */
static bool fold_into_columns(product_job *job, axis_list *axes, blas_role second)
{
    if (job->rows < SMALLEST_FOLDED || job->depth < SMALLEST_FOLDED)
        return false;
    for (int axis = 0; axis < axes->rank; axis++) {
        const int64_t *strides = axes->axes[axis].strides;
        if (strides[second == BLAS_SECOND ? BLAS_FIRST : BLAS_SECOND] != 0)
            continue;
        if (job->columns == 1) {
            job->b.column_stride = strides[second];
            job->c.column_stride = strides[BLAS_OUTPUT];
        } else if (strides[second] != job->columns * job->b.column_stride ||
                   strides[BLAS_OUTPUT] != job->columns * job->c.column_stride) {
            continue;
        }
        job->columns *= axes_take(axes, axis).length;
        return true;
    }
    return false;
}

static bool fold_into_rows(routed_product *routed, axis_list *axes)
{
    routed_product transposed = product_transposed(routed);
    if (!fold_into_columns(&transposed.job, axes, BLAS_FIRST))
        return false;
    *routed = product_transposed(&transposed);
    return true;
}

static anyla_status run_batch(call_site *site, routed_product routed, axis_list *axes)
{
    product_job *job = &routed.job;
    while (axes_join(axes) || fold_into_columns(job, axes, BLAS_SECOND) ||
           (axes->rank && fold_into_rows(&routed, axes)))
        continue;
    dense_operand *operands[BLAS_ROLES] = {&job->a, &job->b, &job->c};
    char *starts[BLAS_ROLES] = {job->a.data, job->b.data, job->c.data};
    batch_axis members = axes_take_longest(axes);
    if (members.length == 1)
        members = (batch_axis){
            1, {job->rows * job->depth, job->depth * job->columns, job->rows * job->columns}};
    job->count = members.length;
    for (int64_t place = 0; place < axes_places(axes); place++) {
        for (blas_role role = 0; role < BLAS_ROLES; role++) {
            operands[role]->data =
                starts[role] + axes_offset(axes, place, role) * type_size(job->type);
            operands[role]->member_stride = members.strides[role];
        }
        TRY(product_dispatch(site, &routed));
    }
    return ANYLA_OK;
}

static anyla_status check_and_run(call_site *site, blas_call *call)
{
    routed_product routed;
    product_job *job = &routed.job;
    TRY(blas_check(call));
    TRY(read_sizes(call, job));
    site->cost = cost_of(call, job);
    TRY(blas_start(site, call));
    if (blas_is_empty(call))
        return ANYLA_OK;
    job->alpha = call->values[BLAS_ALPHA];
    job->beta = call->values[BLAS_BETA];
    job->a = blas_operand(call, BLAS_FIRST);
    job->b = blas_operand(call, BLAS_SECOND);
    job->c = blas_operand(call, BLAS_OUTPUT);
    for (blas_role role = 0; role < BLAS_ROLES; role++)
        routed.staged[role] = call->staged[role];
    if (job->depth == 0 || scalar_is(job->alpha, 0))
        return scale_output(site, call, job);
    return run_batch(site, routed, &call->batch);
}

static anyla_status run(anyla_context *context, const anyla_array *alpha, const anyla_array *beta,
                        blas_call *call, const anyla_options *options)
{
    call->scalars[BLAS_ALPHA] = (blas_argument){alpha ? "alpha" : NULL, alpha, 0};
    call->scalars[BLAS_BETA] = (blas_argument){beta ? "beta" : NULL, beta, 0};
    call->values[BLAS_ALPHA].real = 1;
    call_site site;
    TRY(site_open(&site, context, options));
    return site_close(&site, check_and_run(&site, call));
}

anyla_status anyla_gemm(anyla_context *context, const anyla_array *alpha, const anyla_array *a,
                        const anyla_array *b, const anyla_array *beta, const anyla_array *c,
                        const anyla_options *options)
{
    error_enter(__func__);
    blas_call call = {.arrays = {{"a", a, 2}, {"b", b, 2}, {"c", c, 2}}};
    return run(context, alpha, beta, &call, options);
}

anyla_status anyla_gemv(anyla_context *context, const anyla_array *alpha, const anyla_array *a,
                        const anyla_array *x, const anyla_array *beta, const anyla_array *y,
                        const anyla_options *options)
{
    error_enter(__func__);
    blas_call call = {.arrays = {{"a", a, 2}, {"x", x, 1}, {"y", y, 1}}};
    return run(context, alpha, beta, &call, options);
}
