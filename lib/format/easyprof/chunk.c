#include "format/easyprof/chunk.h"

#include <stdlib.h>

#include "format/easyprof/record.h"

size_t
pt_easyprof_choose_outline(const struct pt_clock *clock, const uint64_t *begins,
    size_t count, uint32_t *chosen)
{
	uint64_t earliest = UINT64_MAX;
	size_t k = count, first_count = 0;

	for (size_t i = count; i-- > 0;) {
		if (begins[i] <= earliest) {
			chosen[--k] = (uint32_t)i;
			earliest = begins[i];
		}
	}
	/* Nesting goes by nanoseconds, so several may tie for first. */
	for (; k < count &&
	     pt_clock_nanoseconds(clock, begins[chosen[k]]) ==
		 pt_clock_nanoseconds(clock, earliest);
	     k++)
		first_count = chosen[k] + 1;
	memmove(
	    chosen + first_count, chosen + k, (count - k) * sizeof(*chosen));
	for (uint32_t i = 0; i < first_count; i++)
		chosen[i] = i;
	return first_count + count - k;
}

/*
 * List the records in the first `size` bytes, and return where they end. The
 * checks that guard memory are made again, as the file may have changed.
 */
static size_t
list_records(const struct pt_easyprof_reader *r, struct pt_easyprof_loaded *l,
    size_t size)
{
	const struct pt_easyprof_site *const sites = r->sites;
	const size_t nsites = r->nsites;
	const size_t last = PT_MIN(size, PT_EASYPROF_CHUNK_BYTES);
	const struct pt_clock clock = r->clock;
	const int64_t origin = r->origin;
	struct pt_easyprof_record *to = l->records;
	size_t at = 0;

	for (; at < last; to++) {
		const uint8_t *p = l->bytes + at + 2;
		const uint64_t end = pt_load64(p + PT_EASYPROF_END);
		uint64_t begin = pt_load64(p + PT_EASYPROF_BEGIN);
		const uint32_t frame =
		    pt_easyprof_plain_frame(sites, nsites, p);

		to->at = (uint32_t)at + 2;
		if (__builtin_expect(
			frame != 0 && p[PT_EASYPROF_NAME] == 0, 1)) {
			to->frame = frame;
			at += PT_EASYPROF_PLAIN_BYTES;
		} else if (pt_easyprof_find_fault(r, p, pt_load16(p - 2)) ==
		    NULL) {
			to->frame = 0;
			begin = pt_easyprof_begin_of(sites, p);
			at += 2 + (size_t)pt_load16(p - 2);
		} else {
			break;
		}
		to->begin = pt_clock_nanoseconds(&clock, begin) - origin;
		to->end = pt_clock_nanoseconds(&clock, end) - origin;
	}
	l->count = (size_t)(to - l->records);
	l->dropped = l->misplaced = 0;
	return at;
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

int
pt_easyprof_load(const struct pt_easyprof_reader *r,
    const struct pt_easyprof_chunk *chunk, struct pt_easyprof_loaded *l,
    struct pt_error *e)
{
	size_t end;

	if (pt_input_reread(
		r->d->in, chunk->offset, l->bytes, chunk->size, e) == -1)
		return -1;
	if ((end = list_records(r, l, chunk->size)) != chunk->size)
		return pt_fail_at_byte(e, r->d->in, chunk->offset + end,
		    "the file changed while being read");
	if (!chunk->orderly)
		clip_and_sort(l);
	return 0;
}

static void
drop_inner_records(struct pt_easyprof_loaded *l)
{
	const struct pt_clock nanoseconds = pt_clock(0);
	uint64_t begins[PT_EASYPROF_CHUNK_RECORDS];
	uint32_t chosen[PT_EASYPROF_CHUNK_RECORDS];

	for (size_t i = 0; i < l->count; i++)
		begins[i] = (uint64_t)l->records[i].begin;
	l->count =
	    pt_easyprof_choose_outline(&nanoseconds, begins, l->count, chosen);
	for (size_t i = 0; i < l->count; i++)
		l->records[i] = l->records[chosen[i]];
}

int
pt_easyprof_skim(const struct pt_easyprof_reader *r,
    const struct pt_easyprof_chunk *chunk, struct pt_easyprof_loaded *l,
    struct pt_error *e)
{
	if (chunk->outline_size > 0) {
		memcpy(l->bytes, r->outlines.p + chunk->outline_at,
		    chunk->outline_size);
		list_records(r, l, chunk->outline_size);
		return 0;
	}
	if (pt_easyprof_load(r, chunk, l, e) == -1)
		return -1;
	if (chunk->orderly)
		drop_inner_records(l);
	return 0;
}
