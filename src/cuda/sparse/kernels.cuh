// The sparse kernel families. The templates are compiled once for each element type.
#pragma once

#include "core/krylov_job.h"
#include "core/multigrid_job.h"
#include "slices.cuh"

namespace anyla::sparse {

// pack.cu
template <class T> void pack(Launcher &launch, const sparse_job &job);

// entries.cu: the other operations that go through the stored values one by one
template <class T> void run_on_entries(Launcher &launch, const sparse_job &job);

// multiply.cu: products and steps of a smoother. Its workspace holds a T for each piece
template <class T> void multiply(Launcher &launch, const sparse_job &job, void *workspace);

// program.cu
template <class T> size_t program_scratch(const Gpu &gpu, const krylov_job &job);
template <class T> void run_program(Launcher &launch, const krylov_job &job);

// sort.cu
// CUB loads a kernel just to size its workspace, where no failure could be reported. This does so
// beforehand.
void load_sort(Launcher &launch);
size_t sort_workspace(const sparse_job &job);
void sort(Launcher &launch, const sparse_job &job, void *workspace);

// multigrid.cu
size_t multigrid_workspace(const multigrid_job &job);
void run_multigrid(Launcher &launch, const multigrid_job &job, void *workspace);

// matrix_product.cu
void multiply_matrices(Launcher &launch, const multigrid_job &job);

// The set-up kernels have blocks of this size, and a thread or a warp for each item.
constexpr int setup_threads = 256;

inline int64_t blocks_for_threads(int64_t threads)
{
    return std::max<int64_t>(1, divide_up<int64_t>(threads, setup_threads));
}

ANYLA_DEVICE int64_t thread_in_grid()
{
    return int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

// One of the caller's indices, counted from 0. The lowest 64-bit one wraps, and is still outside.
ANYLA_DEVICE int64_t index_at(const sparse_indices &indices, int64_t at, int base)
{
    const int64_t index = indices.is_wide ? __ldg(static_cast<const int64_t *>(indices.data) + at)
                                          : __ldg(static_cast<const int32_t *>(indices.data) + at);
    return static_cast<int64_t>(static_cast<uint64_t>(index) - base);
}

// Whether compressed line `line` of `lines` cannot have these offsets, where only the entries from
// `first` up to `last` are at hand.
ANYLA_DEVICE bool is_bad_line(int64_t line, int64_t lines, int64_t begin, int64_t end,
                              int64_t first, int64_t last, int64_t count)
{
    return begin < first || end < begin || end > last || (line == 0 && begin != 0) ||
           (line == lines - 1 && end != count);
}

// Findings are sums and minima of integers, so the order of these does not show.
ANYLA_DEVICE void find_least(int64_t *finding, int64_t place)
{
    if (place < *static_cast<volatile int64_t *>(finding))
        atomicMin(reinterpret_cast<long long *>(finding), static_cast<long long>(place));
}

ANYLA_DEVICE int64_t find_more(int64_t *finding, int64_t count)
{
    return static_cast<int64_t>(atomicAdd(reinterpret_cast<unsigned long long *>(finding),
                                          static_cast<unsigned long long>(count)));
}

// Numbers that are not negative are ordered as their bits are.
ANYLA_DEVICE void find_greatest(double *finding, double number)
{
    if (number > *static_cast<volatile double *>(finding))
        atomicMax(reinterpret_cast<long long *>(finding), __double_as_longlong(number));
}

} // namespace anyla::sparse
