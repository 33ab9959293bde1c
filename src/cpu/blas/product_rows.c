/* Products with vectors down the columns of C: the usual way, from 2 x 2 to the largest.
 *
 * A task is a chunk of small members, or a block of one large member's C. It goes through the depth
 * in blocks, and through the rows in panels one tile high. Operands are used where they lie. One is
 * staged, which is to say copied to scratch memory, only if the kernel cannot take its strides or
 * if it is used often enough to pay for the copy. */
#include "cpu/blas/product.h"

#include "core/error.h"
#include "cpu/blas/tile.h"
#include "cpu/blas/tuning.h"
#include "cpu/prefetch.h"
#include "cpu/workers.h"

enum { PANEL_ROWS = TILE_VECTORS * WIDTH };

/* How an operand's next chunk is fetched: from `offset` bytes after its present one. */
typedef struct fetch_plan {
    int operand;
    int64_t offset;
    int64_t bytes;
} fetch_plan;

/* The layout of a worker's copy of an operand, if it has one. */
typedef struct stage {
    int64_t elements;
    int64_t offset;
    int64_t column_stride;
    int64_t member_stride;
} stage;

typedef struct rows_plan {
    const product_job *job;
    weights weights[2];
    extent task; /* of C */
    int64_t depth_block;
    int64_t row_tasks;
    int64_t column_tasks;
    stage stages[3]; /* this and the next for A, B and C */
    fetch_plan fetches[3];
    int64_t fetch_step;
    bool fetches_c; /* tile by tile, when whole members are too large to fetch */
    bool is_tall;   /* one tile wide, and with nothing to stage */
    scratch memory;
} rows_plan;

/* How a task's part of C is cut into tiles. */
typedef struct tiling {
    even_split vectors;
    even_split columns;
} tiling;

static tiling tiling_of(extent size)
{
    /* Lower tiles, if that makes one wide enough. */
    const int64_t highest = size.columns <= TILE_COLUMNS
                                ? smaller(TILE_VECTORS, TILE_SUMS / (size.columns * PARTS))
                                : TILE_VECTORS;
    const even_split vectors = split_evenly(divide_up(size.rows, WIDTH), highest);
    return (tiling){vectors, split_evenly(size.columns, tile_columns((int)piece_size(vectors, 0)))};
}

INLINE view staged_view(const rows_plan *plan, int operand, int worker)
{
    const stage *s = &plan->stages[operand];
    scalar *room = scratch_at(&plan->memory, s->offset);
    return (view){room + worker * s->elements, 1, s->column_stride, s->member_stride};
}

INLINE view staged_input(const rows_plan *plan, int operand, int worker, view x, extent size)
{
    if (plan->stages[operand].elements == 0)
        return x;
    const view copy = staged_view(plan, operand, worker);
    if (copy.member_stride == 0)
        size.members = 1;
    copy_matrices(copy, x, size);
    return copy;
}

static void prefetch_tile(view c, int64_t rows, int64_t columns)
{
    for (int64_t j = 0; j < columns; j++)
        for (int64_t byte = 0; byte < rows * ELEMENT_BYTES + CACHE_LINE_BYTES;
             byte += CACHE_LINE_BYTES)
            prefetch_line((uintptr_t)(c.data + j * c.column_stride) + (uintptr_t)byte);
}

/* One panel: `run` holds its A, B and C. The tiles of a lone member that have the same width go to
 * the kernel as if they were members, unless they are long enough to fetch their C meanwhile. */
INLINE void multiply_panel(tile_run *run, int64_t rows, even_split columns, bool fetches_c)
{
    const int vectors = (int)divide_up(rows, WIDTH);
    const int64_t members = run->members;
    run->last = rows - (vectors - 1) * WIDTH;
    for (int64_t piece = 0;;) {
        const int64_t width = piece_size(columns, piece);
        int64_t tiles = 1;
        if (fetches_c) {
            prefetch_tile(run->c, rows, width);
        } else if (members == 1) {
            tiles = (piece < columns.longer ? columns.longer : columns.pieces) - piece;
            run->members = tiles;
            run->a.member_stride = 0;
            run->b.member_stride = width * run->b.column_stride;
            run->c.member_stride = width * run->c.column_stride;
        }
        multiply_down(run, vectors, (int)width);
        piece += tiles;
        if (piece == columns.pieces)
            break;
        run->b.data += tiles * width * run->b.column_stride;
        run->c.data += tiles * width * run->c.column_stride;
    }
    run->members = members;
}

