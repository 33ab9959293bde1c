// Dot products and norms.
//
// A team of threads sums one segment of one member, and a block holds as many teams as it can. A
// member of several segments leaves their sums in the workspace, and a second launch adds those.
// The order of the additions follows from the sizes and strides alone, not from addresses or
// timing.
#include "squares.cuh"
#include "task.cuh"
#include "tuning.cuh"

namespace anyla {
namespace {

constexpr int threads = 256;
constexpr int in_flight = 4;

template <class T> struct Dot {
    static constexpr bool has_y = true;
    using Result = T;
    T sum;

    ANYLA_DEVICE void add(T x, T y) { sum = plus_product(sum, x, y); }
    ANYLA_DEVICE void merge(Dot other) { sum = sum + other.sum; }
    ANYLA_DEVICE T result() const { return sum; }
};

template <class T> struct Norm {
    static constexpr bool has_y = false;
    using Result = Real<T>;
    Squares<Result> squares;

    ANYLA_DEVICE void add(T x, T)
    {
        squares.add(real_part(x));
        if constexpr (is_complex<T>)
            squares.add(x.im);
    }
    ANYLA_DEVICE void merge(Norm other) { squares.merge(other.squares); }
    ANYLA_DEVICE Result result() const { return squares.root(); }
};

template <class Sum> struct Teams {
    int64_t count;
    int lane_bits;      // a team has 2^lane_bits threads
    bool members_first; // neighbouring threads belong to neighbouring teams
    unsigned segments;
    Sum *segment_sums; // takes the sums if there are several segments, and `results` otherwise
    typename Sum::Result *results;
    int64_t result_stride;

    int64_t blocks() const { return divide_up<int64_t>(count, threads >> lane_bits) * segments; }
    ANYLA_DEVICE int lanes() const { return 1 << lane_bits; }
    ANYLA_DEVICE int teams() const { return threads >> lane_bits; }
    ANYLA_DEVICE int lane() const
    {
        return members_first ? (threadIdx.x << lane_bits) / threads : threadIdx.x & (lanes() - 1);
    }
    ANYLA_DEVICE unsigned segment() const { return blockIdx.x % segments; }
    ANYLA_DEVICE int64_t member() const
    {
        const int team = members_first ? threadIdx.x & (teams() - 1) : threadIdx.x >> lane_bits;
        return int64_t{blockIdx.x / segments} * teams() + team;
    }

    // Adds up each team's sums in a tree, and stores the total. The whole block calls it.
    ANYLA_DEVICE void finish(Sum sum) const
    {
        Sum *const own = shared_memory<Sum>(0) + threadIdx.x;
        const int spacing = members_first ? teams() : 1;
        for (int half = lanes() / 2; half > 0; half /= 2) {
            if (lane() >= half && lane() < 2 * half)
                *own = sum;
            __syncthreads();
            if (lane() < half)
                sum.merge(own[half * spacing]);
        }
        if (lane() > 0 || member() >= count)
            return;
        if (segments > 1)
            segment_sums[member() * segments + segment()] = sum;
        else
            results[member() * result_stride] = sum.result();
    }
};

// The pack at `from`, with zeros from element `valid` on.
template <bool Aligned, class T>
ANYLA_DEVICE Pack<T, per_16_bytes<T>> read_pack(const T *from, int64_t stride, int64_t valid)
{
    Pack<T, per_16_bytes<T>> pack = {};
    if (Aligned && valid >= per_16_bytes<T>)
        return *reinterpret_cast<const decltype(pack) *>(from);
#pragma unroll
    for (int w = 0; w < per_16_bytes<T>; w++)
        if (w < valid)
            pack.elements[w] = from[w * stride];
    return pack;
}

// A lane takes packs of 16 bytes even where it must read their elements singly, to keep the order.
template <class T, class Sum, bool Aligned>
__global__ __launch_bounds__(threads) void reduction_kernel(VectorTask<T> task, Teams<Sum> teams,
                                                            int64_t segment_length)
{
    constexpr int width = per_16_bytes<T>;
    const int64_t start = teams.segment() * segment_length;
    const int first = teams.lane() * width;
    const int step = teams.lanes() * width;
    const int64_t x_stride = Aligned ? 1 : task.x.row_stride;
    const int64_t y_stride = Aligned ? 1 : task.y.row_stride;
    const T *x = task.x.data + teams.member() * task.x.member_stride + (start + first) * x_stride;
    const T *y = task.y.data + teams.member() * task.y.member_stride + (start + first) * y_stride;
    int64_t left =
        teams.member() < task.count ? min(task.length - start, segment_length) - first : 0;

    Sum sum = {};
    const auto add_packs = [&](auto count, int64_t valid) {
        Pack<T, width> xs[count];
        Pack<T, width> ys[count] = {};
#pragma unroll
        for (int e = 0; e < count; e++, x += step * x_stride, y += step * y_stride, left -= step) {
            xs[e] = read_pack<Aligned>(x, x_stride, valid);
            if constexpr (Sum::has_y)
                ys[e] = read_pack<Aligned>(y, y_stride, valid);
        }
#pragma unroll
        for (int e = 0; e < count; e++)
#pragma unroll
            for (int w = 0; w < width; w++)
                sum.add(conjugate(xs[e].elements[w], Sum::has_y && task.x.conjugated),
                        conjugate(ys[e].elements[w], task.y.conjugated));
    };
#pragma unroll 1
    while (left >= (in_flight - 1) * step + width)
        add_packs(std::integral_constant<int, in_flight>{}, width);
    if (left >= step + width)
        add_packs(std::integral_constant<int, 2>{}, width);
#pragma unroll 1
    while (left > 0)
        add_packs(std::integral_constant<int, 1>{}, left);
    teams.finish(sum);
}

template <class Sum>
__global__ __launch_bounds__(threads) void merge_kernel(Teams<Sum> teams, unsigned segments)
{
    Sum sum = {};
    if (teams.member() < teams.count) {
        const Sum *const own = teams.segment_sums + teams.member() * segments + teams.lane();
        const int count = (segments + teams.lanes() - 1 - teams.lane()) >> teams.lane_bits;
#pragma unroll 8
        for (int i = 0; i < count; i++)
            sum.merge(own[i << teams.lane_bits]);
    }
    teams.finish(sum);
}

// The exponent of the largest power of two that is at most `lanes` and at most a block; or 0.
int lane_bits_within(int64_t lanes)
{
    int bits = 0;
    while ((2 << bits) <= std::min<int64_t>(lanes, threads))
        bits++;
    return bits;
}

template <class Sum, class T>
void reduce(Launcher &launch, const VectorTask<T> &task, void *workspace)
{
    static_assert(sizeof(Sum) <= bytes_per_segment);
    constexpr int width = per_16_bytes<T>;
    const int64_t packs = divide_up<int64_t>(task.length, width);
    const Strided<T> &leader = task.x.member_stride || !Sum::has_y ? task.x : task.y;
    Teams<Sum> teams = {};
    teams.count = task.count;
    teams.segment_sums = static_cast<Sum *>(workspace);
    teams.results = reinterpret_cast<typename Sum::Result *>(task.z.data);
    teams.result_stride = task.z.member_stride;
    teams.members_first = std::abs(leader.member_stride) < std::abs(leader.row_stride);
    // Up to 8 lanes make whole cache lines; more come only when each has 8 packs to pay for the
    // tree.
    int64_t lanes = std::max(std::min<int64_t>(packs / 2, 8), packs / 8);
    if (teams.members_first)
        lanes = std::min(packs / 8, threads / std::min<int64_t>(task.count, 32));
    teams.lane_bits = lane_bits_within(lanes);

    const int64_t round = (in_flight * width) << teams.lane_bits;
    const int64_t allowed =
        std::clamp<int64_t>(most_segments / task.count, 1, tuned::reduction_segments);
    const int64_t segment_length = round_up(
        std::max({divide_up(task.length, allowed), 4 * round, int64_t{shortest_segment}}), round);
    const auto segments = static_cast<unsigned>(divide_up(task.length, segment_length));
    teams.segments = segments;

    constexpr int shared_bytes = threads * sizeof(Sum);
    const bool is_aligned =
        comes_in_packs(task.x, task.count) && comes_in_packs(task.y, task.count);
    launch(is_aligned ? reduction_kernel<T, Sum, true> : reduction_kernel<T, Sum, false>,
           teams.blocks(), threads, shared_bytes, task, teams, segment_length);
    if (segments > 1) {
        teams.lane_bits = lane_bits_within(segments);
        teams.members_first = false;
        teams.segments = 1;
        launch(merge_kernel<Sum>, teams.blocks(), threads, shared_bytes, teams, segments);
    }
}

} // namespace

template <class T> void reduction(Launcher &launch, const VectorTask<T> &task, void *workspace)
{
    if (task.operation == VECTOR_DOT)
        reduce<Dot<T>>(launch, task, workspace);
    else
        reduce<Norm<T>>(launch, task, workspace);
}

template void reduction(Launcher &, const VectorTask<ANYLA_SCALAR> &, void *);

} // namespace anyla
