#include <stdlib.h>

#include "common/message.h"
#include "common/tool.h"
#include "view/session.h"

static struct words bases, source_dirs;
static const char *frame;
static struct pt_terminal *volatile terminal;

static const struct flag flags[] = {
    {0, "base", "FILE", take_word, &bases,
	"show what has changed since FILE; may repeat"},
    {0, "frame", "PAT", take_text, &frame,
	"the span or mark of the frames (the main loop)"},
    {0, "source-dir", "DIR", take_word, &source_dirs,
	"look for sources here; may be repeated"},
    {0},
};

static const struct tool tool = {
    .name = "pt-view",
    .usage = "[options] [FILE...]\n",
    .about =
	"Explore a capture in the terminal, as a table, a tree, a flame graph, source or\n"
	"a timeline. Press ? for the keys, and p to print the pipeline for what is shown.\n",
    .examples = "  pt-view game.prof\n"
		"  pt-view --base before.prof after.prof\n"
		"  pt-filter -t Main game.prof | pt-view\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_METRIC | TOOL_FILTERS,
};

static void
restore_terminal(void)
{
	if (terminal != NULL)
		pt_terminal_restore(terminal);
}

static void
find_terminal(struct run *run)
{
	const char *no_color = getenv("NO_COLOR");
	struct pt_error why;

	terminal =
	    pt_terminal_open(no_color == NULL || *no_color == '\0', &why);
	if (terminal == NULL)
		tool_check(run,
		    pt_fatal(&run->e, "%s; for a report in text, use pt-top",
			why.text));
	tool_restore_on_exit(restore_terminal);
}

static struct pt_capture *
read_capture(struct run *run, const struct words *files)
{
	struct pt_capture *capture = pt_capture_new(&run->e);

	if (capture == NULL)
		tool_fail(run);
	capture->sink.ignores_labels = true;
	tool_feed(run, &capture->sink, files->at, files->count);
	tool_check(run, pt_sink_finish(&capture->sink, &run->e));
	return capture;
}

/* The screen is taken only after reading: a producer may ask for a password. */
static struct pt_view *
read_view(struct run *run, struct pt_view_warnings *warnings)
{
	const struct pt_view_command given = {
	    .files = {[PT_NEW] = {run->operands.at, run->operands.count},
		[PT_BASE] = {bases.at, bases.count}},
	    .read_flags = pt_buf_str(&run->read_flags),
	    .filter = &run->filter_opts,
	    .metric = run->metric,
	    .source_dirs = {source_dirs.at, source_dirs.count},
	    .loop = {.frame = frame, .pattern_flags = run->pattern_flags}};
	struct pt_capture *base = NULL, *now;
	struct pt_view *view;

	run->source.decode.diag = run->filter_opts.diag = &warnings->diag;
	message_hasten_progress();
	if (bases.count > 0)
		base = read_capture(run, &bases);
	now = read_capture(run, &run->operands);
	tool_filter_matched(run);
	if ((view = pt_view_new(now, base, &given, warnings, &run->e)) == NULL)
		tool_fail(run);
	warnings->also = NULL;
	return view;
}

int
main(int argc, char *argv[])
{
	static struct pt_view_warnings warnings;
	static struct pt_view *view; /* freeing it would only delay the exit */
	struct run *run = tool_start(&tool, argc, argv);
	const struct pt_source_files sources = {
	    .dirs = source_dirs.at, .ndirs = source_dirs.count};
	struct pt_terminal *opened;

	if (pt_source_files_check(&sources, &run->e) == -1)
		tool_misuse(run, "--source-dir %s", run->e.text);
	find_terminal(run);
	opened = terminal;
	pt_view_warnings_init(&warnings, run->diag);
	view = read_view(run, &warnings);
	tool_check(run, pt_terminal_start(opened, &run->e));
	tool_check(run, pt_view_run(view, opened, &run->e));
	pt_terminal_stop(opened);
	terminal = NULL;
	pt_terminal_close(opened);
	if (view->outcome == PT_VIEW_QUIT_AND_PRINT) {
		pt_buf_char(&view->pipeline, '\n');
		pt_output_drain(tool_output(run, NULL), &view->pipeline);
	}
	pt_view_frames_free(&view->timeline.frames);
	pt_tree_job_free(&view->results.job);
	return tool_finish(run, true);
}
