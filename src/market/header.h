/* A file's banner and size line. */
#ifndef ANYLA_MARKET_HEADER_H
#define ANYLA_MARKET_HEADER_H

#include "market/source.h"

typedef enum market_object { OBJECT_MATRIX, OBJECT_VECTOR } market_object;
typedef enum market_format { FORMAT_COORDINATE, FORMAT_ARRAY } market_format;
typedef enum market_field { FIELD_REAL, FIELD_COMPLEX, FIELD_INTEGER, FIELD_PATTERN } market_field;
typedef enum market_symmetry {
    SYMMETRY_GENERAL,
    SYMMETRY_SYMMETRIC,
    SYMMETRY_SKEW,
    SYMMETRY_HERMITIAN
} market_symmetry;

/* The banner's words, by the values above; each list ends with a null. */
extern const char *const object_names[];
extern const char *const format_names[];
extern const char *const field_names[];
extern const char *const symmetry_names[];

typedef struct market_header {
    market_object object;
    market_format format;
    market_field field;
    market_symmetry symmetry;
    int64_t rows;
    int64_t columns;     /* 1 for a vector */
    int64_t entries;     /* that the file must hold */
    bool omits_diagonal; /* as a skew-symmetric array should */
} market_header;

/* Leaves the source at the start of the line after the size line. */
anyla_status header_read(text_source *source, market_header *header);

/* Sets `entries` and `omits_diagonal` for an array, whose size must not overflow. */
void header_count_array(market_header *header);

#endif
