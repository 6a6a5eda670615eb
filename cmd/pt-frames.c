#include <math.h>

#include "common/message.h"
#include "common/tool.h"
#include "render/frametime.h"
#include "render/frametime_meanwhile.h"
#include "render/frametime_sparkline.h"
#include "render/frametime_worst.h"

#define TEXT_FRAMES 5
#define TEXT_ROWS 50

static struct pt_frametimes_opts opts = {.budget = PT_NO_TIME};
static uint64_t rows = TOOL_DEFAULT_ROWS, paths = TOOL_DEFAULT_ROWS;
static double fail_above = NAN;
static bool summary, list, meanwhile;

static const struct flag flags[] = {
    {'n', "rows", "N", take_count, &rows,
	"worst frames to show; 0 is all (5 in text)"},
    {0, "paths", "N", take_count, &paths,
	"call paths for each frame; 0 is all (5 in text)"},
    {0, "frame", "PAT", take_text, &opts.loop.frame,
	"use this span or mark as the frames"},
    {0, "budget", "TIME", take_budget, &opts.budget,
	"the frame budget, such as 16.7ms or 60fps"},
    {0, "fail-above", "PCT", take_real, &fail_above,
	"exit 1 if over PCT% of frames miss the budget"},
    {0, "meanwhile", NULL, take_switch, &meanwhile,
	"list what else went on in the worst frames"},
    {0, "summary", NULL, take_switch, &summary,
	"list frame time statistics for every loop"},
    {0, "list", NULL, take_switch, &list,
	"list each frame's start and duration"},
    {0},
};

static const struct tool tool = {
    .name = "pt-frames",
    .usage = "[options] [FILE...]\n",
    .about =
	"Show the main loop's frame times, and why the worst frames were slow: the call\n"
	"paths that took longer than usual, and what other threads did meanwhile.\n",
    .examples = "  pt-frames --budget 60fps game.prof\n"
		"  pt-frames --frame Render -n 10 game.prof\n"
		"  pt-frames --budget 16.7ms --fail-above 1 game.prof\n",
    .flags = flags,
    .shared =
	TOOL_READS | TOOL_METRIC | TOOL_REPORTS | TOOL_PATTERNS | TOOL_FILTERS,
};

static int
write_report(struct run *run, const struct pt_frametimes *frames)
{
	const uint64_t limit = tool_rows(run, rows, TEXT_ROWS);
	const struct pt_format *from = run->source.decode.from;
	const struct pt_command_line given = {
	    &run->paths, from == NULL ? NULL : from->name, run->filter != NULL};

	if (summary)
		return pt_frametimes_write_summary(
		    &run->report, frames, limit, &run->e);
	if (list)
		return pt_frametimes_write_list(
		    &run->report, frames, limit, &run->e);
	if (meanwhile)
		return pt_meanwhile_write(&run->report, frames, &run->e);
	return pt_worst_write(&run->report, frames,
	    tool_rows(run, paths, PT_MAIN_PATHS), &given, &run->e);
}

/* Give the verdict, and return whether the gate passes. */
static bool
judge(struct run *run, const struct pt_frametimes *f)
{
	const bool passes =
	    100 * (double)f->over_budget <= fail_above * (double)f->total;
	char verdict[256];

	snprintf(verdict, sizeof(verdict),
	    "%s: %.30s of %.30s frames (%.2f%%) are over %.30s; the limit is %g%%",
	    passes ? "ok" : "FAIL", pt_human_count(f->over_budget).text,
	    pt_human_count(f->total).text, pt_percent(f->over_budget, f->total),
	    pt_human_time(opts.budget).text, fail_above);
	if (pt_report_is_human(&run->report))
		pt_output_printf(run->report.out, "\n%s\n", verdict);
	else if (!passes)
		message("%s", verdict);
	return passes;
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_frametimes *frames;
	bool answer;

	if (summary + list + meanwhile + (paths != TOOL_DEFAULT_ROWS) > 1)
		tool_misuse(run,
		    "choose one of --summary, --list, --meanwhile and --paths");
	if ((opts.is_gate = !isnan(fail_above)) && opts.budget == PT_NO_TIME)
		tool_misuse(run, "--fail-above needs --budget");
	tool_output(run, NULL);
	if (summary || list)
		opts.keep = list ? PT_KEEP_ALL : PT_KEEP_NONE;
	opts.worst = tool_rows(run, rows, TEXT_FRAMES);
	opts.explain = meanwhile || pt_report_is_human(&run->report);
	opts.outline_steps = pt_frametime_sparkline_steps(&run->report);
	opts.loop.pattern_flags = run->pattern_flags;
	opts.metric = run->metric;
	opts.diag = run->diag;
	frames = pt_frametimes_new(&opts, &run->e);
	tool_read(run, (struct pt_sink *)frames);
	if (opts.is_gate && !tool_filter_matched(run))
		tool_check(run,
		    pt_fatal(&run->e, "a gate needs every pattern to match"));
	tool_check(run, write_report(run, frames));
	answer = opts.is_gate ? judge(run, frames) : !frames->input.unmatched;
	pt_sink_free(&frames->sink);
	return tool_finish(run, answer);
}
