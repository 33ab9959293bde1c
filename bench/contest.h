/* One workload, timed as the floor, anyla and each peer run it. */
#ifndef ANYLA_BENCH_CONTEST_H
#define ANYLA_BENCH_CONTEST_H

#include "report.h"

typedef struct benchmark {
    settings settings;
    rig rig;
    library libraries[MAX_LISTED]; /* the handle of a missing peer's is null */
    bool wrong_result, missing_peer;
} benchmark;

/* The elements in a batch of the default size. */
int64_t default_elements(const benchmark *b, int32_t type);

/* Reports a row for each peer. The arrays live in `home`. If that is not the benchmark's own rig,
 * a peer's time includes copying them there and back. */
void contest_run(benchmark *b, rig *home, shape wanted, const char *name);

/* The parts of that: a row with the floor alone, and anyla's outcome with the rig's context. */
row contest_row(const benchmark *b, const workload *w, const char *name);
outcome contest_ours(const benchmark *b, const workload *w);
void contest_report(benchmark *b, const row *r);

/* The operations "vector" and "host". */
void run_vectors(benchmark *b, int32_t type);
void run_host(benchmark *b, int32_t type);

#endif
