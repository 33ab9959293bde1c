/* Arithmetic on sizes and indices. */
#ifndef ANYLA_CPU_ARITHMETIC_H
#define ANYLA_CPU_ARITHMETIC_H

#include <stdbool.h>
#include <stdint.h>

enum { CACHE_LINE_BYTES = 64 };

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t distance(int64_t stride)
{
    return stride < 0 ? -stride : stride;
}

static inline int64_t divide_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit;
}

static inline int64_t round_up(int64_t count, int64_t unit)
{
    return divide_up(count, unit) * unit;
}

#endif
