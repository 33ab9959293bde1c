/* Making and checking array views. A maker cannot fail, so it notes a mistake in the view's
 * reserved words, and the call that gets the view reports it. */
#include "core/view.h"

#include "core/error.h"
#include "core/overlap.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { NOTE_BAD_ORDER = 0x616e7901, NOTE_NULL_SHAPE = 0x616e7902 };

_Static_assert(sizeof(anyla_array) == 184 + sizeof(void *), "the layout of a view is frozen");

int64_t anyla_type_size(int32_t type)
{
    return type_size(type);
}

const char *anyla_type_name(int32_t type)
{
    static const char *const names[] = {"unknown", "f32", "f64", "c64", "c128", "i32", "i64"};
    return names[type_size(type) ? type : 0];
}

/* Wraps where it would overflow; view_check then refuses the shape. */
static int64_t wrapping_product(int64_t first, int64_t second)
{
    return (int64_t)((uint64_t)first * (uint64_t)second);
}

anyla_array anyla_array_make(const void *data, int32_t element, int32_t rank, const int64_t *shape,
                             const int64_t *strides)
{
    anyla_array view = {.data = (void *)data,
                        .type = element & ~ANYLA_ELEMENT_CONST,
                        .rank = rank,
                        .flags = element & ANYLA_ELEMENT_CONST ? ANYLA_READ_ONLY : 0};
    if (rank <= 0 || rank > ANYLA_MAX_RANK)
        return view;
    if (!shape) {
        view.reserved[0] = NOTE_NULL_SHAPE;
        return view;
    }
    int64_t packed = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        view.shape[axis] = shape[axis];
        view.strides[axis] = strides ? strides[axis] : packed;
        packed = wrapping_product(packed, shape[axis]);
    }
    return view;
}

anyla_array anyla_array_vector(const void *data, int32_t element, int64_t length)
{
    return anyla_array_make(data, element, 1, &length, NULL);
}

/* The last `rank` axes of a stack of matrices. */
static anyla_array stack_view(void *data, int32_t element, int rank, const int64_t shape[3],
                              anyla_order order)
{
    int64_t strides[3] = {wrapping_product(shape[1], shape[2]), 1, shape[1]};
    if (order == ANYLA_ROW_MAJOR) {
        strides[1] = shape[2];
        strides[2] = 1;
    } else if (order == ANYLA_INTERLEAVED) {
        strides[0] = 1;
        strides[1] = shape[0];
        strides[2] = wrapping_product(shape[0], shape[1]);
    }
    anyla_array view = anyla_array_make(data, element, rank, shape + 3 - rank, strides + 3 - rank);
    if (order < ANYLA_COLUMN_MAJOR || order > ANYLA_INTERLEAVED) {
        view.reserved[0] = NOTE_BAD_ORDER;
        view.reserved[1] = (int32_t)order;
    }
    return view;
}

anyla_array anyla_array_matrix(const void *data, int32_t element, int64_t rows, int64_t columns,
                               anyla_order order)
{
    return stack_view((void *)data, element, 2, (int64_t[]){1, rows, columns}, order);
}

anyla_array anyla_array_matrices(const void *data, int32_t element, int64_t count, int64_t rows,
                                 int64_t columns, anyla_order order)
{
    return stack_view((void *)data, element, 3, (int64_t[]){count, rows, columns}, order);
}

anyla_array anyla_transposed(anyla_array view)
{
    if (view.rank < 2 || view.rank > ANYLA_MAX_RANK)
        return view;
    anyla_array result = view;
    for (int axis = view.rank - 2, other = view.rank - 1; axis < view.rank; axis++, other--) {
        result.shape[axis] = view.shape[other];
        result.strides[axis] = view.strides[other];
    }
    return result;
}

anyla_array anyla_conjugated(anyla_array view)
{
    view.flags ^= ANYLA_CONJUGATE;
    return view;
}

tuple_text tuple(const int64_t *values, int count)
{
    tuple_text result = {"("};
    size_t used = 1;
    for (int i = 0; i < count; i++)
        used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%s%" PRId64,
                                 i ? ", " : "", values[i]);
    snprintf(result.text + used, sizeof result.text - used, ")");
    return result;
}

static anyla_status check_reserved(const anyla_array *view, const char *name)
{
    const int64_t *reserved = view->reserved;
    if (!(reserved[0] | reserved[1] | reserved[2] | reserved[3] | reserved[4]))
        return ANYLA_OK;
    if (reserved[0] == NOTE_BAD_ORDER)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' was made with the order %" PRId64 "; use ANYLA_COLUMN_MAJOR, "
                    "ANYLA_ROW_MAJOR or ANYLA_INTERLEAVED",
                    name, reserved[1]);
    if (reserved[0] == NOTE_NULL_SHAPE)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' was made with a null shape; give a length for each of its %d axes", name,
                    view->rank);
    return fail(ANYLA_ERROR_ARGUMENT,
                "the reserved words of '%s' are not zero; zero the whole view before filling it "
                "in, or make it with anyla_matrices or anyla_strided",
                name);
}

