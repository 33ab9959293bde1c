#include "market/sink.h"

#include "market/decimal.h"
#include "market/file_error.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 64, NEW_FILE_MODE = 0666 };

/* Gives the path of `name` as seen from the folder of `file`, which may be `result`. */
static bool beside(const char *file, const char *name, char result[PATH_MAX])
{
    const char *slash = name[0] == '/' ? NULL : strrchr(file, '/');
    char path[PATH_MAX];
    int length =
        snprintf(path, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - file) : 0, file, name);
    if (length < PATH_MAX)
        memcpy(result, path, (size_t)length + 1);
    else
        errno = ENAMETOOLONG;
    return length < PATH_MAX;
}

/* Follows symbolic links, also to a file that does not exist yet. */
static bool find_target(text_sink *sink)
{
    char name[PATH_MAX];
    bool found = beside("", sink->path, sink->target);
    ssize_t length;
    for (int links = 0; found && (length = readlink(sink->target, name, PATH_MAX - 1)) > 0;) {
        name[length] = '\0';
        errno = ELOOP;
        found = ++links < MOST_LINKS && beside(sink->target, name, sink->target);
    }
    return found;
}

/* Gives the open file a name that was free, or if none is open, creates one under such a name. */
static bool name_temporary(text_sink *sink)
{
    static atomic_uint serial;
    char open_file[40];
    snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", sink->descriptor);
    bool named = false;
    do {
        char name[40];
        snprintf(name, sizeof name, ".anyla-%d-%u", (int)getpid(), serial++);
        if (!beside(sink->target, name, sink->temporary))
            break;
        if (sink->descriptor >= 0) {
            named = linkat(AT_FDCWD, open_file, AT_FDCWD, sink->temporary, AT_SYMLINK_FOLLOW) == 0;
        } else {
            sink->descriptor =
                open(sink->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
            named = sink->descriptor >= 0;
        }
    } while (!named && errno == EEXIST);
    if (!named)
        sink->temporary[0] = '\0';
    return named;
}

/* Sets errno if it fails. */
static bool open_descriptor(text_sink *sink)
{
    struct stat old;
    bool exists = stat(sink->path, &old) == 0;
    if (strcmp(sink->path, "/dev/stdout") == 0) {
        sink->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if (exists && !S_ISREG(old.st_mode)) {
        sink->descriptor = open(sink->path, O_WRONLY | O_CLOEXEC);
    } else if (exists ? access(sink->path, W_OK) == 0 : errno == ENOENT) {
        char folder[PATH_MAX];
        if (!find_target(sink) || !beside(sink->target, ".", folder))
            return false;
        if (access("/proc/self/fd", X_OK) == 0)
            sink->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, NEW_FILE_MODE);
        if (sink->descriptor < 0 && !name_temporary(sink))
            return false;
        if (exists)
            (void)fchmod(sink->descriptor, old.st_mode & 0777); /* some file systems have none */
    }
    return sink->descriptor >= 0;
}

anyla_status sink_open(text_sink *sink, const char *path)
{
    *sink = (text_sink){.path = path, .descriptor = -1};
    if (!path || !*path) {
        fail(ANYLA_ERROR_ARGUMENT, "'path' is %s; pass the name of a file",
             path ? "empty" : "null");
        return ANYLA_ERROR_ARGUMENT;
    }
    sink->at = sink->buffer = malloc(SINK_BYTES + SINK_LINE_BYTES);
    if (!sink->buffer || !open_descriptor(sink))
        return fail_file("write", path);
    size_t length = strlen(path);
    if (length >= 3 && starts_with_word(path + length - 3, ".gz"))
        return gzip_open(&sink->compressed, sink->descriptor, "wb", path);
    return ANYLA_OK;
}

static anyla_status flush(text_sink *sink)
{
    for (const char *from = sink->buffer; from < sink->at;) {
        unsigned count = (unsigned)(sink->at - from);
        ssize_t written = sink->compressed ? gzip()->write(sink->compressed, from, count)
                                           : write(sink->descriptor, from, count);
        if (written > 0)
            from += written;
        else if (sink->compressed || errno != EINTR)
            return fail_file("write", sink->path);
    }
    sink->at = sink->buffer;
    return ANYLA_OK;
}

anyla_status sink_end_line(text_sink *sink, char *end)
{
    *end = '\n';
    sink->at = end + 1;
    return sink->at - sink->buffer < SINK_BYTES ? ANYLA_OK : flush(sink);
}

/* A network file system may report a full disk only at fsync. */
static bool publish(text_sink *sink)
{
    return (fsync(sink->descriptor) == 0 || errno == EINVAL) &&
           (sink->temporary[0] || name_temporary(sink)) &&
           rename(sink->temporary, sink->target) == 0;
}

anyla_status sink_close(text_sink *sink, anyla_status status)
{
    if (status == ANYLA_OK)
        status = flush(sink);
    if (sink->compressed && gzip()->close(sink->compressed) != GZIP_OK && status == ANYLA_OK)
        status = fail_file("write", sink->path);
    if (status == ANYLA_OK && sink->target[0] && !publish(sink))
        status = fail_file("write", sink->path);
    if (status != ANYLA_OK && sink->temporary[0])
        unlink(sink->temporary);
    if (sink->descriptor >= 0)
        close(sink->descriptor);
    free(sink->buffer);
    return status;
}
