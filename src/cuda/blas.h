/* The kernels for products and vector operations, as the rest of the CUDA plugin sees them. The
 * caller has made the right CUDA context current. Nothing here waits for the device or allocates on
 * it, cuBLAS's set-up aside, and a graph can capture any job. `gpu.stream` may differ at each call.
 */
#ifndef ANYLA_CUDA_BLAS_H
#define ANYLA_CUDA_BLAS_H

#include "core/blas_job.h"
#include "cuda/dense.h"

namespace anyla {

/* Bytes of workspace that a job needs; most need none. It depends on no address, does not shrink
 * when a size grows, and is at most BLAS_MAX_WORKSPACE: these jobs are not cut up to fit a cap. */
constexpr size_t BLAS_MAX_WORKSPACE = size_t{64} << 20;
size_t product_workspace(Gpu &gpu, const product_job &job);
size_t vector_workspace(Gpu &gpu, const vector_job &job);

/* Queues the job on the stream. `workspace` is aligned to 256 bytes, and holds anything at first.
 */
cudaError_t product_run(Gpu &gpu, const product_job &job, void *workspace);
cudaError_t vector_run(Gpu &gpu, const vector_job &job, void *workspace);

/* Frees what product_run keeps in `gpu`. With `context_is_alive` false, it makes no CUDA call. */
void blas_release(Gpu &gpu, bool context_is_alive);

} // namespace anyla

#endif
