/* A host program, as MATLAB is, with a BLAS and LAPACK of its own whose integers have 64 bits.
 * anyla must never call them, even at the sizes for which it calls the system's. */
#include "anyla.h"
#include "check.h"

#include <dlfcn.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int foreign_calls;

void dgetrf_(const int64_t *m, const int64_t *n, double *a, const int64_t *lda, int64_t *pivots,
             int64_t *info);

void dgetrf_(const int64_t *m, const int64_t *n, double *a, const int64_t *lda, int64_t *pivots,
             int64_t *info)
{
    (void)m, (void)n, (void)a, (void)lda, (void)pivots, (void)info;
    foreign_calls++;
}

/* The others take no notice of their arguments either. */
#define FOREIGN extern __attribute__((alias("dgetrf_"))) __typeof__(dgetrf_)
FOREIGN dgemm_;
FOREIGN dgemv_;
FOREIGN dgetrs_;
FOREIGN dtrsm_;
FOREIGN cblas_dgemm;
FOREIGN cblas_dgemv;

static void its_names_are_the_global_ones(void)
{
    CHECK(dlsym(RTLD_DEFAULT, "dgetrf_") == (void *)dgetrf_);
    CHECK(dlsym(RTLD_DEFAULT, "dgemm_") == (void *)dgemm_);
}

/* Forms B = A X, and solves for X again. */
static void check_size(int64_t n)
{
    double *a = malloc(3 * (size_t)(n * n) * sizeof *a);
    REQUIRE(a);
    double *x = a + n * n;
    double *b = x + n * n;
    for (int64_t i = 0; i < 2 * n * n; i++)
        a[i] = (double)(i * i % 11 - 5 + (i < n * n && i % (n + 1) == 0 ? 10 * n : 0));
    int32_t info = -1;
    anyla_array a_view = anyla_matrix(a, n, n, ANYLA_COLUMN_MAJOR);
    anyla_array x_view = anyla_matrix(x, n, n, ANYLA_COLUMN_MAJOR);
    anyla_array b_view = anyla_matrix(b, n, n, ANYLA_COLUMN_MAJOR);
    anyla_array x_column = anyla_vector(x, n);
    anyla_array b_column = anyla_vector(b, n);
    anyla_array info_view = anyla_scalar(&info);
    CHECK_EQUAL(anyla_gemm(NULL, NULL, &a_view, &x_view, NULL, &b_view, NULL), ANYLA_OK);
    CHECK_EQUAL(anyla_gemv(NULL, NULL, &a_view, &x_column, NULL, &b_column, NULL), ANYLA_OK);
    CHECK_EQUAL(anyla_solve(NULL, &a_view, &b_view, &b_view, &info_view, NULL), ANYLA_OK);
    int64_t wrong = 0;
    for (int64_t i = 0; i < n * n; i++)
        wrong += !(fabs(b[i] - x[i]) < 1e-12);
    CHECK_EQUAL(wrong, 0);
    CHECK_EQUAL(info, 0);
    free(a);
}

static void they_are_never_called(void)
{
    for (int64_t n = 3; n < 1000; n *= 4)
        check_size(n);
    CHECK_EQUAL(foreign_calls, 0);
    CHECK_THAT(dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_NOLOAD) ||
                   !dlopen("libopenblas.so.0", RTLD_LAZY),
               "no size was large enough for the system's BLAS");
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(its_names_are_the_global_ones),
                                       CHECK_CASE(they_are_never_called)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
