#include "operand.h"

#include "memory.h"
#include "suite.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* A multiple of any alignment that a fast path could ask for. */
enum { GUARD_BYTES = 1024 };

static const batch *shape_of(const operand *array)
{
    return array->input ? array->input : array->output;
}

/* A quiet NaN both as a float and as either half of a double. */
static uint32_t poison(const operand *array)
{
    return 0x7FFCA500U + (uint32_t)array->slot;
}

static inline void store(int32_t type, char *to, entry value)
{
    if (type == ANYLA_I32) {
        *(int32_t *)to = (int32_t)creal(value);
    } else if (type == ANYLA_I64) {
        *(int64_t *)to = (int64_t)creal(value);
    } else if (type_is_single(type)) {
        ((float *)to)[0] = (float)creal(value);
        if (type == ANYLA_C64)
            ((float *)to)[1] = (float)cimag(value);
    } else {
        ((double *)to)[0] = creal(value);
        if (type == ANYLA_C128)
            ((double *)to)[1] = cimag(value);
    }
}

static inline entry load(int32_t type, const char *from)
{
    if (type == ANYLA_I32)
        return *(const int32_t *)from;
    if (type == ANYLA_I64)
        return (double)*(const int64_t *)from;
    if (type_is_single(type))
        return make_entry(((const float *)from)[0],
                          type == ANYLA_C64 ? ((const float *)from)[1] : 0);
    return make_entry(((const double *)from)[0],
                      type == ANYLA_C128 ? ((const double *)from)[1] : 0);
}

/* A line is one column of one member. This gives the byte at which it starts. */
static int64_t line_start(const operand *array, const footprint *place, int64_t line)
{
    const batch *stack = shape_of(array);
    int64_t elements = footprint_member(place, stack, line / stack->columns) +
                       line % stack->columns * place->column_stride;
    return place->origin + elements * anyla_type_size(stack->type);
}

static void poison_words(void *state, int64_t first, int64_t end)
{
    const operand *array = state;
    uint32_t pattern = poison(array);
    uint32_t *words = (uint32_t *)array->before;
    for (int64_t word = first; word < end; word++)
        words[word] = pattern;
}

static void pack_lines(void *state, int64_t first, int64_t end)
{
    const operand array = *(const operand *)state;
    const batch stack = *array.input;
    int64_t step = array.place.row_stride * anyla_type_size(stack.type);
    for (int64_t line = first; line < end; line++) {
        char *start = array.before + line_start(state, &array.place, line);
        int64_t j = line % stack.columns;
        for (int64_t i = 0; i < stack.rows; i++) {
            entry value = stack.values[line * stack.rows + i];
            if (array.hermitian && i == j)
                value = make_entry(creal(value), j % 2 ? NAN : 7);
            if (part_holds(array.part, i, j))
                store(stack.type, start + i * step, array.conjugate ? conj(value) : value);
        }
    }
}

/* The footprint in the block. It is that of the images, unless an axis is spread out. */
static footprint block_footprint(const operand *array)
{
    footprint place = array->place;
    const batch *stack = shape_of(array);
    if (array->spread == SPREAD_NONE)
        return place;
    int64_t length = array->spread == SPREAD_MEMBERS ? stack->count : stack->columns;
    int64_t stride = (INT64_C(1) << 31) / (length - 1) + 1;
    place.batch_strides[0] = array->spread == SPREAD_MEMBERS ? stride : stack->rows;
    place.column_stride = array->spread == SPREAD_MEMBERS ? stack->rows : stride;
    place.bytes += (length - 1) * stride * anyla_type_size(stack->type);
    return place;
}

static anyla_array make_view(const operand *array, const footprint *place)
{
    const batch *stack = shape_of(array);
    extent axes = array->stretch ? *array->stretch : stack->extent;
    int64_t shape[MAX_BATCH_AXES + 2] = {0};
    int64_t strides[MAX_BATCH_AXES + 2] = {0};
    for (int axis = 0; axis < axes.rank; axis++) {
        int own = axis - (axes.rank - stack->extent.rank);
        shape[axis] = axes.lengths[axis];
        if (own >= 0 && stack->extent.lengths[own] == shape[axis])
            strides[axis] = place->batch_strides[own];
    }
    shape[axes.rank] = stack->rows;
    shape[axes.rank + 1] = stack->columns;
    strides[axes.rank] = place->row_stride;
    strides[axes.rank + 1] = place->column_stride;
    anyla_array view = anyla_array_make(array->block + place->origin, stack->type,
                                        axes.rank + stack->rank, shape, strides);
    view.flags = (array->output ? 0 : ANYLA_READ_ONLY) | (array->conjugate ? ANYLA_CONJUGATE : 0);
    return view;
}

static bool copy(char *image, char *block, int64_t bytes, bool to_block)
{
    return suite_call(
        anyla_copy_bytes(suite.context, to_block ? image : block, to_block ? block : image, bytes));
}

