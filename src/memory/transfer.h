/* Moves strided host arrays to and from packed device memory, through the pinned buffer. */
#ifndef ANYLA_MEMORY_TRANSFER_H
#define ANYLA_MEMORY_TRANSFER_H

#include "memory/block.h"
#include "memory/site.h"

enum {
    RING_CHUNKS = 8,
    TRANSFER_EVENTS = 2 * RING_CHUNKS, /* a transfer uses the events below this */
    TRANSFER_DOWNLOADS = 32,
    NO_EVENT = -1
};

/* One copy by the device, between its memory and a ring or the caller's own pinned array. */
typedef struct transfer_chunk {
    int64_t offset, bytes; /* in the ring; no bytes for the caller's array */
    int64_t first;         /* its first element in the block */
    bool last;             /* of its block */
} transfer_chunk;

/* Half of the pinned buffer, and the copies in one direction that have not yet been seen to end. */
typedef struct transfer_ring {
    char *pinned;
    int32_t lane;
    int32_t first_event;
    int64_t issued, retired; /* chunks so far */
    transfer_chunk chunks[RING_CHUNKS];
} transfer_ring;

typedef struct pending_download {
    block_walk walk;
    const char *from;
    int32_t after;  /* an event, or NO_EVENT */
    int64_t issued; /* elements */
} pending_download;

typedef struct transfer {
    call_site *site;
    int threads;
    int64_t ring_bytes;
    int64_t chunk_bytes;
    transfer_ring up, down;
    int64_t queued, issued, written; /* downloads so far */
    pending_download downloads[TRANSFER_DOWNLOADS];
} transfer;

/* Gets ready for blocks of any size; `bytes` says how much is worth pinning for each direction. The
 * copies go on the main stream until the rings are given other lanes. */
anyla_status transfer_open(transfer *link, call_site *site, size_t bytes);

/* Queues the copy. Meanwhile it writes out the downloads that have arrived. */
anyla_status transfer_upload(transfer *link, const host_block *from, void *to);

/* Asks for a copy that follows the event `after`, which must not be recorded again until the copy
 * is written. Later calls carry it out. */
anyla_status transfer_download(transfer *link, const void *from, const host_block *to,
                               int32_t after);

/* Returns when the first `count` downloads ever asked for have been written. */
anyla_status transfer_await(transfer *link, int64_t count);

/* Returns when every copy is done. */
anyla_status transfer_finish(transfer *link);

#endif
