/* anyla solve and anyla-mpi solve on a Matrix Market file: what their parts share. */
#ifndef ANYLA_CLI_SPARSE_H
#define ANYLA_CLI_SPARSE_H

#include "arguments.h"
#include "array.h"

#include <stdio.h>

/* clang-format off */
#define SPARSE_OPTIONS_HELP \
    "Options of a sparse solve, which ends when |b - A x| <= max(rtol |b|, atol):", \
    "  --method NAME       auto (default), cg, bicgstab or gmres", \
    "  --precond NAME      auto (default), none, jacobi, block-jacobi, ilu0 or amg (multigrid)", \
    "  --rtol R, --atol A  default 1e-8, or 1e-5 in single precision; and 0", \
    "  --max-iter N        for each method that is tried (default 10000)", \
    "  --restart M         the steps in a cycle of GMRES (default 30)", \
    "  --block-size K      the rows in a block of block-jacobi (default 8)", \
    "  --node-size K       the consecutive unknowns that multigrid keeps together (default 1)", \
    "  --near-null-space FILE   for multigrid, vectors that A takes nearly to zero", \
    "  --x0 FILE           the first guess (default zero)", \
    "  --history FILE.csv  the residual norm of each iteration"
/* clang-format on */

/* How a process gets its rows: all of them, or a rank's. `rows` gets the number in the file. */
typedef struct sparse_source {
    exit_status (*load_market)(const char *path, int32_t type, anyla_market **file);
    exit_status (*load_npy)(const char *path, int32_t type, anyla_array *array, int64_t *rows);
    anyla_status (*make_matrix)(anyla_sparse **matrix, anyla_context *context,
                                const anyla_market *file, const anyla_options *options);
} sparse_source;

/* All that the command owns. */
typedef struct sparse_run {
    const arguments *given;
    const sparse_source *source;
    int64_t total_rows; /* of the file, where the vectors have only this process's */
    anyla_context *context;
    anyla_options *options;
    anyla_market *file;
    anyla_sparse *matrix;
    anyla_solver *solver;
    anyla_array b, guess, x; /* each (n) or (n, k); without --x0 the guess has no data */
    anyla_array modes;       /* those of --near-null-space, or no data */
    anyla_array b_norms;     /* f64, one for each column */
    double seconds;
    bool is_finite; /* x */
} sparse_run;

exit_status sparse_make_options(sparse_run *run);

/* The arguments with every input that x must not replace. It may replace the guess, so that a solve
 * can be carried on. */
arguments sparse_kept_inputs(const arguments *given);

/* Adds the output of --history, if that was given. */
exit_status sparse_add_history(const arguments *given, FILE **history);

/* Reads the file and the vectors, in one type, checks their shapes, and makes room for x. */
exit_status sparse_read_inputs(sparse_run *run);

/* Makes the matrix and the solver, and solves. */
exit_status sparse_solve(sparse_run *run);

void sparse_release(sparse_run *run);

/* A residual norm of that column, over the norm of its b. */
double sparse_relative(const sparse_run *run, int64_t column, double norm);

exit_status sparse_write_history(const sparse_run *run, FILE *stream);

/* Says how the solve went, and fails with the advice if a column has not converged. */
exit_status sparse_report(const sparse_run *run);

#endif
