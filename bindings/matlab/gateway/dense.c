/* The page-wise functions. Transposes and implicit expansion are only strides in a view. */
#include "commands.h"
#include "pages.h"
#include "session.h"

#include <inttypes.h>
#include <math.h>

typedef enum transposition { NONE, TRANSPOSE, CTRANSPOSE } transposition;

static transposition transposition_at(call *c, int index, const char *name)
{
    static const char *const choices[] = {"none", "transpose", "ctranspose", NULL};
    return (transposition)call_choice(c, index, name, choices);
}

static anyla_array transposed(anyla_array view, transposition how)
{
    if (how == CTRANSPOSE && type_is_complex(view.type))
        view = anyla_conjugated(view);
    return how == NONE ? view : anyla_transposed(view);
}

static int64_t rows_of(const anyla_array *view)
{
    return view->shape[view->rank - 2];
}

static int64_t columns_of(const anyla_array *view)
{
    return view->shape[view->rank - 1];
}

/* Makes each column a member of its own. A 1 x 1 operand then expands over them, as a scalar. */
static anyla_array by_columns(anyla_array view)
{
    view = anyla_transposed(view);
    view.shape[view.rank] = view.strides[view.rank] = 1;
    view.rank++;
    return view;
}

static array matrices_at(call *c, int index, const char *name)
{
    array a = array_argument(c, c->inputs[index], name);
    if (a.class_id != mxDOUBLE_CLASS && a.class_id != mxSINGLE_CLASS &&
        a.class_id != mxLOGICAL_CLASS)
        refuse(c, "type", "%s holds integers, but must be single or double; use double(%s)", name,
               name);
    return a;
}

static array square_at(call *c, int index, const char *name, const char *advice)
{
    array a = matrices_at(c, index, name);
    if (array_length(&a, 0) != array_length(&a, 1))
        refuse(c, "notSquare", "%s is %s, but its pages must be square%s", name,
               array_size_text(c, &a), advice);
    return a;
}

/* Gives both operands one type. For a single operand, give it twice. */
static pages open_pages(call *c, array *first, array *second)
{
    pages p = pages_of(c, first, second);
    anyla_type type = common_type(first, second);
    array_open(c, first, type);
    if (second != first)
        array_open(c, second, type);
    return p;
}

static array create_like(call *c, const pages *p, pages_owner owner, const array *model,
                         array_contents contents)
{
    return pages_create(c, p, owner, model->type, array_length(model, 0), array_length(model, 1),
                        contents);
}

static array create_info(call *c, const pages *p)
{
    return pages_create(c, p, FIRST, ANYLA_I32, 1, PAGES_FOLLOW, UNSET);
}

static array create_rcond(call *c, const pages *p)
{
    return pages_create(c, p, FIRST, type_of_parts(p->first->type), 1, 1, UNSET);
}

/* Whoever asks for the condition numbers gets no warning, as with inv. */
static void return_rcond_or_warn(call *c, const array *a, array *rcond)
{
    if (c->output_count > 1)
        array_return(c, 1, rcond);
    else
        pages_warn(c, a, array_peek(c, rcond), array_count(rcond));
}

/* Checks the status of a command's main work. */
static void ran(const call *c, anyla_status status)
{
    check(c, status);
    session_note(c);
}

/* ---- Factorizations ---- */

void page_lu(call *c)
{
    array a = matrices_at(c, 0, "A");
    pages p = open_pages(c, &a, &a);
    int64_t m = array_length(&a, 0), n = array_length(&a, 1);
    array lu = create_like(c, &p, FIRST, &a, UNSET);
    array pivots = pages_create(c, &p, FIRST, ANYLA_I32, m < n ? m : n, PAGES_FOLLOW, UNSET);
    array info = create_info(c, &p);
    anyla_array a_view = pages_view(&p, FIRST, &a, 2), lu_view = pages_view(&p, FIRST, &lu, 2);
    anyla_array pivots_view = pages_view(&p, FIRST, &pivots, 1);
    anyla_array info_view = pages_view(&p, FIRST, &info, 0);
    ran(c, anyla_lu_factor(c->context, &a_view, &lu_view, &pivots_view, &info_view, NULL));
    array_return(c, 0, &lu);
    array_return(c, 1, &pivots);
    array_return(c, 2, &info);
}

