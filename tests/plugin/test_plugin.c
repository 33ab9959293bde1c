/* The back-end table over the pretend machine. One lock is held from `enter` to `leave`, and
 * breaking a rule of the table aborts. */
#include "test_plugin.h"

#include "core/error.h"
#include "dense_jobs.h"
#include "ordering.h"
#include "services.h"
#include "sparse_jobs.h"
#include "streams.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICES = 2 };

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static backend_fail *report;
static test_plugin_counts counts;
static _Atomic int64_t live_queues;
static _Atomic int64_t calls_to_failure;
static _Atomic bool failure_happened;
static int64_t resets;
static size_t device_bytes = (size_t)1 << 40;
static double device_flops = 1e6; /* so slow that "auto" leaves host arrays alone */
static bool is_capturing;
static _Atomic bool is_started[DEVICES];
static char streams[DEVICES];
static _Thread_local int32_t current_device;

/* The CPU kernels report through this. */
anyla_status fail(anyla_status status, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return report(status, "%s", text);
}

void insist(bool held, const char *rule)
{
    if (held)
        return;
    fprintf(stderr, "test plugin: the library broke a rule: %s\n", rule);
    abort();
}

void insist_entered(const backend_queue *queue)
{
    insist(queue->entered, "a queue is used between enter and leave");
}

test_plugin_counts *test_counts(void)
{
    return &counts;
}

static anyla_status maybe_fail(anyla_status status, const char *call)
{
    if (calls_to_failure <= 0 || --calls_to_failure > 0)
        return ANYLA_OK;
    failure_happened = true;
    return fail(status, "injected failure in %s", call);
}

anyla_status begin_call(const backend_queue *queue, anyla_status status, const char *call)
{
    insist_entered(queue);
    return maybe_fail(status, call);
}

void drain(void)
{
    pthread_mutex_lock(&lock);
    insist(finish_tasks() == ANYLA_OK, "queued work touches only memory of its device");
    pthread_mutex_unlock(&lock);
}

int64_t device_of(const backend_queue *queue)
{
    return queue->device;
}

bool stream_is_captured(void)
{
    return is_capturing;
}

static anyla_status count_devices(int32_t *count)
{
    *count = DEVICES;
    return ANYLA_OK;
}

static anyla_status describe(int32_t device, char *text, size_t size)
{
    snprintf(text, size, "Test device %d, simulated on the CPU", device);
    return ANYLA_OK;
}

static anyla_status speed(int32_t device, backend_speed *result)
{
    *result = (backend_speed){32 * device_flops, device_flops, 50e9, is_started[device]};
    return ANYLA_OK;
}

static anyla_status stream_device(void *stream, int32_t *device)
{
    if (stream || *device < 0)
        *device = stream ? stream == &streams[1] : current_device;
    return maybe_fail(ANYLA_ERROR_DEVICE, __func__);
}

static anyla_status locate(const void *address, memory_place *place)
{
    pthread_mutex_lock(&lock);
    *place = machine_locate(address);
    pthread_mutex_unlock(&lock);
    return maybe_fail(ANYLA_ERROR_DEVICE, __func__);
}

static anyla_status open_queue(int32_t device, backend_queue **result)
{
    TRY(maybe_fail(ANYLA_ERROR_OUT_OF_MEMORY, __func__));
    *result = calloc(1, sizeof **result);
    insist(*result && device >= 0 && device < DEVICES, "a queue is for a device that exists");
    (*result)->device = device;
    (*result)->resets_seen = resets;
    live_queues++;
    return ANYLA_OK;
}

static void close_queue(backend_queue *queue, bool forked)
{
    insist(!queue->entered, "a queue is left before it is closed");
    if (!forked && queue->resets_seen == resets) {
        pthread_mutex_lock(&lock);
        insist(finish_tasks() == ANYLA_OK, "queued work touches only memory of its device");
        for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
            if (queue->buffers[buffer])
                machine_release(queue->buffers[buffer]);
        pthread_mutex_unlock(&lock);
    }
    live_queues--;
    free(queue);
}

static const char *device_name(const backend_queue *queue)
{
    return queue->device ? "Test device 1" : "Test device 0";
}

static size_t held(const backend_queue *queue, backend_buffer buffer)
{
    return queue->sizes[buffer];
}

static anyla_status set_stream(backend_queue *queue, void *stream)
{
    insist(!stream || stream == &streams[queue->device], "a stream is of its queue's device");
    return ANYLA_OK;
}

static anyla_status enter(backend_queue *queue)
{
    insist(!queue->entered, "a queue is entered once at a time");
    TRY(maybe_fail(ANYLA_ERROR_DEVICE, __func__));
    if (queue->resets_seen != resets) {
        *queue = (backend_queue){.device = queue->device, .resets_seen = resets};
        return fail(ANYLA_ERROR_DEVICE, "cuda:%d was reset", queue->device);
    }
    pthread_mutex_lock(&lock);
    is_started[queue->device] = true;
    queue->entered = true;
    queue->lane = LANE_MAIN;
    live_queues++;
    return ANYLA_OK;
}

