/* Random sections are written as a stream, and read back. */
#include <stdlib.h>

#include "format/stream/marks.h"
#include "format/stream/stream.h"
#include "model/attrs.h"
#include "support/check.h"
#include "support/pipe.h"

#define MAX_METRICS 4

/* A sink that spells out each record in full, in a way all its own. */
struct dump {
	struct pt_sink sink;
	struct pt_buf text;
};

static void
dump_bytes(struct pt_buf *to, const void *p, size_t len)
{
	pt_buf_printf(to, "%zu:", len);
	pt_buf_add(to, pt_str(p, len));
}

static void
dump_text(struct pt_buf *to, struct pt_str text)
{
	dump_bytes(to, text.p, text.len);
}

static void
dump_place(struct pt_buf *to, const struct pt_section *s, uint32_t node,
    uint32_t thread, int64_t time, int64_t duration)
{
	for (; node != 0; node = s->nodes[node].caller) {
		const struct pt_frame *f = pt_node_frame(s, node);
		const struct pt_module *m = pt_module(s, f->module);
		const uint32_t strings[] = {
		    f->name, f->file, f->attrs, m->path, m->attrs};

		for (size_t i = 0; i < PT_COUNT(strings); i++)
			dump_text(to, pt_string(s, strings[i]));
		pt_buf_printf(
		    to, "%" PRId64 " %" PRIu64 ";", f->line, f->address);
	}
	dump_text(to, pt_string(s, s->threads[thread].name));
	dump_text(to, pt_string(s, s->threads[thread].attrs));
	pt_buf_printf(to, "%" PRId64 " %" PRId64, time, duration);
}

static int
dump_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct pt_buf *to = &((struct dump *)sink)->text;

	(void)e;
	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		dump_place(to, s, r->node, r->thread, r->time, r->duration);
		dump_text(to, pt_labels(s, r->labels));
		dump_bytes(to, r->values, s->nmetrics * sizeof(*r->values));
		dump_text(to, pt_cstr(r->attrs != NULL ? r->attrs : ""));
	}
	return 0;
}

static int
dump_event(struct pt_sink *sink, struct pt_section *s, const struct pt_event *n,
    struct pt_error *e)
{
	struct pt_buf *to = &((struct dump *)sink)->text;

	(void)e;
	pt_buf_char(to, (char)n->kind);
	dump_place(to, s, n->node, n->thread, n->time, n->duration);
	dump_text(to, n->type);
	dump_text(to, n->text);
	dump_text(to, n->attrs);
	return 0;
}

static int
dump_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct pt_buf *to = &((struct dump *)sink)->text;

	(void)e;
	dump_text(to, pt_section_get(s, "comment"));
	for (size_t i = 0; i < s->nmetrics; i++) {
		dump_text(to, pt_string(s, s->metrics[i].name));
		dump_bytes(to, &s->metrics[i].total, sizeof(pt_weight));
	}
	return 0;
}

static const struct pt_sink_ops dump_ops = {
    .samples = dump_samples, .event = dump_event, .end = dump_end};

/* Any bytes, with the stream's own marks among them often. */
static struct pt_str
random_text(char room[16])
{
	size_t len = random_below(16);

	for (size_t i = 0; i < len; i++)
		room[i] = random_byte("\t\n\r\\=#x0 ");
	return pt_str(room, len);
}

static uint32_t
random_string(struct pt_section *s)
{
	char room[16];

	return pt_add_string(s, random_text(room));
}

static struct pt_buf *
random_attrs(struct pt_buf *list)
{
	char key[16], value[16];

	list->len = 0;
	for (uint32_t n = random_below(3); n > 0; n--)
		pt_label_add(list, random_text(key), random_text(value));
	if (random_below(4) == 0)
		pt_label_add_number(list, random_text(key), random_text(value),
		    (int64_t)random_bits());
	return list;
}

/* Of any length in digits; mostly plain, as the quick scanner takes those. */
static int64_t
random_number(void)
{
	int64_t n = (int64_t)(random_bits() >> (2 + random_below(62)));

	return random_below(16) == 0 ? -n : n;
}

