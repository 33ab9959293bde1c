// LU of a narrow panel that is too tall for a block's registers or shared memory. A block works on
// it in place, a column at a time, through the caches. This is the path of last resort: it makes
// any height work on any GPU.
#include "kernels.cuh"
#include "triangular.cuh"

namespace anyla {
namespace {

constexpr int threads = 1024;

// Orders magnitudes as the other kernels do, NaN on top.
template <class T> ANYLA_DEVICE long long rank_of(T x)
{
    const Real<T> size = pivot_size(x);
    return (high_bits(size) & INT32_MAX) * (1LL << 32) + static_cast<unsigned>(low_bits(size));
}

// Every thread gets the largest of the block's values.
ANYLA_DEVICE long long block_max(long long value)
{
    __shared__ long long of_warp[threads / 32];
    const auto larger = [](long long x, long long y) { return x > y ? x : y; };
    value = group_reduce<32>(value, larger);
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    return group_reduce<32>(of_warp[threadIdx.x % 32], larger);
}

template <class T> ANYLA_DEVICE int search_column(Matrix<T> a, int rows, int k)
{
    long long best = -1;
    int where = 0;
    for (int64_t i = k + threadIdx.x; i < rows; i += threads) {
        const long long rank = rank_of(a(i, k));
        where = rank > best ? static_cast<int>(i) : where;
        best = rank > best ? rank : best;
    }
    return static_cast<int>(-block_max(best == block_max(best) ? -where : -rows));
}

template <class T>
__global__ void __launch_bounds__(threads) tall_panel_kernel(const __grid_constant__ Task<T> task)
{
    __shared__ T pivot_row[panel_width];
    const Matrix<T> a = task.factors[blockIdx.x];
    const int thread = threadIdx.x;
    for (int k = 0; k < task.steps(); k++) {
        const int partner = task.pivoting ? search_column(a, task.rows, k) : k;
        if (thread < task.columns) {
            pivot_row[thread] = a(partner, thread);
            a(partner, thread) = a(k, thread);
            a(k, thread) = pivot_row[thread];
        }
        if (task.pivots && thread == 0)
            task.pivots[blockIdx.x](k) = task.first_row + partner + 1;
        __syncthreads();
        const Divisor<T> divisor = make_divisor<true>(pivot_row[k]);
        for (int64_t i = k + 1 + thread; i < task.rows; i += threads) {
            T row[panel_width];
#pragma unroll
            for (int j = 1; j < panel_width; j++)
                row[j] = j > k && j < task.columns ? a(i, j) : T{};
            const T multiplier = a(i, k) = divisor.divide(a(i, k));
#pragma unroll
            for (int j = 1; j < panel_width; j++)
                if (j > k && j < task.columns)
                    a(i, j) = minus_product(row[j], multiplier, pivot_row[j]);
        }
        __syncthreads();
    }
}

} // namespace

template <class T> void tall_panel_lu(Launcher &launch, const Task<T> &task)
{
    launch(tall_panel_kernel<T>, task.count, threads, 0, task);
}

template void tall_panel_lu(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
