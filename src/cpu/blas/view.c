/* Contiguous lines are copied a vector at a time. Lines that run the other way are transposed in
 * pieces of 16 bytes: the loads put a piece from each of several lines into one vector, which
 * leaves only shuffles within pieces, the cheap kind. Anything else goes element by element. */
#include "cpu/blas/view.h"

#include "cpu/prefetch.h"
#include "cpu/simd/transpose.h"

enum {
    /* The hardware does not foresee short lines that lie far apart. */
    FAR_BYTES = 1024,
    LINES_AHEAD = 8,
};

static void copy_lines(view to, view from, int64_t rows, int64_t columns)
{
    const int64_t whole = (rows - 1) / WIDTH * WIDTH;
    const portion last = first_elements(rows - whole);
    const bool far = distance(from.column_stride) * ELEMENT_BYTES >= FAR_BYTES;
    const uintptr_t ahead = far ? (uintptr_t)from.column_stride * LINES_AHEAD * ELEMENT_BYTES : 0;
    for (int64_t j = 0; j < columns; j++) {
        const scalar *source = from.data + j * from.column_stride;
        scalar *target = to.data + j * to.column_stride;
        for (int64_t i = 0; i < whole; i += WIDTH) {
            prefetch_line((uintptr_t)(source + i) + ahead);
            store_whole(target + i, load_whole(source + i));
        }
        prefetch_line((uintptr_t)(source + whole) + ahead);
        prefetch_line((uintptr_t)(source + rows - 1) + ahead);
        store_portion(target + whole, load_portion(source + whole, last), last);
    }
}

/* Piece p is from lines[p * PIECE] + offset. */
INLINE real_vector load_pieces(const scalar *const *lines, int64_t offset)
{
#if defined(SIMD_AVX512)
    __m512 x = _mm512_castps128_ps512(_mm_loadu_ps((const void *)(lines[0] + offset)));
    x = _mm512_insertf32x4(x, _mm_loadu_ps((const void *)(lines[PIECE] + offset)), 1);
    x = _mm512_insertf32x4(x, _mm_loadu_ps((const void *)(lines[2 * PIECE] + offset)), 2);
    return (real_vector)_mm512_insertf32x4(
        x, _mm_loadu_ps((const void *)(lines[3 * PIECE] + offset)), 3);
#elif VECTOR_BYTES == 32
    return load_halves((const real *)(lines[0] + offset), (const real *)(lines[PIECE] + offset));
#else
    return load_whole(lines[0] + offset);
#endif
}

#define ZIP_PAIRS(lane, high) ((lane) / 2 % 2 * LANES + (lane) / 4 * 4 + (lane) % 2 + 2 * (high))

INLINE void transpose_pieces(real_vector x[PIECE])
{
#if !IS_COMPLEX
    transpose_in_blocks(x);
#elif REAL_BYTES == 4
    const real_vector low = SHUFFLE(x[0], x[1], ZIP_PAIRS, 0);
    x[1] = SHUFFLE(x[0], x[1], ZIP_PAIRS, 1);
    x[0] = low;
#else
    (void)x;
#endif
}

/* A last piece that would be too short overlaps the one before. */
static void copy_transposing(view to, view from, int64_t rows, int64_t columns)
{
    for (int64_t i = 0; i < rows; i += WIDTH) {
        const int64_t count = smaller(WIDTH, rows - i);
        const portion part = first_elements(count);
        const scalar *lines[WIDTH];
        UNROLLED
        for (int line = 0; line < WIDTH; line++)
            lines[line] = from.data + (i + (line < count ? line : 0)) * from.row_stride;
        for (int64_t next = 0; next < columns; next += PIECE) {
            const int64_t j = smaller(next, columns - PIECE);
            real_vector x[PIECE];
            UNROLLED
            for (int line = 0; line < PIECE; line++)
                x[line] = load_pieces(lines + line, j);
            transpose_pieces(x);
            UNROLLED
            for (int e = 0; e < PIECE; e++)
                store_portion(to.data + i + (j + e) * to.column_stride, x[e], part);
        }
    }
}

static void copy_elements(view to, view from, int64_t rows, int64_t columns)
{
    if (rows < 4 && columns > rows) {
        copy_elements(transposed(to), transposed(from), columns, rows);
        return;
    }
    for (int64_t j = 0; j < columns; j++) {
        const scalar *source = from.data + j * from.column_stride;
        scalar *target = to.data + j * to.column_stride;
        for (int64_t i = 0; i < rows; i++)
            memcpy(target + i * to.row_stride, source + i * from.row_stride, sizeof(scalar));
    }
}

void copy_matrices(view to, view from, extent size)
{
    if (size.rows == 1 || (size.columns > 1 && runs_along_rows(to))) {
        to = transposed(to);
        from = transposed(from);
        size = (extent){size.columns, size.rows, size.members};
    }
    if (size.columns == 1) {
        to.column_stride = to.member_stride;
        from.column_stride = from.member_stride;
    }
    if (to.member_stride == size.rows * to.row_stride &&
        from.member_stride == size.rows * from.row_stride)
        size = (extent){size.rows * size.members, size.columns, 1};
    else if (to.member_stride == size.columns * to.column_stride &&
             from.member_stride == size.columns * from.column_stride)
        size = (extent){size.rows, size.columns * size.members, 1};

    for (int64_t member = 0; member < size.members; member++) {
        const view target = view_at(to, 0, 0, member);
        const view source = view_at(from, 0, 0, member);
        if (to.row_stride == 1 && from.row_stride == 1)
            copy_lines(target, source, size.rows, size.columns);
        else if (to.row_stride == 1 && from.column_stride == 1 && size.columns >= PIECE)
            copy_transposing(target, source, size.rows, size.columns);
        else
            copy_elements(target, source, size.rows, size.columns);
    }
}
