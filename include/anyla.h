/* anyla: batched dense linear algebra, sparse solves and Fourier transforms, on GPUs and CPUs, at
 * any size, on any memory.
 *
 * This header is the contract. These rules hold for every call:
 *
 * Order     An operation takes a context, its inputs, its outputs, and options. A call that makes
 *           an object takes the place for it first, and leaves null there if it fails.
 * Arrays    The last two axes of a view are the matrix; any before them are the batch. Inputs
 *           broadcast over the batch as in NumPy; outputs never do. An output may be the very view
 *           that is its input (same address, same strides). Any other overlap is refused.
 * Errors    A call that can fail returns a status and leaves a sentence for anyla_error_message().
 *           A refused call changes no output. The library never prints, exits or aborts.
 * Numerics  A singular or indefinite matrix is not an error: it is reported in that member's
 *           `info`, and its neighbours are computed as usual. Conventions are LAPACK's.
 * Ordering  A call whose operands are all device arrays is queued on the context's stream and
 *           returns at once, unless it must first load a kernel or resize workspace; a CUDA graph
 *           can capture it. With any host or managed operand it returns when the results are there.
 * Scalars   `alpha`, `beta` and `value` are views of one element, or anyla_constant(number). One in
 *           ordinary host memory is read at once, causes no wait, and may have any type that
 *           converts. One in device or managed memory is read in stream order, and has the arrays'
 *           type. A term whose scalar is zero is left out, so a NaN in it has no effect.
 * Empty     Any length may be zero. An empty array is never touched; an output that has elements,
 *           such as the `info` of 0 x 0 matrices, is always written.
 * Defaults  A null context is the calling thread's default one. Null options are the defaults.
 */
#ifndef ANYLA_H
#define ANYLA_H

#include <stdint.h>

#ifdef __cplusplus
#include <complex>
extern "C" {
#endif

#define ANYLA_VERSION_MAJOR 0
#define ANYLA_VERSION_MINOR 1
#define ANYLA_VERSION_PATCH 0

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef enum anyla_status {
    ANYLA_OK = 0,
    ANYLA_ERROR_ARGUMENT = 1,      /* the call is wrong: a shape, type, pointer, key or value */
    ANYLA_ERROR_UNAVAILABLE = 2,   /* the device, or a library that it needs, cannot be used */
    ANYLA_ERROR_OUT_OF_MEMORY = 3, /* on the host or on the device */
    ANYLA_ERROR_DEVICE = 4,        /* the device faulted or was reset; outputs are undefined */
    ANYLA_ERROR_FILE = 5,    /* the system failed to read or write a file, as on a full disk */
    ANYLA_ERROR_CALLBACK = 6 /* the caller's operator or preconditioner said that it had failed */
} anyla_status;

/* Why this thread's latest failed call failed: the function, the argument, what was wrong and what
 * to do. Never null; valid until this thread's next failed call. */
const char *anyla_error_message(void);

/* ---- Array views ----------------------------------------------------------------------------- */

#define ANYLA_MAX_RANK 8

typedef enum anyla_type {
    ANYLA_F32 = 1,
    ANYLA_F64 = 2,
    ANYLA_C64 = 3,  /* two floats: real, imaginary */
    ANYLA_C128 = 4, /* two doubles */
    ANYLA_I32 = 5,
    ANYLA_I64 = 6
} anyla_type;

/* Where memory lives. In a view it is a claim, and a false one is refused. */
typedef enum anyla_memory {
    ANYLA_MEMORY_DETECT = 0,
    ANYLA_MEMORY_HOST = 1, /* static, stack or heap; as a claim it covers pinned memory too */
    ANYLA_MEMORY_PINNED = 2,
    ANYLA_MEMORY_MANAGED = 3,
    ANYLA_MEMORY_DEVICE = 4
} anyla_memory;

typedef enum anyla_flag {
    ANYLA_READ_ONLY = 1, /* refused as an output */
    ANYLA_CONJUGATE = 2  /* stands for the complex conjugate of what is stored; inputs only */
} anyla_flag;

typedef enum anyla_order {
    ANYLA_COLUMN_MAJOR = 1, /* as Fortran's a(rows, columns, count) */
    ANYLA_ROW_MAJOR = 2,    /* as C's a[count][rows][columns] */
    ANYLA_INTERLEAVED = 3   /* batch first: as Fortran's a(count, rows, columns) */
} anyla_order;

/* Describes memory that the caller owns. The layout of this struct is frozen. Element (i, j, ...)
 * is at data + i * strides[0] + j * strides[1] + ..., in elements. `data` is aligned to the size of
 * the element's real part (in a GPU's memory, of the whole element), and may be null only when the
 * array is empty. */
typedef struct anyla_array {
    void *data;
    int32_t type;   /* an anyla_type */
    int32_t rank;   /* 0 to ANYLA_MAX_RANK */
    int32_t flags;  /* anyla_flag values, or-ed */
    int32_t memory; /* an anyla_memory */
    int64_t shape[ANYLA_MAX_RANK];
    int64_t strides[ANYLA_MAX_RANK]; /* any sign; zero repeats an input */
    int64_t reserved[5];             /* must be zero */
} anyla_array;

/* The usual views, in one line. The element type comes from the pointer's type, and a pointer to
 * const gives a read-only view. A wrong size or order is reported by the call that gets the view.
 */
#define anyla_scalar(data) anyla_array_make(data, ANYLA_ELEMENT(data), 0, 0, 0)
#define anyla_vector(data, length) anyla_array_vector(data, ANYLA_ELEMENT(data), length)
#define anyla_vectors(data, count, length)                                                         \
    anyla_array_matrix(data, ANYLA_ELEMENT(data), count, length, ANYLA_ROW_MAJOR)
#define anyla_matrix(data, rows, columns, order)                                                   \
    anyla_array_matrix(data, ANYLA_ELEMENT(data), rows, columns, order)
#define anyla_matrices(data, count, rows, columns, order)                                          \
    anyla_array_matrices(data, ANYLA_ELEMENT(data), count, rows, columns, order)
#define anyla_strided(data, rank, /* shape, strides */...)                                         \
    anyla_array_make(data, ANYLA_ELEMENT(data), rank, __VA_ARGS__)

/* The same, for pointers without a C type (void *, CUDA's complex types). `element` is an
 * anyla_type, plus ANYLA_ELEMENT_CONST for a read-only view. Null strides mean C's order. */
#define ANYLA_ELEMENT_CONST 256
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__CUDACC__)
#define ANYLA_UNREAD __attribute__((access(none, 1))) /* a view of an unset array is no mistake */
#else
#define ANYLA_UNREAD
#endif
ANYLA_UNREAD anyla_array anyla_array_make(const void *data, int32_t element, int32_t rank,
                                          const int64_t *shape, const int64_t *strides);
