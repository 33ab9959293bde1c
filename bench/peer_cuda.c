/* cuBLAS, cuSOLVER, and the library that solverdx/ builds around cuSolverDx. The four precisions
 * differ only in pointer types, so one declaration serves for all. */
#include "peer.h"

#include <limits.h>
#include <stdio.h>

enum { OP_N = 0, FILL_LOWER = 0, MATINV_LIMIT = 32, LOOP_LIMIT = 1024, CHOLESKY_LOOP_LIMIT = 16 };

typedef int create_function(void **handle);
typedef int property_function(int which, int *value);
typedef int getrf_batched(void *, int n, char **a, int lda, int *pivots, int *info, int count);
typedef int getrs_batched(void *, int op, int n, int k, char **a, int lda, const int *pivots,
                          char **b, int ldb, int *host_info, int count);
typedef int getri_batched(void *, int n, char **a, int lda, const int *pivots, char **inverse,
                          int ldi, int *info, int count);
typedef int matinv_batched(void *, int n, char **a, int lda, char **inverse, int ldi, int *info,
                           int count);
typedef int potrf_batched(void *, int fill, int n, char **a, int lda, int *info, int count);
typedef int buffer_size(void *, int rows_or_fill, int n, void *a, int lda, int *elements);
typedef int getrf_single(void *, int m, int n, void *a, int lda, void *work, int *pivots,
                         int *info);
typedef int getrs_single(void *, int op, int n, int k, const void *a, int lda, const int *pivots,
                         void *b, int ldb, int *info);
typedef int potrf_single(void *, int fill, int n, void *a, int lda, void *work, int size,
                         int *info);
typedef int gemm_single(void *, int op_a, int op_b, int m, int n, int k, const void *alpha,
                        const void *a, int lda, const void *b, int ldb, const void *beta, void *c,
                        int ldc);
typedef int gemm_strided(void *, int op_a, int op_b, int m, int n, int k, const void *alpha,
                         const void *a, int lda, long long a_step, const void *b, int ldb,
                         long long b_step, const void *beta, void *c, int ldc, long long c_step,
                         int count);
typedef int getrf_fixed(void *a, int *pivots, int *info, int count);

static struct {
    void *handle;
    getrf_batched *getrf;
    getrs_batched *getrs;
    getri_batched *getri;
    matinv_batched *matinv;
    gemm_single *gemm;
    gemm_strided *gemm_strided;
} cublas;

static struct {
    void *handle;
    potrf_batched *potrf_batched;
    getrf_single *getrf;
    getrs_single *getrs;
    potrf_single *potrf;
    void *work;
    int work_elements;
} cusolver;

static struct {
    library library;
    getrf_fixed *getrf;
} cusolverdx;

static void must(int status, const char *name)
{
    if (status != 0)
        stop(EXIT_ENVIRONMENT, "%s failed with status %d; --peers can leave it out", name, status);
}

static void describe(const library *from, const char *getter, char *description, int size)
{
    int version[3] = {0};
    for (int i = 0; i < 3; i++)
        must(((property_function *)library_need(from, getter, 0))(i, &version[i]), getter);
    snprintf(description, size, "version %d.%d.%d", version[0], version[1], version[2]);
}

static void start_cublas(library *opened, char *description, int size)
{
    if (!cublas.handle)
        must(((create_function *)library_need(opened, "cublasCreate_v2", 0))(&cublas.handle),
             "cuBLAS");
    describe(opened, "cublasGetProperty", description, size);
}

static void start_cusolver(library *opened, char *description, int size)
{
    must(((create_function *)library_need(opened, "cusolverDnCreate", 0))(&cusolver.handle),
         "cuSOLVER");
    describe(opened, "cusolverGetProperty", description, size);
}

static bool cublas_suits(const workload *w)
{
    return w->operation != OP_CHOLESKY && w->per_call <= INT_MAX;
}

static bool matinv_suits(const workload *w)
{
    return cublas_suits(w) && w->operation == OP_INVERSE && w->a.rows <= MATINV_LIMIT;
}

static void prepare_cublas(const library *from, const workload *w)
{
    cublas.getrf = (getrf_batched *)library_need(from, "cublas!getrfBatched", w->a.type);
    cublas.getrs = (getrs_batched *)library_need(from, "cublas!getrsBatched", w->a.type);
    cublas.getri = (getri_batched *)library_need(from, "cublas!getriBatched", w->a.type);
    cublas.matinv = (matinv_batched *)library_need(from, "cublas!matinvBatched", w->a.type);
}

