#include "problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { RIGHT_HAND_SIDES = 2, UNWRITTEN = 7 };

static void *zeroed(int64_t count, size_t size)
{
    void *data = calloc((size_t)count + 1, size);
    if (!data)
        abort();
    return data;
}

static int32_t part_type(int32_t type)
{
    return type == ANYLA_C64 ? ANYLA_F32 : type == ANYLA_C128 ? ANYLA_F64 : type;
}

/* An array is read and written as its parts: the real numbers that it consists of. */
static double get_part(const char *data, int32_t type, int64_t index)
{
    if (type == ANYLA_I32)
        return ((const int32_t *)data)[index];
    return part_type(type) == ANYLA_F32 ? ((const float *)data)[index]
                                        : ((const double *)data)[index];
}

static void set_part(char *data, int32_t type, int64_t index, double value)
{
    if (type == ANYLA_I32)
        ((int32_t *)data)[index] = (int32_t)value;
    else if (part_type(type) == ANYLA_F32)
        ((float *)data)[index] = (float)value;
    else
        ((double *)data)[index] = value;
}

static int64_t part_count(const problem_operand *operand)
{
    return operand->bytes / anyla_type_size(part_type(operand->type));
}

/* From -0.5 to 0.5. */
static double next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (double)(*state >> 40) / (1 << 24) - 0.5;
}

/* The operand whose memory this one uses. */
static int owner(const problem *task, int which)
{
    return task->made_from.in_place && (which == FACTORS || which == X) ? which - 1 : which;
}

static anyla_order order_of(const problem *task)
{
    return task->made_from.row_major ? ANYLA_ROW_MAJOR : ANYLA_COLUMN_MAJOR;
}

static int32_t columns_of(const problem *task, int which, int32_t member)
{
    const recipe *from = &task->made_from;
    if (which == B || which == X)
        return from->mixed ? (member + 1) % 4 : RIGHT_HAND_SIDES;
    bool rectangle = from->mixed && from->operation == LU_FACTOR && member % 3 == 1;
    return rectangle ? from->n - task->rows[member] : task->rows[member];
}

/* Returns the elements of all members. */
static int64_t lay_out_matrices(problem *task, int which)
{
    const recipe *from = &task->made_from;
    problem_operand *operand = &task->operands[which];
    operand->offsets = zeroed(from->count, sizeof *operand->offsets);
    operand->columns = zeroed(from->count, sizeof *operand->columns);
    operand->leading = zeroed(from->count, sizeof *operand->leading);
    for (int32_t member = 0; member < from->count; member++) {
        int32_t rows = task->rows[member];
        int32_t columns = operand->columns[member] = columns_of(task, which, member);
        operand->leading[member] = (from->row_major ? columns : rows) + from->padding;
        operand->offsets[member + 1] =
            operand->offsets[member] +
            operand->leading[member] * (from->row_major ? rows : columns);
    }
    return operand->offsets[from->count];
}

static void lay_out(problem *task, int which)
{
    const recipe *from = &task->made_from;
    problem_operand *operand = &task->operands[which];
    operand->type = which == RCOND || which == LOGARITHM ? part_type(from->type) : from->type;
    if (which == PIVOTS || which == INFO)
        operand->type = ANYLA_I32;
    int64_t elements = which < MATRICES ? lay_out_matrices(task, which)
                                        : from->count * (which == PIVOTS ? from->n : 1);
    operand->bytes = (elements + 1) * anyla_type_size(operand->type); /* with a guard */
    operand->initial = zeroed(operand->bytes, 1);
    for (int64_t i = 0; i < part_count(operand); i++)
        set_part(operand->initial, operand->type, i, UNWRITTEN);
}

/* The view of `count` members, from `first`, of the copy of an operand that is at `base`. */
static anyla_array view_of(const problem *task, int which, char *base, int32_t first, int32_t count)
{
    const problem_operand *operand = &task->operands[which];
    int64_t rows = task->rows[first];
    int64_t shape[3] = {count, rows, 0};
    int64_t strides[3] = {1, 1, 1};
    int64_t offset = first;
    if (which < MATRICES) {
        shape[2] = operand->columns[first];
        offset = operand->offsets[first];
        strides[0] = operand->offsets[first + 1] - offset;
        strides[task->made_from.row_major ? 1 : 2] = operand->leading[first];
    } else if (which == PIVOTS) {
        int64_t columns = task->operands[A].columns[first];
        shape[1] = rows < columns ? rows : columns;
        strides[0] = task->made_from.n;
        offset = first * strides[0];
    }
    return anyla_array_make(base + offset * anyla_type_size(operand->type), operand->type,
                            which < MATRICES ? 3 : 1 + (which == PIVOTS), shape, strides);
}

