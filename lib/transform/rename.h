/* New names for functions: by substitutions, and then by simplifying. */
#ifndef PT_TRANSFORM_RENAME_H
#define PT_TRANSFORM_RENAME_H

#include "transform/rewrite.h"

/* {0} changes nothing. */
struct pt_namer {
	struct pt_substitution *substitutions;
	size_t count;
	bool simplify;
	struct pt_ids names; /* for each name of the section, the new one + 1 */
	struct pt_buf name, scratch;
};

/*
 * Each text is /REGEX/TEXT/, and they apply in turn. Free the namer even if
 * this fails.
 */
int pt_namer_init(struct pt_namer *, const struct pt_texts *, bool simplify,
    unsigned pattern_flags, struct pt_error *);
void pt_namer_free(struct pt_namer *);

/* As pt_match_end, pt_match_join and pt_match_warn. */
void pt_namer_end(struct pt_namer *);
void pt_namer_join(struct pt_namer *, const struct pt_namer *other);
void pt_namer_warn(const struct pt_namer *, const struct pt_diag *);

/* The step of a rule that has a namer. */
int pt_rule_rename(const struct pt_rule *, struct pt_step *, struct pt_error *);

#endif
