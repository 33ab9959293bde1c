#include "core/library.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>

static void *try_file(const char *file, const char *const *symbols, void **addresses)
{
    void *handle = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return NULL;
    bool usable = !dlsym(handle, "anyla_version");
    for (int i = 0; usable && symbols[i]; i++) {
        addresses[i] = dlsym(handle, symbols[i]);
        usable = addresses[i] != NULL;
    }
    if (usable)
        return handle;
    for (int i = 0; symbols[i]; i++)
        addresses[i] = NULL;
    dlclose(handle);
    return NULL;
}

void *library_open(const char *variable, const char *const *files, const char *const *symbols,
                   void **addresses)
{
    const char *chosen = variable ? secure_getenv(variable) : NULL;
    if (chosen && *chosen)
        return try_file(chosen, symbols, addresses);
    void *handle = NULL;
    for (int i = 0; !handle && files[i]; i++)
        handle = try_file(files[i], symbols, addresses);
    return handle;
}
