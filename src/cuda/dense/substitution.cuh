// Triangular solves by fewer threads than a block: one thread for a column, or a group of lanes for
// a few. The right-hand sides are in shared memory.
#pragma once

#include "matrix.cuh"

namespace anyla {

// One thread's forward substitution for n <= N, the column in registers. Two rows at a time give
// the FMA pipe two independent chains.
template <int N, class T>
ANYLA_DEVICE void substitute(Triangle<Tile<T>> triangle, Tile<T> from, Tile<T> to, int n)
{
    const Tile<T> lower = triangle.lower;
    T x[N];
#pragma unroll
    for (int i = 0; i < N; i += 2) {
        if (i >= n)
            break;
        const int next = min(i + 1, n - 1);
        T first = from.get(i, 0);
        T second = from.get(next, 0);
        const Tile<T> first_row = lower.from(i, 0);
        const Tile<T> second_row = lower.from(next, 0);
#pragma unroll
        for (int j = 0; j < i; j++) {
            first = minus_product(first, first_row.get(0, j), x[j]);
            second = minus_product(second, second_row.get(0, j), x[j]);
        }
        if (!triangle.unit_diagonal)
            first = quotient(first, first_row.get(0, i));
        second = minus_product(second, second_row.get(0, i), first);
        if (!triangle.unit_diagonal)
            second = quotient(second, second_row.get(0, next));
        to(next) = x[i + 1] = second;
        to(i) = x[i] = first;
    }
}

// One thread solves for one column, row swaps aside. `b` may be `x`.
template <int N, class T>
ANYLA_DEVICE void solve_column(Factors kind, Tile<T> factors, Tile<T> b, Tile<T> x, int n)
{
#pragma unroll 1
    for (int pass = 0; pass < 2; pass++) {
        const Tile<T> to = pass ? x.upside_down(n) : x;
        substitute<N>(triangle_of(kind, factors, n, pass), pass ? to : b, to, n);
    }
}

template <class T> ANYLA_DEVICE void swap_entries(Tile<T> x, Tile<int> pivots, int n, bool undo)
{
#pragma unroll 2
    for (int e = 0; e < n; e++) {
        const int i = undo ? n - 1 - e : e;
        const int partner = checked_pivot(pivots(i), i, n);
        const T held = x(i);
        x(i) = x(partner);
        x(partner) = held;
    }
}

// As read_row, in a matrix of n columns. The lanes of a group have rows whose entries are often
// all in one bank of the L1 cache, so contiguous ones are read 16 bytes at a time.
template <int C, class T, class Index>
ANYLA_DEVICE void read_piece(T (&row)[C], View<T, Index> from, int count, int n)
{
    constexpr int unit = per_16_bytes<T>;
    if constexpr (unit > 1 && std::is_same_v<View<T, Index>, Matrix<T>>) {
        const bool is_reversed = from.column_stride == -1;
        const T *const first = &from(0, 0) - (is_reversed ? unit - 1 : 0);
        if ((is_reversed || from.column_stride == 1) && n % unit == 0 &&
            reinterpret_cast<uintptr_t>(first) % 16 == 0) {
#pragma unroll
            for (int j = 0; j < C; j += unit) {
                T held[unit] = {};
                if (j < count)
                    load_packets<unit>(held, is_reversed ? first - j : first + j);
#pragma unroll
                for (int e = 0; e < unit; e++)
                    if (j + e < count)
                        row[j + e] =
                            conjugate(is_reversed ? held[unit - 1 - e] : held[e], from.conjugated);
            }
            return;
        }
    }
    read_row(row, from, count);
}

// X = inv(L) X by G lanes, a row each, in G x G pieces of L that pass through registers once. The
// whole warp calls it, with the same n and columns.
template <int G, class T, class V>
ANYLA_DEVICE void substitute_in_group(Triangle<V> triangle, Tile<T> x, int n, int columns)
{
    const int lane = threadIdx.x % G;
#pragma unroll 1
    for (int first = 0; first < n; first += G) {
        const bool exists = first + lane < n;
        const int i = exists ? first + lane : first;
#pragma unroll 1
        for (int done = 0; done < first; done += G) {
            T row[G];
            read_piece(row, triangle.lower.from(i, done), G, n);
#pragma unroll 1
            for (int c = 0; c < (exists ? columns : 0); c++) {
                T sums[2] = {x(i, c), T{}};
#pragma unroll
                for (int j = 0; j < G; j++)
                    sums[j % 2] = minus_product(sums[j % 2], row[j], x(done + j, c));
                x(i, c) = sums[0] + sums[1];
            }
        }
        T row[G] = {};
        read_piece(row, triangle.lower.from(i, first), i - first, n);
        const Divisor<T> divisor = triangle.unit_diagonal
                                       ? unscaled_divisor(from_real<T>(1))
                                       : make_divisor<false>(triangle.lower.get(i, i));
#pragma unroll 1
        for (int c = 0; c < columns; c++) {
            T sum = exists ? x(i, c) : T{};
#pragma unroll
            for (int j = 0; j + 1 < G; j++) {
                if (j % 4 == 0 && first + j + 1 >= n)
                    break;
                sum = minus_product(sum, row[j], group_read<G>(divisor.divide(sum), j));
            }
            if (exists)
                x(i, c) = divisor.divide(sum);
        }
        __syncwarp();
    }
}

// Both passes of a solve from factors, row swaps aside. The warp meets at its end.
template <int G, class T, class V>
ANYLA_DEVICE void solve_in_group(Factors kind, V factors, Tile<T> x, int n, int columns)
{
    substitute_in_group<G>(triangle_of(kind, factors, n, 0), x, n, columns);
    substitute_in_group<G>(triangle_of(kind, factors, n, 1), x.upside_down(n), n, columns);
}

} // namespace anyla
