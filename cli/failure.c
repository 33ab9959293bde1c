#include "failure.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static char message[FAILURE_MESSAGE_BYTES];

void failure_set(const char *format, ...)
{
    char text[sizeof message];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    memcpy(message, text, strlen(text) + 1);
}

const char *failure_message(void)
{
    return message;
}

int failure_set_file(const char *action, const char *path)
{
    int cause = errno;
    failure_set("cannot %s %.*s: %s", action, PATH_MAX, path, strerror(cause));
    return cause == ENOENT || cause == ENOTDIR || cause == EISDIR || cause == EACCES ||
           cause == ENAMETOOLONG || cause == ELOOP;
}

const char *library_message(void)
{
    const char *text = anyla_error_message();
    const char *after_name = text + strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    if (strncmp(text, "anyla_", 6) == 0 && strncmp(after_name, ": ", 2) == 0)
        return after_name + 2;
    return text;
}

exit_status library_call(anyla_status status)
{
    if (status == ANYLA_OK)
        return STATUS_DONE;
    failure_set("%s", library_message());
    return status == ANYLA_ERROR_ARGUMENT ? STATUS_USAGE : STATUS_ENVIRONMENT;
}
