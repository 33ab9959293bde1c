/* Work on host arrays, shared among the GPUs of a context that was made for a list of them. */
#ifndef ANYLA_MEMORY_SHARE_H
#define ANYLA_MEMORY_SHARE_H

#include "memory/site.h"

typedef anyla_status share_function(call_site *site, const void *argument, int64_t first,
                                    int64_t count);

/* Runs units [0, count), which are independent and together move `bytes`, in equal shares. Each
 * share but the first has a thread and a site of its own. */
anyla_status share_among_gpus(call_site *site, int64_t count, size_t bytes,
                              share_function *function, const void *argument);

#endif
