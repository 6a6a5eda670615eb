/* The flat table: self and total for each function, or whatever --by says. */
#ifndef PT_ANALYSIS_FLAT_H
#define PT_ANALYSIS_FLAT_H

#include "analysis/key.h"
#include "base/array.h"

struct pt_flat_row {
	pt_weight self, total;
	int64_t calls;
	/* The row's keys: those of its frame, and those of its records. */
	uint32_t frame_key, context;
};

static inline bool
pt_flat_row_is_empty(const struct pt_flat_row *row)
{
	return row->self == 0 && row->total == 0 && row->calls == 0;
}

/* Set by; the rest starts as zeros. */
struct pt_flat {
	const struct pt_by *by;
	/* How totals are summed. Tests set it, to compare the two ways. */
	enum pt_flat_method {
		PT_FLAT_FASTEST,
		PT_FLAT_BY_STACK,
		PT_FLAT_BY_TREE,
	} method;
	struct pt_flat_row *rows; /* in no order; some may be empty */
	size_t count, cap;
	bool has_modules;
	/* With the key "line", its parts, by frame key. The texts are in names.
	 */
	struct pt_flat_location {
		uint32_t function, file;
		int64_t line;
	} * locations;
	size_t locations_cap;
	size_t bytes; /* counted against the memory limit */

	struct pt_strings names;
	struct pt_keys frame_keys, contexts; /* of PT_MAX_KEYS names each */
	struct pt_ids modules;               /* a name for each frame key */
	struct pt_map index;
	struct pt_flat_key_state *key_states; /* for each frame key */
	size_t key_states_cap;
	uint64_t climbs;
	struct pt_ids
	    keys_by_frame; /* of the section being added; 0: not yet */
	struct pt_buf scratch;
};

/* Options for a pt_stack_totals sink that feeds the table. */
struct pt_stack_totals_opts pt_flat_totals_opts(
    struct pt_flat *, struct pt_metric_choice *);

/* What that sink calls. */
int pt_flat_add(struct pt_flat *, const struct pt_section *,
    const struct pt_cells *, struct pt_error *);

void pt_flat_free(struct pt_flat *);

/* The text of the row's key by->at[i]. It has a NUL after it. */
struct pt_str pt_flat_key(
    const struct pt_flat *, const struct pt_flat_row *, size_t i);

/* The base name of the row's module, "[several]", or "". */
struct pt_str pt_flat_module(
    const struct pt_flat *, const struct pt_flat_row *);

#endif
