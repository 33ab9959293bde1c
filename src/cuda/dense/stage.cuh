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

// Three nested axes, the closest first. A thread keeps its place on the first two and steps along
// the third, which `ways` sets of threads share when the first two cannot occupy the block.
struct Walk {
    int extent[3];
    int pitch[3];
    int64_t stride[3];
    unsigned magic[2]; // for dividing by extent[0] and extent[1]
    int ways;
};

struct Stage {
    int offset; // in shared memory, bytes
    int member_pitch;
    int row_pitch;
    int column_pitch;
    int member_axis; // 0 or 2
    int column_axis;
    bool has_wide_walk;
    Walk elements;
    Walk wide; // in 16-byte units; for blocks whose share is whole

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
};

// Calls line(i0, i1, first i2) for each of this thread's places.
template <class Line> ANYLA_DEVICE void walk_places(const Walk &walk, Line line)
{
    const int places = walk.extent[0] * walk.extent[1] * walk.ways;
#pragma unroll 1
    for (int place = threadIdx.x; place < places; place += blockDim.x) {
        const int rest = __umulhi(2 * place, walk.magic[0]);
        const int i2 = __umulhi(2 * rest, walk.magic[1]);
        line(place - rest * walk.extent[0], rest - i2 * walk.extent[1], i2);
    }
}

template <class Unit, class Move>
ANYLA_DEVICE void move_line(const Walk &walk, Unit *global, Unit *shared, int i0, int i1, int i2,
                            int end, Move move)
{
    global += i0 * walk.stride[0] + i1 * walk.stride[1] + i2 * walk.stride[2];
    shared += i0 * walk.pitch[0] + i1 * walk.pitch[1] + i2 * walk.pitch[2];
#pragma unroll 4
    for (; i2 < end; i2 += walk.ways) {
        move(*global, *shared);
        global += walk.ways * walk.stride[2];
        shared += walk.ways * walk.pitch[2];
    }
}

// Calls move(global, shared) on every element, or 16 bytes of elements, of the share.
template <Part part, class T, class Move>
ANYLA_DEVICE void move_share(const Stage &stage, const Batch<T> &batch, Share share, Move move)
{
    const Walk &walk = stage.elements;
    int end[3];
    bool whole = true;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        end[axis] = axis == stage.member_axis   ? share.members
                    : axis == stage.column_axis ? share.columns
                                                : walk.extent[axis];
        whole = whole && end[axis] == walk.extent[axis];
    }
    T *const shared = shared_memory<T>(stage.offset);
    T *const global = &batch[share.first_member](0, share.first_column);
    if (part == Part::whole && whole && stage.has_wide_walk) {
        walk_places(stage.wide, [&](int i0, int i1, int i2) {
            move_line(stage.wide, reinterpret_cast<uint4 *>(global),
                      reinterpret_cast<uint4 *>(shared), i0, i1, i2, stage.wide.extent[2], move);
        });
        return;
    }
    walk_places(walk, [&](int i0, int i1, int i2) {
        int stop = i0 < end[0] && i1 < end[1] ? end[2] : 0;
        if (part == Part::lower && stage.member_axis == 2)
            stop = (stage.column_axis == 1 ? i0 >= i1 : i1 >= i0) ? stop : 0;
        else if (part == Part::lower && stage.column_axis == 2)
            stop = min(stop, i1 + 1);
        else if (part == Part::lower)
            i2 += i1;
        if (!batch.pointers) {
            move_line(walk, global, shared, i0, i1, i2, stop, move);
            return;
        }
        const int64_t within = batch.view.from(0, share.first_column).offset +
                               i0 * walk.stride[0] + i1 * walk.stride[1];
        for (; i2 < stop; i2 += walk.ways)
            move(batch.pointers[share.first_member + i2][within],
                 shared[i0 * walk.pitch[0] + i1 * walk.pitch[1] + i2 * walk.pitch[2]]);
    });
}

// Starts the copy into shared memory, as stored, unconjugated; await_copies ends it.
template <class T>
ANYLA_DEVICE void start_load(const Stage &stage, const Batch<T> &batch, Share share)
{
    move_share<Part::whole>(stage, batch, share,
                            [](const auto &global, auto &shared) { start_copy(&shared, &global); });
}

template <Part part = Part::whole, class T>
ANYLA_DEVICE void store_share(const Stage &stage, const Batch<T> &batch, Share share)
{
    move_share<part>(stage, batch, share, [](auto &global, const auto &shared) { global = shared; });
}

