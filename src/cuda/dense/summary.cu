// Info, determinants and condition estimates for factors in global memory, a block to a member.
#include "kernels.cuh"
#include "summary.cuh"

namespace anyla {
namespace {

constexpr int norm_warps = 16;

template <class T> __global__ void summary_kernel(const __grid_constant__ Task<T> task)
{
    const int64_t member = blockIdx.x;
    const Matrix<T> factors = task.factors[member];
    const int info = first_bad_pivot<32>(task.kind, factors, task.steps());
    if (task.info && threadIdx.x == 0)
        task.info[member](0) = info;
    if (task.determinant || task.sign)
        write_determinant<32>(task, member, factors, [&](int i) {
            return task.pivoting && task.pivots[member](i) != i + 1;
        });
}

template <class T>
__global__ void norm_kernel(const __grid_constant__ Task<T> task, Real<T> *const norms)
{
    using R = Real<T>;
    __shared__ R of_warp[norm_warps];
    const Matrix<T> a = task.a[blockIdx.x];
    const int n = task.rows;
    R norm = 0;
    if (a.rows_are_closer()) {
        for (int j = warp_index(); j < n; j += norm_warps) {
            R sum = 0;
            for (int i = threadIdx.x % 32; i < n; i += 32)
                sum += modulus(a(i, j));
            norm = max_or_nan(norm, group_reduce<32>(sum, [](R x, R y) { return x + y; }));
        }
    } else {
        for (int j = threadIdx.x; j < n; j += blockDim.x)
            norm = max_or_nan(norm, column_norm(a, n, j));
    }
    norm = group_max_or_nan<32>(norm);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = norm;
    __syncthreads();
    norm = group_max_or_nan<32>(of_warp[threadIdx.x % norm_warps]);
    if (threadIdx.x == 0)
        norms[blockIdx.x] = norm;
}

template <class T>
__global__ void estimate_kernel(const __grid_constant__ Task<T> task, const Estimate<T> estimate,
                                const int solves)
{
    const int64_t member = blockIdx.x;
    const Real<T> norm = estimate.norms[member];
    const Real<T> image = advance_estimate(estimate.probes[member], task.rows, solves, norm,
                                           solves > 0 ? estimate.images[member] : 0);
    __syncwarp();
    if (threadIdx.x != 0)
        return;
    estimate.images[member] = image;
    if (solves == estimator_solves)
        task.rcond[member](0) = reciprocal_condition(norm, image, task.info[member](0));
}

} // namespace

template <class T> void summarize(Launcher &launch, const Task<T> &task)
{
    launch(summary_kernel<T>, task.count, 32, 0, task);
}

template <class T>
void step_estimate(Launcher &launch, const Task<T> &task, const Estimate<T> &estimate, int solves)
{
    if (solves == 0)
        launch(norm_kernel<T>, task.count, 32 * norm_warps, 0, task, estimate.norms);
    launch(estimate_kernel<T>, task.count, 32, 0, task, estimate, solves);
}

template void summarize(Launcher &, const Task<ANYLA_SCALAR> &);
template void step_estimate(Launcher &, const Task<ANYLA_SCALAR> &, const Estimate<ANYLA_SCALAR> &,
                            int);

} // namespace anyla
