#include "codec/timeline/timeline.h"

#include <inttypes.h>
#include <stdlib.h>

#include "codec/sampling.h"
#include "codec/timeline/chart.h"
#include "model/attrs.h"
#include "model/frame_mark.h"

/* About what a thread costs with its first records. */
#define TRACK_BYTES 1400

/* An event in a spill buffer. Its three texts follow. */
struct stored_event {
	int64_t time, duration;
	uint64_t after, type, text, attrs;
	uint32_t node, thread;
};

/* A track's owner is added with it, since that holds the tid and the name. */
static struct pt_timeline_thread *
track_of(struct pt_timeline_writer *t, uint32_t thread, struct pt_error *e)
{
	struct pt_timeline_thread *track;
	uint32_t owner;

	if (thread < t->nthreads && t->threads[thread] != NULL)
		return t->threads[thread];
	owner = pt_thread_owner(t->section, thread);
	if (owner != thread && track_of(t, owner, e) == NULL)
		return NULL;
	/* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
	if (PT_GROW_ZERO(t->threads, t->nthreads, (size_t)thread + 1) == -1 ||
	    (track = calloc(1, sizeof(*track))) == NULL) {
		pt_nomem(e);
		return NULL;
	}
	pt_section_charge(t->section, TRACK_BYTES);
	track->layout.section = t->section;
	track->layout.spool = &t->spool;
	track->last_sample = PT_NO_TIME;
	return t->threads[thread] = track;
}

static int
check_range(const struct pt_timeline_writer *t, int64_t time, int64_t duration,
    struct pt_error *e)
{
	if ((time == PT_NO_TIME ||
		(time >= -PT_LAYOUT_MAX && time <= PT_LAYOUT_MAX)) &&
	    duration <= PT_LAYOUT_MAX)
		return 0;
	return pt_layout_check(
	    &(struct pt_layout){.section = t->section, .too_long = true}, e);
}

/* A function's frame has its start line, or else the first line seen. */
static uint32_t
find_function(struct pt_timeline_writer *t, uint32_t id)
{
	struct pt_section *s = t->section;
	const struct pt_frame from = *pt_frame(s, id);
	const struct pt_str attrs = pt_string(s, from.attrs);
	const uint64_t key = pt_pair(from.name, from.file);
	uint32_t frame = pt_map_get(&t->function_frames, key);

	/*
	 * An instrumented block is identified by its file and line, as in
	 * speedscope.
	 */
	if (pt_attr_get(attrs, PT_ATTR_COLOR).p != NULL ||
	    (t->format->samples &&
		pt_str_is(pt_section_get(s, PT_ATTR_FORMAT), "speedscope")))
		return id;
	if (frame == 0) {
		frame = pt_add_frame(s,
		    (struct pt_frame){.name = from.name,
			.file = from.file,
			.line =
			    pt_attr_int(attrs, PT_ATTR_START_LINE, from.line)});
		if (frame != 0 &&
		    pt_map_put(&t->function_frames, key, frame) == -1)
			s->fault = PT_SECTION_NO_MEMORY;
	}
	t->lost_lines |=
	    from.line != 0 && from.line != pt_frame(s, frame)->line;
	return frame;
}

static uint32_t
function_of(struct pt_timeline_writer *t, uint32_t node)
{
	const uint32_t frame = t->section->nodes[node].frame;

	if (pt_ids_get(&t->function_of, frame) == 0 &&
	    pt_ids_set(&t->function_of, frame, find_function(t, frame)) == -1)
		t->section->fault = PT_SECTION_NO_MEMORY;
	return pt_ids_get(&t->function_of, frame);
}

/* The same stack by function, so that a box continues when the line changes. */
static uint32_t
functions_of(struct pt_timeline_writer *t, uint32_t node)
{
	struct pt_section *s = t->section;
	uint32_t copy, missing = 0;

	while ((copy = pt_ids_get(&t->functions, node)) == 0 && node != 0) {
		if (pt_ids_set(&t->path, missing++, node) == -1)
			s->fault = PT_SECTION_NO_MEMORY;
		node = s->nodes[node].caller;
	}
	while (missing > 0 && s->fault == PT_SECTION_OK) {
		node = t->path.at[--missing];
		copy = pt_add_node(s, copy, function_of(t, node));
		if (pt_ids_set(&t->functions, node, copy) == -1)
			s->fault = PT_SECTION_NO_MEMORY;
	}
	return copy;
}

static void
keep_sample(struct pt_timeline_writer *t, struct pt_spill_buf *buf,
    uint32_t node, const struct pt_sample *r, pt_weight weight)
{
	const struct pt_timeline_sample sample = {weight, r->time, node, 0};

	t->lost_labels |= r->labels != 0;
	if (r->time != PT_NO_TIME)
		t->first = PT_MIN(t->first, r->time);
	pt_spill_buf_add(&t->spool, buf, &sample, sizeof(sample));
}

static void
add_sample(struct pt_timeline_writer *t, struct pt_timeline_thread *track,
    const struct pt_sample *r, pt_weight weight)
{
	uint32_t node;

	if (t->profile_column != -1) {
		const pt_weight hits = r->values[t->profile_column];

		if (hits == PT_WEIGHT_ONE && r->time != PT_NO_TIME) {
			keep_sample(t, &track->profile, r->node, r, hits);
			weight = t->profile_column == t->column ? 0 : weight;
		} else if (t->profile_column != t->column) {
			t->lost_profile |= hits != 0;
		}
	}
	if (weight == 0)
		return;
	if (track->last_sample != PT_NO_TIME && r->time > track->last_sample &&
	    t->nintervals < PT_TIMELINE_INTERVALS)
		t->intervals[t->nintervals++] = r->time - track->last_sample;
	track->last_sample = r->time;
	t->sampled += weight;
	node = functions_of(t, r->node);
	if (!t->format->samples)
		node = pt_nonempty_stack(t->section, node);
	keep_sample(t, &track->samples, node, r, weight);
}

static bool
is_event(struct pt_timeline_writer *t, uint32_t frame)
{
	struct pt_section *s = t->section;

	if (pt_ids_get(&t->kinds, frame) == 0) {
		const struct pt_str kind = pt_attr_get(
		    pt_string(s, pt_frame(s, frame)->attrs), PT_ATTR_KIND);

		if (pt_ids_set(
			&t->kinds, frame, 1 + pt_str_is(kind, "event")) == -1)
			s->fault = PT_SECTION_NO_MEMORY;
	}
	return pt_ids_get(&t->kinds, frame) == 2;
}

static enum pt_role
role_of(struct pt_timeline_writer *t, const struct pt_sample *span)
{
	if (t->calls_column == -1 || span->values[t->calls_column] > 0)
		return PT_ROLE_CALL;
	if (span->duration != 0 ||
	    !is_event(t, t->section->nodes[span->node].frame))
		return PT_ROLE_NONE;
	t->lost_marks = !t->format->events;
	return t->lost_marks ? PT_ROLE_NONE : PT_ROLE_MARK;
}

static void
keep_attrs(struct pt_timeline_writer *t, struct pt_timeline_thread *track,
    const char *attrs)
{
	const struct stored_event head = {
	    .after = track->layout.count - 1, .attrs = strlen(attrs)};

	pt_spill_buf_add(&t->spool, &track->span_attrs, &head, sizeof(head));
	pt_spill_buf_add(&t->spool, &track->span_attrs, attrs, head.attrs);
}

static int
add_span(struct pt_timeline_writer *t, struct pt_timeline_thread *track,
    struct pt_sample *r, pt_weight weight, struct pt_error *e)
{
	enum pt_role role;

	if (r->node == 0 && (r->node = pt_nonempty_stack(t->section, 0)) == 0)
		return pt_section_check(t->section, e);
	role = role_of(t, r);
	if (weight > pt_weight_of(PT_LAYOUT_MAX))
		track->layout.too_long = true;
	else
		pt_layout_span(
		    &track->layout, r, pt_weight_round(weight), role);
	if (r->attrs != NULL && role != PT_ROLE_NONE && t->format->labels)
		keep_attrs(t, track, r->attrs);
	return pt_layout_check(&track->layout, e);
}

static void
find_columns(struct pt_timeline_writer *t)
{
	const struct pt_section *s = t->section;

	t->column = pt_find_metric(s, pt_default_metric(s));
	t->calls_column = pt_find_metric(s, PT_STR("calls"));
	t->profile_column = t->format->profile && t->opts->metric == NULL &&
		t->calls_column != -1 ?
	    pt_find_metric(s, PT_STR("samples")) :
	    -1;
	t->wall_column = pt_find_metric(s, PT_STR("wall"));
	t->async_column = pt_find_metric(s, PT_STR("async"));
	t->boxes = pt_measures_spans(s, t->column);
	if (t->column != -1)
		t->unit = s->metrics[t->column].kind;
}

static bool
is_async(struct pt_timeline_writer *t, uint32_t thread)
{
	if (pt_ids_get(&t->is_async, thread) == 0 &&
	    pt_ids_set(&t->is_async, thread,
		1 + pt_thread_is_async(t->section, thread)) == -1)
		t->section->fault = PT_SECTION_NO_MEMORY;
	return pt_ids_get(&t->is_async, thread) == 2;
}

/*
 * The column to draw a record by, or -1 to leave it out. *as_box says whether
 * it is drawn as a span.
 */
static inline int
column_of(struct pt_timeline_writer *t, const struct pt_sample *r, bool *as_box)
{
	*as_box = pt_is_span(r) && t->boxes;
	if (t->async_column == -1 || !pt_is_span(r))
		return t->column;
	if (t->format->async && t->opts->metric == NULL) {
		*as_box = true;
		return is_async(t, r->thread) ? t->async_column :
						t->wall_column;
	}
	if (t->boxes &&
	    is_async(t, r->thread) != (t->column == t->async_column))
		return -1;
	return t->column;
}

static int
check(const struct pt_timeline_writer *t, struct pt_error *e)
{
	if (pt_section_check(t->section, e) == -1)
		return pt_fail_in(e, "%s", pt_section_source(t->section));
	return pt_spool_check(&t->spool, e);
}

static int
timeline_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	(void)e;
	((struct pt_timeline_writer *)sink)->section = s;
	return 0;
}

