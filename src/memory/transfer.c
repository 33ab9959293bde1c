/* The host's own copies are the slow part: its threads move less than the bus can. So they should
 * never stand idle. The calling thread alone talks to the device, and between chunks it picks the
 * team's next work: a download that has arrived, or else the next chunk to upload.
 *
 * Only the elements of the caller's array are touched, so any strides work and padding is left
 * alone. A chunk may end anywhere, so a member may be larger than the buffer. Long lines that the
 * caller has pinned go straight to the device. */
#include "memory/transfer.h"

#include "core/error.h"
#include "core/integers.h"
#include "memory/buffers.h"

enum {
    LARGEST_ELEMENT = 16,
    CHUNKS_PER_RING = 4,           /* at their full size */
    SMALLEST_CUT = 1 << 20,        /* of a block, so that its packing overlaps its copying */
    SHORTEST_DIRECT_LINE = 1 << 10 /* bytes */
};

anyla_status transfer_open(transfer *link, call_site *site, size_t bytes)
{
    link->site = site;
    link->threads = site_copy_threads(site);
    link->queued = link->issued = link->written = 0;
    int64_t chunk = least(site->options.values[OPTION_CHUNK_BYTES] * link->threads, (int64_t)bytes);
    size_t size = 0;
    char *pinned = NULL;
    TRY(site_pinned(site, 2 * CHUNKS_PER_RING * backend_aligned((size_t)chunk), &size, &pinned));
    int64_t unit = size >= MIB / 16 ? BACKEND_ALIGNMENT : LARGEST_ELEMENT;
    link->ring_bytes = (int64_t)size / 2 / unit * unit;
    link->chunk_bytes = least(parts_of(chunk, unit), link->ring_bytes / CHUNKS_PER_RING / unit);
    link->chunk_bytes *= unit;
    link->up = (transfer_ring){.pinned = pinned, .lane = LANE_MAIN};
    link->down = (transfer_ring){
        .pinned = pinned + link->ring_bytes, .lane = LANE_MAIN, .first_event = RING_CHUNKS};
    return ANYLA_OK;
}

static bool is_direct(const transfer *link, const block_walk *walk)
{
    int64_t line_bytes = walk->length * walk->element_size;
    int64_t pitch = walk->lines > 1 ? walk->line_stride * walk->element_size : line_bytes;
    if (walk->pointers || walk->part != LINE_WHOLE || walk->sheets > 1 ||
        walk->element_stride != 1 || line_bytes < SHORTEST_DIRECT_LINE || pitch < line_bytes ||
        (walk->lines > 1 && pitch > INT32_MAX))
        return false;
    return site_is_pinned(link->site, walk->data, (size_t)((walk->lines - 1) * pitch + line_bytes));
}

/* The chunk of a walk that starts at element `first`, not yet placed. */
static transfer_chunk cut_chunk(const transfer *link, const block_walk *walk, int64_t first)
{
    if (first == 0 && is_direct(link, walk))
        return (transfer_chunk){.last = true};
    int64_t total = walk_elements(walk) * walk->element_size;
    int64_t left = total - first * walk->element_size;
    int64_t half = (int64_t)backend_aligned((size_t)most(total / 2, SMALLEST_CUT));
    int64_t bytes = least(least(half, link->chunk_bytes), left);
    return (transfer_chunk){.bytes = bytes, .first = first, .last = bytes == left};
}

/* Puts the chunk after the latest one, or else at the start. False if that place is in use. */
static bool place_chunk(const transfer *link, const transfer_ring *ring, transfer_chunk *chunk)
{
    if (ring->issued - ring->retired == RING_CHUNKS)
        return false;
    const transfer_chunk *latest = &ring->chunks[(ring->issued + RING_CHUNKS - 1) % RING_CHUNKS];
    int64_t unit = link->chunk_bytes % BACKEND_ALIGNMENT ? LARGEST_ELEMENT : BACKEND_ALIGNMENT;
    chunk->offset = parts_of(latest->offset + latest->bytes, unit) * unit;
    if (chunk->offset + chunk->bytes > link->ring_bytes)
        chunk->offset = 0;
    for (int64_t i = ring->retired; i < ring->issued; i++) {
        const transfer_chunk *other = &ring->chunks[i % RING_CHUNKS];
        if (most(chunk->offset, other->offset) <
            least(chunk->offset + chunk->bytes, other->offset + other->bytes))
            return false;
    }
    return true;
}

static int32_t event_of(const transfer_ring *ring, int64_t chunk)
{
    return ring->first_event + (int32_t)(chunk % RING_CHUNKS);
}

static void copy_on_host(const transfer *link, const block_walk *walk, const transfer_chunk *chunk,
                         bool download)
{
    block_copy copy = {.walk = walk,
                       .first = chunk->first,
                       .count = chunk->bytes / walk->element_size,
                       .packed = (download ? link->down : link->up).pinned + chunk->offset,
                       .download = download};
    block_copy_run(&copy, link->threads);
}

