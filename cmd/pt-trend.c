#include "base/shell.h"
#include "common/ending.h"
#include "common/runs.h"
#include "render/trend.h"
#include "render/trend_svg.h"

static struct runs_options options = RUNS_DEFAULTS;
static const char *over = "file";
static uint64_t rows = TOOL_DEFAULT_ROWS;
static bool list;

static const struct flag flags[] = {
    {0, "over", "file|label:KEY|frame", take_text, &over,
	"the points of the series (file: each argument)"},
    {0, "list", NULL, take_switch, &list,
	"list each row's series, not its changes"},
    {'n', "rows", "N", take_count, &rows,
	"rows to show; 0 is all (20 in text)"},
    {0, "fail-above", "PCT", take_real, &options.policy.fail_above,
	"exit 1 if a rise of over PCT% was not undone"},
    RUNS_FLAGS(options),
    {0},
};

static const struct tool tool = {
    .name = "pt-trend",
    .usage = "[options] [FILE...]\n",
    .about =
	"Find the functions that got slower or faster, and when: over nights, builds or\n"
	"the frames of one run. With -o FILE.svg, draw them.\n",
    .examples = "  pt-trend --over label:night nights/\n"
		"  pt-trend --fail-above 10 -o trend.svg build-*/\n"
		"  pt-trend --over frame game.prof\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_METRIC | TOOL_REPORTS | TOOL_DRAWS |
	TOOL_PATTERNS | TOOL_FILTERS,
};

static void
read_points(struct run *run, struct pt_runs *runs, struct pt_sink *sink)
{
	const struct words *inputs = &run->operands;

	if (runs->opts.group_by != PT_GROUP_BY_CALLER || inputs->count == 0)
		runs_feed(run, sink, inputs->at, inputs->count);
	else
		for (; runs->group < inputs->count; runs->group++)
			runs_feed(run, sink, inputs->at + runs->group, 1);
}

static void
spell(struct pt_buf *line, const char *flag, const char *value)
{
	if (value == NULL)
		return;
	pt_shell_word(line, flag);
	pt_shell_word(line, value);
}

/* The options that make pt-diff read and compare as this run did. */
static void
spell_options(
    const struct run *run, struct pt_buf *reading, struct pt_buf *comparing)
{
	static const char *const pers[] = {NULL, "frame", "second", "share"};
	const struct pt_runs_opts *o = &options.opts;

	for (size_t i = 0; i < run->source.nmembers; i++)
		spell(reading, "--member", run->source.members[i]);
	if (run->source.decode.from != NULL)
		spell(reading, "--from", run->source.decode.from->name);
	pt_filter_opts_spell(&run->filter_opts, comparing);
	spell(comparing, "--by",
	    strcmp(options.keys, "function") != 0 ? options.keys : NULL);
	if (o->total)
		pt_shell_word(comparing, "--total");
	spell(comparing, "--per",
	    o->per == PT_OVER_RUNS && o->group_by == PT_GROUP_BY_FRAME ?
		"frame" :
		pers[o->per]);
	if (o->frame != NULL && (o->pattern_flags & PT_PATTERN_REGEX) &&
	    pt_filter_opts_empty(&run->filter_opts))
		pt_shell_word(comparing, "-E");
	spell(comparing, "--frame", o->frame);
	spell(comparing, "--stat",
	    o->stat != PT_STAT_NONE ? pt_span_stat_name(o->stat) : NULL);
	spell(comparing, "-m", o->metric);
}

static void
write_changes(struct run *run, const struct pt_trend *trend,
    struct pt_trend_inputs *inputs)
{
	struct pt_buf reading = {0}, comparing = {0};

	spell_options(run, &reading, &comparing);
	tool_check(
	    run, reading.failed || comparing.failed ? pt_nomem(&run->e) : 0);
	inputs->reading = pt_buf_str(&reading);
	inputs->comparing = pt_buf_str(&comparing);
	tool_check(run,
	    pt_trend_write(&run->report, trend, inputs,
		tool_rows(run, rows, 20), &run->e));
	pt_buf_free(&reading);
	pt_buf_free(&comparing);
}

static void
write_picture(struct run *run, const struct pt_trend *trend)
{
	struct pt_buf svg = {0};

	pt_trend_svg(&svg, trend, rows == TOOL_DEFAULT_ROWS ? 20 : rows);
	pt_output_drain(run->report.out, &svg);
	pt_buf_free(&svg);
}

int
main(int argc, char *argv[])
{
	static const char *const standard_input[] = {"-"};
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_trend_inputs inputs = {.operands = run->operands.count > 0 ?
		run->operands.at :
		standard_input,
	    .count = PT_MAX(run->operands.count, 1),
	    .paths = &run->paths};
	struct pt_runs runs;
	struct pt_trend trend = {.runs = &runs};
	struct pt_sink *sink;

	runs_choose_points(run, &options, over);
	sink = runs_start(run, &options, &runs);
	tool_group_by(run, &options.by);
	read_points(run, &runs, sink);
	runs_finish(run, &options, &runs, sink);
	trend.policy = options.policy;
	if (runs.opts.group_by == PT_GROUP_BY_CALLER)
		trend.group_names = inputs.operands;
	tool_check(run, pt_trend_find(&trend, &run->e));
	run->on_failure = NULL;
	if (ending_is_svg(run->output_path))
		write_picture(run, &trend);
	else if (list)
		tool_check(run,
		    pt_trend_list(&run->report, &trend,
			tool_rows(run, rows, 20), &run->e));
	else
		write_changes(run, &trend, &inputs);
	pt_output_flush(run->report.out);
	if (!list || pt_trend_is_gate(&trend))
		pt_trend_warn(&trend, run->diag);
	pt_trend_free(&trend);
	pt_runs_free(&runs);
	return tool_finish(run, trend.failed == 0);
}
