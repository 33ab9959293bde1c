/* A queue on a CUDA device. It works in whichever CUDA context its caller is using, and streams,
 * events and memory each belong to one of those, so it keeps a Tenancy for each that it has met. */
#ifndef ANYLA_CUDA_QUEUE_H
#define ANYLA_CUDA_QUEUE_H

#include "core/sparse_backend.h"
#include "cuda/blas.h"
#include "cuda/driver.h"

namespace anyla {

struct Buffer {
    void *data;
    size_t size;
};

struct CapturedBlock;

/* Everything that a queue owns in one CUDA context. */
struct Tenancy {
    Tenancy *next;
    CUcontext context; /* may dangle: the caller can destroy it at any time */

    /* A small allocation, made before any other resource. Asking the driver about an address is
     * always safe, so its survival tells whether the context has survived. */
    void *witness;
    uint64_t witness_serial;

    Buffer buffers[BUFFER_COUNT];
    CapturedBlock *captured;
    cudaEvent_t buffers_idle; /* follows the latest call that used the device buffers */
    cudaEvent_t lane_event;
    cudaEvent_t events[BACKEND_EVENTS];

    Gpu main;
    Gpu lanes[BACKEND_LANES];
};

} // namespace anyla

struct backend_queue {
    int32_t device;
    anyla::DeviceFacts facts;
    cudaStream_t stream;
    CUcontext stream_context; /* null for a default stream */
    CUcontext primary;        /* null until we have retained it */
    anyla::Tenancy *tenancies;

    /* From enter to leave: */
    anyla::Tenancy *tenancy;
    anyla::Gpu *gpu; /* where work goes now */
    CUstreamCaptureMode callers_mode;
    bool pushed;
    bool buffers_used;
    int32_t lanes;
};

namespace anyla {

/* Makes the witness and the events, if they are not there yet. */
anyla_status furnish(Tenancy &tenancy);

/* Frees the tenancy's buffers; without `context_is_alive`, only the records of them. */
void release_buffers(Tenancy &tenancy, bool context_is_alive);

/* From plugin.cu. */
anyla_status can_wait(backend_queue *queue);

/* From sparse/route.cu. */
extern const sparse_backend sparse_table;

/* Entries of the table, from queue.cu. */
anyla_status open_queue(int32_t device, backend_queue **queue);
void close_queue(backend_queue *queue, bool forked);
anyla_status set_stream(backend_queue *queue, void *stream);
anyla_status enter(backend_queue *queue);
void leave(backend_queue *queue);

/* Entries of the table, from buffers.cu. */
anyla_status allocate(backend_queue *queue, anyla_memory kind, size_t bytes, void **data);
anyla_status release(backend_queue *queue, anyla_memory kind, void *data);
size_t held(const backend_queue *queue, backend_buffer buffer);
anyla_status reserve(backend_queue *queue, backend_buffer buffer, size_t bytes, size_t limit,
                     void **data);

} // namespace anyla

#endif
