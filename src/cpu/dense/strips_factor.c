/* LU and Cholesky on strips, in two levels.
 *
 * Blocks of columns go right-looking: each is factored, and then applied to all later columns.
 * Within a block, groups as wide as the register tile go left-looking, so that most products are
 * deep. A matrix of modest size is one block. A column is loaded only when its first update is due,
 * and straight into the row order of that moment.
 *
 * Threads that share members take the later columns a block at a time. The thread that updates the
 * next block goes on to factor it while the others are still updating. */
#include "cpu/dense/strips.h"

#include "cpu/dense/tuning.h"
#include "cpu/workers.h"

/* Wide blocks save trips through memory, but threads wait on the factoring of each. */
static int64_t block_columns(const strip_team *team)
{
    int64_t columns = BLOCK_COLUMNS;
    if (team->threads > 1) {
        int64_t share = team->members->columns * team->count / team->threads;
        columns = smaller(columns, larger(share / BLOCKS_PER_THREAD, LEAST_BLOCK_COLUMNS));
    }
    return round_up(columns, TILE_COLUMNS);
}

static int64_t step_count(const strip_matrix *a)
{
    return smaller(a->rows, a->columns);
}

/* Applies swaps `first` to `end` - 1 to columns `first_column` to `end_column` - 1. */
static void swap_strip_rows(const strip_matrix *a, int64_t first, int64_t end, int64_t first_column,
                            int64_t end_column)
{
    const int32_t *pivots = a->pivots;
    const int64_t height = a->height;
    vector *strip = strip_of(a, first_column);
    int64_t strips = a->pivoting ? strip_count(end_column - first_column) : 0;
    for (; strips > 0; strips--, strip += height) {
        for (int64_t k = first; k < end; k++) {
            vector *other = strip + pivots[k];
            vector rising = *other;
            *other = strip[k];
            strip[k] = rising;
        }
    }
}

/* Applies the swaps of the panel at column `first` to columns `first_column` to `end_column` - 1.
 * Taken together they need no load to wait for a store. */
static void move_strip_rows(const strip_matrix *a, int64_t first, const row_moves *moves,
                            int64_t first_column, int64_t end_column)
{
    const int64_t height = a->height;
    vector *top = strip_of(a, first_column) + first;
    for (int64_t column = first_column; column < end_column; column += LANES, top += height) {
        vector rising[LANES];
        vector sinking[LANES];
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            rising[i] = top[moves->order[i]];
            sinking[i] = top[i];
        }
        UNROLLED
        for (int i = 0; i < LANES; i++)
            top[moves->places[i]] = sinking[i];
        UNROLLED
        for (int i = 0; i < LANES; i++)
            top[i] = rising[i];
    }
}

static void factor_lu_strip(strip_matrix *a, int64_t block, int64_t first, int64_t end,
                            prefetcher *ahead)
{
    row_moves moves;
    strips_lu_panel(a, first, &moves, ahead);
    if (!a->pivoting)
        return;
    move_strip_rows(a, first, &moves, block, end);
    for (int64_t k = first; k < smaller(first + LANES, step_count(a)) && block == 0; k++)
        permute(a->places, a->order, k, a->pivots[k]);
}

static void load_columns(const strip_matrix *a, int64_t first_column, int64_t end_column,
                         prefetcher *ahead)
{
    strips_load(a, strip_of(a, first_column), view_from(a->source, 0, first_column),
                a->cholesky ? first_column : 0, end_column - first_column, a->places, ahead);
}