static void call_cublas(const workload *w, int64_t first)
{
    int n = (int)w->a.rows;
    int count = (int)w->per_call;
    int refusal = 0;
    char **a = w->a_pointers + first;
    int *pivots = (int *)stack_member(&w->pivots, first);
    int *info = (int *)stack_member(&w->info, first);
    if (w->operation != OP_SOLVE)
        must(cublas.getrf(cublas.handle, n, a, n, pivots, info, count), "cuBLAS");
    if (w->b.columns > 0)
        must(cublas.getrs(cublas.handle, OP_N, n, (int)w->b.columns, a, n, pivots,
                          w->b_pointers + first, n, &refusal, count),
             "cuBLAS");
    if (w->operation == OP_INVERSE)
        must(
            cublas.getri(cublas.handle, n, a, n, pivots, w->spare_pointers + first, n, info, count),
            "cuBLAS");
}

static void call_matinv(const workload *w, int64_t first)
{
    int n = (int)w->a.rows;
    must(cublas.matinv(cublas.handle, n, w->a_pointers + first, n, w->spare_pointers + first, n,
                       (int *)stack_member(&w->info, first), (int)w->per_call),
         "cuBLAS");
}

static bool single_product_suits(const workload *w)
{
    return w->per_call == 1;
}

static bool batched_product_suits(const workload *w)
{
    return w->per_call > 1 && w->per_call <= INT_MAX;
}

static void prepare_product(const library *from, const workload *w)
{
    cublas.gemm = (gemm_single *)library_need(from, "cublas!gemm_v2", w->a.type);
    cublas.gemm_strided =
        (gemm_strided *)library_need(from, "cublas!gemmStridedBatched", w->a.type);
}

static void call_single_product(const workload *w, int64_t first)
{
    int n = (int)w->a.rows;
    must(cublas.gemm(cublas.handle, OP_N, OP_N, n, n, n, peer_one(w->a.type),
                     stack_member(&w->a, first), n, stack_member(&w->b, first), n, peer_zero,
                     stack_member(&w->c, first), n),
         "cuBLAS");
}

static void call_batched_product(const workload *w, int64_t first)
{
    int n = (int)w->a.rows;
    long long step = (long long)n * n;
    must(cublas.gemm_strided(cublas.handle, OP_N, OP_N, n, n, n, peer_one(w->a.type),
                             stack_member(&w->a, first), n, step, stack_member(&w->b, first), n,
                             step, peer_zero, stack_member(&w->c, first), n, step,
                             (int)w->per_call),
         "cuBLAS");
}

static bool batched_cholesky_suits(const workload *w)
{
    return w->operation == OP_CHOLESKY && w->per_call <= INT_MAX;
}

static void prepare_batched_cholesky(const library *from, const workload *w)
{
    cusolver.potrf_batched =
        (potrf_batched *)library_need(from, "cusolverDn!potrfBatched", w->a.type);
}

static void call_batched_cholesky(const workload *w, int64_t first)
{
    int n = (int)w->a.rows;
    must(cusolver.potrf_batched(cusolver.handle, FILL_LOWER, n, w->a_pointers + first, n,
                                (int *)stack_member(&w->info, first), (int)w->per_call),
         "cuSOLVER");
}

static bool loop_suits(const workload *w)
{
    return w->operation != OP_INVERSE &&
           w->per_call <= (w->operation == OP_CHOLESKY ? CHOLESKY_LOOP_LIMIT : LOOP_LIMIT);
}

static void prepare_loop(const library *from, const workload *w)
{
    int n = (int)w->a.rows;
    bool cholesky = w->operation == OP_CHOLESKY;
    cusolver.getrf = (getrf_single *)library_need(from, "cusolverDn!getrf", w->a.type);
    cusolver.getrs = (getrs_single *)library_need(from, "cusolverDn!getrs", w->a.type);
    cusolver.potrf = (potrf_single *)library_need(from, "cusolverDn!potrf", w->a.type);
    buffer_size *query = (buffer_size *)library_need(
        from, cholesky ? "cusolverDn!potrf_bufferSize" : "cusolverDn!getrf_bufferSize", w->a.type);
    must(
        query(cusolver.handle, cholesky ? FILL_LOWER : n, n, w->a.data, n, &cusolver.work_elements),
        "cuSOLVER");
    must_succeed(anyla_allocate(w->rig->context, ANYLA_MEMORY_DEVICE,
                                (cusolver.work_elements + 1L) * anyla_type_size(w->a.type),
                                &cusolver.work));
}

