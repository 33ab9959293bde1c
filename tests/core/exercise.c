#include "exercise.h"

#include <complex.h>
#include <math.h>

enum { LARGEST_BY_HAND = 1 << 22 }; /* multiplications; the CPU's kernels judge a larger product */

typedef struct operands {
    sample first, second, output, scalars;
} operands;

static bool is_product(int operation)
{
    return operation == GEMM || operation == GEMV;
}

static bool is_sum(int operation)
{
    return operation >= DOT;
}

exercise exercise_varied(exercise from, unsigned variant)
{
    uint64_t bits = (variant + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9) >> 16;
    from.type = ANYLA_F32 + (int32_t)(bits & 3);
    from.conjugate = bits & 4;
    from.in_place = bits & 8;
    from.no_beta = bits & 16;
    from.no_alpha = (bits >> 5 & 7) == 0;
    bits >>= 8;
    from.scalar_place = (place)(bits % PLACES);
    for (int i = 0; i < 3; i++)
        from.layouts[i] = (layout)((bits /= PLACES) % (i < 2 ? LAYOUTS : BROADCAST));
    return from;
}

static void create_operands(operands *all, anyla_context *context, const exercise *from)
{
    int64_t shapes[3][3] = {{from->count, from->rows, from->columns},
                            {from->count, from->rows, from->columns},
                            {from->count, from->rows, from->columns}};
    if (is_product(from->operation))
        shapes[0][2] = shapes[1][1] = from->depth;
    if (is_sum(from->operation))
        shapes[0][2] = shapes[1][2] = from->depth;
    int32_t result =
        from->operation == NORM && from->type >= ANYLA_C64 ? from->type - 2 : from->type;
    sample *samples[] = {&all->first, &all->second, &all->output};
    for (int i = 0; i < 3; i++)
        sample_create(samples[i], context, i, from->places[i], from->layouts[i],
                      i < 2 ? from->type : result, shapes[i]);
    sample_create(&all->scalars, context, 3, from->scalar_place, COLUMNS, from->type,
                  (int64_t[]){2, 1, 1});
    sample_expect(&all->scalars, 0, 0, 0, from->no_alpha ? 0 : 2 + I);
    sample_expect(&all->scalars, 1, 0, 0, from->no_beta ? 0 : -1 + 2 * I);
    sample_send(&all->scalars);
    if (from->conjugate)
        all->first.view = anyla_conjugated(all->first.view);
    if (from->no_alpha && (is_product(from->operation) || from->operation == AXPBY))
        sample_spoil(&all->first);
    if (from->no_beta && (is_product(from->operation) || from->operation == AXPBY))
        sample_spoil(is_product(from->operation) ? &all->output : &all->second);
}

static anyla_array without_last_axis(anyla_array view)
{
    view.rank--;
    return view;
}

static anyla_status call(anyla_context *context, int operation, anyla_array x, anyla_array y,
                         anyla_array z, anyla_array scalars)
{
    anyla_array alpha = anyla_array_make(scalars.data, scalars.type, 0, NULL, NULL);
    anyla_array beta = alpha;
    beta.data = (char *)alpha.data + anyla_type_size(alpha.type);
    if (operation == GEMV)
        y = without_last_axis(y);
    if (operation == GEMV || is_sum(operation))
        z = without_last_axis(z);
    switch (operation) {
    case GEMM:
        return anyla_gemm(context, &alpha, &x, &y, &beta, &z, NULL);
    case GEMV:
        return anyla_gemv(context, &alpha, &x, &y, &beta, &z, NULL);
    case ADD:
        return anyla_add(context, &x, &y, &z, NULL);
    case AXPBY:
        return anyla_axpby(context, &alpha, &x, &beta, &y, &z, NULL);
    case SCALE:
        return anyla_scale(context, &alpha, &x, &z, NULL);
    case COPY:
        return anyla_copy(context, &x, &z, NULL);
    case FILL:
        return anyla_fill(context, &alpha, &z, NULL);
    case DOT:
        return anyla_dot(context, &x, &y, &z, NULL);
    case DOT_CONJUGATE:
        return anyla_dot_conjugate(context, &x, &y, &z, NULL);
    default:
        return anyla_norm(context, &x, &z, NULL);
    }
}

static double _Complex term(double _Complex scalar, double _Complex value)
{
    return scalar == 0 ? 0 : scalar * value;
}

