/* Hands dense jobs to the site's device, in pieces that fit the cap on workspace. */
#ifndef ANYLA_MEMORY_DENSE_DISPATCH_H
#define ANYLA_MEMORY_DENSE_DISPATCH_H

#include "memory/dense_piece.h"

anyla_status dense_dispatch(call_site *site, const routed_job *routed);

/* Runs independent jobs. A GPU starts them in order, side by side. */
anyla_status dense_dispatch_together(call_site *site, const routed_job *jobs, int64_t count);

/* Runs a job without A as if every member of A were the 1 x 1 matrix [1]. Its scalar results are
 * those of an empty matrix, and this way they reach any memory, in stream order. */
anyla_status dense_dispatch_unit(call_site *site, const routed_job *routed);

#endif
