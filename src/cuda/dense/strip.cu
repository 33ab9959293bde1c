// The steps of the blocked algorithms. A block takes a strip of columns of one member, so row swaps
// and substitution need no exchange between blocks, and one kernel can swap, solve and update while
// its strip is still in the L2 cache. The strips of a member are neighbours in the grid, so that
// they share their reads of L there too. Memory traffic is what limits these kernels.
#include "kernels.cuh"
#include "strip_update.cuh"
#include "triangular.cuh"
#include "tuning.cuh"

namespace anyla {
namespace {

constexpr int threads = 256;
constexpr int rearranged_columns = 32; // of a strip
constexpr int swept_columns = 64;

template <class T> constexpr int piece_columns = sizeof(T) == 16 ? 2 : 4; // in units of 8

template <class T> struct Strip {
    int64_t member;
    int64_t first; // column
    int columns;
    Matrix<T> x;
};

template <class T> int64_t strip_count(const Target<T> &target, int width)
{
    return target.count * divide_up<int64_t>(target.columns, width);
}

template <class T> ANYLA_DEVICE Strip<T> strip_of(const Target<T> &target, int width, unsigned index)
{
    const auto strips = static_cast<unsigned>(divide_up<int64_t>(target.columns, width));
    const int64_t member = index / strips;
    const int64_t first = int64_t{index % strips} * width;
    return {member, first, static_cast<int>(min(target.columns - first, int64_t{width})),
            target.x[member].from(0, first)};
}

template <class T> struct SwapScratch {
    int partners[block_size<T>];
    int from[block_size<T>];
    int to[block_size<T>];
};

// Applies up to a block of swaps, from `first` on, as one permutation: rows outside the block only
// ever trade with rows inside. The block's new rows go to `top`. No barrier follows the stores.
template <int Columns, class T, class V>
ANYLA_DEVICE void swap_rows(const Strip<T> &strip, int rows, const Swaps &swaps, int first, V top)
{
    constexpr int size = block_size<T>;
    SwapScratch<T> &scratch = *shared_memory<SwapScratch<T>>(0);
    const int count = min(size, swaps.last - first);
    const int thread = threadIdx.x;
    if (thread < count) {
        const int pivot = swaps.pivots[strip.member](first + thread) - swaps.first_row;
        scratch.partners[thread] = checked_pivot(pivot, first + thread, rows);
    }
    __syncthreads();
    if (thread % size < count && thread < 2 * size) {
        const bool is_from = thread < size;
        (is_from ? scratch.from : scratch.to)[thread % size] = follow_swaps(
            first + thread % size, scratch.partners, first, count, is_from != swaps.undo);
    }
    __syncthreads();

    constexpr int each = size * Columns / threads;
    const bool rows_first = strip.x.rows_are_closer();
    const auto each_element = [&](auto visit) {
#pragma unroll
        for (int e = 0; e < each; e++) {
            const int item = thread + e * threads;
            const int i = rows_first ? item % size : item / Columns;
            const int j = rows_first ? item / size : item % Columns;
            if (i < count && j < strip.columns)
                visit(e, i, j, static_cast<unsigned>(scratch.to[i] - first) >= unsigned(count));
        }
    };
    constexpr bool stays_on_chip = std::is_same_v<V, Tile<T>>;
    T risen[each] = {};
    T fallen[each] = {};
    each_element([&](int e, int i, int j, bool leaves) {
        if constexpr (stays_on_chip)
            start_copy(&top(i, j), &strip.x(scratch.from[i], j));
        else
            risen[e] = strip.x(scratch.from[i], j);
        if (leaves)
            fallen[e] = strip.x(first + i, j);
    });
    await_copies();
    each_element([&](int e, int i, int j, bool leaves) {
        if constexpr (!stays_on_chip)
            top(i, j) = risen[e];
        if (leaves)
            strip.x(scratch.to[i], j) = fallen[e];
    });
}

template <class T>
__global__ void __launch_bounds__(threads)
    rearrange_kernel(const __grid_constant__ Rearrangement<T> work)
{
    const Strip<T> strip = strip_of(work.target, rearranged_columns, blockIdx.x);
    const bool singular = work.info && work.info[strip.member](0) != 0;
    if (work.fill != Fill::keep || singular) {
        const Matrix<T> source = work.source[strip.member].from(0, strip.first);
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
        swap_rows<rearranged_columns>(strip, work.target.rows, swaps, first, strip.x.from(first, 0));
    }
}

// Byte offsets in shared memory, where the scratch for the swaps comes first.
struct SweepPlan {
    int strip; // columns
    int lower;
    int spare; // with `lower`, the buffers of the update
    int x;
    int divisors;
};

// A narrow strip has up to 8 columns, and reads L straight from global memory.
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
            swap_rows<Narrow ? 8 : swept_columns>(strip, rows, work.swaps, first, solved);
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
            subtract_from_strip(below, lower.from(next, first), solved, work.reach - next,
                                strip.columns, size, {plan.spare, plan.lower});
        __syncthreads();
    }
}

