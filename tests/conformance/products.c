/* The cases for GEMM and for matrix times vector. */
#include "blas_trial.h"
#include "memory.h"
#include "suite.h"

typedef struct product_shape {
    int64_t rows, columns, depth, count;
} product_shape;

/* Each side of each place where a kernel may change. */
static const int edges[] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12,  13,  14,  15,  16, 17,
                            18, 20, 21, 23, 24, 25, 28, 31, 32, 33, 34, 39,  40,  41,  47,  48, 49,
                            56, 57, 63, 64, 65, 72, 80, 81, 95, 96, 97, 112, 127, 128, 129, 130};

static blas_trial shaped(blas_operation which, int32_t type, product_shape s)
{
    return blas_plain(which, type, s.rows, which == BLAS_GEMV ? 1 : s.columns, s.depth, s.count);
}

/* With a count of 0, a ragged batch that is cheap to judge. */
static void run_turn(blas_operation which, int32_t type, product_shape s, int turn)
{
    blas_trial t = shaped(which, type, s);
    blas_vary(&t, turn);
    int64_t elements = t.depth * (t.rows + t.columns) + t.rows * t.columns;
    int64_t fitting = smaller(effort_picks(3000, 12000, 60000) / larger(elements, 1), 300) + 2;
    if (s.count == 0)
        t.extent.lengths[0] = turn % 2 == 0 ? fitting : 1 + random_below(t.seed, 0, fitting);
    blas_run(&t);
}

static void squares(int32_t type, int smallest, int largest)
{
    for (int i = 0; i < COUNT_OF(edges); i++) {
        int n = edges[i];
        int turns = n <= 65 ? effort_picks(2, 7, 10) : effort_picks(1, 3, 6);
        int first = turns < 4 ? (i + type) % 6 : 0;
        for (int turn = first; smallest <= n && n <= largest && turn < first + turns; turn++)
            run_turn(BLAS_GEMM, type, (product_shape){n, n, n, 0}, turn);
    }
}

/* Small sizes come more often, since they have more kernels. */
static void rectangles(blas_operation which, int32_t type)
{
    for (int i = 0; i < effort_picks(40, 150, 300); i++) {
        int64_t among = i % 3 == 0 ? COUNT_OF(edges) : (i % 3 == 1 ? 27 : 9);
        int64_t sizes[3];
        for (int axis = 0; axis < 3; axis++)
            sizes[axis] = edges[random_below(type, 3 * i + axis, among)];
        run_turn(which, type, (product_shape){sizes[0], sizes[1], sizes[2], 0}, i % 8);
    }
}

/* Each shape meets each type once on a GPU, and otherwise takes the types in turn. */
static void run_shapes(blas_operation which, const product_shape *shapes, int count)
{
    for (int i = 0; i < count; i += effort_picks(3, 1, 1)) {
        for (int j = 0; j < effort_picks(1, 1, 4); j++)
            run_turn(which, floating_type(i + j), shapes[i], (i + 3 * j) % 7);
    }
}

static void large(void)
{
    static const product_shape shapes[] = {
        {257, 193, 161, 2}, {256, 256, 256, 3},  {513, 300, 411, 1}, {3, 2, 70001, 1},
        {20001, 3, 5, 1},   {4, 20001, 9, 2},    {1, 1, 100003, 2},  {1, 700, 300, 2},
        {700, 1, 300, 2},   {600, 500, 1, 1},    {33, 17, 3001, 3},  {1025, 16, 16, 5},
        {16, 1025, 64, 5},  {1000, 900, 700, 1}, {4201, 30, 70, 1},  {40, 211, 601, 1}};
    run_shapes(BLAS_GEMM, shapes, COUNT_OF(shapes));
    for (int i = 0; i < FLOATING_TYPES; i++) { /* blocks of long, contiguous dot products */
        blas_trial t = blas_plain(BLAS_GEMM, floating_type(i), 5, 7, 2051, 3);
        t.inputs[BLAS_X].transposed = true;
        blas_run(&t);
    }
}

