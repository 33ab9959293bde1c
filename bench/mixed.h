/* One call on a list whose members differ in size, beside the same matrices in uniform batches. */
#ifndef ANYLA_BENCH_MIXED_H
#define ANYLA_BENCH_MIXED_H

#include "report.h"

/* Gives each of the sizes the same number of members: --batch, or else `elements` in all. */
row time_mixed(const settings *s, rig *device, int32_t type, int64_t elements);

#endif
