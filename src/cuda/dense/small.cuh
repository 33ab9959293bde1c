// What the kernels for n <= 32 share: their size buckets, their blocks, and the solve.
#pragma once

#include "elimination.cuh"
#include "kernels.cuh"
#include "stage.cuh"
#include "tuning.cuh"

namespace anyla {

struct SmallPlan {
    int threads;
    int members; // of a block
    int columns; // right-hand sides of a block
    int shared_bytes;
    Stage a;
    Stage factors;
    Stage pivots;
    Stage b;
    Stage x;
    int offers;
    int probes;
};

template <class T> ANYLA_DEVICE Share share_of(const Task<T> &task, int members, int64_t block)
{
    const int64_t first = block * members;
    return {first, static_cast<int>(min(task.count - first, int64_t{members})), 0, task.columns};
}

// Row lane + G * slot of the tile goes to that lane and slot. What lies outside is zero.
template <int G, class T, int R, int C>
ANYLA_DEVICE void read_rows(Rows<T, R, C> &rows, Tile<T> tile, int height, int width)
{
#pragma unroll
    for (int r = 0; r < R; r++) {
        const int i = threadIdx.x % G + G * r;
        rows.place[r] = i < height ? i : -1;
#pragma unroll
        for (int j = 0; j < C; j++)
            rows.a[r][j] = i < height && j < width ? tile.get(i, j) : T{};
    }
}

// One thread's forward substitution for n <= N, the column in registers. Two rows at a time give
// the FMA pipe two independent chains.
template <int N, class T>
ANYLA_DEVICE void substitute(Triangle<Tile<T>> triangle, Tile<T> from, Tile<T> to, int n)
{
    const Tile<T> lower = triangle.lower;
    T x[N];
#pragma unroll
    for (int i = 0; i < N; i += 2) {
        if (i >= n)
            break;
        const int next = min(i + 1, n - 1);
        T first = from.get(i, 0);
        T second = from.get(next, 0);
        const T *first_row = &lower(i, 0);
        const T *second_row = &lower(next, 0);
#pragma unroll
        for (int j = 0; j < i; j++) {
            first = minus_product(first, conjugate(*first_row, lower.conjugated), x[j]);
            second = minus_product(second, conjugate(*second_row, lower.conjugated), x[j]);
            first_row += lower.column_stride;
            second_row += lower.column_stride;
        }
        if (!triangle.unit_diagonal)
            first = make_divisor<false>(conjugate(*first_row, lower.conjugated)).divide(first);
        second = minus_product(second, conjugate(*second_row, lower.conjugated), first);
        if (!triangle.unit_diagonal)
            second = make_divisor<false>(lower.get(next, next)).divide(second);
        to(next) = x[i + 1] = second;
        to(i) = x[i] = first;
    }
}

template <class T> ANYLA_DEVICE void swap_entries(Tile<T> x, Tile<int> pivots, int n, bool undo)
{
    for (int e = 0; e < n; e++) {
        const int i = undo ? n - 1 - e : e;
        const int partner = checked_pivot(pivots(i), i, n);
        const T held = x(i);
        x(i) = x(partner);
        x(partner) = held;
    }
}

// One thread solves for one column, and spoils `b`, which may be `x`.
template <int N, class T>
ANYLA_DEVICE void solve_column(Factors kind, Tile<T> factors, Tile<int> pivots, bool swaps,
                               Tile<T> b, Tile<T> x, int n)
{
    if (swaps && kind == Factors::lu)
        swap_entries(b, pivots, n, false);
#pragma unroll 1
    for (int pass = 0; pass < 2; pass++) {
        const Tile<T> to = pass ? x.upside_down(n) : x;
        substitute<N>(triangle_of(kind, factors, n, pass), pass ? to : b, to, n);
    }
    if (swaps && kind == Factors::lu_transposed)
        swap_entries(x, pivots, n, true);
}

// Places A and its factors, which take turns in one region, since the matrix passes through
// registers between the two.
template <class T>
void place_matrices(SmallPlan &plan, SharedPlan &shared, const StagePlanner &planner,
                    const Task<T> &task)
{
    plan.a = planner.plan(task.a, task.rows, task.columns);
    plan.factors = task.factors ? planner.plan(task.factors, task.rows, task.columns) : plan.a;
    plan.a.offset = plan.factors.offset =
        shared.take(std::max(planner.bytes<T>(plan.a), planner.bytes<T>(plan.factors)));
}

// Places B and X, in one region if they are laid out alike.
template <class T>
void place_right_hand_sides(SmallPlan &plan, SharedPlan &shared, const StagePlanner &planner,
                            const Task<T> &task)
{
    plan.x = planner.plan(task.x, task.rows, plan.columns);
    plan.b = task.b ? planner.plan(task.b, task.rows, plan.columns) : plan.x;
    plan.b.offset = plan.x.offset = shared.take(planner.bytes<T>(plan.x));
    if (plan.b.member_pitch != plan.x.member_pitch || plan.b.row_pitch != plan.x.row_pitch ||
        plan.b.column_pitch != plan.x.column_pitch)
        plan.b.offset = shared.take(planner.bytes<T>(plan.b));
}

// Chooses the block's size for `lanes` threads a member, and calls place(shared, planner) to lay it
// out. Returns false if not even one warp's members fit.
template <class T, class Place>
bool plan_block(SmallPlan &plan, const Gpu &gpu, const Task<T> &task, int lanes, Place place)
{
    const bool interleaved = !task.a.pointers && task.a.member_stride == 1;
    const int wanted = interleaved ? interleaved_threads(lanes, sizeof(T)) : small_threads();
    for (plan.threads = wanted; plan.threads >= 32; plan.threads /= 2) {
        plan.members = plan.threads / lanes;
        SharedPlan shared;
        place(shared, StagePlanner(plan.threads, plan.members, lanes));
        plan.shared_bytes = shared.bytes;
        if (shared.bytes <= gpu.shared_per_block / (plan.threads > 32 ? 2 : 1))
            return true;
    }
    return false;
}

} // namespace anyla
