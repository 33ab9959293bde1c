/* A piece's workspace holds its pointer tables, then its staged operands, then what the kernels ask
 * for. A staged matrix is packed in the order nearest its own, so that packing reads runs. */
#include "memory/dense_piece.h"

#include "core/dense_roles.h"
#include "core/error.h"
#include "memory/transfer.h"

#include <stdlib.h>

typedef struct piece_layout {
    dense_job job; /* as the device sees it */
    dense_role table_roles[DENSE_ROLE_COUNT];
    int tables;
    int indirect_tables; /* these come first */
    size_t largest_staged;
    size_t bytes; /* of tables and staged operands */
} piece_layout;

static size_t aligned(size_t bytes)
{
    return (bytes + BACKEND_ALIGNMENT - 1) / BACKEND_ALIGNMENT * BACKEND_ALIGNMENT;
}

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

static bool packs_by_rows(const dense_job *job, dense_role role)
{
    const dense_operand *operand = &job->operands[role];
    return dense_rows(job, role) > 1 && dense_columns(job, role) > 1 &&
           llabs(operand->column_stride) < llabs(operand->row_stride);
}

static host_block host_block_of(const dense_job *job, dense_role role)
{
    const dense_operand *operand = &job->operands[role];
    bool by_rows = packs_by_rows(job, role);
    bool repeated = !operand->pointers && operand->member_stride == 0;
    host_block block = {.data = operand->data,
                        .pointers = operand->pointers,
                        .element_size = type_size(dense_type(job, role)),
                        .members = repeated ? 1 : job->count,
                        .member_stride = operand->member_stride,
                        .lines = by_rows ? dense_rows(job, role) : dense_columns(job, role),
                        .line_stride = by_rows ? operand->row_stride : operand->column_stride,
                        .length = by_rows ? dense_columns(job, role) : dense_rows(job, role),
                        .element_stride = by_rows ? operand->column_stride : operand->row_stride};
    if (job->operation == DENSE_CHOLESKY && role == DENSE_FACTORS)
        block.part = by_rows ? LINE_TO_DIAGONAL : LINE_FROM_DIAGONAL;
    return block;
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

static void place_staged(const dense_job *job, dense_role role, char *workspace,
                         piece_layout *layout)
{
    host_block block = host_block_of(job, role);
    bool by_rows = packs_by_rows(job, role);
    int64_t elements = block.lines * block.length;
    layout->job.operands[role] =
        (dense_operand){.data = workspace + layout->bytes,
                        .member_stride = block.members == job->count ? elements : 0,
                        .row_stride = by_rows ? block.length : 1,
                        .column_stride = by_rows ? 1 : block.length,
                        .conjugate = job->operands[role].conjugate};
    size_t bytes = (size_t)(block.members * elements * block.element_size);
    layout->bytes += aligned(bytes);
    if (bytes > layout->largest_staged)
        layout->largest_staged = bytes;
}

static piece_layout lay_out(const routed_job *piece, char *workspace)
{
    piece_layout layout = {.job = piece->job};
    place_tables(piece, ROUTE_INDIRECT_TABLE, workspace, &layout);
    layout.indirect_tables = layout.tables;
    place_tables(piece, ROUTE_TABLE, workspace, &layout);
    layout.bytes = aligned(layout.bytes);
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        if (piece->routes[role] != ROUTE_DIRECT && is_in_place(&piece->job, role)) {
            layout.job.operands[role] = layout.job.operands[dense_source(&piece->job, role)];
            layout.job.operands[role].conjugate = false;
        } else if (piece->routes[role] == ROUTE_STAGED) {
            place_staged(&piece->job, role, workspace, &layout);
        }
    }
    return layout;
}

size_t dense_piece_bytes(const call_site *site, const routed_job *routed, int64_t count)
{
    routed_job piece = *routed;
    piece.job.count = count;
    /* Any address will do for sizing, but a null one would mark operands as absent. */
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    piece_layout layout = lay_out(&piece, (char *)(uintptr_t)BACKEND_ALIGNMENT);
    return layout.bytes + aligned(site->table->dense_workspace(site->queue, &layout.job));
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

static anyla_status move_staged(transfer *link, const routed_job *piece, const dense_job *on_device,
                                bool outputs)
{
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++) {
        if (piece->routes[role] != ROUTE_STAGED || dense_is_output(&piece->job, role) != outputs)
            continue;
        host_block block = host_block_of(&piece->job, role);
        void *packed = on_device->operands[role].data;
        TRY(outputs ? transfer_download(link, packed, &block)
                    : transfer_upload(link, &block, packed));
    }
    return ANYLA_OK;
}

anyla_status dense_piece_run(call_site *site, const routed_job *routed, int64_t first,
                             int64_t count, char *workspace)
{
    routed_job piece = *routed;
    piece.job.count = count;
    for (dense_role role = 0; role < DENSE_ROLE_COUNT; role++)
        dense_skip(&piece.job, role, first);
    piece_layout layout = lay_out(&piece, workspace);
    TRY(put_tables(site, &piece.job, &layout, (uint64_t *)workspace));
    char *for_kernels = workspace ? workspace + layout.bytes : NULL;
    if (layout.largest_staged == 0)
        return site->table->dense_run(site->queue, &layout.job, for_kernels);

    transfer link;
    TRY(transfer_open(&link, site, layout.largest_staged));
    TRY(move_staged(&link, &piece, &layout.job, false));
    TRY(site->table->dense_run(site->queue, &layout.job, for_kernels));
    TRY(move_staged(&link, &piece, &layout.job, true));
    return transfer_close(&link);
}
