/* Hands products and vector operations to the site's device. What a GPU cannot reach goes to it in
 * tiles that fit the cap on workspace. */
#ifndef ANYLA_MEMORY_BLAS_DISPATCH_H
#define ANYLA_MEMORY_BLAS_DISPATCH_H

#include "memory/site.h"

/* A, B and C; or x, y and z. */
typedef enum blas_role { BLAS_FIRST, BLAS_SECOND, BLAS_OUTPUT, BLAS_ROLES } blas_role;

typedef struct routed_product {
    product_job job;
    bool staged[BLAS_ROLES]; /* whether each is host memory that is copied */
} routed_product;

typedef struct routed_vector {
    vector_job job;
    bool staged[BLAS_ROLES];
} routed_vector;

anyla_status product_dispatch(call_site *site, const routed_product *routed);
anyla_status vector_dispatch(call_site *site, const routed_vector *routed);

/* The same product, as C^T = B^T A^T. */
routed_product product_transposed(const routed_product *routed);

static inline int32_t vector_type(const vector_job *job, blas_role role)
{
    return role == BLAS_OUTPUT && job->operation == VECTOR_NORM ? real_type(job->type) : job->type;
}

static inline int blas_staged_count(const bool staged[BLAS_ROLES])
{
    return staged[BLAS_FIRST] + staged[BLAS_SECOND] + staged[BLAS_OUTPUT];
}

#endif
