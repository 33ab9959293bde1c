/* Batches that are broadcast or held by pointers, and problems with nothing in them. */
#include "suite.h"
#include "variety.h"

typedef struct broadcast {
    extent whole, matrices, sides;
} broadcast;

static const broadcast broadcasts[] = {
    {{1, {37}}, {0, {0}}, {1, {37}}},     {{1, {5}}, {1, {1}}, {1, {5}}},
    {{1, {11}}, {1, {11}}, {0, {0}}},     {{2, {3, 4}}, {2, {3, 1}}, {1, {4}}},
    {{2, {3, 5}}, {1, {5}}, {2, {3, 5}}}, {{3, {2, 3, 2}}, {3, {2, 1, 2}}, {2, {3, 1}}},
};

static void run_broadcast(operation which, int n, int number)
{
    const broadcast *shape = &broadcasts[number % COUNT_OF(broadcasts)];
    trial t = plain_trial(which, floating_type(n + number), n, number);
    vary_presentation(&t, (int)random_below(t.seed, 0, 6));
    vary_arguments(&t);
    t.rhs_count = 1 + random_below(t.seed, 1, 3);
    t.extent = shape->whole;
    if (extent_count(shape->matrices) != extent_count(shape->whole))
        t.matrix_extent = &shape->matrices;
    if (extent_count(shape->sides) != extent_count(shape->whole))
        t.rhs_extent = &shape->sides;
    /* Without right-hand sides there is nothing else to take the batch's shape from. */
    t.stretch = !operation_has_rhs(which) || random_below(t.seed, 2, 3) == 0;
    t.with_failure = extent_count(shape->matrices) > 1;
    run_trial(&t);
}

void run_broadcasts(void)
{
    static const int sizes[] = {3, 33, 8, 17, 70, 140};
    int size_count = suite.effort == EFFORT_QUICK ? 2 : COUNT_OF(sizes);
    for (operation which = 0; which < OP_COUNT && !suite.device_lost; which++) {
        if (!check_begin("broadcast/%s", operation_name(which)))
            continue;
        for (int i = 0; i < size_count; i++) {
            bool twice = suite.effort != EFFORT_QUICK && operation_has_rhs(which) && sizes[i] < 64;
            for (int number = 0; number < COUNT_OF(broadcasts) * (twice ? 2 : 1); number++)
                run_broadcast(which, sizes[i], number);
        }
        check_end();
    }
}

static void run_list(operation which, int n, int number)
{
    static const layout layouts[] = {LAYOUT_COLUMN,        LAYOUT_ROW,    LAYOUT_PADDED,
                                     LAYOUT_PADDED_ROW,    LAYOUT_OFFSET, LAYOUT_OFFSET_ROW,
                                     LAYOUT_REVERSED_BATCH};
    trial t = plain_trial(which, floating_type(n + (int)which + number), n, n < 40 ? 37 : 3);
    vary_presentation(&t, LAYOUT_COUNT + number);
    vary_arguments(&t);
    vary_kind(&t);
    t.layout = layouts[random_below(t.seed, 0, COUNT_OF(layouts))];
    t.rhs_count = 1 + random_below(t.seed, 1, 5);
    bool device_table = t.residence == RESIDENCE_DEVICE && random_below(t.seed, 2, 3) > 0;
    t.tables = device_table ? TABLES_ON_DEVICE : TABLES_ON_HOST;
    t.with_failure = random_below(t.seed, 3, 3) == 0;
    run_trial(&t);
}

void run_lists(void)
{
    static const int sizes[] = {3, 33, 70, 1, 8, 16, 24, 32, 48, 64, 128, 140, 260};
    static const int size_counts[EFFORT_COUNT] = {3, COUNT_OF(sizes) - 1, COUNT_OF(sizes)};
    for (operation which = 0; which < OP_COUNT && !suite.device_lost; which++) {
        if (!check_begin("list/%s", operation_name(which)))
            continue;
        for (int i = 0; i < size_counts[suite.effort] * FLOATING_TYPES; i++)
            run_list(which, sizes[i / FLOATING_TYPES], i % FLOATING_TYPES);
        check_end();
    }
}

/* The call itself checks that nothing else is touched. */
static void run_empty(trial t)
{
    static const struct {
        role role;
        double value;
    } of_nothing[] = {{ROLE_INFO, 0},
                      {ROLE_RCOND, 1},
                      {ROLE_DETERMINANT, 1},
                      {ROLE_SIGN, 1},
                      {ROLE_LOG_MAGNITUDE, 0}};
    problem p;
    problem_create(&p, &t);
    if (t.operation == OP_LU_SOLVE || t.operation == OP_CHOLESKY_SOLVE)
        problem_prepare(&p);
    bool done = problem_call(&p);
    for (int i = 0; done && i < COUNT_OF(of_nothing); i++) {
        role which = of_nothing[i].role;
        bool known = which == ROLE_INFO || t.rows == 0;
        for (int64_t m = 0; known && p.written & BIT(which) && m < extent_count(t.extent); m++)
            EXPECT(&p, problem_scalar(&p, which, m) == of_nothing[i].value,
                   "a result is %g, not %g", creal(problem_scalar(&p, which, m)),
                   of_nothing[i].value);
    }
    problem_destroy(&p);
}

static void run_empty_forms(operation which, int32_t type, residence where)
{
    trial no_rows = plain_trial(which, type, 0, 3);
    trial no_members = plain_trial(which, type, 5, 0);
    trial no_columns = plain_trial(which, type, 5, 3);
    no_rows.residence = no_members.residence = no_columns.residence = where;
    run_empty(no_rows);
    run_empty(no_members);
    no_members.extent = (extent){2, {3, 0}};
    run_empty(no_members);
    no_columns.rhs_count = 0;
    if (which == OP_LU)
        no_columns.columns = 0;
    if (which == OP_LU || operation_has_rhs(which))
        run_empty(no_columns);
}

void run_empty_problems(void)
{
    for (operation which = 0; which < OP_COUNT && !suite.device_lost; which++) {
        if (!check_begin("empty/%s", operation_name(which)))
            continue;
        for (int i = 0; i < FLOATING_TYPES; i++) {
            run_empty_forms(which, floating_type(i), RESIDENCE_DEVICE);
            run_empty_forms(which, floating_type(i), RESIDENCE_HOST);
        }
        check_end();
    }
}
