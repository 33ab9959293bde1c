/* Estimates the time on each device, and never measures it, so that a program makes the same
 * choices on every run. Starting CUDA costs more than most calls could save. It is put off until
 * the calls so far, this one included, would have repaid it: that never loses more than the
 * start-up itself.
 */
#include "memory/choice.h"

#include "core/context.h"
#include "core/error.h"
#include "core/plugin.h"
#include "core/view.h"
#include "cpu/cpu.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

/* Fitted on 16 Xeon cores and an H100 by `anyla-bench host --ops auto-gemm,auto-factor-solve`, but
 * for start-up, sparse solves and transforms, which are estimates. Rates are for one second. */
static const struct {
    double core_flops;   /* double precision with AVX-512; AVX2 has half, the baseline an eighth */
    double thread_worth; /* of each thread after the first */
    double thread_bytes; /* that one thread copies */
    double host_bytes;   /* that all threads together copy */
    double job_seconds;  /* a GPU's launches and waits */
    double driver_seconds;  /* to start the driver */
    double context_seconds; /* and then a CUDA context on the GPU */
    double memory_per_link; /* a GPU's memory is at least this much faster than its bus */
} machine = {50e9, 0.7, 4.3e9, 36e9, 80e-6, 0.3, 0.3, 10};

/* A device reaches half of its peak share at the order given. */
static const struct {
    double cpu_peak_share;
    double cpu_half_order;
    double order_per_thread; /* of a single member */
    double gpu_peak_share;
    double gpu_half_order;
    double gpu_seconds_per_order; /* steps that must follow one another */
    double load_seconds;          /* kernels and vendor libraries, at first use */
} kinds[WORK_KINDS] = {[WORK_FACTORING] = {0.92, 110, 192, 0.25, 24, 1.3e-6, 0},
                       [WORK_TRANSFORM] = {0.15, 0, 32, 0.1, 0, 0, 0.3},
                       [WORK_PRODUCT] = {1, 24, 16, 0.9, 64, 0, 0.2},
                       [WORK_VECTOR] = {1, 0, 2, 1, 0, 0, 0},
                       [WORK_SPARSE] = {1, 0, 2, 1, 0, 0, 0}};

/* Stands for the GPU until it is worth starting CUDA to ask. */
static const backend_speed fast_gpu = {60e12, 60e12, 50e9, false};

static atomic_bool loaded[WORK_KINDS];
static atomic_bool gpu_is_unusable;
static _Atomic int64_t forgone_nanoseconds;

static double real_flops(const call_cost *cost)
{
    return type_is_complex(cost->type) ? 4 * cost->flops : cost->flops;
}

static double copy_rate(int threads)
{
    return fmin(threads * machine.thread_bytes, machine.host_bytes);
}

/* One matrix is factored, or solved with, only after all of it has arrived. */
static bool needs_whole_members(const call_cost *cost)
{
    return cost->kind == WORK_FACTORING || cost->kind == WORK_SPARSE;
}

static double cpu_seconds(const call_cost *cost, int threads)
{
    const char *set = "";
    error_mute(true);
    cpu_instruction_set(&set);
    error_mute(false);
    double width = strcmp(set, "avx512") == 0 ? 1 : strcmp(set, "avx2") == 0 ? 0.5 : 0.125;
    double rate = machine.core_flops * kinds[cost->kind].cpu_peak_share * width *
                  (real_type(cost->type) == ANYLA_F32 ? 2 : 1) * cost->order /
                  (cost->order + kinds[cost->kind].cpu_half_order);
    double member_order = cbrt(cost->flops / cost->members);
    double busy =
        fmin(threads, cost->members * fmax(1, member_order / kinds[cost->kind].order_per_thread));
    /* A copy both reads and writes each of its bytes. */
    return fmax(real_flops(cost) / (rate * (1 + (busy - 1) * machine.thread_worth)),
                (cost->bytes + cost->traffic) / (2 * copy_rate(threads)));
}

static double gpu_seconds(const call_cost *cost, int copy_threads, const backend_speed *gpu)
{
    double peak = real_type(cost->type) == ANYLA_F32 ? gpu->single_flops : gpu->double_flops;
    double rate = peak * kinds[cost->kind].gpu_peak_share * cost->order /
                  (cost->order + kinds[cost->kind].gpu_half_order);
    double moving = cost->traffic / (machine.memory_per_link * gpu->link_bytes);
    double working = fmax(real_flops(cost) / rate, moving) +
                     cost->jobs * cost->order * kinds[cost->kind].gpu_seconds_per_order;
    double copying =
        cost->bytes / fmin(gpu->link_bytes, cost->pinned ? INFINITY : copy_rate(copy_threads));
    double exposed = needs_whole_members(cost) ? fmax(1 / cost->members, 0.25) : 0.25;
    return cost->jobs * machine.job_seconds + fmax(working, copying) +
           exposed * fmin(working, copying);
}

static bool has_repaid(double saving, double start_up)
{
    if (start_up == 0)
        return true;
    int64_t nanoseconds = (int64_t)(1e9 * fmin(saving, start_up + 1));
    nanoseconds += atomic_fetch_add(&forgone_nanoseconds, nanoseconds);
    if ((double)nanoseconds < 1e9 * start_up)
        return false;
    forgone_nanoseconds = 0;
    return true;
}

static anyla_status find_gpu(int32_t *device, backend_speed *speed)
{
    TRY(plugin_find_device(0));
    if (*device < 0)
        TRY(plugin_table()->stream_device(NULL, device));
    return plugin_table()->speed(*device, speed);
}

static bool gpu_is_found(int32_t *device, backend_speed *speed)
{
    error_mute(true);
    anyla_status status = find_gpu(device, speed);
    error_mute(false);
    if (status == ANYLA_ERROR_UNAVAILABLE && !plugin_should_locate())
        gpu_is_unusable = true;
    return status == ANYLA_OK;
}

int32_t choose_for_host_arrays(const call_cost *cost, int threads, int copy_threads, int32_t tied)
{
    /* No CPU takes as long over so little as a GPU takes to answer. */
    if (cost->flops < 1e5 || gpu_is_unusable)
        return DEVICE_CPU;
    double on_cpu = cpu_seconds(cost, threads);
    double saving = on_cpu - gpu_seconds(cost, copy_threads, &fast_gpu);
    double loading = loaded[cost->kind] ? 0 : kinds[cost->kind].load_seconds;
    bool started = plugin_should_locate();
    if (saving <= 0 || (!started && !has_repaid(saving, machine.driver_seconds +
                                                            machine.context_seconds + loading)))
        return DEVICE_CPU;
    backend_speed speed;
    if (!gpu_is_found(&tied, &speed))
        return DEVICE_CPU;
    saving = on_cpu - gpu_seconds(cost, copy_threads, &speed);
    loading += speed.is_started ? 0 : machine.context_seconds;
    return saving > 0 && (!started || has_repaid(saving, loading)) ? tied : DEVICE_CPU;
}

size_t choice_least_room(const call_cost *cost)
{
    const double piece = 32 << 20;
    double one_way = cost->bytes / 2;
    double member = needs_whole_members(cost) ? one_way / cost->members : 0;
    return (size_t)fmin(fmax(member, fmin(one_way, piece)), 0x1p62);
}

void choice_note_start(const call_cost *cost)
{
    if (cost->flops > 0 && !loaded[cost->kind])
        loaded[cost->kind] = true;
}
