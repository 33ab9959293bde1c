// Cholesky of a matrix that fits in a block's shared memory.
//
// Left-looking, 8 columns at a time, so that each entry is updated once, by one deep product. Every
// warp then factors its own copy of the diagonal block together with 56 of the rows below it, which
// needs no exchange between warps.
#include "cholesky_step.cuh"
#include "resident.cuh"
#include "summary.cuh"

namespace anyla {
namespace {

constexpr int rows_per_warp = 64 - panel_width;
constexpr int most_warps = 8;

template <class T> ANYLA_DEVICE void factor_panel(Tile<T> panel, int height, int warp)
{
    const int width = min(panel_width, height);
    T rows[2][panel_width];
    int place[2]; // -1 where another warp writes the row, or there is none
#pragma unroll
    for (int r = 0; r < 2; r++) {
        const int own = threadIdx.x % 32 + 32 * r;
        const int i = own < panel_width ? own : own + warp * rows_per_warp;
        place[r] = i < height && (warp == 0 || own >= panel_width) ? i : -1;
#pragma unroll
        for (int j = 0; j < panel_width; j++)
            rows[r][j] = i < height && j <= i ? panel(i, j) : T{};
    }
    __syncthreads();
    if (warp > 0 && panel_width + warp * rows_per_warp >= height)
        return;
#pragma unroll
    for (int k = 0; k < panel_width; k++) {
        if (k >= width)
            break;
        cholesky_step<32>(rows, k);
    }
#pragma unroll
    for (int r = 0; r < 2; r++)
#pragma unroll
        for (int j = 0; j < panel_width; j++)
            if (j <= place[r])
                panel(place[r], j) = rows[r][j];
}

template <class T>
__global__ void __launch_bounds__(32 * most_warps, 2)
    resident_cholesky_kernel(const __grid_constant__ Task<T> task)
{
    const int n = task.rows;
    const Tile<T> a = shared_tile<T>(0, n);
    const Crew block = whole_block();
    start_load<Part::lower>(a, task.a[blockIdx.x], n, n);
    await_copies();
#pragma unroll 1
    for (int first = 0; first < n; first += panel_width) {
        if (first > 0) {
            const Tile<T> done = a.from(first, 0);
            subtract_product<1, 1, Start::from_zero>(block, a.from(first, first), done,
                                                     done.transposed(true), n - first,
                                                     min(panel_width, n - first), first);
            __syncthreads();
        }
        factor_panel(a.from(first, first), n - first, block.warp);
        __syncthreads();
    }
    store_tile<Part::lower>(task.factors[blockIdx.x], a, n, n);
    const int info = first_bad_pivot<32>(Factors::cholesky, a, n);
    if (task.info && threadIdx.x == 0)
        task.info[blockIdx.x](0) = info;
}

} // namespace

template <class T> bool resident_cholesky(Launcher &launch, const Task<T> &task)
{
    const int needed = divide_up(task.rows - panel_width, rows_per_warp);
    if (needed > most_warps || is_better_blocked<T>(launch.gpu, task.count, task.rows))
        return false;
    const int bytes = tile_bytes<T>(task.rows, task.rows);
    if (bytes > launch.gpu.shared_per_block)
        return false;
    const int warps = std::max(needed, resident_warps<T>(launch.gpu, bytes, 128, most_warps));
    launch(resident_cholesky_kernel<T>, task.count, 32 * warps, bytes, task);
    return true;
}

template bool resident_cholesky(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
