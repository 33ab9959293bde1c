#include "array.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int64_t shape_bytes(int rank, const int64_t *shape, int64_t element_size)
{
    int64_t bytes = element_size;
    bool empty = false;
    for (int axis = 0; axis < rank; axis++) {
        if (shape[axis] == 0)
            empty = true;
        else if (__builtin_mul_overflow(bytes, shape[axis], &bytes))
            return -1;
    }
    return empty ? 0 : bytes;
}

shape_text shape_format(int rank, const int64_t *shape)
{
    shape_text result = {"("};
    size_t length = 1;
    for (int axis = 0; axis < rank; axis++)
        length += (size_t)snprintf(result.text + length, sizeof result.text - length, "%s%" PRId64,
                                   axis ? ", " : "", shape[axis]);
    snprintf(result.text + length, sizeof result.text - length, rank == 1 ? ",)" : ")");
    return result;
}

anyla_array array_view(void *data, int32_t type, int rank, const int64_t *shape, bool fortran)
{
    int64_t strides[ANYLA_MAX_RANK] = {0};
    int64_t stride = 1;
    for (int step = 0; step < rank; step++) {
        int axis = fortran ? step : rank - 1 - step;
        strides[axis] = stride;
        stride *= shape[axis] ? shape[axis] : 1;
    }
    return anyla_array_make(data, type, rank, shape, strides);
}

exit_status array_create(anyla_array *array, int32_t type, int rank, const int64_t *shape)
{
    int64_t bytes = shape_bytes(rank, shape, anyla_type_size(type));
    void *data = bytes < 0 ? NULL : calloc(bytes ? (size_t)bytes : 1, 1);
    if (!data)
        return fail(STATUS_ENVIRONMENT, "out of memory for a result of shape %s",
                    shape_format(rank, shape).text);
    *array = array_view(data, type, rank, shape, false);
    return STATUS_DONE;
}

void array_destroy(anyla_array *array)
{
    free(array->data);
    array->data = NULL;
}

int64_t array_bytes(const anyla_array *array)
{
    return shape_bytes(array->rank, array->shape, anyla_type_size(array->type));
}

bool array_has_c_order(const anyla_array *array)
{
    anyla_array c_order = array_view(array->data, array->type, array->rank, array->shape, false);
    for (int axis = 0; axis < array->rank; axis++)
        if (array->shape[axis] > 1 && array->strides[axis] != c_order.strides[axis])
            return false;
    return true;
}

bool array_is_finite(const anyla_array *array)
{
    bool single = type_is_single(array->type);
    int64_t count = array_bytes(array) / (single ? 4 : 8);
    const float *floats = array->data;
    const double *doubles = array->data;
    for (int64_t i = 0; i < count; i++)
        if (single ? !isfinite(floats[i]) : !isfinite(doubles[i]))
            return false;
    return true;
}
