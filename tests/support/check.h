/* The test harness, for C and CUDA programs.
 *
 *     static void sums_two_numbers(void) { CHECK_EQUAL(1 + 1, 2); }
 *
 *     int main(int argc, char **argv)
 *     {
 *         static const check_case cases[] = {CHECK_CASE(sums_two_numbers)};
 *         return check_main(argc, argv, cases, COUNT_OF(cases));
 *     }
 *
 * A failed check prints one line, and the case goes on. A case that checks nothing fails. Checks
 * may come from any thread. */
#ifndef ANYLA_TESTS_CHECK_H
#define ANYLA_TESTS_CHECK_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The exit status of a program in which every case was skipped, for CTest's SKIP_RETURN_CODE. */
#define CHECK_EXIT_SKIPPED 77

/* ---- Checks: each is an expression that is true when it held --------------------------------- */

#define CHECK(condition) CHECK_THAT(condition, "%s", #condition)

/* The rest is a printf message, evaluated only on failure. */
#define CHECK_THAT(condition, ...)                                                                 \
    check_outcome((condition) ? (check_pass(), true)                                               \
                              : (check_fail(__FILE__, __LINE__, __VA_ARGS__), false))

#define CHECK_EQUAL(actual, expected) check_equal(__FILE__, __LINE__, #actual, actual, expected)
#define CHECK_NEAR(actual, expected, tolerance)                                                    \
    check_near(__FILE__, __LINE__, #actual, actual, expected, tolerance)
#define CHECK_CONTAINS(text, part) check_contains(__FILE__, __LINE__, text, part)

/* Like CHECK, but a failure returns from the calling function. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!CHECK(condition))                                                                     \
            return;                                                                                \
    } while (0)

/* Marks the running case as skipped, and prints why. The caller then returns. */
void check_skip(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- Running cases --------------------------------------------------------------------------- */

typedef struct check_case {
    const char *name;
    void (*run)(void);
} check_case;

/* clang-format off */
#define CHECK_CASE(function) {#function, function}
/* clang-format on */

/* Runs the cases, or with `--filter TEXT` those whose name holds TEXT. Returns the exit status. */
int check_main(int argc, char **argv, const check_case *cases, int count);

/* The parts of check_main, for a program that makes its cases in loops. check_begin is false for a
 * name that the filter leaves out, and otherwise needs a check_end. check_finish prints
 * "N passed, N failed[, N skipped]" and returns the exit status; running no case is a failure. */
void check_set_filter(const char *text);
bool check_begin(const char *format, ...) __attribute__((format(printf, 1, 2)));
void check_end(void);
int check_finish(void);

/* ---- What the macros call -------------------------------------------------------------------- */

void check_pass(void);
void check_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool check_equal(const char *file, int line, const char *what, int64_t actual, int64_t expected);
bool check_near(const char *file, int line, const char *what, double actual, double expected,
                double tolerance);
bool check_contains(const char *file, int line, const char *text, const char *part);

/* Lets a check stand as a statement without a warning about its unused value. */
static inline bool check_outcome(bool held)
{
    return held;
}

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif
