/* Kernels stay on the context's stream. Uploads and downloads each have a lane, unless there is one
 * slot, and so nothing to overlap. */
#include "memory/pipeline.h"

#include "core/error.h"
#include "core/integers.h"
#include "memory/buffers.h"

enum { UPLOAD_LANE, DOWNLOAD_LANE, LANES };
enum { EVENT_UPLOADED = TRANSFER_EVENTS, EVENT_WORKED /* one for each slot */ };
_Static_assert(EVENT_WORKED + PIPELINE_SLOTS <= BACKEND_EVENTS, "a queue has enough events");

int64_t pipeline_step_bytes(const call_site *site, int64_t total)
{
    /* The first upload and the last download overlap nothing, so they should be a small part. */
    return least(site->options.values[OPTION_PIECE_BYTES], most(total / 4, 4 * MIB));
}

static bool overlaps(const pipeline *line)
{
    return line->plan.slots > 1;
}

static int32_t slot_of(const pipeline *line, int64_t step)
{
    return (int32_t)(step % line->plan.slots);
}

/* Makes later uploads follow the kernels of a step. */
static anyla_status upload_after(pipeline *line, int64_t step)
{
    call_site *site = line->link.site;
    if (step < 0 || !overlaps(line))
        return ANYLA_OK;
    site->table->select_lane(site->queue, UPLOAD_LANE);
    anyla_status status = site->table->follow(site->queue, EVENT_WORKED + slot_of(line, step));
    site->table->select_lane(site->queue, LANE_MAIN);
    return status;
}

anyla_status pipeline_begin(pipeline *line, char **slot)
{
    int64_t step = line->steps++;
    *slot = line->shared + line->plan.shared_bytes + slot_of(line, step) * line->plan.slot_bytes;
    TRY(transfer_await(&line->link, line->downloads[slot_of(line, step)]));
    return upload_after(line, step - line->plan.slots);
}

anyla_status pipeline_upload(pipeline *line, const host_block *from, void *to)
{
    return transfer_upload(&line->link, from, to);
}

anyla_status pipeline_work(pipeline *line)
{
    call_site *site = line->link.site;
    if (!overlaps(line))
        return ANYLA_OK;
    site->table->select_lane(site->queue, UPLOAD_LANE);
    anyla_status status = site->table->record(site->queue, EVENT_UPLOADED);
    site->table->select_lane(site->queue, LANE_MAIN);
    TRY(status);
    return site->table->follow(site->queue, EVENT_UPLOADED);
}

static int32_t worked_event(const pipeline *line)
{
    return overlaps(line) ? EVENT_WORKED + slot_of(line, line->steps - 1) : NO_EVENT;
}

anyla_status pipeline_end(pipeline *line)
{
    call_site *site = line->link.site;
    return overlaps(line) ? site->table->record(site->queue, worked_event(line)) : ANYLA_OK;
}

anyla_status pipeline_download(pipeline *line, const void *from, const host_block *to)
{
    TRY(transfer_download(&line->link, from, to, worked_event(line)));
    line->downloads[slot_of(line, line->steps - 1)] = line->link.queued;
    return ANYLA_OK;
}

anyla_status pipeline_drain(pipeline *line)
{
    TRY(transfer_await(&line->link, line->link.queued));
    return upload_after(line, line->steps - 1);
}

static anyla_status run_steps(pipeline *line, pipeline_steps *steps, const void *argument)
{
    TRY(steps(line, argument));
    return transfer_finish(&line->link);
}

static anyla_status run_on_lanes(pipeline *line, pipeline_steps *steps, const void *argument)
{
    call_site *site = line->link.site;
    if (!overlaps(line))
        return run_steps(line, steps, argument);
    TRY(site->table->fork_lanes(site->queue, LANES));
    line->link.up.lane = UPLOAD_LANE;
    line->link.down.lane = DOWNLOAD_LANE;
    return site_join_lanes(site, run_steps(line, steps, argument));
}

anyla_status pipeline_run(call_site *site, pipeline_plan plan, pipeline_steps *steps,
                          const void *argument)
{
    pipeline line = {.plan = plan};
    size_t bytes = plan.shared_bytes + (size_t)plan.slots * plan.slot_bytes;
    void *memory = NULL;
    TRY(transfer_open(&line.link, site, plan.block_bytes));
    TRY(plan.borrows ? site->table->allocate(site->queue, ANYLA_MEMORY_DEVICE, bytes, &memory)
                     : site_workspace(site, bytes, &memory));
    line.shared = memory;
    anyla_status status = run_on_lanes(&line, steps, argument);
    if (!plan.borrows)
        return status;
    error_mute(status != ANYLA_OK);
    return error_unmute(status, site->table->release(site->queue, ANYLA_MEMORY_DEVICE, memory));
}
