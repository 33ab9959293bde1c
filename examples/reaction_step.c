/* One implicit step of a stiff reaction network in each cell of a grid: the inner loop of
 * combustion, atmosphere and astrophysics codes.
 *
 * The network is Becker and Doering's model of clustering. A cluster of k molecules gains or loses
 * one at a time, C(k) + C(1) <-> C(k + 1), by mass action. Small clusters evaporate some 10^4 times
 * as fast as large ones, which makes it stiff. A linearly implicit Euler step of c' = f(c) solves
 *
 *     (I - h J) d = h f(c),    c <- c + d,
 *
 * where J is the Jacobian of f: one 33 x 33 system for each cell, and all different.
 *
 * Usage: reaction_step [A.npy B.npy]     With file names, the systems are saved there too. */
#include "npy.h"
#include "progress.h"

#include <anyla.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { SPECIES = 33, CELLS = 4096 };
static const double time_step = 0.01;

static double matrices[CELLS][SPECIES][SPECIES]; /* I - h J */
static double rates[CELLS][SPECIES];             /* h f(c) */
static double changes[CELLS][SPECIES];           /* d */
static int32_t info[CELLS];

/* Species s is the cluster of s + 1 molecules. Temperature and vapour differ from cell to cell. */
static void build_system(int cell, double matrix[SPECIES][SPECIES], double rate[SPECIES])
{
    double temperature = 1 + 0.25 * cell / CELLS;
    double c[SPECIES];
    for (int s = 0; s < SPECIES; s++) {
        c[s] = (500 + 400 * sin(cell)) * pow(0.5, s);
        matrix[s][s] = 1;
    }
    for (int s = 0; s + 1 < SPECIES; s++) {
        double area = pow(s + 1, 2.0 / 3);
        double gain = time_step * area;
        double loss = gain * exp(32 * (pow(s + 2, 2.0 / 3) - area) / temperature);
        double flux = gain * c[0] * c[s] - loss * c[s + 1];

        const int species[3] = {0, s, s + 1};
        const double produced[3] = {-1, -1, 1};
        const double flux_derivative[3] = {gain * c[s], gain * c[0], -loss};
        for (int i = 0; i < 3; i++) {
            rate[species[i]] += produced[i] * flux;
            for (int j = 0; j < 3; j++)
                matrix[species[i]][species[j]] -= produced[i] * flux_derivative[j];
        }
    }
}

static void check(anyla_status status)
{
    if (status != ANYLA_OK) {
        fprintf(stderr, "%s\n", anyla_error_message());
        exit(1);
    }
}

/* A copy in the memory of the context's GPU, or in ordinary memory when it has none. */
static void *copy_to_device(anyla_context *context, const void *data, int64_t bytes)
{
    void *copy;
    check(anyla_allocate(context, ANYLA_MEMORY_DEVICE, bytes, &copy));
    check(anyla_copy_bytes(context, data, copy, bytes));
    return copy;
}

static void move_to_host(anyla_context *context, void *copy, void *data, int64_t bytes)
{
    check(anyla_copy_bytes(context, copy, data, bytes));
    check(anyla_free(context, copy));
}

/* Solves where a simulation would keep its data, and returns the seconds that it took. */
static double solve_systems(anyla_context *context)
{
    double *a = copy_to_device(context, matrices, sizeof matrices);
    double *b = copy_to_device(context, rates, sizeof rates);
    double *x = copy_to_device(context, changes, sizeof changes);
    int32_t *status = copy_to_device(context, info, sizeof info);
    anyla_array a_view = anyla_matrices(a, CELLS, SPECIES, SPECIES, ANYLA_ROW_MAJOR);
    anyla_array b_view = anyla_matrices(b, CELLS, SPECIES, 1, ANYLA_ROW_MAJOR);
    anyla_array x_view = anyla_matrices(x, CELLS, SPECIES, 1, ANYLA_ROW_MAJOR);
    anyla_array info_view = anyla_vector(status, CELLS);

    double start = 0;
    for (int pass = 0; pass < 2; pass++) { /* the first loads kernels and starts threads */
        start = clock_seconds();
        check(anyla_solve(context, &a_view, &b_view, &x_view, &info_view, NULL));
        check(anyla_wait(context));
    }
    double seconds = clock_seconds() - start;

    const char *device;
    check(anyla_context_get_string(context, "device", &device));
    printf("device:    %s", device);
    check(anyla_context_get_string(context, "device_name", &device));
    printf(" (%s)\n", device);

    move_to_host(context, x, changes, sizeof changes);
    move_to_host(context, status, info, sizeof info);
    check(anyla_free(context, a));
    check(anyla_free(context, b));
    return seconds;
}

/* |b - A x| / (|A| |x|) in the 1-norm, as LAPACK's tests have it. */
static double relative_residual(int cell)
{
    double residual_norm = 0;
    double matrix_norm = 0;
    double solution_norm = 0;
    for (int i = 0; i < SPECIES; i++) {
        long double residual = rates[cell][i];
        double column_sum = 0;
        for (int j = 0; j < SPECIES; j++) {
            residual -= (long double)matrices[cell][i][j] * changes[cell][j];
            column_sum += fabs(matrices[cell][j][i]);
        }
        residual_norm += fabs((double)residual);
        matrix_norm = fmax(matrix_norm, column_sum);
        solution_norm += fabs(changes[cell][i]);
    }
    return residual_norm / (matrix_norm * solution_norm);
}

static void save(const char *path, anyla_array array)
{
    FILE *stream = fopen(path, "wb");
    if (!stream || npy_write(stream, path, &array) != STATUS_DONE || fclose(stream) != 0) {
        perror(path);
        exit(1);
    }
}

int main(int argc, char **argv)
{
    if (argc != 1 && argc != 3) {
        fprintf(stderr, "usage: reaction_step [A.npy B.npy]\n");
        return 2;
    }
    anyla_context *context;
    check(anyla_context_create(&context, NULL, NULL));
    printf("One implicit step of a stiff reaction network: %d species in %d cells\n", SPECIES,
           CELLS);
    for (int cell = 0; cell < CELLS; cell++)
        build_system(cell, matrices[cell], rates[cell]);
    double seconds = solve_systems(context);
    anyla_context_destroy(context);

    const double limit = 30 * (DBL_EPSILON / 2);
    double worst = 0;
    int wrong = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        double residual = relative_residual(cell);
        worst = fmax(worst, residual);
        wrong += info[cell] != 0 || !(residual < limit);
    }
    printf("time:      %.3f ms, or %.0f ns for each %d x %d system\n", 1e3 * seconds,
           1e9 * seconds / CELLS, SPECIES, SPECIES);
    printf("residual:  %.1e at worst, as |b - A x| / (|A| |x|); the limit is %.1e: %s\n", worst,
           limit, wrong ? "FAILED" : "passed");

    if (argc == 3) {
        save(argv[1], anyla_matrices(&matrices[0][0][0], CELLS, SPECIES, SPECIES, ANYLA_ROW_MAJOR));
        save(argv[2], anyla_vectors(&rates[0][0], CELLS, SPECIES));
    }
    return wrong != 0;
}
