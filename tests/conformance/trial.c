#include "trial.h"

#include "judge.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

trial plain_trial(operation which, int32_t type, int64_t n, int64_t count)
{
    return (trial){.operation = which,
                   .type = type,
                   .rows = n,
                   .columns = n,
                   .rhs_count = 2,
                   .extent = {1, {count}},
                   .kind = operation_is_cholesky(which) ? KIND_DEFINITE : KIND_SHUFFLED,
                   .seed = random_bits(random_bits(n, count), which * 16 + type),
                   .transpose = ANYLA_NO_TRANSPOSE,
                   .triangle = ANYLA_LOWER};
}

/* A zero column stays zero under elimination, so the step that meets it is known. Half of the time
 * a second one follows, which `info` must not report. */
static void plant_failure(problem *p)
{
    const trial *t = &p->trial;
    int64_t member = random_below(t->seed, 400, p->of[ROLE_A].count);
    int64_t steps = smaller(t->rows, t->columns);
    int64_t first = random_below(t->seed, 401, steps);
    int64_t second = larger(first, random_below(t->seed, 402, steps));
    matrix a = batch_member(&p->of[ROLE_A], member);
    if (operation_is_cholesky(t->operation)) {
        *matrix_at(&a, first, first) = *matrix_at(&a, second, second) = -1;
    } else {
        for (int64_t i = 0; i < a.rows; i++)
            *matrix_at(&a, i, first) = *matrix_at(&a, i, second) = 0;
    }
    p->expected_info[member] = first + 1;
}

void problem_create(problem *p, const trial *wanted)
{
    *p = (problem){.trial = *wanted};
    const trial *t = &p->trial;
    extent matrices = t->matrix_extent ? *t->matrix_extent : t->extent;
    p->of[ROLE_A] = batch_create(t->type, matrices, 2, t->rows, t->columns);
    fill_matrices(&p->of[ROLE_A], t->kind, t->seed);
    p->expected_info = must_allocate(p->of[ROLE_A].count, sizeof *p->expected_info);
    if (t->with_failure && p->of[ROLE_A].count > 0)
        plant_failure(p);
    if (operation_has_rhs(t->operation)) {
        extent sides = t->rhs_extent ? *t->rhs_extent : t->extent;
        p->of[ROLE_B] = batch_create(t->type, sides, 2, t->rows, t->rhs_count);
        fill_matrices(&p->of[ROLE_B], KIND_RANDOM, ~t->seed);
    }
}

void problem_destroy(problem *p)
{
    for (role which = 0; which < ROLE_COUNT; which++)
        batch_destroy(&p->of[which]);
    free(p->expected_info);
}

/* The call whose results a trial starts from or is judged by; OP_COUNT if it needs none. */
static operation prerequisite(const trial *t)
{
    switch (t->operation) {
    case OP_LU_SOLVE:
    case OP_DETERMINANT:
    case OP_LOG_DETERMINANT:
        return OP_LU;
    case OP_CHOLESKY_SOLVE:
        return OP_CHOLESKY;
    case OP_RCOND:
    case OP_FACTOR_AND_SOLVE:
        return t->omitted & BIT(ROLE_RCOND) ? OP_COUNT : OP_INVERSE;
    default:
        return OP_COUNT;
    }
}

bool problem_prepare(problem *p)
{
    const trial wanted = p->trial;
    if (prerequisite(&wanted) == OP_COUNT)
        return !p->failed;
    p->trial = plain_trial(prerequisite(&wanted), wanted.type, wanted.rows, 1);
    p->trial.extent = p->of[ROLE_A].extent;
    p->trial.kind = wanted.kind;
    p->trial.triangle = wanted.triangle;
    p->trial.no_pivoting = wanted.no_pivoting;
    p->trial.in_place = true;
    bool done = problem_call(p) && judge(p);
    p->trial = wanted;
    return done;
}

void run_trial(const trial *wanted)
{
    problem p;
    problem_create(&p, wanted);
    if (problem_prepare(&p) && problem_call(&p))
        judge(&p);
    problem_destroy(&p);
}

matrix problem_matrix(const problem *p, role which, int64_t member)
{
    const batch *stack = &p->of[which];
    return batch_member(stack, extent_source(stack->extent, p->trial.extent, member));
}

entry problem_scalar(const problem *p, role which, int64_t member)
{
    return *problem_matrix(p, which, member).values;
}

int64_t problem_expected_info(const problem *p, int64_t member)
{
    return p->expected_info[extent_source(p->of[ROLE_A].extent, p->trial.extent, member)];
}

static void print_extent(FILE *text, const char *label, const extent *axes)
{
    if (!axes)
        return;
    fprintf(text, " %s(", label);
    for (int axis = 0; axis < axes->rank; axis++)
        fprintf(text, "%s%" PRId64, axis > 0 ? "," : "", axes->lengths[axis]);
    fprintf(text, ")");
}

static void describe(FILE *text, const trial *t)
{
    fprintf(text, "%s %s %" PRId64 "x%" PRId64, operation_name(t->operation),
            anyla_type_name(t->type), t->rows, t->columns);
    if (operation_has_rhs(t->operation))
        fprintf(text, " k=%" PRId64, t->rhs_count);
    if (t->operation == OP_LU_SOLVE || operation_is_cholesky(t->operation))
        fprintf(text, " %c", t->operation == OP_LU_SOLVE ? (int)t->transpose : (int)t->triangle);
    print_extent(text, "batch", &t->extent);
    print_extent(text, "a", t->matrix_extent);
    print_extent(text, "b", t->rhs_extent);
    fprintf(text, " %s %s", kind_name(t->kind), layout_name(t->layout));

    const struct {
        bool applies;
        const char *word;
    } traits[] = {{t->in_place, "in-place"},
                  {t->conjugate, "conjugate"},
                  {t->no_pivoting, "no-pivoting"},
                  {t->residence == RESIDENCE_HOST, "host"},
                  {t->residence == RESIDENCE_MIXED, "mixed-memory"},
                  {t->stretch, "zero-strides"},
                  {t->cramped, "cramped"},
                  {t->tables == TABLES_ON_HOST, "host-tables"},
                  {t->tables == TABLES_ON_DEVICE, "device-tables"},
                  {t->spread == SPREAD_MEMBERS, "far-members"},
                  {t->spread == SPREAD_COLUMNS, "far-columns"},
                  {t->omitted & BIT(ROLE_FACTORS), "-lu"},
                  {t->omitted & BIT(ROLE_PIVOTS), "-pivots"},
                  {t->omitted & BIT(ROLE_RCOND), "-rcond"}};
    for (int i = 0; i < COUNT_OF(traits); i++) {
        if (traits[i].applies)
            fprintf(text, " %s", traits[i].word);
    }
}

void problem_fail(problem *p, const char *file, int line, const char *format, ...)
{
    if (atomic_exchange(&p->failed, true))
        return;
    char message[800] = "";
    FILE *text = fmemopen(message, sizeof message - 1, "w");
    if (text) {
        describe(text, &p->trial);
        fprintf(text, ": ");
        va_list arguments;
        va_start(arguments, format);
        vfprintf(text, format, arguments);
        va_end(arguments);
        fclose(text);
    }
    check_fail(file, line, "%s", message);
}
