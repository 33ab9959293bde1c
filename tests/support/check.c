#include "check.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { PRINTED_FAILURES_PER_CASE = 6 };

static const char *filter = "";
static int passed, failed, skipped;

static struct {
    char name[200];
    atomic_bool checked;
    atomic_bool skipped;
    atomic_long failures;
} running;

void check_pass(void)
{
    /* Reading first keeps the threads of a parallel loop from contending for the cache line. */
    if (!running.checked)
        running.checked = true;
}

void check_fail(const char *file, int line, const char *format, ...)
{
    if (running.failures++ >= PRINTED_FAILURES_PER_CASE)
        return;
    char message[1000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *slash = strrchr(file, '/');
    printf("FAIL %s: %s (%s:%d)\n", running.name, message, slash ? slash + 1 : file, line);
    fflush(stdout);
}

bool check_equal(const char *file, int line, const char *what, int64_t actual, int64_t expected)
{
    check_pass();
    if (actual != expected)
        check_fail(file, line, "%s is %" PRId64 ", not %" PRId64, what, actual, expected);
    return actual == expected;
}

bool check_near(const char *file, int line, const char *what, double actual, double expected,
                double tolerance)
{
    check_pass();
    bool near = actual == expected || fabs(actual - expected) <= tolerance;
    if (!near)
        check_fail(file, line, "%s is %.17g, not within %g of %.17g", what, actual, tolerance,
                   expected);
    return near;
}

bool check_contains(const char *file, int line, const char *text, const char *part)
{
    check_pass();
    bool found = text && strstr(text, part);
    if (!found)
        check_fail(file, line, "\"%s\" does not contain \"%s\"", text ? text : "(null)", part);
    return found;
}

void check_skip(const char *format, ...)
{
    char reason[1000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    running.skipped = true;
    printf("SKIP %s: %s\n", running.name, reason);
    fflush(stdout);
}

void check_set_filter(const char *text)
{
    filter = text;
}

bool check_begin(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(running.name, sizeof running.name, format, arguments);
    va_end(arguments);
    return strstr(running.name, filter) != NULL;
}

void check_end(void)
{
    if (!running.checked && !running.skipped && running.failures == 0)
        check_fail(__FILE__, __LINE__, "the case checked nothing");
    if (running.failures > PRINTED_FAILURES_PER_CASE)
        printf("FAIL %s: and %ld more\n", running.name,
               running.failures - PRINTED_FAILURES_PER_CASE);

    if (running.failures > 0)
        failed++;
    else if (running.skipped)
        skipped++;
    else
        passed++;
    running.checked = false;
    running.skipped = false;
    running.failures = 0;
}

int check_finish(void)
{
    if (running.failures > 0)
        check_end(); /* a check failed outside any case */
    if (passed + failed + skipped == 0) {
        printf("FAIL: no case has \"%s\" in its name\n", filter);
        failed++;
    }
    printf("%d passed, %d failed", passed, failed);
    if (skipped > 0)
        printf(", %d skipped", skipped);
    printf("\n");
    if (failed > 0)
        return 1;
    return passed > 0 ? 0 : CHECK_EXIT_SKIPPED;
}

int check_main(int argc, char **argv, const check_case *cases, int count)
{
    if (argc == 3 && strcmp(argv[1], "--filter") == 0) {
        check_set_filter(argv[2]);
    } else if (argc != 1) {
        fprintf(stderr, "usage: %s [--filter TEXT]\n", argv[0]);
        return 2;
    }
    for (int i = 0; i < count; i++) {
        if (check_begin("%s", cases[i].name)) {
            cases[i].run();
            check_end();
        }
    }
    return check_finish();
}
