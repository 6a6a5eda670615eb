#include "format/easyprof/chunk.h"

#include <stdlib.h>

#include "format/easyprof/value.h"

/* The most memory for outlines, and the most of a chunk that is worth keeping.
 */
#define OUTLINES_MAX ((size_t)8 << 20)
#define OUTLINE_MAX (PT_EASYPROF_CHUNK_BYTES / 8)

#define PLAIN_BYTES (2 + PT_EASYPROF_BLOCK_SIZE)

/* When each record of a chunk begins, and where it and the chunk's end are. */
struct starts {
	uint64_t begins[PT_EASYPROF_CHUNK_RECORDS];
	uint32_t offsets[PT_EASYPROF_CHUNK_RECORDS + 1];
};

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

	if (pt_load16(p - 2) != PT_EASYPROF_BLOCK_SIZE || id >= nsites)
		return 0;
	return sites[id].block_frame;
}

/* A value is an instant at its end. */
static inline uint64_t
begin_of(const struct pt_easyprof_site *sites, const uint8_t *p)
{
	const uint32_t id = pt_load32(p + PT_EASYPROF_ID);

	return pt_load64(p +
	    (sites[id].kind == PT_EASYPROF_VALUE ? PT_EASYPROF_END :
						   PT_EASYPROF_BEGIN));
}

/*
 * A record that begins after one stored later is inside that one. Other chunks
 * need only the outermost records, plus everything inside the first of them,
 * whose children may be in the previous chunk. List those, and count them.
 */
static size_t
choose_outline(const struct pt_clock *clock, const uint64_t *begins,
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

static void
keep_outline(struct pt_easyprof_reader *r, struct pt_easyprof_chunk *chunk,
    const char *bytes, const struct starts *starts, size_t count)
{
	uint32_t chosen[PT_EASYPROF_CHUNK_RECORDS], size = 0;
	char *room;

	if (r->outlines.len + OUTLINE_MAX >= OUTLINES_MAX ||
	    (room = pt_buf_reserve(&r->outlines, OUTLINE_MAX)) == NULL)
		return;
	count = choose_outline(&r->clock, starts->begins, count, chosen);
	if (count > OUTLINE_MAX / PLAIN_BYTES)
		return;
	for (size_t i = 0; i < count; i++) {
		const uint32_t *at = &starts->offsets[chosen[i]];

		if (size + at[1] - at[0] > OUTLINE_MAX)
			return;
		memcpy(room + size, bytes + at[0], at[1] - at[0]);
		size += at[1] - at[0];
	}
	chunk->outline_at = (uint32_t)r->outlines.len;
	chunk->outline_size = size;
	r->outlines.len += size;
}

/*
 * Take records of the commonest kind while they are valid and in order, up to
 * index `stop`. Returns the index of the first that is left.
 */
static inline size_t
scan_plain(const struct pt_easyprof_reader *r, const char *bytes,
    struct starts *starts, size_t i, size_t stop, uint64_t *last_end)
{
	const struct pt_easyprof_site *const sites = r->sites;
	const size_t nsites = r->nsites;
	const uint64_t first = r->origin_ticks, last = r->clock.max_ticks;
	uint64_t latest = *last_end;

	for (uint32_t at = starts->offsets[i]; i < stop; i++) {
		const uint8_t *p = (const uint8_t *)bytes + at + 2;
		const uint64_t begin = pt_load64(p + PT_EASYPROF_BEGIN);
		const uint64_t end = pt_load64(p + PT_EASYPROF_END);

		if (begin < first || end < begin || end < latest ||
		    end > last || plain_frame(sites, nsites, p) == 0)
			break;
		latest = end;
		starts->begins[i] = begin;
		starts->offsets[i + 1] = at += PLAIN_BYTES;
	}
	*last_end = latest;
	return i;
}

/*
 * Buffer the chunk and a record that runs over its end. Asking for the longest
 * possible one each time would move most of the input's buffer to its front.
 */
static struct pt_str
peek_chunk(struct pt_input *in, size_t last_record)
{
	return pt_input_peek(in, PT_EASYPROF_CHUNK_BYTES + 2 + last_record);
}

int
pt_easyprof_scan(struct pt_easyprof_reader *r, struct pt_easyprof_chunk *chunk,
    uint32_t *count)
{
	struct pt_input *in = r->d->in;
	struct pt_str have = peek_chunk(in, PLAIN_BYTES);
	const size_t plain_room = PT_MIN(have.len, PT_EASYPROF_CHUNK_BYTES);
	const char *fault = NULL;
	struct starts starts;
	uint64_t last_end = 0;
	size_t n = 0, at = 0, size = 0;
	bool orderly = true;

	for (starts.offsets[0] = 0;
	     n < *count && at < PT_EASYPROF_CHUNK_BYTES;) {
		const size_t fit = (plain_room - at) / PLAIN_BYTES;
		const uint8_t *p;
		uint64_t begin, end;

		n = scan_plain(
		    r, have.p, &starts, n, PT_MIN(n + fit, *count), &last_end);
		at = starts.offsets[n];
		if (n == *count || at == PT_EASYPROF_CHUNK_BYTES)
			break;
		/* The input's padding makes it safe to read the size first. */
		size = pt_load16(have.p + at);
		if (at + 2 + size > have.len)
			have = peek_chunk(in, size);
		p = (const uint8_t *)have.p + at + 2;
		if (at + 2 + size > have.len ||
		    (fault = find_fault(r, p, size)) != NULL)
			break;
		begin = pt_load64(p + PT_EASYPROF_BEGIN);
		end = pt_load64(p + PT_EASYPROF_END);
		orderly &=
		    r->origin_ticks <= begin && begin <= end && last_end <= end;
		last_end = end;
		at += 2 + size;
		starts.begins[n] = begin_of(r->sites, p);
		starts.offsets[++n] = (uint32_t)at;
	}
	*chunk = (struct pt_easyprof_chunk){.offset = pt_input_offset(in),
	    .size = (uint32_t)at,
	    .orderly = orderly};
	if (orderly)
		keep_outline(r, chunk, have.p, &starts, n);
	in->p += at;
	r->records += n;
	*count -= (uint32_t)n;
	if (fault != NULL)
		return pt_fail_at_byte(
		    r->e, in, pt_input_offset(in), "%s", fault);
	if (*count > 0 && at < PT_EASYPROF_CHUNK_BYTES)
		return pt_input_take(in, 2 + size, "a block", r->e), -1;
	return 0;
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
		const uint32_t frame = plain_frame(sites, nsites, p);

		to->at = (uint32_t)at + 2;
		if (__builtin_expect(
			frame != 0 && p[PT_EASYPROF_NAME] == 0, 1)) {
			to->frame = frame;
			at += PLAIN_BYTES;
		} else if (find_fault(r, p, pt_load16(p - 2)) == NULL) {
			to->frame = 0;
			begin = begin_of(sites, p);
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
	l->count = choose_outline(&nanoseconds, begins, l->count, chosen);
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
