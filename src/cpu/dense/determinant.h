/* Determinants, of one member in each lane. */
#ifndef ANYLA_CPU_DENSE_DETERMINANT_H
#define ANYLA_CPU_DENSE_DETERMINANT_H

#include "core/dense_job.h"
#include "cpu/dense/division.h"

#define product_include VARIANT(product_include)
#define store_determinants VARIANT(store_determinants)

/* fraction x 2^exponent, which no number of factors can take out of range. */
typedef struct scaled_product {
    vector fraction;
    integer_vector exponent;
} scaled_product;

static inline scaled_product empty_product(void)
{
    return (scaled_product){constant(1), integer_splat(0)};
}

/* Multiplies by a diagonal entry of U, and by -1 unless its row stayed in place. */
void product_include(scaled_product *product, const vector *entry, lane_mask stayed);

static inline bool wants_determinant(const dense_job *job)
{
    return dense_has(job, DENSE_DETERMINANT) || dense_has(job, DENSE_LOG_MAGNITUDE);
}

/* Writes what the job asks for, for `count` members from `first` on. */
void store_determinants(const dense_job *job, int64_t first, int64_t count,
                        const scaled_product *product);

#endif
