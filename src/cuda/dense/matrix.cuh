// Strided views of matrices and batches, and a dense job in those terms.
//
// Transposing and reversing are changes of stride. So every triangular solve in this folder is
// written for a lower triangle only: an upper one is a lower one read from its last row and column.
#pragma once

#include "scalar.cuh"

namespace anyla {

template <class I> ANYLA_ANYWHERE constexpr I divide_up(I x, I step)
{
    return (x + step - 1) / step;
}

template <class I> ANYLA_ANYWHERE constexpr I round_up(I x, I step)
{
    return divide_up(x, step) * step;
}

// Columns that are eliminated between two updates: the depth of one tensor-core instruction, and as
// many as fit in registers at four rows a lane.
constexpr int panel_width = 8;

template <class T, class Index> struct View {
    T *base;
    Index offset;
    Index row_stride;
    Index column_stride;
    bool conjugated; // applies to get(), not to references

    ANYLA_DEVICE T &operator()(Index i, Index j = 0) const
    {
        return base[offset + i * row_stride + j * column_stride];
    }
    ANYLA_DEVICE T get(Index i, Index j) const { return conjugate((*this)(i, j), conjugated); }

    // The part that starts at (i, j).
    ANYLA_ANYWHERE View from(Index i, Index j) const
    {
        return {base, offset + i * row_stride + j * column_stride, row_stride, column_stride,
                conjugated};
    }
    ANYLA_ANYWHERE View transposed(bool and_conjugated = false) const
    {
        return {base, offset, column_stride, row_stride, conjugated != and_conjugated};
    }
    ANYLA_ANYWHERE View upside_down(Index rows) const
    {
        return {base, offset + (rows - 1) * row_stride, -row_stride, column_stride, conjugated};
    }
    // Whether neighbouring threads should take neighbouring rows.
    ANYLA_ANYWHERE bool rows_are_closer() const
    {
        return (row_stride < 0 ? -row_stride : row_stride) <=
               (column_stride < 0 ? -column_stride : column_stride);
    }
};

template <class T> using Matrix = View<T, int64_t>; // in global memory
template <class T> using Tile = View<T, int>;       // in shared memory

template <class T> constexpr int per_16_bytes = 16 / sizeof(T);

// Copies `Count` elements into registers, from memory that is aligned to 16 bytes.
template <int Count, class T> ANYLA_DEVICE void load_packets(T *registers, const T *from)
{
    static_assert(Count % per_16_bytes<T> == 0);
#pragma unroll
    for (int i = 0; i < Count; i += per_16_bytes<T>) {
        const Packet<Real<T>> packet = *reinterpret_cast<const Packet<Real<T>> *>(from + i);
        memcpy(registers + i, &packet, 16);
    }
}

// The other way, into shared memory.
template <int Count, class T>
ANYLA_DEVICE void store_packets(T *shared, const T *registers, bool wanted = true)
{
    static_assert(Count % per_16_bytes<T> == 0);
#pragma unroll
    for (int i = 0; i < Count; i += per_16_bytes<T>) {
        Packet<Real<T>> packet;
        memcpy(&packet, registers + i, 16);
        store_shared_if(wanted, shared + i, packet);
    }
}

// The distance between a tile's columns: an odd number of 16-byte units, which spreads both a
// tensor-core fragment and a walk along a row over the banks.
template <class T> ANYLA_ANYWHERE int tile_pitch(int rows)
{
    return (divide_up(rows, per_16_bytes<T>) | 1) * per_16_bytes<T>;
}

template <class T> ANYLA_ANYWHERE int tile_bytes(int rows, int columns)
{
    return tile_pitch<T>(rows) * columns * static_cast<int>(sizeof(T));
}

template <class T> ANYLA_DEVICE Tile<T> shared_tile(int offset, int rows)
{
    return {shared_memory<T>(offset), 0, 1, tile_pitch<T>(rows), false};
}

// The first `count` entries of a view's first row, to and from registers. The others are left
// alone.
template <int C, class T, class Index>
ANYLA_DEVICE void read_row(T (&row)[C], View<T, Index> from, int count)
{
    const T *entry = &from(0, 0);
#pragma unroll
    for (int j = 0; j < C; j++, entry += from.column_stride)
        if (j < count)
            row[j] = conjugate(*entry, from.conjugated);
}

template <int C, class T, class Index>
ANYLA_DEVICE void write_row(const T (&row)[C], View<T, Index> to, int count)
{
    T *entry = &to(0, 0);
#pragma unroll
    for (int j = 0; j < C; j++, entry += to.column_stride)
        if (j < count)
            *entry = row[j];
}

// Hands out 16-byte aligned parts of a block's shared memory, on the host.
struct SharedPlan {
    int bytes = 0;

    int take(size_t size)
    {
        const int offset = bytes;
        bytes += round_up(static_cast<int>(size), 16);
        return offset;
    }
};

template <class T> struct Batch {
    Matrix<T> view; // of the first member; without a base when there are pointers
    T *const *pointers;
    int64_t member_stride;

    ANYLA_ANYWHERE explicit operator bool() const { return view.base || pointers; }
    // Only for a batch that is present.
    ANYLA_DEVICE Matrix<T> operator[](int64_t member) const
    {
        Matrix<T> result = view;
        result.base = pointers ? pointers[member] : view.base + member * member_stride;
        __builtin_assume(__isGlobal(result.base));
        return result;
    }
    Batch with(Matrix<T> other) const { return {other, pointers, member_stride}; }
    Batch from(int64_t i, int64_t j) const { return with(view.from(i, j)); }
};

// What the two triangles of a solve are.
enum class Factors { lu, lu_transposed, cholesky };

template <class V> struct Triangle {
    V lower;
    bool unit_diagonal;
};

// The triangle of the forward (0) or backward (1) pass. The latter takes X upside down.
template <class V> ANYLA_ANYWHERE Triangle<V> triangle_of(Factors kind, V a, int n, int pass)
{
    if (kind == Factors::lu_transposed || (kind == Factors::cholesky && pass == 1))
        a = a.transposed(kind == Factors::cholesky);
    if (pass == 1)
        a = a.upside_down(n).transposed().upside_down(n).transposed();
    return {a, kind == (pass == 0 ? Factors::lu : Factors::lu_transposed)};
}

// A dense_job with types. Absent operands are false.
template <class T> struct Task {
    int64_t count;
    int64_t rhs_count;
    int rows;
    int columns;
    int first_row; // of a panel in its whole matrix; added to the pivots
    bool pivoting;
    Factors kind;
    Batch<T> a;
    Batch<T> factors;
    Batch<T> b; // absent with x present: the identity
    Batch<T> x;
    Batch<int> pivots;
    Batch<int> info;
    Batch<T> determinant;
    Batch<T> sign;
    Batch<Real<T>> log_magnitude;
    Batch<Real<T>> rcond;

    bool is_bare() const { return !x && !rcond && !determinant && !sign; } // only factors are asked
    ANYLA_ANYWHERE int steps() const { return rows < columns ? rows : columns; }
};

// The row, from 0, that step `step` swaps with, given a pivot from 1 that may be out of range.
ANYLA_DEVICE int checked_pivot(int pivot, int step, int rows)
{
    return pivot >= 1 && pivot <= rows ? pivot - 1 : step;
}

} // namespace anyla
