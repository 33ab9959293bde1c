/* The routines, with LAPACK's arguments and 32-bit integers. The four types differ only in what
 * their pointers point to, so each routine is written once, and takes the anyla_type first. */
#ifndef ANYLA_LAPACK_ROUTINES_H
#define ANYLA_LAPACK_ROUTINES_H

#include "anyla.h"

#include <stddef.h>

/* As Fortran sees them. A string's length comes last, and is never read here: C callers omit it. */
typedef void gemm_function(const char *transa, const char *transb, const int *m, const int *n,
                           const int *k, const void *alpha, const void *a, const int *lda,
                           const void *b, const int *ldb, const void *beta, void *c, const int *ldc,
                           size_t transa_length, size_t transb_length);
typedef void getrf_function(const int *m, const int *n, void *a, const int *lda, int *ipiv,
                            int *info);
typedef void getrs_function(const char *trans, const int *n, const int *nrhs, const void *a,
                            const int *lda, const int *ipiv, void *b, const int *ldb, int *info,
                            size_t trans_length);
typedef void getri_function(const int *n, void *a, const int *lda, const int *ipiv, void *work,
                            const int *lwork, int *info);
typedef void gesv_function(const int *n, const int *nrhs, void *a, const int *lda, int *ipiv,
                           void *b, const int *ldb, int *info);

/* Each of the last four returns `info`. */
void lapack_gemm(int32_t type, char transa, char transb, int m, int n, int k, const void *alpha,
                 const void *a, int lda, const void *b, int ldb, const void *beta, void *c,
                 int ldc);
int lapack_getrf(int32_t type, int m, int n, void *a, int lda, int *ipiv);
int lapack_getrs(int32_t type, char trans, int n, int nrhs, const void *a, int lda, const int *ipiv,
                 void *b, int ldb);
int lapack_getri(int32_t type, int n, void *a, int lda, const int *ipiv, void *work, int lwork);
int lapack_gesv(int32_t type, int n, int nrhs, void *a, int lda, int *ipiv, void *b, int ldb);

#endif
