/* A dense job on a GPU, with whatever the device cannot reach brought into workspace. */
#ifndef ANYLA_MEMORY_DENSE_PIECE_H
#define ANYLA_MEMORY_DENSE_PIECE_H

#include "memory/site.h"

/* How a GPU gets at an operand. On the CPU every operand is used as it stands. */
typedef enum operand_route {
    ROUTE_DIRECT,        /* as it stands */
    ROUTE_STAGED,        /* its members are host memory, and are copied */
    ROUTE_TABLE,         /* `pointers` is a host table of device addresses, and is copied */
    ROUTE_INDIRECT_TABLE /* the same, but each entry is the device address of the true entry */
} operand_route;

typedef struct routed_job {
    dense_job job;
    uint8_t routes[DENSE_ROLE_COUNT]; /* operand_route values */
} routed_job;

/* Leaves an operand out of the job. */
static inline void routed_drop(routed_job *routed, dense_role role)
{
    routed->job.operands[role] = (dense_operand){0};
    routed->routes[role] = ROUTE_DIRECT;
    if (role == DENSE_X)
        routed->job.rhs_count = 0;
}

/* The workspace that `count` members of the job need: tables, staged operands and the kernels'. */
size_t dense_piece_bytes(const call_site *site, const routed_job *routed, int64_t count);

/* Runs members [first, first + count). Staged outputs are written by the time it returns. */
anyla_status dense_piece_run(call_site *site, const routed_job *routed, int64_t first,
                             int64_t count, char *workspace);

#endif
