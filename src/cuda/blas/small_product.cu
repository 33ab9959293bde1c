// Batches of products whose members fit in shared memory.
//
// Memory limits these, so a block copies whole members in, multiplies them there, and copies C out:
// every global access is coalesced whatever the size and layout, and one block's arithmetic hides
// behind the copies of the others on its multiprocessor. Plain FMAs need a shared load for every
// two, which outlasts the copies from about n = 20 in single precision and 40 in double. The FP64
// tensor cores need a fraction of that, but waste most of their work on the smallest sizes.
#include "band.cuh"
#include "parcel.cuh"
#include "tuning.cuh"

namespace anyla {
namespace {

constexpr int most_warps = 8;
constexpr int most_threads = 32 * most_warps;

template <class T> struct Load {
    Parcel<T> a;
    Parcel<T> b;
    Parcel<T> c;
    Extent members;
};

// C is cut into `down` x `across` parts, each a warp's or a thread's.
template <class T> struct Plan {
    Load<T> loads[2]; // of the other blocks, and of the last
    Scalar<T> alpha;
    Scalar<T> beta;
    int rows;
    int columns;
    int depth;
    Extent down;
    Extent parts;
    bool members_first; // neighbouring threads take neighbouring members

    ANYLA_DEVICE const Load<T> &own_load() const { return loads[blockIdx.x + 1 == gridDim.x]; }
};

template <class T> ANYLA_DEVICE void fetch(const Load<T> &load, Factor<T> beta)
{
    load.a.template move<Direction::in>();
    load.b.template move<Direction::in>();
    if (!beta.is_zero)
        load.c.template move<Direction::in>();
    await_copies();
}

// The threads of a multiprocessor that the registers must leave room for.
template <class T, int N>
constexpr int resident_threads = N <= (sizeof(T) == 16 ? 2 : 3) ? 1024
                                 : N <= (sizeof(T) == 16 ? 3
                                         : is_complex<T> ? 4
                                                         : 5)
                                     ? 768
                                 : N <= 6 ? 640
                                          : 512;

// A warp keeps one band in registers to the end, so C may take the place of A and B.
template <class T, int N>
__global__ __launch_bounds__(resident_threads<T, N>,
                             1) void tensor_kernel(const __grid_constant__ Plan<T> plan)
{
    if (!has_double_tensor_cores)
        __trap(); // never launched there, so the rest need not be compiled
    const Load<T> &load = plan.own_load();
    const bool has_product = !Factor<T>(plan.alpha).is_zero;
    fetch(load, Factor<T>(plan.beta));

    const int warp = warp_index();
    const int member = plan.parts.quotient(warp);
    const int part = warp - member * plan.parts.size;
    const int across = plan.down.quotient(part);
    const int i = band_rows<T> * (part - across * plan.down.size);
    const int j = 8 * N * across;
    const bool has_band = member < load.members.size;
    Band<T, N> band = {plan.rows - i, plan.columns - j};
    if (has_band && has_product)
        band.add_product(load.a.tile(member).from(i, 0), load.b.tile(member).from(0, j),
                         plan.depth);
    __syncthreads();
    if (has_band)
        band.finish(load.c.tile(member).from(i, j), Factor<T>(plan.alpha), Factor<T>(plan.beta));
    __syncthreads();
    load.c.template move<Direction::out>();
}

// A band's groups of 8 columns. Real doubles are at the memory's limit without wider ones.
template <class T> constexpr int most_groups = std::is_same_v<T, double> ? 4 : 8;

template <class T, int N = most_groups<T>> auto tensor_kernel_for(int groups)
{
    if constexpr (N == 2)
        return tensor_kernel<T, N>;
    else
        return groups == N ? tensor_kernel<T, N> : tensor_kernel_for<T, N - 1>(groups);
}

// Edge x Edge entries of C from (i, j). They are spread evenly over the matrix, so that
// neighbouring threads read neighbouring rows. Loads past an edge repeat the last row or column.
template <int Edge, class T>
ANYLA_DEVICE void multiply_patch(const Plan<T> &plan, const Load<T> &load, int member, int i, int j,
                                 Factor<T> alpha, Factor<T> beta)
{
    const int down = divide_up<unsigned>(plan.rows, Edge);
    const int across = divide_up<unsigned>(plan.columns, Edge);
    const Tile<T> a = load.a.tile(member);
    const Tile<T> b = load.b.tile(member);
    Anchor<T> rows[Edge];
    Anchor<T> columns[Edge];
#pragma unroll
    for (int e = 0; e < Edge; e++) {
        rows[e] = Anchor<T>(&a(min(i + e * down, plan.rows - 1), 0));
        columns[e] = Anchor<T>(&b(0, min(j + e * across, plan.columns - 1)));
    }
    const int depth = alpha.is_zero ? 0 : plan.depth;
    T sums[Edge][Edge] = {};
#pragma unroll(Edge == 1 ? 4 : is_complex <T> ? 1 : 2)
    for (int k = 0; k < depth; k++)
        add_outer_product(
            sums, [&](int e) { return conjugate(rows[e][k * a.column_stride], a.conjugated); },
            [&](int f) { return conjugate(columns[f][k * b.row_stride], b.conjugated); });
    const Tile<T> c = load.c.tile(member);
    const Anchor<T> own(&c(i, j));
    store_sums(alpha, beta, [&](auto store) {
#pragma unroll
        for (int f = 0; f < Edge; f++)
#pragma unroll
            for (int e = 0; e < Edge; e++)
                if (i + e * down < plan.rows && j + f * across < plan.columns)
                    store(own[e * down * c.row_stride + f * across * c.column_stride], sums[e][f]);
    });
}

template <class T, int Edge>
__global__ __launch_bounds__(most_threads) void patch_kernel(const __grid_constant__ Plan<T> plan)
{
    const Load<T> &load = plan.own_load();
    const Factor<T> alpha(plan.alpha);
    const Factor<T> beta(plan.beta);
    fetch(load, beta);

    const Extent fastest = plan.members_first ? load.members : plan.parts;
#pragma unroll 1
    for (int item = threadIdx.x; item < load.members.size * plan.parts.size; item += blockDim.x) {
        const int slow = fastest.quotient(item);
        const int fast = item - slow * fastest.size;
        const int part = plan.members_first ? slow : fast;
        const int j = plan.down.quotient(part);
        multiply_patch<Edge>(plan, load, plan.members_first ? fast : slow,
                             part - j * plan.down.size, j, alpha, beta);
    }
    __syncthreads();
    load.c.template move<Direction::out>();
}

template <class T> struct Planner {
    Launcher &launch;
    const ProductTask<T> &task;
    const int rows = static_cast<int>(task.rows);
    const int columns = static_cast<int>(task.columns);
    const int depth = static_cast<int>(task.depth);
    Plan<T> plan = {{}, task.alpha, task.beta, rows, columns, depth, {}, {}, false};
    int shared_bytes = 0;

    int cut(int part_rows, int part_columns)
    {
        plan.down = Extent::of(divide_up(rows, part_rows));
        plan.parts = Extent::of(plan.down.size * divide_up(columns, part_columns));
        return plan.parts.size;
    }

    // Gives each block this many members, or fewer if they do not fit or would leave
    // multiprocessors idle. Returns the number of blocks.
    int64_t deal(int members, bool c_replaces_inputs)
    {
        members = static_cast<int>(std::clamp<int64_t>(
            divide_up<int64_t>(task.count, launch.gpu.multiprocessors), 1, std::max(members, 1)));
        for (;; members /= 2) {
            const int last = static_cast<int>((task.count - 1) % members + 1);
            shared_bytes = 0;
            plan.loads[0] = make_load(members, members, c_replaces_inputs);
            plan.loads[1] =
                last == members ? plan.loads[0] : make_load(last, members, c_replaces_inputs);
            const Load<T> &load = plan.loads[0];
            const int elements = std::max({load.a.elements, load.b.elements, load.c.elements});
            if (members == 1 ||
                (shared_bytes <= launch.gpu.shared_per_block && elements <= most_parcel_elements))
                return divide_up<int64_t>(task.count, members);
        }
    }

    Load<T> make_load(int members, int spacing, bool c_replaces_inputs)
    {
        Load<T> load = {make_parcel(task.a, members, spacing, rows, depth),
                        make_parcel(task.b, members, spacing, depth, columns),
                        make_parcel(task.c, members, spacing, rows, columns), Extent::of(members)};
        const int inputs = load.a.bytes + load.b.bytes;
        load.b.offset = load.a.bytes;
        load.c.offset = c_replaces_inputs ? 0 : inputs;
        shared_bytes = std::max({shared_bytes, inputs, load.c.offset + load.c.bytes});
        return load;
    }

    void run_on_tensor_cores()
    {
        const int groups = divide_up(columns, 8);
        const int wanted = std::min(tuned::gemm_groups, most_groups<T>);
        const int across =
            std::min(divide_up(groups, wanted), most_warps / divide_up(rows, band_rows<T>));
        const int n = std::max(2, divide_up(groups, across));
        const int bands = cut(band_rows<T>, 8 * n);
        const int64_t blocks =
            deal(std::min(tuned::gemm_warps, most_warps) / bands, ignores_c(task));
        launch(tensor_kernel_for<T>(n), blocks, 32 * bands * plan.loads[0].members.size,
               shared_bytes, plan);
    }

    // The edge that takes the fewest instructions, by a rough count.
    int best_edge() const
    {
        const auto cost = [&](int edge) {
            const int step = edge * edge * (is_complex<T> ? 4 : 1) + 4 * edge;
            return int64_t{divide_up(rows, edge)} * divide_up(columns, edge) *
                   (depth * step + 10 * edge * edge + 50);
        };
        int best = 1;
        for (int edge = 2; edge <= 4; edge++)
            best = cost(edge) < cost(best) ? edge : best;
        return std::min(rows, columns) == 1 ? 1 : best;
    }

    int members_for_patches(int patches) const
    {
        const auto elements = [](const Strided<T> &x, int size) {
            return x.member_stride ? size : 0;
        };
        const int bytes = sizeof(T) * (elements(task.a, rows * depth) +
                                       elements(task.b, depth * columns) + rows * columns);
        const int members = tuned::gemm_block_bytes / bytes;
        if (!has_interleaved_operand(task)) // whole warps of patches
            return members * patches > 32 ? members * patches / 32 * 32 / patches : members;
        // Whole sectors matter more than a second block on the multiprocessor, but longer lines
        // less.
        int line = tuned::gemm_run_bytes / sizeof(T);
        while (line * sizeof(T) > 32 && 3 * line * bytes > launch.gpu.shared_per_multiprocessor)
            line /= 2;
        return std::max(line, members / line * line);
    }

    void run_in_patches()
    {
        void (*const kernels[])(Plan<T>) = {patch_kernel<T, 1>, patch_kernel<T, 2>,
                                            patch_kernel<T, 3>, patch_kernel<T, 4>};
        const int edge = best_edge();
        const int64_t blocks = deal(members_for_patches(cut(edge, edge)), false);
        plan.members_first = is_interleaved(task.c, rows, columns);
        const int threads = shared_bytes / tuned::gemm_thread_bytes / 32 * 32;
        launch(kernels[edge - 1], blocks, std::clamp(threads, 64, most_threads), shared_bytes,
               plan);
    }
};

} // namespace

template <class T> bool suits_tensor_cores(const Gpu &gpu, const ProductTask<T> &task)
{
    constexpr bool is_double = sizeof(Real<T>) == 8;
    // Single precision gains only where the FP64 tensor cores keep up with its own FMAs.
    const bool has_them =
        is_double ? gpu.architecture >= 80 : gpu.architecture == 80 || gpu.architecture == 90;
    const int least = is_double       ? tuned::gemm_tensor_from_double
                      : is_complex<T> ? tuned::gemm_tensor_from_c64
                                      : tuned::gemm_tensor_from_f32;
    return has_them && std::min(task.rows, task.columns) >= least &&
           std::max(task.rows, task.columns) <= 64 && !has_interleaved_operand(task);
}

template <class T> void small_product(Launcher &launch, const ProductTask<T> &task)
{
    Planner<T> planner = {launch, task};
    if (suits_tensor_cores(launch.gpu, task))
        planner.run_on_tensor_cores();
    else
        planner.run_in_patches();
}

template bool suits_tensor_cores(const Gpu &, const ProductTask<ANYLA_SCALAR> &);
template void small_product(Launcher &, const ProductTask<ANYLA_SCALAR> &);

} // namespace anyla
