#include "analysis/stat.h"

#include <stdlib.h>

#include "base/text.h"
#include "model/attrs.h"

/* What one row has accumulated in the open frame of one thread. */
struct accumulator {
	pt_weight self;
	int64_t time, busy_until;
	uint64_t calls;
	uint32_t row, next;
	bool listed;
};

/* A thread of the current section. */
struct thread {
	pt_weight profiled; /* in whole nanoseconds */
	int64_t busy_until, frame_start;
	uint64_t calls, frame;
	uint32_t thread_row;
	uint32_t first,
	    last; /* of the accumulators that its open frame has used */
};

struct collector {
	struct pt_stat stat;
	size_t members_cap;
	struct pt_buf scratch;

	/* For the current section. */
	struct thread *threads;
	struct accumulator *accumulators; /* from 1 */
	size_t threads_cap, accumulators_cap;
	uint32_t naccumulators;
	struct pt_map
	    by_node; /* thread and node to a row, or else to an accumulator */
	struct pt_map by_row; /* thread and row to an accumulator */
	size_t unpaid;        /* bytes that the section has yet to be charged */
};

/* The functions that give an id give 0 if memory runs out. */
static uint32_t
thread_row_of(struct collector *c, const struct pt_section *s, uint32_t thread)
{
	uint32_t id = pt_thread_table_add(&c->stat.thread_table, s, thread);

	if (PT_GROW_ZERO(c->stat.thread_rows, c->members_cap, (size_t)id + 1) ==
	    -1)
		return 0;
	return id;
}

static uint32_t
find_row(struct collector *c, uint32_t thread_row, struct pt_str parent,
    struct pt_str name)
{
	struct pt_stat *st = &c->stat;
	const uint32_t known = st->keys.count;
	struct pt_stat_key key = {
	    .thread = st->thread_table.at[thread_row].name};
	uint32_t id;

	key.parent = pt_thread_table_add_name(&st->thread_table, parent);
	key.name = pt_thread_table_add_name(&st->thread_table, name);
	if (st->thread_table.failed ||
	    PT_GROW(st->rows, st->rows_cap, (size_t)known + 2) == -1 ||
	    pt_keys_add(&st->keys, &key, sizeof(key), &id) == -1)
		return 0;
	if (id > known) {
		st->rows[id] = (struct pt_stat_row){.key = key, .max = -1};
		c->unpaid += sizeof(*st->rows);
	}
	return id;
}

static uint32_t
find_accumulator(struct collector *c, uint32_t thread, uint32_t row)
{
	uint32_t id = pt_map_get(&c->by_row, pt_pair(thread, row));

	if (id != 0)
		return id;
	id = ++c->naccumulators;
	if (PT_GROW(c->accumulators, c->accumulators_cap, (size_t)id + 1) ==
		-1 ||
	    pt_map_put(&c->by_row, pt_pair(thread, row), id) == -1)
		return 0;
	c->accumulators[id] =
	    (struct accumulator){.row = row, .busy_until = PT_NO_TIME};
	c->unpaid += sizeof(*c->accumulators);
	return id;
}

static uint32_t
look_up(struct collector *c, const struct pt_section *s,
    const struct pt_sample *span)
{
	const uint32_t caller = s->nodes[span->node].caller;
	struct pt_str parent = PT_STR("");
	uint32_t id;

	if (c->stat.opts.rows == PT_PER_PARENT)
		parent = caller == 0 ? PT_STR("[top level]") :
				       pt_node_name(s, caller);
	id = find_row(c, c->threads[span->thread].thread_row, parent,
	    pt_node_name(s, span->node));
	if (id != 0 && c->stat.opts.rows == PT_PER_FRAME)
		id = find_accumulator(c, span->thread, id);
	if (id == 0 ||
	    pt_map_put(&c->by_node, pt_pair(span->thread, span->node), id) ==
		-1)
		return 0;
	c->unpaid += 2 * sizeof(struct pt_map_slot);
	return id;
}

static inline int
add_time(
    struct collector *c, struct pt_stat_row *row, int64_t time, int64_t when)
{
	if (time >= row->max && (time > row->max || when < row->max_at)) {
		row->max = time;
		row->max_at = when;
	}
	c->unpaid += sizeof(*row->times.narrow);
	return pt_series_add(&row->times, time);
}

/* Extend a thread's or a function's busy time, and return what that adds. */
static inline int64_t
extend(int64_t *busy_until, const struct pt_sample *span)
{
	const int64_t from = PT_MAX(*busy_until, span->time);

	*busy_until = PT_MAX(from, span->time + span->duration);
	return *busy_until - from;
}

