#include "model/capture_stats.h"

#include <stdlib.h>

#include "model/frame_mark.h"

static void
see_time(struct pt_capture_stats *c, int64_t time, int64_t duration)
{
	int64_t end = duration == PT_NO_TIME ? time : time + duration;

	c->first = c->has_times ? PT_MIN(c->first, time) : time;
	c->last = c->has_times ? PT_MAX(c->last, end) : end;
	c->has_times = true;
}

static int
cover(
    struct pt_capture_stats *c, const struct pt_section *s, struct pt_error *e)
{
	if (PT_GROW_ZERO(c->metrics, c->metrics_cap, s->nmetrics) == -1 ||
	    PT_GROW_ZERO(c->threads, c->threads_cap, (size_t)s->nthreads + 1) ==
		-1 ||
	    PT_GROW_ZERO(c->nodes, c->nodes_cap, (size_t)s->nnodes + 1) == -1 ||
	    PT_GROW_ZERO(
		c->labels.at, c->labels.cap, (size_t)s->labels.count + 1) == -1)
		return pt_nomem(e);
	return 0;
}

int
pt_capture_stats_samples(struct pt_capture_stats *c, const struct pt_section *s,
    const struct pt_sample *samples, size_t count, struct pt_error *e)
{
	if (cover(c, s, e) == -1)
		return -1;
	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		c->spans += pt_is_span(r);
		c->samples += !pt_is_span(r);
		c->threads[r->thread]++;
		c->nodes[r->node] = 1;
		c->labels.at[r->labels] = 1;
		if (r->time != PT_NO_TIME) {
			c->timed++;
			see_time(c, r->time, r->duration);
		}
		for (size_t i = 0; i < s->nmetrics; i++) {
			struct pt_capture_stats_metric *m = &c->metrics[i];
			pt_weight w = r->values[i];

			m->sum += w;
			m->used |= w != 0;
			m->negative |= w < 0;
			m->fractional |= pt_weight_of(pt_weight_whole(w)) != w;
		}
	}
	return 0;
}

int
pt_capture_stats_event(
    struct pt_capture_stats *c, const struct pt_event *n, struct pt_error *e)
{
	c->counters += n->kind == PT_COUNTER;
	c->waits += n->kind == PT_WAIT;
	c->bookmarks += n->kind == PT_BOOKMARK;
	c->extras += n->kind == PT_EXTRA;
	if (pt_event_is_frame_mark(n, NULL)) {
		c->frame_marks++;
		return 0;
	}
	if (n->kind == PT_EXTRA)
		return 0;
	if (PT_GROW_ZERO(c->threads, c->threads_cap, (size_t)n->thread + 1) ==
	    -1)
		return pt_nomem(e);
	c->threads[n->thread]++;
	if (n->time != PT_NO_TIME)
		see_time(c, n->time, n->kind == PT_WAIT ? n->duration : 0);
	return 0;
}

int
pt_capture_stats_end(
    struct pt_capture_stats *c, const struct pt_section *s, struct pt_error *e)
{
	enum {
		LEAF = 1,
		CALLER = 2
	};

	if (cover(c, s, e) == -1)
		return -1;
	if (pt_ids_set(&c->frames, s->frames.count, 0) == -1)
		return pt_nomem(e);
	for (uint32_t id = s->nnodes; id > 0; id--) {
		const struct pt_node *node = &s->nodes[id];

		if (c->nodes[id] == 0)
			continue;
		c->stacks += c->nodes[id] & LEAF;
		c->max_depth = PT_MAX(c->max_depth, node->depth);
		c->nodes[node->caller] |= CALLER;
		c->frames.at[node->frame] = 1;
	}
	return 0;
}

void
pt_capture_stats_free(struct pt_capture_stats *c)
{
	free(c->metrics);
	free(c->threads);
	free(c->nodes);
	pt_ids_free(&c->labels);
	pt_ids_free(&c->frames);
	*c = (struct pt_capture_stats){0};
}
