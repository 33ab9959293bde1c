// The set-up of multigrid: a thread for each item, sums by CUB, and transposition.
#include "core/multigrid_items.h"
#include "kernels.cuh"

#include <cub/device/device_scan.cuh>

#include <utility>

namespace anyla::sparse {
namespace {

template <int Operation> __global__ void items_kernel(const __grid_constant__ multigrid_job job)
{
    const int64_t item = thread_in_grid();
    double given = 0;
    if (item < job.count)
        given = multigrid_item(&job, static_cast<multigrid_operation>(Operation),
                               static_cast<int32_t>(item));
    if (!job.largest)
        return;
#pragma unroll
    for (int distance = 16; distance > 0; distance /= 2)
        given = fmax(given, __shfl_xor_sync(all_lanes, given, distance));
    if (lane_index() == 0)
        find_greatest(job.largest, given);
}

template <int... Operations>
void run_items(Launcher &launch, const multigrid_job &job,
               std::integer_sequence<int, Operations...>)
{
    void (*const kernels[])(multigrid_job) = {items_kernel<Operations>...};
    launch(kernels[job.operation], blocks_for_threads(job.count), setup_threads, 0, job);
}

// The last offset is written apart, since some releases of CUB count in 32 bits.
__global__ void keep_last_kernel(int64_t *offsets, int count)
{
    offsets[count] = offsets[count - 1];
}

__global__ void add_last_kernel(int64_t *offsets, int count)
{
    offsets[count] += offsets[count - 1];
}

size_t scan_bytes(int count)
{
    size_t bytes = 0;
    int64_t *const none = nullptr;
    cub::DeviceScan::ExclusiveSum(nullptr, bytes, none, none, count);
    return bytes;
}

void sum_up(Launcher &launch, int64_t *offsets, int count, void *workspace)
{
    size_t bytes = scan_bytes(count);
    launch(keep_last_kernel, 1, 1, 0, offsets, count);
    if (launch.admits(sum_up))
        launch.error = cub::DeviceScan::ExclusiveSum(workspace, bytes, offsets, offsets, count,
                                                     launch.gpu.stream);
    launch(add_last_kernel, 1, 1, 0, offsets, count);
}

// Entries are first dealt to their columns in whatever order they come. Each then finds its place
// by counting those before it, which its warp reads together, so the result has no trace of that
// order. The columns of a prolongator have tens or hundreds of entries.
struct Transposition {
    unsigned *filled;
    int *dealt;
    char *scan;
};

Transposition plan_transposition(Arena &arena, const multigrid_job &job)
{
    return {arena.take<unsigned>(job.columns), arena.take<int>(job.entries),
            arena.take<char>(static_cast<int64_t>(scan_bytes(job.columns)))};
}

__global__ void count_columns_kernel(const __grid_constant__ multigrid_job job)
{
    const int64_t entry = thread_in_grid();
    if (entry < job.entries)
        find_more(job.c.offsets + job.a.columns[entry], 1);
}

__global__ void deal_kernel(const __grid_constant__ multigrid_job job, Transposition plan)
{
    const int64_t row = thread_in_grid();
    if (row >= job.count)
        return;
    for (int64_t entry = job.a.offsets[row]; entry < job.a.offsets[row + 1]; entry++) {
        const int column = job.a.columns[entry];
        plan.dealt[job.c.offsets[column] + atomicAdd(plan.filled + column, 1)] =
            static_cast<int>(row);
    }
}

__global__ void place_kernel(const __grid_constant__ multigrid_job job, Transposition plan)
{
    const int64_t column = thread_in_grid() / 32;
    if (column >= job.columns)
        return;
    const int64_t first = job.c.offsets[column];
    const int length = static_cast<int>(job.c.offsets[column + 1] - first);
    const int *const dealt = plan.dealt + first;
    for (int i = lane_index(); i < length; i += 32) {
        const int row = dealt[i];
        int place = 0;
#pragma unroll 8
        for (int k = 0; k < length; k++)
            place += dealt[k] < row;
        int64_t entry = job.a.offsets[row];
        while (job.a.columns[entry] != column)
            entry++;
        job.c.columns[first + place] = row;
        multigrid_put(&job, job.c.values, first + place, multigrid_get(&job, job.a.values, entry));
    }
}

void clear(Launcher &launch, void *data, size_t bytes)
{
    if (launch.error == cudaSuccess)
        launch.error = cudaMemsetAsync(data, 0, bytes, launch.gpu.stream);
}

void transpose(Launcher &launch, const multigrid_job &job, void *workspace)
{
    Arena arena = {workspace};
    const Transposition plan = plan_transposition(arena, job);
    clear(launch, job.c.offsets, job.columns * sizeof *job.c.offsets);
    clear(launch, plan.filled, job.columns * sizeof *plan.filled);
    launch(count_columns_kernel, blocks_for_threads(job.entries), setup_threads, 0, job);
    sum_up(launch, job.c.offsets, job.columns, plan.scan);
    launch(deal_kernel, blocks_for_threads(job.count), setup_threads, 0, job, plan);
    launch(place_kernel, blocks_for_threads(int64_t{32} * job.columns), setup_threads, 0, job,
           plan);
}

} // namespace

size_t multigrid_workspace(const multigrid_job &job)
{
    Arena arena = {};
    if (job.operation == MULTIGRID_TRANSPOSE)
        plan_transposition(arena, job);
    return job.operation == MULTIGRID_SUM_UP ? scan_bytes(job.count) : arena.bytes;
}

void run_multigrid(Launcher &launch, const multigrid_job &job, void *workspace)
{
    int version = 0;
    if (launch.admits(run_multigrid))
        launch.error = cub::PtxVersion(version); // as in load_sort
    if (job.operation < MULTIGRID_SUM_UP)
        run_items(launch, job, std::make_integer_sequence<int, MULTIGRID_SUM_UP>());
    else if (job.operation == MULTIGRID_SUM_UP)
        sum_up(launch, job.c.offsets, job.count, workspace);
    else if (job.operation == MULTIGRID_TRANSPOSE)
        transpose(launch, job, workspace);
    else
        multiply_matrices(launch, job);
}

} // namespace anyla::sparse