// Plans the stages of one kernel launch, on the host.
class StagePlanner {
  public:
    // A block has `threads` threads and takes `members` members; `lanes` neighbours share each.
    StagePlanner(int threads, int members, int lanes)
        : threads_(threads), members_(members), lanes_(lanes)
    {
    }

    // The stage starts at offset 0. An absent batch gets a plain column-major one.
    template <class T> Stage plan(const Batch<T> &batch, int rows, int columns) const
    {
        const Matrix<T> &view = batch.view;
        const bool rows_first = columns == 1 || (rows > 1 && view.rows_are_closer());
        const int64_t closest = std::abs(rows_first ? view.row_stride : view.column_stride);
        const bool members_first =
            !batch.pointers && batch.member_stride != 0 && std::abs(batch.member_stride) < closest;
        Stage stage = {};
        stage.member_axis = members_first ? 0 : 2;
        const int row_axis = members_first + !rows_first;
        stage.column_axis = members_first + rows_first;

        Walk &walk = stage.elements;
        walk.extent[stage.member_axis] = members_;
        walk.extent[row_axis] = rows;
        walk.extent[stage.column_axis] = columns;
        walk.stride[stage.member_axis] = batch.member_stride;
        walk.stride[row_axis] = view.row_stride;
        walk.stride[stage.column_axis] = columns > 1 ? view.column_stride : rows * view.row_stride;
        if (members_first && columns == 1)
            walk.stride[stage.column_axis] = 0;
        pad(walk, per_16_bytes<T>, members_first);
        finish(walk);
        stage.member_pitch = walk.pitch[stage.member_axis];
        stage.row_pitch = walk.pitch[row_axis];
        stage.column_pitch = walk.pitch[stage.column_axis];

        const auto address = reinterpret_cast<uintptr_t>(view.base) + view.offset * sizeof(T);
        stage.has_wide_walk = !batch.pointers && address % 16 == 0 &&
                              members_ * batch.member_stride % per_16_bytes<T> == 0 &&
                              widen(walk, per_16_bytes<T>, stage.wide);
        return stage;
    }

    template <class T> static size_t bytes(const Stage &stage)
    {
        return sizeof(T) * stage.elements.extent[2] * stage.elements.pitch[2];
    }

  private:
    // Lines whose length is no multiple of 16 bytes spread over the banks as they are.
    void pad(Walk &walk, int width, bool members_first) const
    {
        const auto odd_multiple = [](int least, int unit) {
            return (divide_up(least, unit) | 1) * unit;
        };
        const bool padded = walk.extent[0] % width == 0;
        walk.pitch[0] = 1;
        walk.pitch[1] = padded ? odd_multiple(walk.extent[0], width) : walk.extent[0];
        walk.pitch[2] = walk.pitch[1] * walk.extent[1];
        if (padded && !members_first && lanes_ < 8 * width)
            walk.pitch[2] = odd_multiple(walk.pitch[2], std::max(lanes_, width));
    }

    void finish(Walk &walk) const
    {
        for (int axis = 0; axis < 2; axis++)
            walk.magic[axis] = 0x80000000U / walk.extent[axis] + 1;
        walk.ways = std::max(1, threads_ / (walk.extent[0] * walk.extent[1]));
    }

    bool widen(const Walk &walk, int width, Walk &wide) const
    {
        if (walk.stride[0] != 1)
            return false;
        const int plane = walk.extent[0] * walk.extent[1];
        const bool one_run = walk.pitch[2] == plane && walk.stride[1] == walk.extent[0] &&
                             walk.stride[2] == plane && plane * walk.extent[2] % width == 0;
        if (one_run) {
            wide = {{1, 1, plane * walk.extent[2] / width}, {0, 0, 1}, {0, 0, 1}, {}, 0};
        } else if (walk.extent[0] % width == 0 && walk.stride[1] % width == 0 &&
                   walk.stride[2] % width == 0) {
            wide = {{walk.extent[0] / width, walk.extent[1], walk.extent[2]},
                    {1, walk.pitch[1] / width, walk.pitch[2] / width},
                    {1, walk.stride[1] / width, walk.stride[2] / width},
                    {},
                    0};
        } else {
            return false;
        }
        finish(wide);
        return true;
    }

    int threads_;
    int members_;
    int lanes_;
};

} // namespace anyla
