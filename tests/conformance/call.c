/* Turns a problem into a call of the library, and its outputs back into the problem's batches. */
#include "listing.h"
#include "suite.h"
#include "trial.h"

enum {
    LU_ROLES = BIT(ROLE_FACTORS) | BIT(ROLE_PIVOTS),
    SOLVE_ROLES = BIT(ROLE_X) | BIT(ROLE_INFO)
};

static const struct {
    const char *name;
    unsigned inputs, outputs;
} operations[OP_COUNT] = {
    [OP_LU] = {"lu", BIT(ROLE_A), LU_ROLES | BIT(ROLE_INFO)},
    [OP_LU_SOLVE] = {"lu-solve", LU_ROLES | BIT(ROLE_B), BIT(ROLE_X)},
    [OP_SOLVE] = {"fused-solve", BIT(ROLE_A) | BIT(ROLE_B), SOLVE_ROLES},
    [OP_FACTOR_AND_SOLVE] = {"factor-and-solve", BIT(ROLE_A) | BIT(ROLE_B),
                             SOLVE_ROLES | LU_ROLES | BIT(ROLE_RCOND)},
    [OP_INVERSE] = {"inverse", BIT(ROLE_A), BIT(ROLE_INVERSE) | BIT(ROLE_INFO)},
    [OP_DETERMINANT] = {"determinant", BIT(ROLE_A), BIT(ROLE_DETERMINANT)},
    [OP_LOG_DETERMINANT] = {"log-determinant", BIT(ROLE_A),
                            BIT(ROLE_SIGN) | BIT(ROLE_LOG_MAGNITUDE)},
    [OP_RCOND] = {"rcond", BIT(ROLE_A), BIT(ROLE_RCOND)},
    [OP_CHOLESKY] = {"cholesky", BIT(ROLE_A), BIT(ROLE_FACTORS) | BIT(ROLE_INFO)},
    [OP_CHOLESKY_SOLVE] = {"cholesky-solve", BIT(ROLE_FACTORS) | BIT(ROLE_B), BIT(ROLE_X)},
};

static const char *const role_names[ROLE_COUNT] = {
    "a",           "factors", "pivots",       "b", "x", "inverse", "info", "rcond",
    "determinant", "sign",    "log_magnitude"};

const char *operation_name(operation which)
{
    return operations[which].name;
}

bool operation_is_cholesky(operation which)
{
    return which == OP_CHOLESKY || which == OP_CHOLESKY_SOLVE;
}

bool operation_has_rhs(operation which)
{
    return operations[which].inputs & BIT(ROLE_B);
}

static anyla_status invoke(const trial *t, const anyla_array *const *v,
                           const anyla_options *options)
{
    anyla_context *context = suite.context;
    if (t->tables != TABLES_NONE)
        return invoke_on_lists(t, v, options);
    switch (t->operation) {
    case OP_LU:
        return anyla_lu_factor(context, v[ROLE_A], v[ROLE_FACTORS], v[ROLE_PIVOTS], v[ROLE_INFO],
                               options);
    case OP_LU_SOLVE:
        return anyla_lu_solve(context, t->transpose, v[ROLE_FACTORS], v[ROLE_PIVOTS], v[ROLE_B],
                              v[ROLE_X], options);
    case OP_SOLVE:
        return anyla_solve(context, v[ROLE_A], v[ROLE_B], v[ROLE_X], v[ROLE_INFO], options);
    case OP_FACTOR_AND_SOLVE:
        return anyla_factor_and_solve(context, v[ROLE_A], v[ROLE_B], v[ROLE_X], v[ROLE_FACTORS],
                                      v[ROLE_PIVOTS], v[ROLE_RCOND], v[ROLE_INFO], options);
    case OP_INVERSE:
        return anyla_inverse(context, v[ROLE_A], v[ROLE_INVERSE], v[ROLE_INFO], options);
    case OP_DETERMINANT:
        return anyla_determinant(context, v[ROLE_A], v[ROLE_DETERMINANT], options);
    case OP_LOG_DETERMINANT:
        return anyla_log_determinant(context, v[ROLE_A], v[ROLE_SIGN], v[ROLE_LOG_MAGNITUDE],
                                     options);
    case OP_RCOND:
        return anyla_reciprocal_condition(context, v[ROLE_A], v[ROLE_RCOND], options);
    case OP_CHOLESKY:
        return anyla_cholesky_factor(context, t->triangle, v[ROLE_A], v[ROLE_FACTORS], v[ROLE_INFO],
                                     options);
    default:
        return anyla_cholesky_solve(context, t->triangle, v[ROLE_FACTORS], v[ROLE_B], v[ROLE_X],
                                    options);
    }
}

/* Leaves `options` null when the trial needs only the defaults. */
static bool make_options(const trial *t, anyla_options **options)
{
    if (!t->no_pivoting && !t->cramped)
        return true;
    if (!suite_call(anyla_options_create(options)))
        return false;
    if (t->no_pivoting && !suite_call(anyla_options_set_string(*options, "pivoting", "none")))
        return false;
    return !t->cramped || suite_cramp(*options);
}

