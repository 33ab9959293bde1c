/* One product or vector operation on samples, checked element by element. */
#ifndef ANYLA_TESTS_CORE_EXERCISE_H
#define ANYLA_TESTS_CORE_EXERCISE_H

#include "sample.h"

enum { GEMM, GEMV, ADD, AXPBY, SCALE, COPY, FILL, DOT, DOT_CONJUGATE, NORM, EXERCISES };

/* Zero is a sensible value for every field but the sizes. */
typedef struct exercise {
    int operation;
    int32_t type; /* 0 is f64 */
    /* Element by element, arrays are (count, rows, columns). A sum is over `depth`. */
    int64_t count, rows, columns, depth;
    place places[3]; /* of the two inputs and the output */
    layout layouts[3];
    place scalar_place;
    bool conjugate; /* the first input */
    bool in_place;  /* element by element, over the first input */
    bool no_alpha;  /* it is 0, and the first input is NaN */
    bool no_beta;   /* it is 0, and what it would multiply is NaN */
} exercise;

/* Sets all but the operation, the sizes and the arrays' places from `variant`. */
exercise exercise_varied(exercise from, unsigned variant);

/* What is done just before the call and just after it, for a test that watches it. */
typedef struct exercise_hooks {
    void (*before)(void);
    bool (*after)(anyla_status status); /* false to make the call again, from the start */
} exercise_hooks;

/* `hooks` may be null. */
void exercise_try(anyla_context *context, exercise from, const exercise_hooks *hooks);

/* Every operation at awkward sizes in many layouts, on a context whose caps cut it up. */
void exercise_in_pieces(anyla_context *context, int variants);

#endif
