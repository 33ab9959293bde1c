// A block's threads walk one matrix together, neighbours along the shorter stride.
#pragma once

#include "matrix.cuh"

namespace anyla {

// This thread's elements: every blockDim.x-th in storage order, found without further division.
class Walker {
  public:
    ANYLA_DEVICE Walker(int rows, int columns, bool rows_first)
        : rows_first_(rows_first), length_(rows_first ? rows : columns),
          lines_(rows_first ? columns : rows), along_(threadIdx.x % length_),
          line_(threadIdx.x / length_), along_step_(blockDim.x % length_),
          line_step_(blockDim.x / length_)
    {
    }
    ANYLA_DEVICE bool done() const { return line_ >= lines_; }
    ANYLA_DEVICE unsigned row() const { return rows_first_ ? along_ : line_; }
    ANYLA_DEVICE unsigned column() const { return rows_first_ ? line_ : along_; }
    ANYLA_DEVICE void advance()
    {
        along_ += along_step_;
        line_ += line_step_;
        if (along_ >= length_) {
            along_ -= length_;
            line_++;
        }
    }

  private:
    bool rows_first_;
    unsigned length_;
    unsigned lines_;
    unsigned along_;
    unsigned line_;
    unsigned along_step_;
    unsigned line_step_;
};

// Calls visit(i, j) for every element, in the order that suits `order`.
template <class V, class Visit>
ANYLA_DEVICE void for_each_element(V order, int rows, int columns, Visit visit)
{
    for (Walker at(rows, columns, order.rows_are_closer()); !at.done(); at.advance())
        visit(at.row(), at.column());
}

// Calls store(i, j, load(i, j)) for every element, with several loads in flight.
template <class V, class Load, class Store>
ANYLA_DEVICE void transfer(V order, int rows, int columns, Load load, Store store)
{
    constexpr int in_flight = 4;
    Walker at(rows, columns, order.rows_are_closer());
    while (!at.done()) {
        decltype(load(0, 0)) values[in_flight];
        Walker again = at;
#pragma unroll
        for (int e = 0; e < in_flight; e++, at.advance())
            if (!at.done())
                values[e] = load(at.row(), at.column());
#pragma unroll
        for (int e = 0; e < in_flight; e++, again.advance())
            if (!again.done())
                store(again.row(), again.column(), values[e]);
    }
}

enum class Part { whole, lower };

// Loops along the lines of `global` that lie in `part`, giving visit(element of global, element of
// tile). A thread keeps its place in the line, so that the inner loop only adds two strides.
template <Part part, class T, class Visit>
ANYLA_DEVICE void pair_elements(Matrix<T> global, Tile<T> tile, int rows, int columns, Visit visit)
{
    const bool rows_first = global.rows_are_closer();
    if (!rows_first) {
        global = global.transposed();
        tile = tile.transposed();
    }
    const int length = rows_first ? rows : columns;
    const int lines = rows_first ? columns : rows;
    const int threads = blockDim.x;
    for (int start = 0; start < length; start += threads) {
        // Threads that the rest of the line leaves over take further lines.
        const int width = min(threads, length - start);
        const int step = threads / width;
        const int i = start + threadIdx.x % width;
        int j = threadIdx.x / width;
        int end = j < step ? lines : 0;
        if (part == Part::lower && rows_first)
            end = min(end, i + 1);
        if (part == Part::lower && !rows_first)
            j += i;
        T *there = &global(i, j);
        T *here = &tile(i, j);
#pragma unroll 4
        for (; j < end; j += step) {
            visit(*there, *here);
            there += step * global.column_stride;
            here += step * tile.column_stride;
        }
    }
}

// Starts to copy a matrix into a tile; await_copies ends it.
template <Part part = Part::whole, class T>
ANYLA_DEVICE void start_load(Tile<T> tile, Matrix<T> from, int rows, int columns)
{
    if (is_complex<T> && from.conjugated)
        pair_elements<part>(from, tile, rows, columns,
                            [](const T &there, T &here) { here = conjugate(there); });
    else
        pair_elements<part>(from, tile, rows, columns,
                            [](const T &there, T &here) { start_copy(&here, &there); });
}

template <Part part = Part::whole, class T>
ANYLA_DEVICE void store_tile(Matrix<T> to, Tile<T> tile, int rows, int columns)
{
    pair_elements<part>(to, tile, rows, columns, [](T &there, const T &here) { there = here; });
}

} // namespace anyla
