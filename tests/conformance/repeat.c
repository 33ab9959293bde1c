/* Results repeat bit for bit: from run to run, and wherever a matrix stands in its batch. The
 * batches are long enough that a GPU's blocks each take several members. */
#include "judge.h"
#include "suite.h"
#include "variety.h"

#include <string.h>

typedef struct replication {
    problem *p;
    batch *stack;
    int64_t period;  /* the number of distinct members */
    const entry *of; /* those members */
} replication;

static size_t member_bytes(const batch *stack)
{
    return (size_t)(stack->rows * stack->columns) * sizeof(entry);
}

static const entry *original(const replication *r, int64_t member)
{
    return r->of + member % r->period * r->stack->rows * r->stack->columns;
}

static void copy_members(void *state, int64_t first, int64_t end)
{
    const replication *r = state;
    for (int64_t member = first; member < end; member++)
        memcpy(batch_member(r->stack, member).values, original(r, member), member_bytes(r->stack));
}

static void compare_members(void *state, int64_t first, int64_t end)
{
    const replication *r = state;
    for (int64_t member = first; member < end; member++) {
        const void *values = batch_member(r->stack, member).values;
        EXPECT_OF(r->p, member, memcmp(values, original(r, member), member_bytes(r->stack)) == 0,
                  "its bits differ from the first run's member %" PRId64, member % r->period);
    }
}

/* Repeats the problem's members until there are `count`. */
static void replicate(problem *p, int64_t count)
{
    int64_t period = extent_count(p->trial.extent);
    p->trial.extent = (extent){1, {count}};
    for (role which = ROLE_A; which <= ROLE_INVERSE; which++) {
        batch few = p->of[which];
        if (!few.values)
            continue;
        p->of[which] = batch_create(few.type, p->trial.extent, few.rank, few.rows, few.columns);
        replication r = {p, &p->of[which], period, few.values};
        for_ranges(count, count * few.rows * few.columns, copy_members, &r);
        batch_destroy(&few);
    }
}

/* Compares each output with the start of `first_run`, which takes it over if it is empty. */
static void compare_outputs(problem *p, batch *first_run, int64_t period)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        batch *stack = &p->of[which];
        if (!(p->written & BIT(which)))
            continue;
        if (!first_run[which].values) {
            first_run[which] = batch_create(stack->type, (extent){1, {period}}, stack->rank,
                                            stack->rows, stack->columns);
            memcpy(first_run[which].values, stack->values, (size_t)period * member_bytes(stack));
        }
        replication r = {p, stack, period, first_run[which].values};
        for_ranges(stack->count, stack->count * stack->rows * stack->columns, compare_members, &r);
    }
}

static void run_repeated(const trial *few, int64_t count, int runs)
{
    int64_t period = extent_count(few->extent);
    batch first_run[ROLE_COUNT] = {0};
    problem p;
    problem_create(&p, few);
    problem_prepare(&p);
    replicate(&p, count);
    for (int run = 0; run < runs && problem_call(&p) && judge_first(&p, period); run++)
        compare_outputs(&p, first_run, period);
    for (role which = 0; which < ROLE_COUNT; which++)
        batch_destroy(&first_run[which]);
    problem_destroy(&p);
}

static void run_repeats_of(operation which)
{
    static const struct {
        int n;
        int counts[EFFORT_COUNT];
    } batches[] = {{3, {0, 1001, 300001}}, {8, {70, 501, 40001}}, {15, {0, 203, 12001}},
                   {31, {0, 67, 5001}},    {33, {9, 67, 3001}},   {61, {0, 37, 1301}},
                   {96, {0, 19, 601}},     {127, {0, 7, 301}},    {170, {0, 5, 290}},
                   {290, {0, 4, 37}}};
    for (int i = 0; i < COUNT_OF(batches); i++) {
        int64_t count = batches[i].counts[suite.effort];
        int types = suite.effort == EFFORT_CPU && batches[i].n < 100 ? FLOATING_TYPES : 1;
        for (int j = 0; j < types && count > 0 && !suite.device_lost; j++) {
            trial t = plain_trial(which, floating_type(i + j + (int)which), batches[i].n, 3);
            vary_presentation(&t, (int)random_below(t.seed, 0, LAYOUT_INTERLEAVED + 1));
            vary_arguments(&t);
            t.in_place = true;
            run_repeated(&t, count, 2);
        }
    }
}

void run_repeats(void)
{
    for (operation which = 0; which < OP_COUNT && !suite.device_lost; which++) {
        if (check_begin("repeat/%s", operation_name(which))) {
            run_repeats_of(which);
            check_end();
        }
    }
    if (suite.effort != EFFORT_QUICK && !suite.device_lost && check_begin("repeat/million")) {
        trial t = plain_trial(OP_LU, ANYLA_F64, 6, 1);
        t.kind = KIND_RANDOM;
        t.in_place = true;
        run_repeated(&t, 1000000, 2);
        check_end();
    }
}
