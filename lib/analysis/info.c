#include "analysis/info.h"

#include <stdlib.h>

#include "model/attrs.h"
#include "model/frame_mark.h"
#include "model/metric_choice.h"

struct info_sink {
	struct pt_sink sink;
	struct pt_info_opts opts;
	struct pt_metric_choice choice;
	struct pt_capture_info info;
};

static int64_t
find_duration(const struct pt_capture_info *in)
{
	int64_t duration =
	    pt_section_get_int(in->section, PT_ATTR_DURATION, -1);

	if (duration == -1 && in->stats.has_times &&
	    __builtin_sub_overflow(in->stats.last, in->stats.first, &duration))
		return -1;
	return duration;
}

static int
count_functions(struct pt_capture_info *in)
{
	struct pt_ids named = {0};
	int status = 0;

	for (uint32_t id = 1; id <= in->section->frames.count && status == 0;
	     id++) {
		const uint32_t name = pt_frame(in->section, id)->name;

		if (pt_ids_get(&in->stats.frames, id) == 0 ||
		    pt_ids_get(&named, name))
			continue;
		in->functions++;
		status = pt_ids_set(&named, name, 1);
	}
	pt_ids_free(&named);
	return status;
}

static int
compare_threads(const void *info, uint32_t a, uint32_t b)
{
	const struct pt_capture_info *in = info;
	const int order = PT_ORDER(in->records[b], in->records[a]);

	return order != 0 ? order : pt_thread_table_order(&in->threads, a, b);
}

static int
gather_threads(struct pt_capture_info *in, struct pt_error *e)
{
	const struct pt_section *s = in->section;

	if ((in->records = calloc(
		 (size_t)s->nthreads + 1, sizeof(*in->records))) == NULL)
		return -1;
	for (uint32_t id = 1; id <= s->nthreads; id++)
		if (in->stats.threads[id] > 0)
			in->records[pt_thread_table_add(&in->threads, s,
			    pt_thread_owner(s, id))] += in->stats.threads[id];
	if (in->threads.failed)
		return -1;
	in->thread_order =
	    pt_sorted_ids(in->threads.count, compare_threads, in, e);
	return in->thread_order == NULL ? -1 : 0;
}

static int
gather_labels(const struct pt_capture_info *in, struct pt_strings *items)
{
	struct pt_attr attr;
	uint32_t item;

	for (uint32_t id = 1; id <= in->section->labels.count; id++) {
		struct pt_str rest = pt_labels(in->section, id);

		while (
		    in->stats.labels.at[id] != 0 && pt_attr_next(&rest, &attr))
			if (pt_strings_add(items, attr.whole, &item) == -1)
				return -1;
	}
	return 0;
}

static int
gather_modules(const struct pt_capture_info *in, struct pt_strings *paths)
{
	const struct pt_section *s = in->section;
	uint32_t path;

	for (uint32_t id = 1; id <= s->frames.count; id++)
		if (pt_ids_get(&in->stats.frames, id) != 0 &&
		    pt_strings_add(paths,
			pt_string(
			    s, pt_module(s, pt_frame(s, id)->module)->path),
			&path) == -1)
			return -1;
	return 0;
}

static int
compare_texts(const void *left, const void *right)
{
	return pt_str_compare_natural(
	    *(const struct pt_str *)left, *(const struct pt_str *)right);
}

static void
sort_texts(struct pt_strings *set)
{
	if (set->count > 0)
		qsort(set->at + 1, set->count, sizeof(*set->at), compare_texts);
}

static void
clear(struct pt_capture_info *in)
{
	pt_capture_stats_free(&in->stats);
	pt_thread_table_free(&in->threads);
	free(in->records);
	free(in->thread_order);
	pt_strings_free(&in->labels);
	pt_strings_free(&in->modules);
	pt_strings_free(&in->bookmark_texts);
	free(in->bookmarks);
	*in = (struct pt_capture_info){0};
}

static int
info_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	return pt_capture_stats_samples(
	    &((struct info_sink *)sink)->info.stats, s, samples, count, e);
}

static int
add_bookmark(struct pt_capture_info *in, const struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	const uint32_t known = in->bookmark_texts.count;
	uint32_t text;

	if (PT_GROW(in->bookmarks, in->bookmarks_cap, in->nbookmarks + 1) ==
		-1 ||
	    pt_strings_add(&in->bookmark_texts, event->text, &text) == -1)
		return pt_nomem(e);
	in->bookmarks[in->nbookmarks++] =
	    (struct pt_info_bookmark){event->time, text};
	return pt_budget_charge(&in->budget, s,
	    sizeof(*in->bookmarks) +
		(text > known ? event->text.len + PT_HASH_ENTRY_BYTES : 0),
	    e);
}

static int
compare_bookmarks(const void *left, const void *right)
{
	const struct pt_info_bookmark *a = left, *b = right;

	return a->time != b->time ? PT_ORDER(a->time, b->time) :
				    PT_ORDER(a->text, b->text);
}

static int
info_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct pt_capture_info *in = &((struct info_sink *)sink)->info;

	if (event->kind == PT_BOOKMARK &&
	    !pt_event_is_frame_mark(event, NULL) &&
	    add_bookmark(in, s, event, e) == -1)
		return -1;
	return pt_capture_stats_event(&in->stats, event, e);
}

static int
info_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct info_sink *self = (struct info_sink *)sink;
	struct pt_capture_info *in = &self->info;
	int status;

	in->section = s;
	in->one_metric = self->opts.metric != NULL;
	pt_metric_choice_begin(&self->choice);
	if ((in->one_metric &&
		pt_metric_choice_end(&self->choice, s, e) == -1) ||
	    pt_capture_stats_end(&in->stats, s, e) == -1)
		return -1;
	in->column = self->choice.column;
	in->duration = find_duration(in);
	if (count_functions(in) == -1 || gather_threads(in, e) == -1 ||
	    gather_labels(in, &in->labels) == -1 ||
	    gather_modules(in, &in->modules) == -1)
		return pt_nomem(e);
	sort_texts(&in->labels);
	sort_texts(&in->modules);
	if (in->nbookmarks > 0)
		qsort(in->bookmarks, in->nbookmarks, sizeof(*in->bookmarks),
		    compare_bookmarks);
	status = self->opts.done(self->opts.context, in, e);
	clear(in);
	return status;
}

static int
info_finish(struct pt_sink *sink, struct pt_error *e)
{
	return pt_metric_choice_finish(&((struct info_sink *)sink)->choice, e);
}

static void
info_free(struct pt_sink *sink)
{
	struct info_sink *self = (struct info_sink *)sink;

	pt_metric_choice_free(&self->choice);
	clear(&self->info);
	free(self);
}

struct pt_sink *
pt_info_new(const struct pt_info_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.samples = info_samples,
	    .event = info_event,
	    .end = info_end,
	    .finish = info_finish,
	    .free = info_free};
	struct info_sink *self = pt_sink_new(&ops, sizeof(*self), e);

	if (self == NULL)
		return NULL;
	self->opts = *opts;
	self->choice.wanted = opts->metric;
	return &self->sink;
}
