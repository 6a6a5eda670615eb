/* A tool's flags are one table, which both the parser and --help read. */
#ifndef CMD_COMMON_FLAGS_H
#define CMD_COMMON_FLAGS_H

#include <stdio.h>

#include "base/error.h"

struct flag {
	char letter;      /* or 0 */
	const char *name; /* NULL ends a table */
	/* What --help calls its argument, or NULL if it takes none. */
	const char *argument;
	/*
	 * Parses the argument; its error need not name the flag. If this is
	 * NULL, the flag separates the operands and appears among them as a
	 * NULL.
	 */
	int (*take)(const struct flag *, const char *text, struct pt_error *);
	void *target;
	const char *help; /* one line of at most 50 columns */
};

/* Words from the command line, in order; {0} is empty. */
struct words {
	const char **at;
	size_t count, cap;
};

/* Flags as they were given, in order; {0} is empty. */
struct flag_uses {
	struct flag_use {
		const struct flag *flag;
		const char *argument; /* or NULL */
	} * at;
	size_t count, cap;
};

/* The usual ways to take a flag, each with the type of its target. */
int take_switch(
    const struct flag *, const char *, struct pt_error *); /* bool */
int take_text(
    const struct flag *, const char *, struct pt_error *); /* char * */
int take_word(const struct flag *, const char *, struct pt_error *); /* words */
int take_count(
    const struct flag *, const char *, struct pt_error *); /* uint64_t */
int take_time(
    const struct flag *, const char *, struct pt_error *); /* int64_t */
int take_size(
    const struct flag *, const char *, struct pt_error *); /* size_t */
/* An int64_t: a time, or a rate such as 60fps, whose period is rounded up. */
int take_budget(const struct flag *, const char *, struct pt_error *);
/* A double that is not negative; a % may follow it. */
int take_real(const struct flag *, const char *, struct pt_error *);
/* An enum: the word's position in an argument such as "self|total". */
int take_choice(const struct flag *, const char *, struct pt_error *);

/*
 * Take the flags of the tables, which end with NULL, and list them in uses. Add
 * the other words to operands as they come. Long names are never abbreviated,
 * since a new flag could then break a script.
 */
int flags_parse(const struct flag *const *tables, char *argv[],
    struct words *operands, struct flag_uses *uses, struct pt_error *);

void flags_print(FILE *, const struct flag *table);

#endif
