#include "common/message.h"
#include "common/pattern.h"
#include "common/tool.h"
#include "render/counters.h"
#include "render/frametime_list.h"
#include "render/stat.h"
#include "render/threads.h"

#define TEXT_ROWS 20
/* For the reports that are one table, not one for each thread. */
#define TEXT_LINES 50

static struct pt_stat_opts opts;
static struct pt_stat_view view;
static uint64_t rows = TOOL_DEFAULT_ROWS;
static const char *histogram, *by;
static bool threads, waits, counters, list;

static const struct flag flags[] = {
    {'n', "rows", "N", take_count, &rows,
	"rows in each table; 0 is all (limited in text)"},
    {'s', "sort", "sum|self|calls|min|mean|median|p90|p99|max|name",
	take_choice, &view.sort, "the order of the rows (sum)"},
    {0, "per", "thread|parent|frame", take_choice, &opts.rows,
	"group the statistics by this (thread)"},
    {0, "list", NULL, take_switch, &list,
	"with --per frame: rows for every single frame"},
    {0, "frame", "PAT", take_text, &opts.loop.frame,
	"use this span or mark as the frames"},
    {0, "merge-threads", NULL, take_switch, &opts.merge_threads,
	"one table for all threads"},
    {0, "by", "label:KEY", take_text, &by,
	"a row for each value of a label, not each name"},
    {0, "histogram", "PAT", take_text, &histogram,
	"draw the durations of the rows that match"},
    {0, "threads", NULL, take_switch, &threads,
	"profiled time, frames and waits of each thread"},
    {0, "waits", NULL, take_switch, &waits, "statistics of context switches"},
    {0, "counters", NULL, take_switch, &counters,
	"min, mean, max and last of recorded values"},
    {0},
};

static const struct tool tool = {
    .name = "pt-stat",
    .usage = "[options] [FILE...]\n",
    .about =
	"Show how often each block was called and how long its calls took, with exact\n"
	"percentiles. It needs timed calls (spans); for sampled profiles, use pt-top.\n",
    .examples = "  pt-stat game.prof\n"
		"  pt-stat --per frame -s max game.prof\n"
		"  pt-stat --histogram drawMesh game.prof\n"
		"  pt-stat --merge-threads --by label:route server.json\n"
		"  pt-stat --threads --format json game.prof\n",
    .flags = flags,
    .shared =
	TOOL_READS | TOOL_METRIC | TOOL_REPORTS | TOOL_PATTERNS | TOOL_FILTERS,
};

static void
check_flags(struct run *run)
{
	const bool others = threads || counters || list;

	if (threads + waits + counters + (opts.rows != PT_PER_THREAD) > 1)
		tool_misuse(run,
		    "choose one of --per, --threads, --waits and --counters");
	if (list && opts.rows != PT_PER_FRAME)
		tool_misuse(run, "--list needs --per frame");
	if (others && (histogram != NULL || view.sort != PT_STAT_BY_SUM))
		tool_misuse(run,
		    "--threads, --counters and --list take no --histogram or --sort");
	if (others && opts.merge_threads)
		tool_misuse(run,
		    "--threads, --counters and --list take no --merge-threads");
	if (by != NULL &&
	    (threads || counters || waits || opts.rows == PT_PER_PARENT))
		tool_misuse(
		    run, "--by goes only with --per thread and --per frame");
}

static const struct pt_key *
parse_label(struct run *run)
{
	static struct pt_by keys;

	if (by == NULL)
		return NULL;
	if (pt_by_parse(&keys, by, &run->e) == -1 || keys.count != 1 ||
	    (keys.at->kind != PT_KEY_LABEL && keys.at->kind != PT_KEY_FUNCTION))
		tool_misuse(run, "--by takes label:KEY, not '%s'", by);
	return keys.at->kind == PT_KEY_LABEL ? keys.at : NULL;
}

static void
report_counters(struct run *run)
{
	struct pt_counters *c = pt_counters_new(&run->e);

	tool_read(run, (struct pt_sink *)c);
	tool_check(run,
	    pt_counters_write(
		&run->report, c, tool_rows(run, rows, TEXT_LINES), &run->e));
	pt_sink_free(&c->sink);
}

/* With --per frame -f Autosave, the frames are still the main loop's. */
static void
read_spans(struct run *run, struct pt_stat *stat)
{
	struct pt_sink *filter = tool_filter(run, (struct pt_sink *)stat);
	const struct pt_paths *paths =
	    tool_paths(run, run->operands.at, run->operands.count);

	tool_check(run,
	    pt_source_read(&run->source, paths,
		opts.rows == PT_PER_FRAME ?
		    pt_span_input_before_filter(&stat->input, filter) :
		    filter,
		&run->count, &run->e));
	message_erase_progress();
	tool_check(run, pt_sink_finish(filter, &run->e));
}

/* Returns whether the patterns matched. */
static bool
report_spans(struct run *run)
{
	const struct pt_report *report = &run->report;
	struct pt_frametime_list shares = {
	    .report = report, .limit = tool_rows(run, rows, TEXT_LINES)};
	struct pt_stat *stat;
	bool found;

	if (list)
		pt_frametime_list_start(&shares, &opts);
	stat = pt_stat_new(&opts, &run->e);
	read_spans(run, stat);
	if (list)
		tool_check(run, pt_frametime_list_end(&shares, stat, &run->e));
	else if (threads)
		tool_check(
		    run, pt_threads_write(report, stat, shares.limit, &run->e));
	else
		tool_check(run, pt_stat_write(report, stat, &view, &run->e));
	found = !stat->input.unmatched &&
	    (view.histogram == NULL ||
		!pt_pattern_warn_unmatched(
		    view.histogram, waits ? "process" : "span", run->diag));
	pt_sink_free(&stat->sink);
	return found;
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	bool found = true;

	check_flags(run);
	if (waits || threads)
		opts.rows = waits ? PT_OF_WAITS : PT_NO_ROWS;
	opts.metric = run->metric;
	opts.diag = run->diag;
	opts.loop.pattern_flags = run->pattern_flags;
	opts.loop.takes_record = opts.rows == PT_PER_FRAME;
	opts.by = parse_label(run);
	view.histogram = tool_pattern(run, histogram);
	view.limit = tool_rows(run, rows, TEXT_ROWS);
	view.threads = rows == TOOL_DEFAULT_ROWS ? view.limit : 0;
	tool_output(run, NULL);
	if (counters)
		report_counters(run);
	else
		found = report_spans(run);
	pt_pattern_free(view.histogram);
	return tool_finish(run, found);
}
