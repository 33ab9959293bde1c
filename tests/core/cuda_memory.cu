/* What the real driver says of each kind of memory, and what the library makes of it. */
#include "cuda_suite.h"

#include <cstdlib>

namespace {

/* Has the library find the determinant of a 2 x 2 matrix that is put at `data`. */
void check_determinant_at(anyla_context *context, double *data, const char *device)
{
    const double matrix[] = {1, 2, 3, 4};
    double result = 0;
    CHECK_CUDA(cudaMemcpy(data, matrix, sizeof matrix, cudaMemcpyDefault));
    anyla_array a = anyla_matrix(data, 2, 2, ANYLA_ROW_MAJOR);
    anyla_array determinant = anyla_scalar(&result);
    CHECK_OK(anyla_determinant(context, &a, &determinant, nullptr));
    CHECK_NEAR(result, -2, 1e-14);
    CHECK_CONTAINS(string_fact(context, "device"), device);
}

} // namespace

void memory_found_by_a_default_context()
{
    double on_stack[4];
    double *data = nullptr;
    REQUIRE(CHECK_CUDA(cudaMalloc(&data, sizeof on_stack)));
    check_determinant_at(nullptr, data, "cuda:0");
    check_determinant_at(nullptr, on_stack, "cpu");
    CHECK_CUDA(cudaFree(data));
    REQUIRE(CHECK_CUDA(cudaMallocManaged(&data, sizeof on_stack)));
    check_determinant_at(nullptr, data, "cuda:0");
    CHECK_CUDA(cudaFree(data));
}

void memory_of_every_kind_in_any_mix()
{
    anyla_context *roomy = context_for("cuda:0");
    anyla_context *cramped = context_with("cuda:0", "pinned_bytes", "4096");
    for (unsigned variant = 0; variant < 6 * OPERATIONS; variant++) {
        recipe from =
            recipe_in(ANYLA_MEMORY_HOST, int(variant % OPERATIONS), 30, variant % 3 ? 6 : 40);
        unsigned bits = variant * 2654435761U >> 8;
        for (int which = 0; which < OPERANDS; which++, bits >>= 2)
            from.kinds[which] = anyla_memory(ANYLA_MEMORY_HOST + (bits & 3));
        from.type = ANYLA_F32 + int32_t(bits & 3);
        from.in_place = bits & 4;
        problem_try(variant % 2 ? roomy : cramped, from, false);
    }
    anyla_context_destroy(roomy);
    anyla_context_destroy(cramped);
}

void memory_from_other_allocators()
{
    constexpr int page_bytes = 65536;
    constexpr int page = page_bytes / sizeof(double);
    anyla_context *context = context_for("cuda:0");
    double *data = nullptr;
    REQUIRE(CHECK_CUDA(cudaMallocAsync(&data, page_bytes, nullptr)));
    check_determinant_at(context, data + page - 4, "cuda:0");
    CHECK_CUDA(cudaFreeAsync(data, nullptr));

    /* A matrix in registered memory, and then one that reaches out of it. */
    data = static_cast<double *>(aligned_alloc(page_bytes, 2 * page_bytes));
    REQUIRE(data && CHECK_CUDA(cudaHostRegister(data, page_bytes, cudaHostRegisterDefault)));
    check_determinant_at(context, data, "cuda:0");
    double result = 0;
    for (int i = 0; i < 4; i++)
        data[page - 2 + i] = i + 1;
    anyla_array a = anyla_matrix(data + page - 2, 2, 2, ANYLA_ROW_MAJOR);
    anyla_array determinant = anyla_scalar(&result);
    CHECK_OK(anyla_determinant(context, &a, &determinant, nullptr));
    CHECK_NEAR(result, -2, 1e-14);
    CHECK_CUDA(cudaHostUnregister(data));
    free(data);
    anyla_context_destroy(context);
}

void memory_that_is_too_short_or_on_the_wrong_side()
{
    anyla_context *gpu = context_for("cuda:0");
    anyla_context *cpu = context_for("cpu");
    double results[2] = {7, 7};
    anyla_array out = anyla_vector(results, 2);
    for (anyla_memory kind : {ANYLA_MEMORY_DEVICE, ANYLA_MEMORY_MANAGED}) {
        auto *data = static_cast<double *>(memory_of(gpu, kind, 8 * sizeof(double)));
        anyla_array a = anyla_matrices(data + 1, 2, 2, 2, ANYLA_ROW_MAJOR);
        CHECK_REFUSED(anyla_determinant(gpu, &a, &out, nullptr), "8 bytes past the end");
        a.strides[0] = -4;
        CHECK_REFUSED(anyla_determinant(gpu, &a, &out, nullptr), "24 bytes before the start");
        double *table[] = {data, data + 5};
        anyla_list list = anyla_pointers(table, 2, 2, 2, 0, ANYLA_ROW_MAJOR);
        CHECK_REFUSED(anyla_list_determinant(gpu, &list, &out, nullptr), "(member 1,");
        a = anyla_matrices(data, 2, 2, 2, ANYLA_ROW_MAJOR);
        if (kind == ANYLA_MEMORY_DEVICE)
            CHECK_REFUSED(anyla_determinant(cpu, &a, &out, nullptr), "the context is for the CPU");
        a.memory = ANYLA_MEMORY_HOST;
        CHECK_REFUSED(anyla_determinant(gpu, &a, &out, nullptr), "claimed to be host memory");
        CHECK_OK(anyla_free(gpu, data));
    }
    CHECK(results[0] == 7 && results[1] == 7);

    void *too_much = nullptr;
    CHECK_FAILS(anyla_allocate(gpu, ANYLA_MEMORY_DEVICE, int64_t{1} << 44, &too_much),
                ANYLA_ERROR_OUT_OF_MEMORY, "cuda:0 is out of memory");
    problem_try(gpu, recipe_in(ANYLA_MEMORY_DEVICE, SOLVE, 3, 4), false);
    anyla_context_destroy(gpu);
    anyla_context_destroy(cpu);
}
