/* A number's first 19 digits are multiplied by the leading 64 bits of its power of ten. Both are
 * rounded down, so the true value lies a few units above the product. Unless that interval holds a
 * midpoint of two floating values, all of it rounds alike, and that is the answer. The rare number
 * that is left, and any near the ends of the range, goes to the C library. */
#include "market/decimal.h"

#include "core/error.h"

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_DIGITS = 19,
    POWER_LIMIT = 330,
    EXPONENT_LIMIT = 100000000, /* beyond what the digits of any line can make up for */
    /* The interval's width: a unit each for the power and the product, and 16 for lost digits. */
    SLACK = 3,
    SLACK_WITH_LOST_DIGITS = SLACK + 16
};

__extension__ typedef unsigned __int128 uint128;

/* 10^q is at least bits * 2^exponent, and less than (bits + 1.01) * 2^exponent. */
typedef struct power_of_ten {
    uint64_t bits;
    int exponent;
} power_of_ten;

static power_of_ten powers[2 * POWER_LIMIT + 1];
static locale_t c_locale;

/* Each step loses about 2^-123 of the value, which never adds up to the 64th bit. */
static void tabulate(int step)
{
    uint128 bits = (uint128)1 << 127;
    int exponent = -127;
    for (int q = 0; abs(q) <= POWER_LIMIT; q += step) {
        powers[POWER_LIMIT + q] = (power_of_ten){(uint64_t)(bits >> 64), exponent + 64};
        bits = step > 0 ? (bits >> 4) * 10 : bits / 10;
        int shift = __builtin_clzll((uint64_t)(bits >> 64));
        bits <<= shift;
        exponent += (step > 0 ? 4 : 0) - shift;
    }
}

static void prepare_once(void)
{
    tabulate(1);
    tabulate(-1);
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

anyla_status decimal_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_once);
    return c_locale ? ANYLA_OK : fail(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
}

/* digits * 10^power, where `digits` wraps if there are more than EXACT_DIGITS. */
typedef struct decimal {
    uint64_t digits;
    int64_t power;
    int slack;
} decimal;

/* Appends a run of digits, eight at a time. */
static inline const char *take_digits(const char *at, uint64_t *digits)
{
    static const uint32_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    for (int count = 8; count == 8; at += count) {
        uint64_t value;
        count = take_eight_digits(at, &value);
        *digits = *digits * scales[count] + value;
    }
    return at;
}

/* Takes a long run of digits again, keeping the first EXACT_DIGITS that are significant. */
static void keep_leading_digits(const char *at, const char *end, decimal *number)
{
    int kept = 0;
    number->digits = 0;
    for (; at < end; at++) {
        if (*at == '.')
            continue;
        if (kept < EXACT_DIGITS) {
            number->digits = 10 * number->digits + (uint64_t)(*at - '0');
            kept += number->digits != 0;
        } else {
            number->power++;
            number->slack = SLACK_WITH_LOST_DIGITS;
        }
    }
}

/* Fortran's E and D formats leave the letter out of an exponent of three digits: 0.12-101. */
static bool is_bare_exponent(const char *at)
{
    return (*at == '+' || *at == '-') && at[1] != '0' && is_digit(at[1]) && is_digit(at[2]) &&
           is_digit(at[3]) && !is_digit(at[4]);
}

static inline const char *take_exponent(const char *start, bool has_point, int64_t *exponent)
{
    const char *at = start;
    if ((*at | ' ') == 'e' || (*at | ' ') == 'd')
        at++;
    else if (!has_point || !is_bare_exponent(at))
        return start;
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(*at))
        return start;
    int64_t magnitude = 0;
    for (; is_digit(*at); at++)
        if (magnitude < EXPONENT_LIMIT)
            magnitude = 10 * magnitude + (*at - '0');
    *exponent = negative ? -magnitude : magnitude;
    return at;
}

