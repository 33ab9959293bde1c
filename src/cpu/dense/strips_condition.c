/* The reciprocal condition number in the 1-norm, from factors in strips.
 *
 * For a small matrix it comes from the whole inverse. For a larger one the inverse's norm is
 * estimated by Hager's method with Higham's safeguard: a solve with A^H gives the gradient of
 * |inv(A) x|, whose largest entries point to the columns of the inverse that are likely to be
 * largest. A strip solves LANES vectors for the price of one, so that many columns are tried at
 * each step. Every value tried is a lower bound. */
#include "cpu/dense/strips.h"

#include "cpu/dense/condition.h"
#include "cpu/dense/tuning.h"

enum { ESTIMATE_STEP_LIMIT = 5 };

static real largest_lane(real_vector x)
{
    real largest = 0;
    for (int lane = 0; lane < LANES; lane++)
        if (x[lane] > largest || isnan(x[lane]))
            largest = x[lane];
    return largest;
}

static real_vector widen_norms(real_vector norms, const strip_matrix *a, const vector *strips,
                               int64_t columns)
{
    for (int64_t s = 0; s < strip_count(columns); s++)
        norms = real_max_or_nan(sum_of_moduli(strips + s * a->height, a->rows), norms);
    return norms;
}

real strips_norm(const strip_matrix *a, vector *work, prefetcher *ahead)
{
    real_vector norms = real_splat(0);
    for (int64_t first = 0; first < a->columns; first += TILE_COLUMNS) {
        int64_t columns = smaller(TILE_COLUMNS, a->columns - first);
        strips_load(a, work, view_from(a->source, 0, first), 0, columns, a->unmoved, ahead);
        norms = widen_norms(norms, a, work, columns);
    }
    return largest_lane(norms);
}

static real exact_inverse_norm(const strip_matrix *a, real size, vector *work, prefetcher *ahead)
{
    real_vector norms = real_splat(0);
    for (int64_t first = 0; first < a->columns; first += TILE_COLUMNS) {
        int64_t columns = smaller(TILE_COLUMNS, a->columns - first);
        strips_set_identity(a, work, first, columns, size);
        strips_solve(a, SOLVE_LU, work, strip_count(columns), ahead);
        norms = widen_norms(norms, a, work, columns);
    }
    return largest_lane(norms);
}

/* Vectors of 1-norm `size`: a constant one, one that alternates and grows, and square waves. */
static void set_first_trials(const strip_matrix *a, real size, vector *x)
{
    const int64_t n = a->rows;
    fill(x, a->height, constant(0));
    for (int64_t i = 0; i < n; i++) {
        real_vector entries;
        for (int lane = 0; lane < LANES; lane++)
            entries[lane] = lane > 0 && i / lane % 2 != 0 ? -1 : 1;
        entries[1] *= (1 + (real)i / (real)(n - 1)) / (real)1.5;
        x[a->places[i]] = from_real(entries * (size / (real)n));
    }
}

/* Replaces each entry by one of the same direction and of modulus `size`, conjugated. */
static void take_conjugate_signs(vector *x, int64_t n, real size)
{
    for (int64_t i = 0; i < n; i++) {
        real_vector length = modulus(x[i]);
        vector sign = quotient(conjugate(x[i]), from_real(length));
        x[i] =
            scale(choose(is_greater(length, real_splat(0)), sign, constant(1)), real_splat(size));
    }
}

/* Replaces the gradients by unit vectors, times `size`, at the LANES rows where they are largest.
 * `heights` has room for n reals. */
static void set_steepest_trials(const strip_matrix *a, real size, vector *x, real *heights)
{
    for (int64_t i = 0; i < a->rows; i++)
        heights[i] = real_max_across(real_max(modulus(x[i]), real_splat(0)))[0];
    fill(x, a->height, constant(0));
    for (int lane = 0; lane < LANES; lane++) {
        int64_t steepest = 0;
        for (int64_t i = 1; i < a->rows; i++)
            if (heights[i] > heights[steepest])
                steepest = i;
        heights[steepest] = -1;
        set_lane(x + steepest, lane, (scalar){{size}});
    }
}

/* Works on inv(L U), whose columns are those of inv(A) in another order. */
static real estimate_inverse_norm(const strip_matrix *a, real size, vector *work, vector *spare,
                                  prefetcher *ahead)
{
    strip_matrix transposed = *a;
    transposed.data = spare;
    for (int64_t j = 0; j < a->rows; j += LANES)
        for (int64_t i = 0; i < a->rows; i += LANES)
            transpose_tiles(strip_of(a, j) + i, strip_of(&transposed, i) + j, 1);

    real estimate = 0;
    set_first_trials(a, size, work);
    for (int step = 1;; step++) {
        strips_solve(a, SOLVE_LU, work, 1, ahead);
        real found = largest_lane(sum_of_moduli(work, a->rows));
        if (!isfinite(found))
            return found;
        if (found <= estimate || step == ESTIMATE_STEP_LIMIT)
            return found > estimate ? found : estimate;
        estimate = found;
        take_conjugate_signs(work, a->rows, size);
        strips_solve(&transposed, SOLVE_LU_TRANSPOSED, work, 1, ahead);
        set_steepest_trials(a, size, work, (real *)(work + a->height));
    }
}

real strips_condition(const strip_matrix *a, real norm, vector *work, vector *spare,
                      prefetcher *ahead)
{
    real size = (real)sqrt(norm);
    real inverse_norm = 0;
    if (a->info == 0 && isfinite(norm))
        inverse_norm = a->rows <= EXACT_CONDITION_LIMIT
                           ? exact_inverse_norm(a, size, work, ahead)
                           : estimate_inverse_norm(a, size, work, spare, ahead);
    return reciprocal_condition(norm, inverse_norm, a->info != 0);
}
