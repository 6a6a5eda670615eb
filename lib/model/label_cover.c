#include "model/label_cover.h"

#include <stdlib.h>

#include "base/text.h"
#include "model/attrs.h"
#include "model/budget.h"
#include "model/nest.h"

/* The outermost open span of one value. */
struct open_cover {
	struct pt_sample span;
	uint32_t value;
	/* The weight in it so far: all, and that which has its value itself. */
	pt_weight all, own;
};

struct pt_open_covers {
	struct open_cover *at; /* outermost first */
	size_t depth, cap;
};

/* Append the labels that have the key, and return whether there was one. */
static bool
add_values(struct pt_label_cover *c, struct pt_str labels, const char *key)
{
	const size_t start = c->scratch.len;
	struct pt_attr label;

	while (pt_attr_next(&labels, &label))
		if (pt_str_is(pt_unescape(&c->keys->scratch, label.key), key))
			pt_attrs_append(&c->scratch, label.whole);
	return c->scratch.len > start;
}

/* One id for the values of the keys, or 0 if a key is missing. */
static int
find_value(struct pt_label_cover *c, struct pt_section *s, uint32_t labels,
    uint32_t *value)
{
	bool has_all = true;

	if ((*value = pt_ids_get(&c->value_of, labels)) != 0) {
		--*value;
		return 0;
	}
	c->scratch.len = 0;
	for (size_t i = 0; i < c->keys->count && has_all; i++)
		has_all =
		    add_values(c, pt_labels(s, labels), c->keys->at[i].name);
	if (c->scratch.failed ||
	    (has_all &&
		pt_strings_add(&c->values, pt_buf_str(&c->scratch), value) ==
		    -1))
		return -1;
	pt_section_charge(s, c->scratch.len + PT_HASH_ENTRY_BYTES);
	return pt_ids_set(&c->value_of, labels, *value + 1);
}

static int
close_innermost(
    struct pt_label_cover *c, struct pt_open_covers *open, struct pt_error *e)
{
	const struct open_cover *cover = &open->at[--open->depth];

	if (open->depth > 0)
		open->at[open->depth - 1].all += cover->all;
	if (cover->all == cover->own)
		return 0;
	return c->closed(c, &cover->span, cover->all - cover->own, e);
}

/* The open span of this value, which is the new span if there was none. */
static struct open_cover *
find_cover(struct pt_label_cover *c, struct pt_section *s,
    const struct pt_sample *span, uint32_t value)
{
	struct pt_open_covers *open = &c->threads[span->thread];
	const uint64_t key = pt_pair(span->thread, value);
	const uint32_t depth = pt_map_get(&c->depth_of, key);

	if (depth != 0 && depth <= open->depth &&
	    open->at[depth - 1].value == value)
		return &open->at[depth - 1];
	if (PT_GROW(open->at, open->cap, open->depth + 1) == -1 ||
	    pt_map_put(&c->depth_of, key, (uint32_t)open->depth + 1) == -1)
		return NULL;
	if (depth == 0)
		pt_section_charge(s, PT_HASH_ENTRY_BYTES);
	open->at[open->depth] =
	    (struct open_cover){.span = *span, .value = value};
	return &open->at[open->depth++];
}

static int
add_span(struct pt_label_cover *c, struct pt_section *s,
    const struct pt_sample *span, pt_weight weight, struct pt_error *e)
{
	struct pt_open_covers *open = &c->threads[span->thread];
	struct open_cover *cover;
	uint32_t value;

	while (open->depth > 0) {
		const struct pt_sample *outer = &open->at[open->depth - 1].span;

		if (pt_span_holds(
			s, outer->node, outer->time + outer->duration, span))
			break;
		if (close_innermost(c, open, e) == -1)
			return -1;
	}
	if (find_value(c, s, span->labels, &value) == -1)
		return pt_nomem(e);
	if (value != 0) {
		if ((cover = find_cover(c, s, span, value)) == NULL)
			return pt_nomem(e);
		cover->own += weight;
	}
	if (open->depth > 0)
		open->at[open->depth - 1].all += weight;
	return 0;
}

int
pt_label_cover_samples(struct pt_label_cover *c, struct pt_section *s,
    const struct pt_sample *samples, size_t count, int column,
    struct pt_error *e)
{
	if (PT_GROW_ZERO(c->threads, c->threads_cap, (size_t)s->nthreads + 1) ==
	    -1)
		return pt_nomem(e);
	for (const struct pt_sample *r = samples; r < samples + count; r++)
		if (pt_is_span(r) &&
		    add_span(c, s, r, r->values[column], e) == -1)
			return -1;
	return pt_section_check(s, e) == -1 ?
	    pt_fail_in(e, "%s", pt_section_source(s)) :
	    0;
}

int
pt_label_cover_flush(struct pt_label_cover *c, struct pt_error *e)
{
	for (size_t i = 0; i < c->threads_cap; i++)
		while (c->threads[i].depth > 0)
			if (close_innermost(c, &c->threads[i], e) == -1)
				return -1;
	return 0;
}

void
pt_label_cover_clear(struct pt_label_cover *c)
{
	for (size_t i = 0; i < c->threads_cap; i++)
		free(c->threads[i].at);
	free(c->threads);
	pt_strings_free(&c->values);
	pt_ids_free(&c->value_of);
	pt_map_free(&c->depth_of);
	pt_buf_free(&c->scratch);
	*c = (struct pt_label_cover){.keys = c->keys, .closed = c->closed};
}
