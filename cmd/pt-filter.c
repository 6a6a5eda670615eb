#include <inttypes.h>

#include "base/shell.h"
#include "common/tool.h"
#include "format/stream/stream.h"
#include "transform/filter.h"

#define PATTERNS(option) take_sorted, &opts.patterns[PT_FILTER_##option]

static struct pt_filter_opts opts = PT_FILTER_NOTHING;

/*
 * Keep the values sorted and unique, so the order of options changes no output.
 */
static int
take_sorted(const struct flag *f, const char *text, struct pt_error *e)
{
	struct pt_texts *list = f->target;
	size_t i = 0;

	while (i < list->count && strcmp(list->at[i], text) < 0)
		i++;
	if (i < list->count && strcmp(list->at[i], text) == 0)
		return 0;
	if (PT_GROW(list->at, list->cap, list->count + 1) == -1)
		return pt_nomem(e);
	memmove(list->at + i + 1, list->at + i,
	    (list->count++ - i) * sizeof(*list->at));
	list->at[i] = text;
	return 0;
}

/* If the option is repeated, the widest limit is used. */
static int
take_limit(const struct flag *f, const char *text, struct pt_error *e)
{
	int64_t *limit = f->target, earlier = *limit;

	if (take_time(f, text, e) == -1)
		return -1;
	if (*limit == PT_NO_TIME || (limit == &opts.slower_than && *limit < 0))
		return pt_fail(e, "'%s' is too far below 0", text);
	if (earlier != PT_NO_TIME)
		*limit = limit == &opts.until ? PT_MAX(*limit, earlier) :
						PT_MIN(*limit, earlier);
	return 0;
}

static int
take_depth(const struct flag *f, const char *text, struct pt_error *e)
{
	uint64_t *deepest = f->target, depth;

	if (!pt_parse_uint(pt_cstr(text), &depth) || depth == 0)
		return pt_fail(
		    e, "'%s' is not a whole number, 1 or more", text);
	*deepest = PT_MAX(*deepest, depth);
	return 0;
}

/* In the order of the stages. */
static const struct flag flags[] = {
    {0, "since", "TIME", take_limit, &opts.since,
	"keep what is at TIME or later, as in 1.5s"},
    {0, "until", "TIME", take_limit, &opts.until, "keep what is before TIME"},
    {0, "during", "PAT", PATTERNS(DURING),
	"keep what ran while a matching span was open"},
    {'t', "thread", "PAT", PATTERNS(THREAD),
	"keep these threads, by name or tid"},
    {0, "exclude-thread", "PAT", PATTERNS(EXCLUDE_THREAD),
	"drop these threads"},
    {'l', "label", "KEY=PAT", PATTERNS(LABEL),
	"keep samples with a matching label"},
    {0, "exclude-label", "KEY=PAT", PATTERNS(EXCLUDE_LABEL),
	"drop samples with a matching label"},
    {'x', "exclude", "PAT", PATTERNS(EXCLUDE),
	"drop stacks with a matching function"},
    {0, "module", "PAT", PATTERNS(MODULE),
	"keep stacks with a frame in a matching module"},
    {0, "file", "PAT", PATTERNS(FILE),
	"keep stacks with a frame in a matching source file"},
    {0, "exclude-module", "PAT", PATTERNS(EXCLUDE_MODULE),
	"drop stacks with a frame in a matching module"},
    {'f', "function", "PAT", PATTERNS(FUNCTION),
	"keep the subtrees under matching functions"},
    {'k', "keep-callers", NULL, take_switch, &opts.keep_callers,
	"with -f, keep the frames above them too"},
    {0, "slower-than", "TIME", take_limit, &opts.slower_than,
	"keep longer top-level spans, and all in them"},
    {0, "hide", "PAT", PATTERNS(HIDE),
	"charge matching functions to their callers"},
    {0, "hide-module", "PAT", PATTERNS(HIDE_MODULE),
	"hide the frames in matching modules"},
    {0, "only-module", "PAT", PATTERNS(ONLY_MODULE),
	"hide the frames in all other modules"},
    {0, "prune", "PAT", PATTERNS(PRUNE),
	"fold their callees into matching functions"},
    {0, "collapse-recursion", NULL, take_switch, &opts.collapse_recursion,
	"make one frame of a function calling itself"},
    {0, "max-depth", "N", take_depth, &opts.max_depth,
	"fold deeper frames into the Nth"},
    {0, "rename", "/REGEX/TEXT/", take_sorted, &opts.renames,
	"replace in functions' names; $1 is a group"},
    {0, "simplify", NULL, take_switch, &opts.simplify,
	"strip parameters, templates and build suffixes"},
    {0},
};

