/* Which of the test plugin's devices runs a call, and which memory is refused. */
#include "problem.h"
#include "test_plugin.h"

static void auto_follows_the_data(void)
{
    static const char *const devices[] = {[ANYLA_MEMORY_HOST] = "cpu",
                                          [ANYLA_MEMORY_PINNED] = "cpu",
                                          [ANYLA_MEMORY_MANAGED] = "cuda:0",
                                          [ANYLA_MEMORY_DEVICE] = "cuda:1"};
    anyla_context *context = context_for("auto");
    anyla_context *second = context_for("cuda:1");
    CHECK_CONTAINS(string_fact(context, "device"), "auto");
    for (int turn = 0; turn < 8; turn++) {
        recipe from = recipe_in(ANYLA_MEMORY_HOST, SOLVE, 3, 4);
        from.kinds[B] = ANYLA_MEMORY_HOST + turn % 4;
        problem *task = problem_create(second, from);
        CHECK_OK(turn < 4 ? problem_run(task, context) : problem_run_lists(task, context));
        CHECK_CONTAINS(string_fact(context, "device"), devices[from.kinds[B]]);
        problem_check(task);
        problem_destroy(task);
    }
    anyla_context_destroy(context);
    anyla_context_destroy(second);
}

static void cuda_is_the_current_gpu(void)
{
    anyla_plugin_test_set_device(1);
    anyla_context *context = context_for("cuda");
    anyla_plugin_test_set_device(0);
    problem_try(context, recipe_in(ANYLA_MEMORY_HOST, SOLVE, 3, 4), false);
    CHECK_CONTAINS(string_fact(context, "device"), "cuda:1");
    anyla_context_destroy(context);
}

static void check_both_forms_refused(const problem *task, anyla_context *context, const char *words)
{
    CHECK_REFUSED(problem_run(task, context), words);
    CHECK_REFUSED(problem_run_lists(task, context), words);
    problem_check_untouched(task);
}

static void memory_of_the_wrong_device(void)
{
    anyla_context *cpu = context_for("cpu");
    anyla_context *first = context_for("cuda:0");
    anyla_context *second = context_for("cuda:1");
    anyla_context *any = context_for("auto");
    problem *task = problem_create(second, recipe_in(ANYLA_MEMORY_DEVICE, SOLVE, 3, 4));
    check_both_forms_refused(task, cpu,
                             "is device memory of cuda:1, but the context is for the CPU");
    check_both_forms_refused(task, first, "another GPU, cuda:1, but the context is for cuda:0");
    CHECK_OK(anyla_context_set_stream(any, anyla_plugin_test_stream(0)));
    check_both_forms_refused(task, any, "the context is bound by its stream to cuda:0");
    CHECK_OK(anyla_context_set_stream(any, NULL));

    CHECK_OK(anyla_free(second, task->operands[INFO].data));
    task->operands[INFO].data = memory_of(first, ANYLA_MEMORY_DEVICE, task->operands[INFO].bytes);
    CHECK_REFUSED(problem_run(task, any), "'info' is memory of another GPU, cuda:0, than 'a'");
    CHECK_REFUSED(problem_run_lists(task, any), "keep the device arrays of a call on one GPU");

    CHECK_REFUSED(anyla_context_set_stream(cpu, anyla_plugin_test_stream(0)), "has no stream");
    CHECK_REFUSED(anyla_context_set_stream(first, anyla_plugin_test_stream(1)),
                  "'stream' belongs to cuda:1");
    problem_destroy(task);
    anyla_context *contexts[] = {cpu, first, second, any};
    for (int i = 0; i < COUNT_OF(contexts); i++)
        anyla_context_destroy(contexts[i]);
}

