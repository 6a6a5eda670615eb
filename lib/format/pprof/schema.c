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

void
pt_pprof_placeholder(struct pt_buf *b, struct pt_str module_path)
{
	struct pt_str name = pt_str_basename(module_path);
	bool bare = !pt_str_starts(name, "[") || !pt_str_ends(name, "]");

	pt_buf_repeat(b, '[', bare);
	pt_buf_add(b, name.len > 0 ? name : PT_STR("unknown"));
	pt_buf_repeat(b, ']', bare);
}
