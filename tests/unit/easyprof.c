/* Nesting across chunks, against the plain algorithm that holds everything. */
#include "format/easyprof/easyprof.h"
#include "codec/clock.h"
#include "model/nest.h"
#include "support/check.h"
#include "support/pipe.h"

#define RECORDS 40000

/* Three ticks to a nanosecond, so that rounding makes ties of its own. */
#define FREQUENCY 3000000000

static struct record {
	uint64_t begin, end; /* ticks */
	int64_t self;
	int parent;
	bool seen;
} records[RECORDS];
static int count;

static void
put(struct pt_buf *file, uint64_t value, size_t size)
{
	char bytes[8];

	pt_store64(bytes, value);
	pt_buf_add(file, pt_str(bytes, size));
}

/* All that comes before the records of the one thread. */
static struct pt_buf
start_file(uint32_t nrecords)
{
	const uint64_t header[] = {
	    0, FREQUENCY, 0, 0, 0, 0, (uint64_t)1 << 32, 1};
	struct pt_buf file = {0};

	pt_buf_add(&file, PT_STR(PT_EASYPROF_MAGIC "\0\0\1\2"));
	for (size_t i = 0; i < PT_COUNT(header); i++)
		put(&file, header[i], 8);
	pt_buf_add(&file, PT_STR("\23\0\0\0\0\0\0\0\0\0\0\0\0\0\1\1\2\0f\0\0"));
	pt_buf_repeat(&file, 0, 14);
	put(&file, nrecords, 4);
	return file;
}

/* A block as far as its name, which has this length without its NUL. */
static void
start_block(struct pt_buf *file, uint64_t begin, uint64_t end, size_t name)
{
	put(file, 21 + name, 2);
	put(file, begin, 8);
	put(file, end, 8);
	put(file, 0, 4);
}

/* A record's run-time name is its index modulo `names`; one in `named` has one.
 */
static struct pt_buf
make_file(int names, int named)
{
	struct pt_buf file = start_file((uint32_t)count);

	for (int i = 0; i < count; i++) {
		start_block(&file, records[i].begin, records[i].end,
		    i % named == 0 ? 5 : 0);
		if (i % named == 0)
			pt_buf_printf(&file, "%05d", i % names);
		pt_buf_char(&file, 0);
	}
	pt_buf_add(&file, PT_STR(PT_EASYPROF_MAGIC));
	return file;
}

/* A walk that now and then goes deep, and leaves some blocks open for long. */
static void
make_trees(void)
{
	static uint64_t open[RECORDS];
	const uint32_t step = 2 + random_below(8);
	uint32_t bias = 50;
	uint64_t now = 0;
	int height = 0;

	for (count = 0; count < RECORDS; now += random_below(step)) {
		if (random_below(500) == 0)
			bias = 30 + random_below(36);
		if (count + height < RECORDS &&
		    (height == 0 || random_below(100) < bias))
			open[height++] = now;
		else
			records[count++] = (struct record){
			    .begin = open[--height], .end = now};
	}
}

static int64_t
nanoseconds(uint64_t ticks)
{
	return (int64_t)(ticks / 3);
}

/* easy_profiler's own rule, with a list of the finished trees. */
static void
nest_plainly(void)
{
	static int trees[RECORDS];
	int ntrees = 0;

	for (int i = 0; i < count; i++) {
		struct record *r = &records[i];
		const int64_t begin = nanoseconds(r->begin);
		bool takes = ntrees > 0 &&
		    begin < nanoseconds(records[trees[ntrees - 1]].end);

		r->self = nanoseconds(r->end) - begin;
		r->parent = -1;
		while (takes) {
			struct record *child = &records[trees[--ntrees]];

			child->parent = i;
			r->self -=
			    nanoseconds(child->end) - nanoseconds(child->begin);
			takes = ntrees > 0 &&
			    begin <=
				nanoseconds(records[trees[ntrees - 1]].begin);
		}
		trees[ntrees++] = i;
	}
}

struct checker {
	struct pt_sink sink;
	bool against_model;
	int spans;
	struct track {
		struct open_span *top;
		int64_t last_time;
	} tracks[RECORDS + 2];
	struct open_span {
		struct open_span *parent;
		uint32_t node;
		int64_t end;
		int64_t left; /* what its children have yet to account for */
	} open[RECORDS];
};

