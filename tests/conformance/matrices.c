#include "matrices.h"

#include <stdlib.h>

/* Growth stops after this many doublings, so that single precision can hold it. */
enum { GROWTH_ORDER = 100 };

/* What the entries of one member have in common. */
typedef struct recipe {
    matrix_kind kind;
    int32_t type;
    uint64_t seed;
    matrix target;
    int64_t order;   /* the number of rows */
    double noise;    /* the size of an entry off a dominant diagonal */
    int64_t *row_of; /* a permutation of 0..order-1, the identity for a kind that is not shuffled */
    int64_t *point;  /* TIES: a permutation of 0..order */
    int64_t *parent; /* TIES: a tree on the points */
    entry *normal;   /* GRADED: the unit vector of a reflection H */
    double *spectrum;
    double mean_eigenvalue; /* weighted by the squares of `normal` */
} recipe;

/* Independent streams of random numbers from one seed. */
enum { STREAM_ENTRY, STREAM_ROW, STREAM_COLUMN, STREAM_ORDER, STREAM_POINT, STREAM_TREE };

static uint64_t stream(const recipe *r, uint64_t which)
{
    return r->seed ^ (which << 56);
}

static entry random_entry(const recipe *r, int64_t i, int64_t j)
{
    uint64_t index = 2 * (uint64_t)(j * r->order + i);
    return make_entry(random_real(r->seed, index),
                      r->target.is_complex ? random_real(r->seed, index + 1) : 0);
}

/* 1, -1, i or -i. */
static entry random_unit(const recipe *r, uint64_t which, int64_t index)
{
    uint64_t bits = random_bits(stream(r, which), index);
    double sign = bits & 1 ? 1 : -1;
    return r->target.is_complex && bits & 2 ? make_entry(0, sign) : sign;
}

/* A power of two, with an exponent between -limit and limit. */
static double random_scale(const recipe *r, uint64_t which, int64_t index, int limit)
{
    return ldexp(1, (int)(random_real(stream(r, which), index) * limit));
}

static int by_precision(const recipe *r, int in_single, int in_double)
{
    return type_is_single(r->type) ? in_single : in_double;
}

static entry dominant(const recipe *r, int64_t i, int64_t j)
{
    entry value = random_entry(r, i, j);
    return i == j ? random_unit(r, STREAM_ROW, i) + 0.25 * value : r->noise * value;
}

static entry uneven(const recipe *r, int64_t i, int64_t j)
{
    return dominant(r, i, j) * (i % 3 == 1 ? 256 : 1);
}

static entry unbalanced(const recipe *r, int64_t i, int64_t j)
{
    int exponent = by_precision(r, 70, 600);
    if (2 * j + 1 == r->order)
        return dominant(r, i, j);
    return dominant(r, i, j) * ldexp(1, (2 * j < r->order) == (r->seed & 1) ? exponent : -exponent);
}

static entry huge(const recipe *r, int64_t i, int64_t j)
{
    return dominant(r, i, j) * (type_is_single(r->type) ? 1e25 : 1e160);
}

static entry tiny(const recipe *r, int64_t i, int64_t j)
{
    return dominant(r, i, j) * (type_is_single(r->type) ? 1e-25 : 1e-160);
}

static entry scaled(const recipe *r, int64_t i, int64_t j)
{
    return dominant(r, i, j) * random_scale(r, STREAM_ROW, i, by_precision(r, 8, 30)) *
           random_scale(r, STREAM_COLUMN, j, by_precision(r, 20, 100));
}

/* H diag(spectrum) H, written so that it is exactly Hermitian. */
static entry definite_graded(const recipe *r, int64_t i, int64_t j)
{
    entry outer = r->normal[larger(i, j)] * conj(r->normal[smaller(i, j)]);
    double weight = 4 * r->mean_eigenvalue - 2 * (r->spectrum[i] + r->spectrum[j]);
    if (i == j)
        return r->spectrum[i] + weight * creal(outer);
    return weight * (i > j ? outer : conj(outer));
}

static entry graded(const recipe *r, int64_t i, int64_t j)
{
    double least = r->spectrum[r->order - 1];
    return definite_graded(r, i, j) + least * r->noise * random_entry(r, i, j);
}

/* L M, where M is dominant, and triangular in its first columns, and L is the identity but for a
 * leading block with -0.9 everywhere below its diagonal. */
static entry steep(const recipe *r, int64_t i, int64_t j)
{
    int64_t block = by_precision(r, 12, 32);
    entry value = i > j && j < block ? 0 : dominant(r, i, j);
    for (int64_t k = 0; i < block && k < i && k <= j; k++)
        value -= 0.9 * dominant(r, k, j);
    return value;
}

/* Each row is one run of ones, which makes a matrix totally unimodular, and the runs are the edges
 * of a tree, which makes it regular. Units on both sides keep both properties. */
static entry ties(const recipe *r, int64_t i, int64_t j)
{
    int64_t from = r->point[i + 1];
    int64_t to = r->point[r->parent[i + 1]];
    int64_t place = r->row_of[j % r->order];
    if (place < smaller(from, to) || place >= larger(from, to))
        return 0;
    return random_unit(r, STREAM_ROW, i) * random_unit(r, STREAM_COLUMN, j);
}