/* A lone member that is one tile wide: its panels go to the kernel as if they were members. */
static void multiply_tall(tile_run *run, extent size, even_split vectors)
{
    for (int64_t piece = 0, i = 0; piece < vectors.pieces; piece += run->members) {
        const int64_t height = piece_size(vectors, piece);
        const int64_t rows = smaller(height * WIDTH, size.rows - i);
        const int64_t alike = (piece < vectors.longer ? vectors.longer : vectors.pieces) - piece;
        run->members = alike - (alike > 1 && i + alike * rows > size.rows);
        run->last = rows - (height - 1) * WIDTH;
        run->a.member_stride = run->c.member_stride = rows;
        run->b.member_stride = 0;
        multiply_down(run, (int)height, (int)size.columns);
        i += run->members * rows;
        if (i < size.rows) {
            run->a.data += run->members * rows;
            run->c.data += run->members * rows;
        }
    }
}

INLINE lookahead lookahead_from(const rows_plan *plan, const scalar *const origins[3])
{
    uintptr_t starts[3];
    UNROLLED
    for (int i = 0; i < 3; i++)
        starts[i] =
            (uintptr_t)origins[plan->fetches[i].operand] + (uintptr_t)plan->fetches[i].offset;
    return (lookahead){
        starts[0], {starts[1] - starts[0], starts[2] - starts[0]}, (uintptr_t)plan->fetch_step};
}

static void run_block(const rows_plan *plan, extent start, extent size, const tiling *tiles,
                      int worker)
{
    const product_job *job = plan->job;
    const view a = view_at(view_of(&job->a), start.rows, 0, start.members);
    const view b = view_at(view_of(&job->b), 0, start.columns, start.members);
    const view c = view_at(view_of(&job->c), start.rows, start.columns, start.members);
    tile_run run;
    run.members = size.members;
    run.ahead = lookahead_from(plan, (const scalar *[3]){a.data, b.data, c.data});

    for (int64_t k = 0; k < job->depth; k += plan->depth_block) {
        run.depth = smaller(plan->depth_block, job->depth - k);
        run.weights = &plan->weights[k > 0];
        const view block = staged_input(plan, 1, worker, view_at(b, k, 0, 0),
                                        (extent){run.depth, size.columns, size.members});
        if (plan->is_tall) {
            run.a = view_at(a, 0, k, 0);
            run.b = block;
            run.c = c;
            multiply_tall(&run, size, tiles->vectors);
            continue;
        }
        for (int64_t panel = 0, i = 0; panel < tiles->vectors.pieces; panel++) {
            const int64_t rows = smaller(piece_size(tiles->vectors, panel) * WIDTH, size.rows - i);
            const extent result_size = {rows, size.columns, size.members};
            const view result = view_at(c, i, 0, 0);
            const bool staged = plan->stages[2].elements > 0;
            run.a = staged_input(plan, 0, worker, view_at(a, i, k, 0),
                                 (extent){rows, run.depth, size.members});
            run.b = block;
            run.c = staged ? staged_view(plan, 2, worker) : result;
            if (staged && run.weights->reads_c)
                copy_matrices(run.c, result, result_size);
            multiply_panel(&run, rows, tiles->columns, plan->fetches_c);
            if (staged)
                copy_matrices(result, staged_view(plan, 2, worker), result_size);
            i += rows;
        }
    }
}

static void run_chunks(const void *context, int64_t first, int64_t end, int worker)
{
    const rows_plan *plan = context;
    const tiling tiles = tiling_of(plan->task);
    extent size = plan->task;
    for (int64_t member = first; member < end; member += size.members) {
        size.members = smaller(size.members, end - member);
        run_block(plan, (extent){0, 0, member}, size, &tiles, worker);
    }
}

