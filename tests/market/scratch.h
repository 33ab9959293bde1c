/* A file in the working folder, for one test program to write and read. */
#ifndef ANYLA_TESTS_MARKET_SCRATCH_H
#define ANYLA_TESTS_MARKET_SCRATCH_H

#include "anyla.h"
#include "check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BANNER "%%MatrixMarket matrix "
#define SUCCEEDS(call) CHECK_THAT((call) == ANYLA_OK, "%s", anyla_error_message())
#define REFUSES(call, cause)                                                                       \
    (void)(CHECK_EQUAL(call, ANYLA_ERROR_ARGUMENT) && CHECK_CONTAINS(anyla_error_message(), cause))

static char scratch[64];

static inline int scratch_main(int argc, char **argv, const check_case *cases, int count)
{
    snprintf(scratch, sizeof scratch, "scratch-%d.mtx", (int)getpid());
    int status = check_main(argc, argv, cases, count);
    remove(scratch);
    return status;
}

static inline FILE *scratch_open(const char *mode)
{
    FILE *file = fopen(scratch, mode);
    if (!file) {
        perror(scratch);
        exit(1);
    }
    return file;
}

static inline const char *scratch_with(const char *text)
{
    FILE *file = scratch_open("wb");
    fputs(text, file);
    fclose(file);
    return scratch;
}

static inline void scratch_holds(const char *expected)
{
    char text[1000] = "";
    FILE *file = scratch_open("rb");
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    CHECK_THAT(strcmp(text, expected) == 0, "the file holds \"%s\"", text);
}

static inline bool read_dense(const char *path, anyla_array a)
{
    anyla_market *matrix;
    bool done = SUCCEEDS(anyla_market_read(&matrix, path, a.type)) &&
                SUCCEEDS(anyla_market_get_dense(matrix, &a));
    anyla_market_destroy(matrix);
    return done;
}

static inline int64_t fact(const anyla_market *matrix, const char *key)
{
    int64_t value = -1;
    SUCCEEDS(anyla_market_get_integer(matrix, key, &value));
    return value;
}

#endif
