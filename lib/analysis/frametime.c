#include "analysis/frametime.h"

#include <stdlib.h>

#include "analysis/frametime_worst.h"

/* A thread of the current section, and its open frame. */
struct thread {
	struct pt_frametime frame; /* of kind 0 if there is none */
	uint32_t node, root; /* the frame's stack, and their id together */
	uint32_t first;      /* of the paths that the frame has used */
};

struct collector {
	struct pt_frametimes frames;
	size_t kinds_cap, paths_cap, kept_cap, parts_cap;

	/* For the current section. */
	uint32_t first_kind, first_path;
	size_t first_kept;
	struct thread *threads;
	size_t threads_cap;
	struct pt_map roots;      /* thread and a frame's node to a root */
	struct pt_ids root_kinds; /* root to kind */
	struct pt_map kinds;      /* thread row and name to a series */
	struct pt_map callees;    /* path and name to a path */
	struct pt_map by_node;    /* root and node to a path */
	struct pt_ids trail;
	size_t unpaid; /* bytes that the section has yet to be charged */
};

/* The functions that give an id give 0 if memory runs out. */
static uint32_t
add_path(struct collector *c, uint32_t kind, uint32_t caller, uint32_t name)
{
	struct pt_frametimes *f = &c->frames;

	if (PT_GROW(f->paths, c->paths_cap, (size_t)f->npaths + 2) == -1)
		return 0;
	f->paths[++f->npaths] =
	    (struct pt_call_path){.kind = kind, .caller = caller, .name = name};
	c->unpaid += sizeof(*f->paths);
	return f->npaths;
}

static uint32_t
find_callee(struct collector *c, uint32_t caller, struct pt_str text)
{
	const uint32_t name =
	    pt_thread_table_add_name(&c->frames.thread_table, text);
	uint32_t id = pt_map_get(&c->callees, pt_pair(caller, name));

	if (c->frames.thread_table.failed)
		return 0;
	if (id != 0)
		return id;
	id = add_path(c, c->frames.paths[caller].kind, caller, name);
	if (id == 0 || pt_map_put(&c->callees, pt_pair(caller, name), id) == -1)
		return 0;
	return id;
}

/* The part of the stack from the frame's own span down. */
static uint32_t
find_path(struct collector *c, const struct pt_section *s,
    const struct thread *t, uint32_t node)
{
	uint32_t path = 0, steps = 0;

	for (; node != t->node && node != 0; node = s->nodes[node].caller) {
		if ((path = pt_map_get(&c->by_node, pt_pair(t->root, node))) !=
		    0)
			break;
		if (pt_ids_set(&c->trail, steps++, node) == -1)
			return 0;
	}
	if (path == 0)
		path = c->frames.kinds[t->frame.kind].path;
	c->unpaid += 2 * sizeof(struct pt_map_slot) * steps;
	while (steps > 0) {
		node = c->trail.at[--steps];
		path = find_callee(c, path, pt_node_name(s, node));
		if (path == 0 ||
		    pt_map_put(&c->by_node, pt_pair(t->root, node), path) == -1)
			return 0;
	}
	return path;
}

static uint32_t
find_kind(struct collector *c, const struct pt_section *s,
    const struct pt_sample *span)
{
	struct pt_frametimes *f = &c->frames;
	struct pt_frametime_series kind = {
	    .floor = -1, .next_floor = INT64_MAX};
	uint64_t key;
	uint32_t id;

	kind.thread_row =
	    pt_thread_table_add(&f->thread_table, s, span->thread);
	kind.name = pt_thread_table_add_name(
	    &f->thread_table, pt_node_name(s, span->node));
	if (f->thread_table.failed)
		return 0;
	key = pt_pair(kind.thread_row, kind.name);
	if ((id = pt_map_get(&c->kinds, key)) != 0)
		return id;
	id = f->nkinds + 1;
	if ((kind.path = add_path(c, id, 0, kind.name)) == 0 ||
	    PT_GROW(f->kinds, c->kinds_cap, (size_t)id + 1) == -1 ||
	    pt_map_put(&c->kinds, key, id) == -1)
		return 0;
	f->kinds[id] = kind;
	c->unpaid += sizeof(kind);
	return ++f->nkinds;
}

