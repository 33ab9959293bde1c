/* The matrix product and the triangular solve on strips, which are one kernel.
 *
 * A tile of the target stays in registers while it takes the products of its rows of the triangle,
 * broadcast entry by entry, with the rows of the target that are already solved. A tile on the
 * diagonal is then solved where it is. The solved rows stay in the first-level cache, a chunk of
 * the triangle stays in the second, and multiply-adds limit the speed. */
#include "cpu/dense/strips.h"

#include "cpu/dense/tuning.h"

enum {
    VECTOR_REALS = PARTS * LANES,
    STEP_BYTES = TILE_ROWS * sizeof(scalar), /* of the triangle */
    STEPS_AT_ONCE = TILE_ROWS < 4 ? TILE_ROWS : 4
};

typedef vector register_tile[TILE_ROWS][TILE_STRIPS];

/* `entries` is the tile's first entry of one column of the triangle, and `solved` the matching row
 * of the target. */
INLINE void subtract_step(register_tile x, const real *entries, const vector *solved,
                          int64_t height, int width)
{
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
}

/* Takes `depth` steps, starting with column k. The triangle's entries lie in a short piece of each
 * strip, which no hardware prefetcher follows, so the next tile's pieces are requested here. */
INLINE void subtract_products(register_tile x, const strip_matrix *a, const vector *target,
                              int64_t row, int64_t k, int64_t depth, int width, direction way)
{
    const int64_t height = a->height;
    const vector *piece = strip_of(a, k) + row;
    const vector *solved = target + k;
    if (way == UP && (~k & (LANES - 1)) != 0) {
        int64_t lane = k & (LANES - 1);
        for (; lane >= 0 && depth > 0; lane--, depth--)
            subtract_step(x, (const real *)piece + lane, solved--, height, width);
        piece -= height;
    }
    const int64_t first_lane = way == DOWN ? 0 : LANES - 1;
    for (; depth >= LANES; depth -= LANES, piece += height * way) {
        const char *next_piece = (const char *)(piece + (int64_t)TILE_ROWS * way);
        const real *entries = (const real *)piece + first_lane;
        for (int done = 0; done < LANES; done += STEPS_AT_ONCE) {
            UNROLLED
            for (int64_t step = 0; step < STEPS_AT_ONCE; step++) {
                if (step * STEP_BYTES % CACHE_LINE_BYTES == 0)
                    __builtin_prefetch(next_piece + step * STEP_BYTES);
                subtract_step(x, entries + step * way, solved + step * way, height, width);
            }
            next_piece += (int64_t)STEPS_AT_ONCE * STEP_BYTES;
            entries += (int64_t)STEPS_AT_ONCE * way;
            solved += (int64_t)STEPS_AT_ONCE * way;
        }
    }
    for (int64_t step = 0; step < depth; step++)
        subtract_step(x, (const real *)piece + first_lane + step * way, solved + step * way, height,
                      width);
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
            const char *next_tile = (const char *)(target + row + TILE_ROWS * way + s * height);
            UNROLLED
            for (size_t byte = 0; byte < TILE_ROWS * sizeof(vector); byte += CACHE_LINE_BYTES)
                __builtin_prefetch(next_tile + byte);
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
