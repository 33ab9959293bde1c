/* A sum over a vector that is cut up is carried on the device from each tile to the next. */
#include "core/error.h"
#include "core/integers.h"
#include "core/operand.h"
#include "core/process.h"
#include "cpu/blas.h"
#include "memory/blas_dispatch.h"
#include "memory/buffers.h"
#include "memory/pipeline.h"

#include <stdlib.h>

/* A carried sum goes back and forth between two places, since no job writes over its input. */
enum { TILE_SUM = 2, SUM_PLACES };

typedef struct vector_tiles {
    const routed_vector *routed;
    int64_t count, length; /* of a tile */
    size_t sum_bytes;      /* of one place; 0 when no sum is carried */
} vector_tiles;

static bool is_sum(const vector_job *job)
{
    return job->operation == VECTOR_DOT || job->operation == VECTOR_NORM;
}

static dense_operand *operand_of(vector_job *job, blas_role role)
{
    return role == BLAS_FIRST ? &job->x : role == BLAS_SECOND ? &job->y : &job->z;
}

static host_block block_of(vector_job *job, blas_role role)
{
    return (host_block){.operand = *operand_of(job, role),
                        .element_size = type_size(vector_type(job, role)),
                        .members = job->count,
                        .rows = role == BLAS_OUTPUT && is_sum(job) ? 1 : job->length,
                        .columns = 1};
}

static vector_job tile_at(const vector_tiles *tiles, int64_t member, int64_t place)
{
    vector_job job = tiles->routed->job;
    job.count = least(tiles->count, job.count - member);
    job.length = least(tiles->length, job.length - place);
    for (blas_role role = 0; role < BLAS_ROLES; role++)
        *operand_of(&job, role) =
            operand_from(*operand_of(&job, role), type_size(vector_type(&job, role)), member,
                         role == BLAS_OUTPUT && is_sum(&job) ? 0 : place, 0);
    return job;
}

/* Puts the tile's staged operands in the slot, and returns the bytes that they take. */
static size_t place_tile(const vector_tiles *tiles, vector_job *tile, char *slot)
{
    size_t used = 0;
    for (blas_role role = 0; role < BLAS_ROLES; role++) {
        if (!tiles->routed->staged[role])
            continue;
        host_block block = block_of(tile, role);
        *operand_of(tile, role) = block_packed(&block, slot + used);
        used += block_room(&block);
    }
    return used;
}

static dense_operand sum_at(const vector_tiles *tiles, char *shared, int64_t place)
{
    return (dense_operand){
        .data = shared + (size_t)place * tiles->sum_bytes, .member_stride = 1, .row_stride = 1};
}

/* Turns the job for part number `part` of a sum into that and a second, which takes in the parts
 * before it. Returns the number of jobs. */
static int carry_sum(const vector_tiles *tiles, char *shared, int64_t part, vector_job jobs[2])
{
    if (!tiles->sum_bytes)
        return 1;
    bool last = (part + 1) * tiles->length >= tiles->routed->job.length;
    dense_operand total = last ? jobs[0].z : sum_at(tiles, shared, part % 2);
    jobs[0].z = part == 0 ? total : sum_at(tiles, shared, TILE_SUM);
    if (part == 0)
        return 1;
    int64_t earlier = (part - 1) % 2;
    vector_job *join = &jobs[1];
    *join = (vector_job){.operation = VECTOR_NORM,
                         .type = vector_type(&jobs[0], BLAS_OUTPUT),
                         .count = jobs[0].count,
                         .length = 2,
                         .x = sum_at(tiles, shared, earlier),
                         .z = total};
    if (jobs[0].operation == VECTOR_NORM) {
        join->x.row_stride =
            (TILE_SUM - earlier) * (int64_t)tiles->sum_bytes / type_size(join->type);
        return 2;
    }
    join->operation = VECTOR_COMBINE;
    join->length = join->count;
    join->count = 1;
    join->alpha = join->beta = (blas_scalar){.real = 1};
    join->y = jobs[0].z;
    join->z.row_stride = join->length > 1 ? total.member_stride : 1;
    return 2;
}

