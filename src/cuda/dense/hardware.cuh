// The instructions that differ between GPU generations, each with its fallback, and kernel launch.
#pragma once

#include "cuda/loading.h"

#include <cstdint>
#include <type_traits>

#define ANYLA_DEVICE __device__ __forceinline__
#define ANYLA_ANYWHERE __host__ __device__ __forceinline__

namespace anyla {

constexpr unsigned all_lanes = 0xffffffffU;
constexpr int registers_per_multiprocessor = 65536;

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
constexpr bool has_double_tensor_cores = true;
constexpr bool has_warp_reductions = true;
#else
constexpr bool has_double_tensor_cores = false;
constexpr bool has_warp_reductions = false;
#endif

// The block's dynamic shared memory, from a byte offset.
template <class T> ANYLA_DEVICE T *shared_memory(int offset)
{
    extern __shared__ __align__(16) unsigned char dynamic_shared[];
    return reinterpret_cast<T *>(dynamic_shared + offset);
}

ANYLA_DEVICE unsigned shared_address(const void *pointer)
{
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// The warp's index in its block, in a form that the compiler knows to be the same in every lane.
ANYLA_DEVICE int warp_index()
{
    return __shfl_sync(all_lanes, static_cast<int>(threadIdx.x / 32), 0);
}

// The least value in each aligned group of `Lanes` lanes. The whole warp calls it.
template <int Lanes> ANYLA_DEVICE unsigned group_min(unsigned value)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (Lanes == 32)
        return __reduce_min_sync(all_lanes, value);
    else
#endif
    {
#pragma unroll
        for (int distance = Lanes / 2; distance > 0; distance /= 2)
            value = min(value, __shfl_xor_sync(all_lanes, value, distance));
        return value;
    }
}

// About 20 bits of 1 / x, for a normal x.
ANYLA_DEVICE double rough_reciprocal(double x)
{
    double result;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(result) : "d"(x));
    return result;
}

ANYLA_DEVICE float rough_reciprocal(float x)
{
    float result;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
    return result;
}

// The same value, of which the compiler then knows nothing: it can neither compute it again inside
// a loop, nor rewrite a test of it as several.
ANYLA_DEVICE int64_t opaque(int64_t value)
{
    asm volatile("" : "+l"(value));
    return value;
}

ANYLA_DEVICE unsigned opaque(unsigned value)
{
    asm("" : "+r"(value));
    return value;
}

template <class R> using Packet = std::conditional_t<sizeof(R) == 8, double2, float4>;

// One predicated 16-byte store. From C++ the compiler often makes two of 8 bytes, or a branch.
ANYLA_DEVICE void store_shared_if(bool wanted, void *shared, double2 x)
{
    asm volatile("{.reg .pred p; setp.ne.b32 p, %0, 0; @p st.shared.v2.f64 [%1], {%2, %3};}"
                 :
                 : "r"(int{wanted}), "r"(shared_address(shared)), "d"(x.x), "d"(x.y)
                 : "memory");
}

ANYLA_DEVICE void store_shared_if(bool wanted, void *shared, float4 x)
{
    asm volatile("{.reg .pred p; setp.ne.b32 p, %0, 0; @p st.shared.v4.f32 [%1], {%2, %3, %4, %5};}"
                 :
                 : "r"(int{wanted}), "r"(shared_address(shared)), "f"(x.x), "f"(x.y), "f"(x.z),
                   "f"(x.w)
                 : "memory");
}

// With `ahead`, a miss in the L2 cache fetches 256 bytes. That is for an interleaved batch, whose
// next members some other block is about to ask for.
enum class Reach { exact, ahead };

// Starts a copy from global to shared memory that needs no register. await_copies ends it.
template <Reach reach = Reach::exact, class T>
ANYLA_DEVICE void start_copy(T *shared, const T *global)
{
#if __CUDA_ARCH__ >= 800
    const unsigned address = shared_address(shared);
    if constexpr (sizeof(T) == 16 && reach == Reach::ahead)
        asm volatile("cp.async.cg.shared.global.L2::256B [%0], [%1], 16;" ::"r"(address),
                     "l"(global));
    else if constexpr (sizeof(T) == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(global));
    else if constexpr (reach == Reach::ahead)
        asm volatile("cp.async.ca.shared.global.L2::256B [%0], [%1], %2;" ::"r"(address),
                     "l"(global), "n"(sizeof(T)));
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(global),
                     "n"(sizeof(T)));
#else
    *shared = *global;
#endif
}

