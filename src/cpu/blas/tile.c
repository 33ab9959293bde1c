/* One kernel, compiled for every shape of tile, so that no size computes more columns than it has.
 *
 * A batch of small products needs about as long for its arithmetic as for its memory traffic, so
 * the two must overlap: each step of the depth also requests a line of each operand's next members.
 * The loop over members is inside the kernel, because the smallest take less time than a call. */
#include "cpu/blas/tile.h"

#include "cpu/blas/half.h"

typedef struct tile_shape {
    int height; /* in vectors */
    int columns;
    bool across;
    bool narrow; /* the lowest vector is a half one */
} tile_shape;

typedef struct tile_sums {
    real_vector whole[TILE_COLUMNS][TILE_VECTORS + 1][PARTS];
    half_vector half[TILE_COLUMNS][PARTS];
} tile_sums;

/* A tile of several vectors needs no mask: its lowest vector overlaps the one above. */
INLINE bool is_masked(tile_shape shape)
{
    return shape.across || shape.height == 1;
}

INLINE bool is_half(tile_shape shape, int i)
{
    return shape.narrow && i == shape.height - 1;
}

/* Vector i of the column that x starts with. */
INLINE scalar *place_of(view x, tile_shape shape, int i, portion last)
{
    if (shape.across)
        return x.data + i * x.row_stride;
    if (i == 0 || i < shape.height - 1)
        return x.data + i * WIDTH;
    return x.data + i * WIDTH + last.lanes / PARTS - (shape.narrow ? WIDTH / 2 : WIDTH);
}

INLINE half_vector load_half_of_tile(const scalar *from, tile_shape shape, portion last)
{
    return is_masked(shape) ? load_half_portion(from, last) : load_half(from);
}

INLINE real_vector load_of_tile(const scalar *from, tile_shape shape, int i, portion last)
{
    if (is_half(shape, i))
        return widen(load_half_of_tile(from, shape, last));
    return is_masked(shape) ? load_portion(from, last) : load_whole(from);
}

INLINE void store_of_tile(scalar *to, real_vector x, tile_shape shape, int i, portion last)
{
    if (is_half(shape, i) && is_masked(shape))
        store_half_portion(to, low_half(x), last);
    else if (is_half(shape, i))
        store_half(to, low_half(x));
    else if (is_masked(shape))
        store_portion(to, x, last);
    else
        store_whole(to, x);
}

/* Where the present row of B is. Two addresses and two distances, in bytes, reach eight columns. */
typedef struct row_of_b {
    const char *fours[2];
    int64_t one_column;
    int64_t three_columns;
} row_of_b;

INLINE void add_step(tile_sums *sums, view a, const row_of_b *b, tile_shape shape, portion last)
{
    const int whole = shape.height - shape.narrow;
    real_vector column[TILE_VECTORS + 1];
    UNROLLED
    for (int i = 0; i < whole; i++)
        column[i] = load_of_tile(place_of(a, shape, i, last), shape, i, last);
    const half_vector lowest = shape.narrow
                                   ? load_half_of_tile(place_of(a, shape, whole, last), shape, last)
                                   : (half_vector){0};
    UNROLLED
    for (int j = 0; j < shape.columns; j++) {
        const scalar *entry =
            (const scalar *)(b->fours[j / 4] +
                             (j % 4 == 3 ? b->three_columns : j % 4 * b->one_column));
        UNROLLED
        for (int part = 0; part < PARTS; part++) {
            const real_vector x = shape.across ? spread_part(load_portion(entry, last), part)
                                               : real_splat(entry->part[part]);
            UNROLLED
            for (int i = 0; i < whole; i++)
                sums->whole[j][i][part] = real_add_product(sums->whole[j][i][part], column[i], x);
            if (shape.narrow)
                sums->half[j][part] =
                    half_add_product(sums->half[j][part], lowest,
                                     whole > 0 ? low_half(x) : half_splat(entry->part[part]));
        }
    }
}

INLINE void sum_tile(tile_sums *sums, const tile_run *run, view a, const scalar *b_data,
                     lookahead *ahead, tile_shape shape, portion last)
{
    UNROLLED
    for (int j = 0; j < shape.columns; j++) {
        UNROLLED
        for (int i = 0; i < shape.height * PARTS; i++) {
            sums->whole[j][i / PARTS][i % PARTS] = real_splat(0);
            sums->half[j][i % PARTS] = (half_vector){0};
        }
    }
    const int64_t one_column = run->b.column_stride * ELEMENT_BYTES;
    row_of_b b = {{(const char *)b_data, (const char *)b_data}, one_column, 3 * one_column};
    if (shape.columns > 4)
        b.fours[1] += 4 * one_column;
    /* A tile with few columns uses up A faster than a line a step. */
    const int a_lines = shape.columns * PARTS <= 4 ? (shape.height * VECTOR_BYTES + 63) / 64 : 1;
    const int64_t one_row = run->b.row_stride * ELEMENT_BYTES;
    int64_t steps = run->depth;
    do {
        OPAQUE(b.fours[0]);
        if (shape.columns > 2)
            OPAQUE(b.one_column);
        if (shape.columns > 4)
            OPAQUE(b.fours[1]);
        add_step(sums, a, &b, shape, last);
        if (!shape.across) {
            UNROLLED
            for (int line = 0; line < a_lines; line++)
                prefetch_soon(ahead->next + (uintptr_t)line * CACHE_LINE_BYTES);
            prefetch_soon(ahead->next + ahead->others[0]);
            prefetch_soon(ahead->next + ahead->others[1]);
            ahead->next += ahead->step;
            OPAQUE(ahead->next);
        }
        a.data += a.column_stride;
        b.fours[0] += one_row;
        if (shape.columns > 4)
            b.fours[1] += one_row;
    } while (--steps != 0);
}

