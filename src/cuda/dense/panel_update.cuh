// C -= L U at a depth of 8, all in one tile of shared memory: the inner loop of the resident LU.
//
// Shared memory's bandwidth limits it, so every access to C is 16 bytes wide and free of bank
// conflicts. For that the tensor cores compute the transpose, which gives a lane two neighbouring
// rows. A column's last loads may run up to 8 elements past the matrix, into padding or finished
// rows.
#pragma once

#include "triangular.cuh"

namespace anyla {

// Each of these is one warp's work on up to 16 columns of C: `height` rows from `first`, and again
// every `step`. It returns the first such row past the end.

template <class T> struct ByTensorCores {
    static constexpr int height = 16;

    static ANYLA_DEVICE int run(Tile<T> c, Tile<T> l, Tile<T> u, int rows, int columns, int first,
                                int step)
    {
        const int g = threadIdx.x % 32 / 4;
        const int t = threadIdx.x % 4;
        // Of doubles, the two columns of a quarter warp must be 4 apart to lie in different banks.
        const int column = is_complex<T> ? g : g / 2 + g % 2 * 4;
        T right[2][2];
        T *lines[2];
        int limits[2];
#pragma unroll
        for (int h = 0; h < 2; h++) {
            const int j = column + 8 * h;
            load_packets<2>(right[h], &u(2 * t, min(j, columns - 1)));
            right[h][0] = from_zero(right[h][0]);
            right[h][1] = from_zero(right[h][1]);
            lines[h] = j < columns ? &c(2 * t, j) : &l(2 * t, 0); // what nobody is writing
            limits[h] = j < columns ? rows - 2 * t : 0;
        }
        const T *const left_lines[2] = {&l(g, 2 * t), &l(g, 2 * t + 1)};
#pragma unroll 1
        for (; first < rows; first += step) {
            const int starts[2] = {first, first + 8 < rows ? first + 8 : first};
            Accumulator<T, 1, 2> sum;
#pragma unroll
            for (int b = 0; b < 2; b++) {
                load_packets<2>(&sum.c[0][2 * b], lines[0] + starts[b]);
                load_packets<2>(&sum.c[1][2 * b], lines[1] + starts[b]);
                const T left[2] = {left_lines[0][starts[b]], left_lines[1][starts[b]]};
                tensor_add(sum, 0, 2 * b, right, left, 1.0);
            }
#pragma unroll
            for (int h = 0; h < 2; h++)
#pragma unroll
                for (int e = 0; e < 4; e += per_16_bytes<T>) {
                    const int i = first + e / 2 * 8 + e % 2;
                    store_packets<per_16_bytes<T>>(lines[h] + i, &sum.c[h][e], i < limits[h]);
                }
        }
        return first;
    }

    // Unlike a negation, this is done once, and into the registers that the tensor cores want.
    static ANYLA_DEVICE T from_zero(T x)
    {
        if constexpr (is_complex<T>)
            return {0.0 - x.re, 0.0 - x.im};
        else
            return 0.0 - x;
    }
};

// Eight lanes share the rows, and the warp takes four columns at a time.
template <class T> struct ByFma {
    static constexpr int height = 8 * per_16_bytes<T>;

    static ANYLA_DEVICE int run(Tile<T> c, Tile<T> l, Tile<T> u, int rows, int columns, int first,
                                int step)
    {
        constexpr int own = per_16_bytes<T>;
#pragma unroll 1
        for (; first < rows; first += step) {
            const int i = first + threadIdx.x % 8 * own;
            if (i >= rows)
                continue;
            T left[panel_width][own];
#pragma unroll
            for (int k = 0; k < panel_width; k++)
                load_packets<own>(left[k], &l(i, k));
#pragma unroll 1
            for (int j = threadIdx.x % 32 / 8; j < min(columns, 16); j += 4) {
                T right[panel_width];
                T sum[own];
                load_packets<panel_width>(right, &u(0, j));
                load_packets<own>(sum, &c(i, j));
#pragma unroll
                for (int k = 0; k < panel_width; k++)
#pragma unroll
                    for (int e = 0; e < own; e++)
                        sum[e] = minus_product(sum[e], left[k][e], right[k]);
                store_packets<own>(&c(i, j), sum);
            }
        }
        return first;
    }
};

// Applies the panel whose diagonal block starts `a` to rows x columns below that block, from
// `first_column` on. The crew's warps take pieces in turn. No barrier is included.
template <class T>
ANYLA_DEVICE void subtract_panel(Crew crew, Tile<T> a, int first_column, int rows, int columns)
{
    using Way = std::conditional_t<has_double_tensor_cores && sizeof(Real<T>) == 8,
                                   ByTensorCores<T>, ByFma<T>>;
    const int padded_rows = (rows + Way::height - 1) & -Way::height;
    int first = crew.warp * Way::height;
#pragma unroll 1
    for (int j = 0; j < columns; j += 16, first -= padded_rows) {
        const Tile<T> u = a.from(0, first_column + j);
        if (first < rows)
            first = Way::run(u.from(panel_width, 0), a.from(panel_width, 0), u, rows, columns - j,
                             first, crew.warps * Way::height);
    }
    __syncwarp();
}

} // namespace anyla
