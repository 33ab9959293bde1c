/* A plugin from another build, whose table must not be asked for. */
#include "core/backend.h"

#include <stdlib.h>

const char *anyla_plugin_build(void)
{
    return "0.0.0+stale";
}

const backend *anyla_plugin_table(backend_fail *library_fail)
{
    (void)library_fail;
    abort();
}
