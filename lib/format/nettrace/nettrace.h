/*
 * .NET's EventPipe traces. read.c takes the file apart into blocks, blocks.c
 * reads their rows, events.c makes samples of those, and code.c names the
 * addresses. The names come last in a file, so samples are held until its end.
 */
#ifndef PT_FORMAT_NETTRACE_NETTRACE_H
#define PT_FORMAT_NETTRACE_NETTRACE_H

#include "codec/clock.h"
#include "codec/cursor.h"
#include "codec/decoder.h"
#include "io/spool.h"

enum pt_nettrace_metric {
	PT_NETTRACE_SAMPLES,
	PT_NETTRACE_ALLOC_SPACE,
	PT_NETTRACE_METRICS
};

/* A method, a native symbol or a mapped file, at addresses of one process. */
struct pt_nettrace_range {
	uint64_t pid, start, end;
	uint64_t module; /* the file's id */
	uint64_t reach; /* the highest end so far in its process, once sorted */
	size_t order;
	uint32_t name; /* a string; 0 for a mapping */
	uint32_t frame;
	bool native;
};

/* All that names addresses. */
struct pt_nettrace_code {
	struct pt_nettrace_ranges {
		struct pt_nettrace_range *at;
		size_t count, cap;
	} functions, mappings;
	struct pt_keys module_keys;
	struct pt_ids modules; /* from those keys to the section's modules */
	uint64_t named, unnamed;
};

/* A thread as rows refer to it. */
struct pt_nettrace_thread {
	uint64_t pid, tid, name;
};

/* The header of an event. */
struct pt_nettrace_row {
	uint64_t metadata, thread, capturing_thread, stack, ticks, size;
	uint32_t sequence;
};

struct pt_nettrace {
	struct pt_decoder *d;
	unsigned version, pointer_size;
	uint64_t pid, start_ticks;
	struct pt_clock clock;
	struct pt_buf text;

	/* From the file's ids, which it may define again. */
	struct pt_map event_kinds, stack_ids, thread_ids, sequences;
	size_t largest_maps;

	struct pt_strings addresses; /* the distinct stacks, as stored */
	struct pt_keys threads;
	struct pt_ids thread_rows;
	struct pt_map process_names;
	struct pt_nettrace_code code;

	struct pt_spool
	    held; /* their stacks are addresses, their threads keys */
	bool seen[PT_NETTRACE_METRICS];
	uint32_t states[3]; /* label sets */
	int64_t duration;
	uint64_t skipped, dropped;
};

/* blocks.c. The last three kinds of block are those of version 6. */
void pt_nettrace_read_rows(
    struct pt_nettrace *, struct pt_cursor *, bool are_metadata);
void pt_nettrace_read_stacks(struct pt_nettrace *, struct pt_cursor *);
void pt_nettrace_read_sequence_point(struct pt_nettrace *, struct pt_cursor *);
void pt_nettrace_read_metadata(struct pt_nettrace *, struct pt_cursor *);
void pt_nettrace_read_threads(struct pt_nettrace *, struct pt_cursor *);

/* events.c */
void pt_nettrace_define_event(struct pt_nettrace *, struct pt_cursor *,
    uint64_t metadata, struct pt_str provider, uint64_t id, struct pt_str name);
void pt_nettrace_read_event(struct pt_nettrace *,
    const struct pt_nettrace_row *, struct pt_cursor *payload);
/* Append a string that is UTF-16 and ends in a zero. */
void pt_nettrace_take_utf16(struct pt_cursor *, struct pt_buf *, const char *);
/* Name the held samples and push them. Also for use after a failure. */
int pt_nettrace_push_samples(struct pt_nettrace *, struct pt_error *);

/* code.c */
int pt_nettrace_add_range(struct pt_nettrace *, struct pt_nettrace_ranges *,
    struct pt_nettrace_range, struct pt_error *);
/* Native mappings are numbered for the whole file, and have the pid 0. */
int pt_nettrace_add_module(struct pt_nettrace *, uint64_t pid, uint64_t id,
    struct pt_str path, struct pt_error *);
void pt_nettrace_sort_code(struct pt_nettrace_code *);
/* The node for a stack of addresses, once the code is sorted. */
uint32_t pt_nettrace_stack(
    struct pt_nettrace *, uint64_t pid, struct pt_str addresses);
void pt_nettrace_code_free(struct pt_nettrace_code *);

/* Outside a payload, a string of version 6 is a length and UTF-8. */
static inline struct pt_str
pt_nettrace_take_string(struct pt_cursor *c, const char *what)
{
	return pt_cursor_bytes(c, pt_cursor_varint(c, what), what);
}

/* pt_map_put, counted against the memory limit. Failure goes to the cursor. */
static inline void
pt_nettrace_put(struct pt_nettrace *t, struct pt_cursor *c, struct pt_map *map,
    uint64_t key, uint32_t id)
{
	size_t slots;

	if (!c->failed && pt_map_put(map, key, id) == -1)
		pt_cursor_check(c, pt_nomem(c->e));
	slots = t->event_kinds.size + t->stack_ids.size + t->thread_ids.size +
	    t->sequences.size + t->process_names.size;
	if (slots > t->largest_maps) {
		pt_section_charge(t->d->section,
		    (slots - t->largest_maps) * sizeof(*map->slots));
		t->largest_maps = slots;
	}
}

/* The key of a thread, or 0 on failure. */
static inline uint32_t
pt_nettrace_thread_key(struct pt_nettrace *t, struct pt_cursor *c,
    struct pt_nettrace_thread thread)
{
	const uint32_t before = t->threads.count;
	uint32_t id = 0;

	if (pt_keys_add(&t->threads, &thread, sizeof(thread), &id) == -1)
		pt_cursor_check(c, pt_nomem(c->e));
	else if (id > before)
		pt_section_charge(t->d->section, 2 * sizeof(thread));
	return id;
}

#endif
