/* Facts about profile.proto that the reader and the writer share. */
#include "codec/wire.h"
#include "format/pprof/pprof.h"

bool
pt_pprof_field_fits(uint64_t number, unsigned type)
{
	if (number >= PROFILE_FIELDS)
		return true;
	if (number == PROFILE_COMMENT)
		return type == PT_WIRE_VARINT || type == PT_WIRE_BYTES;
	if (number <= PROFILE_STRING || number == PROFILE_PERIOD_TYPE)
		return number != 0 && type == PT_WIRE_BYTES;
	return type == PT_WIRE_VARINT;
}

const char *
pt_pprof_has_word(unsigned field)
{
	static const char *const words[] = {
	    "functions", "files", "lines", "inlining"};

	return words[field - MAPPING_HAS_FUNCTIONS];
}
