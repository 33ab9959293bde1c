// The plugin's table for sparse matrices: gives a job its type, and routes it to a kernel family.
#include "cuda/by_type.cuh"
#include "cuda/queue.h"
#include "kernels.cuh"

namespace anyla {
namespace {

using namespace sparse;

__global__ void clear_kernel(sparse_findings *findings)
{
    *findings = {SPARSE_NONE, SPARSE_NONE, SPARSE_NONE, SPARSE_NONE, 0, 0, 0, 0, 0};
}

size_t storage_bytes(const sparse_stored *matrix)
{
    Arena arena = {};
    with_type(matrix->type, [&](auto zero) { slices_in<decltype(zero)>(arena, *matrix); });
    return arena.bytes;
}

size_t workspace_of(backend_queue *, const sparse_job *job)
{
    if (job->operation == SPARSE_SORT)
        return sort_workspace(*job);
    if (job->operation != SPARSE_PRODUCT && job->operation != SPARSE_RELAX)
        return 0;
    return with_type(job->matrix.type, [&](auto zero) { return job->matrix.pieces * sizeof zero; });
}

anyla_status run(backend_queue *queue, const sparse_job *job, void *workspace)
{
    Launcher launch = {*queue->gpu};
    with_type(job->matrix.type, [&](auto zero) {
        using T = decltype(zero);
        switch (job->operation) {
        case SPARSE_CLEAR:
            load_sort(launch);
            return launch(clear_kernel, 1, 1, 0, job->findings);
        case SPARSE_SORT:
            return sort(launch, *job, workspace);
        case SPARSE_PACK:
            return pack<T>(launch, *job);
        case SPARSE_PRODUCT:
        case SPARSE_RELAX:
            return multiply<T>(launch, *job, workspace);
        default:
            return run_on_entries<T>(launch, *job);
        }
    });
    return check(launch.error, "launching a sparse kernel");
}

size_t krylov_scratch(backend_queue *queue, const krylov_job *job)
{
    return with_type(job->type,
                     [&](auto zero) { return program_scratch<decltype(zero)>(*queue->gpu, *job); });
}

anyla_status krylov_run(backend_queue *queue, const krylov_job *job)
{
    Launcher launch = {*queue->gpu};
    with_type(job->type, [&](auto zero) { run_program<decltype(zero)>(launch, *job); });
    return check(launch.error, "launching a Krylov method");
}

size_t multigrid_bytes(backend_queue *, const multigrid_job *job)
{
    return multigrid_workspace(*job);
}

anyla_status multigrid_run(backend_queue *queue, const multigrid_job *job, void *workspace)
{
    Launcher launch = {*queue->gpu};
    run_multigrid(launch, *job, workspace);
    return check(launch.error, "launching the set-up of multigrid");
}

} // namespace

const sparse_backend sparse_table = {storage_bytes, workspace_of,    run,           krylov_scratch,
                                     krylov_run,    multigrid_bytes, multigrid_run, can_wait};

} // namespace anyla
