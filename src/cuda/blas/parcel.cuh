// Moves a block's members of one operand between global and shared memory.
//
// They form a box of members, rows and columns. Shared memory keeps its axes in the order of their
// global strides, so any layout is coalesced, and holds a repeated axis once. Axes that continue
// each other are joined. A box that is then a single run moves 16 bytes at a time from any address,
// since its copy starts equally far from a 16-byte boundary: that serves packed odd sizes.
#pragma once

#include "cuda/dense/stage.cuh"
#include "task.cuh"
#include "tuning.cuh"

#include <array>

namespace anyla {

template <class T> struct Parcel {
    T *data;
    int64_t block_stride;
    int offset; // in shared memory, bytes
    int bytes;
    int member_pitch;
    int row_pitch;
    int column_pitch;
    bool conjugated;

    // The walk is in units: 16 bytes if it is wide, and otherwise elements. The gaps are what the
    // end of a line, and of a plane, adds to the usual step; the global ones are in bytes.
    bool is_wide;
    bool is_one_run;
    int elements;
    Extent line;
    Extent plane;
    int shared_line_gap;
    int shared_plane_gap;
    int64_t step;
    int64_t line_gap;
    int64_t plane_gap;

    ANYLA_DEVICE T *start() const { return data + blockIdx.x * block_stride; }
    ANYLA_DEVICE int skew() const
    {
        return is_wide ? reinterpret_cast<uintptr_t>(start()) % 16 / sizeof(T) : 0;
    }
    ANYLA_DEVICE Tile<T> tile(int member) const
    {
        return {shared_memory<T>(offset), skew() + member * member_pitch, row_pitch, column_pitch,
                conjugated};
    }

    template <Direction direction, class Unit>
    ANYLA_DEVICE void walk(T *global, T *shared, int units) const
    {
        if (is_one_run)
            return move_items<direction>(units, [&](int unit) {
                return Pair<Unit>{reinterpret_cast<Unit *>(global) + unit,
                                  reinterpret_cast<Unit *>(shared) + unit, true};
            });
        walk_with_gaps<direction, Unit>(global, shared, units);
    }

    template <Direction direction, class Unit>
    ANYLA_DEVICE void walk_with_gaps(T *global, T *shared, int units) const
    {
        move_items<direction>(units, [&](int unit) {
            const unsigned lines = line.quotient(unit);
            const unsigned planes = plane.quotient(unit);
            const int64_t far = unsigned(unit) * step + lines * line_gap + planes * plane_gap;
            const int near = unit + lines * shared_line_gap + planes * shared_plane_gap;
            return Pair<Unit>{reinterpret_cast<Unit *>(reinterpret_cast<char *>(global) + far),
                              reinterpret_cast<Unit *>(shared) + near, true};
        });
    }

    // Copies inwards are only started; await_copies ends them.
    template <Direction direction> ANYLA_DEVICE void move() const
    {
        constexpr unsigned unit = per_16_bytes<T>;
        T *const global = start();
        T *const shared = shared_memory<T>(offset) + skew();
        if (!is_wide)
            return walk_with_gaps<direction, T>(global, shared, elements);
        const int head = (unit - skew()) % unit;
        const int units = (elements - head) / unit;
        walk<direction, uint4>(global + head, shared + head, units);
        const int loose = int(threadIdx.x) < head ? threadIdx.x : threadIdx.x + units * unit;
        if (unit > 1 && loose < elements)
            move_pairs<direction, T, 1>({{global + loose, shared + loose, true}});
    }
};

struct Axis {
    int size;
    int64_t stride;
    int *pitch;
};

// Gives a parcel its pitches and size, and returns the axes that remain after joining, followed by
// ones of size 1. A pitch that would crowd the banks becomes an odd number of 16-byte units; lines
// are padded less readily than members, since short ones would grow by half, and large members not
// at all, since a warp hardly spans two.
template <class T> std::array<Axis, 3> lay_out(Parcel<T> &parcel, std::array<Axis, 3> axes)
{
    const auto order = [](Axis x) {
        return x.size > 1 && x.stride ? std::abs(x.stride) : INT64_MAX;
    };
    for (int i : {0, 1, 0})
        if (order(axes[i + 1]) < order(axes[i]))
            std::swap(axes[i], axes[i + 1]);
    std::array<Axis, 3> joined;
    joined.fill({1, 1, &parcel.elements});
    int count = 0;
    int span = 1;
    for (const Axis &axis : axes) {
        if (order(axis) == INT64_MAX)
            break;
        const int bytes = span * sizeof(T);
        const bool is_padded =
            axis.pitch == &parcel.member_pitch
                ? bytes % 32 == 0 && bytes <= 1024
                : bytes % tuned::gemm_padded_line_bytes == 0 &&
                      (!std::is_same_v<T, double> || bytes >= tuned::gemm_padded_double_from);
        *axis.pitch = span + (is_padded ? per_16_bytes<T> : 0);
        span = *axis.pitch * axis.size;
        if (count > 0 && !is_padded &&
            axis.stride == joined[count - 1].size * joined[count - 1].stride)
            joined[count - 1].size *= axis.size;
        else
            joined[count++] = axis;
    }
    parcel.elements = joined[0].size * joined[1].size * joined[2].size;
    parcel.bytes = round_up<int>(span * sizeof(T), 16) + 16; // with room for the skew
    return joined;
}

// The parcel of `members` members, at offset 0, where blocks start `spacing` members apart.
template <class T>
Parcel<T> make_parcel(const Strided<T> &x, int members, int spacing, int rows, int columns)
{
    Parcel<T> parcel = {};
    parcel.data = x.data;
    parcel.block_stride = spacing * x.member_stride;
    parcel.conjugated = x.conjugated;
    const auto [first, second, third] =
        lay_out(parcel, {Axis{rows, x.row_stride, &parcel.row_pitch},
                         Axis{columns, x.column_stride, &parcel.column_pitch},
                         Axis{members, x.member_stride, &parcel.member_pitch}});

    constexpr int wide = per_16_bytes<T>;
    const bool is_aligned = reinterpret_cast<uintptr_t>(x.data) % 16 == 0 &&
                            parcel.block_stride % wide == 0 && first.size % wide == 0 &&
                            second.stride % wide == 0 &&
                            (third.size == 1 || third.stride % wide == 0);
    parcel.is_one_run = second.size == 1;
    parcel.is_wide = first.stride == 1 && first.size >= wide && (parcel.is_one_run || is_aligned);
    const int unit = parcel.is_wide ? wide : 1;
    const int line = divide_up(first.size, unit);
    constexpr int64_t size = sizeof(T);
    parcel.line = Extent::of(line);
    parcel.plane = Extent::of(line * second.size);
    parcel.step = first.stride * unit * size;
    parcel.line_gap = (second.stride - first.size * first.stride) * size;
    parcel.plane_gap = (third.stride - second.size * second.stride) * size;
    parcel.shared_line_gap = (*second.pitch - first.size) / unit;
    parcel.shared_plane_gap = (*third.pitch - second.size * *second.pitch) / unit;
    return parcel;
}

} // namespace anyla
