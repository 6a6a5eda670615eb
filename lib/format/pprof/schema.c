/* Facts about profile.proto that the reader and the writer share. */
#include "format/pprof/pprof.h"

const char *
pt_pprof_has_word(unsigned field)
{
	static const char *const words[] = {
	    "functions", "files", "lines", "inlining"};

	return words[field - MAPPING_HAS_FUNCTIONS];
}
