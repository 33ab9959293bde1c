#include "listing.h"

#include "memory.h"
#include "suite.h"

static anyla_status make_list(const trial *t, role which, const anyla_array *view, anyla_list *list)
{
    int64_t count = view->shape[0];
    int64_t bytes = count * (int64_t)sizeof(char *);
    char **host = (char **)memory_get(which, USE_HOST_TABLE, bytes, t->tight);
    char *device = memory_get(which, USE_DEVICE_TABLE, bytes, t->tight);
    if (!host || !device)
        return ANYLA_ERROR_OUT_OF_MEMORY;
    for (int64_t i = 0; i < count; i++)
        host[i] = (char *)view->data + i * view->strides[0] * anyla_type_size(view->type);

    bool by_columns = view->strides[1] == 1 && view->strides[2] >= view->shape[1];
    *list = anyla_list_make(t->tables == TABLES_ON_HOST ? (void *)host : device, view->type, count,
                            (int32_t)view->shape[1], (int32_t)view->shape[2],
                            (int32_t)view->strides[by_columns ? 2 : 1],
                            by_columns ? ANYLA_COLUMN_MAJOR : ANYLA_ROW_MAJOR);
    list->flags = view->flags;
    return anyla_copy_bytes(suite.context, host, device, bytes);
}

static anyla_status invoke(const trial *t, const anyla_list *const *l, const anyla_array *const *v,
                           const anyla_options *options)
{
    anyla_context *context = suite.context;
    switch (t->operation) {
    case OP_LU:
        return anyla_list_lu_factor(context, l[ROLE_A], l[ROLE_FACTORS], v[ROLE_PIVOTS],
                                    v[ROLE_INFO], options);
    case OP_LU_SOLVE:
        return anyla_list_lu_solve(context, t->transpose, l[ROLE_FACTORS], v[ROLE_PIVOTS],
                                   l[ROLE_B], l[ROLE_X], options);
    case OP_SOLVE:
        return anyla_list_solve(context, l[ROLE_A], l[ROLE_B], l[ROLE_X], v[ROLE_INFO], options);
    case OP_FACTOR_AND_SOLVE:
        return anyla_list_factor_and_solve(context, l[ROLE_A], l[ROLE_B], l[ROLE_X],
                                           l[ROLE_FACTORS], v[ROLE_PIVOTS], v[ROLE_RCOND],
                                           v[ROLE_INFO], options);
    case OP_INVERSE:
        return anyla_list_inverse(context, l[ROLE_A], l[ROLE_INVERSE], v[ROLE_INFO], options);
    case OP_DETERMINANT:
        return anyla_list_determinant(context, l[ROLE_A], v[ROLE_DETERMINANT], options);
    case OP_LOG_DETERMINANT:
        return anyla_list_log_determinant(context, l[ROLE_A], v[ROLE_SIGN], v[ROLE_LOG_MAGNITUDE],
                                          options);
    case OP_RCOND:
        return anyla_list_reciprocal_condition(context, l[ROLE_A], v[ROLE_RCOND], options);
    case OP_CHOLESKY:
        return anyla_list_cholesky_factor(context, t->triangle, l[ROLE_A], l[ROLE_FACTORS],
                                          v[ROLE_INFO], options);
    default:
        return anyla_list_cholesky_solve(context, t->triangle, l[ROLE_FACTORS], l[ROLE_B],
                                         l[ROLE_X], options);
    }
}

anyla_status invoke_on_lists(const trial *t, const anyla_array *const *views,
                             const anyla_options *options)
{
    anyla_list storage[ROLE_COUNT];
    const anyla_list *lists[ROLE_COUNT] = {0};
    for (role which = 0; which < ROLE_COUNT; which++) {
        if (!views[which] || views[which]->rank != 3)
            continue;
        role first = 0; /* in place, an output shares its input's list */
        while (views[first] != views[which])
            first++;
        lists[which] = &storage[first];
        anyla_status status =
            first == which ? make_list(t, which, views[which], &storage[which]) : ANYLA_OK;
        if (status != ANYLA_OK)
            return status;
    }
    return invoke(t, lists, views, options);
}
