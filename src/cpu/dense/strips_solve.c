/* Loading and storing strips, and solving from factors that are held in them. */
#include "cpu/dense/strips.h"

#include "cpu/dense/transfer.h"
#include "cpu/dense/tuning.h"

static transfer strip_transfer(const strip_matrix *a, vector *strips, matrix_view view,
                               int64_t first_row, int64_t columns, const int32_t *slots)
{
    return (transfer){.data = view.data,
                      .line_stride = view.column_stride,
                      .count = columns,
                      .offset = first_row * view.row_stride,
                      .step = view.row_stride,
                      .length = a->rows - first_row,
                      .conjugate = view.conjugate,
                      .vectors = strips,
                      .group_stride = a->height,
                      .slots = slots + first_row};
}

void strips_load(const strip_matrix *a, vector *strips, matrix_view view, int64_t first_row,
                 int64_t columns, const int32_t *slots, prefetcher *ahead)
{
    /* The padding is within the last tile. Clearing all of that takes no loop. */
    for (int64_t s = 0; s < strip_count(columns) && a->rows % LANES != 0; s++) {
        vector *last_tile = strips + s * a->height + (a->rows & -LANES);
        UNROLLED
        for (int i = 1; i < LANES; i++)
            last_tile[i] = constant(0);
    }
    transfer move = strip_transfer(a, strips, view, first_row, columns, slots);
    pack(&move, ahead);
}

void strips_store(const strip_matrix *a, vector *strips, matrix_view view, int64_t first_row,
                  int64_t columns, const int32_t *slots, prefetcher *ahead)
{
    transfer move = strip_transfer(a, strips, view, first_row, columns, slots);
    unpack(&move, ahead);
}

/* Loads the strip at `column` with L below the diagonal, and L^H on it and above. */
static void load_cholesky_strip(const strip_matrix *a, int64_t column, prefetcher *ahead)
{
    vector *strip = strip_of(a, column);
    const int64_t columns = smaller(LANES, a->columns - column);
    strips_load(a, strip, view_from(a->source, 0, column), column, columns, a->unmoved, ahead);
    transfer above = strip_transfer(a, strip, view_from(adjoint_view(a->source), 0, column), 0,
                                    columns, a->unmoved);
    above.length = column;
    pack(&above, ahead);

    vector *corner = strip + column;
    vector mirrored[LANES];
    transpose_tiles(corner, mirrored, 1);
    for (int64_t i = 0; i < LANES; i++) {
        vector row = choose(lanes_from(i), conjugate(mirrored[i]), corner[i]);
        corner[i] = choose(only_lane(i), from_real(real_part(row)), row);
    }
}

void strips_load_factors(const strip_matrix *a, solve_form form, int64_t first, int64_t end,
                         prefetcher *ahead)
{
    if (form == SOLVE_CHOLESKY) {
        for (int64_t column = first; column < end; column += LANES)
            load_cholesky_strip(a, column, ahead);
        return;
    }
    matrix_view view = form == SOLVE_LU ? a->source : transposed_view(a->source);
    strips_load(a, strip_of(a, first), view_from(view, 0, first), 0, end - first, a->unmoved,
                ahead);
}

void strips_prepare_solve(const strip_matrix *a)
{
    for (int64_t first = 0; first < a->rows; first += LANES) {
        const vector *corner = strip_of(a, first) + first;
        vector entries = constant(1);
        for (int64_t i = 0; i < smaller(LANES, a->rows - first); i++)
            entries = choose(only_lane(i), corner[i], entries);
        a->diagonal[first / LANES] = make_divisor(entries);
    }
    start_permutation(a->places, a->order, a->rows);
    for (int64_t k = 0; k < a->rows && a->pivoting; k++)
        permute(a->places, a->order, k, a->pivots[k]);
}

void strips_set_identity(const strip_matrix *a, vector *target, int64_t first, int64_t columns,
                         real value)
{
    fill(target, strip_count(columns) * a->height, constant(0));
    for (int64_t c = 0; c < columns; c++)
        set_lane(target + c / LANES * a->height + a->places[first + c], c % LANES,
                 (scalar){{value}});
}

void strips_solve(const strip_matrix *a, solve_form form, vector *target, int64_t strips,
                  prefetcher *ahead)
{
    const int64_t n = a->rows;
    const int64_t block = round_up(BLOCK_COLUMNS, LANES);
    const divisor *lower = has_unit_diagonal(form, DOWN) ? NULL : a->diagonal;
    const divisor *upper = has_unit_diagonal(form, UP) ? NULL : a->diagonal;
    for (int64_t first = 0; first < n; first += block) {
        sweep pass = {a, DOWN, lower, first, smaller(first + block, n), first, n};
        strips_sweep(&pass, target, strips, ahead);
    }
    for (int64_t first = (n - 1) / block * block; first >= 0; first -= block) {
        int64_t end = smaller(first + block, n);
        sweep pass = {a, UP, upper, first, end, 0, end};
        strips_sweep(&pass, target, strips, ahead);
    }
}
