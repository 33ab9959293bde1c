/* An output file that appears whole or not at all, compressed if its name ends in .gz. It is
 * written in its own folder without a name, so that even a killed process leaves nothing, or where
 * the file system cannot do that, under a temporary one. A pipe or a device is written directly. */
#ifndef ANYLA_MARKET_SINK_H
#define ANYLA_MARKET_SINK_H

#include "market/gzip.h"

#include <limits.h>
#include <stdbool.h>

enum { SINK_BYTES = 1 << 16, SINK_LINE_BYTES = 256 };

typedef struct text_sink {
    char *at; /* where the next line goes, with room for SINK_LINE_BYTES */
    const char *path;
    int descriptor;
    gzip_file *compressed;
    char *buffer;
    char target[PATH_MAX];    /* the file to replace; empty when writing directly */
    char temporary[PATH_MAX]; /* empty while there is no such file */
} text_sink;

/* Needs a sink_close even when it fails. */
anyla_status sink_open(text_sink *sink, const char *path);

/* Ends the line that runs from `at` to `end`. */
anyla_status sink_end_line(text_sink *sink, char *end);

/* Makes the file appear if `status` is ANYLA_OK, and otherwise removes it. Passes `status` on. */
anyla_status sink_close(text_sink *sink, anyla_status status);

#endif
