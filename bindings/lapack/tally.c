#include "tally.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ON_CPU, ON_GPU, PASSED_ON, PLACE_COUNT };

static bool wanted;
static _Thread_local bool used_gpu;
static atomic_long counts[ROUTINE_COUNT][TYPE_COUNT][PLACE_COUNT];

__attribute__((constructor)) static void read_setting(void)
{
    const char *setting = getenv("ANYLA_LAPACK_REPORT");
    wanted = setting && *setting && strcmp(setting, "0") != 0;
}

void tally_note_device(void)
{
    const char *device = NULL;
    if (wanted && anyla_context_get_string(NULL, "device", &device) == ANYLA_OK)
        used_gpu |= strncmp(device, "cuda", 4) == 0;
}

void tally_call(routine which, int32_t type, bool passed_on)
{
    if (!wanted)
        return;
    if (!passed_on)
        tally_note_device();
    counts[which][type - ANYLA_F32][passed_on ? PASSED_ON : (used_gpu ? ON_GPU : ON_CPU)]++;
    used_gpu = false;
}

__attribute__((destructor)) static void print_counts(void)
{
    for (routine which = 0; wanted && which < ROUTINE_COUNT; which++) {
        for (int32_t type = ANYLA_F32; type <= ANYLA_C128; type++) {
            atomic_long *count = counts[which][type - ANYLA_F32];
            if (count[ON_CPU] + count[ON_GPU] + count[PASSED_ON] > 0)
                fprintf(stderr, "anyla: %s: %ld on the CPU, %ld on a GPU, %ld passed on\n",
                        routine_name(which, type).text, count[ON_CPU], count[ON_GPU],
                        count[PASSED_ON]);
        }
    }
}
