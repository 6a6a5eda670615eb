#include "format/stream/scan.h"

#include "format/stream/counter.h"
#include "format/stream/marks.h"
#include "format/stream/spans.h"

/* The bytes before a field's end that are loaded with it. */
#define LOOK_BACK 8

/* Where the next field starts, and a bit for the end of it and each later one.
 */
struct cursor {
	const char *line;
	size_t start;
	uint64_t ends;
	bool plain;
};

/* The value of the n <= 8 digits before end. */
static inline uint64_t
value8(const char *end, size_t n)
{
	uint64_t digits = pt_load64(end - 8) & pt_load64(pt_digit_mask(n));

	/* Combine adjacent digits in three steps, with one multiply each. */
	digits = digits * (10 << 8 | 1) >> 8 & 0x00ff00ff00ff00ff;
	digits = digits * (100 << 16 | 1) >> 16 & 0x0000ffff0000ffff;
	return digits * ((uint64_t)10000 << 32 | 1) >> 32;
}

/* Take the next field, of which there must be one. */
static inline uint64_t
take_number(struct cursor *c, uint64_t if_empty)
{
	const size_t end = (size_t)__builtin_ctzll(c->ends), n = end - c->start;
	const char *p = c->line + end;

	c->start = end + 1;
	c->ends &= c->ends - 1;
	if (n - 1 < 8)
		return value8(p, n);
	if (n == 0)
		return if_empty;
	if (n <= 16)
		return value8(p - 8, n - 8) * 100000000 + value8(p, 8);
	c->plain = false;
	return 0;
}

/* The same for a field that is most often one digit. */
static inline uint64_t
take_digit(struct cursor *c)
{
	if ((c->ends >> c->start & 3) != 2)
		return take_number(c, 0);
	c->start += 2;
	c->ends &= c->ends - 1;
	return c->line[c->start - 2] & 15;
}

/* Whether at least five bits are set. */
static inline bool
has_five(uint64_t bits)
{
	for (int i = 0; i < 4; i++)
		bits &= bits - 1;
	return bits != 0;
}

/*
 * The length of the line, or 0 if it is not plain. With all the tabs known at
 * once, no field waits for the one before it to be read.
 */
static inline size_t
scan_line(const char *line, const struct pt_stream_tables *t, size_t nmetrics,
    struct pt_sample *r)
{
	const struct pt_marks marks = pt_marks(line + 2);
	const uint64_t upto = marks.others ^ (marks.others - 1);
	struct cursor c = {
	    line + 2, 0, (marks.tabs | marks.others) & upto, true};

	if (marks.others == 0 ||
	    c.line[__builtin_ctzll(marks.others)] != '\n' ||
	    !has_five(c.ends) ||
	    !pt_stream_look_up(&t->nodes, take_number(&c, 0), &r->node) ||
	    !pt_stream_look_up(&t->threads, take_digit(&c), &r->thread) ||
	    !pt_stream_look_up(&t->labels, take_digit(&c), &r->labels))
		return 0;
	r->time = (int64_t)take_number(&c, (uint64_t)PT_NO_TIME);
	r->duration = (int64_t)take_number(&c, (uint64_t)PT_NO_TIME);
	if (c.ends != 0 && nmetrics > 0)
		r->values[0] = pt_weight_of((int64_t)take_number(&c, 0));
	for (size_t i = 1; c.ends != 0 && i < nmetrics; i++)
		r->values[i] = pt_weight_of((int64_t)take_digit(&c));
	if (c.ends != 0 || !c.plain || (r->time == PT_NO_TIME && pt_is_span(r)))
		return 0;
	return 3 + (size_t)__builtin_ctzll(marks.others);
}

/* Each of these returns 1 if it took lines, 0 if not, or -1. */
static inline int
scan_samples(struct pt_decoder *d, const struct pt_stream_tables *t,
    const char *end, struct pt_error *e)
{
	struct pt_input *in = d->in;
	const char *line = in->p;
	struct pt_sample *r = pt_decoder_sample(d), sample;
	const size_t length = scan_line(line, t, d->section->nmetrics, r);
	int64_t spans;

	if (length == 0)
		return 0;
	in->p += length;
	in->line++;
	sample = *r;
	if (pt_decoder_push(d, e) == -1)
		return -1;
	if (!pt_is_span(&sample) || d->section->nmetrics != 2)
		return 1;
	spans =
	    pt_stream_scan_spans(d, &t->nodes, line, sample, &in->p, end, e);
	if (spans == -1)
		return -1;
	in->line += (uint64_t)spans;
	return 1;
}

static inline int
scan_counter(
    struct pt_decoder *d, const struct pt_stream_tables *t, struct pt_error *e)
{
	struct pt_event event;
	const size_t length = pt_stream_scan_counter(d->in->p, t, &event);

	if (length == 0)
		return 0;
	d->in->p += length;
	d->in->line++;
	return pt_decoder_event(d, &event, e) == -1 ? -1 : 1;
}

int
pt_stream_scan(struct pt_decoder *d, const struct pt_stream_tables *tables,
    const char *end, struct pt_error *e)
{
	const struct pt_stream_tables t = *tables;
	struct pt_input *in = d->in;
	int status = 1;

	if (in->p < in->buffer + LOOK_BACK)
		return 0;
	while (status == 1 && in->p < end) {
		if (pt_load16(in->p) == ('S' | '\t' << 8))
			status = scan_samples(d, &t, end, e);
		else if (pt_load16(in->p) == ('C' | '\t' << 8))
			status = scan_counter(d, &t, e);
		else
			status = 0;
	}
	return status == -1 ? -1 : 0;
}
