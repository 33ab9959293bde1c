/* Writing a Matrix Market file. Every check comes before the file is opened. */
#include "core/error.h"
#include "market/decimal.h"
#include "market/element.h"
#include "market/host_view.h"
#include "market/market.h"
#include "market/sink.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

_Static_assert(4 * (DECIMAL_MAX_BYTES + 1) <= SINK_LINE_BYTES, "an entry fits a line");

/* Sets the field and symmetry of a header that has its sizes. `values` is null for a pattern. */
static anyla_status describe(market_header *header, const anyla_array *values, const char *symmetry)
{
    header->field = FIELD_PATTERN;
    if (values && !type_is_floating(values->type))
        header->field = FIELD_INTEGER;
    else if (values)
        header->field = type_is_complex(values->type) ? FIELD_COMPLEX : FIELD_REAL;

    int choice = SYMMETRY_GENERAL;
    while (symmetry && symmetry_names[choice] && strcmp(symmetry, symmetry_names[choice]) != 0)
        choice++;
    if (!symmetry_names[choice])
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'symmetry' is \"%.100s\", but must be \"general\", \"symmetric\", "
                    "\"skew-symmetric\" or \"hermitian\"",
                    symmetry);
    if (choice != SYMMETRY_GENERAL && header->rows != header->columns)
        return fail(ANYLA_ERROR_ARGUMENT, "a %s matrix must be square, not %" PRId64 " x %" PRId64,
                    symmetry_names[choice], header->rows, header->columns);
    if (choice == SYMMETRY_SKEW && !values)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'values' is null, but a pattern cannot be skew-symmetric");
    /* The format calls only complex matrices Hermitian. */
    bool real_hermitian = choice == SYMMETRY_HERMITIAN && header->field != FIELD_COMPLEX;
    header->symmetry = real_hermitian ? SYMMETRY_SYMMETRIC : choice;
    return decimal_prepare();
}

static anyla_status write_header(text_sink *sink, const market_header *header)
{
    char *at = sink->at;
    at += snprintf(at, SINK_LINE_BYTES, "%%%%MatrixMarket matrix %s %s %s\n%" PRId64 " %" PRId64,
                   format_names[header->format], field_names[header->field],
                   symmetry_names[header->symmetry], header->rows, header->columns);
    if (header->format == FORMAT_COORDINATE) {
        *at++ = ' ';
        at = decimal_write_integer(at, header->entries);
    }
    return sink_end_line(sink, at);
}

static element value_at(const anyla_array *view, int64_t offset)
{
    element value = element_load(view->data, view->type, offset);
    return view->flags & ANYLA_CONJUGATE ? element_mirror(value, view->type, SYMMETRY_HERMITIAN)
                                         : value;
}

static char *write_value(char *at, element value, int32_t type)
{
    if (!type_is_floating(type))
        return decimal_write_integer(at, integer_load(&value, type, 0));
    bool single = real_type(type) == ANYLA_F32;
    at = decimal_write(at, single, element_part(value, type, 0));
    if (!type_is_complex(type))
        return at;
    *at++ = ' ';
    return decimal_write(at, single, element_part(value, type, 1));
}

/* ---- Dense arrays ---------------------------------------------------------------------------- */

static element dense_at(const anyla_array *a, int64_t row, int64_t column)
{
    return value_at(a, row * a->strides[0] + column * a->strides[1]);
}

/* Whether `upper` would be read back from `lower`. */
static bool is_mirror(element lower, element upper, int32_t type, market_symmetry symmetry)
{
    if (symmetry == SYMMETRY_SKEW && element_is_least_integer(lower, type))
        return false;
    element mirror = element_mirror(lower, type, symmetry);
    if (!type_is_floating(type))
        return integer_load(&mirror, type, 0) == integer_load(&upper, type, 0);
    for (int part = 0; part < 2; part++) {
        double first = element_part(mirror, type, part);
        double second = element_part(upper, type, part);
        if (first != second && !(isnan(first) && isnan(second)))
            return false;
    }
    return true;
}

static anyla_status check_dense_symmetry(const anyla_array *a, market_symmetry symmetry)
{
    for (int64_t column = 0; symmetry != SYMMETRY_GENERAL && column < a->shape[1]; column++) {
        for (int64_t row = column; row < a->shape[0]; row++) {
            element lower = dense_at(a, row, column);
            if (row == column ? !element_fits_diagonal(lower, a->type, symmetry)
                              : !is_mirror(lower, dense_at(a, column, row), a->type, symmetry))
                return fail(ANYLA_ERROR_ARGUMENT,
                            "'a' is not exactly %s at (%" PRId64 ", %" PRId64 "), counting from 0; "
                            "write it as \"general\"",
                            symmetry_names[symmetry], row, column);
        }
    }
    return ANYLA_OK;
}

