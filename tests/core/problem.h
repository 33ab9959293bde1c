/* Any dense operation on well-conditioned members, in any memory, with the result to expect: that
 * of the CPU, one member at a time. The conformance suite judges the arithmetic. A problem shows
 * that every element got to the kernels and back, and that nothing else was touched. */
#ifndef ANYLA_TESTS_CORE_PROBLEM_H
#define ANYLA_TESTS_CORE_PROBLEM_H

#include "fixture.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    LU_FACTOR,
    LU_SOLVE,
    LU_SOLVE_ADJOINT,
    SOLVE,
    FACTOR_AND_SOLVE,
    INVERSE,
    DETERMINANT,
    LOG_DETERMINANT,
    RECIPROCAL_CONDITION,
    CHOLESKY_LOWER,
    CHOLESKY_UPPER,
    CHOLESKY_SOLVE_LOWER,
    CHOLESKY_SOLVE_UPPER,
    OPERATIONS
};

/* FACTORS also takes the inverse, and VALUE the determinant or its sign. */
enum { A, FACTORS, B, X, MATRICES, PIVOTS = MATRICES, INFO, RCOND, VALUE, LOGARITHM, OPERANDS };

/* Zero is a sensible value for every field but `count` and `n`. */
typedef struct recipe {
    int operation;
    int32_t count;
    int32_t n;
    int32_t type;    /* 0 is f64 */
    int32_t padding; /* added to each leading dimension */
    bool row_major;
    bool in_place;
    bool mixed; /* sizes from 0 to n, 0 to 3 right-hand sides, and rectangles for LU_FACTOR */
    bool second_table;            /* in place, the output gets its own copy of the table */
    anyla_memory kinds[OPERANDS]; /* 0 is the host */
    anyla_memory table_kind;
} recipe;

typedef struct problem_operand {
    int32_t type;
    int64_t bytes;
    char *data; /* in the recipe's kind of memory */
    char *initial;
    char *expected;
    /* Of matrices: */
    int64_t *offsets; /* in elements */
    int32_t *columns;
    int32_t *leading;
    void *table;
} problem_operand;

typedef struct problem {
    recipe made_from;
    anyla_context *context; /* allocates and copies */
    int32_t *rows;
    problem_operand operands[OPERANDS];
} problem;

recipe recipe_in(anyla_memory kind, int operation, int32_t count, int32_t n);

/* An operation, a type, a layout and each operand's memory, all from `variant`. */
recipe recipe_varied(unsigned variant, int32_t count, int32_t n);

problem *problem_create(anyla_context *context, recipe from);
void problem_destroy(problem *task);

/* Gives every operand its initial values again. */
void problem_restore(const problem *task);

/* Makes the one call, on views (not for mixed sizes) or on lists. */
anyla_status problem_run(const problem *task, anyla_context *context);
anyla_status problem_run_lists(const problem *task, anyla_context *context);

/* Checks every element of every operand against its expected, or its initial, value. */
void problem_check(const problem *task);
void problem_check_untouched(const problem *task);

/* Creates, runs, checks and destroys. */
void problem_try(anyla_context *context, recipe from, bool as_lists);

/* The calls themselves, from problem_call.c. Both arrays are indexed by operand. */
anyla_status call_on_views(anyla_context *context, int operation, const anyla_array *views);
anyla_status call_on_lists(anyla_context *context, int operation, const anyla_list *lists,
                           const anyla_array *views);

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif
