/* getrf, getrs, getri and gesv. */
#include "call.h"
#include "routines.h"
#include "tally.h"

static anyla_status factor(const call *c, int m, int n, void *a, int lda, int *ipiv, int *info)
{
    anyla_array a_view = fortran_matrix(a, c->type, m, n, lda);
    anyla_array pivots = anyla_vector(ipiv, m < n ? m : n);
    anyla_array info_view = anyla_scalar(info);
    return anyla_lu_factor(NULL, &a_view, &a_view, &pivots, &info_view, c->options);
}

static anyla_status solve(const call *c, char trans, int n, int nrhs, const void *a, int lda,
                          const int *ipiv, void *b, int ldb)
{
    anyla_array lu = fortran_matrix(a, c->type, n, n, lda);
    anyla_array pivots = anyla_vector(ipiv, n);
    anyla_array b_view = fortran_matrix(b, c->type, n, nrhs, ldb);
    return anyla_lu_solve(NULL, (anyla_transpose)trans, &lu, &pivots, &b_view, &b_view, c->options);
}

int lapack_getrf(int32_t type, int m, int n, void *a, int lda, int *ipiv)
{
    const bool bad[] = {[1] = m < 0, [2] = n < 0, [4] = is_too_short(lda, m)};
    if (first_bad(bad, sizeof bad))
        return report_bad_argument(ROUTINE_GETRF, type, first_bad(bad, sizeof bad));
    int info = 0;
    if (m == 0 || n == 0)
        return info;
    call c =
        call_begin(ROUTINE_GETRF, type, m, n, m < n ? m : n, (const void *[MAX_ARRAYS]){a, ipiv});
    if (c.is_ours)
        call_settle(&c, factor(&c, m, n, a, lda, ipiv, &info));
    if (!c.is_ours)
        ((getrf_function *)c.next)(&m, &n, a, &lda, ipiv, &info);
    call_end(&c);
    return info;
}

int lapack_getrs(int32_t type, char trans, int n, int nrhs, const void *a, int lda, const int *ipiv,
                 void *b, int ldb)
{
    trans = transpose_letter(trans);
    const bool bad[] = {[1] = !trans,
                        [2] = n < 0,
                        [3] = nrhs < 0,
                        [5] = is_too_short(lda, n),
                        [8] = is_too_short(ldb, n)};
    if (first_bad(bad, sizeof bad))
        return report_bad_argument(ROUTINE_GETRS, type, first_bad(bad, sizeof bad));
    int info = 0;
    if (n == 0 || nrhs == 0)
        return info;
    call c = call_begin(ROUTINE_GETRS, type, n, nrhs, n, (const void *[MAX_ARRAYS]){a, ipiv, b});
    if (c.is_ours)
        call_settle(&c, solve(&c, trans, n, nrhs, a, lda, ipiv, b, ldb));
    if (!c.is_ours)
        ((getrs_function *)c.next)(&trans, &n, &nrhs, a, &lda, ipiv, b, &ldb, &info, 1);
    call_end(&c);
    return info;
}

/* In two steps, since a singular matrix must leave B as it was. The solve is a getrs like any
 * other, and may run elsewhere than the factorization did. */
int lapack_gesv(int32_t type, int n, int nrhs, void *a, int lda, int *ipiv, void *b, int ldb)
{
    const bool bad[] = {
        [1] = n < 0, [2] = nrhs < 0, [4] = is_too_short(lda, n), [7] = is_too_short(ldb, n)};
    if (first_bad(bad, sizeof bad))
        return report_bad_argument(ROUTINE_GESV, type, first_bad(bad, sizeof bad));
    int info = 0;
    if (n == 0)
        return info;
    call c = call_begin(ROUTINE_GESV, type, n, n, n, (const void *[MAX_ARRAYS]){a, ipiv, b});
    if (c.is_ours)
        call_settle(&c, factor(&c, n, n, a, lda, ipiv, &info));
    if (!c.is_ours)
        ((gesv_function *)c.next)(&n, &nrhs, a, &lda, ipiv, b, &ldb, &info);
    call_end(&c);
    return c.is_ours && info == 0 ? lapack_getrs(type, 'N', n, nrhs, a, lda, ipiv, b, ldb) : info;
}

static anyla_array diagonal_of(const void *data, int32_t type, int n, int leading)
{
    return anyla_array_make(data, type, 1, (int64_t[]){n}, (int64_t[]){(int64_t)leading + 1});
}

