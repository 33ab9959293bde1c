// The thresholds and block shapes of this folder. `anyla-bench gemm` shows their effect.
#pragma once

#include "cuda/dense/tuning.cuh"

namespace anyla {

// Products with no longer side are ours, and larger ones cuBLAS's.
template <class T> int small_product_side()
{
    return tune("GEMM_SIDE", std::is_same_v<T, double> ? 64 : is_complex<T> ? 48 : 56);
}

// So are those with one side as short as this, if a member takes no more shared memory than this.
constexpr int thin_product_side = 16;
constexpr int thin_product_bytes = 48 * 1024;

// The least rows and columns for the tensor cores, the most groups of 8 columns that a warp takes,
// and the warps that a block takes further members to reach.
inline int tensor_least_side()
{
    return tune("GEMM_TENSOR_FROM", 13);
}
inline int tensor_groups()
{
    return std::clamp(tune("GEMM_GROUPS", 4), 2, 4);
}
inline int tensor_warps()
{
    return tune("GEMM_WARPS", 2);
}

// Without tensor cores: shared memory of a block, and of a thread. The length that a block's part
// of an interleaved line should have.
inline int patch_block_bytes()
{
    return tune("GEMM_BLOCK_BYTES", 16 * 1024);
}
inline int patch_thread_bytes()
{
    return tune("GEMM_THREAD_BYTES", 192);
}
inline int patch_interleaved_bytes()
{
    return tune("GEMM_INTERLEAVED_BYTES", 64);
}

// The most segments of one reduction.
inline int segments_per_member()
{
    return tune("SEGMENTS", 4096);
}

} // namespace anyla
