#include "residual.h"

#include <stdlib.h>

enum {
    THIN = 3,        /* up to this size, the exact norm costs no more than the estimate */
    COLUMN_BLOCK = 8 /* columns that share one load and store of a long double sum */
};

static bool has_unit_diagonal(const matrix *a)
{
    return a->part == PART_UNIT_LOWER || a->part == PART_IDENTITY;
}

static wide element(const matrix *a, int64_t i, int64_t j)
{
    if (!part_holds(a->part, i, j))
        return i == j && has_unit_diagonal(a);
    return a->conjugate ? conj(*matrix_at(a, i, j)) : *matrix_at(a, i, j);
}

/* The larger of the two, or NaN if either is. */
static long double worse(long double a, long double b)
{
    return a > b || isnan(a) ? a : b;
}

static long double column_norm(const matrix *a, int64_t j)
{
    long double sum = 0;
    for (int64_t i = 0; i < a->rows; i++)
        sum += wide_modulus(element(a, i, j));
    return sum;
}

typedef struct norm_task {
    const matrix *a;
    long double *norms;
} norm_task;

static void norm_columns(void *state, int64_t first, int64_t end)
{
    const norm_task *task = state;
    for (int64_t j = first; j < end; j++)
        task->norms[j] = column_norm(task->a, j);
}

static long double *column_norms(const matrix *a)
{
    norm_task task = {a, must_allocate(a->columns, sizeof *task.norms)};
    for_ranges(a->columns, a->rows * a->columns, norm_columns, &task);
    return task.norms;
}

long double matrix_norm(const matrix *a)
{
    long double *norms = column_norms(a);
    long double largest = 0;
    for (int64_t j = 0; j < a->columns; j++)
        largest = worse(largest, norms[j]);
    free(norms);
    return largest;
}

/* Row i of `a` times x, over those columns of first..end that the part holds. */
static wide row_times(const matrix *a, int64_t i, int64_t first, int64_t end, const wide *x)
{
    if (a->part == PART_UPPER)
        first = larger(first, i);
    if (a->part == PART_LOWER || a->part == PART_UNIT_LOWER)
        end = smaller(end, a->part == PART_LOWER ? i + 1 : i);
    if (!a->is_complex) {
        long double sum = 0;
        for (int64_t j = first; j < end; j++)
            sum += creal(*matrix_at(a, i, j)) * creall(x[j]);
        return sum;
    }
    wide sum = 0;
    for (int64_t j = first; j < end; j++)
        sum += wide_times(a->conjugate ? conj(*matrix_at(a, i, j)) : *matrix_at(a, i, j), x[j]);
    return sum;
}

typedef struct product_task {
    const matrix *a;
    const wide *x;
    wide *y;
} product_task;

static void multiply_rows(void *state, int64_t first, int64_t end)
{
    const product_task *task = state;
    const matrix *a = task->a;
    for (int64_t i = first; i < end; i++)
        task->y[i] = has_unit_diagonal(a) && i < a->columns ? task->x[i] : 0;
    int64_t block = a->column_stride == 1 || a->rows < 64 ? a->columns : COLUMN_BLOCK;
    for (int64_t j = 0; a->part != PART_IDENTITY && j < a->columns; j += block) {
        for (int64_t i = first; i < end; i++)
            task->y[i] += row_times(a, i, j, smaller(j + block, a->columns), task->x);
    }
}

static void multiply(product_task task)
{
    for_ranges(task.a->rows, task.a->rows * task.a->columns, multiply_rows, &task);
}

/* Vectors for one probe v of the residual. */
typedef struct probe {
    wide *v, *right_v, *left_right_v, *target_v;
} probe;

/* The norm of R v, from right * v and target * v. */
static long double probe_norm(const equation *claim, const probe *p)
{
    multiply((product_task){&claim->left, p->right_v, p->left_right_v});
    for (int64_t i = 0; claim->pivots && i < claim->left.columns; i++) {
        int64_t other = (int64_t)creal(claim->pivots[i]) - 1;
        wide moved = p->target_v[other];
        p->target_v[other] = p->target_v[i];
        p->target_v[i] = moved;
    }
    long double sum = 0;
    for (int64_t i = 0; i < claim->left.rows; i++)
        sum += wide_modulus(p->target_v[i] - p->left_right_v[i]);
    return sum;
}

static long double exact_norm(const equation *claim, const probe *p)
{
    long double largest = 0;
    for (int64_t j = 0; j < claim->right.columns; j++) {
        for (int64_t i = 0; i < claim->right.rows; i++)
            p->right_v[i] = element(&claim->right, i, j);
        for (int64_t i = 0; i < claim->target.rows; i++)
            p->target_v[i] = element(&claim->target, i, j);
        long double scale = claim->relative ? column_norm(&claim->right, j) : 1;
        largest = worse(largest, probe_norm(claim, p) / scale);
    }
    return largest;
}

static long double estimated_norm(const equation *claim, const probe *p)
{
    int64_t columns = claim->right.columns;
    long double *norms = claim->relative ? column_norms(&claim->right) : NULL;
    for (int64_t j = 0; j < columns; j++) {
        long double sign = random_bits(claim->seed, j) & 1 ? 1 : -1;
        p->v[j] = norms ? sign / (norms[j] * sqrtl((long double)columns)) : sign;
    }
    free(norms);
    multiply((product_task){&claim->right, p->v, p->right_v});
    multiply((product_task){&claim->target, p->v, p->target_v});
    return probe_norm(claim, p);
}

long double residual_norm(const equation *claim)
{
    int64_t rows = claim->left.rows;
    int64_t inner = claim->right.rows;
    int64_t columns = claim->right.columns;
    wide *space = must_allocate(2 * rows + inner + columns, sizeof *space);
    probe p = {space, space + columns, space + columns + inner, space + columns + inner + rows};
    bool exact = claim->exact || smaller(inner, columns) <= THIN;
    long double norm = exact ? exact_norm(claim, &p) : estimated_norm(claim, &p);
    free(space);
    return norm;
}
