#include "market/gzip.h"

#include "core/error.h"
#include "core/library.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static gzip_library functions;

static void load(void)
{
    static const char *const files[] = {"libz.so.1", NULL};
    static const char *const names[] = {"gzdopen", "gzread", "gzwrite", "gzerror", "gzclose", NULL};
    void *addresses[sizeof names / sizeof *names] = {0};
    if (library_open("ANYLA_ZLIB", files, names, addresses))
        memcpy(&functions, addresses, sizeof functions);
}

const gzip_library *gzip(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return functions.open ? &functions : NULL;
}

anyla_status gzip_open(gzip_file **file, int descriptor, const char *mode, const char *path)
{
    if (!gzip())
        return fail(ANYLA_ERROR_UNAVAILABLE,
                    "%s needs zlib for its gzip compression, and zlib cannot be loaded; install "
                    "libz.so.1, name it in ANYLA_ZLIB, or use an uncompressed file",
                    path);
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return fail(ANYLA_ERROR_FILE, "cannot open %s: %m", path);
    *file = functions.open(copy, mode);
    if (*file)
        return ANYLA_OK;
    close(copy);
    return fail(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
}