static backend_copy device_copy_of(const transfer_ring *ring, const block_walk *walk,
                                   const transfer_chunk *chunk, char *device, bool download)
{
    char *host = chunk->bytes ? ring->pinned + chunk->offset : walk->data;
    device += chunk->first * walk->element_size;
    backend_copy copy = {.from = download ? device : host,
                         .to = download ? host : device,
                         .bytes = (size_t)chunk->bytes,
                         .lines = 1};
    if (chunk->bytes)
        return copy;
    copy.lines = (size_t)walk->lines;
    copy.bytes = copy.from_pitch = copy.to_pitch = (size_t)(walk->length * walk->element_size);
    if (walk->lines > 1)
        *(download ? &copy.to_pitch : &copy.from_pitch) =
            (size_t)(walk->line_stride * walk->element_size);
    return copy;
}

static anyla_status issue(transfer *link, transfer_ring *ring, const transfer_chunk *chunk,
                          backend_copy copy, int32_t after)
{
    call_site *site = link->site;
    site->table->select_lane(site->queue, ring->lane);
    anyla_status status = after == NO_EVENT ? ANYLA_OK : site->table->follow(site->queue, after);
    if (status == ANYLA_OK)
        status = site->table->copy(site->queue, &copy);
    if (status == ANYLA_OK)
        status = site->table->record(site->queue, event_of(ring, ring->issued));
    site->table->select_lane(site->queue, LANE_MAIN);
    TRY(status);
    ring->chunks[ring->issued++ % RING_CHUNKS] = *chunk;
    site->context->staged_bytes += (int64_t)(copy.bytes * copy.lines);
    return ANYLA_OK;
}

/* Starts as many chunks of the downloads as the ring has room for. */
static anyla_status issue_downloads(transfer *link)
{
    while (link->issued < link->queued) {
        pending_download *next = &link->downloads[link->issued % TRANSFER_DOWNLOADS];
        transfer_chunk chunk = cut_chunk(link, &next->walk, next->issued);
        if (!place_chunk(link, &link->down, &chunk))
            break;
        TRY(issue(link, &link->down, &chunk,
                  device_copy_of(&link->down, &next->walk, &chunk, (char *)next->from, true),
                  next->issued ? NO_EVENT : next->after));
        next->issued += chunk.bytes / next->walk.element_size;
        link->issued += chunk.last;
    }
    return ANYLA_OK;
}

static anyla_status wait_for_oldest(transfer *link, transfer_ring *ring)
{
    return link->site->table->wait_event(link->site->queue, event_of(ring, ring->retired++));
}

static anyla_status write_oldest(transfer *link)
{
    const transfer_chunk *chunk = &link->down.chunks[link->down.retired % RING_CHUNKS];
    TRY(wait_for_oldest(link, &link->down));
    copy_on_host(link, &link->downloads[link->written % TRANSFER_DOWNLOADS].walk, chunk, true);
    link->written += chunk->last;
    return issue_downloads(link);
}

static anyla_status write_arrived(transfer *link)
{
    while (link->written < link->queued) {
        bool arrived = false;
        TRY(link->site->table->poll_event(link->site->queue,
                                          event_of(&link->down, link->down.retired), &arrived));
        if (!arrived)
            break;
        TRY(write_oldest(link));
    }
    return ANYLA_OK;
}

anyla_status transfer_upload(transfer *link, const host_block *from, void *to)
{
    block_walk walk = block_walk_of(from, false);
    transfer_chunk chunk = {0};
    while (!chunk.last) {
        chunk = cut_chunk(link, &walk, chunk.first + chunk.bytes / walk.element_size);
        TRY(write_arrived(link));
        while (!place_chunk(link, &link->up, &chunk))
            TRY(wait_for_oldest(link, &link->up));
        copy_on_host(link, &walk, &chunk, false);
        TRY(issue(link, &link->up, &chunk, device_copy_of(&link->up, &walk, &chunk, to, false),
                  NO_EVENT));
    }
    return ANYLA_OK;
}

anyla_status transfer_download(transfer *link, const void *from, const host_block *to,
                               int32_t after)
{
    TRY(transfer_await(link, link->queued + 1 - TRANSFER_DOWNLOADS));
    link->downloads[link->queued++ % TRANSFER_DOWNLOADS] =
        (pending_download){.walk = block_walk_of(to, true), .from = from, .after = after};
    return issue_downloads(link);
}

anyla_status transfer_await(transfer *link, int64_t count)
{
    while (link->written < count)
        TRY(write_oldest(link));
    return ANYLA_OK;
}

anyla_status transfer_finish(transfer *link)
{
    TRY(transfer_await(link, link->queued));
    while (link->up.retired < link->up.issued)
        TRY(wait_for_oldest(link, &link->up));
    return ANYLA_OK;
}
