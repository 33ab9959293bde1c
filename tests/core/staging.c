/* How operands get to the test plugin's devices, and at what cost in copies, waits and memory. */
#include "problem.h"
#include "test_plugin.h"

static void operands_in_any_mix_of_memory(void)
{
    anyla_context *context = context_for("cuda:1");
    for (unsigned variant = 0; variant < 24 * OPERATIONS; variant++)
        problem_try(context, recipe_varied(variant, 5, 4), false);
    anyla_context_destroy(context);
}

static void chunks_may_end_anywhere_in_a_member(void)
{
    anyla_context *context = context_with("cuda:0", "pinned_bytes", "300");
    for (int variant = 0; variant < 4 * OPERATIONS; variant++) {
        recipe from = recipe_in(ANYLA_MEMORY_HOST, variant % OPERATIONS, 3, 7);
        from.type = ANYLA_F32 + variant % 4;
        from.row_major = variant % 3 == 0;
        from.padding = variant % 5 % 2;
        problem_try(context, from, false);
    }
    CHECK(integer_fact(context, "pinned_bytes") <= 300);
    anyla_context_destroy(context);
}

/* Runs a problem, and says what the call itself asked of the plugin. */
static test_plugin_counts counts_of(anyla_context *context, recipe from, bool as_lists)
{
    problem *task = problem_create(context, from);
    anyla_plugin_test_counts();
    CHECK_OK(as_lists ? problem_run_lists(task, context) : problem_run(task, context));
    test_plugin_counts counts = anyla_plugin_test_counts();
    problem_check(task);
    problem_destroy(task);
    return counts;
}

static void a_batch_beyond_the_cap_runs_in_pieces(void)
{
    enum { N = TEST_PLUGIN_WORKSPACE_ROWS + 1 };
    for (anyla_memory kind = ANYLA_MEMORY_HOST; kind <= ANYLA_MEMORY_DEVICE; kind++) {
        anyla_context *context = context_with("cuda:0", "workspace_bytes", "200000");
        test_plugin_counts counts = counts_of(context, recipe_in(kind, SOLVE, 83, N), false);
        CHECK(counts.jobs > 3 && counts.jobs < 83);
        CHECK_EQUAL(counts.members_factored, 83);
        CHECK(integer_fact(context, "workspace_bytes") <= 200000);
        anyla_context_destroy(context);
    }
}

static void one_member_may_pass_the_cap_for_a_while(void)
{
    anyla_context *context = context_with("cuda:0", "workspace_bytes", "4096");
    CHECK_EQUAL(counts_of(context, recipe_in(ANYLA_MEMORY_HOST, INVERSE, 3, 40), false).jobs, 3);
    CHECK(integer_fact(context, "workspace_bytes") > 4096);
    problem_try(context, recipe_in(ANYLA_MEMORY_HOST, INVERSE, 3, 2), false);
    CHECK(integer_fact(context, "workspace_bytes") <= 4096);
    anyla_context_destroy(context);
}

static void only_host_operands_are_copied_and_each_once(void)
{
    anyla_context *context = context_for("cuda:0");
    recipe from = recipe_in(ANYLA_MEMORY_HOST, LU_FACTOR, 10, 4);
    problem_try(context, from, false);
    CHECK_EQUAL(integer_fact(context, "staged_bytes"), 10 * (2 * 16 * 8 + 4 * 4 + 4));
    from = recipe_in(ANYLA_MEMORY_DEVICE, LU_FACTOR, 10, 4);
    problem_try(context, from, false);
    CHECK_EQUAL(integer_fact(context, "staged_bytes"), 0);
    from.kinds[INFO] = ANYLA_MEMORY_PINNED;
    problem_try(context, from, false);
    CHECK_EQUAL(integer_fact(context, "staged_bytes"), 10 * 4);
    anyla_context_destroy(context);
}

static void device_calls_never_wait_and_allocate_only_at_first(void)
{
    anyla_context *context = context_for("cuda:0");
    for (int operation = 0; operation < OPERATIONS; operation++) {
        for (int form = 0; form < 5; form++) {
            recipe from = recipe_in(ANYLA_MEMORY_DEVICE, operation, 50, 40);
            from.mixed = form >= 3;
            from.table_kind = form % 2 ? ANYLA_MEMORY_HOST : ANYLA_MEMORY_DEVICE;
            CHECK_EQUAL(counts_of(context, from, form > 0).waits, 0);
            test_plugin_counts again = counts_of(context, from, form > 0);
            CHECK_EQUAL(again.allocations, 0);
            CHECK(from.mixed ? again.most_lanes > 1 : again.jobs == 1);
        }
    }
    anyla_context_destroy(context);
}

