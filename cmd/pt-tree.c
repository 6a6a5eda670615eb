#include "common/pattern.h"
#include "common/tool.h"
#include "render/tree.h"

#define TEXT_PERCENT 0.5
#define TEXT_SPARED 10

static struct pt_tree_opts opts = {.min_percent = -1};
static struct words peeks;
static enum pt_key_kind key;
static bool merge_threads, inverted;

static const struct flag flags[] = {
    {0, "merge-threads", NULL, take_switch, &merge_threads,
	"one tree for all threads"},
    {0, "inverted", NULL, take_switch, &inverted,
	"start at each hot function and show its callers"},
    {0, "by", "function|line", take_choice, &key,
	"a row for each function or line (function)"},
    {0, "depth", "N", take_count, &opts.depth, "show N levels; 0 is all (0)"},
    {0, "min-pct", "P", take_real, &opts.min_percent,
	"leave out what is under P% (0.5 in text)"},
    {0, "hot-path", NULL, take_switch, &opts.hot_path,
	"follow only the heaviest child"},
    {0, "peek", "PAT", take_word, &peeks,
	"the callers and callees of matching functions"},
    {0, "of-capture", NULL, take_switch, &opts.of_capture,
	"percentages of the capture before any filter"},
    {0},
};

static const struct tool tool = {
    .name = "pt-tree",
    .usage = "[options] [FILE...]\n",
    .about =
	"Show the call tree of each thread, with stacks merged by function and the\n"
	"heaviest children first.\n",
    .examples = "  pt-tree --depth 3 game.prof\n"
		"  pt-tree --inverted --merge-threads --min-pct 5 game.prof\n"
		"  pt-tree --peek drawMesh game.prof\n",
    .flags = flags,
    .shared =
	TOOL_READS | TOOL_METRIC | TOOL_REPORTS | TOOL_PATTERNS | TOOL_FILTERS,
};

static void
settle_options(struct run *run)
{
	const bool narrowed = opts.hot_path || peeks.count > 0;

	if (peeks.count > 0 && (inverted || opts.hot_path || opts.depth != 0))
		tool_misuse(run,
		    "--peek does not go with --inverted, --hot-path or --depth");
	if (opts.min_percent > 100)
		tool_misuse(run, "--min-pct: %g is over 100", opts.min_percent);
	if (opts.min_percent >= 0)
		return;
	opts.min_percent = 0;
	if (pt_report_is_human(&run->report) && !narrowed) {
		opts.min_percent = TEXT_PERCENT;
		opts.min_rows = TEXT_SPARED;
	}
}

/*
 * With a NULL peek, only check the patterns, so as to fail before a long read.
 */
static bool
match_patterns(struct run *run, struct pt_peek *peek)
{
	bool found = peeks.count == 0;

	for (size_t i = 0; i < peeks.count; i++) {
		struct pt_pattern *pattern = tool_pattern(run, peeks.at[i]);

		if (peek != NULL) {
			tool_check(run, pt_peek_match(peek, pattern, &run->e));
			found |= !pt_pattern_warn_unmatched(
			    pattern, "function", run->diag);
		}
		pt_pattern_free(pattern);
	}
	return found;
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_metric_choice choice = {
	    .wanted = run->metric, .diag = run->diag};
	struct pt_tree tree = {
	    .by_thread = !merge_threads, .inverted = inverted, .key = key};
	struct pt_stack_totals_opts totals_opts =
	    pt_tree_totals_opts(&tree, &choice);
	struct pt_peek peek = {.tree = &tree};
	struct pt_tree_opts shown;
	struct pt_sink *totals;
	bool found;

	tool_group_by(run, &(struct pt_by){.at[0].kind = key, .count = 1});
	settle_options(run);
	match_patterns(run, NULL);
	tool_output(run, NULL);
	tool_read(run, totals = pt_stack_totals_new(&totals_opts, &run->e));
	pt_sink_free(totals);
	tool_check(run, pt_tree_finish(&tree, &run->e));
	found = match_patterns(run, &peek);
	shown = opts;
	shown.peek = peeks.count > 0 ? &peek : NULL;
	tool_check(
	    run, pt_tree_write(&run->report, &tree, &choice, &shown, &run->e));
	pt_peek_free(&peek);
	pt_tree_free(&tree);
	pt_metric_choice_free(&choice);
	return tool_finish(run, found);
}
