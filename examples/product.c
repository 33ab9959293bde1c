/* One GEMM on host arrays, and the same call on device arrays. With x(i,j) = 4i and
 * y(i,j) = 3 + j, counted from 1, z(i,j) = 40 i (3 + j). */
#include <anyla.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 10, SIZE = N * N };

static void must(anyla_status status)
{
    if (status != ANYLA_OK) {
        fprintf(stderr, "%s\n", anyla_error_message());
        exit(1);
    }
}

static void multiply(const double *x, const double *y, double *z)
{
    anyla_array x_view = anyla_matrix(x, N, N, ANYLA_COLUMN_MAJOR);
    anyla_array y_view = anyla_matrix(y, N, N, ANYLA_COLUMN_MAJOR);
    anyla_array z_view = anyla_matrix(z, N, N, ANYLA_COLUMN_MAJOR);
    must(anyla_gemm(NULL, NULL, &x_view, &y_view, NULL, &z_view, NULL));
}

int main(void)
{
    double inputs[2 * SIZE], from_host[SIZE], from_device[SIZE];
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) {
            inputs[i + N * j] = 4 * (i + 1);
            inputs[SIZE + i + N * j] = 3 + (j + 1);
        }
    multiply(inputs, inputs + SIZE, from_host);

    double *there;
    must(anyla_allocate(NULL, ANYLA_MEMORY_DEVICE, sizeof(double[3 * SIZE]), (void **)&there));
    must(anyla_copy_bytes(NULL, inputs, there, sizeof inputs));
    multiply(there, there + SIZE, there + 2 * SIZE);
    must(anyla_copy_bytes(NULL, there + 2 * SIZE, from_device, sizeof from_device));
    must(anyla_free(NULL, there));

    int wrong = 0;
    for (int k = 0, i = 1, j = 1; k < SIZE; k++, i = k % N + 1, j = k / N + 1)
        wrong += from_host[k] != 40 * i * (3 + j) || from_device[k] != from_host[k];
    printf("z(i,j) = 40 i (3 + j) %s on host and device arrays\n", wrong ? "FAILS" : "holds");
    return wrong != 0;
}
