/* The vector operations and matrix times vector, each beside its floor. Operands and results are
 * in the device's memory. */
#include "contest.h"
#include "exact.h"
#include "timing.h"

#include <stdlib.h>

enum { ALIGNMENT = 512, SAMPLES = 64, SUM_BLOCKS = 256 };

typedef enum vector_operation { ADD, AXPBY, SCALE, COPY, FILL, DOT, NORM, GEMV } vector_operation;

static const char *const names[] = {"add", "axpby", "scale", "copy", "fill", "dot", "norm", "gemv"};

/* An operation on elements is z = alpha x + beta y, with x all ones for a fill. */
static const struct {
    double alpha, beta;
    int inputs;
    int flops; /* for a real element */
} forms[] = {[ADD] = {1, 1, 2, 1},  [AXPBY] = {0.75, -1.5, 2, 3}, [SCALE] = {0.75, 0, 1, 1},
             [COPY] = {1, 0, 1, 0}, [FILL] = {0.75, 0, 0, 0},     [DOT] = {1, 0, 2, 2},
             [NORM] = {1, 0, 1, 2}, [GEMV] = {1, 0, 2, 2}};

typedef struct task {
    const rig *rig;
    vector_operation operation;
    stack x, y, z; /* x is gemv's matrix */
    int64_t floor_bytes;
} task;

static anyla_array vectors_of(const stack *s)
{
    return anyla_array_matrix(s->data, s->type, s->count, s->rows, ANYLA_ROW_MAJOR);
}

static anyla_status call(const task *t)
{
    anyla_context *context = t->rig->context;
    const anyla_array *alpha = anyla_constant(forms[t->operation].alpha);
    const anyla_array *beta = anyla_constant(forms[t->operation].beta);
    anyla_array x = vectors_of(&t->x);
    anyla_array y = vectors_of(&t->y);
    anyla_array z = vectors_of(&t->z);
    anyla_array results = anyla_array_vector(t->z.data, t->z.type, t->z.count);
    switch (t->operation) {
    case ADD:
        return anyla_add(context, &x, &y, &z, NULL);
    case AXPBY:
        return anyla_axpby(context, alpha, &x, beta, &y, &z, NULL);
    case SCALE:
        return anyla_scale(context, alpha, &x, &z, NULL);
    case COPY:
        return anyla_copy(context, &x, &z, NULL);
    case FILL:
        return anyla_fill(context, alpha, &z, NULL);
    case DOT:
        return anyla_dot(context, &x, &y, &results, NULL);
    case NORM:
        return anyla_norm(context, &x, &results, NULL);
    default:
        x = anyla_array_matrices(t->x.data, t->x.type, t->x.count, t->x.rows, t->x.columns,
                                 t->x.order);
        return anyla_gemv(context, NULL, &x, &y, NULL, &z, NULL);
    }
}

static void run_call(const void *state)
{
    must_succeed(call(state));
}

static void run_copy(const void *state)
{
    const task *t = state;
    t->rig->machine->copy(t->rig->saved, t->rig->work, t->floor_bytes);
}

/* So that a call that writes nothing is found out. */
static void spoil_output(const void *state)
{
    const task *t = state;
    t->rig->machine->fill(&t->z, CONTENT_SIDES);
}

static exact_sum long_sum(const task *t, int64_t member, int64_t i)
{
    int64_t terms = t->operation == GEMV ? t->x.columns : t->x.rows;
    exact_sum blocks[SUM_BLOCKS];
#pragma omp parallel for num_threads(t->rig->threads)
    for (int block = 0; block < SUM_BLOCKS; block++) {
        exact_sum sum = {0};
        for (int64_t k = terms * block / SUM_BLOCKS; k < terms * (block + 1) / SUM_BLOCKS; k++) {
            wide x = t->operation == GEMV ? exact_content(&t->x, CONTENT_GENERAL, member, i, k)
                                          : exact_content(&t->x, CONTENT_GENERAL, member, k, 0);
            exact_add(&sum, x,
                      t->operation == NORM ? conjl(x)
                                           : exact_content(&t->y, CONTENT_SIDES, member, k, 0));
        }
        blocks[block] = sum;
    }
    exact_sum total = {0};
    for (int block = 0; block < SUM_BLOCKS; block++) {
        total.value += blocks[block].value;
        total.magnitude += blocks[block].magnitude;
    }
    if (t->operation == NORM)
        total.value = total.magnitude = sqrtl(creall(total.value));
    return total;
}

