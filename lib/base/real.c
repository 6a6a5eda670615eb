#include "base/real.h"

#include <stdlib.h>

bool
pt_parse_real(struct pt_str text, bool single, double *value)
{
	char copy[400], *end; /* room for the largest double, spelled out */

	if (text.len == 0 || text.len >= sizeof(copy))
		return false;
	memcpy(copy, text.p, text.len);
	copy[text.len] = '\0';
	*value = single ? (double)strtof(copy, &end) : strtod(copy, &end);
	return end == copy + text.len;
}
