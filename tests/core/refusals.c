/* Wrong views and lists. Each case spoils one thing in a sound call, and expects a message that
 * names it, with nothing written. */
#include "problem.h"

#include <stdio.h>
#include <string.h>

enum { COUNT = 4, N = 3 };

static struct {
    double a[COUNT][N * N], lu[COUNT][N * N], b[COUNT][N], x[COUNT][N], reals[3][COUNT];
    int32_t pivots[COUNT][N], info[COUNT];
} memory;

static anyla_array views[OPERANDS];
static anyla_list lists[MATRICES];
static double *tables[MATRICES][COUNT];
static int32_t sizes[COUNT];

static void make_sound(void)
{
    memset(&memory, 0x3f, sizeof memory);
    views[A] = anyla_matrices(memory.a[0], COUNT, N, N, ANYLA_COLUMN_MAJOR);
    views[FACTORS] = anyla_matrices(memory.lu[0], COUNT, N, N, ANYLA_COLUMN_MAJOR);
    views[B] = anyla_matrices(memory.b[0], COUNT, N, 1, ANYLA_COLUMN_MAJOR);
    views[X] = anyla_matrices(memory.x[0], COUNT, N, 1, ANYLA_COLUMN_MAJOR);
    views[PIVOTS] = anyla_vectors(memory.pivots[0], COUNT, N);
    views[INFO] = anyla_vector(memory.info, COUNT);
    for (int which = RCOND; which < OPERANDS; which++)
        views[which] = anyla_vector(memory.reals[which - RCOND], COUNT);
    for (int which = 0; which < MATRICES; which++) {
        for (int member = 0; member < COUNT; member++) {
            tables[which][member] = (double *)views[which].data + member * views[which].strides[0];
            sizes[member] = N;
        }
        lists[which] = anyla_pointers(tables[which], COUNT, N, (int32_t)views[which].shape[2], 0,
                                      ANYLA_COLUMN_MAJOR);
    }
}

static bool is_untouched(void)
{
    for (size_t i = 0; i < sizeof memory; i++)
        if (((const char *)&memory)[i] != 0x3f)
            return false;
    return true;
}

#define SPOILED(spoil, call, words)                                                                \
    (make_sound(), (spoil), CHECK_REFUSED(call, words), CHECK(is_untouched()))
#define VIEWS(operation, spoil, words) SPOILED(spoil, call_on_views(NULL, operation, views), words)
#define LISTS(operation, spoil, words)                                                             \
    SPOILED(spoil, call_on_lists(NULL, operation, lists, views), words)

static void the_unspoiled_calls_are_sound(void)
{
    for (int operation = 0; operation < OPERATIONS; operation++) {
        make_sound();
        CHECK_OK(call_on_views(NULL, operation, views));
        CHECK(!is_untouched());
        make_sound();
        CHECK_OK(call_on_lists(NULL, operation, lists, views));
        CHECK(!is_untouched());
    }
}

static void a_message_names_its_function(void)
{
    static const char *const names[OPERATIONS] = {
        "lu_factor",       "lu_solve",         "lu_solve",
        "solve",           "factor_and_solve", "inverse",
        "determinant",     "log_determinant",  "reciprocal_condition",
        "cholesky_factor", "cholesky_factor",  "cholesky_solve",
        "cholesky_solve"};
    for (int operation = 0; operation < OPERATIONS; operation++) {
        char start[64];
        snprintf(start, sizeof start, "anyla_%s: '", names[operation]);
        VIEWS(operation, views[A].type = 0, start);
        snprintf(start, sizeof start, "anyla_list_%s: '", names[operation]);
        LISTS(operation, lists[A].type = 0, start);
    }
}

