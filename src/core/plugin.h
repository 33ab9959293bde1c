/* The GPU plugin, loaded when a GPU is first wanted and kept for the life of the process. */
#ifndef ANYLA_CORE_PLUGIN_H
#define ANYLA_CORE_PLUGIN_H

#include "core/backend.h"

/* Loads the plugin, starts the driver and counts the devices; or says why there are none. */
anyla_status plugin_start(int32_t *device_count);

/* Refuses a device that does not exist, after plugin_start's own refusals. */
anyla_status plugin_find_device(int32_t device);

/* The table, once plugin_start has succeeded. */
const backend *plugin_table(void);

/* Whether this process was forked from one that had started the driver, and so cannot use it. */
bool plugin_is_forked(void);

/* Whether any memory can be other than host memory yet. Never starts the driver. */
bool plugin_should_locate(void);

/* Says what `address` is, after plugin_should_locate has given true. */
anyla_status plugin_locate(const void *address, memory_place *place);

#endif
