/* The header of a .npy file: a Python dictionary of 'descr', 'fortran_order' and 'shape'. */
#ifndef ANYLA_CLI_NPY_HEADER_H
#define ANYLA_CLI_NPY_HEADER_H

#include "npy_element.h"

#include <stddef.h>

typedef struct npy_header {
    npy_element element;
    bool fortran_order;
    int rank;
    int64_t shape[ANYLA_MAX_RANK];
} npy_header;

/* Parses `length` bytes, with no terminator. The size of an accepted shape overflows in no element
 * type. The message of a refusal continues the file's name. */
exit_status npy_header_parse(const char *text, size_t length, npy_header *header);

#endif
