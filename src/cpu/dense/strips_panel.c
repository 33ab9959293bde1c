/* Factors one strip. Its tiles are transposed in place, so that vectors run down the columns, and
 * transposed back afterwards: vector j of tile t then holds LANES rows of column j.
 *
 * Latency limits LU here, since each pivot waits for the one before: the search across lanes, the
 * swap, the division and the update of the next column. So that column is searched as it is
 * updated, and the steps are unrolled to keep the pivot row in registers. */
#include "cpu/dense/strips.h"

#include "cpu/dense/transpose.h"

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

/* For each lane, the largest magnitude so far and the first tile that has it. A NaN never wins. */
typedef struct column_search {
    real_vector largest;
    integer_vector best_tile;
    integer_vector tile;
} column_search;

INLINE column_search start_column_search(vector x, lane_mask eligible)
{
    real_vector size = real_choose(eligible, magnitude(x), real_splat(0));
    return (column_search){real_max(size, real_splat(0)), integer_splat(0), integer_splat(0)};
}

INLINE void search_next_tile(column_search *search, vector x)
{
    real_vector size = magnitude(x);
    search->tile += 1;
    lane_mask better = is_greater(size, search->largest);
    search->best_tile = integer_choose(better, search->tile, search->best_tile);
    search->largest = real_max(size, search->largest);
}

/* The first row of the largest magnitude, or row k if the column has nothing above zero. */
INLINE int64_t best_row(const column_search *search, int64_t k)
{
    unsigned winners = mask_bits(is_equal(search->largest, real_max_across(search->largest)));
    integer tiles[LANES];
    memcpy(tiles, &search->best_tile, sizeof tiles);
    int lane = __builtin_ctz(winners);
    int64_t row = (int64_t)tiles[lane] * LANES + lane;
    while (RARELY(winners &= winners - 1)) {
        lane = __builtin_ctz(winners);
        row = larger(k, smaller(row, (int64_t)tiles[lane] * LANES + lane));
    }
    return row;
}

/* Divides column k by a pivot that has no usable reciprocal; a zero leaves the column as it is. */
OUT_OF_LINE void divide_extreme_column(strip_matrix *a, int64_t first, int64_t tiles, int64_t k)
{
    vector *column = strip_of(a, first) + first + k;
    vector pivot = splat_lane(column, k);
    if (magnitude(pivot)[0] == 0) {
        if (a->info == 0)
            a->info = (int32_t)(first + k + 1);
        return;
    }
    column[0] = choose(lanes_from(k + 1), quotient(column[0], pivot), column[0]);
    for (int64_t t = 1; t < tiles; t++)
        column[t * LANES] = quotient(column[t * LANES], pivot);
}

INLINE void swap_panel_rows(vector *panel, int64_t k, int64_t row)
{
    vector *tile = panel + (row & -LANES);
    int64_t lane = row & (LANES - 1);
    UNROLLED
    for (int j = 0; j < LANES; j++) {
        scalar rising = get_lane(tile + j, lane);
        set_lane(tile + j, lane, get_lane(panel + j, k));
        set_lane(panel + j, k, rising);
    }
}

/* Makes column k into multipliers, updates the later columns, and returns the next pivot's row. */
INLINE int64_t eliminate_panel_column(vector *panel, int64_t tiles, vector inverse, int k)
{
    const lane_mask below = lanes_from(k + 1);
    vector pivot_row[LANES];
    column_search search = {0};
    vector l = multiply(panel[k], inverse);
    UNROLLED
    for (int j = k + 1; j < LANES; j++) {
        pivot_row[j] = splat_lane(panel + j, k);
        vector x = subtract_product(panel[j], l, pivot_row[j]);
        panel[j] = choose(below, x, panel[j]);
        if (j == k + 1)
            search = start_column_search(x, below);
    }
    panel[k] = choose(below, l, panel[k]);

    for (vector *tile = panel + LANES; tile < panel + tiles * LANES; tile += LANES) {
        l = multiply(tile[k], inverse);
        tile[k] = l;
        UNROLLED
        for (int j = k + 1; j < LANES; j++) {
            vector x = subtract_product(tile[j], l, pivot_row[j]);
            tile[j] = x;
            if (j == k + 1)
                search_next_tile(&search, x);
        }
    }
    return k + 1 < LANES ? best_row(&search, k + 1) : 0;
}

void strips_lu_panel(strip_matrix *a, int64_t first, prefetcher *ahead)
{
    vector *panel = strip_of(a, first) + first;
    const int64_t tiles = strip_count(a->rows - first);
    const int64_t steps = smaller(a->rows, a->columns) - first;
    transpose_tiles(panel, panel, tiles);

    column_search search = start_column_search(panel[0], lanes_from(0));
    for (int64_t t = 1; t < tiles; t++)
        search_next_tile(&search, panel[t * LANES]);
    int64_t row = best_row(&search, 0);
    UNROLLED
    for (int k = 0; k < LANES; k++) {
        if (k == steps)
            break;
        if (!a->pivoting)
            row = k;
        a->pivots[first + k] = (int32_t)(first + row);
        vector pivot = splat_lane(panel + (row & -LANES) + k, row & (LANES - 1));
        vector inverse = reciprocal(pivot);
        swap_panel_rows(panel, k, row);
        if (RARELY(mask_bits(is_moderate(magnitude(pivot))) == 0)) {
            divide_extreme_column(a, first, tiles, k);
            inverse = constant(1);
        }
        row = eliminate_panel_column(panel, tiles, inverse, k);
        if (k % 4 == 1)
            prefetch_progress(ahead, 4 * (128 + PARTS * tiles * (LANES + 8)));
    }
    transpose_tiles(panel, panel, tiles);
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
