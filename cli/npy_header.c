#include "npy_header.h"

#include "array.h"

#include <string.h>

enum { LONGEST_STRING = 63, LARGEST_ELEMENT_BYTES = 16 };

typedef struct cursor {
    const char *at;
    const char *end;
} cursor;

static exit_status expected(const char *what)
{
    return fail(STATUS_USAGE, "has a damaged header: expected %s", what);
}

static exit_status too_large(void)
{
    return fail(STATUS_USAGE, "declares a shape too large for any array");
}

static void skip_space(cursor *text)
{
    while (text->at < text->end && *text->at && strchr(" \t\r\n", *text->at))
        text->at++;
}

/* Moves past `token`, if that comes next. */
static bool take(cursor *text, const char *token)
{
    skip_space(text);
    size_t length = strlen(token);
    if ((size_t)(text->end - text->at) < length || memcmp(text->at, token, length) != 0)
        return false;
    text->at += length;
    return true;
}

/* Takes a short quoted string of printable ASCII, so that it is safe to show in a message. */
static bool take_string(cursor *text, char string[LONGEST_STRING + 1])
{
    if (!take(text, "'") && !take(text, "\""))
        return false;
    char quote = text->at[-1];
    for (int length = 0; length <= LONGEST_STRING && text->at < text->end; length++) {
        char next = *text->at++;
        if (next == quote) {
            string[length] = '\0';
            return true;
        }
        if (next < ' ' || next > '~')
            return false;
        string[length] = next;
    }
    return false;
}

static exit_status parse_descr(cursor *text, npy_header *header)
{
    char descr[LONGEST_STRING + 1];
    if (take(text, "[") || take(text, "("))
        return fail(STATUS_USAGE, "holds a structured dtype; save one of its fields alone");
    if (!take_string(text, descr))
        return expected("a type string after 'descr'");
    return npy_element_parse(descr, &header->element);
}

static exit_status parse_order(cursor *text, npy_header *header)
{
    header->fortran_order = take(text, "True");
    if (!header->fortran_order && !take(text, "False"))
        return expected("True or False after 'fortran_order'");
    return STATUS_DONE;
}

static exit_status parse_length(cursor *text, int64_t *length)
{
    skip_space(text);
    const char *start = text->at;
    *length = 0;
    for (; text->at < text->end && *text->at >= '0' && *text->at <= '9'; text->at++)
        if (__builtin_mul_overflow(*length, 10, length) ||
            __builtin_add_overflow(*length, *text->at - '0', length))
            return too_large();
    if (text->at == start)
        return expected("whole numbers, none negative, in the shape");
    take(text, "L"); /* Python 2 marks its long integers */
    return STATUS_DONE;
}

static exit_status parse_shape(cursor *text, npy_header *header)
{
    if (!take(text, "("))
        return expected("a tuple after 'shape'");
    int rank = 0;
    for (bool more = true; !take(text, ")"); more = take(text, ",")) {
        int64_t length;
        if (!more)
            return expected("',' or ')' in the shape");
        TRY(parse_length(text, &length));
        if (rank < ANYLA_MAX_RANK)
            header->shape[rank] = length;
        rank++;
    }
    if (rank > ANYLA_MAX_RANK)
        return fail(STATUS_USAGE, "has %d axes, but the limit is %d; merge some with reshape", rank,
                    ANYLA_MAX_RANK);
    header->rank = rank;
    return shape_bytes(rank, header->shape, LARGEST_ELEMENT_BYTES) < 0 ? too_large() : STATUS_DONE;
}

static const struct {
    const char *key;
    exit_status (*parse)(cursor *, npy_header *);
} entries[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};

enum { ENTRY_COUNT = sizeof entries / sizeof *entries };

static exit_status expected_keys(void)
{
    return expected("the keys 'descr', 'fortran_order' and 'shape', once each");
}

static exit_status parse_entry(cursor *text, npy_header *header, bool seen[ENTRY_COUNT])
{
    char key[LONGEST_STRING + 1];
    if (!take_string(text, key) || !take(text, ":"))
        return expected("a quoted key and ':'");
    for (int i = 0; i < ENTRY_COUNT; i++) {
        if (!seen[i] && strcmp(key, entries[i].key) == 0) {
            seen[i] = true;
            return entries[i].parse(text, header);
        }
    }
    return expected_keys();
}

exit_status npy_header_parse(const char *text, size_t length, npy_header *header)
{
    cursor rest = {text, text + length};
    bool seen[ENTRY_COUNT] = {false};
    int count = 0;
    if (!take(&rest, "{"))
        return expected("'{'");
    for (bool more = true; !take(&rest, "}"); more = take(&rest, ",")) {
        if (!more)
            return expected("',' or '}'");
        TRY(parse_entry(&rest, header, seen));
        count++;
    }
    if (count < ENTRY_COUNT)
        return expected_keys();
    skip_space(&rest);
    return rest.at == rest.end ? STATUS_DONE : expected("only padding after '}'");
}
