/* A dense call as its caller made it. Each public function only says which argument plays which
 * role; the checks and the reduction to jobs are written once, over roles. */
#ifndef ANYLA_OPS_DENSE_CALL_H
#define ANYLA_OPS_DENSE_CALL_H

#include "memory/dense_piece.h"

typedef enum presence { REQUIRED, OPTIONAL, REQUIRED_WITH_PIVOTING } presence;

/* A role without a name has no part in the call. */
typedef struct dense_argument {
    const char *name;
    const anyla_array *view;
    presence needed;
} dense_argument;

typedef struct dense_call {
    dense_operation operation;
    bool rectangular; /* whether A need not be square */
    bool transpose;   /* as in dense_job */
    bool conjugate;   /* whether A stands for its conjugate, on top of its own flag */
    bool mirrored;    /* whether A and FACTORS are seen with rows and columns exchanged */
    dense_argument arguments[DENSE_ROLE_COUNT];
} dense_call;

anyla_status dense_call_run(anyla_context *context, const dense_call *call,
                            const anyla_options *options);

#endif