static void views_that_describe_no_array(void)
{
    VIEWS(SOLVE, views[A].rank = 9, "'a' has rank 9");
    VIEWS(SOLVE, views[A].rank = -1, "'a' has rank -1");
    VIEWS(SOLVE, views[B].type = 7, "'b' has the unknown element type 7");
    VIEWS(SOLVE, views[B].flags = 4, "'b' has the unknown flags 0x4");
    VIEWS(SOLVE, views[X].memory = 5, "'x' claims the unknown kind of memory 5");
    VIEWS(SOLVE, views[X].reserved[4] = 1, "the reserved words of 'x' are not zero");
    VIEWS(SOLVE, views[A].shape[0] = -4, "(-4, 3, 3); no length may be negative");
    VIEWS(SOLVE, views[INFO].data = NULL, "the data pointer of 'info' is null");
    VIEWS(SOLVE, views[A].data = (char *)memory.a + 4, "must be aligned to 8 bytes");
    VIEWS(SOLVE, views[A].strides[0] = INT64_MIN, "overflows the address space");
    VIEWS(SOLVE, views[A].strides[0] = -(INT64_C(1) << 50), "overflows the address space");
    VIEWS(SOLVE, views[A].shape[0] = INT64_MAX, "overflows the address space");
    VIEWS(SOLVE, views[A] = anyla_matrix(memory.a[0], N, N, 0), "'a' was made with the order 0");
    VIEWS(SOLVE, views[A] = anyla_strided(memory.a[0], 3, NULL, NULL), "made with a null shape");
    VIEWS(SOLVE, views[A].memory = ANYLA_MEMORY_DEVICE, "'a' is claimed to be device memory");
}

static void missing_arguments_and_wrong_letters(void)
{
    const anyla_array *a = &views[A];
    const anyla_array *info = &views[INFO];
    SPOILED((void)0, anyla_inverse(NULL, NULL, a, info, NULL), "'a' is null");
    SPOILED((void)0, anyla_inverse(NULL, a, a, NULL, NULL), "'info' is null");
    SPOILED((void)0, anyla_list_inverse(NULL, NULL, lists, info, NULL), "'a' is null");
    SPOILED((void)0, anyla_list_inverse(NULL, lists, NULL, info, NULL), "'inverse' is null");
    SPOILED((void)0, anyla_lu_factor(NULL, a, a, NULL, info, NULL), "\"pivoting\" to \"none\"");
    SPOILED((void)0, anyla_lu_solve(NULL, 'n', a, &views[PIVOTS], &views[B], &views[X], NULL),
            "'transpose' is 'n'");
    SPOILED((void)0, anyla_cholesky_factor(NULL, 0, a, a, info, NULL), "'triangle' is 0");
    SPOILED((void)0, anyla_list_cholesky_factor(NULL, 1, lists, lists, info, NULL),
            "'triangle' is 1");
}

static void pivots_that_count_from_zero(void)
{
    for (int as_lists = 0; as_lists < 2; as_lists++) {
        make_sound();
        static const int32_t from_zero[N] = {2, 1, 2};
        views[PIVOTS] = anyla_strided(from_zero, 2, (int64_t[]){COUNT, N}, (int64_t[]){0, 1});
        CHECK_REFUSED(as_lists ? call_on_lists(NULL, LU_SOLVE, lists, views)
                               : call_on_views(NULL, LU_SOLVE, views),
                      "'pivots' seem to count from 0");
        CHECK(is_untouched());
    }
}

static void wrong_types(void)
{
    VIEWS(SOLVE, views[A].type = ANYLA_I64, "'a' has type i64, but must have a floating type");
    VIEWS(SOLVE, views[B].type = ANYLA_F32, "'b' has type f32, but must be f64, the type of 'a'");
    VIEWS(LU_FACTOR, views[PIVOTS].type = ANYLA_I64, "'pivots' has type i64, but must be i32");
    VIEWS(RECIPROCAL_CONDITION, views[A].type = ANYLA_C64, "must be f32, the real type of 'a'");
    LISTS(SOLVE, lists[A].type = ANYLA_I32, "must have a floating type");
    LISTS(SOLVE, lists[X].type = ANYLA_F32, "'x' has type f32, but must be f64");
    LISTS(SOLVE, views[INFO].type = ANYLA_F32, "'info' has type f32, but must be i32");
}

