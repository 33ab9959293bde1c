/* The arithmetic of the checks, in long double. */
#ifndef ANYLA_BENCH_EXACT_H
#define ANYLA_BENCH_EXACT_H

#include "workload.h"

#include <complex.h>
#include <math.h>

typedef long double _Complex wide;

typedef struct exact_sum {
    wide value;
    long double magnitude; /* of all its terms together */
} exact_sum;

static inline double type_epsilon(int32_t type)
{
    return type_is_single(type) ? 0x1p-24 : 0x1p-53;
}

static inline long double size_of(wide value)
{
    return fabsl(creall(value)) + fabsl(cimagl(value));
}

/* An element as the machine's `fill` stores it. */
static inline wide exact_content(const stack *s, content what, int64_t member, int64_t i, int64_t j)
{
    double real = content_part(s, what, member, i, j, 0);
    double imaginary = type_is_complex(s->type) ? content_part(s, what, member, i, j, 1) : 0;
    if (type_is_single(s->type))
        return __builtin_complex((float)real, (float)imaginary);
    return __builtin_complex(real, imaginary);
}

static inline wide exact_load(int32_t type, const void *data, int64_t index)
{
    switch (type) {
    case ANYLA_F32:
        return ((const float *)data)[index];
    case ANYLA_F64:
        return ((const double *)data)[index];
    case ANYLA_C64:
        return ((const float _Complex *)data)[index];
    default:
        return ((const double _Complex *)data)[index];
    }
}

static inline void exact_add(exact_sum *sum, wide left, wide right)
{
    sum->value += left * right;
    sum->magnitude += size_of(left) * size_of(right);
}

/* In roundings of the sum's magnitude; infinite for a NaN. */
static inline double exact_error(int32_t type, wide got, exact_sum wanted)
{
    long double error = size_of(got - wanted.value) / (wanted.magnitude * type_epsilon(type));
    return isnan(error) ? INFINITY : (double)error;
}

/* Sample `index` of at most `samples` places below `length`, the first and last among them. */
static inline int64_t spread_sample(int64_t length, int64_t samples, int64_t index)
{
    int64_t gaps = (samples < length ? samples : length) - 1;
    return gaps > 0 ? (length - 1) * index / gaps : 0;
}

#endif
