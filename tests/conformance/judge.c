#include "judge.h"

#include "residual.h"

#include <float.h>

/* The first and last members get the exact residual, up to this many multiplications. */
enum { EXACT_WORK = 34 * 34 * 34 };

static bool wrote(const problem *p, role which)
{
    return p->written & BIT(which);
}

static int64_t count_entries(const matrix *a, bool (*test)(entry))
{
    int64_t count = 0;
    for (int64_t i = 0; i < a->rows * a->columns; i++)
        count += test(a->values[i]);
    return count;
}

/* The residual's norm, in units of epsilon times `scale`. */
static double residual_ratio(const problem *p, int64_t member, equation claim, long double scale)
{
    bool at_an_end = member == 0 || member == extent_count(p->trial.extent) - 1;
    claim.exact =
        at_an_end && claim.left.rows * claim.right.rows * claim.right.columns <= EXACT_WORK;
    claim.seed = random_bits(p->trial.seed, member);
    long double norm = residual_norm(&claim);
    return norm == 0 ? 0 : (double)(norm / (scale * type_epsilon(p->trial.type)));
}

static void judge_info(problem *p, int64_t member)
{
    int64_t info = (int64_t)creal(problem_scalar(p, ROLE_INFO, member));
    int64_t expected = problem_expected_info(p, member);
    if (expected == HOLDS_NAN)
        EXPECT_OF(p, member, info >= 0 && info <= p->trial.rows, "info is %" PRId64, info);
    else
        EXPECT_OF(p, member, info == expected, "info is %" PRId64 ", not %" PRId64, info, expected);
}

static void judge_lu(problem *p, int64_t member)
{
    matrix a = problem_matrix(p, ROLE_A, member);
    matrix factors = problem_matrix(p, ROLE_FACTORS, member);
    if (problem_expected_info(p, member) == HOLDS_NAN) {
        EXPECT_OF(p, member, count_entries(&factors, is_nan) > 0, "the factors hold no NaN");
        return;
    }
    if (!wrote(p, ROLE_PIVOTS) && !p->trial.no_pivoting) {
        /* The swaps are unknown, so only what holds for any order of the rows can be judged. */
        EXPECT_OF(p, member, count_entries(&factors, is_finite) == a.rows * a.columns,
                  "the factors are not finite");
        judge_pivot_choice(p, member);
        return;
    }
    equation claim = {.left = factors, .right = factors, .target = a};
    claim.left.part = PART_UNIT_LOWER;
    claim.right.part = PART_UPPER;
    claim.left.columns = claim.right.rows = smaller(a.rows, a.columns);
    if (wrote(p, ROLE_PIVOTS))
        claim.pivots = problem_matrix(p, ROLE_PIVOTS, member).values;
    /* Rounding errors are relative to U, which only the worst case makes much larger than A. */
    long double norm = matrix_norm(p->trial.kind == KIND_GROWTH ? &claim.right : &a);
    double ratio = residual_ratio(p, member, claim, norm * (long double)a.columns);
    double limit = p->trial.kind == KIND_TIES ? DBL_MIN : RATIO_LIMIT;
    if (EXPECT_OF(p, member, ratio < limit, "P A - L U has ratio %.3g", ratio) &&
        !p->trial.no_pivoting)
        judge_pivot_choice(p, member);
}

static void judge_cholesky(problem *p, int64_t member)
{
    if (problem_expected_info(p, member) != 0)
        return;
    matrix a = problem_matrix(p, ROLE_A, member);
    matrix factor = problem_matrix(p, ROLE_FACTORS, member);
    for (int64_t i = 0; i < a.rows; i++) {
        entry diagonal = *matrix_at(&factor, i, i);
        EXPECT_OF(p, member, creal(diagonal) > 0 && cimag(diagonal) == 0,
                  "diagonal entry %" PRId64 " is %g%+gi", i, creal(diagonal), cimag(diagonal));
    }
    matrix lower = p->trial.triangle == ANYLA_LOWER ? factor : matrix_transposed(factor, true);
    lower.part = PART_LOWER;
    equation claim = {.left = lower, .right = matrix_transposed(lower, true), .target = a};
    double ratio = residual_ratio(p, member, claim, matrix_norm(&a) * (long double)a.rows);
    EXPECT_OF(p, member, ratio < RATIO_LIMIT, "A - L L^H has ratio %.3g", ratio);
}

