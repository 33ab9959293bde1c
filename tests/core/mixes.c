/* Operands in every mix of memory, whole and in pieces, on the device that is named. */
#include "exercise.h"
#include "problem.h"

#include <stdio.h>
#include <string.h>

static const char *device;

static void every_operation_on_every_mix(void)
{
    anyla_context *context = context_for(device);
    for (unsigned variant = 0; variant < EXERCISES * PLACES * PLACES * PLACES; variant++) {
        exercise from = {(int)(variant % EXERCISES), 0, 2, 3, 4, 5, .places = {HEAP}};
        for (unsigned i = 0, mix = variant / EXERCISES; i < 3; i++, mix /= PLACES)
            from.places[i] = (place)(mix % PLACES);
        exercise_try(context, exercise_varied(from, variant), NULL);
    }
    anyla_context_destroy(context);
}

static void any_length_may_be_zero_or_one(void)
{
    anyla_context *context = context_for(device);
    for (unsigned variant = 0; variant < EXERCISES * 81 * 2; variant++) {
        unsigned lengths = variant / EXERCISES;
        place where = lengths / 81 ? HEAP : DEVICE;
        exercise from = {(int)(variant % EXERCISES),
                         0,
                         lengths % 3,
                         lengths / 3 % 3,
                         lengths / 9 % 3,
                         lengths / 27 % 3,
                         .places = {where, where, where}};
        exercise_try(context, exercise_varied(from, variant), NULL);
    }
    anyla_context_destroy(context);
}

static const char *const cramping[] = {"workspace_bytes=6000,pinned_bytes=1000",
                                       "piece_bytes=2000,chunk_bytes=300,copy_threads=3",
                                       "workspace_bytes=30000,piece_bytes=5000"};

static void products_and_vectors_in_pieces(void)
{
    for (int i = 0; i < COUNT_OF(cramping); i++) {
        anyla_context *context = context_given(device, cramping[i]);
        exercise_in_pieces(context, 28);
        anyla_context_destroy(context);
    }
}

static void dense_operations_in_pieces(void)
{
    for (int i = 0; i < COUNT_OF(cramping); i++) {
        anyla_context *context = context_given(device, cramping[i]);
        for (unsigned variant = 0; variant < 6 * OPERATIONS; variant++)
            problem_try(context, recipe_varied(variant, 29, 6), variant % 5 == 0);
        anyla_context_destroy(context);
    }
}

/* Enough for the usual options to use threads, full chunks, every slot and direct copies. */
static void large_arrays(void)
{
    anyla_context *context = context_for(device);
    for (place where = HEAP; where <= PINNED; where++) {
        exercise product = {GEMM,
                            0,
                            1,
                            1500,
                            1700,
                            150,
                            .places = {where, where, where},
                            .layouts = {PADDED, ROWS, where == HEAP ? COLUMNS : PADDED}};
        exercise_try(context, product, NULL);
        exercise sum = {DOT, 0, 1, 1, 1, 1200001, .places = {where, where, DEVICE}};
        exercise_try(context, sum, NULL);
        recipe factoring = recipe_in(ANYLA_MEMORY_HOST + where, LU_FACTOR, 20011, 8);
        factoring.in_place = true;
        problem_try(context, factoring, false);
    }
    anyla_context_destroy(context);
}

static void many_batch_axes_and_a_shared_matrix(void)
{
    enum { N = 64 };
    static float a[2][N][N];
    static float x[3][5][N];
    static float y[5][2][3][N];
    for (int i = 0; i < 2 * N * N; i++)
        a[i / N / N][i / N % N][i % N] = (float)(i % 5);
    for (int i = 0; i < 15 * N; i++)
        x[i / N / 5][i / N % 5][i % N] = (float)(i % 7);
    anyla_array a_view = anyla_strided(a[0][0], 5, ((int64_t[]){2, 1, 1, N, N}), NULL);
    anyla_array x_view = anyla_strided(x[0][0], 3, ((int64_t[]){3, 5, N}), NULL);
    anyla_array y_view =
        anyla_strided(y[0][0][0], 4, ((int64_t[]){2, 3, 5, N}), ((int64_t[]){3 * N, N, 6 * N, 1}));
    anyla_context *context = context_for(device);
    CHECK_OK(anyla_gemv(context, NULL, &a_view, &x_view, NULL, &y_view, NULL));
    for (int member = 0; member < 30; member++) {
        int which = member / 15;
        for (int i = 0; i < N; i++) {
            float sum = 0;
            for (int k = 0; k < N; k++)
                sum += a[which][i][k] * x[member / 5 % 3][member % 5][k];
            CHECK(y[member % 5][which][member / 5 % 3][i] == sum);
        }
    }
    anyla_context_destroy(context);
}

