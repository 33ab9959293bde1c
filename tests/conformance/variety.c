#include "variety.h"

#include "suite.h"

/* Each choice has its own index into the seed's random numbers. */
typedef enum choice {
    CHOICE_LAYOUT,
    CHOICE_RESIDENCE,
    CHOICE_IN_PLACE,
    CHOICE_CONJUGATE,
    CHOICE_CRAMPED,
    CHOICE_TIGHT,
    CHOICE_TRANSPOSE,
    CHOICE_TRIANGLE,
    CHOICE_OMITTED,
    CHOICE_KIND,
    CHOICE_RHS_COUNT,
    CHOICE_COUNT,
    CHOICE_AXES,
    CHOICE_FAILURE
} choice;

static int64_t choose(const trial *t, choice which, int64_t ways)
{
    return random_below(t->seed, 1000 + which, ways);
}

#define CHOOSE_FROM(t, which, list) ((list)[choose(t, which, COUNT_OF(list))])

void vary_presentation(trial *t, int turn)
{
    static const residence residences[] = {RESIDENCE_DEVICE, RESIDENCE_DEVICE, RESIDENCE_DEVICE,
                                           RESIDENCE_DEVICE, RESIDENCE_HOST,   RESIDENCE_MIXED};
    t->seed = random_bits(t->seed, turn);
    t->in_place = choose(t, CHOICE_IN_PLACE, 2) == 0;
    t->tight = suite.effort == EFFORT_QUICK && choose(t, CHOICE_TIGHT, 2) == 0;
    t->layout = (layout)turn;
    if (turn <= LAYOUT_INTERLEAVED)
        return;
    t->layout = (layout)smaller(choose(t, CHOICE_LAYOUT, LAYOUT_COUNT + 3), LAYOUT_MIXED);
    t->residence = CHOOSE_FROM(t, CHOICE_RESIDENCE, residences);
    t->conjugate = choose(t, CHOICE_CONJUGATE, 2) == 0;
    t->cramped = choose(t, CHOICE_CRAMPED, 4) == 0;
}

void vary_arguments(trial *t)
{
    static const anyla_transpose transposes[] = {ANYLA_NO_TRANSPOSE, ANYLA_TRANSPOSE,
                                                 ANYLA_CONJUGATE_TRANSPOSE};
    static const unsigned omissions[] = {0,
                                         0,
                                         BIT(ROLE_RCOND),
                                         BIT(ROLE_RCOND),
                                         BIT(ROLE_FACTORS) | BIT(ROLE_PIVOTS),
                                         BIT(ROLE_FACTORS) | BIT(ROLE_RCOND),
                                         BIT(ROLE_PIVOTS) | BIT(ROLE_RCOND)};
    t->transpose = CHOOSE_FROM(t, CHOICE_TRANSPOSE, transposes);
    t->triangle = choose(t, CHOICE_TRIANGLE, 2) == 0 ? ANYLA_LOWER : ANYLA_UPPER;
    if (t->operation == OP_FACTOR_AND_SOLVE)
        t->omitted = CHOOSE_FROM(t, CHOICE_OMITTED, omissions);
    else if (t->no_pivoting && choose(t, CHOICE_OMITTED, 2) == 0)
        t->omitted = BIT(ROLE_PIVOTS);
}

void vary_kind(trial *t)
{
    static const matrix_kind to_factor[] = {KIND_RANDOM, KIND_RANDOM, KIND_RANDOM, KIND_RANDOM,
                                            KIND_TIES,   KIND_TIES,   KIND_SCALED, KIND_GRADED,
                                            KIND_STEEP,  KIND_GROWTH, KIND_HUGE,   KIND_TINY};
    static const matrix_kind to_solve[] = {KIND_RANDOM,   KIND_RANDOM, KIND_RANDOM, KIND_RANDOM,
                                           KIND_SHUFFLED, KIND_SCALED, KIND_GRADED, KIND_STEEP,
                                           KIND_HUGE,     KIND_TINY};
    /* A determinant is only as accurate as its matrix is well conditioned, scaling aside. */
    static const matrix_kind for_determinants[] = {KIND_SHUFFLED, KIND_SHUFFLED, KIND_UNBALANCED,
                                                   KIND_TIES,     KIND_HUGE,     KIND_TINY};
    static const matrix_kind definite[] = {KIND_DEFINITE, KIND_DEFINITE, KIND_DEFINITE_SCALED,
                                           KIND_DEFINITE_GRADED};
    static const matrix_kind rectangular[] = {KIND_RANDOM, KIND_RANDOM, KIND_TIES};
    if (operation_is_cholesky(t->operation))
        t->kind = CHOOSE_FROM(t, CHOICE_KIND, definite);
    else if (t->no_pivoting)
        t->kind = KIND_UNEVEN;
    else if (t->rows != t->columns)
        t->kind = CHOOSE_FROM(t, CHOICE_KIND, rectangular);
    else if (t->operation == OP_LU)
        t->kind = CHOOSE_FROM(t, CHOICE_KIND, to_factor);
    else if (t->operation == OP_DETERMINANT || t->operation == OP_LOG_DETERMINANT)
        t->kind = CHOOSE_FROM(t, CHOICE_KIND, for_determinants);
    else
        t->kind = CHOOSE_FROM(t, CHOICE_KIND, to_solve);
}

void vary_batch(trial *t, int64_t elements)
{
    static const int64_t counts[] = {1, 2, 3, 5, 11, 19, 37, 67, 131, 259};
    const int64_t rhs_counts[] = {1, 1, 1, 2, 3, 4, 5, 8, 9, 17, 33, 70, t->rows};
    t->rhs_count = CHOOSE_FROM(t, CHOICE_RHS_COUNT, rhs_counts);

    int64_t columns = t->columns + (operation_has_rhs(t->operation) ? t->rhs_count : 0);
    int fitting = 1;
    while (fitting < COUNT_OF(counts) && counts[fitting] * t->rows * columns <= elements)
        fitting++;
    /* Half of the time the largest count that fits, and otherwise any that does. */
    int64_t count = counts[smaller(choose(t, CHOICE_COUNT, 2 * (int64_t)fitting), fitting - 1)];

    t->extent = (extent){1, {count}};
    int64_t axes = choose(t, CHOICE_AXES, 8);
    if (axes == 0 && count == 1)
        t->extent = (extent){0, {0}};
    else if (axes == 0)
        t->extent = (extent){2, {2, (count + 1) / 2}};
    else if (axes == 1 && count > 6)
        t->extent = (extent){3, {2, count / 6, 3}};
    t->with_failure = count > 1 && choose(t, CHOICE_FAILURE, 3) == 0;
}
