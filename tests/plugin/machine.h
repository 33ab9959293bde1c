/* The pretend hardware behind the test plugin. Callers hold the plugin's lock. */
#ifndef ANYLA_TESTS_MACHINE_H
#define ANYLA_TESTS_MACHINE_H

#include "core/backend.h"

/* Null when the host has no room. New memory is full of NaN, unless it is very large. */
void *machine_allocate(anyla_memory kind, int32_t device, size_t bytes);
void machine_register(void *data, size_t bytes);
void machine_release(void *data);
int64_t machine_allocations(void);
memory_place machine_locate(const void *address);

/* Drops all memory and all queued work. */
void machine_reset(void);

typedef enum task_kind { TASK_COPY, TASK_PUT, TASK_DENSE } task_kind;

typedef struct task {
    struct task *next;
    task_kind kind;
    int32_t device;
    const void *from;
    void *to;     /* for a job, its workspace */
    size_t bytes; /* at `to` */
    dense_job job;
    int32_t indirect;
    uint64_t words[];
} task;

/* Queues a task from malloc, on the one stream that all devices share. */
void machine_submit(task *work);

/* The number of tasks ever submitted. */
int64_t machine_submitted(void);

/* Runs tasks until that many are done. Fails if one touches memory that its device cannot reach. */
anyla_status machine_run_until(int64_t tasks);

#endif
