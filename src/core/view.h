/* Element types, and the checks that any array view must pass. */
#ifndef ANYLA_CORE_VIEW_H
#define ANYLA_CORE_VIEW_H

#include "anyla.h"

#include <stdbool.h>

/* No view may hold or span more, so that sums of a few sizes cannot overflow. */
#define VIEW_MAX_BYTES (INT64_C(1) << 56)

static inline int64_t type_size(int32_t type)
{
    static const int8_t sizes[] = {[ANYLA_F32] = 4,   [ANYLA_F64] = 8, [ANYLA_C64] = 8,
                                   [ANYLA_C128] = 16, [ANYLA_I32] = 4, [ANYLA_I64] = 8};
    return type >= ANYLA_F32 && type <= ANYLA_I64 ? sizes[type] : 0;
}

static inline bool type_is_complex(int32_t type)
{
    return type == ANYLA_C64 || type == ANYLA_C128;
}

static inline bool type_is_floating(int32_t type)
{
    return type >= ANYLA_F32 && type <= ANYLA_C128;
}

static inline int32_t real_type(int32_t type)
{
    if (type == ANYLA_C64)
        return ANYLA_F32;
    return type == ANYLA_C128 ? ANYLA_F64 : type;
}

/* The bytes from a view's lowest element to the end of its highest; all zero for an empty view. */
typedef struct byte_range {
    uintptr_t begin;
    uintptr_t end;
} byte_range;

static inline bool ranges_meet(byte_range first, byte_range second)
{
    return first.begin < second.end && second.begin < first.end;
}

/* Refuses a view that describes no array, or that cannot be written when it is an `output`. */
anyla_status view_check(const anyla_array *view, const char *name, bool output, byte_range *range);

/* Refusals that every operation has. */
anyla_status view_check_floating(const char *name, int32_t type);
anyla_status view_refuse_type(const char *name, int32_t type, int32_t wanted, const char *model,
                              int32_t model_type);
anyla_status view_refuse_overlap(const char *output, const char *other, bool could_be_in_place);

/* The bytes in a checked view's elements, counting once those that it repeats. */
double view_bytes(const anyla_array *view);

/* Whether two checked views of one type have the same elements in the same order. */
bool views_coincide(const anyla_array *first, const anyla_array *second);

/* A shape or strides as "(5, 3, 3)", returned by value for use inside a call of `fail`. */
typedef struct tuple_text {
    char text[ANYLA_MAX_RANK * 22 + 8];
} tuple_text;
tuple_text tuple(const int64_t *values, int count);
#define SHAPE(view) tuple((view)->shape, (view)->rank).text

#endif