static void leave(backend_queue *queue)
{
    insist(queue->entered && !queue->lanes, "a queue is left once, with its lanes joined");
    queue->entered = false;
    live_queues--;
    pthread_mutex_unlock(&lock);
}

static anyla_status allocate(backend_queue *queue, anyla_memory kind, size_t bytes, void **data)
{
    TRY(begin_call(queue, ANYLA_ERROR_OUT_OF_MEMORY, __func__));
    counts.allocations++;
    size_t used = machine_bytes(kind, queue->device);
    size_t capacity = kind == ANYLA_MEMORY_DEVICE ? device_bytes : (size_t)1 << 40;
    *data = used + bytes < capacity ? machine_allocate(kind, queue->device, bytes) : NULL;
    return *data ? ANYLA_OK
                 : fail(ANYLA_ERROR_OUT_OF_MEMORY, "cuda:%d is out of memory", queue->device);
}

static anyla_status release(backend_queue *queue, anyla_memory kind, void *data)
{
    TRY(begin_call(queue, ANYLA_ERROR_DEVICE, __func__));
    insist(machine_locate(data).kind == (int32_t)kind, "memory is released as what it is");
    TRY(finish_tasks());
    machine_release(data);
    return ANYLA_OK;
}

static anyla_status memory(backend_queue *queue, size_t *unused, size_t *total)
{
    *total = device_bytes;
    *unused = device_bytes - machine_bytes(ANYLA_MEMORY_DEVICE, queue->device);
    return begin_call(queue, ANYLA_ERROR_DEVICE, __func__);
}

static anyla_status reserve(backend_queue *queue, backend_buffer buffer, size_t bytes, size_t limit,
                            void **data)
{
    insist(bytes <= limit && !queue->lanes, "a buffer is reserved within its limit, outside lanes");
    anyla_memory kind = buffer == BUFFER_PINNED ? ANYLA_MEMORY_PINNED : ANYLA_MEMORY_DEVICE;
    size_t size = backend_buffer_size(queue->sizes[buffer], bytes, limit);
    if (size != queue->sizes[buffer]) {
        if (queue->buffers[buffer])
            TRY(release(queue, kind, queue->buffers[buffer]));
        queue->buffers[buffer] = NULL;
        queue->sizes[buffer] = 0;
        if (size)
            TRY(allocate(queue, kind, size, &queue->buffers[buffer]));
        queue->sizes[buffer] = size;
    }
    *data = queue->buffers[buffer];
    return ANYLA_OK;
}

const char *anyla_plugin_build(void)
{
    return ANYLA_BUILD;
}

const backend *anyla_plugin_table(backend_fail *library_fail)
{
    static const backend table = {.count = count_devices,
                                  .describe = describe,
                                  .sparse = &plugin_sparse,
                                  .speed = speed,
                                  .stream_device = stream_device,
                                  .locate = locate,
                                  .open = open_queue,
                                  .close = close_queue,
                                  .device_name = device_name,
                                  .held = held,
                                  .set_stream = set_stream,
                                  .enter = enter,
                                  .leave = leave,
                                  .allocate = allocate,
                                  .release = release,
                                  .memory = memory,
                                  .reserve = reserve,
                                  .copy = queue_copy,
                                  .put = queue_put,
                                  .record = queue_record,
                                  .follow = queue_follow,
                                  .wait_event = queue_wait_event,
                                  .poll_event = queue_poll_event,
                                  .wait = queue_wait_stream,
                                  .fork_lanes = queue_fork_lanes,
                                  .select_lane = queue_select_lane,
                                  .join_lanes = queue_join_lanes,
                                  .fft = &test_fft,
                                  .link = &test_link,
                                  .dense_workspace = dense_workspace,
                                  .dense_run = dense_run,
                                  .product_workspace = product_workspace,
                                  .vector_workspace = vector_workspace,
                                  .product_run = product_run,
                                  .vector_run = vector_run};
    report = library_fail;
    return &table;
}

test_plugin_counts anyla_plugin_test_counts(void)
{
    test_plugin_counts result = counts;
    counts = (test_plugin_counts){0};
    return result;
}

int64_t anyla_plugin_test_live_objects(void)
{
    return live_queues + machine_allocations();
}

bool anyla_plugin_test_fail_call(int64_t calls)
{
    bool happened = failure_happened;
    failure_happened = false;
    calls_to_failure = calls;
    return happened;
}

void anyla_plugin_test_set_memory(size_t bytes)
{
    device_bytes = bytes;
}

void anyla_plugin_test_set_flops(double flops)
{
    device_flops = flops;
}

void *anyla_plugin_test_stream(int32_t device)
{
    return &streams[device];
}

void anyla_plugin_test_set_device(int32_t device)
{
    current_device = device;
}

void anyla_plugin_test_reset(void)
{
    streams_reset();
    machine_release_all();
    resets++;
}

void anyla_plugin_test_set_capturing(bool capturing)
{
    is_capturing = capturing;
}

void anyla_plugin_test_host_register(void *data, size_t bytes)
{
    machine_register(data, bytes);
}

void anyla_plugin_test_host_unregister(void *data)
{
    machine_release(data);
}
