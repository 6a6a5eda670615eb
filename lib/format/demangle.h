/* C++ and Rust linker names as their authors wrote them. */
#ifndef PT_FORMAT_DEMANGLE_H
#define PT_FORMAT_DEMANGLE_H

#include "format/decoder.h"

/*
 * Add a function's name to the section's strings, demangled unless the user
 * said not to. The caller can tell by comparing the result with the name.
 */
uint32_t pt_add_symbol(struct pt_decoder *, struct pt_str name);

#endif
