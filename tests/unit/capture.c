/* Captures in memory and their timelines, on random trees of spans. */
#include <stdlib.h>

#include "analysis/timeline_index.h"
#include "analysis/timeline_sink.h"
#include "support/check.h"
#include "support/pipe.h"
#include "support/span-model.h"
#include "transform/filter.h"
#include "transform/replay.h"

#define SEEDS rounds(20)

static struct known_spans spans;
static struct pt_error e;

/* A sink that sums records so that their order does not matter. */
struct digest {
	struct pt_sink sink;
	uint64_t count, hash; /* of all that the records hold */
	pt_weight weights;    /* of column 0, times a hash of the function */
};

static int
digest_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *unused)
{
	struct digest *d = (struct digest *)sink;

	(void)unused;
	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		const struct pt_str name = pt_node_name(s, r->node);
		const uint32_t function = (uint32_t)pt_hash(name.p, name.len);
		const int64_t fields[] = {function, r->thread, r->time,
		    r->duration,
		    (int64_t)pt_hash(
			r->values, s->nmetrics * sizeof(pt_weight))};

		d->count++;
		d->hash += pt_hash(fields, sizeof(fields));
		d->weights += r->values[0] * function;
	}
	return 0;
}

static const struct pt_sink_ops digest_ops = {.samples = digest_samples};

/* Feeding adds random samples, which have to be the same each time. */
static void
feed_spans(struct pt_sink *sink)
{
	random_seed((uint64_t)spans.count);
	spans_feed(&spans, sink);
}

static struct pt_capture *
generate(uint64_t seed)
{
	struct pt_capture *c = pt_capture_new(&e);

	random_seed(seed);
	spans_generate(&spans);
	feed_spans(&c->sink);
	return c;
}

/* Through the filter: from the capture, or if that is NULL from the stream. */
static struct digest
digest(const struct pt_capture *c, const struct pt_filter_opts *opts,
    bool needs_times)
{
	struct digest d = {.sink.ops = &digest_ops};
	struct pt_sink *filter = pt_filter_new(opts, &d.sink, &e);

	if (c == NULL)
		feed_spans(filter);
	else
		CHECK(pt_capture_replay(c, pt_replay_for(opts, needs_times),
			  filter, &e) == 0);
	pt_sink_free(filter);
	return d;
}

static void
replays_give_what_the_stream_gives(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_capture *c = generate(seed);
		struct pt_filter_opts opts = PT_FILTER_NOTHING;
		const uint32_t nodes = c->at->section->nnodes;

		CHECK(digest(c, &opts, true).count >= (uint64_t)spans.count);
		CHECK(digest(c, &opts, false).count <
		    digest(c, &opts, true).count);
		pt_filter_opts_take(&opts, "hide", "b", &e);
		CHECK(digest(c, &opts, true).hash ==
		    digest(NULL, &opts, true).hash);
		CHECK(digest(c, &opts, false).weights ==
		    digest(NULL, &opts, true).weights);
		opts.since = random_below((uint32_t)c->at->end);
		opts.until =
		    opts.since + random_below((uint32_t)c->at->end / 3);
		CHECK(digest(c, &opts, false).hash ==
		    digest(NULL, &opts, true).hash);
		CHECK(c->at->section->nnodes == nodes);
		CHECK(pt_section_get(c->at->section, PT_ATTR_FILTER).p == NULL);
		pt_filter_opts_free(&opts);
		pt_sink_free(&c->sink);
	}
}

static void
any_weight_survives_and_samples_are_sorted(void)
{
	static const pt_weight want[] = {7000000, 300000000, -2000000, 1500000};
	struct pt_capture *c = pt_capture_new(&e);
	const struct pt_capture_records *samples;

	CHECK(feed(PT_STR("PT\t1\nV\tn\tcount\nF\t1\tf\nN\t1\t0\t1\n"
			  "S\t1\t0\t0\t10\t\t7\nS\t1\t0\t0\t20\t\t300\n"
			  "S\t1\t0\t0\t40\t\t1.5\nS\t1\t0\t0\t30\t\t-2\nEND\n"),
		  &c->sink, &e) == 0);
	samples = &c->at->threads[0].samples;
	for (size_t i = 0; i < PT_COUNT(want); i++) {
		CHECK(samples->at[i].time == 10 * ((int64_t)i + 1));
		CHECK(pt_capture_value(samples, i, 0) == want[i]);
	}
	pt_sink_free(&c->sink);
}

