#include "singular.h"

#include "report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NAMED_IN_SENTENCE = 8, NAMES_BYTES = NAMED_IN_SENTENCE * (sizeof(shape_text) + 4) };

static void member_index(const anyla_array *info, int64_t member, int64_t *index)
{
    for (int axis = info->rank - 1; axis >= 0; axis--) {
        index[axis] = member % info->shape[axis];
        member /= info->shape[axis];
    }
}

/* Adds "A[2, 5]" to a list of names. */
static void name_member(char names[NAMES_BYTES], int rank, const int64_t *index)
{
    shape_text tuple = shape_format(rank, index);
    int inside = (int)strlen(tuple.text) - (rank == 1 ? 3 : 2);
    size_t used = strlen(names);
    snprintf(names + used, NAMES_BYTES - used, "%sA[%.*s]", used ? ", " : "", inside,
             tuple.text + 1);
}

exit_status singular_report(const anyla_array *info, const char *consequence)
{
    const int32_t *values = info->data;
    int64_t members = shape_bytes(info->rank, info->shape, 1);
    int64_t count = 0;
    char names[NAMES_BYTES] = "";
    report_open("singular_members", '[');
    for (int64_t member = 0; member < members; member++) {
        if (values[member] == 0)
            continue;
        int64_t index[ANYLA_MAX_RANK];
        member_index(info, member, index);
        report_integers(NULL, info->rank, index);
        if (count < NAMED_IN_SENTENCE)
            name_member(names, info->rank, index);
        count++;
    }
    report_close(']');
    report_integer("singular", count);

    if (count == 0)
        return STATUS_DONE;
    if (info->rank == 0)
        return fail(STATUS_NUMERICAL, "the matrix is singular: pivot %" PRId32 " is zero; %s",
                    values[0], consequence);
    return fail(STATUS_NUMERICAL, "%" PRId64 " of %" PRId64 " matrices %s singular: %s%s; %s",
                count, members, count == 1 ? "is" : "are", names,
                count > NAMED_IN_SENTENCE ? " and more" : "", consequence);
}