static int
timeline_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct pt_timeline_writer *t = (struct pt_timeline_writer *)sink;

	find_columns(t);
	for (size_t i = 0; i < count && t->column != -1; i++) {
		struct pt_sample *r = &samples[i];
		struct pt_timeline_thread *track;
		pt_weight weight;
		bool as_box;
		const int column = column_of(t, r, &as_box);

		if (column == -1)
			continue;
		if ((track = track_of(t, r->thread, e)) == NULL ||
		    check_range(t, r->time, r->duration, e) == -1)
			return -1;
		weight = r->values[column];
		if (weight < 0)
			return pt_fatal(e,
			    "%s: %.*s has a negative weight, which no timeline can show; pprof and folded can hold it",
			    pt_section_source(s),
			    PT_STR_ARG(pt_node_name(s, r->node)));
		if (!as_box)
			add_sample(t, track, r, weight);
		else if (add_span(t, track, r, weight, e) == -1)
			return -1;
	}
	return check(t, e);
}

static int
timeline_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct pt_timeline_writer *t = (struct pt_timeline_writer *)sink;
	struct stored_event n = {event->time == PT_NO_TIME ? 0 : event->time,
	    PT_MAX(event->duration, 0), 0, event->type.len, event->text.len,
	    event->attrs.len, event->node, event->thread};
	struct pt_spill_buf *buf = &t->bookmarks;
	struct pt_timeline_thread *track = NULL;

	if (!t->format->events || event->kind == PT_EXTRA)
		return 0;
	if (!t->format->frame_marks && pt_event_is_frame_mark(event, NULL)) {
		t->lost_frame_marks = true;
		return 0;
	}
	if (check_range(t, n.time, n.duration, e) == -1 ||
	    ((event->kind != PT_BOOKMARK || n.thread != 0) &&
		(track = track_of(t, n.thread, e)) == NULL))
		return -1;
	if (event->kind != PT_BOOKMARK) {
		buf = event->kind == PT_WAIT ? &track->waits : &track->counters;
		track->nwaits += event->kind == PT_WAIT;
		n.after = track->layout.count;
		t->first = PT_MIN(t->first, n.time);
		t->last = PT_MAX(t->last, n.time + n.duration);
	}
	/* easy_profiler drops a wait that ends as the capture begins. */
	if (event->kind == PT_WAIT)
		t->first = PT_MIN(t->first, n.time + n.duration - 1);
	if (event->kind == PT_COUNTER)
		n.node = pt_nonempty_stack(s, n.node);
	pt_spill_buf_add(&t->spool, buf, &n, sizeof(n));
	pt_spill_buf_add(&t->spool, buf, event->type.p, event->type.len);
	pt_spill_buf_add(&t->spool, buf, event->text.p, event->text.len);
	pt_spill_buf_add(&t->spool, buf, event->attrs.p, event->attrs.len);
	return check(t, e);
}

