// A warp's band of a product on the FP64 tensor cores, for all four types.
//
// Single precision is widened as it is loaded, so its products are exact and its sums are rounded
// to single once. A complex entry a of A acts as the real block [re -im; im re] on the column
// [re; im] of an entry of B. One real instruction of 16 x 8 x 8 is then a complex one of 8 x 8 x 4,
// which wastes less at the edges than four real products would.
#pragma once

#include "piece.cuh"

namespace anyla {

template <class T> constexpr int band_rows = is_complex<T> ? 8 : 16;

// Without the FP64 unit, which the products need.
ANYLA_DEVICE double negated_if(bool wanted, double x)
{
    return __hiloint2double(high_bits(x) ^ (wanted ? INT32_MIN : 0), low_bits(x));
}

// The band has 8 N columns at most, and starts at the start of the tiles. Loads past an edge repeat
// the last row or column. The whole warp calls each function.
template <class T, int N> struct Band {
    static constexpr int lane_rows = band_rows<T> / 8;

    int rows;
    int columns;
    double sums[2][2 * N] = {}; // of rows g and g + 8, or the two parts of row g

    ANYLA_DEVICE void add_product(Tile<T> a, Tile<T> b, int depth)
    {
        const int g = threadIdx.x % 32 / 4;
        const int t = threadIdx.x % 4;
        Anchor<T> left[lane_rows];
        Anchor<T> right[N];
#pragma unroll
        for (int i = 0; i < lane_rows; i++)
            left[i] = Anchor<T>(&a(min(g + 8 * i, rows - 1), 2 * t));
#pragma unroll
        for (int j = 0; j < N; j++)
            right[j] = Anchor<T>(&b(2 * t, min(g + 8 * j, columns - 1)));

        // One instruction for each 8 columns. The lane brings depth 2 t + k, and if T is real the
        // next too; of these, `valid` exist.
        const auto step = [&](int k, int valid) {
            const auto from_a = [&](int i, int e) {
                return e < valid ? left[i][(k + e) * a.column_stride] : T{};
            };
            const auto from_b = [&](int j, int e) {
                return e < valid ? right[j][(k + e) * b.row_stride] : T{};
            };
            if constexpr (is_complex<T>) {
                const T x = from_a(0, 0);
                const double im = negated_if(a.conjugated, x.im);
                const double block[2][2] = {{x.re, negated_if(!b.conjugated, im)},
                                            {im, negated_if(b.conjugated, x.re)}};
#pragma unroll
                for (int j = 0; j < N; j++) {
                    const T y = from_b(j, 0);
                    add(j, block, y.re, y.im);
                }
            } else {
                const double block[2][2] = {{from_a(0, 0), from_a(0, 1)},
                                            {from_a(1, 0), from_a(1, 1)}};
#pragma unroll
                for (int j = 0; j < N; j++)
                    add(j, block, from_b(j, 0), from_b(j, 1));
            }
        };
        // Depths 2 t apart suit the banks, so complex steps have k = 0, 1, 8, 9 and so on.
        int k = 0;
#pragma unroll 1
        for (; k < depth / 8 * 8; k += !is_complex<T> ? 8 : k % 2 ? 7 : 1)
            step(k, 2);
        // A complex remainder goes by fours instead, and the lane brings depth k + t.
        if constexpr (is_complex<T>) {
#pragma unroll 1
            for (; k < depth; k += 4)
                step(k - t, depth - k - t);
        } else if (k < depth) {
            step(k, depth - k - 2 * t);
        }
    }

    ANYLA_DEVICE void finish(Tile<T> c, Factor<T> alpha, Factor<T> beta) const
    {
        const int g = threadIdx.x % 32 / 4;
        const int t = threadIdx.x % 4;
        const Anchor<T> own(&c(g, 2 * t));
        store_sums(alpha, beta, [&](auto store) {
#pragma unroll
            for (int j = 0; j < 2 * N; j++)
#pragma unroll
                for (int i = 0; i < lane_rows; i++) {
                    const int column = j / 2 * 8 + j % 2;
                    if (8 * i < rows - g && column < columns - 2 * t)
                        store(own[8 * i * c.row_stride + column * c.column_stride], sum(i, j));
                }
        });
    }

    ANYLA_DEVICE void add(int j, const double (&a)[2][2], double b0, double b1)
    {
        tensor_multiply_add(sums[0][2 * j], sums[0][2 * j + 1], sums[1][2 * j], sums[1][2 * j + 1],
                            a[0][0], a[0][1], a[1][0], a[1][1], b0, b1);
    }

    ANYLA_DEVICE T sum(int i, int j) const
    {
        if constexpr (is_complex<T>)
            return {Real<T>(sums[0][j]), Real<T>(sums[1][j])};
        else
            return T(sums[i][j]);
    }
};

} // namespace anyla