ANYLA_DEVICE void await_own_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// Waits for every thread's copies, and is a barrier for the block.
ANYLA_DEVICE void await_copies()
{
    await_own_copies();
    __syncthreads();
}

// C (16 x 8) += A (16 x 8) B (8 x 8) on the FP64 tensor cores, in full IEEE precision. With
// g = lane / 4 and t = lane % 4, a lane holds C(g + 8 h, 2 t + e) as c<h><e>, A(g + 8 h, k) as
// a<h><e> and B(k, g) as b<e>, where k is any one-to-one function of (t, e).
ANYLA_DEVICE void tensor_multiply_add(double &c00, double &c01, double &c10, double &c11,
                                      double a00, double a01, double a10, double a11, double b0,
                                      double b1)
{
#if __CUDA_ARCH__ >= 900
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, "
                 "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+d"(c00), "+d"(c01), "+d"(c10), "+d"(c11)
                 : "d"(a00), "d"(a10), "d"(a01), "d"(a11), "d"(b0), "d"(b1));
#elif __CUDA_ARCH__ >= 800
    const auto eighth = [](double &c0, double &c1, double a, double b) {
        asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, "
                     "{%0, %1};"
                     : "+d"(c0), "+d"(c1)
                     : "d"(a), "d"(b));
    };
    eighth(c00, c01, a00, b0);
    eighth(c10, c11, a10, b0);
    eighth(c00, c01, a01, b1);
    eighth(c10, c11, a11, b1);
#else
    // Reached only when the driver compiles this older code for a newer GPU.
    const int g = threadIdx.x % 32 / 4;
    const int t = threadIdx.x % 4;
    const auto add = [&](double &c0, double &c1, double a, double b) {
        for (int k = 0; k < 4; k++) {
            const double left = __shfl_sync(all_lanes, a, 4 * g + k);
            c0 = fma(left, __shfl_sync(all_lanes, b, 8 * t + k), c0);
            c1 = fma(left, __shfl_sync(all_lanes, b, 8 * t + 4 + k), c1);
        }
    };
    add(c00, c01, a00, b0);
    add(c10, c11, a10, b0);
    add(c00, c01, a01, b1);
    add(c10, c11, a11, b1);
#endif
}

template <class Kernel> cudaError_t allow_large_clusters(Kernel kernel)
{
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
}

// Queues the kernels of one job. After the first failure it queues no more, and keeps that error.
struct Launcher {
    Gpu &gpu;
    cudaError_t error = cudaSuccess;

    // Whether `kernel`, or the kernels that this address stands for, may be queued.
    template <class Kernel> bool admits(Kernel *kernel)
    {
        if (error == cudaSuccess)
            error = admit_kernel(gpu, reinterpret_cast<const void *>(kernel));
        return error == cudaSuccess;
    }

    template <class... Parameters>
    void operator()(void (*kernel)(Parameters...), int64_t blocks, int threads, int shared_bytes,
                    const Parameters &...arguments)
    {
        in_clusters(0, kernel, blocks, threads, shared_bytes, arguments...);
    }

    // A `cluster_size` of zero means none.
    template <class... Parameters>
    void in_clusters(int cluster_size, void (*kernel)(Parameters...), int64_t blocks, int threads,
                     int shared_bytes, const Parameters &...arguments)
    {
        constexpr int shared_without_opt_in = 48 * 1024;
        constexpr int cluster_without_opt_in = 8;
        if (admits(kernel) && blocks > INT32_MAX)
            error = cudaErrorInvalidConfiguration;
        // Always the device's limit, so that threads that share a kernel cannot lower each other's.
        if (error == cudaSuccess && shared_bytes > shared_without_opt_in)
            error = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                         gpu.shared_per_block);
        if (error == cudaSuccess && cluster_size > cluster_without_opt_in)
            error = allow_large_clusters(kernel);
        cudaLaunchAttribute cluster = {};
        cluster.id = cudaLaunchAttributeClusterDimension;
        cluster.val.clusterDim = {static_cast<unsigned>(cluster_size), 1, 1};
        const cudaLaunchConfig_t shape = {dim3(static_cast<unsigned>(blocks)),
                                          dim3(threads),
                                          static_cast<size_t>(shared_bytes),
                                          gpu.stream,
                                          &cluster,
                                          cluster_size > 0};
        void *addresses[] = {const_cast<Parameters *>(&arguments)...};
        if (error == cudaSuccess)
            error = cudaLaunchKernelExC(&shape, reinterpret_cast<const void *>(kernel), addresses);
    }
};

} // namespace anyla
