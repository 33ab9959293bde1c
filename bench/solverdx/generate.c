/* Asks libmathdx for cuSolverDx's LU in double precision, with the block shape that it suggests for
 * each size. Writes N.ltoir for each size, common.fatbin, and sizes.inc for lu.cu to include.
 *
 * Usage: generate ARCHITECTURE N... */
#include <libcusolverdx.h>
#include <stdio.h>
#include <stdlib.h>

static void fail(const char *what, const char *why)
{
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

static void must(commondxStatusType status)
{
    if (status != COMMONDX_SUCCESS)
        fail("libmathdx failed (LIBMATHDX_LOG_LEVEL=5 says more)", commondxStatusToStr(status));
}

static cusolverdxDescriptor describe(long long n, long long architecture, long long members)
{
    const long long settings[][2] = {
        {CUSOLVERDX_OPERATOR_FUNCTION, CUSOLVERDX_FUNCTION_GETRF_PARTIAL_PIVOT},
        {CUSOLVERDX_OPERATOR_API, CUSOLVERDX_API_SMEM},
        {CUSOLVERDX_OPERATOR_EXECUTION, COMMONDX_EXECUTION_BLOCK},
        {CUSOLVERDX_OPERATOR_TYPE, CUSOLVERDX_TYPE_REAL},
        {CUSOLVERDX_OPERATOR_PRECISION, COMMONDX_PRECISION_F64},
        {CUSOLVERDX_OPERATOR_SM, 10 * architecture},
        {CUSOLVERDX_OPERATOR_BATCHES_PER_BLOCK, members}};
    cusolverdxDescriptor solver = 0;
    must(cusolverdxCreateDescriptor(&solver));
    must(cusolverdxSetOperatorInt64s(solver, CUSOLVERDX_OPERATOR_SIZE, 2, (long long[]){n, n}));
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        must(cusolverdxSetOperatorInt64(solver, settings[i][0], settings[i][1]));
    return solver;
}

static void save(const char *path, cusolverdxDescriptor solver,
                 commondxStatusType (*get_size)(cusolverdxDescriptor, size_t *),
                 commondxStatusType (*get)(cusolverdxDescriptor, size_t, void *))
{
    size_t size = 0;
    must(get_size(solver, &size));
    void *data = malloc(size);
    must(get(solver, size, data));
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        fail(path, "cannot be written");
    free(data);
}

static cusolverdxDescriptor generate(long long n, long long architecture, FILE *sizes)
{
    char name[64];
    long long members = 0;
    long long block[3] = {0};
    must(cusolverdxGetTraitInt64(describe(n, architecture, 1),
                                 CUSOLVERDX_TRAIT_SUGGESTED_BATCHES_PER_BLOCK, &members));
    cusolverdxDescriptor solver = describe(n, architecture, members);
    snprintf(name, sizeof name, "factor_%lld", n);
    must(cusolverdxSetOptionStr(solver, COMMONDX_OPTION_SYMBOL_NAME, name));
    must(cusolverdxGetTraitInt64s(solver, CUSOLVERDX_TRAIT_BLOCK_DIM, 3, block));
    if (block[1] * block[2] != 1)
        fail(name, "has a block of more than one dimension");
    snprintf(name, sizeof name, "%lld.ltoir", n);
    save(name, solver, cusolverdxGetLTOIRSize, cusolverdxGetLTOIR);
    fprintf(sizes, "SIZE(%lld, %lld, %lld)\n", n, members, block[0]);
    return solver;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        fail("usage", "generate ARCHITECTURE N...");
    FILE *sizes = fopen("sizes.inc", "w");
    if (!sizes)
        fail("sizes.inc", "cannot be written");
    cusolverdxDescriptor solver = 0;
    for (int i = 2; i < argc; i++)
        solver = generate(strtoll(argv[i], NULL, 10), strtoll(argv[1], NULL, 10), sizes);
    save("common.fatbin", solver, cusolverdxGetUniversalFATBINSize, cusolverdxGetUniversalFATBIN);
    int version[3] = {0};
    must(cusolverdxGetVersion(&version[0], &version[1], &version[2]));
    fprintf(sizes, "#define VERSION {%d, %d, %d}\n", version[0], version[1], version[2]);
    if (fclose(sizes) != 0)
        fail("sizes.inc", "cannot be written");
}
