// LU for n <= 32, and whatever else is asked of the factors, in one trip through memory.
//
// G lanes hold one matrix in registers, so a warp factors 32 / G matrices at once and shares among
// them the cost of each pivot search. With one row to a lane, column-major matrices go straight
// between global memory and registers. Otherwise the block stages them through shared memory, where
// the factors also stay for the solves.
#include "small.cuh"
#include "summary.cuh"

namespace anyla {
namespace {

// Solves in place for X, whose rows are already swapped, and for the inverse's columns when the
// condition number is wanted: with a thread to a column, the exact number costs no more than an
// estimate. Returns this lane's largest image.
template <class T, int N>
ANYLA_DEVICE Real<T> solve_columns(const Tile<T> lu, const Tile<T> x, const Tile<T> probe,
                                   const int n, const int lanes, const int columns,
                                   const int probes, const Real<T> probe_entry)
{
    Real<T> image = 0;
#pragma unroll 1
    for (int j = threadIdx.x & (lanes - 1); j < columns + probes; j += lanes) {
        const bool probing = j >= columns;
        const Tile<T> column = probing ? probe : x.from(0, j);
        for (int i = 0; i < (probing ? n : 0); i++)
            column(i) = from_real<T>(i == j - columns ? probe_entry : 0);
        solve_column<N>(Factors::lu, lu, column, column, n);
        if (probing)
            image = max_or_nan(image, column_norm(column, n, 0));
    }
    return image;
}

// Fills X with B or the identity, its rows swapped; or with NaN for a singular member.
template <int G, class Team, class T, int R>
ANYLA_DEVICE void place_sides(const Task<T> &task, const SmallPlan &plan, const unsigned (&tag)[R],
                              bool singular)
{
    const int slot = threadIdx.x / G;
    const Tile<T> b = plan.b.tile<T>(slot, task.b.view.conjugated);
    const Tile<T> x = plan.x.tile<T>(slot);
#pragma unroll 1
    for (int j = 0; j < plan.columns; j++) {
        T values[R];
#pragma unroll
        for (int r = 0; r < R; r++) {
            const int i = min(static_cast<int>(threadIdx.x % G) + G * r, task.rows - 1);
            values[r] = singular ? not_a_number<T>() : task.b ? b.get(i, j) : from_real<T>(i == j);
        }
        __syncwarp();
#pragma unroll
        for (int r = 0; r < R; r++)
            if (tag[r] != Tags<Team>::absent)
                x(Tags<Team>::place(tag[r]), j) = values[r];
    }
    __syncwarp();
}

// The rest of the task, from factors in shared memory. `flips` is whether this lane's steps made an
// odd number of swaps.
template <int N, int G, class T>
ANYLA_DEVICE void use_factors(const Task<T> &task, const SmallPlan &plan, Share share, int info,
                              Real<T> norm, bool flips)
{
    const int slot = threadIdx.x / G;
    const int64_t member = share.first_member + slot;
    const int n = task.rows;
    const Tile<T> lu = plan.factors.tile<T>(slot);
    if (task.determinant || task.sign)
        write_determinant<G>(task, member, lu, [&](int i) { return i < G && flips; });
    if (!task.x && !task.rcond)
        return;

    const Tile<T> x = plan.x.tile<T>(slot);
    const bool in_group = G >= 8 && plan.columns * 8 <= G;
    if constexpr (G >= 8)
        if (in_group && task.x)
            solve_in_group<G>(Factors::lu, lu, x, n, plan.columns);
    if (!in_group || task.rcond) {
        const Tile<T> probe = {shared_memory<T>(plan.probes), static_cast<int>(threadIdx.x),
                               plan.threads, 0, false};
        const Real<T> image = solve_columns<T, N>(lu, x, probe, n, G, in_group ? 0 : plan.columns,
                                                  task.rcond ? n : 0, probe_size(norm));
        if (task.rcond) {
            const Real<T> rcond = reciprocal_condition(norm, group_max_or_nan<G>(image), info);
            if (slot < share.members && threadIdx.x % G == 0)
                task.rcond[member](0) = rcond;
        }
    }
    __syncthreads();
    if (task.x)
        store_share(plan.x, task.x, share.with_columns(plan.columns));
}

// Calls visit(held, stored) for each 16 bytes of the first `count` entries of a contiguous row.
// That halves the cost of row-major doubles, whose single entries would meet in the banks.
template <int C, class T, class Visit>
ANYLA_DEVICE void each_packet(T (&row)[C], Tile<T> tile, int count, Visit visit)
{
#pragma unroll
    for (int j = 0; j + per_16_bytes<T> <= C; j += per_16_bytes<T>)
        if (j < count)
            visit(&row[j], &tile(0, 0) + j);
}

// `Bare` leaves out all that comes after the factors, and so needs fewer registers.
template <class T, class B, bool Bare, int Registers>
__global__ void __maxnreg__(Registers)
    small_lu_kernel(const __grid_constant__ Task<T> task, const __grid_constant__ SmallPlan plan)
{
    using Team = typename B::template Team<T>;
    constexpr int N = B::size;
    constexpr int G = B::lanes;
    constexpr int R = divide_up(N, G);
    const int lane = threadIdx.x % G;
    const int slot = threadIdx.x / G;
    const Share share = share_of(task, plan.members, blockIdx.x);
    const int64_t member = share.first_member + slot;
    const bool exists = slot < share.members;
    const bool direct = Bare && R == 1 && plan.direct;
    const bool packed_rows = Bare && R == 1 && std::is_same_v<T, double> && plan.packed_rows;

    Elimination<Team, T, R, N> lu = {{}, task.steps(), task.pivoting};
    if constexpr (B::has_board)
        lu.team.offset = plan.boards + slot * tile_bytes<T>(N, 1);
    begin_rows<G>(lu, task.rows);

    Real<T> norm = 0;
    if (direct) {
        read_rows<G>(lu.rows.a, task.a[exists ? member : share.first_member], task.rows,
                     exists ? task.columns : 0);
    } else {
        start_load(plan.a, task.a, share);
        if (!Bare && task.b)
            start_load(plan.b, task.b, share.with_columns(plan.columns));
        await_copies();
        const Tile<T> a = plan.a.tile<T>(exists ? slot : 0, task.a.view.conjugated);
        if (!Bare && task.rcond)
            norm = one_norm<G>(a, task.rows);
        if (packed_rows)
            each_packet(lu.rows.a[0], a.from(lane, 0), lane < task.rows ? task.columns : 0,
                        [](T *held, T *stored) { load_packets<per_16_bytes<T>>(held, stored); });
        else
            read_rows<G>(lu.rows.a, a, task.rows, task.columns);
        __syncthreads();
    }

    const bool flips = factor_rows<G>(lu, task, member, exists);
    if (direct) {
        if (exists)
            lu.write_rows(task.factors[member], task.columns);
        return;
    }
    const Tile<T> factors = plan.factors.tile<T>(slot);
    if (packed_rows)
        each_packet(lu.rows.a[0], factors.from(Tags<Team>::place(lu.rows.tag[0]), 0),
                    lane < task.rows ? task.columns : 0,
                    [](T *held, T *stored) { store_packets<per_16_bytes<T>>(stored, held); });
    else
        lu.write_rows(factors, task.columns);
    __syncthreads();
    if (task.factors)
        store_share(plan.factors, task.factors, share);
    if constexpr (!Bare) {
        if (task.x)
            place_sides<G, Team>(task, plan, lu.rows.tag, lu.info != 0);
        use_factors<N, G>(task, plan, share, lu.info, norm, flips);
    }
}

template <class T> bool is_column_major(const Task<T> &task)
{
    return task.factors && task.a.view.row_stride == 1 && task.factors.view.row_stride == 1;
}

template <bool Bare, class T, class B> bool launch_bucket(Launcher &launch, const Task<T> &task, B)
{
    SmallPlan plan = {};
    plan.columns = static_cast<int>(task.rhs_count);
    plan.direct = Bare && B::size <= B::lanes && is_column_major(task);
    const auto place = [&](SharedPlan &shared, const StagePlanner &planner) {
        if (!plan.direct)
            place_matrices(plan, shared, planner, task);
        if (task.x)
            place_right_hand_sides(plan, shared, planner, task);
        plan.boards = shared.take(B::has_board ? tile_bytes<T>(B::size, plan.members) : 0);
        plan.probes = shared.take(task.rcond ? plan.threads * task.rows * sizeof(T) : 0);
    };
    constexpr int registers = std::min(255, B::template registers<T> + (Bare ? 0 : 16));
    if (!plan_block(plan, launch.gpu, task, B::lanes, registers_per_multiprocessor / registers,
                    place))
        return false;
    plan.packed_rows = plan.a.has_packed_rows<T>() && plan.factors.has_packed_rows<T>();
    launch(small_lu_kernel<T, B, Bare, registers>, divide_up<int64_t>(task.count, plan.members),
           plan.threads, plan.shared_bytes, task, plan);
    return true;
}

} // namespace

template <class T> bool small_lu(Launcher &launch, const Task<T> &task)
{
    const int n = std::max(task.rows, task.columns);
    const auto launch_bare = [&](auto bucket) { return launch_bucket<true>(launch, task, bucket); };
    const auto launch_full = [&](auto bucket) {
        return launch_bucket<false>(launch, task, bucket);
    };
    if (task.is_bare() && with_fine_bucket<T>(n, is_column_major(task), launch_bare))
        return true;
    // These are faster on the resident kernel, if that can coalesce its loads.
    const bool suits_resident = task.is_bare() || tuned::small_fused_up_to<T> < n;
    if (suits_resident && !is_interleaved(task))
        return false;
    return task.rhs_count <= 1 && !task.rcond ? with_fused_bucket<T, true>(n, launch_full)
                                              : with_fused_bucket<T, false>(n, launch_full);
}

template bool small_lu(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
