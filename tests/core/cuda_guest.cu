/* The library works in its caller's CUDA context, leaves it as it was, and reports its end. */
#include "cuda_suite.h"

#include <cuda.h>
#include <dlfcn.h>
#include <thread>

namespace {

/* Looked up when called, so that the program links where there is no driver. */
template <class... Arguments> bool call_driver(const char *name, Arguments... arguments)
{
    static void *library = dlopen("libcuda.so.1", RTLD_NOW);
    auto function = reinterpret_cast<CUresult (*)(Arguments...)>(dlsym(library, name));
    return CHECK_THAT(function && function(arguments...) == CUDA_SUCCESS, "%s failed", name);
}

CUcontext current_context()
{
    CUcontext context = nullptr;
    call_driver("cuCtxGetCurrent", &context);
    return context;
}

/* Between them, these use workspace, pinned buffers, events and side streams. */
void work(anyla_context *context)
{
    problem_try(context, recipe_in(ANYLA_MEMORY_HOST, SOLVE, 5, 40), false);
    recipe mixed = recipe_in(ANYLA_MEMORY_DEVICE, LU_FACTOR, 9, 40);
    mixed.mixed = true;
    problem_try(context, mixed, true);
}

__global__ void store(int *address)
{
    *address = 1;
}

} // namespace

void guest_in_a_thread_without_a_context()
{
    std::thread([] {
        anyla_context *context = context_for("cuda:0");
        work(context);
        anyla_context_destroy(context);
        CHECK(current_context() == nullptr);
        /* The thread's default context is left for the thread's end to destroy. */
        problem_try(nullptr, recipe_in(ANYLA_MEMORY_MANAGED, INVERSE, 3, 272), false);
    }).join();
}

void guest_in_a_foreign_context()
{
    CHECK_CUDA(cudaSetDevice(0));
    CUcontext primary = current_context();
    anyla_context *context = context_for("cuda:0");
    work(context);

    CUcontext foreign = nullptr;
    REQUIRE(call_driver("cuCtxCreate_v2", &foreign, 0U, CUdevice{0}));
    work(context);
    CHECK(current_context() == foreign);
    void *data = memory_of(context, ANYLA_MEMORY_DEVICE, 8);
    CUcontext owner = nullptr;
    call_driver("cuPointerGetAttribute", &owner, CU_POINTER_ATTRIBUTE_CONTEXT,
                reinterpret_cast<CUdeviceptr>(data));
    CHECK(owner == foreign);
    CHECK_OK(anyla_free(context, data));

    /* A stream takes the work to its own context, whichever is current. */
    CUstream stream = nullptr;
    call_driver("cuStreamCreate", &stream, unsigned{CU_STREAM_NON_BLOCKING});
    call_driver("cuCtxPopCurrent_v2", &owner);
    CHECK_OK(anyla_context_set_stream(context, stream));
    work(context);
    CHECK(current_context() == primary);

    CHECK_OK(anyla_context_set_stream(context, nullptr));
    call_driver("cuCtxDestroy_v2", foreign);
    work(context);
    anyla_context_destroy(context);
    CHECK(current_context() == primary);
}

/* One context has held no resource, one holds many, and one is only destroyed afterwards. After
 * the second reset, the caller starts CUDA again before the library is called. */
void guest_through_a_reset()
{
    for (bool restart : {false, true}) {
        CHECK_CUDA(cudaSetDevice(0));
        anyla_context *bare = context_for("auto");
        anyla_context *busy = context_for("cuda:0");
        anyla_context *idle = context_for("cuda:0");
        work(busy);
        work(idle);
        problem *task = device_problem(busy, Form::views, LU_FACTOR, 3, 8);
        CHECK_OK(problem_run(task, bare));
        CHECK_OK(anyla_wait(bare));

        CHECK_CUDA(cudaDeviceReset());
        if (restart)
            CHECK_CUDA(cudaFree(nullptr));
        CHECK_FAILS(problem_run(task, bare), ANYLA_ERROR_DEVICE, "was reset");
        CHECK_FAILS(problem_run(task, busy), ANYLA_ERROR_DEVICE, "was reset");
        anyla_context_destroy(idle);
        problem_destroy(task);
        for (anyla_context *context : {bare, busy}) {
            work(context);
            anyla_context_destroy(context);
        }
    }
}

void guest_through_a_kernel_fault()
{
    anyla_context *context = context_for("cuda:0");
    work(context);
    problem *task = device_problem(context, Form::views, LU_FACTOR, 3, 8);
    CHECK_OK(problem_run(task, context));
    store<<<1, 1>>>(nullptr);
    CHECK_FAILS(anyla_wait(context), ANYLA_ERROR_DEVICE, "a kernel has faulted");
    CHECK_FAILS(problem_run(task, context), ANYLA_ERROR_DEVICE, "a kernel has faulted");
    anyla_context_destroy(context); /* the problem's memory can no longer be freed */

    context = context_for("cpu");
    problem_try(context, recipe_in(ANYLA_MEMORY_HOST, SOLVE, 3, 4), false);
    anyla_context_destroy(context);
}
