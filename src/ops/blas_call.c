#include "ops/blas_call.h"

#include "core/error.h"
#include "core/overlap.h"

#include <string.h>

static anyla_status check_view(const blas_argument *argument, bool output, byte_range *range)
{
    static const char *const forms[] = {"", "(..., n)", "(..., rows, columns)"};
    *range = (byte_range){0, 0};
    if (!argument->name)
        return ANYLA_OK;
    if (!argument->view)
        return fail(ANYLA_ERROR_ARGUMENT, "'%s' is null; pass the address of its view",
                    argument->name);
    TRY(view_check(argument->view, argument->name, output, range));
    if (argument->view->rank >= argument->own)
        return ANYLA_OK;
    return fail(ANYLA_ERROR_ARGUMENT, "'%s' has rank %d, but needs at least %d: its shape is %s",
                argument->name, argument->view->rank, argument->own, forms[argument->own]);
}

static anyla_status check_scalar(const blas_argument *argument, byte_range *range)
{
    if (argument->name && !argument->view)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' is null; pass anyla_constant(number), or a view of one element",
                    argument->name);
    TRY(check_view(argument, false, range));
    for (int axis = 0; argument->name && axis < argument->view->rank; axis++)
        if (argument->view->shape[axis] != 1)
            return fail(ANYLA_ERROR_ARGUMENT,
                        "'%s' has shape %s, but must be one element; make it with anyla_scalar or "
                        "anyla_constant",
                        argument->name, SHAPE(argument->view));
    return ANYLA_OK;
}

static anyla_status check_types(blas_call *call)
{
    const blas_argument *model = &call->arrays[call->arrays[BLAS_FIRST].name ? 0 : BLAS_OUTPUT];
    call->type = model->view->type;
    if (!call->any_type)
        TRY(view_check_floating(model->name, call->type));
    for (blas_role role = 0; role < BLAS_ROLES; role++) {
        const blas_argument *argument = &call->arrays[role];
        int32_t wanted =
            role == BLAS_OUTPUT && call->real_output ? real_type(call->type) : call->type;
        if (argument->name && argument->view->type != wanted)
            return view_refuse_type(argument->name, argument->view->type, wanted, model->name,
                                    call->type);
    }
    return ANYLA_OK;
}

anyla_status blas_check(blas_call *call)
{
    for (int which = 0; which < BLAS_SCALARS; which++)
        TRY(check_scalar(&call->scalars[which], &call->scalar_ranges[which]));
    for (blas_role role = 0; role < BLAS_ROLES; role++)
        TRY(check_view(&call->arrays[role], role == BLAS_OUTPUT, &call->array_ranges[role]));
    return check_types(call);
}

static anyla_status check_batch(const blas_argument *input, const blas_argument *output)
{
    if (!input->name || view_batch_fits(input->view, input->own, output->view, output->own, true))
        return ANYLA_OK;
    return fail(ANYLA_ERROR_ARGUMENT,
                "'%s', of shape %s, does not match '%s', of shape %s; each %saxis of an input must "
                "have the output's length, or length 1",
                input->name, SHAPE(input->view), output->name, SHAPE(output->view),
                input->own ? "batch " : "");
}

static anyla_status check_overlap(const blas_call *call, const blas_argument *input,
                                  byte_range range, bool in_place)
{
    const blas_argument *output = &call->arrays[BLAS_OUTPUT];
    byte_range output_range = call->array_ranges[BLAS_OUTPUT];
    if (!ranges_meet(range, output_range) ||
        (in_place && views_coincide(input->view, output->view)) ||
        !views_overlap(input->view, range, output->view, output_range))
        return ANYLA_OK;
    return view_refuse_overlap(output->name, input->name, in_place);
}

static anyla_status admit_scalar(call_site *site, const blas_call *call, int which,
                                 anyla_memory *kind)
{
    const blas_argument *argument = &call->scalars[which];
    const anyla_array *view = argument->view;
    TRY(check_overlap(call, argument, call->scalar_ranges[which], false));
    site_operand operand = site_operand_of(argument->name, view, call->scalar_ranges[which]);
    TRY(site_admit_scalar(site, &operand, kind));
    if (memory_is_host(*kind))
        return ANYLA_OK;
    if (view->type != call->type)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' has type %s, but a scalar in device or managed memory must have the type "
                    "of the arrays, %s",
                    argument->name, anyla_type_name(view->type), anyla_type_name(call->type));
    if (type_is_complex(view->type) && view->flags & ANYLA_CONJUGATE)
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' has the flag ANYLA_CONJUGATE, which a scalar in device or managed memory "
                    "cannot have; store its conjugate with anyla_copy",
                    argument->name);
    return ANYLA_OK;
}

