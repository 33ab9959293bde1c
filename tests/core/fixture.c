#include "fixture.h"

#include <stdlib.h>

anyla_options *options_with(const char *key, const char *value)
{
    anyla_options *options = NULL;
    CHECK_OK(anyla_options_create(&options));
    CHECK_OK(anyla_options_set_string(options, key, value));
    return options;
}

anyla_context *context_with(const char *device, const char *key, const char *value)
{
    anyla_options *options = key ? options_with(key, value) : NULL;
    anyla_context *context = NULL;
    if (!CHECK_OK(anyla_context_create(&context, device, options)))
        exit(EXIT_FAILURE);
    anyla_options_destroy(options);
    return context;
}

anyla_context *context_given(const char *device, const char *pairs)
{
    setenv("ANYLA_OPTIONS", pairs, 1);
    anyla_context *context = context_for(device);
    unsetenv("ANYLA_OPTIONS");
    return context;
}

void *memory_of(anyla_context *context, anyla_memory kind, int64_t bytes)
{
    void *data = NULL;
    if (!CHECK_OK(anyla_allocate(context, kind, bytes, &data)))
        exit(EXIT_FAILURE);
    return data;
}

int64_t integer_fact(anyla_context *context, const char *key)
{
    int64_t value = -1;
    CHECK_OK(anyla_context_get_integer(context, key, &value));
    return value;
}

const char *string_fact(anyla_context *context, const char *key)
{
    const char *value = "";
    CHECK_OK(anyla_context_get_string(context, key, &value));
    return value;
}
