#include "call.h"
#include "routines.h"

/* op(X), of the given shape. */
static anyla_array operand(const void *data, int32_t type, char letter, int rows, int columns,
                           int leading)
{
    if (letter == 'N')
        return fortran_matrix(data, type, rows, columns, leading);
    anyla_array view = anyla_transposed(fortran_matrix(data, type, columns, rows, leading));
    return letter == 'C' ? anyla_conjugated(view) : view;
}

static int find_bad_argument(char transa, char transb, int m, int n, int k, int lda, int ldb,
                             int ldc)
{
    const bool bad[] = {[1] = !transa,
                        [2] = !transb,
                        [3] = m < 0,
                        [4] = n < 0,
                        [5] = k < 0,
                        [8] = is_too_short(lda, transa == 'N' ? m : k),
                        [10] = is_too_short(ldb, transb == 'N' ? k : n),
                        [13] = is_too_short(ldc, m)};
    return first_bad(bad, sizeof bad);
}

void lapack_gemm(int32_t type, char transa, char transb, int m, int n, int k, const void *alpha,
                 const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc)
{
    transa = transpose_letter(transa);
    transb = transpose_letter(transb);
    int bad = find_bad_argument(transa, transb, m, n, k, lda, ldb, ldc);
    if (bad)
        report_bad_argument(ROUTINE_GEMM, type, bad);
    if (bad || m == 0 || n == 0)
        return;

    call product =
        call_begin(ROUTINE_GEMM, type, m, n, k, (const void *[MAX_ARRAYS]){a, b, c, alpha, beta});
    if (product.is_ours) {
        anyla_array alpha_view = anyla_array_make(alpha, type, 0, NULL, NULL);
        anyla_array beta_view = anyla_array_make(beta, type, 0, NULL, NULL);
        anyla_array a_view = operand(a, type, transa, m, k, lda);
        anyla_array b_view = operand(b, type, transb, k, n, ldb);
        anyla_array c_view = fortran_matrix(c, type, m, n, ldc);
        call_settle(&product, anyla_gemm(NULL, &alpha_view, &a_view, &b_view, &beta_view, &c_view,
                                         product.options));
    }
    if (!product.is_ours)
        ((gemm_function *)product.next)(&transa, &transb, &m, &n, &k, alpha, a, &lda, b, &ldb, beta,
                                        c, &ldc, 1, 1);
    call_end(&product);
}
