// LU of a matrix, or of a wide panel, that fits in a block's shared memory, and whatever else is
// asked of the factors, in one trip through memory.
//
// Right-looking, 8 columns at a time. What limits it is the latency of a pivot step, so up to 128
// rows one warp factors the panel in registers with no barrier, while the others are still applying
// the panel before to the rest of the matrix on the tensor cores. The panels go to the warps in
// turn, which spreads neighbouring blocks' panels over the four schedulers. Taller panels take the
// block.
#include "panel.cuh"
#include "panel_update.cuh"
#include "resident.cuh"
#include "summary.cuh"

namespace anyla {
namespace {

// The rows that a kernel can take: what one warp holds in two or four slots, or what a block does.
enum class Height { two_slots, four_slots, block };

template <class T> ANYLA_ANYWHERE constexpr int most_threads(Height height)
{
    return height == Height::block && sizeof(T) < 16 ? 512 : 256;
}

template <class T> constexpr int registers(Height height, bool bare)
{
    if (sizeof(T) == 16)
        return height == Height::two_slots ? 168 : 224;
    return height == Height::two_slots && bare ? 96 : 128;
}

template <class T, Height height>
ANYLA_DEVICE void factor(const Task<T> &task, const ResidentPlan &plan)
{
    const Tile<T> a = shared_tile<T>(0, task.rows);
    PanelScratch<T> *const scratch = shared_memory<PanelScratch<T>>(plan.panel);
    const Crew block = whole_block();
    const bool looks_ahead = height != Height::block && block.warps > 1;
    int owner = 0;
#pragma unroll 1
    for (int first = 0; first < task.steps(); first += panel_width) {
        const Panel<T> panel = {a.from(first, first),
                                task.rows - first,
                                min(panel_width, task.columns - first),
                                first,
                                task.pivoting,
                                shared_memory<int>(plan.partners) + first,
                                &scratch->moves};
        const int next = first + panel.columns;
        const Tile<T> before = a.from(first - panel_width, first - panel_width);
        // With look-ahead, only the panel's own columns are waited for.
        if (first > 0) {
            subtract_panel(block, before, panel_width, panel.rows,
                           looks_ahead ? panel.columns : task.columns - first);
            __syncthreads();
        }
        if (first > 0 && looks_ahead && block.warp != owner)
            subtract_panel({block.warp - (block.warp > owner), block.warps - 1}, before,
                           2 * panel_width, panel.rows, task.columns - next);
        if constexpr (height == Height::block)
            factor_panel_in_block<panel_slots, most_threads<T>(Height::block)>(panel, plan.panel);
        else if (block.warp == owner)
            factor_panel_in_warp<height == Height::two_slots ? 2 : panel_slots>(panel, plan.panel);
        __syncthreads();
        apply_panel(panel, first, task.columns - next);
        __syncthreads();
        owner = owner + 1 == block.warps ? 0 : owner + 1;
    }
}

// Returns the largest image, in the first warp.
template <class T>
ANYLA_DEVICE Real<T> estimate_inverse_norm(const ResidentPlan &plan, int n, Real<T> norm)
{
    const Tile<T> probes = shared_tile<T>(plan.x, n);
    Real<T> image = 0;
#pragma unroll 1
    for (int solves = 0;; solves++) {
        if (threadIdx.x < 32)
            image = advance_estimate(probes, n, solves, norm, image);
        __syncthreads();
        if (solves == estimator_solves)
            return image;
        Tile<T> lu = shared_tile<T>(0, n);
        lu.conjugated = solves % 2;
        solve_triangles<1>(solves % 2 ? Factors::lu_transposed : Factors::lu, lu, probes, n,
                           estimator_columns, shared_memory<Divisor<T>>(plan.divisors));
    }
}

template <class T, Height height, bool Bare, int Registers = registers<T>(height, Bare)>
__global__ void __maxnreg__(Registers) resident_lu_kernel(const __grid_constant__ Task<T> task,
                                                          const __grid_constant__ ResidentPlan plan)
{
    const int64_t member = blockIdx.x;
    const int steps = task.steps();
    const Tile<T> a = shared_tile<T>(0, task.rows);
    const int *const partners = shared_memory<int>(plan.partners);
    const bool leads = warp_index() == 0;

    start_load(a, task.a[member], task.rows, task.columns);
    await_copies();
    Real<T> norm = 0;
    if (!Bare && task.rcond) {
        norm = leads ? one_norm<32>(a, steps) : 0;
        __syncthreads();
    }
    factor<T, height>(task, plan);

    if (task.factors)
        store_tile(task.factors[member], a, task.rows, task.columns);
    if (task.pivots)
        for (int i = threadIdx.x; i < steps; i += blockDim.x)
            task.pivots[member](i) = task.first_row + partners[i] + 1;
    const int info = first_bad_pivot<32>(Factors::lu, a, steps);
    if (task.info && threadIdx.x == 0)
        task.info[member](0) = info;
    if (Bare)
        return;
    if ((task.determinant || task.sign) && leads)
        write_determinant<32>(task, member, a, [&](int i) { return partners[i] != i; });
    if (task.rcond) {
        const Real<T> image = estimate_inverse_norm<T>(plan, steps, norm);
        if (threadIdx.x == 0)
            task.rcond[member](0) = reciprocal_condition(norm, image, info);
    }
    if (task.x)
        solve_strips(task, plan, Factors::lu, member, info != 0, 0, 1);
}

Height height_of(int rows)
{
    return rows <= 64 ? Height::two_slots : rows <= 128 ? Height::four_slots : Height::block;
}

template <class T, bool Bare> auto kernel_for(Height height)
{
    return height == Height::two_slots    ? resident_lu_kernel<T, Height::two_slots, Bare>
           : height == Height::four_slots ? resident_lu_kernel<T, Height::four_slots, Bare>
                                          : resident_lu_kernel<T, Height::block, Bare>;
}

template <class T> ResidentPlan plan_lu(const Gpu &gpu, const Task<T> &task)
{
    const int64_t sides = std::max<int64_t>(task.rhs_count, task.rcond ? estimator_columns : 0);
    return plan_resident(gpu, task, sides, sizeof(PanelScratch<T>));
}

} // namespace

template <class T> bool resident_lu_holds(const Gpu &gpu, const Task<T> &task)
{
    return task.rows <= most_threads<T>(Height::block) * panel_slots &&
           plan_lu(gpu, task).shared_bytes <= gpu.shared_per_block;
}

template <class T> void resident_lu(Launcher &launch, const Task<T> &task)
{
    const ResidentPlan plan = plan_lu(launch.gpu, task);
    const Height height = height_of(task.rows);
    int warps = resident_warps<T>(
        launch.gpu, plan.shared_bytes, registers<T>(height, task.is_bare()),
        std::is_same_v<T, double> && task.rhs_count < 8 ? tuned::double_lu_warps : 8);
    if (height == Height::block)
        warps = std::max(tuned::tall_panel_warps, divide_up(task.rows, 32 * panel_slots));
    launch(task.is_bare() ? kernel_for<T, true>(height) : kernel_for<T, false>(height), task.count,
           32 * warps, plan.shared_bytes, task, plan);
}

template bool resident_lu_holds(const Gpu &, const Task<ANYLA_SCALAR> &);
template void resident_lu(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
