/* The matrices of each size are an ordinary workload. The list holds them all in a random order,
 * with its tables on the host, so the time includes sorting the members by size. */
#include "mixed.h"

#include "timing.h"

#include <math.h>
#include <stdlib.h>

typedef struct mixture {
    rig *rig;
    workload *workloads;
    int64_t size_count, per_size, count;
    int64_t *places; /* in the list, of member m of workload i, at i * per_size + m */
    char **a_table, **b_table;
    int32_t *sizes, *rhs_counts;
    stack pivots, info;
    int64_t floor_bytes;
} mixture;

static void restore_all(const void *state)
{
    const mixture *m = state;
    for (int64_t i = 0; i < m->size_count; i++)
        workload_restore(&m->workloads[i]);
}

static void copy_all(const void *state)
{
    const mixture *m = state;
    m->rig->machine->copy(m->rig->work, m->rig->saved, m->floor_bytes / 16 * 16);
}

static void call_for_each_size(const void *state)
{
    const mixture *m = state;
    for (int64_t i = 0; i < m->size_count; i++)
        workload_call(&m->workloads[i], 0);
}

static void call_on_list(const void *state)
{
    const mixture *m = state;
    anyla_context *context = m->rig->context;
    const stack *like = &m->workloads->a;
    anyla_list a =
        anyla_list_mixed(m->a_table, like->type, m->count, m->sizes, m->sizes, like->order);
    anyla_list b =
        anyla_list_mixed(m->b_table, like->type, m->count, m->sizes, m->rhs_counts, like->order);
    anyla_array pivots = anyla_vectors((int32_t *)m->pivots.data, m->count, m->pivots.rows);
    anyla_array info = anyla_vector((int32_t *)m->info.data, m->count);
    switch (m->workloads->operation) {
    case OP_LU:
        must_succeed(anyla_list_lu_factor(context, &a, &a, &pivots, &info, NULL));
        break;
    case OP_SOLVE:
        must_succeed(anyla_list_lu_solve(context, ANYLA_NO_TRANSPOSE, &a, &pivots, &b, &b, NULL));
        break;
    case OP_FACTOR_SOLVE:
        must_succeed(anyla_list_solve(context, &a, &b, &b, &info, NULL));
        break;
    case OP_INVERSE:
        must_succeed(anyla_list_inverse(context, &a, &a, &info, NULL));
        break;
    case OP_CHOLESKY:
        must_succeed(anyla_list_cholesky_factor(context, ANYLA_LOWER, &a, &a, &info, NULL));
        break;
    case OP_GEMM: /* refused with the command line */
        break;
    }
}

/* Gives a workload the pivots and `info` that the list's call made for the members checked. */
static void hand_over_results(const mixture *m, int64_t index)
{
    const workload *w = &m->workloads[index];
    for (int64_t i = 0; w->operation != OP_SOLVE && i < workload_sample_count(w); i++) {
        int64_t member = workload_sample(w, i);
        int64_t place = m->places[index * m->per_size + member];
        m->rig->machine->copy(stack_member(&w->pivots, member), stack_member(&m->pivots, place),
                              w->a.rows * (int64_t)sizeof(int32_t));
        m->rig->machine->copy(stack_member(&w->info, member), stack_member(&m->info, place),
                              sizeof(int32_t));
    }
}

static outcome time_and_check(const mixture *m, void (*call)(const void *), int repeats)
{
    outcome result = {median_time(m->rig->machine, (timed_work){restore_all, call, m}, repeats), 0};
    for (int64_t i = 0; i < m->size_count; i++) {
        if (call == call_on_list)
            hand_over_results(m, i);
        result.error = fmax(result.error, workload_error(&m->workloads[i], &m->workloads[i].a));
    }
    return result;
}

