/* What is known of one address in a program. */
#ifndef PT_SYMBOL_PLACE_H
#define PT_SYMBOL_PLACE_H

#include <stdint.h>

#include "base/str.h"

/* Of more calls inlined at one address, the outermost ones are kept. */
#define PT_MAX_INLINED 256

/* The function, and then each call that is inlined into the one before it. */
struct pt_place {
	struct pt_call {
		struct pt_str symbol, file; /* either may be empty */
		uint32_t line;              /* 0 if unknown */
	} calls[PT_MAX_INLINED];
	size_t count; /* 0 if the address has no name */
};

#endif
