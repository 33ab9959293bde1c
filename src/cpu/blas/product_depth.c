/* Products as one dot product for each element of C: for a row-major matrix times a vector, and for
 * a small C with a great depth. Both are bound by memory, and A is read once and in order.
 * Where C has several columns, and those of B are contiguous and long, a block of dot products goes
 * at once, which shares the loads and keeps all its lines coming from memory together. */
#include "cpu/blas/product.h"

#include "cpu/blas/dot.h"
#include "cpu/blas/tile.h"
#include "cpu/blas/tuning.h"
#include "cpu/workers.h"

enum {
    SHARING_ROWS = 16, /* that share one reading of a piece of B */
    /* A block of dot products whose sums take half of the registers. */
    DOT_ROWS = 4,
    DOT_COLUMNS = (VECTOR_BYTES == 64 ? 4 : 2) / PARTS,
};

typedef struct depth_plan {
    const product_job *job;
    weights weights[2];
    bool in_blocks;
} depth_plan;

/* `x` has the sum in its first place. */
INLINE void store_sum(scalar *result, real_vector x, const weights *w)
{
    if (w->scales)
        x = times(&w->alpha, x);
    if (w->reads_c)
        x = add_times(x, &w->beta, splat_element(*result));
    *result = first_element(x);
}

typedef struct dot_block {
    const scalar *rows[DOT_ROWS];
    const scalar *columns[DOT_COLUMNS];
    real_vector sums[DOT_COLUMNS][DOT_ROWS][PARTS];
} dot_block;

INLINE void add_to_dots(dot_block *block, int64_t k, bool whole, portion part)
{
    real_vector x[DOT_ROWS];
    UNROLLED
    for (int i = 0; i < DOT_ROWS; i++)
        x[i] = whole ? load_whole(block->rows[i] + k) : load_portion(block->rows[i] + k, part);
    UNROLLED
    for (int j = 0; j < DOT_COLUMNS; j++) {
        const scalar *column = block->columns[j] + k;
        const real_vector y = whole ? load_whole(column) : load_portion(column, part);
        UNROLLED
        for (int i = 0; i < DOT_ROWS; i++)
            add_products(block->sums[j][i], x[i], y);
    }
}

/* A block that is short of rows or columns repeats its last. */
static void multiply_dot_block(view a, view b, view c, extent size, int64_t length,
                               const weights *w)
{
    dot_block block;
    UNROLLED
    for (int i = 0; i < DOT_ROWS; i++)
        block.rows[i] = view_at(a, smaller(i, size.rows - 1), 0, 0).data;
    UNROLLED
    for (int j = 0; j < DOT_COLUMNS; j++) {
        block.columns[j] = view_at(b, 0, smaller(j, size.columns - 1), 0).data;
        UNROLLED
        for (int e = 0; e < DOT_ROWS * PARTS; e++)
            block.sums[j][e / PARTS][e % PARTS] = real_splat(0);
    }
    const int64_t whole = (length - 1) / WIDTH * WIDTH;
    const portion last = first_elements(length - whole);
    for (int64_t k = 0; k < whole; k += WIDTH)
        add_to_dots(&block, k, true, last);
    add_to_dots(&block, whole, false, last);

    real_vector joined[DOT_COLUMNS][DOT_ROWS];
    UNROLLED
    for (int e = 0; e < DOT_COLUMNS * DOT_ROWS; e++)
        joined[e / DOT_ROWS][e % DOT_ROWS] =
            join_sums(block.sums[e / DOT_ROWS][e % DOT_ROWS], &w->signs);
    for (int64_t j = 0; j < size.columns; j++)
        for (int64_t i = 0; i < size.rows; i++)
            store_sum(view_at(c, i, j, 0).data, sum_elements(joined[j][i]), w);
}

static void multiply_rows_in_blocks(const depth_plan *plan, view a, view b, view c, int64_t rows)
{
    const product_job *job = plan->job;
    for (int64_t k = 0; k < job->depth; k += PATCH_ELEMENTS) {
        const int64_t length = smaller(PATCH_ELEMENTS, job->depth - k);
        for (int64_t j = 0; j < job->columns; j += DOT_COLUMNS) {
            for (int64_t i = 0; i < rows; i += DOT_ROWS) {
                const extent size = {smaller(DOT_ROWS, rows - i),
                                     smaller(DOT_COLUMNS, job->columns - j), 1};
                multiply_dot_block(view_at(a, i, k, 0), view_at(b, k, j, 0), view_at(c, i, j, 0),
                                   size, length, &plan->weights[k > 0]);
            }
        }
    }
}

static void multiply_rows(const depth_plan *plan, view a, view b, view c, int64_t rows)
{
    const product_job *job = plan->job;
    _Alignas(CACHE_LINE_BYTES) scalar room[PATCH_ELEMENTS];
    for (int64_t k = 0; k < job->depth; k += PATCH_ELEMENTS) {
        const int64_t length = smaller(PATCH_ELEMENTS, job->depth - k);
        const weights *w = &plan->weights[k > 0];
        for (int64_t j = 0; j < job->columns; j++) {
            const scalar *column = with_whole_columns(view_at(b, k, j, 0), length, 1, room).data;
            for (int64_t i = 0; i < rows; i++)
                store_sum(view_at(c, i, j, 0).data,
                          dot_of_lines(view_at(a, i, k, 0).data, column, length, &w->signs), w);
        }
    }
}

/* The range counts rows, through all members. */
static void run_rows(const void *context, int64_t first, int64_t end, int worker)
{
    (void)worker;
    const depth_plan *plan = context;
    const product_job *job = plan->job;
    int64_t member = first / job->rows;
    int64_t row = first % job->rows;
    while (first < end) {
        const int64_t rows = smaller(SHARING_ROWS, smaller(job->rows - row, end - first));
        const view a = view_at(view_of(&job->a), row, 0, member);
        const view b = view_at(view_of(&job->b), 0, 0, member);
        const view c = view_at(view_of(&job->c), row, 0, member);
        if (plan->in_blocks)
            multiply_rows_in_blocks(plan, a, b, c, rows);
        else
            multiply_rows(plan, a, b, c, rows);
        first += rows;
        row += rows;
        if (row == job->rows) {
            row = 0;
            member++;
        }
    }
}

void product_by_depth(const product_job *job, int threads)
{
    depth_plan plan = {.job = job};
    set_weights(plan.weights, job);
    plan.in_blocks = job->b.row_stride == 1 && job->rows > 1 && job->columns > 1 &&
                     job->depth >= DOT_BLOCK_DEPTH;
    run_ranges(run_rows, &plan, job->count * job->rows, plan.in_blocks ? DOT_ROWS : 1, threads);
}
