#include "analysis/stat.h"

#include <stdlib.h>

#include "base/text.h"
#include "model/attrs.h"

/* A row on one thread or track, which tells a nested call from an outer one. */
struct use {
	int64_t busy_until;
	uint32_t row, tally;
};

/* What a row has in the current frame; in a list, on one thread. */
struct tally {
	pt_weight self;
	int64_t time;
	uint64_t calls;
	uint32_t row, thread_row, next;
	bool listed;
};

/* A thread or track of the current section. */
struct thread {
	pt_weight profiled; /* in whole nanoseconds */
	int64_t busy_until;
	uint64_t calls;
	uint32_t thread_row;
};

struct collector {
	struct pt_stat stat;
	size_t thread_rows_cap;
	struct pt_buf scratch;
	bool found_label;

	/* For the current section. */
	struct pt_section *section;
	const struct pt_loop *loop;
	struct thread *threads;
	struct use *uses;      /* from 1 */
	struct tally *tallies; /* from 1 */
	size_t threads_cap, uses_cap, tallies_cap;
	uint32_t nuses, ntallies;
	uint32_t first_tally, last_tally; /* that the current frame has used */
	struct pt_map by_stack; /* a thread and a node, or labels, to a use */
	struct pt_map by_row;   /* a thread and a row to a use */
	struct pt_map tally_ids;
};

/* The functions that give an id give 0 if memory runs out. */
static uint32_t
thread_row_of(struct collector *c, uint32_t thread)
{
	uint32_t id =
	    pt_thread_table_add(&c->stat.thread_table, c->section, thread);

	if (PT_GROW_ZERO(
		c->stat.thread_rows, c->thread_rows_cap, (size_t)id + 1) == -1)
		return 0;
	return id;
}

/* The name that a thread's rows go under. */
static uint32_t
group_of(struct pt_stat *st, uint32_t thread_row)
{
	if (!st->opts.merge_threads)
		return st->thread_table.at[thread_row].name;
	return pt_thread_table_add_name(
	    &st->thread_table, PT_STR(PT_ALL_THREADS));
}

static uint32_t
find_row(struct collector *c, uint32_t thread_row, struct pt_str parent,
    struct pt_str name)
{
	struct pt_stat *st = &c->stat;
	const uint32_t known = st->keys.count;
	struct pt_stat_key key = {.thread = group_of(st, thread_row)};
	uint32_t id;

	key.parent = pt_thread_table_add_name(&st->thread_table, parent);
	key.name = pt_thread_table_add_name(&st->thread_table, name);
	if (st->thread_table.failed || c->scratch.failed ||
	    PT_GROW(st->rows, st->rows_cap, (size_t)known + 2) == -1 ||
	    pt_keys_add(&st->keys, &key, sizeof(key), &id) == -1)
		return 0;
	if (id > known) {
		st->rows[id] = (struct pt_stat_row){.key = key, .max = -1};
		st->input.unpaid += sizeof(*st->rows) + 3 * PT_HASH_ENTRY_BYTES;
	}
	return id;
}

/* Only a list keeps threads of one name apart. */
static uint32_t
find_tally(struct collector *c, uint32_t thread_row, uint32_t row)
{
	const uint64_t key =
	    pt_pair(c->stat.opts.take_frame_row != NULL ? thread_row : 0, row);
	uint32_t id = pt_map_get(&c->tally_ids, key);

	if (id != 0)
		return id;
	id = ++c->ntallies;
	if (PT_GROW(c->tallies, c->tallies_cap, (size_t)id + 1) == -1 ||
	    pt_map_put(&c->tally_ids, key, id) == -1)
		return 0;
	c->tallies[id] = (struct tally){.row = row, .thread_row = thread_row};
	pt_section_charge(
	    c->section, sizeof(*c->tallies) + PT_HASH_ENTRY_BYTES);
	return id;
}

static uint32_t
find_use(struct collector *c, uint32_t thread, uint32_t row)
{
	struct use use = {.busy_until = PT_NO_TIME, .row = row};
	uint32_t id = pt_map_get(&c->by_row, pt_pair(thread, row));

	if (id != 0)
		return id;
	id = ++c->nuses;
	if ((c->stat.opts.rows == PT_PER_FRAME &&
		(use.tally = find_tally(
		     c, c->threads[thread].thread_row, row)) == 0) ||
	    PT_GROW(c->uses, c->uses_cap, (size_t)id + 1) == -1 ||
	    pt_map_put(&c->by_row, pt_pair(thread, row), id) == -1)
		return 0;
	c->uses[id] = use;
	pt_section_charge(c->section, sizeof(use) + PT_HASH_ENTRY_BYTES);
	return id;
}