static void create_workloads(mixture *m, const settings *s, int32_t type)
{
    shape wanted = {s->operation, type, s->order, 0, s->rhs_count, m->per_size, 1};
    int64_t bytes = 0;
    for (int i = 0; i < s->size_count; i++) {
        wanted.n = s->sizes[i];
        bytes += workload_bytes(&wanted);
        m->pivots.rows = wanted.n > m->pivots.rows ? wanted.n : m->pivots.rows;
    }
    rig_reserve(m->rig, bytes + m->count * (m->pivots.rows + 1) * (int64_t)sizeof(int32_t));
    m->pivots.data = m->rig->work + bytes;
    m->info.data = stack_member(&m->pivots, m->count);
    m->workloads = allocate_zeroed(s->size_count, sizeof *m->workloads);
    for (int64_t i = 0, offset = 0; i < s->size_count; i++) {
        wanted.n = s->sizes[i];
        m->workloads[i] = workload_create(m->rig, &wanted, offset);
        offset += m->workloads[i].bytes;
        m->floor_bytes += workload_floor_bytes(&m->workloads[i]);
    }
}

static void create_list(mixture *m)
{
    m->places = allocate_zeroed(m->count, sizeof *m->places);
    m->a_table = allocate_zeroed(m->count, sizeof *m->a_table);
    m->b_table = allocate_zeroed(m->count, sizeof *m->b_table);
    m->sizes = allocate_zeroed(m->count, sizeof *m->sizes);
    m->rhs_counts = allocate_zeroed(m->count, sizeof *m->rhs_counts);
    for (int64_t i = 0; i < m->count; i++) {
        int64_t other = (int64_t)(fabs(random_real((uint64_t)i)) * 0x1p62) % (i + 1);
        m->places[i] = m->places[other];
        m->places[other] = i;
    }
    for (int64_t i = 0; i < m->count; i++) {
        const workload *w = &m->workloads[i / m->per_size];
        int64_t member = i % m->per_size;
        int64_t place = m->places[i];
        m->a_table[place] = stack_member(&w->a, member);
        m->b_table[place] = stack_member(&w->b, member);
        m->sizes[place] = (int32_t)w->a.rows;
        m->rhs_counts[place] = (int32_t)w->b.columns;
        if (w->operation == OP_SOLVE)
            m->rig->machine->copy(stack_member(&m->pivots, place), stack_member(&w->pivots, member),
                                  w->a.rows * (int64_t)sizeof(int32_t));
    }
}

static void destroy_mixture(mixture *m)
{
    free(m->rhs_counts);
    free(m->sizes);
    free(m->b_table);
    free(m->a_table);
    free(m->places);
    free(m->workloads);
}

row time_mixed(const settings *s, rig *device, int32_t type, int64_t elements)
{
    int64_t one_of_each = 0;
    for (int i = 0; i < s->size_count; i++)
        one_of_each += (int64_t)s->sizes[i] * s->sizes[i];
    int64_t fitting = 0 < one_of_each && one_of_each < elements ? elements / one_of_each : 1;
    mixture m = {.rig = device, .size_count = s->size_count};
    m.per_size = s->batch > 0 ? s->batch : fitting;
    m.count = m.per_size * m.size_count;
    m.pivots = m.info = (stack){NULL, ANYLA_I32, ANYLA_COLUMN_MAJOR, m.count, 1, 1};
    create_workloads(&m, s, type);
    create_list(&m);

    row r = {.operation = operation_name(s->operation),
             .device = device->name,
             .type = type,
             .n = m.pivots.rows,
             .batch = m.count,
             .peer = "uniform"};
    for (int i = 0; i < s->size_count; i++)
        r.flops += workload_flops(&m.workloads[i]) * (double)m.per_size;
    r.floor_milliseconds =
        median_time(device->machine, (timed_work){restore_all, copy_all, &m}, s->repeats);
    r.ours = time_and_check(&m, call_on_list, s->repeats);
    r.theirs = time_and_check(&m, call_for_each_size, s->repeats);
    destroy_mixture(&m);
    return r;
}
