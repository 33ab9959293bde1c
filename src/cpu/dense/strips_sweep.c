/* The matrix product and the triangular solve on strips, which are one kernel.
 *
 * A tile of the target stays in registers while it takes the products of its rows of the triangle,
 * broadcast entry by entry, with the rows of the target that are already solved. A tile on the
 * diagonal is then solved where it is. The solved rows stay in the first-level cache, a chunk of
 * the triangle stays in the second, and multiply-adds limit the speed. */
#include "cpu/dense/strips.h"

#include "cpu/dense/tuning.h"

enum { VECTOR_REALS = PARTS * LANES };

typedef vector register_tile[TILE_ROWS][TILE_STRIPS];

/* Takes `count` steps that lie within one strip of the triangle. */
INLINE void subtract_steps(register_tile x, const real *entries, const vector *solved,
                           int64_t height, int64_t count, int width, direction way)
{
    const real *stop = entries + count * way;
    do {
        vector u[TILE_STRIPS];
        UNROLLED
        for (int s = 0; s < width; s++)
            u[s] = solved[s * height];
        UNROLLED
        for (int64_t r = 0; r < TILE_ROWS; r++) {
            vector l = splat(element_at(entries + r * VECTOR_REALS));
            UNROLLED
            for (int s = 0; s < width; s++)
                x[r][s] = subtract_product(x[r][s], l, u[s]);
        }
        entries += way;
        solved += way;
    } while (entries != stop);
}

/* Takes `depth` steps, starting with column k. */
INLINE void subtract_products(register_tile x, const strip_matrix *a, const vector *target,
                              int64_t row, int64_t k, int64_t depth, int width, direction way)
{
    const int64_t height = a->height;
    while (depth > 0) {
        int64_t lane = way == DOWN ? 0 : k & (LANES - 1);
        int64_t count = smaller(depth, way == DOWN ? LANES : lane + 1);
        const real *entries = (const real *)(strip_of(a, k) + row) + lane;
        subtract_steps(x, entries, target + k, height, count, width, way);
        k += count * way;
        depth -= count;
    }
}

INLINE void solve_tile(register_tile x, const sweep *pass, int64_t row, int width, direction way)
{
    const vector *corner = strip_of(pass->triangle, row) + row;
    const int64_t lane = row & (LANES - 1);
    UNROLLED
    for (int step = 0; step < TILE_ROWS; step++) {
        int k = way == DOWN ? step : TILE_ROWS - 1 - step;
        if (way == UP && row + k >= pass->end)
            continue;
        if (pass->diagonal) {
            UNROLLED
            for (int s = 0; s < width; s++)
                x[k][s] = divide_by_lane(x[k][s], pass->diagonal + row / LANES, lane + k);
        }
        UNROLLED
        for (int later = 1; later < TILE_ROWS - step; later++) {
            int r = k + later * way;
            vector l = splat_lane(corner + r, lane + k);
            UNROLLED
            for (int s = 0; s < width; s++)
                x[r][s] = subtract_product(x[r][s], l, x[k][s]);
        }
    }
}

INLINE void sweep_tiles(const sweep *pass, vector *target, int64_t first_row, int64_t end_row,
                        prefetcher *ahead, int width, direction way)
{
    const strip_matrix *a = pass->triangle;
    const int64_t height = a->height;
    int64_t tiles = divide_up(end_row - first_row, TILE_ROWS);
    int64_t row = way == DOWN ? first_row : first_row + (tiles - 1) * TILE_ROWS;
    for (; tiles > 0; tiles--, row += (int64_t)TILE_ROWS * way) {
        int64_t depth = way == DOWN ? smaller(row, pass->end) - pass->first
                                    : pass->end - larger(row + TILE_ROWS, pass->first);
        prefetch_progress(ahead, (larger(depth, 0) + 4) * TILE_ROWS * PARTS * PARTS * width);
        register_tile x;
        UNROLLED
        for (int s = 0; s < width; s++) {
            UNROLLED
            for (int r = 0; r < TILE_ROWS; r++)
                x[r][s] = target[row + r + s * height];
        }
        subtract_products(x, a, target, row, way == DOWN ? pass->first : pass->end - 1, depth,
                          width, way);
        if (row >= pass->first && row < pass->end)
            solve_tile(x, pass, row, width, way);
        UNROLLED
        for (int s = 0; s < width; s++) {
            UNROLLED
            for (int r = 0; r < TILE_ROWS; r++)
                target[row + r + s * height] = x[r][s];
        }
    }
}

INLINE void sweep_strips(const sweep *pass, vector *target, int64_t strips, int64_t first_row,
                         int64_t end_row, prefetcher *ahead, direction way)
{
    for (; strips >= TILE_STRIPS; strips -= TILE_STRIPS) {
        sweep_tiles(pass, target, first_row, end_row, ahead, TILE_STRIPS, way);
        target += TILE_STRIPS * pass->triangle->height;
    }
    if (TILE_STRIPS > 2 && strips >= 2) {
        sweep_tiles(pass, target, first_row, end_row, ahead, 2, way);
        target += 2 * pass->triangle->height;
        strips -= 2;
    }
    if (strips > 0)
        sweep_tiles(pass, target, first_row, end_row, ahead, 1, way);
}

OUT_OF_LINE void sweep_chunk_down(const sweep *pass, vector *target, int64_t strips,
                                  int64_t first_row, int64_t end_row, prefetcher *ahead)
{
    sweep_strips(pass, target, strips, first_row, end_row, ahead, DOWN);
}

OUT_OF_LINE void sweep_chunk_up(const sweep *pass, vector *target, int64_t strips,
                                int64_t first_row, int64_t end_row, prefetcher *ahead)
{
    sweep_strips(pass, target, strips, first_row, end_row, ahead, UP);
}

void strips_sweep(const sweep *pass, vector *target, int64_t strips, prefetcher *ahead)
{
    const int64_t rows = pass->end_row - pass->first_row;
    int64_t chunk = rows;
    if (strips > TILE_STRIPS) {
        int64_t row_bytes = (pass->end - pass->first) * (int64_t)sizeof(scalar);
        chunk = round_up(divide_up(rows, divide_up(rows * row_bytes, ROW_CHUNK_BYTES)), TILE_ROWS);
    }
    if (pass->way == DOWN) {
        for (int64_t row = pass->first_row; row < pass->end_row; row += chunk)
            sweep_chunk_down(pass, target, strips, row, smaller(row + chunk, pass->end_row), ahead);
        return;
    }
    for (int64_t row = pass->first_row + (rows - 1) / chunk * chunk; row >= pass->first_row;
         row -= chunk)
        sweep_chunk_up(pass, target, strips, row, smaller(row + chunk, pass->end_row), ahead);
}
