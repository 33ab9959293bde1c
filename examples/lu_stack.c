/* Factors a stack of 33 x 33 pages, stored as MATLAB stores them, and checks P A = L U on each. */
#include <anyla.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 33, PAGES = 5 };
static double a[PAGES][N][N], lu[PAGES][N][N]; /* [page][column][row] */
static int32_t pivots[PAGES][N], info[PAGES];

int main(void)
{
    for (int i = 0; i < PAGES * N * N; i++)
        a[i / (N * N)][i / N % N][i % N] = 2.0 * rand() / RAND_MAX - 1;

    anyla_array a_view = anyla_matrices(&a[0][0][0], PAGES, N, N, ANYLA_COLUMN_MAJOR);
    anyla_array lu_view = anyla_matrices(&lu[0][0][0], PAGES, N, N, ANYLA_COLUMN_MAJOR);
    anyla_array pivots_view = anyla_vectors(&pivots[0][0], PAGES, N);
    anyla_array info_view = anyla_vector(info, PAGES);
    if (anyla_lu_factor(NULL, &a_view, &lu_view, &pivots_view, &info_view, NULL) != ANYLA_OK) {
        fprintf(stderr, "%s\n", anyla_error_message());
        return 1;
    }

    int wrong = 0;
    for (int page = 0; page < PAGES; page++)
        for (int j = 0; j < N; j++)
            for (int i = 0; i < N; i++) {
                double *column = a[page][j], residual = column[pivots[page][i] - 1];
                column[pivots[page][i] - 1] = column[i]; /* swap i settles row i of P A */
                for (int k = 0; k <= i && k <= j; k++)
                    residual -= (k == i ? 1 : lu[page][k][i]) * lu[page][j][k];
                wrong += info[page] != 0 || !(fabs(residual) < 1e-13);
            }
    printf("P A = L U %s on %d pages of %d x %d\n", wrong ? "FAILS" : "holds", PAGES, N, N);
    return wrong != 0;
}
