#include "market/host_view.h"

#include "core/error.h"
#include "core/overlap.h"

const char *const triplet_names[3] = {"row_indices", "column_indices", "values"};

static anyla_status check_view(const anyla_array *view, const char *name, bool output,
                               byte_range *range)
{
    if (!view) {
        fail(ANYLA_ERROR_ARGUMENT, "'%s' is null; pass the address of a view", name);
        return ANYLA_ERROR_ARGUMENT;
    }
    TRY(view_check(view, name, output, range));
    if (range->begin == range->end)
        return ANYLA_OK;
    anyla_memory kind = anyla_memory_of(view->data);
    if (kind == ANYLA_MEMORY_DEVICE)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' is in device memory, but files are read and written on the host; use a "
                    "host array, and anyla_copy",
                    name);
    if (view->memory != ANYLA_MEMORY_DETECT && view->memory != (int32_t)kind &&
        !(view->memory == ANYLA_MEMORY_HOST && kind == ANYLA_MEMORY_PINNED))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' is not in the kind of memory that it claims; use ANYLA_MEMORY_DETECT",
                    name);
    return ANYLA_OK;
}

anyla_status host_matrix_check(const anyla_array *view, bool output, anyla_array *matrix)
{
    byte_range range;
    TRY(check_view(view, "a", output, &range));
    *matrix = *view;
    if (view->rank != 1 && view->rank != 2)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'a' has the shape %s, but a file holds one matrix or vector", SHAPE(view));
    if (view->rank == 1) {
        matrix->rank = 2;
        matrix->shape[1] = 1;
        matrix->strides[1] = 0;
    }
    return ANYLA_OK;
}

anyla_status host_triplets_check(const triplet_views *triplets, bool output)
{
    if (triplets->base != 0 && triplets->base != 1)
        return fail(ANYLA_ERROR_ARGUMENT, "'base' is %d, but indices count from 0 or from 1",
                    triplets->base);
    const anyla_array *views[] = {triplets->indices[0], triplets->indices[1], triplets->values};
    byte_range ranges[3];
    for (int i = 0; i < (triplets->values ? 3 : 2); i++) {
        const anyla_array *view = views[i];
        TRY(check_view(view, triplet_names[i], output, &ranges[i]));
        if (view->rank != 1 || view->shape[0] != views[0]->shape[0])
            return fail(ANYLA_ERROR_ARGUMENT,
                        "'%s' has the shape %s, but triplets are vectors of one length",
                        triplet_names[i], SHAPE(view));
        if (i < 2 && type_is_floating(view->type))
            return fail(ANYLA_ERROR_ARGUMENT, "'%s' has type %s, but must be i32 or i64",
                        triplet_names[i], anyla_type_name(view->type));
        for (int other = 0; output && view->shape[0] > 0 && other < i; other++)
            if (views_overlap(view, ranges[i], views[other], ranges[other]))
                return view_refuse_overlap(triplet_names[i], triplet_names[other], false);
    }
    return ANYLA_OK;
}
