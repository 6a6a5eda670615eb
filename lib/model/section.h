/*
 * A section is one capture's tables: everything but its records. A reader
 * fills them as it goes, and transforms add to the same tables, so they may
 * hold rows that no record uses. Rows never change once added. Ids count from
 * 1; row 0 of each table is all zeros and means "none". Adding to a table may
 * move it.
 *
 * The adders remember failure (no memory, a limit) and return 0, which is safe
 * to use. Whoever adds asks pt_section_check before passing records on.
 */
#ifndef PT_MODEL_SECTION_H
#define PT_MODEL_SECTION_H

#include "base/array.h"
#include "base/buf.h"
#include "base/hash.h"
#include "base/unit.h"
#include "io/memory_limit.h"
#include "model/keys.h"

/* Every name, path, file, unit and attrs below is an id of a string. */
struct pt_metric {
	uint32_t name, unit, attrs;
	enum pt_unit kind;
	/* The sum of magnitudes before any filter; known when the section ends.
	 */
	pt_weight total;
};

struct pt_module {
	uint32_t path, attrs;
};

struct pt_frame {
	uint32_t name, module, file, attrs;
	int64_t line;     /* 0 if unknown */
	uint64_t address; /* 0 if unknown */
};

/* A stack, as its innermost frame. A caller's id is below its callees'. */
struct pt_node {
	uint32_t caller, frame;
	uint32_t depth; /* 1 for an outermost frame */
	uint32_t first_callee;
};

struct pt_thread {
	uint32_t name, attrs;
};

struct pt_section {
	struct pt_strings strings;
	struct pt_strings labels; /* label sets: see model/attrs.h */
	struct pt_keys modules, frames;
	struct pt_node *nodes;
	struct pt_thread *threads;
	uint32_t nnodes, nthreads; /* the highest ids */
	struct pt_metric *metrics; /* by column, from 0 */
	size_t nmetrics;
	struct pt_section_attr {
		uint32_t key, value; /* strings of raw bytes */
	} * attrs;
	size_t nattrs;
	uint32_t input; /* the string that names the file or member it was read
	                   from */
	uint32_t private_attrs;   /* see model/private.h */
	struct pt_map node_attrs; /* node to attrs, which few nodes have */
	bool summed; /* no two samples share their stack, thread and labels */

	struct pt_map later_callees;
	struct pt_ids owners; /* by thread, where that is another thread */
	struct pt_map owner_by_key, track_owner_by_key;
	size_t nodes_cap, threads_cap, metrics_cap, attrs_cap;
	size_t bytes, max_bytes;
	unsigned holders;
	enum pt_section_fault {
		PT_SECTION_OK,
		PT_SECTION_NO_MEMORY,
		PT_SECTION_TOO_LARGE,
		PT_SECTION_LONG_NAME,
		PT_SECTION_DEEP_STACK,
		PT_SECTION_MANY_METRICS,
		PT_SECTION_MANY_ATTRS,
	} fault;
};

/* max_bytes limits its memory; SIZE_MAX for none. */
struct pt_section *pt_section_new(size_t max_bytes, struct pt_error *);
/* Keep a borrowed section alive until one more pt_section_free. */
struct pt_section *pt_section_hold(struct pt_section *);
void pt_section_free(struct pt_section *);

/* Fail if the section has met a limit. The caller adds the input's name. */
int pt_section_check(const struct pt_section *, struct pt_error *);

/* The slow path of pt_section_charge. */
bool pt_section_charge_and_measure(struct pt_section *, size_t bytes);

/* Count memory that is held for this capture against its limit. */
static inline bool
pt_section_charge(struct pt_section *s, size_t bytes)
{
	if (bytes > s->max_bytes - s->bytes ||
	    (s->bytes ^ (s->bytes + bytes)) >= PT_MEMORY_STEP)
		return pt_section_charge_and_measure(s, bytes);
	s->bytes += bytes;
	return s->fault == PT_SECTION_OK;
}

/* These give the id of an equal row if there is one. */
uint32_t pt_add_string(struct pt_section *, struct pt_str);
/* The buffer's contents, and its failure. This empties the buffer. */
uint32_t pt_add_buf(struct pt_section *, struct pt_buf *);
uint32_t pt_add_labels(struct pt_section *, struct pt_buf *);
uint32_t pt_add_module(struct pt_section *, struct pt_module);
uint32_t pt_add_frame(struct pt_section *, struct pt_frame);
/* A frame that has only a name. */
uint32_t pt_add_function(struct pt_section *, struct pt_str name);
uint32_t pt_add_new_node(struct pt_section *, uint32_t caller, uint32_t frame);
/* Add a chain of new nodes under the newest node. Returns the last id. */
uint32_t pt_add_chain(
    struct pt_section *, const uint32_t *frames, size_t count);
