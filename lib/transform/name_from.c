#include "transform/name_from.h"

#include <stdlib.h>

#include "base/text.h"
#include "model/nest.h"
#include "transform/stage.h"

struct open_span {
	int64_t end;
	uint32_t node, renamed; /* its stack as it came, and as it left */
};

struct open_spans {
	struct open_span *at; /* outermost first */
	size_t depth, cap;
};

struct name_from {
	struct pt_stage stage;
	struct pt_label_keys *keys;
	struct open_spans *threads;
	size_t threads_cap;
	struct pt_ids
	    names; /* by label set: the name plus 1, which is 1 for none */
	struct pt_ids path;
	struct pt_buf scratch;
	bool failed;
};

/* The name that these labels give, or 0. */
static uint32_t
name_of(struct name_from *n, struct pt_section *s, uint32_t labels)
{
	uint32_t name = pt_ids_get(&n->names, labels);

	if (name != 0)
		return name - 1;
	pt_label_keys_note(n->keys, pt_labels(s, labels));
	for (size_t i = 0; i < n->keys->count && name == 0; i++)
		name = pt_add_string(s,
		    pt_unescape(&n->scratch,
			pt_label_keys_value(n->keys, i, pt_labels(s, labels))));
	n->failed |= pt_ids_set(&n->names, labels, name + 1) == -1;
	return name;
}

/* The stack, with the part that it shares with the parent span renamed. */
static uint32_t
graft(struct name_from *n, struct pt_section *s, uint32_t node,
    const struct open_span *parent)
{
	uint32_t count = 0, at = node;

	if (parent->node == parent->renamed)
		return node;
	for (; s->nodes[at].depth > s->nodes[parent->node].depth;
	     at = s->nodes[at].caller)
		n->failed |=
		    pt_ids_set(&n->path, count++, s->nodes[at].frame) == -1;
	if (at != parent->node || n->failed)
		return node;
	for (at = parent->renamed; count > 0;)
		at = pt_add_node(s, at, n->path.at[--count]);
	return at;
}

static void
rename_span(struct name_from *n, struct pt_section *s, struct pt_sample *span)
{
	struct open_spans *open = &n->threads[span->thread];
	struct open_span self = {
	    span->time + span->duration, span->node, span->node};
	const uint32_t name = name_of(n, s, span->labels);
	const size_t cap = open->cap;

	while (open->depth > 0 &&
	    !pt_span_holds(s, open->at[open->depth - 1].node,
		open->at[open->depth - 1].end, span))
		open->depth--;
	if (open->depth > 0)
		self.renamed =
		    graft(n, s, span->node, &open->at[open->depth - 1]);
	/* A span with its parent's stack has lost its own frame to --hide. */
	if (name != 0 && span->node != 0 &&
	    (open->depth == 0 ||
		open->at[open->depth - 1].node != span->node)) {
		struct pt_frame frame = *pt_node_frame(s, span->node);
		const uint32_t caller = s->nodes[self.renamed].caller;

		frame.name = name;
		self.renamed = pt_add_node(s, caller, pt_add_frame(s, frame));
	}
	span->node = self.renamed;
	if (PT_GROW(open->at, open->cap, open->depth + 1) == -1) {
		n->failed = true;
		return;
	}
	open->at[open->depth++] = self;
	if (open->cap > cap)
		pt_section_charge(s, (open->cap - cap) * sizeof(self));
}

static int
name_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct name_from *n = (struct name_from *)sink;

	if (PT_GROW_ZERO(n->threads, n->threads_cap, (size_t)s->nthreads + 1) ==
	    -1)
		return pt_nomem(e);
	for (size_t i = 0; i < count && !n->failed; i++)
		if (pt_is_span(&samples[i]))
			rename_span(n, s, &samples[i]);
	if (n->failed || n->scratch.failed || n->keys->scratch.failed)
		return pt_nomem(e);
	if (pt_stage_check(s, e) == -1)
		return -1;
	return pt_sink_samples(n->stage.next, s, samples, count, e);
}

static void
forget_section(struct name_from *n)
{
	for (size_t i = 0; i < n->threads_cap; i++)
		free(n->threads[i].at);
	free(n->threads);
	pt_ids_free(&n->names);
	pt_ids_free(&n->path);
	pt_buf_free(&n->scratch);
	*n = (struct name_from){.stage = n->stage, .keys = n->keys};
}

static int
name_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	forget_section((struct name_from *)sink);
	return pt_stage_end(sink, s, e);
}

static void
name_free(struct pt_sink *sink)
{
	forget_section((struct name_from *)sink);
	free(sink);
}

struct pt_sink *
pt_name_from_stage(
    struct pt_label_keys *keys, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = pt_stage_begin,
	    .samples = name_samples,
	    .event = pt_stage_event,
	    .end = name_end,
	    .finish = pt_stage_finish,
	    .free = name_free};
	struct name_from *n = pt_stage_new(&ops, sizeof(*n), next, e);

	if (n == NULL)
		return NULL;
	n->keys = keys;
	return &n->stage.sink;
}
