/* Gives the manual's fragments on sparse matrices and their files their variables, and checks what
 * they leave behind. See extract.py. */
#include "check.h"

#include <anyla.h>
#include <stdio.h>
#include <stdlib.h>

#include "sparse_callbacks.inc"

/* The Laplacian of three points, which takes (3, 4, 3) to (2, 2, 2). */
static const int64_t n = 3;
static const int32_t offsets[] = {0, 2, 5, 7}, indices[] = {0, 1, 0, 1, 2, 1, 2};
static const double entries_of_a[] = {2, -1, -1, 2, -1, -1, 2}, twos[] = {2, 2, 2};

static void check_solved(anyla_reason reason, const double *x)
{
    CHECK_EQUAL(reason, ANYLA_CONVERGED);
    CHECK_NEAR(x[0], 3, 1e-7);
    CHECK_NEAR(x[1], 4, 1e-7);
}

static void a_matrix_multiplies(void)
{
    const int64_t count = offsets[n];
    const int32_t *columns = indices;
    const double *values = entries_of_a, x[] = {3, 4, 3};
    double y[3] = {0};
    anyla_status status;
#include "c_api_sparse_matrices.inc"
    CHECK(status == ANYLA_OK && y[0] == 2 && y[1] == 2);
}

static void one_call_and_then_a_solver(void)
{
    const int64_t count = offsets[n], steps = 2;
    const int32_t *columns = indices;
    const double *values = entries_of_a, *b = twos;
    anyla_options *options = NULL;
    REQUIRE(anyla_options_create(&options) == ANYLA_OK);
    double x[3] = {0};
#include "sparse_one_call.inc"
    check_solved(reason, x);
#include "sparse_one_call_2.inc"
    CHECK(length > 1);
    x[0] = 0;
#include "sparse_repeated_solves.inc"
    check_solved(reason, x);
    CHECK_EQUAL(iterations, 0);
    anyla_options_destroy(options);
}

static void an_operator_is_a_callback(void)
{
    anyla_context *cpu_context = NULL;
    anyla_solver *solver = NULL;
    REQUIRE(anyla_context_create(&cpu_context, "cpu", NULL) == ANYLA_OK);
#include "sparse_callbacks_2.inc"
    double solution[3] = {0};
    anyla_array b = anyla_vector(twos, n), x = anyla_vector(solution, n);
    anyla_reason reason = ANYLA_STOPPED;
    CHECK_EQUAL(anyla_solver_solve(cpu_context, solver, &b, NULL, &x, &reason, NULL), ANYLA_OK);
    check_solved(reason, solution);
    anyla_solver_destroy(solver);
    anyla_context_destroy(cpu_context);
}

static void multigrid_takes_vectors(void)
{
    anyla_entries a = anyla_csr(n, n, offsets[n], offsets, indices, entries_of_a, 0);
    double solution[3] = {0}, rigid[18] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    anyla_array b = anyla_vector(twos, n), x = anyla_vector(solution, n);
    anyla_reason reason = ANYLA_STOPPED;
    anyla_options *options = NULL;
    anyla_sparse *matrix = NULL;
    anyla_solver *solver = NULL;
    REQUIRE(!anyla_options_create(&options) && !anyla_sparse_create(&matrix, NULL, &a, NULL));
#include "multigrid_multigrid.inc"
    check_solved(reason, solution);
    anyla_solver_destroy(solver);
#include "multigrid_elasticity_and_other_systems.inc"
    CHECK_EQUAL(anyla_solver_solve(NULL, solver, &b, NULL, &x, &reason, NULL), ANYLA_OK);
    check_solved(reason, solution);
    anyla_solver_destroy(solver);
    anyla_sparse_destroy(matrix);
    anyla_options_destroy(options);
}

static int read_and_write(void)
{
    anyla_array a = anyla_matrix(twos, 1, 1, ANYLA_ROW_MAJOR);
    CHECK_EQUAL(anyla_market_write_dense("A.mtx.gz", &a, NULL), ANYLA_OK);
#include "matrix_market_reading.inc"
    CHECK(count == 1 && i[0] == 0 && j[0] == 0 && v[0] == 2);
#include "matrix_market_writing.inc"
    free(i);
    free(j);
    free(v);
    return remove("A.mtx.gz") || remove("A.mtx") || remove("L.mtx.gz");
}

static void files_are_read_and_written(void)
{
    CHECK_EQUAL(read_and_write(), 0);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {
        CHECK_CASE(a_matrix_multiplies), CHECK_CASE(one_call_and_then_a_solver),
        CHECK_CASE(an_operator_is_a_callback), CHECK_CASE(multigrid_takes_vectors),
        CHECK_CASE(files_are_read_and_written)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
