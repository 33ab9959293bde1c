// The kernel families, as the host calls them. Each is compiled once for each element type.
//
//   tiny      a matrix to a thread
//   small     n <= 32: several matrices to a warp, in registers
//   narrow    a few right-hand sides: the factors stream through a warp's registers
//   resident  a matrix, or a panel of one, to a block, in shared memory
//   strip     the steps of the blocked algorithms, on matrices in global memory
#pragma once

#include "matrix.cuh"

namespace anyla {

constexpr int small_limit = 32;

// These return false, and queue nothing, for a task that their family cannot hold.
template <class T> bool tiny_lu(Launcher &launch, const Task<T> &task);
template <class T> bool small_lu(Launcher &launch, const Task<T> &task);
template <class T> bool interleaved_lu(Launcher &launch, const Task<T> &task);
template <class T> bool small_cholesky(Launcher &launch, const Task<T> &task);
template <class T> bool small_solve(Launcher &launch, const Task<T> &task);
template <class T> bool narrow_solve(Launcher &launch, const Task<T> &task);
template <class T> bool resident_cholesky(Launcher &launch, const Task<T> &task);
template <class T> bool resident_solve(Launcher &launch, const Task<T> &task);

template <class T> bool resident_lu_holds(const Gpu &gpu, const Task<T> &task);
template <class T> void resident_lu(Launcher &launch, const Task<T> &task);

// LU of a panel that a cluster of blocks holds. Returns false, and queues nothing, for any other.
template <class T> bool cluster_panel_lu(Launcher &launch, const Task<T> &task);

// LU in place of at most 8 columns of any height.
template <class T> void tall_panel_lu(Launcher &launch, const Task<T> &task);

// The side of the diagonal blocks that the blocked algorithms take into shared memory.
template <class T> constexpr int block_size = sizeof(T) == 16 ? 32 : 64;

// A batch of rows x columns matrices that a strip kernel changes.
template <class T> struct Target {
    int64_t count;
    int rows;
    int64_t columns;
    Batch<T> x;
};

// Swaps `first` to `last` - 1 of a list of pivots, which number X's rows from `first_row` + 1.
struct Swaps {
    Batch<int> pivots; // absent: no swaps
    int first_row;
    int first;
    int last;
    bool undo;
    int stair; // unless 0, each block of so many columns takes only the swaps of the blocks after
               // it
};

enum class Fill { keep, copy, copy_lower, identity };

// Fills X (with NaN where `info` is present and not zero), then swaps its rows.
template <class T> struct Rearrangement {
    Target<T> target;
    Fill fill;
    Batch<T> source;
    Batch<int> info;
    Swaps swaps;
};

// Forward substitution with the first `size` columns of a lower trapezoid of `reach` rows. Before
// it, X is copied from `source` and takes swaps, each if present; with swaps, `size` is at most a
// block and the diagonal is a unit one.
template <class T> struct Sweep {
    Target<T> target;
    Batch<T> lower;
    int size;
    int reach;
    bool unit_diagonal;
    Batch<T> source;
    Swaps swaps;
};

// X -= A B. The depth is a multiple of 8.
template <class T> struct Product {
    Target<T> target;
    Batch<T> a;
    Batch<T> b;
    int depth;
    bool lower_only;
};

// A copy as stored, of which one side has neighbouring members next to each other.
template <class T> struct Regrouping {
    int64_t count;
    int rows;
    int columns;
    bool lower_only;
    Batch<T> from;
    Batch<T> to;
};

template <class T> void run(Launcher &launch, const Regrouping<T> &work);
template <class T> void run(Launcher &launch, const Rearrangement<T> &work);
template <class T> void run(Launcher &launch, const Sweep<T> &work);
template <class T> void run(Launcher &launch, const Product<T> &work);

// Writes the task's info and determinants from its factors.
template <class T> void summarize(Launcher &launch, const Task<T> &task);

// The condition estimate of matrices in global memory: its probes, and two reals for each member.
template <class T> struct Estimate {
    Batch<T> probes;
    Real<T> *norms;
    Real<T> *images;
};

// The work between the estimator's solves. With `solves` zero it reads A, which must be intact.
template <class T>
void step_estimate(Launcher &launch, const Task<T> &task, const Estimate<T> &estimate, int solves);

} // namespace anyla