typedef enum finishing_step { GATHER, SCALE, ADD_OLD, STORE } finishing_step;

INLINE void finish_step(finishing_step step, tile_sums *sums, view c, const weights *w,
                        tile_shape shape, portion last)
{
    UNROLLED
    for (int j = 0; j < shape.columns; j++) {
        if (step >= ADD_OLD) {
            c.data += j > 0 ? c.column_stride : 0;
            OPAQUE(c.data);
        }
        UNROLLED
        for (int i = 0; i < shape.height; i++) {
            real_vector *x = sums->whole[j][i];
            scalar *place = place_of(c, shape, i, last);
            if (step == GATHER && is_half(shape, i)) {
                x[0] = widen(sums->half[j][0]);
                x[PARTS - 1] = widen(sums->half[j][PARTS - 1]);
            }
            if (step == GATHER)
                *x = join_sums(x, &w->signs);
            else if (step == SCALE)
                *x = times(&w->alpha, *x);
            else if (step == ADD_OLD)
                *x = add_times(*x, &w->beta, load_of_tile(place, shape, i, last));
            else
                store_of_tile(place, *x, shape, i, last);
        }
    }
}

/* All of C is read before any is written, since vectors may overlap. And a load must wait for a
 * store that it partly overlaps, even if only in lanes that are masked. */
INLINE void finish_tile(tile_sums *sums, view c, const weights *w, tile_shape shape, portion last)
{
    finish_step(GATHER, sums, c, w, shape, last);
    if (w->scales)
        finish_step(SCALE, sums, c, w, shape, last);
    if (w->reads_c)
        finish_step(ADD_OLD, sums, c, w, shape, last);
    finish_step(STORE, sums, c, w, shape, last);
}

INLINE void multiply_tiles(tile_run *run, tile_shape shape)
{
    const portion last = first_elements(run->last);
    lookahead ahead = run->ahead;
    int64_t member = 0;
    do {
        if (shape.across)
            prefetch_progress(run->fetcher, run->depth * shape.height * shape.columns);
        tile_sums sums;
        sum_tile(&sums, run, view_at(run->a, 0, 0, member), view_at(run->b, 0, 0, member).data,
                 &ahead, shape, last);
        finish_tile(&sums, view_at(run->c, 0, 0, member), run->weights, shape, last);
    } while (++member < run->members);
    run->ahead.next = ahead.next;
}

/* This and the next turn the shape into a constant. */
INLINE void multiply_of_height(tile_run *run, int height, int columns, bool across, bool narrow)
{
    if (height > (across ? ACROSS_SIZE : TILE_VECTORS))
        return;
    const int most = across ? ACROSS_SIZE : tile_columns(height);
    if (columns == 1)
        multiply_tiles(run, (tile_shape){height, 1, across, narrow});
    else if (columns == 2)
        multiply_tiles(run, (tile_shape){height, 2, across, narrow});
    else if (columns == 3 && most >= 3)
        multiply_tiles(run, (tile_shape){height, 3, across, narrow});
    else if (columns == 4 && most >= 4)
        multiply_tiles(run, (tile_shape){height, 4, across, narrow});
    else if (columns == 5 && most >= 5)
        multiply_tiles(run, (tile_shape){height, 5, across, narrow});
    else if (columns == 6 && most >= 6)
        multiply_tiles(run, (tile_shape){height, 6, across, narrow});
    else if (columns == 7 && most >= 7)
        multiply_tiles(run, (tile_shape){height, 7, across, narrow});
    else if (columns == 8 && most >= 8)
        multiply_tiles(run, (tile_shape){height, 8, across, narrow});
}

INLINE void multiply_of_shape(tile_run *run, int height, int columns, bool across, bool narrow)
{
    if (height == 1)
        multiply_of_height(run, 1, columns, across, narrow);
    else if (height == 2)
        multiply_of_height(run, 2, columns, across, narrow);
    else if (height == 3)
        multiply_of_height(run, 3, columns, across, narrow);
    else
        multiply_of_height(run, 4, columns, across, narrow);
}

OUT_OF_LINE void multiply_narrow(tile_run *run, int vectors, int columns)
{
    multiply_of_shape(run, vectors, columns, false, true);
}

void multiply_down(tile_run *run, int vectors, int columns)
{
    if (HAS_HALVES && 2 * run->last <= WIDTH)
        multiply_narrow(run, vectors, columns);
    else
        multiply_of_shape(run, vectors, columns, false, false);
}

void multiply_across(tile_run *run, int rows, int columns)
{
    multiply_of_shape(run, rows, columns, true, false);
}
