/* Wrong products and vector operations are refused by name, and change nothing. */
#include "fixture.h"

#include <complex.h>

static double data[3][12];

static anyla_array matrix(int which, int64_t rows, int64_t columns)
{
    return anyla_matrix(data[which], rows, columns, ANYLA_COLUMN_MAJOR);
}

static void fill_data(void)
{
    for (int i = 0; i < 36; i++)
        data[i / 12][i % 12] = i;
}

static void check_data(void)
{
    for (int i = 0; i < 36; i++)
        CHECK(data[i / 12][i % 12] == i);
}

static anyla_status multiply(anyla_array a, anyla_array b, anyla_array c)
{
    return anyla_gemm(NULL, NULL, &a, &b, NULL, &c, NULL);
}

static void products_of_the_wrong_shape_or_type(void)
{
    fill_data();
    anyla_array a = matrix(0, 2, 3);
    anyla_array b = matrix(1, 3, 2);
    anyla_array c = matrix(2, 2, 2);
    anyla_array x = anyla_vector(data[1], 2);
    anyla_array y = anyla_vector(data[2], 3);
    CHECK_REFUSED(anyla_gemm(NULL, NULL, &a, NULL, NULL, &c, NULL), "anyla_gemm: 'b' is null");
    CHECK_REFUSED(multiply(a, anyla_transposed(b), c),
                  "3 columns, but 'b', of shape (2, 3), has 2 rows");
    CHECK_REFUSED(multiply(a, b, matrix(2, 2, 3)), "'c' has shape (2, 3), but must end in (2, 2)");
    CHECK_REFUSED(multiply(a, x, c), "'b' has rank 1, but needs at least 2");
    CHECK_REFUSED(multiply(anyla_matrices(data[0], 2, 2, 3, ANYLA_ROW_MAJOR), b, c),
                  "each batch axis");
    CHECK_REFUSED(multiply(a, b, anyla_conjugated(c)), "only an input can stand for its conjugate");
    CHECK_REFUSED(multiply(c, matrix(1, 2, 2), c), "the output 'c' overlaps 'a'");
    CHECK_REFUSED(anyla_gemv(NULL, NULL, &a, &x, NULL, &y, NULL), "has 2 elements");
    x.shape[0] = 3;
    CHECK_REFUSED(anyla_gemv(NULL, NULL, &a, &x, NULL, &y, NULL),
                  "'y' has shape (3), but must end in (2)");
    b.type = ANYLA_F32;
    CHECK_REFUSED(multiply(a, b, c), "'b' has type f32, but must be f64, the type of 'a'");
    a.type = ANYLA_I64;
    CHECK_REFUSED(multiply(a, b, c), "'a' has type i64, but must have a floating type");
    check_data();
}

static void vectors_of_the_wrong_shape_or_type(void)
{
    fill_data();
    anyla_array x = anyla_vector(data[0], 4);
    anyla_array y = anyla_vector(data[1], 3);
    anyla_array shifted = anyla_vector(data[0] + 1, 4);
    anyla_array result = anyla_scalar(data[2]);
    CHECK_REFUSED(anyla_add(NULL, &x, &y, &x, NULL), "'y', of shape (3), does not match 'z'");
    CHECK_REFUSED(anyla_copy(NULL, &x, &shifted, NULL),
                  "overlaps 'x'; give it memory of its own, or work in place");
    CHECK_REFUSED(anyla_dot(NULL, &x, &y, &result, NULL), "their last axes must have one length");
    CHECK_REFUSED(anyla_norm(NULL, &result, &x, NULL), "'x' has rank 0, but needs at least 1");
    result.data = data[0];
    CHECK_REFUSED(anyla_dot(NULL, &x, &x, &result, NULL), "the output 'result' overlaps 'x'");
    x.type = result.type = ANYLA_C128;
    CHECK_REFUSED(anyla_norm(NULL, &x, &result, NULL), "must be f64, the real type of 'x'");
    check_data();
}

static void wrong_scalars(void)
{
    fill_data();
    anyla_array x = anyla_vector(data[0], 4);
    anyla_array inside = anyla_scalar(data[0] + 2);
    float *on_device = memory_of(NULL, ANYLA_MEMORY_DEVICE, 16);
    anyla_array single = anyla_scalar(on_device);
    CHECK_REFUSED(anyla_scale(NULL, NULL, &x, &x, NULL), "'alpha' is null; pass anyla_constant");
    CHECK_REFUSED(anyla_scale(NULL, &x, &x, &x, NULL),
                  "'alpha' has shape (4), but must be one element");
    CHECK_REFUSED(anyla_scale(NULL, &inside, &x, &x, NULL), "the output 'z' overlaps 'alpha'");
    CHECK_REFUSED(anyla_fill(NULL, anyla_constant(I), &x, NULL), "'value' has an imaginary part");
    CHECK_REFUSED(anyla_fill(NULL, &single, &x, NULL), "must have the type of the arrays, f64");
    single.type = x.type = ANYLA_C64;
    single = anyla_conjugated(single);
    CHECK_REFUSED(anyla_fill(NULL, &single, &x, NULL), "'value' has the flag ANYLA_CONJUGATE");
    check_data();
    CHECK_OK(anyla_free(NULL, on_device));
}