/* One entry of each row of A is near 1, and the rest are small, so that rounding decides no pivot.
 * It is on the diagonal where A must serve as a factor, or be positive definite. */
static void fill_matrix(const problem *task, int which, int32_t member, uint64_t *state)
{
    int operation = task->made_from.operation;
    anyla_array view = view_of(task, which, task->operands[which].initial, member, 1);
    int64_t steps = view.shape[1] < view.shape[2] ? view.shape[1] : view.shape[2];
    bool diagonal =
        operation == LU_SOLVE || operation == LU_SOLVE_ADJOINT || operation >= CHOLESKY_LOWER;
    int parts = part_type(view.type) == view.type ? 1 : 2;
    for (int64_t i = 0; i < view.shape[1]; i++) {
        for (int64_t j = 0; j < view.shape[2]; j++) {
            int64_t place = (i * view.strides[1] + j * view.strides[2]) * parts;
            bool large = which == A && i < steps && j == (diagonal ? i : (i + member + 1) % steps);
            for (int part = 0; part < parts; part++) {
                double value = next_random(state) / (which == A ? (double)steps : 1);
                set_part(view.data, view.type, place + part, large ? (1 + value) * !part : value);
            }
        }
    }
}

static void fill(const problem *task)
{
    const recipe *from = &task->made_from;
    uint64_t state = (uint64_t)from->n;
    for (int32_t member = 0; member < from->count; member++) {
        fill_matrix(task, A, member, &state);
        fill_matrix(task, B, member, &state);
        int32_t n = task->rows[member];
        for (int32_t i = 0;
             i < n && (from->operation == LU_SOLVE || from->operation == LU_SOLVE_ADJOINT); i++)
            set_part(task->operands[PIVOTS].initial, ANYLA_I32, member * from->n + i,
                     i + 1 + (member + 2) % (n - i));
    }
}

static void compute_expected(problem *task)
{
    for (int which = 0; which < OPERANDS; which++) {
        problem_operand *operand = &task->operands[which];
        operand->expected = zeroed(operand->bytes, 1);
        memcpy(operand->expected, operand->initial, (size_t)operand->bytes);
    }
    anyla_context *cpu = context_with("cpu", "threads", "1");
    for (int32_t member = 0; member < task->made_from.count; member++) {
        anyla_array views[OPERANDS];
        for (int which = 0; which < OPERANDS; which++)
            views[which] =
                view_of(task, which, task->operands[owner(task, which)].expected, member, 1);
        CHECK_OK(call_on_views(cpu, task->made_from.operation, views));
    }
    anyla_context_destroy(cpu);
}

static void *memory_or_host(const problem *task, anyla_memory kind, int64_t bytes)
{
    return memory_of(task->context, kind ? kind : ANYLA_MEMORY_HOST, bytes);
}

static void make_table(problem *task, int which)
{
    int32_t count = task->made_from.count;
    void **entries = zeroed(count, sizeof *entries);
    for (int32_t member = 0; member < count; member++) {
        anyla_array view = view_of(task, which, task->operands[owner(task, which)].data, member, 1);
        entries[member] = view.shape[1] && view.shape[2] ? view.data : NULL;
    }
    int64_t bytes = count * (int64_t)sizeof *entries;
    task->operands[which].table = memory_or_host(task, task->made_from.table_kind, bytes);
    CHECK_OK(anyla_copy_bytes(task->context, entries, task->operands[which].table, bytes));
    free(entries);
}

recipe recipe_varied(unsigned variant, int32_t count, int32_t n)
{
    recipe from = {.operation = (int)(variant % OPERATIONS), .count = count, .n = n};
    unsigned bits = variant * 2654435761U >> 8;
    for (int which = 0; which < OPERANDS; which++, bits >>= 2)
        from.kinds[which] = ANYLA_MEMORY_HOST + (bits & 3);
    from.type = ANYLA_F32 + (int32_t)(bits & 3);
    from.row_major = bits & 4;
    from.in_place = bits & 8;
    from.padding = bits & 16 ? 1 : 0;
    return from;
}

recipe recipe_in(anyla_memory kind, int operation, int32_t count, int32_t n)
{
    recipe result = {.operation = operation, .count = count, .n = n};
    for (int which = 0; which < OPERANDS; which++)
        result.kinds[which] = kind;
    return result;
}

