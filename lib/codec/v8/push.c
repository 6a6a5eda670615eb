/* From the arrays of a pt_v8 to samples. */
#include "codec/v8/v8.h"

/*
 * A walk along a profile's time deltas. A negative delta does not move time
 * back.
 */
struct clock {
	const struct pt_v8_part *part, *end;
	size_t next;
	pt_weight sum;
	int64_t time; /* PT_NO_TIME before the first delta and after the last */
};

static struct clock
start_clock(struct pt_v8_profile profile)
{
	return (struct clock){profile.parts, profile.parts + profile.nparts,
	    profile.parts->from.deltas, profile.parts->start, PT_NO_TIME};
}

/* Take the next delta; false if there is none. */
static inline bool
tick(const struct pt_v8 *v8, struct clock *c)
{
	while (c->part < c->end && c->next == c->part->to.deltas)
		if (++c->part < c->end)
			c->next = c->part->from.deltas;
	if (c->part == c->end) {
		c->time = PT_NO_TIME;
		return false;
	}
	c->sum += v8->deltas[c->next++];
	c->time = PT_MAX(c->time, (int64_t)c->sum);
	return true;
}

int
pt_v8_last_time(
    const struct pt_v8 *v8, struct pt_v8_profile profile, int64_t *last)
{
	struct clock clock = start_clock(profile);

	*last = PT_MAX(profile.parts->start, profile.parts->end);
	while (tick(v8, &clock)) {
		if (pt_weight_abs(clock.sum) > PT_JSON_MAX_TIME)
			return pt_fail(v8->j->e,
			    "%s: timeDeltas add up to more than 146 years",
			    v8->j->d->in->name);
		*last = PT_MAX(*last, clock.time);
	}
	return 0;
}

/*
 * The file says how many of a node's samples fell on each line, but not which.
 * Deal them out in order, in those proportions.
 */
static uint32_t
next_stack(struct pt_v8 *v8, struct pt_v8_node *node)
{
	const struct pt_v8_tick *entries = v8->ticks + node->ticks;
	size_t low = 0, high = node->nticks - 1;
	const pt_weight place = (pt_weight)(2 * node->pushed++ + 1) *
	    entries[high].sum / ((pt_weight)2 * node->nsamples);

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (entries[middle].sum <= place)
			low = middle + 1;
		else
			high = middle;
	}
	return pt_v8_stack_at_line(v8, node, entries[low].line);
}

/* The stack of the part's sample with this index. */
static uint32_t
sample_stack(struct pt_v8 *v8, const struct pt_v8_part *part, size_t i)
{
	struct pt_v8_node *node = pt_v8_find(v8, v8->samples[i]);
	const size_t line = part->from.lines + i - part->from.samples;

	if (node == NULL)
		return pt_v8_stack(v8, v8->samples[i]);
	if (line < part->to.lines)
		return pt_v8_stack_at_line(v8, node, v8->lines[line]);
	return node->nticks > 0 ? next_stack(v8, node) : node->stack;
}

static void
count_samples(struct pt_v8 *v8, const struct pt_v8_part *part)
{
	for (size_t i = part->from.samples; i < part->to.samples; i++) {
		struct pt_v8_node *node = pt_v8_find(v8, v8->samples[i]);

		if (node != NULL)
			node->nsamples++;
	}
}

static int
push_count(struct pt_v8 *v8, const struct pt_v8_target *to, uint32_t stack,
    int64_t count)
{
	struct pt_sample *r = pt_decoder_sample(v8->j->d);

	r->node = stack;
	r->thread = to->thread;
	r->values[to->samples_column] = pt_weight_of(count);
	return count == 0 ? 0 : pt_decoder_push(v8->j->d, v8->j->e);
}

/* For a profile that lists no samples. */
static int
push_hits(struct pt_v8 *v8, const struct pt_v8_part *part,
    const struct pt_v8_target *to)
{
	for (size_t i = part->from.nodes; i < part->to.nodes; i++) {
		const struct pt_v8_node *node = &v8->nodes[i];
		int64_t done = 0;

		for (uint32_t k = 0; k < node->nticks; k++) {
			const struct pt_v8_tick *entry =
			    &v8->ticks[node->ticks + k];
			const int64_t sum =
			    (int64_t)PT_MIN(entry->sum, (uint64_t)node->hits);

			if (push_count(v8, to,
				pt_v8_stack_at_line(v8, node, entry->line),
				sum - done) == -1)
				return -1;
			done = sum;
		}
		if (push_count(v8, to, node->stack, node->hits - done) == -1)
			return -1;
	}
	return 0;
}

/* A sample weighs the time until the next. *left counts those to come. */
static int
push_samples(struct pt_v8 *v8, const struct pt_v8_part *part,
    const struct pt_v8_target *to, struct clock *clock, size_t *left)
{
	struct pt_decoder *d = v8->j->d;

	for (size_t i = part->from.samples; i < part->to.samples; i++) {
		struct pt_sample *r = pt_decoder_sample(d);
		const int64_t time = clock->time;

		r->node = sample_stack(v8, part, i);
		r->thread = to->thread;
		if (time != PT_NO_TIME)
			r->time = time - to->origin;
		r->values[to->samples_column] = PT_WEIGHT_ONE;
		if (--*left > 0 && tick(v8, clock) && to->wall_column != -1)
			r->values[to->wall_column] =
			    pt_weight_of(clock->time - time);
		if (pt_decoder_push(d, v8->j->e) == -1)
			return -1;
	}
	return 0;
}

int
pt_v8_push(struct pt_v8 *v8, struct pt_v8_profile profile,
    const struct pt_v8_target *to)
{
	const struct pt_v8_part *part, *end = profile.parts + profile.nparts;
	struct clock clock = start_clock(profile);
	size_t samples = 0, deltas = 0, left;
	int status = pt_v8_link(v8, profile);

	for (part = profile.parts; part < end; part++) {
		samples += part->to.samples - part->from.samples;
		deltas += part->to.deltas - part->from.deltas;
		if (v8->count.ticks > 0)
			count_samples(v8, part);
	}
	if (deltas > 0 && deltas < samples && !v8->warned) {
		v8->warned = true;
		pt_decoder_warn(v8->j->d,
		    "a CPU profile gives the times of only %zu of its %zu samples",
		    deltas, samples);
	}
	left = samples;
	tick(v8, &clock);
	for (part = profile.parts; part < end && status == 0; part++)
		status = samples == 0 ?
		    push_hits(v8, part, to) :
		    push_samples(v8, part, to, &clock, &left);
	return status;
}
