/* Memory: the caller's allocations, and the buffers that a queue keeps.
 *
 * Direct calls share one set of buffers, and an event keeps them in order when the stream changes.
 * A graph can be launched at any time on any stream, so captured calls get blocks of their own.
 * CUDA tells us when a graph and all its copies are gone, and its blocks then serve later captures.
 */
#include "cuda/queue.h"

#include <atomic>
#include <new>

namespace anyla {

struct CapturedBlock {
    CapturedBlock *next;
    Buffer memory;
    backend_buffer use;
    unsigned long long capture;
    cudaStream_t stream;     /* two streams of one capture may run side by side */
    std::atomic<int> owners; /* of this record: the tenancy, and a graph while there is one */
};

namespace {

struct Capture {
    cudaStreamCaptureStatus status;
    unsigned long long id;
    cudaGraph_t graph;
};

void CUDART_CB disown(void *record)
{
    auto *block = static_cast<CapturedBlock *>(record);
    if (--block->owners == 0)
        delete block;
}

anyla_status lend(CapturedBlock &block, const Capture &capture)
{
    const char *doing = "giving workspace to a CUDA graph";
    cudaUserObject_t object = nullptr;
    TRY(check(cudaUserObjectCreate(&object, &block, disown, 1, cudaUserObjectNoDestructorSync),
              doing));
    ++block.owners;
    cudaError_t error =
        cudaGraphRetainUserObject(capture.graph, object, 1, cudaGraphUserObjectMove);
    if (error != cudaSuccess)
        cudaUserObjectRelease(object, 1);
    return check(error, doing);
}

anyla_status add_block(backend_queue *queue, size_t bytes)
{
    auto *block = new (std::nothrow) CapturedBlock{
        queue->tenancy->captured, {nullptr, bytes}, BUFFER_WORKSPACE, 0, nullptr, {1}};
    if (!block)
        return report(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    anyla_status status = allocate(queue, ANYLA_MEMORY_DEVICE, bytes, &block->memory.data);
    if (status == ANYLA_OK)
        queue->tenancy->captured = block;
    else
        delete block;
    return status;
}

anyla_status reserve_captured(backend_queue *queue, const Capture &capture, backend_buffer use,
                              size_t bytes, void **data)
{
    if (capture.status != cudaStreamCaptureStatusActive)
        return check(cudaErrorStreamCaptureInvalidated, "capturing a CUDA graph");
    CapturedBlock *spare = nullptr;
    for (CapturedBlock *block = queue->tenancy->captured; block; block = block->next) {
        if (block->memory.size < bytes)
            continue;
        if (block->owners == 1) {
            spare = spare && spare->memory.size <= block->memory.size ? spare : block;
        } else if (block->capture == capture.id && block->stream == queue->stream &&
                   block->use == use) {
            *data = block->memory.data;
            return ANYLA_OK;
        }
    }
    if (!spare) {
        TRY(add_block(queue, bytes));
        spare = queue->tenancy->captured;
    }
    TRY(lend(*spare, capture));
    spare->use = use;
    spare->capture = capture.id;
    spare->stream = queue->stream;
    *data = spare->memory.data;
    return ANYLA_OK;
}

anyla_memory kind_of(backend_buffer buffer)
{
    return buffer == BUFFER_PINNED ? ANYLA_MEMORY_PINNED : ANYLA_MEMORY_DEVICE;
}

anyla_status resize(backend_queue *queue, backend_buffer which, size_t size)
{
    Buffer &buffer = queue->tenancy->buffers[which];
    if (buffer.data) {
        TRY(check(queue->buffers_used ? cudaStreamSynchronize(queue->stream)
                                      : cudaEventSynchronize(queue->tenancy->buffers_idle),
                  "waiting to replace workspace"));
        TRY(release(queue, kind_of(which), buffer.data));
        buffer = Buffer{nullptr, 0};
    }
    void *data = nullptr;
    if (size)
        TRY(allocate(queue, kind_of(which), size, &data));
    buffer = Buffer{data, size};
    return ANYLA_OK;
}

} // namespace

anyla_status allocate(backend_queue *queue, anyla_memory kind, size_t bytes, void **data)
{
    cudaError_t error = kind == ANYLA_MEMORY_DEVICE ? cudaMalloc(data, bytes)
                        : kind == ANYLA_MEMORY_MANAGED
                            ? cudaMallocManaged(data, bytes)
                            : cudaHostAlloc(data, bytes, cudaHostAllocPortable);
    if (error != cudaErrorMemoryAllocation)
        return check(error, "allocating memory");
    cudaGetLastError();
    if (kind == ANYLA_MEMORY_PINNED)
        return report(ANYLA_ERROR_OUT_OF_MEMORY,
                      "the host is out of memory that can be pinned: %zu bytes are needed", bytes);
    size_t unused = 0;
    size_t total = 0;
    TRY(check(cudaMemGetInfo(&unused, &total), "allocating memory"));
    return report(ANYLA_ERROR_OUT_OF_MEMORY,
                  "cuda:%d is out of memory: %zu bytes are needed, and %zu are free; free some, or "
                  "for workspace lower the option \"workspace_bytes\"",
                  queue->device, bytes, unused);
}

anyla_status release(backend_queue *, anyla_memory kind, void *data)
{
    return check(kind == ANYLA_MEMORY_PINNED ? cudaFreeHost(data) : cudaFree(data),
                 "freeing memory");
}

size_t held(const backend_queue *queue, backend_buffer buffer)
{
    size_t bytes = 0;
    for (const Tenancy *tenancy = queue->tenancies; tenancy; tenancy = tenancy->next) {
        bytes += tenancy->buffers[buffer].size;
        for (CapturedBlock *block = tenancy->captured; block && buffer == BUFFER_WORKSPACE;
             block = block->next)
            bytes += block->memory.size;
    }
    return bytes;
}

anyla_status reserve(backend_queue *queue, backend_buffer which, size_t bytes, size_t limit,
                     void **data)
{
    Tenancy &tenancy = *queue->tenancy;
    Buffer &buffer = tenancy.buffers[which];
    size_t size = backend_buffer_size(buffer.size, bytes, limit);
    *data = nullptr;
    if (bytes == 0 && size == buffer.size)
        return ANYLA_OK;
    Capture capture{};
    TRY(check(cudaStreamGetCaptureInfo(queue->stream, &capture.status, &capture.id, &capture.graph),
              "reserving workspace"));
    TRY(furnish(tenancy));
    if (capture.status != cudaStreamCaptureStatusNone)
        return bytes ? reserve_captured(queue, capture, which, bytes, data) : ANYLA_OK;
    if (size != buffer.size)
        TRY(resize(queue, which, size));
    if (!queue->buffers_used)
        TRY(check(cudaStreamWaitEvent(queue->stream, tenancy.buffers_idle), "reserving workspace"));
    queue->buffers_used = true;
    *data = buffer.data;
    return ANYLA_OK;
}

void release_buffers(Tenancy &tenancy, bool context_is_alive)
{
    if (context_is_alive) {
        if (tenancy.buffers_idle)
            cudaEventSynchronize(tenancy.buffers_idle);
        cudaFree(tenancy.buffers[BUFFER_WORKSPACE].data);
        cudaFree(tenancy.buffers[BUFFER_CARRY].data);
        cudaFreeHost(tenancy.buffers[BUFFER_PINNED].data);
    }
    while (CapturedBlock *block = tenancy.captured) {
        tenancy.captured = block->next;
        if (context_is_alive)
            cudaFree(block->memory.data);
        disown(block);
    }
}

} // namespace anyla
