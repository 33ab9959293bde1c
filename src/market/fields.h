/* Says what is wrong with a line that could not be read. Speed does not matter here. */
#ifndef ANYLA_MARKET_FIELDS_H
#define ANYLA_MARKET_FIELDS_H

#include "market/source.h"

/* The field at `at`, shortened and made printable. Use as `field_quote(at).text`. */
typedef struct field_text {
    char text[48];
} field_text;
field_text field_quote(const char *at);

const char *field_end(const char *at);

#define UNPRINTABLE_CAUSE                                                                          \
    "holds a byte that is not printable ASCII, such as a no-break space or a typographic minus"
bool field_is_printable(const char *at);

/* What a line holds: `integers` whole numbers, then `reals` of any kind. */
typedef struct line_form {
    int integers;
    int reals;
    const char *name;     /* "the size line" */
    const char *contents; /* "rows and columns" */
} line_form;

/* Refuses the current line, whose fields do not have this form. */
anyla_status fields_refuse(const text_source *source, line_form form);

#endif
