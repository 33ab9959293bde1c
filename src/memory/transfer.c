/* Only the host ever touches the caller's array, and only its elements. So any strides work,
 * padding is left alone, and it does not matter which parts of the array are pinned. A chunk may
 * end anywhere, so a member may be larger than the buffer. */
#include "memory/transfer.h"

#include "core/error.h"

#include <string.h>

enum {
    LARGEST_ELEMENT = 16,
    LARGEST_CHUNK = 2 << 20 /* enough to hide the cost of a copy call, and still in cache */
};

static int64_t smaller(int64_t first, int64_t second)
{
    return first < second ? first : second;
}

anyla_status transfer_open(transfer *link, call_site *site, size_t bytes)
{
    int64_t cap = site->options.values[OPTION_PINNED_BYTES];
    int64_t half = smaller(smaller((int64_t)bytes + LARGEST_ELEMENT, LARGEST_CHUNK), cap / 2);
    half -= half % LARGEST_ELEMENT;
    void *pinned = NULL;
    TRY(site->table->reserve(site->queue, BUFFER_PINNED, 2 * (size_t)half, (size_t)cap, &pinned));
    *link = (transfer){.site = site, .pinned = pinned, .half_bytes = half};
    return ANYLA_OK;
}

/* Inlined with a constant `size`, each memcpy is one move. Steps are in bytes. */
static inline void copy_spaced(char *to, int64_t to_step, const char *from, int64_t from_step,
                               int64_t count, size_t size)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, size);
}

static void copy_elements(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                          int64_t count, int64_t size)
{
    if (to_stride == 1 && from_stride == 1)
        memcpy(to, from, (size_t)(count * size));
    else if (size == 4)
        copy_spaced(to, to_stride * 4, from, from_stride * 4, count, 4);
    else if (size == 8)
        copy_spaced(to, to_stride * 8, from, from_stride * 8, count, 8);
    else
        copy_spaced(to, to_stride * size, from, from_stride * size, count, (size_t)size);
}

/* Joins lines, and then members, that follow one another, so that each copy is as long as it can
 * be. */
static host_block coalesce(host_block block)
{
    if (block.part != LINE_WHOLE)
        return block;
    if (block.length == 1)
        block.element_stride = block.line_stride;
    if (block.lines > 1 && block.line_stride != block.length * block.element_stride)
        return block;
    block.length *= block.lines;
    block.lines = 1;
    if (block.length == 1)
        block.element_stride = block.member_stride;
    if (!block.pointers && block.member_stride == block.length * block.element_stride) {
        block.length *= block.members;
        block.members = 1;
    }
    return block;
}

/* Copies `count` elements, from number `first` in packed order, between a block and `packed`. */
static void copy_chunk(const host_block *block, int64_t first, int64_t count, char *packed,
                       bool download)
{
    int64_t size = block->element_size;
    int64_t place = first % block->length;
    int64_t line = first / block->length % block->lines;
    int64_t member = first / block->length / block->lines;
    while (count > 0) {
        int64_t run = smaller(count, block->length - place);
        int64_t begin = block->part == LINE_FROM_DIAGONAL && line > place ? line : place;
        int64_t end =
            block->part == LINE_TO_DIAGONAL ? smaller(place + run, line + 1) : place + run;
        if (begin < end) {
            char *host = block->pointers ? block->pointers[member]
                                         : block->data + member * block->member_stride * size;
            host += (line * block->line_stride + begin * block->element_stride) * size;
            char *staged = packed + (begin - place) * size;
            if (download)
                copy_elements(host, block->element_stride, staged, 1, end - begin, size);
            else
                copy_elements(staged, 1, host, block->element_stride, end - begin, size);
        }
        packed += run * size;
        count -= run;
        place = 0;
        line = line + 1 < block->lines ? line + 1 : 0;
        member += line == 0;
    }
}

static char *half_at(const transfer *link, int32_t half)
{
    return link->pinned + half * link->half_bytes;
}

static anyla_status await_half(transfer *link, int32_t half)
{
    if (!link->in_flight[half])
        return ANYLA_OK;
    link->in_flight[half] = false;
    return link->site->table->wait_event(link->site->queue, half);
}

/* Queues a copy to or from the half whose turn it is, and gives the other its turn. */
static anyla_status queue_copy(transfer *link, const void *from, void *to, int64_t bytes)
{
    call_site *site = link->site;
    TRY(site->table->copy(site->queue, from, to, (size_t)bytes));
    TRY(site->table->record(site->queue, link->turn));
    site->context->staged_bytes += bytes;
    link->in_flight[link->turn] = true;
    link->turn = 1 - link->turn;
    return ANYLA_OK;
}

anyla_status transfer_upload(transfer *link, const host_block *from, void *to)
{
    host_block block = coalesce(*from);
    int64_t size = block.element_size;
    int64_t total = block.members * block.lines * block.length;
    int64_t chunk = link->half_bytes / size;
    for (int64_t first = 0; first < total; first += chunk) {
        int64_t count = smaller(chunk, total - first);
        char *half = half_at(link, link->turn);
        TRY(await_half(link, link->turn));
        copy_chunk(&block, first, count, half, false);
        TRY(queue_copy(link, half, (char *)to + first * size, count * size));
    }
    return ANYLA_OK;
}

anyla_status transfer_download(transfer *link, const void *from, const host_block *to)
{
    host_block block = coalesce(*to);
    int64_t size = block.element_size;
    int64_t total = block.members * block.lines * block.length;
    int64_t chunk = link->half_bytes / size;
    int32_t arriving = link->turn;
    TRY(queue_copy(link, from, half_at(link, link->turn), smaller(chunk, total) * size));
    for (int64_t first = 0; first < total; first += chunk) {
        int64_t next = first + chunk;
        if (next < total)
            TRY(queue_copy(link, (const char *)from + next * size, half_at(link, link->turn),
                           smaller(chunk, total - next) * size));
        TRY(await_half(link, arriving));
        copy_chunk(&block, first, smaller(chunk, total - first), half_at(link, arriving), true);
        arriving = 1 - arriving;
    }
    return ANYLA_OK;
}

anyla_status transfer_close(transfer *link)
{
    TRY(await_half(link, 0));
    return await_half(link, 1);
}