static bool transfer(const operand *array, char *image, bool to_block)
{
    if (array->spread == SPREAD_NONE)
        return copy(image, array->block, array->place.bytes, to_block);
    const batch *stack = shape_of(array);
    footprint far = block_footprint(array);
    int64_t lines = array->spread == SPREAD_MEMBERS ? stack->columns : 1;
    for (int64_t line = 0; line < stack->count * stack->columns; line += lines) {
        if (!copy(image + line_start(array, &array->place, line),
                  array->block + line_start(array, &far, line),
                  lines * stack->rows * anyla_type_size(stack->type), to_block))
            return false;
    }
    return true;
}

void operand_present(operand *array, layout arrangement, residence home, uint64_t seed)
{
    array->layout = arrangement;
    if (arrangement == LAYOUT_MIXED)
        array->layout = (layout)random_below(seed, 100 + array->slot, LAYOUT_MIXED);
    array->memory = home == RESIDENCE_HOST ? ANYLA_MEMORY_HOST : ANYLA_MEMORY_DEVICE;
    if (home == RESIDENCE_MIXED)
        array->memory =
            (anyla_memory)(ANYLA_MEMORY_HOST + random_below(seed, 200 + array->slot, 4));
    if (array->layout == LAYOUT_HALF_OFFSET && !suite.on_cpu && array->memory > ANYLA_MEMORY_PINNED)
        array->layout = LAYOUT_OFFSET; /* a GPU's memory holds only whole elements */
}

bool operand_send(operand *array)
{
    const batch *stack = shape_of(array);
    array->place = layout_footprint(array->layout, stack);
    if (!array->tight && array->spread == SPREAD_NONE) {
        array->place.origin += GUARD_BYTES;
        array->place.bytes += (int64_t)2 * GUARD_BYTES;
    }
    footprint in_block = block_footprint(array);
    int use = array->spread == SPREAD_NONE ? (int)array->memory : USE_SPARSE;
    array->block = memory_get(array->slot, use, in_block.bytes, array->tight);
    array->before = memory_get(array->slot, USE_IMAGE_BEFORE, array->place.bytes, false);
    array->after = memory_get(array->slot, USE_IMAGE_AFTER, array->place.bytes, false);
    if (!array->block || !array->before || !array->after)
        return false;

    array->view = make_view(array, &in_block);
    int64_t lines = stack->count * stack->columns;
    for_ranges(array->place.bytes / 4, array->place.bytes / 32, poison_words, array);
    if (array->input)
        for_ranges(lines, lines * stack->rows, pack_lines, array);
    return transfer(array, array->before, true);
}

bool operand_fetch(const operand *array)
{
    return transfer(array, array->after, false);
}

typedef struct inspection {
    const operand *array;
    _Atomic int64_t unwritten; /* the index of such an element, or -1 */
    _Atomic int64_t changed;   /* the offset of such a byte, or -1 */
} inspection;

/* Takes the outputs out of the later image, and puts the earlier bytes in their place. */
static void unpack_lines(void *state, int64_t first, int64_t end)
{
    inspection *found = state;
    const operand array = *found->array;
    const batch stack = *array.output;
    int64_t size = anyla_type_size(stack.type);
    uint32_t pattern = poison(&array);
    for (int64_t line = first; line < end; line++) {
        int64_t start = line_start(found->array, &array.place, line);
        int64_t j = line % stack.columns;
        for (int64_t i = 0; i < stack.rows; i++) {
            int64_t byte = start + i * array.place.row_stride * size;
            bool held = part_holds(array.part, i, j);
            stack.values[line * stack.rows + i] = held ? load(stack.type, array.after + byte) : 0;
            int poisoned = 0;
            for (int64_t word = byte; held && word < byte + size; word += 4) {
                poisoned += memcmp(array.after + word, &pattern, 4) == 0;
                memcpy(array.after + word, array.before + word, 4);
            }
            if (poisoned == size / 4 && array.part == PART_ALL)
                found->unwritten = line * stack.rows + i;
        }
    }
}

static void compare_bytes(void *state, int64_t first, int64_t end)
{
    inspection *found = state;
    const char *before = found->array->before;
    const char *after = found->array->after;
    if (memcmp(before + first, after + first, (size_t)(end - first)) == 0)
        return;
    while (before[first] == after[first])
        first++;
    found->changed = first;
}

bool operand_unpack(const operand *array, char *fault, int fault_size)
{
    const batch *stack = shape_of(array);
    inspection found = {array, -1, -1};
    int64_t lines = stack->count * stack->columns;
    if (array->output)
        for_ranges(lines, lines * stack->rows, unpack_lines, &found);
    for_ranges(array->place.bytes, array->place.bytes / 32, compare_bytes, &found);

    if (found.changed >= 0) {
        snprintf(fault, fault_size, "%s at element offset %" PRId64,
                 array->output ? "stray write" : "input changed",
                 (found.changed / 4 * 4 - array->place.origin) / anyla_type_size(stack->type));
    } else if (found.unwritten >= 0) {
        int64_t line = found.unwritten / stack->rows;
        snprintf(fault, fault_size,
                 "member %" PRId64 " (%" PRId64 ",%" PRId64 ") unwritten, or made from padding",
                 line / stack->columns, found.unwritten % stack->rows, line % stack->columns);
    }
    return found.changed < 0 && found.unwritten < 0;
}
