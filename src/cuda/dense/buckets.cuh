// The sizes for which the small kernels are compiled, from `anyla-bench lu --sizes 4-32` on an
// H100.
//
// A matrix takes the first bucket that holds it, and pays for that bucket's columns. From 17 to 32
// in double precision two idle columns cost 7%, which is why those buckets are so close together.
#pragma once

#include "team.cuh"

#include <algorithm>

namespace anyla {

enum class Pass { shuffle, board }; // how a pivot row gets around; see team.cuh

// `Lanes` lanes share a matrix, and have `Spare` registers each beside it.
template <int Size, int Lanes, Pass How = Pass::shuffle, int Spare = 32> struct Bucket {
    static constexpr int size = Size;
    static constexpr int lanes = Lanes;
    static constexpr bool has_board = How == Pass::board;

    template <class T>
    using Team = std::conditional_t<has_board, BoardTeam<T, Lanes, Size>, ShuffleTeam<Lanes, Size>>;
    template <class T>
    static constexpr int registers =
        std::max(64, round_up<int>(divide_up(Size, Lanes) * Size * sizeof(T) / 4 + Spare, 8));
};

template <bool First, class A, class B> using Either = std::conditional_t<First, A, B>;

// Returns use(bucket), or false if no bucket holds n.
template <class First, class... Rest, class Use> bool first_bucket(int n, Use use)
{
    if (n <= First::size)
        return use(First{});
    if constexpr (sizeof...(Rest) > 0)
        return first_bucket<Rest...>(n, use);
    else
        return false;
}

// For Cholesky with a thread to a matrix, for as long as its registers hold a triangle.
template <class T, class Use> bool with_lone_bucket(int n, Use use)
{
    return first_bucket<Bucket<2, 1>, Bucket<3, 1>, Bucket<4, 1>, Bucket<6, 1>, Bucket<8, 1>,
                        Bucket<sizeof(T) == 16 ? 8 : 10, 1>>(n, use);
}

// From `cholesky`. A lane holds nothing to the right of its last row's diagonal, so several rows
// to a lane waste fewer registers than in LU, and share each shuffle.
template <class T, class Use> bool with_cholesky_bucket(int n, Use use)
{
    using Eight = Bucket<8, is_complex<T> ? 8 : 4>;
    if constexpr (sizeof(T) == 4)
        return first_bucket<Bucket<4, 2>, Bucket<6, 2>, Eight, Bucket<12, 4>, Bucket<16, 8>,
                            Bucket<20, 4>, Bucket<24, 4>, Bucket<28, 8>, Bucket<32, 8>>(n, use);
    else if constexpr (sizeof(T) == 8)
        return first_bucket<Bucket<4, 2>, Bucket<6, 2>, Eight, Bucket<12, 8>, Bucket<16, 16>,
                            Bucket<20, 8>, Bucket<24, 8>, Bucket<28, 16>, Bucket<32, 16>>(n, use);
    else
        return first_bucket<Bucket<4, 2>, Eight, Bucket<12, 8>, Bucket<16, 16>, Bucket<20, 16>,
                            Bucket<24, 16>, Bucket<28, 32>, Bucket<32, 32>>(n, use);
}

// For LU with more to do, above the tiny sizes, from `factor-solve` and `inv`. Fewer lanes to a
// matrix take fewer instructions to factor it, but longer over many columns: `Light` is for one or
// none.
template <class T, bool Light, class Use> bool with_fused_bucket(int n, Use use)
{
    constexpr Pass shuffle = Pass::shuffle;
    constexpr Pass board = Pass::board;
    if constexpr (std::is_same_v<T, float>)
        return first_bucket<Either<Light, Bucket<16, 8, board>, Bucket<16, 16>>,
                            Bucket<20, 8, board>, Bucket<24, 8, board, 40>, Bucket<28, 16, board>,
                            Either<Light, Bucket<32, 16, board>, Bucket<32, 32>>>(n, use);
    else if constexpr (std::is_same_v<T, double>)
        return first_bucket<
            Bucket<12, 4, board>, Either<Light, Bucket<16, 8, shuffle, 40>, Bucket<16, 16>>,
            Bucket<20, 8, board>, Either<Light, Bucket<24, 8, board>, Bucket<24, 32>>,
            Either<Light, Bucket<28, 16, board, 40>, Bucket<28, 32>>, Bucket<32, 32>>(n, use);
    else if constexpr (std::is_same_v<T, Complex<float>>)
        return first_bucket<Bucket<12, 4, board, 48>, Bucket<16, 16>, Bucket<20, 32>,
                            Bucket<24, 32>, Bucket<28, 32>, Bucket<32, 32>>(n, use);
    else
        return first_bucket<Bucket<8, 8>,
                            Either<Light, Bucket<12, 4, board, 64>, Bucket<12, 16, shuffle, 40>>,
                            Bucket<16, 16>, Bucket<20, 32, shuffle, 40>, Bucket<24, 32>,
                            Bucket<28, 32, shuffle, 40>, Bucket<32, 32>>(n, use);
}

template <int Size, int Lanes, int Members, Pass How = Pass::shuffle>
struct CrowdBucket : Bucket<Size, Lanes, How> {
    static constexpr int members = Members; // of a block
};

// For LU alone on large interleaved batches, from `--layout interleaved`. 32 members make better
// use of memory than 16, for as long as the registers hold them. The smallest do better without.
template <class T, class Use> bool with_crowd_bucket(int n, Use use)
{
    constexpr Pass board = Pass::board;
    if constexpr (std::is_same_v<T, float>)
        return n > 16 &&
               first_bucket<CrowdBucket<20, 8, 64, board>, CrowdBucket<24, 8, 64, board>,
                            CrowdBucket<28, 16, 32, board>, CrowdBucket<32, 16, 32, board>>(n, use);
    else if constexpr (std::is_same_v<T, double>)
        return n > 13 && first_bucket<CrowdBucket<14, 8, 32, board>, CrowdBucket<16, 8, 32, board>,
                                      CrowdBucket<18, 8, 32, board>, CrowdBucket<20, 8, 32, board>,
                                      CrowdBucket<22, 8, 32, board>, CrowdBucket<24, 32, 16>,
                                      CrowdBucket<26, 32, 16>, CrowdBucket<28, 32, 16>,
                                      CrowdBucket<30, 32, 16>, CrowdBucket<32, 32, 16>>(n, use);
    else
        return false;
}

// For LU alone. Complex matrices above these sizes are faster on the resident kernel.
template <class T, class Use> bool with_fine_bucket(int n, bool column_major, Use use)
{
    constexpr Pass shuffle = Pass::shuffle;
    constexpr Pass board = Pass::board;
    if constexpr (std::is_same_v<T, float>)
        return !column_major && n > 12 && n <= 24
                   ? first_bucket<Bucket<16, 4, board>, Bucket<20, 8, board>,
                                  Bucket<24, 8, board, 40>>(n, use)
                   : first_bucket<Bucket<4, 2>, Bucket<6, 2>, Bucket<8, 4>, Bucket<12, 4>,
                                  Bucket<16, 16>, Bucket<20, 8, board>, Bucket<24, 32, board>,
                                  Bucket<28, 32, board>, Bucket<32, 32, board>>(n, use);
    else if constexpr (std::is_same_v<T, Complex<float>>)
        return first_bucket<Bucket<4, 2>, Bucket<6, 2>, Bucket<8, 4>, Bucket<10, 4, shuffle, 56>,
                            Bucket<12, 4, shuffle, 56>, Bucket<16, 8, shuffle, 56>,
                            Bucket<18, 8, shuffle, 60>>(n, use);
    else if constexpr (is_complex<T>)
        return first_bucket<Bucket<4, 2, shuffle, 48>, Bucket<6, 4, shuffle, 48>,
                            Bucket<8, 8, shuffle, 48>, Bucket<10, 4, shuffle, 72>,
                            Bucket<12, 16, shuffle, 48>, Bucket<14, 16, shuffle, 48>,
                            Bucket<16, 16, shuffle, 48>>(n, use);
    else if (column_major || n <= 12 || n > 24)
        return first_bucket<Bucket<4, 2>, Bucket<6, 2>, Bucket<8, 4>, Bucket<10, 4>,
                            Bucket<12, 4, board>, Bucket<16, 16>, Bucket<17, 8, shuffle, 56>,
                            Bucket<18, 8, board, 48>, Bucket<20, 32>, Bucket<22, 32>,
                            Bucket<24, 32>, Bucket<26, 32>, Bucket<28, 32>, Bucket<30, 32>,
                            Bucket<32, 32>>(n, use);
    else
        return first_bucket<Bucket<16, 8, shuffle, 56>, Bucket<18, 8, board, 48>,
                            Bucket<20, 8, board, 48>, Bucket<22, 8, shuffle, 80>,
                            Bucket<24, 8, board, 56>>(n, use);
}

} // namespace anyla