void page_chol(call *c)
{
    static const char *const triangles[] = {"upper", "lower", NULL};
    array a = square_at(c, 0, "A", "");
    anyla_triangle triangle = call_choice(c, 1, "triangle", triangles) ? ANYLA_LOWER : ANYLA_UPPER;
    pages p = open_pages(c, &a, &a);
    array r = create_like(c, &p, FIRST, &a, ZEROS), info = create_info(c, &p);
    anyla_array a_view = pages_view(&p, FIRST, &a, 2), r_view = pages_view(&p, FIRST, &r, 2);
    anyla_array info_view = pages_view(&p, FIRST, &info, 0);
    ran(c, anyla_cholesky_factor(c->context, triangle, &a_view, &r_view, &info_view, NULL));
    int64_t failed = pages_fill_failed(c, &r, &info, NAN);
    if (failed >= 0 && c->output_count < 2)
        refuse(c, "notPositiveDefinite",
               "%s is not positive definite; ask for [R, flag] to get the other pages' factors",
               page_name(c, &a, failed));
    array_return(c, 0, &r);
    array_return(c, 1, &info);
}

void page_det(call *c)
{
    array a = square_at(c, 0, "A", "");
    pages p = open_pages(c, &a, &a);
    array d = pages_create(c, &p, FIRST, a.type, 1, 1, UNSET);
    anyla_array a_view = pages_view(&p, FIRST, &a, 2), d_view = pages_view(&p, FIRST, &d, 0);
    ran(c, anyla_determinant(c->context, &a_view, &d_view, NULL));
    array_return(c, 0, &d);
}

void page_inv(call *c)
{
    array a = square_at(c, 0, "X", "");
    pages p = open_pages(c, &a, &a);
    array y = create_like(c, &p, FIRST, &a, UNSET);
    array rcond = create_rcond(c, &p), info = create_info(c, &p);
    anyla_array a_view = pages_view(&p, FIRST, &a, 2), y_view = pages_view(&p, FIRST, &y, 2);
    anyla_array rcond_view = pages_view(&p, FIRST, &rcond, 0);
    anyla_array info_view = pages_view(&p, FIRST, &info, 0);
    check(c, anyla_reciprocal_condition(c->context, &a_view, &rcond_view, NULL));
    ran(c, anyla_inverse(c->context, &a_view, &y_view, &info_view, NULL));
    pages_fill_failed(c, &y, &info, INFINITY);
    array_return(c, 0, &y);
    return_rcond_or_warn(c, &a, &rcond);
}

/* ---- Solves ---- */

static const char LEAST_SQUARES[] = ": least-squares solutions are not supported";

static void check_fit(call *c, const array *a, const array *b, size_t dimension)
{
    if (array_length(a, 0) != array_length(b, dimension))
        refuse(c, "size", "%s is %s and %s is %s, but they must have the same number of %s",
               a->name, array_size_text(c, a), b->name, array_size_text(c, b),
               dimension ? "columns" : "rows");
}

/* A 1 x 1 matrix divides every element of a page, as if they were in one row. */
static anyla_array right_hand_sides(anyla_array view, bool is_scalar, bool from_right)
{
    if (!is_scalar)
        return from_right ? anyla_transposed(view) : view;
    view.shape[view.rank - 1] *= rows_of(&view);
    view.shape[view.rank - 2] = view.strides[view.rank - 1] = 1;
    return view;
}

/* X op(A) = B is solved as op(A).' X.' = B.'. */
static void divide(call *c, array *a, transposition how, array *b, bool from_right)
{
    bool is_scalar = array_length(a, 0) == 1;
    if (!is_scalar)
        check_fit(c, a, b, from_right);
    pages p = open_pages(c, a, b);
    array x = create_like(c, &p, BOTH, b, UNSET);
    array rcond = create_rcond(c, &p), info = create_info(c, &p);
    anyla_array a_view = pages_view(&p, FIRST, a, 2);
    anyla_array system = transposed(transposed(a_view, how), from_right ? TRANSPOSE : NONE);
    anyla_array b_view = right_hand_sides(pages_view(&p, SECOND, b, 2), is_scalar, from_right);
    anyla_array x_view = right_hand_sides(pages_view(&p, BOTH, &x, 2), is_scalar, from_right);
    anyla_array rcond_view = pages_view(&p, FIRST, &rcond, 0);
    anyla_array info_view = pages_view(&p, FIRST, &info, 0);

    /* The number that is returned is A's own, whose 1-norm is not that of its transpose. */
    bool is_apart = c->output_count > 1 && (how != NONE) != from_right;
    if (is_apart)
        check(c, anyla_reciprocal_condition(c->context, &a_view, &rcond_view, NULL));
    ran(c, anyla_factor_and_solve(c->context, &system, &b_view, &x_view, NULL, NULL,
                                  is_apart ? NULL : &rcond_view, &info_view, NULL));
    array_return(c, 0, &x);
    return_rcond_or_warn(c, a, &rcond);
}

