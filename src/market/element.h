/* One value of any anyla_type, for code that is written once for all of them. */
#ifndef ANYLA_MARKET_ELEMENT_H
#define ANYLA_MARKET_ELEMENT_H

#include "core/view.h"
#include "market/header.h"

#include <string.h>

typedef union element {
    double f64[2]; /* first, so that {0} clears all of it; the imaginary part is second */
    float f32[2];
    int64_t i64;
    int32_t i32;
} element;

static inline void element_copy(void *to, const void *from, int64_t size)
{
    if (size == 8)
        memcpy(to, from, 8);
    else if (size == 4)
        memcpy(to, from, 4);
    else
        memcpy(to, from, 16);
}

/* `offset` is in elements. The imaginary part of a real value is zero. */
static inline element element_load(const void *data, int32_t type, int64_t offset)
{
    element value = {0};
    element_copy(&value, (const char *)data + offset * type_size(type), type_size(type));
    return value;
}

static inline void element_store(void *data, int32_t type, int64_t offset, element value)
{
    element_copy((char *)data + offset * type_size(type), &value, type_size(type));
}

static inline int64_t integer_load(const void *data, int32_t type, int64_t offset)
{
    return type == ANYLA_I32 ? ((const int32_t *)data)[offset] : ((const int64_t *)data)[offset];
}

static inline void integer_store(void *data, int32_t type, int64_t offset, int64_t value)
{
    if (type == ANYLA_I32)
        ((int32_t *)data)[offset] = (int32_t)value;
    else
        ((int64_t *)data)[offset] = value;
}

/* The real (0) or imaginary (1) part of a floating value. */
static inline double element_part(element value, int32_t type, int part)
{
    return real_type(type) == ANYLA_F32 ? value.f32[part] : value.f64[part];
}

/* Whether a value has no negative in its type. */
static inline bool element_is_least_integer(element value, int32_t type)
{
    return type == ANYLA_I32 ? value.i32 == INT32_MIN : type == ANYLA_I64 && value.i64 == INT64_MIN;
}

/* The value across the diagonal, for any but a least integer. A zero never becomes negative. */
static inline element element_mirror(element value, int32_t type, market_symmetry symmetry)
{
    bool skew = symmetry == SYMMETRY_SKEW;
    if (!skew && symmetry != SYMMETRY_HERMITIAN)
        return value;
    for (int part = skew ? 0 : 1; part < (type_is_complex(type) ? 2 : 1); part++) {
        if (type == ANYLA_I32)
            value.i32 = -value.i32;
        else if (type == ANYLA_I64)
            value.i64 = -value.i64;
        else if (real_type(type) == ANYLA_F32)
            value.f32[part] = 0 - value.f32[part];
        else
            value.f64[part] = 0 - value.f64[part];
    }
    return value;
}

/* Whether the symmetry allows this value on the diagonal. */
static inline bool element_fits_diagonal(element value, int32_t type, market_symmetry symmetry)
{
    if (symmetry != SYMMETRY_SKEW && symmetry != SYMMETRY_HERMITIAN)
        return true;
    if (!type_is_floating(type))
        return symmetry != SYMMETRY_SKEW || integer_load(&value, type, 0) == 0;
    return element_part(value, type, 1) == 0 &&
           (symmetry != SYMMETRY_SKEW || element_part(value, type, 0) == 0);
}

/* What element_fits_diagonal asks, as a word. */
static inline const char *diagonal_rule(market_symmetry symmetry)
{
    return symmetry == SYMMETRY_SKEW ? "zero" : "real";
}

#endif