ANYLA_UNREAD anyla_array anyla_array_vector(const void *data, int32_t element, int64_t length);
ANYLA_UNREAD anyla_array anyla_array_matrix(const void *data, int32_t element, int64_t rows,
                                            int64_t columns, anyla_order order);
ANYLA_UNREAD anyla_array anyla_array_matrices(const void *data, int32_t element, int64_t count,
                                              int64_t rows, int64_t columns, anyla_order order);

/* The same elements with the last two axes exchanged, and standing for their conjugates. */
anyla_array anyla_transposed(anyla_array view);
anyla_array anyla_conjugated(anyla_array view);

/* A real or complex number as a scalar argument: anyla_scale(NULL, anyla_constant(0.5), ...). */
#ifndef __cplusplus
#define anyla_constant(value)                                                                      \
    (&(const anyla_array){                                                                         \
        .data = &(double _Complex){value}, .type = ANYLA_C128, .flags = ANYLA_READ_ONLY})
#endif

/* Bytes in one element, and a short name such as "f64"; 0 and "unknown" for anything else. */
int64_t anyla_type_size(int32_t type);
const char *anyla_type_name(int32_t type);

/* ---- Options --------------------------------------------------------------------------------- */

/* Settings by name. An unknown key or a value out of range is refused when it is set. Options given
 * to a context are the defaults of its calls, and options given to a call override them. The
 * variable ANYLA_OPTIONS, as "key=value,key=value", gives a new context the ones it is not given.
 *
 *   "threads"          CPU threads; 0, the default, means OpenMP's count. Always 1 inside the
 *                      caller's parallel region and after a fork.
 *   "workspace_bytes"  cap on the context's workspace on each GPU (256 MiB). Work that needs more
 *                      runs in pieces; the cap is passed only for what one member to be factored,
 *                      or one kernel, needs. While it is not set, a product of host matrices may
 *                      borrow up to a quarter of the GPU's memory until the call returns.
 *   "pinned_bytes"     cap on its pinned staging buffer for each GPU (64 MiB; at least 256 bytes).
 *                      Contexts that do not set it share 256 MiB among them.
 *   "copy_threads"     threads that copy host arrays for a GPU; 0, the default, means "threads",
 *                      up to 16.
 *   "chunk_bytes"      each of those threads' part of one copy over the bus (512 KiB).
 *   "piece_bytes"      host data in one step of upload, work and download (32 MiB).
 *   "implicit_copies"  "allow" (default), or "forbid" to refuse a call that would copy a host array
 *                      to or from a GPU. "auto" then leaves host arrays on the CPU.
 *   "cpu_work"         "allow" (default), or "forbid" to have "auto" refuse what it would run on
 *                      the CPU, as ANYLA_ERROR_UNAVAILABLE, for a caller with CPU code of its own.
 *   "pivoting"         "partial" (default), or "none" for LU without row swaps, which is stable
 *                      only for matrices such as diagonally dominant ones.
 *   "new_values"       "allow" (default), or "forbid" to have a sparse matrix that is not made from
 *                      sorted CSR drop the map that anyla_sparse_set_values needs.
 *
 * Those of sparse solves are listed with anyla_reason.
 */
typedef struct anyla_options anyla_options;

anyla_status anyla_options_create(anyla_options **options);
void anyla_options_destroy(anyla_options *options);
anyla_status anyla_options_set_integer(anyla_options *options, const char *key, int64_t value);
anyla_status anyla_options_set_real(anyla_options *options, const char *key, double value);
/* Takes numbers too, as C writes them in any locale, so that a binding can pass any option on. */
anyla_status anyla_options_set_string(anyla_options *options, const char *key, const char *value);

/* ---- Contexts -------------------------------------------------------------------------------- */

/* A device, a stream, and the workspace kept between calls. One thread uses it at a time. */
typedef struct anyla_context anyla_context;

/* `device` is "cpu", "cuda" (the current GPU), "cuda:N", or "auto". Null means the variable
 * ANYLA_DEVICE, or else "auto". A named device is never swapped for another. "auto" follows device
 * arrays to their GPU, and takes host arrays to a GPU where it expects that to be faster, copies
 * and start-up included. A list such as "cuda:0,2,3" is its first GPU, except that batches,
 * products and square sparse matrices whose arrays are all on the host are shared among them all.
 */
anyla_status anyla_context_create(anyla_context **context, const char *device,
                                  const anyla_options *options);
void anyla_context_destroy(anyla_context *context);

/* Queues later calls on `stream`, a cudaStream_t; null is CUDA's legacy default stream, where a
 * context starts. A stream binds an "auto" context to that stream's GPU; a "cpu" one refuses it. */
anyla_status anyla_context_set_stream(anyla_context *context, void *stream);

/* Returns when the work on the context's present stream is done, and reports a fault in it. */
anyla_status anyla_wait(anyla_context *context);

/* Facts about a context, by name. A string is valid until the context's next call.
 *
 *   "device"           string: where the latest operation ran, as "cpu", "cuda:N" or a list of
 *                      GPUs; before the first one, the device that the context was made for
 *   "device_name"      string: that device's product name
 *   "staged_bytes"     integer: bytes that the latest operation copied to and from the device
 *   "workspace_bytes"  integer: device workspace held now
 *   "pinned_bytes"     integer: pinned memory held now
 *   "threads"          integer: CPU threads that a call would use now
 */
anyla_status anyla_context_get_string(anyla_context *context, const char *key, const char **value);
anyla_status anyla_context_get_integer(anyla_context *context, const char *key, int64_t *value);

/* ---- The installation ------------------------------------------------------------------------ */

/* The library's version, as "major.minor.patch". */
const char *anyla_version(void);

/* The CPU kernels in use: "baseline", "avx2" or "avx512". The best that the processor has, unless
 * the variable ANYLA_ISA names another; an unknown or unsupported name is an error. */
anyla_status anyla_instruction_set(const char **name);

/* Counts the GPUs. With none, gives 0 and ANYLA_ERROR_UNAVAILABLE, and the message says why. */
anyla_status anyla_gpu_count(int32_t *count);

/* One line on GPU `index` (name, architecture, memory), cut to fit `size` bytes. A GPU that this
 * build cannot use is still described, and gives ANYLA_ERROR_UNAVAILABLE with the reason. */
anyla_status anyla_gpu_describe(int32_t index, char *text, int64_t size);

/* ---- Memory ---------------------------------------------------------------------------------- */

/* Memory of the given kind, so that a C program needs no CUDA header. On a "cpu" context every kind
 * is ordinary host memory, and so it is on an "auto" context when there is no GPU. Zero bytes give
 * null. Any context can free a block; a pointer that is not from anyla_allocate is refused. */
