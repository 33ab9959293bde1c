#include "cpu/product_forms.h"

#include "core/error.h"
#include "core/view.h"
#include "cpu/arithmetic.h"
#include "cpu/blas.h"

/* Members that share A are one product with more columns, if those are evenly spaced. */
static bool join_columns(product_job *job)
{
    if (job->a.member_stride != 0)
        return false;
    if (job->columns == 1) {
        job->b.column_stride = job->b.member_stride;
        job->c.column_stride = job->c.member_stride;
    } else if (job->b.member_stride != job->columns * job->b.column_stride ||
               job->c.member_stride != job->columns * job->c.column_stride) {
        return false;
    }
    job->columns *= job->count;
    job->count = 1;
    return true;
}

product_job joined_product(const product_job *job)
{
    product_job joined = *job;
    if (job->count == 1 || join_columns(&joined))
        return joined;
    joined = transposed_product(job);
    return join_columns(&joined) ? joined : *job;
}

/* Vector jobs over the two axes of C with the smallest strides. */
anyla_status scale_result(const product_job *job, int threads)
{
    struct axis {
        int64_t length;
        int64_t stride;
    } axes[3] = {{job->rows, job->c.row_stride},
                 {job->columns, job->c.column_stride},
                 {job->count, job->c.member_stride}};
    for (int step = 0; step < 3; step++) {
        struct axis *pair = &axes[step % 2];
        if (pair[0].length == 1 ||
            (pair[1].length > 1 && distance(pair[1].stride) < distance(pair[0].stride))) {
            const struct axis first = pair[0];
            pair[0] = pair[1];
            pair[1] = first;
        }
    }
    if (axes[2].stride == axes[1].length * axes[1].stride) {
        axes[1].length *= axes[2].length;
        axes[2].length = 1;
    }
    vector_job scale = {.operation = VECTOR_COMBINE,
                        .type = job->type,
                        .count = axes[1].length,
                        .length = axes[0].length,
                        .alpha = job->beta,
                        .z = {.member_stride = axes[1].stride, .row_stride = axes[0].stride}};
    for (int64_t i = 0; i < axes[2].length; i++) {
        scale.z.data = (char *)job->c.data + i * axes[2].stride * type_size(job->type);
        scale.x = scale.z;
        TRY(cpu_vector(&scale, threads));
    }
    return ANYLA_OK;
}
