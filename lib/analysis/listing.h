/* Self and total for each line of source, grouped by function and file. */
#ifndef PT_ANALYSIS_LISTING_H
#define PT_ANALYSIS_LISTING_H

#include "analysis/flat.h"
#include "analysis/sample_rate.h"
#include "analysis/side.h"
#include "base/pattern.h"
#include "io/source_files.h"

struct pt_listing_weights {
	pt_weight self[PT_SIDES], total[PT_SIDES];
};

struct pt_listing_line {
	struct pt_listing_weights weights;
	int64_t number; /* 0 for the weight whose line is unknown */
	uint32_t block; /* an id of block_keys */
};

/* The lines of one function in one file. Inlined code may make it several. */
struct pt_listing_block {
	struct pt_str function, file; /* each has a NUL after it */
	struct pt_listing_weights weights;
	int64_t start_line;                  /* of the function, or 0 */
	const struct pt_listing_line *lines; /* those with weight, in order */
	size_t nlines;
	pt_weight function_self, function_total; /* what it is ranked by */
};

/* Set the first four members before anything else; the rest starts as zeros. */
struct pt_listing {
	enum pt_side side; /* of the captures that are being added */
	bool has_base;
	/* List only the functions that one of these matches; borrowed. */
	struct pt_pattern *const *patterns;
	size_t npatterns;

	/*
	 * After pt_listing_end: the blocks that have lines, by the self of
	 * their functions or, with a base, by its change.
	 */
	struct pt_listing_block *blocks;
	size_t nblocks, nfunctions;
	pt_weight self[PT_SIDES];     /* of everything that was added */
	pt_weight self_without_lines; /* of the functions that were asked for */

	struct pt_metric_choice *choice;
	struct pt_sample_rates rates;
	struct pt_by by_line, by_block;
	struct pt_listing_side {
		/* In the metric and, to compare rates, in the sampled event. */
		struct pt_listing_sums {
			struct pt_flat lines, blocks;
		} sums, event_sums;
		/* From a function and a file, in names, to its first line. */
		struct pt_map start_lines;
	} sides[PT_SIDES];
	struct pt_strings names;
	struct pt_keys block_keys;
	struct pt_listing_line *lines;
	size_t nlines, lines_cap, blocks_cap;
};

/* Options for a pt_stack_totals sink that feeds the listing. */
struct pt_stack_totals_opts pt_listing_totals_opts(
    struct pt_listing *, struct pt_metric_choice *);

/*
 * After the last capture: make the blocks. If the two sides were sampled at
 * different rates, the weights and the choice become those of the event.
 */
int pt_listing_end(struct pt_listing *, struct pt_error *);
void pt_listing_free(struct pt_listing *);

/*
 * pt_source_files_find for a block. JFR records no file, so a method of the
 * class a.b.C is looked for in a/b/C.java, and likewise for Kotlin.
 */
const struct pt_source_file *pt_listing_source(const struct pt_listing_block *,
    struct pt_source_files *, struct pt_error *);

/*
 * A line with weight that the file lacks or that holds no code, which shows
 * that the file is another version than the one recorded; else 0.
 */
int64_t pt_listing_stale_line(
    const struct pt_listing_block *, const struct pt_source_file *);

#endif
