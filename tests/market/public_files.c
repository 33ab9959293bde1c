/* Files that other programs wrote, under the folder ANYLA_TEST_DATA. A SOURCES.tsv in each of its
 * folders mtx-format and matrices says what they must do. */
#include "scratch.h"

#include <complex.h>
#include <limits.h>
#include <math.h>

enum { MOST_ELEMENTS = 183 * 183 };

static const char *data_path(const char *folder, const char *name)
{
    static char path[PATH_MAX];
    const char *root = getenv("ANYLA_TEST_DATA");
    snprintf(path, sizeof path, "%s/%s/%s", root ? root : "", folder, name);
    return path;
}

static bool has_folder(const char *folder)
{
    if (access(data_path(folder, "SOURCES.tsv"), R_OK) == 0)
        return true;
    check_skip("the public files are absent: ANYLA_TEST_DATA names no folder with %s/SOURCES.tsv",
               folder);
    return false;
}

/* Calls `check` with the first three columns of each row after the heading. */
static void for_each_source(const char *folder, void (*check)(const char *path, char *const *row))
{
    if (!has_folder(folder))
        return;
    FILE *table = fopen(data_path(folder, "SOURCES.tsv"), "r");
    REQUIRE(table);
    char line[4096];
    for (int number = 0; fgets(line, sizeof line, table); number++) {
        char *rest = line;
        char *row[3];
        for (int i = 0; i < 3; i++)
            row[i] = strsep(&rest, "\t");
        if (number > 0 && row[2] && strstr(row[0], ".mtx"))
            check(data_path(folder, row[0]), row);
    }
    fclose(table);
}

static void check_verdict(const char *path, char *const *row)
{
    anyla_market *matrix;
    if (strcmp(row[1], "accept") == 0)
        SUCCEEDS(anyla_market_read(&matrix, path, 0));
    else
        REFUSES(anyla_market_read(&matrix, path, 0), ", line ");
    anyla_market_destroy(matrix);
}

static void check_sizes(const char *path, char *const *row)
{
    anyla_market *matrix;
    REQUIRE(SUCCEEDS(anyla_market_read(&matrix, path, 0)));
    CHECK_THAT(fact(matrix, "rows") == strtol(row[1], NULL, 10), "the rows of %s", row[0]);
    CHECK_THAT(fact(matrix, "entries") == strtol(row[2], NULL, 10), "the entries of %s", row[0]);
    anyla_market_destroy(matrix);
}

static void each_is_accepted_or_refused(void)
{
    for_each_source("mtx-format", check_verdict);
}

static void matrices_have_their_sizes(void)
{
    for_each_source("matrices", check_sizes);
}

static bool load(const char *name, int rows, int columns, double complex *a)
{
    char file[200];
    snprintf(file, sizeof file, "%s.mtx", name);
    return read_dense(data_path("mtx-format", file),
                      anyla_matrix(a, rows, columns, ANYLA_ROW_MAJOR));
}

static void twins_are_equal(void)
{
    static const struct {
        int n;
        const char *first, *second;
    } twins[] = {
        {5, "fmm_nist_ex1", "fmm_nist_ex1_freeformat"},
        {5, "fmm_nist_ex1", "fmm_windows_lineendings_nist_ex1_more_freeformat"},
        {3, "fmm_eye3_array", "fmm_eye3_pattern"},
        {3, "fmm_eye3_array", "fmm_permissive_banner_leading_spaces_eye3"},
        {3, "fmm_eye3_array", "fmm_permissive_banner_one_percent_eye3"},
        {3, "fmm_coordinate_symmetric_row", "fmm_coordinate_symmetric_row_general"},
        {3, "fmm_coordinate_symmetric_row", "fmm_coordinate_symmetric_row_general_zero"},
        {3, "fmm_coordinate_skew_symmetric_row", "fmm_coordinate_skew_symmetric_row_general"},
        {183, "vc_fs_183_6", "derived_fs_183_6_dexp"}};
    static double complex first[MOST_ELEMENTS], second[MOST_ELEMENTS];
    if (!has_folder("mtx-format"))
        return;
    for (int i = 0; i < COUNT_OF(twins); i++) {
        int n = twins[i].n;
        REQUIRE(load(twins[i].first, n, n, first) && load(twins[i].second, n, n, second));
        for (int k = 0; k < n * n; k++)
            CHECK_THAT(first[k] == second[k], "element %d of %s", k, twins[i].second);
    }
}

static void values_are_in_their_places(void)
{
    static const struct {
        const char *name;
        int rows, columns, row, column;
        double complex value;
    } places[] = {{"fmm_coordinate_symmetric_row_general_dup", 3, 3, 2, 2, 60},
                  {"fmm_coordinate_pattern_symmetric_row", 3, 3, 1, 2, 1},
                  {"fmm_array_symmetric", 3, 3, 1, 2, 44},
                  {"fmm_array_hermitian", 3, 3, 0, 2, 33 - I},
                  {"fmm_vector_array", 4, 1, 3, 0, 404},
                  {"fmm_vector_coordinate", 4, 1, 3, 0, 404},
                  {"lagraph_empty", 3, 4, 2, 3, 0},
                  {"lagraph_skew_fp64", 6, 6, 0, 4, -INFINITY},
                  {"sprs_complex_symmetric", 2, 2, 0, 1, 3 + 4 * I},
                  {"mathnet_random_array_10_20", 10, 20, 1, 0, -4.9614141943821}};
    if (!has_folder("mtx-format"))
        return;
    for (int i = 0; i < COUNT_OF(places); i++) {
        double complex a[200];
        REQUIRE(load(places[i].name, places[i].rows, places[i].columns, a));
        CHECK_THAT(a[places[i].row * places[i].columns + places[i].column] == places[i].value, "%s",
                   places[i].name);
    }
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {
        CHECK_CASE(each_is_accepted_or_refused), CHECK_CASE(matrices_have_their_sizes),
        CHECK_CASE(twins_are_equal), CHECK_CASE(values_are_in_their_places)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