static exact_sum expected(const task *t, int64_t member, int64_t i)
{
    if (t->operation >= DOT)
        return long_sum(t, member, i);
    exact_sum sum = {0};
    exact_add(&sum, forms[t->operation].alpha,
              t->operation == FILL ? 1 : exact_content(&t->x, CONTENT_GENERAL, member, i, 0));
    exact_add(&sum, forms[t->operation].beta, exact_content(&t->y, CONTENT_SIDES, member, i, 0));
    return sum;
}

static double task_error(const task *t)
{
    int64_t elements = t->z.count * t->z.rows;
    int64_t size = anyla_type_size(t->z.type);
    double largest = 0;
    for (int64_t i = 0; i < SAMPLES && i < elements; i++) {
        int64_t place = spread_sample(elements, SAMPLES, i);
        void *got = allocate_zeroed(1, size);
        t->rig->machine->fetch(got, t->z.data + place * size, size, size, 1);
        largest = fmax(largest, exact_error(t->z.type, exact_load(t->z.type, got, 0),
                                            expected(t, place / t->z.rows, place % t->z.rows)));
        free(got);
    }
    return largest;
}

static int64_t padded_bytes(const stack *s)
{
    return (stack_bytes(s) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static task create_task(benchmark *b, vector_operation which, int32_t type, int64_t length)
{
    int64_t count = b->settings.batch > 0 ? b->settings.batch : 1;
    int64_t n = which == GEMV ? (int64_t)sqrt((double)length) : length;
    task t = {.rig = &b->rig, .operation = which};
    t.x = t.y = t.z = (stack){NULL, type, b->settings.order, count, n, 1};
    if (which == GEMV)
        t.x.columns = n;
    if (which == DOT || which == NORM)
        t.z.rows = 1;
    if (which == NORM)
        t.z.type = type_is_single(type) ? ANYLA_F32 : ANYLA_F64;
    rig_reserve(&b->rig, padded_bytes(&t.x) + padded_bytes(&t.y) + padded_bytes(&t.z));
    t.x.data = b->rig.work;
    t.y.data = t.x.data + padded_bytes(&t.x);
    t.z.data = t.y.data + padded_bytes(&t.y);
    b->rig.machine->fill(&t.x, CONTENT_GENERAL);
    b->rig.machine->fill(&t.y, CONTENT_SIDES);
    int64_t traffic = (forms[which].inputs > 0) * stack_bytes(&t.x) +
                      (forms[which].inputs > 1) * stack_bytes(&t.y) + stack_bytes(&t.z);
    t.floor_bytes = traffic < 32 ? traffic / 2 : traffic / 32 * 16;
    return t;
}

static void run_task(benchmark *b, vector_operation which, int32_t type, int64_t length)
{
    task t = create_task(b, which, type, length);
    const machine *clock = b->rig.machine;
    int repeats = b->settings.repeats;
    row r = {.operation = names[which],
             .device = b->rig.name,
             .type = type,
             .n = t.x.rows,
             .batch = t.x.count};
    r.flops = (double)(t.x.count * t.x.rows * t.x.columns) * forms[which].flops *
              (type_is_complex(type) ? (which == DOT || which == GEMV ? 4 : 2) : 1);
    r.floor_milliseconds = median_time(clock, (timed_work){spoil_output, run_copy, &t}, repeats);
    r.ours.milliseconds = median_time(clock, (timed_work){spoil_output, run_call, &t}, repeats);
    r.ours.error = task_error(&t);
    contest_report(b, &r);
}

void run_vectors(benchmark *b, int32_t type)
{
    const settings *s = &b->settings;
    for (int part = 0; part < s->part_count; part++) {
        vector_operation which = find_name("operation", s->parts[part], names, COUNT_OF(names));
        for (int i = 0; i < s->size_count; i++)
            run_task(b, which, type, s->sizes[i]);
        if (s->size_count == 0)
            run_task(b, which, type,
                     1 + (default_elements(b, type) - 1) / (s->batch ? s->batch : 1));
    }
}
