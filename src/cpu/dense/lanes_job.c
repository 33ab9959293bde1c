/* Takes a job through the lanes kernels, a bundle of groups at a time.
 *
 * Each thread owns one bundle's scratch. A bundle is several groups where they are tiny, to share
 * the cost of setting up transfers, and in an interleaved batch, to use whole cache lines. */
#include "cpu/dense/lanes.h"

#include "core/error.h"
#include "cpu/dense/condition.h"
#include "cpu/dense/determinant.h"
#include "cpu/dense/transfer.h"
#include "cpu/dense/tuning.h"
#include "cpu/workers.h"

enum { BUNDLE_GROUP_LIMIT = 16, LEAST_RHS_CHUNK = 16 };

/* The order in which a member of an operand is walked: line by line, along the shorter stride. */
typedef struct lane_walk {
    dense_operand operand;
    bool by_column;
    int64_t pitch; /* slots from a line to the next */
    int32_t *slots;
} lane_walk;

typedef struct lanes_plan {
    const dense_job *job;
    int64_t height;
    int64_t rhs_chunk;    /* right-hand sides in scratch at once */
    int64_t groups;       /* in a bundle */
    int64_t group_stride; /* vectors: the matrix, then the right-hand sides */
    lane_walk walks[DENSE_ROLE_COUNT];
    vector *vectors; /* these three hold every group of every thread */
    integer_vector *pivots;
    divisor *diagonals;
} lanes_plan;

typedef struct bundle {
    const lanes_plan *plan;
    int64_t first; /* member */
    int64_t count;
    int64_t group_count;
    lane_group groups[BUNDLE_GROUP_LIMIT];
    prefetcher ahead;
} bundle;

static vector *right_hand_sides(const lane_group *group)
{
    return group->matrix + group->columns * group->height;
}

static int64_t members_in_group(const bundle *work, int64_t g)
{
    return smaller(LANES, work->count - g * LANES);
}

/* Loads or stores `columns` columns of an operand, from column `first` on. */
static void move_columns(bundle *work, dense_role role, int64_t first, int64_t columns)
{
    const dense_job *job = work->plan->job;
    const lane_walk *walk = &work->plan->walks[role];
    const dense_operand *operand = &walk->operand;
    bool is_matrix = role == DENSE_A || role == DENSE_FACTORS;
    bool triangle = role == DENSE_FACTORS && job->operation == DENSE_CHOLESKY;
    int64_t length = walk->by_column ? job->rows : columns;
    int64_t lines = walk->by_column ? columns : job->rows;
    int64_t line_step = walk->by_column ? operand->column_stride : operand->row_stride;
    transfer move = {.data = operand->pointers ? NULL : member_scalars(job, role, work->first),
                     .pointers = operand->pointers ? operand->pointers + work->first : NULL,
                     .line_stride = operand->member_stride,
                     .count = work->count,
                     .step = walk->by_column ? operand->row_stride : operand->column_stride,
                     .conjugate = operand->conjugate,
                     .vectors =
                         is_matrix ? work->groups[0].matrix : right_hand_sides(&work->groups[0]),
                     .group_stride = work->plan->group_stride};
    if (!triangle && length == walk->pitch && line_step == length * move.step) {
        length *= lines;
        lines = 1;
    }
    for (int64_t line = 0; line < lines; line++) {
        int64_t start = triangle && walk->by_column ? line : 0;
        int64_t end = triangle && !walk->by_column ? line + 1 : length;
        move.offset = first * operand->column_stride + line * line_step + start * move.step;
        move.length = end - start;
        move.slots = walk->slots + line * walk->pitch + start;
        if (role == DENSE_A || role == DENSE_B)
            pack(&move, &work->ahead);
        else
            unpack(&move, &work->ahead);
    }
}

