#include "core/error.h"
#include "core/integers.h"
#include "core/operand.h"
#include "core/process.h"
#include "cpu/blas.h"
#include "memory/buffers.h"
#include "memory/pipeline.h"
#include "memory/product_tiles.h"
#include "memory/share.h"

#include <stdlib.h>

/* Borrowing costs an allocation at each call, so it has to save a good part of the copies. */
#define WORTH_BORROWING 0.85

/* A product as it is cut up, which may be the transpose of the one that the kernels should see. */
typedef struct staged_product {
    routed_product routed;
    bool transposed;
    bool shared_by_members; /* among GPUs; otherwise by columns */
    product_tiles tiles;
} staged_product;

routed_product product_transposed(const routed_product *routed)
{
    routed_product result = *routed;
    result.job.rows = routed->job.columns;
    result.job.columns = routed->job.rows;
    result.job.a = operand_transposed(routed->job.b);
    result.job.b = operand_transposed(routed->job.a);
    result.job.c = operand_transposed(routed->job.c);
    result.staged[BLAS_FIRST] = routed->staged[BLAS_SECOND];
    result.staged[BLAS_SECOND] = routed->staged[BLAS_FIRST];
    return result;
}

static product_job tidied(product_job job)
{
    job.a = operand_tidied(job.a, job.rows, job.depth);
    job.b = operand_tidied(job.b, job.depth, job.columns);
    job.c = operand_tidied(job.c, job.rows, job.columns);
    return job;
}

/* Gives the tile's staged operands their places, and returns the job for the kernels. */
static product_job place_tile(const staged_product *staged, const product_job *tile, char *staying,
                              char *slot, char *places[BLAS_ROLES])
{
    routed_product placed = {.job = *tile};
    dense_operand *operands[BLAS_ROLES] = {&placed.job.a, &placed.job.b, &placed.job.c};
    for (blas_role role = 0; role < BLAS_ROLES; role++) {
        places[role] = NULL;
        if (!staged->routed.staged[role])
            continue;
        host_block block = tile_block(tile, role);
        bool stays = role == BLAS_FIRST && staged->tiles.a_stays;
        places[role] = stays ? staying : slot;
        slot += stays ? 0 : block_room(&block);
        *operands[role] = block_packed(&block, places[role]);
    }
    return tidied(staged->transposed ? product_transposed(&placed).job : placed.job);
}

static anyla_status run_tile(pipeline *line, const staged_product *staged,
                             const int64_t origin[TILE_AXES])
{
    const product_tiles *tiles = &staged->tiles;
    const bool *is_staged = staged->routed.staged;
    product_job tile = tiles_job_at(tiles, origin);
    bool a_is_whole = tiles->size[TILE_ROWS] == tiles->whole[TILE_ROWS] &&
                      tiles->size[TILE_DEPTH] == tiles->whole[TILE_DEPTH];
    bool a_is_there = tiles->a_stays && line->steps > 0 &&
                      (origin[TILE_COLUMNS] > 0 || (a_is_whole && tile.a.member_stride == 0));
    bool uploads[BLAS_ROLES] = {!a_is_there, true, !scalar_is(tile.beta, 0)};
    if ((tiles->a_stays && !a_is_there && is_staged[BLAS_FIRST]) ||
        (origin[TILE_DEPTH] > 0 && origin[TILE_COLUMNS] == 0 && is_staged[BLAS_OUTPUT]))
        TRY(pipeline_drain(line));

    char *slot = NULL;
    char *places[BLAS_ROLES];
    TRY(pipeline_begin(line, &slot));
    product_job job = place_tile(staged, &tile, line->shared, slot, places);
    host_block block;
    for (blas_role role = 0; role < BLAS_ROLES; role++) {
        block = tile_block(&tile, role);
        if (is_staged[role] && uploads[role])
            TRY(pipeline_upload(line, &block, places[role]));
    }
    call_site *site = line->link.site;
    TRY(pipeline_work(line));
    TRY(site->table->product_run(site->queue, &job, line->shared + tiles_staying_bytes(tiles)));
    TRY(pipeline_end(line));
    return is_staged[BLAS_OUTPUT] ? pipeline_download(line, places[BLAS_OUTPUT], &block) : ANYLA_OK;
}

static anyla_status run_tiles(pipeline *line, const void *argument)
{
    const staged_product *staged = argument;
    int64_t origin[TILE_AXES] = {0};
    for (int axis = 0; axis >= 0;) {
        TRY(run_tile(line, staged, origin));
        for (axis = TILE_AXES - 1; axis >= 0; axis--) {
            origin[axis] += staged->tiles.size[axis];
            if (origin[axis] < staged->tiles.whole[axis])
                break;
            origin[axis] = 0;
        }
    }
    return ANYLA_OK;
}