static anyla_status check_fields(const anyla_array *view, const char *name)
{
    TRY(check_reserved(view, name));
    if (view->rank < 0 || view->rank > ANYLA_MAX_RANK)
        return fail(ANYLA_ERROR_ARGUMENT, "'%s' has rank %d; a view has 0 to %d axes", name,
                    view->rank, ANYLA_MAX_RANK);
    if (!type_size(view->type))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' has the unknown element type %d; use an anyla_type such as ANYLA_F64",
                    name, view->type);
    if (view->flags & ~(ANYLA_READ_ONLY | ANYLA_CONJUGATE))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' has the unknown flags %#x; the flags are ANYLA_READ_ONLY and "
                    "ANYLA_CONJUGATE",
                    name, (unsigned)view->flags);
    if (view->memory < ANYLA_MEMORY_DETECT || view->memory > ANYLA_MEMORY_DEVICE)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' claims the unknown kind of memory %d; use an anyla_memory such as "
                    "ANYLA_MEMORY_DETECT",
                    name, view->memory);
    for (int axis = 0; axis < view->rank; axis++)
        if (view->shape[axis] < 0)
            return fail(ANYLA_ERROR_ARGUMENT, "'%s' has the shape %s; no length may be negative",
                        name, tuple(view->shape, view->rank).text);
    return ANYLA_OK;
}

static bool is_empty(const anyla_array *view)
{
    for (int axis = 0; axis < view->rank; axis++)
        if (view->shape[axis] == 0)
            return true;
    return false;
}

/* False when the view is too large to be real. */
static bool measure(const anyla_array *view, byte_range *range)
{
    int64_t size = type_size(view->type);
    int64_t bytes = size;
    int64_t below = 0;
    int64_t above = size;
    for (int axis = 0; axis < view->rank; axis++) {
        int64_t reach = 0;
        if (__builtin_mul_overflow(bytes, view->shape[axis], &bytes) || bytes > VIEW_MAX_BYTES ||
            __builtin_mul_overflow((view->shape[axis] - 1) * size, view->strides[axis], &reach) ||
            reach > VIEW_MAX_BYTES || reach < -VIEW_MAX_BYTES)
            return false;
        *(reach < 0 ? &below : &above) += llabs(reach);
    }
    uintptr_t data = (uintptr_t)view->data;
    return below + above <= VIEW_MAX_BYTES && !__builtin_sub_overflow(data, below, &range->begin) &&
           !__builtin_add_overflow(data, above, &range->end);
}

static anyla_status check_writable(const anyla_array *view, const char *name)
{
    if (view->flags & ANYLA_READ_ONLY)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' is an output, but is read-only; make it from a pointer that is not const",
                    name);
    if (view->flags & ANYLA_CONJUGATE)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' is an output, but has the flag ANYLA_CONJUGATE; only an input can stand "
                    "for its conjugate",
                    name);
    return ANYLA_OK;
}

anyla_status view_check(const anyla_array *view, const char *name, bool output, byte_range *range)
{
    *range = (byte_range){0, 0};
    TRY(check_fields(view, name));
    if (output)
        TRY(check_writable(view, name));
    if (is_empty(view))
        return ANYLA_OK;
    if (!view->data)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "the data pointer of '%s' is null, but its shape %s is not empty; allocate "
                    "the array first",
                    name, tuple(view->shape, view->rank).text);
    int64_t alignment = type_size(real_type(view->type));
    if ((uintptr_t)view->data & (uintptr_t)(alignment - 1))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' at %p is misaligned; %s elements must be aligned to %" PRId64 " bytes",
                    name, view->data, anyla_type_name(view->type), alignment);
    if (!measure(view, range))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s', of shape %s and strides %s, is too large: its size overflows the "
                    "address space; check for an unset size or stride",
                    name, tuple(view->shape, view->rank).text,
                    tuple(view->strides, view->rank).text);
    if (output && view_overlaps_itself(view))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "the output '%s' overlaps itself: with shape %s, the strides %s do not give "
                    "each element a place of its own; only inputs broadcast",
                    name, tuple(view->shape, view->rank).text,
                    tuple(view->strides, view->rank).text);
    return ANYLA_OK;
}

anyla_status view_check_floating(const char *name, int32_t type)
{
    if (type_is_floating(type))
        return ANYLA_OK;
    return fail(ANYLA_ERROR_ARGUMENT,
                "'%s' has type %s, but must have a floating type: f32, f64, c64 or c128", name,
                anyla_type_name(type));
}

anyla_status view_refuse_type(const char *name, int32_t type, int32_t wanted, const char *model,
                              int32_t model_type)
{
    return fail(ANYLA_ERROR_ARGUMENT, "'%s' has type %s, but must be %s, the %stype of '%s'", name,
                anyla_type_name(type), anyla_type_name(wanted), wanted == model_type ? "" : "real ",
                model);
}

anyla_status view_refuse_overlap(const char *output, const char *other, bool could_be_in_place)
{
    return fail(ANYLA_ERROR_ARGUMENT, "the output '%s' overlaps '%s'; give it memory of its own%s",
                output, other,
                could_be_in_place ? ", or work in place with the same address, shape and strides"
                                  : "");
}

double view_bytes(const anyla_array *view)
{
    double bytes = (double)type_size(view->type);
    for (int axis = 0; axis < view->rank; axis++)
        if (view->strides[axis] != 0 || view->shape[axis] == 0)
            bytes *= (double)view->shape[axis];
    return bytes;
}

bool views_coincide(const anyla_array *first, const anyla_array *second)
{
    if (first->data != second->data)
        return false;
    for (int i = first->rank - 1, j = second->rank - 1; i >= 0 || j >= 0; i--, j--) {
        int64_t length = i >= 0 ? first->shape[i] : 1;
        if (length != (j >= 0 ? second->shape[j] : 1))
            return false;
        if (i >= 0 && j >= 0 && length > 1 && first->strides[i] != second->strides[j])
            return false;
    }
    return true;
}
