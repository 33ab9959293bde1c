/* The functions' contracts: views, types, triplets, the text written, and what a refusal keeps. */
#include "scratch.h"

#include <complex.h>
#include <signal.h>
#include <sys/resource.h>

static void gives_triplets(void)
{
    anyla_market *matrix;
    scratch_with(BANNER "coordinate integer skew-symmetric\n3 3 2\n2 2 0\n3 1 9007199254740993\n");
    REQUIRE(SUCCEEDS(anyla_market_read(&matrix, scratch, ANYLA_I64)));
    int32_t rows[3] = {7, 7, 7};
    int64_t columns[3], values[3];
    anyla_array i = anyla_vector(rows, 3), j = anyla_vector(columns, 3);
    anyla_array v = anyla_strided(values + 2, 1, (int64_t[]){3}, (int64_t[]){-1});
    anyla_array two = anyla_vector(rows, 2), real = anyla_array_vector(values, ANYLA_F64, 3);
    REFUSES(anyla_market_get_triplets(matrix, 2, &i, &j, &v), "'base' is 2");
    REFUSES(anyla_market_get_triplets(matrix, 0, &i, &j, &j), "overlaps");
    REFUSES(anyla_market_get_triplets(matrix, 0, &two, &j, &v), "one length");
    REFUSES(anyla_market_get_triplets(matrix, 0, &i, &j, &real), "was read as i64");
    REFUSES(anyla_market_get_triplets(matrix, 0, NULL, &j, &v), "'row_indices' is null");
    REFUSES(anyla_market_get_dense(matrix, &j), "the matrix is 3 x 3");
    REFUSES(anyla_market_get_integer(matrix, "nnz", values), "\"entries\"");
    CHECK_EQUAL(rows[0], 7);

    SUCCEEDS(anyla_market_get_triplets(matrix, 1, &i, &j, &v));
    CHECK(memcmp(rows, (int32_t[]){2, 3, 1}, sizeof rows) == 0);
    CHECK(memcmp(columns, (int64_t[]){2, 1, 3}, sizeof columns) == 0);
    CHECK(memcmp(values, (int64_t[]){-9007199254740993, 9007199254740993, 0}, sizeof values) == 0);
    const char *symmetry = NULL;
    SUCCEEDS(anyla_market_get_string(matrix, "symmetry", &symmetry));
    CHECK_CONTAINS(symmetry, "skew-symmetric");
    CHECK_EQUAL(fact(matrix, "stored_entries"), 2);
    anyla_market_destroy(matrix);
    REFUSES(anyla_market_read(&matrix, scratch, ANYLA_I32),
            "line 4: 9007199254740993 is too large");
}

static void keeps_wide_indices(void)
{
    anyla_market *matrix;
    scratch_with(BANNER "coordinate pattern general\n2 5000000000 1\n2 4999999999\n");
    REQUIRE(SUCCEEDS(anyla_market_read(&matrix, scratch, 0)));
    int32_t narrow = 0;
    int64_t wide = 0;
    anyla_array i = anyla_vector(&narrow, 1), j = anyla_vector(&wide, 1);
    REFUSES(anyla_market_get_triplets(matrix, 0, &j, &i, NULL), "use i64");
    if (SUCCEEDS(anyla_market_get_triplets(matrix, 0, &i, &j, NULL)))
        CHECK(narrow == 1 && wide == 4999999998);
    anyla_market_destroy(matrix);
    SUCCEEDS(anyla_market_write_triplets(scratch, 2, 5000000000, 0, &i, &j, NULL, NULL));
    scratch_holds(BANNER "coordinate pattern general\n2 5000000000 1\n2 4999999999\n");
}

