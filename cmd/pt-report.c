#include <stdlib.h>

#include "analysis/runs_read.h"
#include "common/page_words.h"
#include "common/pattern.h"
#include "common/version.h"
#include "render/diff.h"
#include "render/html/document.h"
#include "render/trend.h"

/* Without --fail-above, the page's gate has this threshold, in percent. */
#define USUAL_THRESHOLD 5

static struct runs_options options = RUNS_DEFAULTS;
static struct pt_digest_opts digest_opts = {.budget = PT_NO_TIME};
static const char *title, *over;
static struct words source_dirs;

static const struct flag flags[] = {
    {0, "title", "TEXT", take_text, &title, "the heading (the inputs' names)"},
    {0, "budget", "TIME", take_budget, &digest_opts.budget,
	"the time that a frame may take; or 60fps"},
    {0, "source-dir", "DIR", take_word, &source_dirs,
	"include hot source lines from here; may repeat"},
    {0, "vs", NULL, NULL, NULL, "the captures after this are the new runs"},
    {0, "over", "file|label:KEY|frame", take_text, &over,
	"add the trends over these points"},
    {0, "fail-above", "PCT", take_real, &options.policy.fail_above,
	"the gate's threshold (5); exit 1 if it fails"},
    RUNS_FLAGS(options),
    {0},
};

static const struct tool tool = {
    .name = "pt-report",
    .usage = "[options] [FILE...] -o FILE.html\n"
	     "[options] BASE... --vs NEW... -o FILE.html\n",
    .about =
	"Write one HTML file to pass on: the findings in plain sentences, the functions,\n"
	"the flame graph, and the frame times with the worst frames explained.\n",
    .examples = "  pt-report --budget 60fps game.prof -o report.html\n"
		"  pt-report base/ --vs new/ -o change.html\n"
		"  pt-report --over label:night nights/ -o nights.html\n",
    .flags = flags,
    .shared =
	TOOL_READS | TOOL_METRIC | TOOL_HTML | TOOL_PATTERNS | TOOL_FILTERS,
};

/* A table of runs, for the comparison or the trends. Unused without a sink. */
struct table {
	struct runs_options options;
	struct pt_runs runs;
	struct pt_sink *sink;
};

static struct table compared, trended;

/* With two operands and no --vs, a report is of their sum. */
static struct runs_sides
split_operands(struct run *run)
{
	for (size_t i = 0; i < run->operands.count; i++)
		if (run->operands.at[i] == NULL)
			return runs_split_sides(run);
	return (struct runs_sides){.at = {[PT_NEW] = run->operands.at},
	    .count = {[PT_NEW] = run->operands.count}};
}

/* From --fail-above on, the flags are those of a comparison, but for --frame.
 */
static void
refuse_comparing_flags(struct run *run)
{
	bool compares = false;

	for (const struct flag *f = flags; f->name != NULL; f++) {
		compares |= f->target == &options.policy.fail_above;
		for (size_t i = 0; i < run->uses->count; i++)
			if (compares && run->uses->at[i].flag == f &&
			    f->target != &options.opts.frame)
				tool_misuse(
				    run, "--%s needs --vs or --over", f->name);
	}
}

static void
start_tables(struct run *run, bool has_base)
{
	compared.options = trended.options = options;
	if (has_base) {
		compared.options.opts.keep_calls = true;
		compared.sink =
		    runs_start(run, &compared.options, &compared.runs);
		/* The page has a verdict even without --fail-above. */
		run->source.strict_members = true;
		trended.options.policy.fail_above = -1;
	}
	if (over != NULL) {
		runs_choose_points(run, &trended.options, over);
		trended.sink = runs_start(run, &trended.options, &trended.runs);
	}
	if (!has_base && over == NULL)
		refuse_comparing_flags(run);
	run->source.decode.ignores_addresses =
	    strstr(options.keys, "address") == NULL;
	digest_opts.runs[0] = compared.sink;
	digest_opts.runs[1] = trended.sink;
}

/* With --over file, each operand is a point. */
static void
read_side(struct run *run, struct pt_digest *digest, enum pt_side side,
    const struct runs_sides *sides)
{
	const size_t count = sides->count[side];
	struct pt_sink *sink = tool_filter(run, &digest->sink);

	for (size_t i = 0; i < PT_COUNT(digest_opts.runs); i++)
		if (digest_opts.runs[i] != NULL)
			sink = pt_runs_before_filter(digest_opts.runs[i], sink);
	compared.runs.group = digest->side = side;
	if (over == NULL || strcmp(over, "file") != 0 || count == 0)
		tool_feed_unfiltered(run, sink, sides->at[side], count);
	else
		for (size_t i = 0; i < count; i++, trended.runs.group++)
			tool_feed_unfiltered(run, sink, sides->at[side] + i, 1);
}

/*
 * If the gate cannot be trusted, compare without it and return the reason,
 * which lasts until the next call.
 */
static const char *
judge(struct run *run, struct pt_gate *gate)
{
	static struct pt_error reason;

	gate->policy = compared.options.policy;
	if (!pt_gate_is_set(gate))
		gate->policy.fail_above = USUAL_THRESHOLD;
	if (run->count.damaged > 0)
		pt_fail(&reason, "some input was damaged");
	else if (!tool_filter_matched(run))
		pt_fail(&reason, "a filter matches nothing or leaves nothing");
	else if (pt_gate_judge(gate, &reason) == 0)
		return NULL;
	pt_warn(run->diag, "the gate could not decide: %s", reason.text);
	pt_gate_free(gate);
	*gate =
	    (struct pt_gate){.policy = gate->policy, .compare = gate->compare};
	gate->policy.fail_above = -1;
	tool_check(run, pt_gate_judge(gate, &run->e));
	return reason.text;
}

