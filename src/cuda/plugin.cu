/* The plugin's table, and its entries that queue work on a stream. */
#include "cuda/fft.h"
#include "cuda/link.h"
#include "cuda/loading.h"
#include "cuda/queue.h"

#include <cstring>

namespace anyla {

anyla_status can_wait(backend_queue *queue)
{
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    TRY(check(cudaStreamIsCapturing(queue->stream, &capture), "waiting for the stream"));
    if (capture == cudaStreamCaptureStatusNone)
        return ANYLA_OK;
    return report(ANYLA_ERROR_ARGUMENT,
                  "this call has to wait for the stream, which is being captured into a CUDA "
                  "graph; capture only operations whose arrays are all device memory");
}

namespace {

const char *device_name(const backend_queue *queue)
{
    return queue->facts.name;
}

anyla_status copy(backend_queue *queue, const backend_copy *what)
{
    cudaStream_t stream = queue->gpu->stream;
    return check(what->lines == 1
                     ? cudaMemcpyAsync(what->to, what->from, what->bytes, cudaMemcpyDefault, stream)
                     : cudaMemcpy2DAsync(what->to, what->to_pitch, what->from, what->from_pitch,
                                         what->bytes, what->lines, cudaMemcpyDefault, stream),
                 "copying memory");
}

anyla_status memory(backend_queue *, size_t *unused, size_t *total)
{
    return check(cudaMemGetInfo(unused, total), "asking how much memory is free");
}

/* With the other parameters, just under the 4 KiB that every GPU and driver allow a launch. */
struct Words {
    uint64_t values[BACKEND_PUT_WORDS];
};

/* The words travel as launch parameters, which CUDA copies at once, into a graph too. So there is
 * no host buffer to keep alive or to wait for. */
__global__ void put_words(const __grid_constant__ Words words, int indirect, uint64_t *to)
{
    int i = threadIdx.x;
    uint64_t word = words.values[i];
    to[i] = i < indirect ? *reinterpret_cast<const uint64_t *>(word) : word;
}

anyla_status put(backend_queue *queue, const uint64_t *words, int32_t count, int32_t indirect,
                 uint64_t *to)
{
    Words parameter{};
    memcpy(parameter.values, words, count * sizeof *words);
    const char *doing = "sending a table of pointers";
    TRY(check(admit_kernel(*queue->gpu, reinterpret_cast<const void *>(put_words)), doing));
    put_words<<<1, count, 0, queue->gpu->stream>>>(parameter, indirect, to);
    return check(cudaGetLastError(), doing);
}

anyla_status record(backend_queue *queue, int32_t event)
{
    TRY(furnish(*queue->tenancy));
    return check(cudaEventRecord(queue->tenancy->events[event], queue->gpu->stream),
                 "recording an event");
}

anyla_status follow(backend_queue *queue, int32_t event)
{
    return check(cudaStreamWaitEvent(queue->gpu->stream, queue->tenancy->events[event]),
                 "ordering side streams");
}

anyla_status poll_event(backend_queue *queue, int32_t event, bool *reached)
{
    cudaError_t error = cudaEventQuery(queue->tenancy->events[event]);
    *reached = error == cudaSuccess;
    if (error != cudaErrorNotReady)
        return check(error, "waiting for a copy");
    cudaGetLastError(); /* so that a later launch is not blamed for it */
    return ANYLA_OK;
}

anyla_status wait_event(backend_queue *queue, int32_t event)
{
    return check(cudaEventSynchronize(queue->tenancy->events[event]), "waiting for a copy");
}

anyla_status wait_stream(backend_queue *queue)
{
    TRY(can_wait(queue));
    return check(cudaStreamSynchronize(queue->stream), "waiting for the stream");
}

anyla_status make_follow(cudaStream_t follower, cudaStream_t leader, cudaEvent_t event)
{
    TRY(check(cudaEventRecord(event, leader), "ordering side streams"));
    return check(cudaStreamWaitEvent(follower, event), "ordering side streams");
}

anyla_status fork_lanes(backend_queue *queue, int32_t lanes)
{
    const char *doing = "starting side streams";
    Tenancy &tenancy = *queue->tenancy;
    TRY(furnish(tenancy));
    for (int lane = 0; lane < lanes; lane++)
        if (!tenancy.lanes[lane].stream)
            TRY(check(cudaStreamCreateWithFlags(&tenancy.lanes[lane].stream, cudaStreamNonBlocking),
                      doing));
    TRY(check(cudaEventRecord(tenancy.lane_event, queue->stream), doing));
    for (int lane = 0; lane < lanes; lane++)
        TRY(check(cudaStreamWaitEvent(tenancy.lanes[lane].stream, tenancy.lane_event), doing));
    queue->lanes = lanes;
    return ANYLA_OK;
}

void select_lane(backend_queue *queue, int32_t lane)
{
    queue->gpu = lane == LANE_MAIN ? &queue->tenancy->main : &queue->tenancy->lanes[lane];
}

anyla_status join_lanes(backend_queue *queue)
{
    Tenancy &tenancy = *queue->tenancy;
    queue->gpu = &tenancy.main;
    for (int lane = 0; lane < queue->lanes; lane++)
        TRY(make_follow(queue->stream, tenancy.lanes[lane].stream, tenancy.lane_event));
    return ANYLA_OK;
}

size_t size_dense(backend_queue *queue, const dense_job *job)
{
    return dense_workspace(*queue->gpu, *job);
}

anyla_status run_dense(backend_queue *queue, const dense_job *job, void *workspace)
{
    return check(dense_run(*queue->gpu, *job, workspace), "launching a kernel");
}

size_t size_product(backend_queue *queue, const product_job *job)
{
    return product_workspace(*queue->gpu, *job);
}

anyla_status run_product(backend_queue *queue, const product_job *job, void *workspace)
{
    return check(product_run(*queue->gpu, *job, workspace), "launching a product");
}

size_t size_vector(backend_queue *queue, const vector_job *job)
{
    return vector_workspace(*queue->gpu, *job);
}

anyla_status run_vector(backend_queue *queue, const vector_job *job, void *workspace)
{
    return check(vector_run(*queue->gpu, *job, workspace), "launching a kernel");
}

constexpr backend make_table()
{
    backend table{};
    table.count = count_devices;
    table.describe = describe_device;
    table.speed = device_speed;
    table.stream_device = stream_device;
    table.locate = locate;
    table.open = open_queue;
    table.close = close_queue;
    table.device_name = device_name;
    table.held = held;
    table.set_stream = set_stream;
    table.enter = enter;
    table.leave = leave;
    table.allocate = allocate;
    table.release = release;
    table.memory = memory;
    table.reserve = reserve;
    table.copy = copy;
    table.put = put;
    table.record = record;
    table.follow = follow;
    table.wait_event = wait_event;
    table.poll_event = poll_event;
    table.wait = wait_stream;
    table.fork_lanes = fork_lanes;
    table.select_lane = select_lane;
    table.join_lanes = join_lanes;
    table.fft = &fft_table;
    table.link = &link_table;
    table.dense_workspace = size_dense;
    table.dense_run = run_dense;
    table.product_workspace = size_product;
    table.vector_workspace = size_vector;
    table.product_run = run_product;
    table.vector_run = run_vector;
    table.sparse = &sparse_table;
    return table;
}

} // namespace
} // namespace anyla

const char *anyla_plugin_build(void)
{
    return ANYLA_BUILD;
}

const backend *anyla_plugin_table(backend_fail *library_fail)
{
    static constexpr backend table = anyla::make_table();
    anyla::report = library_fail;
    return &table;
}
