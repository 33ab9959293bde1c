/* OpenBLAS and MKL, through LAPACK's Fortran interface with 32-bit integers. Each may share the
 * members out among the threads, or give all the threads to one member; MKL has batched calls too.
 */
#include "peer.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { GETRI_BLOCK = 128, SIZE_WORTH_THREADS = 256 };

typedef void set_threads_function(int threads);
typedef const char *openblas_config(void);
typedef void mkl_version(char *text, int size);
typedef void getrf_function(const int *m, const int *n, void *a, const int *lda, int *pivots,
                            int *info);
typedef void getrs_function(const char *op, const int *n, const int *k, const void *a,
                            const int *lda, const int *pivots, void *b, const int *ldb, int *info,
                            size_t op_length);
typedef void getri_function(const int *n, void *a, const int *lda, const int *pivots, void *work,
                            const int *work_elements, int *info);
typedef void potrf_function(const char *triangle, const int *n, void *a, const int *lda, int *info,
                            size_t triangle_length);
typedef void gemm_function(const char *op_a, const char *op_b, const int *m, const int *n,
                           const int *k, const void *alpha, const void *a, const int *lda,
                           const void *b, const int *ldb, const void *beta, void *c, const int *ldc,
                           size_t op_a_length, size_t op_b_length);
typedef void gemm_batch(const char *op_a, const char *op_b, const int *m, const int *n,
                        const int *k, const void *alpha, const void *a, const int *lda,
                        const int *a_step, const void *b, const int *ldb, const int *b_step,
                        const void *beta, void *c, const int *ldc, const int *c_step,
                        const int *count);
typedef void getrf_batch(const int *m, const int *n, void *a, const int *lda, const int *a_step,
                         int *pivots, const int *pivots_step, const int *count, int *info);
typedef void getrs_batch(const char *op, const int *n, const int *k, const void *a, const int *lda,
                         const int *a_step, const int *pivots, const int *pivots_step, void *b,
                         const int *ldb, const int *b_step, const int *count, int *info);
typedef void getri_batch(const int *n, const void *a, const int *lda, const int *a_step,
                         const int *pivots, const int *pivots_step, void *inverse, const int *ldi,
                         const int *inverse_step, const int *count, int *info);

/* The functions of the method being timed. */
static struct {
    set_threads_function *set_threads;
    getrf_function *getrf;
    getrs_function *getrs;
    getri_function *getri;
    potrf_function *potrf;
    gemm_function *gemm;
    gemm_batch *gemm_batch;
    getrf_batch *getrf_batch;
    getrs_batch *getrs_batch;
    getri_batch *getri_batch;
    void *work; /* a part for each thread */
} lapack;

static void start_openblas(library *opened, char *description, int size)
{
    if (!library_find(opened, "openblas_get_config", 0))
        opened->prefix = "scipy_"; /* as in the scipy-openblas32 package */
    snprintf(description, size, "%s",
             ((openblas_config *)library_need(opened, "openblas_get_config", 0))());
}

static void start_mkl(library *opened, char *description, int size)
{
    /* A second OpenMP runtime would compete with the benchmark's own for the cores. */
    setenv("MKL_THREADING_LAYER", "GNU", 0);
    ((mkl_version *)library_need(opened, "MKL_Get_Version_String", 0))(description, size - 1);
    description[size - 1] = '\0';
}

static int64_t work_bytes(const workload *w)
{
    return GETRI_BLOCK * w->a.rows * anyla_type_size(w->a.type);
}

static void prepare_threaded(const library *from, const workload *w)
{
    any_function *set_threads = library_find(from, "MKL_Set_Num_Threads", 0);
    if (!set_threads)
        set_threads = library_need(from, "openblas_set_num_threads", 0);
    lapack.set_threads = (set_threads_function *)set_threads;
    lapack.getrf = (getrf_function *)library_need(from, "?getrf_", w->a.type);
    lapack.getrs = (getrs_function *)library_need(from, "?getrs_", w->a.type);
    lapack.getri = (getri_function *)library_need(from, "?getri_", w->a.type);
    lapack.potrf = (potrf_function *)library_need(from, "?potrf_", w->a.type);
    lapack.gemm = (gemm_function *)library_need(from, "?gemm_", w->a.type);
    lapack.set_threads(w->rig->threads);
    must_succeed(anyla_allocate(w->rig->context, ANYLA_MEMORY_HOST, w->rig->threads * work_bytes(w),
                                &lapack.work));
}

static void prepare_shared(const library *from, const workload *w)
{
    prepare_threaded(from, w);
    lapack.set_threads(1);
}

static void prepare_batch(const library *from, const workload *w)
{
    prepare_threaded(from, w);
    lapack.gemm_batch = (gemm_batch *)library_need(from, "?gemm_batch_strided", w->a.type);
    lapack.getrf_batch = (getrf_batch *)library_need(from, "?getrf_batch_strided", w->a.type);
    lapack.getrs_batch = (getrs_batch *)library_need(from, "?getrs_batch_strided", w->a.type);
    lapack.getri_batch = (getri_batch *)library_need(from, "?getri_oop_batch_strided", w->a.type);
}

static void finish(const workload *w)
{
    lapack.set_threads(w->rig->threads);
    must_succeed(anyla_free(w->rig->context, lapack.work));
}