static int
index_of(const struct pt_section *s, uint32_t node)
{
	int64_t i;

	return node != 0 && pt_parse_int(pt_node_name(s, node), &i) ? (int)i :
								      -1;
}

/* The stream's own promises: order, nesting, and self as what children leave.
 */
static void
check_nesting(
    struct checker *c, const struct pt_section *s, const struct pt_sample *r)
{
	const int64_t self = pt_weight_whole(r->values[PT_WALL]);
	struct track *track = &c->tracks[r->thread];
	struct open_span *top = track->top;

	CHECK(r->time >= track->last_time && self >= 0);
	track->last_time = r->time;
	for (; top != NULL && !pt_span_holds(s, top->node, top->end, r);
	     top = top->parent)
		CHECK(top->left == 0);
	CHECK(s->nodes[r->node].caller == (top != NULL ? top->node : 0));
	if (top != NULL) {
		CHECK(r->time + r->duration <= top->end);
		top->left -= r->duration;
	}
	track->top = &c->open[c->spans];
	*track->top = (struct open_span){
	    top, r->node, r->time + r->duration, r->duration - self};
}

static int
check_spans(struct pt_sink *sink, struct pt_section *s, struct pt_sample *spans,
    size_t n, struct pt_error *e)
{
	struct checker *c = (struct checker *)sink;

	(void)e;
	for (const struct pt_sample *r = spans; r < spans + n;
	     r++, c->spans++) {
		struct record *want = &records[index_of(s, r->node)];

		CHECK(!want->seen);
		want->seen = true;
		check_nesting(c, s, r);
		CHECK(r->duration ==
		    PT_MAX(
			nanoseconds(want->end) - nanoseconds(want->begin), 0));
		if (!c->against_model)
			continue;
		CHECK(index_of(s, s->nodes[r->node].caller) == want->parent);
		CHECK(r->time == nanoseconds(want->begin));
		CHECK(r->values[PT_WALL] == pt_weight_of(want->self));
	}
	return 0;
}

static void
read_and_check(bool against_model)
{
	static const struct pt_sink_ops ops = {.samples = check_spans};
	static struct checker c;
	struct pt_buf file = make_file(RECORDS, 1);
	struct pt_error e = {0};

	c.sink.ops = &ops;
	c.against_model = against_model;
	c.spans = 0;
	memset(c.tracks, 0, sizeof(c.tracks));
	feed(pt_buf_str(&file), &c.sink, &e);
	CHECK_TEXT(pt_cstr(e.text), "");
	CHECK(c.spans == count);
	pt_buf_free(&file);
}

static void
sound_records_nest_as_in_easy_profiler(void)
{
	for (uint64_t seed = 1; seed <= rounds(20); seed++) {
		random_seed(seed);
		make_trees();
		nest_plainly();
		read_and_check(true);
	}
}

static void
shift_times(uint32_t n)
{
	for (; n > 0; n--) {
		struct record *r = &records[random_below(RECORDS)];
		uint64_t *time = random_below(2) == 0 ? &r->begin : &r->end;
		uint32_t shift = random_below(1U << random_below(17));

		*time = random_below(2) == 0 ? *time + shift :
					       *time - PT_MIN(*time, shift);
	}
}

static void
any_times_keep_their_length_on_tracks_that_nest(void)
{
	for (uint64_t seed = 1; seed <= rounds(20); seed++) {
		random_seed(seed);
		make_trees();
		shift_times(1U << random_below(14));
		read_and_check(false);
	}
}

/* Each weight times a hash of its thread and stack, added up. */
struct fingerprint {
	struct pt_sink sink;
	uint64_t by_node[RECORDS + 1], wall, calls, untimed;
	uint32_t nnodes;
};

static int
add_to_fingerprint(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t n, struct pt_error *e)
{
	struct fingerprint *f = (struct fingerprint *)sink;

	(void)e;
	while (f->nnodes < s->nnodes) {
		const uint32_t id = ++f->nnodes;
		const struct pt_str name = pt_node_name(s, id);
		const uint64_t parts[] = {
		    f->by_node[s->nodes[id].caller], pt_hash(name.p, name.len)};

		f->by_node[id] = pt_hash(parts, sizeof(parts));
	}
	for (const struct pt_sample *r = samples; r < samples + n; r++) {
		const uint64_t hash = f->by_node[r->node] + r->thread;

		f->wall += hash * (uint64_t)r->values[PT_WALL];
		f->calls += hash * (uint64_t)r->values[PT_CALLS];
		f->untimed += r->time == PT_NO_TIME;
	}
	return 0;
}

