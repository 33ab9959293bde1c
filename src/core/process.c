#include "core/process.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#ifdef _OPENMP
#include <omp.h>
#endif

/* OpenMP's thread pool does not survive a fork: a child that entered it would hang. */
static bool forked;

static void note_fork(void)
{
    forked = true;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

int process_threads(const anyla_options *options)
{
#ifdef _OPENMP
    int asked = (int)options->values[OPTION_THREADS];
    if (!forked && !omp_in_parallel())
        return asked ? asked : omp_get_max_threads();
#else
    (void)options;
#endif
    return 1;
}

static char cpu_name[128] = "CPU";

static void read_cpu_name(void)
{
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256];
    while (fgets(line, sizeof line, file))
        if (sscanf(line, "model name : %127[^\n]", cpu_name) == 1)
            break;
    fclose(file);
}

const char *process_cpu_name(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_cpu_name);
    return cpu_name;
}

/* The two driver calls made without the plugin, and the constants of their stable interface. */
typedef int device_count_call(int *count);
typedef int pointer_attribute_call(void *value, int attribute, unsigned long long address);
enum { ATTRIBUTE_MEMORY_TYPE = 2, ATTRIBUTE_IS_MANAGED = 8, MEMORY_TYPE_DEVICE = 2 };

static device_count_call *_Atomic driver_device_count;
static pointer_attribute_call *_Atomic driver_pointer_attribute;

typedef struct library_scan {
    unsigned long long loads; /* the process's count of loaded libraries, at the last full scan */
    bool started;
    bool found;
} library_scan;

static int scan_library(struct dl_phdr_info *library, size_t size, void *argument)
{
    (void)size;
    library_scan *scan = argument;
    if (!scan->started && scan->loads == library->dlpi_adds)
        return 1;
    scan->started = true;
    scan->loads = library->dlpi_adds;
    scan->found = strstr(library->dlpi_name, "libcuda.so") != NULL;
    return scan->found;
}

/* Every CPU call comes here. Asking dlopen about a library that is not loaded searches the disk,
 * so the list of libraries is read first, and only when it has grown. */
static void look_for_driver(void)
{
    static _Atomic unsigned long long loads_seen;
    library_scan scan = {.loads = loads_seen};
    dl_iterate_phdr(scan_library, &scan);
    void *driver = scan.found ? dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (driver) {
        driver_pointer_attribute = (pointer_attribute_call *)dlsym(driver, "cuPointerGetAttribute");
        driver_device_count = (device_count_call *)dlsym(driver, "cuDeviceGetCount");
    } else if (scan.started) {
        loads_seen = scan.loads;
    }
}

bool process_driver_is_live(void)
{
    if (!driver_device_count)
        look_for_driver();
    device_count_call *device_count = driver_device_count;
    int count = 0;
    return device_count && device_count(&count) == 0 && count > 0;
}

bool process_driver_owns(const void *address)
{
    pointer_attribute_call *attribute = driver_pointer_attribute;
    unsigned type = 0;
    unsigned managed = 0;
    return attribute && attribute(&type, ATTRIBUTE_MEMORY_TYPE, (uintptr_t)address) == 0 &&
           type == MEMORY_TYPE_DEVICE &&
           attribute(&managed, ATTRIBUTE_IS_MANAGED, (uintptr_t)address) == 0 && !managed;
}