static anyla_status write_dense(text_sink *sink, const char *path, const market_header *header,
                                const anyla_array *a)
{
    TRY(sink_open(sink, path));
    TRY(write_header(sink, header));
    for (int64_t column = 0; header->rows > 0 && column < header->columns; column++)
        for (int64_t row = array_first_row(header, column); row < header->rows; row++)
            TRY(sink_end_line(sink, write_value(sink->at, dense_at(a, row, column), a->type)));
    return ANYLA_OK;
}

anyla_status anyla_market_write_dense(const char *path, const anyla_array *a, const char *symmetry)
{
    error_enter(__func__);
    anyla_array dense;
    TRY(host_matrix_check(a, false, &dense));
    market_header header = {
        .format = FORMAT_ARRAY, .rows = dense.shape[0], .columns = dense.shape[1]};
    TRY(describe(&header, &dense, symmetry));
    header_count_array(&header);
    TRY(check_dense_symmetry(&dense, header.symmetry));
    text_sink sink;
    return sink_close(&sink, write_dense(&sink, path, &header, &dense));
}

/* ---- Triplets -------------------------------------------------------------------------------- */

static int64_t index_at(const triplet_views *triplets, int axis, int64_t entry)
{
    const anyla_array *view = triplets->indices[axis];
    return integer_load(view->data, view->type, entry * view->strides[0]);
}

static anyla_status check_triplet(const market_header *header, const triplet_views *triplets,
                                  int64_t entry)
{
    int64_t place[2];
    for (int axis = 0; axis < 2; axis++) {
        int64_t last = (axis ? header->columns : header->rows) - 1 + triplets->base;
        place[axis] = index_at(triplets, axis, entry);
        if (place[axis] < triplets->base || place[axis] > last)
            return fail(ANYLA_ERROR_ARGUMENT,
                        "%s[%" PRId64 "] is %" PRId64 ", outside %d to %" PRId64 "; check 'base' "
                        "and the sizes",
                        triplet_names[axis], entry, place[axis], triplets->base, last);
    }
    const anyla_array *values = triplets->values;
    const char *symmetry = symmetry_names[header->symmetry];
    if (header->symmetry != SYMMETRY_GENERAL && place[0] < place[1])
        return fail(ANYLA_ERROR_ARGUMENT,
                    "triplet %" PRId64 " is above the diagonal; give only the lower triangle of a "
                    "%s matrix, or write it as \"general\"",
                    entry, symmetry);
    if (values && place[0] == place[1] &&
        !element_fits_diagonal(value_at(values, entry * values->strides[0]), values->type,
                               header->symmetry))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "values[%" PRId64 "] is on the diagonal, which in a %s matrix must be %s",
                    entry, symmetry, diagonal_rule(header->symmetry));
    return ANYLA_OK;
}

static anyla_status write_triplets(text_sink *sink, const char *path, const market_header *header,
                                   const triplet_views *triplets)
{
    const anyla_array *values = triplets->values;
    TRY(sink_open(sink, path));
    TRY(write_header(sink, header));
    for (int64_t entry = 0; entry < header->entries; entry++) {
        char *at = sink->at;
        for (int axis = 0; axis < 2; axis++) {
            at = decimal_write_integer(at, index_at(triplets, axis, entry) - triplets->base + 1);
            *at++ = ' ';
        }
        at = values ? write_value(at, value_at(values, entry * values->strides[0]), values->type)
                    : at - 1;
        TRY(sink_end_line(sink, at));
    }
    return ANYLA_OK;
}

anyla_status anyla_market_write_triplets(const char *path, int64_t rows, int64_t columns,
                                         int32_t base, const anyla_array *row_indices,
                                         const anyla_array *column_indices,
                                         const anyla_array *values, const char *symmetry)
{
    error_enter(__func__);
    if (rows < 0 || columns < 0 || rows > VIEW_MAX_BYTES || columns > VIEW_MAX_BYTES)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'rows' and 'columns' are %" PRId64 " and %" PRId64 ", but must be 0 to 2^56",
                    rows, columns);
    triplet_views triplets = {base, {row_indices, column_indices}, values};
    TRY(host_triplets_check(&triplets, false));
    market_header header = {.format = FORMAT_COORDINATE,
                            .rows = rows,
                            .columns = columns,
                            .entries = row_indices->shape[0]};
    TRY(describe(&header, values, symmetry));
    for (int64_t entry = 0; entry < header.entries; entry++)
        TRY(check_triplet(&header, &triplets, entry));
    text_sink sink;
    return sink_close(&sink, write_triplets(&sink, path, &header, &triplets));
}