static void a_host_scalar_may_have_any_type(void)
{
    float _Complex z = 0;
    const int32_t whole = -3;
    const double _Complex number = 1 + 2 * I;
    anyla_array z_view = anyla_scalar(&z);
    anyla_array values[] = {anyla_vector(&whole, 1), anyla_conjugated(anyla_scalar(&number))};
    CHECK_OK(anyla_fill(NULL, &values[0], &z_view, NULL));
    CHECK_OK(anyla_scale(NULL, &values[1], &z_view, &z_view, NULL));
    CHECK(z == -3 + 6 * I);
}

static void memory_of_another_gpu(void)
{
    anyla_context *first = context_for("cuda:0");
    anyla_context *second = context_for("cuda:1");
    double *elsewhere = memory_of(second, ANYLA_MEMORY_DEVICE, sizeof(double));
    anyla_array foreign = anyla_scalar(elsewhere);
    anyla_array x = anyla_vector(data[0], 4);
    fill_data();
    CHECK_REFUSED(anyla_add(first, &x, &foreign, &x, NULL), "'y' is memory of another GPU, cuda:1");
    CHECK_REFUSED(anyla_scale(first, &foreign, &x, &x, NULL), "'alpha' is memory of another GPU");
    check_data();
    CHECK_OK(anyla_scale(first, anyla_constant(2), &x, &x, NULL));
    CHECK(data[0][3] == 6);
    CHECK_OK(anyla_free(second, elsewhere));
    anyla_context_destroy(first);
    anyla_context_destroy(second);
}

static void implicit_copies_can_be_forbidden(void)
{
    anyla_context *context = context_with("cuda:0", "implicit_copies", "forbid");
    anyla_options *allowing = options_with("implicit_copies", "allow");
    double *on_device = memory_of(context, ANYLA_MEMORY_DEVICE, 4 * sizeof(double));
    anyla_array there = anyla_matrix(on_device, 2, 2, ANYLA_COLUMN_MAJOR);
    anyla_array here = matrix(0, 2, 2);
    anyla_array result = anyla_scalar(data[1]);
    fill_data();
    CHECK_OK(anyla_copy(context, &here, &there, NULL));
    CHECK_OK(anyla_scale(context, anyla_constant(2), &there, &there, NULL));
    CHECK_REFUSED(anyla_add(context, &there, &here, &there, NULL),
                  "'y' is host memory, and the option \"implicit_copies\" forbids");
    CHECK_REFUSED(anyla_determinant(context, &there, &result, NULL),
                  "'determinant' is host memory");
    check_data();
    CHECK_OK(anyla_determinant(context, &there, &result, allowing));
    CHECK_OK(anyla_copy_bytes(context, on_device, data[2], 4 * sizeof(double)));
    CHECK(data[1][0] == -8 && data[2][3] == 6);
    CHECK_OK(anyla_free(context, on_device));
    anyla_options_destroy(allowing);
    anyla_context_destroy(context);
}

static void work_on_the_cpu_can_be_forbidden(void)
{
    anyla_context *context = context_with("auto", "cpu_work", "forbid");
    double *on_device = memory_of(context, ANYLA_MEMORY_DEVICE, sizeof(double));
    anyla_array there = anyla_scalar(on_device);
    anyla_array here = anyla_scalar(data[0]);
    fill_data();
    CHECK_FAILS(anyla_fill(context, anyla_constant(5), &here, NULL), ANYLA_ERROR_UNAVAILABLE,
                "the option \"cpu_work\" forbids");
    check_data();
    CHECK_OK(anyla_fill(context, anyla_constant(5), &there, NULL));
    CHECK_OK(anyla_add(context, &there, &there, &here, NULL));
    CHECK(data[0][0] == 10);
    CHECK_OK(anyla_free(context, on_device));
    anyla_context_destroy(context);
}

static void blocks_of_one_array_do_not_overlap(void)
{
    double a[3][3] = {{2, 3, 4}, {5, 1, 1}, {6, 1, 1}};
    const int64_t strides[] = {1, 3};
    anyla_array column = anyla_strided(&a[0][1], 2, ((int64_t[]){2, 1}), strides);
    anyla_array row = anyla_strided(&a[1][0], 2, ((int64_t[]){1, 2}), strides);
    anyla_array rest = anyla_strided(&a[1][1], 2, ((int64_t[]){2, 2}), strides);
    CHECK_OK(anyla_gemm(NULL, anyla_constant(-1), &column, &row, anyla_constant(1), &rest, NULL));
    CHECK(a[1][1] == -14 && a[1][2] == -19 && a[2][1] == -17 && a[2][2] == -23);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(products_of_the_wrong_shape_or_type),
                                       CHECK_CASE(vectors_of_the_wrong_shape_or_type),
                                       CHECK_CASE(wrong_scalars),
                                       CHECK_CASE(a_host_scalar_may_have_any_type),
                                       CHECK_CASE(memory_of_another_gpu),
                                       CHECK_CASE(blocks_of_one_array_do_not_overlap),
                                       CHECK_CASE(work_on_the_cpu_can_be_forbidden),
                                       CHECK_CASE(implicit_copies_can_be_forbidden)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
