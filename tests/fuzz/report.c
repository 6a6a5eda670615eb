/*
 * The bytes are choices: of a stream with any times, nesting and weights, of a
 * filter, and of the options of every report. No report may crash on what the
 * filter leaves or let a control character through; adjoining windows and a
 * merge must conserve weight.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "../unit/support/pipe.h"
#include "format/stream/stream.h"
#include "fuzz.h"
#include "render/counters.h"
#include "render/diff.h"
#include "render/flame.h"
#include "render/frametimes.h"
#include "render/info.h"
#include "render/shares.h"
#include "render/stat.h"
#include "render/threads.h"
#include "render/top.h"
#include "render/tree.h"
#include "render/worst.h"
#include "transform/filter.h"
#include "transform/merge.h"

#define THREADS 3
#define FRAMES 6
#define OPTION_BYTES 64
#define MAX_RECORDS 200

#define ONE_OF(c, array) (array)[choose(c, PT_COUNT(array))]

/* One run of the target. Past their end, the bytes choose 0. */
struct trial {
	struct pt_str options, records;
	struct pt_buf stream, filtered;
	struct pt_report report;
	const char *metric;
	struct pt_pattern *pattern;
	struct pt_error e;
};

static const char *const patterns[] = {"a", "b", "Main", "no stack", "lib", ""};

static unsigned
choose(struct pt_str *c, size_t count)
{
	const uint8_t byte = c->len == 0 ? 0 : (uint8_t)*c->p;

	*c = pt_str_from(*c, c->len > 0);
	return byte % count;
}

static bool
rarely(struct pt_str *c)
{
	return choose(c, 8) == 7;
}

static int64_t
choose_number(struct pt_str *c)
{
	static const int64_t edges[] = {-1, -40, 1000000, UINT32_MAX,
	    INT64_MAX / 2, INT64_MAX - 1, INT64_MAX, INT64_MIN / 2,
	    INT64_MIN + 1, INT64_MIN};

	return rarely(c) ? ONE_OF(c, edges) : choose(c, 64);
}

static void
add_tables(struct pt_buf *b, struct pt_str *c)
{
	static const char *const attrs[] = {"", "\tduration=1", "\truns=3",
	    "\tduration=9223372036854775807\truns=9223372036854775807",
	    "\tduration=-5\truns=-1", "\tdefault=calls", "\tfilter=-f a"};
	static const char *const metrics[] = {
	    "V\twall\tnanoseconds\nV\tcalls\tcount\n", "V\twall\tnanoseconds\n",
	    "V\tcalls\tcount\nV\twall\tms\n", "V\twall\tbytes\n", ""};

	pt_buf_printf(b, "PT\t1%s\n", ONE_OF(c, attrs));
	pt_buf_printf(b,
	    "%sM\t1\t/lib/a.so\tstart=0x1000\tlimit=0x10\nM\t2\t\n"
	    "F\t1\ta\t1\ta.c\t1\t0x1010\nF\t2\tb\t2\t\t\t\tinline=1\n"
	    "F\t3\ta\t0\t\t\t\tkind=event\nF\t4\t\t0\t\t\t\n"
	    "F\t5\tvoid a<b>(\\x1b[\\x00\\xff ]]> 表示表示表示表示)\t1\t\t\t\n"
	    "F\t6\t=c|\"\\n%0300d\t2\tb.c\t-1\t\n"
	    "T\t1\tMain\ttid=1\nT\t2\tMain\ttid=2\nT\t3\t\\x1b'\n"
	    "L\t1\tk=a\tk=b\nL\t2\tk#bytes=-1\n",
	    ONE_OF(c, metrics), 0);
}

