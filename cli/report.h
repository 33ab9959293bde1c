/* What the command says. A command gives both its lines for people and its JSON fields, and the
 * form that was asked for reaches standard output. Notes and the failure go to standard error in
 * either form. */
#ifndef ANYLA_CLI_REPORT_H
#define ANYLA_CLI_REPORT_H

#include "failure.h"

#include <stdbool.h>

void report_start(bool json);

/* Says the failure, if any, and returns the process's exit status. */
exit_status report_finish(exit_status status);

/* Moves the lines for people to standard error, because a result goes to standard output. */
exit_status report_yield_standard_output(void);

void report_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
void report_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* JSON fields. Inside a list, `key` is null. */
void report_string(const char *key, const char *value);
void report_integer(const char *key, int64_t value);
void report_number(const char *key, double value);
void report_boolean(const char *key, bool value);
void report_integers(const char *key, int count, const int64_t *values);

/* Opens a list with '[' or an object with '{', and closes it with ']' or '}'. */
void report_open(const char *key, char bracket);
void report_close(char bracket);

#endif
