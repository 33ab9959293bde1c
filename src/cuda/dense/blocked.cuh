// The blocked algorithms for matrices that do not fit on chip: sequences of kernels, on the host.
#pragma once

#include "kernels.cuh"
#include "large_product.cuh"
#include "tuning.cuh"

namespace anyla {

// Whether reading `from` already gives what is in `to`.
template <class T> bool is_in_place(const Batch<T> &from, const Batch<T> &to)
{
    const Matrix<T> &x = from.view;
    const Matrix<T> &y = to.view;
    return x.base == y.base && from.pointers == to.pointers && x.offset == y.offset &&
           from.member_stride == to.member_stride && x.row_stride == y.row_stride &&
           x.column_stride == y.column_stride && !(is_complex<T> && x.conjugated);
}

// The bare factorization of `columns` columns, from the diagonal entry `first` down.
template <class T> Task<T> part_of(const Task<T> &task, int first, int columns)
{
    Task<T> part = {};
    part.count = task.count;
    part.rows = task.rows - first;
    part.columns = columns;
    part.first_row = task.first_row + first;
    part.pivoting = task.pivoting;
    part.kind = task.kind;
    part.a = task.a.from(first, first);
    part.factors = task.factors.from(first, first);
    part.pivots = task.pivots.from(first, 0);
    return part;
}

template <class T> Swaps swaps_of(const Task<T> &task, int first, int last)
{
    return {task.pivoting ? task.pivots : Batch<int>{}, task.first_row, first, last, false, 0};
}

// Applies the task's first `size` columns, which are factored, to the rest. From then on the whole
// task is in its factors, so an out-of-place call never makes a pass only to copy.
template <class T> void update_right(Launcher &launch, Task<T> &task, int size)
{
    Batch<T> source = is_in_place(task.a, task.factors) ? Batch<T>{} : task.a.from(0, size);
    Swaps swaps = swaps_of(task, 0, size);
    task.a = task.factors;
    const Target<T> right = {task.count, task.rows, task.columns - size,
                             task.factors.from(0, size)};
    if (right.columns == 0)
        return;
    const bool is_wide = size > block_size<T>;
    if (is_wide) {
        run(launch, Rearrangement<T>{right, source ? Fill::copy : Fill::keep, source, {}, swaps});
        source = {};
        swaps = {};
    }
    // A sweep has a block for each strip. A product spreads further, and may go to cuBLAS.
    const bool few_strips = right.count * divide_up<int64_t>(right.columns, tuned::strip_columns) <
                            launch.gpu.multiprocessors;
    const int reach =
        is_wide || (few_strips && task.rows > tuned::spread_update_rows) ? size : task.rows;
    run(launch, Sweep<T>{right, task.factors, size, reach, true, source, swaps});
    if (reach < task.rows) {
        const Target<T> below = {task.count, task.rows - size, right.columns,
                                 right.x.from(size, 0)};
        subtract(launch, Product<T>{below, task.factors.from(size, 0), right.x, size, false});
    }
}

template <class T> void swap_left(Launcher &launch, const Task<T> &task, int columns, Swaps swaps)
{
    const Target<T> left = {task.count, task.rows, columns, task.factors};
    if (swaps.pivots && columns > 0)
        run(launch, Rearrangement<T>{left, Fill::keep, {}, {}, swaps});
}

template <class T> void copy_to_factors(Launcher &launch, const Task<T> &task, Fill fill)
{
    const Target<T> whole = {task.count, task.rows, task.columns, task.factors};
    if (!is_in_place(task.a, task.factors))
        run(launch, Rearrangement<T>{whole, fill, task.a, {}, {}});
}

// Halves a panel until it fits on chip.
template <class T> void panel_lu(Launcher &launch, Task<T> panel)
{
    const bool prefers_cluster =
        panel.rows > tuned::cluster_rows && panel.count <= tuned::cluster_members;
    if (prefers_cluster && cluster_panel_lu(launch, panel))
        return;
    if (resident_lu_holds(launch.gpu, panel))
        return resident_lu(launch, panel);
    if (panel.columns <= panel_width && cluster_panel_lu(launch, panel))
        return;
    if (panel.columns <= panel_width) {
        copy_to_factors(launch, panel, Fill::copy);
        return tall_panel_lu(launch, panel);
    }
    const int half = round_up(panel.columns / 2, panel_width);
    panel_lu(launch, part_of(panel, 0, half));
    update_right(launch, panel, half);
    panel_lu(launch, part_of(panel, half, panel.columns - half));
    swap_left(launch, panel, half, swaps_of(panel, half, panel.columns));
}

// Right-looking, until what is left fits on chip. L takes all its later swaps in one pass at the
// end. Large matrices have two levels of blocks, so that most of their work is in deep products.
template <class T> void blocked_lu(Launcher &launch, const Task<T> &task)
{
    const auto block_for = [](const Task<T> &t) {
        return t.steps() >= tuned::widest_block_from ? tuned::widest_block
               : t.steps() >= tuned::wide_block_from ? tuned::wide_block
                                                     : block_size<T>;
    };
    const int block = block_for(task);
    const int finish_rows = task.count > launch.gpu.multiprocessors
                                ? tuned::finish_on_chip_rows
                                : tuned::finish_few_on_chip_rows;
    Task<T> rest = part_of(task, 0, task.columns);
    for (;;) {
        if (block_for(rest) != block) {
            blocked_lu(launch, rest);
            break;
        }
        if (rest.rows <= finish_rows && resident_lu_holds(launch.gpu, rest)) {
            resident_lu(launch, rest);
            break;
        }
        const int size = std::min(block, rest.steps());
        if (size > block_size<T>)
            blocked_lu(launch, part_of(rest, 0, size));
        else
            panel_lu(launch, part_of(rest, 0, size));
        update_right(launch, rest, size);
        if (size == rest.steps())
            break;
        rest = part_of(rest, size, rest.columns - size);
    }
    Swaps later = swaps_of(task, 0, task.steps());
    later.stair = block;
    swap_left(launch, task, rest.first_row - task.first_row, later);
}

// Where a recursion cuts n: near the middle, on the edge of a block.
template <class T> int middle_of(int n)
{
    return round_up(n / 2, n > block_size<T> ? block_size<T> : panel_width);
}

// X = inv(L) X. A strip's substitution runs on one multiprocessor, so when there are too few strips
// to fill the GPU, halving moves most of the work into products, which spread over it.
template <class T>
void solve_lower(Launcher &launch, const Target<T> &target, Batch<T> lower, bool unit_diagonal)
{
    const int n = target.rows;
    const int64_t strips = target.count * divide_up<int64_t>(target.columns, tuned::strip_columns);
    const bool fills_gpu = strips >= launch.gpu.multiprocessors / 2;
    if (n <= tuned::sweep_alone_rows ||
        (fills_gpu && (n < 2 * tuned::cublas_side || target.columns < tuned::cublas_side)))
        return run(launch, Sweep<T>{target, lower, n, n, unit_diagonal, {}, {}});
    const int half = middle_of<T>(n);
    const Target<T> bottom = {target.count, n - half, target.columns, target.x.from(half, 0)};
    solve_lower(launch, {target.count, half, target.columns, target.x}, lower, unit_diagonal);
    subtract(launch, Product<T>{bottom, lower.from(half, 0), target.x, half, false});
    solve_lower(launch, bottom, lower.from(half, half), unit_diagonal);
}

template <class T> void blocked_solve(Launcher &launch, const Task<T> &task)
{
    const int n = task.rows;
    const Target<T> whole = {task.count, n, task.rhs_count, task.x};
    const Fill fill = !task.b                       ? Fill::identity
                      : is_in_place(task.b, task.x) ? Fill::keep
                                                    : Fill::copy;
    Swaps swaps = swaps_of(task, 0, n);
    swaps.undo = task.kind == Factors::lu_transposed;
    run(launch, Rearrangement<T>{whole, fill, task.b, task.info, swaps.undo ? Swaps{} : swaps});
    for (int pass = 0; pass < 2; pass++) {
        const auto triangle = triangle_of(task.kind, task.a.view, n, pass);
        Target<T> target = whole;
        if (pass == 1)
            target.x.view = task.x.view.upside_down(n);
        solve_lower(launch, target, task.a.with(triangle.lower), triangle.unit_diagonal);
    }
    if (swaps.undo && swaps.pivots)
        run(launch, Rearrangement<T>{whole, Fill::keep, {}, {}, swaps});
}

// Recursive, in place in the factors. A failure leaves NaN on the diagonal, for summarize to find.
// Halves make the deepest products. But their solves take n log n steps, one after another, so what
// cannot fill the GPU is cut a little from the top, and takes n.
template <class T> void split_cholesky(Launcher &launch, const Task<T> &task)
{
    if (small_cholesky(launch, task) || resident_cholesky(launch, task))
        return;
    const bool is_few = task.count * task.rows <= tuned::few_cholesky_rows;
    const int size = std::min(middle_of<T>(task.rows), is_few ? 2 * block_size<T> : INT32_MAX);
    const int rest = task.rows - size;
    Task<T> top = part_of(task, 0, size);
    top.rows = size;
    split_cholesky(launch, top);
    // L21 L11^H = A21, transposed: conj(L11) L21^T = A21^T.
    const Batch<T> l = task.factors;
    const Batch<T> below = l.from(size, 0);
    solve_lower<T>(launch, {task.count, size, rest, l.with(below.view.transposed())},
                   l.with(l.view.transposed(true).transposed()), false);
    const Target<T> trailing = {task.count, rest, rest, l.from(size, size)};
    const Product<T> update = {trailing, below, l.with(below.view.transposed(true)), size, true};
    if (is_few)
        run(launch, update);
    else
        subtract(launch, update);
    split_cholesky(launch, part_of(task, size, rest));
}

template <class T> void blocked_cholesky(Launcher &launch, Task<T> task)
{
    copy_to_factors(launch, task, Fill::copy_lower);
    task.a = task.factors;
    split_cholesky(launch, part_of(task, 0, task.rows));
}

} // namespace anyla
