#include "core/context.h"

#include "core/error.h"
#include "core/plugin.h"
#include "core/process.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static anyla_status parse_device(const char *name, int32_t *device)
{
    const char *origin = "";
    if (!name) {
        name = getenv("ANYLA_DEVICE");
        name = name && *name ? name : "auto";
        origin = " in ANYLA_DEVICE";
    }
    if (strcmp(name, "auto") == 0 || strcmp(name, "cpu") == 0) {
        *device = *name == 'a' ? DEVICE_AUTO : DEVICE_CPU;
        return ANYLA_OK;
    }
    if (strcmp(name, "cuda") == 0) {
        TRY(plugin_find_device(0));
        return plugin_table()->stream_device(NULL, device);
    }
    size_t digits = strncmp(name, "cuda:", 5) == 0 ? strspn(name + 5, "0123456789") : 0;
    if (digits == 0 || digits > 9 || name[5 + digits])
        return fail(ANYLA_ERROR_ARGUMENT,
                    "unknown device \"%.100s\"%s; use \"auto\", \"cpu\", \"cuda\" or \"cuda:N\"",
                    name, origin);
    *device = (int32_t)strtol(name + 5, NULL, 10);
    return ANYLA_OK;
}

static anyla_status open_queue(anyla_context *context, int32_t device)
{
    if (device >= BACKEND_MAX_DEVICES || !context->queues[device] || plugin_is_forked())
        TRY(plugin_find_device(device));
    if (context->queues[device])
        return ANYLA_OK;
    return plugin_table()->open(device, &context->queues[device]);
}

static anyla_status create(anyla_context **result, const char *name, const anyla_options *options)
{
    int32_t device = DEVICE_AUTO;
    TRY(parse_device(name, &device));
    if (device >= 0)
        TRY(plugin_find_device(device));
    anyla_context *context = malloc(sizeof *context);
    if (!context)
        return fail(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    *context = (anyla_context){.device = device,
                               .stream_device = DEVICE_AUTO,
                               .latest_device = device,
                               .options = options_default()};
    options_override(&context->options, options);
    anyla_status status = device >= 0 ? open_queue(context, device) : ANYLA_OK;
    if (status == ANYLA_OK)
        *result = context;
    else
        free(context);
    return status;
}

anyla_status anyla_context_create(anyla_context **context, const char *device,
                                  const anyla_options *options)
{
    error_enter(__func__);
    if (!context)
        return fail(ANYLA_ERROR_ARGUMENT, "'context' is null; pass the address of a pointer");
    *context = NULL;
    return create(context, device, options);
}

void anyla_context_destroy(anyla_context *context)
{
    if (!context)
        return;
    for (int device = 0; device < BACKEND_MAX_DEVICES; device++)
        if (context->queues[device])
            plugin_table()->close(context->queues[device], plugin_is_forked());
    free(context);
}

static pthread_key_t default_key;
static bool have_default_key;

static void destroy_default(void *context)
{
    anyla_context_destroy(context);
}

static void make_default_key(void)
{
    have_default_key = pthread_key_create(&default_key, destroy_default) == 0;
}

anyla_status context_resolve(anyla_context **context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (*context)
        return ANYLA_OK;
    pthread_once(&once, make_default_key);
    if (have_default_key) {
        *context = pthread_getspecific(default_key);
        if (*context)
            return ANYLA_OK;
        TRY(create(context, NULL, NULL));
        if (pthread_setspecific(default_key, *context) == 0)
            return ANYLA_OK;
        anyla_context_destroy(*context);
    }
    fail(ANYLA_ERROR_OUT_OF_MEMORY,
         "there is no room for this thread's default context; pass one from anyla_context_create");
    return ANYLA_ERROR_OUT_OF_MEMORY;
}

anyla_status context_enter(anyla_context *context, int32_t device, backend_queue **queue)
{
    TRY(open_queue(context, device));
    TRY(plugin_table()->enter(context->queues[device]));
    *queue = context->queues[device];
    return ANYLA_OK;
}

anyla_status anyla_context_set_stream(anyla_context *context, void *stream)
{
    error_enter(__func__);
    TRY(context_resolve(&context));
    int32_t device = DEVICE_AUTO;
    if (stream && context->device == DEVICE_CPU)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "a \"cpu\" context has no stream; make the context for \"cuda\" or \"auto\"");
    if (stream) {
        device = context->device;
        TRY(plugin_find_device(0));
        TRY(plugin_table()->stream_device(stream, &device));
        if (context->device >= 0 && device != context->device)
            return fail(ANYLA_ERROR_ARGUMENT,
                        "'stream' belongs to cuda:%d, but the context is for cuda:%d; create the "
                        "stream while that GPU is current",
                        device, context->device);
        TRY(open_queue(context, device));
        TRY(plugin_table()->set_stream(context->queues[device], stream));
    }
    int32_t earlier = context->stream_device;
    context->stream_device = device;
    if (earlier >= 0 && earlier != device)
        return plugin_table()->set_stream(context->queues[earlier], NULL);
    return ANYLA_OK;
}