anyla_status anyla_allocate(anyla_context *context, anyla_memory kind, int64_t bytes, void **data);
anyla_status anyla_free(anyla_context *context, void *data);

/* What kind of memory an address is in; ANYLA_MEMORY_HOST for any that no GPU knows. Never starts
 * CUDA. */
ANYLA_UNREAD anyla_memory anyla_memory_of(const void *data);

/* Copies bytes between any two kinds of memory, in the order of the context's stream. */
anyla_status anyla_copy_bytes(anyla_context *context, const void *from, void *to, int64_t bytes);

/* ---- Products -------------------------------------------------------------------------------- */

/* C = alpha A B + beta C for each member, in any floating type. A null `alpha` is 1, and a null
 * `beta` 0. For op(A) and op(B), pass views from anyla_transposed and anyla_conjugated.
 *
 *   a  (..., m, k)
 *   b  (..., k, n)
 *   c  (..., m, n), in and out, overlapping neither. With k = 0 it becomes beta C. */
anyla_status anyla_gemm(anyla_context *context, const anyla_array *alpha, const anyla_array *a,
                        const anyla_array *b, const anyla_array *beta, const anyla_array *c,
                        const anyla_options *options);

/* y = alpha A x + beta y, likewise: `a` is (..., m, n), `x` is (..., n) and `y` is (..., m). */
anyla_status anyla_gemv(anyla_context *context, const anyla_array *alpha, const anyla_array *a,
                        const anyla_array *x, const anyla_array *beta, const anyla_array *y,
                        const anyla_options *options);

/* ---- Vectors --------------------------------------------------------------------------------- */

/* Element by element, on arrays of any rank and one floating type. `x` and `y` broadcast to the
 * shape of `z`, which may be either of them. A null `alpha` or `beta` is refused. */

/* z = x + y */
anyla_status anyla_add(anyla_context *context, const anyla_array *x, const anyla_array *y,
                       const anyla_array *z, const anyla_options *options);
/* z = alpha x + beta y */
anyla_status anyla_axpby(anyla_context *context, const anyla_array *alpha, const anyla_array *x,
                         const anyla_array *beta, const anyla_array *y, const anyla_array *z,
                         const anyla_options *options);
/* z = alpha x */
anyla_status anyla_scale(anyla_context *context, const anyla_array *alpha, const anyla_array *x,
                         const anyla_array *z, const anyla_options *options);
/* z = x, bit for bit, between any layouts and kinds of memory. It takes the integer types too, and
 * "implicit_copies" does not forbid it. */
anyla_status anyla_copy(anyla_context *context, const anyla_array *x, const anyla_array *z,
                        const anyla_options *options);
/* z = value */
anyla_status anyla_fill(anyla_context *context, const anyla_array *value, const anyla_array *z,
                        const anyla_options *options);

/* Over the last axis: `x` and `y` are (..., n), and `result` is (...), so anyla_scalar for one
 * vector. A result in device memory causes no wait. With n = 0 it is 0. */

/* The sum of x[i] y[i] */
anyla_status anyla_dot(anyla_context *context, const anyla_array *x, const anyla_array *y,
                       const anyla_array *result, const anyla_options *options);
/* The sum of conj(x[i]) y[i] */
anyla_status anyla_dot_conjugate(anyla_context *context, const anyla_array *x, const anyla_array *y,
                                 const anyla_array *result, const anyla_options *options);
/* The Euclidean norm, of the real type of `x`. It overflows or underflows only when the result
 * itself is out of range. A NaN in `x` gives NaN, and otherwise an infinity gives infinity. */
anyla_status anyla_norm(anyla_context *context, const anyla_array *x, const anyla_array *result,
                        const anyla_options *options);

/* ---- LU -------------------------------------------------------------------------------------- */

typedef enum anyla_transpose {
    ANYLA_NO_TRANSPOSE = 'N',
    ANYLA_TRANSPOSE = 'T',
    ANYLA_CONJUGATE_TRANSPOSE = 'C'
} anyla_transpose;

/* P A = L U for each member, with partial pivoting.
 *
 *   a       (..., m, n), any floating type
 *   lu      (..., m, n), out, may be `a`: U, and below the diagonal L without its unit diagonal
 *   pivots  (..., min(m, n)), int32, out: row i was swapped with row pivots[i], both from 1.
 *           May be null when "pivoting" is "none".
 *   info    (...), int32, out: 0, or the place, from 1, of the first exact zero on U's diagonal;
 *           the factorization is completed all the same
 *
 * The pivot is the first entry of largest |re| + |im|. A NaN in A reaches the factors. */
anyla_status anyla_lu_factor(anyla_context *context, const anyla_array *a, const anyla_array *lu,
                             const anyla_array *pivots, const anyla_array *info,
                             const anyla_options *options);

/* Solves op(A) X = B from the factors of square matrices.
 *
 *   lu, pivots  (..., n, n) and (..., n), as anyla_lu_factor or LAPACK made them. A pivot outside
 *               1..n swaps nothing, but host pivots whose first member counts from 0 are refused.
 *               `pivots` may be null when "pivoting" is "none".
 *   b           (..., n, k)
 *   x           (..., n, k), out, may be `b`. Singular factors give infinities or NaN. */
anyla_status anyla_lu_solve(anyla_context *context, anyla_transpose transpose,
                            const anyla_array *lu, const anyla_array *pivots, const anyla_array *b,
                            const anyla_array *x, const anyla_options *options);

/* Solves A X = B in one trip through memory, and leaves A unchanged. `x` may be `b`. `info` has
 * A's own batch shape, and a matrix that is broadcast (by a batch axis that A lacks, or has with
 * length 1) is factored once. Where `info` is not zero, X is NaN. */
anyla_status anyla_solve(anyla_context *context, const anyla_array *a, const anyla_array *b,
                         const anyla_array *x, const anyla_array *info,
                         const anyla_options *options);

/* anyla_solve, keeping more of its work. Each of `lu` (which may be `a`), `pivots` and `rcond` may
 * be null; they have A's own batch shape, and mean what they do in anyla_lu_factor and
 * anyla_reciprocal_condition. */
anyla_status anyla_factor_and_solve(anyla_context *context, const anyla_array *a,
                                    const anyla_array *b, const anyla_array *x,
                                    const anyla_array *lu, const anyla_array *pivots,
                                    const anyla_array *rcond, const anyla_array *info,
                                    const anyla_options *options);

/* The inverse of each member; NaN where `info` is not zero. `inverse` may be `a`. */
anyla_status anyla_inverse(anyla_context *context, const anyla_array *a, const anyla_array *inverse,
                           const anyla_array *info, const anyla_options *options);