static void call_loop(const workload *w, int64_t first)
{
    int n = (int)w->a.rows;
    for (int64_t member = first; member < first + w->per_call; member++) {
        void *a = stack_member(&w->a, member);
        int *pivots = (int *)stack_member(&w->pivots, member);
        int *info = (int *)stack_member(&w->info, member);
        if (w->operation == OP_CHOLESKY)
            must(cusolver.potrf(cusolver.handle, FILL_LOWER, n, a, n, cusolver.work,
                                cusolver.work_elements, info),
                 "cuSOLVER");
        else if (w->operation != OP_SOLVE)
            must(cusolver.getrf(cusolver.handle, n, n, a, n, cusolver.work, pivots, info),
                 "cuSOLVER");
        if (w->b.columns > 0)
            must(cusolver.getrs(cusolver.handle, OP_N, n, (int)w->b.columns, a, n, pivots,
                                stack_member(&w->b, member), n, info),
                 "cuSOLVER");
    }
}

static void finish_loop(const workload *w)
{
    must_succeed(anyla_free(w->rig->context, cusolver.work));
}

static void start_cusolverdx(library *opened, char *description, int size)
{
    cusolverdx.library = *opened;
    describe(opened, "solverdx_get_property", description, size);
}

static getrf_fixed *find_fixed_size(const library *from, const workload *w)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "solverdx_?getrf_%d", (int)w->a.rows);
    return (getrf_fixed *)library_find(from, pattern, w->a.type);
}

static bool fixed_size_suits(const workload *w)
{
    return w->operation == OP_LU && w->per_call <= INT_MAX &&
           find_fixed_size(&cusolverdx.library, w);
}

static void prepare_fixed_size(const library *from, const workload *w)
{
    cusolverdx.getrf = find_fixed_size(from, w);
}

static void call_fixed_size(const workload *w, int64_t first)
{
    must(cusolverdx.getrf(stack_member(&w->a, first), (int *)stack_member(&w->pivots, first),
                          (int *)stack_member(&w->info, first), (int)w->per_call),
         "cuSolverDx");
}

static const method fixed_size = {fixed_size_suits, prepare_fixed_size, call_fixed_size, NULL,
                                  false};
static const method cublas_batched = {cublas_suits, prepare_cublas, call_cublas, NULL, true};
static const method cublas_matinv = {matinv_suits, prepare_cublas, call_matinv, NULL, true};
static const method single_product = {single_product_suits, prepare_product, call_single_product,
                                      NULL, false};
static const method batched_product = {batched_product_suits, prepare_product, call_batched_product,
                                       NULL, false};
static const method cusolver_loop = {loop_suits, prepare_loop, call_loop, finish_loop, false};
static const method cusolver_batched = {batched_cholesky_suits, prepare_batched_cholesky,
                                        call_batched_cholesky, NULL, false};

const peer cublas_peer = {.name = "cublas",
                          .on_gpu = true,
                          .default_operations = ~(1U << OP_CHOLESKY),
                          .files = {"libcublas.so.13", "libcublas.so.12"},
                          .start = start_cublas,
                          .methods = {&cublas_batched},
                          .product_methods = {&single_product, &batched_product}};

const peer cublas_matinv_peer = {.name = "cublas-matinv",
                                 .on_gpu = true,
                                 .files = {"libcublas.so.13", "libcublas.so.12"},
                                 .start = start_cublas,
                                 .methods = {&cublas_matinv}};

const peer cusolver_peer = {.name = "cusolver",
                            .on_gpu = true,
                            .default_operations = 1U << OP_CHOLESKY,
                            .files = {"libcusolver.so.12", "libcusolver.so.11"},
                            .start = start_cusolver,
                            .methods = {&cusolver_batched, &cusolver_loop}};

const peer cusolverdx_peer = {.name = "cusolverdx",
                              .on_gpu = true,
                              .files = {"libanyla_bench_solverdx.so"},
                              .start = start_cusolverdx,
                              .methods = {&fixed_size}};
