/* Buffers that are kept from one trial to the next, since allocating on a GPU is slow. */
#ifndef ANYLA_CONFORMANCE_MEMORY_H
#define ANYLA_CONFORMANCE_MEMORY_H

#include "anyla.h"

#include <stdbool.h>

enum { MEMORY_SLOTS = 16 };

/* Each slot has a buffer for each use. The first four uses are the kinds in anyla_memory. */
typedef enum memory_use {
    USE_IMAGE_BEFORE = ANYLA_MEMORY_DEVICE + 1, /* host memory that copies fast */
    USE_IMAGE_AFTER,
    USE_SPARSE, /* the device's memory, of which little will be touched */
    USE_HOST_TABLE,
    USE_DEVICE_TABLE,
    USE_COUNT
} memory_use;

/* At least `bytes`, valid until the next request for that slot and use. An `exact` buffer has no
 * byte to spare, so that a sanitizer sees any access beyond it. On failure this gives null, and
 * has failed the running case or, if a sparse buffer does not fit, skipped it. */
char *memory_get(int slot, int use, int64_t bytes, bool exact);

void memory_release_all(void);

#endif
