#include "common/ending.h"
#include "common/tool.h"
#include "format/stream/stream.h"
#include "transform/filter.h"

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
    .shared = TOOL_READS | TOOL_PATTERNS | TOOL_IS_FILTER | TOOL_STREAMS,
    .check = ending_check_stream,
};

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_sink *writer =
	    pt_stream_writer_new(tool_output(run, NULL), &run->e);

	run->filter_opts.records_loop = true;
	/* Even with no options, the exit status says whether anything is left.
	 */
	if (writer == NULL ||
	    (run->filter = pt_filter_new(&run->filter_opts, writer, &run->e)) ==
		NULL)
		tool_fail(run);
	tool_read(run, writer);
	pt_sink_free(writer);
	return tool_finish(run, true);
}
