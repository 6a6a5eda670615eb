/*
 * The bytes are choices: of a stream with any times, nesting and weights, of a
 * filter, and of a report and its options. No report may crash on what the
 * filter leaves or let a control character through; adjoining windows and a
 * merge must conserve weight.
 */
#include <stdio.h>
#include <stdlib.h>

#include "../unit/support/chosen.h"
#include "../unit/support/pipe.h"
#include "analysis/runs_read.h"
#include "format/stream/stream.h"
#include "fuzz.h"
#include "render/counters.h"
#include "render/diff.h"
#include "render/flame.h"
#include "render/frametime.h"
#include "render/frametime_list.h"
#include "render/frametime_worst.h"
#include "render/info.h"
#include "render/stat.h"
#include "render/threads.h"
#include "render/top.h"
#include "render/tree.h"
#include "render/trend.h"
#include "render/trend_svg.h"
#include "transform/filter.h"
#include "transform/merge.h"

#define OPTION_BYTES 40

/* One run of the target. */
struct trial {
	struct pt_str options;
	struct pt_buf stream, filtered;
	struct pt_report report;
	const char *metric;
	struct pt_pattern *pattern;
	struct pt_error e;
};

static const char *const patterns[] = {"a", "b", "Main", "no stack", "lib", ""};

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
	struct scales scales = {.sink.ops = &ops};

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
	if (filter(t, &early, &before) == 0 && filter(t, &late, &after) == 0 &&
	    weigh(t, &before) + weigh(t, &after) != weigh(t, &t->stream))
		fault(t, "adjoining windows do not add up", &t->stream);
	pt_buf_free(&before);
	pt_buf_free(&after);
}

/* Merge the filtered stream and then the whole one, at once or in two parts. */
static int
merge_both(struct trial *t, const struct pt_merge_opts *opts, bool in_parts,
    struct pt_buf *to)
{
	struct pt_output *out = capture_start();
	struct pt_sink *writer = pt_stream_writer_new(out, &t->e);
	struct pt_merge *m = pt_merge_new(opts, &t->e),
			*later = pt_merge_new(opts, &t->e);
	int status = -1;

	if (feed(pt_buf_str(&t->filtered), pt_merge_sink(m), &t->e) == 0 &&
	    feed(pt_buf_str(&t->stream), pt_merge_sink(in_parts ? later : m),
		&t->e) == 0 &&
	    pt_merge_absorb(m, later, &t->e) == 0)
		status = pt_merge_write(m, writer, &t->e);
	pt_merge_free(m);
	pt_merge_free(later);
	pt_sink_free(writer);
	*to = capture_end(out);
	return status;
}

static void
merge(struct trial *t)
{
	const unsigned how = choose(&t->options, 12);
	const struct pt_merge_opts opts = {.by = how / 4,
	    .drop_threads = how & 1,
	    .drop_labels = how & 2,
	    .max_memory = FUZZ_MAX_MEMORY};
	struct pt_buf whole = {0}, parts = {0};

	if (merge_both(t, &opts, false, &whole) == 0 &&
	    merge_both(t, &opts, true, &parts) == 0) {
		if (weigh(t, &whole) !=
		    weigh(t, &t->filtered) + weigh(t, &t->stream))
			fault(t, "the merge changes the weight", &t->stream);
		if (!pt_str_equal(pt_buf_str(&whole), pt_buf_str(&parts)))
			fault(t, "a merge of merges differs", &t->stream);
	}
	pt_buf_free(&whole);
	pt_buf_free(&parts);
}

static bool
feed_report(struct trial *t, struct pt_sink *sink)
{
	return feed(pt_buf_str(&t->filtered), sink, &t->e) == 0;
}

static bool
totals(struct trial *t, const struct pt_buf *stream,
    struct pt_stack_totals_opts opts)
{
	struct pt_sink *sink = pt_stack_totals_new(&opts, &t->e);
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
	struct pt_info_writer writer = {
	    .report = &t->report, .limit = choose(&t->options, 3)};
	struct pt_info_opts opts = {.metric = t->metric};
	struct pt_sink *info;

	if (pt_info_writer_start(&writer, &opts, &t->e) == -1)
		abort();
	info = pt_info_new(&opts, &t->e);
	feed_report(t, info);
	pt_info_writer_end(&writer, &t->e);
	pt_sink_free(info);
}

