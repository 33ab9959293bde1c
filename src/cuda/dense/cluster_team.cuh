// A team (see team.cuh) that is a whole cluster of blocks.
//
// Writers write to every block's shared memory, and readers stay home. All of it is done in rounds,
// in each of which every block sends every block one word. The stores are asynchronous and counted
// by the receiver's barrier, because the cluster's own barrier includes a fence across the GPU that
// takes longer than the rest of a step. Odd and even rounds have their own words and barrier: no
// block can get two rounds ahead of another.
#pragma once

#include "team.cuh"

#include <cooperative_groups.h>

namespace anyla {

struct ClusterScratch {
    static constexpr int most_threads = 512;
    static constexpr int most_blocks = 16;
    static constexpr int board_units = 16;

    uint4 draft[board_units]; // where a row's owner lays it out
    uint4 board[board_units];
    uint64_t barriers[2];
    unsigned words[2][most_blocks];
    unsigned of_warp[32];
    unsigned round[most_threads]; // each thread's count
};

#if __CUDA_ARCH__ >= 900
using Cluster = cooperative_groups::cluster_group;

template <class T, int Height> class ClusterTeam {
  public:
    static constexpr int place_bits = bits_to_count(Height);
    static constexpr int mark_bits = 0;
    static constexpr bool offers_early = true;

    static ANYLA_DEVICE unsigned mark() { return 0; }

    // The first and the last call. What a thread read from global memory before, others may write
    // after.
    ANYLA_DEVICE void gather() const
    {
        round() = 0;
        if (threadIdx.x < 2)
            asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier(threadIdx.x))
                         : "memory");
        asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
        Cluster::sync();
    }
    ANYLA_DEVICE void part() const { Cluster::sync(); }

    ANYLA_DEVICE unsigned least(unsigned value) const
    {
        const BlockTeam<T, Height> block = {{}, offsetof(ClusterScratch, of_warp)};
        return least_of_blocks(block.least(value));
    }
    ANYLA_DEVICE bool any(bool value) const
    {
        return least_of_blocks(!__syncthreads_or(value)) == 0;
    }
    ANYLA_DEVICE void meet() const { any(false); }

    // Exactly one thread of the cluster has a chosen row.
    template <int R, int C>
    ANYLA_DEVICE void offer(const T (&a)[R][C], const bool (&chosen)[R], int k, T inverse) const
    {
        pass_on(chosen, k / per_16_bytes<T>, C / per_16_bytes<T>,
                [&] { draft().offer(a, chosen, k, inverse); });
    }
    template <int C, class... Unused> ANYLA_DEVICE void take(T (&row)[C], const Unused &...) const
    {
        board().take(row);
    }
    template <int R>
    ANYLA_DEVICE T entry(const T (&a)[R][1], const bool (&chosen)[R], unsigned) const
    {
        pass_on(chosen, 0, 1, [&] { draft().post(a, chosen); });
        meet();
        const T value = board().at(0);
        meet();
        return value;
    }

  private:
    static ANYLA_DEVICE ClusterScratch &home() { return *shared_memory<ClusterScratch>(0); }
    static ANYLA_DEVICE Board<T, Height> draft() { return {offsetof(ClusterScratch, draft)}; }
    static ANYLA_DEVICE Board<T, Height> board() { return {offsetof(ClusterScratch, board)}; }
    static ANYLA_DEVICE unsigned &round() { return home().round[threadIdx.x]; }
    static ANYLA_DEVICE unsigned barrier(unsigned round)
    {
        return shared_address(&home().barriers[round % 2]);
    }

    static ANYLA_DEVICE unsigned in_block(unsigned block, unsigned address)
    {
        asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(block));
        return address;
    }

    // One round. It follows a barrier of the block.
    static ANYLA_DEVICE unsigned least_of_blocks(unsigned word)
    {
        const unsigned now = round()++;
        const unsigned blocks = Cluster::num_blocks();
        unsigned *const words = home().words[now % 2];
        if (threadIdx.x < blocks)
            asm volatile(
                "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];"
                :
                : "r"(in_block(threadIdx.x, shared_address(words + Cluster::block_rank()))),
                  "r"(word), "r"(in_block(threadIdx.x, barrier(now)))
                : "memory");
        if (threadIdx.x == 0)
            asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                         :
                         : "r"(barrier(now)), "r"(4 * blocks)
                         : "memory");
        asm volatile(
            "{.reg .pred done; waiting: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
            "@!done bra waiting;}"
            :
            : "r"(barrier(now)), "r"(now / 2 % 2)
            : "memory");
        return group_min<32>(words[min(threadIdx.x % 32, blocks - 1)]);
    }

    // The owner's warp calls write_draft, and sends 16-byte units `first` to `last` - 1 of the
    // draft to every board, as part of the next round.
    template <int R, class Write>
    static ANYLA_DEVICE void pass_on(const bool (&chosen)[R], int first, int last,
                                     Write write_draft)
    {
        const unsigned next_barrier = barrier(round());
        if (threadIdx.x == 0)
            asm volatile("mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%0], %1;"
                         :
                         : "r"(next_barrier), "r"(16 * (last - first))
                         : "memory");
        bool is_owner = false;
#pragma unroll
        for (int r = 0; r < R; r++)
            is_owner |= chosen[r];
        if (!__any_sync(all_lanes, is_owner))
            return;
        write_draft();
        __syncwarp();
        const int unit = threadIdx.x % ClusterScratch::board_units;
        const uint4 x = home().draft[min(max(unit, first), last - 1)];
        const unsigned blocks = unit >= first && unit < last ? Cluster::num_blocks() : 0;
#pragma unroll 1
        for (unsigned block = threadIdx.x % 32 / 16; block < blocks; block += 2)
            asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 "
                         "[%0], {%1, %2, %3, %4}, [%5];"
                         :
                         : "r"(in_block(block, shared_address(home().board + unit))), "r"(x.x),
                           "r"(x.y), "r"(x.z), "r"(x.w), "r"(in_block(block, next_barrier))
                         : "memory");
        __syncwarp();
    }
};
#endif

} // namespace anyla
