/* The elements of a .npy file, and their conversion to the types that the library computes in. */
#ifndef ANYLA_CLI_NPY_ELEMENT_H
#define ANYLA_CLI_NPY_ELEMENT_H

#include "failure.h"

#include <stdbool.h>

typedef struct npy_element {
    char kind;    /* NumPy's letter: b, i, u, f or c */
    int size;     /* bytes */
    bool swapped; /* not in this machine's byte order */
} npy_element;

/* From a type string such as "<f8". The message of a refusal continues the file's name. */
exit_status npy_element_parse(const char *descr, npy_element *element);

/* The floating anyla_type that is nearest to the element's. */
int32_t npy_element_type(npy_element element);

/* Whether the stored bytes are already values of `type`. */
bool npy_element_is(npy_element element, int32_t type);

/* Converts `count` stored elements to `type`, which is complex if they are. */
void npy_element_convert(npy_element element, const unsigned char *stored, int64_t count,
                         int32_t type, void *values);

#endif
