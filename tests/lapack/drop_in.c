/* What Netlib's programs cannot show of the drop-in library: linking to it, and arrays of every
 * kind of memory. The device is ANYLA_DEVICE's. */
#include "../../bindings/lapack/routines.h"
#include "check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

gemm_function dgemm_;
getrf_function dgetrf_;
getrs_function dgetrs_;
getri_function dgetri_;
gesv_function dgesv_;
void xerbla_(const char *name, const int *position, size_t name_length);

enum { N = 37, LD = 41, SIDES = 3, ELEMENTS = LD * N, KINDS = 4 };

static const int n = N, ld = LD, sides = SIDES;
static char complaint[32];

void xerbla_(const char *name, const int *position, size_t name_length)
{
    snprintf(complaint, sizeof complaint, "%.*s %d", (int)name_length, name, *position);
}

static anyla_memory kind_for(int turn)
{
    return (anyla_memory)(ANYLA_MEMORY_HOST + turn % KINDS);
}

static void *place(const void *values, int64_t bytes, anyla_memory kind)
{
    void *block = NULL;
    CHECK_THAT(anyla_allocate(NULL, kind, bytes, &block) == ANYLA_OK &&
                   anyla_copy_bytes(NULL, values, block, bytes) == ANYLA_OK,
               "%s", anyla_error_message());
    return block;
}

static void take_back(void *block, void *values, int64_t bytes)
{
    CHECK_THAT(anyla_copy_bytes(NULL, block, values, bytes) == ANYLA_OK &&
                   anyla_free(NULL, block) == ANYLA_OK,
               "%s", anyla_error_message());
}

/* Whole numbers, with the strong entries off the diagonal so that rows are swapped. */
static void fill(double *a, int seed)
{
    for (int i = 0; i < ELEMENTS; i++)
        a[i] = (i * i + seed * i) % 7 - 3 + (i % LD == (i / LD + 5) % N ? 200 : 0);
}

/* The largest entry of |op(A) X - B| in the first `columns`; a null B is the identity. */
static double residual(bool transposed, const double *a, const double *x, const double *b,
                       int columns)
{
    double largest = 0;
    for (int j = 0; j < columns; j++) {
        for (int i = 0; i < N; i++) {
            double sum = b ? -b[i + j * LD] : -(i == j);
            for (int k = 0; k < N; k++)
                sum += (transposed ? a[k + i * LD] : a[i + k * LD]) * x[k + j * LD];
            largest = isnan(sum) ? INFINITY : fmax(largest, fabs(sum));
        }
    }
    return largest;
}

static bool padding_is_intact(const double *now, const double *before)
{
    for (int i = 0; i < ELEMENTS; i++) {
        if (i % LD >= N && now[i] != before[i])
            return false;
    }
    return true;
}

static void multiplies_in_any_memory(void)
{
    double a[ELEMENTS], b[ELEMENTS], c[ELEMENTS], scalars[] = {1, 0};
    for (int turn = 0; turn < KINDS * KINDS; turn++) {
        fill(a, 1);
        fill(b, 2);
        double *a_there = place(a, sizeof a, kind_for(turn));
        double *b_there = place(b, sizeof b, kind_for(turn / KINDS));
        double *c_there = place(a, sizeof c, kind_for(turn / KINDS));
        double *scalars_there = place(scalars, sizeof scalars, kind_for(turn));
        dgemm_("t", "n", &n, &n, &n, scalars_there, a_there, &ld, b_there, &ld, scalars_there + 1,
               c_there, &ld, 1, 1);
        take_back(c_there, c, sizeof c);
        take_back(a_there, a, sizeof a);
        take_back(b_there, b, sizeof b);
        take_back(scalars_there, scalars, sizeof scalars);
        CHECK_NEAR(residual(true, a, b, c, N), 0, 0);
        CHECK(padding_is_intact(c, a));
    }
}

