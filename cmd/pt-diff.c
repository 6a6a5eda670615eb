#include "common/runs.h"
#include "render/diff.h"

static struct runs_options options = RUNS_DEFAULTS;
static uint64_t rows = TOOL_DEFAULT_ROWS;

static const struct flag flags[] = {
    {0, "vs", NULL, NULL, NULL, "the captures after this are the new runs"},
    {'n', "rows", "N", take_count, &rows,
	"rows to show; 0 is all (20 in text)"},
    {0, "fail-above", "PCT", take_real, &options.policy.fail_above,
	"exit 1 if a row grew by more than PCT%"},
    RUNS_FLAGS(options),
    {0},
};

static const struct tool tool = {
    .name = "pt-diff",
    .usage = "[options] BASE NEW\n"
	     "[options] BASE... --vs NEW...\n",
    .about =
	"Compare two builds, largest change first. Each capture is a run. Given several\n"
	"runs of each build, --fail-above fails on a regression but not on noise.\n",
    .examples =
	"  pt-diff --per frame before.prof after.prof\n"
	"  pt-diff --stat p99 -f Request before.json after.json\n"
	"  pt-diff --fail-above 5 --expect-runs 10 base/ new/ -o comment.md\n",
    .flags = flags,
    .shared =
	TOOL_READS | TOOL_METRIC | TOOL_REPORTS | TOOL_PATTERNS | TOOL_FILTERS,
};

static void
read_sides(struct run *run, struct pt_runs *runs, struct pt_sink *sink)
{
	const struct runs_sides sides = runs_split_sides(run);

	for (enum pt_side side = PT_SIDES; side-- > 0;) {
		runs->group = side;
		runs_feed(run, sink, sides.at[side], sides.count[side]);
	}
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_runs runs;
	struct pt_compare compare = {.runs = &runs};
	struct pt_gate gate = {.compare = &compare};
	struct pt_sink *sink;

	options.opts.keep_calls = true;
	sink = runs_start(run, &options, &runs);
	tool_group_by(run, &options.by);
	read_sides(run, &runs, sink);
	runs_finish(run, &options, &runs, sink);
	compare.per = runs.opts.per;
	gate.policy = options.policy;
	tool_check(run, pt_compare_sides(&compare, &run->e));
	tool_check(run, pt_gate_judge(&gate, &run->e));
	run->on_failure = NULL;
	tool_check(run,
	    pt_diff_write(
		&run->report, &gate, tool_rows(run, rows, 20), &run->e));
	pt_output_flush(run->report.out);
	pt_diff_warn(&gate, run->diag);
	pt_gate_free(&gate);
	pt_compare_free(&compare);
	pt_runs_free(&runs);
	return tool_finish(run, pt_gate_failures(&gate) == 0);
}
