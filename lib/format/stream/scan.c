#include "format/stream/scan.h"

/* The value of the n <= 8 digits that end a word. */
static inline uint64_t
value8(uint64_t digits)
{
	digits = digits * (10 << 8 | 1) >> 8 & 0x00ff00ff00ff00ff;
	digits = digits * (100 << 16 | 1) >> 16 & 0x0000ffff0000ffff;
	return digits * ((uint64_t)10000 << 32 | 1) >> 32;
}

/* How many digits start the word, which has had '0' taken from each byte. */
static inline unsigned
count_digits(uint64_t word)
{
	uint64_t others =
	    ((word + 0x7676767676767676) | word) & 0x8080808080808080;

	return others == 0 ? 8 : (unsigned)__builtin_ctzll(others) / 8;
}

/* Read up to 16 digits, a word at a time, and return what follows them. */
static inline const char *
scan_digits(const char *p, uint64_t *value)
{
	static const uint32_t tens[] = {
	    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
	uint64_t word = pt_load64(p) ^ PT_ZEROS8;
	unsigned n = count_digits(word);

	*value = n == 0 ? 0 : value8(word << (64 - 8 * n));
	if (n < 8)
		return p + n;
	word = pt_load64(p + 8) ^ PT_ZEROS8;
	if ((n = count_digits(word)) > 0)
		*value = *value * tens[n] + value8(word << (64 - 8 * n));
	return p + 8 + n;
}

static inline const char *
scan_id(const char *p, const struct pt_stream_ids *ids, uint32_t *row)
{
	uint64_t id;

	p = scan_digits(p, &id);
	if (*p != '\t' || id >= ids->count)
		return NULL;
	*row = ids->at[id];
	return p + 1;
}

static inline const char *
scan_time(const char *p, int64_t *time)
{
	uint64_t value;
	const char *end = scan_digits(p, &value);

	*time = end == p ? PT_NO_TIME : (int64_t)value;
	return *end == '\t' ? end + 1 : NULL;
}

/* The start of the next line, or NULL if this one is not plain. */
static inline const char *
scan_line(const char *p, const struct pt_stream_tables *t, size_t nmetrics,
    struct pt_sample *r)
{
	if ((p = scan_id(p + 2, &t->nodes, &r->node)) == NULL ||
	    (p = scan_id(p, &t->threads, &r->thread)) == NULL ||
	    (p = scan_id(p, &t->labels, &r->labels)) == NULL ||
	    (p = scan_time(p, &r->time)) == NULL ||
	    (p = scan_time(p, &r->duration)) == NULL ||
	    (r->time == PT_NO_TIME && pt_is_span(r)))
		return NULL;
	for (size_t i = 0; i < nmetrics; i++) {
		uint64_t value;

		p = scan_digits(p, &value);
		r->values[i] = pt_weight_of((int64_t)value);
		if (*p++ != '\t')
			return p[-1] == '\n' ? p : NULL;
	}
	return NULL;
}

int
pt_stream_scan(struct pt_decoder *d, const struct pt_stream_tables *t,
    const char *end, struct pt_error *e)
{
	struct pt_input *in = d->in;

	while (in->p < end && in->p[0] == 'S' && in->p[1] == '\t') {
		const char *next = scan_line(
		    in->p, t, d->section->nmetrics, pt_decoder_sample(d));

		if (next == NULL)
			break;
		in->p += next - in->p;
		in->line++;
		if (pt_decoder_push(d, e) == -1)
			return -1;
	}
	return 0;
}
