/* The one way to fail: `return fail(status, "what was wrong; what to do")`, and TRY to pass it on.
 */
#ifndef ANYLA_CORE_ERROR_H
#define ANYLA_CORE_ERROR_H

#include "anyla.h"

/* Names the public function that this thread is in; later messages start with that name. */
void error_enter(const char *function);

/* Leaves this thread's message, and returns `status`. */
anyla_status fail(anyla_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define TRY(call)                                                                                  \
    do {                                                                                           \
        anyla_status try_status = (call);                                                          \
        if (try_status != ANYLA_OK)                                                                \
            return try_status;                                                                     \
    } while (0)

#endif