bool
pt_timeline_event(struct pt_spill_buf_reader *r, struct pt_timeline_event *to)
{
	struct stored_event n;
	size_t size;
	char *p;

	if (pt_spill_buf_read(r, &n, sizeof(n))) {
		size = n.type + n.text + n.attrs;
		if ((p = pt_buf_reserve(&to->texts, size + 1)) == NULL) {
			pt_nomem(&r->spool->failure);
			r->spool->failed = true;
		} else if (pt_spill_buf_read(r, p, size)) {
			to->event = (struct pt_event){.node = n.node,
			    .thread = n.thread,
			    .time = n.time,
			    .duration = n.duration,
			    .type = pt_str(p, n.type),
			    .text = pt_str(p + n.type, n.text),
			    .attrs = pt_str(p + n.type + n.text, n.attrs)};
			to->after = n.after;
			return true;
		}
	}
	pt_buf_free(&to->texts);
	return false;
}

static int
settle(struct pt_timeline_writer *t, struct pt_error *e)
{
	for (size_t i = 0; i < t->nthreads; i++) {
		if (t->threads[i] == NULL)
			continue;
		pt_layout_close(&t->threads[i]->layout);
		t->uncalled += t->threads[i]->layout.uncalled;
		t->altered += t->threads[i]->layout.altered;
	}
	t->charted = t->sampled > 0 && !t->format->samples;
	if (t->charted && pt_chart_samples(t, e) == -1)
		return -1;
	for (size_t i = 0; i < t->nthreads; i++) {
		const struct pt_layout *l;

		if (t->threads[i] == NULL)
			continue;
		l = &t->threads[i]->layout;
		if (pt_layout_check(l, e) == -1)
			return -1;
		t->first = PT_MIN(t->first, l->first);
		t->last = PT_MAX(t->last, l->now);
		t->max_depth = PT_MAX(t->max_depth, l->max_depth);
	}
	return check(t, e);
}

