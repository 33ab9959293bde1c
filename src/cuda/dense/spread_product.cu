// The products of the blocked algorithms that are cut across their rows as well as their columns:
// those of Cholesky, and those with too few strips to fill the GPU.
#include "product.cuh"
#include "strip_swaps.cuh"

namespace anyla {
namespace {

constexpr int narrow_columns = 16;
constexpr int narrow_rows = 128;

// A warp to each piece; the L1 cache shares A and B among them.
template <class T>
__global__ void __launch_bounds__(strip_threads, 2)
    narrow_product_kernel(const __grid_constant__ Product<T> work, const unsigned blocks_per_strip)
{
    const Strip<T> strip = strip_of(work.target, narrow_columns, blockIdx.x / blocks_per_strip);
    const int first = blockIdx.x % blocks_per_strip * narrow_rows;
    subtract_product<1, 1, Start::from_zero>(
        whole_block(), strip.x.from(first, 0), work.a[strip.member].from(first, 0),
        work.b[strip.member].from(0, strip.first), min(narrow_rows, work.target.rows - first),
        strip.columns, work.depth, work.lower_only ? Part::lower : Part::whole,
        static_cast<int>(first - strip.first));
}

constexpr int side = 64;
constexpr int half = side / 2;
constexpr int square_threads = 128;

// Starts to load a matrix as it is stored, and returns the view of it that conjugates if need be.
template <class T> ANYLA_DEVICE Tile<T> staged(Tile<T> to, Matrix<T> from, int rows, int columns)
{
    move_matrix<Direction::in, Part::whole>(from, to, rows, columns);
    to.conjugated = from.conjugated;
    return to;
}

// A warp takes a quarter of a square of C. One tile holds a slab of A and one of B, and at last C;
// other blocks work while this one waits for them. Multiply-adds limit it. What lies past an edge
// is whatever the tile held, and is not stored.
template <class T>
__global__ void __launch_bounds__(square_threads)
    square_product_kernel(const __grid_constant__ Product<T> work, const unsigned blocks_per_strip)
{
    const Strip<T> strip = strip_of(work.target, side, blockIdx.x / blocks_per_strip);
    const int first = blockIdx.x % blocks_per_strip * side;
    if (work.lower_only && first < strip.first)
        return;
    const int rows = min(side, work.target.rows - first);
    const bool is_diagonal = work.lower_only && first == strip.first;
    const int i = warp_index() % 2 * half;
    const int j = warp_index() / 2 * half;
    const bool has_piece = i < rows && j < strip.columns && (!is_diagonal || i >= j);
    const Matrix<T> a = work.a[strip.member].from(first, 0);
    const Matrix<T> b = work.b[strip.member].from(0, strip.first).transposed();
    const Tile<T> tile = shared_tile<T>(0, side);

    Accumulator<T, 2, 4> sum = {};
#pragma unroll 1
    for (int done = 0; done < work.depth; done += half) {
        const int depth = min(half, work.depth - done);
        const Tile<T> left = staged(tile, a.from(0, done), rows, depth);
        const Tile<T> right = staged(tile.from(0, half), b.from(0, done), strip.columns, depth);
        await_copies();
#pragma unroll 1
        for (int k = 0; k < (has_piece ? depth : 0); k += 8)
            subtract_slice(sum, left.from(i, k), right.from(j, k).transposed(), half, half);
        __syncthreads();
    }
    const Matrix<T> c = strip.x.from(first, 0);
    staged(tile, c, rows, strip.columns);
    await_copies();
    store_piece<Start::from_zero>(tile.from(i, j), sum, half, half, Part::whole, 0);
    __syncthreads();
    if (is_diagonal)
        store_tile<Part::lower>(c, tile, rows, strip.columns);
    else
        store_tile(c, tile, rows, strip.columns);
}

} // namespace

template <class T> void run(Launcher &launch, const Product<T> &work)
{
    const Target<T> &c = work.target;
    const int square_bytes = tile_bytes<T>(side, side);
    const bool is_narrow =
        c.columns <= narrow_columns || square_bytes > launch.gpu.shared_per_block;
    const unsigned blocks_per_strip = divide_up(c.rows, is_narrow ? narrow_rows : side);
    const int64_t blocks = strip_count(c, is_narrow ? narrow_columns : side) * blocks_per_strip;
    if (is_narrow)
        launch(narrow_product_kernel<T>, blocks, strip_threads, 0, work, blocks_per_strip);
    else
        launch(square_product_kernel<T>, blocks, square_threads, square_bytes, work,
               blocks_per_strip);
}

template void run(Launcher &, const Product<ANYLA_SCALAR> &);

} // namespace anyla