static void solves_and_inverts_in_any_memory(void)
{
    double a[ELEMENTS], b[ELEMENTS], x[ELEMENTS], work[N] = {0};
    int pivots[N] = {0};
    fill(a, 1);
    fill(b, 2);
    for (int turn = 0; turn < KINDS * KINDS; turn++) {
        int info[4] = {-1, -1, -1, -1};
        double *lu = place(a, sizeof a, kind_for(turn));
        double *x_there = place(b, sizeof b, kind_for(turn));
        double *work_there = place(work, sizeof work, kind_for(turn / KINDS));
        int *pivots_there = place(pivots, sizeof pivots, kind_for(turn / KINDS));
        dgesv_(&n, &sides, lu, &ld, pivots_there, x_there, &ld, &info[0]);
        take_back(x_there, x, sizeof x);
        CHECK_NEAR(residual(false, a, x, b, SIDES), 0, 1e-12);

        take_back(lu, x, sizeof x);
        lu = place(a, sizeof a, kind_for(turn));
        x_there = place(b, sizeof b, kind_for(turn / KINDS));
        dgetrf_(&n, &n, lu, &ld, pivots_there, &info[1]);
        dgetrs_("T", &n, &sides, lu, &ld, pivots_there, x_there, &ld, &info[2], 1);
        take_back(x_there, x, sizeof x);
        CHECK_NEAR(residual(true, a, x, b, SIDES), 0, 1e-12);

        dgetri_(&n, lu, &ld, pivots_there, work_there, &n, &info[3]);
        take_back(lu, x, sizeof x);
        take_back(pivots_there, pivots, sizeof pivots);
        take_back(work_there, work, sizeof work);
        CHECK_NEAR(residual(false, x, a, NULL, N), 0, 1e-14);
        CHECK(padding_is_intact(x, a) && work[0] >= N && pivots[0] == 6);
        CHECK(info[0] == 0 && info[1] == 0 && info[2] == 0 && info[3] == 0);
    }
}

static void a_singular_matrix_leaves_the_rest_alone(void)
{
    const int three = 3, one = 1;
    double a[] = {1, 1, 1, 1, 1, 1, 1, 1, 1}, b[] = {1, 2, 3}, work[3];
    int pivots[3], info = 0;
    double *lu = place(a, sizeof a, ANYLA_MEMORY_DEVICE);
    dgesv_(&three, &one, lu, &three, pivots, b, &three, &info);
    CHECK(info == 2 && b[0] == 1 && b[1] == 2 && b[2] == 3);
    info = 0;
    dgetri_(&three, lu, &three, pivots, work, &three, &info);
    take_back(lu, a, sizeof a);
    CHECK(info == 2 && a[0] == 1 && a[3] == 1 && a[4] == 0);
}

static void answers_a_workspace_query(void)
{
    const int query = -1;
    double a[ELEMENTS] = {7}, length = 0;
    int pivots[N] = {0}, info = -1;
    dgetri_(&n, a, &ld, pivots, &length, &query, &info);
    CHECK(info == 0 && length >= N && a[0] == 7);
}

/* As LAPACK's own factorizations do: the three are blocks of one array. */
static void updates_a_block_from_its_neighbours(void)
{
    const int two = 2, one = 1, three = 3;
    const double alpha = -1, beta = 1;
    double a[] = {0, 1, 2, 3, 10, 20, 4, 30, 40};
    double *there = place(a, sizeof a, ANYLA_MEMORY_DEVICE);
    dgemm_("N", "N", &two, &two, &one, &alpha, there + 1, &three, there + 3, &three, &beta,
           there + 4, &three, 1, 1);
    take_back(there, a, sizeof a);
    CHECK(a[4] == 7 && a[5] == 14 && a[7] == 26 && a[8] == 32);
}

static void bad_arguments_reach_the_programs_xerbla(void)
{
    double a[ELEMENTS] = {7};
    int pivots[N], info = 0;
    dgemm_("X", "N", &n, &n, &n, a, a, &ld, a, &ld, a, a, &ld, 1, 1);
    CHECK_CONTAINS(complaint, "DGEMM  1");
    dgetrf_(&n, &n, a, &sides, pivots, &info);
    CHECK_CONTAINS(complaint, "DGETRF 4");
    CHECK(info == -4 && a[0] == 7);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(multiplies_in_any_memory),
                                       CHECK_CASE(solves_and_inverts_in_any_memory),
                                       CHECK_CASE(a_singular_matrix_leaves_the_rest_alone),
                                       CHECK_CASE(answers_a_workspace_query),
                                       CHECK_CASE(updates_a_block_from_its_neighbours),
                                       CHECK_CASE(bad_arguments_reach_the_programs_xerbla)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