static void views_that_do_not_fit_their_memory(void)
{
    double *data = memory_of(NULL, ANYLA_MEMORY_DEVICE, 8 * sizeof *data);
    double results[6] = {0};
    anyla_array out = anyla_vector(results, 2);
    anyla_array a = anyla_matrices(data + 1, 2, 2, 2, ANYLA_ROW_MAJOR);
    CHECK_REFUSED(anyla_determinant(NULL, &a, &out, NULL),
                  "of 64 bytes, which is too short: it reaches 8 bytes past the end");
    a.strides[0] = -4;
    CHECK_REFUSED(anyla_determinant(NULL, &a, &out, NULL), "24 bytes before the start");
    a = anyla_matrices(data, 2, 2, 2, ANYLA_ROW_MAJOR);
    a.memory = ANYLA_MEMORY_HOST;
    CHECK_REFUSED(anyla_determinant(NULL, &a, &out, NULL), "'a' is claimed to be host memory");
    a = anyla_array_matrices(data + 1, ANYLA_C128, 2, 1, 1, ANYLA_ROW_MAJOR);
    out.type = ANYLA_C128;
    CHECK_REFUSED(anyla_determinant(NULL, &a, &out, NULL), "is misaligned for a GPU");
    CHECK(results[0] == 0 && results[1] == 0);
    CHECK_OK(anyla_free(NULL, data));
}

static void lists_that_do_not_fit_their_memory(void)
{
    double *data = memory_of(NULL, ANYLA_MEMORY_DEVICE, 8 * sizeof *data);
    double results[6] = {0};
    anyla_array out = anyla_vector(results, 2);
    double *table[] = {data, data + 5};
    anyla_list a = anyla_pointers(table, 2, 2, 2, 0, ANYLA_ROW_MAJOR);
    CHECK_REFUSED(anyla_list_determinant(NULL, &a, &out, NULL), "8 bytes past the end");
    CHECK_CONTAINS(anyla_error_message(), "(member 1,");
    table[1] = results + 2;
    CHECK_REFUSED(anyla_list_determinant(NULL, &a, &out, NULL), "both on the host and on a GPU");
    a.member_rows = (int32_t *)data;
    CHECK_REFUSED(anyla_list_determinant(NULL, &a, &out, NULL), "keep them on the host");
    a = anyla_list_make(data + 7, ANYLA_F64, 2, 1, 1, 0, ANYLA_ROW_MAJOR);
    CHECK_REFUSED(anyla_list_determinant(NULL, &a, &out, NULL), "'a' overruns");
    table[1] = data + 3;
    a = anyla_list_make(table, out.type = ANYLA_C128, 2, 1, 1, 0, ANYLA_ROW_MAJOR);
    CHECK_REFUSED(anyla_list_determinant(NULL, &a, &out, NULL), "is misaligned for a GPU");
    CHECK(results[0] == 0 && results[1] == 0);
    CHECK_OK(anyla_free(NULL, data));
}

static void a_capture_takes_only_calls_that_need_no_wait(void)
{
    anyla_context *context = context_for("cuda:0");
    for (anyla_memory kind = ANYLA_MEMORY_HOST; kind <= ANYLA_MEMORY_DEVICE; kind++) {
        recipe from = recipe_in(ANYLA_MEMORY_DEVICE, SOLVE, 3, 4);
        from.kinds[INFO] = kind;
        problem *task = problem_create(context, from);
        anyla_plugin_test_set_capturing(true);
        anyla_status status = problem_run(task, context);
        anyla_plugin_test_set_capturing(false);
        if (kind == ANYLA_MEMORY_DEVICE && CHECK_OK(status))
            problem_check(task);
        else if (CHECK_REFUSED(status, "being captured"))
            problem_check_untouched(task);
        problem_destroy(task);
    }
    anyla_context_destroy(context);
}

static void a_reset_is_reported_once(void)
{
    for (int named = 0; named < 2; named++) {
        anyla_context *context = context_for(named ? "cuda:0" : "auto");
        problem *task = problem_create(context, recipe_in(ANYLA_MEMORY_DEVICE, SOLVE, 3, 40));
        CHECK_OK(problem_run(task, context));
        anyla_plugin_test_reset();
        CHECK_FAILS(problem_run(task, context), ANYLA_ERROR_DEVICE, "cuda:0 was reset");
        problem_destroy(task);
        problem_try(context, recipe_in(ANYLA_MEMORY_DEVICE, SOLVE, 3, 40), false);
        anyla_plugin_test_reset();
        anyla_context_destroy(context);
    }
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(auto_follows_the_data),
                                       CHECK_CASE(cuda_is_the_current_gpu),
                                       CHECK_CASE(memory_of_the_wrong_device),
                                       CHECK_CASE(views_that_do_not_fit_their_memory),
                                       CHECK_CASE(lists_that_do_not_fit_their_memory),
                                       CHECK_CASE(a_capture_takes_only_calls_that_need_no_wait),
                                       CHECK_CASE(a_reset_is_reported_once)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
