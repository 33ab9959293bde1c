/* One batch to time: its place in the device's memory, and the library's call on it. */
#ifndef ANYLA_BENCH_WORKLOAD_H
#define ANYLA_BENCH_WORKLOAD_H

#include "machine.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef enum operation {
    OP_LU,
    OP_SOLVE,
    OP_FACTOR_SOLVE,
    OP_INVERSE,
    OP_CHOLESKY,
    OP_GEMM
} operation;

/* The device under test. Its two blocks of memory grow, and are kept from one size to the next. */
typedef struct rig {
    const machine *machine;
    anyla_context *context;
    char name[32];
    anyla_memory memory; /* of its blocks */
    int threads;
    char *work, *saved; /* `saved` has the inputs as they were, each at its offset in `work` */
    int64_t capacity;
} rig;

typedef struct workload {
    rig *rig;
    operation operation;
    int64_t per_call;            /* the members that one call takes */
    stack a, b, c, pivots, info; /* one that the operation lacks has no columns */
    stack spare;                 /* for a peer that cannot invert in place */
    char **a_pointers, **b_pointers, **spare_pointers;
    int64_t input_bytes, bytes;
} workload;

/* What distinguishes one workload from another. */
typedef struct shape {
    operation operation;
    int32_t type;
    anyla_order order;
    int64_t n, rhs_count, per_call, calls;
} shape;

/* Ends the program with the library's message if a call failed. */
void must_succeed(anyla_status status);

/* Host memory for `free`. Ends the program if there is none. */
void *allocate_zeroed(int64_t count, int64_t size);

anyla_context *open_context(const char *device, int threads);

void rig_open(rig *device, const char *name, int threads);
void rig_reserve(rig *device, int64_t bytes);
void rig_release(rig *device); /* its memory alone */
void rig_close(rig *device);

/* The memory that a workload takes. */
int64_t workload_bytes(const shape *wanted);

/* Makes the inputs, `offset` bytes into memory that has been reserved. */
workload workload_create(rig *device, const shape *wanted, int64_t offset);

/* Undoes what a call overwrote. */
void workload_restore(const workload *w);

/* The library's call, on the members from `first`. */
void workload_call(const workload *w, int64_t first);

/* The size of a copy that moves as many bytes as one call must read and write. */
int64_t workload_floor_bytes(const workload *w);

/* The usual count of real operations for one member. */
double workload_flops(const workload *w);

int64_t stack_bytes(const stack *s);

/* The first element of a member. */
char *stack_member(const stack *s, int64_t member);

/* The members whose results are checked, the first and last among them. */
int64_t workload_sample_count(const workload *w);
int64_t workload_sample(const workload *w, int64_t index);

/* The largest of LAPACK's residual ratios over that sample; infinite if one is not finite or
 * reports a failure. `result` is `a`, or `spare` for an inverse that is there. */
double workload_error(const workload *w, const stack *result);

#endif