static bool is_zero(int32_t type, const void *values, int index)
{
    switch (type) {
    case ANYLA_F32:
        return ((const float *)values)[index] == 0;
    case ANYLA_F64:
        return ((const double *)values)[index] == 0;
    case ANYLA_C64:
        return ((const float _Complex *)values)[index] == 0;
    default:
        return ((const double _Complex *)values)[index] == 0;
    }
}

/* Sets `info` to the place, from 1, of the first zero on U's diagonal, if it has one. */
static anyla_status find_zero_pivot(int32_t type, int n, const void *a, int lda, int *info)
{
    void *values = NULL;
    anyla_status status =
        anyla_allocate(NULL, ANYLA_MEMORY_HOST, n * anyla_type_size(type), &values);
    if (status != ANYLA_OK)
        return status;
    anyla_array from = diagonal_of(a, type, n, lda);
    anyla_array to = anyla_array_vector(values, type, n);
    status = anyla_copy(NULL, &from, &to, NULL);
    for (int i = 0; status == ANYLA_OK && *info == 0 && i < n; i++)
        *info = is_zero(type, values, i) ? i + 1 : 0;
    anyla_free(NULL, values);
    return status;
}

/* Solves A^T X^T = I, so that as with LAPACK's method it is X A - I that is small. */
static anyla_status invert_through(const call *c, int n, void *a, int lda, const int *ipiv,
                                   void *scratch)
{
    anyla_array x = fortran_matrix(scratch, c->type, n, n, n);
    anyla_array diagonal = diagonal_of(scratch, c->type, n, n);
    anyla_array inverse = anyla_transposed(fortran_matrix(a, c->type, n, n, lda));
    anyla_status status = anyla_fill(NULL, anyla_constant(0), &x, NULL);
    if (status == ANYLA_OK)
        status = anyla_fill(NULL, anyla_constant(1), &diagonal, NULL);
    if (status == ANYLA_OK)
        status = solve(c, 'T', n, n, a, lda, ipiv, scratch, n);
    tally_note_device(); /* the solve's, not the copy's */
    return status == ANYLA_OK ? anyla_copy(NULL, &x, &inverse, NULL) : status;
}

static anyla_status invert(const call *c, int n, void *a, int lda, const int *ipiv, int *info)
{
    anyla_status status = find_zero_pivot(c->type, n, a, lda, info);
    if (status != ANYLA_OK || *info != 0)
        return status;
    void *scratch = NULL;
    status = anyla_allocate(NULL, is_on_host(a) ? ANYLA_MEMORY_HOST : ANYLA_MEMORY_DEVICE,
                            (int64_t)n * n * anyla_type_size(c->type), &scratch);
    if (status == ANYLA_OK)
        status = invert_through(c, n, a, lda, ipiv, scratch);
    anyla_free(NULL, scratch);
    return status;
}

/* LAPACK's rule: at least n, and never 0. */
static anyla_status store_work_length(int32_t type, int n, void *work)
{
    const double in_double[2] = {n > 1 ? n : 1, 0};
    const float in_single[2] = {(float)in_double[0], 0};
    bool single = type == ANYLA_F32 || type == ANYLA_C64;
    return anyla_copy_bytes(NULL, single ? (const void *)in_single : in_double, work,
                            anyla_type_size(type));
}

int lapack_getri(int32_t type, int n, void *a, int lda, const int *ipiv, void *work, int lwork)
{
    bool is_query = lwork == -1;
    const bool bad[] = {
        [1] = n < 0, [3] = is_too_short(lda, n), [6] = !is_query && is_too_short(lwork, n)};
    if (first_bad(bad, sizeof bad))
        return report_bad_argument(ROUTINE_GETRI, type, first_bad(bad, sizeof bad));
    int info = 0;
    int order = is_query ? 0 : n;
    call c = call_begin(ROUTINE_GETRI, type, order, order, order,
                        (const void *[MAX_ARRAYS]){a, ipiv, work});
    if (c.is_ours) {
        anyla_status status = store_work_length(type, n, work);
        call_settle(&c,
                    status == ANYLA_OK && order > 0 ? invert(&c, n, a, lda, ipiv, &info) : status);
    }
    if (!c.is_ours)
        ((getri_function *)c.next)(&n, a, &lda, ipiv, work, &lwork, &info);
    call_end(&c);
    return info;
}
