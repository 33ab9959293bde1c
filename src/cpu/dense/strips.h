/* The kernels for larger matrices: one member at a time, with vectors along its rows.
 *
 * The member is copied into strips. A strip is LANES columns wide, and holds one vector for each
 * row. That one form is what every step wants: a row swap moves whole vectors, both operands of a
 * matrix product are already packed, and a strip transposed tile by tile is a panel with vectors
 * down its columns. The copy also makes the kernels the same for every layout.
 *
 * Rows are padded with zeros to a multiple of LANES. Nothing in padded rows or columns is ever used
 * for a real one. */
#ifndef ANYLA_CPU_DENSE_STRIPS_H
#define ANYLA_CPU_DENSE_STRIPS_H

#include "anyla.h"
#include "cpu/dense/division.h"
#include "cpu/dense/operand.h"
#include "cpu/prefetch.h"

#define strips_run VARIANT(strips_run)
#define strips_sweep VARIANT(strips_sweep)
#define transpose_tiles VARIANT(transpose_tiles)
#define strips_lu_panel VARIANT(strips_lu_panel)
#define strips_cholesky_panel VARIANT(strips_cholesky_panel)
#define strips_factor VARIANT(strips_factor)
#define strips_finish_swaps VARIANT(strips_finish_swaps)
#define strips_load VARIANT(strips_load)
#define strips_store VARIANT(strips_store)
#define strips_load_factors VARIANT(strips_load_factors)
#define strips_prepare_solve VARIANT(strips_prepare_solve)
#define strips_set_identity VARIANT(strips_set_identity)
#define strips_solve VARIANT(strips_solve)
#define strips_norm VARIANT(strips_norm)
#define strips_condition VARIANT(strips_condition)

/* The register tile, in rows and strips. Its sums take three quarters of the registers, or half
 * where that would leave too few for the operands. TILE_ROWS divides LANES. */
#if VECTOR_BYTES == 64
enum { TILE_ROWS = 8 / PARTS, TILE_STRIPS = 3 };
#elif IS_COMPLEX
enum { TILE_ROWS = 2, TILE_STRIPS = 2 };
#elif LANES == 2
enum { TILE_ROWS = 2, TILE_STRIPS = 4 };
#else
enum { TILE_ROWS = 4, TILE_STRIPS = 3 };
#endif
enum { TILE_COLUMNS = TILE_STRIPS * LANES };

typedef struct strip_matrix {
    vector *data;
    int64_t rows;
    int64_t columns;
    int64_t height;         /* from a strip to the next, here and in right-hand sides */
    int32_t *pivots;        /* from 0 */
    int32_t *places;        /* of each row after the swaps */
    int32_t *order;         /* the inverse of `places` */
    const int32_t *unmoved; /* 0, 1, 2, ... */
    divisor *diagonal;      /* one for each strip, with a diagonal entry in each lane */
    int32_t info;
    bool pivoting;
    bool cholesky;
    matrix_view source;
} strip_matrix;

static inline vector *strip_of(const strip_matrix *a, int64_t column)
{
    return a->data + (int64_t)((uint64_t)column / LANES) * a->height;
}

static inline int64_t strip_count(int64_t columns)
{
    return divide_up(columns, LANES);
}

anyla_status strips_run(const dense_job *job, int threads);

/* Applies columns `first` to `end` - 1 of a triangle to rows `first_row` to `end_row` - 1 of the
 * target. Rows that are among those columns are solved for; the others are updated. `first` is a
 * multiple of LANES, and `first_row` of TILE_ROWS. */
typedef struct sweep {
    const strip_matrix *triangle;
    direction way;           /* DOWN the lower triangle, or UP the upper one */
    const divisor *diagonal; /* null stands for ones */
    int64_t first;
    int64_t end;
    int64_t first_row;
    int64_t end_row;
} sweep;

void strips_sweep(const sweep *pass, vector *target, int64_t strips, prefetcher *ahead);

/* Transposes each of `count` tiles of LANES vectors. `to` may be `from`. */
void transpose_tiles(const vector *from, vector *to, int64_t count);

/* The swaps of one panel taken together, in rows from the panel's first. The top LANES rows have an
 * entry each; the extra entry stands for any other row, which saves a branch. */
typedef struct row_moves {
    int32_t order[LANES + 1];  /* the row that comes to each top place */
    int32_t places[LANES + 1]; /* where each top row goes */
} row_moves;

/* Factors the strip that starts at column `first`, from the diagonal down. The LU panel leaves the
 * moving of its rows to the caller. The Cholesky panel also writes its adjoint into later strips.
 */
void strips_lu_panel(strip_matrix *a, int64_t first, row_moves *moves, prefetcher *ahead);
void strips_cholesky_panel(strip_matrix *a, int64_t first, prefetcher *ahead);

/* Who works on some members: one thread with its prefetcher, or several threads together. */
typedef struct strip_team {
    strip_matrix *members;
    int64_t count;
    int threads;
    prefetcher *ahead; /* one for each thread */
} strip_team;

/* Loads and factors the members. Each block of L lacks the swaps of later blocks, until
 * strips_finish_swaps has had its columns; `first` is a multiple of LANES. */
void strips_factor(const strip_team *team);
void strips_finish_swaps(const strip_team *team, const strip_matrix *a, int64_t first, int64_t end);

/* Move `columns` columns between a view and strips of a's height. Row i of the view, for
 * `first_row` <= i < a->rows, is row slots[i] of the strips. */
void strips_load(const strip_matrix *a, vector *strips, matrix_view view, int64_t first_row,
                 int64_t columns, const int32_t *slots, prefetcher *ahead);
void strips_store(const strip_matrix *a, vector *strips, matrix_view view, int64_t first_row,
                  int64_t columns, const int32_t *slots, prefetcher *ahead);

/* Loads columns `first` to `end` - 1 of the two triangles that a solve sweeps over. */
void strips_load_factors(const strip_matrix *a, solve_form form, int64_t first, int64_t end,
                         prefetcher *ahead);

/* Fills in `diagonal`, and the permutation from the pivots. */
void strips_prepare_solve(const strip_matrix *a);

/* Sets the target to `columns` columns of value x P, from column `first` on. */
void strips_set_identity(const strip_matrix *a, vector *target, int64_t first, int64_t columns,
                         real value);

/* Both sweeps, in place. The swaps are left to the loading or storing of the target. */
void strips_solve(const strip_matrix *a, solve_form form, vector *target, int64_t strips,
                  prefetcher *ahead);

/* The 1-norm of the source, and then the reciprocal condition number from the prepared factors.
 * `work` holds TILE_STRIPS strips. `spare` holds a second matrix, which only an estimate uses. */
real strips_norm(const strip_matrix *a, vector *work, prefetcher *ahead);
real strips_condition(const strip_matrix *a, real norm, vector *work, vector *spare,
                      prefetcher *ahead);

#endif
