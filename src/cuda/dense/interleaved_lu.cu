// LU of large interleaved batches of small matrices.
//
// Memory is only fast in runs of 128 or 256 bytes, so a block must take 16 or 32 members at once,
// and then it has a multiprocessor to itself, with no other block to work while it copies. So
// blocks stay, and their warps have two jobs. Most factor a group of members in registers.
// Meanwhile the movers write the last group's factors out of shared memory and read the next group
// in. The two meet only to trade factors for matrices.
//
// From n = 23 two limits meet. One is the unit that does both shuffles and shared memory. The other
// is the pattern of the copy, which alone takes 1.15 to 1.35 times a plain one in runs of 16. If
// the batch size is no multiple of 4, each run also ends in parts of sectors, which the L2 cache
// must read again before it can write them: 1.5 to 1.9 times. Keeping the blocks in step costs
// what it saves.
#include "small.cuh"

namespace anyla {
namespace {

constexpr int movers = 32 * tuned::interleaved_mover_warps;

template <class T, class B> struct Crowd {
    using Team = typename B::template Team<T>;
    static constexpr int size = B::size;
    static constexpr int lanes = B::lanes;
    static constexpr int group = B::members;
    static constexpr int rows_each = divide_up(size, lanes);
    static constexpr int threads = lanes * group + movers;

    // Shared memory has room for a whole bucket, padded so that a warp's rows are in different
    // banks.
    static constexpr int entry_pitch = group + std::max<int>(1, 128 / sizeof(T) / lanes);
    static constexpr int column_pitch = size * entry_pitch;
    static constexpr int staged_bytes = round_up<int>(sizeof(T) * size * column_pitch, 16);

    const Task<T> &task;
    int turns;

    static ANYLA_DEVICE int64_t first_member(int turn)
    {
        return (int64_t{turn} * gridDim.x + blockIdx.x) * group;
    }

    static ANYLA_DEVICE T *staged_row(int slot, int i)
    {
        return shared_memory<T>(0) + slot + i * entry_pitch;
    }

    // A barrier of the block that warps may reach from different places.
    static ANYLA_DEVICE void meet() { asm volatile("bar.sync 1, %0;" ::"n"(threads) : "memory"); }

    ANYLA_DEVICE void move() const
    {
        for (int turn = 0; turn <= turns; turn++) {
            replace_group(turn);
            await_own_copies();
            meet();
            meet();
        }
        replace_group(turns + 1);
    }

    // A mover keeps to one member and a few rows, so that it can overwrite what it has just
    // written.
    ANYLA_DEVICE void replace_group(int turn) const
    {
        constexpr int step = movers / group;
        constexpr int each = divide_up(size, step);
        constexpr int together = tuned::interleaved_columns;
        const int slot = threadIdx.x % group;
        const int row = threadIdx.x % movers / group;
        const int64_t leaving = first_member(turn - 2) + slot;
        const int64_t coming = first_member(turn) + slot;
        const int rows_out = turn >= 2 && leaving < task.count ? task.rows - row : 0;
        const int rows_in = coming < task.count ? task.rows - row : 0;
        const Matrix<T> to = task.factors[leaving].from(row, 0);
        const Matrix<T> from = task.a[coming].from(row, 0);
        T *const held = staged_row(slot, row);
#pragma unroll 1
        for (int first = 0; first < task.columns; first += together) {
            const auto each_entry = [&](int rows, auto use) {
#pragma unroll
                for (int j = 0; j < together; j++)
#pragma unroll
                    for (int k = 0; k < each; k++)
                        if (k * step < rows && (j == 0 || first + j < task.columns))
                            use(k * step, first + j, j * each + k,
                                held + (first + j) * column_pitch + k * step * entry_pitch);
            };
            T values[together * each] = {};
            each_entry(rows_out, [&](int, int, int at, T *place) { values[at] = *place; });
            each_entry(rows_out, [&](int i, int j, int at, T *) { to(i, j) = values[at]; });
            each_entry(rows_in, [&](int i, int j, int, T *place) {
                start_copy<Reach::ahead>(place, &from(i, j));
            });
        }
    }

    // A member beyond the batch is factored too, as whatever is there: a branch would cost
    // registers.
    ANYLA_DEVICE void factor() const
    {
        const int slot = threadIdx.x / lanes;
        Elimination<Team, T, rows_each, size> lu = {{}, task.steps(), task.pivoting};
        if constexpr (B::has_board)
            lu.team.offset = staged_bytes + slot * tile_bytes<T>(size, 1);
        begin_rows<lanes>(lu, task.rows);
        for (int turn = 0;; turn++) {
            meet();
            trade(lu.rows, slot);
            meet();
            if (turn == turns)
                return;
            begin_rows<lanes>(lu, task.rows);
            const int64_t member = first_member(turn) + slot;
            factor_rows<lanes>(lu, task, member, member < task.count);
        }
    }

    // Each row goes to its place, and the lane takes the next matrix's rows of its own numbers.
    // What lies outside the matrix travels along, and has no effect.
    static ANYLA_DEVICE void trade(Rows<T, rows_each, size> &rows, int slot)
    {
        constexpr int together = divide_up(4, rows_each);
        const T *coming[rows_each];
        T *leaving[rows_each];
#pragma unroll
        for (int r = 0; r < rows_each; r++) {
            const bool is_there = rows.tag[r] != Tags<Team>::absent;
            coming[r] = staged_row(slot, is_there ? threadIdx.x % lanes + lanes * r : 0);
            leaving[r] = staged_row(slot, Tags<Team>::place(rows.tag[r]));
        }
#pragma unroll
        for (int first = 0; first < size; first += together) {
            const auto each_entry = [&](auto use) {
#pragma unroll
                for (int j = first; j < min(first + together, size); j++)
#pragma unroll
                    for (int r = 0; r < rows_each; r++)
                        use(r, j);
            };
            T next[rows_each][together];
            each_entry([&](int r, int j) { next[r][j - first] = coming[r][j * column_pitch]; });
            __syncwarp();
            each_entry([&](int r, int j) {
                if (rows.tag[r] != Tags<Team>::absent)
                    leaving[r][j * column_pitch] = rows.a[r][j];
                rows.a[r][j] = next[r][j - first];
            });
        }
    }
};

template <class T, class B>
__global__ void __launch_bounds__(Crowd<T, B>::threads, 1)
    interleaved_lu_kernel(const __grid_constant__ Task<T> task)
{
    using C = Crowd<T, B>;
    const int64_t turns = divide_up(task.count - C::first_member(0), int64_t{gridDim.x} * C::group);
    const C crowd = {task, static_cast<int>(turns)};
    if (warp_index() < C::lanes * C::group / 32)
        crowd.factor();
    else
        crowd.move();
}

template <class T, class B> bool launch_bucket(Launcher &launch, const Task<T> &task, B)
{
    using C = Crowd<T, B>;
    const int blocks = launch.gpu.multiprocessors;
    const int shared_bytes =
        C::staged_bytes + (B::has_board ? tile_bytes<T>(C::size, C::group) : 0);
    if (shared_bytes > launch.gpu.shared_per_block ||
        task.count < tuned::interleaved_turns * C::group * blocks)
        return false;
    launch(interleaved_lu_kernel<T, B>, blocks, C::threads, shared_bytes, task);
    return true;
}

} // namespace

template <class T> bool interleaved_lu(Launcher &launch, const Task<T> &task)
{
    const int n = std::max(task.rows, task.columns);
    if (!task.is_bare() || !is_interleaved(task) || task.factors.member_stride != 1)
        return false;
    return with_crowd_bucket<T>(n,
                                [&](auto bucket) { return launch_bucket(launch, task, bucket); });
}

template bool interleaved_lu(Launcher &, const Task<ANYLA_SCALAR> &);

} // namespace anyla
