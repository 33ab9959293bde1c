/* Calls on device arrays keep to stream order, never wait, and can be captured in a graph. */
#include "cuda_suite.h"

#include <atomic>
#include <chrono>
#include <thread>

namespace {

/* One size for each family of kernels. */
constexpr int sizes[] = {8, 48, 272};

/* Holds a stream up until it is opened. A call that waits for the stream would wait for ever, so
 * the gate gives way in the end, and that fails the case. */
struct Gate {
    std::atomic<bool> is_open{false};
    std::atomic<bool> gave_way{false};

    explicit Gate(cudaStream_t stream) { CHECK_CUDA(cudaLaunchHostFunc(stream, hold, this)); }

    void open()
    {
        is_open = true;
        CHECK_CUDA(cudaDeviceSynchronize());
        CHECK_THAT(!gave_way, "a call waited for its stream");
    }

    static void CUDART_CB hold(void *argument)
    {
        auto &gate = *static_cast<Gate *>(argument);
        for (int naps = 0; !gate.is_open && !gate.gave_way; naps++) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            gate.gave_way = naps == 5000;
        }
    }
};

/* Queues copies of all operands from one problem to another of the same recipe. */
void copy_operands(const problem *from, const problem *to, cudaStream_t stream)
{
    for (int which = 0; which < OPERANDS; which++)
        CHECK_CUDA(cudaMemcpyAsync(to->operands[which].data, from->operands[which].data,
                                   size_t(to->operands[which].bytes), cudaMemcpyDeviceToDevice,
                                   stream));
}

void spoil_operands(const problem *task, cudaStream_t stream)
{
    for (const problem_operand &operand : task->operands)
        CHECK_CUDA(cudaMemsetAsync(operand.data, 0xff, size_t(operand.bytes), stream));
}

/* Fills the operands from `outside`, runs, reads the results back into it, and spoils the operands,
 * all behind a gate. A first run loads the kernels and makes the workspace, which may wait. */
void check_stream_order(const Session &session, Form form, int operation, int n)
{
    problem *task = device_problem(session.context, form, operation, 3, n);
    problem *outside = device_problem(session.context, form, operation, 3, n);
    copy_operands(outside, task, session.stream);
    CHECK_OK(run_as(form, task, session.context));
    spoil_operands(task, session.stream);
    CHECK_OK(anyla_wait(session.context));

    Gate gate(session.stream);
    copy_operands(outside, task, session.stream);
    CHECK_OK(run_as(form, task, session.context));
    copy_operands(task, outside, session.stream);
    spoil_operands(task, session.stream);
    gate.open();
    problem_check(outside);
    problem_destroy(task);
    problem_destroy(outside);
}

cudaGraphExec_t end_capture(cudaStream_t stream)
{
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    if (CHECK_CUDA(cudaStreamEndCapture(stream, &graph))) {
        CHECK_CUDA(cudaGraphInstantiate(&runnable, graph, 0));
        CHECK_CUDA(cudaGraphDestroy(graph));
    }
    return runnable;
}

void replay_twice(cudaGraphExec_t graph, const problem *task, cudaStream_t stream)
{
    for (int replay = 0; graph && replay < 2; replay++) {
        problem_restore(task);
        CHECK_CUDA(cudaGraphLaunch(graph, stream));
        problem_check(task);
    }
    if (graph)
        CHECK_CUDA(cudaGraphExecDestroy(graph));
}

} // namespace

void stream_order_holds_with_no_host_wait()
{
    Session session;
    for (Form form : forms)
        for (int operation : {LU_FACTOR, SOLVE, CHOLESKY_LOWER})
            for (int n : sizes)
                check_stream_order(session, form, operation, n);
}

/* Both calls keep their tables and factors in the context's one workspace. */
void stream_changes_keep_workspace_in_order()
{
    Session first;
    Session second;
    problem *early = device_problem(first.context, Form::host_table, SOLVE, 5, 272);
    problem *late = device_problem(first.context, Form::host_table, INVERSE, 5, 260);
    for (problem *task : {early, late}) {
        CHECK_OK(problem_run_lists(task, first.context));
        problem_restore(task);
    }
    Gate gate(first.stream);
    CHECK_OK(problem_run_lists(early, first.context));
    CHECK_OK(anyla_context_set_stream(first.context, second.stream));
    CHECK_OK(problem_run_lists(late, first.context));
    CHECK_EQUAL(cudaStreamQuery(second.stream), cudaErrorNotReady);
    gate.open();
    CHECK_OK(anyla_context_set_stream(first.context, first.stream));
    for (problem *task : {early, late}) {
        problem_check(task);
        problem_destroy(task);
    }
}

/* The context is new, and gets its stream only inside the capture, as in a framework's callback. */
void graph_replays_every_operation()
{
    Session session;
    for (int operation = 0; operation < OPERATIONS; operation++) {
        for (int n : sizes) {
            for (Form form : {Form::views, forms[1 + (operation + n / 16) % 4]}) {
                problem *task = device_problem(session.context, form, operation, 3, n);
                anyla_context *fresh = context_for("auto");
                CHECK_CUDA(cudaStreamBeginCapture(session.stream, cudaStreamCaptureModeGlobal));
                CHECK_OK(anyla_context_set_stream(fresh, session.stream));
                CHECK_OK(run_as(form, task, fresh));
                cudaGraphExec_t graph = end_capture(session.stream);
                problem_check_untouched(task);
                replay_twice(graph, task, session.stream);
                anyla_context_destroy(fresh);
                problem_destroy(task);
            }
        }
    }
}

void graph_survives_a_refused_call_and_later_work()
{
    Session session;
    problem *task = device_problem(session.context, Form::host_table, SOLVE, 3, 272);
    problem *on_host = problem_create(session.context, recipe_in(ANYLA_MEMORY_HOST, SOLVE, 3, 4));
    CHECK_OK(problem_run_lists(task, session.context));
    CHECK_CUDA(cudaStreamBeginCapture(session.stream, cudaStreamCaptureModeGlobal));
    CHECK_REFUSED(problem_run(on_host, session.context), "being captured");
    CHECK_REFUSED(anyla_wait(session.context), "being captured");
    CHECK_OK(problem_run_lists(task, session.context));
    cudaGraphExec_t graph = end_capture(session.stream);
    problem_check_untouched(on_host);

    /* This replaces the workspace of direct calls. */
    problem_try(session.context, recipe_in(ANYLA_MEMORY_HOST, SOLVE, 12, 300), false);
    replay_twice(graph, task, session.stream);
    problem_destroy(task);
    problem_destroy(on_host);
}
