/* Counts and offsets beyond the limits of a grid's dimensions and of 32-bit arithmetic. */
#include "judge.h"
#include "memory.h"
#include "suite.h"
#include "variety.h"

static void many_members(void)
{
    for (operation which = 0; which < OP_COUNT; which++) {
        trial t = plain_trial(which, floating_type(which), 3, 65537);
        t.rhs_count = 1;
        run_trial(&t);
    }
}

static void many_members_of_33(void)
{
    trial t = plain_trial(OP_FACTOR_AND_SOLVE, ANYLA_F32, 33, 65537);
    t.rhs_count = 1;
    t.omitted = BIT(ROLE_FACTORS) | BIT(ROLE_RCOND);
    run_trial(&t);
}

static void many_right_hand_sides(void)
{
    static const int shapes[][2] = {{3, 1025}, {2, 524281}, {40, 2051}, {150, 1025}};
    for (operation which = 0; which < OP_COUNT; which++) {
        for (int i = 0; i < COUNT_OF(shapes) && operation_has_rhs(which); i++) {
            if (suite.effort == EFFORT_QUICK && i > 0)
                break;
            trial t = plain_trial(which, floating_type(which + i), shapes[i][0], i == 0 ? 3 : 1);
            t.rhs_count = shapes[i][1];
            t.layout = (layout)((which + i) % 2);
            run_trial(&t);
        }
    }
}

/* More members than a GPU has multiprocessors, which changes how medium sizes are cut up. */
static void crowded(void)
{
    static const int sizes[] = {90, 121, 175};
    for (int i = 0; i < OP_COUNT * FLOATING_TYPES && !suite.device_lost; i++) {
        operation which = (operation)(i / FLOATING_TYPES);
        for (int j = 0; j < (which == OP_LU ? 6 : 1); j++) {
            trial t = plain_trial(which, floating_type(i), sizes[(i + j) % COUNT_OF(sizes)], 1);
            vary_presentation(&t, which == OP_LU ? j / 3 + j % 2 * LAYOUT_COUNT : i % 5);
            vary_arguments(&t);
            vary_kind(&t);
            t.extent = (extent){1, {201}};
            t.rhs_count = 1 + i % 3 * 10;
            t.residence = RESIDENCE_DEVICE;
            t.with_failure = true;
            run_trial(&t);
        }
    }
}

static void run_interleaved(trial t, int turn, int64_t count)
{
    t.seed = random_bits(t.seed, turn);
    t.layout = LAYOUT_INTERLEAVED;
    t.extent = (extent){1, {count}};
    t.in_place = turn % 2 == 0;
    t.conjugate = turn % 3 == 0;
    t.with_failure = t.rows == t.columns;
    vary_arguments(&t);
    vary_kind(&t);
    run_trial(&t);
}

/* So many that each of a GPU's blocks takes several groups, some one more than others, and the last
 * group is not full. */
static void interleaved_crowds(void)
{
    static const int shapes[][2] = {{14, 14}, {15, 15}, {17, 17}, {20, 20}, {21, 21},
                                    {23, 23}, {3, 19},  {25, 25}, {28, 28}, {29, 29},
                                    {32, 32}, {30, 7},  {9, 31},  {27, 27}};
    for (int i = 0; i < 2 * COUNT_OF(shapes) && !suite.device_lost; i++) {
        trial t = plain_trial(OP_LU, i % 2 ? ANYLA_F64 : ANYLA_F32, shapes[i / 2][0], 1);
        t.columns = shapes[i / 2][1];
        t.no_pivoting = i / 2 == COUNT_OF(shapes) - 1;
        run_interleaved(t, i / 2, (i % 2 ? 8501 : 17001) + i);
    }
}

/* Those that a GPU packs first, in one piece and in several. */
static void interleaved_larger(void)
{
    static const int sizes[] = {33, 50, 125};
    for (int i = 0; i < OP_COUNT * FLOATING_TYPES && !suite.device_lost; i++) {
        for (int j = 0; j < (suite.effort == EFFORT_GPU ? COUNT_OF(sizes) : 1); j++) {
            trial t = plain_trial((operation)(i / FLOATING_TYPES), floating_type(i), sizes[j], 1);
            t.columns -= t.operation == OP_LU ? 11 * (i % 3 - 1) : 0;
            t.rhs_count = (i + j) % 2 ? 9 : 2;
            t.cramped = i % 5 == 0;
            run_interleaved(t, i + j, sizes[j] < 100 ? 41 : 9);
        }
    }
}

/* Panels that take more and more of a GPU's cluster of blocks, and then more than one can hold. */
static void tall_panels(void)
{
    static const int heights[] = {4000, 9000, 20000, 40000};
    for (int i = 0; i < COUNT_OF(heights) * FLOATING_TYPES && !suite.device_lost; i++) {
        for (int turn = 0; turn < 2; turn++) {
            trial t = plain_trial(OP_LU, floating_type(i), heights[i / FLOATING_TYPES], 2);
            t.columns = 37;
            t.layout = turn == 0 ? LAYOUT_COLUMN : LAYOUT_ROW;
            t.kind = turn == 0 ? KIND_RANDOM : KIND_TIES;
            t.in_place = turn == 0;
            run_trial(&t);
        }
    }
}

/* Enough members that a GPU halves them, and halves so large that cuBLAS takes their products. */
static void halved_cholesky(void)
{
    for (int i = 0; i < FLOATING_TYPES && !suite.device_lost; i++) {
        trial t = plain_trial(OP_CHOLESKY, floating_type(i), 2200, 3);
        t.triangle = i % 3 ? ANYLA_LOWER : ANYLA_UPPER;
        run_trial(&t);
    }
}

