/* Short ways to make what the core's tests need. A failure in them fails the running case. */
#ifndef ANYLA_TESTS_CORE_FIXTURE_H
#define ANYLA_TESTS_CORE_FIXTURE_H

#include "anyla.h"
#include "check.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHECK_OK(call) CHECK_THAT((call) == ANYLA_OK, "%s", anyla_error_message())

/* The call fails with `status`, and its message holds `words`. */
#define CHECK_FAILS(call, status, words)                                                           \
    check_outcome(CHECK_EQUAL(call, status) && CHECK_CONTAINS(anyla_error_message(), words))
#define CHECK_REFUSED(call, words) CHECK_FAILS(call, ANYLA_ERROR_ARGUMENT, words)

anyla_options *options_with(const char *key, const char *value);

/* With one option set, or none when `key` is null. Ends the program if it cannot be made. */
anyla_context *context_with(const char *device, const char *key, const char *value);

/* With options as ANYLA_OPTIONS gives them, which it uses. Not for several threads at once. */
anyla_context *context_given(const char *device, const char *pairs);

static inline anyla_context *context_for(const char *device)
{
    return context_with(device, 0, 0);
}

/* Ends the program if there is none to be had. */
void *memory_of(anyla_context *context, anyla_memory kind, int64_t bytes);

int64_t integer_fact(anyla_context *context, const char *key);
const char *string_fact(anyla_context *context, const char *key);

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif
