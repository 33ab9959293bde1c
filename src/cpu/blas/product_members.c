/* Products with a member in each lane, for interleaved batches.
 *
 * Each element of such a batch is a stream of its own, and their distance is often a power of two,
 * so the caches keep few of them. Unless the whole member is one tile, a run of members of A and B
 * is therefore copied to scratch memory, each stream once and in a piece as long as there is room
 * for. The same copy transposes an operand that is not interleaved. */
#include "cpu/blas/product.h"

#include "core/error.h"
#include "cpu/blas/tile.h"
#include "cpu/blas/tuning.h"
#include "cpu/workers.h"

typedef struct members_plan {
    const product_job *job;
    weights weights[2];
    extent block; /* of C */
    int64_t depth_block;
    int64_t pitch;       /* from one element's run of members to the next, in a copy */
    int64_t elements[3]; /* in a worker's copy of A, B and C; zero for no copy */
    int64_t offsets[3];
    scratch memory;
} members_plan;

/* As copy_matrices should see it: members down the columns, and the nearer axis along the rows. */
static view members_first(view x, bool along_rows)
{
    return along_rows ? (view){x.data, x.member_stride, x.column_stride, x.row_stride}
                      : (view){x.data, x.member_stride, x.row_stride, x.column_stride};
}

static void copy_members(view to, view from, extent size, bool along_rows)
{
    copy_matrices(members_first(to, along_rows), members_first(from, along_rows),
                  along_rows ? (extent){size.members, size.columns, size.rows}
                             : (extent){size.members, size.rows, size.columns});
}

/* Where the kernel finds the block `x` of an operand. A copy has the original's order of axes. */
static view working_view(const members_plan *plan, int operand, int worker, view x, extent size,
                         bool filled)
{
    if (plan->elements[operand] > 0) {
        scalar *room = scratch_at(&plan->memory, plan->offsets[operand]);
        room += worker * plan->elements[operand];
        const bool along_rows = runs_along_rows(x);
        const bool shared = x.member_stride == 0;
        const int64_t pitch = shared ? WIDTH : plan->pitch;
        const view copy = along_rows ? (view){room, size.columns * pitch, pitch, 1}
                                     : (view){room, pitch, size.rows * pitch, 1};
        if (shared)
            size.members = WIDTH;
        if (filled)
            copy_members(copy, x, size, along_rows);
        x = copy;
        x.member_stride = !shared;
    }
    return x;
}

static view in_groups(view x, int64_t row, int64_t column, int64_t member)
{
    x = view_at(x, row, column, member);
    x.member_stride *= WIDTH;
    return x;
}

/* Members `first` to `first + count - 1` of a block: whole vectors of them, or part of one. */
static void multiply_groups(const tile_run *block, extent size, int64_t first, int64_t count)
{
    const even_split rows = split_evenly(size.rows, ACROSS_SIZE);
    const even_split columns = split_evenly(size.columns, ACROSS_SIZE);
    tile_run run = *block;
    run.members = divide_up(count, WIDTH);
    run.last = smaller(count, WIDTH);
    for (int64_t across = 0, j = 0; across < columns.pieces; j += piece_size(columns, across++)) {
        for (int64_t down = 0, i = 0; down < rows.pieces; i += piece_size(rows, down++)) {
            run.a = in_groups(block->a, i, 0, first);
            run.b = in_groups(block->b, 0, j, first);
            run.c = in_groups(block->c, i, j, first);
            multiply_across(&run, (int)piece_size(rows, down), (int)piece_size(columns, across));
        }
    }
}

