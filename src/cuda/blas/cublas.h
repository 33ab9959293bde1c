// Products by cuBLAS, which is opened when first needed. ANYLA_CUBLAS names the only file to try.
#pragma once

#include "cuda/blas.h"

namespace anyla {

// Whether cuBLAS can express the job: each matrix has a unit stride and a positive one, no operand
// is conjugated without being transposed, and no member stride is negative. Both scalars must be on
// the host, since cuBLAS does not promise to leave A and B out when an alpha on the device is zero.
bool cublas_can_express(const product_job &job);

// Queues the job, and returns true with the outcome in `error`. Returns false, with nothing queued,
// if cuBLAS is missing or cannot take the job. blas_release frees the handle that it keeps in
// `gpu`.
bool cublas_product(Gpu &gpu, const product_job &job, cudaError_t &error);

} // namespace anyla
