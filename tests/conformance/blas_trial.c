/* Describes trials of products and vector operations, and makes their data. */
#include "blas_trial.h"

#include "suite.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

const char *blas_name(blas_operation which)
{
    static const char *const names[BLAS_COUNT] = {"gemm", "gemv", "add", "axpby",         "scale",
                                                  "copy", "fill", "dot", "dot-conjugate", "norm"};
    return names[which];
}

blas_trial blas_plain(blas_operation which, int32_t type, int64_t rows, int64_t columns,
                      int64_t depth, int64_t count)
{
    uint64_t seed = random_bits(random_bits(random_bits(16 * which + type, rows), columns), depth);
    return (blas_trial){.operation = which,
                        .type = type,
                        .rows = rows,
                        .columns = columns,
                        .depth = depth,
                        .extent = {1, {count}},
                        .seed = seed,
                        .alpha = {.value = 1}};
}

/* The next of a run of random choices. */
static int64_t draw(uint64_t *state, int64_t ways)
{
    *state = random_bits(*state, 0);
    return (int64_t)(*state % (uint64_t)ways);
}

static blas_factor vary_factor(const blas_trial *t, uint64_t *state, double usual)
{
    static const anyla_memory places[] = {
        ANYLA_MEMORY_DETECT, ANYLA_MEMORY_DETECT,  ANYLA_MEMORY_DETECT, ANYLA_MEMORY_HOST,
        ANYLA_MEMORY_PINNED, ANYLA_MEMORY_MANAGED, ANYLA_MEMORY_DEVICE, ANYLA_MEMORY_DEVICE};
    entry general = t->whole_numbers ? make_entry(2, -1) : make_entry(0.7, -1.3);
    const entry values[] = {usual,   usual,   usual,    usual,           1, -1,
                            general, general, -general, 1 + general * I, 0, make_entry(0, 1)};
    entry value = type_round(t->type, values[draw(state, COUNT_OF(values))]);
    return (blas_factor){value, places[draw(state, COUNT_OF(places))]};
}

void blas_vary(blas_trial *t, int turn)
{
    uint64_t state = t->seed = random_bits(t->seed, turn);
    bool by_element = !blas_is_product(t->operation) && !blas_is_reduction(t->operation);
    t->whole_numbers = t->type >= ANYLA_I32 || draw(&state, 2) == 0;
    t->tight = suite.effort == EFFORT_QUICK && draw(&state, 2) == 0;
    t->alpha = vary_factor(t, &state, 1);
    t->beta = vary_factor(t, &state, by_element ? 3 : 0);
    t->layout = turn <= LAYOUT_INTERLEAVED ? (layout)turn : LAYOUT_COLUMN;
    for (int i = 0; i < 2; i++) {
        blas_input *input = &t->inputs[i];
        input->is_z = by_element && !input->extent && !input->one_row && draw(&state, 3) == 0;
        input->conjugate = turn > LAYOUT_INTERLEAVED && type_is_complex(t->type) && !input->is_z &&
                           draw(&state, 2) == 0;
        input->transposed = turn > LAYOUT_INTERLEAVED && draw(&state, 2) == 0;
    }
    if (turn <= LAYOUT_INTERLEAVED + 1)
        return;
    t->layout = (layout)smaller(draw(&state, LAYOUT_COUNT + 3), LAYOUT_MIXED);
    t->residence = (residence)larger(draw(&state, 6) - 3, RESIDENCE_DEVICE);
    t->cramped = draw(&state, 4) == 0;
    t->stretch = draw(&state, 2) == 0;
}

typedef struct filling {
    const batch *stack;
    uint64_t seed;
    bool whole_numbers, left_out;
} filling;

static void fill_range(void *state, int64_t first, int64_t end)
{
    const filling f = *(const filling *)state;
    for (int64_t i = first; i < end; i++) {
        entry value = make_entry(random_real(f.seed, 2 * i), random_real(f.seed, 2 * i + 1));
        if (f.whole_numbers)
            value = make_entry((int)(3 * creal(value)), (int)(3 * cimag(value)));
        f.stack->values[i] = type_round(f.stack->type, f.left_out ? make_entry(NAN, NAN) : value);
    }
}

static void fill_batch(const blas_trial *t, const batch *stack, blas_role role, bool left_out)
{
    int64_t elements = stack->count * stack->rows * stack->columns;
    filling f = {stack, random_bits(t->seed, 500 + role), t->whole_numbers, left_out};
    for_ranges(elements, elements, fill_range, &f);
}

static batch create_result(const blas_trial *t)
{
    int32_t type = t->operation == BLAS_NORM ? type_real(t->type) : t->type;
    int rank = t->operation == BLAS_GEMM || t->columns != 1 ? 2 : 1;
    return batch_create(type, t->extent, blas_is_reduction(t->operation) ? 0 : rank, t->rows,
                        t->columns);
}

