// Solves from LU or Cholesky factors for a few right-hand sides, at any n.
//
// A group of lanes takes a member. Its factors stream from global memory through registers, a row
// of a square piece to a lane, and only X is in shared memory, so that a multiprocessor holds many
// members and hides each one's chain of substitutions. Reading the factors is what limits it. Where
// a row is contiguous, the L1 cache serves a lane's later loads from the sectors of its first.
#include "kernels.cuh"
#include "substitution.cuh"
#include "tuning.cuh"

namespace anyla {
namespace {

constexpr int threads = 64;

template <class T, int G>
__global__ void __launch_bounds__(threads)
    narrow_solve_kernel(const __grid_constant__ Task<T> task, const int bytes_per_member)
{
    const int n = task.rows;
    const int columns = static_cast<int>(task.rhs_count);
    const int lane = threadIdx.x % G;
    const int slot = threadIdx.x / G;
    // Groups past the end repeat the last member, and store nothing.
    const int64_t own = int64_t{blockIdx.x} * (threads / G) + slot;
    const int64_t member = min(own, task.count - 1);
    const Tile<T> x = shared_tile<T>(slot * bytes_per_member, n);
    const Tile<int> pivots = {reinterpret_cast<int *>(&x(0, columns)), 0, 1, 0, false};

    const bool singular = task.info && task.info[member](0) != 0;
    const Matrix<T> b = task.b[member];
#pragma unroll 1
    for (int i = lane; i < n; i += G) {
        if (task.pivoting)
            pivots(i) = task.pivots[member](i);
#pragma unroll 1
        for (int c = 0; c < columns; c++)
            x(i, c) = singular ? not_a_number<T>() : b.get(i, c);
    }
    const auto swap_rows = [&](Factors kind) {
        if (task.pivoting && task.kind == kind) {
            for (int c = lane; c < columns; c += G)
                swap_entries(x.from(0, c), pivots, n, kind == Factors::lu_transposed);
            __syncwarp();
        }
    };
    __syncthreads(); // a repeating group has read B before its owner writes X
    swap_rows(Factors::lu);
    solve_in_group<G>(task.kind, task.a[member], x, n, columns);
    swap_rows(Factors::lu_transposed);

    const Matrix<T> out = task.x[member];
#pragma unroll 1
    for (int i = lane; i < (own == member ? n : 0); i += G)
#pragma unroll 1
        for (int c = 0; c < columns; c++)
            out(i, c) = x(i, c);
}

} // namespace

template <class T> bool narrow_solve(Launcher &launch, const Task<T> &task)
{
    const int n = task.rows;
    const bool fills_gpu = 2 * task.count >= launch.gpu.multiprocessors;
    if (!task.b || task.rhs_count > tuned::narrow_columns(n) || n < tuned::narrow_from<T> ||
        n > launch.gpu.shared_per_block || (n > tuned::narrow_alone_up_to && !fills_gpu))
        return false;
    SharedPlan member;
    member.take(tile_bytes<T>(n, static_cast<int>(task.rhs_count)));
    member.take(n * sizeof(int));
    int lanes = tuned::narrow_lanes<T>(n, task.a.member_stride == 1);
    while (lanes < 16 && member.bytes > lanes * tuned::narrow_bytes_per_lane)
        lanes *= 2;
    const int members = threads / lanes;
    if (members * member.bytes > launch.gpu.shared_per_block)
        return false;
    launch(lanes == 4    ? narrow_solve_kernel<T, 4>
           : lanes == 8  ? narrow_solve_kernel<T, 8>
           : lanes == 16 ? narrow_solve_kernel<T, 16>
                         : narrow_solve_kernel<T, 32>,
           divide_up<int64_t>(task.count, members), threads, members * member.bytes, task,
           member.bytes);
    return true;
}

template bool narrow_solve(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
