/* The BLAS is OpenBLAS, or the file that ANYLA_BLAS names. The generic libblas is not tried, since
 * it may be the reference implementation, which is far slower than our own kernels.
 *
 * A BLAS's thread count belongs to the whole process, and the host program may be using it at this
 * moment, so it is never changed. The BLAS gets a job only if its count is the job's. */
#include "cpu/system_blas.h"

#include "core/error.h"
#include "core/library.h"
#include "core/view.h"
#include "cpu/arithmetic.h"
#include "cpu/product_forms.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The least of each size, and of multiplications for each thread, that the BLAS is given.
 * anyla-bench gemm --device cpu --sizes 128,256,512,1024, with and without ANYLA_BLAS=none */
enum { LEAST_SIZE = 128, LEAST_WORK = 1 << 26 };

/* The Fortran entry point, which unlike a CBLAS wrapper calls no global name. */
typedef void gemm_function(const char *, const char *, const int32_t *, const int32_t *,
                           const int32_t *, const void *, const void *, const int32_t *,
                           const void *, const int32_t *, const void *, void *, const int32_t *,
                           size_t, size_t);
typedef int count_function(void);
typedef const char *text_function(void);

static struct {
    gemm_function *gemm[4];  /* in the order of anyla_type; null without a BLAS */
    count_function *threads; /* null for a library that does not tell */
    bool named_in_vain;
} blas;

static bool describes_itself_as(void *handle, const char *query, const char *word)
{
    text_function *describe = (text_function *)dlsym(handle, query);
    return describe && strstr(describe(), word);
}

static void open_blas(void)
{
    static const char *const files[] = {"libopenblas.so.0", NULL};
    static const char *const symbols[] = {"sgemm_", "dgemm_", "cgemm_", "zgemm_", NULL};
    const char *name = secure_getenv("ANYLA_BLAS");
    const bool named = name && *name;
    if (named && strcmp(name, "none") == 0)
        return;
    void *addresses[4];
    void *handle = library_open("ANYLA_BLAS", files, symbols, addresses);
    if (!handle || describes_itself_as(handle, "openblas_get_config", "USE64BITINT")) {
        blas.named_in_vain = named;
        return;
    }
    /* What OpenBLAS falls back on when the processor is newer than it is. */
    if (!named && describes_itself_as(handle, "openblas_get_corename", "Prescott"))
        return;
    for (int i = 0; i < 4; i++)
        blas.gemm[i] = (gemm_function *)addresses[i];
    blas.threads = (count_function *)dlsym(handle, "openblas_get_num_threads");
    if (!blas.threads)
        blas.threads = (count_function *)dlsym(handle, "MKL_Get_Max_Threads");
}

typedef struct blas_matrix {
    char operation;
    int32_t leading;
} blas_matrix;

static bool describe(blas_matrix *matrix, const dense_operand *x, int64_t rows, int64_t columns,
                     bool is_complex)
{
    const bool conjugate = is_complex && x->conjugate;
    const bool plain = x->row_stride == 1 && !conjugate;
    const int64_t leading = plain ? x->column_stride : x->row_stride;
    if ((!plain && x->column_stride != 1) || leading < (plain ? rows : columns) ||
        leading > INT32_MAX)
        return false;
    *matrix = (blas_matrix){plain ? 'N' : conjugate ? 'C' : 'T', (int32_t)leading};
    return true;
}

typedef union blas_number {
    float singles[2];
    double doubles[2];
} blas_number;

static blas_number number_of(blas_scalar x, int32_t type)
{
    if (type == ANYLA_F32 || type == ANYLA_C64)
        return (blas_number){.singles = {(float)x.real, (float)x.imaginary}};
    return (blas_number){.doubles = {x.real, x.imaginary}};
}

static void call_gemm(const product_job *job, const blas_matrix matrices[3])
{
    const int type = job->type - ANYLA_F32;
    const int32_t rows = (int32_t)job->rows;
    const int32_t columns = (int32_t)job->columns;
    const int32_t depth = (int32_t)job->depth;
    const blas_number alpha = number_of(job->alpha, job->type);
    const blas_number beta = number_of(job->beta, job->type);
    for (int64_t member = 0; member < job->count; member++) {
        const int64_t bytes = member * type_size(job->type);
        blas.gemm[type](
            &matrices[0].operation, &matrices[1].operation, &rows, &columns, &depth, &alpha,
            (char *)job->a.data + bytes * job->a.member_stride, &matrices[0].leading,
            (char *)job->b.data + bytes * job->b.member_stride, &matrices[1].leading, &beta,
            (char *)job->c.data + bytes * job->c.member_stride, &matrices[2].leading, 1, 1);
    }
}

anyla_status system_blas_product(const product_job *job, int threads, bool *done)
{
    *done = false;
    if (smaller(smaller(job->rows, job->columns), job->depth) < LEAST_SIZE ||
        larger(larger(job->rows, job->columns), job->depth) > INT32_MAX ||
        (double)job->rows * (double)job->columns * (double)job->depth <
            (double)LEAST_WORK * threads)
        return ANYLA_OK;
    const product_job form = job->c.row_stride == 1 ? *job : transposed_product(job);
    const bool is_complex = job->type == ANYLA_C64 || job->type == ANYLA_C128;
    blas_matrix matrices[3];
    if (form.c.row_stride != 1 ||
        !describe(&matrices[0], &form.a, form.rows, form.depth, is_complex) ||
        !describe(&matrices[1], &form.b, form.depth, form.columns, is_complex) ||
        !describe(&matrices[2], &form.c, form.rows, form.columns, false))
        return ANYLA_OK;

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_blas);
    if (blas.named_in_vain)
        return fail(ANYLA_ERROR_UNAVAILABLE,
                    "ANYLA_BLAS does not name a BLAS library with 32-bit integers that can be "
                    "loaded, other than anyla's own; correct it, unset it, or set it to \"none\"");
    if (!blas.gemm[0] || (blas.threads && blas.threads() != threads))
        return ANYLA_OK;
    call_gemm(&form, matrices);
    *done = true;
    return ANYLA_OK;
}
