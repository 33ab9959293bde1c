#include "call.h"

#include "tally.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_ENVIRONMENT = 3 };

/* In this range of sizes, anyla's CPU kernels factor one matrix faster than OpenBLAS does, by
 * `anyla-bench lu --device cpu --batch 1 --repeats 101`. Below it the cost of a call is too high,
 * and above it another library's threads may win. */
enum { SMALLEST_FAST_LU = 24, LARGEST_FAST_LU = 128 };

/* No GPU repays its copies with fewer multiplications, so anyla need not even be asked. */
static const double least_work_for_gpu = 1e6;

static pthread_once_t settings_read = PTHREAD_ONCE_INIT;
static bool device_is_named;
static anyla_options *gpu_only; /* null if it could not be made */

static _Thread_local bool inside;

static void read_settings(void)
{
    const char *device = getenv("ANYLA_DEVICE");
    device_is_named = device && *device && strcmp(device, "auto") != 0;
    if (anyla_options_create(&gpu_only) == ANYLA_OK &&
        anyla_options_set_string(gpu_only, "cpu_work", "forbid") != ANYLA_OK) {
        anyla_options_destroy(gpu_only);
        gpu_only = NULL;
    }
}

static bool is_faster_on_cpu(routine which, int rows, int columns, int depth)
{
    return (which == ROUTINE_GETRF || which == ROUTINE_GESV) && depth >= SMALLEST_FAST_LU &&
           rows <= LARGEST_FAST_LU && columns <= LARGEST_FAST_LU;
}

call call_begin(routine which, int32_t type, int rows, int columns, int depth,
                const void *const arrays[MAX_ARRAYS])
{
    pthread_once(&settings_read, read_settings);
    call c = {.routine = which, .type = type, .on_host = true, .nested = inside};
    inside = true;
    c.next = next_function(which, type);
    if (c.nested && c.next)
        return c;
    for (int i = 0; i < MAX_ARRAYS && c.on_host; i++)
        c.on_host = !arrays[i] || is_on_host(arrays[i]);
    c.is_ours =
        !c.next || !c.on_host || device_is_named || is_faster_on_cpu(which, rows, columns, depth);
    if (!c.is_ours && gpu_only && (double)rows * columns * depth >= least_work_for_gpu) {
        c.is_ours = true;
        c.options = gpu_only;
    }
    return c;
}

void call_settle(call *c, anyla_status status)
{
    if (status == ANYLA_OK && !c->on_host)
        status = anyla_wait(NULL);
    if (status == ANYLA_OK)
        return;
    /* A named device is never swapped for another. But BLAS lets pass some arguments that anyla
     * refuses, such as a null array that is not read. */
    int64_t threads = 0; /* asked for only to learn that it was not ANYLA_DEVICE that was refused */
    bool refused = status == ANYLA_ERROR_ARGUMENT &&
                   anyla_context_get_integer(NULL, "threads", &threads) == ANYLA_OK;
    bool declined = !device_is_named &&
                    (status == ANYLA_ERROR_UNAVAILABLE || status == ANYLA_ERROR_OUT_OF_MEMORY);
    if (!c->next || !c->on_host || !(refused || declined)) {
        fprintf(stderr, "anyla: %s cannot go on: %s\n", routine_name(c->routine, c->type).text,
                anyla_error_message());
        exit(EXIT_ENVIRONMENT);
    }
    c->is_ours = false;
}

void call_end(const call *c)
{
    tally_call(c->routine, c->type, !c->is_ours);
    inside = c->nested;
}
