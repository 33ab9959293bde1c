/* Fetches the next members from memory while the present ones are being worked on.
 *
 * A kernel that loads a member, computes and stores would leave the memory bus idle for the middle
 * part, and one core cannot make up for that by loading faster. So kernels report their progress,
 * and each report requests a matching share of the next members' cache lines. The pace comes from
 * the progress reported for the previous members, and so it needs no model of any kernel. */
#ifndef ANYLA_CPU_PREFETCH_H
#define ANYLA_CPU_PREFETCH_H

#include "core/dense_job.h"
#include "cpu/arithmetic.h"

enum { PREFETCH_MATRICES = 4, PREFETCH_PACE_BITS = 16 };

/* Where the members of one operand lie: each is `runs` runs of `run_bytes`. */
typedef struct prefetch_operand {
    const char *data;
    void *const *pointers;
    int64_t member_stride; /* this and the rest in bytes */
    int64_t lowest;        /* from a member's first element to its lowest address */
    int64_t run_stride;
    int64_t run_bytes;
    int64_t runs;
    bool merged; /* consecutive members lengthen the runs, and add none */
} prefetch_operand;

typedef struct prefetcher {
    uintptr_t line; /* the next address to request */
    uintptr_t end;  /* of its run */
    int64_t credit; /* lines earned and not yet requested, in fixed point */
    int64_t pace;   /* lines earned by a unit of work, in fixed point */
    int64_t work;   /* reported since the members were named */

    prefetch_operand operands[PREFETCH_MATRICES + 1]; /* and the pivots */
    int operand_count;
    int operand; /* the place of the next run */
    int64_t member;
    int64_t run;
    int64_t first_member;
    int64_t member_count;
} prefetcher;

/* For the job's matrices, right-hand sides and pivots, as far as `byte_limit` a member allows. */
void prefetch_prepare(prefetcher *ahead, const dense_job *job, int64_t element_bytes,
                      int64_t byte_limit);

/* Adds an operand to a prefetcher that started as all zero, if its members differ and its layout
 * can be followed. */
void prefetch_add(prefetcher *ahead, const dense_operand *operand, int64_t rows, int64_t columns,
                  int64_t element_bytes);

/* Names the members to fetch from now on; `count` may be zero or less. */
void prefetch_members(prefetcher *ahead, int64_t first, int64_t count);

/* Spends the credit, across as many runs as it takes. */
void prefetch_across_runs(prefetcher *ahead);

/* Into the second-level cache: the first is needed for the work in hand. Unless it is inlined
 * early, GCC may take this for a function with no effect, and drop the call. */
static inline __attribute__((always_inline)) void prefetch_line(uintptr_t address)
{
    __builtin_prefetch((const void *)address, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
}

/* Reports `work`, in rough units of one vector operation. */
static inline void prefetch_progress(prefetcher *ahead, int64_t work)
{
    ahead->work += work;
    ahead->credit += work * ahead->pace;
    uintptr_t line = ahead->line;
    uintptr_t stop = line + (uintptr_t)(ahead->credit >> PREFETCH_PACE_BITS) * CACHE_LINE_BYTES;
    if (stop > ahead->end) {
        prefetch_across_runs(ahead);
        return;
    }
    ahead->credit &= (1 << PREFETCH_PACE_BITS) - 1;
    ahead->line = stop;
    for (; line < stop; line += CACHE_LINE_BYTES)
        prefetch_line(line);
}

#endif