static void run_part_of_member(const void *context, int64_t task, int worker)
{
    const rows_plan *plan = context;
    const extent start = {task % plan->row_tasks * plan->task.rows,
                          task / plan->row_tasks % plan->column_tasks * plan->task.columns,
                          task / plan->row_tasks / plan->column_tasks};
    const extent size = {smaller(plan->task.rows, plan->job->rows - start.rows),
                         smaller(plan->task.columns, plan->job->columns - start.columns), 1};
    const tiling tiles = tiling_of(size);
    run_block(plan, start, size, &tiles, worker);
}

static void plan_tasks(rows_plan *plan, int threads)
{
    const product_job *job = plan->job;
    extent *task = &plan->task;
    /* With one panel and little depth, no block of B is used twice or is large. */
    const bool thin = job->rows <= PANEL_ROWS && job->depth <= PANEL_ROWS && job->c.row_stride == 1;
    *task = (extent){smaller(job->rows, ROW_BLOCK),
                     even_block(job->columns, (thin ? 8 : 1) * COLUMN_BLOCK), 1};
    const int64_t wanted = threads > 1 ? divide_up(TASKS_PER_THREAD * threads, job->count) : 1;
    if (wanted > 1) {
        const int64_t row_tasks = divide_up(wanted, divide_up(job->columns, task->columns));
        task->rows = smaller(task->rows, round_up(divide_up(job->rows, row_tasks), PANEL_ROWS));
    }
    plan->row_tasks = task->rows == job->rows ? 1 : divide_up(job->rows, task->rows);
    plan->column_tasks = task->columns == job->columns ? 1 : divide_up(job->columns, task->columns);
    if (job->count > 1 && plan->row_tasks * plan->column_tasks == 1 && job->depth <= DEPTH_BLOCK) {
        const int64_t elements = (job->rows + job->columns) * job->depth + job->rows * job->columns;
        task->members = smaller(job->count, larger(1, CHUNK_BYTES / ELEMENT_BYTES / elements));
    }
}

/* Short columns of members that follow each other are transposed as one tall matrix. */
static void plan_stage(rows_plan *plan, int operand, const dense_operand *x, int64_t rows,
                       int64_t columns, int threads)
{
    const int64_t members = x->member_stride == 0 ? 1 : plan->task.members;
    const bool tall = rows < 2 * WIDTH && x->member_stride == rows * x->row_stride;
    stage *s = &plan->stages[operand];
    s->column_stride = round_up(tall ? rows * members : rows, WIDTH);
    if (s->column_stride * ELEMENT_BYTES % 1024 == 0)
        s->column_stride += WIDTH; /* or the columns would compete for a few sets of the cache */
    s->member_stride = members == 1 ? 0 : tall ? rows : s->column_stride * columns;
    s->elements = round_up(s->column_stride * columns * (tall ? 1 : members),
                           CACHE_LINE_BYTES / ELEMENT_BYTES);
    s->offset = scratch_reserve(&plan->memory, threads, s->elements * ELEMENT_BYTES);
}

static void plan_stages(rows_plan *plan, int threads)
{
    const product_job *job = plan->job;
    const bool a_streams =
        distance(job->a.column_stride) >= STREAM_DISTANCE_BYTES / ELEMENT_BYTES &&
        job->depth > STREAMS;
    const bool b_streams = distance(job->b.row_stride) >= STREAM_DISTANCE_BYTES / ELEMENT_BYTES &&
                           job->depth > STREAMS;
    const bool stages_a = job->a.row_stride != 1 || job->columns >= STAGED_A_COLUMNS ||
                          (a_streams && job->columns > 2 * TILE_COLUMNS);
    const bool stages_b = job->columns > TILE_COLUMNS &&
                          (b_streams || (job->rows >= STAGED_B_ROWS && job->depth > DEPTH_BLOCK));
    plan->is_tall = !stages_a && job->c.row_stride == 1 && job->rows > PANEL_ROWS &&
                    job->columns <= TILE_COLUMNS && plan->task.members == 1;
    const bool sweeps =
        !stages_a && job->rows > PANEL_ROWS && (a_streams || (plan->is_tall && job->columns <= 2));
    plan->depth_block =
        even_block(job->depth, sweeps ? (job->columns <= 2 ? STREAMS / 2 : STREAMS) : DEPTH_BLOCK);
    plan->fetches_c = plan->depth_block >= LONG_TILE_DEPTH && job->c.row_stride == 1;
    const int64_t rows = smaller(job->rows, PANEL_ROWS);
    if (stages_a)
        plan_stage(plan, 0, &job->a, rows, plan->depth_block, threads);
    if (stages_b)
        plan_stage(plan, 1, &job->b, plan->depth_block, plan->task.columns, threads);
    if (job->c.row_stride != 1)
        plan_stage(plan, 2, &job->c, rows, plan->task.columns, threads);
}

