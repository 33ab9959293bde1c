/* Mixes anyla with kernels of one's own. One kernel builds a batch of systems in device memory,
 * anyla solves them there, and another kernel checks the answers. All three are queued on one
 * stream, and the host waits once, at the end. */
#include <anyla.h>
#include <cstdio>
#include <cstdlib>

constexpr int n = 33;
constexpr int count = 10000;

__device__ double solution(int member, int row)
{
    return cos(member + 0.1 * row);
}

/* A block for each member and a thread for each row. The dominant entries lie off the diagonal, so
 * the matrices are well conditioned, and cannot be solved without pivoting. */
__global__ void build(double *a, double *b)
{
    int member = blockIdx.x;
    int row = threadIdx.x;
    double sum = 0;
    for (int column = 0; column < n; column++) {
        double entry = column == (row + 1) % n ? 2 * n : sin(1.0 * member + row * column);
        a[(member * n + column) * n + row] = entry;
        sum += entry * solution(member, column);
    }
    b[member * n + row] = sum;
}

__global__ void count_wrong(const double *x, const int32_t *info, int *wrong)
{
    double error = x[blockIdx.x * n + threadIdx.x] - solution(blockIdx.x, threadIdx.x);
    if (info[blockIdx.x] != 0 || !(fabs(error) < 1e-13))
        atomicAdd(wrong, 1);
}

static void require(bool success, const char *message)
{
    if (!success) {
        std::fprintf(stderr, "%s\n", message);
        std::exit(1);
    }
}

static void check(cudaError_t status)
{
    require(status == cudaSuccess, cudaGetErrorString(status));
}

static void check(anyla_status status)
{
    require(status == ANYLA_OK, anyla_error_message());
}

int main()
{
    cudaStream_t stream;
    anyla_context *context;
    check(anyla_context_create(&context, "cuda", nullptr));
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    check(anyla_context_set_stream(context, stream));

    double *a, *b;
    int32_t *info;
    int *wrong;
    check(cudaMalloc(&a, sizeof *a * count * n * n));
    check(cudaMalloc(&b, sizeof *b * count * n));
    check(cudaMalloc(&info, sizeof *info * count));
    check(cudaMalloc(&wrong, sizeof *wrong));
    anyla_array a_view = anyla_matrices(a, count, n, n, ANYLA_COLUMN_MAJOR);
    anyla_array b_view = anyla_matrices(b, count, n, 1, ANYLA_COLUMN_MAJOR);
    anyla_array info_view = anyla_vector(info, count);

    check(cudaMemsetAsync(wrong, 0, sizeof *wrong, stream));
    build<<<count, n, 0, stream>>>(a, b);
    check(cudaGetLastError());
    check(anyla_solve(context, &a_view, &b_view, &b_view, &info_view, nullptr));
    count_wrong<<<count, n, 0, stream>>>(b, info, wrong);
    check(cudaGetLastError());

    int wrong_on_host;
    check(cudaMemcpyAsync(&wrong_on_host, wrong, sizeof *wrong, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    std::printf("solved %d systems of order %d; %d entries are wrong\n", count, n, wrong_on_host);

    anyla_context_destroy(context);
    check(cudaStreamDestroy(stream));
    check(cudaFree(a));
    check(cudaFree(b));
    check(cudaFree(info));
    check(cudaFree(wrong));
    return wrong_on_host != 0;
}
