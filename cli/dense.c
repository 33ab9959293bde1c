/* anyla lu, solve, inv and gemm. Each computes in place where it can, so it needs little more
 * memory than its files, and a result has the order, C's or Fortran's, of the input that it
 * replaces. */
#include "commands.h"

#include "npy.h"
#include "output.h"
#include "progress.h"
#include "report.h"
#include "shapes.h"
#include "singular.h"

#include <inttypes.h>
#include <string.h>

/* All that one command owns. */
typedef struct dense_run {
    const arguments *given;
    anyla_context *context;
    anyla_array a;
    anyla_array b;
    anyla_array x; /* the product, or a solution that cannot replace B */
    anyla_array pivots;
    anyla_array info;
    double started; /* when the library was called */
} dense_run;

static exit_status load(const arguments *given, int input, anyla_array *array)
{
    return npy_load(given->inputs[input], given->type, array);
}

static void start_clock(dense_run *run, const char *verb)
{
    progress_phase(verb, run->given->inputs[0]);
    run->started = clock_seconds();
}

static exit_status begin_factoring(dense_run *run, const char *verb)
{
    TRY(array_create(&run->info, ANYLA_I32, run->a.rank - 2, run->a.shape));
    start_clock(run, verb);
    return STATUS_DONE;
}

/* Writes the results, the first of which is the floating one, and reports on the run. `if_singular`
 * is null where no matrix can be. */
static exit_status deliver(const dense_run *run, const anyla_array *const *results,
                           const char *verb, const char *detail, const char *if_singular)
{
    double seconds = clock_seconds() - run->started;
    const char *device;
    TRY(library_call(anyla_context_get_string(run->context, "device", &device)));
    bool finite = array_is_finite(results[0]);
    TRY(outputs_commit(results));

    const anyla_array *a = &run->a;
    int64_t members = shape_bytes(a->rank - 2, a->shape, 1);
    report_line("%s %" PRId64 " %s of %" PRId64 " x %" PRId64 " (%s)%s on %s in %.3f ms", verb,
                members, members == 1 ? "matrix" : "matrices", a->shape[a->rank - 2],
                a->shape[a->rank - 1], anyla_type_name(a->type), detail, device, 1e3 * seconds);
    report_string("device", device);
    report_string("dtype", anyla_type_name(a->type));
    report_integer("batch", members);
    report_integers("shape", results[0]->rank, results[0]->shape);
    report_number("seconds", seconds);
    report_boolean("finite", finite);
    outputs_report();
    if (if_singular)
        TRY(singular_report(&run->info, if_singular));
    if (!finite)
        report_note("the result holds NaN or infinity: either an input does, or it overflowed");
    return STATUS_DONE;
}

static exit_status factor(dense_run *run)
{
    anyla_array *a = &run->a;
    const char *prefix = run->given->output;
    if (strcmp(prefix, "-") == 0 || prefix[strlen(prefix) - 1] == '/')
        return fail(STATUS_USAGE,
                    "lu writes three files, so -o must be the start of their names, not '%s'",
                    prefix);
    TRY(outputs_add(run->given, ".lu.npy"));
    TRY(outputs_add(run->given, ".piv.npy"));
    TRY(outputs_add(run->given, ".info.npy"));
    TRY(load(run->given, 0, a));
    TRY(shapes_check_matrices(a, run->given->inputs[0]));

    int64_t shape[ANYLA_MAX_RANK];
    memcpy(shape, a->shape, sizeof shape);
    if (shape[a->rank - 1] < shape[a->rank - 2])
        shape[a->rank - 2] = shape[a->rank - 1];
    TRY(array_create(&run->pivots, ANYLA_I32, a->rank - 1, shape));
    TRY(begin_factoring(run, "factoring"));
    TRY(library_call(anyla_lu_factor(run->context, a, a, &run->pivots, &run->info, NULL)));
    const anyla_array *results[] = {a, &run->pivots, &run->info};
    return deliver(run, results, "factored", "", "the factors are complete, with a zero in U");
}

static exit_status invert(dense_run *run)
{
    TRY(outputs_add(run->given, ""));
    TRY(load(run->given, 0, &run->a));
    TRY(shapes_check_square(&run->a, run->given->inputs[0]));
    TRY(begin_factoring(run, "inverting"));
    TRY(library_call(anyla_inverse(run->context, &run->a, &run->a, &run->info, NULL)));
    const anyla_array *results[] = {&run->a};
    return deliver(run, results, "inverted", "", "the inverse is NaN there");
}

