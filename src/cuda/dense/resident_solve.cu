// Solves from LU or Cholesky factors that fit in a block's shared memory. A member's strips of
// right-hand sides are shared among several blocks only when the batch alone cannot fill the GPU.
#include "resident.cuh"

namespace anyla {
namespace {

constexpr int most_warps = 8;

template <class T>
__global__ void __launch_bounds__(32 * most_warps, 2)
    resident_solve_kernel(const __grid_constant__ Task<T> task,
                          const __grid_constant__ ResidentPlan plan, const int blocks_per_member)
{
    const int64_t member = blockIdx.x / blocks_per_member;
    const int n = task.rows;
    if (task.kind == Factors::cholesky)
        start_load<Part::lower>(shared_tile<T>(0, n), task.a[member], n, n);
    else
        start_load(shared_tile<T>(0, n), task.a[member], n, n);
    if (task.pivoting)
        for (int i = threadIdx.x; i < n; i += blockDim.x)
            shared_memory<int>(plan.partners)[i] = checked_pivot(task.pivots[member](i), i, n);
    const bool singular = task.info && task.info[member](0) != 0;
    __syncthreads();
    solve_strips(task, plan, task.kind, member, singular, blockIdx.x % blocks_per_member,
                 blocks_per_member);
}

} // namespace

template <class T> bool resident_solve(Launcher &launch, const Task<T> &task)
{
    const Gpu &gpu = launch.gpu;
    const ResidentPlan plan = plan_resident(gpu, task, task.rhs_count, 0);
    if (plan.shared_bytes > gpu.shared_per_block ||
        is_better_blocked<T>(gpu, task.count, task.rows))
        return false;
    const int64_t to_fill = divide_up<int64_t>(16 * gpu.multiprocessors, task.count);
    const int blocks_per_member =
        static_cast<int>(std::min(to_fill, divide_up<int64_t>(task.rhs_count, plan.strip)));
    launch(resident_solve_kernel<T>, task.count * blocks_per_member,
           32 * resident_warps<T>(gpu, plan.shared_bytes, 128, most_warps), plan.shared_bytes, task,
           plan, blocks_per_member);
    return true;
}

template bool resident_solve(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
