/* Every operation at every awkward size: each side of each place where a kernel may change. */
#include "judge.h"
#include "suite.h"
#include "variety.h"

typedef struct size_class {
    const char *name;
    const int *sizes;       /* ends with 0 */
    const int *quick_sizes; /* likewise */
    /* For each operation and size. Four trials make one turn through the types. */
    int trials[EFFORT_COUNT];
} size_class;

#define SIZES(...) ((const int[]){__VA_ARGS__, 0})

static const size_class size_classes[] = {
    {"1-16",
     SIZES(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
     SIZES(1, 2, 3, 4, 6, 8, 9, 11, 16),
     {4, 32, 24}},
    {"17-34",
     SIZES(17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34),
     SIZES(19, 24, 27, 32, 33),
     {4, 20, 20}},
    {"40-65", SIZES(40, 41, 48, 49, 56, 57, 64, 65), SIZES(45, 56, 63, 65), {4, 16, 20}},
    {"80-129",
     SIZES(80, 81, 96, 97, 112, 113, 120, 121, 128, 129),
     SIZES(95, 111, 128),
     {4, 8, 16}},
    {"160-257",
     SIZES(160, 161, 168, 169, 192, 193, 240, 241, 256, 257),
     SIZES(131, 190, 256),
     {2, 2, 12}},
    {"300-513", SIZES(300, 513), SIZES(300, 513), {1, 2, 12}},
    {"1025-1100", SIZES(1025, 1100), SIZES(1025), {1, 1, 4}},
    {"2100", SIZES(2100), SIZES(2100), {1, 1, 2}},
};

/* From here on, a processor or a sanitizer takes only the real types, and then only LU. */
enum { COSTLY_SIZE = 1025, VERY_COSTLY_SIZE = 2100 };

static int64_t batch_elements(int64_t n)
{
    if (suite.effort == EFFORT_GPU)
        return larger(smaller(100 * n * n + 2000, 120000), (n < COSTLY_SIZE ? 6 : 2) * n * n);
    if (suite.effort == EFFORT_CPU)
        return larger(smaller(70 * n * n + 2000, 40000), n < 300 ? 3 * n * n : 0);
    return larger(1500, n < 130 ? 3 * n * n : 0);
}

/* All three transpositions share one factorization. */
static void run_lu_solves(const trial *t)
{
    problem p;
    problem_create(&p, t);
    problem_prepare(&p);
    for (const char *letter = "NTC"; *letter; letter++) {
        if (*letter == 'C' && suite.effort == EFFORT_QUICK && !type_is_complex(t->type))
            continue;
        p.trial.transpose = (anyla_transpose)*letter;
        if (problem_call(&p))
            judge(&p);
    }
    problem_destroy(&p);
}

static void run_varied(trial t, int turn)
{
    vary_presentation(&t, turn);
    vary_arguments(&t);
    vary_kind(&t);
    vary_batch(&t, batch_elements((int64_t)sqrt((double)(t.rows * t.columns))));
    if (t.operation == OP_LU_SOLVE)
        run_lu_solves(&t);
    else
        run_trial(&t);
}

typedef struct sweep {
    const size_class *sizes;
    operation operation; /* without pivoting, the operations from OP_LU to OP_RCOND in turn */
    bool no_pivoting;
} sweep;

/* Counts the sweep's trials of one type, and runs them if asked to. */
static int run_sweep(const sweep *s, int32_t type, bool really)
{
    const int *sizes = suite.effort == EFFORT_QUICK ? s->sizes->quick_sizes : s->sizes->sizes;
    int trials = s->sizes->trials[suite.effort];
    int found = 0;
    for (int i = 0; sizes[i] != 0; i++) {
        bool thin = suite.effort != EFFORT_GPU && sizes[i] >= COSTLY_SIZE;
        if (thin && sizes[i] >= VERY_COSTLY_SIZE && s->operation > OP_SOLVE)
            continue;
        for (int number = 0; number < trials; number++) {
            int shift = i * trials + (int)s->operation * (trials == 2 ? 2 : 1);
            if (floating_type((number + shift) % (thin ? 2 : FLOATING_TYPES)) != type)
                continue;
            found++;
            /* With too few turns for the common presentations, the sizes share them out. */
            int turn = number / FLOATING_TYPES;
            if (trials < 4 * FLOATING_TYPES)
                turn = (turn + (int)random_below(sizes[i], s->operation * 8 + type, 5)) % 5;
            operation which = s->operation;
            if (s->no_pivoting)
                which = (operation)larger(random_below(sizes[i], number, OP_RCOND + 4) - 3, OP_LU);
            trial t = plain_trial(which, type, sizes[i], 1);
            t.no_pivoting = s->no_pivoting;
            if (really && !suite.device_lost)
                run_varied(t, turn);
        }
    }
    return found;
}

static void run_sweep_cases(operation which, bool no_pivoting)
{
    for (int i = 0; i < COUNT_OF(size_classes); i++) {
        sweep s = {&size_classes[i], which, no_pivoting};
        for (int32_t type = ANYLA_F32; type <= ANYLA_C128; type++) {
            if (run_sweep(&s, type, false) == 0 || suite.device_lost ||
                !check_begin("%s/%s/%s", no_pivoting ? "no-pivoting" : operation_name(which),
                             anyla_type_name(type), s.sizes->name))
                continue;
            run_sweep(&s, type, true);
            check_end();
        }
    }
}

void run_size_sweeps(void)
{
    for (operation which = 0; which < OP_COUNT; which++)
        run_sweep_cases(which, false);
    run_sweep_cases(OP_RCOND, true);
}

static void run_rectangles_of(int32_t type, bool tall)
{
    static const int shapes[][2] = {{2, 1},    {5, 3},     {8, 7},     {9, 4},    {16, 9},
                                    {31, 1},   {32, 17},   {33, 32},   {40, 8},   {64, 33},
                                    {65, 64},  {100, 37},  {128, 97},  {129, 5},  {200, 130},
                                    {257, 64}, {600, 290}, {1500, 20}, {5000, 3}, {2200, 70}};
    static const int turns[EFFORT_COUNT] = {1, 5, 6};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        for (int turn = 0; turn < turns[suite.effort] && !suite.device_lost; turn++) {
            trial t = plain_trial(OP_LU, type, shapes[i][tall ? 0 : 1], 1);
            t.columns = shapes[i][tall ? 1 : 0];
            t.seed = random_bits(t.seed, t.columns);
            t.no_pivoting = random_below(t.seed, turn, 6) == 0;
            run_varied(t, suite.effort == EFFORT_QUICK ? (i + type) % 4 : turn);
        }
    }
}

void run_rectangles(void)
{
    for (int i = 0; i < 2 * FLOATING_TYPES && !suite.device_lost; i++) {
        bool tall = i < FLOATING_TYPES;
        if (check_begin("rectangle/%s/%s", anyla_type_name(floating_type(i)),
                        tall ? "tall" : "wide")) {
            run_rectangles_of(floating_type(i), tall);
            check_end();
        }
    }
}
