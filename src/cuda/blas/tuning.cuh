// The thresholds and block shapes of this folder, for an H100, each under the arguments of
// anyla-bench that show its effect. Only host code uses them.
#pragma once

#include "cuda/dense/tuning.cuh"

namespace anyla::tuned {

// gemm --sizes 40-64 --dtype f32,f64,c64,c128
// Products with no longer side are ours, and larger ones cuBLAS's if it can take them.
constexpr int gemm_side_f32 = 64;
constexpr int gemm_side_f64 = 48;
constexpr int gemm_side_c64 = 60;
constexpr int gemm_side_c128 = 56;
constexpr int gemm_side_in_patches = 44;
// So are those with one side as short as this, if a member takes no more shared memory than this.
constexpr int gemm_thin_side = 16;
constexpr int gemm_thin_bytes = 49152;

// gemm --sizes 7-64 --dtype f32,f64,c64,c128
constexpr int gemm_tensor_from_f32 = 19; // rows and columns
constexpr int gemm_tensor_from_c64 = 11;
constexpr int gemm_tensor_from_double = 11;
constexpr int gemm_groups = 8; // of 8 columns, that a warp takes at most
constexpr int gemm_warps = 4;  // a block takes further members to reach so many
// Lines that are a multiple of this are padded. In double precision, short ones lose more by the
// broken copy than they gain in the banks.
constexpr int gemm_padded_line_bytes = 128;
constexpr int gemm_padded_double_from = 384;

// gemm --sizes 2-16 --dtype f32,f64,c64,c128
constexpr int gemm_block_bytes = 16384; // of shared memory, in patches
constexpr int gemm_thread_bytes = 192;

// gemm --sizes 2-64 --layout interleaved
constexpr int gemm_run_bytes = 128; // of one entry of a block's members, in patches
constexpr int gemm_interleaved_from = 9;
constexpr int gemm_interleaved_depth = 8; // of a slab

// vector --ops dot,norm
constexpr int reduction_segments = 4096; // of one member, at most

} // namespace anyla::tuned
