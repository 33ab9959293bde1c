#include "mixed.h"
#include "report.h"
#include "timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { GPU_BATCH_ELEMENTS = 1 << 26, CPU_BATCH_BYTES = 128 << 20, CALLS_IN_A_ROW = 1000 };

typedef struct benchmark {
    settings settings;
    rig rig;
    library libraries[MAX_LISTED]; /* the handle of a missing peer's is null */
    bool wrong_result, missing_peer;
} benchmark;

/* A function to call on each of a workload's shares in turn. */
typedef struct contender {
    const workload *workload;
    void (*call)(const workload *w, int64_t first);
} contender;

static void restore_inputs(const void *state)
{
    workload_restore(((const contender *)state)->workload);
}

static void make_calls(const void *state)
{
    const contender *c = state;
    for (int64_t first = 0; first < c->workload->a.count; first += c->workload->per_call)
        c->call(c->workload, first);
}

static double time_a_call(const benchmark *b, contender c)
{
    double total = median_time(b->rig.machine, (timed_work){restore_inputs, make_calls, &c},
                               b->settings.repeats);
    return total * (double)c.workload->per_call / (double)c.workload->a.count;
}

static void copy_share(const workload *w, int64_t first)
{
    int64_t bytes = workload_floor_bytes(w);
    int64_t offset = first / w->per_call * bytes;
    /* Rounded down, because a GPU copies unaligned ends slowly. */
    w->rig->machine->copy(w->rig->work + offset / 16 * 16, w->rig->saved + offset / 16 * 16,
                          bytes < 16 ? bytes : bytes / 16 * 16);
}

/* Gives an infinite time if none of the peer's methods suits the workload. */
static outcome time_peer(const benchmark *b, int index, const workload *w)
{
    outcome best = {INFINITY, 0};
    for (const method *const *m = b->settings.peers[index].peer->methods; *m; m++) {
        if (!(*m)->suits(w))
            continue;
        (*m)->prepare(&b->libraries[index], w);
        best.milliseconds = fmin(best.milliseconds, time_a_call(b, (contender){w, (*m)->call}));
        bool in_spare = w->operation == OP_INVERSE && (*m)->inverts_to_spare;
        best.error = fmax(best.error, workload_error(w, in_spare ? &w->spare : &w->a));
        if ((*m)->finish)
            (*m)->finish(w);
    }
    return best;
}

/* The elements in a batch of the default size. */
static int64_t default_elements(const benchmark *b, int32_t type)
{
    return b->rig.machine->is_gpu ? GPU_BATCH_ELEMENTS : CPU_BATCH_BYTES / anyla_type_size(type);
}

static shape shape_for(const benchmark *b, int32_t type, int64_t n)
{
    const settings *s = &b->settings;
    int64_t fitting = s->mode == MODE_CALLS ? 1 : default_elements(b, type) / (n * n);
    return (shape){.operation = s->operation,
                   .type = type,
                   .order = s->order,
                   .n = n,
                   .rhs_count = s->rhs_count,
                   .per_call = s->batch > 0 ? s->batch : (fitting > 0 ? fitting : 1),
                   .calls = s->mode == MODE_CALLS ? CALLS_IN_A_ROW : 1};
}

static void run_size(benchmark *b, int32_t type, int64_t n)
{
    shape wanted = shape_for(b, type, n);
    rig_reserve(&b->rig, workload_bytes(&wanted));
    workload w = workload_create(&b->rig, &wanted, 0);
    row r = {.type = type, .n = n, .batch = w.per_call};
    r.flops = workload_flops(&w) * (double)w.per_call;
    r.floor_milliseconds = time_a_call(b, (contender){&w, copy_share});
    r.ours.milliseconds = time_a_call(b, (contender){&w, workload_call});
    r.ours.error = workload_error(&w, &w.a);

    for (int i = 0; i < b->settings.peer_count; i++) {
        if (!b->libraries[i].handle)
            continue;
        if (wanted.order != ANYLA_COLUMN_MAJOR) {
            wanted.order = ANYLA_COLUMN_MAJOR;
            w = workload_create(&b->rig, &wanted, 0);
        }
        const char *name = b->settings.peers[i].peer->name;
        r.theirs = time_peer(b, i, &w);
        if (isinf(r.theirs.milliseconds)) {
            fprintf(stderr, "anyla-bench: %s has no call for this batch at n = %d\n", name, (int)n);
            continue;
        }
        r.peer = name;
        b->wrong_result |= !report_row(&b->settings, &b->rig, &r);
    }
    if (!r.peer)
        b->wrong_result |= !report_row(&b->settings, &b->rig, &r);
}

static void run_type(benchmark *b, int32_t type)
{
    const settings *s = &b->settings;
    if (s->mode == MODE_MIXED) {
        row r = time_mixed(s, &b->rig, type, default_elements(b, type));
        b->wrong_result |= !report_row(s, &b->rig, &r);
        return;
    }
    for (int i = 0; i < s->size_count; i++)
        run_size(b, type, s->sizes[i]);
}

static void open_peers(benchmark *b)
{
    settings *s = &b->settings;
    bool on_gpu = b->rig.machine->is_gpu;
    for (int i = 0; !s->peers_given && peer_at(i); i++) {
        if (peer_at(i)->on_gpu == on_gpu && peer_at(i)->default_operations & (1U << s->operation))
            s->peers[s->peer_count++] = (chosen_peer){peer_at(i), NULL};
    }
    for (int i = 0; i < s->peer_count; i++) {
        const peer *p = s->peers[i].peer;
        if (p->on_gpu != on_gpu)
            stop(EXIT_USAGE, "the peer %s does not run on %s; change --peers or --device", p->name,
                 b->rig.name);
        if (!peer_open(p, s->peers[i].path, &b->libraries[i]))
            b->missing_peer |= s->peers_given;
    }
}

int main(int argc, char **argv)
{
    /* Left set, these would keep OpenBLAS from choosing its best kernels. */
    unsetenv("OPENBLAS_CORETYPE");
    unsetenv("OPENBLAS_L2_SIZE");

    static benchmark b;
    const settings *s = &b.settings;
    settings_parse(&b.settings, argc, argv);
    rig_open(&b.rig, s->device, s->threads);
    if (s->mode != MODE_MIXED)
        open_peers(&b);
    report_header(s, &b.rig);
    for (int t = 0; t < s->type_count; t++)
        run_type(&b, s->types[t]);
    rig_close(&b.rig);
    if (b.wrong_result)
        return EXIT_WRONG_RESULT;
    return b.missing_peer ? EXIT_ENVIRONMENT : 0;
}
