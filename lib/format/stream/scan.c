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

/* Take the next field, of which there must be one. */
static inline uint64_t
take_number(struct cursor *c, uint64_t if_empty)
{
	const size_t end = (size_t)__builtin_ctzll(c->ends), n = end - c->start;
	const char *p = c->line + end;

	c->start = end + 1;
	c->ends &= c->ends - 1;
	if (n - 1 < 8)
		return pt_digits_value(p, n);
	if (n == 0)
		return if_empty;
	if (n <= 16)
		return pt_many_digits_value(p, n);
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

/* Remember the middle of a plain line, which was read as this sample. */
static inline void
note_middle(
    struct pt_stream_middle *m, const char *line, const struct pt_sample *r)
{
	uint64_t tabs = pt_marks(line + 2).tabs;
	const size_t start = (size_t)__builtin_ctzll(tabs);

	for (int field = 0; field < 3; field++)
		tabs &= tabs - 1;
	m->thread = r->thread;
	m->labels = r->labels;
	m->base = (uint64_t)(r->time - r->time % PT_TEN8);
	m->span = PT_TEN8;
	m->len = (size_t)__builtin_ctzll(tabs) - start - 8;
	memcpy(m->text, line + 2 + start, PT_STREAM_SHORT_MIDDLE);
}

/* Each of these returns 1 if it took lines, 0 if not, or -1. */
static inline int
scan_samples(struct pt_decoder *d, const struct pt_stream_tables *t,
    struct pt_stream_middle *middle, const char *end, struct pt_error *e)
{
	struct pt_input *in = d->in;
	struct pt_sample *r;
	size_t length;
	int status;

	if (pt_stream_middle_is_short(middle) &&
	    (status = pt_stream_scan_spans(d, &t->nodes, middle, end, e)) != 0)
		return status;
	r = pt_decoder_sample(d);
	if ((length = scan_line(in->p, t, d->section->nmetrics, r)) == 0)
		return 0;
	middle->span = 0;
	if (pt_has_avx2() && pt_is_span(r) && r->time >= PT_TEN8 &&
	    d->section->nmetrics == 2)
		note_middle(middle, in->p, r);
	in->p += length;
	in->line++;
	return pt_decoder_push(d, e) == -1 ? -1 : 1;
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
	struct pt_stream_middle middle;
	int status = 1;

	middle.span = 0;
	if (in->p < in->buffer + LOOK_BACK)
		return 0;
	while (status == 1 && in->p < end) {
		if (pt_load16(in->p) == ('S' | '\t' << 8))
			status = scan_samples(d, &t, &middle, end, e);
		else if (pt_load16(in->p) == ('C' | '\t' << 8))
			status = scan_counter(d, &t, e);
		else
			status = 0;
	}
	return status == -1 ? -1 : 0;
}
