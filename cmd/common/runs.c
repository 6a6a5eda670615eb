#include "runs.h"

#include "analysis/runs_read.h"
#include "render/runs_text.h"

/* A pull request must not keep the comment of an earlier build, or get none. */
static void
write_trouble_comment(struct run *run)
{
	struct pt_error ignored;

	for (size_t i = 0; i < run->operands.count; i++)
		if (run->operands.at[i] != NULL &&
		    pt_output_guard_matches(&run->guard, run->operands.at[i]))
			return;
	if (!run->guard.is_input &&
	    pt_trouble_comment_write(&run->report, run->e.text, &ignored) == 0)
		pt_output_commit(run->report.out, &ignored);
}

/* A bare number is in the metric's own unit, as in the machine formats. */
static bool
parse_amount(const char *text, enum pt_unit unit, pt_weight *amount)
{
	int64_t whole;

	if (pt_parse_weight(pt_cstr(text), amount))
		return *amount >= 0;
	if (unit == PT_UNIT_COUNT ||
	    !pt_parse_amount(pt_cstr(text), unit, &whole))
		return false;
	*amount = pt_weight_of(whole);
	return whole >= 0;
}

static void
check_options(struct run *run, struct runs_options *o)
{
	pt_weight amount;

	if (pt_by_parse(&o->by, o->keys, &run->e) == -1)
		tool_misuse(run, "--by: %s", run->e.text);
	if (o->policy.alpha <= 0 || o->policy.alpha >= 1)
		tool_misuse(run, "--alpha must be between 0 and 1");
	if (o->min_delta != NULL &&
	    !parse_amount(o->min_delta, PT_UNIT_TIME, &amount) &&
	    !parse_amount(o->min_delta, PT_UNIT_BYTES, &amount))
		tool_misuse(run,
		    "--min-delta: '%s' is not an amount such as 10, 2ms or 1MB",
		    o->min_delta);
	if (o->opts.frame != NULL && o->opts.group_by != PT_GROUP_BY_FRAME) {
		if (o->per != RUNS_NOT_GIVEN && o->per != PT_OVER_FRAMES)
			tool_misuse(run, "--frame goes with --per frame");
		o->per = PT_OVER_FRAMES;
	}
	if (o->stat != RUNS_NOT_GIVEN &&
	    (run->metric != NULL ||
		(o->per != RUNS_NOT_GIVEN && o->per != PT_OVER_RUNS)))
		tool_misuse(run,
		    "--stat compares the durations of single spans, so it does not go with -m, --per or --frame");
}

void
runs_choose_points(struct run *run, struct runs_options *o, const char *over)
{
	struct pt_runs_opts *opts = &o->opts;

	if (strcmp(over, "frame") == 0) {
		opts->group_by = PT_GROUP_BY_FRAME;
		if (o->stat != RUNS_NOT_GIVEN)
			tool_misuse(
			    run, "--stat does not go with --over frame");
	} else if (pt_str_starts(pt_cstr(over), "label:") &&
	    strlen(over) > strlen("label:")) {
		opts->group_by = PT_GROUP_BY_LABEL;
		opts->label = over + strlen("label:");
	} else if (strcmp(over, "file") != 0) {
		tool_misuse(
		    run, "--over: '%s' is not file, label:KEY or frame", over);
	}
}

struct runs_sides
runs_split_sides(struct run *run)
{
	const char *const *words = run->operands.at;
	size_t count = run->operands.count, split = 1, dividers = 0;

	for (size_t i = 0; i < count; i++)
		if (words[i] == NULL && dividers++ == 0)
			split = i;
	if (dividers == 0 ? count != 2 :
			    dividers > 1 || split == 0 || split == count - 1)
		tool_misuse(run, "name BASE and NEW, or BASE... --vs NEW...");
	return (struct runs_sides){
	    .at = {[PT_BASE] = words, [PT_NEW] = words + split + dividers},
	    .count = {[PT_BASE] = split, [PT_NEW] = count - split - dividers}};
}

struct pt_sink *
runs_start(struct run *run, struct runs_options *o, struct pt_runs *runs)
{
	const bool is_gate = o->policy.fail_above >= 0;
	struct pt_sink *sink;

	if (run->report.out == NULL)
		tool_output(run, NULL);
	if (is_gate && run->report.style == PT_MARKDOWN)
		run->on_failure = write_trouble_comment;
	check_options(run, o);
	run->source.strict_members |= is_gate;
	o->policy.per_given = o->per != RUNS_NOT_GIVEN;
	o->opts.by = &o->by;
	o->opts.per = o->policy.per_given ? (enum pt_per)o->per : PT_OVER_RUNS;
	o->opts.stat = o->stat == RUNS_NOT_GIVEN ? PT_STAT_NONE :
						   (enum pt_span_stat)o->stat;
	o->opts.keep_calls &= o->opts.stat == PT_STAT_NONE;
	o->opts.metric = run->metric;
	o->opts.pattern_flags = run->pattern_flags;
	o->opts.diag = run->diag;
	tool_check(run, pt_runs_init(runs, &o->opts, &run->e));
	if ((sink = pt_runs_sink(runs, &run->e)) == NULL)
		tool_fail(run);
	return sink;
}

void
runs_feed(struct run *run, struct pt_sink *sink, const char *const *operands,
    size_t count)
{
	tool_feed_unfiltered(run,
	    pt_runs_before_filter(sink, tool_filter(run, sink)), operands,
	    count);
}

void
runs_finish(struct run *run, struct runs_options *o, const struct pt_runs *runs,
    struct pt_sink *sink)
{
	const bool is_gate = o->policy.fail_above >= 0;
	enum pt_unit unit;

	tool_check(run, pt_sink_finish(sink, &run->e));
	pt_sink_free(sink);
	if (!tool_filter_matched(run) && is_gate)
		tool_check(run,
		    pt_fatal(&run->e,
			"a pattern of the filter matches nothing, or nothing is left, so the gate would not test what was meant"));
	if (is_gate && (run->count.damaged > 0 || runs->has_loss))
		tool_check(run,
		    pt_fatal(&run->e,
			"some input was damaged, and what was lost could hide a regression"));
	unit = runs->opts.per == PT_OVER_WHOLE ? PT_UNIT_COUNT :
						 pt_runs_unit(runs);
	if (o->min_delta != NULL &&
	    !parse_amount(o->min_delta, unit, &o->policy.min_delta))
		tool_misuse(run,
		    "--min-delta: the unit of '%s' is not that of %.*s, which is %s",
		    o->min_delta, PT_STR_ARG(pt_runs_metric(runs)),
		    pt_unit_name(unit));
}
