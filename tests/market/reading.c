/* What each form of file means, and what is said of each kind of fault. */
#include "scratch.h"

#include <complex.h>

#define REAL BANNER "coordinate real general\n"

static void reads_every_field_and_symmetry(void)
{
    static const struct {
        const char *text;
        int entries;
        double complex by_rows[4];
    } files[] = {
        {REAL "2 2 3\n1 2 1.5\n2 1 0\n1 2 2\n", 3, {0, 3.5, 0, 0}},
        {REAL "2 2 0", 0, {0}},
        {REAL "2 2 4\n1 1 1.5D+02\n1 2 -.5d-1\n2 1 +2.\n2 2 0.1-100", 4, {150, -0.05, 2, 1e-101}},
        {"\xef\xbb\xbf\r\n %matrixmarket MATRIX Coordinate Double GENERAL \r\n% 1,5\r\n\r\n"
         "\t2 2\t1 \r\n%\r\n\r\n 2\t01 7\r\n\r\n",
         1,
         {0, 0, 7, 0}},
        {BANNER "array real general\r2 2\r1\r2\r3\r4\r", 4, {1, 3, 2, 4}},
        {BANNER "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", 3, {0, 1, 1, 1}},
        {BANNER "coordinate integer symmetric\n2 2 1\n1 2 -3\n", 2, {0, -3, -3, 0}},
        {BANNER "coordinate real skew-symmetric\n2 2 2\n1 1 0\n2 1 5\n", 3, {0, -5, 5, 0}},
        {BANNER "coordinate complex symmetric\n2 2 1\n2 1 1 2\n", 2, {0, 1 + 2 * I, 1 + 2 * I, 0}},
        {BANNER "coordinate complex hermitian\n2 2 1\n1 2 1 2\n", 2, {0, 1 + 2 * I, 1 - 2 * I, 0}},
        {BANNER "array unsigned-integer symmetric\n2 2\n1\n2\n3\n", 4, {1, 2, 2, 3}},
        {BANNER "array complex hermitian\n2 2\n1 0\n0 2\n3 0\n", 4, {1, -2 * I, 2 * I, 3}},
        {BANNER "array complex skew-symmetric\n2 2\n1 2\n", 2, {0, -1 - 2 * I, 1 + 2 * I, 0}},
        {BANNER "array real skew-symmetric\n2 2\n0\n4\n0\n", 4, {0, -4, 4, 0}}};
    for (int i = 0; i < COUNT_OF(files); i++) {
        double complex a[4] = {9, 9, 9, 9};
        anyla_array view = anyla_matrix(a, 2, 2, ANYLA_ROW_MAJOR);
        anyla_market *matrix;
        if (!SUCCEEDS(anyla_market_read(&matrix, scratch_with(files[i].text), ANYLA_C128)))
            continue;
        SUCCEEDS(anyla_market_get_dense(matrix, &view));
        CHECK_THAT(fact(matrix, "entries") == files[i].entries, "the count of file %d", i);
        for (int k = 0; k < 4; k++)
            CHECK_THAT(a[k] == files[i].by_rows[k], "element %d of file %d", k, i);
        anyla_market_destroy(matrix);
    }
}

