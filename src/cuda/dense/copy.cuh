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
enum class Direction { in, in_ahead, in_conjugated, out };

// An element, or 16 bytes of them, in global and in shared memory.
template <class Unit> struct Pair {
    Unit *global;
    Unit *shared;
    bool wanted;
};

// Copies inwards are only started; await_copies ends them.
template <Direction direction, class Unit, int Count>
ANYLA_DEVICE void move_pairs(const Pair<Unit> (&pairs)[Count])
{
    Unit values[Count];
#pragma unroll
    for (int e = 0; e < Count; e++) {
        __builtin_assume(__isGlobal(pairs[e].global));
        if constexpr (direction == Direction::out)
            values[e] = *pairs[e].shared;
        else if constexpr (direction == Direction::in_conjugated)
            values[e] = pairs[e].wanted ? conjugate(*pairs[e].global) : Unit{};
        else if (pairs[e].wanted)
            start_copy<direction == Direction::in ? Reach::exact : Reach::ahead>(pairs[e].shared,
                                                                                 pairs[e].global);
    }
#pragma unroll
    for (int e = 0; e < Count; e++)
        if (direction != Direction::in && direction != Direction::in_ahead && pairs[e].wanted)
            *(direction == Direction::out ? pairs[e].global : pairs[e].shared) = values[e];
}

// Moves `lines` lines of `length` elements, which are the views' columns. A thread keeps its place
// in the line, so that the inner loop only adds two strides. With Part::lower, `below` says on
// which side of the views' diagonal the part lies.
template <Direction direction, Part part, class Unit>
ANYLA_DEVICE void move_lines(Matrix<Unit> global, Tile<Unit> tile, int length, int lines,
                             bool below)
{
    constexpr int together = 4;
    const unsigned threads = blockDim.x;
    // All start at the full line, so that neighbours stay in the same one.
    if (part == Part::lower && !below) {
        global = global.transposed().upside_down(lines).transposed();
        tile = tile.transposed().upside_down(lines).transposed();
    }
#pragma unroll 1
    for (int start = 0; start < length; start += threads) {
        // Threads that the rest of the line leaves over take further lines.
        const unsigned width = min(threads, length - start);
        const int step = threads / width;
        const int i = start + threadIdx.x % width;
        int j = threadIdx.x / width;
        int end = j < step ? lines : 0;
        if (part == Part::lower)
            end = min(end, below ? i + 1 : lines - i);
        const int64_t global_step = opaque(step * global.column_stride * int64_t{sizeof(Unit)});
        Pair<Unit> pair = {&global(i, j), &tile(i, j), true};
        const auto next = [&] {
            const Pair<Unit> now = pair;
            pair.global =
                reinterpret_cast<Unit *>(reinterpret_cast<char *>(now.global) + global_step);
            pair.shared += step * tile.column_stride;
            j += step;
            return now;
        };
#pragma unroll 1
        while (j + (together - 1) * step < end)
            move_pairs<direction, Unit, together>({next(), next(), next(), next()});
#pragma unroll 1
        while (j < end)
            move_pairs<direction, Unit, 1>({next()});
    }
}

// Moves a matrix along its shorter stride, 16 bytes at a time if its columns allow.
template <Direction direction, Part part, class T>
ANYLA_DEVICE void move_matrix(Matrix<T> global, Tile<T> tile, int rows, int columns)
{
    constexpr int unit = per_16_bytes<T>;
    if constexpr (unit > 1 && part == Part::whole && direction != Direction::in_conjugated) {
        if (global.row_stride == 1 && (rows | global.column_stride) % unit == 0 &&
            reinterpret_cast<uintptr_t>(&global(0, 0)) % 16 == 0)
            return move_lines<direction, part, uint4>(
                {reinterpret_cast<uint4 *>(&global(0, 0)), 0, 1, global.column_stride / unit,
                 false},
                {reinterpret_cast<uint4 *>(&tile(0, 0)), 0, 1, tile.column_stride / unit, false},
                rows / unit, columns, true);
    }
    const bool rows_first = global.rows_are_closer();
    move_lines<direction, part>(rows_first ? global : global.transposed(),
                                rows_first ? tile : tile.transposed(), rows_first ? rows : columns,
                                rows_first ? columns : rows, rows_first);
}

// Starts to copy a matrix into a whole tile, as shared_tile makes them; await_copies ends it.
template <Part part = Part::whole, class T>
ANYLA_DEVICE void start_load(Tile<T> tile, Matrix<T> from, int rows, int columns)
{
    if (is_complex<T> && from.conjugated)
        move_matrix<Direction::in_conjugated, part>(from, tile, rows, columns);
    else
        move_matrix<Direction::in, part>(from, tile, rows, columns);
}

template <Part part = Part::whole, class T>
ANYLA_DEVICE void store_tile(Matrix<T> to, Tile<T> tile, int rows, int columns)
{
    move_matrix<Direction::out, part>(to, tile, rows, columns);
}

} // namespace anyla