static void
fill_tables(struct pt_section *s, struct pt_buf *attrs)
{
	char room[16];

	pt_section_set(s, "comment", random_text(room));
	for (uint32_t n = 1 + random_below(MAX_METRICS); n > 0; n--) {
		int column =
		    pt_add_metric(s, random_text(room), PT_STR("count"));

		s->metrics[column].total = pt_weight_abs(random_number());
	}
	for (uint32_t n = random_below(200); n > 0; n--) {
		struct pt_module m = {
		    random_string(s), pt_add_buf(s, random_attrs(attrs))};
		struct pt_frame f = {.name = random_string(s),
		    .module = random_below(2) * pt_add_module(s, m),
		    .file = random_string(s),
		    .attrs = pt_add_buf(s, random_attrs(attrs)),
		    .line = random_number(),
		    .address = random_bits() >> random_below(64)};

		pt_add_node(s, random_below(s->nnodes + 1), pt_add_frame(s, f));
		pt_add_thread(s, (struct pt_thread){f.file, m.attrs});
		pt_add_labels(s, random_attrs(attrs));
	}
}

static void
push_sample(
    struct pt_sink *sinks[2], struct pt_section *s, struct pt_buf *attrs)
{
	pt_weight values[MAX_METRICS];
	struct pt_sample r = {random_below(s->nnodes + 1),
	    random_below(s->nthreads + 1), random_below(s->labels.count + 1),
	    PT_NO_TIME, PT_NO_TIME, values, NULL};
	struct pt_error e;

	if (random_below(4) > 0)
		r.time = random_number();
	if (r.time != PT_NO_TIME && random_below(2) == 0)
		r.duration = llabs(random_number());
	for (size_t i = 0; i < s->nmetrics; i++)
		values[i] = random_below(4) == 0 ? 0 :
						   (pt_weight)random_number() *
			(random_below(16) == 0 ? 1 : PT_WEIGHT_ONE);
	if (random_below(8) == 0 && random_attrs(attrs)->len > 0)
		r.attrs = pt_buf_cstr(attrs);
	for (int i = 0; i < 2; i++)
		CHECK(pt_sink_samples(sinks[i], s, &r, 1, &e) == 0);
}

static void
push_event(struct pt_sink *sinks[2], struct pt_section *s, struct pt_buf *attrs)
{
	char type[16], text[16];
	struct pt_event n = {
	    .kind = (enum pt_event_kind) "CWK"[random_below(3)],
	    .thread = random_below(s->nthreads + 1),
	    .time = random_number(),
	    .duration = PT_NO_TIME,
	    .attrs = pt_buf_str(random_attrs(attrs))};
	struct pt_error e;

	if (n.kind == PT_COUNTER) {
		n.node = random_below(s->nnodes + 1);
		n.type = random_text(type);
	}
	if (n.kind == PT_WAIT)
		n.duration = llabs(random_number());
	else
		n.text = random_text(text);
	for (int i = 0; i < 2; i++)
		CHECK(pt_sink_event(sinks[i], s, &n, &e) == 0);
}

/* Near a power of ten half the time, where the count of digits changes. */
static int64_t
random_length(void)
{
	int64_t n = 1;

	if (random_below(2) == 0)
		return (int64_t)(random_bits() >> (37 + random_below(27)));
	for (uint32_t zeros = random_below(9); zeros > 0; zeros--)
		n *= 10;
	return n - random_below(2);
}

/* A batch of whole spans as a game has them, with now and then an odd one. */
static void
push_spans(struct pt_sink *sinks[2], struct pt_section *s, int64_t *time)
{
	struct pt_sample spans[PT_BATCH];
	pt_weight values[PT_BATCH][2];
	const uint32_t count = 1 + random_below(PT_BATCH);
	struct pt_error e;

	for (uint32_t i = 0; i < count; i++) {
		const uint32_t oddity = random_below(100);

		*time += random_below(2000000);
		spans[i] = (struct pt_sample){random_below(s->nnodes + 1),
		    oddity == 0 ? s->nthreads : 0,
		    oddity == 1 ? s->labels.count : 0, *time,
		    oddity == 2 ? PT_NO_TIME : random_length(), values[i],
		    oddity == 3 ? "a=b" : NULL};
		values[i][0] = pt_weight_of(random_length()) + (oddity == 4) -
		    pt_weight_of(oddity == 5) +
		    ((pt_weight)(oddity == 6) << 64);
		values[i][1] = pt_weight_of(oddity != 7);
	}
	for (int i = 0; i < 2; i++)
		CHECK(pt_sink_samples(sinks[i], s, spans, count, &e) == 0);
}

