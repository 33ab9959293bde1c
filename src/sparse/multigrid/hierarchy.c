/* A hierarchy's life, and what it costs. */
#include "sparse/multigrid/hierarchy.h"

#include "core/error.h"
#include "core/integers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A set-up and a solve, in iterations of CG with Jacobi, and on a GPU the time that their launches,
 * waits and allocations add. `anyla-bench krylov --ops multigrid` shows both. */
enum { CPU_PRICE = 350, GPU_PRICE = 270, FEWEST_PRICED_ROWS = 4096 };
#define GPU_FIXED_SECONDS 10e-3
#define GPU_SHORTEST_ITERATION 6e-6
#define GPU_BYTES_A_SECOND 3e12

anyla_status hierarchy_reserve(sparse_device *device, multigrid *hierarchy, size_t bytes,
                               device_memory *memory)
{
    hierarchy->held_bytes -= (int64_t)memory->bytes;
    anyla_status status = device_reserve(device, bytes, memory);
    hierarchy->held_bytes += (int64_t)memory->bytes;
    hierarchy->peak_bytes = most(hierarchy->peak_bytes, hierarchy->held_bytes);
    return status;
}

void hierarchy_release(sparse_device *device, multigrid *hierarchy, device_memory *memory)
{
    hierarchy->held_bytes -= (int64_t)memory->bytes;
    device_release(device, memory);
}

static void clear_matrix(sparse_device *device, multigrid *hierarchy, level_matrix *matrix)
{
    hierarchy_release(device, hierarchy, &matrix->memory);
    hierarchy_release(device, hierarchy, &matrix->workspace);
    *matrix = (level_matrix){0};
}

void hierarchy_clear(sparse_device *device, multigrid *hierarchy)
{
    for (multigrid_level *level = hierarchy->levels; level < hierarchy->levels + MOST_LEVELS;
         level++) {
        clear_matrix(device, hierarchy, &level->a);
        clear_matrix(device, hierarchy, &level->prolongator);
        clear_matrix(device, hierarchy, &level->restrictor);
        hierarchy_release(device, hierarchy, &level->vectors);
    }
    hierarchy_release(device, hierarchy, &hierarchy->inverse);
    hierarchy->facts = (multigrid_facts){0};
    hierarchy->peak_bytes = hierarchy->held_bytes;
}

anyla_status hierarchy_ensure(multigrid **hierarchy)
{
    if (!*hierarchy)
        *hierarchy = calloc(1, sizeof **hierarchy);
    if (*hierarchy)
        return ANYLA_OK;
    fail(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    return ANYLA_ERROR_OUT_OF_MEMORY;
}

void multigrid_destroy(sparse_device *device, multigrid *hierarchy)
{
    if (!hierarchy)
        return;
    hierarchy_clear(device, hierarchy);
    for (int i = 0; i < MOST_LEVELS; i++)
        device_release(device, &hierarchy->levels[i].aggregates);
    device_release(device, &hierarchy->vectors);
    free(hierarchy);
}

static anyla_status copy_vector(sparse_device *device, const device_operand *vectors,
                                int64_t column, char *packed, char *rows)
{
    TRY(device_import(device, vectors, column, packed));
    double size = 0;
    TRY(device_norm(device, packed, vectors->type, vectors->length,
                    packed + vectors->length * type_size(vectors->type), &size));
    if (!isfinite(size) || size == 0)
        return fail(ANYLA_ERROR_ARGUMENT, "vector %" PRId64 " (counting from 0) of 'vectors' %s",
                    column,
                    size == 0 ? "is zero; leave it out" : "holds a NaN or an infinity; check it");
    vector_job scale = {
        .operation = VECTOR_COMBINE,
        .type = vectors->type,
        .count = 1,
        .length = vectors->length,
        .alpha.real = ldexp(1, (int)most(least(-ilogb(size), 120), -120)),
        .x = {.data = packed, .row_stride = 1},
        .z = {.data = rows + column * type_size(vectors->type), .row_stride = vectors->columns}};
    return device_run_vector(device, &scale);
}

/* Each is scaled to about unit length, so that its squares stay in range. */
static anyla_status copy_vectors(sparse_device *device, multigrid *hierarchy,
                                 const device_operand *vectors, device_memory *copy)
{
    int64_t size = type_size(vectors->type);
    char *packed = NULL;
    TRY(hierarchy_reserve(device, hierarchy, (size_t)(vectors->length * vectors->columns * size),
                          copy));
    TRY(device_scratch(device, (size_t)((vectors->length + 1) * size), &packed));
    for (int64_t column = 0; column < vectors->columns; column++)
        TRY(copy_vector(device, vectors, column, packed, copy->data));
    return ANYLA_OK;
}

anyla_status multigrid_set_vectors(sparse_device *device, const device_operand *vectors,
                                   multigrid **hierarchy)
{
    TRY(hierarchy_ensure(hierarchy));
    multigrid *made = *hierarchy;
    device_memory copy = {0};
    anyla_status status = vectors ? copy_vectors(device, made, vectors, &copy) : ANYLA_OK;
    hierarchy_release(device, made, status == ANYLA_OK ? &made->vectors : &copy);
    TRY(status);
    made->vectors = copy;
    made->width = vectors ? (int32_t)vectors->columns : 0;
    made->node_size = 0;
    return ANYLA_OK;
}

multigrid_facts multigrid_describe(const multigrid *hierarchy)
{
    return hierarchy ? hierarchy->facts : (multigrid_facts){0};
}

int64_t multigrid_price(const sparse_device *device, const sparse_stored *a)
{
    if (a->rows < FEWEST_PRICED_ROWS)
        return 0;
    if (!device->queue)
        return CPU_PRICE;
    double bytes = ((double)a->entries + 10.0 * a->rows) * (double)type_size(a->type);
    double iteration = GPU_SHORTEST_ITERATION + bytes / GPU_BYTES_A_SECOND;
    return GPU_PRICE + (int64_t)(GPU_FIXED_SECONDS / iteration);
}
