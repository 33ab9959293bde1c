/* The benchmark's matrices, as a formula that host and device both evaluate: a GPU makes its own
 * data, every layout holds the same numbers, and the check needs no copy of them. */
#ifndef ANYLA_BENCH_DATA_H
#define ANYLA_BENCH_DATA_H

#include "anyla.h"

#include <stdbool.h>

#ifdef __CUDACC__
#define ANYWHERE static inline __host__ __device__
#else
#define ANYWHERE static inline
#endif

typedef enum content {
    CONTENT_GENERAL,  /* uniform between -1 and 1 */
    CONTENT_DEFINITE, /* Hermitian, with a dominant diagonal */
    CONTENT_SIDES     /* uniform too, but other numbers */
} content;

/* Matrices that fill a block of memory without gaps. */
typedef struct stack {
    char *data;
    int32_t type;
    anyla_order order;
    int64_t count, rows, columns;
} stack;

ANYWHERE bool type_is_complex(int32_t type)
{
    return type == ANYLA_C64 || type == ANYLA_C128;
}

ANYWHERE bool type_is_single(int32_t type)
{
    return type == ANYLA_F32 || type == ANYLA_C64;
}

ANYWHERE double random_real(uint64_t index)
{
    uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93U;
    bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93U;
    return (double)(int64_t)(bits ^ (bits >> 32)) * 0x1p-63;
}

/* The real (0) or imaginary (1) part of an element, before it is rounded to the stack's type. */
ANYWHERE double content_part(const stack *s, content what, int64_t member, int64_t i, int64_t j,
                             int part)
{
    bool mirrored = what == CONTENT_DEFINITE && i < j;
    if (what == CONTENT_DEFINITE && i == j)
        return part == 0 ? 2 * (double)s->rows : 0;
    int64_t place = (member * s->columns + (mirrored ? i : j)) * s->rows + (mirrored ? j : i);
    double value = random_real(8 * (uint64_t)place + 2 * (uint64_t)what + (uint64_t)part);
    return mirrored && part == 1 ? -value : value;
}

/* Writes the element that lies `index` elements into the stack's memory. */
ANYWHERE void fill_element(const stack *s, content what, int64_t index)
{
    bool interleaved = s->order == ANYLA_INTERLEAVED;
    bool by_rows = s->order == ANYLA_ROW_MAJOR;
    int64_t member = interleaved ? index % s->count : index / (s->rows * s->columns);
    int64_t place = interleaved ? index / s->count : index % (s->rows * s->columns);
    int64_t i = by_rows ? place / s->columns : place % s->rows;
    int64_t j = by_rows ? place % s->columns : place / s->rows;
    int parts = type_is_complex(s->type) ? 2 : 1;
    for (int part = 0; part < parts; part++) {
        double value = content_part(s, what, member, i, j, part);
        if (type_is_single(s->type))
            ((float *)s->data)[parts * index + part] = (float)value;
        else
            ((double *)s->data)[parts * index + part] = value;
    }
}

#endif
