#include "common/pattern.h"
#include "common/tool.h"
#include "render/frametime.h"
#include "render/frametime_worst.h"

#define TEXT_FRAMES 5
#define TEXT_ROWS 50

static struct pt_frametimes_opts opts = {.budget = PT_NO_TIME};
static uint64_t rows = TOOL_DEFAULT_ROWS, paths = TOOL_DEFAULT_ROWS;
static const char *frame;
static bool summary, list;

static const struct flag flags[] = {
    {'n', "rows", "N", take_count, &rows,
	"how many frames; 0 is all (5 in text)"},
    {0, "paths", "N", take_count, &paths,
	"paths a frame; 0 is all (the main ones in text)"},
    {0, "frame", "PAT", take_text, &frame,
	"these spans are the frames (the top-level ones)"},
    {0, "budget", "TIME", take_time, &opts.budget,
	"count the frames that take longer"},
    {0, "summary", NULL, take_switch, &summary,
	"only the distribution, of every kind of frame"},
    {0, "list", NULL, take_switch, &list,
	"only each frame's start and duration, in order"},
    {0},
};

static const struct tool tool = {
    .name = "pt-frames",
    .usage = "[options] [FILE...]\n",
    .about =
	"Show frame times, and why the worst frames were slow: the call paths whose\n"
	"self time most exceeds their median over frames of that thread and name.\n",
    .examples = "  pt-frames --budget 16.7ms game.prof\n"
		"  pt-frames --frame Render --exact -n 10 game.prof\n"
		"  pt-frames --summary --format json game.prof\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_METRIC | TOOL_REPORTS | TOOL_PATTERNS,
};

static int
write_report(struct run *run, struct pt_frametimes *frames)
{
	const uint64_t limit = tool_rows(run, rows, TEXT_ROWS);

	if (summary)
		return pt_frametimes_write_summary(
		    &run->report, frames, limit, &run->e);
	if (list)
		return pt_frametimes_write_list(
		    &run->report, frames, limit, &run->e);
	return pt_worst_write(&run->report, frames,
	    tool_rows(run, paths, PT_MAIN_PATHS), &run->e);
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_frametimes *frames;
	bool found;

	if (summary + list + (paths != TOOL_DEFAULT_ROWS) > 1)
		tool_misuse(run, "choose one of --summary, --list and --paths");
	if (opts.budget != PT_NO_TIME && opts.budget < 0)
		tool_misuse(run, "--budget cannot be negative");
	opts.frame = tool_pattern(run, frame);
	if (summary || list)
		opts.keep = list ? PT_KEEP_ALL : PT_KEEP_NONE;
	opts.worst = tool_rows(run, rows, TEXT_FRAMES);
	opts.metric = run->metric;
	opts.diag = run->diag;
	tool_output(run, NULL);
	frames = pt_frametimes_new(&opts, &run->e);
	tool_read(run, (struct pt_sink *)frames);
	tool_check(run, write_report(run, frames));
	found = !frames->rules.unmatched;
	pt_sink_free(&frames->sink);
	pt_pattern_free(opts.frame);
	return tool_finish(run, found);
}
