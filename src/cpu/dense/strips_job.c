/* Takes a job through the strips kernels.
 *
 * Usually each thread is a team of one, with one member in scratch at a time. When there are fewer
 * members than threads, and they are large, all threads form one team, which takes all the members
 * through each phase together. */
#include "cpu/dense/strips.h"

#include "core/error.h"
#include "cpu/dense/determinant.h"
#include "cpu/dense/route.h"
#include "cpu/dense/tuning.h"
#include "cpu/workers.h"

typedef struct strips_plan {
    const dense_job *job;
    int64_t height;
    int64_t rhs_chunk; /* right-hand sides that a thread solves at once */
    int64_t work_strips;
    strip_matrix *members; /* these three have an entry for each member in scratch */
    real *norms;
    vector *spares;
    vector *work; /* these two have one for each thread */
    prefetcher *ahead;
} strips_plan;

typedef struct team_work team_work;

/* Does columns `first` to `end` - 1 of the team's member m. */
typedef void phase_function(const team_work *work, int64_t m, int64_t first, int64_t end,
                            int worker);

struct team_work {
    const strips_plan *plan;
    strip_team team;
    int64_t first_member;
    int64_t first_slot; /* the team's place among the plan's members, and among its threads */
    phase_function *phase;
    int64_t columns;
    int64_t chunk;
};

static void run_phase_task(const void *context, int64_t task, int worker)
{
    const team_work *work = context;
    int64_t first = task / work->team.count * work->chunk;
    work->phase(work, task % work->team.count, first, smaller(first + work->chunk, work->columns),
                worker);
}

static void run_phase(team_work *work, phase_function *phase, int64_t columns, int64_t chunk)
{
    if (work->team.count == 1 && columns <= chunk) {
        phase(work, 0, 0, columns, 0);
        return;
    }
    work->phase = phase;
    work->columns = columns;
    work->chunk = chunk;
    run_tasks(run_phase_task, work, divide_up(columns, chunk) * work->team.count,
              work->team.threads);
}

static void for_each_member(team_work *work, phase_function *phase)
{
    run_phase(work, phase, 1, 1);
}

static void for_matrix_columns(team_work *work, phase_function *phase)
{
    run_phase(work, phase, work->plan->job->columns, round_up(BLOCK_COLUMNS, LANES));
}

static vector *work_strips(const team_work *work, int worker)
{
    const strips_plan *plan = work->plan;
    return plan->work + (work->first_slot + worker) * plan->work_strips * plan->height;
}

static void find_norm(const team_work *work, int64_t m, int64_t first, int64_t end, int worker)
{
    (void)first;
    (void)end;
    work->plan->norms[work->first_slot + m] =
        strips_norm(&work->team.members[m], work_strips(work, worker), &work->team.ahead[worker]);
}

static void store_lower_triangle(const strip_matrix *a, matrix_view view, int64_t first,
                                 int64_t end, prefetcher *ahead)
{
    for (int64_t column = first; column < end; column += LANES) {
        vector *strip = strip_of(a, column);
        int64_t below = smaller(column + LANES, a->rows);
        for (int64_t j = column; j < below; j++)
            for (int64_t i = j; i < below; i++)
                *view_from(view, i, j).data = get_lane(strip + i, j - column);
        if (below < a->rows)
            strips_store(a, strip, view_from(view, 0, column), below, LANES, a->unmoved, ahead);
    }
}

static void finish_factors(const team_work *work, int64_t m, int64_t first, int64_t end, int worker)
{
    const dense_job *job = work->plan->job;
    const strip_matrix *a = &work->team.members[m];
    prefetcher *ahead = &work->team.ahead[worker];
    strips_finish_swaps(&work->team, a, first, end);
    if (!dense_has(job, DENSE_FACTORS))
        return;
    matrix_view view = member_view(job, DENSE_FACTORS, work->first_member + m);
    if (a->cholesky)
        store_lower_triangle(a, view, first, end, ahead);
    else
        strips_store(a, strip_of(a, first), view_from(view, 0, first), 0, end - first, a->unmoved,
                     ahead);
}

static void store_strip_determinant(const dense_job *job, const strip_matrix *a, int64_t member)
{
    scaled_product product = empty_product();
    for (int64_t k = 0; k < a->rows; k++) {
        vector entry = splat_lane(strip_of(a, k) + k, k % LANES);
        product_include(&product, &entry,
                        is_same_integer(integer_splat(a->pivots[k]), integer_splat(k)));
    }
    store_determinants(job, member, 1, &product);
}

