/* The conformance suite: every dense operation, through the public header, on one device.
 *
 * The groups of cases describe trials. A trial (trial.h) makes its matrices (matrices.h), lays them
 * out in guarded memory (operand.h), calls the library, and has each member judged (judge.h).
 * Products and vector operations have trials of their own (blas_trial.h). */
#ifndef ANYLA_CONFORMANCE_SUITE_H
#define ANYLA_CONFORMANCE_SUITE_H

#include "anyla.h"

#include <stdbool.h>
#include <stddef.h>

/* How many trials to run. A GPU has more kernels to reach, and factors large matrices at once. */
typedef enum effort { EFFORT_QUICK, EFFORT_CPU, EFFORT_GPU, EFFORT_COUNT } effort;

typedef struct suite_state {
    anyla_context *context;
    effort effort;
    bool on_cpu;
    bool device_lost; /* a kernel faulted, and no later call can work */
} suite_state;

extern suite_state suite;

static inline int effort_picks(int quick, int cpu, int gpu)
{
    return (const int[EFFORT_COUNT]){quick, cpu, gpu}[suite.effort];
}

/* Checks that a call that the suite itself relies on succeeded. */
bool suite_call(anyla_status status);

/* Sets small caps on workspace and staging, and an odd number of threads. */
bool suite_cramp(anyla_options *options);

void run_size_sweeps(void);
void run_rectangles(void);
void run_broadcasts(void);
void run_lists(void);
void run_empty_problems(void);
void run_edge_cases(void);
void run_large_problems(void);
void run_repeats(void);
void run_products(void);
void run_vectors(void);

#endif
