/* LU and Cholesky of a group, left-looking: each panel takes the updates of all earlier ones while
 * it sits in the first-level cache, and is then factored. Earlier panels are only read, so a group
 * may outgrow that cache somewhat before it shows. */
#include "cpu/dense/lanes.h"

#include "cpu/dense/tuning.h"

/* The first entry of the largest magnitude so far, in each lane. A NaN never wins. */
typedef struct lane_search {
    real_vector largest;
    vector best;
    integer_vector best_row;
    integer_vector row;
} lane_search;

INLINE lane_search start_lane_search(int64_t row)
{
    return (lane_search){real_splat(0), constant(0), integer_splat(row), integer_splat(row)};
}

INLINE void search_next_row(lane_search *search, vector x)
{
    real_vector size = magnitude(x);
    lane_mask better = is_greater(size, search->largest);
    search->best = choose(better, x, search->best);
    search->best_row = integer_choose(better, search->row, search->best_row);
    search->largest = real_max(size, search->largest);
    search->row += 1;
}

INLINE void record_failure(lane_group *group, lane_mask failed, int64_t k)
{
    lane_mask first_failure = failed & is_same_integer(group->info, integer_splat(0));
    group->info = integer_choose(first_failure, integer_splat(k + 1), group->info);
}

/* Divides column k in the lanes whose pivot has no usable reciprocal; a zero pivot leaves its
 * column as it is. Returns what the column is still to be multiplied by. */
OUT_OF_LINE vector divide_extreme_lanes(lane_group *group, int64_t k)
{
    vector *column = group->matrix + k * group->height;
    vector pivot = column[k];
    lane_mask moderate = is_moderate(magnitude(pivot));
    lane_mask zero = is_equal(magnitude(pivot), real_splat(0));
    record_failure(group, zero, k);
    vector extreme_pivot = choose(moderate | zero, constant(1), pivot);
    for (int64_t i = k + 1; i < group->rows; i++)
        column[i] = choose(moderate | zero, column[i], quotient(column[i], extreme_pivot));
    return choose(moderate, reciprocal(choose(moderate, pivot, constant(1))), constant(1));
}

/* Makes column k into multipliers and updates the `later` columns that follow it in its panel.
 * Returns the pivot rows of the first of those, which it finds on the way. */
INLINE integer_vector eliminate_lane_column(lane_group *group, int64_t k, int later)
{
    const int64_t height = group->height;
    const int64_t rows = group->rows;
    vector *column = group->matrix + k * height;
    vector inverse;
    if (RARELY(mask_bits(is_moderate(magnitude(column[k]))) != ALL_LANE_BITS))
        inverse = divide_extreme_lanes(group, k);
    else
        inverse = reciprocal(column[k]);

    vector pivot_row[PANEL];
    UNROLLED
    for (int c = 1; c <= later; c++)
        pivot_row[c] = column[k + c * height];
    lane_search search = start_lane_search(k + 1);
    for (int64_t i = k + 1; i < rows; i++) {
        vector l = multiply(column[i], inverse);
        column[i] = l;
        UNROLLED
        for (int c = 1; c <= later; c++) {
            vector x = subtract_product(column[i + c * height], l, pivot_row[c]);
            column[i + c * height] = x;
            if (c == 1)
                search_next_row(&search, x);
        }
    }
    return search.best_row;
}

static void factor_lane_panel(lane_group *group, int64_t first, int64_t count)
{
    vector *panel = group->matrix + first * group->height;
    lane_search search = start_lane_search(first);
    for (int64_t i = first; i < group->rows; i++)
        search_next_row(&search, panel[i]);
    integer_vector best_row = search.best_row;

    for (int64_t k = first; k < smaller(first + count, group->rows); k++) {
        group->pivots[k] = group->pivoting ? best_row : integer_splat(k);
        lanes_swap(group, panel, count, k, k + 1);
        int64_t later = first + count - 1 - k;
        if (later == 3)
            best_row = eliminate_lane_column(group, k, 3);
        else if (later == 2)
            best_row = eliminate_lane_column(group, k, 2);
        else if (later == 1)
            best_row = eliminate_lane_column(group, k, 1);
        else
            eliminate_lane_column(group, k, 0);
    }
    prefetch_progress(group->ahead, 8 * PARTS * count * (group->rows - first + 8));
}

/* Carries out step k's swap, and then divides as divide_extreme_lanes does. */
OUT_OF_LINE vector swap_and_divide_extreme_lanes(lane_group *group, int64_t k)
{
    for (int64_t c = 0; c < group->columns; c += PANEL)
        lanes_swap(group, group->matrix + c * group->height, smaller(PANEL, group->columns - c), k,
                   k + 1);
    return divide_extreme_lanes(group, k);
}

/* LU of a tiny square group, right-looking, with whole rows in registers. With so few rows it is
 * quicker to visit them all than to visit each lane's pivot row, and then a swap costs no store:
 * one pass picks out the pivot row, and the update puts the top row in its place. */
