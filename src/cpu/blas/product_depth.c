/* Products as one dot product for each element of C: for a row-major matrix times a vector, and for
 * a small C with a great depth. Both are bound by memory, and A is read once and in order. */
#include "cpu/blas/product.h"

#include "cpu/blas/dot.h"
#include "cpu/blas/tile.h"
#include "cpu/blas/tuning.h"
#include "cpu/workers.h"

/* The rows that share one reading of a piece of B. */
enum { SHARING_ROWS = 16 };

typedef struct depth_plan {
    const product_job *job;
    weights weights[2];
} depth_plan;

static void multiply_rows(const depth_plan *plan, view a, view b, view c, int64_t rows)
{
    const product_job *job = plan->job;
    _Alignas(CACHE_LINE_BYTES) scalar room[PATCH_ELEMENTS];
    for (int64_t k = 0; k < job->depth; k += PATCH_ELEMENTS) {
        const int64_t length = smaller(PATCH_ELEMENTS, job->depth - k);
        const weights *w = &plan->weights[k > 0];
        for (int64_t j = 0; j < job->columns; j++) {
            const scalar *column = with_whole_columns(view_at(b, k, j, 0), length, 1, room).data;
            for (int64_t i = 0; i < rows; i++) {
                scalar *result = view_at(c, i, j, 0).data;
                real_vector x = dot_of_lines(view_at(a, i, k, 0).data, column, length, &w->signs);
                if (w->scales)
                    x = times(&w->alpha, x);
                if (w->reads_c)
                    x = add_times(x, &w->beta, splat_element(*result));
                *result = first_element(x);
            }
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
        multiply_rows(plan, view_at(view_of(&job->a), row, 0, member),
                      view_at(view_of(&job->b), 0, 0, member),
                      view_at(view_of(&job->c), row, 0, member), rows);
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
    run_ranges(run_rows, &plan, job->count * job->rows, 1, threads);
}
