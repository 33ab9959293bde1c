// The sets of threads that can share an elimination, and how each passes a pivot row around.
//
//   least(x), any(x)     reductions over the team. `any` spans at least the warp.
//   offer                the owner of the pivot row makes it known, from column k on
//   meet                 orders an offer before its use
//   take                 reads the offer
//   entry                a whole exchange of one value, for the rare exact search
#pragma once

#include "matrix.cuh"

namespace anyla {

ANYLA_ANYWHERE constexpr int bits_to_count(int count)
{
    return count > 1 ? 1 + bits_to_count((count + 1) / 2) : 0;
}

template <class T, int R, int C>
ANYLA_DEVICE T chosen_entry(const T (&a)[R][C], const bool (&chosen)[R], int j)
{
    T value = a[0][j];
#pragma unroll
    for (int r = 1; r < R; r++)
        value = chosen[r] ? a[r][j] : value;
    return value;
}

// G neighbouring lanes with up to `Height` rows, which use shuffles. A thread's mark is its lane.
template <int G, int Height> struct ShuffleTeam {
    static constexpr int place_bits = bits_to_count(Height);
    static constexpr int mark_bits = bits_to_count(G);
    static constexpr bool offers_early = false;

    static ANYLA_DEVICE unsigned mark() { return threadIdx.x % G; }
    // Shuffles limit this team, so two reductions of the warp are better than four more.
    ANYLA_DEVICE unsigned least(unsigned value) const
    {
        if constexpr (G == 16 && has_warp_reductions) {
            const bool is_upper = threadIdx.x & 16;
            const unsigned lower = group_min<32>(is_upper ? ~0U : value);
            const unsigned upper = group_min<32>(is_upper ? value : ~0U);
            return is_upper ? upper : lower;
        } else {
            return group_min<G>(value);
        }
    }
    ANYLA_DEVICE bool any(bool value) const { return __any_sync(all_lanes, value); }
    ANYLA_DEVICE void meet() const {}

    template <class... Unused> ANYLA_DEVICE void offer(const Unused &...) const {}
    template <class T, int R, int C>
    ANYLA_DEVICE void take(T (&row)[C], const T (&a)[R][C], const bool (&chosen)[R], int k,
                           T inverse, unsigned key) const
    {
#pragma unroll
        for (int j = k; j < C; j++)
            row[j] = group_read<G>(j == k ? inverse : chosen_entry(a, chosen, j), key);
    }
    template <class T, int R>
    ANYLA_DEVICE T entry(const T (&a)[R][1], const bool (&chosen)[R], unsigned key) const
    {
        return group_read<G>(chosen_entry(a, chosen, 0), key);
    }
};

// A pivot row in shared memory. That takes fewer instructions than shuffles do, above
// all with several rows to a thread.
template <class T, int Height> struct Board {
    static constexpr int place_bits = bits_to_count(Height);
    static constexpr int mark_bits = 0;
    static constexpr int width = 16 / sizeof(T);

    int offset; // bytes

    static ANYLA_DEVICE unsigned mark() { return 0; }
    ANYLA_DEVICE T &at(int j) const { return shared_memory<T>(offset)[j]; }

    template <int R, int C>
    ANYLA_DEVICE void offer(const T (&a)[R][C], const bool (&chosen)[R], int k, T inverse) const
    {
        static_assert(C % width == 0);
#pragma unroll
        for (int r = 0; r < R; r++) {
#pragma unroll
            for (int j = (k + 1) / width * width; j < C; j += width)
                store_packets<width>(&at(j), &a[r][j], chosen[r]);
            if (chosen[r])
                at(k) = inverse;
        }
    }
    template <int C, class... Unused> ANYLA_DEVICE void take(T (&row)[C], const Unused &...) const
    {
        load_packets<C>(row, &at(0)); // the compiler drops the loads that are not used
    }

    // Puts the chosen row's one entry at the start of the board.
    template <int R> ANYLA_DEVICE void post(const T (&a)[R][1], const bool (&chosen)[R]) const
    {
#pragma unroll
        for (int r = 0; r < R; r++)
            if (chosen[r])
                at(0) = a[r][0];
    }
    template <int R, class Meet>
    ANYLA_DEVICE T exchange(const T (&a)[R][1], const bool (&chosen)[R], Meet meet) const
    {
        post(a, chosen);
        meet();
        const T value = at(0);
        meet();
        return value;
    }
};

// G neighbouring lanes with a board.
template <class T, int G, int Height> struct BoardTeam : Board<T, Height> {
    static constexpr bool offers_early = false;

    ANYLA_DEVICE unsigned least(unsigned value) const { return group_min<G>(value); }
    ANYLA_DEVICE bool any(bool value) const
    {
        __syncwarp();
        return __any_sync(all_lanes, value);
    }
    ANYLA_DEVICE void meet() const { __syncwarp(); }
    template <int R>
    ANYLA_DEVICE T entry(const T (&a)[R][1], const bool (&chosen)[R], unsigned) const
    {
        return this->exchange(a, chosen, [] { __syncwarp(); });
    }
};

// A whole block with a board. It offers before it knows of doubts, so that a step has two barriers.
template <class T, int Height> struct BlockTeam : Board<T, Height> {
    static constexpr bool offers_early = true;

    int minima_offset; // bytes; a word for each warp

    ANYLA_DEVICE unsigned least(unsigned value) const
    {
        unsigned *const minima = shared_memory<unsigned>(minima_offset);
        value = group_min<32>(value);
        if (threadIdx.x % 32 == 0)
            minima[threadIdx.x / 32] = value;
        __syncthreads();
        return group_min<32>(minima[min(threadIdx.x % 32, blockDim.x / 32 - 1)]);
    }
    ANYLA_DEVICE bool any(bool value) const { return __syncthreads_or(value); }
    ANYLA_DEVICE void meet() const { __syncthreads(); }
    template <int R>
    ANYLA_DEVICE T entry(const T (&a)[R][1], const bool (&chosen)[R], unsigned) const
    {
        return this->exchange(a, chosen, [] { __syncthreads(); });
    }
};

} // namespace anyla
