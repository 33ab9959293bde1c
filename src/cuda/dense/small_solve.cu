// Solves from LU or Cholesky factors for n <= 32.
//
// A block stages some members' factors and up to 32 columns of each in shared memory, and a thread
// solves for one column. With few columns the threads left over only help with the loads, which
// are most of the work.
#include "small.cuh"

namespace anyla {
namespace {

template <class T, int N>
__global__ void __launch_bounds__(unbounded_threads)
    small_solve_kernel(const __grid_constant__ Task<T> task, const __grid_constant__ SmallPlan plan,
                       const unsigned strips)
{
    const Share share = share_of(task, plan.members, blockIdx.x / strips);
    const int64_t first_column = int64_t{blockIdx.x % strips} * plan.columns;
    const int columns = static_cast<int>(min(task.rhs_count - first_column, int64_t{plan.columns}));
    const Share sides = {share.first_member, share.members, first_column, columns};

    start_load(plan.a, task.a, share);
    if (task.pivots)
        start_load(plan.pivots, task.pivots, share.with_columns(1));
    start_load(plan.b, task.b, sides);
    await_copies();

#pragma unroll 1
    for (int item = threadIdx.x; item < share.members * columns; item += blockDim.x) {
        const int slot = item / columns;
        const Tile<T> b = plan.b.tile<T>(slot, task.b.view.conjugated).from(0, item % columns);
        if (task.info && task.info[share.first_member + slot](0) != 0)
            for (int i = 0; i < task.rows; i++)
                b(i) = not_a_number<T>();
        const Tile<T> x = plan.x.tile<T>(slot).from(0, item % columns);
        const Tile<int> pivots = plan.pivots.tile<int>(slot);
        if (task.pivots && task.kind == Factors::lu)
            swap_entries(b, pivots, task.rows, false);
        solve_column<N>(task.kind, plan.a.tile<T>(slot, task.a.view.conjugated), b, x, task.rows);
        if (task.pivots && task.kind == Factors::lu_transposed)
            swap_entries(x, pivots, task.rows, true);
    }
    __syncthreads();
    store_share(plan.x, task.x, sides);
}

} // namespace

template <class T> bool small_solve(Launcher &launch, const Task<T> &task)
{
    const int n = task.rows;
    if (n > small_limit || !task.b)
        return false;
    SmallPlan plan = {};
    plan.columns = static_cast<int>(std::min<int64_t>(task.rhs_count, 32));
    const auto place = [&](SharedPlan &shared, const StagePlanner &planner) {
        place_matrices(plan, shared, planner, task);
        place_pivots(plan, shared, planner, task);
        place_right_hand_sides(plan, shared, planner, task);
    };
    const int member_bytes = (n + plan.columns) * n * static_cast<int>(sizeof(T));
    int lanes = 1;
    while (lanes < 32 && member_bytes > lanes * tuned::small_solve_bytes_per_thread)
        lanes *= 2;
    if (!plan_block(plan, launch.gpu, task, lanes, unbounded_threads, place))
        return false;
    const int64_t strips = divide_up<int64_t>(task.rhs_count, plan.columns);
    launch(n <= 8 ? small_solve_kernel<T, 8> : small_solve_kernel<T, small_limit>,
           divide_up<int64_t>(task.count, plan.members) * strips, plan.threads, plan.shared_bytes,
           task, plan, static_cast<unsigned>(strips));
    return true;
}

template bool small_solve(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
