/* What work on host arrays costs on the test plugin's devices, and which device "auto" gives it. */
#include "exercise.h"
#include "problem.h"
#include "test_plugin.h"

#include <string.h>

enum { N = 256, MATRIX_BYTES = N * N * 8, MIB = 1 << 20 };

static const exercise square = {GEMM, 0, 1, N, N, N, .no_beta = true};
static test_plugin_counts counts;

static void start_counting(void)
{
    anyla_plugin_test_counts();
}

static bool stop_counting(anyla_status status)
{
    counts = anyla_plugin_test_counts();
    CHECK_OK(status);
    return true;
}

static const exercise_hooks counting = {start_counting, stop_counting};

static void work_that_runs_at_once_is_as_right(void)
{
    anyla_context *context = context_given("cuda:0", "piece_bytes=2000,pinned_bytes=3000");
    anyla_plugin_test_set_pace(PACE_AT_ONCE);
    exercise_in_pieces(context, 14);
    for (unsigned variant = 0; variant < 2 * OPERATIONS; variant++)
        problem_try(context, recipe_varied(variant, 29, 6), false);
    anyla_plugin_test_set_pace(PACE_LATE);
    anyla_context_destroy(context);
}

static void each_operand_of_a_product_crosses_once(void)
{
    anyla_context *context = context_given("cuda:0", "piece_bytes=100000");
    for (unsigned variant = 0; variant < 8; variant++) {
        exercise from = square;
        from.no_beta = variant & 1;
        from.layouts[2] = variant & 2 ? ROWS : PADDED;
        from.places[0] = variant & 4 ? DEVICE : HEAP;
        exercise_try(context, from, &counting);
        CHECK_EQUAL(integer_fact(context, "staged_bytes"),
                    (4 - from.no_beta - (from.places[0] == DEVICE)) * MATRIX_BYTES);
        CHECK(counts.jobs >= 4 && counts.most_lanes == 2);
    }
    for (int shared = 0; shared < 2; shared++) {
        exercise from = {GEMM, 0, 400, 8, 8, 8, .no_beta = true};
        from.layouts[shared] = BROADCAST;
        exercise_try(context, from, &counting);
        CHECK_EQUAL(integer_fact(context, "staged_bytes"), (2 * 400 + 1) * 8 * 8 * 8);
        CHECK(counts.jobs >= 4);
    }
    anyla_context_destroy(context);
}

static void a_product_keeps_to_a_cap_that_is_set(void)
{
    anyla_context *context = context_given("cuda:0", "workspace_bytes=300000");
    exercise_try(context, square, NULL);
    CHECK(integer_fact(context, "workspace_bytes") <= 300000);
    CHECK(integer_fact(context, "staged_bytes") > 3 * MATRIX_BYTES);
    CHECK(integer_fact(context, "staged_bytes") <= 8 * MATRIX_BYTES);
    anyla_context_destroy(context);
}

/* It takes matrices of over 256 MiB, and so more arithmetic than a test should do. The device skips
 * it, and the caller's pages are pinned, so that they are never touched. */
static void a_product_borrows_memory_and_gives_it_back(void)
{
    enum { LARGE = 8192 };
    const int64_t bytes = INT64_C(8) * LARGE * LARGE;
    anyla_context *context = context_for("cuda:0");
    double *data = memory_of(context, ANYLA_MEMORY_PINNED, 3 * bytes);
    anyla_array views[3];
    for (int i = 0; i < 3; i++)
        views[i] = anyla_matrix(data + i * bytes / 8, LARGE, LARGE, ANYLA_COLUMN_MAJOR);
    anyla_plugin_test_set_pace(PACE_NEVER);
    int64_t objects = anyla_plugin_test_live_objects();
    CHECK_OK(anyla_gemm(context, NULL, &views[0], &views[1], NULL, &views[2], NULL));
    anyla_plugin_test_set_pace(PACE_LATE);
    CHECK_EQUAL(integer_fact(context, "staged_bytes"), 3 * bytes);
    CHECK_EQUAL(integer_fact(context, "workspace_bytes"), 0);
    CHECK_EQUAL(anyla_plugin_test_live_objects(), objects + 1); /* the pinned buffer */
    CHECK_OK(anyla_free(context, data));
    anyla_context_destroy(context);
}

