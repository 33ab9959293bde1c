/* The steps of a sparse solve that are the same in one process and on ranks. */
#include "sparse.h"

#include "output.h"
#include "progress.h"

#include <inttypes.h>
#include <unistd.h>

/* The library's name for each flag that it judges itself. */
static const char *const option_keys[SOLVE_FLAGS] = {[SOLVE_METHOD] = "method",
                                                     [SOLVE_PRECOND] = "preconditioner",
                                                     [SOLVE_RTOL] = "rtol",
                                                     [SOLVE_ATOL] = "atol",
                                                     [SOLVE_MAX_ITER] = "max_iterations",
                                                     [SOLVE_RESTART] = "restart",
                                                     [SOLVE_BLOCK_SIZE] = "block_size",
                                                     [SOLVE_NODE_SIZE] = "node_size"};

exit_status sparse_make_options(sparse_run *run)
{
    const char *const *flags = run->given->solving;
    TRY(library_call(anyla_options_create(&run->options)));
    for (int i = 0; i < SOLVE_FLAGS; i++)
        if (flags[i] && option_keys[i] &&
            anyla_options_set_string(run->options, option_keys[i], flags[i]) != ANYLA_OK)
            return fail(STATUS_USAGE, "%s: %s", solve_flag_names[i], library_message());
    TRY(library_call(anyla_options_set_string(run->options, "new_values", "forbid")));
    TRY(library_call(anyla_options_set_integer(run->options, "monitor_interval", 0)));
    return library_call(
        anyla_options_set_integer(run->options, "history", flags[SOLVE_HISTORY] != NULL));
}

arguments sparse_kept_inputs(const arguments *given)
{
    arguments others = *given;
    if (given->solving[SOLVE_NEAR_NULL_SPACE])
        others.inputs[others.input_count++] = given->solving[SOLVE_NEAR_NULL_SPACE];
    return others;
}

exit_status sparse_add_history(const arguments *given, FILE **history)
{
    if (!given->solving[SOLVE_HISTORY])
        return STATUS_DONE;
    arguments others = sparse_kept_inputs(given);
    others.output = given->solving[SOLVE_HISTORY];
    if (given->solving[SOLVE_X0])
        others.inputs[others.input_count++] = given->solving[SOLVE_X0];
    return outputs_add_stream(&others, history);
}

static int32_t show_residual(void *user, int64_t column, int64_t iteration, double residual,
                             const anyla_array *x, void *stream)
{
    const sparse_run *run = user;
    char which[32] = "";
    (void)x, (void)stream;
    if (run->b_norms.shape[0] > 1)
        snprintf(which, sizeof which, "b[:, %" PRId64 "], ", column);
    progress_describe("%siteration %" PRId64 ", relative residual %.2e", which, iteration,
                      sparse_relative(run, column, residual));
    return 0;
}

exit_status sparse_solve(sparse_run *run)
{
    anyla_reason reason;
    double started = clock_seconds();
    progress_phase("analysing", run->given->inputs[0]);
    TRY(library_call(
        run->source->make_matrix(&run->matrix, run->context, run->file, run->options)));
    anyla_market_destroy(run->file);
    run->file = NULL;
    TRY(library_call(anyla_solver_create(&run->solver, run->context, run->matrix, run->options)));
    if (run->modes.data)
        TRY(library_call(
            anyla_solver_set_near_null_space(run->context, run->solver, &run->modes, NULL)));
    if (isatty(STDERR_FILENO))
        TRY(library_call(anyla_solver_set_monitor(run->solver, show_residual, run)));
    progress_phase("solving with", run->given->inputs[0]);
    TRY(library_call(anyla_solver_solve(run->context, run->solver, &run->b,
                                        run->guess.data ? &run->guess : NULL, &run->x, &reason,
                                        NULL)));
    run->seconds = clock_seconds() - started;
    return STATUS_DONE;
}

void sparse_release(sparse_run *run)
{
    outputs_close();
    anyla_solver_destroy(run->solver);
    anyla_sparse_destroy(run->matrix);
    anyla_market_destroy(run->file);
    anyla_options_destroy(run->options);
    anyla_context_destroy(run->context);
    array_destroy(&run->b);
    array_destroy(&run->guess);
    array_destroy(&run->x);
    array_destroy(&run->modes);
    array_destroy(&run->b_norms);
}
