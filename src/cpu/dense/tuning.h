/* Every threshold and block size of the CPU kernels. None of them changes a result. */
#ifndef ANYLA_CPU_DENSE_TUNING_H
#define ANYLA_CPU_DENSE_TUNING_H

#include "cpu/dense/variant.h"

#define BY_TYPE(f32, f64, c64, c128)                                                               \
    (IS_COMPLEX ? (REAL_BYTES == 4 ? (c64) : (c128)) : (REAL_BYTES == 4 ? (f32) : (f64)))

#ifndef T_LANES
#define T_LANES 32
#endif
#ifndef T_SOLVE
#define T_SOLVE 32
#endif
#ifndef T_BLOCK
#define T_BLOCK 192
#endif
#ifndef T_CHUNK
#define T_CHUNK (192 << 10)
#endif
#ifndef T_BUNDLE
#define T_BUNDLE (8 << 10)
#endif
#ifndef T_IBUNDLE
#define T_IBUNDLE (128 << 10)
#endif
#ifndef T_PREFETCH
#define T_PREFETCH (1 << 20)
#endif

enum {
    LANES_FACTOR_LIMIT = T_LANES,
    LANES_SOLVE_LIMIT = T_SOLVE,
    LANES_INTERLEAVED_LIMIT = 64,
    EXACT_CONDITION_LIMIT = 64,
    STREAM_RHS_LIMIT = 2,
    BUNDLE_BYTES = T_BUNDLE,
    INTERLEAVED_BUNDLE_BYTES = T_IBUNDLE,
    PREFETCH_BYTES = T_PREFETCH,
    BLOCK_COLUMNS = T_BLOCK,
    SHARED_BLOCK_COLUMNS = 48,
    ROW_CHUNK_BYTES = T_CHUNK,
    WORK_PER_THREAD = 20000,
    SHARED_MEMBER_WORK = 500000,
};

#endif
