/* The threads of all inputs, as they are known after their sections end. */
#ifndef PT_ANALYSIS_ROSTER_H
#define PT_ANALYSIS_ROSTER_H

#include "analysis/order.h"
#include "base/array.h"
#include "model/section.h"

struct pt_member {
	uint32_t name, tid, source; /* ids of names; tid may be 0 */
	uint32_t section;           /* from 1, of those that have members */
	bool namesake;              /* its section has another of its name */
};

/* {0} is empty. Like a section, it remembers failure and gives 0 meanwhile. */
struct pt_roster {
	struct pt_strings names; /* of threads, and for the owner's use */
	struct pt_member *at;    /* from 1, in the order first asked for */
	uint32_t count, sections;
	size_t cap;
	bool failed;

	/* For the current section. */
	uint32_t earlier;      /* how many members the others have */
	struct pt_ids members; /* by thread */
	struct pt_ids bearers; /* by name: its latest member */
	struct pt_buf scratch;
};

/* Call this as each section begins. */
void pt_roster_begin(struct pt_roster *);

/* The member that a thread of the current section is. */
uint32_t pt_roster_member(
    struct pt_roster *, const struct pt_section *, uint32_t thread);

uint32_t pt_roster_add_name(struct pt_roster *, struct pt_str);
void pt_roster_free(struct pt_roster *);

/* It has a NUL after it. */
static inline struct pt_str
pt_roster_name(const struct pt_roster *r, uint32_t id)
{
	return pt_strings_get(&r->names, id);
}

/* The bytewise order of two names. */
static inline int
pt_roster_compare(const struct pt_roster *r, uint32_t a, uint32_t b)
{
	return a == b ?
	    0 :
	    pt_str_compare(pt_roster_name(r, a), pt_roster_name(r, b));
}

/* The order of two members: by section, then by name. */
int pt_roster_order(const struct pt_roster *, uint32_t a, uint32_t b);

#endif
