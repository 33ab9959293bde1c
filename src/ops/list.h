/* Lists of matrices held by pointers: the sizes of a member, and the checks of one list alone. */
#ifndef ANYLA_OPS_LIST_H
#define ANYLA_OPS_LIST_H

#include "anyla.h"

#include <stdbool.h>

typedef struct member_shape {
    int32_t rows;
    int32_t columns;
    int32_t leading; /* never the 0 that stands for "packed" */
} member_shape;

/* The elements that lie side by side: a column's, or in row-major order a row's. */
static inline int32_t list_line_length(const anyla_list *list, member_shape shape)
{
    return list->order == ANYLA_ROW_MAJOR ? shape.columns : shape.rows;
}

static inline member_shape list_shape(const anyla_list *list, int64_t member)
{
    member_shape shape = {list->member_rows ? list->member_rows[member] : list->rows,
                          list->member_columns ? list->member_columns[member] : list->columns,
                          list->member_leading ? list->member_leading[member] : list->leading};
    if (shape.leading == 0)
        shape.leading = list_line_length(list, shape);
    return shape;
}

/* The elements from a member's first to its last; 0 for an empty one. No size is negative. */
static inline int64_t list_member_span(const anyla_list *list, member_shape shape)
{
    int64_t lines = list->order == ANYLA_ROW_MAJOR ? shape.rows : shape.columns;
    int64_t length = list_line_length(list, shape);
    return lines && length ? (lines - 1) * shape.leading + length : 0;
}

/* Adds the member's number to the message of a failure, and passes `status` on. */
anyla_status list_in_member(anyla_status status, int64_t member);

/* A member as an array view. */
anyla_array list_view(const anyla_list *list, member_shape shape, void *data);

/* Checks the descriptor itself, and reads nothing that it points to. */
anyla_status list_check(const anyla_list *list, const char *name, bool output);

/* Refuses sizes that no member can have. */
anyla_status list_check_shape(const anyla_list *list, const char *name, member_shape shape);

#endif
