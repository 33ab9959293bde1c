/* Small matrices on which other libraries have gone wrong. To reach every kernel, each is also set
 * at the start and at the end of the diagonal of larger ones, between regular neighbours. */
#include "judge.h"
#include "suite.h"
#include "variety.h"

enum {
    FACTORING = BIT(OP_LU) | BIT(OP_LOG_DETERMINANT),
    SOLVING = FACTORING | BIT(OP_LU_SOLVE) | BIT(OP_SOLVE),
    ALL_LU = BIT(OP_CHOLESKY) - 1,
};

/* Entries that stand for a value that depends on the type. */
#define SUBNORMAL 1e-310 /* 1e-40 in single precision */
#define ABOVE_ONE 1.5e10 /* the next number after 1 */

typedef struct edge {
    const char *name;
    int order;
    unsigned operations;
    const double *entries; /* row by row; null for `fill` everywhere */
    double fill;
    double imaginary; /* that part of entry (2, 1); if not zero, for complex types only */
    int info;
    int pivots[3];     /* those that are known, from 1 */
    double multiplier; /* L(2, 1), if not zero */
    bool wild_pivots;  /* solve with pivots outside 1..n in place of those that swap nothing */
} edge;

#define ROWS(...) ((const double[]){__VA_ARGS__})

static const edge edges[] = {
    {"all-ones", 3, ALL_LU, .fill = 1, .info = 2, .pivots = {1, 2, 3}, .multiplier = 1},
    {"subnormal-pivot", 2, SOLVING, ROWS(2 * SUBNORMAL, 0, SUBNORMAL, 1), .pivots = {1, 2},
     .multiplier = 0.5},
    {"subnormal-singular", 2, ALL_LU, ROWS(SUBNORMAL, SUBNORMAL, 0, 0), .info = 2,
     .pivots = {1, 2}},
    {"one-nan", 3, ALL_LU, ROWS(1, 2, 3, NAN, 5, 6, 7, 8, 10), .info = HOLDS_NAN},
    {"all-nan", 8, ALL_LU, .fill = NAN, .info = HOLDS_NAN},
    {"complex-pivot", 2, BIT(OP_LU), ROWS(3, 1, 2, 1), .imaginary = 2, .pivots = {2, 2}},
    {"tie", 2, BIT(OP_LU), ROWS(1, 2, -1, 5), .pivots = {1, 2}, .multiplier = -1},
    {"last-bit", 2, BIT(OP_LU), ROWS(1, 2, ABOVE_ONE, 5), .pivots = {2, 2}},
    {"three-cycle", 3, BIT(OP_LU_SOLVE), ROWS(1, 2, 9, 8, 1, 2, 2, 7, 1), .pivots = {2, 3, 3}},
    {"wild-pivots", 3, BIT(OP_LU_SOLVE), ROWS(1, 2, 9, 8, 1, 2, 2, 7, 1), .wild_pivots = true},
    {"semidefinite", 2, BIT(OP_CHOLESKY), .fill = 1, .info = 2},
    {"definite-but-for-nan", 2, BIT(OP_CHOLESKY), ROWS(4, NAN, NAN, 4), .info = 2},
};

static entry edge_entry(const edge *e, int32_t type, int64_t i, int64_t j)
{
    double value = e->entries ? e->entries[i * e->order + j] : e->fill;
    if (value == ABOVE_ONE)
        value = 1 + 2 * type_epsilon(type);
    if (value > 0 && value <= 2 * SUBNORMAL && type_is_single(type))
        value = (float)1e-40 * (value / SUBNORMAL);
    return type_round(type, make_entry(value, i == 1 && j == 0 ? e->imaginary : 0));
}

/* Where an edge case sits in a problem. */
typedef struct site {
    const edge *edge;
    int64_t member, first;
} site;

static void embed(problem *p, site at)
{
    const edge *e = at.edge;
    matrix a = problem_matrix(p, ROLE_A, at.member);
    for (int64_t i = at.first; i < at.first + e->order; i++) {
        for (int64_t j = 0; j < a.rows; j++)
            *matrix_at(&a, i, j) = *matrix_at(&a, j, i) = 0;
    }
    for (int64_t i = 0; i < e->order; i++) {
        for (int64_t j = 0; j < e->order; j++)
            *matrix_at(&a, at.first + i, at.first + j) = edge_entry(e, p->trial.type, i, j);
    }
    p->expected_info[at.member] = e->info > 0 ? at.first + e->info : e->info;
    if (!operation_has_rhs(p->trial.operation) || !e->entries || e->entries[0] > 2 * SUBNORMAL)
        return;
    /* Right-hand sides as small as their row keep the solution in range. */
    matrix b = problem_matrix(p, ROLE_B, at.member);
    for (int64_t j = 0; j < b.columns; j++)
        *matrix_at(&b, at.first, j) = edge_entry(e, p->trial.type, 0, 0);
}