void pt_set_node_attrs(struct pt_section *, uint32_t node, uint32_t attrs);
/* Empty the tree, so that ids of nodes start again from 1. */
void pt_forget_nodes(struct pt_section *);

/* About so many will be added. This spares a small table from growing. */
void pt_expect_frames(struct pt_section *, size_t count);
/* Always a new row, which pt_add_frame will not find. */
uint32_t pt_append_frame(struct pt_section *, struct pt_frame);
/* Always a new row: two threads may be alike. */
uint32_t pt_add_thread(struct pt_section *, struct pt_thread);

/* A new column, or -1. Readers use pt_decoder_metric. */
int pt_add_metric(struct pt_section *, struct pt_str name, struct pt_str unit);
/* The first column of that name, or -1. */
int pt_find_metric(const struct pt_section *, struct pt_str name);
/* The name in the attr "default", else that of column 0, else p is NULL. */
struct pt_str pt_default_metric(const struct pt_section *);

/* The section's own attrs, which pt-stream(5) lists. p is NULL if absent. */
struct pt_str pt_section_get(const struct pt_section *, const char *key);
int64_t pt_section_get_int(
    const struct pt_section *, const char *key, int64_t fallback);
void pt_section_put(
    struct pt_section *, struct pt_str key, struct pt_str value);
void pt_section_set(struct pt_section *, const char *key, struct pt_str value);
void pt_section_set_int(struct pt_section *, const char *key, int64_t);
/* How many runs it holds: 0 if a filter deselected it by its labels. */
int64_t pt_section_runs(const struct pt_section *);
/* The time that it covers: what time filters left, else its duration, or 0. */
int64_t pt_section_time(const struct pt_section *);
/* The attr "source", for messages. */
const char *pt_section_source(const struct pt_section *);

/*
 * What reports call a thread: its name, else "[thread TID]", "[unnamed
 * thread]" or, for id 0, "[no thread]". This may replace scratch's contents.
 */
struct pt_str pt_thread_name(
    const struct pt_section *, uint32_t thread, struct pt_buf *scratch);

/*
 * Spans that overlap on one thread lie on tracks: further threads of the
 * section with the same name and attrs, and the attr "track". Each track nests.
 * This gives one id for a thread and all its tracks: the first that was added.
 */
static inline uint32_t
pt_thread_owner(const struct pt_section *s, uint32_t thread)
{
	const uint32_t owner = pt_ids_get(&s->owners, thread);

	return owner != 0 ? owner : thread;
}

/* Whether it is an extra track, and whether that holds async slices. */
bool pt_thread_is_track(const struct pt_section *, uint32_t thread);
bool pt_thread_is_async(const struct pt_section *, uint32_t thread);

/* It has a NUL after it, and lasts as long as the section. */
static inline struct pt_str
pt_string(const struct pt_section *s, uint32_t id)
{
	return pt_strings_get(&s->strings, id);
}

static inline struct pt_str
pt_labels(const struct pt_section *s, uint32_t id)
{
	return pt_strings_get(&s->labels, id);
}

static inline const struct pt_module *
pt_module(const struct pt_section *s, uint32_t id)
{
	return (const struct pt_module *)s->modules.at + id;
}

static inline const struct pt_frame *
pt_frame(const struct pt_section *s, uint32_t id)
{
	return (const struct pt_frame *)s->frames.at + id;
}

static inline const struct pt_frame *
pt_node_frame(const struct pt_section *s, uint32_t node)
{
	return pt_frame(s, s->nodes[node].frame);
}

/* What reports call the node's function; "[no stack]" for node 0. */
static inline struct pt_str
pt_node_name(const struct pt_section *s, uint32_t node)
{
	uint32_t name = pt_node_frame(s, node)->name;

	if (name != 0)
		return pt_string(s, name);
	return node == 0 ? PT_STR("[no stack]") : PT_STR("[unknown]");
}

/*
 * The stack of frame called from caller, or 0. Most nodes of a large profile
 * have one callee, so the first is kept in the node and only the rest are
 * hashed.
 */
static inline uint32_t
pt_find_node(const struct pt_section *s, uint32_t caller, uint32_t frame)
{
	uint32_t id = s->nodes[caller].first_callee;

	if (id != 0 && s->nodes[id].frame != frame)
		id = pt_map_get(&s->later_callees, pt_pair(caller, frame));
	return id;
}

static inline uint32_t
pt_add_node(struct pt_section *s, uint32_t caller, uint32_t frame)
{
	uint32_t id = pt_find_node(s, caller, frame);

	return id != 0 ? id : pt_add_new_node(s, caller, frame);
}

#endif