static void run_member_block(const members_plan *plan, extent start, extent size, int worker,
                             prefetcher *ahead)
{
    const product_job *job = plan->job;
    const view a = view_at(view_of(&job->a), start.rows, 0, start.members);
    const view b = view_at(view_of(&job->b), 0, start.columns, start.members);
    const view c = view_at(view_of(&job->c), start.rows, start.columns, start.members);
    const int64_t whole = size.members / WIDTH * WIDTH;
    tile_run run = {.c = working_view(plan, 2, worker, c, size, plan->weights[0].reads_c),
                    .fetcher = ahead};
    for (int64_t k = 0; k < job->depth; k += plan->depth_block) {
        run.depth = smaller(plan->depth_block, job->depth - k);
        run.weights = &plan->weights[k > 0];
        run.a = working_view(plan, 0, worker, view_at(a, 0, k, 0),
                             (extent){size.rows, run.depth, size.members}, true);
        run.b = working_view(plan, 1, worker, view_at(b, k, 0, 0),
                             (extent){run.depth, size.columns, size.members}, true);
        if (whole > 0)
            multiply_groups(&run, size, 0, whole);
        if (whole < size.members)
            multiply_groups(&run, size, whole, size.members - whole);
    }
    if (plan->elements[2] > 0)
        copy_members(c, run.c, size, runs_along_rows(c));
}

/* The range counts blocks of C: down the rows, then along the columns, then through the batch. */
static void run_member_blocks(const void *context, int64_t first, int64_t end, int worker)
{
    const members_plan *plan = context;
    const product_job *job = plan->job;
    const extent block = plan->block;
    const int64_t down = divide_up(job->rows, block.rows);
    const int64_t across = divide_up(job->columns, block.columns);
    prefetcher ahead = {0};
    if (down * across == 1 && job->depth == plan->depth_block) {
        prefetch_add(&ahead, &job->a, job->rows, job->depth, ELEMENT_BYTES);
        prefetch_add(&ahead, &job->b, job->depth, job->columns, ELEMENT_BYTES);
        prefetch_add(&ahead, &job->c, job->rows, job->columns, ELEMENT_BYTES);
    }
    for (int64_t task = first; task < end; task++) {
        const extent start = {task % down * block.rows, task / down % across * block.columns,
                              task / down / across * block.members};
        const extent size = {smaller(block.rows, job->rows - start.rows),
                             smaller(block.columns, job->columns - start.columns),
                             smaller(block.members, job->count - start.members)};
        const int64_t next = start.members + size.members;
        prefetch_members(&ahead, next, smaller(block.members, job->count - next));
        run_member_block(plan, start, size, worker, &ahead);
    }
}

anyla_status product_by_members(const product_job *job, int threads)
{
    members_plan plan = {.job = job, .depth_block = even_block(job->depth, ACROSS_BLOCK)};
    set_weights(plan.weights, job);
    const int64_t rows = even_block(job->rows, ACROSS_BLOCK);
    const int64_t columns = even_block(job->columns, ACROSS_BLOCK);
    const bool one_tile = larger(larger(rows, columns), job->depth) <= ACROSS_SIZE;
    const int64_t copied[3] = {one_tile && job->a.member_stride == 1 ? 0 : rows * plan.depth_block,
                               one_tile && job->b.member_stride == 1 ? 0
                                                                     : plan.depth_block * columns,
                               job->c.member_stride == 1 ? 0 : rows * columns};

    const int64_t run_bytes =
        smaller(ACROSS_RUN_BYTES, ACROSS_BYTES / larger(1, copied[0] + copied[1] + copied[2]));
    const int64_t lines = smaller(run_bytes / CACHE_LINE_BYTES,
                                  divide_up(job->count, CACHE_LINE_BYTES / ELEMENT_BYTES));
    plan.block = (extent){rows, columns, lines * CACHE_LINE_BYTES / ELEMENT_BYTES};
    /* An odd number of lines spreads the elements over the sets of the cache. */
    plan.pitch = (lines | 1) * CACHE_LINE_BYTES / ELEMENT_BYTES;
    for (int i = 0; i < 3; i++) {
        plan.elements[i] = copied[i] * plan.pitch;
        plan.offsets[i] = scratch_reserve(&plan.memory, threads, plan.elements[i] * ELEMENT_BYTES);
    }
    if (plan.memory.bytes > 0)
        TRY(scratch_allocate(&plan.memory));
    const int64_t blocks = divide_up(job->rows, rows) * divide_up(job->columns, columns) *
                           divide_up(job->count, plan.block.members);
    run_ranges(run_member_blocks, &plan, blocks, 1, threads);
    scratch_free(&plan.memory);
    return ANYLA_OK;
}
