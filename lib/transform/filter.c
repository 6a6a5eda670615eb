#include "transform/filter.h"

#include <stdlib.h>

#include "model/frame_mark.h"
#include "transform/clip.h"
#include "transform/context.h"
#include "transform/during.h"
#include "transform/keep_loop.h"
#include "transform/matched.h"
#include "transform/name_from.h"
#include "transform/rename.h"
#include "transform/rename_metric.h"
#include "transform/rules.h"
#include "transform/slow.h"
#include "transform/stage.h"
#include "transform/whole_labels.h"

/* Room for one for each option with patterns, and for all the others. */
#define MAX_STAGES (PT_FILTER_OPTIONS + 20)

/* The last stage, which counts what is left. */
struct outlet {
	struct pt_stage stage;
	bool has_samples, has_events;
	bool section_has_samples;
	const struct pt_sink *whole_labels; /* that stage */
};

struct filter {
	struct pt_stage stage; /* its next is the first of the stages */
	const struct pt_filter_opts *opts;
	struct pt_match matches[PT_FILTER_OPTIONS];
	struct pt_namer namer;
	struct pt_label_keys name_keys;
	struct pt_metric_renames metric_renames;
	struct pt_frame_window frame;
	struct pt_kept_loop loop;
	struct pt_windows window, during;
	struct pt_sink *stages[MAX_STAGES];
	size_t nstages;
	struct outlet *outlet;
	int64_t longest;           /* of the sections' durations */
	struct pt_buf description; /* for the attr "filter" */
	bool warned;
	const char *described; /* the section's attr, as this filter set it */
};

static int
outlet_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct outlet *o = (struct outlet *)sink;

	o->has_samples = o->section_has_samples = true;
	return pt_sink_samples(o->stage.next, s, samples, count, e);
}

static int
outlet_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	((struct outlet *)sink)->has_events |=
	    event->kind != PT_EXTRA && !pt_event_is_frame_mark(event, NULL);
	return pt_stage_event(sink, s, event, e);
}

/* A capture that has lost all its samples keeps its labels in an attr. */
static int
outlet_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct outlet *o = (struct outlet *)sink;

	if (!o->section_has_samples && pt_whole_labels(o->whole_labels).len > 0)
		pt_section_set(
		    s, PT_ATTR_LABELS, pt_whole_labels(o->whole_labels));
	o->section_has_samples = false;
	return pt_stage_check(s, e) == -1 ? -1 : pt_stage_end(sink, s, e);
}

/* Put a new stage, whose next is the first so far, before the others. */
static int
prepend(struct filter *f, struct pt_sink *stage)
{
	if (stage == NULL)
		return -1;
	f->stage.next = f->stages[f->nstages++] = stage;
	return 0;
}

static int
prepend_outlet(struct filter *f, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = pt_stage_begin,
	    .samples = outlet_samples,
	    .event = outlet_event,
	    .end = outlet_end,
	    .finish = pt_stage_finish,
	    .free = pt_stage_free};

	f->outlet = pt_stage_new(&ops, sizeof(*f->outlet), f->stage.next, e);
	return prepend(f, (struct pt_sink *)f->outlet);
}

/* Those of the rules that have something to do, in their order. */
static int
prepend_rules(struct filter *f, const struct pt_rule *rules, size_t count,
    struct pt_error *e)
{
	while (count-- > 0) {
		const struct pt_rule *rule = &rules[count];

		if (rule->step == NULL ||
		    (rule->match != NULL && rule->match->count == 0))
			continue;
		if (prepend(f, pt_rewrite_stage(*rule, f->stage.next, e)) == -1)
			return -1;
	}
	return 0;
}

static int
prepend_rewrites(struct filter *f, struct pt_error *e)
{
	const struct pt_filter_opts *o = f->opts;
	struct pt_match *m = f->matches;
	const struct pt_rule rules[] = {
	    {pt_rule_hide, .match = &m[PT_FILTER_HIDE]},
	    {pt_rule_hide, .match = &m[PT_FILTER_HIDE_MODULE]},
	    {pt_rule_only, .match = &m[PT_FILTER_ONLY_MODULE]},
	    {pt_rule_prune, .match = &m[PT_FILTER_PRUNE]},
	    {.step = o->collapse_recursion ? pt_rule_collapse : NULL},
	    {o->max_depth > 0 ? pt_rule_truncate : NULL, .depth = o->max_depth},
	    {o->renames.count > 0 || o->simplify ? pt_rule_rename : NULL,
		.namer = &f->namer},
	};

	return prepend_rules(f, rules, PT_COUNT(rules), e);
}

