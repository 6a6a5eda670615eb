#include "codec/encode.h"
#include "common/ending.h"
#include "common/message.h"
#include "common/tool.h"
#include "format/registry.h"
#include "io/os.h"
#include "transform/merge.h"

/* Each thread holds a capture in memory, and more threads gain little. */
#define USUAL_JOBS_MAX 8
#define JOBS_MAX 1024

static struct pt_merge_opts opts;
static struct words lists;
static uint64_t jobs;
static const char *to;

static int
take_drop(const struct flag *f, const char *text, struct pt_error *e)
{
	struct pt_merge_opts *target = f->target;
	struct pt_str rest = pt_cstr(text), word;

	while (pt_str_split(&rest, ',', &word)) {
		if (pt_str_is(word, "threads"))
			target->drop_threads = true;
		else if (pt_str_is(word, "labels"))
			target->drop_labels = true;
		else
			return pt_fail(e, "'%.*s' is not threads or labels",
			    PT_STR_ARG(word));
	}
	return 0;
}

static const struct flag flags[] = {
    {0, "by", "address|line|function", take_choice, &opts.by,
	"what makes two stack frames the same (address)"},
    {0, "drop", "threads,labels", take_drop, &opts,
	"sum over threads, labels or both"},
    {0, "files-from", "FILE", take_word, &lists,
	"read the inputs that FILE lists, one per line"},
    {'j', "jobs", "N", take_count, &jobs,
	"read on N threads (one per processor, up to 8)"},
    {0, "to", "FORMAT", take_text, &to, "write FORMAT (from -o's ending)"},
    {0},
};

static const struct tool tool = {
    .name = "pt-merge",
    .usage = "[options] [FILE...]\n",
    .about =
	"Sum many captures into one, with each distinct stack once and no times.\n"
	"It is written as the stream, unless --to or the ending of -o names a format.\n",
    .examples =
	"  pt-merge fleet/ -o default.pgo\n"
	"  pt-merge --by function --drop threads run*.prof | pt-flame >all.svg\n"
	"  find . -name '*.pb.gz' | pt-merge --files-from - -o week.pts\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_METRIC | TOOL_STREAMS | TOOL_FILTERS,
};

static const struct pt_format *
choose_format(struct run *run)
{
	const struct pt_format *format = NULL;

	if (to == NULL && run->output_path != NULL)
		format = pt_format_of_path(run->output_path);
	if (to == NULL && format == NULL)
		ending_check_stream(run);
	if (format == NULL)
		format = pt_format_to_write(to != NULL ? to : "pts", &run->e);
	if (format == NULL)
		tool_fail(run);
	run->streams = strcmp(format->name, "pts") == 0;
	run->guard.format = format->name;
	return format;
}

static void
gather_paths(struct run *run)
{
	if (lists.count == 0 || run->operands.count > 0)
		tool_paths(run, run->operands.at, run->operands.count);
	for (size_t i = 0; i < lists.count; i++) {
		tool_check(run,
		    pt_output_guard_check(&run->guard, lists.at[i], &run->e));
		tool_check(
		    run, pt_paths_add_from(&run->paths, lists.at[i], &run->e));
	}
	if (run->paths.count == 0)
		tool_check(run,
		    pt_fail(&run->e, "--files-from %s: the list is empty",
			lists.at[0]));
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	const struct pt_format *format = choose_format(run);
	struct pt_encode_opts encode = {
	    .diag = run->diag, .metric = run->metric};
	struct pt_sink *encoder;
	struct pt_merge *merge;

	if (jobs == 0)
		jobs = PT_MIN(pt_os_processors(), USUAL_JOBS_MAX);
	opts.max_memory = run->source.decode.max_memory;
	encode.out = tool_output(run, NULL);
	if ((encoder = pt_encode_new(format, &encode, &run->e)) == NULL ||
	    (merge = pt_merge_new(&opts, &run->e)) == NULL)
		tool_fail(run);
	tool_filter(run, pt_merge_sink(merge));
	gather_paths(run);
	tool_check(run,
	    pt_merge_read(merge, &run->source, &run->paths, run->filter,
		(unsigned)PT_MIN(jobs, JOBS_MAX), &run->count, &run->e));
	message_end_progress();
	if (run->metric == NULL)
		pt_merge_warn_defaults(merge, run->diag);
	tool_check(run, pt_merge_write(merge, encoder, &run->e));
	pt_merge_free(merge);
	pt_sink_free(encoder);
	return tool_finish(run, true);
}
