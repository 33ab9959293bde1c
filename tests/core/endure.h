#ifndef ANYLA_TESTS_CORE_ENDURE_H
#define ANYLA_TESTS_CORE_ENDURE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How much is held on the GPUs, in any unit. */
typedef int64_t gpu_gauge(void);

/* Checks that a long run of mixed calls holds no more at its end than after its first rounds. */
void endure(const char *device, gpu_gauge *gauge);

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif
