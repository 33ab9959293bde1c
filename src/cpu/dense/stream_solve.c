/* With few right-hand sides each entry of the factors is used only once or twice, so reading them
 * limits the speed, and vectors run down the right-hand sides to waste no lane.
 *
 * A triangle is read straight from the caller's array in tiles of LANES x LANES, down its columns
 * or along its rows, whichever follows its layout. Each thread owns one member's right-hand sides.
 */
#include "cpu/dense/stream_solve.h"

#include "core/error.h"
#include "cpu/dense/division.h"
#include "cpu/dense/transfer.h"
#include "cpu/dense/tuning.h"
#include "cpu/simd/transpose.h"
#include "cpu/workers.h"

typedef struct stream_plan {
    const dense_job *job;
    int64_t padded_rows;
    vector *vectors;
    int32_t *lists; /* 0, 1, 2, ..., and then two lists for each thread */
} stream_plan;

typedef struct stream {
    const dense_job *job;
    vector *x; /* column after column */
    int64_t x_height;
    const int32_t *unmoved;
    int32_t *places;
    int32_t *order;
    prefetcher ahead;

    matrix_view triangle; /* the sweep in progress */
    direction way;
} stream;

/* Loads any tile, a column in each vector, and returns how many columns it has. */
static int64_t load_any_tile(stream *work, vector tile[LANES], int64_t row, int64_t column)
{
    transfer move = {.data = view_from(work->triangle, row, column).data,
                     .line_stride = work->triangle.row_stride,
                     .count = smaller(LANES, work->job->rows - row),
                     .step = work->triangle.column_stride,
                     .length = smaller(LANES, work->job->rows - column),
                     .conjugate = work->triangle.conjugate,
                     .vectors = tile,
                     .slots = work->unmoved};
    pack(&move, &work->ahead);
    return move.length;
}

static void apply_any_tile(stream *work, int64_t row, int64_t column)
{
    vector tile[LANES];
    int64_t count = load_any_tile(work, tile, row, column);
    for (int64_t c = 0; c < work->job->rhs_count; c++) {
        vector *x = work->x + c * work->x_height;
        vector sums = x[row / LANES];
        for (int64_t step = 0; step < count; step++) {
            int64_t k = work->way == DOWN ? step : count - 1 - step;
            sums = subtract_product(sums, tile[k], splat_lane(x + column / LANES, k));
        }
        x[row / LANES] = sums;
    }
}

static void solve_corner(stream *work, int64_t first, solve_form form)
{
    vector tile[LANES];
    const int64_t count = load_any_tile(work, tile, first, first);
    const bool unit = has_unit_diagonal(form, work->way);
    divisor diagonal = {0};
    if (!unit) {
        vector entries = constant(1);
        for (int64_t k = 0; k < count; k++)
            entries = choose(only_lane(k), tile[k], entries);
        diagonal = make_divisor(form == SOLVE_CHOLESKY ? from_real(real_part(entries)) : entries);
    }
    for (int64_t c = 0; c < work->job->rhs_count; c++) {
        vector *x = work->x + c * work->x_height + first / LANES;
        vector sums = *x;
        for (int64_t step = 0; step < count - 1; step++) {
            int64_t k = work->way == DOWN ? step : count - 1 - step;
            vector solved = spread_lane(unit ? sums : divide(sums, &diagonal), k);
            lane_mask pending = work->way == DOWN ? lanes_from(k + 1) : ~lanes_from(k);
            sums = choose(pending, subtract_product(sums, tile[k], solved), sums);
        }
        *x = unit ? sums : divide(sums, &diagonal);
    }
}

