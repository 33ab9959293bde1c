// Gaussian elimination on rows held in registers: the core of the small kernels, which hold whole
// matrices this way, and of the panels of all larger ones.
//
// A team of threads holds R rows of C columns each. Rows never move: each carries its place in
// LAPACK's order, a swap exchanges two places, and the final store puts every row where it belongs.
// What limits a step is its count of instructions, so the usual one is straight-line code around a
// single 32-bit reduction, and one seldom-taken branch deals with everything else.
#pragma once

#include "team.cuh"

#include <climits>

namespace anyla {

// A row's tag is its place above its team's mark for the thread, with the top bit set once the row
// is finished. Its key in a search is its tag below the leading bits of its entry's magnitude,
// complemented. So the least key belongs to the pivot, and tells everyone where that is.
template <class Team> struct Tags {
    static constexpr unsigned finished = 1U << 31;
    static constexpr unsigned absent = UINT_MAX;
    static constexpr unsigned mask = (1U << (Team::place_bits + Team::mark_bits)) - 1;
    static constexpr unsigned place_mask = mask >> Team::mark_bits << Team::mark_bits;

    static ANYLA_DEVICE unsigned of(int place) { return place << Team::mark_bits | Team::mark(); }
    static ANYLA_DEVICE int place(unsigned tag) { return (tag & mask) >> Team::mark_bits; }
    static ANYLA_DEVICE bool is_live(unsigned tag) { return static_cast<int>(tag) >= 0; }
    static ANYLA_DEVICE bool has_key(unsigned tag, unsigned key)
    {
        return ((tag ^ key) & (mask | finished)) == 0;
    }
};

template <class T, int R, int C> struct Rows {
    T a[R][C];
    unsigned tag[R];
};

template <class T> struct ExactPivot {
    unsigned key;
    Divisor<T> divisor;
    bool is_zero;
};

// Ranks a column's entries by all their bits, NaN on top and ties going to the lowest place, and
// inverts the winner whatever its size. Out of line, so that the unrolled steps stay short.
template <class Team, class T, int R>
__device__ __noinline__ ExactPivot<T>
find_pivot_exactly(const Team team, const Rows<T, R, 1> column, const bool pivoting)
{
    bool contends[R];
#pragma unroll
    for (int r = 0; r < R; r++)
        contends[r] = Tags<Team>::is_live(column.tag[r]);
    const auto keep_least = [&](auto rank) {
        unsigned least = UINT_MAX;
#pragma unroll
        for (int r = 0; r < R; r++)
            least = min(least, contends[r] ? rank(r) : UINT_MAX);
        least = team.least(least);
        team.meet();
#pragma unroll
        for (int r = 0; r < R; r++)
            contends[r] = contends[r] && rank(r) == least;
        return least;
    };
    const auto size = [&](int r) { return pivoting ? pivot_size(column.a[r][0]) : Real<T>(0); };
    keep_least([&](int r) -> unsigned { return ~high_bits(size(r)) & INT_MAX; });
    if constexpr (sizeof(Real<T>) == 8)
        keep_least([&](int r) -> unsigned { return ~low_bits(size(r)); });
    const unsigned key = keep_least([&](int r) { return column.tag[r]; });

    const T pivot = team.entry(column.a, contends, key);
    const Reciprocal<T> quick = quick_reciprocal(pivot);
    return {key, quick.valid ? unscaled_divisor(quick.value) : make_divisor<true>(pivot),
            pivot_size(pivot) == 0};
}

// A factorization in progress. Callers unroll their loop over the step, so that every index is
// known when compiling.
template <class Team, class T, int R, int C> struct Elimination {
    using Tag = Tags<Team>;

    Team team;
    int steps;
    bool pivoting;
    Rows<T, R, C> rows;
    int info = 0;           // LAPACK's
    unsigned pivot_key = 0; // of the last step
    T inverse;              // of the pivot, in the thread that has it
    bool is_pivot[R];

    // Takes step k, or returns false if there are no more.
    ANYLA_DEVICE bool step(int k)
    {
        const bool doubt = search(k) || k >= steps;
        if constexpr (Team::offers_early)
            offer(k);
        if (__builtin_expect(team.any(doubt), false)) {
            if (k >= steps)
                return false;
            search_exactly(k);
            if constexpr (Team::offers_early) {
                offer(k);
                team.meet();
            }
        }
        if constexpr (!Team::offers_early) {
            offer(k);
            team.meet();
        }
        eliminate(k);
        return true;
    }

    // Puts every row in its place.
    template <class V> ANYLA_DEVICE void write_rows(V to, int columns) const
    {
#pragma unroll
        for (int r = 0; r < R; r++)
            write_row(rows.a[r], to.from(Tag::place(rows.tag[r]), 0),
                      rows.tag[r] == Tag::absent ? 0 : columns);
    }

  private:
    // Each thread inverts its own best entry while the reduction is in flight. Returns whether this
    // thread doubts the result: its key came too close to tell, or it won and could not invert.
    ANYLA_DEVICE bool search(int k)
    {
        const unsigned size_mask = pivoting ? INT_MAX - Tag::mask : 0;
        unsigned keys[R];
        unsigned best = UINT_MAX;
        T entry = rows.a[0][k];
#pragma unroll
        for (int r = 0; r < R; r++) {
            const T x = rows.a[r][k];
            keys[r] = (~high_bits(is_complex<T> ? pivot_size(x) : real_part(x)) & size_mask) |
                      rows.tag[r];
            entry = keys[r] < best ? x : entry;
            best = min(best, keys[r]);
        }
        pivot_key = team.least(best);
        const Reciprocal<T> own = quick_reciprocal(entry);
        inverse = own.value;
        unsigned gap = UINT_MAX;
#pragma unroll
        for (int r = 0; r < R; r++)
            gap = min(gap, keys[r] + ~pivot_key);
        return (gap < (pivoting ? Tag::mask : 0)) | ((best == pivot_key) & !own.valid);
    }

    ANYLA_DEVICE void search_exactly(int k)
    {
        Rows<T, R, 1> column;
#pragma unroll
        for (int r = 0; r < R; r++) {
            column.a[r][0] = rows.a[r][k];
            column.tag[r] = rows.tag[r];
        }
        const ExactPivot<T> pivot = find_pivot_exactly(team, column, pivoting);
        pivot_key = pivot.key;
        inverse = pivot.divisor.inverse;
        info = info == 0 && pivot.is_zero ? k + 1 : info;
#pragma unroll
        for (int r = 0; r < R; r++)
            if (Tag::is_live(rows.tag[r]) && rows.tag[r] != pivot.key)
                rows.a[r][k] = pivot.divisor.scaled(rows.a[r][k]);
    }

    // The pivot's row travels with the inverse in the pivot's place.
    ANYLA_DEVICE void offer(int k)
    {
#pragma unroll
        for (int r = 0; r < R; r++)
            is_pivot[r] = Tag::has_key(rows.tag[r], pivot_key);
        team.offer(rows.a, is_pivot, k, inverse);
    }

    // Finished rows take part with a multiplier of zero, which costs less than leaving them out.
    ANYLA_DEVICE void eliminate(int k)
    {
        T pivot_row[C];
        team.take(pivot_row, rows.a, is_pivot, k, inverse, pivot_key);
        const unsigned displaced = (pivot_key & Tag::place_mask) | Team::mark();
        T multipliers[R];
#pragma unroll
        for (int r = 0; r < R; r++) {
            const unsigned tag = rows.tag[r] == Tag::of(k) ? displaced : rows.tag[r];
            rows.tag[r] = opaque(is_pivot[r] ? Tag::finished | k << Team::mark_bits : tag);
            const bool is_below = Tag::is_live(rows.tag[r]);
            const T ratio = rows.a[r][k] * pivot_row[k];
            multipliers[r] = is_below ? ratio : T{};
            rows.a[r][k] = is_below ? ratio : rows.a[r][k];
        }
#pragma unroll
        for (int j = k + 1; j < C; j++)
#pragma unroll
            for (int r = 0; r < R; r++)
                rows.a[r][j] = minus_product(rows.a[r][j], pivot_row[j], multipliers[r]);
    }
};

} // namespace anyla
