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
    const anyla_list *list; /* in place of a view, for the matrices of a call on lists */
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

/* Checks and runs a call on array views, or one on lists. */
anyla_status dense_call_run(anyla_context *context, const dense_call *call,
                            const anyla_options *options);
anyla_status list_call_run(anyla_context *context, const dense_call *call,
                           const anyla_options *options);

/* What the two have in common: */

/* The job before anything is known of its operands. */
dense_job dense_job_of(const call_site *site, const dense_call *call);

/* The first member of a checked view, as the back end should see it. */
dense_operand dense_operand_of(const dense_call *call, dense_role role, const anyla_array *view);

/* Adds a job with so many members of A and of X to the cost of a call. */
void dense_add_cost(call_cost *cost, const dense_job *job, double matrices, double solutions);

/* Admits a view that is not empty, and says by which operand_route a GPU would get at it. */
anyla_status dense_admit_view(call_site *site, const dense_argument *argument, byte_range range,
                              uint8_t *route);

#endif