static void load_lane_pivots(const dense_job *job, lane_group *group, int64_t first, int64_t count)
{
    int64_t least_drop = 0;
    for (int64_t lane = 0; lane < LANES; lane++) {
        int64_t member = first + smaller(lane, count - 1);
        group->info[lane] = given_info(job, member);
        if (!group->pivoting)
            continue;
        const int32_t *from = member_integers(job, DENSE_PIVOTS, member);
        integer *to = (integer *)group->pivots + lane;
        for (int64_t k = 0; k < group->rows; k++) {
            int64_t row = given_pivot(job, from, k);
            to[k * LANES] = (integer)row;
            least_drop = smaller(least_drop, row - k);
        }
    }
    group->pivots_go_down = least_drop == 0;
}

/* Writes `length` integers for each of `count` members from `first` on, adding `shift`. */
INLINE void store_lane_integers(const dense_operand *operand, int64_t first, int64_t count,
                                const integer_vector *from, int64_t length, int32_t shift)
{
    const dense_operand to = *operand;
    if (to.pointers || count < LANES) {
        for (int64_t lane = 0; lane < count; lane++) {
            int32_t *member = member_address(&to, first + lane, sizeof(int32_t));
            for (int64_t k = 0; k < length; k++)
                member[k * to.row_stride] = (int32_t)from[k][lane] + shift;
        }
        return;
    }
    int32_t *members = member_address(&to, first, sizeof(int32_t));
    for (int64_t k = 0; k < length; k++) {
        const integer *values = (const integer *)&from[k];
        UNROLLED
        for (int64_t lane = 0; lane < LANES; lane++)
            members[lane * to.member_stride + k * to.row_stride] = (int32_t)values[lane] + shift;
    }
}

static void store_lane_determinants(const dense_job *job, const lane_group *group, int64_t first,
                                    int64_t count)
{
    scaled_product product = empty_product();
    for (int64_t k = 0; k < group->rows; k++)
        product_include(&product, &group->matrix[k + k * group->height],
                        is_same_integer(group->pivots[k], integer_splat(k)));
    store_determinants(job, first, count, &product);
}

/* Sets the right-hand sides to `count` columns of value x I, from column `first` on. */
static void set_lane_identity(const lane_group *group, int64_t first, int64_t count,
                              real_vector value)
{
    vector *columns = right_hand_sides(group);
    fill(columns, count * group->height, constant(0));
    for (int64_t c = 0; c < count; c++)
        columns[first + c + c * group->height] = from_real(value);
}

static real_vector lane_norms(const lane_group *group, const vector *columns, int64_t count)
{
    real_vector norm = real_splat(0);
    for (int64_t c = 0; c < count; c++)
        norm = real_max_or_nan(sum_of_moduli(columns + c * group->height, group->rows), norm);
    return norm;
}

/* At these sizes the whole inverse costs no more than an estimate of its norm. */
static void store_lane_conditions(const dense_job *job, const lane_group *group, int64_t first,
                                  int64_t count, real_vector norm)
{
    vector *columns = right_hand_sides(group);
    real_vector inverse_norm = real_splat(0);
    for (int64_t c = 0; c < group->rows; c += PANEL) {
        int64_t width = smaller(PANEL, group->rows - c);
        set_lane_identity(group, c, width, real_sqrt(norm));
        lanes_solve(group, SOLVE_LU, columns, width);
        inverse_norm = real_max_or_nan(lane_norms(group, columns, width), inverse_norm);
    }
    for (int64_t lane = 0; lane < count; lane++)
        *member_reals(job, DENSE_RCOND, first + lane) =
            reciprocal_condition(norm[lane], inverse_norm[lane], group->info[lane] != 0);
}

