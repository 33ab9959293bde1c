/* The exported names of one type. Compiled for each LETTER, with its anyla_type as TYPE. */
#include "routines.h"

#define JOIN(letter, name) letter##name##_
#define NAMED(letter, name) JOIN(letter, name)
#define GEMM NAMED(LETTER, gemm)
#define GETRF NAMED(LETTER, getrf)
#define GETRS NAMED(LETTER, getrs)
#define GETRI NAMED(LETTER, getri)
#define GESV NAMED(LETTER, gesv)

gemm_function GEMM;
getrf_function GETRF;
getrs_function GETRS;
getri_function GETRI;
gesv_function GESV;

void GEMM(const char *transa, const char *transb, const int *m, const int *n, const int *k,
          const void *alpha, const void *a, const int *lda, const void *b, const int *ldb,
          const void *beta, void *c, const int *ldc, size_t transa_length, size_t transb_length)
{
    (void)transa_length;
    (void)transb_length;
    lapack_gemm(TYPE, *transa, *transb, *m, *n, *k, alpha, a, *lda, b, *ldb, beta, c, *ldc);
}

void GETRF(const int *m, const int *n, void *a, const int *lda, int *ipiv, int *info)
{
    *info = lapack_getrf(TYPE, *m, *n, a, *lda, ipiv);
}

void GETRS(const char *trans, const int *n, const int *nrhs, const void *a, const int *lda,
           const int *ipiv, void *b, const int *ldb, int *info, size_t trans_length)
{
    (void)trans_length;
    *info = lapack_getrs(TYPE, *trans, *n, *nrhs, a, *lda, ipiv, b, *ldb);
}

void GETRI(const int *n, void *a, const int *lda, const int *ipiv, void *work, const int *lwork,
           int *info)
{
    *info = lapack_getri(TYPE, *n, a, *lda, ipiv, work, *lwork);
}

void GESV(const int *n, const int *nrhs, void *a, const int *lda, int *ipiv, void *b,
          const int *ldb, int *info)
{
    *info = lapack_gesv(TYPE, *n, *nrhs, a, *lda, ipiv, b, *ldb);
}
