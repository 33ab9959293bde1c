// Runs a Krylov program, every repeat of it, as one kernel with at most a block on each
// multiprocessor.
//
// A block owns the same rows in every pass, and has its own copy of the state in shared memory. All
// blocks get the same sums, bit for bit, and apply the same rules to them, so they agree on every
// scalar and on when to halt without a word more. Large systems are limited by memory, and small
// ones by the latency of the meetings in grid.cuh.
#include "core/krylov_rules.h"
#include "kernels.cuh"
#include "plan.cuh"
#include "triangles.cuh"

namespace anyla::sparse {
namespace {

// The whole block calls it.
template <class Thing> ANYLA_DEVICE void copy_words(const Thing *from, Thing *to, int count = 1)
{
    for (int i = threadIdx.x; i < count * sizeof *from / sizeof(uint64_t); i += blockDim.x)
        reinterpret_cast<uint64_t *>(to)[i] = reinterpret_cast<const uint64_t *>(from)[i];
}

// The first block applies it, and the others take its state.
template <class T>
ANYLA_DEVICE void team_rule(const Program<T> &program, int rule, int turn, krylov_state &state,
                            Grid &grid)
{
    __syncthreads(); // every thread has read the state that chose this step
    if (blockIdx.x == 0)
        krylov_team_rule(rule, is_complex<T>, &state, &program.arrays, threadIdx.x, blockDim.x);
    if (gridDim.x == 1)
        return;
    __syncthreads();
    if (blockIdx.x == 0)
        copy_words(&state, program.team_states + turn);
    grid.barrier(program.grid);
    if (blockIdx.x != 0)
        copy_words(program.team_states + turn, &state);
}

template <class T> struct Block {
    krylov_state state;
    Step<T> steps[KRYLOV_MAX_STEPS];
    Grid grid;
    // Of the matrix's headers, which saves a small product a load.
    unsigned first_words[tuned::program_threads];
    Projector<T> projector;
};

template <class T>
ANYLA_DEVICE void run_pass(const Program<T> &program, Block<T> &block, const Step<T> &step,
                           int &turn, Sums &sums)
{
    const krylov_state &state = block.state;
    switch (step.header.pass) {
    case Pass::product:
        return product_pass<false>(program, step, block.grid, block.first_words[threadIdx.x], sums);
    case Pass::streaming_product:
        return product_pass<true>(program, step, block.grid, 0, sums);
    case Pass::update_two:
        return Update<2, 0, tuned::light_depth, T>::run(program, step, state, sums);
    case Pass::update_two_once:
        return Update<2, 0, 1, T>::run(program, step, state, sums);
    case Pass::update_two_and_x:
        return Update<2, 1, tuned::middle_depth, T>::run(program, step, state, sums);
    case Pass::update_two_and_x_once:
        return Update<2, 1, 1, T>::run(program, step, state, sums);
    case Pass::update_any:
        return Update<3, 2, 1, T>::run(program, step, state, sums);
    case Pass::residual:
        return residual_pass(program, step, block.grid);
    case Pass::measure:
        return measure_pass(program, step, sums);
    case Pass::noise:
        return noise_pass(program, step);
    case Pass::blocks:
        return blocks_pass<false>(program, step);
    case Pass::streaming_blocks:
        return blocks_pass<true>(program, step);
    case Pass::triangles:
        return triangles_pass(program, step, block.grid);
    case Pass::project:
        return block.projector.project(program, step, state.column, block.grid);
    case Pass::expand:
        return expand_pass(program, step, state.column, sums);
    case Pass::team_rule:
        return team_rule(program, step.header.which, turn ^= 1, block.state, block.grid);
    default:
        return;
    }
}

// The meeting and the rules.
template <class T>
ANYLA_DEVICE void end_step(const Program<T> &program, Block<T> &block, Header header,
                           const Sums &sums)
{
    if (header.sum_count)
        block.grid.offer(sums, header.sum_count);
    __syncthreads();
    if (header.ends_in_barrier)
        block.grid.arrive(program.grid);
    if (header.sum_count) {
        if (threadIdx.x < Grid::barrier_thread)
            block.grid.add_up(program.grid, header.sum_count, block.state.sums);
        __syncthreads();
    }
    if (header.ends_in_barrier)
        block.grid.await_arrivals(program.grid);
    if (threadIdx.x == 0) {
#pragma unroll 1
        for (int i = 0; i < header.rule_count && !block.state.halted; i++)
            krylov_rule(i == 0 ? header.rules[0] : header.rules[1], is_complex<T>, &block.state,
                        blockIdx.x == 0 ? program.arrays.history : nullptr);
    }
    __syncthreads();
}

// Keeps the vectors that follow the basis's column up with it. The whole block calls it.
template <class T> ANYLA_DEVICE void move_vectors(Step<T> *steps, int count, int64_t distance)
{
    for (int i = threadIdx.x; i < count * role_count; i += blockDim.x)
        if (Step<T> &step = steps[i / role_count]; step.moving >> i % role_count & 1)
            step.vectors[i % role_count] += distance;
    __syncthreads();
}

template <class T>
__global__ __launch_bounds__(tuned::program_threads,
                             1) void program_kernel(const __grid_constant__ Program<T> program)
{
    __shared__ Block<T> block;
    copy_words(program.state, &block.state);
    copy_words(program.steps, block.steps, program.step_count);
    block.grid.open(program.grid);
    if (program.has_matrix)
        block.first_words[threadIdx.x] =
            Multiplier<T, PlainSum<T>, false, false>{program.matrix}.first_word(program.share,
                                                                                program.span);
    __syncthreads();
    if (program.resumes && threadIdx.x == 0)
        block.state.halted = 0;
    __syncthreads();

    int turn = 0;
    int column = 0;
    for (int repeat = 0, at = 0; repeat < program.repeats && !block.state.halted;) {
        if (block.state.column != column) {
            move_vectors(block.steps, program.step_count,
                         (block.state.column - column) * program.pitch);
            column = block.state.column;
        }
        const Step<T> &step = block.steps[at];
        Sums sums = {};
        run_pass(program, block, step, turn, sums);
        end_step(program, block, step.header, sums);
        if (++at == program.step_count) {
            at = 0;
            repeat++;
        }
    }

    block.grid.close(program.grid);
    if (blockIdx.x == 0)
        copy_words(&block.state, program.state);
}

} // namespace

template <class T> size_t program_scratch(const Gpu &gpu, const krylov_job &job)
{
    Program<T> program = {};
    Arena arena = {};
    place_scratch(program, arena, gpu, job);
    return arena.bytes;
}

template <class T> void run_program(Launcher &launch, const krylov_job &job)
{
    static_assert(sizeof(Program<T>) <= 4096, "the most that every GPU and driver allow a launch");
    if (job.step_count == 0 || !launch.admits(program_kernel<T>))
        return;
    const GridShape shape = grid_shape<T>(launch.gpu, job);
    Program<T> program = program_of<T>(launch.gpu, job, shape);
    void *arguments[] = {&program};
    launch.error = cudaLaunchCooperativeKernel(program_kernel<T>, shape.blocks, shape.threads,
                                               arguments, 0, launch.gpu.stream);
}

template size_t program_scratch<ANYLA_SCALAR>(const Gpu &, const krylov_job &);
template void run_program<ANYLA_SCALAR>(Launcher &, const krylov_job &);

} // namespace anyla::sparse