static void
report_top(struct trial *t)
{
	const unsigned how = choose(&t->options, 24);
	const struct pt_top_opts opts = {how % 4, how / 8, how & 4, how / 8};
	const struct pt_by by = choose_keys(t);
	struct pt_metric_choice choice = {.wanted = t->metric};
	struct pt_flat flat = {.by = &by};

	if (totals(t, &t->filtered, pt_flat_totals_opts(&flat, &choice)))
		pt_top_write(&t->report, &flat, &choice, &opts, &t->e);
	pt_flat_free(&flat);
	pt_metric_choice_free(&choice);
}

static void
report_tree(struct trial *t)
{
	const unsigned how = choose(&t->options, 256);
	struct pt_metric_choice choice = {.wanted = t->metric};
	struct pt_tree tree = {.by_thread = how & 1, .inverted = how & 2};
	struct pt_peek peek = {.tree = &tree};
	const struct pt_tree_opts opts = {.depth = how >> 6,
	    .min_percent = choose(&t->options, 101),
	    .min_rows = how & 4,
	    .hot_path = how & 8,
	    .of_capture = how & 16,
	    .peek = (how & 32) && !tree.inverted ? &peek : NULL};

	if (totals(t, &t->filtered, pt_tree_totals_opts(&tree, &choice)) &&
	    pt_tree_finish(&tree, &t->e) == 0 &&
	    pt_peek_match(&peek, t->pattern, &t->e) == 0)
		pt_tree_write(&t->report, &tree, &choice, &opts, &t->e);
	pt_peek_free(&peek);
	pt_tree_free(&tree);
	pt_metric_choice_free(&choice);
}

static void
report_flame(struct trial *t)
{
	const unsigned how = choose(&t->options, 16);
	struct pt_metric_choice choice = {.wanted = t->metric}, base = choice;
	struct pt_tree tree = {
	    .by_thread = how & 1, .inverted = how & 2, .side = PT_BASE};
	const struct pt_flame_opts opts = {.of_capture = how & 4,
	    .choices = {&choice, how & 8 ? &base : NULL}};
	const bool ready = !(how & 8) ||
	    totals(t, &t->stream, pt_tree_totals_opts(&tree, &base));

	tree.side = PT_NEW;
	if (ready &&
	    totals(t, &t->filtered, pt_tree_totals_opts(&tree, &choice)) &&
	    pt_tree_finish(&tree, &t->e) == 0)
		pt_flame_write(t->report.out, &tree, &opts, &t->e);
	pt_tree_free(&tree);
	pt_metric_choice_free(&choice);
	pt_metric_choice_free(&base);
}

static void
report_stat(struct trial *t)
{
	const unsigned how = choose(&t->options, 24);
	const struct pt_stat_view view = {
	    choose(&t->options, PT_STAT_BY_NAME + 1), how / 8, how / 8,
	    how & 1 ? t->pattern : NULL};
	struct pt_stat_opts opts = {.rows = choose(&t->options, PT_NO_ROWS + 1),
	    .metric = t->metric,
	    .loop = {.frame = how & 2 ? "a" : NULL}};
	struct pt_frametime_list shares = {
	    .report = &t->report, .limit = view.limit};
	const bool list = opts.rows == PT_PER_FRAME && (how & 4);
	struct pt_stat *stat;
	bool read;

	if (list)
		pt_frametime_list_start(&shares, &opts);
	stat = pt_stat_new(&opts, &t->e);
	read = feed_report(t, &stat->sink);
	if (list)
		pt_frametime_list_end(&shares, stat, &t->e);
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
	const struct pt_frametimes_opts opts = {.keep = how / 8,
	    .worst = choose(&t->options, 3),
	    .explain = true,
	    .outline_steps = 20,
	    .budget = how & 1 ? 10 : PT_NO_TIME,
	    .metric = t->metric,
	    .loop = {.frame = how & 2 ? "a" : NULL}};
	const struct pt_paths paths = {0};
	struct pt_frametimes *f = pt_frametimes_new(&opts, &t->e);
	const bool read = feed_report(t, &f->sink);

	if (read && opts.keep == PT_KEEP_WORST)
		pt_worst_write(&t->report, f, how & 4 ? PT_MAIN_PATHS : 0,
		    &(struct pt_command_line){.paths = &paths}, &t->e);
	else if (read && opts.keep == PT_KEEP_ALL)
		pt_frametimes_write_list(&t->report, f, opts.worst, &t->e);
	else if (read)
		pt_frametimes_write_summary(&t->report, f, opts.worst, &t->e);
	pt_sink_free(&f->sink);
}

