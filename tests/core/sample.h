/* A batch of matrices of small whole numbers, in any memory and layout, with a twin on the heap
 * that holds what it should hold. Sums of such numbers are exact, however they are cut up. */
#ifndef ANYLA_TESTS_CORE_SAMPLE_H
#define ANYLA_TESTS_CORE_SAMPLE_H

#include "fixture.h"

typedef enum place { HEAP, PINNED, MANAGED, DEVICE, STATIC, STACK, PLACES } place;

/* The last is for inputs: one member, repeated. */
typedef enum layout { COLUMNS, ROWS, INTERLEAVED, PADDED, REVERSED, BROADCAST, LAYOUTS } layout;

enum { SAMPLE_SMALL_BYTES = 4096 }; /* the most in STATIC or STACK */

typedef struct sample {
    anyla_context *context;
    place where;
    int64_t bytes;
    char *memory;
    char *twin;
    anyla_array view; /* (count, rows, columns) */
    _Alignas(16) char on_stack[SAMPLE_SMALL_BYTES];
} sample;

/* `made` is a local variable. Up to four samples with different seeds from 0 to 3 may exist. */
void sample_create(sample *made, anyla_context *context, int seed, place where, layout order,
                   int32_t type, const int64_t shape[3]);

/* The same view of the twin. */
anyla_array sample_twin(const sample *from);

/* Elements of the twin; the first heeds the view's conjugate flag. */
double _Complex sample_get(const sample *from, int64_t member, int64_t row, int64_t column);
void sample_expect(const sample *from, int64_t member, int64_t row, int64_t column,
                   double _Complex value);

/* Makes every element, and the padding, a NaN. */
void sample_spoil(const sample *from);

/* Copies the twin to the sample. */
void sample_send(const sample *from);

/* Compares all of it, padding included, with the twin, and then frees both. */
void sample_check(sample *from, double tolerance);

#endif
