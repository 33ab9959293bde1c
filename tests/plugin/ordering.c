#include "ordering.h"

#include "core/error.h"
#include "services.h"
#include "sparse_jobs.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PUT_OFF = 4096 };

static test_plugin_pace pace;

anyla_status finish_tasks(void)
{
    return streams_run_until(streams_everything());
}

static int stream_of(const backend_queue *queue)
{
    return queue->lane - LANE_MAIN;
}

anyla_status submit(backend_queue *queue, task work, const uint64_t *words)
{
    TRY(begin_call(queue, ANYLA_ERROR_DEVICE, "a launch"));
    if (pace == PACE_NEVER)
        return ANYLA_OK;
    task *copy = malloc(sizeof work + (words ? work.bytes : 0));
    if (!copy)
        abort();
    work.device = queue->device;
    *copy = work;
    if (words)
        memcpy(copy->words, words, work.bytes);
    streams_submit(stream_of(queue), copy);
    return pace == PACE_AT_ONCE || streams_waiting() > MOST_PUT_OFF ? finish_tasks() : ANYLA_OK;
}

void plugin_insist(const backend_queue *queue, bool is_kept, const char *rule)
{
    insist_entered(queue);
    insist(is_kept, rule);
}

anyla_status plugin_submit(backend_queue *queue, const task *work)
{
    test_counts()->jobs++;
    return submit(queue, *work, NULL);
}

anyla_status queue_copy(backend_queue *queue, const backend_copy *what)
{
    test_counts()->copies++;
    return submit(queue, (task){.kind = TASK_COPY, .copy = *what}, NULL);
}

anyla_status queue_put(backend_queue *queue, const uint64_t *words, int32_t count, int32_t indirect,
                       uint64_t *to)
{
    insist(count <= BACKEND_PUT_WORDS && indirect <= count, "a put is short");
    test_counts()->puts++;
    task work = {.kind = TASK_PUT, .to = to, .bytes = count * sizeof *words, .indirect = indirect};
    return submit(queue, work, words);
}

anyla_status queue_record(backend_queue *queue, int32_t event)
{
    TRY(begin_call(queue, ANYLA_ERROR_DEVICE, __func__));
    queue->events[event] = streams_now(stream_of(queue));
    return ANYLA_OK;
}

anyla_status queue_follow(backend_queue *queue, int32_t event)
{
    TRY(begin_call(queue, ANYLA_ERROR_DEVICE, __func__));
    streams_follow(stream_of(queue), queue->events[event]);
    return ANYLA_OK;
}

anyla_status queue_wait_event(backend_queue *queue, int32_t event)
{
    TRY(begin_call(queue, ANYLA_ERROR_DEVICE, __func__));
    test_counts()->waits++;
    return streams_run_until(queue->events[event]);
}

/* Now and then the device turns out to have got there. */
anyla_status queue_poll_event(backend_queue *queue, int32_t event, bool *reached)
{
    TRY(begin_call(queue, ANYLA_ERROR_DEVICE, __func__));
    if (++queue->polls % 23 > 19)
        TRY(streams_run_until(queue->events[event]));
    *reached = streams_reached(queue->events[event]);
    return ANYLA_OK;
}

anyla_status plugin_can_wait(backend_queue *queue)
{
    (void)queue;
    return stream_is_captured() ? fail(ANYLA_ERROR_ARGUMENT, "the stream is being captured")
                                : ANYLA_OK;
}

anyla_status queue_wait_stream(backend_queue *queue)
{
    TRY(plugin_can_wait(queue));
    test_counts()->waits++;
    TRY(streams_run_until(streams_now(0)));
    return begin_call(queue, ANYLA_ERROR_DEVICE, __func__);
}

anyla_status queue_fork_lanes(backend_queue *queue, int32_t lanes)
{
    TRY(begin_call(queue, ANYLA_ERROR_DEVICE, __func__));
    insist(!queue->lanes && lanes >= 1 && lanes <= BACKEND_LANES, "lanes are forked once");
    queue->lanes = lanes;
    test_counts()->most_lanes =
        lanes > test_counts()->most_lanes ? lanes : test_counts()->most_lanes;
    for (int stream = 1; stream <= lanes; stream++)
        streams_follow(stream, streams_now(0));
    return ANYLA_OK;
}

void queue_select_lane(backend_queue *queue, int32_t lane)
{
    insist(lane >= LANE_MAIN && lane < queue->lanes, "a selected lane has been forked");
    queue->lane = lane;
}

anyla_status queue_join_lanes(backend_queue *queue)
{
    for (int stream = 1; stream <= queue->lanes; stream++)
        streams_follow(0, streams_now(stream));
    queue->lanes = 0;
    queue->lane = LANE_MAIN;
    return begin_call(queue, ANYLA_ERROR_DEVICE, __func__);
}

void anyla_plugin_test_set_pace(test_plugin_pace wanted)
{
    pace = wanted;
}