static uint32_t
add_stack(
    struct collector *c, uint64_t key, uint32_t node, struct pt_context context)
{
	const struct pt_section *s = c->section;
	const uint32_t caller = s->nodes[node].caller;
	struct pt_str parent = PT_STR(""), name = pt_node_name(s, node);
	uint32_t id;

	if (c->stat.opts.rows == PT_PER_PARENT)
		parent = caller == 0 ? PT_STR("[top level]") :
				       pt_node_name(s, caller);
	if (c->stat.opts.by != NULL) {
		name =
		    pt_key_of_context(c->stat.opts.by, s, context, &c->scratch);
		c->found_label |= !pt_str_is(name, "[no label]");
	}
	id = find_row(c, c->threads[context.thread].thread_row, parent, name);
	if (id == 0 || (id = find_use(c, context.thread, id)) == 0 ||
	    pt_map_put(&c->by_stack, key, id) == -1)
		return 0;
	pt_section_charge(c->section, PT_HASH_ENTRY_BYTES);
	return id;
}

/* NULL if memory runs out. */
static inline struct use *
look_up(struct collector *c, uint32_t node, struct pt_context context)
{
	const uint64_t key = pt_pair(
	    context.thread, c->stat.opts.by != NULL ? context.labels : node);
	uint32_t id = pt_map_get(&c->by_stack, key);

	if (id == 0 && (id = add_stack(c, key, node, context)) == 0)
		return NULL;
	return &c->uses[id];
}

static inline int
add_time(
    struct collector *c, struct pt_stat_row *row, int64_t time, int64_t when)
{
	if (time >= row->max && (time > row->max || when < row->max_at)) {
		row->max = time;
		row->max_at = when;
	}
	c->stat.input.unpaid += sizeof(*row->times.narrow);
	return pt_series_add(&row->times, time);
}

/* Extend a thread's or a function's busy time, and return what that adds. */
static inline int64_t
extend(int64_t *busy_until, int64_t start, int64_t duration)
{
	const int64_t from = PT_MAX(*busy_until, start);

	*busy_until = PT_MAX(from, start + duration);
	return *busy_until - from;
}

static int
pay(struct collector *c, struct pt_error *e)
{
	if (pt_loop_charge(c->section, 0, e) == -1)
		return -1;
	return pt_span_input_pay(
	    &c->stat.input, c->section, c->stat.thread_table.bytes, e);
}

static int
take_pieces(void *collector, size_t frame, const struct pt_piece *pieces,
    size_t count, struct pt_error *e)
{
	struct collector *c = collector;

	(void)frame;
	for (const struct pt_piece *p = pieces; p < pieces + count; p++) {
		struct use *use = look_up(
		    c, p->node, (struct pt_context){p->thread, p->labels});
		struct tally *tally;

		if (use == NULL)
			return pt_nomem(e);
		tally = &c->tallies[use->tally];
		if (!tally->listed) {
			*(c->first_tally == 0 ?
				&c->first_tally :
				&c->tallies[c->last_tally].next) = use->tally;
			c->last_tally = use->tally;
			tally->listed = true;
		}
		tally->self += p->self;
		tally->calls += p->is_call &&
		    (c->stat.opts.by == NULL || p->start >= use->busy_until);
		if (__builtin_add_overflow(tally->time,
			extend(&use->busy_until, p->start, p->duration),
			&tally->time))
			return pt_fatal(
			    e, "the time in a frame overflows 64 bits");
	}
	return pay(c, e);
}

static int
settle_tally(struct collector *c, size_t frame, const struct tally *tally,
    struct pt_error *e)
{
	struct pt_stat *st = &c->stat;
	struct pt_stat_row *row = &st->rows[tally->row];
	const int64_t start = c->loop->frames[frame].start;

	if (st->opts.take_frame_row != NULL)
		return st->opts.take_frame_row(st->opts.context, st,
		    &(struct pt_stat_frame_row){tally->self, start, tally->time,
			frame, tally->calls, tally->thread_row, row->key.name},
		    e);
	row->self += tally->self;
	row->calls += tally->calls;
	row->frames += tally->calls > 0;
	row->max_calls = PT_MAX(row->max_calls, tally->calls);
	return add_time(c, row, tally->time, start) == -1 ? pt_nomem(e) : 0;
}

