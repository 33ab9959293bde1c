// Gaussian and Cholesky elimination on rows held in registers: the core of the small kernels, which
// hold whole matrices this way, and of the panels of all larger ones.
//
// A group of G lanes holds G * R rows of C columns. Rows never move: each carries its place in
// LAPACK's order, a swap exchanges two places, and the final store puts every row where it belongs.
// Callers unroll their loop over the step k, so that all indices are known when compiling.
#pragma once

#include "scalar.cuh"

#include <climits>

namespace anyla {

template <class T, int R, int C> struct Rows {
    T a[R][C];
    int place[R]; // -1 for a row that does not exist; below k for one that is finished

    ANYLA_DEVICE T entry(int slot, int j) const
    {
        T value = a[0][j];
#pragma unroll
        for (int r = 1; r < R; r++)
            value = slot == r ? a[r][j] : value;
        return value;
    }
    ANYLA_DEVICE int place_of(int slot) const
    {
        int value = place[0];
#pragma unroll
        for (int r = 1; r < R; r++)
            value = slot == r ? place[r] : value;
        return value;
    }
};

// A pivot: its lane in the group and, in that lane only, its slot and its reciprocal.
template <class T> struct Pivot {
    int lane;
    int slot;
    Divisor<T> divisor;
};

// Ranks a column's entries by all their bits, ties going to the lowest place. It is seldom needed, and
// stays out of line so that the unrolled steps around it fit the instruction cache.
template <int G, class T, int R>
__device__ __noinline__ Pivot<T> find_pivot_exactly(const Rows<T, R, 1> column, int k)
{
    constexpr int row_bits = 8;
    bool contends[R];
#pragma unroll
    for (int r = 0; r < R; r++)
        contends[r] = column.place[r] >= k;
    const auto keep_largest = [&](auto key) {
        int best = INT_MIN;
#pragma unroll
        for (int r = 0; r < R; r++)
            best = max(best, contends[r] ? key(r) : INT_MIN);
        best = group_max<G>(best);
#pragma unroll
        for (int r = 0; r < R; r++)
            contends[r] = contends[r] && key(r) == best;
        return best;
    };
    keep_largest([&](int r) { return high_bits(pivot_size(column.a[r][0])) & INT_MAX; });
    if constexpr (sizeof(Real<T>) == 8)
        keep_largest([&](int r) { return low_bits(pivot_size(column.a[r][0])) ^ INT_MIN; });
    const int lane = threadIdx.x % G;
    const int first =
        keep_largest([&](int r) { return ~(column.place[r] * (1 << row_bits) + lane + G * r); });
    const int winner = ~first & ((1 << row_bits) - 1);
    return {winner % G, winner / G, make_divisor<true>(column.entry(winner / G, 0))};
}

// Finds the pivot of step k in column j. One 32-bit reduction nearly always settles it: the key is
// the top of the magnitude with the row's number in its low bits, and only when two keys differ in
// those bits alone are the entries ranked exactly. Each lane inverts its own best entry while the
// reduction is in flight. Without pivoting the key is the number alone, and the first row wins.
template <int G, class T, int R, int C>
ANYLA_DEVICE Pivot<T> find_pivot(const Rows<T, R, C> &rows, int j, int k, bool pivoting)
{
    constexpr int row_mask = G * (R > 4 ? 8 : R > 2 ? 4 : R) - 1;
    const int size_mask = pivoting ? INT_MAX - row_mask : 0;
    const int lane = threadIdx.x % G;
    Rows<T, R, 1> column;
    int keys[R];
    int best = -1;
#pragma unroll
    for (int r = 0; r < R; r++) {
        const T entry = column.a[r][0] = rows.a[r][j];
        column.place[r] = rows.place[r];
        const int bits = high_bits(is_complex<T> ? pivot_size(entry) : real_part(entry));
        keys[r] = rows.place[r] >= k ? (bits & size_mask) | (row_mask - lane - G * r) : -1;
        best = max(best, keys[r]);
    }
    const int top = group_max<G>(best);
    const int slot = (~best & row_mask) / G;
    const Divisor<T> divisor = make_divisor<true>(column.entry(slot, 0));

    unsigned nearest = UINT_MAX;
#pragma unroll
    for (int r = 0; r < R; r++)
        nearest = min(nearest, static_cast<unsigned>(top ^ keys[r]) - 1);
    if (__builtin_expect(__any_sync(all_lanes, nearest < (pivoting ? row_mask : 0U)), 0))
        return find_pivot_exactly<G>(column, k);
    return {~top & (G - 1), slot, divisor};
}

// Step k, given the pivot's place and reciprocal, and its row as pivot_row(j). Finished rows take
// part with a multiplier of zero, which costs less than leaving them out.
template <class T, int R, int C, class PivotRow>
ANYLA_DEVICE void eliminate(Rows<T, R, C> &rows, int k, int pivot_place, Divisor<T> divisor,
                            PivotRow pivot_row)
{
    T multipliers[R];
#pragma unroll
    for (int r = 0; r < R; r++) {
        const int place = rows.place[r];
        rows.place[r] = place == pivot_place ? k : place == k ? pivot_place : place;
        const bool below = place >= k && place != pivot_place;
        const T quotient = divisor.divide(rows.a[r][k]);
        multipliers[r] = below ? quotient : T{};
        rows.a[r][k] = below ? quotient : rows.a[r][k];
    }
#pragma unroll
    for (int j = k + 1; j < C; j++) {
        const T u = pivot_row(j);
#pragma unroll
        for (int r = 0; r < R; r++)
            rows.a[r][j] = minus_product(rows.a[r][j], u, multipliers[r]);
    }
}

// Step k of LU within a group, the pivot row passing by shuffles. Returns the pivot's place.
template <int G, class T, int R, int C>
ANYLA_DEVICE int lu_step(Rows<T, R, C> &rows, int k, bool pivoting)
{
    const Pivot<T> pivot = find_pivot<G>(rows, k, k, pivoting);
    const int place = group_read<G>(rows.place_of(pivot.slot), pivot.lane);
    const Divisor<T> divisor = {group_read<G>(pivot.divisor.inverse, pivot.lane),
                                group_read<G>(pivot.divisor.scale_bits, pivot.lane)};
    eliminate(rows, k, place, divisor,
              [&](int j) { return group_read<G>(rows.entry(pivot.slot, j), pivot.lane); });
    return place;
}

// A pivot row as its owner publishes it in shared memory.
template <class T, int C> struct alignas(16) Offer {
    T row[C];
    Divisor<T> divisor;
    int place;
};

template <class T> struct alignas(16) Packet {
    T values[16 / sizeof(T)];
};

template <class T, int R, int C>
ANYLA_DEVICE void publish(Offer<T, C> &offer, const Rows<T, R, C> &rows, int first_column,
                          const Pivot<T> &pivot, bool is_owner)
{
    constexpr int width = 16 / sizeof(T);
#pragma unroll
    for (int r = 0; r < R; r++) {
#pragma unroll
        for (int j = first_column / width * width; j < C; j += width) {
            Packet<T> packet;
#pragma unroll
            for (int e = 0; e < width; e++)
                packet.values[e] = j + e < C ? rows.a[r][j + e] : T{};
            if (is_owner && (R == 1 || pivot.slot == r))
                *reinterpret_cast<Packet<T> *>(&offer.row[j]) = packet;
        }
    }
    if (is_owner) {
        offer.divisor = pivot.divisor;
        offer.place = rows.place_of(pivot.slot);
    }
}

// The same step, the pivot row passing through the group's two offers in turn. On long rows that
// takes fewer instructions than shuffles do.
template <int G, class T, int R, int C, int Padded>
ANYLA_DEVICE int lu_step(Rows<T, R, C> &rows, int k, bool pivoting, Offer<T, Padded> *offers)
{
    const Pivot<T> pivot = find_pivot<G>(rows, k, k, pivoting);
    Offer<T, C> &offer = offers[k % 2];
    publish(offer, rows, k + 1, pivot, static_cast<int>(threadIdx.x % G) == pivot.lane);
    __syncwarp();
    const int place = offer.place;
    eliminate(rows, k, place, offer.divisor, [&](int j) { return offer.row[j]; });
    return place;
}

// Step k of Cholesky, where row i is in slot i / G of lane i % G. A pivot that is not positive
// leaves NaN on the diagonal. Entries above the diagonal end as rubbish, and harm no others.
template <int G, class T, int R, int C> ANYLA_DEVICE void cholesky_step(Rows<T, R, C> &rows, int k)
{
    using Re = Real<T>;
    const Re square = group_read<G>(real_part(rows.a[k / G][k]), k % G);
    const Re inverse = rsqrt(square);
#pragma unroll
    for (int r = k / G; r < R; r++)
        rows.a[r][k] = rows.a[r][k] * inverse;
#pragma unroll
    for (int j = k + 1; j < C; j++) {
        const T u = conjugate(group_read<G>(rows.a[j / G][k], j % G));
#pragma unroll
        for (int r = j / G; r < R; r++)
            rows.a[r][j] = minus_product(rows.a[r][j], rows.a[r][k], u);
    }
    const Re rough = square * inverse;
    const Re root = fma(fma(-rough, rough, square), inverse / 2, rough);
    if (static_cast<int>(threadIdx.x % G) == k % G)
        rows.a[k / G][k] = from_real<T>(root);
}

} // namespace anyla