static void judge_known_factors(problem *p, site at)
{
    const edge *e = at.edge;
    const entry *pivots = problem_matrix(p, ROLE_PIVOTS, at.member).values;
    for (int i = 0; i < COUNT_OF(e->pivots) && e->pivots[i] != 0; i++) {
        int64_t step = at.first + i;
        EXPECT_OF(p, at.member, (int64_t)creal(pivots[step]) == at.first + e->pivots[i],
                  "pivots[%" PRId64 "] is %g, not %" PRId64, step, creal(pivots[step]),
                  at.first + e->pivots[i]);
    }
    matrix factors = problem_matrix(p, ROLE_FACTORS, at.member);
    entry multiplier = *matrix_at(&factors, at.first + 1, at.first);
    if (e->multiplier != 0)
        EXPECT_OF(p, at.member, cabs(multiplier - e->multiplier) <= 2 * type_epsilon(p->trial.type),
                  "the multiplier is %.17g%+gi, not %g", creal(multiplier), cimag(multiplier),
                  e->multiplier);
}

static void make_pivots_wild(problem *p, site at)
{
    matrix pivots = problem_matrix(p, ROLE_PIVOTS, at.member);
    const int64_t wild[] = {0, pivots.rows + 1, -1, INT32_MAX, INT32_MIN, 65536 + 1, -257};
    for (int64_t i = 0; i < pivots.rows; i++) {
        if ((int64_t)creal(pivots.values[i]) == i + 1)
            pivots.values[i] = (double)wild[(i + p->trial.type) % COUNT_OF(wild)];
    }
}

static void run_embedded(const edge *e, trial t, bool at_end)
{
    site at = {e, (extent_count(t.extent) - 1) / 2, at_end ? t.rows - e->order : 0};
    problem p;
    problem_create(&p, &t);
    embed(&p, at);
    if (problem_prepare(&p) && e->wild_pivots)
        make_pivots_wild(&p, at);
    for (const char *letter = t.operation == OP_LU_SOLVE ? "NTC" : "N"; *letter; letter++) {
        p.trial.transpose = (anyla_transpose)*letter;
        if (problem_call(&p) && judge(&p) && p.of[ROLE_PIVOTS].values && p.of[ROLE_FACTORS].values)
            judge_known_factors(&p, at);
    }
    problem_destroy(&p);
}

static const struct {
    const char *name;
    int sizes[8]; /* ends with 0; 1 stands for the edge case's own order */
    int members;
    /* For each size and end. Four trials make one turn through the types. */
    int trials[EFFORT_COUNT];
} hosts[] = {
    {"alone", {1}, 3, {4, 32, 32}},
    {"4-32", {4, 8, 13, 16, 23, 32}, 3, {1, 12, 12}},
    {"33-128", {33, 48, 55, 64, 80, 96, 128}, 3, {1, 4, 8}},
    {"160-300", {160, 240, 300}, 3, {0, 1, 4}},
    {"140", {140}, 2, {1, 0, 0}},
    {"513", {513}, 2, {0, 0, 2}},
    {"1100", {1100}, 1, {0, 0, 1}},
    {"2100", {2100}, 1, {0, 1, 1}},
};

/* The first turn takes the edge case's first operation, and later ones any of its others. */
static operation choose_operation(const edge *e, int turn, uint64_t seed)
{
    operation suitable[OP_COUNT] = {0};
    int count = 0;
    for (operation which = 0; which < OP_COUNT; which++) {
        if (e->operations & BIT(which))
            suitable[count++] = which;
    }
    return suitable[turn == 0 || count < 2 ? 0 : 1 + random_below(seed, 0, count - 1)];
}

