/* Whether each pivot is the first entry of largest |re| + |im| in its column.
 *
 * The factors themselves tell, at any size: at step j the candidates were l(i, j) u(j, j). Small
 * random matrices are also factored again, by the textbook's method in long double. */
#include "judge.h"
#include "residual.h"

#include <stdlib.h>

enum { REFERENCE_WORK = 65 * 65 * 65 };

static long double pivot_size(wide value)
{
    return fabsl(creall(value)) + fabsl(cimagl(value));
}

/* From 0. */
static int64_t pivot_row(const problem *p, int64_t member, int64_t step)
{
    return (int64_t)creal(problem_matrix(p, ROLE_PIVOTS, member).values[step]) - 1;
}

bool judge_pivot_range(problem *p, int64_t member)
{
    matrix pivots = problem_matrix(p, ROLE_PIVOTS, member);
    for (int64_t j = 0; j < pivots.rows; j++) {
        int64_t row = (int64_t)creal(pivots.values[j]) - 1;
        if (!EXPECT_OF(p, member, row >= j && row < (p->trial.no_pivoting ? j + 1 : p->trial.rows),
                       "pivots[%" PRId64 "] is %" PRId64, j, row + 1))
            return false;
    }
    return true;
}

typedef struct subject {
    problem *p;
    int64_t member;
    matrix factors;
} subject;

static void judge_multipliers(void *state, int64_t first, int64_t end)
{
    const subject *s = state;
    double rounding = s->factors.is_complex ? 16 * type_epsilon(s->p->trial.type) : 0;
    for (int64_t j = first; j < end; j++) {
        wide pivot = *matrix_at(&s->factors, j, j);
        entry direction = pivot == 0 ? 1 : (entry)(pivot / pivot_size(pivot));
        double limit = pivot == 0 ? 0 : 1 + rounding + 2 * type_epsilon(s->p->trial.type);
        for (int64_t i = j + 1; i < s->factors.rows; i++) {
            entry candidate = *matrix_at(&s->factors, i, j) * direction;
            double size = fabs(creal(candidate)) + fabs(cimag(candidate));
            if (size > limit) {
                EXPECT_OF(s->p, s->member, false,
                          "step %" PRId64 " passed over an entry %.9g times its pivot", j, size);
                return;
            }
        }
    }
}

/* Undoes the swaps from the last to the first, to learn which rows stood above each pivot. */
static void judge_ties(const subject *s)
{
    int64_t *final_row = must_allocate(s->factors.rows, sizeof *final_row);
    for (int64_t i = 0; i < s->factors.rows; i++)
        final_row[i] = i;
    for (int64_t j = smaller(s->factors.rows, s->factors.columns) - 1; j >= 0; j--) {
        int64_t row = pivot_row(s->p, s->member, j);
        final_row[j] = final_row[row];
        final_row[row] = j;
        bool all_zero = *matrix_at(&s->factors, j, j) == 0;
        int64_t first = j;
        while (!all_zero && first < row && *matrix_at(&s->factors, final_row[first], j) == 0)
            first++;
        EXPECT_OF(s->p, s->member, first == row,
                  "pivots[%" PRId64 "] is %" PRId64 ", but row %" PRId64 " ties with it", j,
                  row + 1, first + 1);
    }
    free(final_row);
}

static void eliminate(wide *a, int64_t rows, int64_t columns, int64_t step, int64_t pivot)
{
    for (int64_t j = step; j < columns; j++) {
        wide moved = a[j * rows + pivot];
        a[j * rows + pivot] = a[j * rows + step];
        a[j * rows + step] = moved;
    }
    for (int64_t j = step + 1; j < columns; j++) {
        wide scale = a[j * rows + step] / a[step * rows + step];
        for (int64_t i = step + 1; i < rows; i++)
            a[j * rows + i] -= wide_times(a[step * rows + i], scale);
    }
}

/* Where rounding could have decided between two candidates, this follows the library's choice. */
static void compare_with_reference(const subject *s)
{
    matrix original = problem_matrix(s->p, ROLE_A, s->member);
    int64_t rows = original.rows;
    long double margin = type_is_single(s->p->trial.type) ? 1e-2 : 1e-8;
    wide *a = must_allocate(rows * original.columns, sizeof *a);
    for (int64_t i = 0; i < rows * original.columns; i++)
        a[i] = original.values[i];
    for (int64_t j = 0; j < smaller(rows, original.columns); j++) {
        const wide *column = a + j * rows;
        int64_t best = j;
        for (int64_t i = j; i < rows; i++)
            best = pivot_size(column[i]) > pivot_size(column[best]) ? i : best;
        int64_t chosen = pivot_row(s->p, s->member, j);
        EXPECT_OF(s->p, s->member,
                  pivot_size(column[chosen]) >= (1 - margin) * pivot_size(column[best]),
                  "pivots[%" PRId64 "] is %" PRId64 ", not %" PRId64, j, chosen + 1, best + 1);
        eliminate(a, rows, original.columns, j, chosen);
    }
    free(a);
}

void judge_pivot_choice(problem *p, int64_t member)
{
    subject s = {p, member, problem_matrix(p, ROLE_FACTORS, member)};
    int64_t steps = smaller(s.factors.rows, s.factors.columns);
    for_ranges(steps, steps * s.factors.rows, judge_multipliers, &s);
    if (!(p->written & BIT(ROLE_PIVOTS)))
        return;
    if (p->trial.kind == KIND_TIES || p->trial.kind == KIND_GROWTH)
        judge_ties(&s);
    if (p->trial.kind == KIND_RANDOM && member == 0 && problem_expected_info(p, member) == 0 &&
        steps * s.factors.rows * s.factors.columns <= REFERENCE_WORK)
        compare_with_reference(&s);
}