/* The determinant of each member: (...), of A's type. It overflows or underflows only when the
 * result itself is out of range. That of a 0 x 0 matrix is 1. */
anyla_status anyla_determinant(anyla_context *context, const anyla_array *a,
                               const anyla_array *determinant, const anyla_options *options);

/* det A = sign * exp(log_magnitude). Both are (...): `sign` of A's type and modulus 1, and
 * `log_magnitude` of its real type. A singular member gives 0 and minus infinity. */
anyla_status anyla_log_determinant(anyla_context *context, const anyla_array *a,
                                   const anyla_array *sign, const anyla_array *log_magnitude,
                                   const anyla_options *options);

/* Estimates 1 / (|A| |inv(A)|) in the 1-norm: (...), of A's real type. Rounding aside, it is never
 * below the true value, and seldom more than 3 times it. Near or below the type's epsilon, the
 * member is singular to working precision. It is 0 for a singular member, NaN for one that holds
 * a NaN, and 1 for a 0 x 0 matrix. */
anyla_status anyla_reciprocal_condition(anyla_context *context, const anyla_array *a,
                                        const anyla_array *rcond, const anyla_options *options);

/* ---- Cholesky -------------------------------------------------------------------------------- */

typedef enum anyla_triangle { ANYLA_LOWER = 'L', ANYLA_UPPER = 'U' } anyla_triangle;

/* A = L L^H or A = U^H U for Hermitian positive definite members. Only the named triangle of `a`
 * is used, less the imaginary part of its diagonal, and only that of `factor` is changed; `factor`
 * may be `a`. `info` is 0, or the order of the first leading minor that is not positive definite
 * (a NaN counts), and then that member's triangle of `factor` is unspecified. */
anyla_status anyla_cholesky_factor(anyla_context *context, anyla_triangle triangle,
                                   const anyla_array *a, const anyla_array *factor,
                                   const anyla_array *info, const anyla_options *options);

/* Solves A X = B from the named triangle of a Cholesky factor. `x` may be `b`. */
anyla_status anyla_cholesky_solve(anyla_context *context, anyla_triangle triangle,
                                  const anyla_array *factor, const anyla_array *b,
                                  const anyla_array *x, const anyla_options *options);

/* ---- Lists: arrays of pointers, and members of mixed sizes ----------------------------------- */

/* Matrices that are held by a table of pointers. The layout of this struct is frozen.
 *
 * A table in device or managed memory is read on the device, in stream order, and its entries are
 * taken on trust. A table on the host is read and checked before the call returns; its members may
 * be all on the host or all on a GPU, and an empty member may be null. Members of an output must
 * not overlap anything but their own input; between members, only neighbours are checked. */
typedef struct anyla_list {
    const void *pointers; /* `count` addresses, such as a double ** */
    int64_t count;
    int32_t type;  /* a floating anyla_type */
    int32_t flags; /* anyla_flag values, or-ed */
    int32_t order; /* ANYLA_COLUMN_MAJOR or ANYLA_ROW_MAJOR */
    int32_t rows;
    int32_t columns;
    int32_t leading; /* elements from one column (or row) to the next; 0 means no padding */
    /* Each is null, or `count` values on the host that replace the one above, member by member. */
    const int32_t *member_rows;
    const int32_t *member_columns;
    const int32_t *member_leading;
    int64_t reserved[8]; /* must be zero */
} anyla_list;

/* A list of one size, as cuBLAS takes them, and one of mixed sizes without padding. In the second,
 * null `columns` give each member one column. The functions are for tables without a C type. */
#define anyla_pointers(table, count, rows, columns, leading, order)                                \
    anyla_list_make(table, ANYLA_ELEMENT(*(table)), count, rows, columns, leading, order)
#define anyla_mixed(table, count, rows, columns, order)                                            \
    anyla_list_mixed(table, ANYLA_ELEMENT(*(table)), count, rows, columns, order)
ANYLA_UNREAD anyla_list anyla_list_make(const void *pointers, int32_t element, int64_t count,
                                        int32_t rows, int32_t columns, int32_t leading,
                                        anyla_order order);
ANYLA_UNREAD anyla_list anyla_list_mixed(const void *pointers, int32_t element, int64_t count,
                                         const int32_t *rows, const int32_t *columns,
                                         anyla_order order);

/* Each does what its namesake above does, to member i of every list; the lists have one count.
 * Pivots and scalar results stay in array views. Scalars are (count). Pivots are (count, w), with w
 * at least the largest min(m, n); a smaller member uses the start of its row, and the rest is left
 * alone. Members of one size run together, and on a GPU the sizes run side by side. */
anyla_status anyla_list_lu_factor(anyla_context *context, const anyla_list *a, const anyla_list *lu,
                                  const anyla_array *pivots, const anyla_array *info,
                                  const anyla_options *options);
anyla_status anyla_list_lu_solve(anyla_context *context, anyla_transpose transpose,
                                 const anyla_list *lu, const anyla_array *pivots,
                                 const anyla_list *b, const anyla_list *x,
                                 const anyla_options *options);
anyla_status anyla_list_solve(anyla_context *context, const anyla_list *a, const anyla_list *b,
                              const anyla_list *x, const anyla_array *info,
                              const anyla_options *options);
anyla_status anyla_list_factor_and_solve(anyla_context *context, const anyla_list *a,
                                         const anyla_list *b, const anyla_list *x,
                                         const anyla_list *lu, const anyla_array *pivots,
                                         const anyla_array *rcond, const anyla_array *info,
                                         const anyla_options *options);
anyla_status anyla_list_inverse(anyla_context *context, const anyla_list *a,
                                const anyla_list *inverse, const anyla_array *info,
                                const anyla_options *options);
anyla_status anyla_list_determinant(anyla_context *context, const anyla_list *a,
                                    const anyla_array *determinant, const anyla_options *options);
anyla_status anyla_list_log_determinant(anyla_context *context, const anyla_list *a,
                                        const anyla_array *sign, const anyla_array *log_magnitude,
                                        const anyla_options *options);
anyla_status anyla_list_reciprocal_condition(anyla_context *context, const anyla_list *a,
                                             const anyla_array *rcond,
                                             const anyla_options *options);
anyla_status anyla_list_cholesky_factor(anyla_context *context, anyla_triangle triangle,
                                        const anyla_list *a, const anyla_list *factor,
                                        const anyla_array *info, const anyla_options *options);
anyla_status anyla_list_cholesky_solve(anyla_context *context, anyla_triangle triangle,
                                       const anyla_list *factor, const anyla_list *b,
                                       const anyla_list *x, const anyla_options *options);

/* ---- Fourier transforms ---------------------------------------------------------------------- */

