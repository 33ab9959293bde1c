/* Small whole jobs which, between them, make every public call that problem.h and exercise.h do
 * not. Each creates its objects, stops at the first call that fails, checks its result if none has,
 * and destroys what it made. Any number of threads may run them. */
#ifndef ANYLA_TESTS_CORE_CHORES_H
#define ANYLA_TESTS_CORE_CHORES_H

#include "fixture.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct chore {
    const char *name;
    anyla_status (*run)(anyla_context *context);
} chore;

enum { CHORES = 12 };
extern const chore chores[CHORES];

/* From chores_sparse.c. */
anyla_status new_values_and_a_product(anyla_context *context);
anyla_status a_solve_in_one_call(anyla_context *context);
anyla_status a_solver_by_each_method(anyla_context *context);
anyla_status a_solver_with_multigrid(anyla_context *context);
anyla_status a_solver_from_an_operator(anyla_context *context);
anyla_status a_matrix_through_a_file(anyla_context *context);

/* Makes the call unless `status` is a failure already. */
#define THEN(status, call) ((status) = (status) == ANYLA_OK ? (call) : (status))

/* A name for a file of this thread's own, in the working folder. */
typedef struct scratch_name {
    char text[48];
} scratch_name;
scratch_name chore_file(const char *ending);

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif
