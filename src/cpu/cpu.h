/* The CPU back end, as the rest of the library sees it. */
#ifndef ANYLA_CPU_CPU_H
#define ANYLA_CPU_CPU_H

#include "anyla.h"
#include "core/dense_job.h"

/* The name of the instruction set in use, or an error when ANYLA_ISA is unknown or unsupported. */
anyla_status cpu_instruction_set(const char **name);

/* Runs the job on up to `threads` threads (at least 1; with 1, OpenMP is not entered). Scratch
 * memory is a few members' worth for each thread, and is obtained before any output is written. */
anyla_status cpu_dense(const dense_job *job, int threads);

#endif