/* Mostly a span that nests, so that the stages that need that get far. */
static void
add_sample(struct pt_buf *b, struct pt_str *c, unsigned node, int64_t *clock)
{
	const unsigned form = choose(c, 16);
	const int64_t duration = choose_number(c);

	pt_buf_printf(b, "S\t%u\t%u\t", node, choose(c, THREADS + 1));
	pt_buf_printf(b, "%u\t", choose(c, 3));
	if (form >= 12)
		*clock =
		    (int64_t)((uint64_t)*clock + (uint64_t)choose_number(c));
	if (form != 11)
		pt_buf_printf(b, "%" PRId64, *clock);
	pt_buf_char(b, '\t');
	if (form != 10 && form != 11)
		pt_buf_printf(b, "%" PRId64, duration);
	if (form < 4)
		*clock = (int64_t)((uint64_t)*clock + (uint64_t)duration);
	pt_buf_printf(b, "\t%" PRId64, choose_number(c));
	pt_buf_printf(b, "%s", rarely(c) ? ".5" : "");
	if (choose(c, 4) < 3)
		pt_buf_printf(
		    b, "\t%" PRId64, rarely(c) ? choose_number(c) : 1);
	pt_buf_char(b, '\n');
}

static void
add_note(struct pt_buf *b, struct pt_str *c, unsigned node)
{
	static const char *const values[] = {"i64\t-9223372036854775808",
	    "u64\t18446744073709551615", "f64\t1e308", "f64\tnan", "f32\t0.25",
	    "i8[]\t1,,x", "bool\ttrue", "text\t\\x1b"};
	const unsigned thread = choose(c, THREADS + 1), kind = choose(c, 3);
	const int64_t time = choose_number(c);

	if (kind == 0)
		pt_buf_printf(b, "C\t%u\t%u\t%" PRId64 "\t%s\n", node, thread,
		    time, ONE_OF(c, values));
	else if (kind == 1)
		pt_buf_printf(b, "W\t%u\t%" PRId64 "\t%" PRId64 "\n", thread,
		    time, choose_number(c));
	else
		pt_buf_printf(b, "K\t%u\t%" PRId64 "\tmark\n", thread, time);
}

static void
make_stream(struct pt_buf *b, struct pt_str *c)
{
	unsigned nodes = 0;
	int64_t clock = 0;

	add_tables(b, c);
	for (int i = 0; i < MAX_RECORDS && c->len > 0; i++) {
		const unsigned kind = choose(c, 32);
		const unsigned node = nodes - choose(c, nodes + 1);

		if (kind < 20) {
			add_sample(b, c, node, &clock);
		} else if (kind < 28) {
			pt_buf_printf(b, "N\t%u\t%u\t%u\n", ++nodes, node,
			    1 + choose(c, FRAMES));
		} else if (kind < 31) {
			add_note(b, c, node);
		} else {
			pt_buf_add(b, PT_STR("END\n"));
			add_tables(b, c);
			nodes = 0;
		}
	}
	pt_buf_add(b, PT_STR("END\n"));
}

static void
fault(const struct trial *t, const char *what, const struct pt_buf *shown)
{
	fprintf(stderr, "%s (%s)\n%.*s\n", what, t->e.text, (int)shown->len,
	    shown->p);
	abort();
}

static int
filter(struct trial *t, const struct pt_filter_opts *opts, struct pt_buf *to)
{
	struct pt_output *out = capture_start();
	struct pt_sink *writer = pt_stream_writer_new(out, &t->e);
	struct pt_sink *stages = pt_filter_new(opts, writer, &t->e);
	int status = feed(pt_buf_str(&t->stream), stages, &t->e);

	pt_sink_free(stages);
	pt_sink_free(writer);
	*to = capture_end(out);
	return status;
}