/* The stream is the base, and what the filter left of it is new. */
static bool
read_runs(struct trial *t, struct pt_runs *runs, const struct pt_by *by,
    enum pt_group_by group_by)
{
	const unsigned how = choose(&t->options, 128);
	const struct pt_runs_opts opts = {.by = by,
	    .per = how % 4,
	    .total = how & 4,
	    .stat = how % 16 == 8 && group_by == PT_GROUP_BY_CALLER ?
		PT_STAT_P99 :
		PT_STAT_NONE,
	    .frame = how & 16 ? "a" : NULL,
	    .ignore = how & 32 ? "b" : NULL,
	    .metric = t->metric,
	    .group_by = group_by,
	    .keep_calls = how & 64};
	struct pt_sink *sink = NULL;
	bool read = pt_runs_init(runs, &opts, &t->e) == 0 &&
	    (sink = pt_runs_sink(runs, &t->e)) != NULL;

	runs->group = PT_BASE;
	read = read &&
	    feed(pt_buf_str(&t->stream), pt_runs_before_filter(sink, sink),
		&t->e) == 0;
	runs->group = PT_NEW;
	read = read &&
	    feed(pt_buf_str(&t->filtered), pt_runs_before_filter(sink, sink),
		&t->e) == 0;
	pt_sink_free(sink);
	return read;
}

static struct pt_gate_policy
choose_policy(struct trial *t)
{
	return (struct pt_gate_policy){
	    .fail_above = choose(&t->options, 2) ? 5 : -1,
	    .alpha = 0.9,
	    .min_share = 0.5};
}

static void
report_diff(struct trial *t)
{
	const struct pt_by by = choose_keys(t);
	struct pt_runs runs;
	const bool read = read_runs(t, &runs, &by, PT_GROUP_BY_CALLER);
	struct pt_compare c = {.runs = &runs, .per = runs.opts.per};
	struct pt_gate gate = {.policy = choose_policy(t), .compare = &c};

	if (read && pt_compare_sides(&c, &t->e) == 0 &&
	    pt_gate_judge(&gate, &t->e) == 0 &&
	    pt_diff_write(&t->report, &gate, choose(&t->options, 3), &t->e) ==
		0)
		pt_diff_warn(&gate, NULL);
	pt_gate_free(&gate);
	pt_compare_free(&c);
	pt_runs_free(&runs);
}

static void
report_trend(struct trial *t)
{
	static const char *const operands[] = {"-"};
	const struct pt_trend_inputs inputs = {
	    .operands = operands, .count = 1};
	const struct pt_by by = choose_keys(t);
	struct pt_runs runs;
	const bool read = read_runs(t, &runs, &by, PT_GROUP_BY_FRAME);
	struct pt_trend trend = {.runs = &runs, .policy = choose_policy(t)};
	struct pt_buf svg = {0};

	if (read && pt_trend_find(&trend, &t->e) == 0 &&
	    pt_trend_write(&t->report, &trend, &inputs, 0, &t->e) == 0) {
		pt_trend_svg(&svg, &trend, 2);
		pt_output_drain(t->report.out, &svg);
	}
	pt_buf_free(&svg);
	pt_trend_free(&trend);
	pt_runs_free(&runs);
}

static void
report(struct trial *t)
{
	static void (*const reports[])(struct trial *) = {report_info,
	    report_top, report_tree, report_flame, report_stat, report_counters,
	    report_frames, report_diff, report_trend};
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
	ONE_OF(c, reports)(t);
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
	static void (*const uses[])(struct trial *) = {
	    report, report, report, report, split_in_time, merge};
	struct trial t = {.options = pt_str(data, PT_MIN(size, OPTION_BYTES))};

	choose_stream(
	    &t.stream, pt_str_from(pt_str(data, size), t.options.len));
	if (filter_somehow(&t) == 0)
		ONE_OF(&t.options, uses)(&t);
	pt_buf_free(&t.stream);
	pt_buf_free(&t.filtered);
	return 0;
}
