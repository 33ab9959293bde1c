// cuSolverDx gives device functions that factor matrices in shared memory. This is the batched call
// that its user writes around them: a block copies its matrices in, factors them, and copies back.
#include <cstdint>
#include <cuda_pipeline.h>
#include <cuda_runtime.h>

#define SIZE(n, members, threads) extern "C" __device__ void factor_##n(double *, int *, int *);
#include "sizes.inc"
#undef SIZE

namespace {

using device_function = void(double *a, int *pivots, int *info);

// The matrices past the end of the batch are zeros.
template <int N, int Members, int Threads, device_function Factor>
__global__ __launch_bounds__(Threads) void lu_kernel(double *a, int *pivots, int *info, int count)
{
    extern __shared__ __align__(16) double shared_a[];
    int *shared_pivots = reinterpret_cast<int *>(shared_a + Members * N * N);
    int *shared_info = shared_pivots + Members * N;
    int64_t first = int64_t(blockIdx.x) * Members;
    int present = count - first < Members ? int(count - first) : Members;
    a += first * N * N;

    for (int i = threadIdx.x; i < Members * N * N; i += Threads) {
        if (i < present * N * N)
            __pipeline_memcpy_async(shared_a + i, a + i, sizeof *a);
        else
            shared_a[i] = 0;
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    Factor(shared_a, shared_pivots, shared_info);
    __syncthreads();
    for (int i = threadIdx.x; i < present * N * N; i += Threads)
        a[i] = shared_a[i];
    for (int i = threadIdx.x; i < present * N; i += Threads)
        pivots[first * N + i] = shared_pivots[i];
    for (int i = threadIdx.x; i < present; i += Threads)
        info[first + i] = shared_info[i];
}

template <int N, int Members, int Threads, device_function Factor>
int launch(double *a, int *pivots, int *info, int count)
{
    constexpr int bytes = Members * (N * N * sizeof(double) + (N + 1) * sizeof(int));
    auto kernel = lu_kernel<N, Members, Threads, Factor>;
    static const cudaError_t refusal =
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    if (refusal != cudaSuccess)
        return refusal;
    kernel<<<(count - 1) / Members + 1, Threads, bytes>>>(a, pivots, info, count);
    return cudaGetLastError();
}

} // namespace

#define SIZE(n, members, threads)                                                                  \
    extern "C" int solverdx_dgetrf_##n(double *a, int *pivots, int *info, int count)               \
    {                                                                                              \
        return launch<n, members, threads, factor_##n>(a, pivots, info, count);                    \
    }
#include "sizes.inc"

extern "C" int solverdx_get_property(int which, int *value)
{
    constexpr int version[] = VERSION;
    *value = version[which];
    return 0;
}
