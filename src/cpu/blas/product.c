/* Chooses the way to run a product, and the number of threads. */
#include "cpu/blas/product.h"

#include "cpu/blas/tuning.h"
#include "cpu/blas/view.h"
#include "cpu/product_forms.h"
#include "cpu/variants.h"

/* Rough costs in cycles, for one member. */
enum { TRANSPOSED_VECTOR_COST = 4, DOT_COST = 12 };

static double vectors_in(int64_t length)
{
    return (double)divide_up(length, WIDTH);
}

/* Of a copy into contiguous columns, from lines whose elements are `step` apart. */
static double copy_cost(int64_t step, int64_t rows, int64_t columns)
{
    const bool transposes = step == 1 && columns >= PIECE && columns > 1;
    return (transposes ? TRANSPOSED_VECTOR_COST * vectors_in(rows) : (double)rows) *
           (double)columns;
}

static double staging_cost(const dense_operand *x, int64_t rows, int64_t columns)
{
    return x->row_stride == 1 ? 0 : copy_cost(x->column_stride, rows, columns);
}

/* C is copied the other way, so its rows are the columns of the copy. */
static double unstaging_cost(const product_job *job)
{
    const int64_t lines = job->rows;
    const int64_t length = job->columns;
    return job->c.row_stride == 1 ? 0 : copy_cost(job->c.column_stride, length, lines);
}

static double cost_by_rows(const product_job *job)
{
    const double results = vectors_in(job->rows) * (double)job->columns;
    return results * ((double)job->depth * PARTS + 2) +
           staging_cost(&job->a, job->rows, job->depth) + unstaging_cost(job);
}

static double cost_by_depth(const product_job *job)
{
    if (job->a.column_stride != 1)
        return INFINITY;
    const double dots = (double)job->rows * (double)job->columns;
    return dots * ((1 + PARTS) * vectors_in(job->depth) + DOT_COST) +
           staging_cost(&job->b, job->depth, job->columns);
}

/* Whether most of the batch's elements lie next to the same element of the next member. */
static bool is_interleaved(const product_job *job)
{
    const dense_operand *operands[3] = {&job->a, &job->b, &job->c};
    const double sizes[3] = {(double)job->rows * (double)job->depth,
                             (double)job->depth * (double)job->columns,
                             (double)job->rows * (double)job->columns};
    double lead = 0;
    for (int i = 0; i < 3; i++)
        if (operands[i]->member_stride != 0)
            lead += operands[i]->member_stride == 1 ? sizes[i] : -sizes[i] / 4;
    return lead > 0 && job->count > 1 && 2 * job->count >= WIDTH;
}

/* The stride of an axis of length 1 is free, and 1 suits every kernel. */
static void free_strides(product_job *job)
{
    if (job->rows == 1)
        job->a.row_stride = job->c.row_stride = 1;
    if (job->columns == 1)
        job->b.column_stride = job->c.column_stride = 1;
    if (job->depth == 1)
        job->a.column_stride = job->b.row_stride = 1;
}

anyla_status VARIANT(product)(const product_job *job, int threads)
{
    const double results = (double)job->count * (double)job->rows * (double)job->columns;
    const double inputs =
        (double)job->count * (double)(job->rows + job->columns) * (double)job->depth;
    threads = threads_worth(results * (double)job->depth * PARTS / WIDTH,
                            (inputs + results) * ELEMENT_BYTES, threads);
    if (is_interleaved(job))
        return product_by_members(job, threads);

    product_job forms[2] = {*job};
    free_strides(&forms[0]);
    forms[1] = transposed_product(&forms[0]);
    const double by_rows[2] = {cost_by_rows(&forms[0]), cost_by_rows(&forms[1])};
    const double by_depth[2] = {cost_by_depth(&forms[0]), cost_by_depth(&forms[1])};
    const int rows_form = by_rows[1] < by_rows[0];
    const int depth_form =
        by_depth[1] < by_depth[0] || (by_depth[1] == by_depth[0] && job->columns > job->rows);
    if (by_rows[rows_form] <= by_depth[depth_form])
        return product_by_rows(&forms[rows_form], threads);
    product_by_depth(&forms[depth_form], threads);
    return ANYLA_OK;
}