static int
end_frame(void *collector, size_t frame, struct pt_error *e)
{
	struct collector *c = collector;

	while (c->first_tally != 0) {
		struct tally *tally = &c->tallies[c->first_tally];

		if (settle_tally(c, frame, tally, e) == -1)
			return -1;
		c->first_tally = tally->next;
		*tally = (struct tally){
		    .row = tally->row, .thread_row = tally->thread_row};
	}
	return 0;
}

/* By label, a span inside one with the same value is part of that call. */
static inline int
add_to_row(struct collector *c, const struct pt_sample *span, bool is_call)
{
	struct use *use = look_up(
	    c, span->node, (struct pt_context){span->thread, span->labels});
	struct pt_stat_row *row;

	if (use == NULL)
		return -1;
	row = &c->stat.rows[use->row];
	row->self += pt_span_self(&c->stat.input, span);
	if (!is_call ||
	    (c->stat.opts.by != NULL && span->time < use->busy_until))
		return 0;
	use->busy_until = span->time + span->duration;
	row->calls++;
	return add_time(c, row, span->duration, span->time);
}

static inline int
add_span(struct collector *c, const struct pt_sample *span)
{
	struct thread *t = &c->threads[span->thread];
	const bool is_call = pt_span_is_call(&c->stat.input, span);

	if (t->thread_row == 0) {
		if ((t->thread_row = thread_row_of(c, span->thread)) == 0)
			return -1;
		t->busy_until = PT_NO_TIME;
	}
	if (span->time + span->duration > t->busy_until)
		t->profiled +=
		    extend(&t->busy_until, span->time, span->duration);
	t->calls += is_call;
	return c->stat.opts.rows < PT_PER_FRAME ? add_to_row(c, span, is_call) :
						  0;
}

static void
forget_section(struct collector *c)
{
	free(c->threads);
	c->threads = NULL;
	c->threads_cap = c->nuses = c->ntallies = c->first_tally = 0;
	pt_map_free(&c->by_stack);
	pt_map_free(&c->by_row);
	pt_map_free(&c->tally_ids);
}

static int
stat_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;

	(void)e;
	forget_section(c);
	c->section = s;
	pt_span_input_begin(&c->stat.input);
	pt_thread_table_begin(&c->stat.thread_table);
	return 0;
}

static int
stat_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;

	if (pt_span_input_batch(&c->stat.input, s, samples, &count, e) == -1)
		return -1;
	if (PT_GROW_ZERO(c->threads, c->threads_cap, (size_t)s->nthreads + 1) ==
	    -1)
		return pt_nomem(e);
	for (size_t i = 0; i < count; i++)
		if (add_span(c, &samples[i]) == -1)
			return pt_nomem(e);
	return pay(c, e);
}

static int
stat_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;
	struct pt_str process;
	uint32_t id;

	if (event->kind != PT_WAIT)
		return pt_span_input_event(&c->stat.input, s, event, e);
	if ((id = thread_row_of(c, event->thread)) == 0)
		return pt_nomem(e);
	c->stat.thread_rows[id].waits++;
	c->stat.thread_rows[id].switched_out += pt_weight_of(event->duration);
	if (c->stat.opts.rows != PT_OF_WAITS)
		return 0;
	process = pt_attr_get(event->attrs, PT_ATTR_PROCESS);
	id = find_row(c, id, PT_STR(""),
	    process.len == 0 ? PT_STR("[unknown]") :
			       pt_unescape(&c->scratch, process));
	if (id == 0 ||
	    add_time(c, &c->stat.rows[id], event->duration, event->time) == -1)
		return pt_nomem(e);
	c->stat.rows[id].calls++;
	return pay(c, e);
}

/* Give each thread the frames of its likeliest loop. */
static void
count_own_frames(struct collector *c)
{
	struct pt_stat *st = &c->stat;

	for (size_t i = pt_loop_finder_count(st->input.finder); i > 0; i--) {
		const struct pt_loop_info loop =
		    pt_loop_finder_info(st->input.finder, i - 1);
		const uint32_t row = loop.thread < c->threads_cap ?
		    c->threads[loop.thread].thread_row :
		    0;

		if (row != 0 && (!loop.is_idle || st->opts.loop.frame != NULL))
			st->thread_rows[row].frames = loop.count;
	}
}

