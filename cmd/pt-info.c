#include "common/tool.h"
#include "render/info.h"

static uint64_t rows = TOOL_DEFAULT_ROWS;

static const struct flag flags[] = {
    {'n', "rows", "N", take_count, &rows,
	"rows in each list; 0 is all (20 in text)"},
    {0},
};

static const struct tool tool = {
    .name = "pt-info",
    .usage = "[options] [FILE...]\n",
    .about =
	"Show what is in each capture: its format, duration, metrics, counts, threads,\n"
	"labels and modules.\n",
    .examples = "  pt-info game.prof\n"
		"  pt-info --format tsv night.tar.zst | grep -w duration\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_METRIC | TOOL_REPORTS | TOOL_FILTERS,
};

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_info_opts opts = {.metric = run->metric};
	struct pt_info_writer writer = {.report = &run->report};
	struct pt_sink *info;

	tool_output(run, NULL);
	writer.limit = tool_rows(run, rows, 20);
	tool_check(run, pt_info_writer_start(&writer, &opts, &run->e));
	info = pt_info_new(&opts, &run->e);
	tool_read(run, info);
	tool_check(run, pt_info_writer_end(&writer, &run->e));
	pt_sink_free(info);
	return tool_finish(run, true);
}
