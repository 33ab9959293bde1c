/* What the library must know of the process that it is a guest in. */
#ifndef ANYLA_CORE_PROCESS_H
#define ANYLA_CORE_PROCESS_H

#include "core/options.h"

/* The CPU threads that a call may use now. */
int process_threads(const anyla_options *options);

/* The processor's product name. */
const char *process_cpu_name(void);

/* Whether anyone has loaded and initialised the CUDA driver. Does neither itself. */
bool process_driver_is_live(void);

/* Whether a live driver says that the host cannot touch this address. For use with no plugin. */
bool process_driver_owns(const void *address);

#endif