static void wrong_shapes(void)
{
    VIEWS(INVERSE, views[A].shape[2] = 2, "3 x 2; they must be square");
    VIEWS(SOLVE, views[A].rank = 1, "'a' has rank 1, but needs at least 2");
    VIEWS(SOLVE, views[B] = anyla_vector(memory.b[0], N), "k = 1 for a single right-hand side");
    VIEWS(SOLVE, views[B].shape[1] = 2, "'b' has shape (4, 2, 1), with 2 rows");
    VIEWS(SOLVE, views[X].shape[2] = 0, "must have shape (4, 3, 1) to match 'b'");
    VIEWS(SOLVE, views[B].shape[0] = 2, "the batch of 'b', of shape (2, 3, 1), does not match");
    VIEWS(SOLVE, views[A].shape[0] = 1, "'info' has shape (4), but must have shape (1)");
    VIEWS(LU_FACTOR, views[PIVOTS].shape[1] = 2, "must have shape (4, 3) to match 'a'");
    VIEWS(LU_FACTOR, views[INFO].shape[0] = 1, "'info' has shape (1), but must have shape (4)");
    VIEWS(LU_FACTOR, views[A].shape[1] = INT64_C(1) << 31, "at most 2147483647 rows and columns");
}

static void outputs_that_cannot_be_written(void)
{
    VIEWS(SOLVE, views[X].flags = ANYLA_READ_ONLY, "'x' is an output, but is read-only");
    VIEWS(SOLVE, views[X].flags = ANYLA_CONJUGATE, "only an input can stand for its conjugate");
    VIEWS(SOLVE, views[X].strides[0] = 0, "the output 'x' overlaps itself");
    VIEWS(SOLVE, views[X].strides[0] = 2, "the output 'x' overlaps itself");
    VIEWS(SOLVE, views[X].data = memory.a, "the output 'x' overlaps 'a'");
    VIEWS(SOLVE, views[X].data = memory.b[1], "or work in place");
    VIEWS(LU_FACTOR, views[INFO].data = memory.pivots[1], "the output 'info' overlaps 'pivots'");
    VIEWS(INVERSE, views[FACTORS] = anyla_matrices(memory.a[0], COUNT, N, N, ANYLA_ROW_MAJOR),
          "the output 'inverse' overlaps 'a'");
    LISTS(SOLVE, lists[X].flags = ANYLA_READ_ONLY, "'x' is an output, but is read-only");
}

static void views_may_interleave_without_touching(void)
{
    double both[2][2] = {{2, 0}, {4, 0}};
    int32_t info[2];
    anyla_array a = anyla_strided(&both[0][0], 3, ((int64_t[]){2, 1, 1}), ((int64_t[]){2, 1, 1}));
    anyla_array inverse = a;
    anyla_array info_view = anyla_vector(info, 2);
    inverse.data = &both[0][1];
    CHECK_OK(anyla_inverse(NULL, &a, &inverse, &info_view, NULL));
    CHECK(both[0][1] == 0.5 && both[1][1] == 0.25);
}

static void lists_that_describe_no_batch(void)
{
    LISTS(SOLVE, lists[A].reserved[7] = 1, "the reserved words of 'a' are not zero");
    LISTS(SOLVE, lists[A].order = ANYLA_INTERLEAVED, "'a' has the order 3");
    LISTS(SOLVE, lists[A].count = -1, "'a' has the count -1");
    LISTS(SOLVE, lists[A].count = INT64_C(1) << 31, "a list holds 0 to 2147483647");
    LISTS(SOLVE, lists[B].pointers = NULL, "the table of pointers of 'b' is null");
    LISTS(SOLVE, lists[B].pointers = (char *)tables + 4, "pointers or sizes of 'b' is misaligned");
    LISTS(SOLVE, lists[A].rows = -3, "'a' is -3 x 3; no size may be negative");
    LISTS(SOLVE, lists[A].leading = 2, "a leading dimension of 2; give at least 3");
    LISTS(LU_FACTOR, lists[A].leading = lists[A].columns = INT32_MAX,
          "overflows the address space");
}