static void
sums_by_chunk_are_the_sums_of_the_spans(void)
{
	static const struct pt_sink_ops ops = {.samples = add_to_fingerprint};
	static struct fingerprint spans, sums;

	for (uint64_t seed = 1; seed <= rounds(20); seed++) {
		struct pt_error e = {0};
		struct pt_buf file;

		random_seed(seed);
		make_trees();
		/* A chunk with an overlap is not summed. */
		shift_times(random_below(2) * random_below(6));
		file = make_file(3, 1 + (int)random_below(8));
		spans = sums = (struct fingerprint){.sink.ops = &ops};
		sums.sink.ignores_times = true;
		feed(pt_buf_str(&file), &spans.sink, &e);
		feed(pt_buf_str(&file), &sums.sink, &e);
		CHECK_TEXT(pt_cstr(e.text), "");
		CHECK(spans.untimed == 0 && sums.untimed > 0);
		CHECK(sums.wall == spans.wall && sums.calls == spans.calls);
		pt_buf_free(&file);
	}
}

/*
 * The names of some blocks hold the bytes of other blocks, which misleads a
 * guess at where records start. A few are longer than any guess looks.
 */
static struct pt_buf
make_misleading_file(uint32_t nrecords)
{
	struct pt_buf file = start_file(nrecords);

	for (uint64_t i = 0; i < nrecords; i++) {
		size_t decoys = random_below(20) == 0 ? random_below(16) : 0;
		const uint64_t end =
		    30 * i + 100 + random_below(2000) / 1999 * 90;

		if (random_below(5000) == 0)
			decoys = random_below(2800);
		start_block(
		    &file, end - (i % 3 == 2 ? 80 : 20), end, 23 * decoys);
		pt_buf_char(&file, 0);
		for (; decoys > 0; decoys--) {
			start_block(&file, end, end, 0);
			pt_buf_char(&file, 0);
		}
	}
	pt_buf_add(&file, PT_STR(PT_EASYPROF_MAGIC));
	return file;
}

static void
a_file_scanned_ahead_reads_as_one_scanned_in_order(void)
{
	for (uint64_t seed = 1; seed <= rounds(15); seed++) {
		struct pt_buf file, ahead, in_order;

		random_seed(seed);
		file = make_misleading_file(60000 + random_below(30000));
		/* It is cut short, damaged, or followed by another capture. */
		if (seed % 4 == 2)
			file.len -= random_below(1000000);
		if (seed % 4 == 3)
			memset(file.p + 500000 + random_below(1000000), 0xff,
			    70000);
		if (seed % 4 == 0) {
			ahead = make_misleading_file(30000);
			pt_buf_add(&file, pt_buf_str(&ahead));
			pt_buf_free(&ahead);
		}
		ahead = decoded(file_of(pt_buf_str(&file)));
		in_order = decoded(input_of(pt_buf_str(&file)));
		CHECK(pt_str_starts(
		    pt_buf_str(&ahead), seed % 4 < 2 ? "PT\t" : "test: byte "));
		CHECK(pt_str_equal(pt_buf_str(&ahead), pt_buf_str(&in_order)));
		pt_buf_free(&file);
		pt_buf_free(&ahead);
		pt_buf_free(&in_order);
	}
}

static void
ticks_convert_exactly(void)
{
	for (int i = 0; i < 200000; i++) {
		const uint64_t bits = random_bits() >> (2 + random_below(62));
		const uint64_t frequency = PT_MAX(bits, 1);
		const struct pt_clock clock = pt_clock(frequency);
		const uint64_t any = random_bits() >> random_below(64);
		const uint64_t ticks = PT_MIN(any, clock.max_ticks);

		CHECK((pt_uint128)pt_clock_nanoseconds(&clock, ticks) ==
		    (pt_uint128)ticks * 1000000000 / frequency);
	}
}

int
main(void)
{
	RUN(sound_records_nest_as_in_easy_profiler);
	RUN(any_times_keep_their_length_on_tracks_that_nest);
	RUN(sums_by_chunk_are_the_sums_of_the_spans);
	RUN(a_file_scanned_ahead_reads_as_one_scanned_in_order);
	RUN(ticks_convert_exactly);
	return 0;
}
