#include "format/stream/spans.h"

#ifdef PT_AVX2

#include "format/stream/marks.h"

/* What the lines of a run share, in the forms that the loop uses. */
struct run {
	__m256i zeros, nines; /* '0' and 9 in each byte */
	__m128i middle, middle_mask;
	__m128i base; /* to add to the time and the duration */
	size_t middle_len;
	uint64_t context; /* the thread and the labels */
};

PT_AVX2 static inline __m128i
load16(const void *p)
{
	return _mm_loadu_si128(p);
}

PT_AVX2 static inline struct run
start_run(const struct pt_stream_middle *m)
{
	const __m128i indexes =
	    _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

	return (struct run){.zeros = _mm256_set1_epi8('0'),
	    .nines = _mm256_set1_epi8(9),
	    .middle = load16(m->text),
	    .middle_mask = _mm_cmplt_epi8(indexes, _mm_set1_epi8((char)m->len)),
	    .base = _mm_set_epi64x(0, (int64_t)m->base),
	    .middle_len = m->len,
	    .context = pt_pair(m->labels, m->thread)};
}

/* The eight bytes at p, four times. */
PT_AVX2 static inline __m256i
load_repeated(const void *p)
{
	return _mm256_set1_epi64x((int64_t)pt_load64(p));
}

/* Eight bytes from each of four places. */
PT_AVX2 static inline __m256i
load_four(const void *a, const void *b, const void *c, const void *d)
{
	return _mm256_blend_epi32(
	    _mm256_blend_epi32(load_repeated(a), load_repeated(b), 0x0c),
	    _mm256_blend_epi32(load_repeated(c), load_repeated(d), 0xc0), 0xf0);
}

/* The index of the first tab in sixteen bytes, or 64. */
PT_AVX2 static inline size_t
find_tab(const char *p)
{
	return _tzcnt_u64(pt_byte_bits(load16(p), '\t'));
}

/*
 * Where the line's LF is, if it has a span's length. The next line depends on
 * nothing else, so the processor can start on it early.
 */
PT_AVX2 static inline const char *
find_end(const char *line)
{
	const __m256i bytes = _mm256_loadu_si256((const void *)(line + 16));

	return line + 16 +
	    _tzcnt_u64((unsigned)_mm256_movemask_epi8(
		_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\n'))));
}

/*
 * If the line has the run's shape, give the values of the digits of its time,
 * duration, stack and self weight, with each field padded to eight.
 */
PT_AVX2 static inline bool
gather_digits(
    const char *line, const char *end, const struct run *run, __m256i *digits)
{
	/* At masks + n, eight bytes keep the last n of a word. */
	static const uint8_t masks[16] = {
	    [8] = 255, 255, 255, 255, 255, 255, 255, 255};
	const size_t nnode = find_tab(line + 2);
	const char *const middle = line + 2 + nnode;
	const char *const time = middle + run->middle_len;
	const size_t nduration = find_tab(time + 9);
	const size_t nself = (size_t)(end - 2 - (time + 10 + nduration));
	__m256i misfits;

	if (((nnode - 1) | (nduration - 1) | (nself - 1)) >= 8 ||
	    pt_load16(line) != ('S' | '\t' << 8) || time[8] != '\t' ||
	    pt_load32(end - 3) >> 8 != PT_ONE_CALL_TEXT)
		return false;
	*digits = _mm256_and_si256(
	    _mm256_xor_si256(
		load_four(time, time + 1 + nduration, middle - 8, end - 10),
		run->zeros),
	    load_four(
		masks + 8, masks + nduration, masks + nnode, masks + nself));
	misfits = _mm256_or_si256(_mm256_subs_epu8(*digits, run->nines),
	    _mm256_zextsi128_si256(_mm_and_si128(
		_mm_xor_si128(load16(middle), run->middle), run->middle_mask)));
	return _mm256_testz_si256(misfits, misfits);
}

/* Each eight digits as a number of 64 bits. */
PT_AVX2 static inline __m256i
combine_digits(__m256i digits)
{
	const __m256i fours = _mm256_madd_epi16(
	    _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 | 1 << 8)),
	    _mm256_set1_epi32(100 | 1 << 16));

	return _mm256_add_epi64(
	    _mm256_madd_epi16(fours, _mm256_set1_epi64x(10000)),
	    _mm256_srli_epi64(fours, 32));
}

/*
 * Fill the decoder's batch as pt_decoder_span would, but with its place kept in
 * registers. The section has two metrics. Returns where the lines stopped.
 */
PT_AVX2 static char *
fill_batch(struct pt_decoder *d, struct pt_stream_ids nodes,
    const struct pt_stream_middle *m, char *line, const char *stop)
{
	const struct run run = start_run(m);
	struct pt_sample *r = d->batch + d->count,
			 *const full = d->batch + PT_BATCH;
	pt_weight *values = d->values + 2 * d->count;

	for (; r < full && line < stop; r++, values += 2) {
		const char *const end = find_end(line);
		__m256i numbers;
		__m128i node_and_self;
		uint32_t node;

		if (!gather_digits(line, end, &run, &numbers))
			break;
		numbers = combine_digits(numbers);
		node_and_self = _mm256_extracti128_si256(numbers, 1);
		if ((node = (uint32_t)_mm_cvtsi128_si32(node_and_self)) >=
		    nodes.count)
			break;
		line += end + 1 - line;
		r->node = nodes.at[node];
		memcpy((char *)r + offsetof(struct pt_sample, thread),
		    &run.context, sizeof(run.context));
		_mm_storeu_si128(
		    (void *)((char *)r + offsetof(struct pt_sample, time)),
		    _mm_add_epi64(_mm256_castsi256_si128(numbers), run.base));
		r->values = values;
		r->attrs = NULL;
		_mm_storeu_si128((void *)&values[PT_WALL],
		    _mm_mul_epu32(_mm_srli_si128(node_and_self, 8),
			_mm_set1_epi64x(PT_WEIGHT_ONE)));
		_mm_storeu_si128((void *)&values[PT_CALLS],
		    _mm_set_epi64x(0, PT_WEIGHT_ONE));
	}
	d->count = (size_t)(r - d->batch);
	return line;
}

int
pt_stream_scan_spans(struct pt_decoder *d, const struct pt_stream_ids *nodes,
    const struct pt_stream_middle *m, const char *end, struct pt_error *e)
{
	const size_t before = d->count;

	d->in->p = fill_batch(d, *nodes, m, d->in->p, end);
	d->in->line += d->count - before;
	if (d->count == PT_BATCH)
		return pt_decoder_flush(d, e) == -1 ? -1 : 1;
	return d->count > before;
}

#else

int
pt_stream_scan_spans(struct pt_decoder *d, const struct pt_stream_ids *nodes,
    const struct pt_stream_middle *m, const char *end, struct pt_error *e)
{
	(void)d, (void)nodes, (void)m, (void)end, (void)e;
	return 0;
}

#endif
