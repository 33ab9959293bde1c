// Gives a dense job its types, and routes it to a kernel family. An LU job that no single kernel
// can do is composed here from a factorization and solves, with workspace for what the caller does
// not keep.
#include "blocked.cuh"
#include "core/backend.h"
#include "cuda/by_type.cuh"
#include "summary.cuh"

namespace anyla {
namespace {

template <class T> Batch<T> batch_of(const dense_job &job, dense_role role)
{
    const dense_operand &operand = job.operands[role];
    T *const base = operand.pointers ? nullptr : static_cast<T *>(operand.data);
    return {{base, 0, operand.row_stride, operand.column_stride, operand.conjugate},
            reinterpret_cast<T *const *>(operand.pointers),
            operand.pointers ? 0 : operand.member_stride};
}

template <class T> Task<T> task_of(const dense_job &job)
{
    const bool is_cholesky =
        job.operation == DENSE_CHOLESKY || job.operation == DENSE_CHOLESKY_SOLVE;
    const bool is_transposed = job.operation == DENSE_LU_SOLVE && job.transpose;
    Task<T> task = {};
    task.count = job.count;
    task.rhs_count = job.rhs_count;
    task.rows = job.rows;
    task.columns = job.columns;
    task.pivoting = job.operation == DENSE_LU ? job.pivoting : dense_has(&job, DENSE_PIVOTS);
    task.kind = is_cholesky     ? Factors::cholesky
                : is_transposed ? Factors::lu_transposed
                                : Factors::lu;
    task.a = batch_of<T>(job, DENSE_A);
    task.factors = batch_of<T>(job, DENSE_FACTORS);
    task.b = batch_of<T>(job, DENSE_B);
    task.x = batch_of<T>(job, DENSE_X);
    task.pivots = batch_of<int>(job, DENSE_PIVOTS);
    task.info = batch_of<int>(job, DENSE_INFO);
    task.determinant = batch_of<T>(job, DENSE_DETERMINANT);
    task.sign = batch_of<T>(job, DENSE_SIGN);
    task.log_magnitude = batch_of<Real<T>>(job, DENSE_LOG_MAGNITUDE);
    task.rcond = batch_of<Real<T>>(job, DENSE_RCOND);
    return task;
}

template <class Use> auto with_task(const dense_job &job, Use use)
{
    return with_type(job.type, [&](auto zero) { return use(task_of<decltype(zero)>(job)); });
}

// Hands out parts of the workspace.
struct Workspace {
    char *base;
    size_t bytes = 0;