/* Gives the bits of a positive, normal value of `precision` bits, or false if it cannot be sure. */
static inline bool round_quickly(decimal number, int precision, int max_exponent, uint64_t *bits)
{
    *bits = 0;
    if (number.digits == 0)
        return true;
    if (llabs(number.power) > POWER_LIMIT)
        return false;
    power_of_ten power = powers[POWER_LIMIT + number.power];
    int shift = __builtin_clzll(number.digits);
    uint64_t product = (uint64_t)((uint128)(number.digits << shift) * power.bits >> 64);
    int spare = 63 + (int)(product >> 63) - precision;
    uint64_t half = UINT64_C(1) << (spare - 1);
    uint64_t rest = product & (2 * half - 1);
    int exponent = power.exponent + 64 - shift + spare + precision - 1;
    if (half - rest <= (uint64_t)number.slack || exponent < 2 - max_exponent ||
        exponent >= max_exponent - 1)
        return false;
    /* The significand's leading bit, and any carry from rounding, add to the exponent's field. */
    *bits = ((uint64_t)(exponent + max_exponent - 2) << (precision - 1)) + (product >> spare) +
            (rest > half);
    return true;
}

static decimal_outcome round_slowly(const char *start, const char *end, int64_t exponent,
                                    bool single, void *value)
{
    char *text;
    if (asprintf(&text, "%.*se%" PRId64, (int)(end - start), start, exponent) < 0)
        return DECIMAL_NO_MEMORY;
    if (single)
        *(float *)value = strtof_l(text, NULL, c_locale);
    else
        *(double *)value = strtod_l(text, NULL, c_locale);
    free(text);
    bool finite = single ? isfinite(*(float *)value) : isfinite(*(double *)value);
    return finite ? DECIMAL_READ : DECIMAL_TOO_LARGE;
}

static decimal_outcome read_word(const char **text, const char *at, bool single, void *value)
{
    if (!starts_with_word(at, "inf") && !starts_with_word(at, "nan"))
        return DECIMAL_ABSENT;
    float special = copysignf((*at | ' ') == 'i' ? INFINITY : NAN, **text == '-' ? -1.0F : 1.0F);
    if (single)
        *(float *)value = special;
    else
        *(double *)value = special;
    *text = at + (starts_with_word(at, "infinity") ? 8 : 3);
    return DECIMAL_READ;
}

decimal_outcome decimal_read(const char **text, bool single, void *value)
{
    const char *start = *text;
    bool negative = *start == '-';
    const char *first = start + (negative | (*start == '+'));
    decimal number = {.slack = SLACK};
    const char *end = first;
    for (; is_digit(*end); end++)
        number.digits = 10 * number.digits + (uint64_t)(*end - '0');
    bool has_point = *end == '.';
    if (has_point) {
        const char *fraction = end + 1;
        end = take_digits(fraction, &number.digits);
        number.power = fraction - end;
    }
    ptrdiff_t count = end - first - has_point;
    if (count == 0)
        return read_word(text, first, single, value);
    if (count > EXACT_DIGITS)
        keep_leading_digits(first, end, &number);
    int64_t exponent = 0;
    *text = take_exponent(end, has_point, &exponent);
    number.power += exponent;

    uint64_t bits;
    if (single && round_quickly(number, FLT_MANT_DIG, FLT_MAX_EXP, &bits))
        memcpy(value, &(uint32_t){(uint32_t)bits | (uint32_t)negative << 31}, sizeof(float));
    else if (!single && round_quickly(number, DBL_MANT_DIG, DBL_MAX_EXP, &bits))
        memcpy(value, &(uint64_t){bits | (uint64_t)negative << 63}, sizeof(double));
    else
        return round_slowly(start, end, exponent, single, value);
    return DECIMAL_READ;
}

static bool reads_back(const char *text, bool single, double value)
{
    float narrow;
    double wide;
    if (single)
        return decimal_read(&text, true, &narrow) == DECIMAL_READ && narrow == value;
    return decimal_read(&text, false, &wide) == DECIMAL_READ && wide == value;
}

char *decimal_write(char *text, bool single, double value)
{
    if (isnan(value))
        return stpcpy(text, "nan");
    memset(text, 0, DECIMAL_MAX_BYTES);
    locale_t callers = uselocale(c_locale);
    int enough = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    int digits = single ? FLT_DIG : DBL_DIG;
    int length;
    do
        length = snprintf(text, DECIMAL_MAX_BYTES, "%.*g", digits, value);
    while (digits++ < enough && !reads_back(text, single, value));
    uselocale(callers);
    return text + length;
}

char *decimal_write_integer(char *text, int64_t value)
{
    return text + snprintf(text, DECIMAL_MAX_BYTES, "%" PRId64, value);
}
