/* Checks results in quadratic time: a residual matrix is applied to a vector of random signs, in
 * long double, and the outcome is scaled as LAPACK's tests scale the residual itself. */
#include "exact.h"

#include <stdlib.h>

enum { SAMPLES = 4, PRODUCT_COLUMNS = 16, PRODUCT_ROWS = 32 };

typedef enum part { WHOLE, UNIT_LOWER, LOWER, UPPER } part;

/* One member: fetched from the device, or else given by the formula for `what`. */
typedef struct matrix {
    const stack *stack;
    int64_t member;
    content what;
    char *fetched;
    part part;
    bool adjoint;
} matrix;

static matrix fetch(const workload *w, const stack *s, int64_t member)
{
    int64_t size = anyla_type_size(s->type);
    int64_t step = s->order == ANYLA_INTERLEAVED ? size * s->count : size;
    matrix a = {
        .stack = s, .member = member, .fetched = allocate_zeroed(s->rows * s->columns, size)};
    w->rig->machine->fetch(a.fetched, stack_member(s, member), size, step, s->rows * s->columns);
    return a;
}

static wide element(const matrix *a, int64_t i, int64_t j)
{
    if (a->part == UNIT_LOWER && i <= j)
        return i == j;
    if ((a->part == LOWER && i < j) || (a->part == UPPER && i > j))
        return 0;
    const stack *s = a->stack;
    if (!a->fetched)
        return exact_content(s, a->what, a->member, i, j);
    return exact_load(s->type, a->fetched,
                      s->order == ANYLA_ROW_MAJOR ? i * s->columns + j : j * s->rows + i);
}

/* Gives a new vector a * x, and in `norm` the 1-norm of the matrix. */
static wide *times(matrix a, const wide *x, long double *norm)
{
    wide *y = allocate_zeroed(a.stack->rows, sizeof *y);
    *norm = 0;
    for (int64_t j = 0; j < a.stack->columns; j++) {
        long double column_norm = 0;
        for (int64_t i = 0; i < a.stack->rows; i++) {
            wide value = element(&a, i, j);
            if (value != 0)
                y[a.adjoint ? j : i] += a.adjoint ? conjl(value) * x[i] : value * x[j];
            column_norm += size_of(value);
        }
        *norm = fmaxl(*norm, column_norm);
    }
    return y;
}

typedef struct residual {
    long double norm, left_norm, right_norm, target_norm;
} residual;

static bool swap_rows(wide *vector, const int32_t *pivots, int64_t n)
{
    for (int64_t i = 0; i < n; i++) {
        if (pivots[i] <= i || pivots[i] > n)
            return false;
        wide moved = vector[i];
        vector[i] = vector[pivots[i] - 1];
        vector[pivots[i] - 1] = moved;
    }
    return true;
}

/* Of left * right - P * target, where a null target is the identity. */
static residual measure(matrix left, matrix right, const matrix *target, const int32_t *pivots)
{
    int64_t n = left.stack->rows;
    residual r = {0};
    wide *signs = allocate_zeroed(right.stack->columns, sizeof *signs);
    for (int64_t j = 0; j < right.stack->columns; j++)
        signs[j] = random_real((uint64_t)j) < 0 ? -1 : 1;
    wide *half = times(right, signs, &r.right_norm);
    wide *got = times(left, half, &r.left_norm);
    wide *wanted = target ? times(*target, signs, &r.target_norm) : signs;
    if (pivots && !swap_rows(wanted, pivots, n))
        r.norm = INFINITY;
    for (int64_t i = 0; i < n; i++)
        r.norm += size_of(got[i] - wanted[i]);
    if (target)
        free(wanted);
    free(got);
    free(half);
    free(signs);
    return r;
}

