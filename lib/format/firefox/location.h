/* The Gecko layout describes each stack frame with one string, its location. */
#ifndef PT_FORMAT_FIREFOX_LOCATION_H
#define PT_FORMAT_FIREFOX_LOCATION_H

#include <stdint.h>

#include "base/str.h"

/* Its texts are parts of the string, and are empty if it has no such part. */
struct pt_firefox_location {
	struct pt_str function, library, file;
	int64_t line;
	bool is_script; /* the top level of `file`, outside any function */
};

struct pt_firefox_location pt_firefox_parse_location(struct pt_str);

/* Whether a name is only an address: "0x1a2b" or "<unknown at 0x1a2b>". */
bool pt_firefox_parse_address(struct pt_str name, uint64_t *address);

#endif
