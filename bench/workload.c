#include "workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 512 };

void must_succeed(anyla_status status)
{
    if (status != ANYLA_OK)
        stop(status == ANYLA_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_ENVIRONMENT, "%s",
             anyla_error_message());
}

void *allocate_zeroed(int64_t count, int64_t size)
{
    void *memory = calloc((size_t)count + 1, (size_t)size);
    if (!memory)
        stop(EXIT_ENVIRONMENT, "the host ran out of memory; try a smaller --batch");
    return memory;
}

anyla_context *open_context(const char *device, int threads)
{
    anyla_context *context = NULL;
    anyla_options *options = NULL;
    must_succeed(anyla_options_create(&options));
    must_succeed(anyla_options_set_integer(options, "threads", threads));
    anyla_status status = anyla_context_create(&context, device, options);
    anyla_options_destroy(options);
    must_succeed(status);
    return context;
}

void rig_open(rig *device, const char *name, int threads)
{
    int32_t gpus = 0;
    if (strcmp(name, "auto") == 0)
        name = anyla_gpu_count(&gpus) == ANYLA_OK ? "cuda" : "cpu";
    device->context = open_context(name, threads);
    device->memory = ANYLA_MEMORY_DEVICE;

    int64_t threads_used = 0;
    must_succeed(anyla_context_get_integer(device->context, "threads", &threads_used));
    must_succeed(anyla_context_get_string(device->context, "device", &name));
    snprintf(device->name, sizeof device->name, "%s", name);
    device->threads = (int)threads_used;
    device->machine = &cpu_machine;
    if (strcmp(name, "cpu") != 0) {
#ifdef ANYLA_BENCH_CUDA
        device->machine = &gpu_machine;
#else
        stop(EXIT_ENVIRONMENT, "this anyla-bench was built without CUDA; use --device cpu");
#endif
    }
    const char *colon = strchr(name, ':');
    device->machine->open(colon ? (int)strtol(colon + 1, NULL, 10) : 0, device->threads);
}

void rig_release(rig *device)
{
    must_succeed(anyla_free(device->context, device->work));
    must_succeed(anyla_free(device->context, device->saved));
}

void rig_reserve(rig *device, int64_t bytes)
{
    if (bytes <= device->capacity)
        return;
    rig_release(device);
    device->capacity = bytes + bytes / 32;
    void *blocks[2] = {0};
    for (int i = 0; i < 2; i++)
        must_succeed(anyla_allocate(device->context, device->memory, device->capacity, &blocks[i]));
    device->work = blocks[0];
    device->saved = blocks[1];
}

void rig_close(rig *device)
{
    rig_release(device);
    anyla_context_destroy(device->context);
}

static int64_t member_bytes(const stack *s)
{
    return s->rows * s->columns * anyla_type_size(s->type);
}

int64_t stack_bytes(const stack *s)
{
    return s->count * member_bytes(s);
}

char *stack_member(const stack *s, int64_t member)
{
    return s->data +
           member * (s->order == ANYLA_INTERLEAVED ? anyla_type_size(s->type) : member_bytes(s));
}

/* The next part of the workload's memory, which starts at `base` unless it is only being sized. */
static char *take(workload *w, char *base, int64_t bytes)
{
    char *data = base ? base + w->bytes : NULL;
    w->bytes += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return data;
}

static stack take_stack(workload *w, char *base, stack s)
{
    s.data = take(w, base, stack_bytes(&s));
    return s;
}

static workload lay_out(const shape *s, char *base)
{
    int64_t count = s->per_call * s->calls;
    bool solves = s->operation == OP_SOLVE || s->operation == OP_FACTOR_SOLVE;
    bool multiplies = s->operation == OP_GEMM;
    int64_t c_columns = multiplies ? s->n : 0;
    int64_t spare_columns = s->operation == OP_INVERSE ? s->n : 0;
    int64_t list_bytes = multiplies ? 0 : count * (int64_t)sizeof(char *);
    workload w = {.operation = s->operation, .per_call = s->per_call};
    w.a = take_stack(&w, base, (stack){NULL, s->type, s->order, count, s->n, s->n});
    w.b = take_stack(
        &w, base, (stack){NULL, s->type, s->order, count, s->n, solves ? s->rhs_count : c_columns});
    w.c = take_stack(&w, base, (stack){NULL, s->type, s->order, count, s->n, c_columns});
    w.pivots = take_stack(&w, base, (stack){NULL, ANYLA_I32, s->order, count, s->n, !multiplies});
    w.info = take_stack(&w, base, (stack){NULL, ANYLA_I32, s->order, count, 1, !multiplies});
    w.input_bytes = w.bytes;
    w.spare = take_stack(&w, base, (stack){NULL, s->type, s->order, count, s->n, spare_columns});
    w.a_pointers = (char **)take(&w, base, list_bytes);
    w.b_pointers = (char **)take(&w, base, list_bytes);
    w.spare_pointers = (char **)take(&w, base, list_bytes);
    return w;
}

