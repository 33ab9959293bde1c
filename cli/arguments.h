/* The command line, taken apart. Options may stand anywhere before a "--". */
#ifndef ANYLA_CLI_ARGUMENTS_H
#define ANYLA_CLI_ARGUMENTS_H

#include "failure.h"

#include <stdbool.h>

enum { MAX_INPUTS = 4 };

/* The options that only a sparse solve takes. */
enum {
    SOLVE_METHOD,
    SOLVE_PRECOND,
    SOLVE_RTOL,
    SOLVE_ATOL,
    SOLVE_MAX_ITER,
    SOLVE_RESTART,
    SOLVE_BLOCK_SIZE,
    SOLVE_NODE_SIZE,
    SOLVE_NEAR_NULL_SPACE,
    SOLVE_X0,
    SOLVE_HISTORY,
    SOLVE_FLAGS
};
extern const char *const solve_flag_names[SOLVE_FLAGS];

typedef struct arguments {
    const char *command; /* null if there is none, as are the other strings */
    const char *inputs[MAX_INPUTS];
    int input_count; /* as many as were given, which may be more than are kept */
    const char *solving[SOLVE_FLAGS];
    const char *output;
    const char *device;
    int32_t type;              /* from --dtype, or NPY_NEAREST_TYPE */
    const char *axes, *length; /* these four are fft's */
    bool inverse, real;
    bool json;
    bool help;
    bool version;
} arguments;

/* Sets `json` even when it fails, so that the failure can be reported in the form asked for. */
exit_status arguments_parse(int count, char **words, arguments *parsed);

/* The name of the first of a sparse solve's options that was given, or null. */
const char *arguments_solve_flag(const arguments *given);

#endif
