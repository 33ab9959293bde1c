/* Every operation on lists against its namesake on views, on the device that is named. */
#include "problem.h"

#include <stdio.h>

typedef struct placement {
    const char *name;
    anyla_memory members;
    anyla_memory table;
    anyla_memory results;
} placement;

static const placement placements[] = {
    {"host", ANYLA_MEMORY_HOST, ANYLA_MEMORY_HOST, ANYLA_MEMORY_HOST},
    {"device-table", ANYLA_MEMORY_DEVICE, ANYLA_MEMORY_DEVICE, ANYLA_MEMORY_DEVICE},
    {"host-table", ANYLA_MEMORY_DEVICE, ANYLA_MEMORY_HOST, ANYLA_MEMORY_DEVICE},
    {"host-results", ANYLA_MEMORY_DEVICE, ANYLA_MEMORY_DEVICE, ANYLA_MEMORY_HOST},
    {"host-members", ANYLA_MEMORY_PINNED, ANYLA_MEMORY_PINNED, ANYLA_MEMORY_DEVICE},
    {"managed", ANYLA_MEMORY_MANAGED, ANYLA_MEMORY_MANAGED, ANYLA_MEMORY_MANAGED}};

/* The last two have more members in a group, and more groups, than are first made room for. */
static const struct {
    int32_t count;
    int32_t n;
    bool mixed;
} batches[] = {{1, 1, false},  {37, 5, false},  {5, 40, false},  {2, 140, false}, {1, 6, true},
               {45, 10, true}, {18, 140, true}, {2500, 2, true}, {330, 66, true}};

static recipe recipe_for(const placement *place, int operation, int batch, unsigned variant)
{
    recipe from = recipe_in(place->results, operation, batches[batch].count, batches[batch].n);
    for (int which = 0; which < MATRICES; which++)
        from.kinds[which] = place->members;
    from.table_kind = place->table;
    from.mixed = batches[batch].mixed;
    unsigned bits = variant * 2654435761U >> 16;
    from.type = ANYLA_F32 + (int32_t)(bits & 3);
    from.row_major = bits & 4;
    from.in_place = bits & 8;
    from.second_table = bits & 16;
    from.padding = bits & 32 ? 3 : 0;
    return from;
}

int main(int argc, char **argv)
{
    if (argc < 2 || argc > 3) {
        fprintf(stderr, "usage: %s DEVICE [FILTER]\n", argv[0]);
        return 2;
    }
    check_set_filter(argc == 3 ? argv[2] : "");
    anyla_context *roomy = context_for(argv[1]);
    anyla_context *cramped = context_with(argv[1], "workspace_bytes", "4096");
    for (int place = 0; place < COUNT_OF(placements); place++) {
        for (int operation = 0; operation < OPERATIONS; operation++) {
            if (!check_begin("%s, operation %d", placements[place].name, operation))
                continue;
            /* The last batch is slow to make, so the operations take turns at it. */
            int last = COUNT_OF(batches) - (operation % COUNT_OF(placements) == place ? 1 : 2);
            for (int batch = 0; batch <= last; batch++) {
                unsigned variant =
                    (unsigned)((place * OPERATIONS + operation) * COUNT_OF(batches) + batch);
                problem_try(variant % 4 ? roomy : cramped,
                            recipe_for(&placements[place], operation, batch, variant), true);
            }
            check_end();
        }
    }
    anyla_context_destroy(roomy);
    anyla_context_destroy(cramped);
    return check_finish();
}
