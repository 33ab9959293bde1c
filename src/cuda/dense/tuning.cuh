// Every threshold and block size that was chosen by measurement, on an H100 or H200, each under the
// arguments of anyla-bench that show its effect.
#pragma once

#include "matrix.cuh"

#include <algorithm>

namespace anyla {

namespace tuned {

// lu, factor-solve and inv --sizes 2-16 --dtype f32,f64,c64,c128; lu --calls --sizes 4-12
template <class T> constexpr int tiny_up_to = sizeof(T) == 4 ? 14 : sizeof(T) == 8 ? 10 : 7;

// For LU alone at even sizes from 8, the small kernel is about as fast, and has less latency.
template <class T> constexpr bool is_tiny(int n, bool is_bare)
{
    return n <= tiny_up_to<T> && !(is_bare && n >= 8 && n % 2 == 0);
}

// cholesky --sizes 2-12 [--layout interleaved]: a thread takes a whole matrix
constexpr int lone_cholesky_up_to = 3; // unless they are interleaved

// lu and inv --sizes 4-32 [--layout interleaved]
constexpr int small_threads = 64;
constexpr int interleaved_threads = 128;   // at least
constexpr int interleaved_run_bytes = 128; // of one entry of a block's members
constexpr int interleaved_turns = 2;       // of each block that stays, at least
constexpr int interleaved_columns = 2;     // that a mover takes at once
constexpr int interleaved_mover_warps = 4;

// factor-solve and inv --sizes 16-32 --dtype c64,c128: larger matrices do better as resident ones
template <class T> constexpr int small_fused_up_to = !is_complex<T> ? 32 : sizeof(T) == 8 ? 28 : 20;

// lu, inv and cholesky --sizes 33-256 --layout interleaved
constexpr int regrouped_members = 8; // at least
constexpr int regrouped_sides = 8;

// lu --sizes 33-128 --dtype f32,f64,c64,c128
constexpr int double_warps_per_multiprocessor = 15;
constexpr int other_warps_per_multiprocessor = 24;
constexpr int double_lu_warps = 4; // more only wait for the panel
constexpr int tall_panel_warps = 8;

// solve --sizes 4-256 --rhs 1 (and 5, 16, 64); factor-solve and inv --sizes 33-128
constexpr int small_solve_bytes_per_thread = 320;
constexpr int resident_strip_columns = 64;
constexpr int resident_narrow_columns = 2; // so few go to one warp
template <class T> constexpr int narrow_from = sizeof(T) == 4 ? 13 : sizeof(T) == 8 ? 11 : 9;
constexpr int narrow_bytes_per_lane = 512; // of X; with more, shared memory holds too few warps
constexpr int narrow_alone_up_to = 128;    // larger matrices must be enough to fill the GPU

constexpr int narrow_columns(int n)
{
    return n <= 32 ? 4 : n <= 80 || n > 192 ? 8 : 16;
}

// Fewer lanes idle less in the diagonal pieces, and more make longer runs down a column.
template <class T> constexpr int narrow_lanes(int n, bool is_interleaved)
{
    if (is_interleaved)
        return n <= (sizeof(T) == 16 ? 64 : 48) ? 4 : n <= 128 ? 8 : 16;
    if (sizeof(T) == 16)
        return n <= 12 ? 4 : n <= 64 ? 8 : 16;
    const int eight_up_to = std::is_same_v<T, double> ? 18 : 24;
    const int sixteen_up_to = is_complex<T> ? 128 : sizeof(T) == 8 ? 80 : 48;
    return n <= eight_up_to ? 8 : n <= sixteen_up_to ? 16 : 32;
}

// lu --sizes 128-1024:64
constexpr int finish_on_chip_rows = 112;
constexpr int finish_few_on_chip_rows = 128; // when each matrix has a multiprocessor to itself
constexpr int strip_columns = 32;

// lu --batch 1 --sizes 256,512,1024,2048,4096,8192 --peers cusolver
constexpr int cluster_rows = 800; // taller panels of few matrices go to clusters
constexpr int cluster_members = 32;
constexpr int rows_per_cluster_block = 256;
constexpr int spread_update_rows = 512;
constexpr int sweep_alone_rows = 256;
constexpr int wide_block_from = 2048;
constexpr int wide_block = 256;
constexpr int widest_block_from = 8192;
constexpr int widest_block = 512;
constexpr int cublas_side = 1024;
constexpr int cublas_depth = 128;

// cholesky --batch 1 --sizes 512,1024,2048,4096,8192, and --batch 4
constexpr int few_cholesky_rows = 6144; // of all members

} // namespace tuned

// How many blocks with this much shared memory a multiprocessor holds.
inline int resident_blocks(const Gpu &gpu, int shared_bytes)
{
    constexpr int reserved_per_block = 1024;
    return std::max(1, gpu.shared_per_multiprocessor / (shared_bytes + reserved_per_block));
}

// A matrix that is alone on its multiprocessor has no other to hide its latencies behind. The
// blocked algorithms are then faster, unless the batch is so small that launches matter more.
template <class T> bool is_better_blocked(const Gpu &gpu, int64_t count, int n)
{
    return n > 64 && count > gpu.multiprocessors && resident_blocks(gpu, tile_bytes<T>(n, n)) == 1;
}

// The warps of a resident block: as many as cost a multiprocessor none of its blocks.
template <class T> int resident_warps(const Gpu &gpu, int shared_bytes, int registers, int most)
{
    constexpr int schedulers = 4;
    const int room = registers_per_multiprocessor / schedulers / (32 * registers) * schedulers;
    const int wanted = std::is_same_v<T, double> ? tuned::double_warps_per_multiprocessor
                                                 : tuned::other_warps_per_multiprocessor;
    return std::clamp(std::min(room, wanted) / resident_blocks(gpu, shared_bytes), 1, most);
}

} // namespace anyla
