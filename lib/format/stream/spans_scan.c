#include "format/stream/spans.h"

#include "format/stream/marks.h"

#ifdef __SSE2__

#define TEN8 100000000

/* From the tab after the stack to the last eight digits of the time. */
struct middle {
	__m128i text;
	unsigned len, mask;
	int64_t base;
};

static inline __m128i
load16(const char *p)
{
	return _mm_loadu_si128((const void *)p);
}

static inline __m128i
load_pair(const void *low, const void *high)
{
	return _mm_unpacklo_epi64(_mm_loadl_epi64(low), _mm_loadl_epi64(high));
}

/* The digits before two ends, as four numbers of four digits. */
static inline __m128i
quarters(const char *a, size_t na, const char *b, size_t nb)
{
	__m128i v = _mm_and_si128(load_pair(a - 8, b - 8),
	    load_pair(pt_digit_mask(na), pt_digit_mask(nb)));

	v = _mm_srli_epi16(_mm_mullo_epi16(v, _mm_set1_epi16(10 << 8 | 1)), 8);
	return _mm_madd_epi16(v, _mm_set1_epi32(1 << 16 | 100));
}

/* The length of the line, or 0 if it is of another shape. */
static inline size_t
scan_span(const char *line, const struct middle *m, uint32_t numbers[4])
{
	const char *p = line + 2;
	uint64_t digits = 0, newlines = (uint64_t)1 << 48, ends;
	size_t nnode, nduration, nself, length;
	const char *duration, *self;

#pragma GCC unroll 3
	for (int i = 0; i < 48; i += 16) {
		digits |= pt_digit_bits(load16(p + i)) << i;
		/* No line of this shape ends in the first sixteen bytes. */
		if (i > 0)
			newlines |= pt_byte_bits(load16(p + i), '\n') << i;
	}
	length = (size_t)__builtin_ctzll(newlines);
	ends = ~digits;
	if ((nnode = (size_t)__builtin_ctzll(ends)) > 8 ||
	    ((unsigned)_mm_movemask_epi8(
		 _mm_cmpeq_epi8(load16(p + nnode), m->text)) &
		m->mask) != m->mask)
		return 0;
	ends >>= nnode + m->len;
	if ((ends & 0x1ff) != 0x100)
		return 0;
	duration = p + nnode + m->len + 9;
	if ((nduration = (size_t)__builtin_ctzll(ends >> 9)) - 1 >= 8)
		return 0;
	self = duration + nduration + 1;
	nself = (size_t)__builtin_ctzll(ends >> 10 >> nduration);
	if (nself > 8 || duration[-1] != '\t' || self[-1] != '\t' ||
	    self + nself + 2 != p + length ||
	    (pt_load32(self + nself) & 0xffffff) !=
		('\t' | '1' << 8 |
		    '\n' << 16))
		return 0;
	_mm_storeu_si128((void *)numbers,
	    _mm_madd_epi16(
		_mm_packs_epi32(quarters(p + nnode, nnode, duration - 1, 8),
		    quarters(self - 1, nduration, self + nself, nself)),
		_mm_set1_epi32(1 << 16 | 10000)));
	return length + 3;
}

/* The line is known to be a plain S with a duration. */
static bool
find_middle(const char *line, int64_t time, struct middle *m)
{
	const char *start = rawmemchr(line + 2, '\t'), *end = start;

	for (int field = 0; field < 3; field++)
		end = rawmemchr(end + 1, '\t');
	if (end - start - 8 > 16)
		return false;
	m->text = load16(start);
	m->len = (unsigned)(end - start - 8);
	m->mask = (1U << m->len) - 1;
	m->base = time - time % TEN8;
	return true;
}

/*
 * Fill the decoder's batch as pt_decoder_span would, but with its place kept in
 * registers. The section has two metrics. Returns where the lines stopped.
 */
static inline char *
fill_batch(struct pt_decoder *d, struct pt_stream_ids nodes,
    struct middle middle, const struct pt_sample *like, char *p,
    const char *end)
{
	struct pt_sample *r = d->batch + d->count,
			 *const full = d->batch + PT_BATCH;
	pt_weight *values = d->values + 2 * d->count;
	const uint32_t thread = like->thread, labels = like->labels;

	for (; r < full && p < end && pt_load16(p) == ('S' | '\t' << 8);
	     r++, values += 2) {
		uint32_t numbers[4];
		const size_t length = scan_span(p, &middle, numbers);

		if (length == 0 || numbers[0] >= nodes.count)
			break;
		p += length;
		*r = (struct pt_sample){nodes.at[numbers[0]], thread, labels,
		    middle.base + numbers[1], numbers[2], values, NULL};
		values[PT_WALL] = pt_weight_of(numbers[3]);
		values[PT_CALLS] = PT_WEIGHT_ONE;
	}
	d->count = (size_t)(r - d->batch);
	return p;
}

int64_t
pt_stream_scan_spans(struct pt_decoder *d, const struct pt_stream_ids *nodes,
    const char *last, struct pt_sample like, char **at, const char *end,
    struct pt_error *e)
{
	struct middle middle;
	int64_t lines = 0;

	if (like.time < TEN8 || !find_middle(last, like.time, &middle))
		return 0;
	for (;;) {
		const size_t before = d->count;

		*at = fill_batch(d, *nodes, middle, &like, *at, end);
		lines += (int64_t)(d->count - before);
		if (d->count < PT_BATCH)
			return lines;
		if (pt_decoder_flush(d, e) == -1)
			return -1;
	}
}

#else

int64_t
pt_stream_scan_spans(struct pt_decoder *d, const struct pt_stream_ids *ids,
    const char *last, struct pt_sample like, char **at, const char *end,
    struct pt_error *e)
{
	(void)d, (void)ids, (void)last, (void)like, (void)at, (void)end,
	    (void)e;
	return 0;
}

#endif
