/* A batch of matrices with any strides, and copies between two of them. */
#ifndef ANYLA_CPU_BLAS_VIEW_H
#define ANYLA_CPU_BLAS_VIEW_H

#include "cpu/blas/elements.h"

#define copy_matrices VARIANT(copy_matrices)

/* Lines with fewer elements than this are too short to be transposed in vectors. */
enum { PIECE = 16 / ELEMENT_BYTES };

typedef struct view {
    scalar *data;
    int64_t row_stride;
    int64_t column_stride;
    int64_t member_stride;
} view;

typedef struct extent {
    int64_t rows;
    int64_t columns;
    int64_t members;
} extent;

static inline view view_of(const dense_operand *x)
{
    return (view){x->data, x->row_stride, x->column_stride, x->member_stride};
}

/* The part that starts at (row, column) of a member. */
static inline view view_at(view x, int64_t row, int64_t column, int64_t member)
{
    x.data += row * x.row_stride + column * x.column_stride + member * x.member_stride;
    return x;
}

static inline view transposed(view x)
{
    return (view){x.data, x.column_stride, x.row_stride, x.member_stride};
}

/* Whether a row's elements are nearer to each other than a column's. */
static inline bool runs_along_rows(view x)
{
    return distance(x.column_stride) < distance(x.row_stride);
}

/* Moves bits, and touches nothing but the elements. The two do not overlap. */
void copy_matrices(view to, view from, extent size);

/* A matrix whose columns are contiguous: `x` itself if they are, and otherwise a copy in `room`. */
static inline view with_whole_columns(view x, int64_t rows, int64_t columns, scalar *room)
{
    if (x.row_stride == 1 || rows == 1)
        return x;
    const view copy = {room, 1, rows, 0};
    if (x.column_stride == 0) {
        copy_matrices(copy, x, (extent){rows, 1, 1});
        return (view){room, 1, 0, 0};
    }
    copy_matrices(copy, x, (extent){rows, columns, 1});
    return copy;
}

#endif
