// C -= A B for a strip of up to 64 columns, with B in shared memory and C and A in global memory:
// where batches of large matrices spend most of their time.
//
// Eight warps go down the strip 64 rows at a time. While they work on one such chunk, the next
// one's A is on its way into shared memory and its C into registers, so that the traffic to C is
// what limits the speed.
#pragma once

#include "product.cuh"

namespace anyla {

constexpr int chunk_rows = 64;

// A warp's 32 x 16 entries of a chunk: a lane has rows g + 8 i and columns t + 4 j. That order of
// the columns keeps the tensor cores' loads of B in different banks.
template <class T> struct ChunkPiece {
    Accumulator<T, 2, 2> sum;

    static ANYLA_DEVICE int g() { return threadIdx.x % 32 / 4; }
    static ANYLA_DEVICE int t() { return threadIdx.x % 4; }

    // Calls visit(held, stored) for the entries that exist. `c` starts at this lane's first column.
    template <class RowOf, class Visit>
    ANYLA_DEVICE void each_entry(Matrix<T> c, int first, int rows, int columns, RowOf row_of,
                                 Visit visit)
    {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            if (first + 8 * i >= rows)
                break;
            T *entry = &c(row_of(first + 8 * i), 0);
#pragma unroll
            for (int j = 0; j < 4; j++, entry += 4 * c.column_stride)
                if (4 * j < columns)
                    visit(sum.c[i][j], *entry);
        }
    }
    ANYLA_DEVICE void load(Matrix<T> c, const signed char *origins, int first, int rows,
                           int columns)
    {
        sum = {};
        each_entry(
            c, first, rows, columns,
            [&](int i) { return origins && origins[i] != 0 ? origins[i] : i; },
            [](T &held, const T &stored) { held = stored; });
    }
    ANYLA_DEVICE void store(Matrix<T> c, int first, int rows, int columns)
    {
        each_entry(
            c, first, rows, columns, [](int i) { return i; },
            [](const T &held, T &stored) { stored = held; });
    }

    // Subtracts the product of the first 8 columns of `a` and rows of `b`.
    ANYLA_DEVICE void subtract_slice(Tile<T> a, Tile<T> b)
    {
        if constexpr (has_double_tensor_cores && sizeof(Real<T>) == 8) {
            T left[4][2];
#pragma unroll
            for (int i = 0; i < 4; i++)
                read_row(left[i], a.from(g() + 8 * i, 2 * t()), 2);
#pragma unroll
            for (int j = 0; j < 4; j += 2) {
                T right[2];
                load_packets<2>(right, &b(2 * t(), 4 * j + g() / 2 + g() % 2 * 4));
                tensor_add(sum, 0, j, left, right, -1.0);
                tensor_add(sum, 2, j, left, right, -1.0);
            }
        } else {
            constexpr int depth = per_16_bytes<T>;
#pragma unroll
            for (int first = 0; first < 8; first += depth) {
                T right[4][depth];
#pragma unroll
                for (int j = 0; j < 4; j++)
                    load_packets<depth>(right[j], &b(first, t() + 4 * j));
#pragma unroll
                for (int e = 0; e < 4 * depth; e++) {
                    const T left = a(g() + 8 * (e % 4), first + e / 4);
#pragma unroll
                    for (int j = 0; j < 4; j++)
                        sum.c[e % 4][j] = minus_product(sum.c[e % 4][j], left, right[j][e / 4]);
                }
            }
        }
    }
};

