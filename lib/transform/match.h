/* The patterns of one option, and which rows of a section they match. */
#ifndef PT_TRANSFORM_MATCH_H
#define PT_TRANSFORM_MATCH_H

#include "base/array.h"
#include "base/pattern.h"
#include "model/section.h"

/* The arguments of an option that may be repeated; {0} is none. */
struct pt_texts {
	const char **at;
	size_t count, cap;
};

/* What the patterns are about, and so what an id is. */
enum pt_subject {
	PT_OF_FUNCTION, /* of a frame; 0 is the empty stack */
	PT_OF_SPAN,     /* the same, but only spans' own frames are asked */
	PT_OF_MODULE,   /* of a frame: path, base name or an attr */
	PT_OF_FILE,     /* of a frame: path or base name */
	PT_OF_THREAD,   /* of a thread: name or tid */
	PT_OF_ALL_KEYS, /* of a label set: KEY=PAT holds for every key */
	PT_OF_ANY_KEY,  /* the same, for some key */
};

/* {0} has no patterns, and matches nothing. */
struct pt_match {
	enum pt_subject subject;
	struct pt_term *terms;
	size_t count;
	struct pt_ids answers;
	struct pt_buf scratch;
};

/* The texts are borrowed. Free the match even if this fails. */
int pt_match_init(struct pt_match *, enum pt_subject, const struct pt_texts *,
    unsigned pattern_flags, struct pt_error *);
void pt_match_free(struct pt_match *);

/* Whether a pattern matches: 1, 0 or -1. Each name is tried once. */
int pt_match(struct pt_match *, const struct pt_section *, uint32_t id,
    struct pt_error *);

/*
 * Forget the section. Patterns that have not matched yet are first tried on all
 * its rows, so that none is reported as unmatched because of another option.
 */
int pt_match_end(
    struct pt_match *, const struct pt_section *, struct pt_error *);

/* For labels: the key of a pattern, and pt_match for the patterns of one key.
 */
const char *pt_match_key(const struct pt_match *, size_t term);
int pt_match_label(struct pt_match *, const struct pt_section *,
    uint32_t labels, const char *key, struct pt_error *);

/* Add what another match of the same patterns has found. */
void pt_match_join(struct pt_match *, const struct pt_match *other);

/* Whether one of the patterns is spelled so. */
bool pt_match_has_text(const struct pt_match *, struct pt_str);
bool pt_match_all_matched(const struct pt_match *);

/* Warn of each pattern that matched nothing, and say whether there was one. */
bool pt_match_warn(const struct pt_match *, const struct pt_diag *);

#endif
