/* Every call into the back end, and every allocation of the library's own, fails in its turn. Each
 * failure must be reported, leak nothing, and leave the context fit for use. */
#include "exercise.h"
#include "problem.h"
#include "test_plugin.h"

#ifndef ANYLA_SANITIZED
#include "failing_heap.h"
#endif

/* Arms the `calls`-th from now, or none for 0, and says whether the one armed before has failed. */
typedef bool fail_call(int64_t calls);

/* Returns whether the call got as far as the failure. */
static bool survives(const problem *task, const char *device, fail_call *arm, int64_t turn,
                     bool as_lists)
{
    anyla_status (*run)(const problem *, anyla_context *) =
        as_lists ? problem_run_lists : problem_run;
    anyla_context *context = NULL;
    anyla_options *options = options_with("workspace_bytes", "60000");
    problem_restore(task);
    int64_t objects = anyla_plugin_test_live_objects();
    arm(turn);
    anyla_status status = anyla_context_create(&context, device, options);
    if (status == ANYLA_OK)
        status = run(task, context);
    bool failed = arm(0);
    CHECK_THAT(failed == (status != ANYLA_OK), "failure %lld gave the status %d", (long long)turn,
               status);
    if (failed && arm == anyla_plugin_test_fail_call)
        CHECK_CONTAINS(anyla_error_message(), "injected failure");
    else if (failed)
        CHECK_FAILS(status, ANYLA_ERROR_OUT_OF_MEMORY, "memory");
    if (context) {
        problem_restore(task);
        CHECK_OK(run(task, context));
        problem_check(task);
    }
    anyla_context_destroy(context);
    anyla_options_destroy(options);
    CHECK_EQUAL(anyla_plugin_test_live_objects(), objects);
    return failed;
}

static void fail_each_in_turn(const char *device, anyla_memory kind, fail_call *arm)
{
    anyla_context *owner = context_for(device);
    for (int form = 0; form < 3; form++) {
        recipe from = recipe_in(kind, FACTOR_AND_SOLVE, 7, TEST_PLUGIN_WORKSPACE_ROWS + 3);
        from.mixed = form == 2;
        problem *task = problem_create(owner, from);
        int64_t turn = 1;
        while (survives(task, device, arm, turn, form > 0))
            turn++;
        CHECK(turn > 1);
        problem_destroy(task);
    }
    anyla_context_destroy(owner);
}

static void the_back_end_fails_under_an_operation(void)
{
    fail_each_in_turn("cuda:0", ANYLA_MEMORY_HOST, anyla_plugin_test_fail_call);
    fail_each_in_turn("cuda:0", ANYLA_MEMORY_DEVICE, anyla_plugin_test_fail_call);
    fail_each_in_turn("auto", ANYLA_MEMORY_MANAGED, anyla_plugin_test_fail_call);
}

static int64_t next_turn;

static void arm_next_turn(void)
{
    anyla_plugin_test_fail_call(++next_turn);
}

static bool ran_to_the_end(anyla_status status)
{
    bool failed = anyla_plugin_test_fail_call(0);
    if (CHECK(failed == (status != ANYLA_OK)) && failed)
        CHECK_CONTAINS(anyla_error_message(), "injected failure");
    return !failed;
}

static void the_back_end_fails_under_work_in_pieces(void)
{
    static const int operations[] = {GEMM, AXPBY, NORM};
    static const exercise_hooks failing = {arm_next_turn, ran_to_the_end};
    int64_t objects = anyla_plugin_test_live_objects();
    for (int variant = 0; variant < 2 * COUNT_OF(operations); variant++) {
        anyla_context *context =
            context_given(variant % 2 ? "cuda:0,1" : "cuda:0", "piece_bytes=2000");
        next_turn = 0;
        exercise_try(context,
                     (exercise){operations[variant / 2], 0, 1, 12, 24, 40, .no_beta = false},
                     &failing);
        CHECK(next_turn > 20);
        anyla_context_destroy(context);
    }
    CHECK_EQUAL(anyla_plugin_test_live_objects(), objects);
}

static void fail_each_allocation_step(fail_call *arm)
{
    anyla_context *context = context_for("cuda:0");
    int64_t objects = anyla_plugin_test_live_objects();
    bool failed = true;
    for (int64_t turn = 1; failed; turn++) {
        void *data = NULL;
        arm(turn);
        anyla_status status = anyla_allocate(context, ANYLA_MEMORY_DEVICE, 64, &data);
        CHECK((status == ANYLA_OK) == (data != NULL));
        if (data)
            status = anyla_free(context, data);
        failed = arm(0);
        CHECK(failed == (status != ANYLA_OK));
        if (data && failed)
            CHECK_OK(anyla_free(context, data));
        CHECK_EQUAL(anyla_plugin_test_live_objects(), objects);
    }
    anyla_context_destroy(context);
}

static void the_back_end_fails_under_an_allocation(void)
{
    fail_each_allocation_step(anyla_plugin_test_fail_call);
}

static void the_heap_fails(void)
{
#ifdef ANYLA_SANITIZED
    check_skip("a sanitizer has its own heap");
#else
    fail_each_in_turn("cpu", ANYLA_MEMORY_HOST, failing_heap_fail_call);
    fail_each_in_turn("cuda:0", ANYLA_MEMORY_DEVICE, failing_heap_fail_call);
    fail_each_allocation_step(failing_heap_fail_call);
    CHECK_EQUAL(failing_heap_live_blocks(), 0);
#endif
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(the_back_end_fails_under_an_operation),
                                       CHECK_CASE(the_back_end_fails_under_an_allocation),
                                       CHECK_CASE(the_back_end_fails_under_work_in_pieces),
                                       CHECK_CASE(the_heap_fails)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
