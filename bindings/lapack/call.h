/* Decides who runs a call: anyla, or the next library. Each routine has the form
 *
 *     call c = call_begin(...);
 *     if (c.is_ours)
 *         call_settle(&c, anyla_...(NULL, ..., c.options));
 *     if (!c.is_ours)
 *         c.next(...);
 *     call_end(&c);
 */
#ifndef ANYLA_LAPACK_CALL_H
#define ANYLA_LAPACK_CALL_H

#include "next.h"

#include <stdbool.h>

enum { MAX_ARRAYS = 5 };

typedef struct call {
    routine routine;
    int32_t type;
    bool is_ours;
    bool on_host; /* every array is, so that the next library could take it */
    bool nested;  /* within another call of this library */
    const anyla_options *options;
    any_function *next;
} call;

/* The call takes about rows * columns * depth multiplications. Unused `arrays` are null. */
call call_begin(routine which, int32_t type, int rows, int columns, int depth,
                const void *const arrays[MAX_ARRAYS]);

/* Waits for the results. After a failure it clears `is_ours` if the next library can take the call,
 * and otherwise, since the caller cannot be told, prints why and ends the program. */
void call_settle(call *c, anyla_status status);

void call_end(const call *c);

static inline bool is_on_host(const void *data)
{
    return anyla_memory_of(data) <= ANYLA_MEMORY_PINNED;
}

/* 'N', 'T' or 'C' for that letter in either case, and otherwise 0. */
static inline char transpose_letter(char letter)
{
    char capital = (char)(letter & ~('a' - 'A'));
    return capital == 'N' || capital == 'T' || capital == 'C' ? capital : 0;
}

/* The position of the first argument that is marked bad, or 0. */
static inline int first_bad(const bool *bad, int count)
{
    for (int position = 1; position < count; position++) {
        if (bad[position])
            return position;
    }
    return 0;
}

static inline bool is_too_short(int leading, int rows)
{
    return leading < 1 || leading < rows;
}

static inline anyla_array fortran_matrix(const void *data, int32_t type, int rows, int columns,
                                         int leading)
{
    return anyla_array_make(data, type, 2, (int64_t[]){rows, columns}, (int64_t[]){1, leading});
}

#endif
