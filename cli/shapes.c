#include "shapes.h"

#include <inttypes.h>
#include <stdio.h>

exit_status shapes_check_matrices(const anyla_array *a, const char *name)
{
    if (a->rank < 2)
        return fail(STATUS_USAGE, "%s has shape %s, but a matrix needs at least two axes", name,
                    shape_format(a->rank, a->shape).text);
    return STATUS_DONE;
}

exit_status shapes_check_square(const anyla_array *a, const char *name)
{
    TRY(shapes_check_matrices(a, name));
    if (a->shape[a->rank - 2] == a->shape[a->rank - 1])
        return STATUS_DONE;
    bool batch_last = a->rank > 2 && a->shape[0] == a->shape[1];
    return fail(STATUS_USAGE, "%s has shape %s, but its last two axes must be a square matrix%s",
                name, shape_format(a->rank, a->shape).text,
                batch_last ? "; move the batch to the front, as numpy.moveaxis does" : "");
}

/* NumPy's broadcasting of the batches, where the last `member_axes` of B are one member. */
static bool broadcast(const anyla_array *a, const anyla_array *b, int member_axes, result_shape *x)
{
    int a_axes = a->rank - 2;
    int b_axes = b->rank - member_axes;
    int axes = a_axes > b_axes ? a_axes : b_axes;
    for (int back = 1; back <= axes; back++) {
        int64_t in_a = back <= a_axes ? a->shape[a_axes - back] : 1;
        int64_t in_b = back <= b_axes ? b->shape[b_axes - back] : 1;
        if (in_a != in_b && in_a != 1 && in_b != 1)
            return false;
        x->shape[axes - back] = in_a == 1 ? in_b : in_a;
    }
    for (int axis = 0; axis < member_axes; axis++)
        x->shape[axes + axis] = b->shape[b_axes + axis];
    x->rank = axes + member_axes;
    return true;
}

/* Says what does not fit, after the two shapes, and how to mend a likely slip. */
static exit_status refuse(const anyla_array *a, const anyla_array *b, const char *const names[2],
                          const result_shape *reading, const char *cause)
{
    return fail(STATUS_USAGE, "%s of shape %s does not match %s of shape %s: %s%s", names[1],
                shape_format(b->rank, b->shape).text, names[0],
                shape_format(a->rank, a->shape).text, cause,
                reading->ambiguous ? "; with one axis fewer than A, B is read as vectors, so give "
                                     "it a leading axis of length 1 to have it read as matrices"
                                   : "");
}

/* Of B's rows with A's columns, and of their batches. The result gets B's last axes. */
static exit_status match(const anyla_array *a, const anyla_array *b, const char *const names[2],
                         result_shape *result)
{
    int64_t n = a->shape[a->rank - 1];
    if (b->rank == 0)
        return refuse(a, b, names, result, "it needs at least one axis");

    int member_axes = result->vectors ? 1 : 2;
    int64_t rows = b->shape[b->rank - member_axes];
    if (rows != n) {
        char cause[128];
        snprintf(cause, sizeof cause, "its %s have %" PRId64 " %s, not %" PRId64,
                 result->vectors ? "vectors" : "matrices", rows,
                 result->vectors ? "entries" : "rows", n);
        return refuse(a, b, names, result, cause);
    }
    if (!broadcast(a, b, member_axes, result))
        return refuse(a, b, names, result, "their batch axes must be equal, or of length 1");
    return STATUS_DONE;
}

exit_status shapes_of_solve(const anyla_array *a, const anyla_array *b, const char *const names[2],
                            result_shape *result)
{
    TRY(shapes_check_square(a, names[0]));
    int64_t n = a->shape[a->rank - 1];
    result->vectors = b->rank == a->rank - 1 || b->rank == 1;
    result->ambiguous =
        result->vectors && b->rank >= 2 && b->shape[b->rank - 2] == n && broadcast(a, b, 2, result);
    return match(a, b, names, result);
}

exit_status shapes_of_product(const anyla_array *a, const anyla_array *b,
                              const char *const names[2], result_shape *result)
{
    TRY(shapes_check_matrices(a, names[0]));
    *result = (result_shape){.vectors = b->rank == 1};
    TRY(match(a, b, names, result));
    result->shape[result->rank - (result->vectors ? 1 : 2)] = a->shape[a->rank - 2];
    return STATUS_DONE;
}