static uint32_t
find_root(struct collector *c, const struct pt_section *s,
    const struct pt_sample *span)
{
	const uint64_t key = pt_pair(span->thread, span->node);
	uint32_t root = pt_map_get(&c->roots, key), kind;

	if (root != 0)
		return root;
	root = (uint32_t)c->roots.count + 1;
	if ((kind = find_kind(c, s, span)) == 0 ||
	    pt_ids_set(&c->root_kinds, root, kind) == -1 ||
	    pt_map_put(&c->roots, key, root) == -1)
		return 0;
	return root;
}

/*
 * Whether the frame could be among the worst. Once enough frames of its series
 * have been seen, the shortest of them is a minimum that later ones must
 * exceed.
 */
static bool
is_worth_keeping(const struct pt_frametimes_opts *opts,
    struct pt_frametime_series *kind, int64_t duration)
{
	if (opts->keep != PT_KEEP_WORST)
		return opts->keep == PT_KEEP_ALL;
	if (duration <= kind->floor)
		return false;
	kind->next_floor = PT_MIN(kind->next_floor, duration);
	if (++kind->above_floor == opts->worst) {
		kind->floor = kind->next_floor;
		kind->next_floor = INT64_MAX;
		kind->above_floor = 0;
	}
	return true;
}

static inline int
settle_path(struct collector *c, uint32_t id, bool keep, struct pt_error *e)
{
	struct pt_frametimes *f = &c->frames;
	struct pt_call_path *path = &f->paths[id];
	int64_t self;

	if (!pt_weight_fits(path->in_frame))
		return pt_fatal(e, "a sum in a frame overflows 64 bits");
	self = pt_weight_round(path->in_frame);
	path->in_frame = 0;
	path->listed = false;
	if (pt_series_add(&path->selves, self) == -1 ||
	    (keep && PT_GROW(f->parts, c->parts_cap, f->nparts + 1) == -1))
		return pt_nomem(e);
	if (keep)
		f->parts[f->nparts++] = (struct pt_frametime_part){self, id};
	c->unpaid += sizeof(uint32_t) + (keep ? sizeof(*f->parts) : 0);
	return 0;
}

static int
close_frame(struct collector *c, struct thread *t, struct pt_error *e)
{
	struct pt_frametimes *f = &c->frames;
	struct pt_frametime_series *kind;
	bool keep;

	if (t->frame.kind == 0)
		return 0;
	kind = &f->kinds[t->frame.kind];
	keep = is_worth_keeping(&f->opts, kind, t->frame.duration);
	t->frame.first = f->nparts;
	for (; t->first != 0; t->first = f->paths[t->first].next)
		if (settle_path(c, t->first, keep, e) == -1)
			return -1;
	t->frame.count = (uint32_t)(f->nparts - t->frame.first);
	if (keep && PT_GROW(f->kept, c->kept_cap, f->nkept + 1) == -1)
		return pt_nomem(e);
	if (keep)
		f->kept[f->nkept++] = t->frame;
	c->unpaid += keep ? sizeof(*f->kept) : 0;
	return 0;
}

static int
open_frame(struct collector *c, const struct pt_section *s,
    const struct pt_sample *span, struct pt_error *e)
{
	struct pt_frametimes *f = &c->frames;
	struct thread *t = &c->threads[span->thread];
	struct pt_frametime_series *kind;

	if (close_frame(c, t, e) == -1)
		return -1;
	if ((t->root = find_root(c, s, span)) == 0)
		return pt_nomem(e);
	t->node = span->node;
	t->frame = (struct pt_frametime){.start = span->time,
	    .duration = span->duration,
	    .index = f->rules.threads[span->thread].frames - 1,
	    .kind = c->root_kinds.at[t->root]};
	kind = &f->kinds[t->frame.kind];
	if (PT_GROW(kind->durations, kind->cap, kind->count + 1) == -1)
		return pt_nomem(e);
	kind->durations[kind->count++] = span->duration;
	c->unpaid += sizeof(*kind->durations);
	f->total++;
	return 0;
}

