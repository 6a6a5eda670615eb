#include "format/stream/print.h"

#define TEN8 100000000

/*
 * From the tab after the stack to the last eight digits of the time, a line is
 * most often the same as the one before.
 */
struct middle {
	uint64_t base, span; /* the times that it suits */
	size_t context, len; /* without the digits, and with them */
	char text[48];
};

static void
set_context(struct middle *m, const struct pt_stream_run *run)
{
	char *p = m->text;

	*p++ = '\t';
	p = pt_put_uint(p, run->thread);
	*p++ = '\t';
	p = pt_put_uint(p, run->labels);
	*p++ = '\t';
	m->context = (size_t)(p - m->text);
}

static char *
put_new_middle(char *p, struct middle *m, int64_t time)
{
	/* Near the top, a span of times would wrap round to the bottom. */
	if (time >= TEN8 && time <= INT64_MAX - TEN8) {
		m->base = (uint64_t)(time - time % TEN8);
		m->span = TEN8;
		m->len =
		    (size_t)(pt_put_uint(m->text + m->context, m->base / TEN8) -
			m->text);
	}
	memcpy(p, m->text, sizeof(m->text));
	p += m->context;
	return time == PT_NO_TIME ? p : pt_put_int(p, time);
}

static inline char *
put_middle(char *p, struct middle *m, int64_t time)
{
	const uint64_t low = (uint64_t)time - m->base;
	char *digits = p + m->len;

	if (low >= m->span)
		return put_new_middle(p, m, time);
	memcpy(p, m->text, sizeof(m->text));
	pt_store64(digits, pt_eight_digits((uint32_t)low));
	return digits + 8;
}

/* The first is always there; after it, trailing zeros are left off. */
static inline char *
put_values(char *p, const pt_weight *values, size_t count)
{
	/* A whole span's wall and calls. */
	if (count == 2 && values[1] == PT_WEIGHT_ONE) {
		*p = '\t';
		p = pt_put_weight(p + 1, values[0]);
		pt_store16(p, '\t' | '1' << 8);
		return p + 2;
	}
	while (count > 1 && values[count - 1] == 0)
		count--;
	for (size_t i = 0; i < count; i++) {
		*p = '\t';
		p = pt_put_weight(p + 1, values[i]);
	}
	return p;
}

size_t
pt_stream_print(struct pt_output *out, const struct pt_stream_run *run,
    const struct pt_sample *samples, size_t count)
{
	/* Copies, or the compiler loads each again after every byte is stored.
	 */
	const struct pt_ids nodes = run->nodes;
	const size_t nmetrics = run->nmetrics,
		     room = (nmetrics + 5) * PT_NUMBER_MAX;
	const uint32_t thread = samples->thread, labels = samples->labels;
	const struct pt_sample *r = samples;
	const struct pt_sample *const end = r + (r->attrs != NULL ? 1 : count);
	char *p = pt_output_reserve(out, room), *const last = out->end - room;
	uint32_t node = pt_ids_get(&nodes, r->node);
	struct middle middle = {0};

	set_context(&middle, run);
	do {
		pt_store16(p, 'S' | '\t' << 8);
		p = put_middle(pt_put_uint(p + 2, node), &middle, r->time);
		*p++ = '\t';
		if (pt_is_span(r))
			p = pt_put_uint(p, (uint64_t)r->duration);
		p = put_values(p, r->values, nmetrics);
		*p++ = '\n';
	} while (++r < end && p <= last && r->thread == thread &&
	    r->labels == labels && r->attrs == NULL &&
	    (node = pt_ids_get(&nodes, r->node)) != 0);
	out->p = p;
	return (size_t)(r - samples);
}
