/*
 * The patterns of the command line. A literal one matches a name as it is or
 * as a report prints it, escapes and ellipsis included, so that pasting works.
 */
#ifndef PT_BASE_PATTERN_H
#define PT_BASE_PATTERN_H

#include "base/buf.h"

enum {
	PT_PATTERN_REGEX = 1,       /* -E */
	PT_PATTERN_IGNORE_CASE = 2, /* -i */
	PT_PATTERN_EXACT = 4,       /* --exact */
};

struct pt_pattern;

/* The text is borrowed for the pattern's life. */
struct pt_pattern *pt_pattern_new(
    const char *text, unsigned flags, struct pt_error *);
void pt_pattern_free(struct pt_pattern *);

/* 1, 0 or -1. It is slow, so cache the answer for each name. */
int pt_pattern_match(struct pt_pattern *, struct pt_str, struct pt_error *);

/*
 * For a regular expression: append the name to the buffer with each match
 * replaced by the text, in which $1 is the first group.
 */
int pt_pattern_replace(struct pt_pattern *, struct pt_str name,
    const char *text, struct pt_buf *, struct pt_error *);

/* Add what another pattern of the same text has matched or come near. */
void pt_pattern_join(struct pt_pattern *, const struct pt_pattern *other);

/*
 * If the pattern has matched no name yet, warn "no NOUN matches ...", suggest
 * -E or the nearest of the names that it was tried on, and return true.
 */
bool pt_pattern_warn_unmatched(
    const struct pt_pattern *, const char *noun, const struct pt_diag *);

#endif
