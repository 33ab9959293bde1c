/* Failures of the system's file calls. */
#ifndef ANYLA_MARKET_FILE_ERROR_H
#define ANYLA_MARKET_FILE_ERROR_H

#include "core/error.h"

#include <errno.h>

/* Fails with errno's text. A wrong path is the caller's mistake; a full disk is not. */
static inline anyla_status fail_file(const char *action, const char *path)
{
    anyla_status status = ANYLA_ERROR_FILE;
    switch (errno) {
    case EACCES:
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOENT:
    case ENOTDIR:
        status = ANYLA_ERROR_ARGUMENT;
        break;
    case ENOMEM:
        status = ANYLA_ERROR_OUT_OF_MEMORY;
        break;
    }
    fail(status, "cannot %s %.600s: %m", action, path);
    return status;
}

#endif
