// Batches of products whose members are interleaved, and too large to be held whole.
//
// Memory wants runs of 128 bytes, and so many whole members would leave a multiprocessor one block
// or none. So a block takes one square of C from each member of a run, and keeps it in registers:
// 4 x 4 threads to a member, with Edge x Edge entries each. A and B come through two buffers in
// shared memory, a slab at a time. The squares of a run go to neighbouring blocks, which find each
// other's operands in the L2 cache.
#include "piece.cuh"
#include "tuning.cuh"

namespace anyla {
namespace {

constexpr int team_side = 4;
template <class T> constexpr int block_threads = team_side *team_side *run_members<T>;

// Blocks that the registers must leave room for.
template <class T, int Edge> constexpr int least_blocks = sizeof(T) > 4 && Edge < 5 ? 3 : 2;

struct Grid {
    unsigned down;
    unsigned count; // of a member
    int slab_depth;
};

// Starts to copy `depth` columns of a thread's rows, of which those below `rows` exist. The threads
// of a member that have the same rows take turns, and this one's first column is `turn`.
template <int Edge, class T>
ANYLA_DEVICE void start_slab(T *shared, Matrix<T> x, int rows, int depth, int turn)
{
    constexpr int apart = team_side * run_members<T>;
#pragma unroll 1
    for (int k = turn; k < depth; k += team_side) {
        const T *entry = &x(0, k);
#pragma unroll
        for (int e = 0; e < Edge; e++, entry += team_side * x.row_stride)
            if (e * team_side < rows)
                start_copy(shared + (2 * Edge * k + e) * apart, entry);
    }
}

// Each depth of a slab holds the square's rows of A and then its columns of B, as runs. Entries
// past an edge are not copied, and reach only sums that are not stored.
template <class T, int Edge>
__global__ __launch_bounds__(block_threads<T>,
                             least_blocks<T, Edge>) void interleaved_kernel(ProductTask<T> task,
                                                                            Grid grid)
{
    constexpr int run = run_members<T>;
    constexpr int side = team_side * Edge;
    constexpr int apart = team_side * run;
    const int lane = threadIdx.x % run;
    const int u = threadIdx.x / run % team_side;
    const int v = threadIdx.x / apart;
    const int64_t member = int64_t{blockIdx.x / grid.count} * run + lane;
    const int top = blockIdx.x % grid.count % grid.down * side;
    const int left = blockIdx.x % grid.count / grid.down * side;
    const int rows = member < task.count ? static_cast<int>(task.rows) - top : 0;
    const int columns = member < task.count ? static_cast<int>(task.columns) - left : 0;
    const int depth = Factor<T>(task.alpha).is_zero ? 0 : static_cast<int>(task.depth);
    const int slab = grid.slab_depth;
    const int buffer_size = slab * 2 * side * run;
    T *const own = shared_memory<T>(0) + u * run + lane;

    const Matrix<T> a = task.a[member].from(top + u, 0);
    const Matrix<T> b = task.b[member].transposed().from(left + u, 0);
    const auto start = [&](int buffer, int k) {
        const int count = min(depth - k, slab);
        start_slab<Edge>(own + buffer, a.from(0, k), rows - u, count, v);
        start_slab<Edge>(own + buffer + side * run, b.from(0, k), columns - u, count, v);
    };
    T sums[Edge][Edge] = {};
    start(0, 0);
#pragma unroll 1
    for (int first = 0, buffer = 0; first < depth; first += slab, buffer = buffer_size - buffer) {
        await_copies();
        start(buffer_size - buffer, first + slab);
        const Anchor<T> x(own + buffer);
        const Anchor<T> y(own + buffer + (side + v - u) * run);
#pragma unroll(is_complex <T> ? 1 : 2)
        for (int k = 0; k < min(depth - first, slab); k++)
            add_outer_product(
                sums, [&](int e) { return conjugate(x[(2 * Edge * k + e) * apart], a.conjugated); },
                [&](int f) { return conjugate(y[(2 * Edge * k + f) * apart], b.conjugated); });
    }

    const Matrix<T> c = task.c[member].from(top + u, left + v);
    store_sums(Factor<T>(task.alpha), Factor<T>(task.beta), [&](auto store) {
        T *line = &c(0, 0);
#pragma unroll
        for (int f = 0; f < Edge; f++, line += team_side * c.column_stride)
#pragma unroll
            for (int e = 0; e < Edge; e++)
                if (e * team_side < rows - u && f * team_side < columns - v)
                    store(line[e * team_side * c.row_stride], sums[e][f]);
    });
}

} // namespace

template <class T> void interleaved_product(Launcher &launch, const ProductTask<T> &task)
{
    const auto along = [](int64_t size, int edge) {
        return static_cast<unsigned>(divide_up<int64_t>(size, team_side * edge));
    };
    const auto loads = [&](int edge) {
        return along(task.rows, edge) * along(task.columns, edge) * edge;
    };
    int edge = 3;
    for (int other : {4, 5})
        edge = loads(other) < loads(edge) ? other : edge;

    const int bytes_per_depth = 2 * 2 * team_side * edge * run_members<T> * sizeof(T);
    const Grid grid = {
        along(task.rows, edge), along(task.rows, edge) * along(task.columns, edge),
        std::min(tuned::gemm_interleaved_depth, launch.gpu.shared_per_block / 2 / bytes_per_depth)};
    launch(edge == 3   ? interleaved_kernel<T, 3>
           : edge == 4 ? interleaved_kernel<T, 4>
                       : interleaved_kernel<T, 5>,
           divide_up<int64_t>(task.count, run_members<T>) * grid.count, block_threads<T>,
           grid.slab_depth * bytes_per_depth, task, grid);
}

template void interleaved_product(Launcher &, const ProductTask<ANYLA_SCALAR> &);

} // namespace anyla
