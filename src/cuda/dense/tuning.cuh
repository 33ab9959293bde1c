// Every threshold and block size that was chosen by measurement, on an H100.
#pragma once

#include "matrix.cuh"

#include <algorithm>
#include <cstdlib>

namespace anyla {

inline int tune(const char *name, int usual)
{
    const char *text = getenv(name);
    return text ? atoi(text) : usual;
}

template <int Size, int Lanes, bool ByShuffle = true, int Spare = 32> struct Bucket {
    template <class T> static constexpr int registers = std::clamp<int>(round_up<int>(divide_up(Size, Lanes) * Size * sizeof(T) / 4 + Spare, 8), 64, 232);
    static constexpr int size = Size;
    static constexpr int lanes = Lanes;
    static constexpr bool by_shuffle = ByShuffle;
};

template <class Use, class First, class... Rest> bool first_bucket(int n, Use use, First, Rest... rest)
{
    if (n <= First::size)
        return use(First{});
    if constexpr (sizeof...(Rest) > 0)
        return first_bucket(n, use, rest...);
    else
        return false;
}

template <class T, class Use> bool with_coarse_bucket(int n, Use use)
{
    if constexpr (sizeof(T) == 16)
        return first_bucket(n, use, Bucket<4, 2>{}, Bucket<8, 8>{}, Bucket<16, 16>{}, Bucket<24, 32>{}, Bucket<32, 32>{});
    else
        return first_bucket(n, use, Bucket<4, 2>{}, Bucket<8, 4>{}, Bucket<12, 4, false>{}, Bucket<16, 16>{}, Bucket<24, 32>{}, Bucket<32, 32>{});
}

template <class T, class Use> bool with_fine_bucket(int n, bool column_major, Use use)
{
    if constexpr (sizeof(T) == 16)
        return first_bucket(n, use, Bucket<4, 2, true, 48>{}, Bucket<6, 4, true, 48>{}, Bucket<8, 8, true, 48>{}, Bucket<12, 16, true, 48>{},
                            Bucket<16, 16, true, 48>{}, Bucket<20, 32, false, 48>{}, Bucket<24, 32, false, 48>{}, Bucket<32, 32, false, 40>{});
    else if constexpr (!std::is_same_v<T, double>)
        return first_bucket(n, use, Bucket<4, 2>{}, Bucket<6, 2>{}, Bucket<8, 4>{}, Bucket<12, 4, false, 48>{},
                            Bucket<16, 16>{}, Bucket<20, 32>{}, Bucket<24, 32>{}, Bucket<28, 32>{}, Bucket<32, 32>{});
    else if (column_major || n <= 12 || n > 24)
        return first_bucket(n, use, Bucket<4, 2>{}, Bucket<6, 2>{}, Bucket<8, 4>{}, Bucket<10, 4>{}, Bucket<12, 4, false>{},
                            Bucket<16, 16>{}, Bucket<18, 8, true, 56>{}, Bucket<20, 32>{}, Bucket<22, 32>{}, Bucket<24, 32>{}, Bucket<26, 32>{}, Bucket<28, 32>{},
                            Bucket<30, 32>{}, Bucket<32, 32>{});
    else
        return first_bucket(n, use, Bucket<16, 8, false>{}, Bucket<18, 8, true, 56>{}, Bucket<20, 8, false, 48>{}, Bucket<24, 8, false, 56>{});
}

constexpr int small_thread_limit = 512;
inline int small_threads() { return tune("SMALL_THREADS", 128); }
inline int interleaved_threads(int lanes, int size) { return std::clamp(lanes * tune("INTERLEAVED_BYTES", 64) / size, 64, small_thread_limit); }
inline size_t solve_bytes_per_thread() { return tune("SOLVE_BYTES", 320); }

// Warps of a resident block, from how many blocks' shared memory a multiprocessor holds.
inline int resident_warps(const Gpu &gpu, int shared_bytes, int registers, int most)
{
    const int blocks = std::max(1, gpu.shared_per_multiprocessor / (shared_bytes + 1024));
    const int room = registers_per_multiprocessor / 4 / (32 * registers) * 4;
    return std::clamp(tune("WARPS", std::min(room, tune("SM_WARPS", 15)) / blocks), 1, most);
}

} // namespace anyla
