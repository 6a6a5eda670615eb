#include "common/pattern.h"
#include "common/tool.h"
#include "render/diff.h"

static struct pt_by by;
static struct pt_compare compare = {.by = &by, .side = PT_BASE};
static struct pt_gate gate = {
    .fail_above = -1, .alpha = 0.05, .min_share = 0.5};
static const char *keys = "function", *frame;
static uint64_t rows = TOOL_DEFAULT_ROWS;

static const struct flag flags[] = {
    {0, "vs", NULL, NULL, NULL, "the captures after this are the new runs"},
    {0, "by", "KEY,...", take_text, &keys,
	"what a row is, as in pt-top (function)"},
    {0, "total", NULL, take_switch, &compare.total, "compare total, not self"},
    {0, "per", "run|frame|second|share", take_choice, &compare.normalize.per,
	"divide each run's numbers by this (run)"},
    {0, "frame", "PAT", take_text, &frame,
	"--per frame, with these spans as the frames"},
    {'n', "rows", "N", take_count, &rows,
	"rows to show; 0 is all (20 for people)"},
    {0, "fail-above", "PCT", take_real, &gate.fail_above,
	"exit 1 if a row has grown by more than this"},
    {0, "alpha", "P", take_real, &gate.alpha,
	"how often an unchanged build may fail (0.05)"},
    {0, "min-share", "PCT", take_real, &gate.min_share,
	"test only rows above this share (0.5)"},
    {0},
};

static const struct tool tool = {
    .name = "pt-diff",
    .usage = "[options] BASE NEW\n"
	     "[options] BASE... --vs NEW...\n",
    .about =
	"Compare two builds, largest change first. Each capture is a run; with several\n"
	"runs a side, the gate tells a regression from noise.\n",
    .examples =
	"  pt-diff before.prof after.prof\n"
	"  pt-diff --per frame --format markdown before.prof after.prof\n"
	"  pt-diff --fail-above 5 base/* --vs new/*\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_METRIC | TOOL_MARKDOWN | TOOL_PATTERNS,
};

static void
check_flags(struct run *run)
{
	if (pt_by_parse(&by, keys, &run->e) == -1)
		tool_misuse(run, "--by: %s", run->e.text);
	if (gate.alpha <= 0 || gate.alpha >= 1)
		tool_misuse(run, "--alpha must be between 0 and 1");
	if (frame == NULL)
		return;
	if (compare.normalize.per > PT_OVER_FRAMES)
		tool_misuse(run, "--frame goes with --per frame");
	compare.normalize.per = PT_OVER_FRAMES;
	compare.normalize.frame = tool_pattern(run, frame);
}

static void
read_sides(struct run *run, struct pt_sink *totals)
{
	const char *const *words = run->operands.at;
	size_t count = run->operands.count, split = 1, dividers = 0;

	for (size_t i = 0; i < count; i++)
		if (words[i] == NULL && dividers++ == 0)
			split = i;
	if (dividers == 0 ? count != 2 :
			    dividers > 1 || split == 0 || split == count - 1)
		tool_misuse(run, "name BASE and NEW, or BASE... --vs NEW...");
	tool_feed(run, totals, words, split);
	compare.side = PT_NEW;
	tool_feed(
	    run, totals, words + split + dividers, count - split - dividers);
	tool_check(run, pt_sink_finish(totals, &run->e));
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_metric_choice choice = {
	    .wanted = run->metric, .diag = run->diag};
	struct pt_stack_totals_opts opts;
	struct pt_sink *totals;

	check_flags(run);
	tool_output(run, NULL);
	opts = pt_compare_totals_opts(&compare, &choice);
	totals = pt_stack_totals_new(&opts, &run->e);
	read_sides(run, totals);
	tool_check(run, pt_compare_end(&compare, &run->e));
	tool_check(run, pt_gate_judge(&gate, &compare, &run->e));
	tool_check(run,
	    pt_diff_write(&run->report, &compare, &gate,
		tool_rows(run, rows, 20), &run->e));
	pt_output_flush(run->report.out);
	pt_diff_warn(&compare, &gate, run->diag);
	pt_sink_free(totals);
	pt_compare_free(&compare);
	pt_metric_choice_free(&choice);
	return tool_finish(run, gate.failed == 0);
}
