/* anyla convert: between a Matrix Market file and a dense .npy file, through the library. */
#include "commands.h"

#include "npy.h"
#include "output.h"
#include "progress.h"
#include "report.h"

#include <string.h>
#include <strings.h>

typedef enum file_kind { KIND_UNKNOWN, KIND_NPY, KIND_MARKET } file_kind;

static file_kind kind_of(const char *path)
{
    static const char *const endings[] = {".npy", ".mtx", ".mm", ".mtx.gz", ".mm.gz"};
    size_t length = strlen(path);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (length >= strlen(endings[i]) &&
            strcasecmp(path + length - strlen(endings[i]), endings[i]) == 0)
            return i == 0 ? KIND_NPY : KIND_MARKET;
    return KIND_UNKNOWN;
}

static exit_status expand(const anyla_market *matrix, anyla_array *array)
{
    int64_t shape[2];
    int64_t type;
    const char *object;
    TRY(library_call(anyla_market_get_integer(matrix, "rows", &shape[0])));
    TRY(library_call(anyla_market_get_integer(matrix, "columns", &shape[1])));
    TRY(library_call(anyla_market_get_integer(matrix, "type", &type)));
    TRY(library_call(anyla_market_get_string(matrix, "object", &object)));
    TRY(array_create(array, (int32_t)type, strcmp(object, "vector") == 0 ? 1 : 2, shape));
    return library_call(anyla_market_get_dense(matrix, array));
}

static exit_status to_npy(const arguments *given, anyla_array *array)
{
    const char *path = given->inputs[0];
    anyla_market *matrix;
    TRY(outputs_add(given, ""));
    progress_phase("reading", path);
    TRY(library_call(
        anyla_market_read(&matrix, strcmp(path, "-") == 0 ? "/dev/stdin" : path, given->type)));
    exit_status status = expand(matrix, array);
    anyla_market_destroy(matrix);
    TRY(status);
    return outputs_commit((const anyla_array *[]){array});
}

static exit_status to_market(const arguments *given, anyla_array *array)
{
    const char *path;
    TRY(outputs_add_text(given, &path));
    TRY(npy_load(given->inputs[0], given->type, array));
    if (array->rank != 1 && array->rank != 2)
        return fail(STATUS_USAGE,
                    "%s has the shape %s, but a Matrix Market file holds one matrix or vector",
                    given->inputs[0], shape_format(array->rank, array->shape).text);
    progress_phase("writing", given->output);
    return library_call(anyla_market_write_dense(path, array, NULL));
}

exit_status command_convert(const arguments *given)
{
    file_kind from = kind_of(given->inputs[0]);
    file_kind to = kind_of(given->output);
    if (from == to && from != KIND_UNKNOWN)
        return fail(STATUS_USAGE, "convert goes between .mtx and .npy, but %s and %s are both %s",
                    given->inputs[0], given->output, from == KIND_NPY ? ".npy" : "Matrix Market");
    anyla_array array = {0};
    progress_start();
    exit_status status =
        from == KIND_NPY || to == KIND_MARKET ? to_market(given, &array) : to_npy(given, &array);
    if (status == STATUS_DONE) {
        report_line("converted an array of shape %s (%s)",
                    shape_format(array.rank, array.shape).text, anyla_type_name(array.type));
        report_string("dtype", anyla_type_name(array.type));
        report_integers("shape", array.rank, array.shape);
        report_boolean("finite", array_is_finite(&array));
        outputs_report();
    }
    outputs_close();
    array_destroy(&array);
    return status;
}
