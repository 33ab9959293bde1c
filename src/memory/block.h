/* A strided host array, and its packed form on a device. Packing keeps the order of the axes in
 * memory, so it reads and writes the longest runs that there are. */
#ifndef ANYLA_MEMORY_BLOCK_H
#define ANYLA_MEMORY_BLOCK_H

#include "core/backend.h"

typedef struct host_block {
    dense_operand operand; /* `pointers` is a host table */
    int64_t element_size;  /* 1, 4, 8 or 16 */
    int64_t members, rows, columns;
    bool triangular; /* whether a download writes only the lower triangle */
} host_block;

/* The room that it takes on a device, where what it repeats is held once. */
size_t block_room(const host_block *block);

/* The operand that describes it once it is packed at `data`. */
dense_operand block_packed(const host_block *block, void *data);

/* Which elements of each line a download writes, by their place in it and the line's number. */
typedef enum line_part { LINE_WHOLE, LINE_FROM_DIAGONAL, LINE_TO_DIAGONAL } line_part;

/* A block in packed order: sheets, made of lines, made of elements. */
typedef struct block_walk {
    char *data;
    void *const *pointers; /* in place of `data` and `sheet_stride` */
    int64_t element_size;
    int64_t sheets, sheet_stride;
    int64_t lines, line_stride;
    int64_t length, element_stride; /* strides are in elements */
    line_part part;
} block_walk;

block_walk block_walk_of(const host_block *block, bool download);

static inline int64_t walk_elements(const block_walk *walk)
{
    return walk->sheets * walk->lines * walk->length;
}

/* A copy between elements [first, first + count) of a walk and `packed`. */
typedef struct block_copy {
    const block_walk *walk;
    int64_t first, count;
    char *packed;
    bool download;
} block_copy;

void block_copy_run(const block_copy *copy, int threads);

#endif