/* So many spans of 3 ns, one every 10 ns. */
static struct pt_capture *
regular_spans(int64_t count, size_t max_bytes)
{
	struct pt_capture *c = pt_capture_new(&e);
	struct pt_section *s = pt_section_new(max_bytes, &e);
	const uint32_t node =
	    pt_add_node(s, 0, pt_add_function(s, PT_STR("f")));

	pt_add_metric(s, PT_STR("wall"), PT_STR("nanoseconds"));
	pt_sink_begin(&c->sink, s, &e);
	for (int64_t i = 0; i < count; i++) {
		pt_weight wall = pt_weight_of(3);
		struct pt_sample span = {node, 0, 0, 10 * i, 3, &wall, NULL};

		CHECK(pt_sink_samples(&c->sink, s, &span, 1, &e) == 0);
	}
	CHECK(pt_sink_end(&c->sink, s, &e) == 0);
	pt_section_free(s);
	return c;
}

static void
past_the_memory_limit_the_sums_remain(void)
{
	struct pt_capture *c = regular_spans(10000, 100000);
	struct digest d = {.sink.ops = &digest_ops};

	CHECK(c->sums_only);
	CHECK(pt_capture_replay(c, (struct pt_replay){0}, &d.sink, &e) == 0);
	CHECK(d.weights == pt_weight_of(30000) * (uint32_t)pt_hash("f", 1));
	CHECK(pt_timeline_index_new(c, 0, NULL, &e) == NULL);
	CHECK(strstr(e.text, "narrower window") != NULL);
	pt_sink_free(&c->sink);
}

static void
marks_sum_all_that_is_smaller_than_a_cell(void)
{
	struct pt_capture *c = regular_spans(10000, 500000);
	struct pt_timeline_index *index = pt_timeline_index_new(c, 0, NULL, &e);
	struct pt_timeline *t = pt_timeline_layout(index,
	    &(struct pt_timeline_opts){.until = 100000, .cells = 10}, &e);

	CHECK(t->count == 1 && t->rows->count == 10);
	for (size_t i = 0; i < t->rows->count; i++) {
		const struct pt_timeline_box *box = &t->rows->boxes[i];

		CHECK(box->is_mark && box->count == 1000 && box->busy == 3000);
	}
	pt_timeline_free(t);
	pt_timeline_index_free(index);
	pt_sink_free(&c->sink);
}

static int
keep_timeline(void *context, struct pt_timeline *t, struct pt_error *unused)
{
	(void)unused;
	*(struct pt_timeline **)context = t;
	return 0;
}

/* Returns how many spans they hold. */
static uint64_t
compare(const struct pt_timeline *a, const struct pt_timeline *b)
{
	uint64_t count = 0;

	for (size_t i = 0; CHECK(a->count == b->count) && i < a->count; i++) {
		const struct pt_timeline_row *x = &a->rows[i], *y = &b->rows[i];
		uint32_t end = 0;

		for (size_t k = 0; CHECK(x->count == y->count) && k < x->count;
		     k++) {
			const struct pt_timeline_box *p = &x->boxes[k],
						     *q = &y->boxes[k];

			CHECK(p->first == q->first && p->cells == q->cells &&
			    p->count == q->count && p->busy == q->busy &&
			    p->is_mark == q->is_mark);
			CHECK(pt_str_equal(pt_timeline_box_name(a, x, p),
			    pt_timeline_box_name(b, y, q)));
			CHECK(p->first >= end && p->cells > 0);
			CHECK((end = p->first + p->cells) <= a->cells);
			count += p->count;
		}
	}
	return count;
}