static int
cut_at_frames(struct collector *c, struct pt_error *e)
{
	static const struct pt_cut_ops ops = {take_pieces, end_frame};
	struct pt_stat *st = &c->stat;
	uint32_t name;

	if (c->loop->count == 0)
		return 0;
	name = pt_thread_table_add_name(
	    &st->thread_table, pt_string(c->section, c->loop->name));
	if (st->loops++ == 0) {
		st->loop_kind = c->loop->kind;
		st->loop_name = name;
		st->loop_thread_row = thread_row_of(c, c->loop->thread);
	}
	if (st->loop_thread_row == 0 || st->thread_table.failed)
		return pt_nomem(e);
	st->loops_differ |= name != st->loop_name;
	st->frames += c->loop->count;
	for (uint32_t row = st->thread_table.earlier + 1;
	     row <= st->thread_table.count; row++)
		st->thread_rows[row].frames = c->loop->count;
	return pt_loop_cutter_cut(st->input.cutter, c->loop, &ops, c, e);
}

static int
stat_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;

	if ((c->loop = pt_span_input_end(&c->stat.input, s, e)) == NULL)
		return -1;
	for (uint32_t i = 0; i < c->threads_cap; i++) {
		const struct thread *t = &c->threads[i];

		if (t->thread_row == 0)
			continue;
		if (!pt_thread_is_async(s, i))
			c->stat.thread_rows[t->thread_row].profiled +=
			    t->profiled * PT_WEIGHT_ONE;
		c->stat.thread_rows[t->thread_row].calls += t->calls;
	}
	if (c->stat.opts.rows != PT_PER_FRAME)
		count_own_frames(c);
	else if (pt_section_runs(s) > 0 && cut_at_frames(c, e) == -1)
		return -1;
	return pay(c, e);
}

/* Per frame, threads that share rows in one capture share its frames too. */
static int
add_up_namesakes(struct pt_stat *st)
{
	struct pt_ids counted = {0}; /* by name: the latest section */
	int status = 0;

	/* There may be one more name, for merged threads. */
	st->named = calloc(
	    (size_t)st->thread_table.names.count + 2, sizeof(*st->named));
	if (st->named == NULL)
		return -1;
	for (uint32_t id = 1; id <= st->thread_table.count && status == 0;
	     id++) {
		const uint32_t name = group_of(st, id);
		const uint32_t section = st->thread_table.at[id].section;
		const struct pt_stat_thread *one = &st->thread_rows[id];
		struct pt_stat_thread *sum = &st->named[name];

		sum->profiled += one->profiled;
		sum->switched_out += one->switched_out;
		sum->calls += one->calls;
		if (st->opts.rows != PT_PER_FRAME ||
		    pt_ids_get(&counted, name) != section)
			sum->frames += one->frames;
		sum->waits += one->waits;
		sum->threads++;
		status = pt_ids_set(&counted, name, section);
	}
	pt_ids_free(&counted);
	return st->thread_table.failed ? -1 : status;
}

static int
stat_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;
	struct pt_stat *st = &c->stat;

	/* A capture with waits and no spans still has a report. */
	if (st->opts.rows >= PT_OF_WAITS && st->thread_table.count > 0)
		st->input.has_samples = false;
	if (pt_span_input_finish(&st->input, e) == -1)
		return -1;
	if (st->opts.by != NULL && st->keys.count > 0 && !c->found_label)
		pt_warn(st->opts.diag,
		    "--by %s: no span has that label; pt-info lists the labels",
		    st->opts.by->name);
	if (add_up_namesakes(st) == -1)
		return pt_nomem(e);
	for (uint32_t id = 1; id <= st->keys.count; id++) {
		struct pt_stat_row *row = &st->rows[id];
		const uint64_t count = pt_series_count(&row->times);

		if (st->opts.rows == PT_PER_FRAME && count > 0)
			row->times.zeros =
			    st->named[row->key.thread].frames - count;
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
	pt_span_input_free(&st->input);
	pt_thread_table_free(&st->thread_table);
	pt_keys_free(&st->keys);
	pt_buf_free(&c->scratch);
	free(st->rows);
	free(st->thread_rows);
	free(st->named);
	free(c->uses);
	free(c->tallies);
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
	st->sink.ignores_labels = opts->by == NULL;
	st->opts.loop.count_only = opts->rows != PT_PER_FRAME;
	if (pt_span_input_init(&st->input, opts->metric, &st->opts.loop,
		opts->rows == PT_PER_FRAME, opts->diag, e) == -1) {
		stat_free(&st->sink);
		return NULL;
	}
	return st;
}
