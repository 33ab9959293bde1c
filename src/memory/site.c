/* Residency, and the choice that "auto" makes: an operand in device memory takes the call to its
 * GPU, one in managed memory to the current GPU, and host arrays alone go where choice.c says. */
#include "memory/site.h"

#include "core/error.h"
#include "core/plugin.h"
#include "core/process.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_COPY_THREADS = 16 }; /* by then memory is the limit */

static const char *const kind_names[] = {[ANYLA_MEMORY_HOST] = "host",
                                         [ANYLA_MEMORY_PINNED] = "pinned",
                                         [ANYLA_MEMORY_MANAGED] = "managed",
                                         [ANYLA_MEMORY_DEVICE] = "device"};

static void leave(call_site *site)
{
    if (site->queue)
        site->table->leave(site->queue);
    site->queue = NULL;
}

static anyla_status enter(call_site *site, int32_t device)
{
    if (site->queue && site->queue_device == device)
        return ANYLA_OK;
    leave(site);
    TRY(context_enter(site->context, device, &site->queue));
    site->table = plugin_table();
    site->queue_device = device;
    return ANYLA_OK;
}

anyla_status site_open(call_site *site, anyla_context *context, const anyla_options *options)
{
    TRY(context_resolve(&context));
    *site = (call_site){.context = context,
                        .options = context->options,
                        .device = context->device,
                        .locating = plugin_should_locate(),
                        .workspace_limit = SIZE_MAX};
    options_override(&site->options, options);

    /* After a reset, device arrays look like host memory. So the GPU that the call is likely to
     * want is entered before any operand is looked at, which reports the reset. */
    int32_t likely = context->latest_device;
    if (likely < 0 || (context->device < 0 && plugin_is_forked()))
        return ANYLA_OK;
    anyla_status status = enter(site, likely);
    if (status != ANYLA_OK)
        context->latest_device = context->device;
    return status;
}

static const memory_place *find_known(const call_site *site, const void *address)
{
    for (const memory_place *place = site->known; place < site->known + SITE_KNOWN; place++)
        if ((uintptr_t)address >= place->begin && (uintptr_t)address < place->end)
            return place;
    return NULL;
}

static anyla_status locate(call_site *site, const void *address, memory_place *place)
{
    const memory_place *known = find_known(site, address);
    *place = known ? *known : (memory_place){.kind = ANYLA_MEMORY_HOST};
    if (known || !site->locating)
        return ANYLA_OK;
    TRY(plugin_locate(address, place));
    if (place->kind != ANYLA_MEMORY_HOST)
        site->known[site->known_count++ % SITE_KNOWN] = *place;
    return ANYLA_OK;
}

byte_range site_surroundings(const call_site *site, const void *admitted)
{
    if (!site->locating)
        return (byte_range){1, UINTPTR_MAX};
    const memory_place *known = find_known(site, admitted);
    return known ? (byte_range){known->begin, known->end} : (byte_range){0, 0};
}

anyla_status site_kind_of(call_site *site, const void *address, anyla_memory *kind)
{
    memory_place place;
    TRY(locate(site, address, &place));
    *kind = (anyla_memory)place.kind;
    return ANYLA_OK;
}

static anyla_status check_claim(const site_operand *operand, anyla_memory kind)
{
    anyla_memory claim = (anyla_memory)operand->claim;
    if (claim == ANYLA_MEMORY_DETECT || claim == kind ||
        (claim == ANYLA_MEMORY_HOST && kind == ANYLA_MEMORY_PINNED))
        return ANYLA_OK;
    return fail(ANYLA_ERROR_ARGUMENT,
                "'%s' is claimed to be %s memory, but %p is %s memory%s; correct the claim, or "
                "leave it as ANYLA_MEMORY_DETECT",
                operand->name, kind_names[claim], operand->data, kind_names[kind],
                kind == ANYLA_MEMORY_HOST ? " (static, stack or heap)" : "");
}

