/* Where one call runs. An operation opens a site, admits each operand, starts, works and closes:
 *
 *     TRY(site_open(&site, context, options));
 *     return site_close(&site, work(&site));
 */
#ifndef ANYLA_MEMORY_SITE_H
#define ANYLA_MEMORY_SITE_H

#include "core/context.h"
#include "core/view.h"

enum { SITE_KNOWN = 4 };

typedef struct call_site {
    anyla_context *context;
    anyla_options options; /* the context's, overridden by the call's */
    const backend *table;
    backend_queue *queue;   /* entered; after site_start, null means the CPU */
    int32_t queue_device;   /* the GPU of `queue` */
    int32_t device;         /* what the context and the operands so far require, or DEVICE_AUTO */
    const char *decided_by; /* the operand that chose `device`, where the context did not */
    unsigned kinds;         /* a bit for each anyla_memory among the operands */
    bool locating;          /* whether any memory can be other than host memory */
    bool waits;             /* whether the call returns only when its results are there */
    memory_place known[SITE_KNOWN]; /* the allocations seen last, which operands often share */
    unsigned known_count;
    bool carrying; /* whether this call uses the carry buffer */
    void *host_carry;
} call_site;

/* One operand's memory. */
typedef struct site_operand {
    const char *name;
    const void *data;
    byte_range range; /* not empty */
    int32_t claim;    /* an anyla_memory */
    int32_t type;     /* 0 for plain bytes */
} site_operand;

anyla_status site_open(call_site *site, anyla_context *context, const anyla_options *options);

/* Finds where an operand lives, and refuses it if it cannot be used with the context and the
 * operands before it. */
anyla_status site_admit(call_site *site, const site_operand *operand, anyla_memory *kind);

/* The addresses known to be of one kind and device with an operand that was just admitted, so that
 * aligned operands among them need no admitting. It may be empty. */
byte_range site_surroundings(const call_site *site, const void *admitted);

/* Says what an address is, for memory that the host reads at once and that is no operand. */
anyla_status site_kind_of(call_site *site, const void *address, anyla_memory *kind);

/* Settles the device, and records it in the context as that of the latest operation. */
anyla_status site_start(call_site *site);

/* Waits for the results where that is promised, restores the thread, and passes `status` on. */
anyla_status site_close(call_site *site, anyla_status status);

static inline bool memory_is_host(anyla_memory kind)
{
    return kind == ANYLA_MEMORY_HOST || kind == ANYLA_MEMORY_PINNED;
}

/* The most that site_carry should be asked for, and that site_workspace should be. */
size_t site_carry_cap(const call_site *site);
size_t site_workspace_cap(const call_site *site);

/* Memory on the site's device, the CPU included, that lasts from one job of the call to the next.
 */
anyla_status site_carry(call_site *site, size_t bytes, void **data);

/* GPU memory for one job. */
anyla_status site_workspace(call_site *site, size_t bytes, void **data);

#endif
