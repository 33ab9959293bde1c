/* With few right-hand sides each entry of the factors is used only a few times, so reading them
 * limits the speed, and vectors run down the right-hand sides to waste no lane.
 *
 * A triangle is read in bands of rows or of columns, whichever follows its layout. Each thread owns
 * a buffer for one band, and the right-hand sides of one member. */
#include "cpu/dense/stream_solve.h"

#include "core/error.h"
#include "cpu/dense/division.h"
#include "cpu/dense/transfer.h"
#include "cpu/dense/tuning.h"
#include "cpu/workers.h"

enum { BAND = 16 }; /* a multiple of LANES */

typedef struct stream_plan {
    const dense_job *job;
    int64_t padded_rows;
    int64_t thread_vectors;
    vector *vectors;
    int32_t *lists; /* 0, 1, 2, ..., and then two lists for each thread */
} stream_plan;

typedef struct stream {
    const dense_job *job;
    vector *x; /* column after column */
    int64_t x_height;
    vector *band; /* LANES rows in each vector; column after column, then the next LANES rows */
    const int32_t *unmoved;
    int32_t *places;
    int32_t *order;
    prefetcher ahead;
} stream;

typedef struct span {
    int64_t first;
    int64_t end;
} span;

static void load_band(stream *work, matrix_view triangle, span rows, span columns)
{
    transfer move = {.data = view_from(triangle, rows.first, columns.first).data,
                     .line_stride = triangle.row_stride,
                     .count = rows.end - rows.first,
                     .step = triangle.column_stride,
                     .length = columns.end - columns.first,
                     .conjugate = triangle.conjugate,
                     .vectors = work->band,
                     .group_stride = columns.end - columns.first,
                     .slots = work->unmoved};
    pack(&move, &work->ahead);
}

/* Subtracts the products of some columns with the solved part of x from `width` vectors of sums.
 * Column k for sum s is entries[k + s * pitch]. */
INLINE void subtract_columns(vector *sums, const vector *entries, int64_t pitch, const vector *x,
                             span columns, direction way, int width)
{
    vector sum[2];
    UNROLLED
    for (int s = 0; s < width; s++)
        sum[s] = sums[s];
    int64_t k = way == DOWN ? columns.first : columns.end - 1;
    for (int64_t left = columns.end - columns.first; left > 0; left--, k += way) {
        vector solved = splat_lane(x + (uint64_t)k / LANES, k & (LANES - 1));
        UNROLLED
        for (int s = 0; s < width; s++)
            sum[s] = subtract_product(sum[s], entries[k + s * pitch], solved);
    }
    UNROLLED
    for (int s = 0; s < width; s++)
        sums[s] = sum[s];
}

/* Solves for the `count` rows in one vector. `corner` holds their columns. */
static void solve_corner(stream *work, vector *x, const vector *corner, int64_t count,
                         solve_form form, direction way)
{
    const bool unit = has_unit_diagonal(form, way);
    divisor diagonal = {0};
    if (!unit) {
        vector entries = constant(1);
        for (int64_t k = 0; k < count; k++)
            entries = choose(only_lane(k), corner[k], entries);
        diagonal = make_divisor(form == SOLVE_CHOLESKY ? from_real(real_part(entries)) : entries);
    }
    for (int64_t c = 0; c < work->job->rhs_count; c++, x += work->x_height) {
        vector sums = *x;
        for (int64_t step = 0; step < count; step++) {
            int64_t k = way == DOWN ? step : count - 1 - step;
            vector solved = unit ? sums : divide(sums, &diagonal);
            lane_mask pending = way == DOWN ? lanes_from(k + 1) : ~lanes_from(k);
            sums = choose(pending, subtract_product(sums, corner[k], spread_lane(solved, k)), sums);
        }
        *x = unit ? sums : divide(sums, &diagonal);
    }
}

/* Applies a block of the triangle. Its rows that are also among its columns are solved for. */
static void apply_band(stream *work, span rows, span columns, solve_form form, direction way)
{
    const int64_t pitch = columns.end - columns.first;
    const int64_t groups = divide_up(rows.end - rows.first, LANES);
    for (int64_t step = 0; step < groups; step++) {
        int64_t group = way == DOWN ? step : groups - 1 - step;
        int64_t row = rows.first + group * LANES;
        const vector *entries = work->band + group * pitch - columns.first;
        span solved = way == DOWN ? (span){columns.first, smaller(row, columns.end)}
                                  : (span){larger(row + LANES, columns.first), columns.end};
        for (int64_t c = 0; c < work->job->rhs_count; c++) {
            vector *x = work->x + c * work->x_height;
            subtract_columns(x + row / LANES, entries, pitch, x, solved, way, 1);
        }
        if (row >= columns.first && row < columns.end)
            solve_corner(work, work->x + row / LANES, entries + row,
                         smaller(LANES, columns.end - row), form, way);
        prefetch_progress(&work->ahead, 4 * PARTS * pitch);
    }
}

static void stream_triangle(stream *work, matrix_view triangle, solve_form form, direction way)
{
    const int64_t n = work->job->rows;
    const bool by_column = distance(triangle.row_stride) <= distance(triangle.column_stride);
    const int64_t bands = divide_up(n, BAND);
    for (int64_t step = 0; step < bands; step++) {
        int64_t first = (way == DOWN ? step : bands - 1 - step) * BAND;
        span band = {first, smaller(first + BAND, n)};
        span across = by_column == (way == DOWN) ? (span){first, n} : (span){0, band.end};
        span rows = by_column ? across : band;
        span columns = by_column ? band : across;
        load_band(work, triangle, rows, columns);
        apply_band(work, rows, columns, form, way);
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
                   .band = plan->vectors + worker * plan->thread_vectors,
                   .unmoved = plan->lists,
                   .places = plan->lists + (1 + 2 * worker) * plan->padded_rows,
                   .order = plan->lists + (2 + 2 * worker) * plan->padded_rows};
    work.x = work.band + plan->padded_rows / LANES * BAND;
    prefetch_prepare(&work.ahead, plan->job, sizeof(scalar), PREFETCH_BYTES);
    for (int64_t member = first; member < end; member++) {
        prefetch_members(&work.ahead, member + 1, smaller(1, end - member - 1));
        stream_member(&work, member);
    }
}

anyla_status stream_run(const dense_job *job, int threads)
{
    threads = (int)smaller(threads, job->count);
    stream_plan plan = {.job = job, .padded_rows = round_up(job->rows, BAND)};
    plan.thread_vectors = plan.padded_rows / LANES * (BAND + job->rhs_count);
    scratch memory = {0};
    int64_t vectors = scratch_reserve(&memory, threads * plan.thread_vectors, sizeof(vector));
    int64_t lists = scratch_reserve(&memory, (1 + 2 * threads) * plan.padded_rows, sizeof(int32_t));
    TRY(scratch_allocate(&memory));
    plan.vectors = scratch_at(&memory, vectors);
    plan.lists = scratch_at(&memory, lists);
    start_permutation(plan.lists, plan.lists, job->rows);
    run_ranges(run_stream_range, &plan, job->count, 1, threads);
    scratch_free(&memory);
    return ANYLA_OK;
}
