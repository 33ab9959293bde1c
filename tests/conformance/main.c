#include "check.h"
#include "memory.h"
#include "suite.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>

suite_state suite;

static const char usage[] =
    "usage: anyla-conformance --device NAME [--filter TEXT] [--quick] [--skip-unsupported-isa]\n"
    "\n"
    "Runs every dense operation over types, sizes and layouts, and checks each result.\n"
    "\n"
    "  --device NAME    cpu, cuda or cuda:N; the run fails if it cannot be used\n"
    "  --filter TEXT    only the cases whose name holds TEXT. Names are like lu/f64/17-34,\n"
    "                   broadcast/lu, list/lu, edge/tie/33-128, large/..., repeat/...,\n"
    "                   gemm/f32/17-34, gemm/gemv/c64 and vector/norm/f64\n"
    "  --quick          few, small batches, some in allocations of their exact size: for\n"
    "                   sanitizers\n"
    "  --skip-unsupported-isa\n"
    "                   exit with status 77 if the processor lacks the set that ANYLA_ISA names\n";

typedef struct arguments {
    const char *device;
    bool quick;
    bool skip_unsupported_isa;
} arguments;

static bool parse_arguments(int argc, char **argv, arguments *parsed)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--device") == 0 && i + 1 < argc)
            parsed->device = argv[++i];
        else if (strcmp(argv[i], "--filter") == 0 && i + 1 < argc)
            check_set_filter(argv[++i]);
        else if (strcmp(argv[i], "--quick") == 0)
            parsed->quick = true;
        else if (strcmp(argv[i], "--skip-unsupported-isa") == 0)
            parsed->skip_unsupported_isa = true;
        else
            return false;
    }
    return parsed->device != NULL;
}

bool suite_call(anyla_status status)
{
    suite.device_lost |= status == ANYLA_ERROR_DEVICE;
    return CHECK_THAT(status == ANYLA_OK, "%s", anyla_error_message());
}

bool suite_cramp(anyla_options *options)
{
    return suite_call(anyla_options_set_integer(options, "workspace_bytes", 1 << 20)) &&
           suite_call(anyla_options_set_integer(options, "pinned_bytes", 1 << 20)) &&
           suite_call(anyla_options_set_integer(options, "piece_bytes", 200000)) &&
           suite_call(anyla_options_set_integer(options, "chunk_bytes", 30000)) &&
           suite_call(anyla_options_set_integer(options, "threads", 3));
}

static bool open_device(const arguments *given, const char *instruction_set)
{
    const char *name = NULL;
    if (anyla_context_create(&suite.context, given->device, NULL) != ANYLA_OK ||
        anyla_context_get_string(suite.context, "device_name", &name) != ANYLA_OK)
        return false;
    suite.on_cpu = strncmp(given->device, "cuda", 4) != 0;
    suite.effort = suite.on_cpu ? EFFORT_CPU : EFFORT_GPU;
    if (given->quick)
        suite.effort = EFFORT_QUICK;
    printf("anyla %s on %s: %s\n", anyla_version(), given->device,
           suite.on_cpu ? instruction_set : name);
    fflush(stdout);
    return true;
}

static void run_groups(void)
{
    run_size_sweeps();
    run_rectangles();
    run_broadcasts();
    run_lists();
    run_empty_problems();
    run_edge_cases();
    run_repeats();
    run_products();
    run_vectors();
    run_large_problems();
    if (suite.device_lost)
        printf("FAIL: the device faulted, so the cases after that one were not run\n");
}

int main(int argc, char **argv)
{
    arguments given = {0};
    if (argc == 2 && strcmp(argv[1], "--help") == 0) {
        fputs(usage, stdout);
        return 0;
    }
    if (!parse_arguments(argc, argv, &given)) {
        fputs(usage, stderr);
        return 2;
    }

    const char *instruction_set = NULL;
    anyla_status status = anyla_instruction_set(&instruction_set);
    if (status == ANYLA_ERROR_UNAVAILABLE && given.skip_unsupported_isa) {
        printf("SKIP: %s\n", anyla_error_message());
        return CHECK_EXIT_SKIPPED;
    }
    if (status != ANYLA_OK || !open_device(&given, instruction_set)) {
        printf("FAIL: %s\n", anyla_error_message());
        return 1;
    }

    /* Keep freed memory in the heap: faulting its pages in again would take most of the time. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);

    run_groups();
    memory_release_all();
    anyla_context_destroy(suite.context);
    return check_finish();
}
