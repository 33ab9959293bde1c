// Moves a block's share of a batch of small matrices between global and shared memory.
//
// Shared memory keeps the order that the operand has in global memory (column-major, row-major or
// interleaved), padded against bank conflicts. So the copy is coalesced, 16 bytes wide wherever the
// strides and the alignment allow, and the arithmetic sees nothing of the layout but three pitches.
#pragma once

#include "copy.cuh"

#include <algorithm>
#include <cstdlib>

namespace anyla {

// Divides numbers below 2^16 by a multiplication.
struct Extent {
    int size;
    unsigned magic;

    static Extent of(int size) { return {size, 0x80000000U / size + 1}; }
    ANYLA_DEVICE int quotient(int x) const { return __umulhi(2 * x, magic); }
};

// A share that is evenly spaced runs, in both memories.
struct Runs {
    bool wide; // the unit is 16 bytes, not an element
    int units; // in all; zero if the share is not of this form
    Extent run;
    int shared_gap; // units between runs
    int global_gap;
};

struct Stage {
    int offset; // in shared memory, bytes
    int member_pitch;
    int row_pitch;
    int column_pitch;
    int members;
    int columns;
    Runs runs;
    // The order of the elements: a member's are `matrix`, in lines of `line`.
    bool members_first;
    bool rows_first;
    Extent matrix;
    Extent line;
    Extent block;

    // Whether every row is whole 16-byte units.
    template <class T> bool has_packed_rows() const
    {
        return column_pitch == 1 && (columns | row_pitch | member_pitch) % per_16_bytes<T> == 0;
    }
    template <class T> ANYLA_DEVICE Tile<T> tile(int member, bool conjugated = false) const
    {
        return {shared_memory<T>(offset), member * member_pitch, row_pitch, column_pitch,
                conjugated};
    }
};

// The members and columns of an operand that one block takes.
struct Share {
    int64_t first_member;
    int members;
    int64_t first_column;
    int columns;

    ANYLA_DEVICE Share with_columns(int count) const { return {first_member, members, 0, count}; }
};

// Gives each thread every blockDim.x-th of `count` items. place(item) returns a Pair; null ones are
// left out. Four at a time, so that the loads of a store overlap.
template <Direction direction, class Place> ANYLA_DEVICE void move_items(int count, Place place)
{
    constexpr int together = 4;
    const int threads = blockDim.x;
    int item = threadIdx.x;
#pragma unroll 1
    for (; item + (together - 1) * threads < count; item += together * threads) {
        decltype(place(0)) pairs[together];
#pragma unroll
        for (int e = 0; e < together; e++)
            pairs[e] = place(item + e * threads);
        move_pairs<direction>(pairs);
    }
#pragma unroll 1
    for (; item < count; item += threads) {
        const decltype(place(0)) pairs[1] = {place(item)};
        move_pairs<direction>(pairs);
    }
}

template <Direction direction, class Unit>
ANYLA_DEVICE void move_runs(const Stage &stage, void *start)
{
    const Runs &runs = stage.runs;
    Unit *const shared = shared_memory<Unit>(stage.offset);
    Unit *const global = static_cast<Unit *>(start);
    move_items<direction>(runs.units, [&](int unit) {
        const int run = runs.run.quotient(unit);
        return Pair<Unit>{global + (unit + run * runs.global_gap),
                          shared + (unit + run * runs.shared_gap), true};
    });
}

template <Direction direction, class T>
ANYLA_DEVICE void move_share(const Stage &stage, const Batch<T> &batch, Share share)
{
    const Runs &runs = stage.runs;
    if (runs.units > 0 && share.members == stage.members && share.columns == stage.columns) {
        T *const start =
            &batch.view(0, share.first_column) + share.first_member * batch.member_stride;
        if (direction == Direction::in && stage.members_first)
            return runs.wide || sizeof(T) == 16
                       ? move_runs<Direction::in_ahead, uint4>(stage, start)
                       : move_runs<Direction::in_ahead, T>(stage, start);
        return runs.wide || sizeof(T) == 16 ? move_runs<direction, uint4>(stage, start)
                                            : move_runs<direction, T>(stage, start);
    }
    const int members = stage.members_first ? stage.members : share.members;
    move_items<direction>(members * stage.matrix.size, [&](int item) {
        const Extent fastest = stage.members_first ? stage.block : stage.matrix;
        const int slow = fastest.quotient(item);
        const int fast = item - slow * fastest.size;
        const int member = stage.members_first ? fast : slow;
        const int entry = stage.members_first ? slow : fast;
        const int line = stage.line.quotient(entry);
        const int along = entry - line * stage.line.size;
        const int i = stage.rows_first ? along : line;
        const int j = stage.rows_first ? line : along;
        const Matrix<T> matrix = batch[share.first_member + min(member, share.members - 1)];
        return Pair<T>{&matrix(i, share.first_column + j), &stage.tile<T>(member)(i, j),
                       member < share.members && j < share.columns};
    });
}

// Starts the copy into shared memory, as stored, unconjugated; await_copies ends it.
template <class T>
ANYLA_DEVICE void start_load(const Stage &stage, const Batch<T> &batch, Share share)
{
    move_share<Direction::in>(stage, batch, share);
}

template <class T>
ANYLA_DEVICE void store_share(const Stage &stage, const Batch<T> &batch, Share share)
{
    move_share<Direction::out>(stage, batch, share);
}

// What the neighbouring lanes that share a member take.
enum class Spread { rows, columns };

// Plans the stages of one kernel launch, on the host.
class StagePlanner {
  public:
    // A block takes `members` members, and `lanes` neighbours share each.
    StagePlanner(int members, int lanes) : members_(members), lanes_(lanes) {}

