/* Products and vector operations, element by element and in extended precision. */
#include "cpu/blas.h"

#include <complex.h>
#include <math.h>
#include <string.h>

typedef long double complex number;

static size_t element_bytes(int32_t type)
{
    return type == ANYLA_F32 ? 4 : type == ANYLA_C128 ? 16 : 8;
}

static void *place(const dense_operand *x, int32_t type, int64_t member, int64_t i, int64_t j)
{
    int64_t offset = member * x->member_stride + i * x->row_stride + j * x->column_stride;
    return (char *)x->data + offset * (int64_t)element_bytes(type);
}

static number get(const dense_operand *x, int32_t type, int64_t member, int64_t i, int64_t j)
{
    const void *from = place(x, type, member, i, j);
    number value = type == ANYLA_F32   ? (number)(*(const float *)from)
                   : type == ANYLA_F64 ? (number)(*(const double *)from)
                   : type == ANYLA_C64 ? (number)(*(const float complex *)from)
                                       : (number)(*(const double complex *)from);
    return x->conjugate ? conjl(value) : value;
}

static void put(void *to, int32_t type, number value)
{
    if (type == ANYLA_F32)
        *(float *)to = (float)value;
    else if (type == ANYLA_F64)
        *(double *)to = (double)value;
    else if (type == ANYLA_C64)
        *(float complex *)to = (float complex)value;
    else
        *(double complex *)to = (double complex)value;
}

static bool is_zero(blas_scalar s)
{
    return s.real == 0 && s.imaginary == 0;
}

static number times(blas_scalar s, number x)
{
    return s.imaginary == 0 ? s.real * x : CMPLXL(s.real, s.imaginary) * x;
}

anyla_status cpu_product(const product_job *job, int threads)
{
    (void)threads;
    const int32_t type = job->type;
    for (int64_t m = 0; m < job->count; m++) {
        for (int64_t j = 0; j < job->columns; j++) {
            for (int64_t i = 0; i < job->rows; i++) {
                number sum = 0;
                for (int64_t k = 0; k < job->depth && !is_zero(job->alpha); k++)
                    sum += get(&job->a, type, m, i, k) * get(&job->b, type, m, k, j);
                sum = times(job->alpha, sum);
                if (!is_zero(job->beta))
                    sum += times(job->beta, get(&job->c, type, m, i, j));
                put(place(&job->c, type, m, i, j), type, sum);
            }
        }
    }
    return ANYLA_OK;
}

static void map_element(const vector_job *job, int64_t m, int64_t i)
{
    const int32_t type = job->type;
    void *z = place(&job->z, type, m, i, 0);
    if (job->operation == VECTOR_FILL) {
        put(z, type, CMPLXL(job->alpha.real, job->alpha.imaginary));
    } else if (job->operation == VECTOR_COPY && !job->x.conjugate) {
        memmove(z, place(&job->x, type, m, i, 0), element_bytes(type));
    } else if (job->operation == VECTOR_COPY) {
        put(z, type, get(&job->x, type, m, i, 0));
    } else {
        number sum = is_zero(job->alpha) ? 0 : times(job->alpha, get(&job->x, type, m, i, 0));
        if (!is_zero(job->beta))
            sum += times(job->beta, get(&job->y, type, m, i, 0));
        put(z, type, sum);
    }
}

static void reduce_member(const vector_job *job, int64_t m)
{
    int32_t type = job->type;
    number sum = 0;
    for (int64_t i = 0; i < job->length; i++) {
        number x = get(&job->x, type, m, i, 0);
        if (job->operation == VECTOR_DOT)
            sum += x * get(&job->y, type, m, i, 0);
        else
            sum += creall(x) * creall(x) + cimagl(x) * cimagl(x);
    }
    if (job->operation == VECTOR_NORM) {
        sum = sqrtl(creall(sum));
        type = type == ANYLA_F32 || type == ANYLA_C64 ? ANYLA_F32 : ANYLA_F64;
    }
    put(place(&job->z, type, m, 0, 0), type, sum);
}

anyla_status cpu_vector(const vector_job *job, int threads)
{
    (void)threads;
    for (int64_t m = 0; m < job->count; m++) {
        if (job->operation == VECTOR_DOT || job->operation == VECTOR_NORM)
            reduce_member(job, m);
        else
            for (int64_t i = 0; i < job->length; i++)
                map_element(job, m, i);
    }
    return ANYLA_OK;
}