static double _Complex result_at(const operands *all, const exercise *from, int64_t member,
                                 int64_t i, int64_t j)
{
    int operation = from->operation;
    double _Complex alpha = sample_get(&all->scalars, 0, 0, 0);
    double _Complex beta = sample_get(&all->scalars, 1, 0, 0);
    if (!is_product(operation) && !is_sum(operation)) {
        double _Complex x = sample_get(&all->first, member, i, j);
        double _Complex y = sample_get(&all->second, member, i, j);
        double _Complex results[] = {[ADD] = x + y,
                                     [AXPBY] = term(alpha, x) + term(beta, y),
                                     [SCALE] = term(alpha, x),
                                     [COPY] = x,
                                     [FILL] = alpha};
        return results[operation];
    }
    double _Complex sum = 0;
    for (int64_t k = 0; k < from->depth; k++) {
        double _Complex x = sample_get(&all->first, member, i, k);
        double _Complex y = is_product(operation) ? sample_get(&all->second, member, k, j)
                            : operation == NORM   ? x
                                                  : sample_get(&all->second, member, i, k);
        sum += (operation >= DOT_CONJUGATE ? conj(x) : x) * y;
    }
    if (is_sum(operation))
        return operation == NORM ? sqrt(creal(sum)) : sum;
    return term(alpha, sum) + term(beta, sample_get(&all->output, member, i, j));
}

static void expect(const operands *all, const exercise *from, const sample *output)
{
    if (from->operation == GEMM &&
        from->count * from->rows * from->columns * from->depth > LARGEST_BY_HAND) {
        anyla_context *cpu = context_for("cpu");
        CHECK_OK(call(cpu, GEMM, sample_twin(&all->first), sample_twin(&all->second),
                      sample_twin(output), sample_twin(&all->scalars)));
        anyla_context_destroy(cpu);
        return;
    }
    for (int64_t member = 0; member < from->count; member++)
        for (int64_t j = 0; j < from->columns; j++)
            for (int64_t i = 0; i < from->rows; i++)
                sample_expect(output, member, i, j, result_at(all, from, member, i, j));
}

void exercise_try(anyla_context *context, exercise from, const exercise_hooks *hooks)
{
    from.type = from.type ? from.type : ANYLA_F64;
    if (from.operation == GEMV || is_sum(from.operation))
        from.columns = 1;
    operands all;
    create_operands(&all, context, &from);
    bool in_place = from.in_place && from.operation >= ADD && from.operation <= COPY &&
                    from.layouts[0] != BROADCAST;
    sample *output = in_place ? &all.first : &all.output;
    anyla_array z = output->view;
    z.flags = 0;
    for (bool done = false; !done;) {
        if (hooks)
            hooks->before();
        anyla_status status =
            call(context, from.operation, all.first.view, all.second.view, z, all.scalars.view);
        done = hooks ? hooks->after(status) : (CHECK_OK(status), true);
        if (!done)
            sample_send(output);
    }
    expect(&all, &from, output);
    double rounding = from.type == ANYLA_F32 || from.type == ANYLA_C64 ? 4e-6 : 1e-14;
    sample_check(output, from.operation == NORM ? rounding : 0);
    sample_check(in_place ? &all.output : &all.first, 0);
    sample_check(&all.second, 0);
    sample_check(&all.scalars, 0);
}

void exercise_in_pieces(anyla_context *context, int variants)
{
    static const int64_t sizes[][4] = {{1, 37, 41, 29}, {23, 5, 3, 7},  {2, 33, 17, 40},
                                       {1, 3, 2, 700},  {1, 300, 9, 2}, {1, 2, 300, 5},
                                       {5, 70, 1, 66}};
    for (unsigned variant = 0; variant < (unsigned)variants * EXERCISES; variant++) {
        const int64_t *size = sizes[variant / EXERCISES % COUNT_OF(sizes)];
        /* Products have the most ways to be cut, so they also take the turns of two others. */
        int operation = (int)(variant % EXERCISES);
        if ((operation == ADD || operation == SCALE) && variant / EXERCISES % 4)
            operation = GEMM;
        exercise from = exercise_varied(
            (exercise){operation, 0, size[0], size[1], size[2], size[3], .places = {HEAP}},
            variant);
        unsigned bits = variant * 2654435761U >> 12;
        for (int i = 0; i < 3; i++, bits >>= 3)
            from.places[i] = bits & 4 ? HEAP : (place)(bits & 3);
        exercise_try(context, from, NULL);
    }
}
