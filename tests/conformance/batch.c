#include "batch.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ELEMENTS_WORTH_THREADS = 8192, LARGE_MEMBER_ELEMENTS = 200 * 200 };

static void *or_exit(void *memory)
{
    if (!memory) {
        printf("FAIL: the suite itself ran out of host memory\n");
        exit(1);
    }
    return memory;
}

void *must_allocate(int64_t count, int64_t size)
{
    return or_exit(calloc((size_t)larger(count, 1), (size_t)size));
}

batch batch_create(int32_t type, extent axes, int rank, int64_t rows, int64_t columns)
{
    int64_t count = extent_count(axes);
    entry *values = or_exit(malloc((size_t)larger(count * rows * columns, 1) * sizeof(entry)));
    return (batch){type, axes, rank, count, rows, columns, values};
}

void batch_destroy(batch *stack)
{
    free(stack->values);
    *stack = (batch){0};
}

matrix batch_member(const batch *stack, int64_t member)
{
    return (matrix){.values = stack->values + member * stack->rows * stack->columns,
                    .rows = stack->rows,
                    .columns = stack->columns,
                    .row_stride = 1,
                    .column_stride = stack->rows,
                    .is_complex = type_is_complex(stack->type)};
}

int64_t extent_count(extent axes)
{
    int64_t count = 1;
    for (int axis = 0; axis < axes.rank; axis++)
        count *= axes.lengths[axis];
    return count;
}

int64_t extent_source(extent own, extent whole, int64_t member)
{
    int64_t source = 0;
    int64_t step = 1;
    for (int back = 1; back <= own.rank; back++) {
        int64_t length = whole.lengths[whole.rank - back];
        if (own.lengths[own.rank - back] != 1) {
            source += member % length * step;
            step *= length;
        }
        member /= length;
    }
    return source;
}

matrix matrix_transposed(matrix a, bool conjugate)
{
    matrix result = a;
    result.rows = a.columns;
    result.columns = a.rows;
    result.row_stride = a.column_stride;
    result.column_stride = a.row_stride;
    result.conjugate = a.conjugate != conjugate;
    if (a.part == PART_LOWER || a.part == PART_UPPER)
        result.part = a.part == PART_LOWER ? PART_UPPER : PART_LOWER;
    return result;
}

void for_ranges(int64_t length, int64_t elements, range_body *body, void *state)
{
    if (length < 2 || elements < ELEMENTS_WORTH_THREADS || omp_get_level() > 0) {
        body(state, 0, length);
        return;
    }
    int64_t ranges = smaller(length, 2 * (int64_t)omp_get_max_threads());
#pragma omp parallel for schedule(dynamic)
    for (int64_t range = 0; range < ranges; range++)
        body(state, length * range / ranges, length * (range + 1) / ranges);
}

void for_members(int64_t count, int64_t member_elements, range_body *body, void *state)
{
    if (count < 4 && member_elements >= LARGE_MEMBER_ELEMENTS)
        body(state, 0, count);
    else
        for_ranges(count, count * member_elements, body, state);
}
