// Cholesky for n <= 32, with the staging of the small LU. Whole matrices are read, which lets the
// loads be wide, and at most sizes is faster than reading triangles; only the lower triangle is
// written.
#include "cholesky_step.cuh"
#include "small.cuh"
#include "summary.cuh"

namespace anyla {
namespace {

// Entry `number` of a lower triangle that is counted along its rows.
ANYLA_DEVICE int2 triangle_entry(int number)
{
    const int i = static_cast<int>(sqrtf(2.0F * number + 0.5F) - 0.5F);
    return {i, number - i * (i + 1) / 2};
}

// Finding an element's place costs more than storing it, so a thread keeps to one entry of several
// members. It keeps to one member instead where those are interleaved or listed.
template <int G, class T>
ANYLA_DEVICE void store_triangles(const Stage &stage, const Batch<T> &batch, Share share)
{
    const int n = share.columns;
    const auto store = [&](int member, int i, int j, int count, int member_step, int row_step) {
        T *to = &batch[share.first_member + member](i, j);
        const T *from = &stage.tile<T>(member)(i, j);
        const int64_t to_step =
            member_step * batch.member_stride + row_step * batch.view.row_stride;
        const int from_step = member_step * stage.member_pitch + row_step * stage.row_pitch;
#pragma unroll 4
        for (int e = 0; e < count; e++, to += to_step, from += from_step)
            *to = *from;
    };
    if (stage.members_first || batch.pointers) {
        const int lane = batch.pointers ? threadIdx.x % G : stage.block.quotient(threadIdx.x);
        const int member = batch.pointers ? threadIdx.x / G : threadIdx.x - lane * stage.members;
#pragma unroll 1
        for (int j = 0; j < (member < share.members ? n : 0); j++)
            store(member, j + lane, j, divide_up(n - j - lane, G), 0, G);
        return;
    }
    const int entries = n * (n + 1) / 2;
    const int threads = blockDim.x;
#pragma unroll 1
    for (int start = 0; start < entries; start += threads) {
        const int width = min(threads, entries - start);
        const int step = threads / width;
        const int member = threadIdx.x / width;
        const int number = start + threadIdx.x % width;
        const int count = member < step ? divide_up(share.members - member, step) : 0;
        // Counting down the columns is counting along the rows, backwards and in a mirror.
        const int2 at = triangle_entry(stage.rows_first ? entries - 1 - number : number);
        store(member, stage.rows_first ? n - 1 - at.y : at.x,
              stage.rows_first ? n - 1 - at.x : at.y, count, step, 0);
    }
}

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

    store_triangles<G>(plan.factors, task.factors, share);
    const int info = first_bad_pivot<G>(Factors::cholesky, factor, n);
    if (task.info && exists && threadIdx.x % G == 0)
        task.info[share.first_member + slot](0) = info;
}

} // namespace

template <class T> bool small_cholesky(Launcher &launch, const Task<T> &task)
{
    const auto launch_bucket = [&](auto bucket) {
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
    };
    const bool suits_thread = task.rows <= tuned::lone_cholesky_up_to || is_interleaved(task);
    return (suits_thread && with_lone_bucket<T>(task.rows, launch_bucket)) ||
           with_cholesky_bucket<T>(task.rows, launch_bucket);
}

template bool small_cholesky(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
