/* The one way to fail: `return fail(status, "what was wrong; what to do")`, and TRY to pass it on.
 */
#ifndef ANYLA_CORE_ERROR_H
#define ANYLA_CORE_ERROR_H

#include "anyla.h"

#include <stdbool.h>

/* Names the public function that this thread is in; later messages start with that name. */
void error_enter(const char *function);

/* Leaves this thread's message, and returns `status`. */
anyla_status fail(anyla_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds to the message that `fail` has just left. */
void error_append(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* While muted, `fail` keeps the earlier message: for attempts that have a fallback. */
void error_mute(bool muted);

/* Ends a clean-up that was muted if `status` had failed, and gives the first failure of the two. */
anyla_status error_unmute(anyla_status status, anyla_status cleanup);

/* This thread's message without the function's name, for another thread to fail with. */
const char *error_reason(void);

/* A value that should have been a letter, as 'q' if it is one and otherwise as a number. */
typedef struct letter_text {
    char text[16];
} letter_text;
letter_text letter(int value);

#define TRY(call)                                                                                  \
    do {                                                                                           \
        anyla_status try_status = (call);                                                          \
        if (try_status != ANYLA_OK)                                                                \
            return try_status;                                                                     \
    } while (0)

#endif
