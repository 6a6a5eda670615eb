/* What the rows of a flat table are: the list of --by. */
#ifndef PT_ANALYSIS_KEY_H
#define PT_ANALYSIS_KEY_H

#include "model/stack_totals.h"

struct pt_key {
	enum pt_key_kind {
		/* These describe a stack frame, so a stack has many. */
		PT_KEY_FUNCTION,
		PT_KEY_LINE,
		PT_KEY_ADDRESS,
		PT_KEY_FILE,
		PT_KEY_MODULE,
		/* These are of a whole record. */
		PT_KEY_THREAD,
		PT_KEY_SOURCE,
		PT_KEY_LABEL,
	} kind;
	char name[256]; /* as the user spelled it */
};

struct pt_by {
	struct pt_key at[PT_MAX_KEYS];
	size_t count;
};

/* Read a list such as "thread,function". */
int pt_by_parse(struct pt_by *, const char *list, struct pt_error *);
bool pt_by_has(const struct pt_by *, enum pt_key_kind);

/*
 * Options for a pt_stack_totals sink that separates what the keys need. The
 * caller sets done.
 */
struct pt_stack_totals_opts pt_by_totals_opts(
    const struct pt_by *, struct pt_metric_choice *);

static inline bool
pt_key_is_of_frame(const struct pt_key *key)
{
	return key->kind < PT_KEY_THREAD;
}

/* A key's text. These may replace scratch's contents. */
struct pt_str pt_key_of_node(enum pt_key_kind, const struct pt_section *,
    uint32_t node, struct pt_buf *scratch);
struct pt_str pt_key_of_context(const struct pt_key *,
    const struct pt_section *, struct pt_context, struct pt_buf *scratch);

#endif