static void members_of_one_size_make_one_job_and_the_largest_go_first(void)
{
    anyla_context *context = context_for("cuda:0");
    recipe from = recipe_in(ANYLA_MEMORY_DEVICE, CHOLESKY_LOWER, 110, 10);
    from.mixed = true;
    test_plugin_counts counts = counts_of(context, from, true);
    CHECK_EQUAL(counts.jobs, 11);
    CHECK(counts.latest_job.rows == 1 && counts.latest_job.count == 10);
    anyla_context_destroy(context);
}

static void a_broadcast_matrix_is_factored_once(void)
{
    enum { COUNT = 9 };
    const double a[] = {0, 2, 4, 0};
    double x[COUNT][2];
    int32_t info = -1;
    for (int i = 0; i < COUNT; i++)
        x[i][0] = x[i][1] = 4 * i;
    anyla_array a_view = anyla_matrix(a, 2, 2, ANYLA_ROW_MAJOR);
    anyla_array x_view = anyla_matrices(x[0], COUNT, 2, 1, ANYLA_ROW_MAJOR);
    anyla_array info_view = anyla_scalar(&info);
    anyla_context *context = context_for("cuda:0");
    anyla_plugin_test_counts();
    CHECK_OK(anyla_solve(context, &a_view, &x_view, &x_view, &info_view, NULL));
    CHECK_EQUAL(anyla_plugin_test_counts().members_factored, 1);
    CHECK_EQUAL(info, 0);
    for (int i = 0; i < COUNT; i++)
        CHECK(x[i][0] == i && x[i][1] == 2 * i);
    anyla_context_destroy(context);
}

static void shared_factors_cross_once_and_serve_whole_pieces(void)
{
    enum { N = 20, COUNT = 301 };
    static double lu[N][N];
    static double x[COUNT][N];
    int32_t pivots[N];
    for (int i = 0; i < N; i++) {
        lu[i][i] = 2;
        pivots[i] = i + 1;
    }
    anyla_array lu_view = anyla_matrix(lu[0], N, N, ANYLA_ROW_MAJOR);
    anyla_array pivots_view = anyla_vector(pivots, N);
    anyla_context *context = context_given("cuda:0", "piece_bytes=8000");
    for (anyla_order order = ANYLA_COLUMN_MAJOR; order <= ANYLA_INTERLEAVED; order++) {
        for (int i = 0; i < COUNT * N; i++)
            x[i / N][i % N] = 2 * i;
        anyla_array x_view = anyla_matrices(x[0], COUNT, N, 1, order);
        anyla_plugin_test_counts();
        CHECK_OK(anyla_lu_solve(context, ANYLA_NO_TRANSPOSE, &lu_view, &pivots_view, &x_view,
                                &x_view, NULL));
        test_plugin_counts counts = anyla_plugin_test_counts();
        CHECK(counts.jobs > 3 && counts.first_job.count == 1 && counts.first_job.rhs_count > 1);
        CHECK_EQUAL(integer_fact(context, "staged_bytes"),
                    sizeof lu + sizeof pivots + 2 * sizeof x);
        for (int i = 0; i < COUNT * N; i++)
            CHECK(x[i / N][i % N] == i);
    }
    anyla_context_destroy(context);
}

static void an_array_of_which_only_half_is_pinned(void)
{
    anyla_context *context = context_for("cuda:0");
    problem *task = problem_create(context, recipe_in(ANYLA_MEMORY_HOST, INVERSE, 6, 5));
    for (int half = 0; half < 2; half++) {
        int64_t bytes = task->operands[A].bytes / 2;
        anyla_plugin_test_host_register(task->operands[A].data + half * bytes, (size_t)bytes);
        problem_restore(task);
        CHECK_OK(problem_run(task, context));
        problem_check(task);
        anyla_plugin_test_host_unregister(task->operands[A].data + half * bytes);
    }
    problem_destroy(task);
    anyla_context_destroy(context);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {
        CHECK_CASE(operands_in_any_mix_of_memory),
        CHECK_CASE(chunks_may_end_anywhere_in_a_member),
        CHECK_CASE(a_batch_beyond_the_cap_runs_in_pieces),
        CHECK_CASE(one_member_may_pass_the_cap_for_a_while),
        CHECK_CASE(only_host_operands_are_copied_and_each_once),
        CHECK_CASE(device_calls_never_wait_and_allocate_only_at_first),
        CHECK_CASE(members_of_one_size_make_one_job_and_the_largest_go_first),
        CHECK_CASE(a_broadcast_matrix_is_factored_once),
        CHECK_CASE(shared_factors_cross_once_and_serve_whole_pieces),
        CHECK_CASE(an_array_of_which_only_half_is_pinned)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
