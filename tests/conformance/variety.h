/* Varies everything about a trial that its case does not fix. Every combination would take days,
 * so the common presentations come in turn, and the rest are drawn from the trial's seed. */
#ifndef ANYLA_CONFORMANCE_VARIETY_H
#define ANYLA_CONFORMANCE_VARIETY_H

#include "trial.h"

/* Turns 0, 1 and 2 are column-major, row-major and interleaved on the device, and later turns are
 * anything. Sets the seed, so it comes first. */
void vary_presentation(trial *t, int turn);

/* The transposition, the triangle, and which optional operands are left out. */
void vary_arguments(trial *t);

/* The kind of matrix, among those that suit the operation and the shape. */
void vary_kind(trial *t);

/* The right-hand sides, and a ragged batch of about `elements` in all, perhaps with a failure. */
void vary_batch(trial *t, int64_t elements);

#endif
