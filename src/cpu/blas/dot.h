/* The sum of the products of two contiguous lines. */
#ifndef ANYLA_CPU_BLAS_DOT_H
#define ANYLA_CPU_BLAS_DOT_H

#include "cpu/blas/elements.h"

/* Separate sums, so that an addition need not wait for the one before. */
enum { DOT_CHAINS = 4 };

INLINE void add_products(real_vector sums[PARTS], real_vector x, real_vector y)
{
    UNROLLED
    for (int part = 0; part < PARTS; part++)
        sums[part] = real_add_product(sums[part], x, spread_part(y, part));
}

/* The result is in every place of the vector. It does not depend on the lines' alignment. */
INLINE real_vector dot_of_lines(const scalar *x, const scalar *y, int64_t length,
                                const product_signs *signs)
{
    real_vector sums[DOT_CHAINS][PARTS];
    UNROLLED
    for (int e = 0; e < DOT_CHAINS * PARTS; e++)
        sums[e / PARTS][e % PARTS] = real_splat(0);
    int64_t i = 0;
    if (length >= DOT_CHAINS * WIDTH) {
        for (; i + DOT_CHAINS * WIDTH <= length; i += DOT_CHAINS * WIDTH) {
            UNROLLED
            for (int chain = 0; chain < DOT_CHAINS; chain++)
                add_products(sums[chain], load_whole(x + i + chain * WIDTH),
                             load_whole(y + i + chain * WIDTH));
        }
        UNROLLED
        for (int part = 0; part < PARTS; part++)
            sums[0][part] = (sums[0][part] + sums[1][part]) + (sums[2][part] + sums[3][part]);
    }
    for (; i + WIDTH <= length; i += WIDTH)
        add_products(sums[0], load_whole(x + i), load_whole(y + i));
    if (i < length) {
        const portion last = first_elements(length - i);
        add_products(sums[0], load_portion(x + i, last), load_portion(y + i, last));
    }
    return sum_elements(join_sums(sums[0], signs));
}

#endif
