// LU of a tall panel in the registers of a cluster of blocks, on GPUs that have clusters.
//
// This is what lets a few large matrices use more than a few multiprocessors. A thread holds 256
// bytes of rows, read straight from global memory and written straight to their final places. The
// two exchanges across the cluster in each step are what limits it.
#include "cluster_team.cuh"
#include "elimination.cuh"
#include "kernels.cuh"
#include "tuning.cuh"

namespace anyla {
namespace {

constexpr int most_threads = ClusterScratch::most_threads;
constexpr int most_blocks = ClusterScratch::most_blocks;

// The columns of a panel when a thread has R rows of it.
template <class T, int R> constexpr int columns_at = (sizeof(T) == 16 ? 16 : 32) / R;

template <class T, int R>
__global__ void __launch_bounds__(most_threads)
    cluster_panel_kernel([[maybe_unused]] const __grid_constant__ Task<T> task)
{
#if __CUDA_ARCH__ >= 900
    constexpr int C = columns_at<T, R>;
    using Team = ClusterTeam<T, most_blocks * most_threads * R>;
    using Tag = Tags<Team>;
    const int64_t member = blockIdx.x / Cluster::num_blocks();
    const int thread = Cluster::thread_rank();

    Elimination<Team, T, R, C> lu = {{}, task.steps(), task.pivoting};
#pragma unroll
    for (int r = 0; r < R; r++) {
        const int i = thread + Cluster::num_threads() * r;
        lu.rows.tag[r] = i < task.rows ? Tag::of(i) : Tag::absent;
        read_row(lu.rows.a[r], task.a[member].from(i, 0), i < task.rows ? task.columns : 0);
    }
    lu.team.gather();

    unsigned pivot_key = 0;
#pragma unroll
    for (int k = 0; k < C; k++) {
        if (!lu.step(k))
            break;
        pivot_key = thread == k ? lu.pivot_key : pivot_key;
    }
    lu.write_rows(task.factors[member], task.columns);
    if (task.pivots && thread < lu.steps)
        task.pivots[member](thread) = task.first_row + Tag::place(pivot_key) + 1;
    lu.team.part();
#endif
}

// The most blocks that a cluster of these kernels can have, or 0 if the GPU or the build has none.
template <class T> int cluster_limit(Gpu &gpu)
{
    if (gpu.knows_cluster_limit)
        return gpu.cluster_limit;
    gpu.knows_cluster_limit = true;
    const auto kernel = cluster_panel_kernel<T, 1>;
    cudaFuncAttributes attributes = {};
    cudaLaunchConfig_t shape = {};
    shape.gridDim = most_blocks;
    shape.blockDim = most_threads;
    shape.dynamicSmemBytes = sizeof(ClusterScratch);
    int limit = 0;
    if (gpu.architecture >= 90 && cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess &&
        attributes.ptxVersion >= 90 && allow_large_clusters(kernel) == cudaSuccess &&
        cudaOccupancyMaxPotentialClusterSize(&limit, kernel, &shape) == cudaSuccess)
        gpu.cluster_limit = std::min(limit, most_blocks);
    return gpu.cluster_limit;
}

template <class T, int R> bool launch_if_held(Launcher &launch, const Task<T> &task, int limit)
{
    const int fewest = divide_up(task.rows, most_threads * R);
    if (task.columns > columns_at<T, R> || fewest > limit)
        return false;
    // More blocks make a step's arithmetic shorter, as long as there are multiprocessors for them.
    const int spare = static_cast<int>(launch.gpu.multiprocessors / task.count);
    const int blocks = std::clamp(
        std::min(spare, divide_up(task.rows, tuned::rows_per_cluster_block)), fewest, limit);
    launch.in_clusters(blocks, cluster_panel_kernel<T, R>, task.count * blocks,
                       round_up(divide_up(task.rows, blocks * R), 32), sizeof(ClusterScratch),
                       task);
    return true;
}

} // namespace

template <class T> bool cluster_panel_lu(Launcher &launch, const Task<T> &task)
{
    const int limit = launch.admits(cluster_panel_kernel<T, 1>) ? cluster_limit<T>(launch.gpu) : 0;
    if (launch_if_held<T, 1>(launch, task, limit) || launch_if_held<T, 2>(launch, task, limit))
        return true;
    if constexpr (columns_at<T, 4> >= panel_width)
        return launch_if_held<T, 4>(launch, task, limit);
    else
        return false;
}

template bool cluster_panel_lu(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
