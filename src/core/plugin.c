#include "core/plugin.h"

#include "core/error.h"
#include "core/process.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLUGIN_FILE "libanyla_cuda.so"

static char own_plugin[PATH_MAX + sizeof PLUGIN_FILE];
static const backend *table;
static char load_failure[900];
static atomic_bool started;
static bool forked;

static void note_fork(void)
{
    forked = started;
}

/* The folder is fixed now, since the path that we were loaded by may be relative. */
__attribute__((constructor)) static void find_own_folder(void)
{
    pthread_atfork(NULL, NULL, note_fork);
    Dl_info self;
    char *name = NULL;
    if (dladdr(own_plugin, &self) && realpath(self.dli_fname, own_plugin))
        name = strrchr(own_plugin, '/');
    memcpy(name ? name + 1 : own_plugin, PLUGIN_FILE, sizeof PLUGIN_FILE);
}

static void explain_missing(const char *path)
{
    if (path != own_plugin)
        snprintf(load_failure, sizeof load_failure,
                 "ANYLA_PLUGIN names %.400s, which does not exist; correct it or unset it", path);
    else if (ANYLA_HAVE_CUDA)
        snprintf(load_failure, sizeof load_failure,
                 "the CUDA plugin %.400s is missing; reinstall anyla, and keep the plugin in the "
                 "folder of libanyla.so",
                 path);
    else
        snprintf(load_failure, sizeof load_failure,
                 "this build of anyla has no CUDA plugin; to use a GPU, install the CUDA toolkit "
                 "(12 or later) and build again with -DANYLA_CUDA=ON");
}

static void load(void)
{
    const char *path = secure_getenv("ANYLA_PLUGIN");
    if (!path || !*path)
        path = own_plugin;
    if (access(path, F_OK) != 0) {
        explain_missing(path);
        return;
    }
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!plugin) {
        snprintf(load_failure, sizeof load_failure,
                 "the CUDA plugin cannot be loaded (%.600s); reinstall anyla", dlerror());
        return;
    }
    const char *(*build)(void) = (const char *(*)(void))dlsym(plugin, "anyla_plugin_build");
    const backend *(*fill)(backend_fail *) =
        (const backend *(*)(backend_fail *))dlsym(plugin, "anyla_plugin_table");
    if (build && fill && strcmp(build(), ANYLA_BUILD) == 0)
        table = fill(fail);
    else
        snprintf(load_failure, sizeof load_failure,
                 "the CUDA plugin %.400s is from another build of anyla (%.60s, where the library "
                 "is %s); install both from one build",
                 path, build ? build() : "unknown", ANYLA_BUILD);
}

static bool is_loaded(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return table != NULL;
}

anyla_status plugin_start(int32_t *device_count)
{
    *device_count = 0;
    if (forked)
        return fail(ANYLA_ERROR_UNAVAILABLE,
                    "no GPU can be used after a fork from a process that had started CUDA; use the "
                    "device \"cpu\" here, or start the process with exec or spawn");
    if (!is_loaded())
        return fail(ANYLA_ERROR_UNAVAILABLE, "%s", load_failure);
    TRY(table->count(device_count));
    if (*device_count > BACKEND_MAX_DEVICES)
        *device_count = BACKEND_MAX_DEVICES;
    started = true;
    return ANYLA_OK;
}

anyla_status plugin_find_device(int32_t device)
{
    int32_t count = 0;
    TRY(plugin_start(&count));
    if (device >= 0 && device < count)
        return ANYLA_OK;
    return fail(ANYLA_ERROR_UNAVAILABLE,
                "there is no GPU cuda:%d; this process sees %d, numbered from 0", device, count);
}

const backend *plugin_table(void)
{
    return table;
}

bool plugin_is_forked(void)
{
    return forked;
}

bool plugin_should_locate(void)
{
    if (started)
        return true;
    if (!process_driver_is_live())
        return false;
    int32_t count = 0;
    error_mute(true);
    plugin_start(&count);
    error_mute(false);
    return true;
}

anyla_status plugin_locate(const void *address, memory_place *place)
{
    if (started)
        return table->locate(address, place);
    /* The caller has a GPU that we cannot use: say why, rather than crash on its memory. */
    *place = (memory_place){.kind = ANYLA_MEMORY_HOST};
    if (!process_driver_owns(address))
        return ANYLA_OK;
    int32_t count = 0;
    TRY(plugin_start(&count));
    return table->locate(address, place);
}
