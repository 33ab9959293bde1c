/* Large products by the system's BLAS. */
#ifndef ANYLA_CPU_SYSTEM_BLAS_H
#define ANYLA_CPU_SYSTEM_BLAS_H

#include "anyla.h"
#include "core/blas_job.h"

/* Runs the job if it is one for the BLAS, and says whether it was. Fails only if ANYLA_BLAS names a
 * library that cannot be used. Not for use inside a parallel region of ours. */
anyla_status system_blas_product(const product_job *job, int threads, bool *done);

#endif
