#include "npy_element.h"

#include "npy.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *code;
    int size;
} numbers[] = {{"b1", 1}, {"i1", 1}, {"i2", 2}, {"i4", 4}, {"i8", 8}, {"u1", 1}, {"u2", 2},
               {"u4", 4}, {"u8", 8}, {"f2", 2}, {"f4", 4}, {"f8", 8}, {"c8", 8}, {"c16", 16}};

static const char *describe_unsupported(const char *code)
{
    if (!strcmp(code, "f12") || !strcmp(code, "f16") || !strcmp(code, "c24") ||
        !strcmp(code, "c32"))
        return "long double numbers";
    switch (code[0]) {
    case 'O':
        return "Python objects";
    case 'S':
    case 'U':
        return "strings";
    case 'M':
    case 'm':
        return "dates or times";
    case 'V':
        return "raw bytes";
    default:
        return "elements of an unknown type";
    }
}

exit_status npy_element_parse(const char *descr, npy_element *element)
{
    bool ordered = descr[0] == '<' || descr[0] == '>';
    const char *code = descr + (ordered || descr[0] == '|' || descr[0] == '=');
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (strcmp(code, numbers[i].code) == 0) {
            *element =
                (npy_element){code[0], numbers[i].size, ordered && descr[0] != NPY_NATIVE_ORDER};
            return STATUS_DONE;
        }
    }
    return fail(STATUS_USAGE,
                "holds %s (dtype '%s'); save it as float32, float64, complex64 or complex128",
                describe_unsupported(code), descr);
}

int32_t npy_element_type(npy_element element)
{
    if (element.kind == 'c')
        return element.size == 8 ? ANYLA_C64 : ANYLA_C128;
    return element.kind == 'f' && element.size < 8 ? ANYLA_F32 : ANYLA_F64;
}

bool npy_element_is(npy_element element, int32_t type)
{
    return (element.kind == 'f' || element.kind == 'c') && !element.swapped &&
           npy_element_type(element) == type && element.size == anyla_type_size(type);
}

/* One real number, or one part of a complex one. */
typedef union word {
    uint8_t u1;
    uint16_t u2;
    uint32_t u4;
    uint64_t u8;
    int8_t i1;
    int16_t i2;
    int32_t i4;
    int64_t i8;
    float f4;
    double f8;
} word;

static word load_word(const unsigned char *stored, int size, bool swapped)
{
    word value = {.u8 = 0};
    if (size == 1) {
        value.u1 = *stored;
    } else if (size == 2) {
        memcpy(&value, stored, 2);
        value.u2 = swapped ? __builtin_bswap16(value.u2) : value.u2;
    } else if (size == 4) {
        memcpy(&value, stored, 4);
        value.u4 = swapped ? __builtin_bswap32(value.u4) : value.u4;
    } else {
        memcpy(&value, stored, 8);
        value.u8 = swapped ? __builtin_bswap64(value.u8) : value.u8;
    }
    return value;
}

/* IEEE binary16: a sign, 5 bits of exponent biased by 15, and 10 bits of fraction. */
static double widen_half(uint16_t bits)
{
    int exponent = bits >> 10 & 31;
    int fraction = bits & 1023;
    double magnitude;
    if (exponent == 31)
        magnitude = fraction ? NAN : INFINITY;
    else if (exponent == 0)
        magnitude = ldexp(fraction, -24);
    else
        magnitude = ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

static double load_real(const unsigned char *stored, char kind, int size, bool swapped)
{
    word value = load_word(stored, size, swapped);
    switch (kind) {
    case 'b':
        return value.u1 != 0;
    case 'i':
        return size == 1   ? value.i1
               : size == 2 ? value.i2
               : size == 4 ? value.i4
                           : (double)value.i8;
    case 'u':
        return size == 1   ? value.u1
               : size == 2 ? value.u2
               : size == 4 ? value.u4
                           : (double)value.u8;
    default:
        return size == 2 ? widen_half(value.u2) : size == 4 ? value.f4 : value.f8;
    }
}

void npy_element_convert(npy_element element, const unsigned char *stored, int64_t count,
                         int32_t type, void *values)
{
    int stored_parts = element.kind == 'c' ? 2 : 1;
    int part_size = element.size / stored_parts;
    int parts = type_is_complex(type) ? 2 : 1;
    float *floats = values;
    double *doubles = values;
    for (int64_t i = 0; i < count; i++) {
        for (int part = 0; part < parts; part++) {
            double value = 0;
            if (part < stored_parts)
                value = load_real(stored + i * element.size + part * part_size, element.kind,
                                  part_size, element.swapped);
            if (type_is_single(type))
                floats[i * parts + part] = (float)value;
            else
                doubles[i * parts + part] = value;
        }
    }
}
