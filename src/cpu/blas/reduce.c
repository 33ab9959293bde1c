/* Dot products and norms.
 *
 * A sum has three levels: a patch is summed in vectors, the patches of a section in double
 * precision, and then the sections in order. The job alone sets their sizes, so it does not matter
 * which thread takes which section, and the error grows far more slowly than the length.
 *
 * A norm is a plain sum of squares. Only a patch whose sum comes out very large or very small is
 * summed again, scaled, while it is still in the cache; such sums are kept apart until the end. */
#include "core/error.h"
#include "cpu/blas/dot.h"
#include "cpu/blas/patch.h"
#include "cpu/variants.h"
#include "cpu/workers.h"

enum { MOST_SECTIONS = 256, LEAST_SECTION_PATCHES = 8, MOST_PATCH_COLUMNS = 64 };

/* A sum of squares between 1 / SAFE_SUM and SAFE_SUM has lost nothing that matters. Beyond either,
 * scaling the elements by RESCALE, one way or the other, brings every square that matters in range.
 */
#if REAL_BYTES == 4
#define SAFE_SUM 0x1p90F
#define RESCALE 0x1p90F
#else
#define SAFE_SUM 0x1p900
#define RESCALE 0x1p600
#endif

/* The parts of a dot product, or these three sums of squares. */
enum { MODERATE, SCALED_DOWN, SCALED_UP, TOTAL_TERMS };

typedef struct total {
    double terms[TOTAL_TERMS];
} total;

typedef struct reduce_plan {
    const vector_job *job;
    product_signs signs;
    extent patch;
    int64_t section_length;
    int64_t first_member; /* this and the next when threads share members */
    total *section_totals;
} reduce_plan;

INLINE void add_squares(real_vector *sum, real_vector x, real scale)
{
    if (scale != 1)
        x *= real_splat(scale);
    *sum = real_add_product(*sum, x, x);
}

