// Triangular solves by a block, with the triangle and the right-hand sides in shared memory.
#pragma once

#include "product.cuh"

namespace anyla {

// One thread solves the first `size` rows for one column. Null divisors mean a unit diagonal.
template <class T>
ANYLA_DEVICE void solve_diagonal_block(Tile<T> lower, const Divisor<T> *divisors, int size,
                                       T (&x)[panel_width])
{
#pragma unroll
    for (int j = 0; j < panel_width; j++) {
        if (divisors && j < size)
            x[j] = divisors[j].divide(x[j]);
#pragma unroll
        for (int i = j + 1; i < panel_width; i++)
            if (i < size)
                x[i] = minus_product(x[i], lower.get(i, j), x[j]);
    }
}

// X = inv(L) X, for n x columns. `divisors` is room for n. An X that is zero above its diagonal
// can say so, and takes less work. Ends with a barrier.
template <class T>
ANYLA_DEVICE void solve_lower(Triangle<Tile<T>> triangle, Tile<T> x, int n, int all_columns,
                              Divisor<T> *divisors, Part shape = Part::whole)
{
    const Tile<T> lower = triangle.lower;
    const Crew crew = whole_block();
    if (!triangle.unit_diagonal) {
        for (int i = threadIdx.x; i < n; i += blockDim.x)
            divisors[i] = make_divisor<false>(lower.get(i, i));
        __syncthreads();
    }
#pragma unroll 1
    for (int first = 0; first < n; first += panel_width) {
        const int size = min(panel_width, n - first);
        const int columns = shape == Part::lower ? min(all_columns, first + size) : all_columns;
        for (int j = threadIdx.x; j < columns; j += blockDim.x) {
            T part[panel_width];
#pragma unroll
            for (int i = 0; i < panel_width; i++)
                part[i] = i < size ? x(first + i, j) : T{};
            solve_diagonal_block(lower.from(first, first),
                                 triangle.unit_diagonal ? nullptr : divisors + first, size, part);
#pragma unroll
            for (int i = 0; i < panel_width; i++)
                if (i < size)
                    x(first + i, j) = part[i];
        }
        __syncthreads();
        const int next = first + panel_width;
        if (next >= n)
            break;
        if (columns <= 8)
            subtract_product<1, 1>(crew, x.from(next, 0), lower.from(next, first), x.from(first, 0),
                                   n - next, columns, panel_width);
        else
            subtract_product<1, 2>(crew, x.from(next, 0), lower.from(next, first), x.from(first, 0),
                                   n - next, columns, panel_width);
        __syncthreads();
    }
}

// Both passes of a solve from factors, row swaps aside. X may say that it is the identity's columns
// from `identity_from` on, which is then a multiple of 8. With both passes `Unrolled`, the compiler
// knows their strides. Ends with a barrier.
template <int Unrolled, class T>
ANYLA_DEVICE void solve_triangles(Factors kind, Tile<T> factors, Tile<T> x, int n, int columns,
                                  Divisor<T> *divisors, int identity_from = -1)
{
#pragma unroll Unrolled
    for (int pass = 0; pass < 2; pass++) {
        const bool has_zeros = pass == 0 && identity_from >= 0;
        const int skipped = has_zeros ? identity_from : 0;
        Triangle<Tile<T>> triangle = triangle_of(kind, factors, n, pass);
        triangle.lower = triangle.lower.from(skipped, skipped);
        solve_lower(triangle, pass ? x.upside_down(n) : x.from(skipped, 0), n - skipped, columns,
                    divisors, has_zeros ? Part::lower : Part::whole);
    }
}

// Follows a row through the swaps of rows first + s and partners[s], for s from 0 to count - 1, and
// returns where it ends. Backwards, it returns which row ends at `row`.
ANYLA_DEVICE int follow_swaps(int row, const int *partners, int first, int count, bool backwards)
{
#pragma unroll 4
    for (int e = 0; e < count; e++) {
        const int s = backwards ? count - 1 - e : e;
        const int partner = partners[s];
        row = row == first + s ? partner : row == partner ? first + s : row;
    }
    return row;
}

} // namespace anyla
