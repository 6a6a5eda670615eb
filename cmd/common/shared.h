/* The flags that several tools have. Only tool.c needs this. */
#ifndef CMD_COMMON_SHARED_H
#define CMD_COMMON_SHARED_H

#include "tool.h"

/* Values of those flags that shared_apply converts for struct run. */
struct shared {
	bool help, version, regex, ignore_case, exact, has_style;
	enum pt_style style;
	struct words members, symbols;
	struct pt_buf labels, format_options;
	struct format_flag {
		const char *key, *value;
	} format_flags[8];
	size_t nformat_flags;
	struct flag flags[32], pattern_flags[4];
	size_t first_read_flag, end_of_read_flags; /* in flags */
	struct flag_uses uses;
	const struct flag *tables[5];
	size_t tables_in_help; /* the first so many */
};

/* The tables of all the tool's flags. Their targets are in shared and run. */
const struct flag *const *shared_flags(
    struct shared *, const struct tool *, struct run *);

/* After parsing, pass the rest on to the run. */
int shared_apply(struct shared *, struct run *);

#endif
