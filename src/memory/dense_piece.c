/* A piece's workspace holds its pointer tables, then its staged operands, then what the kernels ask
 * for. */
#include "memory/dense_piece.h"

#include "core/dense_roles.h"
#include "core/error.h"
#include "core/integers.h"

typedef struct piece_layout {
    dense_job job; /* as the device sees it */
    dense_role table_roles[DENSE_ROLE_COUNT];
    int tables;
    int indirect_tables; /* these come first */
    size_t staged_bytes;
    size_t bytes; /* of tables and staged operands */
} piece_layout;

/* An output that is written over its input shares that input's place on the device. */
static bool is_in_place(const dense_job *job, dense_role role)
{
    dense_role source = dense_source(job, role);
    const dense_operand *output = &job->operands[role];
    const dense_operand *input = &job->operands[source];
    return source != role && output->data == input->data && output->pointers == input->pointers &&
           output->member_stride == input->member_stride &&
           output->row_stride == input->row_stride && output->column_stride == input->column_stride;
}

static host_block host_block_of(const dense_job *job, dense_role role)
{
    /* Cholesky's A is marked too, so that it is packed as the factor that may replace it. */
    return (host_block){.operand = job->operands[role],
                        .element_size = type_size(dense_type(job, role)),
                        .members = job->count,
                        .rows = dense_rows(job, role),
                        .columns = dense_columns(job, role),
                        .triangular = job->operation == DENSE_CHOLESKY && role <= DENSE_FACTORS};
}

static void place_tables(const routed_job *piece, operand_route route, char *workspace,
                         piece_layout *layout)
{
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        if (piece->routes[role] != route || is_in_place(&piece->job, role))
            continue;
        layout->job.operands[role].pointers = (void *const *)(workspace + layout->bytes);
        layout->table_roles[layout->tables++] = role;
        layout->bytes += (size_t)piece->job.count * sizeof(void *);
    }
}

/* Returns the bytes that it takes. */
static size_t place_staged(const dense_job *job, dense_role role, char *place,
                           dense_operand *packed)
{
    host_block block = host_block_of(job, role);
    *packed = block_packed(&block, place);
    if (dense_rank(role) < 2)
        packed->column_stride = 0;
    return block_room(&block);
}

static bool is_repeated(const dense_job *job, dense_role role)
{
    return !job->operands[role].pointers && job->operands[role].member_stride == 0;
}

size_t dense_place_repeated(routed_job *routed, char *memory)
{
    dense_job *job = &routed->job;
    size_t bytes = 0;
    for (dense_role role = 0; role < DENSE_ROLE_COUNT && job->count > 1; role++) {
        if (routed->routes[role] != ROUTE_STAGED || !is_repeated(job, role))
            continue;
        bytes += place_staged(job, role, memory + bytes, &job->operands[role]);
        routed->routes[role] = ROUTE_DIRECT;
    }
    return bytes;
}

anyla_status dense_upload_repeated(pipeline *line, routed_job *routed)
{
    routed_job on_host = *routed;
    dense_place_repeated(routed, line->shared);
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        host_block block = host_block_of(&on_host.job, role);
        if (routed->routes[role] != on_host.routes[role])
            TRY(pipeline_upload(line, &block, routed->job.operands[role].data));
    }
    return ANYLA_OK;
}

/* Members that share their factors become more right-hand sides, if they are packed as such. */
static void fold_members(dense_job *job)
{
    dense_operand *b = &job->operands[DENSE_B];
    dense_operand *x = &job->operands[DENSE_X];
    if ((job->operation != DENSE_LU_SOLVE && job->operation != DENSE_CHOLESKY_SOLVE) ||
        job->count == 1 || !is_repeated(job, DENSE_A) || !is_repeated(job, DENSE_PIVOTS) ||
        !is_repeated(job, DENSE_INFO) || b->pointers || x->pointers)
        return;
    if (dense_fold_solves(job, job->count, b->member_stride, x->member_stride))
        job->count = 1;
}