    // The stage starts at offset 0. An absent batch gets a plain column-major one.
    template <class T> Stage plan(const Batch<T> &batch, int rows, int columns, Spread spread) const
    {
        constexpr int unit = per_16_bytes<T>;
        const Matrix<T> &view = batch.view;
        Stage stage = {};
        stage.members = members_;
        stage.columns = columns;
        stage.rows_first = columns == 1 || (rows > 1 && view.rows_are_closer());
        const int line = stage.rows_first ? rows : columns;
        const int size = rows * columns;
        const int64_t along = stage.rows_first ? view.row_stride : view.column_stride;
        const int64_t across = line == size       ? line * along
                               : stage.rows_first ? view.column_stride
                                                  : view.row_stride;
        const int64_t member_stride = batch.member_stride;
        stage.members_first = member_stride != 0 && std::abs(member_stride) < std::abs(along);
        stage.matrix = Extent::of(size);
        stage.line = Extent::of(line);
        stage.block = Extent::of(members_);

        const bool lanes_take_lines = stage.rows_first != (spread == Spread::rows);
        int along_pitch = 1;
        int across_pitch = line;
        Run run = {};
        if (stage.members_first) {
            stage.member_pitch = 1;
            along_pitch = padded(members_, unit, unit);
            across_pitch = line * along_pitch;
            const bool pads_lines =
                lanes_take_lines && line < size && crowds(across_pitch * sizeof(T), 512);
            across_pitch += pads_lines;
            run = {members_, along_pitch, along,
                   member_stride == 1 && across == line * along && !pads_lines};
        } else if (lanes_take_lines && crowds(line * sizeof(T), 256)) {
            across_pitch = padded(line, unit, unit);
            stage.member_pitch = size / line * across_pitch;
            run = {line, across_pitch, across, along == 1 && member_stride == size / line * across};
        } else if (size % unit == 0) {
            stage.member_pitch =
                padded(size, unit, lanes_take_lines ? unit : std::max(unit, lanes_));
            run = {size, stage.member_pitch, member_stride, along == 1 && across == line};
        } else {
            stage.member_pitch = size;
            const int all = members_ * size;
            run = {all, all, all, along == 1 && across == line && member_stride == size};
        }
        stage.row_pitch = stage.rows_first ? along_pitch : across_pitch;
        stage.column_pitch = stage.rows_first ? across_pitch : along_pitch;

        const auto address = reinterpret_cast<uintptr_t>(view.base) + view.offset * sizeof(T);
        const int count = members_ * size / run.length;
        const bool wide = address % 16 == 0 && run.length % unit == 0 && run.stride % unit == 0 &&
                          members_ * member_stride % unit == 0;
        const int each = wide ? unit : 1;
        if (run.fits && view.base && std::abs(run.stride) < INT32_MAX / count)
            stage.runs = {wide, members_ * size / each, Extent::of(run.length / each),
                          (run.pitch - run.length) / each,
                          static_cast<int>(run.stride - run.length) / each};
        return stage;
    }

    template <class T> static size_t bytes(const Stage &stage)
    {
        const int line_pitch = stage.rows_first ? stage.column_pitch : stage.row_pitch;
        return sizeof(T) * (stage.members_first ? stage.matrix.size / stage.line.size * line_pitch
                                                : stage.members * stage.member_pitch);
    }

  private:
    struct Run { // in elements
        int length;
        int pitch;
        int64_t stride;
        bool fits; // the global strides make such runs
    };

    // An odd multiple of `step`. Lengths that are no multiple of 16 bytes spread as they are.
    static int padded(int length, int unit, int step)
    {
        return length % unit == 0 && step < 8 * unit ? (divide_up(length, step) | 1) * step
                                                     : length;
    }

    // Whether a member's lanes, when they are `bytes` apart, meet in the banks more than twice (for
    // a `limit` of 256) or four times (512).
    bool crowds(size_t bytes, size_t limit) const
    {
        const size_t alignment = std::min<size_t>(bytes & -bytes, 128);
        return alignment > 16 && lanes_ * alignment > limit;
    }

    int members_;
    int lanes_;
};

} // namespace anyla