INLINE real sum_of_squares(const scalar *x, int64_t length, real scale)
{
    real_vector sums[DOT_CHAINS] = {{0}};
    int64_t i = 0;
    if (length >= DOT_CHAINS * WIDTH) {
        for (; i + DOT_CHAINS * WIDTH <= length; i += DOT_CHAINS * WIDTH) {
            UNROLLED
            for (int chain = 0; chain < DOT_CHAINS; chain++)
                add_squares(&sums[chain], load_whole(x + i + chain * WIDTH), scale);
        }
        sums[0] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
    for (; i < length; i += WIDTH)
        add_squares(&sums[0], load_portion(x + i, first_elements(smaller(WIDTH, length - i))),
                    scale);
    const real_vector sum = sum_elements(sums[0]);
    return IS_COMPLEX ? sum[0] + sum[1] : sum[0];
}

INLINE void add_norm(total *sum, const scalar *x, int64_t length)
{
    const real squares = sum_of_squares(x, length, 1);
    if (RARELY(squares > SAFE_SUM))
        sum->terms[SCALED_DOWN] += sum_of_squares(x, length, 1 / RESCALE);
    else if (RARELY(squares < 1 / SAFE_SUM))
        sum->terms[SCALED_UP] += sum_of_squares(x, length, RESCALE);
    else
        sum->terms[MODERATE] += squares; /* a NaN too */
}

INLINE double norm_of(const total *sum)
{
    const double *terms = sum->terms;
    if (terms[SCALED_DOWN] != 0)
        return sqrt(terms[SCALED_DOWN] + terms[MODERATE] / RESCALE / RESCALE) * RESCALE;
    if (terms[MODERATE] != 0)
        return sqrt(terms[MODERATE] + terms[SCALED_UP] / RESCALE / RESCALE);
    return sqrt(terms[SCALED_UP]) / RESCALE;
}

/* Adds one section of some members to their totals. */
static void add_section(const reduce_plan *plan, int64_t section, int64_t member, int64_t members,
                        total *totals)
{
    const vector_job *job = plan->job;
    _Alignas(CACHE_LINE_BYTES) scalar rooms[2][PATCH_ELEMENTS];
    const int64_t end = smaller(job->length, (section + 1) * plan->section_length);
    for (int64_t i = section * plan->section_length; i < end; i += plan->patch.rows) {
        const int64_t rows = smaller(plan->patch.rows, end - i);
        const view x =
            with_whole_columns(view_at(columns_of(&job->x), i, member, 0), rows, members, rooms[0]);
        if (job->operation == VECTOR_NORM) {
            for (int64_t j = 0; j < members; j++)
                add_norm(&totals[j], view_at(x, 0, j, 0).data, rows);
            continue;
        }
        const view y =
            with_whole_columns(view_at(columns_of(&job->y), i, member, 0), rows, members, rooms[1]);
        for (int64_t j = 0; j < members; j++) {
            const real_vector dot = dot_of_lines(view_at(x, 0, j, 0).data, view_at(y, 0, j, 0).data,
                                                 rows, &plan->signs);
            UNROLLED
            for (int part = 0; part < PARTS; part++)
                totals[j].terms[part] += dot[part];
        }
    }
}

static void add_totals(total *sums, const total *more, int64_t members)
{
    for (int64_t j = 0; j < members; j++)
        for (int term = 0; term < TOTAL_TERMS; term++)
            sums[j].terms[term] += more[j].terms[term];
}

static void store_totals(const vector_job *job, int64_t member, int64_t members, const total *sums)
{
    for (int64_t j = 0; j < members; j++) {
        const int64_t offset = (member + j) * job->z.member_stride;
        if (job->operation == VECTOR_NORM)
            ((real *)job->z.data)[offset] = (real)norm_of(&sums[j]);
        else
            for (int part = 0; part < PARTS; part++)
                ((scalar *)job->z.data)[offset].part[part] = (real)sums[j].terms[part];
    }
}

static void reduce_members(const void *context, int64_t first, int64_t end, int worker)
{
    (void)worker;
    const reduce_plan *plan = context;
    total sums[MOST_PATCH_COLUMNS];
    total more[MOST_PATCH_COLUMNS];
    for (int64_t member = first; member < end; member += plan->patch.columns) {
        const int64_t members = smaller(plan->patch.columns, end - member);
        memset(sums, 0, (size_t)members * sizeof(total));
        add_section(plan, 0, member, members, sums);
        for (int64_t section = 1; section * plan->section_length < plan->job->length; section++) {
            memset(more, 0, (size_t)members * sizeof(total));
            add_section(plan, section, member, members, more);
            add_totals(sums, more, members);
        }
        store_totals(plan->job, member, members, sums);
    }
}

static void reduce_sections(const void *context, int64_t first, int64_t end, int worker)
{
    (void)worker;
    const reduce_plan *plan = context;
    const int64_t members = smaller(plan->patch.columns, plan->job->count - plan->first_member);
    for (int64_t section = first; section < end; section++) {
        total sums[MOST_PATCH_COLUMNS];
        memset(sums, 0, (size_t)members * sizeof(total));
        add_section(plan, section, plan->first_member, members, sums);
        memcpy(plan->section_totals + section * members, sums, (size_t)members * sizeof(total));
    }
}

static anyla_status share_sections(reduce_plan *plan, int64_t sections, int threads)
{
    const vector_job *job = plan->job;
    scratch memory = {0};
    scratch_reserve(&memory, sections * plan->patch.columns, sizeof(total));
    TRY(scratch_allocate(&memory));
    total *sums = plan->section_totals = scratch_at(&memory, 0);
    for (int64_t member = 0; member < job->count; member += plan->patch.columns) {
        const int64_t members = smaller(plan->patch.columns, job->count - member);
        plan->first_member = member;
        run_ranges(reduce_sections, plan, sections, 1, threads);
        for (int64_t section = 1; section < sections; section++)
            add_totals(sums, sums + section * members, members);
        store_totals(job, member, members, sums);
    }
    scratch_free(&memory);
    return ANYLA_OK;
}

anyla_status VARIANT(reduce)(const vector_job *job, int threads)
{
    reduce_plan plan = {.job = job, .signs = signs_of(job->x.conjugate, job->y.conjugate)};
    const bool crossed = is_crossed(columns_of(&job->x)) || is_crossed(columns_of(&job->y));
    plan.patch = patch_of(job, crossed, PATCH_ELEMENTS);
    plan.patch.columns = smaller(plan.patch.columns, MOST_PATCH_COLUMNS);
    plan.section_length = round_up(
        larger(LEAST_SECTION_PATCHES * PATCH_ELEMENTS, divide_up(job->length, MOST_SECTIONS)),
        plan.patch.rows);
    const int64_t sections = divide_up(job->length, plan.section_length);
    threads = threads_worth(0, (double)job->length * (double)job->count * ELEMENT_BYTES, threads);
    const int64_t groups = divide_up(job->count, plan.patch.columns);
    if (threads > 1 && groups < sections && groups < TASKS_PER_THREAD * threads)
        return share_sections(&plan, sections, threads);
    run_ranges(reduce_members, &plan, job->count, plan.patch.columns, threads);
    return ANYLA_OK;
}