static void large_with_vectors(void)
{
    static const product_shape shapes[] = {{1025, 1, 513, 1}, {3, 1, 100003, 1}, {100003, 1, 3, 1},
                                           {300, 1, 257, 5},  {3, 1, 3, 65537},  {1, 1, 5000, 7},
                                           {41, 1, 2101, 2},  {2101, 1, 41, 2}};
    run_shapes(BLAS_GEMV, shapes, COUNT_OF(shapes));
}

/* Enough that a grid's 65,535 blocks, or the blocks that fill a GPU, each take several. */
static void many_members(void)
{
    static const int sizes[] = {2, 3, 4, 8, 13, 16, 24, 32, 33, 48, 64};
    run_turn(BLAS_GEMM, ANYLA_F32, (product_shape){3, 3, 3, 65537}, 0);
    if (suite.effort == EFFORT_CPU) { /* an output that a processor writes past its caches */
        blas_trial t = blas_plain(BLAS_GEMM, ANYLA_F64, 8, 8, 8, 33001);
        blas_run(&t);
    }
    for (int i = 0; i < COUNT_OF(sizes); i += effort_picks(4, 1, 1)) {
        int n = sizes[i];
        for (int j = 0; j < effort_picks(1, 1, 2); j++) {
            int64_t count = effort_picks(20000, 100000, 4000000) / (n * n) + 1;
            blas_trial t = blas_plain(BLAS_GEMM, floating_type(i + j), n, n, n, count);
            blas_vary(&t, (i + j) % 4);
            t.twice = j == 0 && i % 2 == 0;
            blas_run(&t);
        }
    }
}

/* Host arrays that reach a GPU in many pieces, and mixed with its own. */
static void staged(void)
{
    static const product_shape shapes[] = {
        {401, 333, 290, 1}, {12, 12, 12, 1001}, {300, 280, 310, 2}, {5, 7, 50001, 1}};
    for (int i = 0; i < COUNT_OF(shapes) * effort_picks(1, 1, 4); i++) {
        blas_trial t = shaped(BLAS_GEMM, floating_type(i + i / 4), shapes[i % COUNT_OF(shapes)]);
        blas_vary(&t, i / 2);
        t.residence = i % 3 == 2 ? RESIDENCE_MIXED : RESIDENCE_HOST;
        t.cramped = true;
        blas_run(&t);
    }
}

static void broadcasts(void)
{
    static const extent whole = {3, {2, 5, 3}};
    static const extent parts[] = {{0, {0}}, {1, {3}}, {2, {5, 1}}, {3, {2, 1, 3}}, {3, {2, 5, 3}}};
    static const int sizes[] = {2, 7, 16, 33, 70};
    int pairs = COUNT_OF(parts) * COUNT_OF(parts);
    for (int i = 0; i < pairs * effort_picks(1, 3, 8); i++) {
        int n = sizes[random_below(1, i, COUNT_OF(sizes) - (suite.effort != EFFORT_GPU))];
        blas_trial t = shaped(i % 3 == 2 ? BLAS_GEMV : BLAS_GEMM, floating_type(i),
                              (product_shape){n, n + i % 2, n, 0});
        t.extent = i % pairs == 0 ? (extent){1, {37}} : whole;
        t.inputs[BLAS_X].extent = &parts[i % COUNT_OF(parts)];
        t.inputs[BLAS_Y].extent = &parts[i % pairs / COUNT_OF(parts)];
        blas_vary(&t, i % 7);
        blas_run(&t);
    }
}

/* Without depth, C becomes beta C; without elements, nothing is touched. */
static void empty(void)
{
    static const product_shape shapes[] = {{3, 3, 0, 1}, {3, 3, 0, 50}, {140, 70, 0, 2},
                                           {0, 3, 3, 2}, {3, 0, 3, 2},  {3, 3, 3, 0}};
    for (int i = 0; i < 12 * COUNT_OF(shapes); i++) {
        int turn = i / COUNT_OF(shapes);
        blas_trial t = shaped(turn % 3 == 2 ? BLAS_GEMV : BLAS_GEMM, floating_type(turn),
                              shapes[i % COUNT_OF(shapes)]);
        if (turn > 0)
            blas_vary(&t, turn);
        t.tight = false;
        blas_run(&t);
    }
}

