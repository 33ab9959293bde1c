/* The cases for the vector operations. */
#include "blas_trial.h"
#include "memory.h"
#include "suite.h"

#include <float.h>

static blas_trial vector_trial(blas_operation which, int32_t type, int64_t length, int64_t count)
{
    bool reduces = blas_is_reduction(which);
    blas_trial t = blas_plain(which, type, reduces ? 1 : length, 1, reduces ? length : 1, count);
    if (count == 1)
        t.extent = (extent){0};
    return t;
}

/* Each side of a register, a warp, a block and a few blocks. */
static void lengths(blas_operation which, int32_t type)
{
    static const int sizes[] = {0,   1,   2,   3,    4,    5,    7,    8,   9,   15,
                                16,  17,  31,  32,   33,   63,   64,   65,  127, 129,
                                255, 257, 513, 1023, 1024, 2049, 4099, 8200};
    for (int i = 0; i < COUNT_OF(sizes) * effort_picks(1, 2, 4); i++) {
        int64_t length = sizes[i % COUNT_OF(sizes)];
        int64_t count = 1 + random_below(type, i, smaller(4000 / (length + 1), 70) + 2);
        blas_trial t = vector_trial(which, type, length, (i + i / COUNT_OF(sizes)) % 2 ? count : 1);
        if (!blas_is_reduction(which) && length < 100 && i % 3 == 0)
            t.columns = 2 + i % 33;
        blas_vary(&t, (int)random_below(t.seed, i, 10));
        t.tight &= length > 0;
        blas_run(&t);
    }
}

/* Long vectors, many short ones, and a change of layout between large matrices. */
static void large(blas_operation which)
{
    int64_t size = effort_picks(40000, 150000, 1500000);
    const int64_t shapes[][2] = {{size + 3, 1}, {3, larger(size / 8, 65537)}, {size / 20 + 1, 5}};
    for (int i = 0; i < COUNT_OF(shapes) * effort_picks(1, 1, 2); i++) {
        const int64_t *shape = shapes[i % COUNT_OF(shapes)];
        blas_trial t = vector_trial(which, floating_type(which + i), shape[0], shape[1]);
        blas_vary(&t, i < COUNT_OF(shapes) ? i : 4 + i);
        t.twice = blas_is_reduction(which);
        blas_run(&t);
    }
    if (suite.effort == EFFORT_CPU && (which == BLAS_ADD || which == BLAS_FILL)) {
        blas_trial t = vector_trial(which, ANYLA_C128, 1100003, 1); /* written past the caches */
        t.layout = LAYOUT_HALF_OFFSET;
        blas_run(&t);
    }
    blas_trial t = vector_trial(which, floating_type(which), size / 2 + 1, 1);
    blas_vary(&t, 0);
    t.residence = RESIDENCE_HOST;
    t.cramped = true;
    blas_run(&t);
    for (int i = 0; !blas_is_reduction(which) && i < effort_picks(1, 1, 4); i++) {
        t = blas_plain(which, floating_type(which + i), 131, 203, 1, 2);
        blas_vary(&t, 4 + i);
        t.layout = LAYOUT_MIXED;
        blas_run(&t);
    }
}

static void broadcasts(blas_operation which)
{
    static const extent parts[] = {{0, {0}}, {1, {3}}, {2, {5, 1}}, {3, {2, 1, 3}}};
    for (int i = 0; i < effort_picks(8, 24, 48); i++) {
        blas_trial t = vector_trial(which, floating_type(i / 2), 1 + random_below(2, i, 70), 2);
        blas_input *input = &t.inputs[i % 2];
        t.extent = (extent){3, {2, 5, 3}};
        if (which != BLAS_NORM)
            input->extent = &parts[random_below(3, i, COUNT_OF(parts))];
        if (!blas_is_reduction(which)) {
            input->one_row = i % 3 == 0;
            t.columns = 1 + i % 5;
        }
        blas_vary(&t, i % 7);
        blas_run(&t);
    }
}

/* The last member is past 2^31 elements. */
static void far_apart(void)
{
    for (blas_operation which = BLAS_ADD; which <= BLAS_FILL; which++) {
        blas_trial t = blas_plain(which, ANYLA_F32, 37, 2, 1, 3);
        t.spread = SPREAD_MEMBERS;
        blas_run(&t);
    }
    memory_release_all();
}

typedef enum extreme {
    SQUARES_OVERFLOW,
    NORM_NEAR_THE_LARGEST,
    NORM_OVERFLOWS,
    SQUARES_UNDERFLOW,
    SQUARES_SUBNORMAL,
    ALL_SUBNORMAL,
    ALL_ZERO,
    ANY_EXPONENT,
    AROUND_THE_ROOT_OF_THE_LARGEST,
    AROUND_THE_ROOT_OF_THE_SMALLEST,
    ONE_HUGE,
    ONE_INFINITY,
    TWO_INFINITIES,
    ONE_NAN,
    NAN_AND_INFINITY,
    EXTREME_COUNT
} extreme;