/* The sign of the exponent: y[k] is the sum over j of x[j] exp(direction * 2 pi i j k / n).
 *
 * Transforms read two more options. n is the product of the lengths that are transformed.
 *
 *   "scaling"   "none" (default), as in FFTW and cuFFT; "backward" or "forward" to divide the
 *               transforms of that direction by n, the first as NumPy and MATLAB do; or "ortho" to
 *               divide both by the square root of n.
 *   "planning"  FFTW's effort, on the CPU: "estimate" (default), "measure" or "patient". The last
 *               two time their candidates, so the rounding may differ from one plan to the next.
 */
typedef enum anyla_direction { ANYLA_FORWARD = -1, ANYLA_BACKWARD = 1 } anyla_direction;

/* Transforms `x` into `y` along `axis_count` distinct axes; the other axes are a batch. Negative
 * axes count from the end. Null `axes` are the last `axis_count`. The arrays have one precision and
 * one shape, except that real transforms halve the last axis listed, from n to n / 2 + 1:
 *
 *   x complex, y complex  `y` may be `x`.
 *   x real, y complex     `y` is the half of the result that determines the rest, or all of it.
 *   x complex, y real     `x` is such a half. Along the halved axis, which is transformed last,
 *                         imaginary parts at the zero and Nyquist frequencies are ignored.
 *
 * `x` is not changed unless `y` starts at the same address, which a real array may do whatever its
 * strides; or unless the option "overwrite_input" is "allow", which can save a transform to real
 * numbers a copy. Only a batch axis may be empty. The context keeps the plans of its latest 8
 * layouts, and a CUDA graph can capture only a call that has its plan already. */
anyla_status anyla_fft(anyla_context *context, anyla_direction direction, const anyla_array *x,
                       const anyla_array *y, int32_t axis_count, const int32_t *axes,
                       const anyla_options *options);

/* The same, prepared once. One thread uses a plan at a time. Creating it touches neither array, and
 * reserves the context's workspace. */
typedef struct anyla_fft_plan anyla_fft_plan;

anyla_status anyla_fft_plan_create(anyla_fft_plan **plan, anyla_context *context,
                                   anyla_direction direction, const anyla_array *x,
                                   const anyla_array *y, int32_t axis_count, const int32_t *axes,
                                   const anyla_options *options);
void anyla_fft_plan_destroy(anyla_fft_plan *plan);

/* The views have the types, shapes and strides that were planned, at any addresses. If they are in
 * other memory, or the context is for another device, the plan first adapts itself. */
anyla_status anyla_fft_execute(anyla_context *context, anyla_fft_plan *plan, const anyla_array *x,
                               const anyla_array *y);

/* ---- Distributed Fourier transforms ---------------------------------------------------------- */

/* One transform of an array that is split into parts: one for each GPU in a context's list, or for
 * each MPI rank (anyla_mpi.h). The forward direction takes the signal to the spectrum, and one plan
 * serves both directions. Plans read "scaling", "planning" and these options:
 *
 *   "order"        "natural" (default), or "permuted" to leave out the spectrum's last exchange. In
 *                  2D and 3D its boxes are then whole along axis 0. In 1D, its place p then holds
 *                  the frequency p / columns + rows * (p % columns), by the plan's facts below.
 *   "grid_rows"    in 3D, our split cuts axis 0 into this many, and axis 1 into parts / grid_rows.
 *                  The number of parts gives slabs, a divisor of it pencils, and 0 (default) lets
 *                  the plan choose.
 *   "transport"    "auto" (default) takes the first that works of: "peer" (GPUs of one process that
 *                  reach each other's memory), "ipc" (the same between the ranks of one host, on
 *                  CPUs too), "nccl", "mpi" (on CPUs, or if MPI is CUDA-aware) and "staged", which
 *                  goes through pinned memory.
 *   "piece_bytes"  if it is set, the data in one step of work and exchange.
 */
typedef struct anyla_dist_fft anyla_dist_fft;

/* The indices from first[i] to first[i] + length[i] - 1 along each axis i, counted from 0. A part
 * may be empty. Entries beyond the array's rank are ignored, and are given as 0 and 1. */
typedef struct anyla_box {
    int64_t first[3];
    int64_t length[3];
} anyla_box;

/* Plans for a signal of `type`, with 1 to 3 axes of any positive lengths. A real one has 2 or 3,
 * and its spectrum has n / 2 + 1 elements along the last. Each list of boxes has one for each part,
 * and tiles its array; or is null for our split, which in natural order gives the spectrum the
 * signal's boxes where it can. The plan runs in `context`, one thread at a time, and owns its
 * workspace. An "auto" context means the current GPU if there is one. */
anyla_status anyla_dist_fft_create(anyla_dist_fft **plan, anyla_context *context, int32_t type,
                                   int32_t rank, const int64_t *shape, const anyla_box *signal,
                                   const anyla_box *spectrum, const anyla_options *options);

/* A plan for any number of parts that needs no device and no workspace, and can only be asked. */
anyla_status anyla_dist_fft_preview(anyla_dist_fft **plan, int32_t parts, int32_t type,
                                    int32_t rank, const int64_t *shape,
                                    const anyla_options *options);

/* Safe after the context is destroyed. Over MPI ranks it is collective, until MPI_Finalize. */
void anyla_dist_fft_destroy(anyla_dist_fft *plan);

/* What any part holds of the signal and of the spectrum. Either result may be null. */
anyla_status anyla_dist_fft_get_boxes(const anyla_dist_fft *plan, int32_t part, anyla_box *signal,
                                      anyla_box *spectrum);

/* Transforms `x` into `y`. Each is a view for each GPU of the list, or one view on an MPI rank, in
 * the shape of that part's box; an empty one may have null data. They may be in any memory, with
 * any strides, but are fastest packed in C's order on the part's device. `x` is unchanged unless
 * `y` overlaps it, which it may in any way. A CUDA graph cannot capture the call. Over MPI ranks it
 * is collective, and returns when the results are there. */
anyla_status anyla_dist_fft_execute(anyla_dist_fft *plan, anyla_direction direction,
                                    const anyla_array *x, const anyla_array *y);

/* Facts about a plan, by name. A string stays valid as long as the plan.
 *
 *   "parts"            integer: the number of GPUs in the list, or of ranks
 *   "rows", "columns"  integer: in 1D, the factors of "order"; otherwise, the grid of our split
 *   "exchanges"        integer: how often a transform sends data between the parts
 *   "exchanged_bytes"  integer: the most that any part sends to others in one forward transform
 *   "workspace_bytes"  integer: held on this rank, or on the fullest GPU; the vendor's included
 *   "method"           string: "local", "four-step", "bluestein", "slabs" or "pencils"
 *   "transport"        string: as the option, or "none" for one part and for a preview
 *   "device"           string: "cpu", or "cuda:N" for this rank or the first part
 */
