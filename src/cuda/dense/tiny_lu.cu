// LU of the smallest square matrices, and whatever else is asked of the factors: a thread to each.
//
// No lane needs anything of another, so there are no shuffles and no idle lanes, and the size is
// known when compiling. Rows are swapped by selection, since a register cannot be indexed. That
// costs n^3 instructions, which with the n^2 registers is what ends this kernel's range.
#include "small.cuh"
#include "summary.cuh"

namespace anyla {
namespace {

template <class V> ANYLA_DEVICE void swap_if(bool wanted, V &x, V &y)
{
    const V held = x;
    x = wanted ? y : x;
    y = wanted ? held : y;
}

template <class T, int N> struct TinyLu {
    T a[N][N];
    Divisor<T> divisors[N];
    int origins[N]; // the row of A that has come to each place
    int pivots[N];
    int info;
    bool flips; // the swaps were an odd number

    // The first of the largest, with NaN on top.
    ANYLA_DEVICE int find_pivot(int k) const
    {
        int pivot = k;
        Real<T> largest = pivot_size(a[k][k]);
#pragma unroll
        for (int i = k + 1; i < N; i++) {
            const Real<T> size = pivot_size(a[i][k]);
            const bool wins = !(size <= largest) & !isnan(largest);
            pivot = wins ? i : pivot;
            largest = wins ? size : largest;
        }
        return pivot;
    }

    ANYLA_DEVICE void swap_rows(int k, int pivot)
    {
#pragma unroll
        for (int i = k + 1; i < N; i++) {
            swap_if(i == pivot, origins[k], origins[i]);
#pragma unroll
            for (int j = 0; j < N; j++)
                swap_if(i == pivot, a[k][j], a[i][j]);
        }
        pivots[k] = pivot + 1;
        flips ^= pivot != k;
    }

    ANYLA_DEVICE void factor(bool pivoting)
    {
#pragma unroll
        for (int i = 0; i < N; i++)
            origins[i] = i;
#pragma unroll
        for (int k = 0; k < N; k++) {
            const int pivot = find_pivot(k);
            swap_rows(k, pivoting ? pivot : k);
            info = info == 0 && pivot_size(a[k][k]) == 0 ? k + 1 : info;
            divisors[k] = make_divisor<true>(a[k][k]);
#pragma unroll
            for (int i = k + 1; i < N; i++) {
                a[i][k] = divisors[k].divide(a[i][k]);
#pragma unroll
                for (int j = k + 1; j < N; j++)
                    a[i][j] = minus_product(a[i][j], a[k][j], a[i][k]);
            }
        }
    }

    // Row i of the right-hand side is side(i). A singular matrix gives NaN.
    template <class Side> ANYLA_DEVICE void solve(T (&x)[N], Side side) const
    {
#pragma unroll
        for (int i = 0; i < N; i++) {
            x[i] = i == 0 && info != 0 ? not_a_number<T>() : side(origins[i]);
#pragma unroll
            for (int k = 0; k < i; k++)
                x[i] = minus_product(x[i], a[i][k], x[k]);
        }
#pragma unroll
        for (int i = N - 1; i >= 0; i--) {
#pragma unroll
            for (int k = N - 1; k > i; k--)
                x[i] = minus_product(x[i], a[i][k], x[k]);
            x[i] = divisors[i].divide(x[i]);
        }
    }

    // Exact, from the columns of the inverse.
    ANYLA_DEVICE Real<T> rcond(Real<T> norm) const
    {
        Real<T> image = 0;
#pragma unroll 1
        for (int j = 0; j < N; j++) {
            T x[N];
            solve(x, [&](int i) { return from_real<T>(i == j ? probe_size(norm) : 0); });
            Real<T> sum = 0;
#pragma unroll
            for (int i = 0; i < N; i++)
                sum += modulus(x[i]);
            image = max_or_nan(image, sum);
        }
        return reciprocal_condition(norm, image, info);
    }
};

template <class T, int N>
__global__ void __launch_bounds__(unbounded_threads)
    tiny_lu_kernel(const __grid_constant__ Task<T> task, const __grid_constant__ SmallPlan plan)
{
    const int slot = threadIdx.x;
    const Share share = share_of(task, plan.members, blockIdx.x);
    const Share sides = share.with_columns(plan.columns);
    const int64_t member = share.first_member + slot;

    start_load(plan.a, task.a, share);
    if (task.b)
        start_load(plan.b, task.b, sides);
    await_copies();
    const Tile<T> a = plan.a.tile<T>(slot, task.a.view.conjugated);
    const Real<T> norm = task.rcond ? one_norm<1>(a, N) : 0;
    TinyLu<T, N> lu = {};
    read_rows<1>(lu.a, a, N, N);
    __syncthreads();
    lu.factor(task.pivoting);

    const Tile<T> factors = plan.factors.tile<T>(slot);
    const bool has_determinant = task.determinant || task.sign;
    if (task.factors || has_determinant)
#pragma unroll
        for (int i = 0; i < N; i++)
            write_row(lu.a[i], factors.from(i, 0), N);
    if (task.pivots)
        write_row(lu.pivots, plan.pivots.tile<int>(slot).transposed(), N);
    if (task.info && member < task.count)
        task.info[member](0) = lu.info;
    if (task.rcond && member < task.count)
        task.rcond[member](0) = lu.rcond(norm);
    const Tile<T> b = plan.b.tile<T>(slot, task.b.view.conjugated);
#pragma unroll 1
    for (int j = 0; j < plan.columns; j++) {
        T x[N];
        lu.solve(x, [&](int i) { return task.b ? b.get(i, j) : from_real<T>(i == j); });
        write_row(x, plan.x.tile<T>(slot).from(0, j).transposed(), N);
    }
    if (has_determinant)
        write_determinant<1>(task, member, factors, [&](int i) { return i == 0 && lu.flips; });
    __syncthreads();

    if (task.factors)
        store_share(plan.factors, task.factors, share);
    if (task.pivots)
        store_share(plan.pivots, task.pivots, share.with_columns(1));
    if (task.x)
        store_share(plan.x, task.x, sides);
}

template <class T, int N> auto kernel_for(int n)
{
    if constexpr (N > 1)
        if (n < N)
            return kernel_for<T, N - 1>(n);
    return tiny_lu_kernel<T, N>;
}

} // namespace

template <class T> bool tiny_lu(Launcher &launch, const Task<T> &task)
{
    const int n = task.rows;
    if (n != task.columns || !tuned::is_tiny<T>(n, task.is_bare()))
        return false;
    SmallPlan plan = {};
    plan.columns = static_cast<int>(task.rhs_count);
    const auto place = [&](SharedPlan &shared, const StagePlanner &planner) {
        // An inverse comes without factors, and takes their place.
        const bool is_inverse = task.x && !task.b;
        Task<T> matrices = task;
        matrices.factors = is_inverse ? task.x : task.factors;
        place_matrices(plan, shared, planner, matrices);
        plan.x = plan.factors;
        if (task.b)
            place_right_hand_sides(plan, shared, planner, task);
        if (task.pivots)
            place_pivots(plan, shared, planner, task);
    };
    if (!plan_block(plan, launch.gpu, task, 1, unbounded_threads, place))
        return false;
    launch(kernel_for<T, tuned::tiny_up_to<T>>(n), divide_up<int64_t>(task.count, plan.members),
           plan.threads, plan.shared_bytes, task, plan);
    return true;
}

template bool tiny_lu(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
