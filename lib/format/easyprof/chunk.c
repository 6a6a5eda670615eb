#include "format/easyprof/chunk.h"

#include <stdlib.h>

#include "format/easyprof/value.h"

/* What is wrong with the record, or NULL. */
static inline const char *
find_fault(const struct pt_easyprof_reader *r, const uint8_t *p, size_t size)
{
	uint32_t id = pt_load32(p + PT_EASYPROF_ID);

	if (size < PT_EASYPROF_BLOCK_SIZE)
		return "a block is too short for its times";
	if (id >= r->nsites || r->sites[id].frame == 0)
		return "a block refers to a descriptor that the file lacks";
	if (pt_load64(p + PT_EASYPROF_BEGIN) > r->clock.max_ticks ||
	    pt_load64(p + PT_EASYPROF_END) > r->clock.max_ticks)
		return "a time overflows 64 bits of nanoseconds";
	if (r->sites[id].kind != PT_EASYPROF_VALUE)
		return NULL;
	return pt_easyprof_value_fault(p, size);
}

/*
 * The frame of a record of the commonest kind, else 0. Their size is a
 * constant, so the processor can start on the next record without loading this
 * one's size.
 */
static inline uint32_t
plain_frame(
    const struct pt_easyprof_site *sites, size_t nsites, const uint8_t *p)
{
	const uint32_t id = pt_load32(p + PT_EASYPROF_ID);

	if (pt_load16(p - 2) != PT_EASYPROF_BLOCK_SIZE ||
	    p[PT_EASYPROF_NAME] != 0 || id >= nsites ||
	    sites[id].kind == PT_EASYPROF_VALUE)
		return 0;
	return sites[id].frame;
}

int
pt_easyprof_scan(struct pt_easyprof_reader *r, struct pt_easyprof_chunk *chunk,
    uint32_t *count)
{
	const struct pt_easyprof_site *const sites = r->sites;
	const size_t nsites = r->nsites;
	const uint64_t first = r->origin_ticks, last = r->clock.max_ticks;
	struct pt_input *in = r->d->in;
	const struct pt_str have = pt_input_peek(in, PT_EASYPROF_CHUNK_ROOM);
	const char *fault = NULL;
	uint64_t last_end = 0;
	size_t at = 0, size = 0;
	uint32_t left = *count;
	bool orderly = true;

	for (; left > 0 && at < PT_EASYPROF_CHUNK_BYTES; left--) {
		/* The input's padding makes it safe to read these first. */
		const uint8_t *p = (const uint8_t *)have.p + at + 2;
		const uint64_t begin = pt_load64(p + PT_EASYPROF_BEGIN);
		const uint64_t end = pt_load64(p + PT_EASYPROF_END);
		const bool in_order =
		    first <= begin && begin <= end && last_end <= end;

		last_end = end;
		if (in_order && end <= last &&
		    plain_frame(sites, nsites, p) != 0 &&
		    at + 2 + PT_EASYPROF_BLOCK_SIZE <= have.len) {
			at += 2 + PT_EASYPROF_BLOCK_SIZE;
			continue;
		}
		size = pt_load16(p - 2);
		if (at + 2 + size > have.len ||
		    (fault = find_fault(r, p, size)) != NULL)
			break;
		orderly &= in_order;
		at += 2 + size;
	}
	*chunk = (struct pt_easyprof_chunk){
	    pt_input_offset(in), (uint32_t)at, orderly};
	in->p += at;
	r->records += *count - left;
	*count = left;
	if (fault != NULL)
		return pt_fail_at_byte(
		    r->e, in, pt_input_offset(in), "%s", fault);
	if (left > 0 && at < PT_EASYPROF_CHUNK_BYTES)
		return pt_input_take(in, 2 + size, "a block", r->e), -1;
	return 0;
}

/*
 * Read the bytes, and list the records with their times in ticks. The checks
 * that guard memory are made again, as the file may have changed.
 */
static int
list_records(const struct pt_easyprof_reader *r,
    const struct pt_easyprof_chunk *chunk, struct pt_easyprof_loaded *l,
    struct pt_error *e)
{
	const struct pt_easyprof_site *const sites = r->sites;
	const size_t nsites = r->nsites,
		     last = PT_MIN(chunk->size, PT_EASYPROF_CHUNK_BYTES);
	struct pt_easyprof_record *to = l->records;
	size_t at = 0;