problem *problem_create(anyla_context *context, recipe from)
{
    problem *task = zeroed(1, sizeof *task);
    from.type = from.type ? from.type : ANYLA_F64;
    *task = (problem){from, context, .rows = zeroed(from.count, sizeof *task->rows)};
    for (int32_t member = 0; member < from.count; member++)
        task->rows[member] = from.mixed ? from.n - member * 7 % (from.n + 1) : from.n;
    for (int which = 0; which < OPERANDS; which++) {
        lay_out(task, which);
        task->operands[which].data =
            memory_or_host(task, from.kinds[which], task->operands[which].bytes);
        if (which < MATRICES)
            make_table(task, which);
    }
    fill(task);
    compute_expected(task);
    problem_restore(task);
    return task;
}

void problem_destroy(problem *task)
{
    for (problem_operand *operand = task->operands; operand < task->operands + OPERANDS;
         operand++) {
        CHECK_OK(anyla_free(task->context, operand->data));
        CHECK_OK(anyla_free(task->context, operand->table));
        free(operand->initial);
        free(operand->expected);
        free(operand->offsets);
        free(operand->columns);
        free(operand->leading);
    }
    free(task->rows);
    free(task);
}

void problem_restore(const problem *task)
{
    for (const problem_operand *operand = task->operands; operand < task->operands + OPERANDS;
         operand++)
        CHECK_OK(anyla_copy_bytes(task->context, operand->initial, operand->data, operand->bytes));
}

static void whole_views(const problem *task, anyla_array views[OPERANDS])
{
    for (int which = 0; which < OPERANDS; which++)
        views[which] =
            view_of(task, which, task->operands[owner(task, which)].data, 0, task->made_from.count);
}

anyla_status problem_run(const problem *task, anyla_context *context)
{
    anyla_array views[OPERANDS];
    whole_views(task, views);
    return call_on_views(context, task->made_from.operation, views);
}

anyla_status problem_run_lists(const problem *task, anyla_context *context)
{
    const recipe *from = &task->made_from;
    anyla_array views[OPERANDS];
    whole_views(task, views);
    anyla_list lists[MATRICES];
    for (int which = 0; which < MATRICES; which++) {
        const problem_operand *operand = &task->operands[which];
        void *table = task->operands[from->second_table ? which : owner(task, which)].table;
        lists[which] =
            from->mixed
                ? anyla_list_mixed(table, from->type, from->count, task->rows, operand->columns,
                                   order_of(task))
                : anyla_list_make(table, from->type, from->count, from->n, operand->columns[0],
                                  from->padding ? operand->leading[0] : 0, order_of(task));
        if (from->mixed && from->padding)
            lists[which].member_leading = operand->leading;
    }
    return call_on_lists(context, from->operation, lists, views);
}

static void check_operand(const problem *task, int which, const char *wanted, double tolerance)
{
    const recipe *from = &task->made_from;
    const problem_operand *operand = &task->operands[which];
    char *found = zeroed(operand->bytes, 1);
    CHECK_OK(anyla_copy_bytes(task->context, operand->data, found, operand->bytes));
    for (int64_t i = 0; i < part_count(operand); i++) {
        double actual = get_part(found, operand->type, i);
        double expected = get_part(wanted, operand->type, i);
        /* Two devices may each give any estimate of the condition that the contract allows. */
        bool estimate = which == RCOND && tolerance > 0 && expected != UNWRITTEN;
        bool agree = estimate ? actual <= 3 * expected && expected <= 3 * actual
                              : fabs(actual - expected) <= tolerance * fmax(1, fabs(expected));
        if (!CHECK_THAT(agree,
                        "operation %d on %d %s%s members of n = %d: part %lld of operand %d is "
                        "%.17g, not %.17g",
                        from->operation, from->count, from->mixed ? "mixed " : "",
                        anyla_type_name(from->type), from->n, (long long)i, which, actual,
                        expected))
            break;
    }
    free(found);
}

void problem_check(const problem *task)
{
    double epsilon = part_type(task->made_from.type) == ANYLA_F32 ? 0x1p-23 : 0x1p-52;
    for (int which = 0; which < OPERANDS; which++)
        check_operand(task, which, task->operands[which].expected,
                      30 * task->made_from.n * epsilon);
}

void problem_check_untouched(const problem *task)
{
    for (int which = 0; which < OPERANDS; which++)
        check_operand(task, which, task->operands[which].initial, 0);
}

void problem_try(anyla_context *context, recipe from, bool as_lists)
{
    problem *task = problem_create(context, from);
    if (CHECK_OK(as_lists ? problem_run_lists(task, context) : problem_run(task, context)))
        problem_check(task);
    problem_destroy(task);
}
