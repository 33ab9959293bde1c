/* Where "auto" takes a call whose arrays are all on the host. */
#ifndef ANYLA_MEMORY_CHOICE_H
#define ANYLA_MEMORY_CHOICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum work_kind {
    WORK_FACTORING,
    WORK_PRODUCT,
    WORK_VECTOR,
    WORK_SPARSE,
    WORK_TRANSFORM,
    WORK_KINDS
} work_kind;

/* A call, as far as its time goes. With no flops it stays on the CPU. */
typedef struct call_cost {
    work_kind kind;
    int32_t type;
    double flops;   /* as if the type were real */
    double bytes;   /* to copy to a GPU and back */
    double traffic; /* bytes that it reads and writes again and again, in a device's own memory */
    double members; /* independent of each other */
    double order;   /* of a typical member; for a product, the smallest of its sizes */
    double jobs;    /* that a GPU runs one after another */
    bool pinned;    /* whether every array is */
} call_cost;

/* Gives DEVICE_CPU or a GPU: `tied` if that is not negative, or else the current one. */
int32_t choose_for_host_arrays(const call_cost *cost, int threads, int copy_threads, int32_t tied);

/* Says that a GPU runs this call, so that what it loads costs nothing from now on. */
void choice_note_start(const call_cost *cost);

/* The device memory without which a GPU cannot do such a call well, or at all. */
size_t choice_least_room(const call_cost *cost);

#endif
