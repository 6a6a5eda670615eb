#include "codec/encode.h"
#include "common/tool.h"
#include "format/registry.h"

static const char *to;

static const struct flag flags[] = {
    {0, "to", "FORMAT", take_text, &to, "write FORMAT (from -o's ending)"},
    {0},
};

static const struct tool tool = {
    .name = "pt-encode",
    .usage = "--to FORMAT [options] [FILE...]\n"
	     "-o FILE.ENDING [options] [FILE...]\n",
    .about =
	"Write captures in another format, and report what it cannot hold.\n"
	"pt-decode --list-formats lists the formats.\n",
    .examples = "  pt-encode game.prof -o game.pb.gz\n"
		"  pt-encode --to chrome game.prof >perfetto.json\n"
		"  perf script | pt-encode --to folded\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_METRIC | TOOL_FILTERS,
};

static const struct pt_format *
choose_format(struct run *run)
{
	const struct pt_format *format;

	if (to == NULL && run->output_path == NULL)
		tool_misuse(
		    run, "say what to write, with --to FORMAT or -o FILE");
	format = to != NULL ? pt_format_to_write(to, &run->e) :
			      pt_format_of_path(run->output_path);
	if (format == NULL && to == NULL)
		tool_misuse(run,
		    "the ending of %s names no format: add --to FORMAT",
		    run->output_path);
	if (format == NULL)
		tool_fail(run);
	return format;
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	const struct pt_format *format = choose_format(run);
	struct pt_encode_opts opts = {.diag = run->diag,
	    .metric = run->metric,
	    .damaged = &run->count.damaged};
	struct pt_sink *encoder;

	run->streams = strcmp(format->name, "pts") == 0;
	run->filter_opts.records_loop = run->streams;
	run->guard.format = format->name;
	opts.out = tool_output(run, NULL);
	encoder = pt_encode_new(format, &opts, &run->e);
	tool_read(run, encoder);
	pt_sink_free(encoder);
	return tool_finish(run, true);
}
