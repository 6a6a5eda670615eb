#include "codec/timeline/chart.h"

#include <stdlib.h>

#include "codec/sampling.h"

#define MILLISECOND 1000000

/* The samples of one stack that have no time. */
struct stack_sum {
	pt_weight weight;
	uint32_t node, rank;
};

struct chart {
	struct pt_timeline_writer *t;
	int64_t scale;        /* nanoseconds for a weight of 1 */
	uint32_t *ranks;      /* by node: each comes before all that it calls */
	struct pt_ids sum_of; /* from 1 */
	struct stack_sum *sums;
	size_t nsums, sums_cap;
};

static int
compare_ranks(const void *a, const void *b)
{
	return ((const struct stack_sum *)a)->rank <
		((const struct stack_sum *)b)->rank ?
	    -1 :
	    1;
}

/* The median interval between a thread's samples, to two digits. */
static int64_t
usual_interval(struct pt_timeline_writer *t)
{
	int64_t median, step = 1;

	qsort(t->intervals, t->nintervals, sizeof(*t->intervals),
	    pt_compare_int64);
	median = t->intervals[t->nintervals / 2];
	while (median / step >= 100)
		step *= 10;
	return (median + step / 2) / step * step;
}

static int64_t
choose_scale(struct pt_timeline_writer *t)
{
	const struct pt_section *s = t->section;
	const bool sampled = pt_str_is(pt_default_metric(s), "samples");

	if (t->unit != PT_UNIT_COUNT)
		return 1;
	if (sampled && pt_time_period(s) > 0)
		return pt_time_period(s);
	if (sampled && t->nintervals > 0)
		return usual_interval(t);
	/* A count this large is of cycles or the like, not of samples. */
	return t->sampled < pt_weight_of(100000000) ? MILLISECOND : 1;
}

static uint32_t *
rank_nodes(const struct pt_section *s)
{
	uint32_t *ranks = calloc((size_t)s->nnodes + 1, 2 * sizeof(*ranks));
	/* A node's count of descendants, and then the next rank below it. */
	uint32_t *below;

	if (ranks == NULL)
		return NULL;
	below = ranks + s->nnodes + 1;
	for (uint32_t n = s->nnodes; n > 0; n--)
		below[s->nodes[n].caller] += below[n] + 1;
	below[0] = 1;
	for (uint32_t n = 1; n <= s->nnodes; n++) {
		ranks[n] = below[s->nodes[n].caller];
		below[s->nodes[n].caller] += below[n] + 1;
		below[n] = ranks[n] + 1;
	}
	return ranks;
}

static void
draw(const struct chart *c, struct pt_layout *l, uint32_t node, int64_t time,
    pt_weight weight)
{
	if (weight > pt_weight_of(PT_LAYOUT_MAX) / c->scale)
		l->too_long = true;
	else
		pt_layout_sample(
		    l, node, time, pt_weight_round(weight * c->scale));
}

static int
add_to_sum(struct chart *c, const struct pt_timeline_sample *sample)
{
	uint32_t at = pt_ids_get(&c->sum_of, sample->node);

	if (at == 0) {
		at = (uint32_t)c->nsums + 1;
		if (PT_GROW(c->sums, c->sums_cap, at) == -1 ||
		    pt_ids_set(&c->sum_of, sample->node, at) == -1)
			return -1;
		c->sums[c->nsums++] =
		    (struct stack_sum){0, sample->node, c->ranks[sample->node]};
	}
	c->sums[at - 1].weight += sample->weight;
	return 0;
}

static int
chart_track(
    struct chart *c, struct pt_timeline_thread *track, struct pt_error *e)
{
	struct pt_spill_buf_reader r =
	    pt_timeline_rewind(c->t, &track->samples);
	struct pt_layout *l = &track->layout;
	struct pt_timeline_sample sample;

	c->nsums = 0;
	while (pt_spill_buf_read(&r, &sample, sizeof(sample))) {
		if (sample.time != PT_NO_TIME)
			draw(c, l, sample.node, sample.time, sample.weight);
		else if (add_to_sum(c, &sample) == -1)
			l->no_memory = true;
	}
	if (c->nsums > 0)
		qsort(c->sums, c->nsums, sizeof(*c->sums), compare_ranks);
	for (size_t i = 0; i < c->nsums; i++) {
		draw(c, l, c->sums[i].node, PT_NO_TIME, c->sums[i].weight);
		c->sum_of.at[c->sums[i].node] = 0;
	}
	pt_layout_close(l);
	pt_spill_buf_free(&track->samples);
	return pt_layout_check(l, e);
}

static void
tell_scale(const struct chart *c)
{
	static const char start[] =
	    "laid out the samples as a flame chart, whose boxes are not calls";
	const struct pt_timeline_writer *t = c->t;

	if (t->unit == PT_UNIT_TIME)
		pt_warn(t->opts->diag, "%s", start);
	else
		pt_warn(t->opts->diag, "%s; %s stands for 1 in the metric %.*s",
		    start, pt_human_time(c->scale).text,
		    PT_STR_ARG(pt_default_metric(t->section)));
}

int
pt_chart_samples(struct pt_timeline_writer *t, struct pt_error *e)
{
	struct chart c = {.t = t, .scale = choose_scale(t)};
	int status = 0;

	if ((c.ranks = rank_nodes(t->section)) == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < t->nthreads && status == 0; i++)
		if (t->threads[i] != NULL)
			status = chart_track(&c, t->threads[i], e);
	if (status == 0)
		tell_scale(&c);
	free(c.ranks);
	free(c.sums);
	pt_ids_free(&c.sum_of);
	return status;
}
