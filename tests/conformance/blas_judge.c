/* Compares results with sums in long double. As in the reference BLAS's tests, an error may be 16
 * roundings of the sum of the terms' magnitudes; with whole numbers there may be none.
 *
 * To keep the time quadratic, a large product has a sample of its elements judged, and then a
 * weighted sum of each of its rows, in which any wrong whole number shows. */
#include "blas_trial.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

enum { ROUNDINGS = 16, TERMS_PER_TRIAL = 1 << 17 };

typedef struct sum {
    long double real, imaginary;
    long double magnitude; /* of all its terms together */
} sum;

static inline sum sum_of(entry value)
{
    return (sum){creal(value), cimag(value), fabsl(creal(value)) + fabsl(cimag(value))};
}

static inline void add_product(sum *total, entry factor, sum other)
{
    total->real += creal(factor) * other.real - cimag(factor) * other.imaginary;
    total->imaginary += creal(factor) * other.imaginary + cimag(factor) * other.real;
    total->magnitude += sum_of(factor).magnitude * other.magnitude;
}

static sum combine(const blas_trial *t, sum first, sum second)
{
    sum total = {0};
    if (t->alpha.value != 0)
        add_product(&total, t->alpha.value, first);
    if (t->beta.value != 0)
        add_product(&total, t->beta.value, second);
    return total;
}

/* A column of -1 stands for the weighted sum of the row. */
static void compare(blas_problem *p, int64_t member, int64_t row, int64_t column, sum got,
                    sum wanted)
{
    const blas_trial *t = &p->trial;
    bool exact = t->whole_numbers || t->operation == BLAS_COPY || t->operation == BLAS_FILL;
    long double allowed = exact ? 0 : ROUNDINGS * type_epsilon(t->type) * wanted.magnitude;
    long double error = fabsl(got.real - wanted.real) + fabsl(got.imaginary - wanted.imaginary);
    if (isfinite(wanted.magnitude) ? error <= allowed : !isfinite(got.magnitude))
        return;
    blas_fail(p,
              "member %" PRId64 " (%" PRId64 ",%" PRId64 ") is %.17Lg%+.17Lgi, not %.17Lg%+.17Lgi",
              member, row, column, got.real, got.imaginary, wanted.real, wanted.imaginary);
}

/* An operand that the call does not read is a zero, repeated. */
static matrix input_of(const blas_problem *p, blas_role role, int64_t member)
{
    static entry zero;
    const batch *stack = &p->of[role];
    if (!stack->values)
        return (matrix){.values = &zero};
    matrix a = batch_member(stack, extent_source(stack->extent, p->trial.extent, member));
    if (role <= BLAS_Y && p->trial.inputs[role].one_row)
        a.row_stride = 0;
    return role <= BLAS_Y && p->trial.inputs[role].transposed ? matrix_transposed(a, false) : a;
}

static sum weighted_row(const matrix *a, int64_t row, int64_t columns)
{
    sum total = {0};
    for (int64_t j = 0; j < columns; j++)
        add_product(&total, (double)(1 + random_bits(0, j) % 64), sum_of(*matrix_at(a, row, j)));
    return total;
}

static void judge_rows(blas_problem *p, int64_t member)
{
    const blas_trial *t = &p->trial;
    matrix a = input_of(p, BLAS_X, member);
    matrix b = input_of(p, BLAS_Y, member);
    matrix before = input_of(p, BLAS_Z, member);
    matrix after = batch_member(&p->result, member);
    sum *weighted = must_allocate(t->depth, sizeof *weighted);
    for (int64_t k = 0; k < t->depth; k++)
        weighted[k] = weighted_row(&b, k, t->columns);
    for (int64_t i = 0; i < t->rows; i++) {
        sum product = {0};
        for (int64_t k = 0; k < t->depth; k++)
            add_product(&product, *matrix_at(&a, i, k), weighted[k]);
        compare(p, member, i, -1, weighted_row(&after, i, t->columns),
                combine(t, product, weighted_row(&before, i, t->columns)));
    }
    free(weighted);
}

