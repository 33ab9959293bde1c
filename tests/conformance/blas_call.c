/* Turns a product or a vector operation into a call of the library. */
#include "blas_trial.h"
#include "suite.h"

#include <string.h>

static anyla_status invoke(blas_operation which, const anyla_array *const *v,
                           const anyla_options *options)
{
    anyla_context *context = suite.context;
    const anyla_array *x = v[BLAS_X];
    const anyla_array *y = v[BLAS_Y];
    const anyla_array *z = v[BLAS_Z];
    switch (which) {
    case BLAS_GEMM:
        return anyla_gemm(context, v[BLAS_ALPHA], x, y, v[BLAS_BETA], z, options);
    case BLAS_GEMV:
        return anyla_gemv(context, v[BLAS_ALPHA], x, y, v[BLAS_BETA], z, options);
    case BLAS_ADD:
        return anyla_add(context, x, y, z, options);
    case BLAS_AXPBY:
        return anyla_axpby(context, v[BLAS_ALPHA], x, v[BLAS_BETA], y, z, options);
    case BLAS_SCALE:
        return anyla_scale(context, v[BLAS_ALPHA], x, z, options);
    case BLAS_COPY:
        return anyla_copy(context, x, z, options);
    case BLAS_FILL:
        return anyla_fill(context, v[BLAS_ALPHA], z, options);
    case BLAS_DOT:
        return anyla_dot(context, x, y, z, options);
    case BLAS_DOT_CONJUGATE:
        return anyla_dot_conjugate(context, x, y, z, options);
    default:
        return anyla_norm(context, x, z, options);
    }
}

static bool in_use(const operand *array)
{
    return array->input || array->output;
}

static void describe_operands(const blas_problem *p, operand *arrays)
{
    const blas_trial *t = &p->trial;
    for (blas_role role = 0; role < BLAS_ROLES; role++) {
        arrays[role] = (operand){.slot = (int)role, .tight = t->tight};
        arrays[role].input = p->of[role].values ? &p->of[role] : NULL;
        if (role <= BLAS_Z) {
            operand_present(&arrays[role], t->layout, t->residence, t->seed);
            arrays[role].spread = t->spread;
        }
    }
    arrays[BLAS_Z].output = &p->result;
    arrays[BLAS_ALPHA].memory = t->alpha.memory;
    arrays[BLAS_BETA].memory = t->beta.memory;
    for (blas_role role = BLAS_X; role <= BLAS_Y; role++) {
        arrays[role].conjugate = t->inputs[role].conjugate;
        arrays[role].stretch = t->stretch ? &t->extent : NULL;
        if (t->inputs[role].is_z) {
            arrays[BLAS_Z].input = arrays[role].input;
            arrays[role].input = NULL;
        }
    }
}

static bool succeeded(blas_problem *p, anyla_status status)
{
    suite.device_lost |= status == ANYLA_ERROR_DEVICE;
    if (status != ANYLA_OK)
        blas_fail(p, "%s", anyla_error_message());
    return status == ANYLA_OK;
}

static bool call_on(blas_problem *p, const operand *arrays, const anyla_options *options)
{
    const blas_trial *t = &p->trial;
    anyla_array inputs[2];
    const anyla_array *views[BLAS_ROLES] = {&inputs[BLAS_X], &inputs[BLAS_Y], &arrays[BLAS_Z].view,
                                            anyla_constant(t->alpha.value),
                                            anyla_constant(t->beta.value)};
    for (blas_role role = BLAS_X; role <= BLAS_Y; role++) {
        inputs[role] = arrays[t->inputs[role].is_z ? BLAS_Z : role].view;
        if (t->inputs[role].transposed)
            inputs[role] = anyla_transposed(inputs[role]);
    }
    for (blas_role role = BLAS_ALPHA; role <= BLAS_BETA; role++) {
        bool is_default = role == BLAS_ALPHA ? t->alpha.value == 1 : t->beta.value == 0;
        if (in_use(&arrays[role]))
            views[role] = &arrays[role].view;
        else if (is_default && blas_is_product(t->operation))
            views[role] = NULL;
    }
    return succeeded(p, invoke(t->operation, views, options)) &&
           succeeded(p, anyla_wait(suite.context));
}

static bool call_once(blas_problem *p, const anyla_options *options)
{
    static const char *const names[BLAS_ROLES] = {"the first input", "the second input",
                                                  "the output", "alpha", "beta"};
    operand arrays[BLAS_ROLES];
    describe_operands(p, arrays);
    for (blas_role role = 0; role < BLAS_ROLES; role++) {
        if (in_use(&arrays[role]) && !operand_send(&arrays[role]))
            return false;
    }
    if (!call_on(p, arrays, options))
        return false;
    for (blas_role role = 0; role < BLAS_ROLES; role++) {
        if (in_use(&arrays[role]) && !operand_fetch(&arrays[role]))
            return false;
    }
    if (!succeeded(p, anyla_wait(suite.context)))
        return false;
    for (blas_role role = 0; role < BLAS_ROLES; role++) {
        char fault[128];
        if (in_use(&arrays[role]) && !operand_unpack(&arrays[role], fault, sizeof fault))
            blas_fail(p, "%s: %s", names[role], fault);
    }
    return !p->failed;
}

static void call_again(blas_problem *p, const anyla_options *options)
{
    batch first = p->result;
    p->result = batch_create(first.type, first.extent, first.rank, first.rows, first.columns);
    size_t bytes = (size_t)(first.count * first.rows * first.columns) * sizeof(entry);
    if (call_once(p, options) && memcmp((void *)first.values, p->result.values, bytes) != 0)
        blas_fail(p, "a second call gave other bits");
    batch_destroy(&first);
}

void blas_finish(blas_problem *p)
{
    anyla_options *options = NULL;
    bool ready =
        !suite.device_lost &&
        (!p->trial.cramped || (suite_call(anyla_options_create(&options)) && suite_cramp(options)));
    if (ready && call_once(p, options)) {
        blas_judge(p);
        if (p->trial.twice)
            call_again(p, options);
    }
    anyla_options_destroy(options);
    for (blas_role role = 0; role < BLAS_ROLES; role++)
        batch_destroy(&p->of[role]);
    batch_destroy(&p->result);
}

void blas_run(const blas_trial *wanted)
{
    blas_problem p;
    blas_create(&p, wanted);
    blas_finish(&p);
}