/* What becomes of a solution or an inverse when the member is singular or holds a NaN. */
static void judge_no_solution(problem *p, int64_t member, const matrix *x)
{
    int64_t size = x->rows * x->columns;
    if (problem_expected_info(p, member) == HOLDS_NAN)
        EXPECT_OF(p, member, count_entries(x, is_nan) > 0, "the NaN did not reach the result");
    else if (wrote(p, ROLE_INFO))
        EXPECT_OF(p, member, count_entries(x, is_nan) == size, "singular, but not all NaN");
    else if (p->trial.operation == OP_LU_SOLVE)
        EXPECT_OF(p, member, count_entries(x, is_finite) < size, "singular, but X is finite");
}

static void judge_solution(problem *p, int64_t member)
{
    matrix a = problem_matrix(p, ROLE_A, member);
    matrix x = problem_matrix(p, ROLE_X, member);
    if (problem_expected_info(p, member) != 0) {
        judge_no_solution(p, member, &x);
        return;
    }
    if (p->trial.operation == OP_LU_SOLVE && p->trial.transpose != ANYLA_NO_TRANSPOSE)
        a = matrix_transposed(a, p->trial.transpose == ANYLA_CONJUGATE_TRANSPOSE);
    equation claim = {
        .left = a, .right = x, .target = problem_matrix(p, ROLE_B, member), .relative = true};
    double ratio = residual_ratio(p, member, claim, matrix_norm(&a));
    EXPECT_OF(p, member, ratio < RATIO_LIMIT, "B - A X has ratio %.3g", ratio);
}

/* A stable method makes one of the two residuals small, and none can promise both. */
static void judge_inverse(problem *p, int64_t member)
{
    matrix a = problem_matrix(p, ROLE_A, member);
    matrix x = problem_matrix(p, ROLE_INVERSE, member);
    if (problem_expected_info(p, member) != 0) {
        judge_no_solution(p, member, &x);
        return;
    }
    matrix identity = a;
    identity.part = PART_IDENTITY;
    long double scale = matrix_norm(&a) * matrix_norm(&x) * (long double)a.rows;
    equation claim = {.left = a, .right = x, .target = identity};
    double ratio = residual_ratio(p, member, claim, scale);
    if (ratio >= RATIO_LIMIT) {
        claim = (equation){.left = x, .right = a, .target = identity};
        ratio = fmin(ratio, residual_ratio(p, member, claim, scale));
    }
    EXPECT_OF(p, member, ratio < RATIO_LIMIT, "I - A X has ratio %.3g", ratio);
}

/* The true value comes from an inverse that has been judged. It is a distance to singularity, so
 * rounding moves it by a few epsilon, however small it is. */
static void judge_rcond(problem *p, int64_t member)
{
    double estimate = creal(problem_scalar(p, ROLE_RCOND, member));
    int64_t info = problem_expected_info(p, member);
    if (info != 0) {
        EXPECT_OF(p, member, info == HOLDS_NAN ? isnan(estimate) : estimate == 0, "rcond is %g",
                  estimate);
        return;
    }
    matrix a = problem_matrix(p, ROLE_A, member);
    matrix inverse = problem_matrix(p, ROLE_INVERSE, member);
    double truth = (double)(1 / (matrix_norm(&a) * matrix_norm(&inverse)));
    double slack = RATIO_LIMIT * type_epsilon(p->trial.type) * (1 + truth * (double)a.rows);
    /* With a dominant diagonal, every column of the inverse has nearly the largest norm. */
    bool easy =
        p->trial.kind == KIND_SHUFFLED || p->trial.kind == KIND_HUGE || p->trial.kind == KIND_TINY;
    double most = truth * (easy ? 3 : RATIO_LIMIT) + slack;
    EXPECT_OF(p, member, estimate >= fmax(truth - slack, 0) && estimate <= most,
              "rcond is %.4g, and the true value %.4g", estimate, truth);
}

/* A determinant, from factors that have been judged. */
typedef struct determinant {
    wide sign;
    long double log_magnitude;
    long double log_terms; /* the sum of the terms' magnitudes */
} determinant;