/* Factors a group, and writes every output that is not a matrix. */
static void factor_group(const dense_job *job, lane_group *group, int64_t first, int64_t count)
{
    bool wants_condition = dense_has(job, DENSE_RCOND);
    real_vector norm = lane_norms(group, group->matrix, wants_condition ? group->columns : 0);
    if (job->operation == DENSE_CHOLESKY)
        lanes_cholesky(group);
    else
        lanes_lu(group);
    if (dense_has(job, DENSE_PIVOTS))
        store_lane_integers(&job->operands[DENSE_PIVOTS], first, count, group->pivots,
                            smaller(job->rows, job->columns), 1);
    if (dense_has(job, DENSE_INFO))
        store_lane_integers(&job->operands[DENSE_INFO], first, count, &group->info, 1, 0);
    if (wants_determinant(job))
        store_lane_determinants(job, group, first, count);
    if (wants_condition || job->rhs_count > 0)
        lanes_prepare_solve(group, SOLVE_LU);
    if (wants_condition)
        store_lane_conditions(job, group, first, count, norm);
}

static void spoil_singular_lanes(const lane_group *group, int64_t count)
{
    lane_mask regular = is_same_integer(group->info, integer_splat(0));
    if (mask_bits(regular) == ALL_LANE_BITS)
        return;
    for (int64_t c = 0; c < count; c++) {
        vector *column = right_hand_sides(group) + c * group->height;
        for (int64_t i = 0; i < group->rows; i++)
            column[i] = choose(regular, column[i], not_a_number());
    }
}

static void solve_bundle(bundle *work)
{
    const dense_job *job = work->plan->job;
    for (int64_t first = 0; first < job->rhs_count; first += work->plan->rhs_chunk) {
        int64_t count = smaller(work->plan->rhs_chunk, job->rhs_count - first);
        if (dense_has(job, DENSE_B))
            move_columns(work, DENSE_B, first, count);
        for (int64_t g = 0; g < work->group_count; g++) {
            const lane_group *group = &work->groups[g];
            if (!dense_has(job, DENSE_B))
                set_lane_identity(group, first, count, real_splat(1));
            lanes_solve(group, form_of(job), right_hand_sides(group), count);
            spoil_singular_lanes(group, count);
        }
        move_columns(work, DENSE_X, first, count);
    }
}

static void run_bundle(bundle *work, bool factors_are_loaded)
{
    const dense_job *job = work->plan->job;
    if (!factors_are_loaded)
        move_columns(work, DENSE_A, 0, job->columns);
    for (int64_t g = 0; g < work->group_count; g++) {
        lane_group *group = &work->groups[g];
        int64_t first = work->first + g * LANES;
        if (is_factorization(job)) {
            factor_group(job, group, first, members_in_group(work, g));
            continue;
        }
        load_lane_pivots(job, group, first, members_in_group(work, g));
        if (!factors_are_loaded)
            lanes_prepare_solve(group, form_of(job));
    }
    solve_bundle(work);
    if (dense_has(job, DENSE_FACTORS)) {
        for (int64_t g = 0; g < work->group_count && job->operation == DENSE_LU; g++)
            lanes_finish_swaps(&work->groups[g]);
        move_columns(work, DENSE_FACTORS, 0, job->columns);
    }
}

static void run_lane_range(const void *context, int64_t first, int64_t end, int worker)
{
    const lanes_plan *plan = context;
    const dense_job *job = plan->job;
    bundle work;
    work.plan = plan;
    prefetch_prepare(&work.ahead, job, sizeof(scalar), PREFETCH_BYTES / LANES);
    for (int64_t g = 0; g < plan->groups; g++) {
        int64_t index = worker * plan->groups + g;
        work.groups[g] = (lane_group){.matrix = plan->vectors + index * plan->group_stride,
                                      .rows = job->rows,
                                      .columns = job->columns,
                                      .height = plan->height,
                                      .pivots = plan->pivots + index * job->rows,
                                      .diagonal = plan->diagonals + index * job->rows,
                                      .pivoting = swaps_rows(job),
                                      .ahead = &work.ahead};
    }
    const int64_t size = plan->groups * LANES;
    /* A small bundle is over before the last lines requested during it have arrived. */
    const int64_t bundles_ahead = plan->group_stride * sizeof(vector) <= SMALL_GROUP_BYTES ? 2 : 1;
    const bool keeps_factors = !is_factorization(job) && is_shared(job, DENSE_A);
    for (work.first = first; work.first < end; work.first += size) {
        work.count = smaller(size, end - work.first);
        work.group_count = divide_up(work.count, LANES);
        const int64_t wanted = work.first + bundles_ahead * size;
        prefetch_members(&work.ahead, wanted, smaller(size, end - wanted));
        run_bundle(&work, keeps_factors && work.first > first);
    }
}