static long double factor_error(const workload *w, const matrix *a, matrix factors)
{
    matrix pivots = fetch(w, &w->pivots, a->member);
    matrix left = factors;
    matrix right = factors;
    bool cholesky = w->operation == OP_CHOLESKY;
    left.part = cholesky ? LOWER : UNIT_LOWER;
    right.part = cholesky ? LOWER : UPPER;
    right.adjoint = cholesky;
    residual r = measure(left, right, a, cholesky ? NULL : (const int32_t *)pivots.fetched);
    free(pivots.fetched);
    return r.norm / (r.target_norm * w->a.rows);
}

/* Methods differ in which of the two residuals they keep small. */
static long double inverse_error(const matrix *a, matrix inverse, double epsilon)
{
    residual r = measure(*a, inverse, NULL, NULL);
    long double scale = r.left_norm * r.right_norm * a->stack->rows;
    if (r.norm > scale * epsilon)
        r.norm = fminl(r.norm, measure(inverse, *a, NULL, NULL).norm);
    return r.norm / scale;
}

/* Of a grid of C's elements, which takes in its corners. */
static double product_error(const workload *w, int64_t member)
{
    const stack *c = &w->c;
    int64_t n = c->rows;
    int64_t size = anyla_type_size(c->type);
    int64_t step = c->order == ANYLA_INTERLEAVED ? size * c->count : size;
    bool by_rows = c->order == ANYLA_ROW_MAJOR;
    char *column = allocate_zeroed(n, size);
    double largest = 0;
    for (int64_t across = 0; across < PRODUCT_COLUMNS && across < n; across++) {
        int64_t j = spread_sample(n, PRODUCT_COLUMNS, across);
        w->rig->machine->fetch(column, stack_member(c, member) + j * (by_rows ? 1 : n) * step, size,
                               by_rows ? n * step : step, n);
        for (int64_t down = 0; down < PRODUCT_ROWS && down < n; down++) {
            int64_t i = spread_sample(n, PRODUCT_ROWS, down);
            exact_sum sum = {0};
            for (int64_t k = 0; k < n; k++)
                exact_add(&sum, exact_content(&w->a, CONTENT_GENERAL, member, i, k),
                          exact_content(&w->b, CONTENT_SIDES, member, k, j));
            largest = fmax(largest, exact_error(c->type, exact_load(c->type, column, i), sum));
        }
    }
    free(column);
    return largest;
}

static double member_error(const workload *w, const stack *result, int64_t member)
{
    if (w->operation == OP_GEMM)
        return product_error(w, member);
    double epsilon = type_epsilon(w->a.type);
    matrix a = {.stack = &w->a, .member = member};
    a.what = w->operation == OP_CHOLESKY ? CONTENT_DEFINITE : CONTENT_GENERAL;
    matrix output = fetch(w, w->b.columns > 0 ? &w->b : result, member);
    matrix info = fetch(w, &w->info, member);
    long double error = 0;
    if (*(const int32_t *)info.fetched != 0) {
        error = INFINITY;
    } else if (w->b.columns > 0) {
        matrix b = {.stack = &w->b, .member = member, .what = CONTENT_SIDES};
        residual r = measure(a, output, &b, NULL);
        error = r.norm / (r.left_norm * r.right_norm * sqrtl(w->b.columns));
    } else {
        error = w->operation == OP_INVERSE ? inverse_error(&a, output, epsilon)
                                           : factor_error(w, &a, output);
    }
    free(output.fetched);
    free(info.fetched);
    return isnan(error) ? INFINITY : (double)(error / epsilon);
}

int64_t workload_sample_count(const workload *w)
{
    int64_t samples = w->a.rows > 256 ? 2 : SAMPLES;
    return samples < w->a.count ? samples : w->a.count;
}

int64_t workload_sample(const workload *w, int64_t index)
{
    return spread_sample(w->a.count, workload_sample_count(w), index);
}

double workload_error(const workload *w, const stack *result)
{
    double largest = 0;
    for (int64_t i = 0; i < workload_sample_count(w); i++)
        largest = fmax(largest, member_error(w, result, workload_sample(w, i)));
    return largest;
}
