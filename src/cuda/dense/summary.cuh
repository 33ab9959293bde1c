// The numbers that are read off a factorization: info, the determinant and the condition estimate.
// Each function is called by a whole warp, a group of G lanes for each matrix.
#pragma once

#include "matrix.cuh"

#include <climits>

namespace anyla {

// LAPACK's info, from the diagonal of the factors.
template <int G, class V> ANYLA_DEVICE int first_bad_pivot(Factors kind, V factors, int steps)
{
    unsigned first = UINT_MAX;
    for (int i = threadIdx.x % G; i < steps; i += G) {
        const auto pivot = factors(i, i);
        if (kind == Factors::cholesky ? !(real_part(pivot) > 0) : pivot_size(pivot) == 0)
            first = min(first, static_cast<unsigned>(i));
    }
    return static_cast<int>(group_min<G>(first) + 1);
}

template <class T> ANYLA_DEVICE T times_power_of_two(T x, int exponent)
{
    if constexpr (is_complex<T>)
        return {ldexp(x.re, exponent), ldexp(x.im, exponent)};
    else
        return ldexp(x, exponent);
}

// Brings x near 1, and adds the power of two that it lost to `exponent`.
template <class T> ANYLA_DEVICE T split_exponent(T x, int &exponent)
{
    Real<T> size = fabs(real_part(x));
    if constexpr (is_complex<T>)
        size = fmax(size, fabs(x.im));
    int own = 0;
    if (isfinite(size))
        frexp(size, &own);
    exponent += own;
    return times_power_of_two(x, -own);
}

// Writes the determinant in whichever forms the task has. swapped(i) says whether step i swapped.
template <int G, class T, class V, class Swapped>
ANYLA_DEVICE void write_determinant(const Task<T> &task, int64_t member, V lu, Swapped swapped)
{
    using R = Real<T>;
    T fraction = from_real<T>(1);
    int exponent = 0;
    for (int i = threadIdx.x % G; i < task.rows; i += G) {
        const T pivot = split_exponent(lu(i, i), exponent) * R(swapped(i) ? -1 : 1);
        fraction = split_exponent(fraction * pivot, exponent);
    }
    // At most 32 factors between 1/2 and sqrt(2): their product is in range.
    fraction = group_reduce<G>(fraction, [](T x, T y) { return x * y; });
    exponent = group_reduce<G>(exponent, [](int x, int y) { return x + y; });
    if (threadIdx.x % G != 0 || member >= task.count)
        return;
    if (task.determinant)
        task.determinant[member](0) = times_power_of_two(fraction, exponent);
    if (task.sign) {
        fraction = split_exponent(fraction, exponent) * R(2);
        const R size = modulus(fraction);
        if constexpr (is_complex<T>)
            task.sign[member](0) = size == 0 ? T{} : T{fraction.re / size, fraction.im / size};
        else
            task.sign[member](0) = size > 0 ? copysign(R(1), fraction) : size;
        task.log_magnitude[member](0) = R(log(size) + (exponent - 1) * 0.6931471805599453094);
    }
}

template <class V> ANYLA_DEVICE auto column_norm(V a, int rows, int j)
{
    auto sum = modulus(a(0, j));
    for (int i = 1; i < rows; i++)
        sum += modulus(a(i, j));
    return sum;
}

template <int G, class R> ANYLA_DEVICE R group_max_or_nan(R value)
{
    return group_reduce<G>(value, [](R x, R y) { return max_or_nan(x, y); });
}

template <int G, class T, class Index> ANYLA_DEVICE Real<T> one_norm(View<T, Index> a, int n)
{
    Real<T> norm = 0;
    for (int j = threadIdx.x % G; j < n; j += G)
        norm = max_or_nan(norm, column_norm(a, n, j));
    return group_max_or_nan<G>(norm);
}

// The size of the vectors that probe inv(A): small when A is, so that their images do not overflow.
template <class R> ANYLA_DEVICE R probe_size(R norm)
{
    return fmin(norm, R(1));
}

// `image` is the largest 1-norm that inv(A) gave a vector of 1-norm probe_size(norm).
template <class R> ANYLA_DEVICE R reciprocal_condition(R norm, R image, int info)
{
    if (isnan(norm))
        return norm;
    const R condition = norm / probe_size(norm) * image;
    return info == 0 && condition > 0 ? fmin(1 / condition, R(1)) : 0;
}

// Hager's estimate of |inv(A)|, from several starting vectors at once, since up to 8 columns cost
// the solves no more than one. Solves with A and A^H alternate, A first and last. Row swaps only
// reorder the columns of inv(A), so the solves leave them out.
constexpr int estimator_columns = 4;
constexpr int estimator_solves = 5;

template <class T, class Index>
ANYLA_DEVICE void start_probe(View<T, Index> x, int n, int j, Real<T> size)
{
    for (int i = threadIdx.x % 32; i < n; i += 32) {
        // Constant, alternating, then scrambled signs.
        const unsigned scrambled = (i + 1U) * (i + 7U * j) * 2654435761U >> 31;
        const bool negative = j == 0 ? false : j == 1 ? i % 2 : scrambled;
        x(i, j) = from_real<T>(negative ? -size : size);
    }
}

// After a solve with A: returns the column's 1-norm, and replaces its entries by their signs.
template <class T, class Index>
ANYLA_DEVICE Real<T> measure_probe(View<T, Index> x, int n, int j, Real<T> size)
{
    using R = Real<T>;
    R sum = 0;
    for (int i = threadIdx.x % 32; i < n; i += 32) {
        const R entry = modulus(x(i, j));
        sum += entry;
        const T sign = make_divisor<false>(from_real<T>(entry)).divide(x(i, j));
        x(i, j) = entry > 0 ? sign * size : from_real<T>(size);
    }
    return group_reduce<32>(sum, [](R p, R q) { return p + q; });
}

// After a solve with A^H: replaces the column by the unit vector of its largest entry.
template <class T, class Index>
ANYLA_DEVICE void aim_probe(View<T, Index> x, int n, int j, Real<T> size)
{
    Real<T> largest = -1;
    int where = 0;
    for (int i = threadIdx.x % 32; i < n; i += 32) {
        const Real<T> entry = modulus(x(i, j));
        where = entry > largest ? i : where;
        largest = fmax(largest, entry);
    }
    where = group_min<32>(largest == group_max_or_nan<32>(largest) ? where : n - 1);
    for (int i = threadIdx.x % 32; i < n; i += 32)
        x(i, j) = from_real<T>(i == where ? size : 0);
}

// One warp's work after `solves` solves, from 0 to estimator_solves. Returns the new largest image.
template <class T, class Index>
ANYLA_DEVICE Real<T> advance_estimate(View<T, Index> x, int n, int solves, Real<T> norm,
                                      Real<T> image)
{
    const Real<T> size = probe_size(norm);
#pragma unroll 1
    for (int j = 0; j < estimator_columns; j++) {
        if (solves == 0)
            start_probe(x, n, j, size);
        else if (solves % 2 == 1)
            image = max_or_nan(image, measure_probe(x, n, j, size) / (solves == 1 ? n : 1));
        else
            aim_probe(x, n, j, size);
    }
    return image;
}

} // namespace anyla
