/* Options, contexts, and the calls on memory and on the installation. */
#include "fixture.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void wrong_options_are_refused_and_change_nothing(void)
{
    anyla_options *options = options_with("threads", "3");
    CHECK_REFUSED(anyla_options_create(NULL), "'options' is null");
    CHECK_REFUSED(anyla_options_set_integer(NULL, "threads", 1), "'options' is null");
    CHECK_REFUSED(anyla_options_set_integer(options, NULL, 1), "'key' is null");
    CHECK_REFUSED(anyla_options_set_integer(options, "cores", 1),
                  "unknown option \"cores\"; the options are \"threads\", \"workspace_bytes\"");
    CHECK_REFUSED(anyla_options_set_integer(options, "Max-Iter", 1),
                  "did you mean \"max_iterations\"?");
    CHECK_REFUSED(anyla_options_set_integer(options, "threads", -1), "give 0 to 4096");
    CHECK_REFUSED(anyla_options_set_integer(options, "pinned_bytes", 255), "out of range");
    CHECK_REFUSED(anyla_options_set_integer(options, "pivoting", 1), "is not a number");
    CHECK_REFUSED(anyla_options_set_string(options, "pivoting", "full"),
                  "give one of \"partial\", \"none\"");
    CHECK_REFUSED(anyla_options_set_string(options, "threads", NULL), "'value' is null");
    static const char *const not_integers[] = {"",    " 2",  "2 ",
                                               "2.0", "two", "99999999999999999999"};
    for (int i = 0; i < COUNT_OF(not_integers); i++)
        CHECK_REFUSED(anyla_options_set_string(options, "threads", not_integers[i]),
                      "give an integer");
    anyla_context *context = NULL;
    CHECK_OK(anyla_context_create(&context, "cpu", options));
    anyla_options_destroy(options);
    CHECK_EQUAL(integer_fact(context, "threads"), 3);
    anyla_context_destroy(context);
}

/* The guess for 1 x = 1 leaves a residual of 0.5, which "atol" accepts or does not. */
static bool accepts_a_half(const anyla_options *options)
{
    int32_t index = 0;
    double one = 1;
    double x = 0.5;
    anyla_entries a = anyla_triplets(1, 1, 1, &index, &index, &one, 0);
    anyla_array b_view = anyla_vector(&one, 1);
    anyla_array x_view = anyla_vector(&x, 1);
    anyla_reason reason = 0;
    CHECK_OK(anyla_sparse_solve(NULL, &a, &b_view, &x_view, &x_view, &reason, NULL, options));
    return x == 0.5;
}

/* ANYLA_TEST_LOCALE names a locale with a decimal comma. */
static void real_options_in_any_locale(void)
{
    if (getenv("ANYLA_TEST_LOCALE"))
        CHECK(setlocale(LC_ALL, getenv("ANYLA_TEST_LOCALE")) != NULL);
    anyla_options *options = options_with("atol", "0.51");
    static const char *const not_reals[] = {"", " 1", "0,25", "1e-3x", "small"};
    for (int i = 0; i < COUNT_OF(not_reals); i++)
        CHECK_REFUSED(anyla_options_set_string(options, "atol", not_reals[i]), "give a number");
    CHECK_REFUSED(anyla_options_set_string(options, "atol", "1e999"), "give a finite number");
    CHECK_REFUSED(anyla_options_set_real(options, "atol", NAN), "give a finite number");
    CHECK_REFUSED(anyla_options_set_integer(options, "atol", -1), "not negative");
    CHECK_REFUSED(anyla_options_set_real(options, "restart", 2.5), "give an integer from 1");
    CHECK_REFUSED(anyla_options_set_real(options, "restart", 1e300), "give an integer from 1");
    CHECK_REFUSED(anyla_options_set_real(options, "method", 1), "is not a number");
    CHECK_OK(anyla_options_set_real(options, "restart", 20));
    CHECK(accepts_a_half(options));
    CHECK_OK(anyla_options_set_string(options, "atol", "4.9e-1"));
    CHECK(!accepts_a_half(options));
    CHECK_OK(anyla_options_set_integer(options, "atol", 1));
    CHECK(accepts_a_half(options));
    CHECK_OK(anyla_options_set_real(options, "atol", 0.25));
    CHECK(!accepts_a_half(options));
    anyla_options_destroy(options);
}

