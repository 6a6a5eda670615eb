#include "format/stream/print.h"

#define TEN8 100000000

/* The longest middle that put_spans takes, and more than its longest line. */
#define SHORT_MIDDLE 16
#define SPAN_LINE_MAX 64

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

/* For a number below 10^8. */
static inline size_t
count_digits(uint64_t v)
{
	/*
	 * By the number's highest bit: the count in the upper half, such that
	 * adding the number carries into it from the next power of ten on.
	 */
#define UP_TO(count, power) ((((uint64_t)(count) + 1) << 32) - (power))
#define THREE(x) x, x, x
	static const uint64_t steps[27] = {UP_TO(1, 10), THREE(UP_TO(1, 10)),
	    THREE(UP_TO(2, 100)), THREE(UP_TO(3, 1000)), UP_TO(4, 10000),
	    THREE(UP_TO(4, 10000)), THREE(UP_TO(5, 100000)),
	    THREE(UP_TO(6, 1000000)), UP_TO(7, 10000000),
	    THREE(UP_TO(7, 10000000)), THREE(UP_TO(8, TEN8))};

	return (v + steps[63 ^ (unsigned)__builtin_clzll(v | 1)]) >> 32;
}

/* Write eight digits, with leading zeros, that end here. */
static inline void
put_eight_before(char *end, uint64_t v)
{
	const size_t high = (uint32_t)v / 10000;

	memcpy(end - 8, pt_digit_groups + 4 * high, 4);
	memcpy(end - 4, pt_digit_groups + 4 * (v - high * 10000), 4);
}

static inline char *
put_node(char *p, uint32_t id)
{
	size_t len;

	if (id >= 10000)
		return pt_put_uint(p, id);
	len = count_digits(id);
	memcpy(p, pt_digit_groups + (size_t)4 * id + 4 - len, 4);
	return p + len;
}

/* The weight as an integer, or 10^8 or more if it is no integer below that. */
static inline uint64_t
small_integer(pt_weight w)
{
	/* A million is 64 times 15625, whose inverse modulo 2^64 this is. */
	const uint64_t product = (uint64_t)w * 0x790fb65668c26139;

	return w >> 64 != 0 ? TEN8 : product >> 6 | product << 58;
}

/*
 * The fastest path: write the whole spans after r that share its thread, labels
 * and leading time digits, while they fit before `last`. Returns the last of
 * them.
 */
static __attribute__((noinline)) const struct pt_sample *
put_spans(char **at, const char *last, const struct middle *m,
    struct pt_ids nodes, const struct pt_sample *r, const struct pt_sample *end)
{
	const uint32_t thread = r->thread, labels = r->labels;
	char *p = *at;

	if (m->span == 0 || m->len > SHORT_MIDDLE || p > last)
		return r;
	end = r + PT_MIN(end - r, (last - p) / SPAN_LINE_MAX);
	for (r++; r < end; r++) {
		const uint32_t node = pt_ids_get(&nodes, r->node);
		const uint64_t time = (uint64_t)r->time - m->base;
		const uint64_t duration = (uint64_t)r->duration;
		uint64_t self;
		char *time_end, *duration_end;

		if (node == 0 || time >= TEN8 || r->attrs != NULL ||
		    duration >= TEN8 || r->values[1] != PT_WEIGHT_ONE ||
		    r->thread != thread ||
		    (self = small_integer(r->values[0])) >= TEN8 ||
		    r->labels != labels)
			break;
		pt_store16(p, 'S' | '\t' << 8);
		p = put_node(p + 2, node);
		memcpy(p, m->text, SHORT_MIDDLE);
		time_end = p + m->len + 8;
		duration_end = time_end + 1 + count_digits(duration);
		p = duration_end + 1 + count_digits(self);
		/* From the last field back: each covers the next one's zeros.
		 */
		put_eight_before(p, self);
		*duration_end = '\t';
		put_eight_before(duration_end, duration);
		*time_end = '\t';
		put_eight_before(time_end, time);
		pt_store32(p, '\t' | '1' << 8 | '\n' << 16);
		p += 3;
	}
	*at = p;
	return r - 1;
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
		if (nmetrics == 2 && pt_is_span(r)) {
			out->p = p;
			r = put_spans(&out->p, last, &middle, nodes, r, end);
			p = out->p;
		}
	} while (++r < end && p <= last && r->thread == thread &&
	    r->labels == labels && r->attrs == NULL &&
	    (node = pt_ids_get(&nodes, r->node)) != 0);
	out->p = p;
	return (size_t)(r - samples);
}
