#include "sample.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_single(int32_t type)
{
    return type == ANYLA_F32 || type == ANYLA_C64;
}

static int64_t parts_in(const sample *from)
{
    return from->bytes / (is_single(from->view.type) ? 4 : 8);
}

static double get_part(const sample *from, const char *data, int64_t part)
{
    return is_single(from->view.type) ? ((const float *)data)[part] : ((const double *)data)[part];
}

static void set_part(const sample *from, int64_t part, double value)
{
    if (is_single(from->view.type))
        ((float *)from->twin)[part] = (float)value;
    else
        ((double *)from->twin)[part] = value;
}

static char *obtain(sample *made, int seed)
{
    static _Alignas(16) char in_static[4][SAMPLE_SMALL_BYTES];
    if (made->where < STATIC)
        return memory_of(made->context, ANYLA_MEMORY_HOST + made->where, made->bytes);
    if (!CHECK(made->bytes <= SAMPLE_SMALL_BYTES))
        exit(EXIT_FAILURE);
    return made->where == STATIC ? in_static[seed] : made->on_stack;
}

void sample_create(sample *made, anyla_context *context, int seed, place where, layout order,
                   int32_t type, const int64_t shape[3])
{
    int64_t size = anyla_type_size(type);
    int64_t rows = shape[1] + (order == PADDED ? 3 : 0);
    int64_t columns = shape[2] + (order == PADDED);
    int64_t elements = shape[0] * rows * columns;
    made->context = context;
    made->where = where;
    made->bytes = (elements + 1) * size;
    made->memory = obtain(made, seed);
    made->twin = memory_of(context, ANYLA_MEMORY_HOST, made->bytes);
    anyla_array *view = &made->view;
    *view = anyla_array_matrices(made->memory, type, shape[0], rows, columns,
                                 order == ROWS          ? ANYLA_ROW_MAJOR
                                 : order == INTERLEAVED ? ANYLA_INTERLEAVED
                                                        : ANYLA_COLUMN_MAJOR);
    memcpy(view->shape, shape, 3 * sizeof *shape);
    if (order == BROADCAST)
        view->strides[0] = 0;
    for (int axis = 0; axis < 3 && order == REVERSED && elements > 0; axis++) {
        view->data = (char *)view->data + (shape[axis] - 1) * view->strides[axis] * size;
        view->strides[axis] = -view->strides[axis];
    }
    uint64_t state = (uint64_t)seed + 1;
    for (int64_t part = 0; part < parts_in(made); part++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        set_part(made, part, (double)((state >> 33) % 7) - 3);
    }
    sample_send(made);
}

anyla_array sample_twin(const sample *from)
{
    anyla_array view = from->view;
    view.data = from->twin + ((char *)view.data - from->memory);
    return view;
}

static int64_t first_part(const sample *from, int64_t member, int64_t row, int64_t column)
{
    const anyla_array *view = &from->view;
    int64_t element = ((char *)view->data - from->memory) / anyla_type_size(view->type) +
                      member * view->strides[0] + row * view->strides[1] +
                      column * view->strides[2];
    return view->type >= ANYLA_C64 ? 2 * element : element;
}

double _Complex sample_get(const sample *from, int64_t member, int64_t row, int64_t column)
{
    int64_t part = first_part(from, member, row, column);
    double imaginary = from->view.type >= ANYLA_C64 ? get_part(from, from->twin, part + 1) : 0;
    return get_part(from, from->twin, part) +
           (from->view.flags & ANYLA_CONJUGATE ? -imaginary : imaginary) * I;
}

void sample_expect(const sample *from, int64_t member, int64_t row, int64_t column,
                   double _Complex value)
{
    int64_t part = first_part(from, member, row, column);
    set_part(from, part, creal(value));
    if (from->view.type >= ANYLA_C64)
        set_part(from, part + 1, cimag(value));
}

void sample_spoil(const sample *from)
{
    memset(from->twin, 0xff, (size_t)from->bytes);
    sample_send(from);
}

void sample_send(const sample *from)
{
    CHECK_OK(anyla_copy_bytes(from->context, from->twin, from->memory, from->bytes));
}

void sample_check(sample *from, double tolerance)
{
    /* A host array is read with no call in between, which might wait for what should be there. */
    char *fetched =
        from->where == DEVICE ? memory_of(from->context, ANYLA_MEMORY_HOST, from->bytes) : NULL;
    if (fetched)
        CHECK_OK(anyla_copy_bytes(from->context, from->memory, fetched, from->bytes));
    int64_t wrong = 0;
    for (int64_t part = 0; part < parts_in(from); part++) {
        double found = get_part(from, fetched ? fetched : from->memory, part);
        double expected = get_part(from, from->twin, part);
        wrong += isnan(expected) ? !isnan(found)
                                 : !(fabs(found - expected) <= tolerance * fabs(expected));
    }
    const int64_t *shape = from->view.shape;
    CHECK_THAT(wrong == 0, "%lld numbers are wrong in %lld x %lld x %lld of %s, in place %d",
               (long long)wrong, (long long)shape[0], (long long)shape[1], (long long)shape[2],
               anyla_type_name(from->view.type), from->where);
    CHECK_OK(anyla_free(from->context, fetched));
    CHECK_OK(anyla_free(from->context, from->twin));
    if (from->where < STATIC)
        CHECK_OK(anyla_free(from->context, from->memory));
}
