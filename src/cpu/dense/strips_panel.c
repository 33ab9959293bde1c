/* Factors one strip. Its tiles are transposed in place, so that vectors run down the columns, and
 * transposed back afterwards: vector j of tile t then holds LANES rows of column j.
 *
 * Latency limits LU here, since each pivot waits for the one before: the search across lanes, the
 * division and the update of the next column. So that column is updated and searched first, and the
 * others while the search completes. No row moves meanwhile, since a swap would store single lanes,
 * which stall the loads that follow. A pivot row is copied aside and given the multiplier 1, which
 * turns the rest of it to zeros that no search will choose. */
#include "cpu/dense/strips.h"

#include "cpu/dense/tuning.h"
#include "cpu/simd/transpose.h"

void transpose_tiles(const vector *from, vector *to, int64_t count)
{
    for (int64_t i = 0; i < count * PARTS; i++) {
        int64_t start = i / PARTS * PARTS * LANES + i % PARTS;
        const real *lines[LANES];
        UNROLLED
        for (int64_t j = 0; j < LANES; j++)
            lines[j] = (const real *)((const real_vector *)from + j * PARTS);
        real_vector x[LANES];
        load_transposed(x, lines, start * LANES);
        UNROLLED
        for (int64_t j = 0; j < LANES; j++)
            ((real_vector *)to)[start + j * PARTS] = x[j];
    }
}

/* For each lane, the magnitude in the top tile, and the largest below it with the first row that
 * has it. The top tile is kept apart because only its rows lose their order. A NaN never wins. */
typedef struct column_search {
    real_vector top;
    real_vector largest;
    integer_vector best_row;
} column_search;

INLINE column_search start_column_search(vector x)
{
    return (column_search){magnitude(x), real_splat(0), integer_splat(0)};
}

INLINE void search_next_tile(column_search *search, vector x, integer_vector rows)
{
    real_vector size = magnitude(x);
    search->best_row = integer_choose(is_greater(size, search->largest), rows, search->best_row);
    search->largest = real_max(size, search->largest);
}

INLINE int64_t place_of(const row_moves *moves, int64_t row)
{
    return row < LANES ? moves->places[row] : row;
}

/* Of the rows whose bits are set, the one that the swaps so far would have put first. */
OUT_OF_LINE int64_t break_tie(const row_moves *moves, const integer *rows, uint32_t winners)
{
    int64_t best = rows[__builtin_ctz(winners)];
    while (winners &= winners - 1) {
        int64_t row = rows[__builtin_ctz(winners)];
        if (place_of(moves, row) < place_of(moves, best))
            best = row;
    }
    return best;
}

/* The row of the largest magnitude, or the one in place k if the column has nothing above zero. */
INLINE int64_t best_row(const column_search *search, const row_moves *moves, int64_t k)
{
    real_vector largest = real_max_across(real_max(search->top, search->largest));
    uint32_t winners = mask_bits(is_equal(search->top, largest)) |
                       mask_bits(is_equal(search->largest, largest)) << LANES;
    const integer_vector candidates[2] = {lane_numbers(), search->best_row};
    integer rows[2 * LANES];
    memcpy(rows, candidates, sizeof rows);
    if (RARELY(winners & (winners - 1)))
        return largest[0] > 0 ? break_tie(moves, rows, winners) : moves->order[k];
    return rows[__builtin_ctz(winners)];
}

/* Notes that `row` rises to place k, and returns the place that it leaves. */
INLINE int64_t record_swap(row_moves *moves, int64_t k, int64_t row)
{
    moves->places[LANES] = (int32_t)row;
    int32_t *entry = &moves->places[smaller(row, LANES)];
    const int32_t place = *entry;
    const int32_t sinking = moves->order[k];
    *entry = (int32_t)k;
    moves->places[sinking] = place;
    moves->order[smaller(place, LANES)] = sinking;
    moves->order[k] = (int32_t)row;
    return place;
}

/* Divides column k by a pivot that has no usable reciprocal; a zero leaves the column as it is. */
OUT_OF_LINE void divide_extreme_column(strip_matrix *a, int64_t first, int64_t k, int64_t row)
{
    vector *column = strip_of(a, first) + first + k;
    vector pivot = splat_lane(column + (row & -LANES), row & (LANES - 1));
    if (magnitude(pivot)[0] == 0) {
        if (a->info == 0)
            a->info = (int32_t)(first + k + 1);
        return;
    }
    for (int64_t i = 0; i < a->rows - first; i += LANES)
        column[i] = quotient(column[i], pivot);
}

/* Makes one tile of a column into multipliers, and returns that tile of the next column. */
INLINE vector eliminate_tile(vector *column, lane_mask is_pivot, vector inverse, vector u,
                             bool has_next)
{
    column[0] = choose(is_pivot, constant(1), multiply(column[0], inverse));
    if (!has_next)
        return column[0];
    column[1] = subtract_product(column[1], column[0], u);
    return column[1];
}

/* Eliminates column k with the pivot in `row`, which is copied to `upper` from that column on.
 * Returns the row of the next pivot. */