void page_mldivide(call *c)
{
    array a = square_at(c, 0, "A", LEAST_SQUARES);
    transposition how = c->input_count == 3 ? transposition_at(c, 1, "transpA") : NONE;
    array b = matrices_at(c, c->input_count - 1, "B");
    divide(c, &a, how, &b, false);
}

void page_mrdivide(call *c)
{
    array b = matrices_at(c, 0, "B"), a = square_at(c, 1, "A", LEAST_SQUARES);
    divide(c, &a, transposition_at(c, 2, "transpA"), &b, true);
}

static void check_pivots(call *c, const array *pivots, const array *lu)
{
    int64_t n = array_length(lu, 0), count = array_count(pivots);
    bool fits = !pivots->is_complex && array_length(pivots, 0) == n && count * n == array_count(lu);
    if (!fits)
        refuse(c, "size", "piv is %s, but must be as anyla.pagelu returned it with LU, which is %s",
               array_size_text(c, pivots), array_size_text(c, lu));
}

/* On a GPU, a pivot out of range swaps nothing. */
static void check_pivot_values(call *c, const array *pivots)
{
    const int32_t *rows = pivots->data;
    int64_t n = array_length(pivots, 0), count = pivots->on_gpu ? 0 : array_count(pivots);
    for (int64_t i = 0; i < count; i++)
        if (rows[i] < 1 || rows[i] > n)
            refuse(c, "value", "piv(%" PRId64 ") is %" PRId32 ", but must be from 1 to %" PRId64,
                   i + 1, rows[i], n);
}

void page_lu_solve(call *c)
{
    static const anyla_transpose letters[] = {ANYLA_NO_TRANSPOSE, ANYLA_TRANSPOSE,
                                              ANYLA_CONJUGATE_TRANSPOSE};
    array lu = square_at(c, 0, "LU", ""), pivots = array_argument(c, c->inputs[1], "piv");
    transposition how = c->input_count == 4 ? transposition_at(c, 2, "transpA") : NONE;
    array b = matrices_at(c, c->input_count - 1, "B");
    check_pivots(c, &pivots, &lu);
    check_fit(c, &lu, &b, 0);
    array_open(c, &pivots, ANYLA_I32);
    check_pivot_values(c, &pivots);
    pages p = open_pages(c, &lu, &b);
    array x = create_like(c, &p, BOTH, &b, UNSET);
    anyla_array lu_view = pages_view(&p, FIRST, &lu, 2);
    anyla_array pivots_view = pages_view(&p, FIRST, &pivots, 1);
    anyla_array b_view = pages_view(&p, SECOND, &b, 2), x_view = pages_view(&p, BOTH, &x, 2);
    ran(c,
        anyla_lu_solve(c->context, letters[how], &lu_view, &pivots_view, &b_view, &x_view, NULL));
    array_return(c, 0, &x);
    pages_warn_of_factors(c, &lu);
}

/* ---- Products ---- */

static bool is_scalar(const anyla_array *view)
{
    return rows_of(view) == 1 && columns_of(view) == 1;
}

void page_mtimes(call *c)
{
    if (c->input_count == 3)
        refuse(c, "nargin", "takes (X, Y) or (X, transpX, Y, transpY), but was given 3 arguments");
    bool has_flags = c->input_count == 4;
    array x = matrices_at(c, 0, "X"), y = matrices_at(c, has_flags ? 2 : 1, "Y");
    transposition x_how = has_flags ? transposition_at(c, 1, "transpX") : NONE;
    transposition y_how = has_flags ? transposition_at(c, 3, "transpY") : NONE;
    pages p = open_pages(c, &x, &y);
    anyla_array left = transposed(pages_view(&p, FIRST, &x, 2), x_how);
    anyla_array right = transposed(pages_view(&p, SECOND, &y, 2), y_how);

    bool is_scaling = columns_of(&left) != rows_of(&right);
    if (is_scaling && !is_scalar(&left) && !is_scalar(&right))
        refuse(c, "size",
               "%" PRId64 " x %" PRId64 " pages of X cannot multiply %" PRId64 " x %" PRId64
               " pages of Y%s",
               rows_of(&left), columns_of(&left), rows_of(&right), columns_of(&right),
               x_how || y_how ? " (the sizes once transposed)" : "");
    if (is_scaling && is_scalar(&left)) {
        anyla_array scalar = left;
        left = right;
        right = scalar;
    }
    array z = pages_create(c, &p, BOTH, x.type, rows_of(&left),
                           columns_of(is_scaling ? &left : &right), UNSET);
    anyla_array product = pages_view(&p, BOTH, &z, 2);
    if (is_scaling) {
        left = by_columns(left);
        right = by_columns(right);
        product = by_columns(product);
    }
    ran(c, anyla_gemm(c->context, NULL, &left, &right, NULL, &product, NULL));
    array_return(c, 0, &z);
}
