/* The members of a call on lists, grouped so that each group is one uniform job. */
#ifndef ANYLA_OPS_LIST_GROUPS_H
#define ANYLA_OPS_LIST_GROUPS_H

#include "ops/dense_call.h"
#include "ops/list.h"

/* The roles that a list can play are among the first few. */
enum { LIST_ROLES = DENSE_X + 1 };

typedef struct list_group {
    member_shape shapes[LIST_ROLES]; /* all zero for a role without a list */
    int32_t first_member;
    int32_t count;
    int32_t offset; /* of its members in `order` */
} list_group;

typedef struct list_groups {
    list_group *groups; /* the most work first */
    int32_t count;
    int32_t *order; /* the members, group by group; null when there is only one group */
    list_group only;
} list_groups;

/* Reads the sizes, checked or not, of `members` members: at least one. Time is linear in that. */
anyla_status list_groups_make(const dense_call *call, int32_t members, list_groups *result);

void list_groups_free(list_groups *groups);

#endif
