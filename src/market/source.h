/* The lines of a file or pipe, plain or gzip. A line in the buffer is always whole, and ends in CR
 * or LF with DECIMAL_PADDING bytes after it, so a scan of one needs no test for the buffer's end.
 */
#ifndef ANYLA_MARKET_SOURCE_H
#define ANYLA_MARKET_SOURCE_H

#include "market/gzip.h"

#include <stdbool.h>

typedef enum text_encoding { TEXT_BYTES, TEXT_UTF16_LITTLE, TEXT_UTF16_BIG } text_encoding;

typedef struct text_source {
    const char *at;    /* in the current line; null at the end of the file */
    const char *limit; /* the end of the buffer's whole lines */
    int64_t line;      /* from 1 */
    const char *path;
    int descriptor;
    gzip_file *compressed;
    text_encoding encoding;
    char *buffer;
    int64_t filled;
    bool drained; /* whether the file's last byte has been read */
} text_source;

/* Needs a source_close even when it fails. */
anyla_status source_open(text_source *source, const char *path);
void source_close(text_source *source);

/* From the start of a line, moves to the first field of the first line that is not blank and, if
 * `past_comments`, not a comment. */
anyla_status source_find_line(text_source *source, bool past_comments);

/* Fails with the path, the number of the current line, and the cause. */
#define source_refuse(...) (source_blame(__VA_ARGS__), ANYLA_ERROR_ARGUMENT)
void source_blame(const text_source *source, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

/* Moves to the start of the next line, from anywhere in the current one. */
static inline void source_leave_line(text_source *source, const char *at)
{
    while (!is_line_end(*at))
        at++;
    source->at = at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
    source->line++;
}

#endif
