#include "memory/block.h"

#include "core/integers.h"
#include "core/operand.h"
#include "cpu/workers.h"

#include <stdlib.h>
#include <string.h>

enum { MEMBERS, ROWS, COLUMNS, AXES };

enum {
    TASK_BYTES = 64 << 10,      /* small, so that the threads finish together */
    SMALLEST_SHARED = 256 << 10 /* less is copied before other threads have woken */
};

typedef struct block_axes {
    int64_t lengths[AXES]; /* 1 where the block repeats */
    int64_t strides[AXES];
    int order[AXES]; /* from the innermost */
} block_axes;

static block_axes axes_of(const host_block *block)
{
    const dense_operand *operand = &block->operand;
    block_axes axes = {{block->members, block->rows, block->columns},
                       {operand->member_stride, operand->row_stride, operand->column_stride},
                       {ROWS, COLUMNS, MEMBERS}};
    for (int axis = operand->pointers ? ROWS : MEMBERS; axis < AXES; axis++)
        if (axes.strides[axis] == 0)
            axes.lengths[axis] = 1;
    /* A table, and a triangle, are walked member by member. */
    int sorted = operand->pointers || block->triangular ? 2 : AXES;
    for (int i = 0; i < sorted; i++) {
        for (int j = i + 1; j < sorted; j++) {
            int inner = axes.order[i];
            int outer = axes.order[j];
            if (axes.lengths[inner] > 1 && axes.lengths[outer] > 1 &&
                llabs(axes.strides[outer]) < llabs(axes.strides[inner])) {
                axes.order[i] = outer;
                axes.order[j] = inner;
            }
        }
    }
    return axes;
}

size_t block_room(const host_block *block)
{
    block_axes axes = axes_of(block);
    return backend_aligned((size_t)(axes.lengths[MEMBERS] * axes.lengths[ROWS] *
                                    axes.lengths[COLUMNS] * block->element_size));
}

dense_operand block_packed(const host_block *block, void *data)
{
    block_axes axes = axes_of(block);
    int64_t strides[AXES] = {0};
    int64_t step = 1;
    for (int i = 0; i < AXES; i++) {
        int axis = axes.order[i];
        strides[axis] = axes.lengths[axis] > 1 ? step : 0;
        step *= axes.lengths[axis];
    }
    dense_operand packed = {.data = data,
                            .member_stride = block->members > 1 ? strides[MEMBERS] : step,
                            .row_stride = strides[ROWS],
                            .column_stride = strides[COLUMNS],
                            .conjugate = block->operand.conjugate};
    return operand_tidied(packed, block->rows, block->columns);
}

/* Joins lines, and then sheets, that follow one another, so that each copy is as long as it can be.
 */
static block_walk coalesce(block_walk walk)
{
    if (walk.length == 1)
        walk.element_stride = walk.line_stride;
    if (walk.lines > 1 && walk.line_stride != walk.length * walk.element_stride)
        return walk;
    walk.length *= walk.lines;
    walk.lines = 1;
    if (walk.pointers)
        return walk;
    if (walk.length == 1)
        walk.element_stride = walk.sheet_stride;
    if (walk.sheet_stride == walk.length * walk.element_stride) {
        walk.length *= walk.sheets;
    } else {
        walk.lines = walk.sheets;
        walk.line_stride = walk.sheet_stride;
    }
    walk.sheets = 1;
    return walk;
}

block_walk block_walk_of(const host_block *block, bool download)
{
    block_axes axes = axes_of(block);
    const int *order = axes.order;
    block_walk walk = {.data = block->operand.data,
                       .pointers = block->operand.pointers,
                       .element_size = block->element_size,
                       .sheets = axes.lengths[order[2]],
                       .sheet_stride = axes.strides[order[2]],
                       .lines = axes.lengths[order[1]],
                       .line_stride = axes.strides[order[1]],
                       .length = axes.lengths[order[0]],
                       .element_stride = axes.strides[order[0]]};
    if (!block->triangular || !download)
        return coalesce(walk);
    walk.part = order[0] == ROWS ? LINE_FROM_DIAGONAL : LINE_TO_DIAGONAL;
    return walk;
}

/* Inlined with a constant `size`, each memcpy is one move. */
static inline void copy_spaced(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                               int64_t count, int64_t size)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_stride * size, from + i * from_stride * size, (size_t)size);
}

static void copy_line(const block_copy *copy, char *host, char *packed, int64_t count)
{
    int64_t size = copy->walk->element_size;
    char *to = copy->download ? host : packed;
    const char *from = copy->download ? packed : host;
    int64_t to_stride = copy->download ? copy->walk->element_stride : 1;
    int64_t from_stride = copy->download ? 1 : copy->walk->element_stride;
    /* Streaming stores are slower here: the pinned chunks are best left in the cache. */
    if (to_stride == from_stride)
        memcpy(to, from, (size_t)(count * size));
    else if (size == 4)
        copy_spaced(to, to_stride, from, from_stride, count, 4);
    else if (size == 8)
        copy_spaced(to, to_stride, from, from_stride, count, 8);
    else
        copy_spaced(to, to_stride, from, from_stride, count, size);
}

static void copy_task(const void *context, int64_t task, int worker)
{
    (void)worker;
    const block_copy *copy = context;
    const block_walk *walk = copy->walk;
    int64_t size = walk->element_size;
    int64_t skipped = task * (TASK_BYTES / size);
    int64_t count = least(TASK_BYTES / size, copy->count - skipped);
    char *packed = copy->packed + skipped * size;
    int64_t first = copy->first + skipped;
    int64_t place = first % walk->length;
    int64_t line = first / walk->length % walk->lines;
    int64_t sheet = first / walk->length / walk->lines;
    while (count > 0) {
        int64_t run = least(count, walk->length - place);
        int64_t begin = walk->part == LINE_FROM_DIAGONAL ? most(line, place) : place;
        int64_t end = walk->part == LINE_TO_DIAGONAL ? least(place + run, line + 1) : place + run;
        if (begin < end) {
            char *host = walk->pointers ? walk->pointers[sheet]
                                        : walk->data + sheet * walk->sheet_stride * size;
            host += (line * walk->line_stride + begin * walk->element_stride) * size;
            copy_line(copy, host, packed + (begin - place) * size, end - begin);
        }
        packed += run * size;
        count -= run;
        place = 0;
        line = line + 1 < walk->lines ? line + 1 : 0;
        sheet += line == 0;
    }
}

void block_copy_run(const block_copy *copy, int threads)
{
    int64_t bytes = copy->count * copy->walk->element_size;
    /* All the threads or one: OpenMP ends and starts threads when a team's size changes. */
    run_tasks(copy_task, copy, parts_of(bytes, TASK_BYTES), bytes < SMALLEST_SHARED ? 1 : threads);
}
