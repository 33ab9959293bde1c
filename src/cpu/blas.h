/* The CPU's products and vector operations, as the rest of the library sees them. Each runs on up
 * to `threads` threads (at least 1; with 1, OpenMP is not entered), and obtains any scratch memory
 * before it writes an output. */
#ifndef ANYLA_CPU_BLAS_H
#define ANYLA_CPU_BLAS_H

#include "anyla.h"
#include "core/blas_job.h"

anyla_status cpu_product(const product_job *job, int threads);

/* A sum does not depend on the number of threads. */
anyla_status cpu_vector(const vector_job *job, int threads);

#endif
