/* Work on host arrays, as steps that each upload, run kernels and download. Up to three steps are
 * under way at once, each in a slot of device memory of its own. A step is:
 *
 *     pipeline_begin, pipeline_upload..., pipeline_work, kernels, pipeline_end,
 * pipeline_download...
 */
#ifndef ANYLA_MEMORY_PIPELINE_H
#define ANYLA_MEMORY_PIPELINE_H

#include "memory/transfer.h"

enum { PIPELINE_SLOTS = 3 };

typedef struct pipeline_plan {
    int32_t slots; /* 1 to PIPELINE_SLOTS */
    size_t slot_bytes;
    size_t shared_bytes; /* what the steps have in common; both sizes are aligned */
    size_t block_bytes;  /* no block is much larger */
    bool borrows;        /* whether the memory is for this call only, and outside the cap */
} pipeline_plan;

typedef struct pipeline {
    pipeline_plan plan;
    transfer link;
    char *shared;
    int64_t steps;                     /* begun so far */
    int64_t downloads[PIPELINE_SLOTS]; /* those asked for by the end of each slot's latest step */
} pipeline;

typedef anyla_status pipeline_steps(pipeline *line, const void *argument);

/* Calls `steps`, and returns when the host arrays are written. */
anyla_status pipeline_run(call_site *site, pipeline_plan plan, pipeline_steps *steps,
                          const void *argument);

/* The host data that one step should move, of `total` bytes in all. */
int64_t pipeline_step_bytes(const call_site *site, int64_t total);

/* The slots for so many steps. */
static inline int32_t pipeline_slots(int64_t steps)
{
    return steps < PIPELINE_SLOTS ? (int32_t)steps : PIPELINE_SLOTS;
}

anyla_status pipeline_begin(pipeline *line, char **slot);
anyla_status pipeline_upload(pipeline *line, const host_block *from, void *to);
anyla_status pipeline_work(pipeline *line);
anyla_status pipeline_end(pipeline *line);
anyla_status pipeline_download(pipeline *line, const void *from, const host_block *to);

/* Between steps: lets the next one read what the earlier ones wrote on the host, and replace what
 * they read in the shared memory. */
anyla_status pipeline_drain(pipeline *line);

#endif
