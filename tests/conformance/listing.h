/* Makes a trial's call through the entry points that take tables of pointers. */
#ifndef ANYLA_CONFORMANCE_LISTING_H
#define ANYLA_CONFORMANCE_LISTING_H

#include "trial.h"

/* `views` has one for each role, or null. Matrices have one batch axis, and a stride of 1 along
 * their rows or columns. */
anyla_status invoke_on_lists(const trial *t, const anyla_array *const *views,
                             const anyla_options *options);

#endif