anyla_status anyla_dist_fft_get_integer(const anyla_dist_fft *plan, const char *key,
                                        int64_t *value);
anyla_status anyla_dist_fft_get_string(const anyla_dist_fft *plan, const char *key,
                                       const char **value);

/* What "scaling" multiplies a transform in this direction by. */
anyla_status anyla_dist_fft_get_scale(const anyla_dist_fft *plan, anyla_direction direction,
                                      double *scale);

/* ---- Matrix Market files --------------------------------------------------------------------- */

/* The contents of a file. Threads may share one. The views of these functions may be in any memory
 * but the device's. A wrong path or a faulty file is ANYLA_ERROR_ARGUMENT, and the message gives
 * the line and the cause. gzip needs zlib at run time, or else gives ANYLA_ERROR_UNAVAILABLE. */
typedef struct anyla_market anyla_market;

/* Reads a whole file or pipe, plain or gzip, in any locale. Each value is rounded once, correctly,
 * to `type`; 0 means c128 for a complex file and f64 for any other. A type that would drop
 * imaginary parts or fractions is refused, and so is a value too large for it. A pattern's values
 * are 1. */
anyla_status anyla_market_read(anyla_market **matrix, const char *path, int32_t type);
/* The same, but it keeps only one of `parts` even runs of rows, the longer first; `part` counts
 * from 0. The result is a general coordinate matrix of those rows alone, numbered from the run's
 * first, and of every column. The whole file is still checked. */
anyla_status anyla_market_read_part(anyla_market **matrix, const char *path, int32_t type,
                                    int32_t part, int32_t parts);
void anyla_market_destroy(anyla_market *matrix);

/* Facts about the file, by name. A string is in lower case, and stays valid.
 *
 *   "rows", "columns"  integer: a vector has one column
 *   "entries"          integer: the number of triplets, with symmetry expanded
 *   "stored_entries"   integer: the number in the file, or in the part that was kept
 *   "first_row"        integer: where that part starts in the file's matrix, from 0
 *   "total_rows"       integer: the rows of the file's matrix
 *   "type"             integer: the anyla_type of the values
 *   "object"           string: "matrix" or "vector"
 *   "format"           string: "coordinate" or "array"
 *   "field"            string: "real", "complex", "integer" or "pattern"
 *   "symmetry"         string: "general", "symmetric", "skew-symmetric" or "hermitian"
 */
anyla_status anyla_market_get_integer(const anyla_market *matrix, const char *key, int64_t *value);
anyla_status anyla_market_get_string(const anyla_market *matrix, const char *key,
                                     const char **value);

/* The entries in the file's order, each followed by its mirror image if it has one. Duplicates and
 * zeros are kept. The views are vectors of length "entries". Indices are i32 or i64, and count from
 * `base`, 0 or 1. `values` has the type that was read, or is null. */
anyla_status anyla_market_get_triplets(const anyla_market *matrix, int32_t base,
                                       const anyla_array *row_indices,
                                       const anyla_array *column_indices,
                                       const anyla_array *values);

/* The whole matrix, with duplicates summed. `a` has the type that was read, and is (rows, columns),
 * or (rows) if there is one column. */
anyla_status anyla_market_get_dense(const anyla_market *matrix, const anyla_array *a);

/* Each writes a file that appears whole or not at all, with digits that read back to the same
 * values, and with gzip if `path` ends in ".gz". The type of the values gives the field. `symmetry`
 * is one of the strings above, or null for "general".
 *
 * `a` is a matrix, or a vector for one column, and must have the symmetry exactly. */
anyla_status anyla_market_write_dense(const char *path, const anyla_array *a, const char *symmetry);

/* Triplets with a symmetry are those of the lower triangle alone. Null `values` give a pattern. */
anyla_status anyla_market_write_triplets(const char *path, int64_t rows, int64_t columns,
                                         int32_t base, const anyla_array *row_indices,
                                         const anyla_array *column_indices,
                                         const anyla_array *values, const char *symmetry);

/* ---- Sparse matrices ------------------------------------------------------------------------- */

typedef enum anyla_format { ANYLA_CSR = 1, ANYLA_CSC = 2, ANYLA_TRIPLETS = 3 } anyla_format;

/* Describes arrays that the caller owns. The layout of this struct is frozen. The views are
 * vectors, each in any memory and with any stride; the first two are each i32 or i64. Entries may
 * come in any order. Duplicates are summed, in the order given, and zeros are kept. */
typedef struct anyla_entries {
    int32_t format;      /* an anyla_format */
    int32_t base;        /* 0 or 1: what offsets and indices count from */
    int64_t rows;        /* up to 2^31 - 1 */
    int64_t columns;     /* likewise */
    anyla_array lines;   /* CSR: rows + 1 offsets; CSC: columns + 1; triplets: each entry's row */
    anyla_array indices; /* each entry's column; for CSC, its row */
    anyla_array values;  /* each entry's value, of a floating type */
    int64_t reserved[5]; /* must be zero */
} anyla_entries;

/* The usual descriptions, in one line, from typed pointers to `count` entries. The function takes
 * views, and for a wrong format or size leaves the complaint to the call that gets its result. */
#define anyla_csr(rows, columns, count, offsets, column_indices, values, base)                     \
    anyla_entries_make(ANYLA_CSR, rows, columns, anyla_vector(offsets, (int64_t)(rows) + 1),       \
                       anyla_vector(column_indices, count), anyla_vector(values, count), base)
#define anyla_csc(rows, columns, count, offsets, row_indices, values, base)                        \
    anyla_entries_make(ANYLA_CSC, rows, columns, anyla_vector(offsets, (int64_t)(columns) + 1),    \
                       anyla_vector(row_indices, count), anyla_vector(values, count), base)
#define anyla_triplets(rows, columns, count, row_indices, column_indices, values, base)            \
    anyla_entries_make(ANYLA_TRIPLETS, rows, columns, anyla_vector(row_indices, count),            \
                       anyla_vector(column_indices, count), anyla_vector(values, count), base)
anyla_entries anyla_entries_make(anyla_format format, int64_t rows, int64_t columns,
                                 anyla_array lines, anyla_array indices, anyla_array values,
                                 int32_t base);

/* A copy of the entries, in the form that its device multiplies fastest. It belongs to no context
 * or stream, and threads may share it, except while it gets new values.
 *
 * It lives on its context's device. "auto" follows device arrays, and takes host arrays to a GPU
 * where it expects a solve to be faster there, start-up included. Later calls run where the matrix
 * lives: their context is "auto" or names that device, and their vectors are copied there and back
 * if need be. Only another GPU's memory is refused.
 *
 * With a list of GPUs, a square matrix from host arrays is spread: each GPU gets a run of rows, and
 * they are joined by the option "transport". anyla_mpi.h spreads one over ranks. One thread uses a
 * spread matrix at a time, its calls return when their results are there, and a built-in
 * preconditioner is that of each part's own diagonal block. Over a list, vectors are whole, on the
 * host or the first GPU; a monitor gets no iterate, and a preconditioner callback is refused. */
