/*
 * The state of reading one profile. Fields come in any order, so read.c first
 * notes where each is; tables.c then turns mappings, functions and locations
 * into modules and frames; and samples.c makes the records.
 */
#ifndef PT_FORMAT_PPROF_READER_H
#define PT_FORMAT_PPROF_READER_H

#include "codec/wire.h"
#include "format/pprof/pprof.h"

/* The contents of each occurrence of one field of the Profile. */
struct pt_pprof_list {
	struct pt_str *at;
	size_t count, cap;
};

/* From ids to rows, which count from 1. Most files' ids are just that. */
struct pt_pprof_index {
	uint32_t count;
	uint32_t dense; /* rows up to here have their own number as id */
	struct pt_map sparse;
};

/* In a location's frames: drop_frames marks this one. */
#define PT_PPROF_DROPPED ((uint32_t)1 << 31)

struct pt_pprof_reader {
	struct pt_decoder *d;
	struct pt_error *e;
	struct pt_buf text;

	struct pt_pprof_list lists[PROFILE_FIELDS];
	struct pt_wire_field last[PROFILE_FIELDS]; /* of those not repeated */
	struct pt_pprof_list samples; /* runs of whole, adjacent fields */
	struct pt_ids strings;        /* the section's, by index */
	struct pt_pprof_drop *drop;   /* NULL without drop_frames */

	struct pt_pprof_index locations;
	/* Location n has frames[ends[n - 1]] up to ends[n], outermost first. */
	uint32_t *ends, *frames;
	size_t ends_cap, frames_cap;
};

#define pt_pprof_fail(r, at, ...) \
	pt_fail_at_byte((r)->e, (r)->d->in, \
	    pt_input_offset((r)->d->in) + \
		(uint64_t)((const char *)(at) - (r)->d->in->p), \
	    __VA_ARGS__)

#define PT_PPROF_GROW(r, items, cap, need) \
	PT_DECODER_GROW((r)->d, items, cap, need, (r)->e)

static inline int
pt_pprof_append(
    struct pt_pprof_reader *r, struct pt_pprof_list *list, struct pt_str item)
{
	if (PT_PPROF_GROW(r, list->at, list->cap, list->count + 1) == -1)
		return -1;
	list->at[list->count++] = item;
	return 0;
}

/* Fail if the message met a fault; what is, for example, "a sample". */
static inline int
pt_pprof_check(struct pt_pprof_reader *r, struct pt_wire w, const char *what)
{
	if (w.fault == PT_WIRE_OK)
		return 0;
	return pt_pprof_fail(r, w.p, "%s %s", what, pt_wire_cause(w.fault));
}

/* The row with this id, or 0. */
static inline uint32_t
pt_pprof_find(const struct pt_pprof_index *index, uint64_t id)
{
	return id <= index->dense ? (uint32_t)id :
				    pt_map_get(&index->sparse, id);
}

/* Fail unless the index is in the string table. `at` is where it was read. */
int pt_pprof_check_string(
    struct pt_pprof_reader *, const void *at, const char *what, uint64_t index);

/* pt_wire_numbers. The mask has a bit for each field that indexes a string. */
int pt_pprof_any_numbers(struct pt_pprof_reader *, struct pt_str message,
    const char *what, uint64_t *fields, size_t count, unsigned strings);

/* The same, with no call for a valid message whose fields are in order. */
static inline __attribute__((always_inline)) int
pt_pprof_numbers(struct pt_pprof_reader *r, struct pt_str message,
    const char *what, uint64_t *fields, size_t count, unsigned strings)
{
	bool valid = pt_wire_ordered_numbers(pt_wire(message), fields, count);

#pragma GCC unroll 8
	for (size_t i = 1; i < count; i++)
		if (strings >> i & 1)
			valid =
			    valid && fields[i] < r->lists[PROFILE_STRING].count;
	return valid ?
	    0 :
	    pt_pprof_any_numbers(r, message, what, fields, count, strings);
}

/* The string at an index that has been checked, and the section's id for it. */
static inline struct pt_str
pt_pprof_text(const struct pt_pprof_reader *r, uint64_t index)
{
	return r->lists[PROFILE_STRING].at[index];
}

static inline uint32_t
pt_pprof_string(struct pt_pprof_reader *r, uint64_t index)
{
	if (r->strings.at[index] == 0 && index != 0)
		r->strings.at[index] =
		    pt_add_string(r->d->section, pt_pprof_text(r, index));
	return r->strings.at[index];
}

/*
 * Charge r->text to the section, and return it. A few bytes of input can refer
 * to a long string, so text counts against the limit each time it is built.
 */
static inline struct pt_buf *
pt_pprof_spelled(struct pt_pprof_reader *r)
{
	pt_section_charge(r->d->section, r->text.len);
	return &r->text;
}

int pt_pprof_read_tables(struct pt_pprof_reader *);
/* The last column in which some sample is not 0; failing that, the last. */
size_t pt_pprof_last_used_column(const struct pt_pprof_reader *);
int pt_pprof_read_samples(struct pt_pprof_reader *);

#endif
