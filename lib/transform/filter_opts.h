/* The options of a filter: their values, and how a command line spells them. */
#ifndef PT_TRANSFORM_FILTER_OPTS_H
#define PT_TRANSFORM_FILTER_OPTS_H

#include "transform/frame_window.h"
#include "transform/match.h"

/* The options that take patterns. */
enum pt_filter_option {
	PT_FILTER_DURING,
	PT_FILTER_THREAD,
	PT_FILTER_EXCLUDE_THREAD,
	PT_FILTER_LABEL,
	PT_FILTER_EXCLUDE_LABEL,
	PT_FILTER_EXCLUDE,
	PT_FILTER_MODULE,
	PT_FILTER_FILE,
	PT_FILTER_EXCLUDE_MODULE,
	PT_FILTER_FUNCTION,
	PT_FILTER_HIDE,
	PT_FILTER_HIDE_MODULE,
	PT_FILTER_ONLY_MODULE,
	PT_FILTER_PRUNE,
	PT_FILTER_OPTIONS
};

/*
 * Start from PT_FILTER_NOTHING. pt-filter(1) says what each option does. The
 * lists are owned, and the texts in them are borrowed.
 */
struct pt_filter_opts {
	struct pt_texts patterns[PT_FILTER_OPTIONS], name_keys, renames,
	    metric_renames;
	unsigned pattern_flags;
	int64_t since, until, slower_than; /* or PT_NO_TIME */
	int64_t frame_no;   /* or PT_NO_FRAME or PT_WORST_FRAME */
	const char *frame;  /* or NULL; it counts only with frame_no */
	uint64_t max_depth; /* or 0 */
	bool keep_callers, collapse_recursion, simplify;
	bool records_loop; /* for a stream: see model/loop_record.h */
	const struct pt_diag *diag;
};

#define PT_FILTER_NOTHING \
	{ \
		.since = PT_NO_TIME, .until = PT_NO_TIME, \
		.slower_than = PT_NO_TIME, .frame_no = PT_NO_FRAME \
	}

/* An option as a flag of the command line. */
struct pt_filter_flag {
	const char *name;     /* NULL ends the table */
	const char *argument; /* what --help calls it, or NULL if it has none */
	size_t offset;        /* of its value in the options */
	enum pt_filter_flag_kind {
		PT_FLAG_SWITCH,   /* bool */
		PT_FLAG_TEXTS,    /* struct pt_texts */
		PT_FLAG_TIME,     /* int64_t */
		PT_FLAG_DEPTH,    /* uint64_t */
		PT_FLAG_FRAME_NO, /* int64_t */
		PT_FLAG_FRAME,    /* const char * */
	} kind;
	char letter; /* or 0 */
	const char *help;
};

/* Every option, in the order in which they apply. */
extern const struct pt_filter_flag pt_filter_flags[];

/* Set the option with this long name, as "--NAME TEXT" would. */
int pt_filter_opts_take(struct pt_filter_opts *, const char *name,
    const char *text, struct pt_error *);

/* The option that applies last of those that are set, or NULL if none is. */
const struct pt_filter_flag *pt_filter_opts_last(const struct pt_filter_opts *);

/* Whether a filter with these options would change nothing. */
bool pt_filter_opts_empty(const struct pt_filter_opts *);

/*
 * Append the options as words for a shell. Options that mean the same are
 * always spelled the same way.
 */
void pt_filter_opts_spell(const struct pt_filter_opts *, struct pt_buf *line);
/* The same for -E, -i and --exact alone. */
void pt_pattern_flags_spell(unsigned flags, struct pt_buf *);

/* A copy with lists of its own. Free it even if this fails. */
int pt_filter_opts_copy(struct pt_filter_opts *to,
    const struct pt_filter_opts *from, struct pt_error *);
void pt_filter_opts_free(struct pt_filter_opts *);

#endif
