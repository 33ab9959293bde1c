/* Arrays as the command holds them: an anyla_array with no gaps, whose data comes from malloc. */
#ifndef ANYLA_CLI_ARRAY_H
#define ANYLA_CLI_ARRAY_H

#include "failure.h"

#include <stdbool.h>

/* Bytes in an array of this shape, or -1 if they, or its strides, would overflow. */
int64_t shape_bytes(int rank, const int64_t *shape, int64_t element_size);

/* A shape as Python writes it: "()", "(3,)", "(3, 4)". Use as `shape_format(...).text`. */
typedef struct shape_text {
    char text[ANYLA_MAX_RANK * 21 + 4];
} shape_text;
shape_text shape_format(int rank, const int64_t *shape);

/* A view of gapless `data`, in C's order or Fortran's. */
anyla_array array_view(void *data, int32_t type, int rank, const int64_t *shape, bool fortran);

/* A new array of zeros, in C's order. */
exit_status array_create(anyla_array *array, int32_t type, int rank, const int64_t *shape);

/* Does nothing to an array that is all zero. */
void array_destroy(anyla_array *array);

int64_t array_bytes(const anyla_array *array);
bool array_has_c_order(const anyla_array *array);

/* Whether a floating array is free of NaN and infinities. */
bool array_is_finite(const anyla_array *array);

static inline bool type_is_complex(int32_t type)
{
    return type == ANYLA_C64 || type == ANYLA_C128;
}

static inline bool type_is_single(int32_t type)
{
    return type == ANYLA_F32 || type == ANYLA_C64;
}

#endif