/* The power of two for one element of a vector of `length` random numbers below 1. */
static int exponent_for(extreme kind, bool single, int64_t length, uint64_t bits)
{
    int top = single ? FLT_MAX_EXP : DBL_MAX_EXP;
    int digits = single ? FLT_MANT_DIG : DBL_MANT_DIG;
    int wobble = (int)(bits % (uint64_t)digits);
    switch (kind) {
    case SQUARES_OVERFLOW:
        return top * 3 / 4;
    case NORM_NEAR_THE_LARGEST:
        return top - 1 - (ilogb((double)length) + 1) / 2;
    case NORM_OVERFLOWS:
        return length > 100 ? top - 1 : 0;
    case SQUARES_UNDERFLOW:
        return -top * 3 / 4;
    case SQUARES_SUBNORMAL:
        return -(top + digits / 2) / 2;
    case ALL_SUBNORMAL:
        return -top - digits / 2;
    case ALL_ZERO:
        return -2 * top;
    case ANY_EXPONENT:
        return (int)(bits % (uint64_t)(2 * top)) - top - digits;
    case AROUND_THE_ROOT_OF_THE_LARGEST:
        return top / 2 - digits / 2 - wobble / 8 + (int)(length % 5);
    case AROUND_THE_ROOT_OF_THE_SMALLEST:
        return -top / 2 - wobble / 8 + (int)(length % 5);
    default:
        return 0;
    }
}

static void make_extreme(const batch *stack, int64_t member, extreme kind, uint64_t seed)
{
    bool single = type_is_single(stack->type);
    entry *x = batch_member(stack, member).values;
    for (int64_t i = 0; i < stack->rows; i++) {
        int exponent = exponent_for(kind, single, stack->rows, random_bits(seed, i));
        x[i] = type_round(stack->type,
                          make_entry(ldexp(creal(x[i]), exponent), ldexp(cimag(x[i]), exponent)));
    }
    entry *one = &x[random_below(seed, 0, stack->rows)];
    if (kind == ONE_HUGE)
        *one = single ? -FLT_MAX / 2 : -DBL_MAX / 2;
    if (kind == TWO_INFINITIES || kind == NAN_AND_INFINITY)
        x[seed % 2 ? 0 : stack->rows - 1] = INFINITY;
    if (kind == ONE_INFINITY || kind == TWO_INFINITIES)
        *one = type_is_complex(stack->type) ? make_entry(1, -INFINITY) : -INFINITY;
    if (kind == ONE_NAN || kind == NAN_AND_INFINITY)
        *one = type_is_complex(stack->type) ? make_entry(INFINITY, NAN) : NAN;
}

/* All the extremes side by side in a batch, and then each as one long vector. */
static void norm_extremes(int32_t type)
{
    static const int sizes[] = {1, 2, 9, 33, 130, 1031};
    for (int i = 0; i < 3 * COUNT_OF(sizes) + EXTREME_COUNT; i++) {
        int alone = i - 3 * COUNT_OF(sizes);
        blas_trial t = alone < 0
                           ? vector_trial(BLAS_NORM, type, sizes[i / 3], EXTREME_COUNT)
                           : vector_trial(BLAS_NORM, type, effort_picks(3001, 20011, 70001), 1);
        blas_vary(&t, i % 3 == 2 ? i + 4 : i % 3 * LAYOUT_INTERLEAVED);
        t.whole_numbers = false;
        if (alone >= 0 && (alone + type) % 2 == 0) {
            t.residence = RESIDENCE_HOST;
            t.cramped = true;
        }
        blas_problem p;
        blas_create(&p, &t);
        for (int64_t member = 0; member < p.result.count; member++)
            make_extreme(&p.of[BLAS_X], member, (extreme)(alone < 0 ? member : alone),
                         t.seed + member);
        blas_finish(&p);
    }
}

static void run_operation(blas_operation which)
{
    int32_t last_type = which == BLAS_COPY ? ANYLA_I64 : ANYLA_C128;
    for (int32_t type = ANYLA_F32; type <= last_type && !suite.device_lost; type++) {
        if (check_begin("vector/%s/%s", blas_name(which), anyla_type_name(type))) {
            lengths(which, type);
            check_end();
        }
    }
    if (!suite.device_lost && check_begin("vector/%s/broadcast", blas_name(which))) {
        broadcasts(which);
        check_end();
    }
    if (!suite.device_lost && check_begin("vector/%s/large", blas_name(which))) {
        large(which);
        check_end();
    }
}

void run_vectors(void)
{
    for (blas_operation which = BLAS_ADD; which < BLAS_COUNT; which++)
        run_operation(which);
    for (int32_t type = ANYLA_F32; type <= ANYLA_C128 && !suite.device_lost; type++) {
        if (check_begin("vector/norm/extremes/%s", anyla_type_name(type))) {
            norm_extremes(type);
            check_end();
        }
    }
    if (suite.effort != EFFORT_QUICK && !suite.device_lost && check_begin("vector/far-apart")) {
        far_apart();
        check_end();
    }
}
