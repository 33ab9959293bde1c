/* Every threshold and block size of the CPU kernels. Only EXACT_CONDITION_LIMIT and
 * RENEWED_DIAGONAL_FROM change a result.
 *
 * To check one, change it and compare what the command above it prints. Each command is
 * `anyla-bench ... --device cpu`, with `--threads 1` unless it names threads, for each --dtype and
 * ANYLA_ISA. */
#ifndef ANYLA_CPU_DENSE_TUNING_H
#define ANYLA_CPU_DENSE_TUNING_H

#include "cpu/simd/variant.h"

enum {
    /* The largest n with an LU kernel of its own: two rows must fit in the registers.
     * lu --sizes 2-16 */
    TINY_LIMIT = VECTOR_BYTES == 16   ? 3
                 : IS_COMPLEX         ? 4
                 : VECTOR_BYTES == 32 ? 8
                                      : 12,

    /* The largest n for the lanes kernels, by what the job does.
     * factor-solve --sizes 48-72, and likewise cholesky, and lu --layout interleaved */
    LANES_LIMIT = 64,
    /* Storing L needs the deferred swaps. lu --sizes 40-64 */
    LANES_STORED_LU_LIMIT = VECTOR_BYTES == 64 ? 61 : 60,
    /* Factoring, with enough right-hand sides to fill a vector. inv --sizes 32-64 */
    LANES_INVERSE_LIMIT = 44,
    /* solve --sizes 32-64 */
    LANES_SOLVE_LIMIT = 56,
    /* solve --rhs 16 --sizes 8-32 */
    LANES_WIDE_SOLVE_LIMIT = 15,

    /* Up to this n the condition number comes from the whole inverse, which is the only way that
     * the lanes kernels have. */
    EXACT_CONDITION_LIMIT = LANES_LIMIT,

    /* Cholesky sums its diagonal apart from this column on, where that costs little. It is a
     * multiple of any LANES, and at least LANES_LIMIT. cholesky --sizes 96-256:32 */
    RENEWED_DIAGONAL_FROM = 128,

    /* The most right-hand sides for the streamed solve. solve --sizes 128,512 --rhs 2, and 3 */
    STREAM_RHS_LIMIT = 2,

    /* Groups are bundled up to this size. lu --sizes 2-12, also with --layout interleaved */
    BUNDLE_BYTES = 8 << 10,
    INTERLEAVED_BUNDLE_BYTES = 128 << 10,

    /* Groups up to this size are fetched two bundles ahead. lu --sizes 6-20 */
    SMALL_GROUP_BYTES = 10 << 10,
    /* Nothing larger is fetched ahead, since it would leave the second-level cache before its turn.
     * lu --sizes 256-512:32 */
    PREFETCH_BYTES = 1 << 20,

    /* The depth of a product, and how much of its triangle is used at once.
     * lu --sizes 256,512,1024,2048 */
    BLOCK_COLUMNS = 192,
    ROW_CHUNK_BYTES = 192 << 10,

    /* Narrower blocks, for threads that share a member.
     * lu --batch 1 --sizes 512,1024,2048,4096, on all threads */
    BLOCKS_PER_THREAD = 8,
    LEAST_BLOCK_COLUMNS = 48,

    /* In the units of member_work: what is worth waking a thread for, and the least member that
     * threads share. lu --calls --batch 64 --sizes 8-32, and --batch 1 --sizes 96-320:32, on all
     * threads */
    WORK_PER_THREAD = 20000,
    SHARED_MEMBER_WORK = 500000,
};

#endif
