#include "span-model.h"

#include <inttypes.h>
#include <stdlib.h>

#include "check.h"
#include "pipe.h"

#define PER_SECTION (SPAN_THREADS / 2)
#define DEEPEST 4

struct maker {
	struct known_spans *spans;
	int64_t now, tick;
};

/* What a span inherits from those that it is in. */
struct around {
	struct known_span parent;
	int depth;
	int index;
};

char
span_thread_name(int thread)
{
	return thread % PER_SECTION == 0 ? 'p' : 'q';
}

char
span_name(const struct known_span *span)
{
	return span->stack[strlen(span->stack) - 1];
}

int64_t
span_time_in(const struct known_spans *spans, int span, int frame)
{
	const struct known_span *s = &spans->at[span];
	const int64_t time =
	    PT_MIN(s->start + s->duration, (frame + 1) * spans->period) -
	    PT_MAX(s->start, frame * spans->period);

	return PT_MAX(time, 0);
}

int64_t
span_self_in(const struct known_spans *spans, int span, int frame)
{
	int64_t self = span_time_in(spans, span, frame);

	for (int i = span + 1;
	     i < spans->count && !spans->at[i].top && self > 0; i++)
		if (spans->at[i].caller == span)
			self -= span_time_in(spans, i, frame);
	return self;
}

static int64_t
// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST
make_span(struct maker *m, struct around a, bool clipped)
{
	struct known_span *span = &m->spans->at[m->spans->count++];
	const bool hidden = a.depth > 0 && random_below(8) == 0;
	const bool event = !hidden && !clipped && random_below(8) == 0;
	int64_t inner = 0;

	*span = a.parent;
	span->start = m->now;
	span->top = a.depth++ == 0;
	span->call = !hidden && !clipped;
	if (!hidden)
		span->stack[strlen(span->stack)] =
		    SPAN_FUNCTIONS[event ? 4 : random_below(span->top ? 2 : 4)];
	span->caller = a.index;
	a.index = (int)(span - m->spans->at);
	a.parent = *span;
	for (uint32_t n = event || a.depth == DEEPEST ? 0 : random_below(4);
	     n > 0; n--) {
		m->now += m->tick * random_below(3);
		inner += make_span(m, a, false);
	}
	/* A span may end with its last child, even if that is an event. */
	if (!event && (m->now == span->start || random_below(2) == 0))
		m->now += m->tick * (1 + random_below(5));
	span->duration = m->now - span->start;
	span->self = span->duration - inner;
	return span->duration;
}

void
spans_generate(struct known_spans *spans)
{
	/* The larger tick takes durations to both sides of 32 bits. */
	struct maker m = {spans, 0, random_below(4) == 0 ? 400000001 : 1};

	spans->count = 0;
	spans->period = m.tick * (1 + random_below(30));
	for (int thread = 0; thread < SPAN_THREADS; thread++) {
		const struct around outside = {
		    .parent = {.thread = thread}, .index = -1};

		m.now = -20;
		for (uint32_t i = 0, n = random_below(30); i < n; i++) {
			make_span(&m, outside, i == 0 && random_below(3) == 0);
			m.now += random_below(2);
		}
	}
}

static void
write_span(struct pt_buf *b, const struct known_span *span, int *nodes)
{
	int node = 0;

	/* Each function has two frames, as if it had two call sites. */
	for (const char *f = span->stack; *f != '\0'; f++) {
		pt_buf_printf(b, "N\t%d\t%d\t%d\n", *nodes + 1, node,
		    2 * (*f - 'a') + 1 + (int)((f - span->stack) % 2));
		node = ++*nodes;
	}
	pt_buf_printf(b,
	    "S\t%d\t%d\t0\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%d\n", node,
	    span->thread % PER_SECTION + 1, span->start, span->duration,
	    span->self, span->call);
	if (random_below(20) == 0)
		pt_buf_printf(b, "S\t%d\t1\t0\t7\t\t1000\t1\n", node);
}

static void
write_section(struct pt_buf *b, const struct known_spans *spans, int first)
{
	int next[PER_SECTION] = {0}, nodes = 0, frames = 0;
	unsigned done = 0;

	pt_buf_printf(b, "PT\t1\nV\twall\tns\nV\tcalls\tcount\n");
	for (int i = 0; i < PER_SECTION; i++)
		pt_buf_printf(b, "T\t%d\t%c\ttid=%d\n", i + 1,
		    span_thread_name(i), first + i);
	for (const char *f = SPAN_FUNCTIONS; *f != '\0'; f++)
		for (int line = 1; line <= 2; line++)
			pt_buf_printf(b, "F\t%d\t%c\t0\tx.c\t%d\t%s\n",
			    ++frames, *f, line,
			    *f == 'e' ? "\tkind=event" : "");
	while (done != (1U << PER_SECTION) - 1) {
		const int choice = (int)random_below(PER_SECTION);

		while (next[choice] < spans->count &&
		    spans->at[next[choice]].thread != first + choice)
			next[choice]++;
		if (next[choice] == spans->count)
			done |= 1U << choice;
		else
			write_span(b, &spans->at[next[choice]++], &nodes);
	}
	for (int i = 0; i <= SPAN_FRAMES; i++)
		pt_buf_printf(b, "K\t0\t%" PRId64 "\tFrame\tkind=frame\n",
		    i * spans->period);
	pt_buf_printf(b, "END\n");
}

void
spans_feed(const struct known_spans *spans, struct pt_sink *sink)
{
	struct pt_buf stream = {0};
	struct pt_error e = {0};

	write_section(&stream, spans, 0);
	write_section(&stream, spans, PER_SECTION);
	if (sink == NULL || feed(pt_buf_str(&stream), sink, &e) == -1) {
		CHECK_TEXT(pt_cstr(e.text), "no error");
		abort();
	}
	pt_buf_free(&stream);
}

static int
ascending(const void *a, const void *b)
{
	return *(const int64_t *)a < *(const int64_t *)b ?
	    -1 :
	    *(const int64_t *)a > *(const int64_t *)b;
}

int64_t
slow_median(int64_t *values, size_t count)
{
	qsort(values, count, sizeof(*values), ascending);
	return (
	    int64_t)(((pt_weight)values[(count - 1) / 2] + values[count / 2]) >>
	    1);
}

static int64_t
percentile(const int64_t *sorted, size_t count, size_t percent)
{
	size_t i = 0;

	while ((i + 1) * 100 < count * percent)
		i++;
	return sorted[i];
}

void
check_summary(const struct pt_summary *s, int64_t *values, size_t count)
{
	pt_weight sum = 0;

	if (!CHECK(s->count == count) || count == 0)
		return;
	for (size_t i = 0; i < count; i++)
		sum += values[i];
	CHECK(s->median == slow_median(values, count));
	CHECK(s->sum == sum * PT_WEIGHT_ONE);
	CHECK((pt_weight)s->mean * count <= sum &&
	    ((pt_weight)s->mean + 1) * count > sum);
	CHECK(s->min == values[0] && s->max == values[count - 1]);
	CHECK(s->p90 == percentile(values, count, 90));
	CHECK(s->p99 == percentile(values, count, 99));
}