/* Writes every output that is not a matrix. */
static void report_member(const team_work *work, int64_t m, int64_t first, int64_t end, int worker)
{
    (void)first;
    (void)end;
    const strips_plan *plan = work->plan;
    const dense_job *job = plan->job;
    const strip_matrix *a = &work->team.members[m];
    const int64_t member = work->first_member + m;
    if (dense_has(job, DENSE_PIVOTS)) {
        int32_t *pivots = member_integers(job, DENSE_PIVOTS, member);
        for (int64_t k = 0; k < smaller(a->rows, a->columns); k++)
            pivots[k * job->operands[DENSE_PIVOTS].row_stride] = a->pivots[k] + 1;
    }
    if (dense_has(job, DENSE_INFO))
        *member_integers(job, DENSE_INFO, member) = a->info;
    if (wants_determinant(job))
        store_strip_determinant(job, a, member);
    if (job->rhs_count > 0 || dense_has(job, DENSE_RCOND))
        strips_prepare_solve(a);
    if (dense_has(job, DENSE_RCOND)) {
        int64_t slot = work->first_slot + m;
        vector *spare = plan->spares + slot * strip_count(a->columns) * a->height;
        *member_reals(job, DENSE_RCOND, member) = strips_condition(
            a, plan->norms[slot], work_strips(work, worker), spare, &work->team.ahead[worker]);
    }
}

static void load_given_factors(const team_work *work, int64_t m, int64_t first, int64_t end,
                               int worker)
{
    strips_load_factors(&work->team.members[m], form_of(work->plan->job), first, end,
                        &work->team.ahead[worker]);
}

static void load_given_pivots(const dense_job *job, strip_matrix *a, int64_t member)
{
    a->info = given_info(job, member);
    if (a->pivoting) {
        const int32_t *pivots = member_integers(job, DENSE_PIVOTS, member);
        for (int64_t k = 0; k < a->rows; k++)
            a->pivots[k] = (int32_t)given_pivot(job, pivots, k);
    }
    strips_prepare_solve(a);
}

static void solve_columns(const team_work *work, int64_t m, int64_t first, int64_t end, int worker)
{
    const dense_job *job = work->plan->job;
    const strip_matrix *a = &work->team.members[m];
    const int64_t member = work->first_member + m;
    const int64_t columns = end - first;
    const solve_form form = form_of(job);
    prefetcher *ahead = &work->team.ahead[worker];
    vector *x = work_strips(work, worker);
    if (a->info != 0) {
        fill(x, strip_count(columns) * a->height, not_a_number());
    } else {
        if (dense_has(job, DENSE_B))
            strips_load(a, x, view_from(member_view(job, DENSE_B, member), 0, first), 0, columns,
                        form == SOLVE_LU ? a->places : a->unmoved, ahead);
        else
            strips_set_identity(a, x, first, columns, 1);
        strips_solve(a, form, x, strip_count(columns), ahead);
    }
    strips_store(a, x, view_from(member_view(job, DENSE_X, member), 0, first), 0, columns,
                 form == SOLVE_LU ? a->unmoved : a->places, ahead);
}

static void run_team(team_work *work, bool factors_are_loaded)
{
    const dense_job *job = work->plan->job;
    const bool wants_condition = dense_has(job, DENSE_RCOND);
    for (int64_t m = 0; m < work->team.count; m++)
        work->team.members[m].source = member_view(job, DENSE_A, work->first_member + m);
    if (is_factorization(job)) {
        if (wants_condition)
            for_each_member(work, find_norm);
        strips_factor(&work->team);
        if (wants_condition || job->rhs_count > 0 || dense_has(job, DENSE_FACTORS))
            for_matrix_columns(work, finish_factors);
        for_each_member(work, report_member);
    } else {
        if (!factors_are_loaded)
            for_matrix_columns(work, load_given_factors);
        for (int64_t m = 0; m < work->team.count; m++)
            load_given_pivots(job, &work->team.members[m], work->first_member + m);
    }
    if (job->rhs_count > 0)
        run_phase(work, solve_columns, job->rhs_count, work->plan->rhs_chunk);
}

/* The kernels write to these all the time, so each thread keeps its own on its stack. */
static void run_strip_range(const void *context, int64_t first, int64_t end, int worker)
{
    const strips_plan *plan = context;
    const dense_job *job = plan->job;
    strip_matrix member = plan->members[worker];
    prefetcher ahead;
    prefetch_prepare(&ahead, job, sizeof(scalar), PREFETCH_BYTES);
    team_work work = {.plan = plan, .team = {&member, 1, 1, &ahead}, .first_slot = worker};
    for (work.first_member = first; work.first_member < end; work.first_member++) {
        prefetch_members(&ahead, work.first_member + 1, smaller(1, end - work.first_member - 1));
        run_team(&work, is_shared(job, DENSE_A) && work.first_member > first);
    }
}