    template <class T> Batch<T> take(int64_t count, int64_t rows, int64_t columns)
    {
        T *const data = reinterpret_cast<T *>(base + bytes);
        bytes += round_up<size_t>(count * rows * columns * sizeof(T), 256);
        return {{data, 0, 1, rows, false}, nullptr, rows * columns};
    }
};

// Many right-hand sides deserve more than the threads that factored their matrix.
template <class T> bool is_one_kernel(const Gpu &gpu, const Task<T> &task)
{
    return task.rhs_count <= std::max(task.rows, 8) && resident_lu_holds(gpu, task) &&
           !(task.is_bare() && is_better_blocked<T>(gpu, task.count, task.steps()));
}

// Gives a composed task a place for everything that passes between its steps.
template <class T> Estimate<T> complete(Task<T> &task, Workspace &workspace)
{
    if (!task.factors)
        task.factors = workspace.take<T>(task.count, task.rows, task.columns);
    if (!task.pivots && task.pivoting)
        task.pivots = workspace.take<int>(task.count, task.steps(), 1);
    if (!task.info)
        task.info = workspace.take<int>(task.count, 1, 1);
    if (!task.rcond)
        return {};
    return {workspace.take<T>(task.count, task.rows, estimator_columns),
            workspace.take<Real<T>>(task.count, 1, 1).view.base,
            workspace.take<Real<T>>(task.count, 1, 1).view.base};
}

template <class T> void solve(Launcher &launch, const Task<T> &task)
{
    if (!narrow_solve(launch, task) && !small_solve(launch, task) && !resident_solve(launch, task))
        blocked_solve(launch, task);
}

template <class T> void cholesky(Launcher &launch, const Task<T> &task)
{
    if (small_cholesky(launch, task) || resident_cholesky(launch, task))
        return;
    blocked_cholesky(launch, task);
    summarize(launch, task);
}

template <class T> bool lu_in_one_kernel(Launcher &launch, const Task<T> &task)
{
    if (!is_one_kernel(launch.gpu, task))
        return false;
    if (!tiny_lu(launch, task) && !interleaved_lu(launch, task) && !small_lu(launch, task))
        resident_lu(launch, task);
    return true;
}

template <class T> void composed_lu(Launcher &launch, Task<T> task, Workspace workspace)
{
    const Estimate<T> estimate = complete(task, workspace);
    if (task.rcond)
        step_estimate(launch, task, estimate, 0);
    const Task<T> bare = part_of(task, 0, task.columns);
    if (!lu_in_one_kernel(launch, bare))
        blocked_lu(launch, bare);
    summarize(launch, task);

    Task<T> solving = task;
    solving.a = task.factors;
    solving.factors = {};
    if (task.x)
        solve(launch, solving);
    solving.b = solving.x = estimate.probes;
    solving.rhs_count = estimator_columns;
    solving.pivoting = false;
    solving.pivots = {};
    for (int solves = 0; task.rcond && solves < estimator_solves; solves++) {
        solving.kind = solves % 2 ? Factors::lu_transposed : Factors::lu;
        solving.a.view.conjugated = solves % 2;
        solve(launch, solving);
        step_estimate(launch, task, estimate, solves + 1);
    }
}

// The task with packed copies in place of its interleaved matrices, if it is worth making them.
template <class T> Task<T> regrouped(const Gpu &gpu, const Task<T> &task, Workspace &workspace)
{
    const auto is_interleaved = [](const Batch<T> &batch) {
        return batch && batch.member_stride == 1;
    };
    const int64_t longest = std::max<int64_t>(task.columns, task.rhs_count);
    Task<T> packed = task;
    if (!is_interleaved(task.a) || std::max(task.rows, task.columns) <= small_limit ||
        task.count < tuned::regrouped_members || task.rows * longest > INT32_MAX)
        return packed;
    const Batch<T> matrices = workspace.take<T>(task.count, task.rows, task.columns);
    packed.a = matrices;
    packed.a.view.conjugated = task.a.view.conjugated;
    if (task.factors ? is_interleaved(task.factors) : !is_one_kernel(gpu, task))
        packed.factors = matrices;
    if (is_interleaved(task.x) && task.rhs_count >= tuned::regrouped_sides) {
        packed.x = workspace.take<T>(task.count, task.rows, task.rhs_count);
        packed.b = is_interleaved(task.b) ? packed.x : task.b;
        packed.b.view.conjugated = task.b.view.conjugated;
    }
    return packed;
}

template <class T> void factor(Launcher &launch, const Task<T> &given, Workspace workspace)
{
    const Task<T> task = regrouped(launch.gpu, given, workspace);
    const bool is_cholesky = task.kind == Factors::cholesky;
    const auto copy = [&](const Batch<T> &from, const Batch<T> &to, int64_t columns) {
        if (from && to && from.view.base != to.view.base)
            run(launch, Regrouping<T>{task.count, task.rows, static_cast<int>(columns), is_cholesky,
                                      from, to});
    };
    copy(given.a, task.a, task.columns);
    copy(given.b, task.b, task.rhs_count);
    if (is_cholesky)
        cholesky(launch, task);
    else if (!lu_in_one_kernel(launch, task))
        composed_lu(launch, task, workspace);
    copy(task.factors, given.factors, task.columns);
    copy(task.x, given.x, task.rhs_count);
}

bool factors(const dense_job &job)
{
    return job.operation == DENSE_LU || job.operation == DENSE_CHOLESKY;
}

} // namespace

size_t dense_workspace(Gpu &gpu, const dense_job &job)
{
    return with_task(job, [&](const auto &given) {
        Workspace workspace = {backend_any_address()};
        auto task = factors(job) ? regrouped(gpu, given, workspace) : given;
        if (job.operation == DENSE_LU && !is_one_kernel(gpu, task))
            complete(task, workspace);
        return workspace.bytes;
    });
}

cudaError_t dense_run(Gpu &gpu, const dense_job &job, void *workspace)
{
    Launcher launch = {gpu};
    with_task(job, [&](const auto &task) {
        if (factors(job))
            factor(launch, task, {static_cast<char *>(workspace)});
        else
            solve(launch, task);
    });
    return launch.error;
}

} // namespace anyla