/* Applies whole tiles `first` to `end` - 1 of one column of tiles, whose columns are contiguous. */
INLINE void apply_tile_column(const stream *work, vector *x, int64_t column, int64_t first,
                              int64_t end)
{
    const int64_t step = work->triangle.column_stride * work->way;
    const int64_t lane = work->way == DOWN ? 0 : LANES - 1;
    const scalar *top = view_from(work->triangle, 0, column + lane).data;
    const bool conjugated = work->triangle.conjugate;
    vector solved[LANES];
    UNROLLED
    for (int64_t k = 0; k < LANES; k++)
        solved[k] = splat_lane(x + column / LANES, lane + k * work->way);
    for (int64_t t = first; t < end; t++) {
        vector sums = x[t];
        UNROLLED
        for (int64_t k = 0; k < LANES; k++) {
            const scalar *entries = top + t * LANES + k * step;
            prefetch_element(entries, LANES * step);
            vector l = load_adjacent(entries);
            sums = subtract_product(sums, conjugated ? conjugate(l) : l, solved[k]);
        }
        x[t] = sums;
    }
}

/* Applies `count` whole tiles of one row of tiles, whose rows are contiguous, from tile t on. */
INLINE void apply_tile_row(const stream *work, vector *x, int64_t row, int64_t t, int64_t count,
                           direction way)
{
    const int64_t next_row = LANES * work->triangle.row_stride * way;
    const bool conjugated = work->triangle.conjugate;
    const real *lines[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        lines[lane] = (const real *)view_from(work->triangle, row + lane, 0).data;
    vector sums = x[row / LANES];
    for (; count > 0; count--, t += way) {
        UNROLLED
        for (int part = 0; part < PARTS; part++) {
            int64_t first = (way == DOWN ? part : PARTS - 1 - part) * TILE_ELEMENTS;
            real_vector reals[LANES];
            load_transposed(reals, lines, (t * LANES + first) * PARTS);
            UNROLLED
            for (int lane = 0; lane < LANES; lane++)
                prefetch_element((const scalar *)lines[lane] + t * LANES + first, next_row);
            UNROLLED
            for (int64_t step = 0; step < TILE_ELEMENTS; step++) {
                int64_t k = way == DOWN ? step : TILE_ELEMENTS - 1 - step;
                vector l = from_parts(reals + k * PARTS);
                sums = subtract_product(sums, conjugated ? conjugate(l) : l,
                                        splat_lane(x + t, first + k));
            }
        }
    }
    x[row / LANES] = sums;
}

/* Applies the solved tile t to the tiles of x that are still to be solved. */
static void push_solved_tile(stream *work, int64_t t)
{
    const int64_t whole = work->job->rows / LANES;
    int64_t first = work->way == DOWN ? t + 1 : 0;
    const int64_t end = work->way == DOWN ? work->x_height : t;
    if (work->triangle.row_stride == 1 && t < whole) {
        for (int64_t c = 0; c < work->job->rhs_count; c++)
            apply_tile_column(work, work->x + c * work->x_height, t * LANES, first,
                              smaller(end, whole));
        first = smaller(end, whole);
    }
    for (; first < end; first++)
        apply_any_tile(work, first * LANES, t * LANES);
}

/* Applies the solved tiles of x to tile t. */
static void pull_solved_tiles(stream *work, int64_t t)
{
    const int64_t whole = work->job->rows / LANES;
    if (work->way == DOWN && t == whole) {
        for (int64_t solved = 0; solved < t; solved++)
            apply_any_tile(work, t * LANES, solved * LANES);
    } else if (t < whole) {
        if (work->way == UP && whole < work->x_height)
            apply_any_tile(work, t * LANES, whole * LANES);
        for (int64_t c = 0; c < work->job->rhs_count; c++) {
            vector *x = work->x + c * work->x_height;
            if (work->way == DOWN)
                apply_tile_row(work, x, t * LANES, 0, t, DOWN);
            else
                apply_tile_row(work, x, t * LANES, whole - 1, whole - 1 - t, UP);
        }
    }
}

static void stream_triangle(stream *work, matrix_view triangle, solve_form form, direction way)
{
    work->triangle = triangle;
    work->way = way;
    const bool by_row = triangle.column_stride == 1;
    for (int64_t step = 0; step < work->x_height; step++) {
        int64_t t = way == DOWN ? step : work->x_height - 1 - step;
        if (by_row)
            pull_solved_tiles(work, t);
        solve_corner(work, t * LANES, form);
        if (!by_row)
            push_solved_tile(work, t);
        prefetch_progress(&work->ahead, LANES * (16 + 4 * (by_row ? step : work->x_height - step)));
    }
}

static void load_stream_pivots(stream *work, int64_t member)
{
    const dense_job *job = work->job;
    start_permutation(work->places, work->order, job->rows);
    if (!swaps_rows(job))
        return;
    const int32_t *pivots = member_integers(job, DENSE_PIVOTS, member);
    for (int64_t k = 0; k < job->rows; k++)
        permute(work->places, work->order, k, given_pivot(job, pivots, k));
}

static void load_stream_columns(stream *work, matrix_view b, const int32_t *slots)
{
    for (int64_t c = 0; c < work->job->rhs_count; c++) {
        vector *x = work->x + c * work->x_height;
        x[work->x_height - 1] = constant(0);
        for (int64_t i = 0; i < work->job->rows; i++)
            set_lane(x + (uint32_t)slots[i] / LANES, slots[i] & (LANES - 1),
                     *view_from(b, i, c).data);
        for (int64_t i = 0; i < work->x_height && IS_COMPLEX && b.conjugate; i++)
            x[i] = conjugate(x[i]);
    }
}

static void store_stream_columns(const stream *work, matrix_view to, const int32_t *slots)
{
    for (int64_t c = 0; c < work->job->rhs_count; c++) {
        const vector *x = work->x + c * work->x_height;
        for (int64_t i = 0; i < work->job->rows; i++)
            *view_from(to, i, c).data =
                get_lane(x + (uint32_t)slots[i] / LANES, slots[i] & (LANES - 1));
    }
}

static void stream_member(stream *work, int64_t member)
{
    const dense_job *job = work->job;
    const solve_form form = form_of(job);
    load_stream_pivots(work, member);
    if (given_info(job, member) != 0) {
        fill(work->x, job->rhs_count * work->x_height, not_a_number());
    } else {
        matrix_view lower = member_view(job, DENSE_A, member);
        if (form == SOLVE_LU_TRANSPOSED)
            lower = transposed_view(lower);
        load_stream_columns(work, member_view(job, DENSE_B, member),
                            form == SOLVE_LU ? work->places : work->unmoved);
        stream_triangle(work, lower, form, DOWN);
        stream_triangle(work, form == SOLVE_CHOLESKY ? adjoint_view(lower) : lower, form, UP);
    }
    store_stream_columns(work, member_view(job, DENSE_X, member),
                         form == SOLVE_LU ? work->unmoved : work->places);
}

static void run_stream_range(const void *context, int64_t first, int64_t end, int worker)
{
    const stream_plan *plan = context;
    stream work = {.job = plan->job,
                   .x_height = divide_up(plan->job->rows, LANES),
                   .x = plan->vectors + worker * plan->padded_rows / LANES * plan->job->rhs_count,
                   .unmoved = plan->lists,
                   .places = plan->lists + (1 + 2 * worker) * plan->padded_rows,
                   .order = plan->lists + (2 + 2 * worker) * plan->padded_rows};
    prefetch_prepare(&work.ahead, plan->job, sizeof(scalar), PREFETCH_BYTES);
    for (int64_t member = first; member < end; member++) {
        prefetch_members(&work.ahead, member + 1, smaller(1, end - member - 1));
        stream_member(&work, member);
    }
}

anyla_status stream_run(const dense_job *job, int threads)
{
    threads = (int)smaller(threads, job->count);
    stream_plan plan = {.job = job, .padded_rows = round_up(job->rows, CACHE_LINE_BYTES)};
    scratch memory = {0};
    int64_t vectors =
        scratch_reserve(&memory, threads * plan.padded_rows * job->rhs_count, sizeof(scalar));
    int64_t lists = scratch_reserve(&memory, (1 + 2 * threads) * plan.padded_rows, sizeof(int32_t));
    TRY(scratch_allocate(&memory));
    plan.vectors = scratch_at(&memory, vectors);
    plan.lists = scratch_at(&memory, lists);
    start_permutation(plan.lists, plan.lists, job->rows);
    run_ranges(run_stream_range, &plan, job->count, 1, threads);
    scratch_free(&memory);
    return ANYLA_OK;
}
