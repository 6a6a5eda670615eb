/* C++ and Rust linker names as their authors wrote them. */
#ifndef PT_CODEC_DEMANGLE_H
#define PT_CODEC_DEMANGLE_H

#include "codec/decoder.h"

/* Whether it starts as they do. macOS puts one more underscore in front. */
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