typedef struct anyla_sparse anyla_sparse;

/* Checks every offset and index before it is followed, and names the first wrong one. It returns
 * when the matrix is ready for any stream, and the arrays are then free. CSR whose columns rise
 * within each row is the quickest. */
anyla_status anyla_sparse_create(anyla_sparse **matrix, anyla_context *context,
                                 const anyla_entries *entries, const anyla_options *options);
/* The same from a file's entries, of the floating type that they were read as. */
anyla_status anyla_sparse_from_market(anyla_sparse **matrix, anyla_context *context,
                                      const anyla_market *file, const anyla_options *options);
/* Waits for the products that are queued. Safe after a reset of the device. */
void anyla_sparse_destroy(anyla_sparse *matrix);

/* New values for the same pattern, with no new analysis: as many as at first, in the same order.
 * They follow the work on the context's stream, so products on other streams must have ended. It
 * returns when the matrix is ready for any stream. */
anyla_status anyla_sparse_set_values(anyla_context *context, anyla_sparse *matrix,
                                     const anyla_array *values, const anyla_options *options);

/* Facts about a matrix, by name. A string lasts as long as the matrix.
 *
 *   "rows", "columns"  integer
 *   "entries"          integer: those stored, once duplicates are summed
 *   "values"           integer: those given, which anyla_sparse_set_values takes
 *   "type"             integer: the anyla_type of the values
 *   "bytes"            integer: memory held on its device, the map included
 *   "map_bytes"        integer: the part of that which says where new values go; 0 for sorted CSR
 *   "product_bytes"    integer: what one product reads of it
 *   "device"           string: "cpu", "cuda:N" or a list of GPUs
 *   "parts"            integer: the GPUs or ranks that it is spread over, or 1
 *   "first_row"        integer: where this rank's rows start in the whole, from 0
 *   "total_entries"    integer: the "entries" of all ranks
 *   "exchanged_bytes"  integer: the most that any part sends to others in one product
 *   "transport"        string: as the option, or "none" for one part
 *
 * On an MPI rank, "rows", "entries", "values" and the three sizes are this rank's own. Over a list
 * they are sums.
 */
anyla_status anyla_sparse_get_integer(const anyla_sparse *matrix, const char *key, int64_t *value);
anyla_status anyla_sparse_get_string(const anyla_sparse *matrix, const char *key,
                                     const char **value);

/* y = alpha A x + beta y. A null `alpha` is 1, and a null `beta` 0. A NaN in x reaches only the
 * rows that store an entry in its column.
 *
 *   x  (columns), or (columns, k), of the matrix's type
 *   y  (rows), or (rows, k), in and out, not overlapping x */
anyla_status anyla_sparse_multiply(anyla_context *context, const anyla_array *alpha,
                                   const anyla_sparse *a, const anyla_array *x,
                                   const anyla_array *beta, const anyla_array *y,
                                   const anyla_options *options);

/* ---- Sparse solves --------------------------------------------------------------------------- */

/* Why a solve ended. It has converged when the true |b - A x| <= max(rtol |b|, atol), in the
 * Euclidean norm. Any other reason is not an error: the status is ANYLA_OK, and x is finite, the
 * best iterate whose true residual was checked. Solves take these options:
 *
 *   "method"            "auto" (default), "cg", "bicgstab" or "gmres"
 *   "preconditioner"    "auto" (default), "none", "jacobi", "block-jacobi", "ilu0" or "amg", which
 *                       is multigrid, for real definite matrices. What is left to "auto" is chosen
 *                       from the matrix, and replaced by a sturdier choice if it fails or is slow.
 *                       A named one that the matrix does not have, as with a zero on the diagonal,
 *                       is ANYLA_ERROR_ARGUMENT, and the message gives the row.
 *   "rtol", "atol"      real: 1e-8 in double precision and 1e-5 in single; and 0
 *   "max_iterations"    10,000. For GMRES it counts steps, not cycles. Each pair that "auto" tries
 *                       starts from the guess, and has the whole limit.
 *   "restart"           the steps in a cycle of GMRES (30)
 *   "block_size"        the rows in a block of block Jacobi (8)
 *   "node_size"         the consecutive unknowns that multigrid keeps together (1), such as the 3
 *                       displacements of a point
 *   "side"              "right" (default) or "left": where GMRES applies the preconditioner
 *   "history"           1 to keep the residual norm of each iteration; 0 by default
 *   "half_steps"        1 to have BiCGSTAB keep it for each half iteration; 0 by default
 *   "monitor_interval"  iterations between calls of a monitor (1); each call makes a GPU wait. With
 *                       0 it is called only when the solve waits anyway, many times a second.
 *   "symmetry_check"    0 to have CG and "auto" take the matrix to be symmetric; 1 by default
 */
typedef enum anyla_reason {
    ANYLA_CONVERGED = 1,
    ANYLA_ITERATION_LIMIT = 2,
    ANYLA_STAGNATED = 3,     /* at the accuracy that this precision, or this method, allows */
    ANYLA_BREAKDOWN = 4,     /* the method met a division by zero */
    ANYLA_NOT_SYMMETRIC = 5, /* CG needs a symmetric, or Hermitian, matrix */
    ANYLA_NOT_DEFINITE = 6,  /* and a definite one, with a preconditioner of the same kind */
    ANYLA_NOT_FINITE = 7,    /* a NaN or an infinity in A, b or the guess, or from a callback */
    ANYLA_STOPPED = 8        /* by the monitor */
} anyla_reason;

/* A short name such as "converged", and a sentence on what happened and what to do. Never null. */
const char *anyla_reason_name(anyla_reason reason);
const char *anyla_reason_advice(anyla_reason reason);

/* How a solve went, for each right-hand side, by its `column` from 0. Strings and the history last
 * as long as the report.
 *
 *   "columns"              integer: the number of right-hand sides, whatever `column` is
 *   "reason"               integer: an anyla_reason; string: its name
 *   "iterations"           integer: those of the method and preconditioner that gave x
 *   "total_iterations"     integer: those of every pair that was tried
 *   "residual"             real: the true |b - A x|
 *   "relative_residual"    real: that over |b|
 *   "method"               string: the one that gave x
 *   "preconditioner"       string: likewise, or "callback"
 *   "tried"                string: each pair that was tried, and how it ended
 *   "levels"               integer: those of multigrid; this and the next two are 0 without it
 *   "operator_complexity"  real: the entries of the matrices of all levels, over those of A
 *   "multigrid_bytes"      integer: the most memory that the hierarchy and its set-up have held
 */
