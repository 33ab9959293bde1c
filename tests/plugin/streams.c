#include "streams.h"

#include <stdlib.h>

static task *first_tasks[MACHINE_STREAMS];
static task *last_tasks[MACHINE_STREAMS];
static moment clocks[MACHINE_STREAMS];
static moment done;

void streams_submit(int stream, task *work)
{
    work->next = NULL;
    work->after = clocks[stream];
    *(first_tasks[stream] ? &last_tasks[stream]->next : &first_tasks[stream]) = work;
    last_tasks[stream] = work;
    clocks[stream].tasks[stream]++;
}

moment streams_now(int stream)
{
    return clocks[stream];
}

void streams_follow(int stream, moment point)
{
    for (int other = 0; other < MACHINE_STREAMS; other++)
        if (point.tasks[other] > clocks[stream].tasks[other])
            clocks[stream].tasks[other] = point.tasks[other];
}

moment streams_everything(void)
{
    moment all;
    for (int stream = 0; stream < MACHINE_STREAMS; stream++)
        all.tasks[stream] = clocks[stream].tasks[stream];
    return all;
}

int64_t streams_waiting(void)
{
    int64_t count = 0;
    for (int stream = 0; stream < MACHINE_STREAMS; stream++)
        count += clocks[stream].tasks[stream] - done.tasks[stream];
    return count;
}

bool streams_reached(moment point)
{
    for (int stream = 0; stream < MACHINE_STREAMS; stream++)
        if (done.tasks[stream] < point.tasks[stream])
            return false;
    return true;
}

static void retire_task(int stream)
{
    task *work = first_tasks[stream];
    first_tasks[stream] = work->next;
    done.tasks[stream]++;
    free(work);
}

/* Streams take turns task by task, so that any workspace they share is overwritten. */
anyla_status streams_run_until(moment point)
{
    anyla_status status = ANYLA_OK;
    while (!streams_reached(point)) {
        for (int stream = MACHINE_STREAMS - 1; stream >= 0; stream--) {
            if (done.tasks[stream] >= point.tasks[stream] ||
                !streams_reached(first_tasks[stream]->after))
                continue;
            if (status == ANYLA_OK)
                status = machine_run(first_tasks[stream]);
            retire_task(stream);
        }
    }
    return status;
}

void streams_reset(void)
{
    for (int stream = 0; stream < MACHINE_STREAMS; stream++)
        while (first_tasks[stream])
            retire_task(stream);
}
