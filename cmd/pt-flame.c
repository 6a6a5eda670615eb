#include "analysis/tree_sides.h"
#include "common/tool.h"
#include "render/flame.h"

static const char *title;
static struct words bases;
static bool threads, inverted, of_capture, per_run;

static const struct flag flags[] = {
    {0, "inverted", NULL, take_switch, &inverted,
	"hot functions on top, with their callers below"},
    {0, "base", "FILE", take_word, &bases,
	"show what has changed since FILE; may repeat"},
    {0, "per-run", NULL, take_switch, &per_run,
	"with --base, compare the mean run of each side"},
    {0, "threads", NULL, take_switch, &threads, "keep threads apart"},
    {0, "title", "TEXT", take_text, &title, "the heading of the picture"},
    {0, "of-capture", NULL, take_switch, &of_capture,
	"percentages of the capture before any filter"},
    {0},
};

static const struct tool tool = {
    .name = "pt-flame",
    .usage = "[options] [FILE...] -o FILE.svg\n",
    .about =
	"Draw a flame graph as one SVG file. In a browser, click to zoom, press / to\n"
	"search and Esc to reset.\n",
    .examples = "  pt-flame --threads game.prof -o game.svg\n"
		"  pt-flame -f Render --inverted game.prof >render.svg\n"
		"  pt-flame --base before.prof after.prof -o change.svg\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_METRIC | TOOL_DRAWS | TOOL_FILTERS,
};

static void
read_side(struct run *run, struct pt_tree *tree, enum pt_side side,
    struct pt_metric_choice *choice)
{
	const struct words *inputs = side == PT_BASE ? &bases : &run->operands;
	struct pt_stack_totals_opts totals_opts =
	    pt_tree_totals_opts(tree, choice);
	struct pt_sink *totals = pt_stack_totals_new(&totals_opts, &run->e);

	tree->side = side;
	tool_feed(run, totals, inputs->at, inputs->count);
	tool_check(run, pt_sink_finish(totals, &run->e));
	pt_sink_free(totals);
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_metric_choice choice = {
	    .wanted = run->metric, .diag = run->diag};
	struct pt_metric_choice base = choice;
	struct pt_sample_rates rates = {0};
	struct pt_tree tree = {.by_thread = threads,
	    .inverted = inverted,
	    .rates = bases.count > 0 ? &rates : NULL};
	const struct pt_flame_opts opts = {title, of_capture, per_run,
	    {&choice, bases.count > 0 ? &base : NULL}};

	tool_group_by(run, &(struct pt_by){0});
	if (of_capture && bases.count > 0)
		tool_misuse(run, "--of-capture does not go with --base");
	if (per_run && bases.count == 0)
		tool_misuse(run, "--per-run needs --base");
	tool_paths(run, run->operands.at, run->operands.count);
	if (tool_output(run, NULL)->terminal)
		tool_misuse(
		    run, "cannot show SVG on a terminal; add -o FILE.svg");
	if (bases.count > 0)
		read_side(run, &tree, PT_BASE, &base);
	read_side(run, &tree, PT_NEW, &choice);
	if (bases.count > 0)
		tool_check(run,
		    pt_tree_match_sides(
			&tree, &base, &choice, per_run, &run->e));
	tool_check(run, pt_tree_finish(&tree, &run->e));
	tool_check(run, pt_flame_write(run->report.out, &tree, &opts, &run->e));
	pt_tree_free(&tree);
	pt_sample_rates_free(&rates);
	pt_metric_choice_free(&choice);
	pt_metric_choice_free(&base);
	return tool_finish(run, true);
}
