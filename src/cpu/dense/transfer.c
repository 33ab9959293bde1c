/* Lines that lie side by side in memory are copied a vector at a time. Lines that are contiguous
 * are transposed in registers, LANES reals of each at a time, and a last part that is too short
 * overlaps the one before. Anything else goes element by element. */
#include "cpu/dense/transfer.h"

#include "cpu/simd/transpose.h"

/* Progress is reported tile by tile. A burst of requests at the end of a line would stall until
 * most were served, and in a solve, where copying is most of the work, nothing would overlap. */
enum { TILE_WORK = 4 * LANES };

/* The lines of the group that starts at line `first`. */
INLINE void find_lines(scalar *lines[LANES], const transfer *move, int64_t first)
{
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        int64_t line = smaller(first + lane, move->count - 1);
        scalar *start =
            move->pointers ? move->pointers[line] : move->data + line * move->line_stride;
        lines[lane] = start + move->offset;
    }
}

/* The vector of reals that holds real number i of a tile. */
INLINE real_vector *tile_slot(vector *group, const int32_t *slots, int i)
{
    return (real_vector *)(group + slots[i / PARTS]) + i % PARTS;
}

static void pack_by_tiles(const transfer *move, int64_t first, vector *group, prefetcher *ahead)
{
    scalar *lines[LANES];
    find_lines(lines, move, first);
    const real *reals[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        reals[lane] = (const real *)lines[lane];
    const int32_t *slots = move->slots;
    const int64_t length = move->length;
    for (int64_t next = 0; next < length; next += TILE_ELEMENTS) {
        int64_t e = smaller(next, length - TILE_ELEMENTS);
        real_vector x[LANES];
        load_transposed(x, reals, e * PARTS);
        UNROLLED
        for (int i = 0; i < LANES; i++)
            *tile_slot(group, slots + e, i) = x[i];
        prefetch_progress(ahead, TILE_WORK);
    }
}

static void unpack_by_tiles(const transfer *move, int64_t first, vector *group, prefetcher *ahead)
{
    scalar *lines[LANES];
    find_lines(lines, move, first);
    const int32_t *slots = move->slots;
    const int64_t length = move->length;
    for (int64_t next = 0; next < length; next += TILE_ELEMENTS) {
        int64_t e = smaller(next, length - TILE_ELEMENTS);
        const real *reals[LANES];
        UNROLLED
        for (int i = 0; i < LANES; i++)
            reals[i] = (const real *)tile_slot(group, slots + e, i);
        real_vector x[LANES];
        load_transposed(x, reals, 0);
        /* Backwards, so that the last line is written after the lanes that repeat its address. */
        UNROLLED
        for (int lane = LANES - 1; lane >= 0; lane--)
            real_store((real *)(lines[lane] + e), x[lane]);
        prefetch_progress(ahead, TILE_WORK);
    }
}

static void pack_by_elements(const transfer *move, int64_t first, vector *group)
{
    scalar *lines[LANES];
    find_lines(lines, move, first);
    for (int64_t e = 0; e < move->length; e++) {
        vector *to = group + move->slots[e];
        int64_t offset = e * move->step;
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            set_lane(to, lane, lines[lane][offset]);
    }
}

static void unpack_by_elements(const transfer *move, int64_t first, const vector *group)
{
    scalar *lines[LANES];
    find_lines(lines, move, first);
    for (int64_t e = 0; e < move->length; e++) {
        const vector *from = group + move->slots[e];
        int64_t offset = e * move->step;
        UNROLLED
        for (int lane = LANES - 1; lane >= 0; lane--)
            lines[lane][offset] = get_lane(from, lane);
    }
}

static void pack_side_by_side(const transfer *move, int64_t groups)
{
    const transfer m = *move;
    for (int64_t e = 0; e < m.length; e++) {
        const scalar *from = m.data + m.offset + e * m.step;
        vector *to = m.vectors + m.slots[e];
        for (int64_t group = 0; group < groups; group++)
            to[group * m.group_stride] = load_adjacent(from + group * LANES);
    }
}

static void unpack_side_by_side(const transfer *move, int64_t groups)
{
    const transfer m = *move;
    for (int64_t e = 0; e < m.length; e++) {
        scalar *to = m.data + m.offset + e * m.step;
        const vector *from = m.vectors + m.slots[e];
        for (int64_t group = 0; group < groups; group++)
            store_adjacent(to + group * LANES, from[group * m.group_stride]);
    }
}

static int64_t groups_side_by_side(const transfer *move)
{
    return !move->pointers && move->line_stride == 1 ? move->count / LANES : 0;
}

static bool has_tiles(const transfer *move)
{
    return move->step == 1 && move->length >= TILE_ELEMENTS;
}

static void conjugate_packed(const transfer *move)
{
    for (int64_t first = 0; first < move->count; first += LANES) {
        vector *group = move->vectors + first / LANES * move->group_stride;
        for (int64_t e = 0; e < move->length; e++)
            group[move->slots[e]] = conjugate(group[move->slots[e]]);
    }
}

void pack(const transfer *move, prefetcher *ahead)
{
    int64_t groups = groups_side_by_side(move);
    if (groups > 0)
        pack_side_by_side(move, groups);
    for (int64_t first = groups * LANES; first < move->count; first += LANES) {
        vector *group = move->vectors + first / LANES * move->group_stride;
        if (has_tiles(move))
            pack_by_tiles(move, first, group, ahead);
        else
            pack_by_elements(move, first, group);
    }
    if (IS_COMPLEX && move->conjugate)
        conjugate_packed(move);
}

void unpack(const transfer *move, prefetcher *ahead)
{
    int64_t groups = groups_side_by_side(move);
    if (groups > 0)
        unpack_side_by_side(move, groups);
    for (int64_t first = groups * LANES; first < move->count; first += LANES) {
        vector *group = move->vectors + first / LANES * move->group_stride;
        if (has_tiles(move))
            unpack_by_tiles(move, first, group, ahead);
        else
            unpack_by_elements(move, first, group);
    }
}
