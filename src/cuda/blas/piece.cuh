// A warp's piece of a product of two tiles in shared memory, of any depth.
#pragma once

#include "cuda/dense/product.cuh"
#include "task.cuh"

namespace anyla {

// A tile that reads as zero from row `rows` and column `columns` on.
template <class T> struct Cropped {
    Tile<T> tile;
    int rows;
    int columns;

    ANYLA_DEVICE T get(int i, int j) const
    {
        return i < rows && j < columns ? tile.get(i, j) : T{};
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
            subtract_slice(negated, a.from(0, k), b.from(k, 0), rows, columns);
        if (k < depth)
            subtract_slice(negated, Cropped<T>{a.from(0, k), INT32_MAX, depth - k},
                           Cropped<T>{b.from(k, 0), depth - k, INT32_MAX}, rows, columns);
    }

    template <class Index>
    ANYLA_DEVICE void finish(View<T, Index> c, Factor<T> alpha, Factor<T> beta) const
    {
        const int g = threadIdx.x % 32 / 4;
        const int t = threadIdx.x % 4;
        const View<T, Index> own = c.from(g, 2 * t);
#pragma unroll
        for (int j = 0; j < 2 * N; j++)
#pragma unroll
            for (int i = 0; i < 2 * M; i++) {
                const int column = j / 2 * 8 + j % 2;
                // Subtracted from zero, so that a zero sum is positive.
                const T sum = T{} + negated.c[i][j] * Real<T>(-1);
                if (8 * i < rows - g && column < columns - 2 * t)
                    update(own(8 * i, column), alpha, sum, beta);
            }
    }
};

} // namespace anyla