static anyla_status refuse_overrun(const site_operand *operand, const memory_place *place)
{
    byte_range range = operand->range;
    bool early = range.begin < place->begin;
    return fail(ANYLA_ERROR_ARGUMENT,
                "'%s' overruns its %s allocation of %" PRIuPTR " bytes, which is too short: it "
                "reaches %" PRIuPTR " bytes %s; allocate more, or correct its shape and strides",
                operand->name, kind_names[place->kind], place->end - place->begin,
                early ? place->begin - range.begin : range.end - place->end,
                early ? "before the start" : "past the end");
}

static anyla_status admit_device(call_site *site, const site_operand *operand, int32_t device)
{
    if (site->device == DEVICE_CPU)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' is device memory of cuda:%d, but the context is for the CPU; use a "
                    "\"cuda\" or \"auto\" context, or copy the array to the host",
                    operand->name, device);
    int32_t tied = context_gpu(site->context);
    if (tied >= 0 && tied != device)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' is memory of another GPU, cuda:%d, but the context is %s cuda:%d; use a "
                    "context for that GPU, or copy the array over",
                    operand->name, device,
                    site->context->device >= 0 ? "for" : "bound by its stream to", tied);
    if (site->device >= 0 && site->device != device)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' is memory of another GPU, cuda:%d, than '%s', which is on cuda:%d; keep "
                    "the device arrays of a call on one GPU",
                    operand->name, device, site->decided_by, site->device);
    if (site->device < 0)
        site->decided_by = operand->name;
    site->device = device;
    return ANYLA_OK;
}

anyla_status site_admit(call_site *site, const site_operand *operand, anyla_memory *kind)
{
    memory_place place;
    TRY(locate(site, operand->data, &place));
    *kind = (anyla_memory)place.kind;
    if (*kind != ANYLA_MEMORY_HOST &&
        (operand->range.begin < place.begin || operand->range.end > place.end)) {
        if (*kind != ANYLA_MEMORY_PINNED)
            return refuse_overrun(operand, &place);
        *kind = ANYLA_MEMORY_HOST; /* only a part of it is pinned */
    }
    TRY(check_claim(operand, *kind));
    site->kinds |= 1U << *kind;
    if (memory_is_host(*kind) && !site->host_operand)
        site->host_operand = operand->name;
    if (*kind == ANYLA_MEMORY_DEVICE)
        TRY(admit_device(site, operand, place.device));
    if (type_is_complex(operand->type) && !memory_is_host(*kind) && site->device != DEVICE_CPU &&
        (uintptr_t)operand->data & (uintptr_t)(type_size(operand->type) - 1))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' at %p is misaligned for a GPU; in %s memory, %s elements must be aligned "
                    "to their whole %" PRId64 " bytes",
                    operand->name, operand->data, kind_names[*kind], anyla_type_name(operand->type),
                    type_size(operand->type));
    return ANYLA_OK;
}

anyla_status site_admit_scalar(call_site *site, const site_operand *operand, anyla_memory *kind)
{
    unsigned kinds = site->kinds;
    const char *host_operand = site->host_operand;
    TRY(site_admit(site, operand, kind));
    site->host_operand = host_operand;
    if (*kind == ANYLA_MEMORY_HOST)
        site->kinds = kinds;
    return ANYLA_OK;
}

bool site_is_pinned(call_site *site, const void *data, size_t bytes)
{
    if (!(site->kinds & 1U << ANYLA_MEMORY_PINNED))
        return false;
    memory_place place;
    error_mute(true);
    bool found = locate(site, data, &place) == ANYLA_OK;
    error_mute(false);
    return found && place.kind == ANYLA_MEMORY_PINNED && (uintptr_t)data + bytes <= place.end;
}

static bool forbids_copies(const call_site *site)
{
    return site->options.values[OPTION_IMPLICIT_COPIES] == FORBIDDEN && !site->copies_on_request;
}

static bool has_room(call_site *site)
{
    const size_t for_loading = 128 << 20; /* kernels and vendor libraries, at first use */
    size_t needed = choice_least_room(&site->cost);
    size_t held = site->table->held(site->queue, BUFFER_WORKSPACE);
    size_t unused = 0;
    size_t total = 0;
    return held >= needed || (site->table->memory(site->queue, &unused, &total) == ANYLA_OK &&
                              held + unused >= needed + for_loading);
}

