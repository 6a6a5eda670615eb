/*
 * The CPU profiles in a trace. They cover the same time as its slices, so they
 * have a metric of their own and add nothing to wall.
 */
#include <stdlib.h>

#include "format/chrome/reader.h"

/* Hermes names frames by any text, so the ids of those strings serve as ids. */
static void
read_stack_frame(struct pt_chrome_reader *t)
{
	struct pt_json *j = &t->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	struct pt_v8_node *node = pt_v8_add_node(&t->stack_frames);

	if (node == NULL)
		return;
	node->id = pt_add_string(t->s, j->item->key);
	while (pt_json_next(j, level)) {
		if (pt_json_at(j, "name"))
			node->name = pt_json_string(j);
		else if (pt_json_at(j, "parent"))
			node->parent_id = pt_json_string(j);
	}
}

void
pt_chrome_read_stack_frames(struct pt_chrome_reader *t)
{
	const uint32_t level = t->j.item->level + 1;

	if (pt_json_is(&t->j, PT_JSON_OBJECT))
		while (pt_json_next(&t->j, level))
			read_stack_frame(t);
}

static void
read_sample(struct pt_chrome_reader *t)
{
	struct pt_json *j = &t->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	struct pt_chrome_sample sample = {.time = PT_NO_TIME};
	uint32_t pid = 0, tid = 0;

	while (pt_json_next(j, level)) {
		if (pt_json_at(j, "ts"))
			sample.time = pt_json_time(j);
		else if (pt_json_at(j, "pid"))
			pid = pt_json_string(j);
		else if (pt_json_at(j, "tid"))
			tid = pt_json_string(j);
		else if (pt_json_at(j, "sf"))
			sample.frame_id = pt_json_string(j);
	}
	sample.thread = pt_chrome_thread(t, pid, tid);
	if (j->fault != PT_JSON_OK ||
	    !PT_JSON_GROW(j, t->samples, t->samples_cap, t->nsamples + 1))
		return;
	t->samples[t->nsamples++] = sample;
	if (sample.time != PT_NO_TIME)
		pt_chrome_reach(t, sample.time);
}

void
pt_chrome_read_samples(struct pt_chrome_reader *t)
{
	const uint32_t level = t->j.item->level + 1;

	if (pt_json_is(&t->j, PT_JSON_ARRAY))
		while (pt_json_next(&t->j, level))
			if (pt_json_is(&t->j, PT_JSON_OBJECT))
				read_sample(t);
}

/* Whole profiles, then each pid and id by time. */
static int
compare_chunks(const void *left, const void *right)
{
	const struct pt_chrome_chunk *a = left, *b = right;

	if ((a->role == PT_CHROME_WHOLE) != (b->role == PT_CHROME_WHOLE))
		return PT_ORDER(a->role, b->role);
	if (a->key != b->key)
		return PT_ORDER(a->key, b->key);
	if (a->time != b->time)
		return PT_ORDER(a->time, b->time);
	if (a->role != b->role)
		return PT_ORDER(a->role, b->role);
	return PT_ORDER(a->order, b->order);
}

/*
 * The first profile that starts at or after the chunk *at, which is left at the
 * profile's first chunk. It has no parts if there is none.
 */
static struct pt_v8_profile
find_profile(const struct pt_chrome_reader *t, size_t *at)
{
	const struct pt_chrome_chunk *c = t->chunks;
	size_t end;

	while (*at < t->nchunks && c[*at].role == PT_CHROME_CONTINUES)
		++*at;
	if (*at == t->nchunks)
		return (struct pt_v8_profile){NULL, 0};
	end = *at + 1;
	while (c[*at].role == PT_CHROME_OPENS && end < t->nchunks &&
	    c[end].role == PT_CHROME_CONTINUES && c[end].key == c[*at].key)
		end++;
	return (struct pt_v8_profile){t->parts + *at, end - *at};
}

int
pt_chrome_prepare_samples(struct pt_chrome_reader *t)
{
	struct pt_v8_profile profile;
	int64_t last;

	if (t->nchunks == 0)
		return 0;
	qsort(t->chunks, t->nchunks, sizeof(*t->chunks), compare_chunks);
	if (PT_DECODER_GROW(
		t->j.d, t->parts, t->parts_cap, t->nchunks, t->j.e) == -1)
		return -1;
	for (size_t i = 0; i < t->nchunks; i++)
		t->parts[i] = t->chunks[i].part;
	t->left_out[PT_CHROME_LONE_CHUNKS] = t->nchunks;
	for (size_t i = 0; (profile = find_profile(t, &i)).nparts > 0;
	     i += profile.nparts) {
		if (pt_v8_last_time(&t->v8, profile, &last) == -1)
			return -1;
		pt_chrome_reach(t, profile.parts->start);
		pt_chrome_reach(t, last);
		t->left_out[PT_CHROME_LONE_CHUNKS] -= profile.nparts;
	}
	return 0;
}

static int
push_listed_samples(struct pt_chrome_reader *t)
{
	const struct pt_v8_part all = {.to = t->stack_frames.count};

	if (pt_v8_link(&t->stack_frames, (struct pt_v8_profile){&all, 1}) == -1)
		return -1;
	for (size_t i = 0; i < t->nsamples; i++) {
		const struct pt_chrome_sample *x = &t->samples[i];
		struct pt_sample *r = pt_decoder_sample(t->j.d);

		if (x->frame_id != 0)
			r->node = pt_v8_stack(&t->stack_frames, x->frame_id);
		r->thread = pt_chrome_thread_id(t, x->thread);
		if (x->time != PT_NO_TIME)
			r->time = x->time - t->first;
		r->values[t->samples_column] = PT_WEIGHT_ONE;
		if (pt_decoder_push(t->j.d, t->j.e) == -1)
			return -1;
	}
	return 0;
}

int
pt_chrome_push_samples(struct pt_chrome_reader *t)
{
	struct pt_v8_target to = {.samples_column = t->samples_column,
	    .wall_column = -1,
	    .origin = t->first};
	struct pt_v8_profile profile;

	for (size_t i = 0; (profile = find_profile(t, &i)).nparts > 0;
	     i += profile.nparts) {
		to.thread = pt_chrome_thread_id(t, t->chunks[i].thread);
		if (pt_v8_push(&t->v8, profile, &to) == -1)
			return -1;
	}
	return t->nsamples > 0 ? push_listed_samples(t) : 0;
}
