/* Half vectors, for the last few rows of a tile under AVX-512. They straddle fewer cache lines, and
 * take half the time on processors that run a whole vector as two halves. With narrower vectors
 * they would not repay their code, and the names stand for whole ones. */
#ifndef ANYLA_CPU_BLAS_HALF_H
#define ANYLA_CPU_BLAS_HALF_H

#include "cpu/blas/elements.h"

#ifdef SIMD_AVX512
#define HAS_HALVES 1
#define HALF(name) JOIN(_mm256_##name, X86_SUFFIX)
typedef real half_vector __attribute__((vector_size(VECTOR_BYTES / 2)));
#else
#define HAS_HALVES 0
typedef real_vector half_vector;
#endif

INLINE half_vector low_half(real_vector x)
{
#if HAS_HALVES
    return (half_vector)_mm512_castps512_ps256((__m512)x);
#else
    return x;
#endif
}

INLINE real_vector widen(half_vector x)
{
#if HAS_HALVES
    return (real_vector)_mm512_zextps256_ps512((__m256)x);
#else
    return x;
#endif
}

INLINE half_vector half_splat(real x)
{
#if HAS_HALVES
    return HALF(set1)(x);
#else
    return real_splat(x);
#endif
}

INLINE half_vector half_add_product(half_vector c, half_vector a, half_vector b)
{
#if HAS_HALVES
    return HALF(fmadd)(a, b, c);
#else
    return real_add_product(c, a, b);
#endif
}

INLINE half_vector load_half(const scalar *from)
{
    half_vector x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE void store_half(scalar *to, half_vector x)
{
    memcpy(to, &x, sizeof x);
}

INLINE half_vector load_half_portion(const scalar *from, portion part)
{
#if HAS_HALVES
    return HALF(maskz_loadu)((__mmask8)part.mask, (const real *)from);
#else
    return load_portion(from, part);
#endif
}

INLINE void store_half_portion(scalar *to, half_vector x, portion part)
{
#if HAS_HALVES
    /* GCC would fuse this with taking the half, into a store that faults on masked lanes. */
    __asm__("" : "+v"(x));
    HALF(mask_storeu)((real *)to, (__mmask8)part.mask, x);
#else
    store_portion(to, x, part);
#endif
}

#endif