static void work_larger_than_the_free_memory(void)
{
    anyla_context *context = context_for("cuda:0");
    anyla_plugin_test_set_memory(MIB);
    exercise_try(context, (exercise){GEMM, 0, 1, 2 * N, 2 * N, N, .no_beta = false}, NULL);
    exercise_try(context, (exercise){ADD, 0, 1, N, N, 1, .no_beta = false}, NULL);
    problem_try(context, recipe_in(ANYLA_MEMORY_HOST, LU_FACTOR, 3000, 8), false);
    anyla_plugin_test_set_memory((size_t)1 << 40);
    anyla_context_destroy(context);
}

static void pinned_arrays_go_straight_to_the_device(void)
{
    anyla_context *context = context_given("cuda:0", "pinned_bytes=256");
    exercise from = square;
    for (int i = 0; i < 3; i++) {
        from.places[i] = PINNED;
        from.layouts[i] = PADDED;
    }
    exercise_try(context, from, &counting);
    CHECK_EQUAL(counts.copies, 3);
    anyla_context_destroy(context);
}

static void device_arrays_and_scalars_never_wait(void)
{
    anyla_context *context = context_for("cuda:0");
    for (int variant = 0; variant < 2 * EXERCISES; variant++) {
        exercise from = {variant / 2,
                         0,
                         3,
                         40,
                         4,
                         5,
                         .places = {DEVICE, DEVICE, DEVICE},
                         .scalar_place = variant % 2 ? DEVICE : STACK};
        exercise_try(context, from, &counting);
        CHECK(counts.waits == 0 && counts.copies == 0 && counts.jobs > 0);
    }
    anyla_context_destroy(context);
}

static void contexts_share_an_allowance_of_pinned_memory(void)
{
    enum { CONTEXTS = 12, BYTES = 8 * MIB };
    anyla_context *contexts[CONTEXTS];
    char *from = memory_of(NULL, ANYLA_MEMORY_HOST, BYTES);
    char *to = memory_of(NULL, ANYLA_MEMORY_DEVICE, BYTES);
    memset(from, 1, BYTES);
    for (int round = 0; round < 2; round++) {
        int64_t pinned = 0;
        for (int i = 0; i < CONTEXTS; i++) {
            contexts[i] = context_given("cuda:0", "chunk_bytes=8388608");
            CHECK_OK(anyla_copy_bytes(contexts[i], from, to, BYTES));
            pinned += integer_fact(contexts[i], "pinned_bytes");
        }
        CHECK(integer_fact(contexts[0], "pinned_bytes") == 64 * MIB && pinned <= 256 * MIB);
        for (int i = 0; i < CONTEXTS; i++)
            anyla_context_destroy(contexts[i]);
    }
    CHECK_OK(anyla_free(NULL, from));
    CHECK_OK(anyla_free(NULL, to));
}

static void check_ran_on(anyla_context *context, const char *device)
{
    const char *found = string_fact(context, "device");
    CHECK_THAT(strcmp(found, device) == 0, "it ran on %s, not %s", found, device);
}

static void a_list_of_gpus_shares_host_arrays(void)
{
    anyla_context *context = context_given("cuda:1,0", "piece_bytes=10000");
    check_ran_on(context, "cuda:1,0");
    problem_try(context, recipe_in(ANYLA_MEMORY_HOST, LU_FACTOR, 101, 4), false);
    check_ran_on(context, "cuda:1,0");
    CHECK_EQUAL(integer_fact(context, "staged_bytes"), 101 * (2 * 16 * 8 + 4 * 4 + 4));
    problem_try(context, recipe_in(ANYLA_MEMORY_DEVICE, LU_FACTOR, 101, 4), false);
    check_ran_on(context, "cuda:1");
    exercise_try(context, square, NULL);
    check_ran_on(context, "cuda:1,0");
    CHECK_EQUAL(integer_fact(context, "staged_bytes"), 4 * MATRIX_BYTES);
    anyla_context_destroy(context);
}

/* This case comes first, while no product has run on a GPU. */
static void auto_starts_a_gpu_once_calls_would_have_repaid_it(void)
{
    enum { SIZE = 768 };
    anyla_context *context = context_given("auto", "threads=1,cpu_work=forbid");
    void *data = memory_of(context, ANYLA_MEMORY_PINNED, 2 * 8 * SIZE * SIZE);
    anyla_array a = anyla_matrix((double *)data, SIZE, SIZE, ANYLA_COLUMN_MAJOR);
    anyla_array c = anyla_matrix((double *)data + SIZE * SIZE, SIZE, SIZE, ANYLA_COLUMN_MAJOR);
    anyla_plugin_test_set_flops(30e12);
    anyla_plugin_test_set_pace(PACE_NEVER);
    int calls = 1;
    while (calls < 100 && anyla_gemm(context, NULL, &a, &a, NULL, &c, NULL) != ANYLA_OK)
        calls++;
    CHECK(calls > 1 && calls < 100);
    CHECK_OK(anyla_gemm(context, NULL, &a, &a, NULL, &c, NULL));
    anyla_plugin_test_set_pace(PACE_LATE);
    anyla_plugin_test_set_flops(1e6);
    CHECK_OK(anyla_free(context, data));
    anyla_context_destroy(context);
}