static determinant expected_determinant(const problem *p, int64_t member)
{
    matrix factors = problem_matrix(p, ROLE_FACTORS, member);
    const entry *pivots = problem_matrix(p, ROLE_PIVOTS, member).values;
    determinant result = {1, 0, 0};
    for (int64_t i = 0; i < factors.rows; i++) {
        wide pivot = *matrix_at(&factors, i, i);
        long double modulus = wide_modulus(pivot);
        if (modulus == 0)
            return (determinant){0, -INFINITY, 0};
        result.sign = wide_times(result.sign, pivot / modulus);
        if ((int64_t)creal(pivots[i]) != i + 1)
            result.sign = -result.sign;
        long double term = logl(modulus);
        result.log_magnitude += term;
        result.log_terms += fabsl(term);
    }
    return result;
}

static void judge_determinant(problem *p, int64_t member)
{
    entry value = problem_scalar(p, ROLE_DETERMINANT, member);
    if (problem_expected_info(p, member) == HOLDS_NAN) {
        EXPECT_OF(p, member, is_nan(value), "the NaN did not reach the determinant");
        return;
    }
    bool single = type_is_single(p->trial.type);
    determinant expected = expected_determinant(p, member);
    long double magnitude = expl(expected.log_magnitude);
    long double tolerance = magnitude * type_epsilon(p->trial.type) * RATIO_LIMIT * p->trial.rows;
    if (expected.sign != 0)
        tolerance += 2 * (single ? FLT_TRUE_MIN : DBL_TRUE_MIN);
    wide truth = expected.sign * magnitude;
    bool right = wide_modulus(value - truth) <= tolerance;
    if (magnitude > (single ? FLT_MAX : DBL_MAX))
        right = (right && isfinite(tolerance)) || (!is_finite(value) && !is_nan(value));
    EXPECT_OF(p, member, right, "the determinant is %g%+gi, not %Lg%+Lgi", creal(value),
              cimag(value), creall(truth), cimagl(truth));
}

static void judge_log_determinant(problem *p, int64_t member)
{
    entry sign = problem_scalar(p, ROLE_SIGN, member);
    double value = creal(problem_scalar(p, ROLE_LOG_MAGNITUDE, member));
    if (problem_expected_info(p, member) == HOLDS_NAN) {
        EXPECT_OF(p, member, isnan(value), "the NaN did not reach the log-determinant");
        return;
    }
    determinant expected = expected_determinant(p, member);
    long double unit = RATIO_LIMIT * type_epsilon(p->trial.type);
    long double sign_tolerance = type_is_complex(p->trial.type) ? unit * p->trial.rows : 0;
    EXPECT_OF(p, member,
              wide_modulus(sign - expected.sign) <= sign_tolerance * wide_modulus(expected.sign),
              "the sign is %g%+gi, not %Lg%+Lgi", creal(sign), cimag(sign), creall(expected.sign),
              cimagl(expected.sign));
    EXPECT_OF(p, member,
              value == expected.log_magnitude || fabsl(value - expected.log_magnitude) <=
                                                     unit * (p->trial.rows + expected.log_terms),
              "the log-magnitude is %.10g, not %.10Lg", value, expected.log_magnitude);
}

static void judge_members(void *state, int64_t first, int64_t end)
{
    problem *p = state;
    for (int64_t member = first; member < end && !p->failed; member++) {
        if (wrote(p, ROLE_INFO))
            judge_info(p, member);
        if (wrote(p, ROLE_PIVOTS) && !judge_pivot_range(p, member))
            return;
        if (wrote(p, ROLE_FACTORS))
            (p->trial.operation == OP_CHOLESKY ? judge_cholesky : judge_lu)(p, member);
        if (wrote(p, ROLE_X) && p->trial.rhs_count > 0)
            judge_solution(p, member);
        if (wrote(p, ROLE_INVERSE))
            judge_inverse(p, member);
        if (wrote(p, ROLE_RCOND))
            judge_rcond(p, member);
        if (wrote(p, ROLE_DETERMINANT))
            judge_determinant(p, member);
        if (wrote(p, ROLE_SIGN))
            judge_log_determinant(p, member);
    }
}

bool judge_first(problem *p, int64_t count)
{
    int64_t columns = p->trial.columns + (wrote(p, ROLE_X) ? p->trial.rhs_count : 0);
    for_members(count, p->trial.rows * columns, judge_members, p);
    return !p->failed;
}

bool judge(problem *p)
{
    return judge_first(p, extent_count(p->trial.extent));
}
