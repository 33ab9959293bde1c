#include "ops/dense_batch.h"

#include "core/dense_roles.h"
#include "core/error.h"
#include "memory/buffers.h"
#include "memory/dense_dispatch.h"

void dense_batch_drop(dense_batch *batch, dense_role role)
{
    routed_drop(&batch->first, role);
    for (int axis = 0; axis < batch->list.rank; axis++)
        batch->list.axes[axis].strides[role] = 0;
}

/* Turns one axis along which the factors repeat into more right-hand sides. Staged ones are left
 * apart, so that they can still be cut into pieces, and each piece is folded. */
static bool fold_axis(dense_batch *batch)
{
    dense_job *job = &batch->first.job;
    if ((job->operation != DENSE_LU_SOLVE && job->operation != DENSE_CHOLESKY_SOLVE) ||
        batch->first.routes[DENSE_B] != ROUTE_DIRECT ||
        batch->first.routes[DENSE_X] != ROUTE_DIRECT)
        return false;
    for (int axis = 0; axis < batch->list.rank; axis++) {
        const int64_t *strides = batch->list.axes[axis].strides;
        int64_t length = batch->list.axes[axis].length;
        if (strides[DENSE_A] || strides[DENSE_PIVOTS] || strides[DENSE_INFO] ||
            !dense_fold_solves(job, length, strides[DENSE_B], strides[DENSE_X]))
            continue;
        axes_take(&batch->list, axis);
        return true;
    }
    return false;
}

/* Makes the longest axis the members of `first`. Returns the number of jobs that the rest span. */
static int64_t collapse(dense_batch *batch)
{
    while (axes_join(&batch->list) || fold_axis(batch))
        continue;
    batch_axis members = axes_take_longest(&batch->list);
    dense_job *job = &batch->first.job;
    job->count = members.length;
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++)
        if (dense_has(job, role))
            job->operands[role].member_stride =
                job->count > 1 ? members.strides[role]
                               : dense_rows(job, role) * dense_columns(job, role);
    return axes_places(&batch->list);
}

static routed_job job_at(const dense_batch *batch, int64_t index)
{
    routed_job routed = batch->first;
    for (dense_role role = 0; role < DENSE_ROLE_COUNT && index > 0; role++) {
        dense_operand *operand = &routed.job.operands[role];
        if (operand->data)
            operand->data = (char *)operand->data + axes_offset(&batch->list, index, role) *
                                                        type_size(dense_type(&routed.job, role));
    }
    return routed;
}

anyla_status dense_batch_run(call_site *site, dense_batch *batch)
{
    int64_t jobs = collapse(batch);
    bool empty = batch->first.job.rows == 0 || batch->first.job.columns == 0;
    for (int64_t index = 0; index < jobs; index++) {
        routed_job routed = job_at(batch, index);
        TRY(empty ? dense_dispatch_unit(site, &routed) : dense_dispatch(site, &routed));
    }
    return ANYLA_OK;
}

/* The bytes that one member needs for the factors and pivots that the caller does not keep. */
static size_t carried_bytes(const dense_job *job)
{
    size_t n = (size_t)job->rows;
    return (dense_has(job, DENSE_FACTORS) ? 0 : n * n * (size_t)type_size(job->type)) +
           (dense_has(job, DENSE_PIVOTS) ? 0 : n * sizeof(int32_t));
}

static void place_carried(dense_job *job, char *carry)
{
    int64_t n = job->rows;
    if (!dense_has(job, DENSE_FACTORS)) {
        job->operands[DENSE_FACTORS] = (dense_operand){
            .data = carry, .member_stride = n * n, .row_stride = 1, .column_stride = n};
        carry += job->count * n * n * type_size(job->type);
    }
    if (!dense_has(job, DENSE_PIVOTS))
        job->operands[DENSE_PIVOTS] =
            (dense_operand){.data = carry, .member_stride = n, .row_stride = 1};
}

static anyla_status factor_then_solve(call_site *site, const routed_job *whole,
                                      const axis_list *shared)
{
    routed_job factor = *whole;
    routed_drop(&factor, DENSE_B);
    routed_drop(&factor, DENSE_X);
    TRY(dense_dispatch(site, &factor));

    dense_batch solve = {.first = *whole, .list = *shared};
    dense_job *job = &solve.first.job;
    job->operation = DENSE_LU_SOLVE;
    job->operands[DENSE_A] = job->operands[DENSE_FACTORS];
    solve.first.routes[DENSE_A] = solve.first.routes[DENSE_FACTORS];
    routed_drop(&solve.first, DENSE_FACTORS);
    routed_drop(&solve.first, DENSE_RCOND);
    if (job->count > 1) {
        batch_axis *own = &solve.list.axes[solve.list.rank++];
        own->length = job->count;
        for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++)
            own->strides[role] = job->operands[role].member_stride;
    }
    return dense_batch_run(site, &solve);
}

anyla_status dense_batch_solve_shared(call_site *site, dense_batch *batch, const axis_list *shared)
{
    int64_t jobs = collapse(batch);
    int64_t count = batch->first.job.count;
    int64_t size = count;
    size_t member_bytes = carried_bytes(&batch->first.job);
    void *carry = NULL;
    if (member_bytes) {
        int64_t fits = (int64_t)(site_carry_cap(site) / member_bytes);
        if (fits < count)
            size = fits > 0 ? fits : 1;
        TRY(site_carry(site, (size_t)size * member_bytes, &carry));
    }
    for (int64_t index = 0; index < jobs; index++) {
        for (int64_t first = 0; first < count; first += size) {
            routed_job whole = job_at(batch, index);
            routed_job piece = dense_piece_of(&whole, first, size);
            place_carried(&piece.job, carry);
            TRY(factor_then_solve(site, &piece, shared));
        }
    }
    return ANYLA_OK;
}
