/* The command's one way to fail: `return fail(status, "one sentence")`, and TRY to pass it on. */
#ifndef ANYLA_CLI_FAILURE_H
#define ANYLA_CLI_FAILURE_H

#include "anyla.h"

typedef enum exit_status {
    STATUS_DONE = 0,
    STATUS_NUMERICAL = 1,  /* a singular member; outputs are still written */
    STATUS_USAGE = 2,      /* bad usage or input */
    STATUS_ENVIRONMENT = 3 /* no such device, out of memory, disk full */
} exit_status;

enum { FAILURE_MESSAGE_BYTES = 3 * 4096 }; /* a sentence with two of the longest paths */

/* Keeps the sentence for failure_message(), which may be one of the arguments. */
void failure_set(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *failure_message(void);

#define fail(status, ...) (failure_set(__VA_ARGS__), (status))

/* Fails with "cannot ACTION PATH: " and errno's text. A wrong path is bad usage; anything else,
 * such as a full disk, is the environment's fault. */
#define fail_file(action, path) (failure_set_file(action, path) ? STATUS_USAGE : STATUS_ENVIRONMENT)
int failure_set_file(const char *action, const char *path);

/* The exit status for a library call's, keeping its message if it failed. */
exit_status library_call(anyla_status status);

/* The library's latest message, less the name of the C function that it starts with. */
const char *library_message(void);

#define TRY(call)                                                                                  \
    do {                                                                                           \
        exit_status try_status = (call);                                                           \
        if (try_status != STATUS_DONE)                                                             \
            return try_status;                                                                     \
    } while (0)

#endif