/* Mostly one that needs no escapes. */
static void
push_counter(struct pt_sink *sinks[2], struct pt_section *s, int64_t time)
{
	static const char *const attrs[] = {
	    "", "series=0x10", "a=b\tc=d=e", "n#bytes=5", "a=#", "a=\\t"};
	char text[24];
	struct pt_event n = {PT_COUNTER, random_below(s->nnodes + 1),
	    random_below(s->nthreads + 1), time, PT_NO_TIME, PT_STR("f64"),
	    pt_str(text, random_below(sizeof(text))),
	    pt_cstr(attrs[random_below(PT_COUNT(attrs))])};
	struct pt_error e;

	for (size_t i = 0; i < sizeof(text); i++)
		text[i] =
		    (char)(random_below(30) == 0 ? random_below(256) :
						   ' ' + random_below(95));
	for (int i = 0; i < 2; i++)
		CHECK(pt_sink_event(sinks[i], s, &n, &e) == 0);
}

static void
push_game(struct pt_sink *sinks[2], struct pt_section *s)
{
	int64_t time = random_length() * 1000;

	for (uint32_t n = random_below(4); n > 0; n--) {
		push_spans(sinks, s, &time);
		for (uint32_t k = random_below(20); k > 0; k--)
			push_counter(sinks, s, time);
	}
}

static void
push_section(struct pt_sink *sinks[2])
{
	struct pt_error e;
	struct pt_section *s = pt_section_new(SIZE_MAX, &e);
	struct pt_buf attrs = {0};

	fill_tables(s, &attrs);
	CHECK(pt_sink_begin(sinks[0], s, &e) == 0);
	for (uint32_t n = random_below(600); n > 0; n--)
		(random_below(10) == 0 ? push_event : push_sample)(
		    sinks, s, &attrs);
	if (s->nmetrics == 2)
		push_game(sinks, s);
	for (int i = 0; i < 2; i++)
		CHECK(pt_sink_end(sinks[i], s, &e) == 0);
	pt_section_free(s);
	pt_buf_free(&attrs);
}

static void
writing_then_reading_is_the_identity(void)
{
	for (uint64_t seed = 1; seed <= 100; seed++) {
		struct dump before = {.sink.ops = &dump_ops}, after = before;
		struct pt_output *out = capture_start();
		struct pt_error e = {0};
		struct pt_sink *sinks[2] = {
		    pt_stream_writer_new(out, &e), &before.sink};
		struct pt_buf stream;

		random_seed(seed);
		for (uint32_t n = 1 + random_below(3); n > 0; n--)
			push_section(sinks);
		CHECK(pt_sink_finish(sinks[0], &e) == 0);
		pt_sink_free(sinks[0]);
		stream = capture_end(out);
		feed(pt_buf_str(&stream), &after.sink, &e);
		CHECK_TEXT(pt_cstr(e.text), "");
		CHECK(before.text.len > 0 &&
		    pt_str_equal(
			pt_buf_str(&before.text), pt_buf_str(&after.text)));
		pt_buf_free(&stream);
		pt_buf_free(&before.text);
		pt_buf_free(&after.text);
	}
}

static void
both_ways_of_finding_fields_agree(void)
{
	for (int round = 0; round < 20000; round++) {
		struct pt_marks want = {0}, fast, portable;
		char bytes[64];

		for (int i = 0; i < 64; i++) {
			char c = random_byte("\t/09:");

			want.tabs |= (uint64_t)(c == '\t') << i;
			want.others |=
			    (uint64_t)(c != '\t' && (c < '0' || c > '9')) << i;
			bytes[i] = c;
		}
		fast = pt_marks(bytes);
		portable = pt_marks_portable(bytes);
		CHECK(fast.tabs == want.tabs && fast.others == want.others);
		CHECK(portable.tabs == want.tabs &&
		    portable.others == want.others);
	}
}

int
main(void)
{
	RUN(writing_then_reading_is_the_identity);
	RUN(both_ways_of_finding_fields_agree);
	return 0;
}