static batch create_output(const problem *p, role which)
{
    const trial *t = &p->trial;
    bool follows_a = which != ROLE_X && operation_has_rhs(t->operation) && !t->stretch;
    extent axes = follows_a ? p->of[ROLE_A].extent : t->extent;
    switch (which) {
    case ROLE_FACTORS:
    case ROLE_INVERSE:
        return batch_create(t->type, axes, 2, t->rows, t->columns);
    case ROLE_X:
        return batch_create(t->type, axes, 2, t->rows, t->rhs_count);
    case ROLE_PIVOTS:
        return batch_create(ANYLA_I32, axes, 1, smaller(t->rows, t->columns), 1);
    case ROLE_INFO:
        return batch_create(ANYLA_I32, axes, 0, 1, 1);
    case ROLE_RCOND:
    case ROLE_LOG_MAGNITUDE:
        return batch_create(type_real(t->type), axes, 0, 1, 1);
    default:
        return batch_create(t->type, axes, 0, 1, 1);
    }
}

/* The role whose memory an output uses: its own, or in place that of its input. */
static role home_of(const problem *p, role output)
{
    const trial *t = &p->trial;
    if (t->in_place && output == ROLE_X && !t->rhs_extent)
        return ROLE_B;
    if (t->in_place && (output == ROLE_FACTORS || output == ROLE_INVERSE) && !t->matrix_extent)
        return ROLE_A;
    return output;
}

static void choose_presentation(const trial *t, role which, operand *array)
{
    const batch *stack = array->input ? array->input : array->output;
    array->slot = (int)which;
    array->tight = t->tight;
    operand_present(array, t->layout, t->residence, t->seed);
    if (stack->rank == 2)
        array->spread = t->spread;
    if (operation_is_cholesky(t->operation) && (which == ROLE_A || which == ROLE_FACTORS)) {
        array->part = t->triangle == ANYLA_LOWER ? PART_LOWER : PART_UPPER;
        array->hermitian = which == ROLE_A;
    }
    if (!array->output) {
        /* Of two inputs, the first, the second or both are conjugated. */
        bool left_out = operation_has_rhs(t->operation) &&
                        random_below(t->seed, 300, 3) == (which == ROLE_B ? 1 : 0);
        array->conjugate = t->conjugate && stack->rank == 2 && !left_out;
        array->stretch = t->stretch ? &t->extent : NULL;
    }
}

static bool in_use(const operand *array)
{
    return array->input || array->output;
}

static bool send_operands(problem *p, operand *arrays, const anyla_array **views)
{
    const trial *t = &p->trial;
    p->written = operations[t->operation].outputs & ~t->omitted;
    for (role which = 0; which < ROLE_COUNT; which++) {
        if (operations[t->operation].inputs & ~t->omitted & BIT(which)) {
            arrays[which].input = &p->of[which];
            views[which] = &arrays[which].view;
        } else if (p->written & BIT(which)) {
            batch_destroy(&p->of[which]);
            p->of[which] = create_output(p, which);
            arrays[home_of(p, which)].output = &p->of[which];
            views[which] = &arrays[home_of(p, which)].view;
        }
    }
    for (role which = 0; which < ROLE_COUNT; which++) {
        if (!in_use(&arrays[which]))
            continue;
        choose_presentation(t, which, &arrays[which]);
        if (!operand_send(&arrays[which]))
            return false;
    }
    return true;
}

static bool succeeded(problem *p, anyla_status status)
{
    suite.device_lost |= status == ANYLA_ERROR_DEVICE;
    return EXPECT(p, status == ANYLA_OK, "%s", anyla_error_message());
}

static bool receive_operands(problem *p, const operand *arrays)
{
    for (role which = 0; which < ROLE_COUNT; which++) {
        if (in_use(&arrays[which]) && !operand_fetch(&arrays[which]))
            return false;
    }
    if (!succeeded(p, anyla_wait(suite.context)))
        return false;
    for (role which = 0; which < ROLE_COUNT; which++) {
        char fault[128];
        if (in_use(&arrays[which]))
            EXPECT(p, operand_unpack(&arrays[which], fault, sizeof fault), "%s: %s",
                   role_names[which], fault);
    }
    return !p->failed;
}

bool problem_call(problem *p)
{
    operand arrays[ROLE_COUNT] = {0};
    const anyla_array *views[ROLE_COUNT] = {0};
    anyla_options *options = NULL;
    bool done = !p->failed && !suite.device_lost && make_options(&p->trial, &options) &&
                send_operands(p, arrays, views) &&
                succeeded(p, invoke(&p->trial, views, options)) &&
                succeeded(p, anyla_wait(suite.context)) && receive_operands(p, arrays);
    anyla_options_destroy(options);
    p->failed = !done;
    return done;
}
