// LU for n <= 32, and whatever else is asked of the factors, in one trip through memory.
//
// G lanes hold one matrix in registers, so a warp factors 32 / G matrices at once and shares among
// them the cost of each pivot search. The block stages its matrices through shared memory on the way
// in and out; the factors stay there for the solves, in which a thread takes a column.
#include "small.cuh"
#include "summary.cuh"

namespace anyla {
namespace {

// Solves for X, and for the inverse's columns when the condition number is wanted: with a thread to
// a column, the exact number costs no more than an estimate. Returns this lane's largest image.
template <class T, int N, int G>
ANYLA_DEVICE Real<T> solve_columns(const Task<T> &task, const SmallPlan &plan, int slot, int info,
                                   Real<T> norm)
{
    const int n = task.rows;
    const Tile<T> probe = {shared_memory<T>(plan.probes), static_cast<int>(threadIdx.x),
                           plan.threads, 0, false};
    Real<T> image = 0;
#pragma unroll 1
    for (int j = threadIdx.x % G; j < plan.columns + (task.rcond ? n : 0); j += G) {
        const bool probing = j >= plan.columns;
        const Tile<T> x = probing ? probe : plan.x.tile<T>(slot).from(0, j);
        Tile<T> b = plan.b.tile<T>(slot, task.b.view.conjugated).from(0, j);
        if (probing || !task.b || info != 0) {
            b = x;
            const int one_at = probing ? j - plan.columns : j;
            const T one = from_real<T>(probing ? probe_size(norm) : 1);
            for (int i = 0; i < n; i++)
                b(i) = info != 0 ? not_a_number<T>() : i == one_at ? one : T{};
        }
        solve_column<N>(Factors::lu, plan.factors.tile<T>(slot), plan.pivots.tile<int>(slot),
                        !probing, b, x, n);
        if (probing)
            image = max_or_nan(image, column_norm(x, n, 0));
    }
    return image;
}

template <class T, int N, int G, bool ByShuffle>
__global__ void __launch_bounds__(small_thread_limit)
    small_lu_kernel(const __grid_constant__ Task<T> task, const __grid_constant__ SmallPlan plan)
{
    constexpr int R = divide_up(N, G);
    const int lane = threadIdx.x % G;
    const int slot = threadIdx.x / G;
    const Share share = share_of(task, plan.members, blockIdx.x);
    const Share sides = {share.first_member, share.members, 0, plan.columns};
    const int64_t member = share.first_member + slot;
    const bool exists = slot < share.members;
    const int steps = task.steps();

    start_load(plan.a, task.a, share);
    if (task.b)
        start_load(plan.b, task.b, sides);
    await_copies();

    const Tile<T> a = plan.a.tile<T>(slot, task.a.view.conjugated);
    const Real<T> norm = task.rcond ? one_norm<G>(a, steps) : 0;
    Rows<T, R, N> rows;
    read_rows<G>(rows, a, exists ? task.rows : 0, task.columns);
    __syncthreads();

    const Tile<int> pivots = plan.pivots.tile<int>(slot);
#pragma unroll
    for (int k = 0; k < N; k++) {
        if (k >= steps)
            break;
        int place;
        if constexpr (ByShuffle)
            place = lu_step<G>(rows, k, task.pivoting);
        else
            place = lu_step<G>(rows, k, task.pivoting,
                               shared_memory<Offer<T, N>>(plan.offers) + 2 * slot);
        if (lane == 0)
            pivots(k) = task.first_row + place + 1;
    }

    const Tile<T> lu = plan.factors.tile<T>(slot);
#pragma unroll
    for (int r = 0; r < R; r++)
#pragma unroll
        for (int j = 0; j < N; j++)
            if (rows.place[r] >= 0 && j < task.columns)
                lu(rows.place[r], j) = rows.a[r][j];
    __syncthreads();

    if (task.factors)
        store_share(plan.factors, task.factors, share);
    if (task.pivots)
        store_share(plan.pivots, task.pivots, {share.first_member, share.members, 0, 1});
    const int info = first_bad_pivot<G>(Factors::lu, lu, steps);
    if (task.info && exists && lane == 0)
        task.info[member](0) = info;
    if (task.determinant || task.sign)
        write_determinant<G>(task, member, lu, [&](int i) { return pivots(i) != i + 1; });
    if (!task.x && !task.rcond)
        return;

    const Real<T> image =
        group_max_or_nan<G>(exists ? solve_columns<T, N, G>(task, plan, slot, info, norm) : 0);
    if (task.rcond && exists && lane == 0)
        task.rcond[member](0) = reciprocal_condition(norm, image, info);
    __syncthreads();
    if (task.x)
        store_share(plan.x, task.x, sides);
}

template <class T, int N, int G, bool ByShuffle>
bool launch_bucket(Launcher &launch, const Task<T> &task)
{
    SmallPlan plan = {};
    plan.columns = static_cast<int>(task.rhs_count);
    const auto place = [&](SharedPlan &shared, const StagePlanner &planner) {
        place_matrices(plan, shared, planner, task);
        plan.pivots = planner.plan(task.pivots, task.steps(), 1);
        plan.pivots.offset = shared.take(planner.bytes<int>(plan.pivots));
        if (task.x)
            place_right_hand_sides(plan, shared, planner, task);
        plan.offers = shared.take(ByShuffle ? 0 : 2 * plan.members * sizeof(Offer<T, N>));
        plan.probes = shared.take(task.rcond ? plan.threads * task.rows * sizeof(T) : 0);
    };
    if (!plan_block(plan, launch.gpu, task, G, place))
        return false;
    launch(small_lu_kernel<T, N, G, ByShuffle>, divide_up<int64_t>(task.count, plan.members),
           plan.threads, plan.shared_bytes, task, plan);
    return true;
}

} // namespace

template <class T> bool small_lu(Launcher &launch, const Task<T> &task)
{
    const int n = std::max(task.rows, task.columns);
    if (n > tune("SMALL_LIMIT", 32))
        return false;
#ifdef VARIANTS
    if constexpr (std::is_same_v<T, double>) {
#include VARIANTS
    }
#endif
    return with_small_bucket<T>(n, [&](auto bucket) {
        using B = decltype(bucket);
        return launch_bucket<T, B::size, B::lanes, B::by_shuffle>(launch, task);
    });
}

template bool small_lu(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
