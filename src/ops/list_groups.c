/* Members are hashed by their shapes, since sorting them would take longer than a GPU's work. */
#include "ops/list_groups.h"

#include "core/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct grouping {
    list_group *groups;
    int32_t count;
    size_t capacity; /* of `groups`; there are twice as many slots */
    int32_t *slots;  /* a group's number plus one, or 0 */
} grouping;

static list_group group_of_one(const dense_call *call, int32_t member)
{
    list_group group = {.first_member = member};
    for (int role = 0; role < LIST_ROLES; role++)
        if (call->arguments[role].list)
            group.shapes[role] = list_shape(call->arguments[role].list, member);
    return group;
}

static int32_t *find_slot(const grouping *table, const list_group *wanted)
{
    uint64_t hash = 0;
    for (int role = 0; role < LIST_ROLES; role++) {
        member_shape shape = wanted->shapes[role];
        uint64_t sizes = (uint64_t)shape.rows + ((uint64_t)shape.columns << 10) +
                         ((uint64_t)shape.leading << 20);
        hash = (hash + sizes) * UINT64_C(0x9e3779b97f4a7c15);
    }
    for (size_t place = hash >> 32;; place++) {
        int32_t *slot = &table->slots[place & (2 * table->capacity - 1)];
        if (!*slot ||
            memcmp(table->groups[*slot - 1].shapes, wanted->shapes, sizeof wanted->shapes) == 0)
            return slot;
    }
}

static bool grow(grouping *table)
{
    size_t capacity = table->capacity ? 2 * table->capacity : 256;
    list_group *groups = realloc(table->groups, capacity * sizeof *groups);
    if (!groups)
        return false;
    table->groups = groups;
    table->capacity = capacity;
    free(table->slots);
    table->slots = calloc(2 * capacity, sizeof *table->slots);
    for (int32_t i = 0; table->slots && i < table->count; i++)
        *find_slot(table, &groups[i]) = i + 1;
    return table->slots != NULL;
}

static bool assign(const dense_call *call, int32_t members, grouping *table, int32_t *group_of)
{
    for (int32_t member = 0; member < members; member++) {
        if ((size_t)table->count == table->capacity && !grow(table))
            return false;
        list_group group = group_of_one(call, member);
        int32_t *slot = find_slot(table, &group);
        if (!*slot) {
            table->groups[table->count] = group;
            *slot = ++table->count;
        }
        group_of[member] = *slot - 1;
        table->groups[*slot - 1].count++;
    }
    return true;
}

static void order_members(grouping *table, const int32_t *group_of, int32_t members, int32_t *order)
{
    int32_t end = 0;
    for (int32_t i = 0; i < table->count; i++) {
        end += table->groups[i].count;
        table->groups[i].offset = end;
    }
    for (int32_t member = members - 1; member >= 0; member--)
        order[--table->groups[group_of[member]].offset] = member;
}

static double member_work(const list_group *group)
{
    member_shape a = group->shapes[DENSE_A];
    return (double)a.rows * a.columns * ((double)a.columns + group->shapes[DENSE_X].columns);
}

static int compare_groups(const void *first, const void *second)
{
    const list_group *left = first;
    const list_group *right = second;
    double difference = member_work(right) - member_work(left);
    if (difference != 0)
        return difference > 0 ? 1 : -1;
    return left->first_member - right->first_member;
}

static bool any_list_is_mixed(const dense_call *call)
{
    for (int role = 0; role < LIST_ROLES; role++)
        if (call->arguments[role].list && list_is_mixed(call->arguments[role].list))
            return true;
    return false;
}

anyla_status list_groups_make(const dense_call *call, int32_t members, list_groups *result)
{
    *result = (list_groups){.groups = &result->only, .count = 1, .only = group_of_one(call, 0)};
    result->only.count = members;
    if (!any_list_is_mixed(call))
        return ANYLA_OK;

    grouping table = {0};
    int32_t *order = malloc(2 * (size_t)members * sizeof *order);
    bool assigned = order && assign(call, members, &table, order + members);
    free(table.slots);
    if (!assigned || table.count <= 1) {
        free(table.groups);
        free(order);
        return assigned ? ANYLA_OK
                        : fail(ANYLA_ERROR_OUT_OF_MEMORY,
                               "the host ran out of memory while grouping %d members", members);
    }
    order_members(&table, order + members, members, order);
    qsort(table.groups, (size_t)table.count, sizeof *table.groups, compare_groups);
    *result = (list_groups){.groups = table.groups, .count = table.count, .order = order};
    return ANYLA_OK;
}

void list_groups_free(list_groups *groups)
{
    if (groups->order)
        free(groups->groups);
    free(groups->order);
}
