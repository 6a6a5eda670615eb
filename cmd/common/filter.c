/* pt-filter's options on every tool, and the filter before the tool's sink. */
#include "filter.h"

#include <assert.h>

#include "transform/filter.h"

static int
take_filter(const struct flag *f, const char *text, struct pt_error *e)
{
	return pt_filter_opts_take(f->target, f->name, text, e);
}

const struct flag *
filter_flags(struct pt_filter_opts *opts)
{
	static struct flag table[32];
	size_t count = 0;

	for (const struct pt_filter_flag *f = pt_filter_flags; f->name != NULL;
	     f++) {
		assert(count + 1 < PT_COUNT(table));
		table[count++] = (struct flag){f->letter, f->name, f->argument,
		    take_filter, opts, f->help};
	}
	return table;
}

/* A tool's own --frame hides the filter's, and stands for both. */
static const struct flag *
own_frame_flag(const struct tool *tool)
{
	for (const struct flag *f = tool->flags; f != NULL && f->name != NULL;
	     f++)
		if (strcmp(f->name, "frame") == 0 && f->take == take_text)
			return f;
	return NULL;
}

void
filter_check_options(struct run *run, const struct tool *tool)
{
	struct pt_filter_opts *opts = &run->filter_opts;
	const struct flag *frame = own_frame_flag(tool);

	if (frame != NULL)
		opts->frame = *(const char **)frame->target;
	else if (opts->frame != NULL && opts->frame_no == PT_NO_FRAME)
		tool_misuse(run, "--frame needs --frame-no here");
	if (opts->keep_callers && opts->patterns[PT_FILTER_FUNCTION].count == 0)
		pt_warn(run->diag, "-k does nothing without -f");
	if (opts->until != PT_NO_TIME && opts->since > opts->until)
		tool_misuse(run, "--since is later than --until");
	opts->pattern_flags = run->pattern_flags;
	opts->diag = run->diag;
}

struct pt_sink *
tool_filter(struct run *run, struct pt_sink *sink)
{
	if (sink == NULL)
		tool_fail(run);
	if (run->filter == NULL && pt_filter_opts_empty(&run->filter_opts))
		return sink;
	if (run->filter != NULL)
		pt_filter_redirect(run->filter, sink);
	else
		run->filter = pt_filter_new(&run->filter_opts, sink, &run->e);
	if (run->filter == NULL)
		tool_fail(run);
	return run->filter;
}

bool
tool_filter_matched(struct run *run)
{
	if (run->filter == NULL)
		return true;
	pt_filter_warn(run->filter);
	return pt_filter_all_matched(run->filter) &&
	    pt_filter_left_any(run->filter);
}

void
tool_group_by(struct run *run, const struct pt_by *by)
{
	struct pt_decode_opts *decode = &run->source.decode;

	decode->ignores_addresses = !pt_by_has(by, PT_KEY_ADDRESS);
	decode->ignores_lines = !pt_by_has(by, PT_KEY_LINE) &&
	    !pt_by_has(by, PT_KEY_FILE) &&
	    run->filter_opts.patterns[PT_FILTER_FILE].count == 0;
}