INLINE int64_t eliminate_panel_column(strip_matrix *a, int64_t first, int k, int64_t row,
                                      vector *upper, const row_moves *moves)
{
    vector *panel = strip_of(a, first) + first;
    vector *const end = panel + (a->rows - first);
    const real *entries = (const real *)(panel + (row & -LANES)) + (row & (LANES - 1));
    const bool has_next = k + 1 < LANES;
    vector u[LANES];
    UNROLLED
    for (int64_t j = k; j < LANES; j++) {
        scalar entry = element_at(entries + j * PARTS * LANES);
        u[j] = splat(entry);
        set_lane(upper, j, entry);
    }
    vector inverse = constant(1);
    if (RARELY(mask_bits(is_moderate(magnitude(u[k]))) == 0))
        divide_extreme_column(a, first, k, row);
    else
        inverse = reciprocal(u[k]);

    const integer_vector pivot_row = integer_splat(row);
    integer_vector rows = lane_numbers();
    column_search search = start_column_search(eliminate_tile(
        panel + k, is_same_integer(rows, pivot_row), inverse, u[k + has_next], has_next));
    for (vector *tile = panel + LANES; tile < end; tile += LANES) {
        rows += LANES;
        vector x = eliminate_tile(tile + k, is_same_integer(rows, pivot_row), inverse,
                                  u[k + has_next], has_next);
        search_next_tile(&search, x, rows);
    }
    const int64_t next_row = has_next && a->pivoting ? best_row(&search, moves, k + 1) : k + 1;

    for (vector *tile = panel; k + 2 < LANES && tile < end; tile += LANES) {
        vector l = tile[k];
        UNROLLED
        for (int j = k + 2; j < LANES; j++)
            tile[j] = subtract_product(tile[j], l, u[j]);
    }
    return next_row;
}

void strips_lu_panel(strip_matrix *a, int64_t first, row_moves *moves, prefetcher *ahead)
{
    vector *panel = strip_of(a, first) + first;
    const int64_t tiles = strip_count(a->rows - first);
    const int64_t steps = smaller(LANES, smaller(a->rows, a->columns) - first);
    start_permutation(moves->places, moves->order, LANES);
    transpose_tiles(panel, panel, tiles);

    column_search search = start_column_search(panel[0]);
    integer_vector rows = lane_numbers();
    for (int64_t t = 1; t < tiles; t++) {
        rows += LANES;
        search_next_tile(&search, panel[t * LANES], rows);
    }
    int64_t row = a->pivoting ? best_row(&search, moves, 0) : 0;
    vector upper[LANES];
    UNROLLED
    for (int k = 0; k < LANES; k++) {
        if (k == steps)
            break;
        a->pivots[first + k] = (int32_t)(first + record_swap(moves, k, row));
        row = eliminate_panel_column(a, first, k, row, &upper[k], moves);
        if (k % 4 == 1)
            prefetch_progress(ahead, 4 * (128 + PARTS * tiles * (LANES + 8)));
    }

    transpose_tiles(panel, panel, tiles);
    for (int64_t k = 0; k < steps; k++)
        panel[moves->order[k]] = choose(lanes_from(k), upper[k], panel[moves->order[k]]);
}

/* The updates take squares from the diagonal one by one, and a large entry rounds them all away.
 * So the strip's diagonal is made again, from the source less the sums of its rows' squares. */
static void renew_diagonal(strip_matrix *a, int64_t first)
{
    real_vector sums[LANES] = {0};
    for (int64_t column = 0; column < first; column += LANES) {
        const real_vector *parts = (const real_vector *)(strip_of(a, column) + first);
        UNROLLED
        for (int64_t i = 0; i < (int64_t)LANES * PARTS; i++)
            sums[i / PARTS] = real_add_product(sums[i / PARTS], parts[i], parts[i]);
    }
    for (int64_t k = 0; k < smaller(LANES, a->rows - first); k++) {
        real sum = 0;
        for (int lane = 0; lane < LANES; lane++)
            sum += sums[k][lane];
        const real given = view_from(a->source, first + k, first + k).data->part[0];
        set_lane(strip_of(a, first) + first + k, k, (scalar){{given - sum}});
    }
}

/* Factors the tile on the diagonal, and sets `inverses` to the reciprocals of its diagonal. */
static void factor_cholesky_corner(strip_matrix *a, int64_t first, real inverses[LANES])
{
    vector *corner = strip_of(a, first) + first;
    for (int64_t k = 0; k < smaller(LANES, a->rows - first); k++) {
        real square = get_lane(corner + k, k).part[0];
        if (!(square > 0) && a->info == 0)
            a->info = (int32_t)(first + k + 1);
        real root = (real)sqrt(square);
        inverses[k] = 1 / root;
        vector l = scale(corner[k], real_splat(inverses[k]));
        corner[k] = choose(only_lane(k), constant(root), l);
        for (int64_t j = k + 1; j < LANES; j++)
            corner[j] = subtract_product(corner[j], l, conjugate(splat_lane(corner + k, j)));
    }
}

void strips_cholesky_panel(strip_matrix *a, int64_t first, prefetcher *ahead)
{
    vector *panel = strip_of(a, first) + first;
    const int64_t tiles = strip_count(a->rows - first);
    if (first >= RENEWED_DIAGONAL_FROM)
        renew_diagonal(a, first);
    transpose_tiles(panel, panel, tiles);
    real inverses[LANES] = {0};
    factor_cholesky_corner(a, first, inverses);
    for (int64_t t = 1; t < tiles; t++) {
        vector *tile = panel + t * LANES;
        vector *adjoint = panel + t * a->height;
        vector l[LANES];
        UNROLLED
        for (int j = 0; j < LANES; j++) {
            vector x = tile[j];
            UNROLLED
            for (int k = 0; k < j; k++)
                x = subtract_product(x, l[k], conjugate(splat_lane(panel + k, j)));
            l[j] = scale(x, real_splat(inverses[j]));
            tile[j] = l[j];
            adjoint[j] = conjugate(l[j]);
        }
        prefetch_progress(ahead, (int64_t)PARTS * PARTS * LANES * (LANES + 8));
    }
    transpose_tiles(panel, panel, tiles);
}
