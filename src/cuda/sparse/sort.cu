// Puts entries that come in any order into compressed rows, with CUB's radix sort. The key is the
// row above the column, in as few bits as they need. The sort is stable, so duplicates stay in the
// caller's order.
#include "kernels.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>

namespace anyla::sparse {
namespace {

// Earlier releases of CUB scan with 32-bit counts.
using ScanCount = std::conditional_t<CUB_VERSION >= 200800, int64_t, int>;

int bits_for(int count)
{
    return count > 1 ? 32 - __builtin_clz(count - 1) : 1;
}

ANYLA_ANYWHERE int line_count(const sparse_job &job)
{
    return job.form == LINES_ARE_ROWS ? job.matrix.rows : job.matrix.columns;
}

// The first of 0 to count - 1 that is not `is_before`, or count.
template <class Test> ANYLA_DEVICE int64_t first_not(int64_t count, Test is_before)
{
    int64_t low = 0;
    for (int64_t high = count; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (is_before(middle))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__global__ void check_lines_kernel(sparse_job job)
{
    const int64_t line = thread_in_grid();
    if (line < line_count(job) &&
        is_bad_line(line, line_count(job), index_at(job.lines, line, job.base),
                    index_at(job.lines, line + 1, job.base), 0, job.count, job.count))
        find_least(&job.findings->bad_line, line);
}

// Offsets are searched and never followed, so bad ones give a wrong line and no stray access.
__global__ void make_keys_kernel(sparse_job job, int column_bits, uint64_t *keys)
{
    const int64_t entry = thread_in_grid();
    if (entry >= job.count)
        return;
    const int64_t line = job.form == LINES_ARE_TRIPLETS
                             ? index_at(job.lines, entry, job.base)
                             : first_not(line_count(job) - 1, [&](int64_t i) {
                                   return index_at(job.lines, i + 1, job.base) <= entry;
                               });
    const int64_t index = index_at(job.indices, entry, job.base);
    const int64_t row = job.form == LINES_ARE_COLUMNS ? index : line;
    const int64_t column = job.form == LINES_ARE_COLUMNS ? line : index;
    const bool is_inside =
        row >= 0 && row < job.matrix.rows && column >= 0 && column < job.matrix.columns;
    if (!is_inside)
        find_least(&job.findings->bad_entry, entry);
    keys[entry] = is_inside ? row << column_bits | column : 0;
    job.map.order[entry] = entry;
}

// Marks the first of each run of equal keys, and brings the order home from wherever the sort left
// it.
__global__ void mark_kernel(sparse_job job, const uint64_t *keys, const int64_t *order,
                            int64_t *marks)
{
    const int64_t i = thread_in_grid();
    if (i >= job.count)
        return;
    marks[i] = i == 0 || keys[i] != keys[i - 1];
    if (order != job.map.order)
        job.map.order[i] = order[i];
}

// ranks[i] is the number of distinct keys up to and including key i.
__global__ void compress_kernel(sparse_job job, int column_bits, const uint64_t *keys,
                                const int64_t *ranks)
{
    const int64_t i = thread_in_grid();
    const auto distinct_before = [&](int64_t place) { return place ? ranks[place - 1] : 0; };
    if (i < job.count && ranks[i] != distinct_before(i)) {
        job.map.starts[ranks[i] - 1] = i;
        job.rows.columns[ranks[i] - 1] =
            static_cast<int32_t>(keys[i] & ((uint64_t{1} << column_bits) - 1));
    }
    if (i <= job.matrix.rows)
        job.rows.offsets[i] = distinct_before(first_not(job.count, [&](int64_t place) {
            return keys[place] >> column_bits < static_cast<uint64_t>(i);
        }));
    if (i == 0) {
        job.findings->entries = distinct_before(job.count);
        job.map.starts[distinct_before(job.count)] = job.count;
    }
}

struct Sorting {
    cub::DoubleBuffer<uint64_t> keys;
    cub::DoubleBuffer<int64_t> order;
    int column_bits;
    int key_bits;
    void *temporary;
    size_t temporary_bytes;
};

Sorting plan_sorting(Arena &arena, const sparse_job &job)
{
    Sorting plan = {};
    plan.keys = {arena.take<uint64_t>(job.count), arena.take<uint64_t>(job.count)};
    plan.order = {job.map.order, job.map.starts};
    plan.column_bits = bits_for(job.matrix.columns);
    plan.key_bits = plan.column_bits + bits_for(job.matrix.rows);
    size_t to_sort = 0;
    size_t to_scan = 0;
    cub::DeviceRadixSort::SortPairs(nullptr, to_sort, plan.keys, plan.order, job.count, 0,
                                    plan.key_bits);
    cub::DeviceScan::InclusiveSum(nullptr, to_scan, job.map.order, job.map.order,
                                  static_cast<ScanCount>(job.count));
    plan.temporary_bytes = std::max(to_sort, to_scan);
    plan.temporary = arena.take<char>(static_cast<int64_t>(plan.temporary_bytes));
    return plan;
}

} // namespace

void load_sort(Launcher &launch)
{
    int version = 0;
    if (launch.admits(load_sort))
        launch.error = cub::PtxVersion(version);
}

size_t sort_workspace(const sparse_job &job)
{
    Arena arena = {};
    plan_sorting(arena, job);
    return arena.bytes;
}

void sort(Launcher &launch, const sparse_job &job, void *workspace)
{
    Arena arena = {workspace};
    Sorting plan = plan_sorting(arena, job);
    const int64_t blocks = blocks_for_threads(job.count);
    if (static_cast<ScanCount>(job.count) != job.count)
        launch.error = cudaErrorNotSupported;
    if (job.form != LINES_ARE_TRIPLETS)
        launch(check_lines_kernel, blocks_for_threads(line_count(job)), setup_threads, 0, job);
    launch(make_keys_kernel, blocks, setup_threads, 0, job, plan.column_bits, plan.keys.Current());
    if (launch.admits(sort_workspace))
        launch.error = cub::DeviceRadixSort::SortPairs(plan.temporary, plan.temporary_bytes,
                                                       plan.keys, plan.order, job.count, 0,
                                                       plan.key_bits, launch.gpu.stream);
    const uint64_t *const keys = plan.keys.Current();
    const int64_t *const order = plan.order.Current();
    auto *const ranks = reinterpret_cast<int64_t *>(plan.keys.Alternate());
    launch(mark_kernel, blocks, setup_threads, 0, job, keys, order, ranks);
    if (launch.error == cudaSuccess)
        launch.error =
            cub::DeviceScan::InclusiveSum(plan.temporary, plan.temporary_bytes, ranks, ranks,
                                          static_cast<ScanCount>(job.count), launch.gpu.stream);
    launch(compress_kernel, blocks_for_threads(std::max(job.count, job.matrix.rows + int64_t{1})),
           setup_threads, 0, job, plan.column_bits, keys, static_cast<const int64_t *>(ranks));
}

} // namespace anyla::sparse