static int
filter_somehow(struct trial *t)
{
	static const char *rename = "/^a$/b/", *label = "k=a";
	struct pt_filter_opts opts = PT_FILTER_NOTHING;
	const char *texts[PT_FILTER_OPTIONS];
	struct pt_str *c = &t->options;

	for (size_t i = 0; i < PT_FILTER_OPTIONS; i++) {
		const unsigned n = choose(c, 8 * PT_COUNT(patterns));

		if (n < 7 * PT_COUNT(patterns))
			continue;
		texts[i] =
		    i == PT_FILTER_LABEL || i == PT_FILTER_EXCLUDE_LABEL ?
		    label :
		    patterns[n % PT_COUNT(patterns)];
		opts.patterns[i] = (struct pt_texts){&texts[i], 1, 1};
	}
	opts.renames = (struct pt_texts){&rename, rarely(c), 1};
	opts.since = rarely(c) ? choose_number(c) : PT_NO_TIME;
	opts.until = rarely(c) ? choose_number(c) : PT_NO_TIME;
	opts.slower_than = rarely(c) ? choose(c, 32) : PT_NO_TIME;
	opts.max_depth = rarely(c) ? choose(c, 4) : 0;
	opts.keep_callers = choose(c, 2);
	opts.collapse_recursion = rarely(c);
	opts.simplify = rarely(c);
	return filter(t, &opts, &t->filtered);
}

struct scales {
	struct pt_sink sink;
	pt_weight sum;
};

static int
add_values(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	(void)e;
	for (size_t i = 0; i < count; i++)
		for (size_t k = 0; k < s->nmetrics; k++)
			((struct scales *)sink)->sum += samples[i].values[k];
	return 0;
}

/* The sum of all values in a stream that we wrote, and so must read. */
static pt_weight
weigh(struct trial *t, const struct pt_buf *stream)
{
	static const struct pt_sink_ops ops = {.samples = add_values};
	struct scales scales = {{&ops}, 0};

	if (feed(pt_buf_str(stream), &scales.sink, &t->e) == -1)
		fault(t, "our own stream is refused", stream);
	return scales.sum;
}

static void
split_in_time(struct trial *t)
{
	struct pt_filter_opts early = PT_FILTER_NOTHING, late = early;
	struct pt_buf before = {0}, after = {0};

	early.until = late.since = choose_number(&t->options);
	if (early.until != PT_NO_TIME && filter(t, &early, &before) == 0 &&
	    filter(t, &late, &after) == 0 &&
	    weigh(t, &before) + weigh(t, &after) != weigh(t, &t->stream))
		fault(t, "adjoining windows do not add up", &t->stream);
	pt_buf_free(&before);
	pt_buf_free(&after);
}

static void
merge(struct trial *t)
{
	const unsigned how = choose(&t->options, 12);
	const struct pt_merge_opts opts = {
	    how / 4, how & 1, how & 2, FUZZ_MAX_MEMORY};
	struct pt_output *out = capture_start();
	struct pt_sink *writer = pt_stream_writer_new(out, &t->e);
	struct pt_merge *m = pt_merge_new(&opts, &t->e);
	const bool done =
	    feed(pt_buf_str(&t->filtered), pt_merge_sink(m), &t->e) == 0 &&
	    pt_merge_write(m, writer, &t->e) == 0;
	struct pt_buf merged;

	pt_merge_free(m);
	pt_sink_free(writer);
	merged = capture_end(out);
	if (done && weigh(t, &merged) != weigh(t, &t->filtered))
		fault(t, "the merge changes the weight", &t->filtered);
	pt_buf_free(&merged);
}

static bool
feed_report(struct trial *t, struct pt_sink *sink)
{
	return feed(pt_buf_str(&t->filtered), sink, &t->e) == 0;
}

static bool
tally(struct trial *t, const struct pt_buf *stream, struct pt_tally_opts opts)
{
	struct pt_sink *sink = pt_tally_new(&opts, &t->e);
	const int status = feed(pt_buf_str(stream), sink, &t->e);

	pt_sink_free(sink);
	return status == 0;
}

static struct pt_by
choose_keys(struct trial *t)
{
	static const char *const lists[] = {"function", "thread,function",
	    "line", "module,address", "file,label:k", "function,source"};
	struct pt_by by;

	if (pt_by_parse(&by, ONE_OF(&t->options, lists), &t->e) == -1)
		abort();
	return by;
}

