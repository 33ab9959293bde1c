#include "market/fields.h"

#include "core/error.h"
#include "market/decimal.h"

#include <string.h>

const char *field_end(const char *at)
{
    while (!is_blank(*at) && !is_line_end(*at))
        at++;
    return at;
}

field_text field_quote(const char *at)
{
    field_text result = {{0}};
    ptrdiff_t room = sizeof result.text - sizeof "...";
    ptrdiff_t length = field_end(at) - at;
    for (ptrdiff_t i = 0; i < length && i < room; i++)
        result.text[i] = at[i] > ' ' && at[i] <= '~' ? at[i] : '?';
    if (length > room)
        memcpy(result.text + room, "...", sizeof "...");
    return result;
}

bool field_is_printable(const char *at)
{
    while (*at > ' ' && *at <= '~')
        at++;
    return at == field_end(at);
}

static bool is_number(const char *at)
{
    const char *end = field_end(at);
    double value;
    return decimal_read(&at, false, &value) != DECIMAL_ABSENT && at == end;
}

static bool is_integer(const char *at)
{
    const char *end = field_end(at);
    int64_t value;
    return decimal_read_integer(&at, &value) != DECIMAL_ABSENT && at == end;
}

static const char *why_not_a_number(const char *at)
{
    size_t length = (size_t)(field_end(at) - at);
    if (*at == '%' || *at == '#')
        return "starts a comment, which needs a line of its own that begins with %";
    if (memchr(at, ';', length))
        return "holds a semicolon; put spaces between the numbers";
    if (memchr(at, ',', length))
        return "holds a comma, which could be a decimal mark or a separator; write decimals with a "
               "point, and put only spaces between numbers";
    if (!field_is_printable(at))
        return UNPRINTABLE_CAUSE;
    return "is not a number such as -1.5e-3";
}

anyla_status fields_refuse(const text_source *source, line_form form)
{
    const char *fraction = NULL;
    int count = 0;
    for (const char *at = source->at; !is_line_end(*at); at = skip_blanks(field_end(at))) {
        if (!is_number(at))
            return source_refuse(source, "'%s' %s", field_quote(at).text, why_not_a_number(at));
        if (count++ < form.integers && !fraction && !is_integer(at))
            fraction = at;
    }
    int wanted = form.integers + form.reals;
    if (count != wanted || !fraction)
        return source_refuse(source, "there %s %d number%s, but %s has %d: %s",
                             count == 1 ? "is" : "are", count, count == 1 ? "" : "s", form.name,
                             wanted, form.contents);
    return source_refuse(source, "'%s' must be a whole number, in digits alone, since %s has %s",
                         field_quote(fraction).text, form.name, form.contents);
}