/* The spans of the first section that are calls, and touch the window. */
static uint64_t
calls_within(int64_t since, int64_t until)
{
	uint64_t count = 0;

	for (const struct known_span *r = spans.at; r < spans.at + spans.count;
	     r++)
		count += r->thread < SPAN_THREADS / 2 && r->call &&
		    r->start < until && r->start + r->duration > since;
	return count;
}

static void
the_sink_and_the_index_agree_and_lose_no_span(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_capture *c = generate(seed);
		struct pt_timeline_index *index =
		    pt_timeline_index_new(c, 0, NULL, &e);
		const int64_t since = random_below((uint32_t)c->at->end / 2);
		struct pt_timeline *streamed = NULL, *indexed;
		const struct pt_timeline_sink_opts opts = {
		    .layout = {since, since + c->at->end / 2,
			seed % 2 == 0 ? 2 : 1 + random_below(300), 0, NULL,
			false},
		    .done = keep_timeline,
		    .context = &streamed};
		struct pt_sink *sink = pt_timeline_sink_new(&opts, &e);

		CHECK(pt_capture_replay_section(c, 0,
			  (struct pt_replay){.kind = PT_REPLAY_ALL}, sink,
			  &e) == 0);
		indexed = pt_timeline_layout(index, &opts.layout, &e);
		CHECK(calls_within(since, opts.layout.until) > 0);
		CHECK(streamed != NULL &&
		    compare(streamed, indexed) >=
			calls_within(since, opts.layout.until));
		pt_timeline_free(streamed);
		pt_timeline_free(indexed);
		pt_sink_free(sink);
		pt_timeline_index_free(index);
		pt_sink_free(&c->sink);
	}
}

static void
a_cell_shows_its_first_text_and_counts_the_rest(void)
{
	static const int64_t times[] = {5, 7, 3, 9, 10, 12, 25, 30, 31};
	static const uint64_t counts[] = {4, 2, 2};
	static const char *const firsts[] = {"a", "e", "g"};
	struct pt_capture *c = pt_capture_new(&e);
	struct pt_section *s = pt_section_new(1 << 20, &e);
	struct pt_event event = {.kind = PT_COUNTER,
	    .node = pt_add_node(s, 0, pt_add_function(s, PT_STR("level"))),
	    .duration = PT_NO_TIME,
	    .type = PT_STR("string"),
	    .attrs = PT_STR("")};
	struct pt_timeline_index *index;
	struct pt_timeline *t;

	pt_sink_begin(&c->sink, s, &e);
	for (size_t i = 0; i < PT_COUNT(times); i++) {
		event.time = times[i];
		event.text = pt_str(&"abcdefghi"[i], 1);
		CHECK(pt_sink_event(&c->sink, s, &event, &e) == 0);
	}
	CHECK(pt_sink_end(&c->sink, s, &e) == 0);
	index = pt_timeline_index_new(c, 0, NULL, &e);
	t = pt_timeline_layout(
	    index, &(struct pt_timeline_opts){.until = 30, .cells = 3}, &e);
	for (size_t i = 0; CHECK(t->count == 1 && t->rows->count == 3) && i < 3;
	     i++) {
		CHECK(t->rows->boxes[i].count == counts[i]);
		CHECK_TEXT(pt_timeline_box_name(t, t->rows, &t->rows->boxes[i]),
		    firsts[i]);
	}
	pt_timeline_free(t);
	pt_timeline_index_free(index);
	pt_section_free(s);
	pt_sink_free(&c->sink);
}

int
main(void)
{
	RUN(replays_give_what_the_stream_gives);
	RUN(any_weight_survives_and_samples_are_sorted);
	RUN(past_the_memory_limit_the_sums_remain);
	RUN(marks_sum_all_that_is_smaller_than_a_cell);
	RUN(a_cell_shows_its_first_text_and_counts_the_rest);
	RUN(the_sink_and_the_index_agree_and_lose_no_span);
	return 0;
}