/* Where a workload's members are, worked out once so that the loops time only the peer. */
typedef struct members {
    int n, rhs_count, work_elements;
    int64_t a_bytes, b_bytes;
} members;

static members members_of(const workload *w)
{
    int64_t column_bytes = w->a.rows * anyla_type_size(w->a.type);
    return (members){(int)w->a.rows, (int)w->b.columns, GETRI_BLOCK * (int)w->a.rows,
                     column_bytes * w->a.columns, column_bytes * w->b.columns};
}

static void multiply_range(const workload *w, int64_t first, int64_t end)
{
    members m = members_of(w);
    const void *one = peer_one(w->a.type);
    for (int64_t at = first * m.a_bytes; at < end * m.a_bytes; at += m.a_bytes)
        lapack.gemm("N", "N", &m.n, &m.n, &m.n, one, w->a.data + at, &m.n, w->b.data + at, &m.n,
                    peer_zero, w->c.data + at, &m.n, 1, 1);
}

static void call_range(const workload *w, int64_t first, int64_t end, int thread)
{
    if (w->operation == OP_GEMM) {
        multiply_range(w, first, end);
        return;
    }
    members m = members_of(w);
    char *work = (char *)lapack.work + thread * work_bytes(w);
    for (int64_t member = first; member < end; member++) {
        void *a = w->a.data + member * m.a_bytes;
        int *pivots = (int *)w->pivots.data + member * m.n;
        int *info = (int *)w->info.data + member;
        if (w->operation == OP_CHOLESKY)
            lapack.potrf("L", &m.n, a, &m.n, info, 1);
        else if (w->operation != OP_SOLVE)
            lapack.getrf(&m.n, &m.n, a, &m.n, pivots, info);
        if (m.rhs_count > 0)
            lapack.getrs("N", &m.n, &m.rhs_count, a, &m.n, pivots, w->b.data + member * m.b_bytes,
                         &m.n, info, 1);
        if (w->operation == OP_INVERSE)
            lapack.getri(&m.n, a, &m.n, pivots, work, &m.work_elements, info);
    }
}

static void call_threaded(const workload *w, int64_t first)
{
    call_range(w, first, first + w->per_call, 0);
}

static void call_shared(const workload *w, int64_t first)
{
    int threads = w->rig->threads;
    if (threads == 1 || w->per_call == 1) {
        call_threaded(w, first);
        return;
    }
#pragma omp parallel for num_threads(threads)
    for (int share = 0; share < threads; share++)
        call_range(w, first + w->per_call * share / threads,
                   first + w->per_call * (share + 1) / threads, share);
}

static void call_batch(const workload *w, int64_t first)
{
    members m = members_of(w);
    int a_step = m.n * m.n;
    int b_step = m.n * m.rhs_count;
    int count = (int)w->per_call;
    void *a = stack_member(&w->a, first);
    int *pivots = (int *)stack_member(&w->pivots, first);
    int *info = (int *)stack_member(&w->info, first);
    if (w->operation != OP_SOLVE)
        lapack.getrf_batch(&m.n, &m.n, a, &m.n, &a_step, pivots, &m.n, &count, info);
    if (m.rhs_count > 0)
        lapack.getrs_batch("N", &m.n, &m.rhs_count, a, &m.n, &a_step, pivots, &m.n,
                           stack_member(&w->b, first), &m.n, &b_step, &count, info);
    if (w->operation == OP_INVERSE)
        lapack.getri_batch(&m.n, a, &m.n, &a_step, pivots, &m.n, stack_member(&w->spare, first),
                           &m.n, &a_step, &count, info);
}

static void multiply_batch(const workload *w, int64_t first)
{
    int n = (int)w->a.rows;
    int step = n * n;
    int count = (int)w->per_call;
    lapack.gemm_batch("N", "N", &n, &n, &n, peer_one(w->a.type), stack_member(&w->a, first), &n,
                      &step, stack_member(&w->b, first), &n, &step, peer_zero,
                      stack_member(&w->c, first), &n, &step, &count);
}

static bool always_suits(const workload *w)
{
    (void)w;
    return true;
}

static bool threaded_suits(const workload *w)
{
    return w->rig->threads > 1 && w->a.rows >= SIZE_WORTH_THREADS &&
           w->per_call < 4L * w->rig->threads;
}

static bool batch_suits(const workload *w)
{
    return w->operation != OP_CHOLESKY &&
           w->per_call * w->a.rows * (w->a.columns + w->b.columns) <= INT_MAX;
}

static const method shared = {always_suits, prepare_shared, call_shared, finish, false};
static const method threaded = {threaded_suits, prepare_threaded, call_threaded, finish, false};
static const method batched = {batch_suits, prepare_batch, call_batch, finish, true};
static const method batched_product = {batch_suits, prepare_batch, multiply_batch, finish, false};

const peer openblas_peer = {.name = "openblas",
                            .default_operations = ~0U,
                            .files = {"libopenblas.so.0", "libopenblas.so"},
                            .start = start_openblas,
                            .methods = {&shared, &threaded},
                            .product_methods = {&shared, &threaded}};

const peer mkl_peer = {.name = "mkl",
                       .default_operations = ~0U,
                       .files = {"libmkl_rt.so.2", "libmkl_rt.so.3", "libmkl_rt.so"},
                       .start = start_mkl,
                       .methods = {&shared, &threaded, &batched},
                       .product_methods = {&shared, &threaded, &batched_product}};