static double read_real(const char *data, int32_t type)
{
    union {
        float f32;
        double f64;
        int32_t i32;
        int64_t i64;
    } number = {0};
    memcpy(&number, data, (size_t)type_size(type));
    if (type == ANYLA_I32 || type == ANYLA_I64)
        return type == ANYLA_I32 ? number.i32 : (double)number.i64;
    return type == ANYLA_F32 ? number.f32 : number.f64;
}

static anyla_status read_scalar(const blas_argument *argument, int32_t type, blas_scalar *value)
{
    const anyla_array *view = argument->view;
    int32_t part = real_type(view->type);
    *value = (blas_scalar){.real = read_real(view->data, part)};
    if (type_is_complex(view->type))
        value->imaginary = (view->flags & ANYLA_CONJUGATE ? -1 : 1) *
                           read_real((const char *)view->data + type_size(part), part);
    if (value->imaginary != 0 && !type_is_complex(type))
        return fail(ANYLA_ERROR_ARGUMENT,
                    "'%s' has an imaginary part, but the arrays have the real type %s; give a real "
                    "number, or use complex arrays",
                    argument->name, anyla_type_name(type));
    if (real_type(type) == ANYLA_F32)
        *value = (blas_scalar){.real = (float)value->real, .imaginary = (float)value->imaginary};
    return ANYLA_OK;
}

static anyla_status admit_arrays(call_site *site, blas_call *call)
{
    for (blas_role role = 0; role < BLAS_OUTPUT; role++) {
        TRY(check_batch(&call->arrays[role], &call->arrays[BLAS_OUTPUT]));
        TRY(check_overlap(call, &call->arrays[role], call->array_ranges[role], call->in_place));
    }
    for (blas_role role = 0; role < BLAS_ROLES; role++) {
        if (!call->array_ranges[role].end)
            continue;
        const blas_argument *argument = &call->arrays[role];
        site_operand operand =
            site_operand_of(argument->name, argument->view, call->array_ranges[role]);
        anyla_memory kind = ANYLA_MEMORY_HOST;
        TRY(site_admit(site, &operand, &kind));
        call->staged[role] = memory_is_host(kind);
    }
    return ANYLA_OK;
}

static void list_batch(blas_call *call)
{
    const blas_argument *output = &call->arrays[BLAS_OUTPUT];
    for (int axis = 0; axis < output->view->rank - output->own; axis++) {
        batch_axis next = {.length = view_batch_length(output->view, output->own, axis)};
        for (blas_role role = 0; role < BLAS_ROLES; role++)
            if (call->array_ranges[role].end)
                next.strides[role] =
                    view_batch_stride(call->arrays[role].view, call->arrays[role].own, axis);
        axes_add(&call->batch, next);
    }
}

anyla_status blas_start(call_site *site, blas_call *call)
{
    anyla_memory kinds[BLAS_SCALARS] = {0};
    TRY(admit_arrays(site, call));
    for (int which = 0; which < BLAS_SCALARS; which++)
        if (call->scalars[which].name)
            TRY(admit_scalar(site, call, which, &kinds[which]));
    TRY(site_start(site));
    for (int which = 0; which < BLAS_SCALARS; which++) {
        const blas_argument *argument = &call->scalars[which];
        if (argument->name && site->queue && !memory_is_host(kinds[which]))
            call->values[which] = (blas_scalar){.address = argument->view->data};
        else if (argument->name)
            TRY(read_scalar(argument, call->type, &call->values[which]));
    }
    list_batch(call);
    return ANYLA_OK;
}

dense_operand blas_operand(const blas_call *call, blas_role role)
{
    const blas_argument *argument = &call->arrays[role];
    if (!call->array_ranges[role].end)
        return (dense_operand){0};
    return (dense_operand){.data = argument->view->data,
                           .row_stride = argument->own > 0 ? own_stride(argument, 0) : 1,
                           .column_stride = argument->own > 1 ? own_stride(argument, 1) : 0,
                           .conjugate = type_is_complex(call->type) &&
                                        argument->view->flags & ANYLA_CONJUGATE};
}
