/* Moves strided host arrays to and from packed device memory, through the pinned buffer. */
#ifndef ANYLA_MEMORY_TRANSFER_H
#define ANYLA_MEMORY_TRANSFER_H

#include "memory/site.h"

/* Which elements of each line a download writes, by their place in it and the line's number. */
typedef enum line_part { LINE_WHOLE, LINE_FROM_DIAGONAL, LINE_TO_DIAGONAL } line_part;

/* Members, made of lines, made of elements. On the device they are packed in that order. */
typedef struct host_block {
    char *data;
    void *const *pointers; /* in place of `data` and `member_stride`: a host table */
    int64_t element_size;  /* 1, 4, 8 or 16 */
    int64_t members, member_stride;
    int64_t lines, line_stride;
    int64_t length, element_stride; /* strides are in elements */
    line_part part;
} host_block;

/* The pinned buffer, whose halves take turns: the host works on one while the other is copied. */
typedef struct transfer {
    call_site *site;
    char *pinned;
    int64_t half_bytes;
    int32_t turn;
    bool in_flight[BACKEND_EVENTS];
} transfer;

/* Gets ready for blocks of any size; `bytes` says how much is worth pinning for them. */
anyla_status transfer_open(transfer *link, call_site *site, size_t bytes);

/* Returns when the host array has been read; the copy is then queued. */
anyla_status transfer_upload(transfer *link, const host_block *from, void *to);

/* Returns when the host array has been written. */
anyla_status transfer_download(transfer *link, const void *from, const host_block *to);

/* Waits until the pinned buffer is free for another transfer. */
anyla_status transfer_close(transfer *link);

#endif