static const struct tool tool = {
    .name = "pt-filter",
    .usage = "[options] [FILE...]\n",
    .about =
	"Select and reshape records, and write them as a stream. The options apply in\n"
	"the order below, however they are given. Repeats of an option mean \"or\", and\n"
	"different options \"and\". A pattern (PAT) is a literal part of a name.\n",
    .examples =
	"  pt-decode game.prof | pt-filter -f Render | pt-top\n"
	"  pt-filter -t Main --since 100ms --until 120ms game.prof | pt-tree\n"
	"  pt-filter -E --hide '^runtime\\.' -l tenant=acme cpu.pb.gz | pt-top\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_PATTERNS | TOOL_STREAMS,
};

static void
add_option(struct pt_buf *line, const struct flag *f, const char *argument)
{
	pt_buf_repeat(line, ' ', line->len > 0);
	if (f->letter != 0)
		pt_buf_printf(line, "-%c", f->letter);
	else
		pt_buf_printf(line, "--%s", f->name);
	if (argument != NULL)
		pt_shell_word(line, argument);
}

/* The options that were given, always spelled the same way. */
static void
describe(struct pt_buf *line)
{
	for (const struct flag *f = flags; f->name != NULL; f++) {
		const struct pt_texts *list = f->target;
		const int64_t *limit = f->target;

		if (f->take == take_sorted) {
			for (size_t i = 0; i < list->count; i++)
				add_option(line, f, list->at[i]);
		} else if (f->take == take_limit && *limit != PT_NO_TIME) {
			add_option(line, f, pt_exact_time(*limit).text);
		} else if (f->take == take_depth && opts.max_depth > 0) {
			add_option(line, f, NULL);
			pt_buf_printf(line, " %" PRIu64, opts.max_depth);
		} else if (f->take == take_switch && *(bool *)f->target) {
			add_option(line, f, NULL);
		}
	}
	if (line->len > 0 && (opts.pattern_flags & PT_PATTERN_REGEX))
		pt_shell_word(line, "-E");
	if (line->len > 0 && (opts.pattern_flags & PT_PATTERN_IGNORE_CASE))
		pt_shell_word(line, "-i");
	if (line->len > 0 && (opts.pattern_flags & PT_PATTERN_EXACT))
		pt_shell_word(line, "--exact");
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_buf description = {0};
	struct pt_sink *writer, *filter;
	bool left_any;

	if (opts.keep_callers && opts.patterns[PT_FILTER_FUNCTION].count == 0)
		pt_warn(run->diag, "-k does nothing without -f");
	if (opts.until != PT_NO_TIME && opts.since > opts.until)
		tool_misuse(run, "--since is later than --until");
	opts.pattern_flags = run->pattern_flags;
	opts.diag = run->diag;
	describe(&description);
	tool_check(run, description.failed ? pt_nomem(&run->e) : 0);
	opts.description = pt_buf_str(&description);
	writer = pt_stream_writer_new(tool_output(run, NULL), &run->e);
	filter = writer == NULL ? NULL : pt_filter_new(&opts, writer, &run->e);
	tool_read(run, filter);
	left_any = pt_filter_left_any(filter);
	pt_sink_free(filter);
	pt_sink_free(writer);
	pt_buf_free(&description);
	return tool_finish(run, left_any);
}
