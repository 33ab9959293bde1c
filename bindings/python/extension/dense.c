/* The operations whose arguments are all views, by name. */
#include "binding.h"

enum { MOST_VIEWS = 5 };

typedef struct dense_call {
    anyla_context *context;
    const anyla_options *options;
    const char *name;
    int letter; /* an anyla_transpose or an anyla_triangle */
    optional_view views[MOST_VIEWS];
} dense_call;

/* Returns whether the name is known. */
static bool dispatch(const dense_call *call, anyla_status *status)
{
    anyla_context *context = call->context;
    const anyla_options *options = call->options;
    const anyla_array *a = call->views[0].given, *b = call->views[1].given;
    const anyla_array *c = call->views[2].given, *d = call->views[3].given;
    const anyla_array *e = call->views[4].given;
    if (strcmp(call->name, "solve") == 0)
        *status = anyla_solve(context, a, b, c, d, options);
    else if (strcmp(call->name, "inverse") == 0)
        *status = anyla_inverse(context, a, b, c, options);
    else if (strcmp(call->name, "determinant") == 0)
        *status = anyla_determinant(context, a, b, options);
    else if (strcmp(call->name, "log_determinant") == 0)
        *status = anyla_log_determinant(context, a, b, c, options);
    else if (strcmp(call->name, "reciprocal_condition") == 0)
        *status = anyla_reciprocal_condition(context, a, b, options);
    else if (strcmp(call->name, "lu_factor") == 0)
        *status = anyla_lu_factor(context, a, b, c, d, options);
    else if (strcmp(call->name, "lu_solve") == 0)
        *status = anyla_lu_solve(context, (anyla_transpose)call->letter, a, b, c, d, options);
    else if (strcmp(call->name, "cholesky_factor") == 0)
        *status = anyla_cholesky_factor(context, (anyla_triangle)call->letter, a, b, c, options);
    else if (strcmp(call->name, "cholesky_solve") == 0)
        *status = anyla_cholesky_solve(context, (anyla_triangle)call->letter, a, b, c, options);
    else if (strcmp(call->name, "gemm") == 0) /* the scalars come last, and may be left out */
        *status = anyla_gemm(context, d, a, b, e, c, options);
    else if (strcmp(call->name, "axpby") == 0)
        *status = anyla_axpby(context, d, a, e, b, c, options);
    else if (strcmp(call->name, "dot") == 0)
        *status = anyla_dot(context, a, b, c, options);
    else if (strcmp(call->name, "dot_conjugate") == 0)
        *status = anyla_dot_conjugate(context, a, b, c, options);
    else if (strcmp(call->name, "copy") == 0)
        *status = anyla_copy(context, a, b, options);
    else if (strcmp(call->name, "zero") == 0)
        *status = anyla_fill(context, anyla_constant(0), a, options);
    else if (strcmp(call->name, "norm") == 0)
        *status = anyla_norm(context, a, b, options);
    else
        return false;
    return true;
}

static PyObject *dense(PyObject *module, PyObject *arguments)
{
    dense_call call = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&sCO&|O&O&O&O&", to_handle, &call.context, to_handle,
                          &call.options, &call.name, &call.letter, to_view, &call.views[0], to_view,
                          &call.views[1], to_view, &call.views[2], to_view, &call.views[3], to_view,
                          &call.views[4]))
        return NULL;
    anyla_status status = ANYLA_OK;
    PyThreadState *thread = PyEval_SaveThread();
    bool is_known = dispatch(&call, &status);
    PyEval_RestoreThread(thread);
    if (!is_known)
        return PyErr_Format(PyExc_LookupError, "there is no operation '%s'", call.name);
    return none_or_raise(status);
}

/* A few statuses are quickest to copy. Many are first reduced into the word after them: read as
 * floats they have a norm of zero only if all are zero, since the library's never underflows. */
static anyla_status find_failures(anyla_context *context, float *statuses, int64_t count, bool *any)
{
    enum { MOST_COPIED = 1 << 12 };
    if (count > MOST_COPIED) {
        anyla_array all = anyla_vector(statuses, count), norm = anyla_scalar(statuses + count);
        anyla_status status = anyla_norm(context, &all, &norm, NULL);
        if (status != ANYLA_OK)
            return status;
        statuses += count;
        count = 1;
    }
    int32_t codes[MOST_COPIED];
    anyla_status status =
        anyla_copy_bytes(context, statuses, codes, count * (int64_t)sizeof *codes);
    for (int64_t i = 0; status == ANYLA_OK && i < count; i++)
        *any |= codes[i] != 0;
    return status;
}

static PyObject *has_failures(PyObject *module, PyObject *arguments)
{
    anyla_context *context = NULL;
    PyObject *address = NULL;
    long long count = 0;
    if (!PyArg_ParseTuple(arguments, "O&OL", to_handle, &context, &address, &count))
        return NULL;
    void *statuses = PyLong_AsVoidPtr(address);
    if (PyErr_Occurred())
        return NULL;
    bool any = false;
    PyThreadState *thread = PyEval_SaveThread();
    anyla_status status = find_failures(context, statuses, count, &any);
    PyEval_RestoreThread(thread);
    return succeeded(status) ? PyBool_FromLong(any) : NULL;
}

PyMethodDef dense_methods[] = {
    {"dense", dense, METH_VARARGS, NULL}, {"has_failures", has_failures, METH_VARARGS, NULL}, {0}};
