/* The tests that fill the GPU's memory or measure it, and so need the GPU to themselves. */
#include "chores.h"
#include "cuda_suite.h"
#include "endure.h"

#include <cstring>
#include <vector>

namespace {

constexpr size_t mebibyte = 1 << 20;

int64_t free_bytes()
{
    size_t unused = 0;
    size_t total = 0;
    CHECK_CUDA(cudaMemGetInfo(&unused, &total));
    return static_cast<int64_t>(unused);
}

/* Holds all of the GPU's memory but `spare` bytes. */
class Ballast {
  public:
    explicit Ballast(size_t spare)
    {
        void *kept_back = nullptr;
        CHECK_CUDA(cudaMalloc(&kept_back, spare));
        void *block = nullptr;
        for (size_t bytes = free_bytes(); bytes >= mebibyte; bytes -= bytes / 4)
            while (cudaMalloc(&block, bytes) == cudaSuccess)
                blocks_.push_back(block);
        cudaGetLastError();
        CHECK_CUDA(cudaFree(kept_back));
    }
    Ballast(const Ballast &) = delete;
    ~Ballast()
    {
        for (void *block : blocks_)
            CHECK_CUDA(cudaFree(block));
    }

  private:
    std::vector<void *> blocks_;
};

/* Returns whether the call was refused. */
bool check_done_or_short_of_memory(anyla_status status, const char *what, size_t spare)
{
    const char *message = anyla_error_message();
    CHECK_THAT(status == ANYLA_OK || status == ANYLA_ERROR_CALLBACK ||
                   (status == ANYLA_ERROR_OUT_OF_MEMORY && strstr(message, "memory")),
               "%s, with %zu MiB to spare, gave the status %d and \"%s\"", what, spare, status,
               message);
    return status != ANYLA_OK;
}

/* Makes every kind of call, and returns how many were refused. */
int count_refusals(anyla_context *context, size_t spare)
{
    int refusals = 0;
    for (const chore &job : chores)
        refusals += check_done_or_short_of_memory(job.run(context), job.name, spare);
    for (int operation = 0; operation < OPERATIONS; operation++) {
        const int n = operation % 2 ? 9 : 150;
        problem *task = problem_create(context, recipe_in(ANYLA_MEMORY_HOST, operation, 4, n));
        if (check_done_or_short_of_memory(problem_run(task, context), "a batch", spare))
            refusals++;
        else
            problem_check(task);
        problem_destroy(task);
    }
    return refusals;
}

/* This comes first, so that kernels and cuFFT have to be loaded into what little is left. The last
 * round finds them loaded. */
void every_call_ends_well_in_a_full_gpu()
{
    anyla_context *context = context_for("cuda:0");
    for (size_t spare : {0, 2, 10, 20, 72}) {
        const Ballast ballast(spare * mebibyte);
        CHECK(count_refusals(context, spare) > 0 || spare > 0);
    }
    CHECK_EQUAL(count_refusals(context, SIZE_MAX), 0);
    {
        const Ballast ballast(0);
        count_refusals(context, 0);
    }
    CHECK_EQUAL(count_refusals(context, SIZE_MAX), 0);
    anyla_context_destroy(context);
}

/* Of a batch of 256 MiB, each of whose members is the identity but for a 2. One thread is too slow
 * for "auto" to keep them on the CPU without a reason. */
void check_determinants(const char *device, size_t spare, const char *expected)
{
    constexpr int n = 512;
    constexpr int count = 128;
    std::vector<double> matrices(size_t{count} * n * n), results(count);
    for (size_t row = 0; row < size_t{count} * n; row++)
        matrices[row * n + row % n] = row % n ? 1 : 2;
    const anyla_array a = anyla_matrices(matrices.data(), count, n, n, ANYLA_ROW_MAJOR);
    const anyla_array determinants = anyla_vector(results.data(), count);
    anyla_context *context = context_with(device, "threads", "1");
    const Ballast ballast(spare);
    if (CHECK_OK(anyla_determinant(context, &a, &determinants, nullptr)))
        CHECK(results == std::vector<double>(count, 2));
    CHECK_CONTAINS(string_fact(context, "device"), expected);
    anyla_context_destroy(context);
}

void a_host_batch_passes_through_the_little_that_is_free()
{
    check_determinants("cuda:0", 64 * mebibyte, "cuda:0");
}

void auto_does_without_a_full_gpu()
{
    check_determinants("auto", 1024 * mebibyte, "cuda:0");
    check_determinants("auto", 0, "cpu");
}

void memory_stays_level()
{
    endure("cuda:0", free_bytes);
}

} // namespace

int main(int argc, char **argv)
{
    static const check_case cases[] = {
        CHECK_CASE(every_call_ends_well_in_a_full_gpu),
        CHECK_CASE(a_host_batch_passes_through_the_little_that_is_free),
        CHECK_CASE(auto_does_without_a_full_gpu), CHECK_CASE(memory_stays_level)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
