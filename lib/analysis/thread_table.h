/* The threads of all inputs, kept after their sections have ended. */
#ifndef PT_ANALYSIS_THREAD_TABLE_H
#define PT_ANALYSIS_THREAD_TABLE_H

#include "analysis/order.h"
#include "base/array.h"
#include "model/section.h"

struct pt_thread_info {
	uint32_t name, tid, pid,
	    source;       /* ids of names; tid and pid may be 0 */
	uint32_t section; /* from 1, counting sections that have threads here */
	bool name_is_shared; /* another thread of its section has this name */
};

/* {0} is empty. Like a section, it remembers failure and gives 0 meanwhile. */
struct pt_thread_table {
	struct pt_strings names;   /* of threads, and for the owner's use */
	struct pt_thread_info *at; /* from 1, in the order first asked for */
	uint32_t count, sections;
	size_t cap;
	size_t bytes; /* that it holds, roughly */
	bool failed;

	/* For the current section. */
	uint32_t earlier;             /* how many rows earlier sections have */
	struct pt_ids thread_rows;    /* by thread */
	struct pt_ids latest_by_name; /* by name: the latest row that has it */
	struct pt_buf scratch;
};

/* Call this as each section begins. */
void pt_thread_table_begin(struct pt_thread_table *);

/* The row for a thread of the current section or its track, added if new. */
uint32_t pt_thread_table_add(
    struct pt_thread_table *, const struct pt_section *, uint32_t thread);

uint32_t pt_thread_table_add_name(struct pt_thread_table *, struct pt_str);
void pt_thread_table_free(struct pt_thread_table *);

/* It has a NUL after it. */
static inline struct pt_str
pt_thread_table_name(const struct pt_thread_table *r, uint32_t id)
{
	return pt_strings_get(&r->names, id);
}

/* The natural order of two names: 9 comes before 10. */
static inline int
pt_thread_table_compare(const struct pt_thread_table *r, uint32_t a, uint32_t b)
{
	return a == b ? 0 :
			pt_str_compare_natural(pt_thread_table_name(r, a),
			    pt_thread_table_name(r, b));
}

/* The order of two rows: by section, then by name. */
int pt_thread_table_order(
    const struct pt_thread_table *, uint32_t a, uint32_t b);

#endif