/* Names the --dtype that loses nothing of either input. */
static exit_status refuse_types(const dense_run *run)
{
    int32_t a = run->a.type;
    int32_t b = run->b.type;
    bool single = type_is_single(a) && type_is_single(b);
    int32_t common = single ? ANYLA_C64 : ANYLA_C128;
    if (!type_is_complex(a) && !type_is_complex(b))
        common = ANYLA_F64;
    return fail(STATUS_USAGE,
                "the types differ: %s is read as %s and %s as %s; add --dtype %s to convert both",
                run->given->inputs[0], anyla_type_name(a), run->given->inputs[1],
                anyla_type_name(b), anyla_type_name(common));
}

/* The library's right-hand sides are always matrices: a vector is one of a single column. */
static anyla_array as_matrices(anyla_array array, bool vectors)
{
    if (vectors) {
        array.shape[array.rank] = 1;
        array.strides[array.rank] = 1;
        array.rank++;
    }
    return array;
}

static exit_status solve(dense_run *run)
{
    result_shape shapes;
    TRY(outputs_add(run->given, ""));
    TRY(load(run->given, 0, &run->a));
    TRY(load(run->given, 1, &run->b));
    TRY(shapes_of_solve(&run->a, &run->b, run->given->inputs, &shapes));
    if (run->a.type != run->b.type)
        return refuse_types(run);

    const anyla_array *result = &run->b;
    if (shapes.rank != run->b.rank ||
        memcmp(shapes.shape, run->b.shape, (size_t)shapes.rank * sizeof *shapes.shape) != 0) {
        TRY(array_create(&run->x, run->a.type, shapes.rank, shapes.shape));
        result = &run->x;
    }
    anyla_array b = as_matrices(run->b, shapes.vectors);
    anyla_array x = as_matrices(*result, shapes.vectors);
    TRY(begin_factoring(run, "solving with"));
    TRY(library_call(anyla_solve(run->context, &run->a, &b, &x, &run->info, NULL)));

    char detail[sizeof(shape_text) + 64];
    snprintf(detail, sizeof detail, " for %s of shape %s", shapes.vectors ? "vectors" : "matrices",
             shape_format(run->b.rank, run->b.shape).text);
    exit_status status = deliver(run, &result, "solved", detail, "the solution is NaN there");
    report_string("b_read_as", shapes.vectors ? "vectors" : "matrices");
    if (shapes.ambiguous && status <= STATUS_NUMERICAL)
        report_note("%s was read as vectors, one for each matrix, since it has one axis fewer than "
                    "%s; give it a leading axis of length 1 to have it read as matrices",
                    run->given->inputs[1], run->given->inputs[0]);
    return status;
}

static exit_status multiply(dense_run *run)
{
    result_shape shape;
    TRY(outputs_add(run->given, ""));
    TRY(load(run->given, 0, &run->a));
    TRY(load(run->given, 1, &run->b));
    TRY(shapes_of_product(&run->a, &run->b, run->given->inputs, &shape));
    if (run->a.type != run->b.type)
        return refuse_types(run);

    TRY(array_create(&run->x, run->a.type, shape.rank, shape.shape));
    anyla_array b = as_matrices(run->b, shape.vectors);
    anyla_array c = as_matrices(run->x, shape.vectors);
    start_clock(run, "multiplying");
    TRY(library_call(anyla_gemm(run->context, NULL, &run->a, &b, NULL, &c, NULL)));

    char detail[sizeof(shape_text) + 64];
    snprintf(detail, sizeof detail, " by an array of shape %s",
             shape_format(run->b.rank, run->b.shape).text);
    const anyla_array *results[] = {&run->x};
    return deliver(run, results, "multiplied", detail, NULL);
}

static exit_status run_dense(const arguments *given, exit_status (*command)(dense_run *))
{
    dense_run run = {.given = given};
    progress_start();
    TRY(library_call(anyla_context_create(&run.context, given->device, NULL)));
    exit_status status = command(&run);
    outputs_close();
    array_destroy(&run.a);
    array_destroy(&run.b);
    array_destroy(&run.x);
    array_destroy(&run.pivots);
    array_destroy(&run.info);
    anyla_context_destroy(run.context);
    return status;
}

exit_status command_lu(const arguments *given)
{
    return run_dense(given, factor);
}

exit_status command_solve(const arguments *given)
{
    return run_dense(given, solve);
}

exit_status command_inv(const arguments *given)
{
    return run_dense(given, invert);
}

exit_status command_gemm(const arguments *given)
{
    return run_dense(given, multiply);
}
