/* Many threads, each with a context of its own, make every kind of call at once. They start before
 * anything else has used the library, so that they also race to its first uses. The preset
 * "threads" runs this under ThreadSanitizer. */
#include "chores.h"
#include "exercise.h"
#include "problem.h"
#include "test_plugin.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 16, SHARED_ROWS = 64 };

static pthread_barrier_t barrier;

/* The test plugin has two GPUs, and a real machine may have one. */
static const char *on_this_plugin(const char *pretend, const char *real)
{
    return getenv("ANYLA_PLUGIN") ? pretend : real;
}

/* Each kind of call starts together in all threads, so that they meet in the same code. */
static void *call_everything(void *argument)
{
    const char *const list = on_this_plugin("cuda:0,1", "cuda:0,0");
    const char *const devices[] = {"cpu", "cpu", "cuda:0", list, "auto", NULL};
    int number = *(const int *)argument;
    const char *device = devices[number % COUNT_OF(devices)];
    pthread_barrier_wait(&barrier);
    anyla_context *context = device ? context_with(device, "pinned_bytes", "65536") : NULL;
    for (int i = 0; i < CHORES; i++) {
        /* The pretend GPUs transform with FFTW too, under a lock that is not the library's. So
         * transforms meet only those on the same kind of device: a pair in `devices`. */
        int own_turn = strstr(chores[i].name, "transform") ? number % COUNT_OF(devices) / 2 : 0;
        for (int turn = 0; turn < 3; turn++) {
            pthread_barrier_wait(&barrier);
            if (turn == own_turn)
                CHECK_OK(chores[i].run(context));
        }
    }
    for (int operation = 0; operation < OPERATIONS; operation++) {
        pthread_barrier_wait(&barrier);
        problem_try(context, recipe_in(ANYLA_MEMORY_HOST, operation, 3, 2 + 3 * number),
                    number / 8);
    }
    for (int operation = 0; operation < EXERCISES; operation++) {
        pthread_barrier_wait(&barrier);
        exercise_try(context, (exercise){operation, 0, 2, 9, 7, 5 + number, .places = {HEAP}},
                     NULL);
    }
    anyla_context_destroy(context);
    return NULL;
}

static void run_threads(void *(*work)(void *))
{
    pthread_t threads[THREADS];
    int numbers[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        REQUIRE(pthread_create(&threads[i], NULL, work, &numbers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&barrier);
}

static void every_call_runs_beside_itself(void)
{
    run_threads(call_everything);
    CHECK_EQUAL(anyla_plugin_test_live_objects(), 0);
}

static anyla_sparse *shared_matrix; /* twice the identity */

static void *solve_with_the_shared_matrix(void *argument)
{
    static const char *const preconditioners[] = {"jacobi", "block-jacobi", "ilu0", "amg"};
    int number = *(const int *)argument;
    anyla_context *context = context_with("auto", "preconditioner", preconditioners[number % 4]);
    double x[SHARED_ROWS];
    for (int i = 0; i < SHARED_ROWS; i++)
        x[i] = 2 * (i + number);
    anyla_array view = anyla_vector(x, SHARED_ROWS);
    anyla_solver *solver = NULL;
    anyla_reason reason = 0;
    pthread_barrier_wait(&barrier);
    CHECK_OK(anyla_solver_create(&solver, context, shared_matrix, NULL));
    CHECK_OK(anyla_solver_solve(context, solver, &view, NULL, &view, &reason, NULL));
    for (int i = 0; i < SHARED_ROWS; i++)
        CHECK_NEAR(x[i], i + number, 1e-6);
    anyla_solver_destroy(solver);
    anyla_context_destroy(context);
    return NULL;
}

static void threads_share_a_sparse_matrix(void)
{
    int32_t indices[SHARED_ROWS];
    double values[SHARED_ROWS];
    for (int i = 0; i < SHARED_ROWS; i++) {
        indices[i] = i;
        values[i] = 2;
    }
    anyla_entries a =
        anyla_triplets(SHARED_ROWS, SHARED_ROWS, SHARED_ROWS, indices, indices, values, 0);
    for (int on_gpu = 0; on_gpu < 2; on_gpu++) {
        anyla_context *context = context_for(on_gpu ? on_this_plugin("cuda:1", "cuda:0") : "cpu");
        if (CHECK_OK(anyla_sparse_create(&shared_matrix, context, &a, NULL)))
            run_threads(solve_with_the_shared_matrix);
        anyla_sparse_destroy(shared_matrix);
        anyla_context_destroy(context);
    }
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(every_call_runs_beside_itself),
                                       CHECK_CASE(threads_share_a_sparse_matrix)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
