/* Transposes LANES x LANES reals on their way from memory to registers.
 *
 * Shuffles limit its speed, and those that cross a 16-byte block most of all. So the exchange of
 * half vectors is left to the loads, and the last rounds stay within blocks. */
#ifndef ANYLA_CPU_SIMD_TRANSPOSE_H
#define ANYLA_CPU_SIMD_TRANSPOSE_H

#include "cpu/simd/simd.h"

#define BLOCK_LANES (16 / REAL_BYTES)
#define TILE_ELEMENTS (LANES / PARTS) /* of each line, in one transposition */

/* Interleaves the low (0) or high (1) halves of each block of two vectors. */
#define ZIP_IN_BLOCKS(lane, high)                                                                  \
    ((lane) % 2 * LANES + (lane) / BLOCK_LANES * BLOCK_LANES + (lane) % BLOCK_LANES / 2 +          \
     (high) * (BLOCK_LANES / 2))

/* Interleaves the even (0) or odd (1) blocks of two vectors. */
#define ZIP_BLOCKS(lane, odd)                                                                      \
    ((lane) / BLOCK_LANES % 2 * (LANES - BLOCK_LANES) + (lane) + BLOCK_LANES * (odd))

INLINE real_vector load_halves(const real *low, const real *high)
{
#if defined(SIMD_AVX512)
    __m512d x = _mm512_castpd256_pd512(_mm256_loadu_pd((const void *)low));
    return (real_vector)_mm512_insertf64x4(x, _mm256_loadu_pd((const void *)high), 1);
#elif defined(SIMD_AVX2)
    __m256 x = _mm256_castps128_ps256(_mm_loadu_ps((const void *)low));
    return (real_vector)_mm256_insertf128_ps(x, _mm_loadu_ps((const void *)high), 1);
#else
    real_vector x;
    memcpy(&x, low, VECTOR_BYTES / 2);
    memcpy((char *)&x + VECTOR_BYTES / 2, high, VECTOR_BYTES / 2);
    return x;
#endif
}

/* Transposes each block of BLOCK_LANES consecutive vectors. */
INLINE void transpose_in_blocks(real_vector *x)
{
    UNROLLED
    for (int round = 1; round < BLOCK_LANES; round *= 2) {
        real_vector zipped[BLOCK_LANES];
        UNROLLED
        for (int64_t i = 0; i < BLOCK_LANES / 2; i++) {
            zipped[2 * i] = SHUFFLE(x[i], x[i + BLOCK_LANES / 2], ZIP_IN_BLOCKS, 0);
            zipped[2 * i + 1] = SHUFFLE(x[i], x[i + BLOCK_LANES / 2], ZIP_IN_BLOCKS, 1);
        }
        UNROLLED
        for (int i = 0; i < BLOCK_LANES; i++)
            x[i] = zipped[i];
    }
}

/* Lane i of x[j] becomes lines[i][offset + j]. */
INLINE void load_transposed(real_vector x[LANES], const real *const lines[LANES], int64_t offset)
{
#if VECTOR_BYTES == 16
    UNROLLED
    for (int i = 0; i < LANES; i++)
        x[i] = real_load(lines[i] + offset);
#else
    UNROLLED
    for (int i = 0; i < LANES / 2; i++) {
        const real *low = lines[i] + offset;
        const real *high = lines[i + LANES / 2] + offset;
        x[i] = load_halves(low, high);
        x[i + LANES / 2] = load_halves(low + LANES / 2, high + LANES / 2);
    }
#endif
#if VECTOR_BYTES == 64
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        if (i & BLOCK_LANES)
            continue;
        real_vector even = SHUFFLE(x[i], x[i + BLOCK_LANES], ZIP_BLOCKS, 0);
        x[i + BLOCK_LANES] = SHUFFLE(x[i], x[i + BLOCK_LANES], ZIP_BLOCKS, 1);
        x[i] = even;
    }
#endif
    UNROLLED
    for (int i = 0; i < LANES; i += BLOCK_LANES)
        transpose_in_blocks(x + i);
}

#endif
