#include "model/section_copy.h"

#include <stdlib.h>

static int
copy_strings(struct pt_strings *to, const struct pt_strings *from)
{
	uint32_t id;

	for (uint32_t i = 1; i <= from->count; i++)
		if (pt_strings_add(to, from->at[i], &id) == -1)
			return -1;
	return 0;
}

/* Replace the array that *to points at. */
static int
copy_array(void *to, size_t *cap, const void *from, size_t count, size_t size)
{
	void *array;

	if (count == 0)
		return 0;
	if (pt_array_grow(to, cap, count, size, 0) == -1)
		return -1;
	memcpy(&array, to, sizeof(array));
	memcpy(array, from, count * size);
	return 0;
}

#define COPY_ARRAY(to, cap, from, count) \
	copy_array(&(to), &(cap), from, count, sizeof(*(to)))

static int
copy_map(struct pt_map *to, const struct pt_map *from)
{
	struct pt_map_slot *slots = NULL;
	size_t cap = 0;

	if (COPY_ARRAY(slots, cap, from->slots, from->size) == -1)
		return -1;
	*to = *from;
	to->slots = slots;
	return 0;
}

static int
copy_tables(struct pt_section *to, const struct pt_section *s)
{
	for (uint32_t id = 1; id <= s->modules.count; id++)
		pt_add_module(to, *pt_module(s, id));
	/* A reader may have appended frames that are equal to others. */
	for (uint32_t id = 1; id <= s->frames.count; id++)
		if (pt_add_frame(to, *pt_frame(s, id)) != id)
			pt_append_frame(to, *pt_frame(s, id));
	if (to->fault != PT_SECTION_OK ||
	    copy_strings(&to->strings, &s->strings) == -1 ||
	    copy_strings(&to->labels, &s->labels) == -1 ||
	    COPY_ARRAY(to->nodes, to->nodes_cap, s->nodes,
		(size_t)s->nnodes + 1) == -1 ||
	    COPY_ARRAY(to->threads, to->threads_cap, s->threads,
		(size_t)s->nthreads + 1) == -1 ||
	    COPY_ARRAY(to->metrics, to->metrics_cap, s->metrics, s->nmetrics) ==
		-1 ||
	    COPY_ARRAY(to->attrs, to->attrs_cap, s->attrs, s->nattrs) == -1 ||
	    COPY_ARRAY(to->owners.at, to->owners.cap, s->owners.at,
		s->owners.cap) == -1 ||
	    copy_map(&to->node_attrs, &s->node_attrs) == -1 ||
	    copy_map(&to->later_callees, &s->later_callees) == -1 ||
	    copy_map(&to->owner_by_key, &s->owner_by_key) == -1 ||
	    copy_map(&to->track_owner_by_key, &s->track_owner_by_key) == -1)
		return -1;
	/* The room after the copied owners is not cleared. */
	to->owners.cap = s->owners.cap;
	return 0;
}

struct pt_section *
pt_section_copy(const struct pt_section *s, struct pt_error *e)
{
	struct pt_section *copy = pt_section_new(SIZE_MAX, e);

	if (copy == NULL)
		return NULL;
	if (copy_tables(copy, s) == -1) {
		pt_section_free(copy);
		pt_nomem(e);
		return NULL;
	}
	copy->nnodes = s->nnodes;
	copy->nthreads = s->nthreads;
	copy->nmetrics = s->nmetrics;
	copy->nattrs = s->nattrs;
	copy->private_attrs = s->private_attrs;
	copy->summed = s->summed;
	copy->bytes = s->bytes;
	copy->max_bytes = s->max_bytes;
	return copy;
}