static void integers_are_copied_bit_for_bit(void)
{
    /* As floating-point numbers, some would be signalling NaNs and subnormal. */
    const int64_t sent[2][2] = {{1, INT64_C(0x7ff0000000000001)},
                                {-1, INT64_C(0x7f8000017f800001)}};
    anyla_context *context = context_for(device);
    void *middle = memory_of(context, ANYLA_MEMORY_DEVICE, sizeof sent);
    for (int32_t type = ANYLA_I32; type <= ANYLA_I64; type++) {
        int64_t received[2][2] = {{0}};
        int64_t columns = 16 / anyla_type_size(type);
        anyla_array stops[] = {anyla_array_matrix(sent, type, 2, columns, ANYLA_ROW_MAJOR),
                               anyla_array_matrix(middle, type, 2, columns, ANYLA_COLUMN_MAJOR),
                               anyla_array_matrix(received, type, 2, columns, ANYLA_ROW_MAJOR)};
        CHECK_OK(anyla_copy(context, &stops[0], &stops[1], NULL));
        CHECK_OK(anyla_copy(context, &stops[1], &stops[2], NULL));
        CHECK(memcmp(sent, received, sizeof sent) == 0);
    }
    CHECK_OK(anyla_free(context, middle));
    anyla_context_destroy(context);
}

static void a_norm_in_pieces_stays_in_range(void)
{
    enum { LENGTH = 2500 };
    static double x[LENGTH];
    static const double sizes[] = {1e300, 1e-300};
    anyla_context *context = context_given(device, "piece_bytes=2000");
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        double norm = 0;
        anyla_array x_view = anyla_vector(x, LENGTH);
        anyla_array norm_view = anyla_scalar(&norm);
        CHECK_OK(anyla_fill(context, anyla_constant(sizes[i]), &x_view, NULL));
        CHECK_OK(anyla_norm(context, &x_view, &norm_view, NULL));
        CHECK_NEAR(norm / sizes[i], 50, 1e-12);
    }
    anyla_context_destroy(context);
}

static void check_sum_works(anyla_context *context)
{
    static const float a[] = {1, 1, 1, 1};
    const float b[] = {0, 1, 2, 3};
    float c[4] = {0};
    anyla_array views[] = {anyla_vector(a, 4), anyla_vector(b, 4), anyla_vector(c, 4)};
    CHECK_OK(anyla_add(context, &views[0], &views[1], &views[2], NULL));
    CHECK(c[0] == 1 && c[1] == 2 && c[2] == 3 && c[3] == 4);
}

static void wrong_memory_is_refused_and_the_next_call_works(void)
{
    anyla_context *context = context_for(device);
    float on_stack[4] = {0};
    float result[4] = {7, 7, 7, 7};
    float *on_device = memory_of(context, ANYLA_MEMORY_DEVICE, 3 * sizeof(float));
    anyla_array good = anyla_vector(on_stack, 4);
    anyla_array z = anyla_vector(result, 4);
    anyla_array claimed = good;
    claimed.memory = ANYLA_MEMORY_DEVICE;
    CHECK_REFUSED(anyla_add(context, &claimed, &good, &z, NULL), "'x' is claimed to be device");
    check_sum_works(context);
    anyla_array null = anyla_vector((float *)NULL, 4);
    CHECK_REFUSED(anyla_add(context, &good, &null, &z, NULL), "the data pointer of 'y' is null");
    check_sum_works(context);
    if (strcmp(device, "cpu") != 0) {
        anyla_array too_short = anyla_vector(on_device, 4);
        CHECK_REFUSED(anyla_add(context, &good, &too_short, &z, NULL),
                      "'y' overruns its device allocation of 12 bytes, which is too short");
        check_sum_works(context);
    }
    CHECK(result[0] == 7 && result[3] == 7);
    CHECK_OK(anyla_free(context, on_device));
    anyla_context_destroy(context);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(every_operation_on_every_mix),
                                       CHECK_CASE(any_length_may_be_zero_or_one),
                                       CHECK_CASE(products_and_vectors_in_pieces),
                                       CHECK_CASE(dense_operations_in_pieces),
                                       CHECK_CASE(large_arrays),
                                       CHECK_CASE(many_batch_axes_and_a_shared_matrix),
                                       CHECK_CASE(integers_are_copied_bit_for_bit),
                                       CHECK_CASE(a_norm_in_pieces_stays_in_range),
                                       CHECK_CASE(wrong_memory_is_refused_and_the_next_call_works)};
    if (argc < 2) {
        fprintf(stderr, "usage: %s DEVICE [--filter TEXT]\n", argv[0]);
        return 2;
    }
    device = argv[1];
    return check_main(argc - 1, argv + 1, cases, COUNT_OF(cases));
}
