#include "endure.h"

#include "chores.h"
#include "exercise.h"
#include "problem.h"

#include <dirent.h>
#include <malloc.h>

enum {
    CALLS = 100000,
    TASKS = 2 * OPERATIONS,
    ROUNDS_FOR_A_CHORE = 8,
    SETTLING_ROUNDS = 3 * ROUNDS_FOR_A_CHORE * CHORES,
    HEAP_SLACK = 16 << 10 /* glibc counts as used the free blocks that a thread keeps at hand */
};

typedef struct holdings {
    int64_t heap, on_gpu, workspace, pinned, files, threads;
} holdings;

static int64_t count_entries(const char *path)
{
    DIR *folder = opendir(path);
    int64_t count = 0;
    if (!CHECK(folder))
        return 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static holdings holdings_of(anyla_context *context, gpu_gauge *gauge)
{
    struct mallinfo2 heap = mallinfo2();
    return (holdings){.heap = (int64_t)(heap.uordblks + heap.hblkhd),
                      .on_gpu = gauge(),
                      .workspace = integer_fact(context, "workspace_bytes"),
                      .pinned = integer_fact(context, "pinned_bytes"),
                      .files = count_entries("/proc/self/fd"),
                      .threads = count_entries("/proc/self/task")};
}

/* Returns the least number of calls that it has made. */
static int run_round(anyla_context *context, problem *const tasks[TASKS], int round)
{
    for (int i = 0; i < TASKS; i++)
        CHECK_OK(round % 2 ? problem_run_lists(tasks[i], context) : problem_run(tasks[i], context));
    CHECK_REFUSED(anyla_inverse(context, NULL, NULL, NULL, NULL), "null");
    exercise_try(context, (exercise){round % EXERCISES, 0, 2, 3, 4, 5, .places = {DEVICE}}, NULL);
    if (round % ROUNDS_FOR_A_CHORE == 0)
        CHECK_OK(chores[round / ROUNDS_FOR_A_CHORE % CHORES].run(context));
    return TASKS + 2;
}

void endure(const char *device, gpu_gauge *gauge)
{
    anyla_context *context = context_with(device, "pinned_bytes", "65536");
    problem *tasks[TASKS];
    for (int i = 0; i < TASKS; i++) {
        recipe from = recipe_varied((unsigned)i, 2, 2 + i % 3);
        from.in_place = false;
        tasks[i] = problem_create(context, from);
    }
    for (int round = 0; round < SETTLING_ROUNDS; round++)
        run_round(context, tasks, round);
    holdings before = holdings_of(context, gauge);
    /* It ends where it began in the cycle of chores. */
    for (int round = 0, calls = 0; calls < CALLS || round % SETTLING_ROUNDS; round++)
        calls += run_round(context, tasks, round);
    holdings after = holdings_of(context, gauge);

    CHECK_THAT(after.heap <= before.heap + HEAP_SLACK, "the heap grew from %lld to %lld bytes",
               (long long)before.heap, (long long)after.heap);
    CHECK_EQUAL(after.on_gpu, before.on_gpu);
    CHECK_EQUAL(after.workspace, before.workspace);
    CHECK_EQUAL(after.pinned, before.pinned);
    CHECK_EQUAL(after.files, before.files);
    CHECK(after.threads <= before.threads);
    for (int i = 0; i < TASKS; i++) {
        problem_check(tasks[i]);
        problem_destroy(tasks[i]);
    }
    anyla_context_destroy(context);
}
