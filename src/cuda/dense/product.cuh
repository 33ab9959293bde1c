// C -= A B by the warps of a block, on views in shared or global memory.
//
// A warp holds a piece of C of 16 M x 8 N in registers, laid out as the tensor cores want it.
// Double precision runs on them where they exist. Single precision uses plain FMAs in the same
// layout, since the tensor cores would round its inputs. Loads past an edge repeat the last row or
// column, and only stores are masked. The depth is always a multiple of 8.
#pragma once

#include "copy.cuh"

namespace anyla {

template <class T, int M, int N> struct Accumulator {
    T c[2 * M][2 * N]; // rows g + 8 i; columns 8 (j / 2) + 2 t + j % 2
};

// Adds sign * A B to the 16 x 8 entries of the sum that start with c[i][j].
template <int M, int N>
ANYLA_DEVICE void tensor_add(Accumulator<double, M, N> &sum, int i, int j,
                             const double (&a)[2 * M][2], const double (&b)[2], double sign)
{
    tensor_multiply_add(sum.c[i][j], sum.c[i][j + 1], sum.c[i + 1][j], sum.c[i + 1][j + 1],
                        sign * a[i][0], sign * a[i][1], sign * a[i + 1][0], sign * a[i + 1][1],
                        b[0], b[1]);
}

template <int M, int N>
ANYLA_DEVICE void tensor_add(Accumulator<Complex<double>, M, N> &sum, int i, int j,
                             const Complex<double> (&a)[2 * M][2], const Complex<double> (&b)[2],
                             double sign)
{
    using Z = Complex<double>;
    const auto add = [&](double Z::*to, double factor, double Z::*left, double Z::*right) {
        tensor_multiply_add(sum.c[i][j].*to, sum.c[i][j + 1].*to, sum.c[i + 1][j].*to,
                            sum.c[i + 1][j + 1].*to, a[i][0].*left, a[i][1].*left,
                            a[i + 1][0].*left, a[i + 1][1].*left, factor * (b[0].*right),
                            factor * (b[1].*right));
    };
    add(&Z::re, sign, &Z::re, &Z::re);
    add(&Z::im, sign, &Z::re, &Z::im);
    add(&Z::re, -sign, &Z::im, &Z::im);
    add(&Z::im, sign, &Z::im, &Z::re);
}

// Subtracts the product of the first 8 columns of `a` and rows of `b`.
template <class T, int M, int N, class VA, class VB>
ANYLA_DEVICE void subtract_slice(Accumulator<T, M, N> &sum, VA a, VB b, int rows, int columns)
{
    const int g = threadIdx.x % 32 / 4;
    const int t = threadIdx.x % 4;
    if constexpr (has_double_tensor_cores && sizeof(Real<T>) == 8) {
        T left[2 * M][2];
#pragma unroll
        for (int i = 0; i < 2 * M; i++) {
            left[i][0] = a.get(min(g + 8 * i, rows - 1), 2 * t);
            left[i][1] = a.get(min(g + 8 * i, rows - 1), 2 * t + 1);
        }
#pragma unroll
        for (int j = 0; j < 2 * N; j += 2) {
            const int column = min(g + 4 * j, columns - 1);
            const T right[2] = {b.get(2 * t, column), b.get(2 * t + 1, column)};
#pragma unroll
            for (int i = 0; i < 2 * M; i += 2)
                tensor_add(sum, i, j, left, right, -1.0);
        }
    } else {
#pragma unroll
        for (int k = 0; k < 8; k++) {
            T left[2 * M];
#pragma unroll
            for (int i = 0; i < 2 * M; i++)
                left[i] = a.get(min(g + 8 * i, rows - 1), k);
#pragma unroll
            for (int j = 0; j < 2 * N; j++) {
                const T right = b.get(k, min(j / 2 * 8 + 2 * t + j % 2, columns - 1));
#pragma unroll
                for (int i = 0; i < 2 * M; i++)
                    sum.c[i][j] = minus_product(sum.c[i][j], left[i], right);
            }
        }
    }
}

// Where a sum starts. From zero, its small terms are not lost against a large entry of C, such as
// those on the diagonal of a definite matrix. From C, the loads of that are not waited for.
enum class Start { from_c, from_zero };

// Entries (i, j) with j - i > `above` are not stored.
template <Start start, int M, int N, class T, class Index>
ANYLA_DEVICE void store_piece(View<T, Index> c, const Accumulator<T, M, N> &sum, int rows,
                              int columns, Part part, int above)
{
    const int g = threadIdx.x % 32 / 4;
    const int t = threadIdx.x % 4;
    // A running pointer, or the compiler keeps every address of earlier loads alive until here.
    T *line = &c(g, 2 * t);
#pragma unroll
    for (int j = 0; j < 2 * N; j++) {
        const int column = j / 2 * 8 + 2 * t + j % 2;
        T *entry = line;
#pragma unroll
        for (int i = 0; i < 2 * M; i++, entry += 8 * c.row_stride) {
            const int row = g + 8 * i;
            if (row < rows && column < columns && (part == Part::whole || column - row <= above))
                *entry = start == Start::from_c ? sum.c[i][j] : *entry + sum.c[i][j];
        }
        line += (j % 2 ? 7 : 1) * c.column_stride;
    }
}

// One warp's piece, at the start of the views.
template <int M, int N, Start start = Start::from_c, class T, class Index, class VA, class VB>
ANYLA_DEVICE void subtract_piece(View<T, Index> c, VA a, VB b, int rows, int columns, int depth,
                                 Part part, int above)
{
    const int g = threadIdx.x % 32 / 4;
    const int t = threadIdx.x % 4;
    Accumulator<T, M, N> sum = {};
#pragma unroll
    for (int j = 0; j < (start == Start::from_c ? 2 * N : 0); j++)
#pragma unroll
        for (int i = 0; i < 2 * M; i++)
            sum.c[i][j] = c(min(g + 8 * i, rows - 1), min(j / 2 * 8 + 2 * t + j % 2, columns - 1));
#pragma unroll(N == 1 ? 4 : 1)
    for (int k = 0; k < depth; k += 8)
        subtract_slice(sum, a.from(0, k), b.from(k, 0), rows, columns);
    __syncwarp();
    store_piece<start>(c, sum, rows, columns, part, above);
}

// The warps that share a product, and this one's place among them.
struct Crew {
    int warp;
    int warps;
};

ANYLA_DEVICE Crew whole_block()
{
    return {warp_index(), static_cast<int>(blockDim.x / 32)};
}

// C (rows x columns) -= A (rows x depth) B (depth x columns), the pieces dealt out in turn. With
// Part::lower, only entries (i, j) with j - i <= `above` change. No barrier is included.
template <int M, int N, Start start = Start::from_c, class VC, class VA, class VB>
ANYLA_DEVICE void subtract_product(Crew crew, VC c, VA a, VB b, int rows, int columns, int depth,
                                   Part part = Part::whole, int above = 0)
{
    int piece = crew.warp;
#pragma unroll 1
    for (int i = 0; i < rows; i += 16 * M) {
        const int width = part == Part::lower ? min(columns, i + 16 * M + above) : columns;
        const int pieces = (max(width, 0) + 8 * N - 1) / (8 * N);
#pragma unroll 1
        for (; piece < pieces; piece += crew.warps) {
            const int j = piece * 8 * N;
            subtract_piece<M, N, start>(c.from(i, j), a.from(i, 0), b.from(0, j), rows - i,
                                        columns - j, depth, part, above + i - j);
        }
        piece -= pieces;
    }
}

} // namespace anyla