INLINE void factor_tiny_group(lane_group *group, int n)
{
    const int64_t height = lane_height(n);
    vector *a = group->matrix;
    lane_search search = start_lane_search(0);
    UNROLLED
    for (int i = 0; i < n; i++)
        search_next_row(&search, a[i]);
    UNROLLED
    for (int k = 0; k < n; k++) {
        integer_vector pivot = search.best_row;
        group->pivots[k] = pivot;
        vector inverse;
        if (RARELY(mask_bits(is_moderate(search.largest)) != ALL_LANE_BITS)) {
            inverse = swap_and_divide_extreme_lanes(group, k);
            pivot = integer_splat(k);
        } else {
            inverse = reciprocal(search.best);
        }
        vector top[TINY_LIMIT];
        vector u[TINY_LIMIT];
        UNROLLED
        for (int c = 0; c < n; c++)
            u[c] = top[c] = a[k + c * height];
        integer_vector row = integer_splat(k);
        for (int i = k + 1; i < n; i++) {
            row += 1;
            lane_mask swapped = is_same_integer(row, pivot);
            UNROLLED
            for (int c = 0; c < n; c++)
                u[c] = choose(swapped, a[i + c * height], u[c]);
        }
        search = start_lane_search(k + 1);
        for (int i = k + 1; i < n; i++) {
            lane_mask swapped = is_same_integer(search.row, pivot);
            vector l = multiply(choose(swapped, top[k], a[i + k * height]), inverse);
            UNROLLED
            for (int c = 0; c < n; c++) {
                vector x = c == k ? l : choose(swapped, top[c], a[i + c * height]);
                if (c > k)
                    x = subtract_product(x, l, u[c]);
                a[i + c * height] = x;
                if (c == k + 1)
                    search_next_row(&search, x);
            }
        }
        UNROLLED
        for (int c = 0; c < n; c++)
            a[k + c * height] = u[c];
        if (k % 2 == 1)
            prefetch_progress(group->ahead, (int64_t)4 * PARTS * n * (n - k + 2));
    }
}

INLINE bool factor_if_of_size(lane_group *group, int n)
{
    if (n > TINY_LIMIT || group->rows != n)
        return false;
    factor_tiny_group(group, n);
    return true;
}

static bool factor_if_tiny(lane_group *group)
{
    _Static_assert(TINY_LIMIT <= 12, "each size is listed here");
    return factor_if_of_size(group, 2) || factor_if_of_size(group, 3) ||
           factor_if_of_size(group, 4) || factor_if_of_size(group, 5) ||
           factor_if_of_size(group, 6) || factor_if_of_size(group, 7) ||
           factor_if_of_size(group, 8) || factor_if_of_size(group, 9) ||
           factor_if_of_size(group, 10) || factor_if_of_size(group, 11) ||
           factor_if_of_size(group, 12);
}

void lanes_lu(lane_group *group)
{
    group->info = integer_splat(0);
    group->pivots_go_down = true;
    group->swaps_deferred = false;
    if (group->rows == group->columns && group->pivoting && factor_if_tiny(group))
        return;
    group->swaps_deferred = true;
    for (int64_t first = 0; first < group->columns; first += PANEL) {
        int64_t count = smaller(PANEL, group->columns - first);
        lanes_sweep_down(group, group->matrix + first * group->height, count,
                         smaller(first, group->rows), NULL);
        if (first < group->rows)
            factor_lane_panel(group, first, count);
    }
}

void lanes_finish_swaps(lane_group *group)
{
    const int64_t steps = smaller(group->rows, group->columns);
    for (int64_t first = 0; group->swaps_deferred && first + PANEL < steps; first += PANEL)
        lanes_swap(group, group->matrix + first * group->height, PANEL, first + PANEL, steps);
    group->swaps_deferred = false;
}

/* Finishes column k from the `earlier` columns of its panel. */
INLINE void finish_cholesky_column(lane_group *group, int64_t k, int earlier)
{
    const int64_t height = group->height;
    const int64_t rows = group->rows;
    vector *column = group->matrix + k * height;
    const vector *panel = column - earlier * height;
    vector row[PANEL];
    vector corner = column[k];
    UNROLLED
    for (int c = 0; c < earlier; c++) {
        row[c] = conjugate(panel[k + c * height]);
        corner = subtract_product(corner, panel[k + c * height], row[c]);
    }
    record_failure(group, ~is_greater(real_part(corner), real_splat(0)), k);
    real_vector root = real_sqrt(real_part(corner));
    real_vector inverse = 1 / root;
    column[k] = from_real(root);
    for (int64_t i = k + 1; i < rows; i++) {
        vector x = column[i];
        UNROLLED
        for (int c = 0; c < earlier; c++)
            x = subtract_product(x, panel[i + c * height], row[c]);
        column[i] = scale(x, inverse);
    }
}

void lanes_cholesky(lane_group *group)
{
    group->info = integer_splat(0);
    for (int64_t first = 0; first < group->rows; first += PANEL) {
        int64_t count = smaller(PANEL, group->rows - first);
        lanes_cholesky_update(group, first, count);
        UNROLLED
        for (int c = 0; c < PANEL; c++)
            if (c < count)
                finish_cholesky_column(group, first + c, c);
        prefetch_progress(group->ahead, 4 * PARTS * count * (group->rows - first + 16));
    }
}