static void run_in_host(int edge_index, int host, int n, bool at_end)
{
    const edge *e = &edges[edge_index];
    int trials = hosts[host].trials[suite.effort];
    /* A processor is slow at the largest size, and takes one end in single precision. */
    bool thin = n > 2000 && suite.effort != EFFORT_GPU;
    for (int number = 0; number < trials && !suite.device_lost && (at_end || !thin); number++) {
        uint64_t seed = random_bits(random_bits(edge_index, n), 2 * number + at_end);
        int32_t type = thin ? ANYLA_F32 : floating_type(number + edge_index + n + 2 * at_end);
        if (e->imaginary != 0)
            type = type_is_single(type) ? ANYLA_C64 : ANYLA_C128;
        int turn = trials >= 2 * FLOATING_TYPES ? number / FLOATING_TYPES : (int)(seed % 2);
        trial t = plain_trial(choose_operation(e, n > 2000 ? 0 : turn, seed), type, n,
                              hosts[host].members);
        vary_presentation(&t, (int)random_below(seed, 1, 5));
        vary_arguments(&t);
        t.kind = t.operation == OP_CHOLESKY ? KIND_DEFINITE : KIND_DOMINANT;
        run_embedded(e, t, at_end);
    }
}

/* Two copies of -0.01 I: the determinant underflows, and the sign alternates with n. */
static void run_small_identity(int32_t type, int n)
{
    trial t = plain_trial(OP_LOG_DETERMINANT, type, n, 2);
    problem p;
    problem_create(&p, &t);
    entry diagonal = type_round(type, -0.01);
    for (int64_t i = 0; i < (int64_t)2 * n * n; i++)
        p.of[ROLE_A].values[i] = i % n == i / n % n ? diagonal : 0;
    double expected = n * log(-creal(diagonal));
    bool done = problem_call(&p);
    for (int64_t member = 0; done && member < 2; member++) {
        entry sign = problem_scalar(&p, ROLE_SIGN, member);
        double value = creal(problem_scalar(&p, ROLE_LOG_MAGNITUDE, member));
        double unit = RATIO_LIMIT * type_epsilon(type);
        EXPECT_OF(&p, member, cabs(sign - (n % 2 ? -1 : 1)) <= unit, "the sign is %g%+gi",
                  creal(sign), cimag(sign));
        EXPECT_OF(&p, member, fabs(value - expected) <= unit * fabs(expected),
                  "the log-magnitude is %.10g, not %.10g", value, expected);
    }
    problem_destroy(&p);
}

/* Each square that Cholesky takes from the diagonal is too small to change it, but their sum is
 * not. The residual's norm would let them all be lost. */
static void run_heavy_diagonal(int32_t type, int n)
{
    trial t = plain_trial(OP_CHOLESKY, type, n, 1);
    problem p;
    problem_create(&p, &t);
    matrix a = problem_matrix(&p, ROLE_A, 0);
    const entry faint = type_round(type, sqrt(type_epsilon(type) / 8));
    for (int64_t i = 0; i < (int64_t)n * n; i++)
        a.values[i] = i % n == i / n ? 1.5 : faint;
    bool is_right = problem_call(&p) && judge(&p);
    for (int64_t i = 0; is_right && i < n; i++) {
        matrix factor = problem_matrix(&p, ROLE_FACTORS, 0);
        long double sum = 0;
        for (int64_t j = 0; j <= i; j++)
            sum += powl(cabsl(*matrix_at(&factor, i, j)), 2);
        double ratio = (double)fabsl(sum / 1.5L - 1) / type_epsilon(type);
        is_right =
            EXPECT(&p, ratio < RATIO_LIMIT, "diagonal entry %" PRId64 " has ratio %.3g", i, ratio);
    }
    problem_destroy(&p);
}

void run_edge_cases(void)
{
    for (int i = 0; i < COUNT_OF(edges); i++) {
        for (int host = 0; host < COUNT_OF(hosts); host++) {
            if (hosts[host].trials[suite.effort] == 0 || suite.device_lost ||
                !check_begin("edge/%s/%s", edges[i].name, hosts[host].name))
                continue;
            for (const int *n = hosts[host].sizes; *n != 0; n++) {
                if (*n == 1 || *n > edges[i].order)
                    run_in_host(i, host, (int)larger(*n, edges[i].order), false);
                if (*n > edges[i].order)
                    run_in_host(i, host, *n, true);
            }
            check_end();
        }
    }
    if (!suite.device_lost && check_begin("edge/small-identity")) {
        static const int sizes[] = {1, 3, 33, 128, 400};
        for (int i = 0; i < COUNT_OF(sizes) * FLOATING_TYPES; i++)
            run_small_identity(floating_type(i), sizes[i / FLOATING_TYPES]);
        check_end();
    }
    if (!suite.device_lost && suite.effort != EFFORT_QUICK && check_begin("edge/heavy-diagonal")) {
        for (int i = 0; i < FLOATING_TYPES; i++)
            run_heavy_diagonal(floating_type(i), 1100);
        check_end();
    }
}
