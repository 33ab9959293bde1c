#include "memory/product_tiles.h"

#include "core/integers.h"
#include "core/operand.h"
#include "memory/pipeline.h"

#include <math.h>

enum {
    WIDE_PANEL = 512,       /* columns that let a GPU's product run near its peak */
    ROUND_SIZE = 128,       /* a multiple of the tiles that its kernels work in */
    STEP_COST = 512 << 10,  /* bytes that could be copied during a step's launches */
    DEVICE_READ_SPEED = 64, /* over that of a copy from the host */
};

product_job tiles_job_at(const product_tiles *tiles, const int64_t origin[TILE_AXES])
{
    product_job job = tiles->routed->job;
    int64_t size = type_size(job.type);
    int64_t *lengths[TILE_AXES] = {&job.count, &job.rows, &job.depth, &job.columns};
    for (int axis = 0; axis < TILE_AXES; axis++)
        *lengths[axis] = least(tiles->size[axis], tiles->whole[axis] - origin[axis]);
    int64_t member = origin[TILE_MEMBERS];
    job.a = operand_from(job.a, size, member, origin[TILE_ROWS], origin[TILE_DEPTH]);
    job.b = operand_from(job.b, size, member, origin[TILE_DEPTH], origin[TILE_COLUMNS]);
    job.c = operand_from(job.c, size, member, origin[TILE_ROWS], origin[TILE_COLUMNS]);
    if (origin[TILE_DEPTH] > 0)
        job.beta = (blas_scalar){.real = 1};
    return job;
}

host_block tile_block(const product_job *tile, blas_role role)
{
    return (host_block){.operand = role == BLAS_FIRST    ? tile->a
                                   : role == BLAS_SECOND ? tile->b
                                                         : tile->c,
                        .element_size = type_size(tile->type),
                        .members = tile->count,
                        .rows = role == BLAS_SECOND ? tile->depth : tile->rows,
                        .columns = role == BLAS_FIRST ? tile->depth : tile->columns};
}

static size_t staged_bytes(const product_tiles *tiles, blas_role role)
{
    product_job tile = tiles_job_at(tiles, (int64_t[TILE_AXES]){0});
    host_block block = tile_block(&tile, role);
    return tiles->routed->staged[role] ? block_room(&block) : 0;
}

size_t tiles_staying_bytes(const product_tiles *tiles)
{
    return tiles->a_stays ? staged_bytes(tiles, BLAS_FIRST) : 0;
}

size_t tiles_step_bytes(const product_tiles *tiles)
{
    return (tiles->a_stays ? 0 : staged_bytes(tiles, BLAS_FIRST)) +
           staged_bytes(tiles, BLAS_SECOND) + staged_bytes(tiles, BLAS_OUTPUT);
}

static int64_t parts(const product_tiles *tiles, int axis)
{
    return parts_of(tiles->whole[axis], tiles->size[axis]);
}

static double steps(const product_tiles *tiles)
{
    double count = 1;
    for (int axis = 0; axis < TILE_AXES; axis++)
        count *= (double)parts(tiles, axis);
    return count;
}

int64_t tiles_count(const product_tiles *tiles)
{
    return (int64_t)fmin(steps(tiles), 0x1p62);
}

size_t tiles_bytes(const product_tiles *tiles)
{
    return tiles_staying_bytes(tiles) +
           (size_t)pipeline_slots(tiles_count(tiles)) * tiles_step_bytes(tiles);
}

double tiles_cost(const product_tiles *tiles)
{
    const product_job *job = &tiles->routed->job;
    double depths = (double)parts(tiles, TILE_DEPTH);
    double c_trips = 2 - (scalar_is(job->beta, 0) ? 1 / depths : 0);
    double a_bytes =
        (double)(tiles->size[TILE_ROWS] * tiles->size[TILE_DEPTH]) * (double)type_size(job->type);
    double a_trips = tiles->a_stays ? 1 / (double)parts(tiles, TILE_COLUMNS) : 1;
    return steps(tiles) * (a_trips * (double)staged_bytes(tiles, BLAS_FIRST) +
                           (double)staged_bytes(tiles, BLAS_SECOND) +
                           c_trips * (double)staged_bytes(tiles, BLAS_OUTPUT) +
                           a_bytes / DEVICE_READ_SPEED + STEP_COST);
}

static int64_t rounded(int64_t size)
{
    return size > ROUND_SIZE ? parts_of(size, ROUND_SIZE) * ROUND_SIZE : size;
}

/* Halves the side that frees memory at the least cost. False if none frees any. */
static bool shrink(product_tiles *tiles)
{
    product_tiles best = *tiles;
    double best_price = INFINITY;
    /* Counted with every slot, since a first cut adds a slot as it halves them. */
    size_t bytes = tiles_staying_bytes(tiles) + PIPELINE_SLOTS * tiles_step_bytes(tiles);
    for (int axis = TILE_ROWS; axis < TILE_AXES; axis++) {
        product_tiles halved = *tiles;
        halved.size[axis] = rounded(parts_of(tiles->size[axis], 2));
        size_t left = tiles_staying_bytes(&halved) + PIPELINE_SLOTS * tiles_step_bytes(&halved);
        if (left >= bytes)
            continue;
        double price = (tiles_cost(&halved) - tiles_cost(tiles)) / (double)(bytes - left);
        if (price < best_price) {
            best = halved;
            best_price = price;
        }
    }
    *tiles = best;
    return best_price < INFINITY;
}

/* False unless whole members make steps that are small enough. */
static bool choose_members(product_tiles *tiles, int64_t step_bytes, size_t room)
{
    const product_job *job = &tiles->routed->job;
    tiles->a_stays = job->count == 1 || job->a.member_stride == 0;
    int64_t *members = &tiles->size[TILE_MEMBERS];
    *members = evened(
        job->count,
        parts_of(job->count, most(parts_of((int64_t)tiles_step_bytes(tiles), step_bytes), 1)));
    while (*members > 1 && tiles_bytes(tiles) > room)
        *members = parts_of(*members, 2);
    /* With many members, the first and the last step are a small part even if each is large. */
    return tiles_bytes(tiles) <= room &&
           (*members > 1 || job->count >= 4 || (int64_t)tiles_step_bytes(tiles) <= step_bytes);
}

product_tiles tiles_choose(const routed_product *routed, int64_t step_bytes, size_t room)
{
    const product_job *job = &routed->job;
    product_tiles tiles = {.routed = routed,
                           .whole = {job->count, job->rows, job->depth, job->columns},
                           .size = {job->count, job->rows, job->depth, job->columns}};
    if (choose_members(&tiles, step_bytes, room))
        return tiles;
    tiles.a_stays = true;
    int64_t panels = most(parts_of((int64_t)tiles_step_bytes(&tiles), step_bytes), 1);
    int64_t width = most(parts_of(job->columns, panels), least(WIDE_PANEL, job->columns / 4));
    tiles.size[TILE_COLUMNS] = least(rounded(width), job->columns);
    while (tiles_bytes(&tiles) > room && shrink(&tiles))
        continue;
    return tiles;
}