typedef struct anyla_report anyla_report;

anyla_status anyla_report_get_integer(const anyla_report *report, int64_t column, const char *key,
                                      int64_t *value);
anyla_status anyla_report_get_real(const anyla_report *report, int64_t column, const char *key,
                                   double *value);
anyla_status anyla_report_get_string(const anyla_report *report, int64_t column, const char *key,
                                     const char **value);
/* The method's own residual norms, from that of the guess on. It needs the option "history". */
anyla_status anyla_report_get_history(const anyla_report *report, int64_t column,
                                      const double **norms, int64_t *count);
void anyla_report_destroy(anyla_report *report);

/* Solves A X = B for a square A, and returns when X is there. "auto" follows b and x to a GPU, as
 * it does the entries.
 *
 *   b       (n), or (n, k), of the type of the values
 *   guess   null for zero, or of b's shape; it may be `x`
 *   x       out, of b's shape; it may be `b`
 *   reason  out: ANYLA_CONVERGED, or the reason of the first right-hand side that has not
 *   report  null, or out: a new report, for anyla_report_destroy; null on failure */
anyla_status anyla_sparse_solve(anyla_context *context, const anyla_entries *a,
                                const anyla_array *b, const anyla_array *guess,
                                const anyla_array *x, anyla_reason *reason, anyla_report **report,
                                const anyla_options *options);

/* Keeps a preconditioner and a method's vectors from one solve to the next, so that repeating a
 * solve allocates nothing. It belongs to no context. One thread uses it at a time. */
typedef struct anyla_solver anyla_solver;

/* Writes y = A x, or for a preconditioner y = inv(M) x. The views are contiguous vectors on the
 * solver's device. On a GPU it queues its work on `stream`, a cudaStream_t, and need not wait. It
 * may call anyla, on the solve's context too. Any result but 0 fails the solve with
 * ANYLA_ERROR_CALLBACK, and leaves the unfinished columns of x as they were. */
typedef int32_t anyla_operator(void *user, const anyla_array *x, const anyla_array *y,
                               void *stream);

/* Is told the method's own residual norm, for right-hand side `column`. `x` is the iterate, as an
 * operator would get it, or null where the method has not formed one. Iterations count from 1, for
 * each pair that "auto" tries. Any result but 0 stops the solve, the later columns included. */
typedef int32_t anyla_monitor(void *user, int64_t column, int64_t iteration, double residual,
                              const anyla_array *x, void *stream);

/* A solver lives with its matrix, which must outlast its solves, and it notices new values. The
 * options are the defaults of its solves. */
anyla_status anyla_solver_create(anyla_solver **solver, anyla_context *context,
                                 const anyla_sparse *a, const anyla_options *options);
/* The same for an n x n operator of a floating type. It lives on the context's device; under
 * "auto", where the arrays of its first solve are. */
anyla_status anyla_solver_from_operator(anyla_solver **solver, anyla_context *context, int32_t type,
                                        int64_t n, anyla_operator *apply, void *user,
                                        const anyla_options *options);
void anyla_solver_destroy(anyla_solver *solver);

/* A preconditioner takes the place of the option's. A null function removes either. */
anyla_status anyla_solver_set_preconditioner(anyla_solver *solver, anyla_operator *apply,
                                             void *user);
anyla_status anyla_solver_set_monitor(anyla_solver *solver, anyla_monitor *monitor, void *user);

/* Tells multigrid of vectors that A takes nearly to zero, such as the rigid motions in elasticity.
 * They are (n) or (n, k), for k up to 16, of the matrix's type, and finite. The solver keeps a
 * copy. Null restores the default, which is a constant for each of the unknowns of a node. */
anyla_status anyla_solver_set_near_null_space(anyla_context *context, anyla_solver *solver,
                                              const anyla_array *vectors,
                                              const anyla_options *options);

/* As anyla_sparse_solve. */
anyla_status anyla_solver_solve(anyla_context *context, anyla_solver *solver, const anyla_array *b,
                                const anyla_array *guess, const anyla_array *x,
                                anyla_reason *reason, const anyla_options *options);

/* The report of its latest solve, which the solver owns, and which lasts until the next. */
const anyla_report *anyla_solver_report(const anyla_solver *solver);

#ifdef __cplusplus
} /* extern "C" */
#endif

/* ---- The element code of a typed pointer, for the view macros -------------------------------- */

#ifdef __cplusplus
constexpr int32_t anyla_element_of(float *)
{
    return ANYLA_F32;
}
constexpr int32_t anyla_element_of(double *)
{
    return ANYLA_F64;
}
constexpr int32_t anyla_element_of(std::complex<float> *)
{
    return ANYLA_C64;
}
constexpr int32_t anyla_element_of(std::complex<double> *)
{
    return ANYLA_C128;
}
constexpr int32_t anyla_element_of(int32_t *)
{
    return ANYLA_I32;
}
constexpr int32_t anyla_element_of(int64_t *)
{
    return ANYLA_I64;
}
template <class T> constexpr int32_t anyla_element_of(const T *)
{
    return anyla_element_of(static_cast<T *>(nullptr)) + ANYLA_ELEMENT_CONST;
}
#define ANYLA_ELEMENT(data) anyla_element_of(static_cast<decltype(+(data))>(nullptr))

/* Lasts, like any temporary, until the end of the statement that it is made in. */
struct anyla_constant {
    explicit anyla_constant(std::complex<double> value) : number(value), view() {}
    operator const anyla_array *() &&
    {
        view = anyla_array_make(&number, ANYLA_C128 + ANYLA_ELEMENT_CONST, 0, nullptr, nullptr);
        return &view;
    }

  private:
    std::complex<double> number;
    anyla_array view;
};
#else
/* clang-format off */
#define ANYLA_ELEMENT(data) _Generic((data),                                                       \
    float *: ANYLA_F32,            const float *: ANYLA_F32 + ANYLA_ELEMENT_CONST,                 \
    double *: ANYLA_F64,           const double *: ANYLA_F64 + ANYLA_ELEMENT_CONST,                \
    float _Complex *: ANYLA_C64,   const float _Complex *: ANYLA_C64 + ANYLA_ELEMENT_CONST,        \
    double _Complex *: ANYLA_C128, const double _Complex *: ANYLA_C128 + ANYLA_ELEMENT_CONST,      \
    int32_t *: ANYLA_I32,          const int32_t *: ANYLA_I32 + ANYLA_ELEMENT_CONST,               \
    int64_t *: ANYLA_I64,          const int64_t *: ANYLA_I64 + ANYLA_ELEMENT_CONST)
/* clang-format on */
#endif

#endif
