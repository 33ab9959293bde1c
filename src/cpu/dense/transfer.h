/* Moves elements between the caller's arrays, whatever their strides, and vectors in scratch
 * memory. No other code reads or writes the caller's matrices in bulk. */
#ifndef ANYLA_CPU_DENSE_TRANSFER_H
#define ANYLA_CPU_DENSE_TRANSFER_H

#include "cpu/dense/vector.h"
#include "cpu/prefetch.h"

#define pack VARIANT(pack)
#define unpack VARIANT(unpack)

/* `count` lines of `length` elements, each line bound for one lane. Element e of line l is at
 *
 *     (pointers ? pointers[l] : data + l * line_stride) + offset + e * step
 *
 * and its place is lane l % LANES of vectors[l / LANES * group_stride + slots[e]]. A line is a
 * member for the lanes kernels, a column for the strips kernels, and a row for the streamed solve.
 */
typedef struct transfer {
    scalar *data;
    void *const *pointers;
    int64_t line_stride;
    int64_t count;
    int64_t offset;
    int64_t step;
    int64_t length;
    bool conjugate; /* when packing */

    vector *vectors;
    int64_t group_stride;
    const int32_t *slots;
} transfer;

/* Lanes beyond the last line repeat it, so that they hold nothing that is slow to compute with. */
void pack(const transfer *move, prefetcher *ahead);
void unpack(const transfer *move, prefetcher *ahead);

#endif
