#include "next.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>

/* The program's own, or else its BLAS's. */
extern void xerbla_(const char *name, const int *position, size_t name_length)
    __attribute__((weak));

name_text routine_name(routine which, int32_t type)
{
    static const char *const stems[ROUTINE_COUNT] = {"gemm", "getrf", "getrs", "getri", "gesv"};
    name_text name;
    snprintf(name.text, sizeof name.text, "%c%s", "sdcz"[type - ANYLA_F32], stems[which]);
    return name;
}

/* The linker drops a BLAS that this library leaves unused, and one that a plugin brought in is not
 * in the search order. The system's then stands in, unless it is this library by another name. */
static void *find_in_system(routine which, const char *symbol)
{
    const char *const files[] = {which == ROUTINE_GEMM ? "libblas.so.3" : "liblapack.so.3",
                                 "libopenblas.so.0"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        void *handle = dlopen(files[i], RTLD_LAZY | RTLD_LOCAL);
        if (!handle)
            continue;
        void *address = dlsym(handle, "anyla_version") ? NULL : dlsym(handle, symbol);
        if (address)
            return address;
        dlclose(handle);
    }
    return NULL;
}

any_function *next_function(routine which, int32_t type)
{
    static struct {
        _Atomic(any_function *) function;
        atomic_bool known;
    } found[ROUTINE_COUNT][TYPE_COUNT];
    int column = type - ANYLA_F32;
    if (!found[which][column].known) {
        char symbol[sizeof(name_text) + 1];
        snprintf(symbol, sizeof symbol, "%s_", routine_name(which, type).text);
        void *address = dlsym(RTLD_NEXT, symbol);
        found[which][column].function =
            (any_function *)(address ? address : find_in_system(which, symbol));
        found[which][column].known = true;
    }
    return found[which][column].function;
}

int report_bad_argument(routine which, int32_t type, int position)
{
    enum { FORTRAN_NAME_LENGTH = 6 };
    name_text name = routine_name(which, type);
    if (!xerbla_) {
        fprintf(stderr, "anyla: argument %d of %s has an illegal value\n", position, name.text);
        return -position;
    }
    char capitals[FORTRAN_NAME_LENGTH + 1] = "      ";
    for (int i = 0; i < FORTRAN_NAME_LENGTH && name.text[i]; i++)
        capitals[i] = (char)(name.text[i] - 'a' + 'A');
    xerbla_(capitals, &position, FORTRAN_NAME_LENGTH);
    return -position;
}
