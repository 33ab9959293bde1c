/* Being a guest in the caller's CUDA context. A call runs in the context of the caller's stream; on
 * a default stream, in the current context if that is on our device; and otherwise in the primary
 * one. cudaSetDevice is never used, because it would replace a context such as OpenACC's. */
#include "cuda/queue.h"

#include <cstdlib>

namespace anyla {
namespace {

Tenancy *find_tenancy(const backend_queue &queue, CUcontext context)
{
    Tenancy *tenancy = queue.tenancies;
    while (tenancy && tenancy->context != context)
        tenancy = tenancy->next;
    return tenancy;
}

anyla_status add_tenancy(backend_queue &queue, CUcontext context, unsigned long long id)
{
    auto *tenancy = static_cast<Tenancy *>(calloc(1, sizeof(Tenancy)));
    if (!tenancy)
        return report(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    tenancy->next = queue.tenancies;
    tenancy->context = context;
    tenancy->main.context_id = id;
    tenancy->main.architecture = queue.facts.architecture;
    tenancy->main.multiprocessors = queue.facts.multiprocessors;
    tenancy->main.shared_per_block = queue.facts.shared_per_block;
    tenancy->main.shared_per_multiprocessor = queue.facts.shared_per_multiprocessor;
    tenancy->main.cache_bytes = queue.facts.cache_bytes;
    for (Gpu &lane : tenancy->lanes)
        lane = tenancy->main;
    queue.tenancies = tenancy;
    return ANYLA_OK;
}

enum class Witness { unknown, alive, lost };

Witness ask_witness(const Tenancy &tenancy)
{
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_BUFFER_ID;
    unsigned long long serial = 0;
    void *value = &serial;
    auto address = reinterpret_cast<CUdeviceptr>(tenancy.witness);
    if (!address || driver.pointer_attributes(1, &attribute, &value, address) != CUDA_SUCCESS)
        return Witness::unknown;
    return serial == tenancy.witness_serial ? Witness::alive : Witness::lost;
}

void destroy_event(cudaEvent_t event)
{
    if (event)
        cudaEventDestroy(event);
}

/* Errors are ignored: after a kernel fault every call fails, and there is nothing more to do. */
void release_resources(Tenancy &tenancy, bool context_is_alive)
{
    release_buffers(tenancy, context_is_alive);
    blas_release(tenancy.main, context_is_alive);
    for (Gpu &lane : tenancy.lanes)
        blas_release(lane, context_is_alive);
    if (!context_is_alive)
        return;
    for (Gpu &lane : tenancy.lanes)
        if (lane.stream)
            cudaStreamDestroy(lane.stream);
    for (cudaEvent_t event : tenancy.events)
        destroy_event(event);
    destroy_event(tenancy.lane_event);
    destroy_event(tenancy.buffers_idle);
    cudaFree(tenancy.witness);
    cudaGetLastError();
}

void end_tenancy(backend_queue &queue, Tenancy *tenancy, bool context_is_alive)
{
    if (context_is_alive && driver.push_context(tenancy->context) == CUDA_SUCCESS) {
        CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        driver.exchange_capture_mode(&mode);
        release_resources(*tenancy, true);
        driver.exchange_capture_mode(&mode);
        CUcontext popped = nullptr;
        driver.pop_context(&popped);
    } else {
        release_resources(*tenancy, false);
    }
    Tenancy **link = &queue.tenancies;
    while (*link != tenancy)
        link = &(*link)->next;
    *link = tenancy->next;
    free(tenancy);
}

/* Finds the queue's tenancy in `context`, or makes one. If the context is not the one that it was,
 * the old tenancy ends, and `tenancy` is null. */
anyla_status take_tenancy(backend_queue &queue, CUcontext context, Tenancy *&tenancy)
{
    unsigned long long id = 0;
    CUresult result = driver.context_id(context, &id);
    tenancy = find_tenancy(queue, context);
    bool gone = result == CUDA_ERROR_CONTEXT_IS_DESTROYED || result == CUDA_ERROR_INVALID_CONTEXT;
    if (!gone)
        TRY(check(result, "identifying the CUDA context"));
    if (gone ||
        (tenancy && (tenancy->main.context_id != id || ask_witness(*tenancy) == Witness::lost))) {
        if (tenancy)
            end_tenancy(queue, tenancy, false);
        tenancy = nullptr;
        queue.primary = nullptr;
    } else if (!tenancy) {
        TRY(add_tenancy(queue, context, id));
        tenancy = queue.tenancies;
    }
    return ANYLA_OK;
}

/* A primary context stays current after a reset, but is dead until someone retains it. */
bool current_context_serves(const backend_queue &queue)
{
    CUdevice device = 0;
    unsigned long long id = 0;
    return find_current_device(&device) && device == queue.facts.handle &&
           driver.context_id(nullptr, &id) == CUDA_SUCCESS;
}

anyla_status choose_context(backend_queue &queue, CUcontext current, CUcontext &chosen)
{
    if (queue.stream_context) {
        chosen = queue.stream_context;
    } else if (current && (find_tenancy(queue, current) || current_context_serves(queue))) {
        chosen = current;
    } else {
        /* Like the runtime, we never release it: that could take the caller's memory with it. */
        if (!queue.primary)
            TRY(check(driver.retain_primary(&queue.primary, queue.facts.handle), "starting CUDA"));
        chosen = queue.primary;
    }
    return ANYLA_OK;
}

anyla_status make_event(cudaEvent_t &event)
{
    if (event)
        return ANYLA_OK;
    return check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
}

} // namespace

anyla_status furnish(Tenancy &tenancy)
{
    if (tenancy.buffers_idle)
        return ANYLA_OK;
    if (!tenancy.witness)
        TRY(check(cudaMalloc(&tenancy.witness, 1), "reserving workspace"));
    memory_place place;
    TRY(locate(tenancy.witness, &place));
    tenancy.witness_serial = place.serial;
    for (cudaEvent_t &event : tenancy.events)
        TRY(make_event(event));
    TRY(make_event(tenancy.lane_event));
    return make_event(tenancy.buffers_idle);
}

anyla_status open_queue(int32_t device, backend_queue **queue)
{
    DeviceFacts facts{};
    TRY(read_usable_device(device, facts));
    *queue = static_cast<backend_queue *>(calloc(1, sizeof(backend_queue)));
    if (!*queue)
        return report(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    (*queue)->device = device;
    (*queue)->facts = facts;
    return ANYLA_OK;
}

void close_queue(backend_queue *queue, bool forked)
{
    while (Tenancy *tenancy = queue->tenancies)
        end_tenancy(*queue, tenancy, !forked && ask_witness(*tenancy) == Witness::alive);
    free(queue);
}

anyla_status set_stream(backend_queue *queue, void *handle)
{
    auto stream = static_cast<cudaStream_t>(handle);
    CUcontext context = nullptr;
    if (!is_default_stream(stream)) {
        TRY(check(driver.stream_context(stream, &context), "finding the context of 'stream'"));
        /* From now on a reset, which destroys the stream, will be noticed. One before now does not
         * concern a caller who comes with a new stream. */
        Tenancy *tenancy = nullptr;
        TRY(take_tenancy(*queue, context, tenancy));
        if (!tenancy)
            TRY(take_tenancy(*queue, context, tenancy));
    }
    queue->stream = stream;
    queue->stream_context = context;
    return ANYLA_OK;
}

anyla_status enter(backend_queue *queue)
{
    CUcontext current = nullptr;
    CUcontext context = nullptr;
    TRY(check(driver.current_context(&current), "finding the current CUDA context"));
    TRY(choose_context(*queue, current, context));
    TRY(take_tenancy(*queue, context, queue->tenancy));
    if (!queue->tenancy) {
        if (queue->stream_context)
            set_stream(queue, nullptr);
        return report(ANYLA_ERROR_DEVICE,
                      "cuda:%d was reset (or its CUDA context destroyed) since this context last "
                      "used it, so its arrays and streams are gone; make them again, set the "
                      "stream again, and repeat the call",
                      queue->device);
    }
    queue->pushed = context != current;
    if (queue->pushed)
        TRY(check(driver.push_context(context), "entering the CUDA context"));

    /* While any graph is being captured, CUDA forbids allocation to threads in the usual mode, lest
     * the graph depend on it. Ours outlives the graph, so it is safe. */
    queue->callers_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    driver.exchange_capture_mode(&queue->callers_mode);
    queue->gpu = &queue->tenancy->main;
    queue->gpu->stream = queue->stream;
    queue->buffers_used = false;
    return ANYLA_OK;
}

void leave(backend_queue *queue)
{
    /* This fails only on a faulted device, which the next call reports. */
    if (queue->buffers_used &&
        cudaEventRecord(queue->tenancy->buffers_idle, queue->stream) != cudaSuccess)
        cudaGetLastError();
    driver.exchange_capture_mode(&queue->callers_mode);
    CUcontext popped = nullptr;
    if (queue->pushed)
        driver.pop_context(&popped);
}

} // namespace anyla
