/* The suite's own picture of an operand: whatever its type, a contiguous stack of column-major
 * matrices of double complex numbers, each of which that type holds exactly. */
#ifndef ANYLA_CONFORMANCE_BATCH_H
#define ANYLA_CONFORMANCE_BATCH_H

#include "anyla.h"

#include <complex.h>
#include <math.h>
#include <stdbool.h>

typedef double _Complex entry;

enum { MAX_BATCH_AXES = 3, FLOATING_TYPES = 4 };

/* The batch axes of an operand. */
typedef struct extent {
    int rank;
    int64_t lengths[MAX_BATCH_AXES];
} extent;

typedef struct batch {
    int32_t type;
    extent extent;
    int rank; /* of one member: 0, 1 (one column) or 2 */
    int64_t count, rows, columns;
    entry *values;
} batch;

/* Which entries of a matrix count. The others are zero, but for a unit diagonal. */
typedef enum part { PART_ALL, PART_LOWER, PART_UPPER, PART_UNIT_LOWER, PART_IDENTITY } part;

/* A view of one member. */
typedef struct matrix {
    entry *values;
    int64_t rows, columns, row_stride, column_stride;
    part part;
    bool conjugate;
    bool is_complex;
} matrix;

/* The values are unset. */
batch batch_create(int32_t type, extent axes, int rank, int64_t rows, int64_t columns);
void batch_destroy(batch *stack);
matrix batch_member(const batch *stack, int64_t member);

int64_t extent_count(extent axes);
/* The member of an operand with axes `own` that is broadcast to `member` of `whole`. */
int64_t extent_source(extent own, extent whole, int64_t member);

matrix matrix_transposed(matrix a, bool conjugate);

/* calloc that ends the run when there is no memory. */
void *must_allocate(int64_t count, int64_t size);

/* Calls `body` on ranges that cover 0..length, on several threads if there are enough `elements`
 * in all to repay that. */
typedef void range_body(void *state, int64_t first, int64_t end);
void for_ranges(int64_t length, int64_t elements, range_body *body, void *state);

/* The same over members; a few large ones go one by one, and leave the threads to `body`. */
void for_members(int64_t count, int64_t member_elements, range_body *body, void *state);

static inline entry make_entry(double real, double imaginary)
{
    return __builtin_complex(real, imaginary);
}

static inline entry *matrix_at(const matrix *a, int64_t row, int64_t column)
{
    return a->values + row * a->row_stride + column * a->column_stride;
}

static inline bool part_holds(part which, int64_t row, int64_t column)
{
    return which == PART_ALL || (which == PART_LOWER && row >= column) ||
           (which == PART_UPPER && row <= column) || (which == PART_UNIT_LOWER && row > column);
}

static inline bool is_nan(entry value)
{
    return isnan(creal(value)) || isnan(cimag(value));
}

static inline bool is_finite(entry value)
{
    return isfinite(creal(value)) && isfinite(cimag(value));
}

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The floating types in a circle: the cheapest first. */
static inline int32_t floating_type(int64_t index)
{
    return ANYLA_F32 + (int32_t)(index % FLOATING_TYPES);
}

static inline bool type_is_complex(int32_t type)
{
    return type == ANYLA_C64 || type == ANYLA_C128;
}

static inline bool type_is_single(int32_t type)
{
    return type == ANYLA_F32 || type == ANYLA_C64;
}

static inline int32_t type_real(int32_t type)
{
    return type_is_single(type) ? ANYLA_F32 : ANYLA_F64;
}

/* The unit roundoff, which LAPACK's tests call epsilon. */
static inline double type_epsilon(int32_t type)
{
    return type_is_single(type) ? 0x1p-24 : 0x1p-53;
}

static inline entry type_round(int32_t type, entry value)
{
    double imaginary = type_is_complex(type) ? cimag(value) : 0;
    if (type_is_single(type))
        return make_entry((float)creal(value), (float)imaginary);
    return make_entry(creal(value), imaginary);
}

/* Random bits that depend on the two arguments alone, so that no result depends on the threads. */
static inline uint64_t random_bits(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93U;
    bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93U;
    return bits ^ (bits >> 32);
}

static inline int64_t random_below(uint64_t seed, uint64_t index, int64_t limit)
{
    return (int64_t)(random_bits(seed, index) % (uint64_t)limit);
}

/* Uniform between -1 and 1. */
static inline double random_real(uint64_t seed, uint64_t index)
{
    return (double)(int64_t)random_bits(seed, index) * 0x1p-63;
}

#endif