/* This takes --vs out of the operands, which then name the points. */
static void
find_trends(struct run *run, struct pt_trend *trend, struct words *names)
{
	size_t count = 0;

	runs_finish(run, &trended.options, &trended.runs, trended.sink);
	trend->policy = trended.options.policy;
	for (size_t i = 0; i < names->count; i++)
		if (names->at[i] != NULL)
			names->at[count++] = names->at[i];
	if (trended.runs.opts.group_by == PT_GROUP_BY_CALLER)
		trend->group_names = count > 0 ? names->at : NULL;
	tool_check(run, pt_trend_find(trend, &run->e));
	pt_trend_warn(trend, run->diag);
}

/* "game.prof", or "a.prof and 3 more". */
static void
name_side(struct pt_buf *to, const char *const *operands, size_t count)
{
	struct pt_str path = pt_cstr(operands[0]);

	while (path.len > 1 && pt_str_ends(path, "/"))
		path.len--;
	pt_buf_add(to,
	    pt_str_is(path, "-") ? PT_STR("standard input") :
				   pt_str_basename(path));
	if (count > 1)
		pt_buf_printf(to, " and %zu more", count - 1);
}

static const char *
make_title(struct pt_buf *text, const struct runs_sides *sides)
{
	if (title != NULL || sides->count[PT_NEW] == 0)
		return title != NULL ? title : "Profile";
	name_side(text, sides->at[PT_NEW], sides->count[PT_NEW]);
	if (sides->count[PT_BASE] > 0) {
		pt_buf_printf(text, ", against ");
		name_side(text, sides->at[PT_BASE], sides->count[PT_BASE]);
	}
	return pt_buf_cstr(text);
}

static struct pt_digest *
read_inputs(struct run *run, const struct runs_sides *sides)
{
	struct pt_digest *digest;

	digest_opts.metric = run->metric;
	digest_opts.loop = (struct pt_loop_opts){
	    .frame = options.opts.frame, .pattern_flags = run->pattern_flags};
	digest_opts.has_base = sides->count[PT_BASE] > 0;
	digest_opts.diag = run->diag;
	start_tables(run, digest_opts.has_base);
	if ((digest = pt_digest_new(&digest_opts, &run->e)) == NULL)
		tool_fail(run);
	if (digest_opts.has_base)
		read_side(run, digest, PT_BASE, sides);
	read_side(run, digest, PT_NEW, sides);
	tool_check(
	    run, pt_sink_finish(tool_filter(run, &digest->sink), &run->e));
	if (sides->count[PT_NEW] > 1)
		tool_paths(run, sides->at[PT_NEW], sides->count[PT_NEW]);
	return digest;
}

/* Returns the exit status that the gates call for. */
static int
write_report(struct run *run, struct pt_page_content page)
{
	struct pt_compare compare = {.runs = &compared.runs};
	struct pt_gate gate = {.compare = &compare};
	struct pt_trend trend = {.runs = &trended.runs};
	int status;

	if (compared.sink != NULL) {
		runs_finish(
		    run, &compared.options, &compared.runs, compared.sink);
		compare.per = compared.runs.opts.per;
		tool_check(run, pt_compare_sides(&compare, &run->e));
		page.undecided = judge(run, &gate);
		page.gate = &gate;
		pt_diff_warn(&gate, run->diag);
	}
	if (trended.sink != NULL) {
		find_trends(run, &trend, &run->operands);
		page.trend = &trend;
	}
	tool_check(run, pt_document_write(run->report.out, &page, &run->e));
	status = page.undecided != NULL ?
	    2 :
	    pt_gate_failures(&gate) + trend.failed > 0;
	pt_trend_free(&trend);
	pt_gate_free(&gate);
	pt_compare_free(&compare);
	return options.policy.fail_above >= 0 ? status : 0;
}

int
main(int argc, char *argv[])
{
	struct run *run = tool_start(&tool, argc, argv);
	const struct runs_sides sides = split_operands(run);
	struct pt_source_files sources = {.dirs = source_dirs.at,
	    .ndirs = source_dirs.count,
	    .confined = true};
	struct pt_listing listing = {0};
	struct pt_pattern **patterns =
	    tool_function_patterns(run, &listing.npatterns);
	struct pt_page_words words;
	struct pt_buf text = {0};
	struct pt_page_content page = {.title = make_title(&text, &sides),
	    .version = PT_VERSION,
	    .sources = &sources,
	    .words = &words,
	    .diag = run->diag};
	int status, finished;

	if (pt_source_files_check(&sources, &run->e) == -1)
		tool_misuse(run, "--source-dir %s", run->e.text);
	listing.patterns = patterns;
	digest_opts.listing = source_dirs.count > 0 ? &listing : NULL;
	page_words_spell(&words, run, flags, &sides);
	tool_paths(run, sides.at[PT_NEW], sides.count[PT_NEW]);
	if (tool_output(run, NULL)->terminal)
		tool_misuse(
		    run, "cannot show HTML on a terminal; add -o FILE.html");
	page.digest = read_inputs(run, &sides);
	page.damaged = run->count.damaged;
	status = write_report(run, page);
	finished = tool_finish(run, !page.digest->frames->input.unmatched);
	pt_sink_free(&page.digest->sink);
	for (size_t i = 0; i < listing.npatterns; i++)
		pt_pattern_free(patterns[i]);
	free(patterns);
	pt_listing_free(&listing);
	pt_source_files_free(&sources);
	page_words_free(&words);
	pt_buf_free(&text);
	pt_runs_free(&compared.runs);
	pt_runs_free(&trended.runs);
	return PT_MAX(status, finished);
}