static void
report_info(struct trial *t)
{
	struct pt_sink *info =
	    pt_info_new(&t->report, choose(&t->options, 3), t->metric, &t->e);

	feed_report(t, info);
	pt_sink_free(info);
}

static void
report_top(struct trial *t)
{
	const unsigned how = choose(&t->options, 24);
	const struct pt_top_opts opts = {how % 4, how / 8, how & 4};
	const struct pt_by by = choose_keys(t);
	struct pt_pick pick = {.wanted = t->metric};
	struct pt_flat flat = {.by = &by};

	if (tally(t, &t->filtered, pt_flat_tally(&flat, &pick)))
		pt_top_write(&t->report, &flat, &pick, &opts, &t->e);
	pt_flat_free(&flat);
	pt_pick_free(&pick);
}

static void
report_tree(struct trial *t)
{
	const unsigned how = choose(&t->options, 256);
	struct pt_pick pick = {.wanted = t->metric};
	struct pt_tree tree = {.by_thread = how & 1, .inverted = how & 2};
	struct pt_peek peek = {.tree = &tree};
	const struct pt_tree_opts opts = {how >> 6, choose(&t->options, 101),
	    how & 4, how & 8, how & 16,
	    (how & 32) && !tree.inverted ? &peek : NULL};

	if (tally(t, &t->filtered, pt_tree_tally(&tree, &pick)) &&
	    pt_tree_finish(&tree, &t->e) == 0 &&
	    pt_peek_match(&peek, t->pattern, &t->e) == 0)
		pt_tree_write(&t->report, &tree, &pick, &opts, &t->e);
	pt_peek_free(&peek);
	pt_tree_free(&tree);
	pt_pick_free(&pick);
}

static void
report_flame(struct trial *t)
{
	const unsigned how = choose(&t->options, 16);
	struct pt_pick pick = {.wanted = t->metric}, base = pick;
	struct pt_tree tree = {
	    .by_thread = how & 1, .inverted = how & 2, .side = PT_BASE};
	const struct pt_flame_opts opts = {
	    NULL, how & 4, {&pick, how & 8 ? &base : NULL}};
	const bool ready =
	    !(how & 8) || tally(t, &t->stream, pt_tree_tally(&tree, &base));

	tree.side = PT_NEW;
	if (ready && tally(t, &t->filtered, pt_tree_tally(&tree, &pick)) &&
	    pt_tree_finish(&tree, &t->e) == 0)
		pt_flame_write(t->report.out, &tree, &opts, &t->e);
	pt_tree_free(&tree);
	pt_pick_free(&pick);
	pt_pick_free(&base);
}

static void
report_stat(struct trial *t)
{
	const unsigned how = choose(&t->options, 24);
	const struct pt_stat_view view = {
	    choose(&t->options, PT_STAT_BY_NAME + 1), how / 8,
	    how & 1 ? t->pattern : NULL};
	struct pt_stat_opts opts = {.rows = choose(&t->options, PT_NO_ROWS + 1),
	    .metric = t->metric,
	    .frame = how & 2 ? t->pattern : NULL};
	struct pt_shares shares = {.report = &t->report, .limit = view.limit};
	const bool list = opts.rows == PT_PER_FRAME && (how & 4);
	struct pt_stat *stat;
	bool read;

	if (list && pt_shares_start(&shares, &opts, &t->e) == -1)
		abort();
	stat = pt_stat_new(&opts, &t->e);
	read = feed_report(t, &stat->sink);
	if (list)
		pt_shares_end(&shares, &t->e);
	else if (read && opts.rows == PT_NO_ROWS)
		pt_threads_write(&t->report, stat, view.limit, &t->e);
	else if (read)
		pt_stat_write(&t->report, stat, &view, &t->e);
	pt_sink_free(&stat->sink);
}

