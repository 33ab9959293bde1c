#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local struct {
    const char *function;
    bool muted;
    char message[1024];
} state;

void error_enter(const char *function)
{
    state.function = function;
}

void error_mute(bool muted)
{
    state.muted = muted;
}

anyla_status error_unmute(anyla_status status, anyla_status cleanup)
{
    state.muted = false;
    return status != ANYLA_OK ? status : cleanup;
}

const char *error_reason(void)
{
    const char *colon = strchr(state.message, ':');
    return colon ? colon + 2 : state.message;
}

anyla_status fail(anyla_status status, const char *format, ...)
{
    if (state.muted)
        return status;
    /* An argument may be the earlier message itself. */
    char text[sizeof state.message - 64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    snprintf(state.message, sizeof state.message, "%s: %s",
             state.function ? state.function : "anyla", text);
    return status;
}

void error_append(const char *format, ...)
{
    size_t used = strlen(state.message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(state.message + used, sizeof state.message - used, format, arguments);
    va_end(arguments);
}

letter_text letter(int value)
{
    letter_text result;
    bool printable = value > ' ' && value <= '~';
    snprintf(result.text, sizeof result.text, printable ? "'%c'" : "%d", value);
    return result;
}

const char *anyla_error_message(void)
{
    return state.message;
}
