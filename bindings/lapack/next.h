/* The library that the program would have called without this one. */
#ifndef ANYLA_LAPACK_NEXT_H
#define ANYLA_LAPACK_NEXT_H

#include "anyla.h"

typedef enum routine {
    ROUTINE_GEMM,
    ROUTINE_GETRF,
    ROUTINE_GETRS,
    ROUTINE_GETRI,
    ROUTINE_GESV,
    ROUTINE_COUNT
} routine;

enum { TYPE_COUNT = 4 };

/* Such as "dgemm". Use as `routine_name(...).text`. */
typedef struct name_text {
    char text[8];
} name_text;
name_text routine_name(routine which, int32_t type);

typedef void any_function(void);

/* Null if there is no other library with that routine. */
any_function *next_function(routine which, int32_t type);

/* Tells xerbla_ that the argument at `position`, from 1, is bad. Returns the `info` for that. */
int report_bad_argument(routine which, int32_t type, int position);

#endif
