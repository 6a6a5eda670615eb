#include "common/tool.h"
#include "render/top.h"

#define TEXT_ROWS 20

static struct pt_top_opts opts;
static uint64_t rows = TOOL_DEFAULT_ROWS;
static const char *keys = "function";

static const struct flag flags[] = {
    {'n', "rows", "N", take_count, &rows,
	"rows in each table; 0 is all (20 in text)"},
    {'s', "sort", "self|total|calls|name", take_choice, &opts.sort,
	"the order of the rows (self)"},
    {0, "by", "KEY,...", take_text, &keys,
	"group rows by these keys (function)"},
    {0, "of-capture", NULL, take_switch, &opts.of_capture,
	"percentages of the capture before any filter"},
    {0},
};

static const struct tool tool = {
    .name = "pt-top",
    .usage = "[options] [FILE...]\n",
    .about =
	"Show what is hot: self and total for each function. The keys of --by are\n"
	"function, line, address, file, module, thread, source and label:KEY.\n",
    .examples = "  pt-top game.prof\n"
		"  pt-top --by thread,function -n 5 game.prof\n"
		"  pt-top -f Render -s total --format tsv game.prof\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_METRIC | TOOL_REPORTS | TOOL_FILTERS,
};

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_metric_choice choice = {
	    .wanted = run->metric, .diag = run->diag};
	struct pt_by by;
	struct pt_flat flat = {.by = &by};
	struct pt_stack_totals_opts totals_opts;
	struct pt_sink *totals;

	if (pt_by_parse(&by, keys, &run->e) == -1)
		tool_misuse(run, "--by: %s", run->e.text);
	tool_group_by(run, &by);
	opts.limit = tool_rows(run, rows, TEXT_ROWS);
	opts.tables = rows == TOOL_DEFAULT_ROWS ? opts.limit : 0;
	tool_output(run, NULL);
	totals_opts = pt_flat_totals_opts(&flat, &choice);
	totals = pt_stack_totals_new(&totals_opts, &run->e);
	tool_read(run, totals);
	tool_check(
	    run, pt_top_write(&run->report, &flat, &choice, &opts, &run->e));
	pt_sink_free(totals);
	pt_flat_free(&flat);
	pt_metric_choice_free(&choice);
	return tool_finish(run, true);
}