static inline int
add_span(struct collector *c, const struct pt_section *s,
    const struct pt_sample *span, struct pt_error *e)
{
	struct pt_frametimes *f = &c->frames;
	struct thread *t = &c->threads[span->thread];
	const enum pt_frametime_role place =
	    pt_frametime_rules_classify(&f->rules, s, span, e);
	struct pt_call_path *path;
	uint32_t id;

	if (place == PT_ROLE_FAILED ||
	    (place == PT_OPENS_FRAME && open_frame(c, s, span, e) == -1))
		return -1;
	if (place == PT_OUTSIDE_FRAMES || f->opts.keep != PT_KEEP_WORST)
		return 0;
	id = pt_map_get(&c->by_node, pt_pair(t->root, span->node));
	if (id == 0 && (id = find_path(c, s, t, span->node)) == 0)
		return pt_nomem(e);
	path = &f->paths[id];
	path->in_frame += pt_frametime_rules_self(&f->rules, span);
	if (!path->listed) {
		path->listed = true;
		path->next = t->first;
		t->first = id;
	}
	return 0;
}

static void
forget_section(struct collector *c)
{
	free(c->threads);
	c->threads = NULL;
	c->threads_cap = 0;
	pt_map_free(&c->roots);
	pt_ids_free(&c->root_kinds);
	pt_map_free(&c->kinds);
	pt_map_free(&c->callees);
	pt_map_free(&c->by_node);
	pt_ids_free(&c->trail);
}

static int
frames_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;

	(void)s, (void)e;
	c->first_kind = c->frames.nkinds + 1;
	c->first_path = c->frames.npaths + 1;
	c->first_kept = c->frames.nkept;
	pt_frametime_rules_begin(&c->frames.rules);
	pt_thread_table_begin(&c->frames.thread_table);
	return 0;
}

static int
frames_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;
	struct pt_frametime_rules *rules = &c->frames.rules;

	if (pt_frametime_rules_batch(rules, s, samples, &count, e) == -1)
		return -1;
	if (PT_GROW_ZERO(c->threads, c->threads_cap, rules->nthreads) == -1)
		return pt_nomem(e);
	c->unpaid = 0;
	for (size_t i = 0; i < count; i++)
		if (add_span(c, s, &samples[i], e) == -1)
			return -1;
	return pt_frametime_rules_charge(s, c->unpaid, e);
}

static int
frames_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;

	for (size_t i = 0; i < c->threads_cap; i++)
		if (close_frame(c, &c->threads[i], e) == -1)
			return -1;
	forget_section(c);
	/* A thread without frames can still share the name of one with them. */
	for (uint32_t i = s->nthreads;
	     i > 0 && c->frames.nkinds >= c->first_kind; i--)
		if (pt_thread_table_add(&c->frames.thread_table, s, i) == 0)
			return pt_nomem(e);
	if (pt_worst_judge_section(&c->frames, c->first_kind, c->first_path,
		c->first_kept, e) == -1)
		return -1;
	return pt_frametime_rules_end(&c->frames.rules, s, e);
}

static int
frames_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct pt_frametimes *f = (struct pt_frametimes *)sink;

	pt_worst_rank(f);
	return pt_frametime_rules_finish(&f->rules, e);
}

static void
frames_free(struct pt_sink *sink)
{
	struct pt_frametimes *f = (struct pt_frametimes *)sink;

	forget_section((struct collector *)sink);
	for (uint32_t id = 1; id <= f->nkinds; id++)
		free(f->kinds[id].durations);
	for (uint32_t id = 1; id <= f->npaths; id++)
		pt_series_free(&f->paths[id].selves);
	pt_frametime_rules_free(&f->rules);
	pt_thread_table_free(&f->thread_table);
	free(f->kinds);
	free(f->paths);
	free(f->kept);
	free(f->parts);
	free(f);
}

struct pt_frametimes *
pt_frametimes_new(const struct pt_frametimes_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = frames_begin,
	    .samples = frames_samples,
	    .end = frames_end,
	    .finish = frames_finish,
	    .free = frames_free};
	struct pt_frametimes *f =
	    pt_sink_new(&ops, sizeof(struct collector), e);

	if (f == NULL)
		return NULL;
	f->opts = *opts;
	pt_frametime_rules_init(
	    &f->rules, opts->metric, opts->frame, opts->diag);
	return f;
}
