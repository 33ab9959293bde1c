// Transforms through cuFFT, which is opened when first needed.
//
// cuFFT keeps tables on the device for each of its plans. They belong to one CUDA context, so a
// plan that is run in another, or after a reset, is made again. A graph that has captured a run
// reads them too, so they outlive the plan until CUDA says that the graph is gone.
#include "core/library.h"
#include "cuda/fft.h"
#include "cuda/loading.h"
#include "cuda/queue.h"

#include <atomic>
#include <cstring>
#include <iterator>
#include <mutex>
#include <new>

namespace anyla {
namespace {

// Values from cuFFT's interface, so that building needs none of its files.
enum Result : int { success = 0, allocation_failed = 2, invalid_size = 8, not_supported = 16 };
constexpr int transform_types[2][4] = {{0x29, 0x29, 0x2a, 0x2c}, {0x69, 0x69, 0x6a, 0x6c}};

// The arrays are by precision, single first.
struct Functions {
    Result (*create)(int *handle);
    Result (*destroy)(int handle);
    Result (*set_auto_allocation)(int handle, int automatic);
    Result (*make_plan)(int handle, int rank, long long *lengths, long long *from_extents,
                        long long from_stride, long long from_distance, long long *to_extents,
                        long long to_stride, long long to_distance, int type, long long batch,
                        size_t *workspace);
    Result (*set_workspace)(int handle, void *workspace);
    Result (*set_stream)(int handle, cudaStream_t stream);
    Result (*run_complex[2])(int handle, void *from, void *to, int sign);
    Result (*run_from_real[2])(int handle, void *from, void *to);
    Result (*run_to_real[2])(int handle, void *from, void *to);
};

// The version that comes with our own runtime.
constexpr const char *usual_file = CUDART_VERSION >= 13000 ? "libcufft.so.12" : "libcufft.so.11";

// All null if cuFFT is missing.
Functions open_cufft()
{
    const char *const files[] = {usual_file,
                                 CUDART_VERSION >= 13000 ? "libcufft.so.11" : "libcufft.so.12",
                                 "/usr/local/cuda/lib64/libcufft.so", nullptr};
    const char *const symbols[] = {"cufftCreate",
                                   "cufftDestroy",
                                   "cufftSetAutoAllocation",
                                   "cufftMakePlanMany64",
                                   "cufftSetWorkArea",
                                   "cufftSetStream",
                                   "cufftExecC2C",
                                   "cufftExecZ2Z",
                                   "cufftExecR2C",
                                   "cufftExecD2Z",
                                   "cufftExecC2R",
                                   "cufftExecZ2D",
                                   nullptr};
    void *addresses[std::size(symbols) - 1] = {};
    Functions functions = {};
    static_assert(sizeof functions == sizeof addresses);
    if (library_open("ANYLA_CUFFT", files, symbols, addresses))
        memcpy(&functions, addresses, sizeof functions);
    return functions;
}

const Functions &cufft()
{
    static const Functions functions = open_cufft();
    return functions;
}

// cuFFT's plan in one CUDA context.
struct Tables {
    int handle;
    bool has_handle;
    CUcontext context;
    unsigned long long context_id;
    void *witness; // as a Tenancy's, which this may outlive
    uint64_t witness_serial;
    unsigned long long capture; // the latest to hold it
    std::atomic<int> graphs;    // that hold it now
    Tables *next;               // among the retired
};

std::mutex retired_lock;
Tables *retired;

bool is_alive(const Tables &tables)
{
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_BUFFER_ID;
    unsigned long long serial = 0;
    void *value = &serial;
    const auto address = reinterpret_cast<CUdeviceptr>(tables.witness);
    return address && driver.pointer_attributes(1, &attribute, &value, address) == CUDA_SUCCESS &&
           serial == tables.witness_serial;
}

// Errors are ignored: after a kernel fault every call fails, and there is nothing more to do.
void free_tables(Tables *tables)
{
    if (is_alive(*tables) && driver.push_context(tables->context) == CUDA_SUCCESS) {
        CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        driver.exchange_capture_mode(&mode);
        cudaFree(tables->witness); // which waits for the device
        if (tables->has_handle)
            cufft().destroy(tables->handle);
        cudaGetLastError();
        driver.exchange_capture_mode(&mode);
        CUcontext popped = nullptr;
        driver.pop_context(&popped);
    }
    delete tables;
}

// Frees these tables, and any retired earlier, unless a graph holds them.
void retire(Tables *tables)
{
    const std::lock_guard<std::mutex> guard(retired_lock);
    tables->next = retired;
    retired = tables;
    for (Tables **link = &retired; *link;) {
        Tables *const candidate = *link;
        if (candidate->graphs > 0) {
            link = &candidate->next;
        } else {
            *link = candidate->next;
            free_tables(candidate);
        }
    }
}

void CUDART_CB let_go(void *tables)
{
    --static_cast<Tables *>(tables)->graphs;
}

anyla_status lend_if_capturing(Tables &tables, cudaStream_t stream)
{
    const char *doing = "giving a transform to a CUDA graph";
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    unsigned long long capture = 0;
    cudaGraph_t graph = nullptr;
    TRY(check(cudaStreamGetCaptureInfo(stream, &status, &capture, &graph), doing));
    if (status != cudaStreamCaptureStatusActive || (tables.graphs > 0 && tables.capture == capture))
        return ANYLA_OK;
    cudaUserObject_t object = nullptr;
    TRY(check(cudaUserObjectCreate(&object, &tables, let_go, 1, cudaUserObjectNoDestructorSync),
              doing));
    ++tables.graphs;
    tables.capture = capture;
    const cudaError_t error = cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
    if (error != cudaSuccess)
        cudaUserObjectRelease(object, 1);
    return check(error, doing);
}

anyla_status check_cufft(const backend_queue &queue, Result result, const char *doing)
{
    if (result == success)
        return ANYLA_OK;
    if (result == allocation_failed || is_full())
        return report(ANYLA_ERROR_OUT_OF_MEMORY,
                      "cuda:%d is out of memory while cuFFT is %s; free some", queue.device, doing);
    if (result == invalid_size || result == not_supported)
        return report(ANYLA_ERROR_UNAVAILABLE,
                      "cuFFT does not take a transform of this size (its code %d); use lengths "
                      "with smaller prime factors, or the CPU",
                      result);
    // cuFFT has a runtime of its own, and hides CUDA's reason. A fault is there for ours to see.
    const cudaError_t fault = cudaStreamQuery(queue.tenancy->main.stream);
    cudaGetLastError();
    if (fault != cudaErrorNotReady)
        TRY(check(fault, doing));
    return report(ANYLA_ERROR_DEVICE,
                  "cuFFT failed with its code %d while %s on cuda:%d; see that the GPU has memory "
                  "to spare, and that this cuFFT suits the driver",
                  result, doing, queue.device);
}

bool is_real(const fft_job &job)
{
    return job.kind == FFT_REAL_TO_COMPLEX || job.kind == FFT_COMPLEX_TO_REAL;
}

// One side of a job, in the terms of cuFFT's advanced layout.
struct Layout {
    long long extents[FFT_JOB_RANK];
    long long stride, distance;
    bool is_packed;
};

// In place, cuFFT's basic layout pads real lines to the size of complex ones.
Layout layout_of(const fft_job &job, int64_t fft_axis::*stride, bool halved)
{
    const int last = job.rank - 1;
    const int64_t n = job.axes[last].length;
    const int64_t line = halved ? n / 2 + 1 : is_real(job) && job.in_place ? 2 * (n / 2 + 1) : n;
    Layout layout{{}, job.axes[last].*stride, 0, job.axes[last].*stride == 1};
    for (int axis = 0; axis <= last; axis++) {
        const int64_t stored = axis == last ? line : job.axes[axis].length;
        layout.extents[axis] = axis ? job.axes[axis - 1].*stride / job.axes[axis].*stride : stored;
        layout.is_packed &= layout.extents[axis] == stored;
    }
    const int64_t member = layout.extents[0] * job.axes[0].*stride;
    layout.distance = job.batch.length > 1 ? job.batch.*stride : member;
    layout.is_packed &= layout.distance == member;
    return layout;
}

// Axes of length 1 change nothing, and only keep cuFFT from its usual kernels.
fft_job without_single_axes(fft_job job)
{
    int rank = 0;
    for (int axis = 0; axis < job.rank; axis++)
        if (job.axes[axis].length > 1 || (axis == job.rank - 1 && (is_real(job) || rank == 0)))
            job.axes[rank++] = job.axes[axis];
    job.rank = rank;
    return job;
}

anyla_status fill_tables(backend_queue &queue, const fft_job &job, Tables &tables,
                         size_t &workspace)
{
    const char *doing = "planning a transform";
    TRY(check(require_free(library_loading_bytes), doing));
    TRY(allocate(&queue, ANYLA_MEMORY_DEVICE, 1, &tables.witness));
    memory_place place;
    TRY(locate(tables.witness, &place));
    tables.witness_serial = place.serial;
    TRY(check_cufft(queue, cufft().create(&tables.handle), doing));
    tables.has_handle = true;
    TRY(check_cufft(queue, cufft().set_auto_allocation(tables.handle, 0), doing));

    long long lengths[FFT_JOB_RANK];
    for (int axis = 0; axis < job.rank; axis++)
        lengths[axis] = job.axes[axis].length;
    Layout from = layout_of(job, &fft_axis::from_stride, job.kind == FFT_COMPLEX_TO_REAL);
    Layout to = layout_of(job, &fft_axis::to_stride, job.kind == FFT_REAL_TO_COMPLEX);
    const bool is_basic = from.is_packed && to.is_packed;
    const int type = transform_types[job.type == ANYLA_C128][job.kind];
    return check_cufft(queue,
                       cufft().make_plan(tables.handle, job.rank, lengths,
                                         is_basic ? nullptr : from.extents, from.stride,
                                         from.distance, is_basic ? nullptr : to.extents, to.stride,
                                         to.distance, type, job.batch.length, &workspace),
                       doing);
}

anyla_status make_tables(backend_queue &queue, const fft_job &job, Tables *&result,
                         size_t &workspace)
{
    if (!cufft().create)
        return report(ANYLA_ERROR_UNAVAILABLE,
                      "transforms on a GPU need cuFFT (%s), which was not found; install it, or "
                      "name its file in ANYLA_CUFFT",
                      usual_file);
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    TRY(check(cudaStreamIsCapturing(queue.stream, &capture), "planning a transform"));
    if (capture != cudaStreamCaptureStatusNone)
        return report(ANYLA_ERROR_ARGUMENT,
                      "this transform has yet to be planned, which cannot be done while the stream "
                      "is being captured into a CUDA graph; create a plan, or make the same call, "
                      "before the capture");
    auto *tables = new (std::nothrow) Tables{};
    if (!tables)
        return report(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    tables->context = queue.tenancy->context;
    tables->context_id = queue.tenancy->main.context_id;
    const anyla_status status = fill_tables(queue, job, *tables, workspace);
    if (status == ANYLA_OK)
        result = tables;
    else
        free_tables(tables);
    return status;
}

struct Plan {
    fft_job job;
    size_t workspace;
    Tables *tables;
};

anyla_status remake_tables(backend_queue &queue, Plan &plan)
{
    Tables *tables = nullptr;
    size_t workspace = 0;
    TRY(make_tables(queue, plan.job, tables, workspace));
    if (workspace > plan.workspace) {
        retire(tables);
        return report(ANYLA_ERROR_ARGUMENT,
                      "the plan was made in another CUDA context, and does not fit this one; "
                      "create it again");
    }
    retire(plan.tables);
    plan.tables = tables;
    return ANYLA_OK;
}

} // namespace

anyla_status plan_transform(backend_queue *queue, const fft_job *job, fft_vendor_plan **result,
                            size_t *workspace)
{
    *result = nullptr;
    Plan plan{without_single_axes(*job), 0, nullptr};
    TRY(make_tables(*queue, plan.job, plan.tables, plan.workspace));
    *workspace = plan.workspace;
    *result = reinterpret_cast<fft_vendor_plan *>(new (std::nothrow) Plan{plan});
    if (*result)
        return ANYLA_OK;
    retire(plan.tables);
    return report(ANYLA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
}

anyla_status run_transform(backend_queue *queue, fft_vendor_plan *handle, void *from, void *to,
                           void *workspace)
{
    const char *doing = "starting a transform";
    Plan &plan = *reinterpret_cast<Plan *>(handle);
    if (plan.tables->context_id != queue->tenancy->main.context_id || !is_alive(*plan.tables))
        TRY(remake_tables(*queue, plan));
    const int tables = plan.tables->handle;
    TRY(lend_if_capturing(*plan.tables, queue->gpu->stream));
    TRY(check_cufft(*queue, cufft().set_stream(tables, queue->gpu->stream), doing));
    if (plan.workspace)
        TRY(check_cufft(*queue, cufft().set_workspace(tables, workspace), doing));
    const bool is_double = plan.job.type == ANYLA_C128;
    const fft_kind kind = plan.job.kind;
    const Result result =
        kind == FFT_REAL_TO_COMPLEX ? cufft().run_from_real[is_double](tables, from, to)
        : kind == FFT_COMPLEX_TO_REAL
            ? cufft().run_to_real[is_double](tables, from, to)
            : cufft().run_complex[is_double](tables, from, to, kind == FFT_FORWARD ? -1 : 1);
    return check_cufft(*queue, result, doing);
}

void destroy_transform(fft_vendor_plan *handle, bool forked)
{
    auto *plan = reinterpret_cast<Plan *>(handle);
    if (plan && forked)
        delete plan->tables;
    else if (plan)
        retire(plan->tables);
    delete plan;
}

} // namespace anyla