int64_t workload_bytes(const shape *wanted)
{
    return lay_out(wanted, NULL).bytes;
}

/* `per_call` members from `first`, each of the given rank. */
static anyla_array view(const workload *w, const stack *s, int64_t first, int rank)
{
    int64_t lengths[] = {w->per_call, s->rows, s->columns};
    int64_t strides[] = {s->rows * s->columns, 1, s->rows};
    if (s->order == ANYLA_ROW_MAJOR) {
        strides[1] = s->columns;
        strides[2] = 1;
    } else if (s->order == ANYLA_INTERLEAVED) {
        strides[0] = 1;
        strides[1] = s->count;
        strides[2] = s->count * s->rows;
    }
    return anyla_array_make(stack_member(s, first), s->type, 1 + rank, lengths, strides);
}

void workload_call(const workload *w, int64_t first)
{
    anyla_context *context = w->rig->context;
    anyla_array a = view(w, &w->a, first, 2);
    anyla_array b = view(w, &w->b, first, 2);
    anyla_array pivots = view(w, &w->pivots, first, 1);
    anyla_array info = view(w, &w->info, first, 0);
    switch (w->operation) {
    case OP_LU:
        must_succeed(anyla_lu_factor(context, &a, &a, &pivots, &info, NULL));
        break;
    case OP_SOLVE:
        must_succeed(anyla_lu_solve(context, ANYLA_NO_TRANSPOSE, &a, &pivots, &b, &b, NULL));
        break;
    case OP_FACTOR_SOLVE:
        must_succeed(anyla_solve(context, &a, &b, &b, &info, NULL));
        break;
    case OP_INVERSE:
        must_succeed(anyla_inverse(context, &a, &a, &info, NULL));
        break;
    case OP_CHOLESKY:
        must_succeed(anyla_cholesky_factor(context, ANYLA_LOWER, &a, &a, &info, NULL));
        break;
    case OP_GEMM: {
        anyla_array c = view(w, &w->c, first, 2);
        must_succeed(anyla_gemm(context, NULL, &a, &b, NULL, &c, NULL));
        break;
    }
    }
}

static char *saved_copy(const workload *w, const char *data)
{
    return w->rig->saved + (data - w->rig->work);
}

workload workload_create(rig *device, const shape *wanted, int64_t offset)
{
    const machine *m = device->machine;
    workload w = lay_out(wanted, device->work + offset);
    w.rig = device;
    m->fill(&w.a, w.operation == OP_CHOLESKY ? CONTENT_DEFINITE : CONTENT_GENERAL);
    m->fill(&w.b, CONTENT_SIDES);
    m->fill(&w.c, CONTENT_SIDES); /* so that a product that writes nothing is found out */
    int64_t listed = w.operation == OP_GEMM ? 0 : w.a.count;
    m->point(w.a_pointers, w.a.data, member_bytes(&w.a), listed);
    m->point(w.b_pointers, w.b.data, member_bytes(&w.b), listed);
    m->point(w.spare_pointers, w.spare.data, member_bytes(&w.spare), listed);
    if (w.operation == OP_SOLVE) {
        workload factoring = w;
        factoring.operation = OP_LU;
        factoring.per_call = w.a.count;
        workload_call(&factoring, 0);
    }
    m->copy(saved_copy(&w, w.a.data), w.a.data, w.input_bytes);
    return w;
}

void workload_restore(const workload *w)
{
    w->rig->machine->copy(w->a.data, saved_copy(w, w->a.data), w->input_bytes);
}

int64_t workload_floor_bytes(const workload *w)
{
    int64_t a = member_bytes(&w->a);
    int64_t b = member_bytes(&w->b);
    int64_t triangle = (a + a / w->a.rows) / 2;
    int64_t pivots = member_bytes(&w->pivots);
    int64_t info = member_bytes(&w->info);
    const int64_t traffic[] = {
        [OP_LU] = 2 * a + pivots + info,      [OP_SOLVE] = a + pivots + 2 * b,
        [OP_FACTOR_SOLVE] = a + 2 * b + info, [OP_INVERSE] = 2 * a + info,
        [OP_CHOLESKY] = 2 * triangle + info,  [OP_GEMM] = 3 * a};
    return traffic[w->operation] * w->per_call / 2;
}

double workload_flops(const workload *w)
{
    double n = (double)w->a.rows;
    double solve = 2 * n * n * (double)w->b.columns;
    const double flops[] = {[OP_LU] = 2 * n * n * n / 3,
                            [OP_SOLVE] = solve,
                            [OP_FACTOR_SOLVE] = 2 * n * n * n / 3 + solve,
                            [OP_INVERSE] = 2 * n * n * n,
                            [OP_CHOLESKY] = n * n * n / 3,
                            [OP_GEMM] = 2 * n * n * n};
    return flops[w->operation] * (type_is_complex(w->a.type) ? 4 : 1);
}
