/* The dense kernels, as the rest of the CUDA plugin sees them. The caller has made the right CUDA
 * context current. Nothing here waits for the device or allocates on it, cuBLAS's set-up aside.
 */
#ifndef ANYLA_CUDA_DENSE_H
#define ANYLA_CUDA_DENSE_H

#include "core/dense_job.h"

#include <cstddef>
#include <cuda_runtime.h>

namespace anyla {

/* cuBLAS's handle for one queue, opened when first needed. It belongs to blas.h. */
struct Cublas;

/* Where kernels run, and the limits that size them. */
struct Gpu {
    cudaStream_t stream;
    unsigned long long context_id; /* changes in a reset, while the context's handle stays */
    int architecture;              /* 90 for sm_90 */
    int multiprocessors;
    int shared_per_block; /* bytes, with opt-in */
    int shared_per_multiprocessor;
    int cache_bytes; /* of the L2 cache */
    /* These start as zero, and are filled when first needed. */
    Cublas *cublas;
    bool knows_cluster_limit;
    int cluster_limit; /* blocks */
};

/* Bytes of workspace that dense_run needs for this job; most jobs need none. It does not shrink
 * when `count` grows, and depends on which operands are present and their strides, not their
 * addresses. */
size_t dense_workspace(Gpu &gpu, const dense_job &job);

/* Queues the job on the stream. `workspace` is aligned to 256 bytes. */
cudaError_t dense_run(Gpu &gpu, const dense_job &job, void *workspace);

} // namespace anyla

#endif
