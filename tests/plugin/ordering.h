/* A pretend queue, and the table's entries that put work on its streams and order it. */
#ifndef ANYLA_TESTS_ORDERING_H
#define ANYLA_TESTS_ORDERING_H

#include "streams.h"

struct backend_queue {
    int32_t device;
    int64_t resets_seen;
    bool entered;
    void *buffers[BUFFER_COUNT];
    size_t sizes[BUFFER_COUNT];
    moment events[BACKEND_EVENTS];
    int32_t lanes;
    int32_t lane;
    int64_t polls;
};

/* Runs all that is queued, with the plugin's lock held. */
anyla_status finish_tasks(void);

anyla_status queue_copy(backend_queue *queue, const backend_copy *what);
anyla_status queue_put(backend_queue *queue, const uint64_t *words, int32_t count, int32_t indirect,
                       uint64_t *to);
anyla_status queue_record(backend_queue *queue, int32_t event);
anyla_status queue_follow(backend_queue *queue, int32_t event);
anyla_status queue_wait_event(backend_queue *queue, int32_t event);
anyla_status queue_poll_event(backend_queue *queue, int32_t event, bool *reached);
anyla_status queue_wait_stream(backend_queue *queue);
anyla_status queue_fork_lanes(backend_queue *queue, int32_t lanes);
void queue_select_lane(backend_queue *queue, int32_t lane);
anyla_status queue_join_lanes(backend_queue *queue);

#endif
