// Cholesky for n <= 32, with the staging of the small LU. Whole matrices are read, which lets the
// loads be wide; only the lower triangle is written.
#include "cholesky_step.cuh"
#include "small.cuh"
#include "summary.cuh"

namespace anyla {
namespace {

template <class T, int N, int G>
__global__ void __launch_bounds__(unbounded_threads)
    small_cholesky_kernel(const __grid_constant__ Task<T> task,
                          const __grid_constant__ SmallPlan plan)
{
    constexpr int R = divide_up(N, G);
    const int slot = threadIdx.x / G;
    const Share share = share_of(task, plan.members, blockIdx.x);
    const bool exists = slot < share.members;
    const int n = task.rows;

    start_load(plan.a, task.a, share);
    await_copies();
    T rows[R][N];
    read_rows<G>(rows, plan.a.tile<T>(slot, task.a.view.conjugated), exists ? n : 0, n);
    __syncthreads();

#pragma unroll
    for (int k = 0; k < N; k++) {
        if (k >= n)
            break;
        cholesky_step<G>(rows, k);
    }

    const Tile<T> factor = plan.factors.tile<T>(slot);
#pragma unroll
    for (int r = 0; r < R; r++) {
        const int i = threadIdx.x % G + G * r;
        write_row(rows[r], factor.from(i, 0), i < n ? i + 1 : 0);
    }
    __syncthreads();

    store_share<Part::lower>(plan.factors, task.factors, share);
    const int info = first_bad_pivot<G>(Factors::cholesky, factor, n);
    if (task.info && exists && threadIdx.x % G == 0)
        task.info[share.first_member + slot](0) = info;
}

} // namespace

template <class T> bool small_cholesky(Launcher &launch, const Task<T> &task)
{
    return with_cholesky_bucket<T>(task.rows, [&](auto bucket) {
        using B = decltype(bucket);
        SmallPlan plan = {};
        const auto place = [&](SharedPlan &shared, const StagePlanner &planner) {
            place_matrices(plan, shared, planner, task);
        };
        if (!plan_block(plan, launch.gpu, task, B::lanes, unbounded_threads, place))
            return false;
        launch(small_cholesky_kernel<T, B::size, B::lanes>,
               divide_up<int64_t>(task.count, plan.members), plan.threads, plan.shared_bytes, task,
               plan);
        return true;
    });
}

template bool small_cholesky(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
