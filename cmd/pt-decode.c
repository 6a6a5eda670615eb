#include "common/ending.h"
#include "common/tool.h"
#include "format/registry.h"
#include "format/stream/stream.h"

static bool list;

static const struct flag flags[] = {
    {0, "list-formats", NULL, take_switch, &list,
	"list the formats that pt reads and writes"},
    {0},
};

static const struct tool tool = {
    .name = "pt-decode",
    .usage = "[options] [FILE...]\n",
    .about = "Turn captures into the text stream that the other tools read.\n",
    .examples = "  pt-decode game.prof | pt-filter -f Render | pt-top\n"
		"  pt-decode --member '*/server-*' night.tar.zst | pt-top\n"
		"  pt-decode --set-label build=1042 game.prof -o game.pts\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_STREAMS,
    .check = ending_check_stream,
};

static void
list_formats(struct pt_output *out)
{
	for (const struct pt_format *const *f = pt_formats; *f != NULL; f++)
		pt_output_printf(out, "%-11s %-5s %-6s %s\n", (*f)->name,
		    (*f)->decode != NULL ? "read" : "-",
		    (*f)->encoder != NULL ? "write" : "-", (*f)->summary);
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_output *out = tool_output(run, NULL);
	struct pt_sink *writer;

	if (list) {
		list_formats(out);
	} else {
		writer = pt_stream_writer_new(out, &run->e);
		tool_read(run, writer);
		pt_sink_free(writer);
	}
	return tool_finish(run, true);
}