// C = `from` - A B. Row i of `from` is the one at origins[i] instead, where those are given and not
// zero. `b` has room for a multiple of 16 columns. `buffers` are the byte offsets of two tiles of
// chunk_rows x depth, of which the block must be done with the first. The depth is a multiple of 8.
template <class T>
ANYLA_DEVICE void subtract_from_strip(Matrix<T> c, Matrix<T> from, const signed char *origins,
                                      Matrix<T> a, Tile<T> b, int rows, int columns, int depth,
                                      int2 buffers)
{
    constexpr bool has_room_to_prefetch = sizeof(T) < 16;
    using Piece = ChunkPiece<T>;
    const int warp = warp_index();
    const int top = warp % 2 * 32;
    const int left = warp / 2 * 16;
    const int row = top + Piece::g();
    c = c.from(0, left + Piece::t());
    from = from.from(0, left + Piece::t());
    const int own_columns = columns - left - Piece::t();

    Piece next = {};
#pragma unroll 1
    for (int first = -chunk_rows; first < rows; first += chunk_rows) {
        Piece piece = next;
        const int later = first + chunk_rows;
        if (first >= 0)
            await_copies();
        if (later < rows)
            start_load(shared_tile<T>(buffers.x, chunk_rows), a.from(later, 0),
                       min(chunk_rows, rows - later), depth);
        if (has_room_to_prefetch)
            next.load(from, origins, later + row, rows, own_columns);
        if (first >= 0 && left < columns && first + top < rows) {
            if (!has_room_to_prefetch)
                piece.load(from, origins, first + row, rows, own_columns);
            const Tile<T> chunk = shared_tile<T>(buffers.y, chunk_rows);
#pragma unroll 2
            for (int k = 0; k < depth; k += 8)
                piece.subtract_slice(chunk.from(top, k), b.from(k, left));
            piece.store(c, first + row, rows, own_columns);
        }
        buffers = {buffers.y, buffers.x};
    }
}

// The same for doubles on the tensor cores, at most 32 columns and a depth of at most 64. A warp
// takes 16 whole rows, and so shares no part of A: it asks for all its operands at once, straight
// into registers, and needs no barrier. Those loads wait in the L1 cache, so shared memory should
// leave it room.
ANYLA_DEVICE void subtract_from_strip_by_warps(Matrix<double> c, Matrix<double> from,
                                               const signed char *origins, Matrix<double> a,
                                               Tile<double> b, int rows, int columns, int depth)
{
    constexpr int slices = 8;
    const int g = threadIdx.x % 32 / 4;
    const int t = threadIdx.x % 4;
    const int own_columns = columns - t;
    const int64_t a_step = opaque(a.column_stride);
    const int64_t from_step = opaque(4 * from.column_stride);
    const int64_t c_step = opaque(4 * c.column_stride);
#pragma unroll 1
    for (int first = warp_index() * 16; first < rows; first += blockDim.x / 2) {
        Accumulator<double, 1, 4> sum = {};
        double left[slices][2][2] = {};
#pragma unroll
        for (int h = 0; h < 2; h++) {
            const int i = min(first + g + 8 * h, rows - 1);
            const double *entry = &from(origins[i] != 0 ? origins[i] : i, t);
#pragma unroll
            for (int j = 0; j < 8; j++, entry += from_step)
                if (4 * j < own_columns)
                    sum.c[h][j] = *entry;
            entry = &a(i, 2 * t);
#pragma unroll
            for (int k = 0; k < 2 * slices; entry += (k++ % 2 ? 7 : 1) * a_step)
                if (k / 2 * 8 < depth)
                    left[k / 2][h][k % 2] = *entry;
        }
#pragma unroll
        for (int k = 0; k < slices; k++) {
            if (8 * k >= depth)
                break;
#pragma unroll
            for (int j = 0; j < 8; j += 2) {
                double right[2];
                load_packets<2>(right, &b(8 * k + 2 * t, 4 * j + g / 2 + g % 2 * 4));
                tensor_add(sum, 0, j, left[k], right, -1.0);
            }
        }
        __syncwarp();
#pragma unroll
        for (int h = 0; h < 2; h++) {
            const int i = first + g + 8 * h;
            double *entry = &c(i, t);
#pragma unroll
            for (int j = 0; j < 8; j++, entry += c_step)
                if (i < rows && 4 * j < own_columns)
                    *entry = sum.c[h][j];
        }
    }
}

} // namespace anyla