static void names_the_line_and_the_cause(void)
{
    static const char *const files[][2] = {
        {"", "is empty"},
        {"%%MatrixMarket\xc2\xa0matrix array real general\n", "no-break space"},
        {"2 2 1\n1 1 1\n", "line 1: there is no banner"},
        {BANNER "coordinate real\n", "line 1: the banner ends before its symmetry"},
        {BANNER "sparse real general\n", "format is 'sparse', but must be coordinate or array"},
        {BANNER "array pattern general\n", "cannot be an array"},
        {BANNER "array real general symmetric\n", "'symmetric' follows"},
        {BANNER "array real symmetric\n2 3\n", "line 2: a symmetric matrix must be square"},
        {BANNER "array real general\n4294967296 4294967296\n", "too large"},
        {BANNER "array real general\n2 2\n1 2\n3 4\n", "line 3: there are 2 numbers"},
        {BANNER "array real skew-symmetric\n2 2\n0\n1\n2\n", "entry 3 of the 3"},
        {REAL "% nothing\n", "ends before its size line"},
        {REAL "2 2\n", "line 2: there are 2 numbers, but the size line"},
        {REAL "2 -2 1\n", "negative"},
        {REAL "2 2 1.000\n", "'1.000' must be a whole number"},
        {REAL "2 2 2147483649\n1 1 1\n1 2 1\n2 2 1\n", "2147483649 entries, but the file holds 3"},
        {REAL "2 2 1\n1 1 1\n\n2 2 1\n", "line 5: there are more entries than the 1"},
        {REAL "2 2 1\r\n%\r\n1 1 1,5\r\n", "line 4: '1,5' holds a comma"},
        {REAL "2 2 1\n1;1;1\n", "semicolon"},
        {REAL "2 2 1\n1 1 1 500\n", "line 3: there are 4 numbers"},
        {REAL "2 2 1\n1 1\n1\n", "line 3: there are 2 numbers"},
        {REAL "2 2 1\n1 1-5\n", "'1-5' is not a number"},
        {REAL "2 2 1\n1 1 1.5e\n", "'1.5e' is not a number"},
        {REAL "2 2 1\n1 1 1.5-3\n", "'1.5-3' is not a number"},
        {REAL "2 2 1\n1 1 1.2.3\n", "'1.2.3' is not a number"},
        {REAL "2 2 1\n1 1 0x10\n", "'0x10' is not a number"},
        {REAL "2 2 1\n1 1 \xe2\x88\x92"
              "1\n",
         "not printable ASCII"},
        {REAL "2 2 1\n1 1 1e309\n", "1e309 is too large for the type f64"},
        {REAL "2 2 1\n0 1 1\n", "the row 0 is outside 1 to 2; the format counts from 1"},
        {REAL "2 2 1\n1 18446744073709551617 1\n", "the column 18446744073709551617 is outside"},
        {BANNER "coordinate integer general\n2 2 1\n1 1 1.5\n", "'1.5' must be a whole number"},
        {BANNER "coordinate real symmetric\n2 2 2\n2 1 1\n1 2 1\n", "that on line 3 is below"},
        {BANNER "coordinate real skew-symmetric\n2 2 1\n1 1 1\n", "line 3: the diagonal"},
        {BANNER "coordinate complex hermitian\n2 2 1\n1 1 1 1\n", "must be real"}};
    for (int i = 0; i < COUNT_OF(files); i++) {
        anyla_market *matrix;
        REFUSES(anyla_market_read(&matrix, scratch_with(files[i][0]), 0), files[i][1]);
        CHECK(matrix == NULL);
    }
}

/* The padding puts each byte of a line, CR and LF among them, at the end of a piece that is read.
 */
static void counts_lines_through_a_long_file(void)
{
    for (int padding = 0; padding < 8; padding++) {
        FILE *file = scratch_open("wb");
        fprintf(file, "%s%*s9 9 50001\r\n", REAL, 200000 + padding, "");
        for (int i = 0; i < 50000; i++)
            fputs("1 2 3\r\n", file);
        fputs("1 2 x\r\n", file);
        fclose(file);
        anyla_market *matrix;
        REFUSES(anyla_market_read(&matrix, scratch, 0), "line 50003: 'x'");
    }
}

static void refuses_a_line_without_end(void)
{
    FILE *file = scratch_open("wb");
    fprintf(file, "%s%*s", REAL, 3 << 20, "");
    fclose(file);
    anyla_market *matrix;
    REFUSES(anyla_market_read(&matrix, scratch, 0), "line 2: the line is longer than 1 MiB");
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {
        CHECK_CASE(reads_every_field_and_symmetry), CHECK_CASE(names_the_line_and_the_cause),
        CHECK_CASE(counts_lines_through_a_long_file), CHECK_CASE(refuses_a_line_without_end)};
    return scratch_main(argc, argv, cases, COUNT_OF(cases));
}
