#include "format/stream/spans.h"

#ifdef PT_AVX2

/* More than the longest line, and what is stored past its end. */
#define SPAN_LINE_MAX 64

/* The weight as an integer, or 10^8 or more if it is no integer below that. */
static inline uint64_t
small_integer(uint64_t weight)
{
	/* A million is 64 times 15625, whose inverse modulo 2^64 this is. */
	const uint64_t product = weight * 0x790fb65668c26139;

	return product >> 6 | product << 58;
}

/*
 * A constant in each 16 bits. It is hidden from gcc, which would build it again
 * for each line, and turn one multiplication into many shifts.
 */
PT_AVX2 static inline __m256i
repeat16(short n)
{
	__m256i v = _mm256_set1_epi16(n);

	__asm__("" : "+x"(v));
	return v;
}

/* The eight digits of each of four numbers, as values, first digit lowest. */
PT_AVX2 static inline __m256i
split_digits(__m256i v)
{
	__m256i high;

	/* Each step divides by multiplying, and puts the remainder above. */
	high = _mm256_srli_epi64(
	    _mm256_mul_epu32(v, _mm256_set1_epi64x(109951163)), 40);
	v = _mm256_sub_epi64(
	    v, _mm256_mul_epu32(high, _mm256_set1_epi64x(10000)));
	v = _mm256_or_si256(high, _mm256_slli_epi64(v, 32));

	high = _mm256_srli_epi16(_mm256_mulhi_epu16(v, repeat16(5243)), 3);
	v = _mm256_sub_epi16(v, _mm256_madd_epi16(high, repeat16(100)));
	v = _mm256_or_si256(high, _mm256_slli_epi32(v, 16));

	high = _mm256_mulhi_epu16(v, repeat16(6554));
	return _mm256_sub_epi16(_mm256_slli_epi16(v, 8),
	    _mm256_mullo_epi16(high, repeat16(10 * 256 - 1)));
}

/* The numbers of a line, and later their text with leading zeros. */
struct fields {
	uint64_t node, self, time, duration;
};

union line {
	__m256i all;
	struct fields fields;
};

/* The bits of the leading zeros. The last digit never counts as one. */
PT_AVX2 static inline size_t
zero_bits(uint64_t text)
{
	return _tzcnt_u64(text ^ PT_ZEROS8 >> 8) & 56;
}

PT_AVX2 static inline char *
put_line(char *p, const union line *line, __m128i middle, size_t middle_len)
{
	const struct fields text = line->fields;
	char *time, *duration, *self;

	__builtin_prefetch(p + 1024, 1);
	pt_store16(p, 'S' | '\t' << 8);
	pt_store64(p + 2, text.node >> zero_bits(text.node));
	p += 10 - zero_bits(text.node) / 8;
	_mm_storeu_si128((void *)p, middle);
	/* Each of these is eight bytes before the end of its field. */
	time = p + middle_len;
	duration = time + 9 - zero_bits(text.duration) / 8;
	self = duration + 9 - zero_bits(text.self) / 8;
	/* From the last field back: each covers the next one's zeros. */
	pt_store64(self, text.self);
	duration[8] = '\t';
	pt_store64(duration, text.duration);
	time[8] = '\t';
	pt_store64(time, text.time);
	pt_store32(self + 8, PT_ONE_CALL_TEXT);
	return self + 11;
}

/* Gather the numbers of the spans that have the middle, and count them. */
PT_AVX2 static inline size_t
gather_numbers(union line *lines, const struct pt_stream_middle *m,
    struct pt_ids nodes, const struct pt_sample *r, const struct pt_sample *end)
{
	/* What to take from a sample, and the most that may then be left. */
	const __m256i shared = _mm256_setr_epi64x(
	    (int64_t)pt_pair(m->thread, 0), m->labels, (int64_t)m->base, 0);
	const __m256i most =
	    _mm256_setr_epi32(-1, 0, 0, -1, PT_TEN8 - 1, 0, PT_TEN8 - 1, 0);
	const __m256i one_call = _mm256_setr_epi64x(0, 0, PT_WEIGHT_ONE, 0);
	union line *line = lines;

	for (; r < end && r->attrs == NULL && r->node < nodes.cap; r++) {
		const uint32_t node = nodes.at[r->node];
		const uint64_t self = small_integer((uint64_t)r->values[0]);
		const __m256i left = _mm256_sub_epi64(
		    _mm256_loadu_si256((const void *)r), shared);
		const __m256i misfits = _mm256_or_si256(
		    _mm256_xor_si256(left, _mm256_min_epu32(left, most)),
		    _mm256_blend_epi32(
			_mm256_xor_si256(
			    _mm256_loadu_si256((const void *)r->values),
			    one_call),
			_mm256_setzero_si256(), 3));

		if (node - 1 >= PT_TEN8 - 1 || self >= PT_TEN8 ||
		    !_mm256_testz_si256(misfits, misfits))
			break;
		line->all = left;
		line->fields.node = node;
		line->fields.self = self;
		line++;
	}
	return (size_t)(line - lines);
}

/* In three short loops, the processor works on many more lines at once. */
PT_AVX2 static size_t
put_spans(char **at, const struct pt_stream_middle *m, struct pt_ids nodes,
    const struct pt_sample *r, const struct pt_sample *end)
{
	const __m128i middle = _mm_loadu_si128((const void *)m->text);
	const size_t middle_len = m->len;
	union line lines[PT_BATCH];
	const size_t count = gather_numbers(lines, m, nodes, r, end);
	char *p = *at;

	for (size_t i = 0; i < count; i++)
		lines[i].all = _mm256_or_si256(
		    split_digits(lines[i].all), repeat16('0' << 8 | '0'));
	for (size_t i = 0; i < count; i++)
		p = put_line(p, &lines[i], middle, middle_len);
	*at = p;
	return count;
}

size_t
pt_stream_print_spans(char **p, const char *limit,
    const struct pt_stream_middle *m, struct pt_ids nodes,
    const struct pt_sample *samples, size_t count)
{
	const size_t fit = (size_t)(limit - *p) / SPAN_LINE_MAX;

	count = PT_MIN(count, PT_BATCH);
	return put_spans(p, m, nodes, samples, samples + PT_MIN(count, fit));
}

#else

size_t
pt_stream_print_spans(char **p, const char *limit,
    const struct pt_stream_middle *m, struct pt_ids nodes,
    const struct pt_sample *samples, size_t count)
{
	(void)p, (void)limit, (void)m, (void)nodes, (void)samples, (void)count;
	return 0;
}

#endif
