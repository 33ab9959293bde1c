/* A plain copy between any two kinds of memory. */
#include "core/error.h"
#include "memory/transfer.h"

#include <inttypes.h>
#include <string.h>

static anyla_status describe_bytes(const char *name, const void *data, int64_t bytes,
                                   site_operand *operand)
{
    *operand = (site_operand){.name = name, .data = data, .range.begin = (uintptr_t)data};
    if (!data)
        return fail(ANYLA_ERROR_ARGUMENT, "'%s' is null; allocate the array first", name);
    if (bytes > VIEW_MAX_BYTES ||
        __builtin_add_overflow(operand->range.begin, bytes, &operand->range.end))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'bytes' is %" PRId64 ", which overflows the address space", bytes);
    return ANYLA_OK;
}

static anyla_status copy(call_site *site, const site_operand *source, const site_operand *target)
{
    anyla_memory from_kind = ANYLA_MEMORY_HOST;
    anyla_memory to_kind = ANYLA_MEMORY_HOST;
    TRY(site_admit(site, source, &from_kind));
    TRY(site_admit(site, target, &to_kind));
    TRY(site_start(site));
    const void *from = source->data;
    void *to = (void *)target->data;
    size_t bytes = source->range.end - source->range.begin;
    if (from == to)
        return ANYLA_OK;
    if (!site->queue || (from_kind != ANYLA_MEMORY_DEVICE && to_kind != ANYLA_MEMORY_DEVICE)) {
        memcpy(to, from, bytes);
        return ANYLA_OK;
    }
    if (from_kind != ANYLA_MEMORY_HOST && to_kind != ANYLA_MEMORY_HOST)
        return site->table->copy(
            site->queue, &(backend_copy){.from = from, .to = to, .bytes = bytes, .lines = 1});

    bool upload = from_kind == ANYLA_MEMORY_HOST;
    host_block block = {.operand = {.data = upload ? (void *)from : to, .row_stride = 1},
                        .element_size = 1,
                        .members = 1,
                        .rows = (int64_t)bytes,
                        .columns = 1};
    transfer link;
    TRY(transfer_open(&link, site, bytes));
    TRY(upload ? transfer_upload(&link, &block, to)
               : transfer_download(&link, from, &block, NO_EVENT));
    return transfer_finish(&link);
}

anyla_status anyla_copy_bytes(anyla_context *context, const void *from, void *to, int64_t bytes)
{
    error_enter(__func__);
    if (bytes < 0)
        return fail(ANYLA_ERROR_ARGUMENT, "'bytes' is %" PRId64 "; it may not be negative", bytes);
    if (bytes == 0)
        return ANYLA_OK;
    site_operand source;
    site_operand target;
    TRY(describe_bytes("from", from, bytes, &source));
    TRY(describe_bytes("to", to, bytes, &target));
    if (from != to && ranges_meet(source.range, target.range))
        return fail(ANYLA_ERROR_ARGUMENT, "'to' overlaps 'from'; copy through a third array");

    call_site site;
    TRY(site_open(&site, context, NULL));
    site.copies_on_request = true;
    /* Fetching a result must not erase the facts of the operation that made it. */
    int32_t latest_device = site.context->latest_device;
    int32_t latest_partners = site.context->latest_partners;
    int64_t staged_bytes = site.context->staged_bytes;
    anyla_status status = site_close(&site, copy(&site, &source, &target));
    site.context->latest_device = latest_device;
    site.context->latest_partners = latest_partners;
    site.context->staged_bytes = staged_bytes;
    return status;
}
