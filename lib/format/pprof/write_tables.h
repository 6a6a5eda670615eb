/*
 * The tables of a profile that is being written: strings, functions, locations
 * and mappings. Each entry is made when it is first asked for, so the profile
 * holds only what is used, and equal records give equal bytes.
 */
#ifndef PT_FORMAT_PPROF_WRITE_TABLES_H
#define PT_FORMAT_PPROF_WRITE_TABLES_H

#include "base/array.h"
#include "model/section.h"

/* Set section; the rest starts as zeros. */
struct pt_pprof_tables {
	struct pt_section *section;
	size_t repaired; /* strings with bytes that were not UTF-8 */

	struct pt_buf strings, functions, locations; /* as written */
	struct pt_buf message, text, valid;
	uint32_t nstrings, nlocations, nmappings, second_empty;
	struct pt_ids string_ids, mapping_ids;
	struct pt_keys function_ids;
	struct pt_pprof_frame *frames;
	struct pt_pprof_mapping *mappings;
	size_t mappings_cap;
	/* Runs of frames that share a location: see find_location. */
	struct pt_map runs;
	struct pt_ids run_locations;
	bool failed;
};

/* Returns -1 if memory runs out, as does pt_pprof_tables_write. */
int pt_pprof_tables_open(struct pt_pprof_tables *);
void pt_pprof_tables_close(struct pt_pprof_tables *);

/* The index of a string. */
uint32_t pt_pprof_tables_text(struct pt_pprof_tables *, struct pt_str);
/* The same, but never 0, which in a label means that it has no value. */
uint32_t pt_pprof_tables_value(struct pt_pprof_tables *, struct pt_str);

/* Append the ids of a stack's locations as varints, the leaf first. */
void pt_pprof_tables_stack(
    struct pt_pprof_tables *, uint32_t node, struct pt_buf *);

/* Append all of the tables, as fields of the Profile. */
int pt_pprof_tables_write(struct pt_pprof_tables *, struct pt_buf *);

#endif