static int
settle_accumulator(struct collector *c, const struct thread *t,
    const struct accumulator *accumulator, struct pt_error *e)
{
	struct pt_stat *st = &c->stat;
	struct pt_stat_row *row = &st->rows[accumulator->row];

	if (st->opts.take_frame_row != NULL)
		return st->opts.take_frame_row(st->opts.context, st,
		    &(struct pt_stat_frame_row){accumulator->self,
			t->frame_start, accumulator->time, t->frame,
			accumulator->calls, t->thread_row, row->key.name},
		    e);
	row->self += accumulator->self;
	if (accumulator->calls == 0)
		return 0;
	row->calls += accumulator->calls;
	row->frames++;
	row->max_calls = PT_MAX(row->max_calls, accumulator->calls);
	if (add_time(c, row, accumulator->time, t->frame_start) == -1)
		return pt_nomem(e);
	return 0;
}

static int
close_frame(struct collector *c, struct thread *t, struct pt_error *e)
{
	while (t->first != 0) {
		struct accumulator *accumulator = &c->accumulators[t->first];

		if (settle_accumulator(c, t, accumulator, e) == -1)
			return -1;
		t->first = accumulator->next;
		*accumulator = (struct accumulator){
		    .row = accumulator->row, .busy_until = PT_NO_TIME};
	}
	return 0;
}

static inline int
add_to_accumulator(struct collector *c, uint32_t id,
    const struct pt_sample *span, struct pt_error *e)
{
	struct thread *t = &c->threads[span->thread];
	struct accumulator *accumulator = &c->accumulators[id];

	if (!accumulator->listed) {
		*(t->first == 0 ? &t->first : &c->accumulators[t->last].next) =
		    id;
		t->last = id;
		accumulator->listed = true;
	}
	accumulator->self += pt_frametime_rules_self(&c->stat.rules, span);
	if (!pt_frametime_rules_is_call(&c->stat.rules, span))
		return 0;
	accumulator->calls++;
	if (__builtin_add_overflow(accumulator->time,
		extend(&accumulator->busy_until, span), &accumulator->time))
		return pt_fatal(e, "the time in a frame overflows 64 bits");
	return 0;
}

static inline int
add_to_row(struct collector *c, uint32_t id, const struct pt_sample *span,
    struct pt_error *e)
{
	struct pt_stat_row *row = &c->stat.rows[id];

	row->self += pt_frametime_rules_self(&c->stat.rules, span);
	if (!pt_frametime_rules_is_call(&c->stat.rules, span))
		return 0;
	row->calls++;
	if (add_time(c, row, span->duration, span->time) == -1)
		return pt_nomem(e);
	return 0;
}

static inline int
add_span(struct collector *c, const struct pt_section *s,
    const struct pt_sample *span, struct pt_error *e)
{
	struct pt_frametime_rules *f = &c->stat.rules;
	struct thread *t = &c->threads[span->thread];
	const enum pt_stat_rows rows = c->stat.opts.rows;
	const enum pt_frametime_role place =
	    pt_frametime_rules_classify(f, s, span, e);
	uint32_t id;

	if (place == PT_ROLE_FAILED)
		return -1;
	if (t->thread_row == 0) {
		if ((t->thread_row = thread_row_of(c, s, span->thread)) == 0)
			return pt_nomem(e);
		t->busy_until = PT_NO_TIME;
	}
	if (place == PT_OPENS_FRAME) {
		if (close_frame(c, t, e) == -1)
			return -1;
		t->frame_start = span->time;
		t->frame = f->threads[span->thread].frames - 1;
	}
	if (span->time + span->duration > t->busy_until)
		t->profiled += extend(&t->busy_until, span);
	t->calls += pt_frametime_rules_is_call(f, span);
	if (rows >= PT_OF_WAITS ||
	    (rows == PT_PER_FRAME && place == PT_OUTSIDE_FRAMES))
		return 0;
	id = pt_map_get(&c->by_node, pt_pair(span->thread, span->node));
	if (id == 0 && (id = look_up(c, s, span)) == 0)
		return pt_nomem(e);
	return rows == PT_PER_FRAME ? add_to_accumulator(c, id, span, e) :
				      add_to_row(c, id, span, e);
}

static int
pay(struct collector *c, struct pt_section *s, struct pt_error *e)
{
	const size_t bytes = c->unpaid;

	c->unpaid = 0;
	return pt_frametime_rules_charge(s, bytes, e);
}

static void
forget_section(struct collector *c)
{
	free(c->threads);
	c->threads = NULL;
	c->threads_cap = c->naccumulators = 0;
	pt_map_free(&c->by_node);
	pt_map_free(&c->by_row);
}

static int
stat_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;

	(void)s, (void)e;
	forget_section(c);
	pt_frametime_rules_begin(&c->stat.rules);
	pt_thread_table_begin(&c->stat.thread_table);
	return 0;
}

