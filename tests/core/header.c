/* Compiled as strict C, and by header.cpp as C++. */
#include "anyla.h"

#include "check.h"

#include <stddef.h>

#ifdef __cplusplus
typedef std::complex<float> single_complex;
typedef std::complex<double> double_complex;
#else
typedef float _Complex single_complex;
typedef double _Complex double_complex;
#endif

#define CHECK_ELEMENT(element, code)                                                               \
    do {                                                                                           \
        element values[2];                                                                         \
        const element *constants = values;                                                         \
        CHECK(anyla_vector(values, 2).type == (code) && anyla_scalar(constants).type == (code));   \
        CHECK_EQUAL(anyla_vector(values, 2).flags, 0);                                             \
        CHECK_EQUAL(anyla_scalar(constants).flags, ANYLA_READ_ONLY);                               \
    } while (0)

static void a_pointer_gives_its_type(void)
{
    CHECK_ELEMENT(float, ANYLA_F32);
    CHECK_ELEMENT(double, ANYLA_F64);
    CHECK_ELEMENT(single_complex, ANYLA_C64);
    CHECK_ELEMENT(double_complex, ANYLA_C128);
    CHECK_ELEMENT(int32_t, ANYLA_I32);
    CHECK_ELEMENT(int64_t, ANYLA_I64);
}

static bool has_strides(anyla_array view, int64_t member, int64_t row, int64_t column)
{
    return view.strides[0] == member && view.strides[1] == row && view.strides[2] == column;
}

static void an_order_gives_its_strides(void)
{
    float data[30];
    float *cursor = data;
    const int64_t shape[] = {5, 2, 3};
    CHECK(has_strides(anyla_matrices(data, 5, 2, 3, ANYLA_COLUMN_MAJOR), 6, 1, 2));
    CHECK(has_strides(anyla_matrices(data, 5, 2, 3, ANYLA_ROW_MAJOR), 6, 3, 1));
    CHECK(has_strides(anyla_matrices(data, 5, 2, 3, ANYLA_INTERLEAVED), 1, 5, 10));
    CHECK(has_strides(anyla_strided(cursor++, 3, shape, NULL), 6, 3, 1));
    CHECK(cursor == data + 1);
}

static void a_table_gives_its_type(void)
{
    double *table[1] = {NULL};
    const float *const constants[1] = {NULL};
    const int32_t sizes[1] = {0};
    anyla_list uniform = anyla_pointers(table, 1, 2, 3, 4, ANYLA_ROW_MAJOR);
    anyla_list mixed = anyla_mixed(constants, 1, sizes, NULL, ANYLA_COLUMN_MAJOR);
    CHECK(uniform.type == ANYLA_F64 && uniform.flags == 0 && uniform.leading == 4);
    CHECK(mixed.type == ANYLA_F32 && mixed.flags == ANYLA_READ_ONLY && mixed.columns == 1);
}

static void a_constant_is_a_scalar(void)
{
    float x[] = {1, 2};
    anyla_array view = anyla_vector(x, 2);
    CHECK_EQUAL(
        anyla_axpby(NULL, anyla_constant(2), &view, anyla_constant(0.5), &view, &view, NULL),
        ANYLA_OK);
    CHECK(x[0] == 2.5F && x[1] == 5);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {
        CHECK_CASE(a_pointer_gives_its_type), CHECK_CASE(an_order_gives_its_strides),
        CHECK_CASE(a_table_gives_its_type), CHECK_CASE(a_constant_is_a_scalar)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
