/* Whether strided views share memory. The answers are exact, except that strides too tangled to
 * settle in a millisecond or so count as overlapping. The views have passed view_check's test of
 * size, and are not empty. */
#ifndef ANYLA_CORE_OVERLAP_H
#define ANYLA_CORE_OVERLAP_H

#include "core/view.h"

bool views_overlap(const anyla_array *first, byte_range first_range, const anyla_array *second,
                   byte_range second_range);

bool view_overlaps_itself(const anyla_array *view);

#endif
