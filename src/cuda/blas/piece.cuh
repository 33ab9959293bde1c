// Products of tiles in shared memory: what all our kernels share, and a warp's piece of any depth.
#pragma once

#include "cuda/dense/product.cuh"
#include "task.cuh"

namespace anyla {

// An entry of shared memory, by an address that the compiler cannot take apart. Left to itself, it
// rebuilds each address from the indices at each use, which costs more than the arithmetic does.
template <class T> struct Anchor {
    unsigned address;

    Anchor() = default;
    ANYLA_DEVICE explicit Anchor(const T *entry) : address(opaque(shared_address(entry))) {}
    ANYLA_DEVICE T &operator[](int distance) const
    {
        return *static_cast<T *>(
            __cvta_shared_to_generic(address + distance * unsigned{sizeof(T)}));
    }
};

// Calls each_entry(store), where store(c, sum) makes c = alpha sum + beta c. The test of beta then
// stands outside its loops. A kernel must leave its sums zero if alpha is.
template <class T, class EachEntry>
ANYLA_DEVICE void store_sums(Factor<T> alpha, Factor<T> beta, EachEntry each_entry)
{
    if (beta.is_zero)
        each_entry([&](T &c, T sum) { c = alpha.times(sum); });
    else
        each_entry([&](T &c, T sum) { c = beta.add_to(alpha.times(sum), c); });
}

// sums[e][f] += left(e) right(f)
template <class T, int Edge, class Left, class Right>
ANYLA_DEVICE void add_outer_product(T (&sums)[Edge][Edge], Left left, Right right)
{
    T column[Edge];
#pragma unroll
    for (int e = 0; e < Edge; e++)
        column[e] = left(e);
#pragma unroll
    for (int f = 0; f < Edge; f++) {
        const T factor = right(f);
#pragma unroll
        for (int e = 0; e < Edge; e++)
            sums[e][f] = plus_product(sums[e][f], column[e], factor);
    }
}

// The part of a tile that starts `distance` elements on, with zeros from a row and a column on.
template <class T> struct Slice {
    Tile<T> tile;
    int distance;
    int rows = INT32_MAX;
    int columns = INT32_MAX;

    ANYLA_DEVICE T get(int i, int j) const
    {
        const Anchor<T> anchor(&tile(i, j));
        const bool exists =
            (rows == INT32_MAX || i < rows) && (columns == INT32_MAX || j < columns);
        return exists ? conjugate(anchor[distance], tile.conjugated) : T{};
    }
};

// The piece has 16 M rows and 8 N columns at most, and starts at the start of the tiles.
template <class T, int M, int N> struct Piece {
    int rows;
    int columns;
    Accumulator<T, M, N> negated = {};

    // The whole warp calls it.
    ANYLA_DEVICE void add_product(Tile<T> a, Tile<T> b, int depth)
    {
        int k = 0;
#pragma unroll 1
        for (; k + 8 <= depth; k += 8)
            subtract_slice(negated, Slice<T>{a, k * a.column_stride}, Slice<T>{b, k * b.row_stride},
                           rows, columns);
        if (k < depth)
            subtract_slice(negated, Slice<T>{a, k * a.column_stride, INT32_MAX, depth % 8},
                           Slice<T>{b, k * b.row_stride, depth % 8}, rows, columns);
    }

    ANYLA_DEVICE void finish(Matrix<T> c, Factor<T> alpha, Factor<T> beta) const
    {
        const int g = threadIdx.x % 32 / 4;
        const int t = threadIdx.x % 4;
        T *const own = &c(g, 2 * t);
        store_sums(alpha, beta, [&](auto store) {
#pragma unroll
            for (int j = 0; j < 2 * N; j++)
#pragma unroll
                for (int i = 0; i < 2 * M; i++) {
                    const int column = j / 2 * 8 + j % 2;
                    // Subtracted from zero, so that a zero sum is positive.
                    const T sum = T{} + negated.c[i][j] * Real<T>(-1);
                    if (8 * i < rows - g && column < columns - 2 * t)
                        store(own[8 * i * c.row_stride + column * c.column_stride], sum);
                }
        });
    }
};

} // namespace anyla
