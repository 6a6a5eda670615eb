/* From the tables that one thread sees to its stacks and strings. */
#ifndef PT_FORMAT_FIREFOX_STACKS_H
#define PT_FORMAT_FIREFOX_STACKS_H

#include "codec/parents.h"
#include "format/firefox/profile.h"

struct pt_firefox_stacks {
	const struct pt_firefox_profile *profile;
	struct pt_error *e;
	/* Each is the thread's own if it has one, and else the shared one. */
	const struct pt_firefox_column *columns[FF_COLUMNS];
	struct pt_firefox_libs *libs;
	const struct pt_firefox_column *categories;

	struct pt_parents parents;
	struct pt_map frames; /* by row of frameTable, and whether a leaf */
	struct pt_ids labels; /* by row of stackTable */
	struct pt_buf name;
};

/* With a NULL thread, it has only the shared tables. It must not move. */
void pt_firefox_stacks_open(struct pt_firefox_stacks *,
    struct pt_firefox_profile *, struct pt_firefox_thread *, struct pt_error *);
void pt_firefox_stacks_close(struct pt_firefox_stacks *);

/* Set the sample's stack and labels from this row of a samples.stack. */
int pt_firefox_sample_stack(struct pt_firefox_stacks *,
    const struct pt_firefox_column *stack, size_t row, struct pt_sample *);

/* The string whose index is in this row of the column; empty for null. */
int pt_firefox_string(const struct pt_firefox_stacks *,
    enum pt_firefox_column_id, size_t row, struct pt_str *);

/* The label set of a category, or 0 if there is no such category. */
uint32_t pt_firefox_category(const struct pt_firefox_stacks *, int64_t index);

#endif