/* Three members, or the columns of each, lie so far apart that the last is past 2^31 elements. */
static void far_apart(void)
{
    static const int sizes[] = {2, 8, 33, 100, 200};
    for (operation which = 0; which < OP_COUNT; which++) {
        for (int i = 0; i < 2 * COUNT_OF(sizes); i++) {
            trial t = plain_trial(which, ANYLA_F32, sizes[i / 2], 3);
            t.spread = i % 2 ? SPREAD_COLUMNS : SPREAD_MEMBERS;
            t.in_place = true;
            run_trial(&t);
        }
    }
    trial t = plain_trial(OP_FACTOR_AND_SOLVE, ANYLA_F32, 5, 1025);
    t.spread = SPREAD_MEMBERS;
    t.in_place = true;
    run_trial(&t);
    memory_release_all();
}

/* Fills `bytes` of device memory with copies of the `period` bytes at its start. */
static bool fill_by_doubling(char *data, int64_t period, int64_t bytes)
{
    for (int64_t filled = period; filled < bytes; filled *= 2) {
        if (!suite_call(anyla_copy_bytes(suite.context, data, data + filled,
                                         smaller(filled, bytes - filled))))
            return false;
    }
    return true;
}

/* Reads the last members of a contiguous device array into the role's batch. */
static bool fetch_tail(problem *p, role which, const char *data, int64_t count)
{
    const batch *stack = &p->of[which];
    int64_t elements = stack->count * stack->rows * stack->columns;
    char *host = memory_get(which, USE_IMAGE_AFTER, 4 * elements, false);
    const char *tail = data + 4 * (count * stack->rows * stack->columns - elements);
    if (!host || !suite_call(anyla_copy_bytes(suite.context, tail, host, 4 * elements)) ||
        !suite_call(anyla_wait(suite.context)))
        return false;
    for (int64_t i = 0; i < elements; i++)
        stack->values[i] =
            stack->type == ANYLA_I32 ? (double)((int32_t *)host)[i] : (double)((float *)host)[i];
    return true;
}

/* Factors copies of the problem's members that fill more than 2^31 elements, and judges the last.
 */
static void factor_full_batch(problem *p)
{
    int64_t n = p->trial.rows;
    int64_t period = p->of[ROLE_A].count;
    int64_t count = ((INT64_C(1) << 31) / (n * n * period) + 2) * period;
    char *a = memory_get(ROLE_A, USE_SPARSE, 4 * count * n * n, false);
    char *pivots = memory_get(ROLE_PIVOTS, USE_SPARSE, 4 * count * n, false);
    char *info = memory_get(ROLE_INFO, USE_SPARSE, 4 * count, false);
    float *host = (float *)memory_get(ROLE_A, USE_IMAGE_BEFORE, 4 * period * n * n, false);
    if (!a || !pivots || !info || !host)
        return;
    for (int64_t i = 0; i < period * n * n; i++)
        host[i] = (float)creal(p->of[ROLE_A].values[i]);

    anyla_array a_view = anyla_matrices((float *)a, count, n, n, ANYLA_COLUMN_MAJOR);
    anyla_array pivots_view = anyla_vectors((int32_t *)pivots, count, n);
    anyla_array info_view = anyla_vector((int32_t *)info, count);
    if (suite_call(anyla_copy_bytes(suite.context, host, a, 4 * period * n * n)) &&
        fill_by_doubling(a, 4 * period * n * n, 4 * count * n * n) &&
        suite_call(
            anyla_lu_factor(suite.context, &a_view, &a_view, &pivots_view, &info_view, NULL)) &&
        fetch_tail(p, ROLE_FACTORS, a, count) && fetch_tail(p, ROLE_PIVOTS, pivots, count) &&
        fetch_tail(p, ROLE_INFO, info, count))
        judge(p);
}

static void full_batch(void)
{
    static const int sizes[] = {4, 33, 100, 200};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        trial t = plain_trial(OP_LU, ANYLA_F32, sizes[i], 7);
        t.with_failure = true;
        problem p;
        problem_create(&p, &t);
        if (problem_call(&p))
            factor_full_batch(&p);
        problem_destroy(&p);
    }
    memory_release_all();
}

void run_large_problems(void)
{
    static const struct {
        const char *name;
        void (*run)(void);
        effort least;
    } cases[] = {{"many-right-hand-sides", many_right_hand_sides, EFFORT_QUICK},
                 {"many-members", many_members, EFFORT_CPU},
                 {"many-members-of-33", many_members_of_33, EFFORT_CPU},
                 {"crowded", crowded, EFFORT_GPU},
                 {"interleaved-crowds", interleaved_crowds, EFFORT_GPU},
                 {"interleaved-larger", interleaved_larger, EFFORT_QUICK},
                 {"tall-panels", tall_panels, EFFORT_CPU},
                 {"halved-cholesky", halved_cholesky, EFFORT_GPU},
                 {"far-apart", far_apart, EFFORT_CPU},
                 {"full-batch", full_batch, EFFORT_GPU}};
    for (int i = 0; i < COUNT_OF(cases) && !suite.device_lost; i++) {
        if (suite.effort >= cases[i].least && check_begin("large/%s", cases[i].name)) {
            cases[i].run();
            check_end();
        }
    }
}
