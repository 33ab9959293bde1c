/* Names the singular members of a batch. */
#ifndef ANYLA_CLI_SINGULAR_H
#define ANYLA_CLI_SINGULAR_H

#include "array.h"

/* Lists the members whose `info` (in C's order) is not zero in the report. If there are any, fails
 * with STATUS_NUMERICAL and a sentence that names the first few and ends in `consequence`. */
exit_status singular_report(const anyla_array *info, const char *consequence);

#endif
