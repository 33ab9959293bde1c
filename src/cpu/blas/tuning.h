/* Every threshold and block size of the CPU's products and vector operations. Those of the depth
 * and of sums change the rounding.
 *
 * To check one, change it and compare what the command above it prints. Each command is
 * `anyla-bench ... --device cpu`, with `--threads 1` unless it names threads. */
#ifndef ANYLA_CPU_BLAS_TUNING_H
#define ANYLA_CPU_BLAS_TUNING_H

#include "cpu/blas/elements.h"

enum {
    /* Small members are taken in chunks that stay in the first-level cache. gemm --sizes 2-32 */
    CHUNK_BYTES = 10 << 10,
    /* Nothing larger is fetched ahead, since it would leave the second-level cache before its turn.
     * gemm --sizes 32-160:16 */
    LOOKAHEAD_BYTES = 400 << 10,
    /* Nor is an operand over this many times smaller than another. Batches of 32 x 8 times 8 x 32.
     */
    FETCH_RATIO = 2,

    /* A block of B fills about half of the second-level cache. gemm --sizes 256,1024,2048, with
     * ANYLA_BLAS=none */
    DEPTH_BLOCK = 2048 / ELEMENT_BYTES,
    COLUMN_BLOCK = 192,
    LONG_TILE_DEPTH = 32,
    /* The uses that pay for an aligned, compact copy of an operand. gemm --sizes 48-256:16 */
    STAGED_A_COLUMNS = 64,
    STAGED_B_ROWS = 256,
    /* Columns of A this far apart are separate streams, of which the hardware follows only a few.
     * A matrix of 4096 x 4096 times a vector. */
    STREAM_DISTANCE_BYTES = 1024,
    STREAMS = 8,
    ROW_BLOCK = 4096,
    /* The hardware follows only one line in each page, so shorter ones are read one after the
     * other. Batches of 4 x k, row-major, times k x 4. */
    DOT_BLOCK_DEPTH = 4096 / ELEMENT_BYTES,

    /* Interleaved batches: the largest block of each size, the room for copies of A and B, and the
     * longest run of members. gemm --layout interleaved --sizes 2-64 */
    ACROSS_BLOCK = 32,
    ACROSS_BYTES = 512 << 10,
    ACROSS_RUN_BYTES = 2048,

    /* What a vector operation copies at once, of an operand that is not contiguous, and how much of
     * each column when the operand runs the other way. */
    PATCH_ELEMENTS = (8 << 10) / ELEMENT_BYTES,
    CROSSED_PATCH_ROWS = 256 / ELEMENT_BYTES,
    /* An output of this size would not stay in the last cache, and is stored past it. */
    STREAMED_BYTES = 16 << 20,

    /* What is worth waking a thread for, in vector operations or eighths of a cache line moved.
     * gemm --calls --batch 64 --sizes 4-32, on all threads */
    WORK_PER_THREAD = 20000,
    TASKS_PER_THREAD = 4,
};

static inline int threads_worth(double operations, double bytes, int threads)
{
    const double worthwhile = (operations + bytes / 8) / WORK_PER_THREAD;
    return worthwhile < threads ? (int)larger(1, (int64_t)worthwhile) : threads;
}

#endif
