/* CUDA loads a kernel into device memory at its first use. If there is no room then, it fails with
 * an unknown error, and goes on failing for that kernel after memory has been freed. So whatever
 * may load a kernel asks here first. */
#ifndef ANYLA_CUDA_LOADING_H
#define ANYLA_CUDA_LOADING_H

#include "cuda/dense.h"

#include <atomic>
#include <cstdint>

namespace anyla {

constexpr size_t kernel_loading_bytes = 8 << 20;
constexpr size_t library_loading_bytes = 64 << 20; /* cuBLAS's or cuFFT's */

/* Gives cudaErrorMemoryAllocation unless so much is free. */
inline cudaError_t require_free(size_t bytes)
{
    size_t unused = 0;
    size_t total = 0;
    const cudaError_t error = cudaMemGetInfo(&unused, &total);
    return error == cudaSuccess && unused < bytes ? cudaErrorMemoryAllocation : error;
}

/* For a failure whose cause a vendor's library does not tell. */
inline bool is_full()
{
    return require_free(kernel_loading_bytes) == cudaErrorMemoryAllocation;
}

/* Asking the driver is slow, so the kernels that have passed are kept in a hash table. One that it
 * forgets is only asked about again. */
inline cudaError_t admit_kernel(const Gpu &gpu, const void *kernel)
{
    constexpr int bits = 13;
    constexpr int probes = 8;
    constexpr uint64_t mixer = 0x9e3779b97f4a7c15;
    static std::atomic<uint64_t> passed[(1 << bits) + probes];
    const uint64_t key = (reinterpret_cast<uintptr_t>(kernel) + gpu.context_id * mixer) * mixer;
    std::atomic<uint64_t> *slot = &passed[key >> (64 - bits)];
    for (int probe = 0; probe < probes && *slot && *slot != key; probe++)
        slot++;
    const cudaError_t error = *slot == key ? cudaSuccess : require_free(kernel_loading_bytes);
    if (error == cudaSuccess && *slot != key)
        *slot = key;
    return error;
}

} // namespace anyla

#endif
