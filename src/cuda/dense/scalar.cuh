// Arithmetic on the four element types.
#pragma once

#include "hardware.cuh"

#include <cmath>
#include <type_traits>

namespace anyla {

template <class R> struct alignas(2 * sizeof(R)) Complex {
    R re;
    R im;
};

template <class T> struct RealOf {
    using Type = T;
};
template <class R> struct RealOf<Complex<R>> {
    using Type = R;
};
template <class T> using Real = typename RealOf<T>::Type;
template <class T> constexpr bool is_complex = !std::is_same_v<T, Real<T>>;

template <class T> ANYLA_DEVICE T from_real(Real<T> x)
{
    if constexpr (is_complex<T>)
        return {x, 0};
    else
        return x;
}

template <class T> ANYLA_DEVICE T not_a_number()
{
    if constexpr (is_complex<T>)
        return {NAN, NAN};
    else
        return NAN;
}

template <class T> ANYLA_DEVICE Real<T> real_part(T x)
{
    if constexpr (is_complex<T>)
        return x.re;
    else
        return x;
}

template <class T> ANYLA_DEVICE T conjugate(T x, bool wanted = true)
{
    if constexpr (is_complex<T>)
        return {x.re, wanted ? -x.im : x.im};
    else
        return x;
}

template <class R> ANYLA_DEVICE Complex<R> operator*(Complex<R> x, R y)
{
    return {x.re * y, x.im * y};
}

template <class R> ANYLA_DEVICE Complex<R> operator*(Complex<R> x, Complex<R> y)
{
    return {fma(x.re, y.re, -(x.im * y.im)), fma(x.re, y.im, x.im * y.re)};
}

template <class R> ANYLA_DEVICE Complex<R> operator+(Complex<R> x, Complex<R> y)
{
    return {x.re + y.re, x.im + y.im};
}

// c - a b
template <class T> ANYLA_DEVICE T minus_product(T c, T a, T b)
{
    if constexpr (is_complex<T>)
        return {fma(a.im, b.im, fma(-a.re, b.re, c.re)), fma(-a.im, b.re, fma(-a.re, b.im, c.im))};
    else
        return fma(-a, b, c);
}

// |re| + |im|, by which LAPACK ranks pivots.
template <class T> ANYLA_DEVICE Real<T> pivot_size(T x)
{
    if constexpr (is_complex<T>)
        return fabs(x.re) + fabs(x.im);
    else
        return fabs(x);
}

template <class T> ANYLA_DEVICE Real<T> modulus(T x)
{
    if constexpr (is_complex<T>)
        return isnan(x.re) || isnan(x.im) ? not_a_number<Real<T>>() : hypot(x.re, x.im);
    else
        return fabs(x);
}

// The larger of two values, or NaN if either is.
template <class R> ANYLA_DEVICE R max_or_nan(R x, R y)
{
    return x > y || isnan(x) ? x : y;
}

// The 32 bits that hold the sign and the exponent, and the rest. Without the sign they order
// magnitudes as integers do, with NaN on top.
ANYLA_DEVICE int high_bits(double x)
{
    return __double2hiint(x);
}
ANYLA_DEVICE int high_bits(float x)
{
    return __float_as_int(x);
}
ANYLA_DEVICE int low_bits(double x)
{
    return __double2loint(x);
}
ANYLA_DEVICE int low_bits(float)
{
    return 0;
}

template <class R> ANYLA_DEVICE R from_high_bits(int bits)
{
    if constexpr (sizeof(R) == 8)
        return __hiloint2double(bits, 0);
    else
        return __int_as_float(bits);
}

// 1 / d, to half a unit in the last place or little more. It is `valid` unless d, or the square of
// a complex d, is zero, subnormal, within a factor 4 of overflow, or not finite.
template <class T> struct Reciprocal {
    T value;
    bool valid;
};

template <class T> ANYLA_DEVICE Reciprocal<T> quick_reciprocal(T d)
{
    using R = Real<T>;
    R denominator = real_part(d);
    if constexpr (is_complex<T>)
        denominator = fma(d.re, d.re, d.im * d.im);
    const R rough = rough_reciprocal(denominator);
    const R error = fma(-denominator, rough, R(1));
    const R inverse = fma(rough, sizeof(R) == 8 ? fma(error, error, error) : error, rough);
    const bool valid = fabs(error) < R(0.5);
    if constexpr (is_complex<T>)
        return {conjugate(d) * inverse, valid};
    else
        return {inverse, valid};
}

// Division by any d as two multiplications, x / d = (x * scale) * inverse. The scale is the power
// of two that brings d near 1.
template <class T> struct Divisor {
    T inverse;
    int scale_bits;

    ANYLA_DEVICE T scaled(T x) const { return x * from_high_bits<Real<T>>(scale_bits); }
    ANYLA_DEVICE T divide(T x) const { return scaled(x) * inverse; }
};

template <class T> ANYLA_DEVICE Divisor<T> unscaled_divisor(T inverse)
{
    return {inverse, high_bits(Real<T>(1))};
}

// Dividing by infinity gives zero. Dividing by zero gives NaN, or with `SkipZero` zero, which is
// what a factorization wants below a zero pivot.
template <bool SkipZero, class T> ANYLA_DEVICE Divisor<T> make_divisor(T d)
{
    using R = Real<T>;
    constexpr int exponent_mask = sizeof(R) == 8 ? 0x7ff00000 : 0x7f800000;
    constexpr int exponent_one = exponent_mask & -exponent_mask;
    int exponent = high_bits(real_part(d)) & exponent_mask;
    if constexpr (is_complex<T>)
        exponent = max(exponent, high_bits(d.im) & exponent_mask);
    const int scale_bits = max(exponent_mask - exponent_one - exponent, exponent_one);
    const T scaled = d * from_high_bits<R>(scale_bits);
    const bool gives_zero = isinf(pivot_size(scaled)) || (SkipZero && pivot_size(scaled) == 0);
    return {gives_zero ? T{} : quick_reciprocal(scaled).value, scale_bits};
}

template <class T> __device__ __noinline__ T scaled_quotient(T x, T d)
{
    return make_divisor<false>(d).divide(x);
}

// x / d, for a d that is used once.
template <class T> ANYLA_DEVICE T quotient(T x, T d)
{
    const Reciprocal<T> quick = quick_reciprocal(d);
    return quick.valid ? x * quick.value : scaled_quotient(x, d);
}

// The value that lane `source` of this lane's aligned group holds. The whole warp calls it.
template <int Lanes, class T> ANYLA_DEVICE T group_read(T value, int source)
{
    if constexpr (Lanes == 1)
        return value;
    else if constexpr (is_complex<T>)
        return {group_read<Lanes>(value.re, source), group_read<Lanes>(value.im, source)};
    else
        return __shfl_sync(all_lanes, value, source, Lanes);
}

// Combines a group's values in a fixed order, and gives every lane the same result.
template <int Lanes, class T, class Combine> ANYLA_DEVICE T group_reduce(T value, Combine combine)
{
    const int lane = threadIdx.x % Lanes;
#pragma unroll
    for (int distance = Lanes / 2; distance > 0; distance /= 2)
        value = combine(value, group_read<Lanes>(value, lane ^ distance));
    return group_read<Lanes>(value, 0);
}

} // namespace anyla
