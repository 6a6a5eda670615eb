/* Demangling C++ and Rust linker names. */
#ifndef PT_CODEC_DEMANGLE_H
#define PT_CODEC_DEMANGLE_H

#include "codec/decoder.h"

/* Whether it has the prefix of a mangled name. macOS adds an underscore. */
static inline bool
pt_looks_mangled(struct pt_str name)
{
	if (pt_str_starts(name, "__"))
		name = pt_str_from(name, 1);
	return pt_str_starts(name, "_Z") || pt_str_starts(name, "_R");
}

/*
 * Add a function's name to the section's strings, demangled unless the user
 * said not to. The caller can tell by comparing the result with the name.
 */
uint32_t pt_add_symbol(struct pt_decoder *, struct pt_str name);

#endif
