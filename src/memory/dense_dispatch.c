#include "memory/dense_dispatch.h"

#include "core/dense_roles.h"
#include "core/error.h"
#include "core/integers.h"
#include "core/process.h"
#include "cpu/cpu.h"
#include "memory/buffers.h"
#include "memory/share.h"

#include <string.h>

enum { BUSY_MEMBERS = 128 }; /* about one for each multiprocessor */

static bool any_is_staged(const routed_job *jobs, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (memchr(jobs[i].routes, ROUTE_STAGED, sizeof jobs[i].routes))
            return true;
    return false;
}

static bool is_direct(const routed_job *routed)
{
    static const uint8_t direct[DENSE_ROLE_COUNT] = {ROUTE_DIRECT};
    return memcmp(routed->routes, direct, sizeof direct) == 0;
}

/* The members in each of the fewest equal pieces that fit in `cap`, and at least one. */
static int64_t piece_size(const call_site *site, const routed_job *routed, size_t cap)
{
    int64_t count = routed->job.count;
    if (dense_piece_bytes(site, routed, count) <= cap)
        return count;
    int64_t fits = 1;
    int64_t too_many = count;
    while (too_many - fits > 1) {
        int64_t middle = fits + (too_many - fits) / 2;
        *(dense_piece_bytes(site, routed, middle) <= cap ? &fits : &too_many) = middle;
    }
    return evened(count, fits);
}

static anyla_status run_pieces(call_site *site, const routed_job *routed, int64_t size,
                               char *workspace)
{
    for (int64_t first = 0; first < routed->job.count; first += size) {
        routed_job piece = dense_piece_of(routed, first, size);
        TRY(dense_piece_run(site, &piece, workspace));
    }
    return ANYLA_OK;
}

typedef struct staged_job {
    routed_job routed;
    int64_t size; /* of a piece */
} staged_job;

static anyla_status run_steps(pipeline *line, const void *argument)
{
    const staged_job *staged = argument;
    routed_job routed = staged->routed;
    TRY(dense_upload_repeated(line, &routed));
    for (int64_t first = 0; first < routed.job.count; first += staged->size) {
        routed_job piece = dense_piece_of(&routed, first, staged->size);
        TRY(dense_piece_step(line, &piece));
    }
    return ANYLA_OK;
}

/* The members of a step when memory is no object. Large ones come in larger pieces than the copies
 * would like, since a GPU takes as long over a few as over many. */
static int64_t step_size(const call_site *site, const routed_job *routed)
{
    int64_t count = routed->job.count;
    int64_t total = (int64_t)dense_piece_staged_bytes(routed, count);
    int64_t steps = most(parts_of(total, pipeline_step_bytes(site, total)), 1);
    return evened(count, most(parts_of(count, steps), least(BUSY_MEMBERS, count / 4)));
}

static anyla_status run_staged(call_site *site, const void *argument, int64_t first, int64_t count)
{
    staged_job staged = {.routed = dense_piece_of(argument, first, count)};
    routed_job routed = staged.routed;
    pipeline_plan plan = {.shared_bytes = dense_place_repeated(&routed, backend_any_address())};
    int64_t size = step_size(site, &routed);
    size_t wanted =
        (size_t)pipeline_slots(parts_of(count, size)) * dense_piece_bytes(site, &routed, size);
    size_t room = 0;
    TRY(site_workspace_room(site, plan.shared_bytes + wanted, &room));
    /* A shared member that fills the cap alone should not leave its right-hand sides single file.
     */
    room = plan.shared_bytes < room ? room - plan.shared_bytes : room / 4;
    if (wanted > room)
        size = least(size, piece_size(site, &routed, room / PIPELINE_SLOTS));

    /* The last piece may be packed with other strides, and so take another path. */
    int64_t slot_bytes = most((int64_t)dense_piece_bytes(site, &routed, size),
                              (int64_t)dense_piece_bytes(site, &routed, (count - 1) % size + 1));
    int64_t fitting = most((int64_t)room / most(slot_bytes, 1), 1);
    plan.slots = pipeline_slots(least(parts_of(count, size), fitting));
    plan.slot_bytes = (size_t)slot_bytes;
    plan.block_bytes = dense_piece_staged_bytes(&staged.routed, size);
    staged.size = size;
    return pipeline_run(site, plan, run_steps, &staged);
}

