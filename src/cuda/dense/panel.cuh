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

// `threads` threads factor the panel, R rows each. step(rows, k) returns the pivot's place.
template <int R, class T, class Step>
ANYLA_DEVICE void factor_panel(const Panel<T> &panel, int thread, int threads, Step step)
{
    Rows<T, R, panel_width> rows;
#pragma unroll
    for (int r = 0; r < R; r++) {
        const int i = thread + threads * r;
        rows.place[r] = i < panel.rows ? i : -1;
#pragma unroll
        for (int j = 0; j < panel_width; j++)
            rows.a[r][j] = i < panel.rows && j < panel.columns ? panel.a(i, j) : T{};
    }
    int partner = 0;
#pragma unroll
    for (int k = 0; k < panel_width; k++) {
        if (k >= panel.steps())
            break;
        const int place = step(rows, k);
        partner = thread == k ? place : partner;
    }
    __syncwarp();
#pragma unroll
    for (int r = 0; r < R; r++) {
        const int place = rows.place[r];
#pragma unroll
        for (int j = 0; j < panel_width; j++)
            if (place >= 0 && j < panel.columns)
                panel.a(place, j) = rows.a[r][j];
        if (place >= 0 && place < panel_width)
            panel.moves->from[place] = thread + threads * r;
    }
    if (thread < panel.steps()) {
        panel.moves->to[thread] = rows.place[0];
        panel.partners[thread] = panel.first + partner;
    }
}

// One warp factors a panel of up to 32 * R rows, with no barrier, in as few slots as will do.
template <int R, class T> ANYLA_DEVICE void factor_panel_in_warp(const Panel<T> &panel)
{
    if constexpr (R > 1)
        if (panel.rows <= 32 * (R - 1))
            return factor_panel_in_warp<R - 1>(panel);
    factor_panel<R>(panel, threadIdx.x % 32, 32,
                    [&](auto &rows, int k) { return lu_step<32>(rows, k, panel.pivoting); });
}

// The whole block factors a taller panel, with one barrier a step: each warp offers its best row,
// and then each picks the best offer. `offers` holds two for each warp, for alternate steps.
template <int R, class T>
ANYLA_DEVICE void factor_panel_in_block(const Panel<T> &panel, Offer<T, panel_width> *offers)
{
    if constexpr (R > 1)
        if (panel.rows <= static_cast<int>(blockDim.x) * (R / 2))
            return factor_panel_in_block<R / 2>(panel, offers);
    const Crew crew = whole_block();
    const int lane = threadIdx.x % 32;
    factor_panel<R>(panel, threadIdx.x, blockDim.x, [&](auto &rows, int k) {
        Offer<T, panel_width> *const round = offers + k % 2 * crew.warps;
        const Pivot<T> own = find_pivot<32>(rows, k, k, panel.pivoting);
        publish(round[crew.warp], rows, k, own, lane == own.lane);
        __syncthreads();
        Rows<T, 1, 1> finalist;
        finalist.a[0][0] = round[min(lane, crew.warps - 1)].row[k];
        finalist.place[0] = lane < crew.warps ? round[lane].place : -1;
        const auto &winner = round[find_pivot<32>(finalist, 0, k, panel.pivoting).lane];
        const int place = winner.place;
        eliminate(rows, k, place, winner.divisor, [&](int j) { return winner.row[j]; });
        return place;
    });
}

// A thread to a column: moves the rows of the `left` columns before the panel and of the `right`
// after it, and in the latter solves for the panel's rows of U.
template <class T> ANYLA_DEVICE void apply_panel(const Panel<T> &panel, int left, int right)
{
    const int steps = panel.steps();
    const PanelMoves moves = *panel.moves;
#pragma unroll 1
    for (int item = threadIdx.x; item < left + right; item += blockDim.x) {
        const bool is_right = item < right;
        const Tile<T> column = panel.a.from(0, is_right ? panel.columns + item : right - item - 1);
        T risen[panel_width];
        T fallen[panel_width];
#pragma unroll
        for (int i = 0; i < panel_width; i++) {
            risen[i] = i < steps ? column(moves.from[i]) : T{};
            fallen[i] = i < steps ? column(i) : T{};
        }
#pragma unroll
        for (int i = 0; i < panel_width; i++)
            if (i < steps)
                column(moves.to[i]) = fallen[i];
        if (is_right)
            solve_diagonal_block<T>(panel.a, nullptr, steps, risen);
#pragma unroll
        for (int i = 0; i < panel_width; i++)
            if (i < steps)
                column(i) = risen[i];
    }
}

} // namespace anyla
