// A handle starts with scalars on the host, full precision and no atomics, and we leave it so. It
// keeps cuBLAS's own workspace, which is safe on several streams and in graphs.
#include "cublas.h"

#include "anyla.h"
#include "core/library.h"
#include "cuda/loading.h"

#include <cstdlib>
#include <cstring>
#include <iterator>
#include <optional>
#include <utility>

namespace anyla {

struct Cublas {
    void *handle;
    cudaStream_t stream;
};

namespace {

// Values from cuBLAS's interface, so that building needs none of its files.
enum Status : int { success = 0, allocation_failed = 3, invalid_value = 7, not_supported = 15 };
enum Operation : int { plain = 0, transpose = 1, conjugate_transpose = 2 };

struct Functions {
    Status (*create)(void **handle);
    Status (*destroy)(void *handle);
    Status (*set_stream)(void *handle, cudaStream_t stream);
    Status (*single[4])(void *handle, Operation, Operation, int64_t m, int64_t n, int64_t k,
                        const void *alpha, const void *a, int64_t lda, const void *b, int64_t ldb,
                        const void *beta, void *c, int64_t ldc);
    Status (*batched[4])(void *handle, Operation, Operation, int64_t m, int64_t n, int64_t k,
                         const void *alpha, const void *a, int64_t lda, long long a_stride,
                         const void *b, int64_t ldb, long long b_stride, const void *beta, void *c,
                         int64_t ldc, long long c_stride, int64_t count);
};

// All null if cuBLAS is missing.
Functions open_cublas()
{
    // The driver is sure to run the version that matches our own runtime.
    const char *const files[] = {CUDART_VERSION >= 13000 ? "libcublas.so.13" : "libcublas.so.12",
                                 CUDART_VERSION >= 13000 ? "libcublas.so.12" : "libcublas.so.13",
                                 "/usr/local/cuda/lib64/libcublas.so", nullptr};
    const char *const symbols[] = {"cublasCreate_v2",
                                   "cublasDestroy_v2",
                                   "cublasSetStream_v2",
                                   "cublasSgemm_v2_64",
                                   "cublasDgemm_v2_64",
                                   "cublasCgemm_v2_64",
                                   "cublasZgemm_v2_64",
                                   "cublasSgemmStridedBatched_64",
                                   "cublasDgemmStridedBatched_64",
                                   "cublasCgemmStridedBatched_64",
                                   "cublasZgemmStridedBatched_64",
                                   nullptr};
    void *addresses[std::size(symbols) - 1] = {};
    Functions functions = {};
    static_assert(sizeof functions == sizeof addresses);
    if (library_open("ANYLA_CUBLAS", files, symbols, addresses))
        memcpy(&functions, addresses, sizeof functions);
    return functions;
}

const Functions &cublas()
{
    static const Functions functions = open_cublas();
    return functions;
}

// The queue's handle, set to its stream; or null.
void *handle_of(Gpu &gpu)
{
    if (!gpu.cublas && cublas().create)
        gpu.cublas = static_cast<Cublas *>(calloc(1, sizeof(Cublas)));
    if (!gpu.cublas)
        return nullptr;
    Cublas &own = *gpu.cublas;
    if (!own.handle && (require_free(library_loading_bytes) != cudaSuccess ||
                        cublas().create(&own.handle) != success))
        return own.handle = nullptr;
    if (own.stream != gpu.stream && cublas().set_stream(own.handle, gpu.stream) != success)
        return nullptr;
    own.stream = gpu.stream;
    return own.handle;
}

struct Layout {
    Operation operation;
    int64_t leading;
};

// The leading dimension of a column-major matrix with these strides, or zero if there is none.
int64_t leading_dimension(int64_t rows, int64_t columns, int64_t row_stride, int64_t column_stride)
{
    if (rows > 1 && row_stride != 1)
        return 0;
    return columns == 1 ? rows : column_stride >= rows ? column_stride : 0;
}

std::optional<Layout> layout_of(const dense_operand &x, int64_t rows, int64_t columns)
{
    const int64_t as_stored = leading_dimension(rows, columns, x.row_stride, x.column_stride);
    if (as_stored && !x.conjugate)
        return Layout{plain, as_stored};
    if (const int64_t turned = leading_dimension(columns, rows, x.column_stride, x.row_stride))
        return Layout{x.conjugate ? conjugate_transpose : transpose, turned};
    return {};
}

// A job whose C is column-major.
struct Call {
    product_job job;
    Layout a;
    Layout b;
    Layout c;
};

std::optional<Call> call_for(product_job job)
{
    if (job.alpha.address || job.beta.address)
        return {};
    for (dense_operand *x : {&job.a, &job.b, &job.c}) {
        x->conjugate &= job.type == ANYLA_C64 || job.type == ANYLA_C128;
        if (job.count > 1 && x->member_stride < 0)
            return {};
    }
    for (int attempt = 0; attempt < 2; attempt++) {
        const auto a = layout_of(job.a, job.rows, job.depth);
        const auto b = layout_of(job.b, job.depth, job.columns);
        const auto c = layout_of(job.c, job.rows, job.columns);
        if (a && b && c && c->operation == plain)
            return Call{job, *a, *b, *c};
        // The transpose of C is the product of the transposes of B and A.
        std::swap(job.rows, job.columns);
        std::swap(job.a, job.b);
        for (dense_operand *x : {&job.a, &job.b, &job.c})
            std::swap(x->row_stride, x->column_stride);
    }
    return {};
}

template <class R> Status run(void *handle, const Call &call)
{
    const product_job &job = call.job;
    alignas(16) const R alpha[] = {R(job.alpha.real), R(job.alpha.imaginary)};
    alignas(16) const R beta[] = {R(job.beta.real), R(job.beta.imaginary)};
    const int type = job.type - ANYLA_F32;
    if (job.count == 1)
        return cublas().single[type](handle, call.a.operation, call.b.operation, job.rows,
                                     job.columns, job.depth, alpha, job.a.data, call.a.leading,
                                     job.b.data, call.b.leading, beta, job.c.data, call.c.leading);
    return cublas().batched[type](handle, call.a.operation, call.b.operation, job.rows, job.columns,
                                  job.depth, alpha, job.a.data, call.a.leading, job.a.member_stride,
                                  job.b.data, call.b.leading, job.b.member_stride, beta, job.c.data,
                                  call.c.leading, job.c.member_stride, job.count);
}

} // namespace

bool cublas_can_express(const product_job &job)
{
    return call_for(job).has_value();
}

bool cublas_product(Gpu &gpu, const product_job &job, cudaError_t &error)
{
    const std::optional<Call> call = call_for(job);
    void *const handle = call ? handle_of(gpu) : nullptr;
    if (!handle)
        return false;
    const bool is_single = job.type == ANYLA_F32 || job.type == ANYLA_C64;
    const Status status = is_single ? run<float>(handle, *call) : run<double>(handle, *call);
    if (status == invalid_value || status == not_supported)
        return false;
    error = status == success                          ? cudaSuccess
            : status == allocation_failed || is_full() ? cudaErrorMemoryAllocation
                                                       : cudaErrorUnknown;
    return true;
}

void blas_release(Gpu &gpu, bool context_is_alive)
{
    if (gpu.cublas && gpu.cublas->handle && context_is_alive)
        cublas().destroy(gpu.cublas->handle);
    free(gpu.cublas);
    gpu.cublas = nullptr;
}

} // namespace anyla