static bool is_all_staged(const routed_job *routed)
{
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++)
        if (dense_has(&routed->job, role) && routed->routes[role] != ROUTE_STAGED)
            return false;
    return true;
}

anyla_status dense_dispatch(call_site *site, const routed_job *routed)
{
    int64_t count = routed->job.count;
    if (!site->queue)
        return cpu_dense(&routed->job, process_threads(&site->options));
    if (is_direct(routed) && site->table->dense_workspace(site->queue, &routed->job) == 0)
        return site->table->dense_run(site->queue, &routed->job, NULL);
    if (is_all_staged(routed))
        return share_among_gpus(site, count, dense_piece_staged_bytes(routed, count), run_staged,
                                routed);
    if (any_is_staged(routed, 1))
        return run_staged(site, routed, 0, count);
    int64_t size = piece_size(site, routed, site_workspace_cap(site));
    void *workspace = NULL;
    TRY(site_workspace(site, dense_piece_bytes(site, routed, size), &workspace));
    return run_pieces(site, routed, size, workspace);
}

/* The workspace that each lane needs, when it should stay within `cap`. */
static size_t lane_bytes(const call_site *site, const routed_job *jobs, int64_t count, size_t cap)
{
    size_t most = BACKEND_ALIGNMENT;
    for (int64_t i = 0; i < count; i++) {
        size_t bytes = dense_piece_bytes(site, &jobs[i], piece_size(site, &jobs[i], cap));
        most = bytes > most ? bytes : most;
    }
    return most;
}

static anyla_status run_on_lanes(call_site *site, const routed_job *jobs, int64_t count,
                                 int32_t lanes, size_t slice)
{
    void *workspace = NULL;
    TRY(site_workspace(site, slice * (size_t)lanes, &workspace));
    TRY(site->table->fork_lanes(site->queue, lanes));
    anyla_status status = ANYLA_OK;
    for (int64_t i = 0; i < count && status == ANYLA_OK; i++) {
        /* Dealing back and forth evens out jobs that come in order of size. */
        int32_t lane = (int32_t)(i / lanes % 2 ? lanes - 1 - i % lanes : i % lanes);
        site->table->select_lane(site->queue, lane);
        status = run_pieces(site, &jobs[i], piece_size(site, &jobs[i], slice),
                            (char *)workspace + slice * (size_t)lane);
    }
    return site_join_lanes(site, status);
}

anyla_status dense_dispatch_together(call_site *site, const routed_job *jobs, int64_t count)
{
    if (site->queue && count > 1 && !any_is_staged(jobs, count)) {
        size_t cap = site_workspace_cap(site);
        size_t lanes = count < BACKEND_LANES ? (size_t)count : BACKEND_LANES;
        size_t slice = lane_bytes(site, jobs, count, cap / lanes);
        if (lanes > cap / slice)
            lanes = cap / slice;
        if (lanes > 1)
            return run_on_lanes(site, jobs, count, (int32_t)lanes, slice);
    }
    for (int64_t i = 0; i < count; i++)
        TRY(dense_dispatch(site, &jobs[i]));
    return ANYLA_OK;
}

anyla_status dense_dispatch_unit(call_site *site, const routed_job *routed)
{
    union {
        uint64_t words[2];
        float single[4];
        double wide[2];
    } one = {{0, 0}};
    if (real_type(routed->job.type) == ANYLA_F32)
        one.single[0] = 1;
    else
        one.wide[0] = 1;
    void *data = &one;
    if (site->queue) {
        TRY(site_carry(site, sizeof one, &data));
        TRY(site->table->put(site->queue, one.words, 2, 0, data));
    }
    routed_job unit = *routed;
    unit.job.operation = DENSE_LU;
    unit.job.rows = unit.job.columns = 1;
    for (dense_role role = DENSE_A; role <= DENSE_X; role++)
        routed_drop(&unit, role);
    unit.job.operands[DENSE_A] = (dense_operand){.data = data, .row_stride = 1, .column_stride = 1};
    return dense_dispatch(site, &unit);
}