static void refuses_a_type_that_loses_something(void)
{
    anyla_market *matrix;
    scratch_with(BANNER "array complex general\n1 1\n1e39 0\n");
    REFUSES(anyla_market_read(&matrix, scratch, ANYLA_F64), "imaginary parts");
    REFUSES(anyla_market_read(&matrix, scratch, ANYLA_C64), "too large for the type c64");
    scratch_with(BANNER "coordinate integer general\n1 1 2\n1 1 2147483647\n1 1 1\n");
    REQUIRE(SUCCEEDS(anyla_market_read(&matrix, scratch, ANYLA_I32)));
    int32_t sum = 7;
    anyla_array a = anyla_vector(&sum, 1);
    REFUSES(anyla_market_get_dense(matrix, &a), "row 1, column 1 overflows i32");
    CHECK_EQUAL(sum, 7);
    anyla_market_destroy(matrix);
}

static void writes_each_symmetry(void)
{
    float complex z[] = {1, 2 - 0.1F * I, 2 + 0.1F * I, 3};
    anyla_array a = anyla_conjugated(anyla_matrix(z, 2, 2, ANYLA_ROW_MAJOR));
    SUCCEEDS(anyla_market_write_dense(scratch, &a, "hermitian"));
    REFUSES(anyla_market_write_dense(scratch, &a, "symmetric"), "not exactly symmetric at (1, 0)");
    REFUSES(anyla_market_write_dense(scratch, &a, "upper"), "'symmetry' is \"upper\"");
    scratch_holds(BANNER "array complex hermitian\n2 2\n1 0\n2 -0.1\n3 0\n");

    a = anyla_matrix(((int32_t[]){0, 4, -4, 0}), 2, 2, ANYLA_COLUMN_MAJOR);
    SUCCEEDS(anyla_market_write_dense(scratch, &a, "skew-symmetric"));
    scratch_holds(BANNER "array integer skew-symmetric\n2 2\n4\n");

    anyla_array i = anyla_vector(((int32_t[]){1, 2}), 2), j = anyla_vector(((int64_t[]){1, 1}), 2);
    anyla_array v = anyla_vector(((double[]){0.5, 1e300}), 2);
    SUCCEEDS(anyla_market_write_triplets(scratch, 2, 2, 1, &i, &j, &v, "symmetric"));
    REFUSES(anyla_market_write_triplets(scratch, 2, 2, 0, &i, &j, &v, NULL), "row_indices[1] is 2");
    REFUSES(anyla_market_write_triplets(scratch, 2, 2, 1, &j, &i, &v, "symmetric"), "above");
    REFUSES(anyla_market_write_triplets(scratch, 2, 2, 1, &i, &j, &v, "skew-symmetric"), "zero");
    scratch_holds(BANNER "coordinate real symmetric\n2 2 2\n1 1 0.5\n2 1 1e+300\n");
}

static void keeps_the_old_file_when_a_write_fails(void)
{
    anyla_array a = anyla_strided(&(double){0.25}, 1, (int64_t[]){100000}, (int64_t[]){0});
    struct rlimit usual;
    REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    scratch_with("old");
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, usual.rlim_max});
    anyla_status status = anyla_market_write_dense(scratch, &a, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    CHECK_EQUAL(status, ANYLA_ERROR_FILE);
    scratch_holds("old");
    REFUSES(anyla_market_write_dense("no/such/folder.mtx", &a, NULL), "No such file");
    REFUSES(anyla_market_write_dense(NULL, &a, NULL), "'path' is null");
}

static void refuses_device_memory(void)
{
    anyla_context *context;
    void *data = NULL;
    REQUIRE(SUCCEEDS(anyla_context_create(&context, "cuda:0", NULL)));
    SUCCEEDS(anyla_allocate(context, ANYLA_MEMORY_DEVICE, 8, &data));
    anyla_array a = anyla_array_vector(data, ANYLA_F64, 1);
    REFUSES(anyla_market_write_dense(scratch, &a, NULL), "device memory");
    anyla_free(context, data);
    anyla_context_destroy(context);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(gives_triplets),
                                       CHECK_CASE(keeps_wide_indices),
                                       CHECK_CASE(refuses_a_type_that_loses_something),
                                       CHECK_CASE(writes_each_symmetry),
                                       CHECK_CASE(keeps_the_old_file_when_a_write_fails),
                                       CHECK_CASE(refuses_device_memory)};
    return scratch_main(argc, argv, cases, COUNT_OF(cases));
}
