#include "format/stream/print.h"

static void
set_context(struct pt_stream_middle *m, const struct pt_stream_run *run,
    const struct pt_sample *r)
{
	char *p = m->text;

	*p++ = '\t';
	p = pt_put_uint(p, run->thread);
	*p++ = '\t';
	p = pt_put_uint(p, run->labels);
	*p++ = '\t';
	m->context = (size_t)(p - m->text);
	m->thread = r->thread;
	m->labels = r->labels;
	m->span = 0;
}

static char *
put_new_middle(char *p, struct pt_stream_middle *m, int64_t time)
{
	/* Near the top, a span of times would wrap round to the bottom. */
	if (time >= PT_TEN8 && time <= INT64_MAX - PT_TEN8) {
		m->base = (uint64_t)(time - time % PT_TEN8);
		m->span = PT_TEN8;
		m->len = (size_t)(pt_put_uint(
				      m->text + m->context, m->base / PT_TEN8) -
		    m->text);
	}
	memcpy(p, m->text, sizeof(m->text));
	p += m->context;
	return time == PT_NO_TIME ? p : pt_put_int(p, time);
}

static inline char *
put_middle(char *p, struct pt_stream_middle *m, int64_t time)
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

static inline char *
put_sample(char *p, struct pt_stream_middle *m, uint32_t node,
    const struct pt_sample *r, size_t nmetrics)
{
	pt_store16(p, 'S' | '\t' << 8);
	p = put_middle(pt_put_uint(p + 2, node), m, r->time);
	*p++ = '\t';
	if (pt_is_span(r))
		p = pt_put_uint(p, (uint64_t)r->duration);
	p = put_values(p, r->values, nmetrics);
	*p++ = '\n';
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
	struct pt_stream_middle *const m = run->middle;
	const bool by_vectors = nmetrics == 2 && pt_has_avx2();

	if (m->context == 0 || m->thread != thread || m->labels != labels)
		set_context(m, run, r);
	do {
		size_t spans = 0;

		if (by_vectors && pt_is_span(r) &&
		    pt_stream_middle_is_short(m)) {
			out->p = p;
			spans = pt_stream_print_spans(
			    &out->p, last, m, nodes, r, (size_t)(end - r));
			p = out->p;
		}
		if (spans == 0)
			p = put_sample(p, m, node, r, nmetrics);
		r += PT_MAX(spans, 1);
	} while (r < end && p <= last && r->thread == thread &&
	    r->labels == labels && r->attrs == NULL &&
	    (node = pt_ids_get(&nodes, r->node)) != 0);
	out->p = p;
	return (size_t)(r - samples);
}
