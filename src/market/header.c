#include "market/header.h"

#include "core/error.h"
#include "core/view.h"
#include "market/decimal.h"
#include "market/fields.h"

#include <inttypes.h>
#include <string.h>

const char *const object_names[] = {"matrix", "vector", NULL};
const char *const format_names[] = {"coordinate", "array", NULL};
const char *const field_names[] = {"real", "complex", "integer", "pattern", NULL};
const char *const symmetry_names[] = {"general", "symmetric", "skew-symmetric", "hermitian", NULL};

#define EXAMPLE_BANNER "%%MatrixMarket matrix coordinate real general"

/* Moves past the field at *at, if it is this word. */
static bool take_word(const char **at, const char *word)
{
    if (!starts_with_word(*at, word) || field_end(*at) != *at + strlen(word))
        return false;
    *at = skip_blanks(field_end(*at));
    return true;
}

static anyla_status take_choice(const text_source *source, const char **at, const char *what,
                                const char *const *names, int *choice)
{
    for (*choice = 0; names[*choice]; ++*choice)
        if (take_word(at, names[*choice]))
            return ANYLA_OK;
    if (is_line_end(**at))
        source_blame(source, "the banner ends before its %s, which must be ", what);
    else
        source_blame(source, "the banner's %s is '%s', but must be ", what, field_quote(*at).text);
    for (int i = 0; names[i]; i++)
        error_append("%s%s", i == 0 ? "" : names[i + 1] ? ", " : " or ", names[i]);
    return ANYLA_ERROR_ARGUMENT;
}

static anyla_status refuse_foreign(const text_source *source)
{
    if (strncmp(source->at, "\x93NUMPY", 6) == 0)
        return fail(ANYLA_ERROR_ARGUMENT, "%s is a .npy file, not a Matrix Market file",
                    source->path);
    /* A tar header has no line end, so it is part of the first line. */
    if (source->filled > 262 && memcmp(source->buffer + 257, "ustar", 5) == 0)
        return fail(ANYLA_ERROR_ARGUMENT, "%s is a tar archive; unpack it, and give a .mtx file",
                    source->path);
    if (*source->at == '%' && !field_is_printable(source->at))
        return source_refuse(source, "'%s' " UNPRINTABLE_CAUSE, field_quote(source->at).text);
    return source_refuse(source, "there is no banner such as '%s', but '%s'", EXAMPLE_BANNER,
                         field_quote(source->at).text);
}

static anyla_status read_banner(text_source *source, market_header *header)
{
    TRY(source_find_line(source, false));
    if (!source->at)
        return fail(ANYLA_ERROR_ARGUMENT, "%s is empty, not a Matrix Market file", source->path);
    const char *at = skip_blanks(source->at + strspn(source->at, "%"));
    if (*source->at != '%' || !take_word(&at, "matrixmarket"))
        return refuse_foreign(source);

    int object, format, field, symmetry;
    TRY(take_choice(source, &at, "object", object_names, &object));
    TRY(take_choice(source, &at, "format", format_names, &format));
    if (take_word(&at, "double"))
        field = FIELD_REAL;
    else if (take_word(&at, "unsigned-integer"))
        field = FIELD_INTEGER;
    else
        TRY(take_choice(source, &at, "field", field_names, &field));
    TRY(take_choice(source, &at, "symmetry", symmetry_names, &symmetry));
    *header =
        (market_header){.object = object, .format = format, .field = field, .symmetry = symmetry};

    if (!is_line_end(*at))
        return source_refuse(source, "'%s' follows the banner's symmetry, which must end the line",
                             field_quote(at).text);
    if (field == FIELD_PATTERN && (format == FORMAT_ARRAY || symmetry == SYMMETRY_SKEW))
        return source_refuse(source, "a pattern has no values, so it cannot be %s",
                             format == FORMAT_ARRAY ? "an array" : "skew-symmetric");
    if (object == OBJECT_VECTOR && symmetry != SYMMETRY_GENERAL)
        return source_refuse(source, "a vector must be general, not %s", symmetry_names[symmetry]);
    source_leave_line(source, at);
    return ANYLA_OK;
}

static anyla_status read_sizes(const text_source *source, line_form form, int64_t *sizes)
{
    const char *at = source->at;
    for (int i = 0; i < form.integers; i++) {
        const char *start = at;
        decimal_outcome outcome = decimal_read_integer(&at, &sizes[i]);
        if (outcome == DECIMAL_ABSENT || at != field_end(start))
            return fields_refuse(source, form);
        if (outcome != DECIMAL_READ || sizes[i] < 0 || sizes[i] > VIEW_MAX_BYTES)
            return source_refuse(source, "the size %s is %s", field_quote(start).text,
                                 *start == '-' ? "negative" : "too large");
        at = skip_blanks(at);
    }
    return is_line_end(*at) ? ANYLA_OK : fields_refuse(source, form);
}

void header_count_array(market_header *header)
{
    header->omits_diagonal = header->symmetry == SYMMETRY_SKEW;
    header->entries = header->rows * header->columns;
    if (header->symmetry != SYMMETRY_GENERAL)
        header->entries = (header->entries + (header->omits_diagonal ? -1 : 1) * header->rows) / 2;
}

anyla_status header_read(text_source *source, market_header *header)
{
    static const line_form forms[2][2] = {
        {{3, 0, "the size line of a coordinate matrix", "rows, columns and entries"},
         {2, 0, "the size line of an array", "rows and columns"}},
        {{2, 0, "the size line of a coordinate vector", "its length and entries"},
         {1, 0, "the size line of a vector array", "its length"}}};
    TRY(read_banner(source, header));
    TRY(source_find_line(source, true));
    if (!source->at)
        return fail(ANYLA_ERROR_ARGUMENT, "%s is truncated: it ends before its size line",
                    source->path);
    int64_t sizes[3] = {0};
    TRY(read_sizes(source, forms[header->object][header->format], sizes));
    bool vector = header->object == OBJECT_VECTOR;
    header->rows = sizes[0];
    header->columns = vector ? 1 : sizes[1];
    header->entries = sizes[vector ? 1 : 2];

    if (header->symmetry != SYMMETRY_GENERAL && header->rows != header->columns)
        return source_refuse(source, "a %s matrix must be square, not %" PRId64 " x %" PRId64,
                             symmetry_names[header->symmetry], header->rows, header->columns);
    if (header->format == FORMAT_ARRAY) {
        if (header->columns > 0 && header->rows > VIEW_MAX_BYTES / header->columns)
            return source_refuse(source, "an array of %" PRId64 " x %" PRId64 " is too large",
                                 header->rows, header->columns);
        header_count_array(header);
    }
    source_leave_line(source, source->at);
    return ANYLA_OK;
}