static int32_t first_pivot(anyla_context *context, const char *key, const char *value)
{
    double a[] = {1, 2, 3, 4};
    int32_t pivots[2] = {0};
    int32_t info = 0;
    anyla_array a_view = anyla_matrix(a, 2, 2, ANYLA_ROW_MAJOR);
    anyla_array pivots_view = anyla_vector(pivots, 2);
    anyla_array info_view = anyla_scalar(&info);
    anyla_options *options = key ? options_with(key, value) : NULL;
    CHECK_OK(anyla_lu_factor(context, &a_view, &a_view, &pivots_view, &info_view, options));
    anyla_options_destroy(options);
    return pivots[0];
}

static void a_call_overrides_only_the_options_it_gives(void)
{
    anyla_context *context = context_with("cpu", "pivoting", "none");
    CHECK_EQUAL(first_pivot(NULL, NULL, NULL), 2);
    CHECK_EQUAL(first_pivot(context, "pivoting", "partial"), 2);
    CHECK_EQUAL(first_pivot(context, "threads", "1"), 1);
    CHECK_EQUAL(first_pivot(context, NULL, NULL), 1);
    anyla_context_destroy(context);
}

static void options_from_the_environment(void)
{
    setenv("ANYLA_OPTIONS", "pivoting=none,threads=5", 1);
    anyla_context *context = context_with("cpu", "threads", "3");
    CHECK_EQUAL(first_pivot(context, NULL, NULL), 1);
    CHECK_EQUAL(integer_fact(context, "threads"), 3);
    anyla_context_destroy(context);
    setenv("ANYLA_OPTIONS", "threads=2,pivoting", 1);
    CHECK_REFUSED(anyla_context_create(&context, "cpu", NULL),
                  "\"pivoting\" has no value; write key=value (in ANYLA_OPTIONS)");
    setenv("ANYLA_OPTIONS", "thread=2", 1);
    CHECK_REFUSED(anyla_context_create(&context, "cpu", NULL), "unknown option \"thread\"");
    unsetenv("ANYLA_OPTIONS");
}

static void device_names(void)
{
    anyla_context *context = NULL;
    static const char *const unknown[] = {
        "", "gpu", "CPU", "cuda:", "cuda:-1", "cuda:0x", "cuda:9999999999", "cuda:0,", "cuda:0,,1"};
    for (int i = 0; i < COUNT_OF(unknown); i++)
        CHECK_REFUSED(anyla_context_create(&context, unknown[i], NULL), "unknown device");
    CHECK_FAILS(anyla_context_create(&context, "cuda:2", NULL), ANYLA_ERROR_UNAVAILABLE,
                "there is no GPU cuda:2; this process sees 2");
    CHECK_FAILS(anyla_context_create(&context, "cuda:0,2", NULL), ANYLA_ERROR_UNAVAILABLE,
                "there is no GPU cuda:2");
    CHECK_REFUSED(anyla_context_create(NULL, "cpu", NULL), "'context' is null");
    setenv("ANYLA_DEVICE", "tpu", 1);
    CHECK_REFUSED(anyla_context_create(&context, NULL, NULL), "\"tpu\" in ANYLA_DEVICE");
    CHECK(!context);
    setenv("ANYLA_DEVICE", "cuda:1", 1);
    context = context_for(NULL);
    unsetenv("ANYLA_DEVICE");
    CHECK_CONTAINS(string_fact(context, "device"), "cuda:1");
    CHECK_CONTAINS(string_fact(context, "device_name"), "Test device 1");
    anyla_context_destroy(context);
    anyla_context_destroy(NULL);
}

static void wrong_questions(void)
{
    const char *text = NULL;
    int64_t number = 0;
    char line[5];
    CHECK_REFUSED(anyla_context_get_string(NULL, "threads", &text), "no string \"threads\"");
    CHECK_REFUSED(anyla_context_get_integer(NULL, "device", &number), "no integer \"device\"");
    CHECK_REFUSED(anyla_context_get_integer(NULL, NULL, &number), "'key' is null");
    CHECK_REFUSED(anyla_context_get_string(NULL, "device", NULL), "'value' is null");
    CHECK_REFUSED(anyla_instruction_set(NULL), "'name' is null");
    CHECK_REFUSED(anyla_gpu_count(NULL), "'count' is null");
    CHECK_REFUSED(anyla_gpu_describe(0, NULL, 1), "'text' is null");
    CHECK_REFUSED(anyla_gpu_describe(0, line, 0), "'size' must be at least 1");
    CHECK_FAILS(anyla_gpu_describe(-1, line, 1), ANYLA_ERROR_UNAVAILABLE, "no GPU cuda:-1");
}