// A block takes 128 rows of a strip, a warp to each piece; the L1 cache shares A and B among them.
constexpr int product_rows = 128;

template <class T, int N>
__global__ void __launch_bounds__(threads, 2)
    product_kernel(const __grid_constant__ Product<T> work, const unsigned blocks_per_strip)
{
    const Strip<T> strip = strip_of(work.target, 16 * N, blockIdx.x / blocks_per_strip);
    const int first = blockIdx.x % blocks_per_strip * product_rows;
    subtract_product<N == 1 ? 1 : 2, N>(
        whole_block(), strip.x.from(first, 0), work.a[strip.member].from(first, 0),
        work.b[strip.member].from(0, strip.first), min(product_rows, work.target.rows - first),
        strip.columns, work.depth, work.lower_only ? Part::lower : Part::whole,
        static_cast<int>(first - strip.first));
}

} // namespace

template <class T> void run(Launcher &launch, const Rearrangement<T> &work)
{
    launch(rearrange_kernel<T>, strip_count(work.target, rearranged_columns), threads,
           sizeof(SwapScratch<T>), work);
}

template <class T> void run(Launcher &launch, const Sweep<T> &work)
{
    const Gpu &gpu = launch.gpu;
    const int side = std::min(block_size<T>, work.size);
    SharedPlan shared;
    SweepPlan plan;
    shared.take(sizeof(SwapScratch<T>));
    plan.lower = shared.take(tile_bytes<T>(chunk_rows, side));
    plan.divisors = shared.take(side * sizeof(Divisor<T>));
    // Wide strips read L less often; narrow ones give a small batch enough blocks.
    plan.strip = tune("SWEEP_STRIP", swept_columns);
    while (plan.strip > 8 &&
           (strip_count(work.target, plan.strip) < gpu.multiprocessors * tune("SWEEP_FILL", 2) / 2 ||
            shared.bytes + tile_bytes<T>(side, plan.strip) + tile_bytes<T>(chunk_rows, side) > gpu.shared_per_block))
        plan.strip /= 2;
    plan.strip = static_cast<int>(std::min<int64_t>(plan.strip, work.target.columns));
    const bool narrow = plan.strip <= 8;
    plan.x = shared.take(tile_bytes<T>(side, narrow ? plan.strip : round_up(plan.strip, 16)));
    plan.spare = shared.take(narrow ? 0 : tile_bytes<T>(chunk_rows, side));
    launch(narrow ? sweep_kernel<T, true> : sweep_kernel<T, false>,
           strip_count(work.target, plan.strip), threads, shared.bytes, work, plan);
}

template <class T> void run(Launcher &launch, const Product<T> &work)
{
    const bool narrow = work.target.columns <= 16;
    const unsigned blocks_per_strip = divide_up(work.target.rows, product_rows);
    launch(narrow ? product_kernel<T, 1> : product_kernel<T, piece_columns<T>>,
           strip_count(work.target, narrow ? 16 : 16 * piece_columns<T>) * blocks_per_strip,
           threads, 0, work, blocks_per_strip);
}

template void run(Launcher &, const Rearrangement<ANYLA_SCALAR> &);
template void run(Launcher &, const Sweep<ANYLA_SCALAR> &);
template void run(Launcher &, const Product<ANYLA_SCALAR> &);

} // namespace anyla
