/* What a generated C or C++ program defines, and what it may call. Unlike
 * Harness.h, this is C89 and brings no other declarations with it. */
#ifndef CUJIT_INTEGRATION_HOST_H
#define CUJIT_INTEGRATION_HOST_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns 1, or throws, if the source is refused. Otherwise hands the code on,
 * or leaves it in kernel.ptx or kernel.cubin. */
int compileKernel(const char *Source, const char *Name, const char *Arch,
                  int Debug);

/* NOLINTBEGIN(readability-redundant-declaration): Harness.h has them too. */
void useCode(const void *Code, size_t Size);
void useText(const char *Ptx);
/* NOLINTEND(readability-redundant-declaration) */
/* Prints a digest of the bytes. */
void observe(const char *Label, const void *Bytes, size_t Size);

#ifdef __cplusplus
}
#endif

#endif
