/* The entry points of dense/, which is compiled once for each element type and instruction set. */
#ifndef ANYLA_CPU_VARIANTS_H
#define ANYLA_CPU_VARIANTS_H

#include "anyla.h"
#include "core/dense_job.h"

typedef anyla_status dense_variant(const dense_job *job, int threads);

dense_variant dense_f32_baseline, dense_f64_baseline, dense_c64_baseline, dense_c128_baseline;
dense_variant dense_f32_avx2, dense_f64_avx2, dense_c64_avx2, dense_c128_avx2;
dense_variant dense_f32_avx512, dense_f64_avx512, dense_c64_avx512, dense_c128_avx512;

#endif