static int
stat_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;
	struct pt_frametime_rules *f = &c->stat.rules;
	pt_weight seen = 0;

	if (pt_frametime_rules_batch(f, s, samples, &count, e) == -1)
		return -1;
	if (PT_GROW_ZERO(c->threads, c->threads_cap, f->nthreads) == -1)
		return pt_nomem(e);
	for (size_t i = 0; i < count; i++) {
		seen += pt_weight_abs(pt_frametime_rules_self(f, &samples[i]));
		if (add_span(c, s, &samples[i], e) == -1)
			return -1;
	}
	f->choice.seen += seen;
	return pay(c, s, e);
}

static int
stat_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;
	struct pt_str process;
	uint32_t id;

	if (event->kind != PT_WAIT)
		return 0;
	if ((id = thread_row_of(c, s, event->thread)) == 0)
		return pt_nomem(e);
	c->stat.thread_rows[id].waits++;
	c->stat.thread_rows[id].switched_out += pt_weight_of(event->duration);
	if (c->stat.opts.rows != PT_OF_WAITS)
		return 0;
	process = pt_attr_get(event->attrs, PT_ATTR_PROCESS);
	id = find_row(c, id, PT_STR(""),
	    process.len == 0 ? PT_STR("[unknown]") :
			       pt_unescape(&c->scratch, process));
	if (id == 0 || c->scratch.failed ||
	    add_time(c, &c->stat.rows[id], event->duration, event->time) == -1)
		return pt_nomem(e);
	c->stat.rows[id].calls++;
	return pay(c, s, e);
}

static int
stat_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;

	for (size_t i = 0; i < c->threads_cap; i++) {
		struct thread *t = &c->threads[i];
		struct pt_stat_thread *totals;

		if (t->thread_row == 0)
			continue;
		if (close_frame(c, t, e) == -1)
			return -1;
		totals = &c->stat.thread_rows[t->thread_row];
		totals->profiled = t->profiled * PT_WEIGHT_ONE;
		totals->calls = t->calls;
		totals->frames = c->stat.rules.threads[i].frames;
	}
	return pt_frametime_rules_end(&c->stat.rules, s, e);
}

static int
add_up_namesakes(struct pt_stat *st)
{
	st->named = calloc(
	    (size_t)st->thread_table.names.count + 1, sizeof(*st->named));
	if (st->named == NULL)
		return -1;
	for (uint32_t id = 1; id <= st->thread_table.count; id++) {
		struct pt_stat_thread *sum =
		    &st->named[st->thread_table.at[id].name];
		const struct pt_stat_thread *one = &st->thread_rows[id];

		sum->profiled += one->profiled;
		sum->switched_out += one->switched_out;
		sum->calls += one->calls;
		sum->frames += one->frames;
		sum->waits += one->waits;
		sum->threads++;
	}
	return 0;
}

static int
stat_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct pt_stat *st = (struct pt_stat *)sink;

	/* A capture with waits and no spans still has a report. */
	if (st->opts.rows >= PT_OF_WAITS && st->thread_table.count > 0)
		st->rules.has_samples = false;
	if (pt_frametime_rules_finish(&st->rules, e) == -1)
		return -1;
	if (add_up_namesakes(st) == -1)
		return pt_nomem(e);
	for (uint32_t id = 1; id <= st->keys.count; id++) {
		struct pt_stat_row *row = &st->rows[id];

		if (st->opts.rows == PT_PER_FRAME && row->frames > 0)
			row->times.zeros =
			    st->named[row->key.thread].frames - row->frames;
		row->summary = pt_series_summarize(&row->times);
	}
	return 0;
}

static void
stat_free(struct pt_sink *sink)
{
	struct collector *c = (struct collector *)sink;
	struct pt_stat *st = &c->stat;

	forget_section(c);
	for (uint32_t id = 1; id <= st->keys.count; id++)
		pt_series_free(&st->rows[id].times);
	pt_frametime_rules_free(&st->rules);
	pt_thread_table_free(&st->thread_table);
	pt_keys_free(&st->keys);
	pt_buf_free(&c->scratch);
	free(st->rows);
	free(st->thread_rows);
	free(st->named);
	free(c->accumulators);
	free(c);
}

struct pt_stat *
pt_stat_new(const struct pt_stat_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = stat_begin,
	    .samples = stat_samples,
	    .event = stat_event,
	    .end = stat_end,
	    .finish = stat_finish,
	    .free = stat_free};
	struct pt_stat *st = pt_sink_new(&ops, sizeof(struct collector), e);

	if (st == NULL)
		return NULL;
	st->opts = *opts;
	pt_frametime_rules_init(
	    &st->rules, opts->metric, opts->frame, opts->diag);
	return st;
}
