/* zlib's file functions, opened when first needed, so that the library builds and loads without
 * them. They take no struct of zlib's, so its header is not needed either. */
#ifndef ANYLA_MARKET_GZIP_H
#define ANYLA_MARKET_GZIP_H

#include "anyla.h"

typedef struct gzip_file gzip_file;

typedef struct gzip_library {
    gzip_file *(*open)(int descriptor, const char *mode);
    int (*read)(gzip_file *, void *bytes, unsigned count);
    int (*write)(gzip_file *, const void *bytes, unsigned count);
    const char *(*error)(gzip_file *, int *code);
    int (*close)(gzip_file *);
} gzip_library;

enum { GZIP_OK = 0, GZIP_SYSTEM_ERROR = -1, GZIP_NO_MEMORY = -4, GZIP_TRUNCATED = -5 };

/* Null if there is no zlib. */
const gzip_library *gzip(void);

/* Starts a stream on a copy of the descriptor, or says that `path` needs zlib. */
anyla_status gzip_open(gzip_file **file, int descriptor, const char *mode, const char *path);

#endif