/* A zero scalar hides NaN in its term, on the host and on the device alike. */
static void zero_scalars(void)
{
    static const int sizes[] = {3, 8, 16, 33, 64, 140};
    for (int i = 0; i < 6 * (COUNT_OF(sizes) - effort_picks(1, 0, 0)); i++) {
        int n = sizes[i / 6];
        blas_trial t = blas_plain(BLAS_GEMM, floating_type(i + i / 6), n, n, n, n > 64 ? 1 : 5);
        anyla_memory memory = i % 2 ? ANYLA_MEMORY_DEVICE : ANYLA_MEMORY_HOST;
        t.alpha = (blas_factor){i % 3 == 0 ? 2 : 0, memory};
        t.beta = (blas_factor){i % 3 == 1 ? 2 : 0, memory};
        blas_run(&t);
    }
}

/* They reach their own row or column, even times zero, and no other element. */
static void not_finite(void)
{
    static const int sizes[] = {2, 3, 7, 13, 16, 23, 33, 50};
    for (int i = 0; i < COUNT_OF(sizes) * FLOATING_TYPES; i++) {
        int n = sizes[i / FLOATING_TYPES];
        blas_trial t = blas_plain(BLAS_GEMM, floating_type(i), n, n, n, n > 33 ? 1 : 3);
        t.layout = (layout)(i % 3);
        t.whole_numbers = true;
        blas_problem p;
        blas_create(&p, &t);
        batch_member(&p.of[BLAS_X], p.result.count / 2).values[i % 2 ? 0 : n * n - 1] = NAN;
        batch_member(&p.of[BLAS_Y], p.result.count - 1).values[i % 2 ? n : n - 1] = INFINITY;
        blas_finish(&p);
    }
}

/* The last member, or the last column of each, is past 2^31 elements. */
static void far_apart(void)
{
    static const int sizes[] = {2, 8, 33, 100, 200};
    for (int i = 0; i < 2 * COUNT_OF(sizes); i++) {
        blas_trial t =
            blas_plain(BLAS_GEMM, ANYLA_F32, sizes[i / 2], sizes[i / 2], sizes[i / 2], 3);
        t.spread = i % 2 ? SPREAD_COLUMNS : SPREAD_MEMBERS;
        t.whole_numbers = true;
        blas_run(&t);
    }
    memory_release_all();
}

static void run_type(int32_t type)
{
    static const int classes[][2] = {{1, 8}, {9, 16}, {17, 34}, {35, 65}, {66, 130}};
    const char *name = anyla_type_name(type);
    for (int i = 0; i < COUNT_OF(classes); i++) {
        if (!suite.device_lost &&
            check_begin("gemm/%s/%d-%d", name, classes[i][0], classes[i][1])) {
            squares(type, classes[i][0], classes[i][1]);
            check_end();
        }
    }
    for (blas_operation which = BLAS_GEMM; which <= BLAS_GEMV; which++) {
        if (!suite.device_lost &&
            check_begin("gemm/%s/%s", which == BLAS_GEMM ? "rectangles" : "gemv", name)) {
            rectangles(which, type);
            check_end();
        }
    }
}

void run_products(void)
{
    static const check_case cases[] = {{"gemv/large", large_with_vectors},
                                       {"large", large},
                                       {"many", many_members},
                                       {"staged", staged},
                                       {"broadcast", broadcasts},
                                       {"edge/empty", empty},
                                       {"edge/zero-scalars", zero_scalars},
                                       {"edge/not-finite", not_finite},
                                       {"edge/far-apart", far_apart}};
    for (int i = 0; i < FLOATING_TYPES; i++)
        run_type(floating_type(i));
    for (int i = 0; i < COUNT_OF(cases) && !suite.device_lost; i++) {
        bool too_large = cases[i].run == far_apart && suite.effort == EFFORT_QUICK;
        if (!too_large && check_begin("gemm/%s", cases[i].name)) {
            cases[i].run();
            check_end();
        }
    }
}
