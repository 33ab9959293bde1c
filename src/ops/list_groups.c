/* Members are hashed by their sizes, since sorting them would take longer than a GPU's work. */
#include "ops/list_groups.h"

#include "core/error.h"

#include <stdlib.h>

typedef struct grouping {
    const int32_t *sizes[3 * LIST_ROLES]; /* the call's distinct arrays of sizes: often just one */
    int size_count;
    list_group *groups;
    int32_t count;
    size_t capacity; /* of `groups` */
    int32_t *slots;  /* a group's number plus one, or 0 */
} grouping;

/* A probe that misses is a mispredicted branch, which costs more than all the rest. */
enum { SLOTS_PER_GROUP = 8 };

static void collect_sizes(grouping *table, const int32_t *sizes)
{
    for (int i = 0; i < table->size_count; i++)
        if (table->sizes[i] == sizes)
            return;
    if (sizes)
        table->sizes[table->size_count++] = sizes;
}

static list_group group_of_one(const dense_call *call, int32_t member)
{
    list_group group = {.first_member = member};
    for (int role = 0; role < LIST_ROLES; role++)
        if (call->arguments[role].list)
            group.shapes[role] = list_shape(call->arguments[role].list, member);
    return group;
}

static inline bool have_same_sizes(const grouping *table, int32_t first, int32_t second)
{
    for (int i = 0; i < table->size_count; i++)
        if (table->sizes[i][first] != table->sizes[i][second])
            return false;
    return true;
}

static inline int32_t *find_slot(const grouping *table, int32_t member)
{
    uint64_t hash = 0;
    for (int i = 0; i < table->size_count; i++)
        hash = (hash + (uint32_t)table->sizes[i][member]) * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t place = hash >> 32;; place++) {
        int32_t *slot = &table->slots[place & (SLOTS_PER_GROUP * table->capacity - 1)];
        if (!*slot || have_same_sizes(table, table->groups[*slot - 1].first_member, member))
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
    table->slots = calloc(SLOTS_PER_GROUP * capacity, sizeof *table->slots);
    for (int32_t i = 0; table->slots && i < table->count; i++)
        *find_slot(table, groups[i].first_member) = i + 1;
    return table->slots != NULL;
}

static bool assign(const dense_call *call, int32_t members, grouping *table, int32_t *group_of)
{
    for (int32_t member = 0; member < members; member++) {
        if ((size_t)table->count == table->capacity && !grow(table))
            return false;
        int32_t *slot = find_slot(table, member);
        if (!*slot) {
            table->groups[table->count] = group_of_one(call, member);
            *slot = ++table->count;
        }
        int32_t group = *slot - 1;
        group_of[member] = group;
        table->groups[group].count++;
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

anyla_status list_groups_make(const dense_call *call, int32_t members, list_groups *result)
{
    *result = (list_groups){.groups = &result->only, .count = 1, .only = group_of_one(call, 0)};
    result->only.count = members;
    grouping table = {0};
    for (int role = 0; role < LIST_ROLES; role++) {
        const anyla_list *list = call->arguments[role].list;
        if (!list)
            continue;
        collect_sizes(&table, list->member_rows);
        collect_sizes(&table, list->member_columns);
        collect_sizes(&table, list->member_leading);
    }
    if (table.size_count == 0)
        return ANYLA_OK;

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