anyla_status anyla_wait(anyla_context *context)
{
    error_enter(__func__);
    TRY(context_resolve(&context));
    for (int device = 0; device < BACKEND_MAX_DEVICES; device++) {
        /* What an "auto" context had queued before a fork is the parent's to wait for. */
        if (!context->queues[device] || (context->device < 0 && plugin_is_forked()))
            continue;
        backend_queue *queue = NULL;
        TRY(context_enter(context, device, &queue));
        anyla_status status = plugin_table()->wait(queue);
        plugin_table()->leave(queue);
        TRY(status);
    }
    return ANYLA_OK;
}

static anyla_status check_query(const char *key, const void *value)
{
    if (!key)
        return fail(ANYLA_ERROR_ARGUMENT, "'key' is null; name a fact such as \"device\"");
    if (!value)
        return fail(ANYLA_ERROR_ARGUMENT, "'value' is null; pass the address of a variable");
    return ANYLA_OK;
}

static anyla_status refuse_key(const char *key, const char *kind)
{
    return fail(ANYLA_ERROR_ARGUMENT,
                "a context has no %s \"%.100s\"; its strings are \"device\" and \"device_name\", "
                "and its integers \"staged_bytes\", \"workspace_bytes\", \"pinned_bytes\" and "
                "\"threads\"",
                kind, key);
}

anyla_status anyla_context_get_string(anyla_context *context, const char *key, const char **value)
{
    error_enter(__func__);
    TRY(check_query(key, value));
    TRY(context_resolve(&context));
    int32_t device = context->latest_device;
    if (strcmp(key, "device_name") == 0) {
        *value =
            device >= 0 ? plugin_table()->device_name(context->queues[device]) : process_cpu_name();
    } else if (strcmp(key, "device") != 0) {
        return refuse_key(key, "string");
    } else if (device < 0) {
        *value = device == DEVICE_CPU ? "cpu" : "auto";
    } else {
        snprintf(context->device_text, sizeof context->device_text, "cuda:%d", device);
        *value = context->device_text;
    }
    return ANYLA_OK;
}

static int64_t held(const anyla_context *context, backend_buffer buffer)
{
    size_t bytes = 0;
    for (int device = 0; device < BACKEND_MAX_DEVICES; device++)
        if (context->queues[device])
            bytes += plugin_table()->held(context->queues[device], buffer);
    return (int64_t)bytes;
}

anyla_status anyla_context_get_integer(anyla_context *context, const char *key, int64_t *value)
{
    error_enter(__func__);
    TRY(check_query(key, value));
    TRY(context_resolve(&context));
    if (strcmp(key, "staged_bytes") == 0)
        *value = context->staged_bytes;
    else if (strcmp(key, "workspace_bytes") == 0)
        *value = held(context, BUFFER_WORKSPACE) + held(context, BUFFER_CARRY);
    else if (strcmp(key, "pinned_bytes") == 0)
        *value = held(context, BUFFER_PINNED);
    else if (strcmp(key, "threads") == 0)
        *value = process_threads(&context->options);
    else
        return refuse_key(key, "integer");
    return ANYLA_OK;
}
