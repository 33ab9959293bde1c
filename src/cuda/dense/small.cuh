// What the kernels for n <= 32 share: the plan of a block.
#pragma once

#include "buckets.cuh"
#include "elimination.cuh"
#include "kernels.cuh"
#include "stage.cuh"
#include "substitution.cuh"
#include "tuning.cuh"

namespace anyla {

// The most threads of a block whose kernel may use as many registers as it likes.
constexpr int unbounded_threads = registers_per_multiprocessor / 256;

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
    bool direct;      // no matrix is staged
    bool packed_rows; // A and the factors are staged with them
    int boards;
    int probes;
};

template <class T> ANYLA_DEVICE Share share_of(const Task<T> &task, int members, int64_t block)
{
    const int64_t first = block * members;
    return {first, static_cast<int>(min(task.count - first, int64_t{members})), 0, task.columns};
}

// Row lane + G * slot of the view goes to that lane and slot. What lies outside is zero.
template <int G, class T, int R, int C, class V>
ANYLA_DEVICE void read_rows(T (&a)[R][C], V from, int height, int width)
{
#pragma unroll
    for (int r = 0; r < R; r++) {
        const int i = threadIdx.x % G + G * r;
#pragma unroll
        for (int j = 0; j < C; j++)
            a[r][j] = T{};
        read_row(a[r], from.from(i, 0), i < height ? width : 0);
    }
}

// Starts an elimination of such rows.
template <int G, class Team, class T, int R, int N>
ANYLA_DEVICE void begin_rows(Elimination<Team, T, R, N> &lu, int height)
{
    const int lane = threadIdx.x % G;
    lu.info = 0;
#pragma unroll
    for (int r = 0; r < R; r++)
        lu.rows.tag[r] = lane + G * r < height ? Tags<Team>::of(lane + G * r) : Tags<Team>::absent;
}

// Takes every step, and writes the pivots and the info of a member that `exists`. Returns whether
// this lane's steps made an odd number of swaps.
template <int G, class Team, class T, int R, int N>
ANYLA_DEVICE bool factor_rows(Elimination<Team, T, R, N> &lu, const Task<T> &task, int64_t member,
                              bool exists)
{
    const int lane = threadIdx.x % G;
    unsigned pivot_keys[R] = {}; // of steps lane, lane + G, ...
#pragma unroll
    for (int k = 0; k < N; k++) {
        if (!lu.step(k))
            break;
        pivot_keys[k / G] = lane == k % G ? lu.pivot_key : pivot_keys[k / G];
    }

    bool flips = false;
#pragma unroll
    for (int r = 0; r < R; r++) {
        const int k = lane + G * r;
        const int partner = Tags<Team>::place(pivot_keys[r]);
        flips ^= k < lu.steps && partner != k;
        if (task.pivots && exists && k < lu.steps)
            task.pivots[member](k) = task.first_row + partner + 1;
    }
    if (task.info && exists && lane == 0)
        task.info[member](0) = lu.info;
    return flips;
}

// Places A and its factors, which take turns in one region, since the matrix passes through
// registers between the two.
template <class T>
void place_matrices(SmallPlan &plan, SharedPlan &shared, const StagePlanner &planner,
                    const Task<T> &task)
{
    plan.a = planner.plan(task.a, task.rows, task.columns, Spread::rows);
    plan.factors =
        task.factors ? planner.plan(task.factors, task.rows, task.columns, Spread::rows) : plan.a;
    plan.a.offset = plan.factors.offset =
        shared.take(std::max(planner.bytes<T>(plan.a), planner.bytes<T>(plan.factors)));
}

template <class T>
void place_pivots(SmallPlan &plan, SharedPlan &shared, const StagePlanner &planner,
                  const Task<T> &task)
{
    plan.pivots = planner.plan(task.pivots, task.steps(), 1, Spread::columns);
    plan.pivots.offset = shared.take(planner.bytes<int>(plan.pivots));
}

// Places B and X, in one region if they are laid out alike.
template <class T>
void place_right_hand_sides(SmallPlan &plan, SharedPlan &shared, const StagePlanner &planner,
                            const Task<T> &task)
{
    plan.x = planner.plan(task.x, task.rows, plan.columns, Spread::columns);
    plan.b = task.b ? planner.plan(task.b, task.rows, plan.columns, Spread::columns) : plan.x;
    plan.b.offset = plan.x.offset = shared.take(planner.bytes<T>(plan.x));
    if (plan.b.member_pitch != plan.x.member_pitch || plan.b.row_pitch != plan.x.row_pitch ||
        plan.b.column_pitch != plan.x.column_pitch)
        plan.b.offset = shared.take(planner.bytes<T>(plan.b));
}

template <class T> bool is_interleaved(const Task<T> &task)
{
    return task.a.member_stride == 1;
}

// Chooses the block's size for `lanes` threads a member, and calls place(shared, planner) to lay it
// out. Returns false if not even one warp's members fit.
template <class T, class Place>
bool plan_block(SmallPlan &plan, const Gpu &gpu, const Task<T> &task, int lanes, int most_threads,
                Place place)
{
    const int to_coalesce = lanes * tuned::interleaved_run_bytes / static_cast<int>(sizeof(T));
    int wanted = is_interleaved(task) ? std::max(tuned::interleaved_threads, to_coalesce)
                                      : tuned::small_threads;
    // A few members need few threads, unless those have columns to share out.
    while (wanted > 32 && wanted / 2 >= task.count * lanes && !task.x)
        wanted /= 2;
    for (plan.threads = wanted; plan.threads >= 32; plan.threads /= 2) {
        plan.members = plan.threads / lanes;
        SharedPlan shared;
        place(shared, StagePlanner(plan.members, lanes));
        plan.shared_bytes = shared.bytes;
        if (shared.bytes <= gpu.shared_per_block / (plan.threads > 32 ? 2 : 1) &&
            plan.threads <= most_threads)
            return true;
    }
    return false;
}

} // namespace anyla
