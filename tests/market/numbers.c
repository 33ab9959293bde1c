/* Numbers are read as the C library's correctly rounded functions read them, and written so that
 * they come back. ANYLA_TEST_LOCALE names a locale with a decimal comma to do it all in. */
#include "scratch.h"

#include <locale.h>
#include <math.h>

enum { COUNT = 200000, TEXT_BYTES = 80 };

static locale_t plain;
static char texts[COUNT][TEXT_BYTES];
static double doubles[COUNT], doubles_back[COUNT];
static float floats[COUNT], floats_back[COUNT];

static uint64_t random_bits(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state ^ state >> 32) * 0xd6e8feb86659fd93U;
}

/* Of any exponent but the largest, subnormal ones included. */
static double random_value(bool single)
{
    double fraction = (double)(int64_t)random_bits() * 0x1p-63;
    int exponent = (int)(random_bits() >> 40) % (single ? 277 : 2098);
    return single ? (float)ldexp(fraction, exponent - 150) : ldexp(fraction, exponent - 1075);
}

/* Most are a midpoint of two values, cut short; the harder to round, the more digits it keeps. */
static void write_hard_numbers(bool single)
{
    static const char *const edges[] = {"-0",
                                        "9007199254740993",
                                        "9007199254740993.0000000000000000001",
                                        "16777217",
                                        "1e23",
                                        "4.9e-324",
                                        "2.4703282292062327e-324",
                                        "2.2250738585072011e-308",
                                        "1e-99999999999999999999",
                                        "0e999999",
                                        "0.000000000000000000000000000000012345678901234567890123",
                                        "-Infinity",
                                        "inf",
                                        "1.00000005960464477539062500000001",
                                        "3.4028235e38",
                                        "0.99999999999999999999"};
    locale_t callers = uselocale(plain);
    FILE *file = scratch_open("wb");
    fprintf(file, "%s%d 1\n", BANNER "array real general\n", COUNT);
    for (int i = 0; i < COUNT; i++) {
        double value = random_value(single);
        long double next = single ? nextafterf((float)value, 0) : nextafter(value, 0);
        if (i < COUNT_OF(edges))
            snprintf(texts[i], TEXT_BYTES, "%s", edges[i]);
        else
            snprintf(texts[i], TEXT_BYTES, "%.*Lg", 1 + i % 29, i % 4 ? (value + next) / 2 : value);
        fprintf(file, "%s\n", texts[i]);
    }
    fclose(file);
    uselocale(callers);
}

static bool identical(double first, double second)
{
    return first == second && !signbit(first) == !signbit(second);
}

static void rounds_correctly(void)
{
    write_hard_numbers(false);
    REQUIRE(read_dense(scratch, anyla_vector(doubles, COUNT)));
    for (int i = 0; i < COUNT; i++)
        CHECK_THAT(identical(doubles[i], strtod_l(texts[i], NULL, plain)), "%s", texts[i]);
    write_hard_numbers(true);
    REQUIRE(read_dense(scratch, anyla_vector(floats, COUNT)));
    for (int i = 0; i < COUNT; i++)
        CHECK_THAT(identical(floats[i], strtof_l(texts[i], NULL, plain)), "%s as f32", texts[i]);
}

static void values_come_back(void)
{
    for (int i = 0; i < COUNT; i++) {
        doubles[i] = i ? random_value(false) : 0x1.fffffffffffffp1023;
        floats[i] = i ? (float)random_value(true) : 0x1.fffffep127F;
    }
    anyla_array view = anyla_vector(doubles, COUNT);
    SUCCEEDS(anyla_market_write_dense(scratch, &view, NULL));
    REQUIRE(read_dense(scratch, anyla_vector(doubles_back, COUNT)));
    view = anyla_vector(floats, COUNT);
    SUCCEEDS(anyla_market_write_dense(scratch, &view, NULL));
    REQUIRE(read_dense(scratch, anyla_vector(floats_back, COUNT)));
    for (int i = 0; i < COUNT; i++)
        CHECK(identical(doubles[i], doubles_back[i]) && identical(floats[i], floats_back[i]));
}

static void writes_a_point_and_few_digits(void)
{
    const char *mark = localeconv()->decimal_point;
    double values[] = {0.1, -1234.5, 0.1 + 0.2, -0.0, NAN, -INFINITY};
    anyla_array view = anyla_vector(values, 6);
    SUCCEEDS(anyla_market_write_dense(scratch, &view, NULL));
    scratch_holds(BANNER
                  "array real general\n6 1\n0.1\n-1234.5\n0.30000000000000004\n-0\nnan\n-inf\n");
    CHECK(read_dense(scratch, view) && isnan(values[4]));
    CHECK(strcmp(mark, getenv("ANYLA_TEST_LOCALE") ? "," : ".") == 0);
    CHECK(uselocale((locale_t)0) == LC_GLOBAL_LOCALE);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(rounds_correctly), CHECK_CASE(values_come_back),
                                       CHECK_CASE(writes_a_point_and_few_digits)};
    plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (getenv("ANYLA_TEST_LOCALE"))
        setlocale(LC_ALL, getenv("ANYLA_TEST_LOCALE"));
    return scratch_main(argc, argv, cases, COUNT_OF(cases));
}
