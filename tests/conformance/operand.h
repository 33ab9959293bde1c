/* One array of a call, in the memory and layout that the trial asks for.
 *
 * Everything in its block that is not an input's element starts as a NaN that no computation makes
 * and no other operand has: the guard bands, the padding, a triangle that must not be read, and the
 * outputs. After the call, only the outputs may differ, and each must. */
#ifndef ANYLA_CONFORMANCE_OPERAND_H
#define ANYLA_CONFORMANCE_OPERAND_H

#include "layout.h"

/* An axis whose last element is more than 2^31 elements from its first. */
typedef enum spread { SPREAD_NONE, SPREAD_MEMBERS, SPREAD_COLUMNS } spread;

typedef enum residence {
    RESIDENCE_DEVICE,
    RESIDENCE_HOST,
    RESIDENCE_MIXED /* each operand in a kind of memory of its own */
} residence;

typedef struct operand {
    /* Set by the caller. With both an input and an output, the operand is used in place. */
    const batch *input;
    const batch *output;
    int slot; /* differs between the operands of one call */
    layout layout;
    anyla_memory memory;
    part part;
    spread spread;         /* needs one batch axis and LAYOUT_COLUMN */
    bool conjugate;        /* store the input's conjugate, and flag the view */
    bool hermitian;        /* put rubbish in the imaginary part of the input's diagonal */
    bool tight;            /* no guard bands, in an allocation of the exact size */
    const extent *stretch; /* present the input with these batch axes, by strides of zero */

    /* Set by operand_send. */
    anyla_array view;
    footprint place;
    char *block, *before, *after;
} operand;

/* Sets the layout and the memory. Where they are mixed, the seed and the slot choose. */
void operand_present(operand *array, layout arrangement, residence home, uint64_t seed);

/* Each gives false after it has failed or skipped the running case. */
bool operand_send(operand *array);
bool operand_fetch(const operand *array);

/* Once the fetch is done, fills the output. Gives false, and says why in `fault`, if anything else
 * changed or if an element of a whole output was not written. */
bool operand_unpack(const operand *array, char *fault, int fault_size);

#endif