static int
prepend_metric_renames(struct filter *f, struct pt_error *e)
{
	if (f->opts->metric_renames.count == 0)
		return 0;
	if (pt_metric_renames_init(
		&f->metric_renames, &f->opts->metric_renames, e) == -1)
		return -1;
	return prepend(
	    f, pt_rename_metric_stage(&f->metric_renames, f->stage.next, e));
}

static int
prepend_name_from(struct filter *f, struct pt_error *e)
{
	const struct pt_texts *keys = &f->opts->name_keys;

	if (keys->count == 0)
		return 0;
	for (size_t i = 0; i < keys->count; i++)
		if (pt_label_keys_add(&f->name_keys, keys->at[i], e) == -1)
			return -1;
	return prepend(f, pt_name_from_stage(&f->name_keys, f->stage.next, e));
}

static int
prepend_slow(struct filter *f, struct pt_error *e)
{
	const int64_t limit = f->opts->slower_than;

	if (limit == PT_NO_TIME)
		return 0;
	return prepend(f, pt_slow_stage(limit, f->stage.next, e));
}

static int
prepend_stack_selection(struct filter *f, struct pt_error *e)
{
	struct pt_match *m = f->matches;
	const struct pt_rule rules[] = {
	    {pt_rule_exclude, .match = &m[PT_FILTER_EXCLUDE]},
	    {pt_rule_require, .match = &m[PT_FILTER_MODULE]},
	    {pt_rule_require, .match = &m[PT_FILTER_FILE]},
	    {pt_rule_exclude, .match = &m[PT_FILTER_EXCLUDE_MODULE]},
	    {f->opts->keep_callers ? pt_rule_require : pt_rule_subtree,
		.match = &m[PT_FILTER_FUNCTION]},
	};

	if (m[PT_FILTER_FUNCTION].count > 0 &&
	    prepend(f,
		pt_matched_stage(&m[PT_FILTER_FUNCTION], f->stage.next, e)) ==
		-1)
		return -1;
	return prepend_rules(f, rules, PT_COUNT(rules), e);
}

/* Whether one of the options from first to last has a pattern. */
static bool
has_patterns(const struct filter *f, enum pt_filter_option first,
    enum pt_filter_option last)
{
	for (size_t i = first; i <= last; i++)
		if (f->matches[i].count > 0)
			return true;
	return false;
}

static int
prepend_context(struct filter *f, struct pt_error *e)
{
	struct pt_match *m = f->matches;
	const struct pt_choice threads = {
	    &m[PT_FILTER_THREAD], &m[PT_FILTER_EXCLUDE_THREAD]};
	const struct pt_choice labels = {
	    &m[PT_FILTER_LABEL], &m[PT_FILTER_EXCLUDE_LABEL]};

	if (!has_patterns(f, PT_FILTER_THREAD, PT_FILTER_EXCLUDE_LABEL))
		return 0;
	return prepend(f, pt_context_stage(threads, labels, f->stage.next, e));
}

static int
prepend_during(struct filter *f, struct pt_error *e)
{
	struct pt_match *match = &f->matches[PT_FILTER_DURING];

	if (match->count == 0)
		return 0;
	if (prepend(f, pt_clip_stage(&f->during, f->stage.next, e)) == -1)
		return -1;
	return prepend(f, pt_during_stage(match, &f->during, f->stage.next, e));
}

static int
prepend_window(struct filter *f, struct pt_error *e)
{
	const struct pt_filter_opts *o = f->opts;
	const struct pt_window window = {
	    o->since, o->until == PT_NO_TIME ? INT64_MAX : o->until};

	if (o->since == PT_NO_TIME && o->until == PT_NO_TIME)
		return 0;
	if (pt_windows_add(&f->window, window, e) == -1 ||
	    pt_windows_settle(&f->window, e) == -1)
		return -1;
	return prepend(f, pt_clip_stage(&f->window, f->stage.next, e));
}