static void
report_counters(struct trial *t)
{
	struct pt_counters *c = pt_counters_new(&t->e);

	if (feed_report(t, &c->sink))
		pt_counters_write(&t->report, c, choose(&t->options, 3), &t->e);
	pt_sink_free(&c->sink);
}

static void
report_frames(struct trial *t)
{
	const unsigned how = choose(&t->options, 24);
	const struct pt_frames_opts opts = {how / 8, choose(&t->options, 3),
	    how & 1 ? 10 : PT_NO_TIME, t->metric, how & 2 ? t->pattern : NULL,
	    NULL};
	struct pt_frames *f = pt_frames_new(&opts, &t->e);
	const bool read = feed_report(t, &f->sink);

	if (read && opts.keep == PT_KEEP_WORST)
		pt_worst_write(
		    &t->report, f, how & 4 ? PT_MAIN_PATHS : 0, &t->e);
	else if (read && opts.keep == PT_KEEP_ALL)
		pt_frames_write_list(&t->report, f, opts.worst, &t->e);
	else if (read)
		pt_frames_write_summary(&t->report, f, opts.worst, &t->e);
	pt_sink_free(&f->sink);
}

static void
report_diff(struct trial *t)
{
	const unsigned how = choose(&t->options, 96);
	const struct pt_by by = choose_keys(t);
	struct pt_compare c = {.by = &by,
	    .divisor.per = how % 4,
	    .total = how & 4,
	    .side = PT_BASE};
	struct pt_gate gate = {
	    .fail_above = how & 8 ? 5 : -1, .alpha = 0.9, .min_share = 0.5};
	struct pt_pick pick = {.wanted = t->metric};
	bool read;

	if ((how & 16) && c.divisor.per == PT_OVER_FRAMES)
		c.divisor.frame = pt_pattern_new("a", 0, &t->e);
	read = tally(t, &t->stream, pt_compare_tally(&c, &pick));
	c.side = PT_NEW;
	if (read && tally(t, &t->filtered, pt_compare_tally(&c, &pick)) &&
	    pt_compare_end(&c, &t->e) == 0 &&
	    pt_gate_judge(&gate, &c, &t->e) == 0 &&
	    pt_diff_write(&t->report, &c, &gate, how / 32, &t->e) == 0)
		pt_diff_warn(&c, &gate, NULL);
	pt_compare_free(&c);
	pt_pick_free(&pick);
}

static void
report_all(struct trial *t)
{
	static void (*const reports[])(struct trial *) = {report_info,
	    report_top, report_tree, report_flame, report_stat, report_counters,
	    report_frames, report_diff};
	static const char *const metrics[] = {NULL, NULL, "wall", "calls"};
	static const size_t widths[] = {0, 1, 20, 80};
	struct pt_str *c = &t->options;
	struct pt_buf text;

	t->report.out = capture_start();
	t->report.style = choose(c, PT_MARKDOWN + 1);
	t->report.width = ONE_OF(c, widths);
	t->report.out->terminal = t->report.width > 0;
	t->metric = ONE_OF(c, metrics);
	t->pattern = pt_pattern_new(ONE_OF(c, patterns), 0, &t->e);
	for (size_t i = 0; i < PT_COUNT(reports); i++)
		reports[i](t);
	pt_pattern_free(t->pattern);
	text = capture_end(t->report.out);
	for (size_t i = 0; i < text.len; i++)
		if ((uint8_t)text.p[i] < ' ' && text.p[i] != '\n' &&
		    text.p[i] != '\t')
			fault(t, "a report has a control character", &text);
	pt_buf_free(&text);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct trial t = {.options = pt_str(data, PT_MIN(size, OPTION_BYTES))};

	t.records = pt_str_from(pt_str(data, size), t.options.len);
	make_stream(&t.stream, &t.records);
	if (filter_somehow(&t) == 0) {
		split_in_time(&t);
		merge(&t);
		report_all(&t);
	}
	pt_buf_free(&t.stream);
	pt_buf_free(&t.filtered);
	return 0;
}
