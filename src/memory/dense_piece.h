/* A dense job on a GPU, with whatever the device cannot reach brought into workspace. */
#ifndef ANYLA_MEMORY_DENSE_PIECE_H
#define ANYLA_MEMORY_DENSE_PIECE_H

#include "memory/pipeline.h"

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

/* The staged operands' part of that. */
size_t dense_piece_staged_bytes(const routed_job *routed, int64_t count);

/* Staged inputs that all members share go to the device once. The first points the job at their
 * places in `memory`, and returns the bytes that they take. The second also sends them there, to
 * the pipeline's shared memory. */
size_t dense_place_repeated(routed_job *routed, char *memory);
anyla_status dense_upload_repeated(pipeline *line, routed_job *routed);

/* Up to `count` members of the job, from `first`. */
routed_job dense_piece_of(const routed_job *routed, int64_t first, int64_t count);

/* Runs a piece that has no staged operand, and one that has. */
anyla_status dense_piece_run(call_site *site, const routed_job *piece, char *workspace);
anyla_status dense_piece_step(pipeline *line, const routed_job *piece);

#endif
