/* A trial is one call of the library: what to compute, on what, and how to present it. */
#ifndef ANYLA_CONFORMANCE_TRIAL_H
#define ANYLA_CONFORMANCE_TRIAL_H

#include "check.h"
#include "matrices.h"
#include "operand.h"

#include <stdatomic.h>

typedef enum operation {
    OP_LU,
    OP_LU_SOLVE,
    OP_SOLVE,
    OP_FACTOR_AND_SOLVE,
    OP_INVERSE,
    OP_DETERMINANT,
    OP_LOG_DETERMINANT,
    OP_RCOND,
    OP_CHOLESKY,
    OP_CHOLESKY_SOLVE,
    OP_COUNT
} operation;

typedef enum role {
    ROLE_A,
    ROLE_FACTORS,
    ROLE_PIVOTS,
    ROLE_B,
    ROLE_X,
    ROLE_INVERSE,
    ROLE_INFO,
    ROLE_RCOND,
    ROLE_DETERMINANT,
    ROLE_SIGN,
    ROLE_LOG_MAGNITUDE,
    ROLE_COUNT
} role;

#define BIT(index) (1U << (index))

/* Whether the matrices are given by tables of pointers, and where those are. */
typedef enum tables { TABLES_NONE, TABLES_ON_HOST, TABLES_ON_DEVICE } tables;

typedef struct trial {
    operation operation;
    int32_t type;
    int64_t rows, columns, rhs_count;
    extent extent;               /* the batch axes of the call */
    const extent *matrix_extent; /* those of A, if it is broadcast */
    const extent *rhs_extent;    /* those of B, if it is broadcast */
    matrix_kind kind;
    uint64_t seed;
    bool with_failure; /* one member is singular, or not positive definite */

    anyla_transpose transpose;
    anyla_triangle triangle;
    bool no_pivoting;
    unsigned omitted; /* the optional roles that are passed as null */

    layout layout;
    residence residence;
    spread spread;
    tables tables;
    bool in_place, conjugate, tight;
    bool stretch; /* broadcast by strides of zero, not by shape */
    bool cramped; /* small caps on workspace and staging, and an odd number of threads */
} trial;

/* In `expected_info`: the member holds a NaN, and any info will do. */
enum { HOLDS_NAN = -1 };

/* A trial with its data. */
typedef struct problem {
    trial trial;
    batch of[ROLE_COUNT];
    int64_t *expected_info; /* for each member of A */
    unsigned written;       /* the roles that the latest call wrote */
    atomic_bool failed;
} problem;

const char *operation_name(operation which);
bool operation_is_cholesky(operation which);
bool operation_has_rhs(operation which);

/* `count` well-conditioned square matrices, column-major, on the device and out of place. */
trial plain_trial(operation which, int32_t type, int64_t n, int64_t count);

/* Makes the data, calls the library, and judges the results. */
void run_trial(const trial *wanted);

/* The steps of run_trial, for a case that edits the data or looks at the results. Each does nothing
 * and gives false once the problem has failed. */
void problem_create(problem *p, const trial *wanted);
bool problem_prepare(problem *p); /* by earlier, judged calls: the factors to solve from, say */
bool problem_call(problem *p);
void problem_destroy(problem *p);

/* The role's matrix, or its scalar, for a member of the call's batch. */
matrix problem_matrix(const problem *p, role which, int64_t member);
entry problem_scalar(const problem *p, role which, int64_t member);
int64_t problem_expected_info(const problem *p, int64_t member);

/* CHECK_THAT with the trial's description. Only a problem's first failure is reported. */
#define EXPECT(p, condition, ...)                                                                  \
    check_outcome((condition) ? (check_pass(), true)                                               \
                              : (problem_fail(p, __FILE__, __LINE__, __VA_ARGS__), false))

void problem_fail(problem *p, const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

#endif
