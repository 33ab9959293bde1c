#include "contest.h"

#include "timing.h"

#include <math.h>
#include <stdio.h>

enum { GPU_BATCH_ELEMENTS = 1 << 26, CPU_BATCH_BYTES = 128 << 20 };

/* A function to call on each of a workload's shares in turn. */
typedef struct contender {
    const workload *workload;
    void (*call)(const workload *w, int64_t first);
    const workload *twin; /* null, or the device's copy, on which the calls are made */
    bool inverts_to_spare;
} contender;

int64_t default_elements(const benchmark *b, int32_t type)
{
    return b->rig.machine->is_gpu ? GPU_BATCH_ELEMENTS : CPU_BATCH_BYTES / anyla_type_size(type);
}

static void restore_inputs(const void *state)
{
    workload_restore(((const contender *)state)->workload);
}

static void upload(const workload *host, const workload *twin)
{
    const machine *m = twin->rig->machine;
    m->copy(twin->a.data, host->a.data, stack_bytes(&host->a));
    m->copy(twin->b.data, host->b.data, stack_bytes(&host->b));
    if (host->operation == OP_SOLVE)
        m->copy(twin->pivots.data, host->pivots.data, stack_bytes(&host->pivots));
}

static void fetch_stack(const workload *twin, const stack *to, const stack *from)
{
    twin->rig->machine->fetch(to->data, from->data, 1, 1, stack_bytes(to));
}

/* Only what anyla's call also gives back. */
static void download(const workload *host, const workload *twin, bool from_spare)
{
    if (host->operation == OP_GEMM)
        fetch_stack(twin, &host->c, &twin->c);
    else if (host->b.columns > 0)
        fetch_stack(twin, &host->b, &twin->b);
    else
        fetch_stack(twin, from_spare ? &host->spare : &host->a,
                    from_spare ? &twin->spare : &twin->a);
    if (host->operation == OP_LU)
        fetch_stack(twin, &host->pivots, &twin->pivots);
    if (host->operation != OP_SOLVE)
        fetch_stack(twin, &host->info, &twin->info);
}

static void make_calls(const void *state)
{
    const contender *c = state;
    if (c->twin)
        upload(c->workload, c->twin);
    for (int64_t first = 0; first < c->workload->a.count; first += c->workload->per_call)
        c->call(c->twin ? c->twin : c->workload, first);
    if (c->twin)
        download(c->workload, c->twin, c->inverts_to_spare);
}

static double time_a_call(const benchmark *b, contender c)
{
    double total = median_time(c.workload->rig->machine,
                               (timed_work){restore_inputs, make_calls, &c}, b->settings.repeats);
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
static outcome time_peer(const benchmark *b, int index, const workload *w, const workload *twin)
{
    const peer *p = b->settings.peers[index].peer;
    const workload *called = twin ? twin : w;
    outcome best = {INFINITY, 0};
    for (const method *const *m = w->operation == OP_GEMM ? p->product_methods : p->methods; *m;
         m++) {
        if (!(*m)->suits(called))
            continue;
        (*m)->prepare(&b->libraries[index], called);
        bool in_spare = w->operation == OP_INVERSE && (*m)->inverts_to_spare;
        best.milliseconds =
            fmin(best.milliseconds, time_a_call(b, (contender){w, (*m)->call, twin, in_spare}));
        best.error = fmax(best.error, workload_error(w, in_spare ? &w->spare : &w->a));
        if ((*m)->finish)
            (*m)->finish(called);
    }
    return best;
}

row contest_row(const benchmark *b, const workload *w, const char *name)
{
    return (row){.operation = name,
                 .device = b->rig.name,
                 .type = w->a.type,
                 .n = w->a.rows,
                 .batch = w->per_call,
                 .flops = workload_flops(w) * (double)w->per_call,
                 .floor_milliseconds =
                     time_a_call(b, (contender){.workload = w, .call = copy_share})};
}

outcome contest_ours(const benchmark *b, const workload *w)
{
    double milliseconds = time_a_call(b, (contender){.workload = w, .call = workload_call});
    return (outcome){milliseconds, workload_error(w, &w->a)};
}

void contest_report(benchmark *b, const row *r)
{
    b->wrong_result |= !report_row(&b->settings, &b->rig, r);
}

static workload create_in(rig *home, const shape *wanted)
{
    rig_reserve(home, workload_bytes(wanted));
    return workload_create(home, wanted, 0);
}

void contest_run(benchmark *b, rig *home, shape wanted, const char *name)
{
    workload w = create_in(home, &wanted);
    workload twin = {0};
    row r = contest_row(b, &w, name);
    r.ours = contest_ours(b, &w);
    for (int i = 0; i < b->settings.peer_count; i++) {
        if (!b->libraries[i].handle)
            continue;
        if (wanted.order != ANYLA_COLUMN_MAJOR) {
            wanted.order = ANYLA_COLUMN_MAJOR;
            w = create_in(home, &wanted);
        }
        if (home != &b->rig)
            twin = create_in(&b->rig, &wanted);
        const char *peer_name = b->settings.peers[i].peer->name;
        r.theirs = time_peer(b, i, &w, twin.rig ? &twin : NULL);
        if (isinf(r.theirs.milliseconds)) {
            fprintf(stderr, "anyla-bench: %s has no call for this batch at n = %d\n", peer_name,
                    (int)r.n);
            continue;
        }
        r.peer = peer_name;
        contest_report(b, &r);
    }
    if (!r.peer)
        contest_report(b, &r);
}
