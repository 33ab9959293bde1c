/* LANES elements, real or complex, and the arithmetic that the kernels do on them.
 *
 * A complex vector keeps its real and imaginary parts apart, so that a product needs no shuffle and
 * one kernel serves all four types.
 *
 * Every kernel takes each element through the same operations in the same order: it subtracts the
 * products one by one, with subtract_product, in the order of elimination. That is why a result
 * does not depend on the kernel, the block sizes, the layout or the number of threads. */
#ifndef ANYLA_CPU_DENSE_VECTOR_H
#define ANYLA_CPU_DENSE_VECTOR_H

#include "cpu/simd/simd.h"

#if IS_COMPLEX

typedef struct vector {
    real_vector re;
    real_vector im;
} vector;

#define EVERY_OTHER(lane, first) (2 * (lane) + (first))
#define ZIP(lane, high) ((lane) % 2 * LANES + (lane) / 2 + (high) * (LANES / 2))

INLINE vector from_real(real_vector x)
{
    return (vector){x, real_splat(0)};
}

INLINE vector from_parts(const real_vector parts[PARTS])
{
    return (vector){parts[0], parts[1]};
}

INLINE real_vector real_part(vector x)
{
    return x.re;
}

INLINE vector conjugate(vector x)
{
    return (vector){x.re, -x.im};
}

INLINE vector choose(lane_mask mask, vector yes, vector no)
{
    return (vector){real_choose(mask, yes.re, no.re), real_choose(mask, yes.im, no.im)};
}

INLINE vector scale(vector x, real_vector factor)
{
    return (vector){x.re * factor, x.im * factor};
}

INLINE vector divide_by_real(vector x, real_vector d)
{
    return (vector){x.re / d, x.im / d};
}

INLINE vector multiply(vector a, vector b)
{
    return (vector){real_subtract_product(a.re * b.re, a.im, b.im),
                    real_add_product(a.re * b.im, a.im, b.re)};
}

/* c - l u, where l is the entry of the triangular factor that is being applied. */
INLINE vector subtract_product(vector c, vector l, vector u)
{
    return (vector){real_add_product(real_subtract_product(c.re, l.re, u.re), l.im, u.im),
                    real_subtract_product(real_subtract_product(c.im, l.re, u.im), l.im, u.re)};
}

/* |re| + |im|, by which pivots are chosen. */
INLINE real_vector magnitude(vector x)
{
    return real_abs(x.re) + real_abs(x.im);
}

/* Overflows or underflows unless x is moderate. */
INLINE real_vector squared_modulus(vector x)
{
    return x.re * x.re + x.im * x.im;
}

INLINE vector splat(scalar x)
{
    return (vector){real_splat(x.part[0]), real_splat(x.part[1])};
}

INLINE vector spread_lane(vector x, int64_t lane)
{
    return (vector){real_spread_lane(x.re, lane), real_spread_lane(x.im, lane)};
}

INLINE vector load_adjacent(const scalar *from)
{
    real_vector low = real_load((const real *)from);
    real_vector high = real_load((const real *)from + LANES);
    return (vector){SHUFFLE(low, high, EVERY_OTHER, 0), SHUFFLE(low, high, EVERY_OTHER, 1)};
}

INLINE void store_adjacent(scalar *to, vector x)
{
    real_store((real *)to, SHUFFLE(x.re, x.im, ZIP, 0));
    real_store((real *)to + LANES, SHUFFLE(x.re, x.im, ZIP, 1));
}

#else

typedef real_vector vector;

INLINE vector from_real(real_vector x)
{
    return x;
}

INLINE vector from_parts(const real_vector parts[PARTS])
{
    return parts[0];
}

INLINE real_vector real_part(vector x)
{
    return x;
}

INLINE vector conjugate(vector x)
{
    return x;
}

INLINE vector choose(lane_mask mask, vector yes, vector no)
{
    return real_choose(mask, yes, no);
}

INLINE vector scale(vector x, real_vector factor)
{
    return x * factor;
}

INLINE vector multiply(vector a, vector b)
{
    return a * b;
}

INLINE vector subtract_product(vector c, vector l, vector u)
{
    return real_subtract_product(c, l, u);
}

INLINE real_vector magnitude(vector x)
{
    return real_abs(x);
}

INLINE vector splat(scalar x)
{
    return real_splat(x.part[0]);
}

INLINE vector spread_lane(vector x, int64_t lane)
{
    return real_spread_lane(x, lane);
}

INLINE vector load_adjacent(const scalar *from)
{
    return real_load((const real *)from);
}

INLINE void store_adjacent(scalar *to, vector x)
{
    real_store((real *)to, x);
}

#endif

INLINE vector constant(real x)
{
    return from_real(real_splat(x));
}

INLINE vector not_a_number(void)
{
    return scale(constant(1), real_splat(NAN));
}

/* The element whose real part is at `place`, inside a vector in memory. */
INLINE scalar element_at(const real *place)
{
    scalar x;
    UNROLLED
    for (int64_t part = 0; part < PARTS; part++)
        x.part[part] = place[part * LANES];
    return x;
}

INLINE scalar get_lane(const vector *from, int64_t lane)
{
    return element_at((const real *)from + lane);
}

INLINE void set_lane(vector *to, int64_t lane, scalar x)
{
    UNROLLED
    for (int64_t part = 0; part < PARTS; part++)
        ((real *)to)[part * LANES + lane] = x.part[part];
}

INLINE vector splat_lane(const vector *from, int64_t lane)
{
    return splat(get_lane(from, lane));
}

/* Requests the element at an offset from `base`, which need not exist. */
INLINE void prefetch_element(const scalar *base, int64_t offset)
{
    uintptr_t address = (uintptr_t)base + (uintptr_t)offset * sizeof(scalar);
    __builtin_prefetch((const void *)address); /* NOLINT(performance-no-int-to-ptr) */
}

INLINE void fill(vector *to, int64_t count, vector x)
{
    for (int64_t i = 0; i < count; i++)
        to[i] = x;
}

#endif
