#include <stdlib.h>

#include "common/message.h"
#include "common/pattern.h"
#include "common/tool.h"
#include "render/listing.h"

#define TEXT_FUNCTIONS 5

static struct pt_listing listing;
static struct pt_listing_opts opts = {.context = 2};
static uint64_t functions = TOOL_DEFAULT_ROWS;
static struct words source_dirs, bases;

static const struct flag flags[] = {
    {'n', "rows", "N", take_count, &functions,
	"functions to list; 0 is all (5 in text)"},
    {'C', "context", "N", take_count, &opts.context,
	"lines to show around each hot one (2)"},
    {0, "source-dir", "DIR", take_word, &source_dirs,
	"look for sources here; may be repeated"},
    {0, "base", "FILE", take_word, &bases,
	"show each line's change from this capture"},
    {0},
};

static const struct tool tool = {
    .name = "pt-list",
    .usage = "[options] [FILE...]\n",
    .about =
	"Show the source of the hottest functions, or of those that -f matches, with\n"
	"the weight of each line in the margin.\n",
    .examples = "  pt-list cpu.pb.gz\n"
		"  pt-list -f score --source-dir ~/src/server cpu.pb.gz\n"
		"  pt-list --base before.pb.gz after.pb.gz\n",
    .flags = flags,
    .shared = TOOL_READS | TOOL_METRIC | TOOL_REPORTS | TOOL_FILTERS,
};

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	struct pt_metric_choice choice = {
	    .wanted = run->metric, .diag = run->diag};
	struct pt_source_files sources = {
	    .dirs = source_dirs.at, .ndirs = source_dirs.count};
	struct pt_stack_totals_opts totals_opts;
	struct pt_pattern **patterns =
	    tool_function_patterns(run, &listing.npatterns);
	struct pt_sink *totals;

	run->source.decode.ignores_addresses = true;
	if (pt_source_files_check(&sources, &run->e) == -1)
		tool_misuse(run, "--source-dir %s", run->e.text);
	listing.patterns = patterns;
	listing.has_base = bases.count > 0;
	opts.sources = &sources;
	opts.diag = run->diag;
	tool_output(run, NULL);
	opts.limit = tool_rows(
	    run, functions, listing.npatterns > 0 ? 0 : TEXT_FUNCTIONS);
	totals_opts = pt_listing_totals_opts(&listing, &choice);
	totals = pt_stack_totals_new(&totals_opts, &run->e);
	listing.side = PT_BASE;
	if (listing.has_base)
		tool_feed(run, totals, bases.at, bases.count);
	listing.side = PT_NEW;
	tool_read(run, totals);
	tool_check(run, pt_listing_end(&listing, &run->e));
	tool_check(run,
	    pt_listing_write(&run->report, &listing, &choice, &opts, &run->e));
	if (listing.nblocks == 0 && tool_filter_matched(run))
		message("found no lines to list");
	pt_sink_free(totals);
	for (size_t i = 0; i < listing.npatterns; i++)
		pt_pattern_free(patterns[i]);
	free(patterns);
	pt_source_files_free(&sources);
	pt_listing_free(&listing);
	pt_metric_choice_free(&choice);
	return tool_finish(run, listing.nblocks > 0);
}