static batch create_input(const blas_problem *p, blas_role role)
{
    const blas_trial *t = &p->trial;
    const blas_input *input = &t->inputs[role];
    extent axes = input->extent ? *input->extent : t->extent;
    if (blas_is_reduction(t->operation) || (t->operation == BLAS_GEMV && role == BLAS_Y))
        return batch_create(t->type, axes, 1, t->depth, 1);
    if (!blas_is_product(t->operation))
        return batch_create(t->type, axes, p->result.rank, input->one_row ? 1 : t->rows,
                            t->columns);
    int64_t rows = role == BLAS_X ? t->rows : t->depth;
    int64_t columns = role == BLAS_X ? t->depth : t->columns;
    return batch_create(t->type, axes, 2, input->transposed ? columns : rows,
                        input->transposed ? rows : columns);
}

/* Gives what the operation does not take the value that stands for its absence. */
static void settle(blas_trial *t, int inputs)
{
    blas_operation which = t->operation;
    if (which == BLAS_ADD || which == BLAS_COPY || blas_is_reduction(which))
        t->alpha = (blas_factor){.value = 1};
    if (!blas_is_product(which) && which != BLAS_AXPBY)
        t->beta = (blas_factor){.value = which == BLAS_ADD};
    for (int i = 0; i < 2; i++) {
        t->inputs[i].transposed &= which == BLAS_GEMM || (which == BLAS_GEMV && i == BLAS_X);
        if (i >= inputs)
            t->inputs[i] = (blas_input){0};
    }
}

void blas_create(blas_problem *p, const blas_trial *wanted)
{
    static const int input_counts[BLAS_COUNT] = {2, 2, 2, 2, 1, 1, 0, 2, 2, 1};
    *p = (blas_problem){.trial = *wanted, .result = create_result(wanted)};
    blas_trial *t = &p->trial;
    settle(t, input_counts[t->operation]);
    bool is_product = blas_is_product(t->operation);
    bool one_array = t->inputs[BLAS_X].is_z && t->inputs[BLAS_Y].is_z;
    for (blas_role role = 0; (int)role < input_counts[t->operation]; role++) {
        entry factor =
            role == BLAS_Y && t->operation == BLAS_AXPBY ? t->beta.value : t->alpha.value;
        p->of[role] = create_input(p, role);
        fill_batch(t, &p->of[role], one_array ? BLAS_Z : role, factor == 0 && !one_array);
    }
    if (is_product && t->beta.value != 0) {
        p->of[BLAS_Z] = create_result(t);
        fill_batch(t, &p->of[BLAS_Z], BLAS_Z, false);
    }
    for (blas_role role = BLAS_ALPHA; role <= BLAS_BETA; role++) {
        const blas_factor *factor = role == BLAS_ALPHA ? &t->alpha : &t->beta;
        if (factor->memory != ANYLA_MEMORY_DETECT) {
            p->of[role] = batch_create(t->type, (extent){0}, 0, 1, 1);
            p->of[role].values[0] = factor->value;
        }
    }
}

static void describe_input(const blas_input *input, char *text, int size)
{
    snprintf(text, size, "%s%s%s%s", input->transposed ? "T" : "N", input->conjugate ? "*" : "",
             input->is_z ? "=z" : "", input->extent || input->one_row ? "(broadcast)" : "");
}

void blas_fail(blas_problem *p, const char *format, ...)
{
    static const char *const homes[] = {"device", "host", "mixed-memory"};
    static const char *const places[] = {"constant", "host", "pinned", "managed", "device"};
    if (atomic_exchange(&p->failed, true))
        return;
    const blas_trial *t = &p->trial;
    char fault[600];
    char inputs[2][32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    for (int i = 0; i < 2; i++)
        describe_input(&t->inputs[i], inputs[i], sizeof inputs[i]);
    check_fail(__FILE__, __LINE__,
               "%s %s %" PRId64 " of %" PRId64 "x%" PRId64 " depth %" PRId64
               " %s,%s %s %s alpha %g%+gi (%s) beta %g%+gi (%s)%s%s%s: %s",
               blas_name(t->operation), anyla_type_name(t->type), extent_count(t->extent), t->rows,
               t->columns, t->depth, inputs[0], inputs[1], layout_name(t->layout),
               homes[t->residence], creal(t->alpha.value), cimag(t->alpha.value),
               places[t->alpha.memory], creal(t->beta.value), cimag(t->beta.value),
               places[t->beta.memory], t->cramped ? " cramped" : "", t->stretch ? " stretched" : "",
               t->spread != SPREAD_NONE ? " spread" : "", fault);
}
