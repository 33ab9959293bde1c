// Products of any size and strides, for what cuBLAS cannot take.
//
// A block of four warps owns 64 x 64 entries of C, and brings A and B through shared memory a slab
// at a time. It has one buffer: other blocks on the multiprocessor work while it waits.
#include "piece.cuh"

namespace anyla {
namespace {

constexpr int side = 64;
constexpr int tiled_threads = 128;
template <class T> constexpr int slab_depth = sizeof(T) == 16 ? 16 : 32;

ANYLA_DEVICE int at_most(int64_t size, int limit)
{
    return size < limit ? static_cast<int>(size) : limit;
}

template <class T>
__global__ __launch_bounds__(tiled_threads) void tiled_kernel(ProductTask<T> task,
                                                              int64_t first_tile)
{
    const int64_t down = divide_up<int64_t>(task.rows, side);
    const int64_t across = divide_up<int64_t>(task.columns, side);
    const int64_t tile = first_tile + blockIdx.x;
    const int64_t member = tile / down / across;
    const int64_t top = tile % down * side;
    const int64_t left = tile / down % across * side;
    const int rows = at_most(task.rows - top, side);
    const int columns = at_most(task.columns - left, side);
    const int warp = warp_index();
    const int i = warp % 2 * 32;
    const int j = warp / 2 * 32;
    const Factor<T> alpha(task.alpha);
    const bool has_piece = i < rows && j < columns && !alpha.is_zero;

    const Tile<T> a = shared_tile<T>(0, side);
    const Tile<T> b = shared_tile<T>(tile_bytes<T>(side, slab_depth<T>), slab_depth<T>);
    Piece<T, 2, 4> piece = {rows - i, columns - j};
#pragma unroll 1
    for (int64_t k = 0; k < task.depth; k += slab_depth<T>) {
        const int depth = at_most(task.depth - k, slab_depth<T>);
        start_load(a, task.a[member].from(top, k), rows, depth);
        start_load(b, task.b[member].from(k, left), depth, columns);
        await_copies();
        if (has_piece)
            piece.add_product(a.from(i, 0), b.from(0, j), depth);
        __syncthreads();
    }
    piece.finish(task.c[member].from(top + i, left + j), alpha, Factor<T>(task.beta));
}

constexpr int finish_threads = 256;

template <class T>
__global__ __launch_bounds__(finish_threads) void finish_kernel(ProductTask<T> task,
                                                                const T *product)
{
    const unsigned rows = static_cast<unsigned>(task.rows);
    const unsigned columns = static_cast<unsigned>(task.columns);
    const unsigned index = blockIdx.x * finish_threads + threadIdx.x;
    const unsigned line = index / rows;
    if (line / columns >= task.count)
        return;
    const Factor<T> beta(task.beta);
    T &c = task.c[line / columns](index % rows, line % columns);
    c = combine(Factor<T>(task.alpha), product[index], beta, beta.is_zero ? T{} : c);
}

} // namespace

template <class T> void tiled_product(Launcher &launch, const ProductTask<T> &task)
{
    const int64_t tiles =
        task.count * divide_up<int64_t>(task.rows, side) * divide_up<int64_t>(task.columns, side);
    const int shared_bytes =
        tile_bytes<T>(side, slab_depth<T>) + tile_bytes<T>(slab_depth<T>, side);
    for (int64_t first = 0; first < tiles; first += INT32_MAX)
        launch(tiled_kernel<T>, std::min<int64_t>(tiles - first, INT32_MAX), tiled_threads,
               shared_bytes, task, first);
}

template <class T>
void finish_product(Launcher &launch, const ProductTask<T> &task, const T *product)
{
    const int64_t elements = task.count * task.rows * task.columns;
    launch(finish_kernel<T>, divide_up<int64_t>(elements, finish_threads), finish_threads, 0, task,
           product);
}

template void tiled_product(Launcher &, const ProductTask<ANYLA_SCALAR> &);
template void finish_product(Launcher &, const ProductTask<ANYLA_SCALAR> &, const ANYLA_SCALAR *);

} // namespace anyla