/* Applies the factored columns `first` to `end` - 1, but not their swaps, to later columns. */
static void update_columns(const strip_matrix *a, int64_t first, int64_t end, int64_t first_column,
                           int64_t end_column, prefetcher *ahead)
{
    if (first >= end || first_column >= end_column)
        return;
    sweep pass = {a, DOWN, NULL, first, end, first, a->rows};
    if (a->cholesky) {
        /* Only the lower triangle: first its jagged edge, and then the rows below these columns. */
        pass.end_row = smaller(round_up(end_column, LANES), a->rows);
        for (int64_t c = first_column; c < end_column; c += TILE_COLUMNS) {
            pass.first_row = c;
            strips_sweep(&pass, strip_of(a, c), strip_count(smaller(TILE_COLUMNS, end_column - c)),
                         ahead);
        }
        pass.first_row = pass.end_row;
        pass.end_row = a->rows;
    }
    if (pass.first_row < pass.end_row)
        strips_sweep(&pass, strip_of(a, first_column), strip_count(end_column - first_column),
                     ahead);
}

/* Brings later columns up to date with steps `first` to `end` - 1. */
static void catch_up(const strip_matrix *a, int64_t first, int64_t end, int64_t first_column,
                     int64_t end_column, prefetcher *ahead)
{
    if (first == 0)
        load_columns(a, first_column, end_column, ahead);
    else
        swap_strip_rows(a, first, end, first_column, end_column);
    update_columns(a, first, end, first_column, end_column, ahead);
}

/* Factors the group of columns `group` to `end` - 1, in the block that starts at column `block`. */
static void factor_strip_group(strip_matrix *a, int64_t block, int64_t group, int64_t end,
                               prefetcher *ahead)
{
    for (int64_t first = group; first < smaller(end, step_count(a)); first += LANES) {
        int64_t next = first + LANES;
        int64_t last_step = smaller(next, step_count(a));
        if (a->cholesky)
            strips_cholesky_panel(a, first, ahead);
        else
            factor_lu_strip(a, block, first, end, ahead);
        update_columns(a, first, last_step, next, end, ahead);
    }
}

static void factor_block(strip_matrix *a, int64_t block, int64_t end, prefetcher *ahead)
{
    for (int64_t group = block; group < end; group += TILE_COLUMNS) {
        int64_t group_end = smaller(group + TILE_COLUMNS, end);
        catch_up(a, block, smaller(group, step_count(a)), group, group_end, ahead);
        factor_strip_group(a, block, group, group_end, ahead);
    }
}

/* Applies the block before column `next` to the blocks from there on, and factors the first. */
typedef struct factor_round {
    const strip_team *team;
    int64_t next;
} factor_round;

static void run_factor_task(const void *context, int64_t task, int worker)
{
    const factor_round *round = context;
    const strip_team *team = round->team;
    strip_matrix *a = &team->members[task % team->count];
    const int64_t width = block_columns(team);
    const int64_t first = round->next + task / team->count * width;
    const int64_t end = smaller(first + width, a->columns);
    if (round->next > 0)
        catch_up(a, round->next - width, smaller(round->next, step_count(a)), first, end,
                 &team->ahead[worker]);
    if (first == round->next && first < step_count(a))
        factor_block(a, first, end, &team->ahead[worker]);
}

void strips_factor(const strip_team *team)
{
    for (int64_t m = 0; m < team->count; m++) {
        strip_matrix *a = &team->members[m];
        a->info = 0;
        start_permutation(a->places, a->order, a->rows);
    }
    const strip_matrix *a = team->members;
    const int64_t width = block_columns(team);
    for (int64_t next = 0; next < a->columns && next - width < step_count(a); next += width) {
        factor_round round = {team, next};
        int64_t blocks = next == 0 ? 1 : divide_up(a->columns - next, width);
        run_tasks(run_factor_task, &round, blocks * team->count, team->threads);
    }
}

void strips_finish_swaps(const strip_team *team, const strip_matrix *a, int64_t first, int64_t end)
{
    const int64_t width = block_columns(team);
    while (first < end) {
        int64_t next_block = (first / width + 1) * width;
        if (next_block >= step_count(a))
            return;
        swap_strip_rows(a, next_block, step_count(a), first, smaller(next_block, end));
        first = next_block;
    }
}
