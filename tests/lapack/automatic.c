/* With no device named, the drop-in library takes host arrays to a GPU only where that pays, and
 * gives the call to the next library when the GPU cannot take it. The GPU is the test plugin's. */
#include "../../bindings/lapack/routines.h"
#include "check.h"
#include "test_plugin.h"

#include <math.h>

gemm_function dgemm_;
getri_function dgetri_;
gesv_function dgesv_;

enum { LARGE = 300, SMALL = 10 };

static double a[LARGE * LARGE], x[LARGE * LARGE], b[LARGE * LARGE], lu[LARGE * LARGE];
static int pivots[LARGE];

static bool ran_on_gpu(void)
{
    return anyla_plugin_test_counts().jobs > 0;
}

static bool equals_x(int n, const double *values)
{
    for (int i = 0; i < n * n; i++) {
        if (!(fabs(values[i] - x[i]) < 1e-11))
            return false;
    }
    return true;
}

/* Forms B = A X, and finds X again by a solve and by the inverse. */
static void check_routes(int n, bool on_gpu)
{
    const double one = 1, zero = 0;
    const int work_length = LARGE * LARGE;
    int info = -1;
    for (int i = 0; i < n * n; i++) {
        lu[i] = a[i] = i % 11 - 5 + (i % (n + 1) == 0 ? 10 * n : 0);
        x[i] = i % 7 - 3;
    }
    ran_on_gpu();
    dgemm_("N", "N", &n, &n, &n, &one, a, &n, x, &n, &zero, b, &n, 1, 1);
    CHECK_EQUAL(ran_on_gpu(), on_gpu);
    dgemm_("N", "N", &n, &n, &n, &one, lu, &n, x, &n, &zero, a, &n, 1, 1);
    ran_on_gpu();
    dgesv_(&n, &n, lu, &n, pivots, a, &n, &info);
    CHECK_EQUAL(ran_on_gpu(), on_gpu);
    CHECK(info == 0 && equals_x(n, a));
    dgetri_(&n, lu, &n, pivots, a, &work_length, &info);
    CHECK_EQUAL(ran_on_gpu(), on_gpu);
    dgemm_("N", "N", &n, &n, &n, &one, lu, &n, b, &n, &zero, a, &n, 1, 1);
    CHECK(info == 0 && equals_x(n, a));
}

/* So that no cost of starting is left to repay. */
static void start_gpu(void)
{
    anyla_context *context = NULL;
    anyla_array input = anyla_matrix(a, 2, 2, ANYLA_COLUMN_MAJOR);
    anyla_array output = anyla_matrix(b, 2, 2, ANYLA_COLUMN_MAJOR);
    CHECK_EQUAL(anyla_context_create(&context, "cuda", NULL), ANYLA_OK);
    CHECK_EQUAL(anyla_gemm(context, NULL, &input, &input, NULL, &output, NULL), ANYLA_OK);
    anyla_context_destroy(context);
}

static void a_slow_gpu_gets_nothing(void)
{
    start_gpu();
    anyla_plugin_test_set_flops(1e6);
    check_routes(LARGE, false);
}

static void a_full_gpu_gets_nothing(void)
{
    start_gpu();
    anyla_plugin_test_set_flops(60e12);
    anyla_plugin_test_set_memory(0);
    check_routes(LARGE, false);
    anyla_plugin_test_set_memory((size_t)1 << 30);
}

static void a_fast_gpu_gets_the_large_calls(void)
{
    start_gpu();
    anyla_plugin_test_set_flops(60e12);
    check_routes(SMALL, false);
    check_routes(LARGE, true);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(a_slow_gpu_gets_nothing),
                                       CHECK_CASE(a_full_gpu_gets_nothing),
                                       CHECK_CASE(a_fast_gpu_gets_the_large_calls)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
