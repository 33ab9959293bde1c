#include "ops/list.h"

#include "core/error.h"
#include "core/view.h"

#include <inttypes.h>
#include <stddef.h>

_Static_assert(sizeof(anyla_list) == 96 + 4 * sizeof(void *), "the layout of a list is frozen");

anyla_list anyla_list_make(const void *pointers, int32_t element, int64_t count, int32_t rows,
                           int32_t columns, int32_t leading, anyla_order order)
{
    return (anyla_list){.pointers = pointers,
                        .count = count,
                        .type = element & ~ANYLA_ELEMENT_CONST,
                        .flags = element & ANYLA_ELEMENT_CONST ? ANYLA_READ_ONLY : 0,
                        .order = (int32_t)order,
                        .rows = rows,
                        .columns = columns,
                        .leading = leading};
}

anyla_list anyla_list_mixed(const void *pointers, int32_t element, int64_t count,
                            const int32_t *rows, const int32_t *columns, anyla_order order)
{
    anyla_list list = anyla_list_make((void *)pointers, element, count, 1, 1, 0, order);
    list.member_rows = rows;
    list.member_columns = columns;
    return list;
}

anyla_array list_view(const anyla_list *list, member_shape shape, void *data)
{
    bool by_rows = list->order == ANYLA_ROW_MAJOR;
    return (anyla_array){.data = data,
                         .type = list->type,
                         .rank = 2,
                         .flags = list->flags,
                         .shape = {shape.rows, shape.columns},
                         .strides = {by_rows ? shape.leading : 1, by_rows ? 1 : shape.leading}};
}

anyla_status list_check(const anyla_list *list, const char *name, bool output)
{
    for (size_t i = 0; i < sizeof list->reserved / sizeof *list->reserved; i++)
        if (list->reserved[i])
            return fail(ANYLA_ERROR_ARGUMENT,
                        "the reserved words of '%s' are not zero; zero the whole list before "
                        "filling it in, or make it with anyla_pointers",
                        name);
    /* The type and flags obey the rules of a view. */
    anyla_array empty = list_view(list, (member_shape){0, 0, 0}, NULL);
    byte_range range;
    TRY(view_check(&empty, name, output, &range));
    if (list->order != ANYLA_COLUMN_MAJOR && list->order != ANYLA_ROW_MAJOR)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' has the order %d; a list is ANYLA_COLUMN_MAJOR or ANYLA_ROW_MAJOR", name,
                    list->order);
    if (list->count < 0 || list->count > INT32_MAX)
        return fail(ANYLA_ERROR_ARGUMENT, "'%s' has the count %" PRId64 "; a list holds 0 to %d",
                    name, list->count, INT32_MAX);
    if (list->count > 0 && !list->pointers)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "the table of pointers of '%s' is null, but its count is %" PRId64, name,
                    list->count);
    if ((uintptr_t)list->pointers % sizeof(void *) ||
        ((uintptr_t)list->member_rows | (uintptr_t)list->member_columns |
         (uintptr_t)list->member_leading) %
            sizeof(int32_t))
        return fail(ANYLA_ERROR_ARGUMENT, "a table of pointers or sizes of '%s' is misaligned",
                    name);
    return ANYLA_OK;
}

anyla_status list_check_shape(const anyla_list *list, const char *name, member_shape shape)
{
    if (shape.rows < 0 || shape.columns < 0)
        return fail(ANYLA_ERROR_ARGUMENT, "'%s' is %d x %d; no size may be negative", name,
                    shape.rows, shape.columns);
    if (shape.leading < list_line_length(list, shape))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' is %d x %d with a leading dimension of %d; give at least %d, or 0 for "
                    "no padding",
                    name, shape.rows, shape.columns, shape.leading, list_line_length(list, shape));
    if (list_member_span(list, shape) > VIEW_MAX_BYTES / 16)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' is %d x %d with a leading dimension of %d, which is too large: its size "
                    "overflows the address space",
                    name, shape.rows, shape.columns, shape.leading);
    return ANYLA_OK;
}

anyla_status list_in_member(anyla_status status, int64_t member)
{
    if (status != ANYLA_OK)
        error_append(" (member %" PRId64 ", counting from 0)", member);
    return status;
}
