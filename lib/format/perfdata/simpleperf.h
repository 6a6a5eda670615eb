/* What Android's simpleperf adds to a perf.data: event names and symbols. */
#ifndef PT_FORMAT_PERFDATA_SIMPLEPERF_H
#define PT_FORMAT_PERFDATA_SIMPLEPERF_H

#include "codec/cursor.h"
#include "codec/decoder.h"
#include "symbol/ranges.h"

/* The symbols of one of the device's files. */
struct pt_simpleperf_file {
	struct pt_symbols symbols;
	enum {
		PT_BY_FILE_OFFSET,
		PT_BY_MAPPING_OFFSET, /* from the start of its mapping */
		PT_BY_ADDRESS,
	} order;
	uint64_t shift; /* from one of its own addresses to that order */
};

/* {0} is empty. */
struct pt_simpleperf {
	bool is_producer;
	bool by_frame_pointers; /* else its unwinder has moved callers into
	                           their calls */
	uint32_t event_types; /* lines of "name,type,config", in the section */
	struct pt_ids file_of_path; /* an index plus 1 */
	struct pt_simpleperf_file **files;
	size_t nfiles, files_cap;
};

void pt_simpleperf_read_meta(
    struct pt_simpleperf *, struct pt_section *, struct pt_cursor *);
int pt_simpleperf_read_files(struct pt_simpleperf *, struct pt_decoder *,
    struct pt_cursor *, bool old_layout);
void pt_simpleperf_free(struct pt_simpleperf *);

/* The name of an event, or "". */
struct pt_str pt_simpleperf_event_name(const struct pt_simpleperf *,
    const struct pt_section *, uint32_t type, uint64_t config);

/* The file whose path is this string of the section, or NULL. */
static inline const struct pt_simpleperf_file *
pt_simpleperf_file(const struct pt_simpleperf *sp, uint32_t path)
{
	const uint32_t id = pt_ids_get(&sp->file_of_path, path);

	return id == 0 ? NULL : sp->files[id - 1];
}

#endif
