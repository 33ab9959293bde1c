#include "layout.h"

#include <string.h>

/* Axes are named by letter: r for rows, c for columns and b for the batch. */
static const struct {
    const char *name;
    const char *order;    /* from the smallest stride to the largest */
    const char *reversed; /* the axes with a negative stride */
    int step;             /* the smallest stride */
    int padding;          /* elements left free after each axis */
    int offset_halves;    /* half elements left free at the start */
} layouts[LAYOUT_COUNT] = {
    [LAYOUT_COLUMN] = {"column", "rcb", "", 1, 0, 0},
    [LAYOUT_ROW] = {"row", "crb", "", 1, 0, 0},
    [LAYOUT_INTERLEAVED] = {"interleaved", "brc", "", 1, 0, 0},
    [LAYOUT_PADDED] = {"padded", "rcb", "", 1, 3, 0},
    [LAYOUT_PADDED_ROW] = {"padded-row", "crb", "", 1, 1, 0},
    [LAYOUT_PADDED_INTERLEAVED] = {"padded-interleaved", "bcr", "", 1, 1, 0},
    [LAYOUT_ALIGNED_PADDING] = {"padded-by-4", "rcb", "", 1, 4, 0},
    [LAYOUT_OFFSET] = {"offset", "rcb", "", 1, 0, 2},
    [LAYOUT_OFFSET_ROW] = {"offset-row", "crb", "", 1, 0, 2},
    [LAYOUT_HALF_OFFSET] = {"half-offset", "rcb", "", 1, 0, 1},
    [LAYOUT_REVERSED] = {"reversed", "rcb", "rcb", 1, 0, 0},
    [LAYOUT_REVERSED_BATCH] = {"reversed-batch", "rcb", "b", 1, 0, 0},
    [LAYOUT_GENERAL] = {"general", "cbr", "r", 2, 1, 2},
    [LAYOUT_MIXED] = {"mixed-layouts", "", "", 0, 0, 0},
};

const char *layout_name(layout which)
{
    return layouts[which].name;
}

typedef struct cursor {
    layout which;
    int64_t next_stride;
    int64_t below, above; /* the elements reached on each side of the origin */
} cursor;

static int64_t add_axis(cursor *at, char letter, int64_t length)
{
    int64_t stride = at->next_stride;
    bool reversed = strchr(layouts[at->which].reversed, letter) != NULL;
    *(reversed ? &at->below : &at->above) += larger(length - 1, 0) * stride;
    at->next_stride = stride * larger(length, 1) + layouts[at->which].padding;
    return reversed ? -stride : stride;
}

footprint layout_footprint(layout which, const batch *stack)
{
    footprint place = {0};
    cursor at = {which, layouts[which].step, 0, 0};
    for (const char *letter = layouts[which].order; *letter; letter++) {
        if (*letter == 'r' && stack->rank >= 1)
            place.row_stride = add_axis(&at, 'r', stack->rows);
        if (*letter == 'c' && stack->rank == 2)
            place.column_stride = add_axis(&at, 'c', stack->columns);
        for (int axis = stack->extent.rank - 1; *letter == 'b' && axis >= 0; axis--)
            place.batch_strides[axis] = add_axis(&at, 'b', stack->extent.lengths[axis]);
    }
    int64_t size = anyla_type_size(stack->type);
    int64_t halves = layouts[which].offset_halves;
    if (!type_is_complex(stack->type))
        halves += halves % 2;
    place.origin = at.below * size + halves * size / 2;
    place.bytes = place.origin + (at.above + 1) * size;
    return place;
}

int64_t footprint_member(const footprint *place, const batch *stack, int64_t member)
{
    int64_t offset = 0;
    for (int axis = stack->extent.rank - 1; axis > 0; axis--) {
        offset += member % stack->extent.lengths[axis] * place->batch_strides[axis];
        member /= stack->extent.lengths[axis];
    }
    return offset + member * place->batch_strides[0];
}