static void plan_walk(lanes_plan *plan, dense_role role, int64_t columns, int32_t *slots)
{
    const dense_job *job = plan->job;
    lane_walk *walk = &plan->walks[role];
    dense_operand *operand = &walk->operand;
    *operand = job->operands[role];
    if (role == DENSE_A && form_of(job) == SOLVE_LU_TRANSPOSED) {
        operand->row_stride = job->operands[role].column_stride;
        operand->column_stride = job->operands[role].row_stride;
    }
    walk->by_column = columns == 1 || (job->rows > 1 && distance(operand->row_stride) <=
                                                            distance(operand->column_stride));
    walk->pitch = walk->by_column ? job->rows : columns;
    walk->slots = slots;
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < job->rows; i++)
            slots[walk->by_column ? i + j * walk->pitch : j + i * walk->pitch] =
                (int32_t)(i + j * plan->height);
}

static int64_t groups_in_bundle(const dense_job *job, int64_t group_stride)
{
    int64_t group_bytes = group_stride * (int64_t)sizeof(vector);
    int64_t groups = BUNDLE_BYTES / group_bytes;
    if (job->operands[DENSE_A].member_stride == 1)
        groups = larger(INTERLEAVED_BUNDLE_BYTES / group_bytes, CACHE_LINE_BYTES / sizeof(vector));
    return larger(1, smaller(groups, smaller(BUNDLE_GROUP_LIMIT, divide_up(job->count, LANES))));
}

anyla_status lanes_run(const dense_job *job, int threads)
{
    lanes_plan plan;
    plan.job = job;
    plan.height = lane_height(job->rows);
    plan.rhs_chunk = smaller(job->rhs_count, larger(job->rows, LEAST_RHS_CHUNK));
    int64_t spare_columns = larger(plan.rhs_chunk, dense_has(job, DENSE_RCOND) ? PANEL : 0);
    plan.group_stride = plan.height * (job->columns + spare_columns) | 1;
    plan.groups = groups_in_bundle(job, plan.group_stride);

    static const dense_role walked[] = {DENSE_A, DENSE_FACTORS, DENSE_B, DENSE_X};
    const int64_t walk_slots = job->rows * larger(job->columns, plan.rhs_chunk);
    const int64_t groups = threads * plan.groups;
    scratch memory = {0};
    int64_t vectors = scratch_reserve(&memory, groups * plan.group_stride, sizeof(vector));
    int64_t pivots = scratch_reserve(&memory, groups * job->rows, sizeof(integer_vector));
    int64_t diagonals = scratch_reserve(&memory, groups * job->rows, sizeof(divisor));
    int64_t slots = scratch_reserve(&memory, 4 * walk_slots, sizeof(int32_t));
    TRY(scratch_allocate(&memory));
    plan.vectors = scratch_at(&memory, vectors);
    plan.pivots = scratch_at(&memory, pivots);
    plan.diagonals = scratch_at(&memory, diagonals);
    for (int i = 0; i < 4; i++)
        if (dense_has(job, walked[i]))
            plan_walk(&plan, walked[i], i < 2 ? job->columns : plan.rhs_chunk,
                      (int32_t *)scratch_at(&memory, slots) + i * walk_slots);

    run_ranges(run_lane_range, &plan, job->count, plan.groups * LANES, threads);
    scratch_free(&memory);
    return ANYLA_OK;
}