static void auto_weighs_the_work_against_the_copies(void)
{
    const exercise large = {GEMM, 0, 1, 400, 400, 400, .no_beta = true};
    anyla_context *named = context_for("cuda:0");
    anyla_context *context = context_given("auto", "threads=1");
    anyla_context *strict = context_given("auto", "threads=1,implicit_copies=forbid");
    exercise_try(named, square, NULL); /* so that the kernels are loaded */
    anyla_plugin_test_set_flops(30e12);
    const struct {
        anyla_context *context;
        exercise from;
        const char *device;
    } choices[] = {
        {context, large, "cuda:0"},
        {strict, large, "cpu"},
        {context, {GEMM, 0, 1, 40, 40, 40, .no_beta = true}, "cpu"},
        {context, {GEMM, 0, 5000, 4, 4, 4, .no_beta = true}, "cpu"},
        {context, {GEMV, 0, 1, 400, 1, 400, .no_beta = true}, "cpu"},
        {context, {ADD, 0, 1, 400, 400, 1, .no_beta = true}, "cpu"},
        {context, {ADD, 0, 1, 400, 400, 1, .places = {PINNED, PINNED, PINNED}}, "cuda:0"}};
    for (int i = 0; i < COUNT_OF(choices); i++) {
        exercise_try(choices[i].context, choices[i].from, NULL);
        check_ran_on(choices[i].context, choices[i].device);
    }
    for (int as_lists = 0; as_lists < 2; as_lists++) {
        problem_try(context, recipe_in(ANYLA_MEMORY_HOST, LU_FACTOR, 8, 200), as_lists);
        check_ran_on(context, "cuda:0");
    }
    /* A card whose double precision is slower than the CPU's, but not its single. */
    anyla_plugin_test_set_flops(6e9);
    for (int32_t type = ANYLA_F32; type <= ANYLA_F64; type++) {
        exercise from = large;
        from.type = type;
        exercise_try(context, from, NULL);
        check_ran_on(context, type == ANYLA_F32 ? "cuda:0" : "cpu");
    }
    anyla_plugin_test_set_flops(1e6);
    anyla_context_destroy(named);
    anyla_context_destroy(context);
    anyla_context_destroy(strict);
}

static void auto_leaves_a_full_gpu_alone(void)
{
    anyla_plugin_test_set_flops(30e12);
    for (int is_full = 0; is_full < 2; is_full++) {
        anyla_context *context = context_given("auto", "threads=1");
        anyla_plugin_test_set_memory(is_full ? 1 << 20 : (size_t)1 << 40);
        exercise_try(context, (exercise){GEMM, 0, 1, 400, 400, 400, .no_beta = true}, NULL);
        check_ran_on(context, is_full ? "cpu" : "cuda:0");
        problem_try(context, recipe_in(ANYLA_MEMORY_HOST, LU_FACTOR, 8, 200), false);
        check_ran_on(context, is_full ? "cpu" : "cuda:0");
        anyla_context_destroy(context);
    }
    anyla_plugin_test_set_memory((size_t)1 << 40);
    anyla_plugin_test_set_flops(1e6);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {
        CHECK_CASE(auto_starts_a_gpu_once_calls_would_have_repaid_it),
        CHECK_CASE(work_that_runs_at_once_is_as_right),
        CHECK_CASE(each_operand_of_a_product_crosses_once),
        CHECK_CASE(a_product_keeps_to_a_cap_that_is_set),
        CHECK_CASE(work_larger_than_the_free_memory),
        CHECK_CASE(pinned_arrays_go_straight_to_the_device),
        CHECK_CASE(device_arrays_and_scalars_never_wait),
        CHECK_CASE(contexts_share_an_allowance_of_pinned_memory),
        CHECK_CASE(a_list_of_gpus_shares_host_arrays),
        CHECK_CASE(auto_weighs_the_work_against_the_copies),
        CHECK_CASE(auto_leaves_a_full_gpu_alone),
        CHECK_CASE(a_product_borrows_memory_and_gives_it_back)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
