/* Solves for a few right-hand sides while the factors stream by, without holding them in scratch.
 */
#ifndef ANYLA_CPU_DENSE_STREAM_SOLVE_H
#define ANYLA_CPU_DENSE_STREAM_SOLVE_H

#include "anyla.h"
#include "cpu/dense/operand.h"

#define stream_run VARIANT(stream_run)

anyla_status stream_run(const dense_job *job, int threads);

#endif