static void judge_product(blas_problem *p, int64_t member)
{
    const blas_trial *t = &p->trial;
    matrix a = input_of(p, BLAS_X, member);
    matrix b = input_of(p, BLAS_Y, member);
    matrix before = input_of(p, BLAS_Z, member);
    matrix after = batch_member(&p->result, member);
    if (t->alpha.value == 0)
        a.columns = 0;
    int64_t elements = t->rows * t->columns;
    int64_t affordable = TERMS_PER_TRIAL / larger(p->result.count * a.columns, 1);
    int64_t judged = smaller(elements, larger(affordable, t->rows + t->columns));
    for (int64_t turn = 0; turn < judged; turn++) {
        int64_t place = judged < elements ? random_below(t->seed + member, turn, elements) : turn;
        int64_t i = place % t->rows;
        int64_t j = place / t->rows;
        sum product = {0};
        for (int64_t k = 0; k < a.columns; k++)
            add_product(&product, *matrix_at(&a, i, k), sum_of(*matrix_at(&b, k, j)));
        compare(p, member, i, j, sum_of(*matrix_at(&after, i, j)),
                combine(t, product, sum_of(*matrix_at(&before, i, j))));
    }
    if (judged < elements)
        judge_rows(p, member);
}

static void judge_elements(blas_problem *p, int64_t member)
{
    const blas_trial *t = &p->trial;
    matrix x = input_of(p, BLAS_X, member);
    matrix y = input_of(p, BLAS_Y, member);
    matrix z = batch_member(&p->result, member);
    for (int64_t j = 0; j < t->columns; j++) {
        for (int64_t i = 0; i < t->rows; i++) {
            entry first = t->operation == BLAS_FILL ? 1 : *matrix_at(&x, i, j);
            compare(p, member, i, j, sum_of(*matrix_at(&z, i, j)),
                    combine(t, sum_of(first), sum_of(*matrix_at(&y, i, j))));
        }
    }
}

static void judge_dot(blas_problem *p, int64_t member)
{
    const entry *x = input_of(p, BLAS_X, member).values;
    const entry *y = input_of(p, BLAS_Y, member).values;
    sum total = {0};
    for (int64_t i = 0; i < p->trial.depth; i++)
        add_product(&total, p->trial.operation == BLAS_DOT ? x[i] : conj(x[i]), sum_of(y[i]));
    compare(p, member, 0, 0, sum_of(p->result.values[member]), total);
}

/* The squares of doubles stay within the range of long double. */
static void judge_norm(blas_problem *p, int64_t member)
{
    const entry *x = input_of(p, BLAS_X, member).values;
    long double squares = 0;
    for (int64_t i = 0; i < p->trial.depth; i++)
        squares += (long double)creal(x[i]) * creal(x[i]) + (long double)cimag(x[i]) * cimag(x[i]);
    bool single = type_is_single(p->trial.type);
    double wanted = single ? (float)sqrtl(squares) : (double)sqrtl(squares);
    double got = creal(p->result.values[member]);
    double allowed = ROUNDINGS * type_epsilon(p->trial.type) * wanted +
                     (wanted > 0) * (single ? FLT_TRUE_MIN : DBL_TRUE_MIN);
    bool right = isfinite(wanted) ? fabs(got - wanted) <= allowed
                                  : got == wanted || (isnan(got) && isnan(wanted));
    if (!right)
        blas_fail(p, "the norm of member %" PRId64 " is %.17g, not %.17g", member, got, wanted);
}

static void judge_members(void *state, int64_t first, int64_t end)
{
    blas_problem *p = state;
    blas_operation which = p->trial.operation;
    for (int64_t member = first; member < end && !p->failed; member++) {
        if (blas_is_product(which))
            judge_product(p, member);
        else if (which == BLAS_NORM)
            judge_norm(p, member);
        else if (blas_is_reduction(which))
            judge_dot(p, member);
        else
            judge_elements(p, member);
    }
}

void blas_judge(blas_problem *p)
{
    const blas_trial *t = &p->trial;
    for_ranges(p->result.count, p->result.count * (t->rows + t->columns) * t->depth, judge_members,
               p);
    if (!p->failed)
        check_pass();
}
