/* Reading a timeline's threads back. */
#include <stdlib.h>

#include "codec/timeline/timeline.h"
#include "model/attrs.h"

/* Claim the thread's own tid if it can be had: 1, 0 or -1. */
static int
claim_tid(struct pt_timeline_writer *t, uint32_t thread, uint64_t max,
    bool by_process, struct pt_map *taken)
{
	const struct pt_section *s = t->section;
	const struct pt_str attrs = pt_string(s, s->threads[thread].attrs);
	const struct pt_str pid = pt_attr_get(attrs, PT_ATTR_PID);
	uint64_t tid, key;

	if (!pt_parse_uint(pt_attr_get(attrs, PT_ATTR_TID), &tid) || tid > max)
		return 0;
	key = by_process && pid.p != NULL ? tid ^ pt_hash(pid.p, pid.len) : tid;
	if (pt_map_get(&taken[1], key) != 0)
		return 0;
	t->threads[thread]->tid = tid;
	return pt_map_put(&taken[1], key, 1) == -1 ||
		pt_map_put(&taken[0], tid, 1) == -1 ?
	    -1 :
	    1;
}

int
pt_timeline_number(struct pt_timeline_writer *t, uint64_t max, bool by_process,
    struct pt_error *e)
{
	struct pt_map taken[2] = {0}; /* anywhere, and in each process */
	uint64_t spare = 0;
	int status = 0;

	for (uint32_t i = 0; i < t->nthreads && status != -1; i++) {
		if (t->threads[i] == NULL ||
		    pt_thread_owner(t->section, i) != i)
			continue;
		status = claim_tid(t, i, max, by_process, taken);
		t->threads[i]->needs_name = status == 0;
	}
	for (uint32_t i = 0; i < t->nthreads && status != -1; i++) {
		struct pt_timeline_thread *track = t->threads[i];
		const uint32_t owner = pt_thread_owner(t->section, i);

		if (track == NULL)
			continue;
		/* An owner comes before its tracks. */
		if (owner != i) {
			track->tid = t->threads[owner]->tid;
			track->needs_name = t->threads[owner]->needs_name;
			continue;
		}
		if (track->needs_name) {
			while (pt_map_get(&taken[0], ++spare) != 0)
				;
			track->tid = spare;
		}
		track->needs_name |= t->section->threads[i].name != 0;
	}
	pt_map_free(&taken[0]);
	pt_map_free(&taken[1]);
	return status == -1 ? pt_nomem(e) : 0;
}

static void
read_ahead(struct pt_edges *edges)
{
	edges->next_depth = pt_spill_buf_read(&edges->reader, &edges->next,
				sizeof(edges->next)) ?
	    edges->section->nodes[edges->next.node].depth :
	    0;
}

int
pt_edges_open(struct pt_edges *edges, struct pt_timeline_writer *t,
    const struct pt_timeline_thread *track, struct pt_error *e)
{
	*edges = (struct pt_edges){.section = t->section,
	    .reader = pt_timeline_rewind(t, &track->layout.slices),
	    .open = calloc(track->layout.max_depth + 1, sizeof(*edges->open))};
	if (edges->open == NULL)
		return pt_nomem(e);
	read_ahead(edges);
	return 0;
}

bool
pt_edges_next(struct pt_edges *edges)
{
	edges->opened = edges->count;
	edges->opens = edges->next_depth > edges->depth;
	if (edges->opens) {
		edges->slice = edges->open[edges->depth++] = edges->next;
		edges->count++;
		read_ahead(edges);
		return true;
	}
	if (edges->depth == 0)
		return false;
	edges->slice = edges->open[--edges->depth];
	return true;
}

void
pt_edges_close(struct pt_edges *edges)
{
	free(edges->open);
}