static void the_installation(void)
{
    char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", ANYLA_VERSION_MAJOR, ANYLA_VERSION_MINOR,
             ANYLA_VERSION_PATCH);
    CHECK(strcmp(anyla_version(), text) == 0);
    CHECK_OK(anyla_gpu_describe(1, text, 5));
    CHECK(strcmp(text, "Test") == 0);
    CHECK_EQUAL(anyla_type_size(ANYLA_C128), 16);
    CHECK_EQUAL(anyla_type_size(-1), 0);
    CHECK_CONTAINS(anyla_type_name(7), "unknown");
}

static void wrong_calls_on_memory(void)
{
    char bytes[8] = "1234567";
    void *data = bytes;
    CHECK_REFUSED(anyla_allocate(NULL, ANYLA_MEMORY_HOST, 8, NULL), "'data' is null");
    CHECK_REFUSED(anyla_allocate(NULL, ANYLA_MEMORY_DETECT, 8, &data), "'kind' is 0");
    CHECK_REFUSED(anyla_allocate(NULL, ANYLA_MEMORY_HOST, -8, &data), "'bytes' is -8");
    CHECK_FAILS(anyla_allocate(NULL, ANYLA_MEMORY_HOST, INT64_MAX, &data),
                ANYLA_ERROR_OUT_OF_MEMORY, "more than any machine has");
    CHECK_FAILS(anyla_allocate(NULL, ANYLA_MEMORY_DEVICE, INT64_C(1) << 50, &data),
                ANYLA_ERROR_OUT_OF_MEMORY, "cuda:0 is out of memory");
    CHECK(!data && !memory_of(NULL, ANYLA_MEMORY_DEVICE, 0));
    CHECK_REFUSED(anyla_free(NULL, bytes), "is not from anyla_allocate");
    data = memory_of(NULL, ANYLA_MEMORY_DEVICE, 4);
    CHECK_REFUSED(anyla_copy_bytes(NULL, data, bytes, 5), "'from' overruns its device allocation");
    CHECK_OK(anyla_free(NULL, data));
    CHECK_REFUSED(anyla_free(NULL, data), "has been freed already");
    CHECK_REFUSED(anyla_copy_bytes(NULL, NULL, bytes, 1), "'from' is null");
    CHECK_REFUSED(anyla_copy_bytes(NULL, bytes, bytes + 4, -1), "'bytes' is -1");
    CHECK_REFUSED(anyla_copy_bytes(NULL, bytes, bytes + 4, INT64_MAX), "overflows");
    CHECK_REFUSED(anyla_copy_bytes(NULL, bytes, bytes + 3, 4), "'to' overlaps 'from'");
    CHECK(strcmp(bytes, "1234567") == 0);
}

static void bytes_travel_between_all_kinds(void)
{
    enum { BYTES = 1001 };
    anyla_context *context = context_with("auto", "pinned_bytes", "256");
    for (anyla_memory from = ANYLA_MEMORY_HOST; from <= ANYLA_MEMORY_DEVICE; from++) {
        for (anyla_memory to = ANYLA_MEMORY_HOST; to <= ANYLA_MEMORY_DEVICE; to++) {
            unsigned char sent[BYTES];
            unsigned char received[BYTES] = {0};
            for (unsigned i = 0; i < BYTES; i++)
                sent[i] = (unsigned char)(i % 251 + from * to);
            void *stops[] = {sent, memory_of(context, from, BYTES), memory_of(context, to, BYTES),
                             received};
            CHECK(anyla_memory_of(stops[1]) == from && anyla_memory_of(sent) == ANYLA_MEMORY_HOST);
            for (int i = 0; i < 3; i++)
                CHECK_OK(anyla_copy_bytes(context, stops[i], stops[i + 1], BYTES));
            CHECK(memcmp(sent, received, BYTES) == 0);
            CHECK_OK(anyla_free(context, stops[1]));
            CHECK_OK(anyla_free(NULL, stops[2]));
        }
    }
    anyla_context_destroy(context);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(wrong_options_are_refused_and_change_nothing),
                                       CHECK_CASE(real_options_in_any_locale),
                                       CHECK_CASE(a_call_overrides_only_the_options_it_gives),
                                       CHECK_CASE(options_from_the_environment),
                                       CHECK_CASE(device_names),
                                       CHECK_CASE(wrong_questions),
                                       CHECK_CASE(the_installation),
                                       CHECK_CASE(wrong_calls_on_memory),
                                       CHECK_CASE(bytes_travel_between_all_kinds)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
