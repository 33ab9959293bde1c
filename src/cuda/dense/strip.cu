// The steps of the blocked algorithms. A block takes a strip of columns of one member, so row swaps
// and substitution need no exchange between blocks, and one kernel can swap, solve and update while
// its strip is still in the L2 cache. The strips of a member are neighbours in the grid, so that
// they share their reads of L there too. Memory traffic is what limits these kernels.
#include "strip_swaps.cuh"
#include "strip_update.cuh"
#include "tuning.cuh"

namespace anyla {
namespace {

constexpr int threads = strip_threads;
// The widest strips. With swaps they are narrower, so that the rows fetched for those are still in
// the L2 cache when the update wants their neighbours: 10% on `anyla-bench lu --sizes 512`.
constexpr int swept_columns = 64;
constexpr int swapping_columns = tuned::strip_columns;

template <class T>
__global__ void __launch_bounds__(threads)
    rearrange_kernel(const __grid_constant__ Rearrangement<T> work)
{
    const Strip<T> strip = strip_of(work.target, swapping_columns, blockIdx.x);
    const bool singular = work.info && work.info[strip.member](0) != 0;
    if (work.fill != Fill::keep || singular) {
        const Matrix<T> source =
            work.source ? work.source[strip.member].from(0, strip.first) : strip.x;
        transfer(
            strip.x, work.target.rows, strip.columns,
            [&](int i, int j) {
                return singular                      ? not_a_number<T>()
                       : work.fill == Fill::identity ? from_real<T>(i == strip.first + j)
                                                     : source.get(i, j);
            },
            [&](int i, int j, T value) {
                if (work.fill != Fill::copy_lower || i >= strip.first + j)
                    strip.x(i, j) = value;
            });
    }
    const Swaps &swaps = work.swaps;
    if (!swaps.pivots)
        return;
    constexpr int size = block_size<T>;
    const int start = swaps.stair ? (strip.first / swaps.stair + 1) * swaps.stair : swaps.first;
    const int blocks = divide_up(swaps.last - start, size);
#pragma unroll 1
    for (int e = 0; e < blocks; e++) {
        const int first = start + size * (swaps.undo ? blocks - 1 - e : e);
        const SwapBlock<T> block(swaps, strip.member, first, work.target.rows);
        block.template apply<swapping_columns>(strip.x, strip.columns, strip.x.from(first, 0));
    }
}

// Byte offsets in shared memory, where the scratch for the swaps comes first.
struct SweepPlan {
    int strip; // columns
    int lower;
    int spare; // with `lower`, the buffers of the update
    int x;
    int divisors;
    int origins; // a byte for each row, in a sweep of one pass
};

// The usual step of a blocked LU: one block of columns with its swaps, on a whole strip. Every
// entry is read once and written once. Rows that the swaps send down are not moved first: the
// update fetches them from the top of the strip, which is therefore written last.
template <class T, bool ByWarps>
__global__ void __launch_bounds__(threads, 2)
    one_pass_sweep_kernel(const __grid_constant__ Sweep<T> work, const SweepPlan plan)
{
    const Strip<T> strip = strip_of(work.target, plan.strip, blockIdx.x);
    const Matrix<T> lower = work.lower[strip.member];
    const Matrix<T> from = work.source ? work.source[strip.member].from(0, strip.first) : strip.x;
    const int size = work.size;
    const int below = work.target.rows - size;
    const Tile<T> diagonal = shared_tile<T>(plan.lower, size);
    const Tile<T> solved = shared_tile<T>(plan.x, size);
    signed char *const origins = shared_memory<signed char>(plan.origins);

    start_load<Part::lower>(diagonal, lower, size, size);
    for (int i = threadIdx.x; i < round_up(below, chunk_rows); i += threads)
        origins[i] = 0;
    const SwapBlock<T> block(work.swaps, strip.member, 0, work.target.rows);
    block.start_risen(from, strip.columns, solved);
    if (static_cast<int>(threadIdx.x) < size && block.leaves(threadIdx.x))
        origins[block.to(threadIdx.x) - size] = static_cast<signed char>(threadIdx.x - size);
    await_copies();
    solve_lower<T>({diagonal, true}, solved, size, strip.columns, nullptr);
    if constexpr (ByWarps)
        subtract_from_strip_by_warps(strip.x.from(size, 0), from.from(size, 0), origins,
                                     lower.from(size, 0), solved, below, strip.columns, size);
    else
        subtract_from_strip(strip.x.from(size, 0), from.from(size, 0), origins, lower.from(size, 0),
                            solved, below, strip.columns, size, {plan.spare, plan.lower});
    __syncthreads();
    store_tile(strip.x, solved, size, strip.columns);
}

// Any other sweep. A narrow strip has up to 8 columns, and reads L straight from global memory.
template <class T, bool Narrow>
__global__ void __launch_bounds__(threads, 2)
    sweep_kernel(const __grid_constant__ Sweep<T> work, const SweepPlan plan)
{
    const Strip<T> strip = strip_of(work.target, plan.strip, blockIdx.x);
    const Matrix<T> lower = work.lower[strip.member];
    const int rows = work.target.rows;
    if (work.source) {
        const Matrix<T> source = work.source[strip.member].from(0, strip.first);
        transfer(
            strip.x, rows, strip.columns, [&](int i, int j) { return source.get(i, j); },
            [&](int i, int j, T value) { strip.x(i, j) = value; });
        __syncthreads();
    }
    const int side = min(block_size<T>, work.size);
    const Tile<T> diagonal = shared_tile<T>(plan.lower, side);
    const Tile<T> solved = shared_tile<T>(plan.x, side);
#pragma unroll 1
    for (int first = 0; first < work.size; first += block_size<T>) {
        const int size = min(block_size<T>, work.size - first);
        const int next = first + size;
        start_load<Part::lower>(diagonal, lower.from(first, first), size, size);
        if (work.swaps.pivots)
            SwapBlock<T>(work.swaps, strip.member, first, rows)
                .template apply<Narrow ? 8 : swapping_columns>(strip.x, strip.columns, solved);
        else
            start_load(solved, strip.x.from(first, 0), size, strip.columns);
        await_copies();
        solve_lower<T>({diagonal, work.unit_diagonal}, solved, size, strip.columns,
                       shared_memory<Divisor<T>>(plan.divisors));
        store_tile(strip.x.from(first, 0), solved, size, strip.columns);
        const Matrix<T> below = strip.x.from(next, 0);
        if constexpr (Narrow)
            subtract_product<2, 1>(whole_block(), below, lower.from(next, first), solved,
                                   work.reach - next, strip.columns, size);
        else
            subtract_from_strip(below, below, nullptr, lower.from(next, first), solved,
                                work.reach - next, strip.columns, size, {plan.spare, plan.lower});
        __syncthreads();
    }
}

} // namespace

template <class T> void run(Launcher &launch, const Rearrangement<T> &work)
{
    launch(rearrange_kernel<T>, strip_count(work.target, swapping_columns), threads,
           sizeof(SwapScratch<T>), work);
}

template <class T> void run(Launcher &launch, const Sweep<T> &work)
{
    const Gpu &gpu = launch.gpu;
    const int side = std::min(block_size<T>, work.size);
    SharedPlan shared;
    SweepPlan plan = {};
    shared.take(sizeof(SwapScratch<T>));
    plan.lower = shared.take(tile_bytes<T>(chunk_rows, side));
    plan.divisors = shared.take(side * sizeof(Divisor<T>));
    // Wide strips read L less often; narrow ones give a small batch enough blocks.
    plan.strip = work.swaps.pivots ? swapping_columns : swept_columns;
    const auto strip_bytes = [&](int columns) {
        return tile_bytes<T>(side, columns <= 8 ? columns : round_up(columns, swapping_columns));
    };
    while (plan.strip > 8 &&
           (strip_count(work.target, plan.strip) < gpu.multiprocessors ||
            shared.bytes + strip_bytes(plan.strip) + tile_bytes<T>(chunk_rows, side) >
                gpu.shared_per_block))
        plan.strip /= 2;
    plan.strip = static_cast<int>(std::min<int64_t>(plan.strip, work.target.columns));
    const bool narrow = plan.strip <= 8;
    const int origin_bytes = round_up(work.reach, chunk_rows);
    const bool is_one_pass =
        !narrow && work.swaps.pivots && work.reach == work.target.rows &&
        !(is_complex<T> && work.source.view.conjugated) &&
        origin_bytes + tile_bytes<T>(side, swapping_columns) + tile_bytes<T>(chunk_rows, side) <=
            gpu.shared_per_block - shared.bytes;
    constexpr bool is_double = std::is_same_v<T, double>;
    const bool by_warps = is_one_pass && is_double && gpu.architecture >= 80;
    plan.x = shared.take(strip_bytes(plan.strip));
    plan.spare = shared.take(narrow || by_warps ? 0 : tile_bytes<T>(chunk_rows, side));
    plan.origins = shared.take(is_one_pass ? origin_bytes : 0);
    launch(by_warps      ? one_pass_sweep_kernel<T, is_double>
           : is_one_pass ? one_pass_sweep_kernel<T, false>
           : narrow      ? sweep_kernel<T, true>
                         : sweep_kernel<T, false>,
           strip_count(work.target, plan.strip), threads, shared.bytes, work, plan);
}

template void run(Launcher &, const Rearrangement<ANYLA_SCALAR> &);
template void run(Launcher &, const Sweep<ANYLA_SCALAR> &);

} // namespace anyla