static int
prepend_frame(struct filter *f, struct pt_error *e)
{
	const struct pt_loop_opts loop = {
	    .frame = f->opts->frame, .pattern_flags = f->opts->pattern_flags};

	if ((f->frame.number = f->opts->frame_no) == PT_NO_FRAME)
		return 0;
	if ((f->frame.finder = pt_loop_finder_new(&loop, e)) == NULL ||
	    prepend(f, pt_clip_stage(&f->frame.windows, f->stage.next, e)) ==
		-1)
		return -1;
	return prepend(f, pt_frame_window_stage(&f->frame, f->stage.next, e));
}

static int
prepend_loop_record(struct filter *f, struct pt_error *e)
{
	const struct pt_loop_opts main_loop = {0};

	if (!f->opts->records_loop || pt_filter_opts_empty(f->opts))
		return 0;
	f->loop.description = &f->description;
	if ((f->loop.finder = pt_loop_finder_new(&main_loop, e)) == NULL)
		return -1;
	return prepend(f, pt_record_loop_stage(&f->loop, f->stage.next, e));
}

static int
prepend_loop_search(struct filter *f, struct pt_error *e)
{
	if (f->loop.finder == NULL)
		return 0;
	return prepend(f, pt_find_loop_stage(&f->loop, f->stage.next, e));
}

/* This stage is first, so that it sees the samples that the others drop. */
static int
prepend_whole_labels(struct filter *f, struct pt_error *e)
{
	const struct pt_choice labels = {
	    &f->matches[PT_FILTER_LABEL], &f->matches[PT_FILTER_EXCLUDE_LABEL]};

	if (prepend(f, pt_whole_labels_stage(labels, f->stage.next, e)) == -1)
		return -1;
	f->outlet->whole_labels = f->stage.next;
	return 0;
}

static int
compile_patterns(struct filter *f, struct pt_error *e)
{
	static const enum pt_subject subjects[PT_FILTER_OPTIONS] = {
	    [PT_FILTER_DURING] = PT_OF_SPAN,
	    [PT_FILTER_THREAD] = PT_OF_THREAD,
	    [PT_FILTER_EXCLUDE_THREAD] = PT_OF_THREAD,
	    [PT_FILTER_LABEL] = PT_OF_ALL_KEYS,
	    [PT_FILTER_EXCLUDE_LABEL] = PT_OF_ANY_KEY,
	    [PT_FILTER_EXCLUDE] = PT_OF_FUNCTION,
	    [PT_FILTER_MODULE] = PT_OF_MODULE,
	    [PT_FILTER_FILE] = PT_OF_FILE,
	    [PT_FILTER_EXCLUDE_MODULE] = PT_OF_MODULE,
	    [PT_FILTER_FUNCTION] = PT_OF_FUNCTION,
	    [PT_FILTER_HIDE] = PT_OF_FUNCTION,
	    [PT_FILTER_HIDE_MODULE] = PT_OF_MODULE,
	    [PT_FILTER_ONLY_MODULE] = PT_OF_MODULE,
	    [PT_FILTER_PRUNE] = PT_OF_FUNCTION,
	};

	for (size_t i = 0; i < PT_FILTER_OPTIONS; i++)
		if (pt_match_init(&f->matches[i], subjects[i],
			&f->opts->patterns[i], f->opts->pattern_flags, e) == -1)
			return -1;
	return pt_namer_init(&f->namer, &f->opts->renames, f->opts->simplify,
	    f->opts->pattern_flags, e);
}

/* A stage is made after the one that it feeds, so this goes last to first. */
static int
build(struct filter *f, struct pt_error *e)
{
	if (compile_patterns(f, e) == -1 || prepend_outlet(f, e) == -1 ||
	    prepend_loop_record(f, e) == -1 ||
	    prepend_metric_renames(f, e) == -1 ||
	    prepend_rewrites(f, e) == -1 || prepend_name_from(f, e) == -1 ||
	    prepend_slow(f, e) == -1 || prepend_stack_selection(f, e) == -1 ||
	    prepend_context(f, e) == -1 || prepend_during(f, e) == -1 ||
	    prepend_window(f, e) == -1 || prepend_frame(f, e) == -1 ||
	    prepend_loop_search(f, e) == -1)
		return -1;
	pt_filter_opts_spell(f->opts, &f->description);
	return f->description.failed ? pt_nomem(e) : prepend_whole_labels(f, e);
}