/* The most that the kernels ask for. Tiles differ only at the far edges, and in their beta. */
static size_t kernel_bytes(const call_site *site, const staged_product *staged)
{
    const product_tiles *tiles = &staged->tiles;
    size_t bytes = 0;
    int corners = tiles_count(tiles) > 1 ? 2 << TILE_AXES : 1;
    for (int corner = 0; corner < corners; corner++) {
        int64_t origin[TILE_AXES] = {0};
        for (int axis = 0; axis < TILE_AXES; axis++)
            if (corner >> axis & 1)
                origin[axis] = (tiles->whole[axis] - 1) / tiles->size[axis] * tiles->size[axis];
        product_job tile = tiles_job_at(tiles, origin);
        if (corner >> TILE_AXES)
            tile.beta = (blas_scalar){.real = 1};
        char *places[BLAS_ROLES];
        tile = place_tile(staged, &tile, backend_any_address(), backend_any_address(), places);
        size_t asked = site->table->product_workspace(site->queue, &tile);
        bytes = asked > bytes ? asked : bytes;
    }
    return backend_aligned(bytes);
}

static size_t staged_bytes(const routed_product *routed, blas_role role)
{
    host_block block = tile_block(&routed->job, role);
    return routed->staged[role] ? block_room(&block) : 0;
}

static size_t all_staged_bytes(const routed_product *routed)
{
    return staged_bytes(routed, BLAS_FIRST) + staged_bytes(routed, BLAS_SECOND) +
           staged_bytes(routed, BLAS_OUTPUT);
}

static anyla_status plan_tiles(call_site *site, staged_product *staged, bool *borrows)
{
    const routed_product *routed = &staged->routed;
    int64_t step_bytes = pipeline_step_bytes(site, (int64_t)all_staged_bytes(routed));
    staged->tiles = tiles_choose(routed, step_bytes, SIZE_MAX);
    size_t kernels = kernel_bytes(site, staged);
    size_t room = 0;
    TRY(site_workspace_room(site, tiles_bytes(&staged->tiles) + kernels, &room));
    if (tiles_bytes(&staged->tiles) + kernels <= room)
        return ANYLA_OK;
    size_t staying = tiles_staying_bytes(&staged->tiles);
    staged->tiles =
        tiles_choose(routed, step_bytes, room - (kernels < room / 2 ? kernels : room / 2));

    size_t loan = 0;
    TRY(site_borrowing_room(site, &loan));
    if (loan <= room + kernels)
        return ANYLA_OK;
    product_tiles larger = tiles_choose(
        routed, step_bytes, (size_t)least((int64_t)(loan - kernels), (int64_t)(staying + room)));
    *borrows = tiles_cost(&larger) < WORTH_BORROWING * tiles_cost(&staged->tiles);
    if (*borrows)
        staged->tiles = larger;
    return ANYLA_OK;
}

static anyla_status run_share(call_site *site, const void *argument, int64_t first, int64_t count)
{
    staged_product staged = *(const staged_product *)argument;
    product_job *job = &staged.routed.job;
    int64_t size = type_size(job->type);
    int64_t member = staged.shared_by_members ? first : 0;
    *(staged.shared_by_members ? &job->count : &job->columns) = count;
    job->a = operand_from(job->a, size, member, 0, 0);
    job->b = operand_from(job->b, size, member, 0, first - member);
    job->c = operand_from(job->c, size, member, 0, first - member);

    pipeline_plan plan = {0};
    TRY(plan_tiles(site, &staged, &plan.borrows));
    size_t staying = tiles_staying_bytes(&staged.tiles);
    plan.slots = pipeline_slots(tiles_count(&staged.tiles));
    plan.slot_bytes = tiles_step_bytes(&staged.tiles);
    plan.shared_bytes = staying + kernel_bytes(site, &staged);
    plan.block_bytes = staying > plan.slot_bytes ? staying : plan.slot_bytes;
    return pipeline_run(site, plan, run_tiles, &staged);
}

/* The smaller input should be the one that stays. Between equals, C's panels should be whole runs
 * of memory. */
static bool is_better_transposed(const routed_product *routed)
{
    size_t a_bytes = staged_bytes(routed, BLAS_FIRST);
    size_t b_bytes = staged_bytes(routed, BLAS_SECOND);
    if (a_bytes != b_bytes)
        return b_bytes < a_bytes;
    return routed->job.columns == 1 ||
           (routed->job.rows > 1 &&
            llabs(routed->job.c.column_stride) < llabs(routed->job.c.row_stride));
}

anyla_status product_dispatch(call_site *site, const routed_product *routed)
{
    product_job job = tidied(routed->job);
    if (!site->queue)
        return cpu_product(&job, process_threads(&site->options));
    if (blas_staged_count(routed->staged) == 0) {
        size_t bytes = site->table->product_workspace(site->queue, &job);
        void *workspace = NULL;
        if (bytes)
            TRY(site_workspace(site, bytes, &workspace));
        return site->table->product_run(site->queue, &job, workspace);
    }
    staged_product staged = {.transposed = is_better_transposed(routed)};
    staged.routed = staged.transposed ? product_transposed(routed) : *routed;
    staged.shared_by_members = job.count > 1;
    int64_t units = staged.shared_by_members ? job.count : staged.routed.job.columns;
    if (blas_staged_count(routed->staged) < BLAS_ROLES || job.alpha.address || job.beta.address)
        return run_share(site, &staged, 0, units);
    return share_among_gpus(site, units, all_staged_bytes(routed), run_share, &staged);
}
