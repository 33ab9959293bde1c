/* The checks of a call on lists, in the order in which they are made. */
#ifndef ANYLA_OPS_LIST_CHECK_H
#define ANYLA_OPS_LIST_CHECK_H

#include "ops/list_groups.h"

/* Checks the descriptors and views, and that the sizes can be read. Sets the job's type and count,
 * marks each role that is present by its `data`, and gives the range of each view. */
anyla_status list_check_arguments(call_site *site, const dense_call *call, dense_job *job,
                                  byte_range ranges[DENSE_ROLE_COUNT]);

/* Checks that the members of each group fit one another, and their row of the pivots. */
anyla_status list_check_groups(const dense_call *call, const dense_job *job,
                               const list_groups *groups);

/* Admits the views, the tables, and the members of host tables, and looks for overlaps. Sets each
 * role's route as it would be for a single group. From list_admit.c. */
anyla_status list_admit(call_site *site, const dense_call *call, const byte_range ranges[],
                        routed_job *routed);

#endif