/* Add to the attr "filter", unless it is still as this filter left it. */
static int
describe(struct filter *f, struct pt_section *s, struct pt_error *e)
{
	struct pt_str earlier = pt_section_get(s, PT_ATTR_FILTER);
	struct pt_buf text = {0};

	if (f->description.len == 0 ||
	    (earlier.p != NULL && earlier.p == f->described))
		return 0;
	if (earlier.len > 0) {
		pt_buf_add(&text, earlier);
		pt_buf_add(&text, PT_STR(" | "));
	}
	pt_buf_add(&text, pt_buf_str(&f->description));
	pt_section_set(s, PT_ATTR_FILTER, pt_string(s, pt_add_buf(s, &text)));
	pt_buf_free(&text);
	f->described = pt_section_get(s, PT_ATTR_FILTER).p;
	return pt_stage_check(s, e);
}

static int
filter_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct filter *f = (struct filter *)sink;

	f->described = NULL;
	return describe(f, s, e) == -1 ? -1 : pt_stage_begin(sink, s, e);
}

static int
filter_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct filter *f = (struct filter *)sink;

	if (pt_section_get(s, PT_ATTR_ESTIMATED).p != NULL &&
	    (has_patterns(f, PT_FILTER_EXCLUDE, PT_FILTER_PRUNE) ||
		f->opts->max_depth > 0))
		pt_section_set_int(s, PT_ATTR_BY_CALLERS, 1);
	/* A stream's END may have replaced the attr. */
	if (describe(f, s, e) == -1 || pt_stage_end(sink, s, e) == -1)
		return -1;
	for (size_t i = 0; i < PT_FILTER_OPTIONS; i++)
		if (pt_match_end(&f->matches[i], s, e) == -1)
			return -1;
	pt_namer_end(&f->namer);
	f->longest =
	    PT_MAX(f->longest, pt_section_get_int(s, PT_ATTR_DURATION, 0));
	return 0;
}

void
pt_filter_warn(struct pt_sink *sink)
{
	struct filter *f = (struct filter *)sink;
	bool warned = false;

	if (f->warned)
		return;
	f->warned = true;
	/* Without its frame, the other options had nothing to match. */
	if (pt_frame_window_warn(&f->frame, f->opts->diag))
		return;
	pt_metric_renames_warn(&f->metric_renames, f->opts->diag);
	if (pt_filter_left_any(sink))
		pt_label_keys_warn(&f->name_keys, "span", f->opts->diag);
	for (size_t i = 0; i < PT_FILTER_OPTIONS; i++)
		warned |= pt_match_warn(&f->matches[i], f->opts->diag);
	if (pt_filter_left_any(sink))
		pt_namer_warn(&f->namer, f->opts->diag);
	else if (f->longest > 0 && f->opts->since >= f->longest)
		pt_warn(f->opts->diag,
		    "nothing is left: --since is past the capture's end at %s",
		    pt_human_time(f->longest).text);
	else if (!warned)
		pt_warn(f->opts->diag, "nothing is left");
}

static int
filter_finish(struct pt_sink *sink, struct pt_error *e)
{
	pt_filter_warn(sink);
	return pt_stage_finish(sink, e);
}

static void
filter_free(struct pt_sink *sink)
{
	struct filter *f = (struct filter *)sink;

	for (size_t i = 0; i < f->nstages; i++)
		pt_sink_free(f->stages[i]);
	for (size_t i = 0; i < PT_FILTER_OPTIONS; i++)
		pt_match_free(&f->matches[i]);
	pt_namer_free(&f->namer);
	pt_label_keys_free(&f->name_keys);
	free(f->metric_renames.at);
	pt_loop_finder_free(f->frame.finder);
	pt_loop_finder_free(f->loop.finder);
	pt_windows_free(&f->frame.windows);
	pt_windows_free(&f->window);
	pt_windows_free(&f->during);
	pt_buf_free(&f->description);
	free(f);
}

