/* Two elements share a byte when a sum of bounded multiples of the strides hits a target: a
 * knapsack problem. Real layouts are nested, so a search from the largest stride down has only a
 * choice or two at each level. That accepts views whose ranges interleave without touching, such
 * as even and odd members, or two groups of columns of one matrix. */
#include "core/overlap.h"

#include <stdlib.h>

enum { MAX_TERMS = 2 * ANYLA_MAX_RANK + 1, SEARCH_STEPS = 200000 };

/* Stands for step * x, with x from 0 to `most`. */
typedef struct term {
    int64_t step;
    int64_t most;
} term;

/* Terms in order of rising step. */
typedef struct sum {
    term terms[MAX_TERMS];
    int count;
} sum;

static void add_term(sum *total, int64_t step, int64_t most)
{
    int place = total->count++;
    for (; place > 0 && total->terms[place - 1].step > step; place--)
        total->terms[place] = total->terms[place - 1];
    total->terms[place] = (term){step, most};
}

static void add_axes(sum *total, const anyla_array *view, int64_t unit)
{
    for (int axis = 0; axis < view->rank; axis++)
        if (view->shape[axis] > 1)
            add_term(total, llabs(view->strides[axis]) * unit, view->shape[axis] - 1);
}

/* Drops idle terms, and joins each term to a smaller one that fills the gaps between its steps. */
static void simplify(sum *total)
{
    int kept = 0;
    for (int i = 0; i < total->count; i++) {
        term next = total->terms[i];
        for (int j = 0; j < kept && next.most > 0; j++) {
            term *smaller = &total->terms[j];
            int64_t ratio = next.step / smaller->step;
            if (ratio * smaller->step == next.step && ratio <= smaller->most + 1) {
                smaller->most += ratio * next.most;
                next.most = 0;
            }
        }
        if (next.step > 0 && next.most > 0)
            total->terms[kept++] = next;
    }
    total->count = kept;
}

/* Whether the first `count` terms, whose greatest sum is `reach`, can add up to `target`. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_TERMS deep */
static bool search(const term *terms, int count, int64_t reach, int64_t target, int64_t *steps_left)
{
    if (target < 0 || target > reach)
        return false;
    if (count == 0)
        return true;
    term last = terms[count - 1];
    int64_t rest = reach - last.step * last.most;
    int64_t x = target / last.step < last.most ? target / last.step : last.most;
    for (; x >= 0 && target - x * last.step <= rest; x--)
        if (--*steps_left < 0 || search(terms, count - 1, rest, target - x * last.step, steps_left))
            return true;
    return false;
}

static int64_t greatest_common_divisor(int64_t first, int64_t second)
{
    while (second) {
        int64_t remainder = first % second;
        first = second;
        second = remainder;
    }
    return first;
}

static bool can_reach(sum *total, int64_t target)
{
    simplify(total);
    int64_t reach = 0;
    for (int i = 0; i < total->count; i++)
        reach += total->terms[i].step * total->terms[i].most;

    /* What the larger steps' common divisor leaves over, the smaller terms must supply. */
    int64_t divisor = 0;
    int64_t smaller_reach = reach;
    for (int i = total->count - 1; i >= 0; i--) {
        divisor = greatest_common_divisor(total->terms[i].step, divisor);
        smaller_reach -= total->terms[i].step * total->terms[i].most;
        if (target % divisor > smaller_reach)
            return false;
    }
    int64_t steps_left = SEARCH_STEPS;
    return search(total->terms, total->count, reach, target, &steps_left);
}

bool views_overlap(const anyla_array *first, byte_range first_range, const anyla_array *second,
                   byte_range second_range)
{
    if (!ranges_meet(first_range, second_range))
        return false;
    /* Count up from the first view's lowest byte and down from the second's highest. */
    sum total = {.count = 0};
    add_term(&total, 1, type_size(first->type) + type_size(second->type) - 2);
    add_axes(&total, first, type_size(first->type));
    add_axes(&total, second, type_size(second->type));
    return can_reach(&total, (int64_t)(second_range.end - 1 - first_range.begin));
}

bool view_overlaps_itself(const anyla_array *view)
{
    sum axes;
    axes.count = 0;
    add_axes(&axes, view, 1);
    int64_t inner_reach = 0;
    for (int i = 0; i < axes.count; i++) {
        term axis = axes.terms[i];
        if (axis.step == 0)
            return true;
        if (axis.step <= inner_reach) {
            /* Can moves either way along the inner axes undo one or more steps along this one? */
            sum moves = {.count = 0};
            add_term(&moves, axis.step, axis.most - 1);
            for (int j = 0; j < i; j++)
                add_term(&moves, axes.terms[j].step, 2 * axes.terms[j].most);
            if (can_reach(&moves, inner_reach - axis.step))
                return true;
        }
        inner_reach += axis.step * axis.most;
    }
    return false;
}