static anyla_status run_tile(pipeline *line, const vector_tiles *tiles, int64_t member,
                             int64_t place)
{
    const bool *staged = tiles->routed->staged;
    call_site *site = line->link.site;
    char *slot = NULL;
    TRY(pipeline_begin(line, &slot));
    vector_job tile = tile_at(tiles, member, place);
    vector_job jobs[2] = {tile};
    place_tile(tiles, &jobs[0], slot);
    for (blas_role role = 0; role < BLAS_OUTPUT; role++) {
        host_block block = block_of(&tile, role);
        if (staged[role])
            TRY(pipeline_upload(line, &block, operand_of(&jobs[0], role)->data));
    }
    void *result = jobs[0].z.data;
    int count = carry_sum(tiles, line->shared, place / tiles->length, jobs);
    TRY(pipeline_work(line));
    for (int i = 0; i < count; i++)
        TRY(site->table->vector_run(site->queue, &jobs[i],
                                    line->shared + SUM_PLACES * tiles->sum_bytes));
    TRY(pipeline_end(line));
    host_block block = block_of(&tile, BLAS_OUTPUT);
    bool written = jobs[count - 1].z.data == result;
    return staged[BLAS_OUTPUT] && written ? pipeline_download(line, result, &block) : ANYLA_OK;
}

static anyla_status run_tiles(pipeline *line, const void *argument)
{
    const vector_tiles *tiles = argument;
    for (int64_t member = 0; member < tiles->routed->job.count; member += tiles->count)
        for (int64_t place = 0; place < tiles->routed->job.length; place += tiles->length)
            TRY(run_tile(line, tiles, member, place));
    return ANYLA_OK;
}

static int64_t slot_bytes(const vector_tiles *tiles)
{
    vector_job tile = tile_at(tiles, 0, 0);
    return (int64_t)place_tile(tiles, &tile, backend_any_address());
}

/* The most that the kernels ask for. Tiles differ only at the far edges. */
static size_t kernel_bytes(const call_site *site, const vector_tiles *tiles)
{
    const vector_job *job = &tiles->routed->job;
    size_t bytes = 0;
    for (int corner = 0; corner < 4; corner++) {
        int64_t part = corner & 1 ? (job->length - 1) / tiles->length : 0;
        int64_t member = corner & 2 ? (job->count - 1) / tiles->count * tiles->count : 0;
        vector_job jobs[2] = {tile_at(tiles, member, part * tiles->length)};
        place_tile(tiles, &jobs[0], backend_any_address());
        for (int i = carry_sum(tiles, backend_any_address(), part, jobs); i-- > 0;) {
            size_t asked = site->table->vector_workspace(site->queue, &jobs[i]);
            bytes = asked > bytes ? asked : bytes;
        }
    }
    return backend_aligned(bytes);
}

/* Cuts across the axis that is outermost in memory, and across the other only when it must. */
static void cut(vector_tiles *tiles, int64_t bytes)
{
    const vector_job *job = &tiles->routed->job;
    bool interleaved = is_sum(job) && job->x.member_stride != 0 &&
                       llabs(job->x.member_stride) < llabs(job->x.row_stride);
    int64_t *outer = interleaved ? &tiles->length : &tiles->count;
    int64_t *inner = interleaved ? &tiles->count : &tiles->length;
    while (slot_bytes(tiles) > most(bytes, BLAS_ROLES * BACKEND_ALIGNMENT)) {
        int64_t *side = *outer > 1 ? outer : inner;
        *side = parts_of(*side, 2);
    }
    if (is_sum(job) && tiles->length < job->length)
        tiles->sum_bytes = backend_aligned((size_t)(tiles->count * type_size(job->type)));
}

static anyla_status run_staged(call_site *site, const routed_vector *routed)
{
    const vector_job *job = &routed->job;
    vector_tiles tiles = {.routed = routed, .count = job->count, .length = job->length};
    int64_t step_bytes = pipeline_step_bytes(site, slot_bytes(&tiles));
    int64_t wanted = least(slot_bytes(&tiles), PIPELINE_SLOTS * step_bytes);
    size_t room = 0;
    TRY(site_workspace_room(site, (size_t)wanted, &room));
    /* Half is left for carried sums and for the kernels. */
    cut(&tiles, least(step_bytes, (int64_t)room / 2 / PIPELINE_SLOTS));
    pipeline_plan plan = {.slots = pipeline_slots(parts_of(job->count, tiles.count) *
                                                  parts_of(job->length, tiles.length)),
                          .slot_bytes = (size_t)slot_bytes(&tiles),
                          .shared_bytes = SUM_PLACES * tiles.sum_bytes + kernel_bytes(site, &tiles),
                          .block_bytes = (size_t)slot_bytes(&tiles)};
    return pipeline_run(site, plan, run_tiles, &tiles);
}

anyla_status vector_dispatch(call_site *site, const routed_vector *routed)
{
    if (!site->queue)
        return cpu_vector(&routed->job, process_threads(&site->options));
    if (blas_staged_count(routed->staged) > 0)
        return run_staged(site, routed);
    size_t bytes = site->table->vector_workspace(site->queue, &routed->job);
    void *workspace = NULL;
    if (bytes)
        TRY(site_workspace(site, bytes, &workspace));
    return site->table->vector_run(site->queue, &routed->job, workspace);
}