/* Allocates for `slots` members and `threads` threads. */
static anyla_status allocate_strips(strips_plan *plan, scratch *memory, int64_t slots, int threads)
{
    const dense_job *job = plan->job;
    const int64_t strips = strip_count(job->columns);
    const int64_t strip_bytes = plan->height * (int64_t)sizeof(vector);
    const int64_t list = round_up(job->rows, CACHE_LINE_BYTES);
    const int64_t divisors = job->rows == job->columns ? strips + 1 : 0;
    const bool estimates = dense_has(job, DENSE_RCOND) && job->rows > EXACT_CONDITION_LIMIT;
    int64_t data = scratch_reserve(memory, slots * strips, strip_bytes);
    int64_t work = scratch_reserve(memory, threads * plan->work_strips, strip_bytes);
    int64_t spares = scratch_reserve(memory, estimates ? slots * strips : 0, strip_bytes);
    int64_t diagonals = scratch_reserve(memory, slots * divisors, sizeof(divisor));
    int64_t lists = scratch_reserve(memory, (3 * slots + 1) * list, sizeof(int32_t));
    int64_t members = scratch_reserve(memory, slots, sizeof(strip_matrix));
    int64_t norms = scratch_reserve(memory, slots, sizeof(real));
    int64_t ahead = scratch_reserve(memory, threads, sizeof(prefetcher));
    TRY(scratch_allocate(memory));
    plan->work = scratch_at(memory, work);
    plan->spares = scratch_at(memory, estimates ? spares : data);
    plan->members = scratch_at(memory, members);
    plan->norms = scratch_at(memory, norms);
    plan->ahead = scratch_at(memory, ahead);

    int32_t *unmoved = scratch_at(memory, lists);
    start_permutation(unmoved, unmoved, job->rows);
    for (int64_t slot = 0; slot < slots; slot++) {
        int32_t *own_lists = unmoved + (1 + 3 * slot) * list;
        plan->members[slot] = (strip_matrix){
            .data = (vector *)scratch_at(memory, data) + slot * strips * plan->height,
            .rows = job->rows,
            .columns = job->columns,
            .height = plan->height,
            .pivots = own_lists,
            .places = own_lists + list,
            .order = own_lists + 2 * list,
            .unmoved = unmoved,
            .diagonal = (divisor *)scratch_at(memory, diagonals) + slot * divisors,
            .pivoting = swaps_rows(job),
            .cholesky = job->operation == DENSE_CHOLESKY};
    }
    return ANYLA_OK;
}

/* A chunk of right-hand sides is one tile wide while the factors stay in the second-level cache.
 * Beyond that it is wider, to use them more than once, and with few rows, to be worth a task. */
static int64_t rhs_chunk(const dense_job *job, int64_t sharers)
{
    int64_t row_bytes = job->rows * (int64_t)sizeof(scalar);
    int64_t columns =
        job->rows > ROW_CHUNK_BYTES / row_bytes ? BLOCK_COLUMNS : BUNDLE_BYTES / row_bytes;
    return round_up(larger(1, smaller(columns, divide_up(job->rhs_count, sharers))), TILE_COLUMNS);
}

anyla_status strips_run(const dense_job *job, int threads)
{
    const bool one_team = job->count < threads && member_work(job) >= SHARED_MEMBER_WORK;
    if (!one_team)
        threads = (int)smaller(threads, job->count);
    strips_plan plan = {.job = job};
    /* An odd number of cache lines, so that a row is spread over all cache sets. */
    const int64_t line = divide_up(CACHE_LINE_BYTES, sizeof(vector));
    plan.height = (divide_up(round_up(job->rows, LANES), line) | 1) * line;
    plan.rhs_chunk = rhs_chunk(job, one_team ? divide_up(threads, job->count) : 1);
    if (job->rhs_count > 0 || dense_has(job, DENSE_RCOND))
        plan.work_strips = strip_count(plan.rhs_chunk);

    scratch memory = {0};
    TRY(allocate_strips(&plan, &memory, one_team ? job->count : threads, threads));
    if (one_team) {
        memset(plan.ahead, 0, (size_t)threads * sizeof(prefetcher));
        team_work work = {.plan = &plan, .team = {plan.members, job->count, threads, plan.ahead}};
        run_team(&work, false);
    } else {
        run_ranges(run_strip_range, &plan, job->count, 1, threads);
    }
    scratch_free(&memory);
    return ANYLA_OK;
}
