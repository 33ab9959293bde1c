/* Arithmetic on sizes. */
#ifndef ANYLA_CORE_INTEGERS_H
#define ANYLA_CORE_INTEGERS_H

#include <stdint.h>

#define MIB (INT64_C(1) << 20)

static inline int64_t least(int64_t first, int64_t second)
{
    return first < second ? first : second;
}

static inline int64_t most(int64_t first, int64_t second)
{
    return first > second ? first : second;
}

/* The number of parts of `size` that cover `total`. */
static inline int64_t parts_of(int64_t total, int64_t size)
{
    return (total + size - 1) / size;
}

/* The smallest size that covers `total` in as few parts as `size` does. */
static inline int64_t evened(int64_t total, int64_t size)
{
    return parts_of(total, parts_of(total, size));
}

#endif
