#include "cpu/prefetch.h"

/* Describes a member as one run if it is compact, and otherwise as a run for each line or, in an
 * interleaved batch, for each element. Any other layout is left to the hardware. */
static bool describe_runs(prefetch_operand *shape, const dense_operand *operand, int64_t rows,
                          int64_t columns, int64_t element_bytes)
{
    bool by_column = columns == 1 ||
                     (rows > 1 && distance(operand->row_stride) < distance(operand->column_stride));
    int64_t length = by_column ? rows : columns;
    int64_t lines = by_column ? columns : rows;
    int64_t step = distance(by_column ? operand->row_stride : operand->column_stride);
    int64_t line_step = distance(by_column ? operand->column_stride : operand->row_stride);
    int64_t span = (length - 1) * step + (lines - 1) * line_step + 1;
    int64_t lowest = smaller(0, (rows - 1) * operand->row_stride) +
                     smaller(0, (columns - 1) * operand->column_stride);
    *shape = (prefetch_operand){.data = operand->data,
                                .pointers = operand->pointers,
                                .member_stride = operand->member_stride * element_bytes,
                                .lowest = lowest * element_bytes};
    int64_t run_length = 1;
    if (span <= 2 * rows * columns) {
        shape->runs = 1;
        run_length = span;
    } else if (step == 1) {
        shape->runs = lines;
        shape->run_stride = line_step * element_bytes;
        run_length = length;
    } else if (operand->member_stride == 1 && (lines == 1 || line_step == length * step)) {
        shape->runs = rows * columns;
        shape->run_stride = step * element_bytes;
    } else {
        return false;
    }
    shape->run_bytes = run_length * element_bytes;
    shape->merged = !operand->pointers && operand->member_stride > 0 &&
                    operand->member_stride <= 2 * run_length;
    return true;
}

static bool varies(const dense_operand *operand)
{
    return operand->pointers || (operand->data && operand->member_stride != 0);
}

static bool is_listed(const prefetcher *ahead, const dense_operand *operand)
{
    for (int i = 0; i < ahead->operand_count; i++)
        if (ahead->operands[i].data == operand->data &&
            ahead->operands[i].pointers == operand->pointers)
            return true;
    return false;
}

void prefetch_add(prefetcher *ahead, const dense_operand *operand, int64_t rows, int64_t columns,
                  int64_t element_bytes)
{
    if (varies(operand))
        ahead->operand_count += describe_runs(&ahead->operands[ahead->operand_count], operand, rows,
                                              columns, element_bytes);
}

void prefetch_prepare(prefetcher *ahead, const dense_job *job, int64_t element_bytes,
                      int64_t byte_limit)
{
    static const dense_role roles[PREFETCH_MATRICES] = {DENSE_A, DENSE_B, DENSE_X, DENSE_FACTORS};
    *ahead = (prefetcher){0};
    int64_t room = byte_limit / element_bytes;
    for (int i = 0; i < PREFETCH_MATRICES && job->count > 1; i++) {
        const dense_operand *operand = &job->operands[roles[i]];
        int64_t columns =
            roles[i] == DENSE_B || roles[i] == DENSE_X ? job->rhs_count : job->columns;
        if (!varies(operand) || is_listed(ahead, operand) || columns > room / job->rows)
            continue;
        if (describe_runs(&ahead->operands[ahead->operand_count], operand, job->rows, columns,
                          element_bytes)) {
            ahead->operand_count++;
            room -= job->rows * columns;
        }
    }
    if (ahead->operand_count > 0)
        prefetch_add(ahead, &job->operands[DENSE_PIVOTS], smaller(job->rows, job->columns), 1,
                     sizeof(int32_t));
}

static int64_t run_bytes(const prefetch_operand *shape, int64_t members)
{
    return shape->run_bytes + (shape->merged ? (members - 1) * shape->member_stride : 0);
}

void prefetch_members(prefetcher *ahead, int64_t first, int64_t count)
{
    int64_t lines = 0;
    for (int i = 0; i < ahead->operand_count && count > 0; i++) {
        const prefetch_operand *shape = &ahead->operands[i];
        int64_t runs = shape->runs * (shape->merged ? 1 : count);
        lines += runs * (divide_up(run_bytes(shape, count), CACHE_LINE_BYTES) + 1);
    }
    ahead->pace = ahead->work > 0 ? (lines << PREFETCH_PACE_BITS) / ahead->work : 0;
    ahead->work = 0;
    ahead->credit = 0;
    ahead->line = 0;
    ahead->end = 0;
    ahead->operand = 0;
    ahead->member = 0;
    ahead->run = 0;
    ahead->first_member = first;
    ahead->member_count = count;
}

static void open_next_run(prefetcher *ahead)
{
    const prefetch_operand *shape = &ahead->operands[ahead->operand];
    int64_t member = ahead->first_member + ahead->member;
    const char *origin =
        shape->pointers ? shape->pointers[member] : shape->data + member * shape->member_stride;
    uintptr_t start = (uintptr_t)(origin + shape->lowest + ahead->run * shape->run_stride);
    uintptr_t end = start + (uintptr_t)run_bytes(shape, ahead->member_count);
    ahead->line = start & -(uintptr_t)CACHE_LINE_BYTES;
    ahead->end = (end + CACHE_LINE_BYTES - 1) & -(uintptr_t)CACHE_LINE_BYTES;
    if (++ahead->run < shape->runs)
        return;
    ahead->run = 0;
    if (!shape->merged && ++ahead->member < ahead->member_count)
        return;
    ahead->member = 0;
    ahead->operand++;
}

void prefetch_across_runs(prefetcher *ahead)
{
    for (int64_t lines = ahead->credit >> PREFETCH_PACE_BITS; lines > 0; lines--) {
        if (ahead->line == ahead->end) {
            if (ahead->operand == ahead->operand_count) {
                ahead->pace = 0;
                break;
            }
            open_next_run(ahead);
        }
        prefetch_line(ahead->line);
        ahead->line += CACHE_LINE_BYTES;
    }
    ahead->credit &= (1 << PREFETCH_PACE_BITS) - 1;
}
