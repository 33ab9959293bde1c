#include "memory.h"

#include "check.h"
#include "suite.h"

#include <sys/mman.h>

typedef struct buffer {
    void *data;
    int64_t bytes;
} buffer;

static buffer buffers[MEMORY_SLOTS][USE_COUNT];

static bool is_mapped(int use)
{
    return use == USE_SPARSE && suite.on_cpu;
}

static void release(buffer *held, int use)
{
    if (held->data && is_mapped(use))
        munmap(held->data, (size_t)held->bytes);
    else if (held->data)
        anyla_free(suite.context, held->data);
    *held = (buffer){0};
}

static anyla_status obtain(int use, int64_t bytes, void **data)
{
    if (is_mapped(use)) {
        *data = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (*data == MAP_FAILED)
            return ANYLA_ERROR_OUT_OF_MEMORY;
        madvise(*data, (size_t)bytes, MADV_NOHUGEPAGE);
        return ANYLA_OK;
    }
    anyla_memory kind = (anyla_memory)use;
    if (use > ANYLA_MEMORY_DEVICE)
        kind = use == USE_SPARSE || use == USE_DEVICE_TABLE ? ANYLA_MEMORY_DEVICE
                                                            : ANYLA_MEMORY_PINNED;
    if (use == USE_HOST_TABLE)
        kind = ANYLA_MEMORY_HOST;
    return anyla_allocate(suite.context, kind, bytes, data);
}

char *memory_get(int slot, int use, int64_t bytes, bool exact)
{
    buffer *held = &buffers[slot][use];
    if (held->data && (exact ? held->bytes == bytes : held->bytes >= bytes))
        return held->data;
    release(held, use);
    if (!exact)
        bytes += use == USE_SPARSE ? bytes / 64 : bytes / 2;

    void *data = NULL;
    anyla_status status = obtain(use, bytes, &data);
    if (status == ANYLA_ERROR_OUT_OF_MEMORY && use == USE_SPARSE)
        check_skip("there is no room for an array of %.1f GiB", (double)bytes * 0x1p-30);
    else if (suite_call(status))
        *held = (buffer){data, bytes};
    return held->data;
}

void memory_release_all(void)
{
    for (int slot = 0; slot < MEMORY_SLOTS; slot++) {
        for (int use = 0; use < USE_COUNT; use++)
            release(&buffers[slot][use], use);
    }
}
