/* What the choice of kernel and of thread count rests on. */
#ifndef ANYLA_CPU_DENSE_ROUTE_H
#define ANYLA_CPU_DENSE_ROUTE_H

#include "cpu/dense/operand.h"

/* Roughly the vector operations that one member takes, moving it included. */
static inline double member_work(const dense_job *job)
{
    const double moves = 16;
    double depth = is_factorization(job) ? (double)smaller(job->rows, job->columns) / 3 : 0;
    double matrix = (double)job->rows * job->columns * (depth * PARTS + moves);
    double solves = (double)job->rows * (double)job->rhs_count * (job->rows * PARTS + moves);
    return (matrix + solves) * (double)sizeof(scalar) / VECTOR_BYTES;
}

#endif
