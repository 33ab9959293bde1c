/* With ANYLA_LAPACK_REPORT set, counts where the calls went, and prints that when the program ends.
 */
#ifndef ANYLA_LAPACK_TALLY_H
#define ANYLA_LAPACK_TALLY_H

#include "next.h"

#include <stdbool.h>

/* Notes whether this thread's latest operation ran on a GPU. A call counts as the GPU's if one that
 * was noted did, or its last one. */
void tally_note_device(void);

void tally_call(routine which, int32_t type, bool passed_on);

#endif