static void lists_that_do_not_fit_together(void)
{
    LISTS(SOLVE, lists[B].count = 1, "'b' has 1 members, but 'a' has 4");
    LISTS(SOLVE, lists[A].columns = 2, "'a' is 3 x 2; it must be square");
    LISTS(SOLVE, lists[B].rows = 2, "'b' is 2 x 1, but must be 3 x 1 to match 'a'");
    LISTS(SOLVE, lists[X].columns = 2, "'x' is 3 x 2, but must be 3 x 1 to match 'b'");
    LISTS(SOLVE, views[INFO].shape[0] = 3, "'info' has shape (3), but must have shape (4)");
    LISTS(LU_FACTOR, views[PIVOTS].rank = 1, "must have shape (4, n)");
    LISTS(LU_FACTOR, views[PIVOTS].shape[1] = 2, "make room for 3 pivots a member");
    LISTS(SOLVE, (lists[B].member_rows = sizes, sizes[2] = 1),
          "must be 3 x 1 to match 'a' (member 2, counting from 0)");
    LISTS(SOLVE, (lists[A].member_rows = sizes, sizes[3] = -1), "negative (member 3,");
}

static void members_that_cannot_be_used(void)
{
    LISTS(SOLVE, tables[A][3] = NULL, "the data pointer of 'a' is null");
    CHECK_CONTAINS(anyla_error_message(), "(member 3, counting from 0)");
    LISTS(SOLVE, tables[X][1] = (void *)((char *)memory.x + 28), "is misaligned");
    LISTS(SOLVE, tables[X][2] = tables[X][1], "'x' overlaps the one before it");
    LISTS(SOLVE, tables[X][2] = tables[X][1] + 2, "'x' overlaps the one before it");
    LISTS(SOLVE, tables[X][3] = tables[A][3], "the output 'x' overlaps 'a'");
    LISTS(SOLVE, tables[X][0] = tables[B][0] + 1, "or work in place");
    LISTS(SOLVE, lists[X].pointers = tables[A], "the output 'x' overlaps 'a'");
    LISTS(SOLVE, views[INFO].data = memory.a[2], "the output 'info' overlaps 'a'");
    LISTS(INVERSE, (lists[FACTORS] = lists[A], lists[A].order = ANYLA_ROW_MAJOR), "in place");
    LISTS(INVERSE, (lists[FACTORS] = lists[A], tables[A][1] = tables[A][0]), "the one before it");
}

static void lists_may_be_empty_or_repeat_an_input(void)
{
    make_sound();
    anyla_list none = anyla_list_make(NULL, ANYLA_F64, 0, N, N, 0, ANYLA_ROW_MAJOR);
    anyla_array no_info = anyla_vector(memory.info, 0);
    CHECK_OK(anyla_list_inverse(NULL, &none, &none, &no_info, NULL));
    CHECK(is_untouched());

    const double matrix[] = {2, 0, 0, 4};
    const double *table[COUNT] = {matrix, matrix, matrix, matrix};
    anyla_list same = anyla_pointers(table, COUNT, 2, 2, 0, ANYLA_ROW_MAJOR);
    CHECK_OK(anyla_list_determinant(NULL, &same, &views[RCOND], NULL));
    for (int member = 0; member < COUNT; member++)
        CHECK_NEAR(memory.reals[0][member], 8, 0);
}

int main(int argc, char **argv)
{
    static const check_case cases[] = {CHECK_CASE(the_unspoiled_calls_are_sound),
                                       CHECK_CASE(a_message_names_its_function),
                                       CHECK_CASE(views_that_describe_no_array),
                                       CHECK_CASE(missing_arguments_and_wrong_letters),
                                       CHECK_CASE(pivots_that_count_from_zero),
                                       CHECK_CASE(wrong_types),
                                       CHECK_CASE(wrong_shapes),
                                       CHECK_CASE(outputs_that_cannot_be_written),
                                       CHECK_CASE(views_may_interleave_without_touching),
                                       CHECK_CASE(lists_that_describe_no_batch),
                                       CHECK_CASE(lists_that_do_not_fit_together),
                                       CHECK_CASE(members_that_cannot_be_used),
                                       CHECK_CASE(lists_may_be_empty_or_repeat_an_input)};
    return check_main(argc, argv, cases, COUNT_OF(cases));
}
