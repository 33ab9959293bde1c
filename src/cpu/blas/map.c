/* Fill, copy and z = alpha x + beta y, which are one loop with more or fewer terms. */
#include "cpu/blas/patch.h"
#include "cpu/variants.h"
#include "cpu/workers.h"

typedef enum map_form { MAP_CONSTANT, MAP_MOVE, MAP_SCALE, MAP_COMBINE } map_form;

typedef struct map_terms {
    real_vector constant;
    factor alpha;
    factor beta;
    integer_vector x_signs;
    integer_vector y_signs;
} map_terms;

typedef struct map_plan {
    map_terms terms;
    map_form form;
    bool streams;
    view x; /* an input that the form does not read stands at z */
    view y;
    view z;
    extent size;
    extent patch;
} map_plan;

INLINE real_vector mapped(const map_terms *terms, map_form form, real_vector x, real_vector y)
{
    if (form == MAP_CONSTANT)
        return terms->constant;
    x = conjugate_by(x, terms->x_signs);
    if (form == MAP_MOVE)
        return x;
    if (form == MAP_SCALE)
        return times(&terms->alpha, x);
    return add_times(times(&terms->beta, conjugate_by(y, terms->y_signs)), &terms->alpha, x);
}

INLINE void map_portion(const map_terms *terms, map_form form, const scalar *x, const scalar *y,
                        scalar *z, int64_t count)
{
    const portion part = first_elements(count);
    const real_vector x_part = form >= MAP_MOVE ? load_portion(x, part) : terms->constant;
    const real_vector y_part = form == MAP_COMBINE ? load_portion(y, part) : terms->constant;
    store_portion(z, mapped(terms, form, x_part, y_part), part);
}

INLINE real_vector map_whole(const map_terms *terms, map_form form, const scalar *x,
                             const scalar *y)
{
    return mapped(terms, form, form >= MAP_MOVE ? load_whole(x) : terms->constant,
                  form == MAP_COMBINE ? load_whole(y) : terms->constant);
}

/* A long column starts with a portion that brings z to an aligned address. */
INLINE void map_columns(const map_plan *plan, map_form form, const view operands[3], extent size)
{
    const map_terms terms = plan->terms;
    for (int64_t j = 0; j < size.columns; j++) {
        const scalar *x = view_at(operands[0], 0, j, 0).data;
        const scalar *y = view_at(operands[1], 0, j, 0).data;
        scalar *z = view_at(operands[2], 0, j, 0).data;
        int64_t i = 0;
        if (size.rows >= 8 * WIDTH && (uintptr_t)z % ELEMENT_BYTES == 0) {
            i = (int64_t)(-(uintptr_t)z % VECTOR_BYTES / ELEMENT_BYTES);
            if (i > 0)
                map_portion(&terms, form, x, y, z, i);
            if (plan->streams)
                for (; i + WIDTH <= size.rows; i += WIDTH)
                    stream_whole(z + i, map_whole(&terms, form, x + i, y + i));
        }
        for (; i + WIDTH <= size.rows; i += WIDTH)
            store_whole(z + i, map_whole(&terms, form, x + i, y + i));
        if (i < size.rows)
            map_portion(&terms, form, x + i, y + i, z + i, size.rows - i);
    }
}

static void map_patch(const map_plan *plan, int64_t row, int64_t column, extent size)
{
    _Alignas(CACHE_LINE_BYTES) scalar rooms[3][PATCH_ELEMENTS];
    const view z = view_at(plan->z, row, column, 0);
    const view result = z.row_stride == 1 ? z : (view){rooms[2], 1, size.rows, 0};
    view operands[3] = {result, result, result};
    if (plan->form >= MAP_MOVE)
        operands[0] =
            with_whole_columns(view_at(plan->x, row, column, 0), size.rows, size.columns, rooms[0]);
    if (plan->form == MAP_COMBINE)
        operands[1] =
            with_whole_columns(view_at(plan->y, row, column, 0), size.rows, size.columns, rooms[1]);
    if (plan->form == MAP_CONSTANT)
        map_columns(plan, MAP_CONSTANT, operands, size);
    else if (plan->form == MAP_MOVE)
        map_columns(plan, MAP_MOVE, operands, size);
    else if (plan->form == MAP_SCALE)
        map_columns(plan, MAP_SCALE, operands, size);
    else
        map_columns(plan, MAP_COMBINE, operands, size);
    if (z.row_stride != 1)
        copy_matrices(z, result, size);
}

static void map_patches(const void *context, int64_t first, int64_t end, int worker)
{
    (void)worker;
    const map_plan *plan = context;
    const int64_t down = divide_up(plan->size.rows, plan->patch.rows);
    for (int64_t patch = first; patch < end; patch++) {
        const int64_t row = patch % down * plan->patch.rows;
        const int64_t column = patch / down * plan->patch.columns;
        map_patch(plan, row, column,
                  (extent){smaller(plan->patch.rows, plan->size.rows - row),
                           smaller(plan->patch.columns, plan->size.columns - column), 1});
    }
    if (plan->streams)
        finish_streaming();
}

/* Leaves out the terms whose scalar is zero. One that is left alone becomes x. */
static void plan_terms(map_plan *plan, const vector_job *job)
{
    const bool combines = job->operation == VECTOR_COMBINE;
    const bool has_x = job->operation == VECTOR_COPY || (combines && !is_zero(job->alpha));
    const bool has_y = combines && !is_zero(job->beta);
    const dense_operand *x = has_x ? &job->x : has_y ? &job->y : &job->z;
    const blas_scalar alpha = has_x ? job->alpha : job->beta;
    if (has_x && has_y)
        plan->form = MAP_COMBINE;
    else if (has_x || has_y)
        plan->form = !combines || is_one(alpha) ? MAP_MOVE : MAP_SCALE;
    else
        plan->form = MAP_CONSTANT;
    plan->x = columns_of(x);
    plan->y = columns_of(plan->form == MAP_COMBINE ? &job->y : &job->z);
    plan->z = columns_of(&job->z);
    plan->terms =
        (map_terms){combines ? real_splat(0) : splat_parts(job->alpha.real, job->alpha.imaginary),
                    factor_of(alpha), factor_of(job->beta), conjugation(x->conjugate),
                    conjugation(job->y.conjugate)};
}

anyla_status VARIANT(map)(const vector_job *job, int threads)
{
    map_plan plan = {.size = {job->length, job->count, 1}};
    plan_terms(&plan, job);
    const bool direct = plan.x.row_stride == 1 && plan.y.row_stride == 1 && plan.z.row_stride == 1;
    plan.patch = patch_of(job, is_crossed(plan.x) || is_crossed(plan.y),
                          direct ? 8 * PATCH_ELEMENTS : PATCH_ELEMENTS);

    const double bytes = (double)job->length * (double)job->count * ELEMENT_BYTES;
    const bool in_place = (plan.form >= MAP_MOVE && plan.x.data == plan.z.data) ||
                          (plan.form == MAP_COMBINE && plan.y.data == plan.z.data);
    plan.streams = bytes >= STREAMED_BYTES && !in_place && plan.z.row_stride == 1 &&
                   plan.patch.rows * ELEMENT_BYTES >= 4096;
    run_ranges(map_patches, &plan,
               divide_up(job->length, plan.patch.rows) * divide_up(job->count, plan.patch.columns),
               1, threads_worth(0, bytes, threads));
    return ANYLA_OK;
}