static const struct pt_sink_ops with_events = {.begin = filter_begin,
    .samples = pt_stage_samples,
    .event = pt_stage_event,
    .end = filter_end,
    .finish = filter_finish,
    .free = filter_free};
static const struct pt_sink_ops without_events = {.begin = filter_begin,
    .samples = pt_stage_samples,
    .end = filter_end,
    .finish = filter_finish,
    .free = filter_free};

struct pt_sink *
pt_filter_new(
    const struct pt_filter_opts *opts, struct pt_sink *next, struct pt_error *e)
{
	struct filter *f = pt_stage_new(&with_events, sizeof(*f), next, e);

	if (f == NULL)
		return NULL;
	f->opts = opts;
	if (build(f, e) == -1) {
		filter_free(&f->stage.sink);
		return NULL;
	}
	pt_filter_redirect(&f->stage.sink, next);
	return &f->stage.sink;
}

static bool
uses_times(const struct filter *f)
{
	const struct pt_filter_opts *o = f->opts;

	return o->since != PT_NO_TIME || o->until != PT_NO_TIME ||
	    o->slower_than != PT_NO_TIME || o->frame_no != PT_NO_FRAME ||
	    f->matches[PT_FILTER_DURING].count > 0 || o->name_keys.count > 0 ||
	    f->loop.finder != NULL;
}

void
pt_filter_redirect(struct pt_sink *sink, struct pt_sink *next)
{
	struct filter *f = (struct filter *)sink;

	f->outlet->stage.next = next;
	sink->ignores_labels = next->ignores_labels &&
	    f->opts->name_keys.count == 0 &&
	    !has_patterns(f, PT_FILTER_LABEL, PT_FILTER_EXCLUDE_LABEL);
	sink->ignores_times = next->ignores_times && !uses_times(f);
	/* The main loop may be made of frame marks or bookmarks. */
	sink->ops = next->ops->event != NULL || f->frame.number != PT_NO_FRAME ?
	    &with_events :
	    &without_events;
}

struct pt_sink *
pt_filter_fork(
    const struct pt_sink *sink, struct pt_sink *next, struct pt_error *e)
{
	return pt_filter_new(((const struct filter *)sink)->opts, next, e);
}

void
pt_filter_join(struct pt_sink *sink, struct pt_sink *fork)
{
	struct filter *f = (struct filter *)sink;
	const struct filter *other = (const struct filter *)fork;

	for (size_t i = 0; i < PT_FILTER_OPTIONS; i++)
		pt_match_join(&f->matches[i], &other->matches[i]);
	pt_namer_join(&f->namer, &other->namer);
	pt_label_keys_join(&f->name_keys, &other->name_keys);
	for (size_t i = 0; i < f->metric_renames.count; i++)
		f->metric_renames.at[i].used |=
		    other->metric_renames.at[i].used;
	f->frame.found |= other->frame.found;
	f->frame.most_frames =
	    PT_MAX(f->frame.most_frames, other->frame.most_frames);
	f->outlet->has_samples |= other->outlet->has_samples;
	f->outlet->has_events |= other->outlet->has_events;
	f->longest = PT_MAX(f->longest, other->longest);
	filter_free(fork);
}

bool
pt_filter_all_matched(const struct pt_sink *sink)
{
	const struct filter *f = (const struct filter *)sink;

	for (size_t i = 0; i < PT_FILTER_OPTIONS; i++)
		if (!pt_match_all_matched(&f->matches[i]))
			return false;
	return pt_label_keys_all_found(&f->name_keys);
}

bool
pt_filter_left_any(const struct pt_sink *sink)
{
	const struct filter *f = (const struct filter *)sink;

	/* These options let every counter, wait and bookmark through. */
	if (has_patterns(f, PT_FILTER_LABEL, PT_FILTER_FUNCTION) ||
	    f->opts->slower_than != PT_NO_TIME)
		return f->outlet->has_samples;
	return f->outlet->has_samples || f->outlet->has_events;
}
