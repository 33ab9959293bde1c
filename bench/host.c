/* Arrays in ordinary host memory: what anyla's staging gains over plain copies, and how well
 * "auto" chooses. Times are by the wall clock. */
#include "contest.h"

#include <stdio.h>
#include <string.h>

enum {
    STAGED_BYTES = 512 << 20,
    /* A small call is timed as one of many, up to these limits. */
    ELEMENTS_IN_A_ROW = 1 << 17,
    CALLS_IN_A_ROW = 100
};

typedef struct size {
    int64_t n, batch; /* a batch of 0 has STAGED_BYTES in A */
} size;

/* Each list ends with n = 0. */
static const size staged_products[] = {{8192, 1}, {0}};
static const size staged_systems[] = {{8, 0}, {32, 0}, {128, 0}, {0}};
static const size auto_products[] = {{8, 1},      {64, 1},     {256, 1},  {512, 1},
                                     {1024, 1},   {2048, 1},   {4096, 1}, {16, 1000},
                                     {16, 65536}, {128, 1024}, {512, 64}, {0}};
static const size auto_systems[] = {{8, 1},    {8, 1000}, {8, 262144}, {32, 100}, {32, 32768},
                                    {128, 1},  {128, 64}, {128, 2048}, {512, 1},  {512, 128},
                                    {1024, 1}, {2048, 1}, {0}};

static void run_auto(benchmark *b, rig *host, shape wanted, const char *name)
{
    int64_t fitting = ELEMENTS_IN_A_ROW / (wanted.per_call * wanted.n * wanted.n);
    wanted.calls = 1 + (fitting < CALLS_IN_A_ROW ? fitting : CALLS_IN_A_ROW);
    rig_reserve(host, workload_bytes(&wanted));
    workload w = workload_create(host, &wanted, 0);
    row r = contest_row(b, &w, name);

    const char *path = NULL;
    char device[48];
    anyla_context *named = host->context;
    host->context = open_context("auto", b->settings.threads);
    r.ours = contest_ours(b, &w);
    must_succeed(anyla_context_get_string(host->context, "device", &path));
    snprintf(device, sizeof device, "auto=%s", path);
    r.device = device;
    anyla_context_destroy(host->context);

    host->context = open_context("cpu", b->settings.threads);
    r.peer = "cpu";
    r.theirs = contest_ours(b, &w);
    contest_report(b, &r);
    anyla_context_destroy(host->context);

    host->context = named;
    if (b->rig.machine->is_gpu) {
        r.peer = "cuda";
        r.theirs = contest_ours(b, &w);
        contest_report(b, &r);
    }
}

static void run_part(benchmark *b, rig *host, int32_t type, const char *part)
{
    const settings *s = &b->settings;
    bool automatic = strncmp(part, "auto-", 5) == 0;
    operation which = operation_named(automatic ? part + 5 : part);
    const size *defaults = which == OP_GEMM ? (automatic ? auto_products : staged_products)
                                            : (automatic ? auto_systems : staged_systems);
    char name[32];
    snprintf(name, sizeof name, "%s%s", automatic ? "" : "host-", part);
    for (int i = 0; s->size_count > 0 ? i < s->size_count : defaults[i].n > 0; i++) {
        size next = s->size_count > 0 ? (size){s->sizes[i], 0} : defaults[i];
        int64_t batch = s->batch > 0 ? s->batch : next.batch;
        if (batch == 0)
            batch = STAGED_BYTES / (next.n * next.n * anyla_type_size(type));
        shape wanted = {which, type, s->order, next.n, s->rhs_count, batch > 0 ? batch : 1, 1};
        if (automatic)
            run_auto(b, host, wanted, name);
        else
            contest_run(b, host, wanted, name);
    }
}

void run_host(benchmark *b, int32_t type)
{
    rig host = {.machine = &cpu_machine,
                .context = b->rig.context,
                .memory = ANYLA_MEMORY_HOST,
                .threads = b->rig.threads};
    cpu_machine.open(0, host.threads);
    for (int i = 0; i < b->settings.part_count; i++)
        run_part(b, &host, type, b->settings.parts[i]);
    rig_release(&host);

    int64_t pinned = 0;
    must_succeed(anyla_context_get_integer(b->rig.context, "pinned_bytes", &pinned));
    fprintf(stderr, "anyla holds %.1f MiB of pinned memory\n", (double)pinned * 0x1p-20);
}
