// A block's strip of columns in global memory, and the swaps of its rows.
#pragma once

#include "kernels.cuh"
#include "triangular.cuh"

namespace anyla {

constexpr int strip_threads = 256;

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

template <class T>
ANYLA_DEVICE Strip<T> strip_of(const Target<T> &target, int width, unsigned index)
{
    const auto strips = static_cast<unsigned>(divide_up<int64_t>(target.columns, width));
    const int64_t member = index / strips;
    const int64_t first = int64_t{index % strips} * width;
    return {member, first, static_cast<int>(min(target.columns - first, int64_t{width})),
            target.x[member].from(0, first)};
}

// It comes first in shared memory.
template <class T> struct SwapScratch {
    int partners[block_size<T>];
    int from[block_size<T>];
    int to[block_size<T>];
};

// Up to a block of swaps, from `first` on, as one permutation: rows outside the block only ever
// trade with rows inside. Every thread of the block makes the same calls.
template <class T> class SwapBlock {
  public:
    ANYLA_DEVICE SwapBlock(const Swaps &swaps, int64_t member, int first, int rows)
        : first_(first), count_(min(size, swaps.last - first))
    {
        const int thread = threadIdx.x;
        if (thread < count_) {
            const int pivot = swaps.pivots[member](first + thread) - swaps.first_row;
            scratch().partners[thread] = checked_pivot(pivot, first + thread, rows);
        }
        __syncthreads();
        if (thread % size < count_ && thread < 2 * size) {
            const bool is_from = thread < size;
            (is_from ? scratch().from : scratch().to)[thread % size] = follow_swaps(
                first + thread % size, scratch().partners, first, count_, is_from != swaps.undo);
        }
        __syncthreads();
    }

    // Where the block's row i ends, and whether that is outside it.
    ANYLA_DEVICE int to(int i) const { return scratch().to[i]; }
    ANYLA_DEVICE bool leaves(int i) const { return to(i) < first_ || to(i) >= first_ + count_; }

    // Starts to copy the block's new rows; await_copies ends it.
    ANYLA_DEVICE void start_risen(Matrix<T> x, int columns, Tile<T> top) const
    {
        const bool rows_first = x.rows_are_closer();
        const int length = rows_first ? size : 32;
        const int step = rows_first ? blockDim.x / size : blockDim.x / 32;
        const int line = rows_first ? threadIdx.x / size : threadIdx.x / 32;
        const int along = threadIdx.x & (length - 1);
        if (rows_first && along < count_) {
            const T *entry = &x(scratch().from[along], line);
            for (int j = line; j < columns; j += step, entry += step * x.column_stride)
                start_copy(&top(along, j), entry);
        } else if (!rows_first) {
            for (int j = along; j < columns; j += length)
                for (int i = line; i < count_; i += step)
                    start_copy(&top(i, j), &x(scratch().from[i], j));
        }
    }

    // Swaps X's rows, but puts the block's new ones in `top`. No barrier follows the stores.
    template <int Columns, class V> ANYLA_DEVICE void apply(Matrix<T> x, int columns, V top) const
    {
        constexpr bool stays_on_chip = std::is_same_v<V, Tile<T>>;
        T risen[size * Columns / strip_threads] = {};
        T fallen[size * Columns / strip_threads] = {};
        if constexpr (stays_on_chip)
            start_risen(x, columns, top);
        each_element<Columns>(x, columns, [&](int e, int i, int j) {
            if (!stays_on_chip)
                risen[e] = x(scratch().from[i], j);
            if (leaves(i))
                fallen[e] = x(first_ + i, j);
        });
        await_copies();
        each_element<Columns>(x, columns, [&](int e, int i, int j) {
            if (!stays_on_chip)
                top(i, j) = risen[e];
            if (leaves(i))
                x(to(i), j) = fallen[e];
        });
    }

  private:
    static constexpr int size = block_size<T>;

    static ANYLA_DEVICE SwapScratch<T> &scratch() { return *shared_memory<SwapScratch<T>>(0); }

    // Calls visit(e, i, j) for this thread's e-th element, in the order that suits `x`.
    template <int Columns, class Visit>
    ANYLA_DEVICE void each_element(Matrix<T> x, int columns, Visit visit) const
    {
        const bool rows_first = x.rows_are_closer();
#pragma unroll
        for (int e = 0; e < size * Columns / strip_threads; e++) {
            const int item = threadIdx.x + e * strip_threads;
            const int i = rows_first ? item % size : item / Columns;
            const int j = rows_first ? item / size : item % Columns;
            if (i < count_ && j < columns)
                visit(e, i, j);
        }
    }

    int first_;
    int count_;
};

} // namespace anyla