static piece_layout lay_out(const routed_job *piece, char *workspace)
{
    piece_layout layout = {.job = piece->job};
    place_tables(piece, ROUTE_INDIRECT_TABLE, workspace, &layout);
    layout.indirect_tables = layout.tables;
    place_tables(piece, ROUTE_TABLE, workspace, &layout);
    layout.bytes = backend_aligned(layout.bytes);
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        if (piece->routes[role] != ROUTE_DIRECT && is_in_place(&piece->job, role)) {
            layout.job.operands[role] = layout.job.operands[dense_source(&piece->job, role)];
            layout.job.operands[role].conjugate = false;
        } else if (piece->routes[role] == ROUTE_STAGED) {
            size_t bytes = place_staged(&piece->job, role, workspace + layout.bytes,
                                        &layout.job.operands[role]);
            layout.bytes += bytes;
            layout.staged_bytes += bytes;
        }
    }
    if (layout.staged_bytes)
        fold_members(&layout.job);
    return layout;
}

static piece_layout measure(const routed_job *routed, int64_t count)
{
    routed_job piece = *routed;
    piece.job.count = count;
    return lay_out(&piece, backend_any_address());
}

size_t dense_piece_bytes(const call_site *site, const routed_job *routed, int64_t count)
{
    piece_layout layout = measure(routed, count);
    return layout.bytes + backend_aligned(site->table->dense_workspace(site->queue, &layout.job));
}

size_t dense_piece_staged_bytes(const routed_job *routed, int64_t count)
{
    return measure(routed, count).staged_bytes;
}

/* The tables lie end to end, so those of a small job travel in one `put`. */
static anyla_status put_tables(call_site *site, const dense_job *job, const piece_layout *layout,
                               uint64_t *to)
{
    uint64_t words[BACKEND_PUT_WORDS];
    int32_t used = 0;
    int32_t indirect = 0;
    for (int table = 0; table < layout->tables; table++) {
        void *const *entries = job->operands[layout->table_roles[table]].pointers;
        for (int64_t member = 0; member < job->count; member++) {
            words[used++] = (uintptr_t)entries[member];
            indirect += table < layout->indirect_tables;
            if (used < BACKEND_PUT_WORDS)
                continue;
            TRY(site->table->put(site->queue, words, used, indirect, to));
            to += used;
            used = indirect = 0;
        }
    }
    return used ? site->table->put(site->queue, words, used, indirect, to) : ANYLA_OK;
}

static anyla_status move_staged(pipeline *line, const routed_job *piece, const dense_job *on_device,
                                bool outputs)
{
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        if (piece->routes[role] != ROUTE_STAGED || dense_is_output(&piece->job, role) != outputs)
            continue;
        host_block block = host_block_of(&piece->job, role);
        void *packed = on_device->operands[role].data;
        TRY(outputs ? pipeline_download(line, packed, &block)
                    : pipeline_upload(line, &block, packed));
    }
    return ANYLA_OK;
}

static anyla_status launch(call_site *site, const routed_job *piece, const piece_layout *layout,
                           char *workspace)
{
    TRY(put_tables(site, &piece->job, layout, (uint64_t *)workspace));
    return site->table->dense_run(site->queue, &layout->job,
                                  workspace ? workspace + layout->bytes : NULL);
}

routed_job dense_piece_of(const routed_job *routed, int64_t first, int64_t count)
{
    routed_job piece = *routed;
    piece.job.count = least(count, routed->job.count - first);
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++)
        dense_skip(&piece.job, role, first);
    return piece;
}

anyla_status dense_piece_run(call_site *site, const routed_job *piece, char *workspace)
{
    piece_layout layout = lay_out(piece, workspace);
    return launch(site, piece, &layout, workspace);
}

anyla_status dense_piece_step(pipeline *line, const routed_job *piece)
{
    char *slot = NULL;
    TRY(pipeline_begin(line, &slot));
    piece_layout layout = lay_out(piece, slot);
    TRY(move_staged(line, piece, &layout.job, false));
    TRY(pipeline_work(line));
    TRY(launch(line->link.site, piece, &layout, slot));
    TRY(pipeline_end(line));
    return move_staged(line, piece, &layout.job, true);
}
