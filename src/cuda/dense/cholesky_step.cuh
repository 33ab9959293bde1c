// Cholesky elimination on rows held in registers, by a group of G lanes.
#pragma once

#include "scalar.cuh"

namespace anyla {

// Step k of Cholesky, where row i is in slot i / G of lane i % G. A pivot that is not positive
// leaves NaN on the diagonal. Entries above the diagonal end as rubbish, and harm no others.
template <int G, class T, int R, int C> ANYLA_DEVICE void cholesky_step(T (&a)[R][C], int k)
{
    using Re = Real<T>;
    const Re square = group_read<G>(real_part(a[k / G][k]), k % G);
    const Re inverse = rsqrt(square);
#pragma unroll
    for (int r = k / G; r < R; r++)
        a[r][k] = a[r][k] * inverse;
#pragma unroll
    for (int j = k + 1; j < C; j++) {
        const T u = conjugate(group_read<G>(a[j / G][k], j % G));
#pragma unroll
        for (int r = j / G; r < R; r++)
            a[r][j] = minus_product(a[r][j], a[r][k], u);
    }
    const Re rough = square * inverse;
    const Re root = fma(fma(-rough, rough, square), inverse / 2, rough);
    if (static_cast<int>(threadIdx.x % G) == k % G)
        a[k / G][k] = from_real<T>(root);
}

} // namespace anyla
