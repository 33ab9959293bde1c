// Sums of squares that neither overflow nor underflow. They start as {}.
#pragma once

#include "cuda/dense/scalar.cuh"

namespace anyla {

template <class R> struct Squares;

// Double precision holds the square of any float.
template <> struct Squares<float> {
    double sum;

    ANYLA_DEVICE void add(double x) { sum = fma(x, x, sum); }
    ANYLA_DEVICE void merge(Squares other) { sum += other.sum; }
    ANYLA_DEVICE float root() const { return static_cast<float>(sqrt(sum)); }
};

// Blue's method: numbers under 2^-500 are scaled up and those from 2^470 down, each into a sum of
// their own. No square is then subnormal, and 2^64 of them cannot overflow.
template <> struct Squares<double> {
    static constexpr double up = 0x1p600;
    static constexpr double down = 0x1p-600;
    double small;
    double medium;
    double large; // takes NaN too

    ANYLA_DEVICE void add(double x)
    {
        const int size = high_bits(x) & INT32_MAX;
        const bool is_small = size < ((1023 - 500) << 20);
        const bool is_large = size >= ((1023 + 470) << 20);
        const double scaled = x * (is_small ? up : down);
        small = is_small ? fma(scaled, scaled, small) : small;
        large = is_large ? fma(scaled, scaled, large) : large;
        medium = is_small || is_large ? medium : fma(x, x, medium);
    }
    ANYLA_DEVICE void merge(Squares other)
    {
        small += other.small;
        medium += other.medium;
        large += other.large;
    }
    // A sum that is left out is below the rounding of the result.
    ANYLA_DEVICE double root() const
    {
        const bool is_large = large != 0;
        const bool is_small = medium < 0x1p-800;
        const double sum = is_large   ? large + medium * down * down
                           : is_small ? small + medium * up * up
                                      : medium;
        return sqrt(sum) * (is_large ? up : is_small ? down : 1);
    }
};

} // namespace anyla