/* The next chunk, unless it is mostly gaps. */
static fetch_plan plan_fetch(int operand, const dense_operand *x, extent size)
{
    const int64_t reaches[3] = {(size.rows - 1) * x->row_stride,
                                (size.columns - 1) * x->column_stride,
                                (size.members - 1) * x->member_stride};
    int64_t lowest = 0;
    int64_t span = 1;
    for (int axis = 0; axis < 3; axis++) {
        lowest += smaller(0, reaches[axis]);
        span += distance(reaches[axis]);
    }
    if (x->member_stride == 0 || span > 3 * size.rows * size.columns * size.members)
        return (fetch_plan){operand, 0, 0};
    return (fetch_plan){operand, (size.members * x->member_stride + lowest) * ELEMENT_BYTES,
                        span * ELEMENT_BYTES};
}

/* Spreads the largest operand's next chunk over the steps of the present one. The others go at the
 * same pace. One that would run far ahead is left to the hardware, and so are B and C if they need
 * more than a line a step. */
static void plan_fetches(rows_plan *plan)
{
    const product_job *job = plan->job;
    const int64_t members = plan->task.members;
    const int64_t limit = LOOKAHEAD_BYTES / ELEMENT_BYTES;
    if (job->count <= members || job->depth > limit ||
        (job->rows + job->columns) * job->depth + job->rows * job->columns > limit)
        return;
    const tiling tiles = tiling_of(plan->task);
    const int64_t steps = members * tiles.vectors.pieces * tiles.columns.pieces * job->depth;
    plan->fetches_c = false;
    plan->fetches[0] = plan_fetch(0, &job->a, (extent){job->rows, job->depth, members});
    plan->fetches[1] = plan_fetch(1, &job->b, (extent){job->depth, job->columns, members});
    plan->fetches[2] = plan_fetch(2, &job->c, (extent){job->rows, job->columns, members});
    for (int i = 1; i < 3; i++)
        if (plan->fetches[i].bytes > CACHE_LINE_BYTES * steps)
            plan->fetches[i] = (fetch_plan){i, 0, 0};
    fetch_plan largest = plan->fetches[0];
    for (int i = 1; i < 3; i++)
        if (plan->fetches[i].bytes > largest.bytes)
            largest = plan->fetches[i];
    for (int i = 0; i < 3; i++)
        if (plan->fetches[i].bytes * FETCH_RATIO < largest.bytes)
            plan->fetches[i] = largest;
    plan->fetch_step = divide_up(largest.bytes, steps);
}

anyla_status product_by_rows(const product_job *job, int threads)
{
    rows_plan plan = {.job = job};
    set_weights(plan.weights, job);
    plan_tasks(&plan, threads);
    plan_stages(&plan, threads);
    if (plan.memory.bytes > 0)
        TRY(scratch_allocate(&plan.memory));
    const int64_t parts = plan.row_tasks * plan.column_tasks;
    if (parts == 1) {
        plan_fetches(&plan);
        run_ranges(run_chunks, &plan, job->count, plan.task.members, threads);
    } else {
        run_tasks(run_part_of_member, &plan, parts * job->count, threads);
    }
    scratch_free(&plan.memory);
    return ANYLA_OK;
}
