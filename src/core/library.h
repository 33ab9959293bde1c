/* Vendor libraries, opened through handles of our own. The host program may hold the same names
 * with other integer widths, and so does our drop-in library, so no name is looked up globally. */
#ifndef ANYLA_CORE_LIBRARY_H
#define ANYLA_CORE_LIBRARY_H

#ifdef __cplusplus
extern "C" {
#endif

/* Opens the first of `files` that has all of `symbols`, and stores their addresses in order. Both
 * lists end with a null. If `variable` is not null and is set in the environment, it names the only
 * file to try. A library that depends on anyla is passed over. Returns the handle, in which dlsym
 * finds optional names and which is never closed; or null. Call it once, and keep the result.
 *
 * Only these addresses are sure to be the library's own: a wrapper, such as the reference
 * cblas_dgemm, may call a global name in its turn. */
void *library_open(const char *variable, const char *const *files, const char *const *symbols,
                   void **addresses);

#ifdef __cplusplus
}
#endif

#endif
