/* One call of a product or a vector operation. All have the form z = alpha f(x, y) + beta g, so
 * x, y and z stand for a product's A, B and C too. */
#ifndef ANYLA_CONFORMANCE_BLAS_TRIAL_H
#define ANYLA_CONFORMANCE_BLAS_TRIAL_H

#include "check.h"
#include "operand.h"

#include <stdatomic.h>

typedef enum blas_operation {
    BLAS_GEMM,
    BLAS_GEMV,
    BLAS_ADD,
    BLAS_AXPBY,
    BLAS_SCALE,
    BLAS_COPY,
    BLAS_FILL,
    BLAS_DOT,
    BLAS_DOT_CONJUGATE,
    BLAS_NORM,
    BLAS_COUNT
} blas_operation;

typedef enum blas_role { BLAS_X, BLAS_Y, BLAS_Z, BLAS_ALPHA, BLAS_BETA, BLAS_ROLES } blas_role;

/* How x or y is given. */
typedef struct blas_input {
    const extent *extent; /* its batch axes, if it is broadcast */
    bool one_row;         /* element by element: broadcast along the rows too */
    bool transposed;      /* a matrix of a product, stored transposed */
    bool conjugate;
    bool is_z; /* element by element: in place */
} blas_input;

/* How alpha or beta is given. The operands that a zero leaves out are full of NaN. */
typedef struct blas_factor {
    entry value;
    anyla_memory memory; /* ANYLA_MEMORY_DETECT: by anyla_constant, or null if that means it */
} blas_factor;

typedef struct blas_trial {
    blas_operation operation;
    int32_t type;
    int64_t rows, columns; /* of a member of z; both 1 for a dot product or a norm */
    int64_t depth;         /* the terms in each sum; 1 if there is none */
    extent extent;
    uint64_t seed;
    bool whole_numbers; /* small ones, so that nothing is rounded and the result must be exact */

    blas_input inputs[2];
    blas_factor alpha, beta;
    layout layout;
    residence residence;
    spread spread;
    bool tight, stretch, cramped; /* as in trial.h */
    bool twice;                   /* a second call must give the same bits */
} blas_trial;

typedef struct blas_problem {
    blas_trial trial;
    batch of[BLAS_ROLES]; /* before the call; one that the call does not read has no values */
    batch result;
    atomic_bool failed;
} blas_problem;

const char *blas_name(blas_operation which);

static inline bool blas_is_product(blas_operation which)
{
    return which <= BLAS_GEMV;
}

static inline bool blas_is_reduction(blas_operation which)
{
    return which >= BLAS_DOT;
}

/* Column-major on the device, with alpha = 1 and beta = 0. */
blas_trial blas_plain(blas_operation which, int32_t type, int64_t rows, int64_t columns,
                      int64_t depth, int64_t count);

/* Varies all but the operation, the type and the shape. Turns 0 to 2 are the three fast layouts
 * on the device, turn 3 is column-major with transposed operands, and later turns are anything. */
void blas_vary(blas_trial *t, int turn);

/* Makes the data, calls the library, and judges the results. */
void blas_run(const blas_trial *wanted);

/* The same in two steps, for a case that edits the data. The second frees the problem. */
void blas_create(blas_problem *p, const blas_trial *wanted);
void blas_finish(blas_problem *p);

void blas_judge(blas_problem *p);

/* Reports a problem's first failure, with the trial's description. */
void blas_fail(blas_problem *p, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
