// LU of a panel of 8 columns that lies in shared memory, and its effect on the other columns.
#pragma once

#include "elimination.cuh"
#include "triangular.cuh"

namespace anyla {

constexpr int panel_slots = 4; // rows for each lane, at most

// A panel's 8 swaps as one permutation, counted from its first row. Only rows that start or end
// among the first 8 move, so a column can load all that moves before it stores any.
struct alignas(16) PanelMoves {
    int from[panel_width]; // the row that ends at i
    int to[panel_width];   // where row i ends
};

template <class T> struct Panel {
    Tile<T> a; // from the panel's first row and column
    int rows;
    int columns;
    int first; // row, in the matrix
    bool pivoting;
    int *partners; // from the panel's first step
    PanelMoves *moves;

    ANYLA_DEVICE int steps() const { return min(rows, columns); }
};

// What a panel's threads pass each other.
template <class T> struct PanelScratch {
    T board[panel_width];
    PanelMoves moves;
    unsigned minima[32];
};

// A team of `threads` threads factors the panel, R rows each.
template <int R, class Team, class T>
ANYLA_DEVICE void factor_panel(const Panel<T> &panel, Team team, int thread, int threads)
{
    using Tag = Tags<Team>;
    Elimination<Team, T, R, panel_width> lu = {team, panel.steps(), panel.pivoting};
#pragma unroll
    for (int r = 0; r < R; r++) {
        const int i = thread + threads * r;
        lu.rows.tag[r] = i < panel.rows ? Tag::of(i) : Tag::absent;
        read_row(lu.rows.a[r], panel.a.from(i, 0), i < panel.rows ? panel.columns : 0);
    }
    unsigned pivot_key = 0;
#pragma unroll
    for (int k = 0; k < panel_width; k++) {
        if (!lu.step(k))
            break;
        pivot_key = thread == k ? lu.pivot_key : pivot_key;
    }
    __syncwarp();
    lu.write_rows(panel.a, panel.columns);
#pragma unroll
    for (int r = 0; r < R; r++)
        if (lu.rows.tag[r] != Tag::absent && Tag::place(lu.rows.tag[r]) < panel_width)
            panel.moves->from[Tag::place(lu.rows.tag[r])] = thread + threads * r;
    if (thread < panel.steps()) {
        panel.moves->to[thread] = Tag::place(lu.rows.tag[0]);
        panel.partners[thread] = panel.first + Tag::place(pivot_key);
    }
}

// One warp factors a panel of up to 32 * R rows, with no barrier, in as few slots as will do.
template <int R, class T> ANYLA_DEVICE void factor_panel_in_warp(const Panel<T> &panel, int scratch)
{
    if constexpr (R > 1)
        if (panel.rows <= 32 * (R - 1))
            return factor_panel_in_warp<R - 1>(panel, scratch);
    if constexpr (R == 1)
        factor_panel<R>(panel, ShuffleTeam<32, 32 * R>{}, threadIdx.x % 32, 32);
    else
        factor_panel<R>(panel, BoardTeam<T, 32, 32 * R>{{scratch}}, threadIdx.x % 32, 32);
}

// The whole block, of at most `Threads`, factors a taller panel.
template <int R, int Threads, class T>
ANYLA_DEVICE void factor_panel_in_block(const Panel<T> &panel, int scratch)
{
    if constexpr (R > 1)
        if (panel.rows <= static_cast<int>(blockDim.x) * (R / 2))
            return factor_panel_in_block<R / 2, Threads>(panel, scratch);
    const int minima = scratch + offsetof(PanelScratch<T>, minima);
    factor_panel<R>(panel, BlockTeam<T, Threads * R>{{scratch}, minima}, threadIdx.x, blockDim.x);
}

// One thread moves a column's rows as a whole panel's swaps say, and if it lies to the right solves
// for its part of U.
template <class T>
ANYLA_DEVICE void apply_whole_panel(const Panel<T> &panel, T *column, bool is_right)
{
    const PanelMoves moves = *panel.moves;
    T risen[panel_width];
    T fallen[panel_width];
    load_packets<panel_width>(fallen, column);
#pragma unroll
    for (int i = 0; i < panel_width; i++)
        risen[i] = column[moves.from[i]];
#pragma unroll
    for (int i = 0; i < panel_width; i++)
        column[moves.to[i]] = fallen[i];
    if (is_right) {
#pragma unroll
        for (int j = 0; j + 1 < panel_width; j++) {
            T multipliers[panel_width];
            load_packets<panel_width>(multipliers, &panel.a(0, j));
#pragma unroll
            for (int i = j + 1; i < panel_width; i++)
                risen[i] = minus_product(risen[i], multipliers[i], risen[j]);
        }
    }
    store_packets<panel_width>(column, risen);
}

// The same for a last panel of fewer steps, one swap at a time.
template <class T>
ANYLA_DEVICE void apply_last_panel(const Panel<T> &panel, T *column, bool is_right)
{
#pragma unroll 1
    for (int i = 0; i < panel.steps(); i++) {
        T &partner = column[panel.partners[i] - panel.first];
        T value = partner;
        partner = column[i];
#pragma unroll 1
        for (int j = 0; j < (is_right ? i : 0); j++)
            value = minus_product(value, panel.a(i, j), column[j]);
        column[i] = value;
    }
}

// Applies the panel to the `left` columns before it and the `right` after it, a thread to a column.
template <class T> ANYLA_DEVICE void apply_panel(const Panel<T> &panel, int left, int right)
{
#pragma unroll 1
    for (int item = threadIdx.x; item < left + right; item += blockDim.x) {
        const bool is_right = item < right;
        T *const column = &panel.a(0, is_right ? panel.columns + item : right - item - 1);
        if (panel.steps() == panel_width)
            apply_whole_panel(panel, column, is_right);
        else
            apply_last_panel(panel, column, is_right);
    }
}

} // namespace anyla