	if (pt_input_reread(
		r->d->in, chunk->offset, l->bytes, chunk->size, e) == -1)
		return -1;
	for (; at < last; to++) {
		const uint8_t *p = l->bytes + at + 2;

		to->begin = (int64_t)pt_load64(p + PT_EASYPROF_BEGIN);
		to->end = (int64_t)pt_load64(p + PT_EASYPROF_END);
		to->at = (uint32_t)at + 2;
		if ((to->frame = plain_frame(sites, nsites, p)) != 0) {
			at += 2 + PT_EASYPROF_BLOCK_SIZE;
			continue;
		}
		if (find_fault(r, p, pt_load16(p - 2)) != NULL)
			break;
		if (sites[pt_load32(p + PT_EASYPROF_ID)].kind ==
		    PT_EASYPROF_VALUE)
			to->begin = to->end;
		at += 2 + (size_t)pt_load16(p - 2);
	}
	l->count = (size_t)(to - l->records);
	if (at != chunk->size)
		return pt_fail_at_byte(e, r->d->in, chunk->offset + at,
		    "the file changed while being read");
	return 0;
}

static int
compare_ends(const void *left, const void *right)
{
	const struct pt_easyprof_record *a = left, *b = right;

	if (a->end != b->end)
		return a->end < b->end ? -1 : 1;
	return a->at < b->at ? -1 : 1;
}

static void
clip_and_sort(struct pt_easyprof_loaded *l)
{
	struct pt_easyprof_record *to = l->records;

	for (size_t i = 0; i < l->count; i++) {
		struct pt_easyprof_record x = l->records[i];

		if (x.end < 0)
			continue;
		x.begin = PT_MAX(x.begin, 0);
		l->misplaced += to > l->records && x.end < to[-1].end;
		*to++ = x;
	}
	l->dropped = l->count - (size_t)(to - l->records);
	l->count -= l->dropped;
	if (l->misplaced > 0)
		qsort(l->records, l->count, sizeof(*to), compare_ends);
}

static void
convert(const struct pt_easyprof_reader *r,
    const struct pt_easyprof_chunk *chunk, struct pt_easyprof_loaded *l)
{
	const struct pt_clock clock = r->clock;
	const int64_t origin = r->origin;

	for (struct pt_easyprof_record *x = l->records, *end = x + l->count;
	     x < end; x++) {
		x->begin =
		    pt_clock_nanoseconds(&clock, (uint64_t)x->begin) - origin;
		x->end =
		    pt_clock_nanoseconds(&clock, (uint64_t)x->end) - origin;
	}
	l->dropped = l->misplaced = 0;
	if (!chunk->orderly)
		clip_and_sort(l);
}

int
pt_easyprof_load(const struct pt_easyprof_reader *r,
    const struct pt_easyprof_chunk *chunk, struct pt_easyprof_loaded *l,
    struct pt_error *e)
{
	if (list_records(r, chunk, l, e) == -1)
		return -1;
	convert(r, chunk, l);
	return 0;
}

/*
 * A record that begins after one stored later is inside that one. Other chunks
 * need only the outermost records, plus everything inside the first of them,
 * whose children may be in the previous chunk.
 */
static void
drop_inner_records(const struct pt_clock *clock, struct pt_easyprof_loaded *l)
{
	struct pt_easyprof_record *const records = l->records;
	uint32_t outer[PT_EASYPROF_CHUNK_RECORDS];
	uint64_t earliest = UINT64_MAX;
	size_t k = l->count, kept = 0;

	for (size_t i = l->count; i-- > 0;) {
		const uint64_t begin = (uint64_t)records[i].begin;

		outer[k - 1] = (uint32_t)i;
		k -= begin <= earliest;
		earliest = PT_MIN(earliest, begin);
	}
	/* Nesting goes by nanoseconds, so several may tie for first. */
	for (; k < l->count &&
	     pt_clock_nanoseconds(clock, (uint64_t)records[outer[k]].begin) ==
		 pt_clock_nanoseconds(clock, earliest);
	     k++)
		kept = outer[k] + 1;
	for (; k < l->count; k++)
		records[kept++] = records[outer[k]];
	l->count = kept;
}

int
pt_easyprof_skim(const struct pt_easyprof_reader *r,
    const struct pt_easyprof_chunk *chunk, struct pt_easyprof_loaded *l,
    struct pt_error *e)
{
	if (list_records(r, chunk, l, e) == -1)
		return -1;
	if (chunk->orderly)
		drop_inner_records(&r->clock, l);
	convert(r, chunk, l);
	return 0;
}
