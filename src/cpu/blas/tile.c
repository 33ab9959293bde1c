/* One kernel, compiled for every shape of tile, so that no size computes more columns than it has.
 *
 * A batch of small products needs about as long for its arithmetic as for its memory traffic, so
 * the two must overlap: each step of the depth also requests a line of each operand's next members.
 * The loop over members is inside the kernel, because the smallest take less time than a call. */
#include "cpu/blas/tile.h"

#include "cpu/blas/tuning.h"
#include "cpu/prefetch.h"

typedef struct tile_shape {
    int height; /* in vectors */
    int columns;
    bool across;
} tile_shape;

typedef real_vector tile_sums[TILE_COLUMNS][TILE_VECTORS + 1][PARTS];

INLINE bool is_partial(tile_shape shape, int i)
{
    return shape.across || i == shape.height - 1;
}

INLINE real_vector load_of_tile(const scalar *from, tile_shape shape, int i, portion last)
{
    return is_partial(shape, i) ? load_portion(from, last) : load_whole(from);
}

INLINE void add_step(tile_sums sums, view a, view b, tile_shape shape, portion last)
{
    real_vector column[TILE_VECTORS + 1];
    UNROLLED
    for (int i = 0; i < shape.height; i++)
        column[i] = load_of_tile(a.data + i * a.row_stride, shape, i, last);
    UNROLLED
    for (int j = 0; j < shape.columns; j++) {
        const scalar *entry = b.data + j * b.column_stride;
        UNROLLED
        for (int part = 0; part < PARTS; part++) {
            const real_vector x = shape.across ? spread_part(load_portion(entry, last), part)
                                               : real_splat(entry->part[part]);
            UNROLLED
            for (int i = 0; i < shape.height; i++)
                sums[j][i][part] = real_add_product(sums[j][i][part], column[i], x);
        }
    }
}

typedef enum finishing_step { JOIN_PARTS, SCALE, ADD_OLD, STORE } finishing_step;

INLINE void finish_step(finishing_step step, tile_sums sums, view c, const weights *w,
                        tile_shape shape, portion last)
{
    UNROLLED
    for (int j = 0; j < shape.columns; j++) {
        UNROLLED
        for (int i = 0; i < shape.height; i++) {
            real_vector *x = sums[j][i];
            scalar *place = c.data + i * c.row_stride + j * c.column_stride;
            if (step == JOIN_PARTS)
                *x = join_sums(x, &w->signs);
            else if (step == SCALE)
                *x = times(&w->alpha, *x);
            else if (step == ADD_OLD)
                *x = add_times(*x, &w->beta, load_of_tile(place, shape, i, last));
            else if (is_partial(shape, i))
                store_portion(place, *x, last);
            else
                store_whole(place, *x);
            if (step == STORE && shape.across)
                prefetch_line((uintptr_t)place + ACROSS_AHEAD_BYTES);
        }
    }
}

/* All of C is read before any is written: a load must wait for a store that it partly overlaps,
 * even if only in lanes that are masked. */
INLINE void finish_tile(tile_sums sums, view c, const weights *w, tile_shape shape, portion last)
{
    if (IS_COMPLEX)
        finish_step(JOIN_PARTS, sums, c, w, shape, last);
    if (w->scales)
        finish_step(SCALE, sums, c, w, shape, last);
    if (w->reads_c)
        finish_step(ADD_OLD, sums, c, w, shape, last);
    finish_step(STORE, sums, c, w, shape, last);
}

INLINE void multiply_tiles(tile_run *run, tile_shape shape)
{
    const portion last = run->last;
    /* A tile with few columns uses up A faster than a line a step. */
    const int a_lines = shape.columns <= 2 ? (shape.height * VECTOR_BYTES + 63) / 64 : 1;
    uintptr_t next_a = run->ahead[0].next;
    uintptr_t next_b = run->ahead[1].next;
    uintptr_t next_c = run->ahead[2].next;
    for (int64_t member = 0; member < run->members; member++) {
        view a = view_at(run->a, 0, 0, member);
        view b = view_at(run->b, 0, 0, member);
        if (!shape.across)
            a.row_stride = WIDTH;
        tile_sums sums;
        UNROLLED
        for (int j = 0; j < shape.columns; j++) {
            UNROLLED
            for (int i = 0; i < shape.height * PARTS; i++)
                sums[j][i / PARTS][i % PARTS] = real_splat(0);
        }
        for (int64_t steps = run->depth;;) {
            add_step(sums, a, b, shape, last);
            if (!shape.across) {
                UNROLLED
                for (int line = 0; line < a_lines; line++)
                    prefetch_line(next_a + (uintptr_t)line * CACHE_LINE_BYTES);
                prefetch_line(next_b);
                prefetch_line(next_c);
                next_a += run->ahead[0].step;
                next_b += run->ahead[1].step;
                next_c += run->ahead[2].step;
            }
            if (--steps == 0)
                break;
            a.data += a.column_stride;
            b.data += b.row_stride;
        }
        view c = view_at(run->c, 0, 0, member);
        if (!shape.across)
            c.row_stride = WIDTH;
        finish_tile(sums, c, run->weights, shape, last);
    }
    run->ahead[0].next = next_a;
    run->ahead[1].next = next_b;
    run->ahead[2].next = next_c;
}

/* Turns the run-time number of columns into a constant. */
INLINE void multiply_of_height(tile_run *run, int height, int columns, bool across)
{
    if (height > (across ? ACROSS_SIZE : TILE_VECTORS))
        return;
    const int most = across ? ACROSS_SIZE : tile_columns(height);
    if (columns == 1)
        multiply_tiles(run, (tile_shape){height, 1, across});
    else if (columns == 2)
        multiply_tiles(run, (tile_shape){height, 2, across});
    else if (columns == 3 && most >= 3)
        multiply_tiles(run, (tile_shape){height, 3, across});
    else if (columns == 4 && most >= 4)
        multiply_tiles(run, (tile_shape){height, 4, across});
    else if (columns == 5 && most >= 5)
        multiply_tiles(run, (tile_shape){height, 5, across});
    else if (columns == 6 && most >= 6)
        multiply_tiles(run, (tile_shape){height, 6, across});
    else if (columns == 7 && most >= 7)
        multiply_tiles(run, (tile_shape){height, 7, across});
    else if (columns == 8 && most >= 8)
        multiply_tiles(run, (tile_shape){height, 8, across});
}

INLINE void multiply_of_shape(tile_run *run, int height, int columns, bool across)
{
    if (height == 1)
        multiply_of_height(run, 1, columns, across);
    else if (height == 2)
        multiply_of_height(run, 2, columns, across);
    else if (height == 3)
        multiply_of_height(run, 3, columns, across);
    else
        multiply_of_height(run, 4, columns, across);
}

void multiply_down(tile_run *run, int vectors, int columns)
{
    multiply_of_shape(run, vectors, columns, false);
}

void multiply_across(tile_run *run, int rows, int columns)
{
    multiply_of_shape(run, rows, columns, true);
}