static void
report_changes(const struct pt_timeline_writer *t)
{
	const struct pt_diag *diag = t->opts->diag;

	if (t->altered > 0)
		pt_warn(diag,
		    "resized or moved %" PRIu64
		    " span%s, so that each stack keeps its self time",
		    t->altered, pt_plural(t->altered));
	if (t->uncalled > 0)
		pt_warn(diag,
		    "added %" PRIu64
		    " span%s for callers or time whose call a filter removed; each will count as a call",
		    t->uncalled, pt_plural(t->uncalled));
	if (t->lost_lines && t->format->lines)
		pt_warn(
		    diag, "lost: the lines of samples, which go by function");
	if (t->lost_labels && t->format->labels)
		pt_warn(
		    diag, "lost: the labels of samples; only spans keep them");
	if (t->lost_marks)
		pt_warn(diag, "lost: instant events");
	if (t->lost_frame_marks)
		pt_warn(diag, "lost: frame marks");
	if (t->lost_profile)
		pt_warn(
		    diag, "lost: the metric samples, where it has no times");
}

static int
timeline_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct pt_timeline_writer *t = (struct pt_timeline_writer *)sink;

	(void)s;
	find_columns(t);
	if (settle(t, e) == -1 || t->format->write(t, e) == -1 ||
	    check(t, e) == -1)
		return -1;
	report_changes(t);
	return pt_output_check(t->opts->out, e);
}

static void
timeline_free(struct pt_sink *sink)
{
	struct pt_timeline_writer *t = (struct pt_timeline_writer *)sink;

	for (size_t i = 0; i < t->nthreads; i++) {
		struct pt_timeline_thread *track = t->threads[i];

		if (track == NULL)
			continue;
		pt_layout_free(&track->layout);
		pt_spill_buf_free(&track->samples);
		pt_spill_buf_free(&track->profile);
		pt_spill_buf_free(&track->counters);
		pt_spill_buf_free(&track->waits);
		pt_spill_buf_free(&track->span_attrs);
		free(track);
	}
	free(t->threads);
	pt_spill_buf_free(&t->bookmarks);
	pt_spool_free(&t->spool);
	pt_ids_free(&t->functions);
	pt_ids_free(&t->path);
	pt_ids_free(&t->function_of);
	pt_ids_free(&t->kinds);
	pt_ids_free(&t->is_async);
	pt_map_free(&t->function_frames);
	free(t);
}

struct pt_sink *
pt_timeline_writer_new(const struct pt_timeline_format *format,
    const struct pt_encode_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = timeline_begin,
	    .samples = timeline_samples,
	    .event = timeline_event,
	    .end = timeline_end,
	    .free = timeline_free};
	struct pt_timeline_writer *t = pt_sink_new(&ops, sizeof(*t), e);

	if (t == NULL)
		return NULL;
	t->format = format;
	t->opts = opts;
	return &t->sink;
}
