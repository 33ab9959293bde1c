/* How a product with host operands is cut up. A tile of A stays on the device while panels of B and
 * C go past it, so when all of A fits, each operand crosses once. Small members go whole, many to a
 * step, and then A stays only if they share it. */
#ifndef ANYLA_MEMORY_PRODUCT_TILES_H
#define ANYLA_MEMORY_PRODUCT_TILES_H

#include "memory/blas_dispatch.h"
#include "memory/block.h"

/* From the outermost loop to the innermost. */
enum { TILE_MEMBERS, TILE_ROWS, TILE_DEPTH, TILE_COLUMNS, TILE_AXES };

typedef struct product_tiles {
    const routed_product *routed;
    int64_t whole[TILE_AXES];
    int64_t size[TILE_AXES];
    bool a_stays;
} product_tiles;

/* Tiles that move about `step_bytes` a step, and fit in `room` if any do. */
product_tiles tiles_choose(const routed_product *routed, int64_t step_bytes, size_t room);

int64_t tiles_count(const product_tiles *tiles);

/* The job for the tile at `origin`, and a tile's operand as a block. */
product_job tiles_job_at(const product_tiles *tiles, const int64_t origin[TILE_AXES]);
host_block tile_block(const product_job *tile, blas_role role);

/* Device memory: for what stays, for one step, and for both with every slot. */
size_t tiles_staying_bytes(const product_tiles *tiles);
size_t tiles_step_bytes(const product_tiles *tiles);
size_t tiles_bytes(const product_tiles *tiles);

/* The time that they take, in bytes that could be copied meanwhile. */
double tiles_cost(const product_tiles *tiles);

#endif