/* A GPU that cannot take a call now is no reason to fail one that the CPU can run. */
static bool enter_quietly(call_site *site, int32_t device)
{
    error_mute(true);
    bool ready = enter(site, device) == ANYLA_OK && site->table->wait(site->queue) == ANYLA_OK &&
                 has_room(site);
    error_mute(false);
    return ready;
}

static anyla_status choose_device(call_site *site)
{
    int32_t tied = context_gpu(site->context);
    if (site->kinds & 1U << ANYLA_MEMORY_MANAGED) {
        site->device = tied;
        if (tied >= 0)
            return ANYLA_OK;
        TRY(plugin_find_device(0));
        return plugin_table()->stream_device(NULL, &site->device);
    }
    site->device = DEVICE_CPU;
    /* Without a cost there is no more to decide, and the usual call should be quick. */
    if (site->cost.flops > 0 && !forbids_copies(site)) {
        site->cost.pinned = site->kinds == 1U << ANYLA_MEMORY_PINNED;
        site->device = choose_for_host_arrays(&site->cost, process_threads(&site->options),
                                              site_copy_threads(site), tied);
    }
    if (site->device >= 0 && enter_quietly(site, site->device))
        return ANYLA_OK;
    site->device = DEVICE_CPU;
    if (site->options.values[OPTION_CPU_WORK] == FORBIDDEN && !site->copies_on_request)
        return fail(
            ANYLA_ERROR_UNAVAILABLE,
            "\"auto\" would run this call on the CPU, which the option \"cpu_work\" forbids; "
            "name a device, or allow it");
    /* The caller's stream may still be filling a pinned array. */
    if (tied < 0 || !(site->kinds & 1U << ANYLA_MEMORY_PINNED) || plugin_is_forked())
        return ANYLA_OK;
    TRY(enter(site, tied));
    return site->table->wait(site->queue);
}

anyla_status site_start(call_site *site)
{
    if (site->device == DEVICE_AUTO)
        TRY(choose_device(site));
    if (site->device == DEVICE_CPU) {
        leave(site);
    } else if (site->host_operand && forbids_copies(site)) {
        return fail(
            ANYLA_ERROR_ARGUMENT,
            "'%s' is host memory, and the option \"implicit_copies\" forbids copying it for "
            "cuda:%d; keep it in device memory, or allow the copies",
            site->host_operand, site->device);
    } else {
        TRY(enter(site, site->device));
        choice_note_start(&site->cost);
        /* Earlier work on the stream may still write what the host is about to read. This also
         * refuses, before anything is queued, a call that a graph cannot capture. */
        if (site->kinds & ~(1U << ANYLA_MEMORY_DEVICE)) {
            TRY(site->table->wait(site->queue));
            site->waits = true;
        }
    }
    site->context->latest_device = site->device;
    site->context->latest_partners = 0;
    site->context->staged_bytes = 0;
    return ANYLA_OK;
}

anyla_status site_close(call_site *site, anyla_status status)
{
    if (site->waits && site->queue) {
        /* Even after a failure, nothing may go on writing the caller's arrays. */
        error_mute(status != ANYLA_OK);
        status = error_unmute(status, site->table->wait(site->queue));
    }
    leave(site);
    free(site->host_carry);
    return status;
}

int site_copy_threads(const call_site *site)
{
    anyla_options options = site->options;
    if (options.values[OPTION_COPY_THREADS])
        options.values[OPTION_THREADS] = options.values[OPTION_COPY_THREADS];
    int threads = process_threads(&options);
    return options.values[OPTION_COPY_THREADS] || threads < MOST_COPY_THREADS ? threads
                                                                              : MOST_COPY_THREADS;
}

anyla_status site_join_lanes(call_site *site, anyla_status status)
{
    error_mute(status != ANYLA_OK);
    return error_unmute(status, site->table->join_lanes(site->queue));
}

void site_pause(call_site *site)
{
    leave(site);
}

anyla_status site_resume(call_site *site)
{
    return enter(site, site->device);
}
