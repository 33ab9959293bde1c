// Fill, copy and linear combination.
//
// A block takes a stretch of one long member, or several short members whole. Each thread has all
// its loads in flight before its first store, which also lets z be x or y.
#include "cuda/dense/stage.cuh"
#include "task.cuh"

namespace anyla {
namespace {

constexpr int threads = 256;
constexpr int per_thread = 4;
constexpr int per_block = threads * per_thread;

// Lengths here are in packs.
struct Shape {
    int64_t length;
    unsigned stretches; // of a member
    Extent stretch;
    int members; // of a block
};

// Where a block's packs of one operand are.
template <class Unit> struct Window {
    Unit *start;
    int64_t member_stride;
    int64_t stride;

    template <class T>
    ANYLA_DEVICE Window(const Strided<T> &x, int64_t member, int64_t pack)
        : member_stride(x.member_stride >> (sizeof(Unit) / sizeof(T) / 2)), // by 1, 2 or 4
          stride(sizeof(Unit) > sizeof(T) ? 1 : x.row_stride)
    {
        start = reinterpret_cast<Unit *>(x.data) + member * member_stride + pack * stride;
    }
    ANYLA_DEVICE Unit &operator()(unsigned member, unsigned pack) const
    {
        return start[member * member_stride + pack * stride];
    }
};

template <class T, int Width, vector_operation operation>
__global__ __launch_bounds__(threads) void elementwise_kernel(VectorTask<T> task, Shape shape)
{
    using Unit = Pack<T, Width>;
    const int64_t first_member = int64_t{blockIdx.x / shape.stretches} * shape.members;
    const int64_t first_pack = int64_t{blockIdx.x % shape.stretches} * per_block;
    // A block has either one member or whole members, so its packs are the first `packs` items.
    const int packs = static_cast<int>(min(task.count - first_member, int64_t{shape.members}) *
                                       min(shape.length - first_pack, int64_t{per_block}));
    const Window<Unit> x(task.x, first_member, first_pack);
    const Window<Unit> y(task.y, first_member, first_pack);
    const Window<Unit> z(task.z, first_member, first_pack);
    const Factor<T> alpha(task.alpha);
    const Factor<T> beta(task.beta);
    const bool reads_x =
        operation == VECTOR_COPY || (operation == VECTOR_COMBINE && !alpha.is_zero);
    const bool reads_y = operation == VECTOR_COMBINE && !beta.is_zero;

    Unit xs[per_thread] = {};
    Unit ys[per_thread] = {};
    const auto for_each_pack = [&](auto visit) {
#pragma unroll
        for (int e = 0; e < per_thread; e++) {
            const int item = threadIdx.x + e * threads;
            const int member = shape.stretch.quotient(item);
            visit(e, item < packs, member, item - member * shape.stretch.size);
        }
    };
    for_each_pack([&](int e, bool exists, int member, int pack) {
        if (exists && reads_x)
            xs[e] = x(member, pack);
        if (exists && reads_y)
            ys[e] = y(member, pack);
    });
    for_each_pack([&](int e, bool exists, int member, int pack) {
        Unit result;
#pragma unroll
        for (int w = 0; w < Width; w++) {
            const T left = conjugate(xs[e].elements[w], task.x.conjugated);
            const T right = conjugate(ys[e].elements[w], task.y.conjugated);
            result.elements[w] = operation == VECTOR_FILL   ? alpha.value
                                 : operation == VECTOR_COPY ? left
                                                            : combine(alpha, left, beta, right);
        }
        if (exists)
            z(member, pack) = result;
    });
}

// Takes the whole packs of each member.
template <int Width, class T> void run_in_packs(Launcher &launch, const VectorTask<T> &task)
{
    const int64_t length = task.length / Width;
    const int stretch = static_cast<int>(std::min<int64_t>(length, per_block));
    const int64_t stretches = divide_up<int64_t>(length, per_block);
    const Shape shape = {length, static_cast<unsigned>(stretches), Extent::of(stretch),
                         per_block / stretch};
    launch(task.operation == VECTOR_FILL   ? elementwise_kernel<T, Width, VECTOR_FILL>
           : task.operation == VECTOR_COPY ? elementwise_kernel<T, Width, VECTOR_COPY>
                                           : elementwise_kernel<T, Width, VECTOR_COMBINE>,
           divide_up<int64_t>(task.count, shape.members) * stretches, threads, 0, task, shape);
}

} // namespace

template <class T> void elementwise(Launcher &launch, const VectorTask<T> &task)
{
    constexpr int wide = per_16_bytes<T>;
    constexpr int64_t worth_two_launches = 1 << 20;
    const int64_t loose = task.length % wide;
    if (!comes_in_packs(task.x, task.count) || !comes_in_packs(task.y, task.count) ||
        !comes_in_packs(task.z, task.count) || (loose > 0 && task.length < worth_two_launches))
        return run_in_packs<1>(launch, task);
    run_in_packs<wide>(launch, task);
    if (loose > 0) {
        VectorTask<T> rest = task;
        rest.length = loose;
        for (Strided<T> *operand : {&rest.x, &rest.y, &rest.z})
            operand->data += operand->data ? task.length - loose : 0;
        run_in_packs<1>(launch, rest);
    }
}

template void elementwise(Launcher &, const VectorTask<ANYLA_SCALAR> &);

} // namespace anyla
