// Moves, at the speed of memory. A block owns a tile of 1,024 points, and a thread four of them.
//
// A tile's sides are powers of two, spread over as many axes as it takes to fill it, so a point's
// place in the tile is a code of ten bits with a field for each axis. Consecutive codes run along
// the destination. To transpose, the threads read with the first two fields exchanged, and meet in
// shared memory. Addresses, j and k are all sums over a code's bits, so each thread works out its
// first point, and the host supplies the leaps to the other three.
//
// The blocks of a launch's jobs alternate, which keeps the links to several peers busy at once.
#include "core/move_form.h"
#include "cuda/fft.h"
#include "cuda/loading.h"
#include "cuda/queue.h"

#include <algorithm>
#include <type_traits>

namespace anyla {
namespace {

constexpr int THREAD_BITS = 8, TILE_BITS = 10, WARP_BITS = 5;
constexpr int THREADS = 1 << THREAD_BITS, TILE = 1 << TILE_BITS, EACH = TILE / THREADS;
constexpr int JOBS = 8;              // in a launch, whose parameters may fill 4 KiB
constexpr int64_t MOST_ROWS = 65535; // of a grid, in y or z

struct Side {
    int64_t length, from_stride, to_stride, factor_stride;
    double j_step, k_step; // whole numbers, as are all indices held in doubles
    uint32_t tiles;
    uint8_t shift, bits; // its field of the code
};

struct Leap {
    int64_t from, to, factor;
    double j, k;
};

struct Box {
    Side sides[MOVE_RANK];
    Leap leaps[EACH];
    const void *from, *factor;
    void *to;
    double j, k, modulus, inverse, scale;
    uint32_t tiles;
    int8_t sign;
    bool transposes, conjugate, conjugate_factor;
};

struct Boxes {
    Box boxes[JOBS];
};
static_assert(sizeof(Boxes) <= 4096);

__host__ __device__ inline int field(const Side &side, int code)
{
    return code >> side.shift & ((1 << side.bits) - 1);
}

// The code of the point that is read in the given turn.
__host__ __device__ inline int read_code(const Box &box, int turn)
{
    const int first = box.sides[0].bits, second = box.sides[1].bits;
    if (!box.transposes)
        return turn;
    const int low = turn & ((1 << (first + second)) - 1);
    return turn - low + (low >> second) + ((low & ((1 << second) - 1)) << first);
}

template <class C> __device__ inline C product(C a, C b)
{
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

// j k is the exact sum of two doubles, and the multiple of the modulus comes off the larger
// exactly.
template <class C> __device__ inline C twiddle(const Box &box, double j, double k)
{
    const double high = __dmul_rn(j, k);
    const double low = fma(j, k, -high);
    double rest = fma(-rint(high * box.inverse), box.modulus, high) + low;
    rest = fma(-rint(rest * box.inverse), box.modulus, rest);
    const double half_turns = rest * (2 * box.sign * box.inverse);
    C root;
    if constexpr (std::is_same_v<C, double2>)
        sincospi(half_turns, &root.y, &root.x);
    else
        sincospif(static_cast<float>(half_turns), &root.y, &root.x);
    return root;
}

template <class T, bool twiddled>
__device__ inline T with_terms(const Box &box, T value, int64_t factor_offset, double j, double k)
{
    if constexpr (std::is_floating_point_v<T>) {
        return box.scale != 0 ? value * static_cast<T>(box.scale) : value;
    } else {
        const auto scale = static_cast<decltype(value.x)>(box.scale);
        if (box.conjugate)
            value.y = -value.y;
        if (box.scale != 0)
            value = {value.x * scale, value.y * scale};
        if (twiddled && box.modulus != 0)
            value = product(value, twiddle<T>(box, j, k));
        if (box.factor) {
            const T factor = static_cast<const T *>(box.factor)[factor_offset];
            value = product(value, T{factor.x, box.conjugate_factor ? -factor.y : factor.y});
        }
        return value;
    }
}

template <class T, bool twiddled>
__global__ void __launch_bounds__(THREADS) move_tiles(const __grid_constant__ Boxes boxes)
{
    __shared__ T meeting[TILE + (TILE >> WARP_BITS)];
    const Box &box = boxes.boxes[blockIdx.x];
    uint32_t tile = blockIdx.z * gridDim.y + blockIdx.y;
    if (tile >= box.tiles)
        return;

    const int own = threadIdx.x, own_read = read_code(box, own);
    Leap first = {0, 0, 0, box.j, box.k};
    int room[MOVE_RANK];
    bool is_whole = true;
#pragma unroll
    for (int axis = 0; axis < MOVE_RANK; axis++) {
        const Side &side = box.sides[axis];
        room[axis] = 1;
        if (side.length == 1)
            continue;
        const int64_t start = int64_t{tile % side.tiles} << side.bits;
        tile /= side.tiles;
        room[axis] = static_cast<int>(min(side.length - start, int64_t{TILE}));
        is_whole &= room[axis] >= 1 << side.bits;
        const int64_t index = start + field(side, own);
        first.from += (start + field(side, own_read)) * side.from_stride;
        first.to += index * side.to_stride;
        first.factor += index * side.factor_stride;
        if (twiddled) {
            first.j += static_cast<double>(index) * side.j_step;
            first.k += static_cast<double>(index) * side.k_step;
        }
    }
    const auto exists = [&](int code) {
        bool inside = true;
        if (!is_whole)
#pragma unroll
            for (int axis = 0; axis < MOVE_RANK; axis++)
                inside &= field(box.sides[axis], code) < room[axis];
        return inside;
    };

    T values[EACH] = {};
#pragma unroll
    for (int i = 0; i < EACH; i++)
        if (box.from && exists(own_read + read_code(box, i * THREADS)))
            values[i] = static_cast<const T *>(box.from)[first.from + box.leaps[i].from];
    if (box.transposes) {
        const int padding = max(int{box.sides[0].bits}, WARP_BITS);
#pragma unroll
        for (int i = 0; i < EACH; i++) {
            const int code = own_read + read_code(box, i * THREADS);
            meeting[code + (code >> padding)] = values[i];
        }
        __syncthreads();
#pragma unroll
        for (int i = 0; i < EACH; i++) {
            const int code = own + i * THREADS;
            values[i] = meeting[code + (code >> padding)];
        }
    }
#pragma unroll
    for (int i = 0; i < EACH; i++) {
        const Leap &leap = box.leaps[i];
        if (exists(own + i * THREADS))
            static_cast<T *>(box.to)[first.to + leap.to] = with_terms<T, twiddled>(
                box, values[i], first.factor + leap.factor, first.j + leap.j, first.k + leap.k);
    }
}

// Gives each axis as many bits as it can use, from the first. To transpose, the first two start
// with a warp's width each. Bits that no axis can use go to the first, where they are idle.
void shape_tile(Box &box)
{
    int spare = TILE_BITS;
    const auto widen = [&](Side &side, int most) {
        for (; spare > 0 && side.bits < most && int64_t{1} << side.bits < side.length; spare--)
            side.bits++;
    };
    for (int axis = 0; box.transposes && axis < 2; axis++)
        widen(box.sides[axis], WARP_BITS);
    for (Side &side : box.sides)
        widen(side, TILE_BITS);
    box.sides[0].bits += spare;
}

// False if there are more tiles than a grid can have.
bool count_tiles(Box &box)
{
    int shift = 0;
    int64_t tiles = 1;
    for (Side &side : box.sides) {
        const int64_t along = ((side.length - 1) >> side.bits) + 1;
        side.shift = shift;
        side.tiles = static_cast<uint32_t>(along);
        shift += side.bits;
        tiles *= along;
    }
    box.tiles = static_cast<uint32_t>(tiles);
    return tiles <= MOST_ROWS * MOST_ROWS;
}

void find_leaps(Box &box)
{
    for (int i = 0; i < EACH; i++) {
        Leap &leap = box.leaps[i];
        for (const Side &side : box.sides) {
            const int steps = field(side, i * THREADS);
            leap.from += field(side, read_code(box, i * THREADS)) * side.from_stride;
            leap.to += steps * side.to_stride;
            leap.factor += steps * side.factor_stride;
            leap.j += steps * side.j_step;
            leap.k += steps * side.k_step;
        }
    }
}

anyla_status describe(move_job job, Box &box)
{
    box = Box{};
    box.transposes = move_normalize(&job);
    for (int index = 0; index < MOVE_RANK; index++) {
        const move_axis &axis = job.axes[index];
        box.sides[index] = {axis.length,
                            axis.from_stride,
                            axis.to_stride,
                            axis.factor_stride,
                            static_cast<double>(axis.j_step),
                            static_cast<double>(axis.k_step),
                            0,
                            0,
                            0};
    }
    box.from = job.from;
    box.to = job.to;
    if (job.from) {
        box.factor = job.factor;
        box.conjugate = job.conjugate;
        box.conjugate_factor = job.conjugate_factor;
        box.scale = job.scale;
        box.sign = static_cast<int8_t>(job.sign);
        box.j = static_cast<double>(job.j);
        box.k = static_cast<double>(job.k);
        box.modulus = static_cast<double>(job.modulus);
        box.inverse = job.modulus ? 1 / box.modulus : 0;
    }
    shape_tile(box);
    if (!count_tiles(box))
        return report(ANYLA_ERROR_UNAVAILABLE,
                      "an array has more elements than one kernel can copy; work on it in parts");
    find_leaps(box);
    return ANYLA_OK;
}

anyla_status launch(const Gpu &gpu, int32_t type, const Boxes &boxes, unsigned count)
{
    int64_t tiles = 0;
    bool twiddled = false;
    for (const Box *box = boxes.boxes; box < boxes.boxes + count; box++) {
        tiles = std::max(tiles, int64_t{box->tiles});
        twiddled |= box->modulus != 0;
    }
    const auto layers = static_cast<unsigned>((tiles + MOST_ROWS - 1) / MOST_ROWS);
    const dim3 grid(count, static_cast<unsigned>((tiles + layers - 1) / layers), layers);
    const auto kernel = type == ANYLA_F32   ? move_tiles<float, false>
                        : type == ANYLA_F64 ? move_tiles<double, false>
                        : type == ANYLA_C64
                            ? (twiddled ? move_tiles<float2, true> : move_tiles<float2, false>)
                            : (twiddled ? move_tiles<double2, true> : move_tiles<double2, false>);
    TRY(check(admit_kernel(gpu, reinterpret_cast<const void *>(kernel)), "launching a kernel"));
    kernel<<<grid, THREADS, 0, gpu.stream>>>(boxes);
    return check(cudaGetLastError(), "launching a kernel");
}

} // namespace

anyla_status run_moves(backend_queue *queue, const move_job *jobs, int32_t count, int)
{
    Boxes boxes;
    unsigned waiting = 0;
    for (int32_t index = 0; index < count; index++) {
        if (move_points(&jobs[index]) > 0)
            TRY(describe(jobs[index], boxes.boxes[waiting++]));
        if (waiting == JOBS || (waiting > 0 && index == count - 1)) {
            TRY(launch(*queue->gpu, jobs->type, boxes, waiting));
            waiting = 0;
        }
    }
    return ANYLA_OK;
}

} // namespace anyla