static entry growth(const recipe *r, int64_t i, int64_t j)
{
    int64_t first = larger(r->order - GROWTH_ORDER, 0);
    if (i == j || (j == r->order - 1 && i >= first))
        return 1;
    return i > j && j >= first ? -1 : 0;
}

static entry definite(const recipe *r, int64_t i, int64_t j)
{
    entry value = random_entry(r, larger(i, j), smaller(i, j));
    if (i == j)
        return 1.25 + 0.25 * creal(value);
    return r->noise * (i > j ? value : conj(value));
}

static entry definite_scaled(const recipe *r, int64_t i, int64_t j)
{
    int limit = by_precision(r, 20, 200);
    return definite(r, i, j) * random_scale(r, STREAM_ROW, i, limit) *
           random_scale(r, STREAM_ROW, j, limit);
}

static const struct {
    const char *name;
    entry (*formula)(const recipe *, int64_t, int64_t);
    bool shuffled;
} kinds[KIND_COUNT] = {
    [KIND_RANDOM] = {"random", random_entry, false},
    [KIND_DOMINANT] = {"dominant", dominant, false},
    [KIND_SHUFFLED] = {"shuffled", dominant, true},
    [KIND_UNEVEN] = {"uneven", uneven, false},
    [KIND_UNBALANCED] = {"unbalanced", unbalanced, true},
    [KIND_HUGE] = {"huge", huge, true},
    [KIND_TINY] = {"tiny", tiny, true},
    [KIND_SCALED] = {"scaled", scaled, true},
    [KIND_GRADED] = {"graded", graded, true},
    [KIND_STEEP] = {"steep", steep, true},
    [KIND_TIES] = {"ties", ties, true},
    [KIND_GROWTH] = {"growth", growth, false},
    [KIND_DEFINITE] = {"definite", definite, false},
    [KIND_DEFINITE_SCALED] = {"definite-scaled", definite_scaled, false},
    [KIND_DEFINITE_GRADED] = {"definite-graded", definite_graded, false},
};

const char *kind_name(matrix_kind kind)
{
    return kinds[kind].name;
}

static int64_t *permutation(int64_t length, bool shuffled, uint64_t seed)
{
    int64_t *order = must_allocate(length, sizeof *order);
    for (int64_t i = 0; i < length; i++) {
        int64_t other = shuffled ? random_below(seed, i, i + 1) : i;
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static void plant_tree(recipe *r)
{
    r->point = permutation(r->order + 1, true, stream(r, STREAM_POINT));
    r->parent = must_allocate(r->order + 1, sizeof *r->parent);
    for (int64_t i = 1; i <= r->order; i++)
        r->parent[i] = random_below(stream(r, STREAM_TREE), i, i);
}

static void choose_spectrum(recipe *r)
{
    r->normal = must_allocate(r->order, sizeof *r->normal);
    r->spectrum = must_allocate(r->order, sizeof *r->spectrum);
    double squares = 0;
    for (int64_t i = 0; i < r->order; i++) {
        r->normal[i] = random_entry(r, i, r->order);
        squares += creal(r->normal[i] * conj(r->normal[i]));
    }
    for (int64_t i = 0; i < r->order; i++) {
        r->normal[i] /= sqrt(squares);
        r->spectrum[i] =
            pow(type_epsilon(r->type), 0.7 * (double)i / (double)larger(r->order - 1, 1));
        r->mean_eigenvalue += r->spectrum[i] * creal(r->normal[i] * conj(r->normal[i]));
    }
}

static void fill_columns(void *state, int64_t first, int64_t end)
{
    const recipe *r = state;
    for (int64_t j = first; j < end; j++) {
        for (int64_t i = 0; i < r->order; i++) {
            entry value = kinds[r->kind].formula(r, r->row_of[i], j);
            *matrix_at(&r->target, i, j) = type_round(r->type, value);
        }
    }
}

typedef struct request {
    const batch *stack;
    matrix_kind kind;
    uint64_t seed;
} request;

static void fill_members(void *state, int64_t first, int64_t end)
{
    const request *asked = state;
    for (int64_t member = first; member < end; member++) {
        recipe r = {.kind = asked->kind,
                    .type = asked->stack->type,
                    .seed = random_bits(asked->seed, member),
                    .target = batch_member(asked->stack, member),
                    .order = asked->stack->rows,
                    .noise = 0.3 / sqrt((double)asked->stack->rows)};
        r.row_of = permutation(r.order, kinds[r.kind].shuffled, stream(&r, STREAM_ORDER));
        if (r.kind == KIND_TIES)
            plant_tree(&r);
        if (r.kind == KIND_GRADED || r.kind == KIND_DEFINITE_GRADED)
            choose_spectrum(&r);
        for_ranges(r.target.columns, r.order * r.target.columns, fill_columns, &r);
        free(r.row_of);
        free(r.point);
        free(r.parent);
        free(r.normal);
        free(r.spectrum);
    }
}

void fill_matrices(const batch *stack, matrix_kind kind, uint64_t seed)
{
    request asked = {stack, kind, seed};
    for_members(stack->count, stack->rows * stack->columns, fill_members, &asked);
}
