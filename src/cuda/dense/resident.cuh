// What the kernels that keep one matrix in a block's shared memory share: its layout, and the
// solve.
#pragma once

#include "kernels.cuh"
#include "substitution.cuh"
#include "triangular.cuh"
#include "tuning.cuh"

namespace anyla {

// Byte offsets in shared memory, where the matrix comes first.
struct ResidentPlan {
    int partners; // for each step, the row that it swaps with, from 0
    int origins;  // for each row, the row of B that the swaps bring there
    int divisors;
    int panel;
    int x;
    int strip;   // columns of X that are held at once
    bool narrow; // one warp solves
    int shared_bytes;
};

// Lays out a task with `sides` right-hand sides and `panel_bytes` for the factorization's own use.
// The result's shared_bytes is over the device's limit when the task does not fit.
template <class T>
ResidentPlan plan_resident(const Gpu &gpu, const Task<T> &task, int64_t sides, size_t panel_bytes)
{
    ResidentPlan plan = {};
    plan.shared_bytes = INT32_MAX;
    if (int64_t{task.rows} * task.columns > gpu.shared_per_block)
        return plan;
    SharedPlan shared;
    shared.take(tile_bytes<T>(task.rows, task.columns) +
                panel_width * sizeof(T)); // see panel_update.cuh
    plan.partners = shared.take(task.steps() * sizeof(int));
    plan.origins = shared.take(sides ? task.rows * sizeof(int) : 0);
    plan.divisors = shared.take(sides ? task.rows * sizeof(Divisor<T>) : 0);
    plan.panel = shared.take(panel_bytes);
    // Strips of equal width, in whole tensor-core pieces.
    const int room = (gpu.shared_per_block - shared.bytes) / tile_bytes<T>(task.rows, 8) * 8;
    const int widest = std::clamp(room, 8, tuned::resident_strip_columns);
    if (sides > 0) {
        const int64_t even = divide_up(sides, divide_up<int64_t>(sides, widest));
        plan.strip = static_cast<int>(std::min(sides, round_up<int64_t>(even, 8)));
    }
    plan.narrow = task.b && task.rhs_count <= tuned::resident_narrow_columns;
    plan.x = shared.take(tile_bytes<T>(task.rows, plan.strip));
    plan.shared_bytes = shared.bytes;
    return plan;
}

// Solves for strips `first`, `first + step`, ... of one member, whose factors and swaps are in
// shared memory. The swaps are applied as B comes in or, for a transposed solve, as X goes out.
// For an inverse they reorder the columns as those go out, which keeps the identity triangular.
template <class T>
ANYLA_DEVICE void solve_strips(const Task<T> &task, const ResidentPlan &plan, Factors kind,
                               int64_t member, bool singular, int first, int step)
{
    const int n = task.rows;
    const Tile<T> tile = shared_tile<T>(plan.x, n);
    int *const origins = shared_memory<int>(plan.origins);
    const int swaps = task.pivoting ? n : 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        origins[i] = follow_swaps(i, shared_memory<int>(plan.partners), 0, swaps, true);

    const bool swaps_first = kind == Factors::lu;
#pragma unroll 1
    for (int64_t start = int64_t{first} * plan.strip; start < task.rhs_count;
         start += int64_t{step} * plan.strip) {
        const int columns = static_cast<int>(min(task.rhs_count - start, int64_t{plan.strip}));
        const Matrix<T> x = task.x[member].from(0, start);
        const Matrix<T> b = task.b ? task.b[member].from(0, start) : x;
        __syncthreads();
        for_each_element(b, n, columns, [&](int i, int j) {
            const int row = swaps_first ? origins[i] : i;
            if (singular)
                tile(i, j) = not_a_number<T>();
            else if (!task.b)
                tile(i, j) = from_real<T>(i == start + j);
            else if (is_complex<T> && b.conjugated)
                tile(i, j) = b.get(row, j);
            else
                start_copy(&tile(i, j), &b(row, j));
        });
        await_copies();
        if (plan.narrow) {
            if (warp_index() == 0)
                solve_in_group<32>(kind, shared_tile<T>(0, n), tile, n, columns);
            __syncthreads();
        } else
            solve_triangles<2>(kind, shared_tile<T>(0, n), tile, n, columns,
                               shared_memory<Divisor<T>>(plan.divisors),
                               task.b ? -1 : static_cast<int>(start));
        if (!task.b)
            for_each_element(x, n, columns,
                             [&](int i, int j) { x(i, origins[start + j] - start) = tile(i, j); });
        else if (swaps_first)
            store_tile(x, tile, n, columns);
        else
            for_each_element(x, n, columns, [&](int i, int j) { x(origins[i], j) = tile(i, j); });
    }
}

} // namespace anyla
