#include "view/replay.h"

#include <stdlib.h>

#include "transform/filter.h"
#include "transform/replay.h"
#include "transform/stage.h"

/* Filters that feed each other, and then a sink. */
struct chain {
	struct pt_query_filters options;
	struct pt_sink **filters, *first;
};

static int
link_filters(struct chain *c, struct pt_sink *sink, struct pt_error *e)
{
	c->first = sink;
	c->filters = calloc(c->options.count + 1, sizeof(struct pt_sink *));
	if (c->filters == NULL)
		return pt_nomem(e);
	for (size_t i = c->options.count; c->first != NULL && i-- > 0;)
		c->first = c->filters[i] =
		    pt_filter_new(&c->options.at[i], c->first, e);
	return c->first == NULL ? -1 : 0;
}

static void
free_chain(struct chain *c)
{
	for (size_t i = 0; c->filters != NULL && i < c->options.count; i++)
		pt_sink_free(c->filters[i]);
	free(c->filters);
	pt_query_filters_free(&c->options);
}

/* Move the window out of the first filter, the only one that can have it. */
static struct pt_filter_opts
take_window(struct pt_query_filters *options)
{
	struct pt_filter_opts window = PT_FILTER_NOTHING;

	if (options->count > 0) {
		window.since = options->at[0].since;
		window.until = options->at[0].until;
		options->at[0].since = options->at[0].until = PT_NO_TIME;
	}
	return window;
}

static int
replay_window(const struct pt_filter_opts *window,
    const struct pt_capture *capture, struct pt_sink *sink, struct pt_error *e)
{
	struct pt_replay how = pt_replay_for(window, false);
	struct pt_sink *filter;
	int status;

	if (how.kind == PT_REPLAY_SUMS)
		return pt_capture_replay(capture, how, sink, e);
	if ((filter = pt_filter_new(window, sink, e)) == NULL)
		return -1;
	how.after_filter = sink;
	status = pt_capture_replay(capture, how, filter, e);
	pt_sink_free(filter);
	return status;
}

int
pt_query_replay(const struct pt_query *query, const struct pt_capture *capture,
    struct pt_sink *sink, struct pt_error *e)
{
	struct chain c = {0};
	int status =
	    query == NULL ? 0 : pt_query_filters_add(&c.options, query, e);
	const struct pt_filter_opts window = take_window(&c.options);

	if (status == 0 && (status = link_filters(&c, sink, e)) == 0)
		status = replay_window(&window, capture, c.first, e);
	free_chain(&c);
	return status;
}

/*
 * Sums have no time, and filters of stacks leave a time alone. So the time can
 * carry each sum's first stack through the filters, to be read after them.
 */
static int
tag_stacks(struct pt_sink *sink, struct pt_section *s, struct pt_sample *sums,
    size_t count, struct pt_error *e)
{
	for (size_t i = 0; i < count; i++)
		sums[i].time = sums[i].node;
	return pt_sink_samples(
	    ((struct pt_stage *)sink)->next, s, sums, count, e);
}

struct mapper {
	struct pt_sink sink;
	struct pt_stack_map *map;
};

static int
map_stacks(struct pt_sink *sink, struct pt_section *s, struct pt_sample *sums,
    size_t count, struct pt_error *e)
{
	struct pt_stack_map *map = ((struct mapper *)sink)->map;

	(void)s;
	for (size_t i = 0; i < count; i++)
		if (pt_ids_set(&map->nodes, (uint32_t)sums[i].time,
			sums[i].node + 1) == -1)
			return pt_nomem(e);
	return 0;
}

static int
keep_section(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	(void)e;
	((struct mapper *)sink)->map->section = pt_section_hold(s);
	return 0;
}

int
pt_query_map_stacks(const struct pt_query *query,
    const struct pt_capture *capture, size_t section, struct pt_stack_map *map,
    struct pt_error *e)
{
	static const struct pt_sink_ops tagger_ops = {.begin = pt_stage_begin,
	    .samples = tag_stacks,
	    .end = pt_stage_end};
	static const struct pt_sink_ops mapper_ops = {
	    .samples = map_stacks, .end = keep_section};
	struct mapper mapper = {{.ops = &mapper_ops}, map};
	struct pt_stage tagger = {.sink = {.ops = &tagger_ops}};
	struct chain c = {0};
	int status = pt_query_filters_add(&c.options, query, e);

	take_window(&c.options);
	if (status == 0 && (status = link_filters(&c, &mapper.sink, e)) == 0) {
		tagger.next = c.first;
		status = pt_capture_replay_section(capture, section,
		    (struct pt_replay){.kind = PT_REPLAY_SUMS}, &tagger.sink,
		    e);
	}
	free_chain(&c);
	return status;
}

void
pt_stack_map_free(struct pt_stack_map *map)
{
	pt_section_free(map->section);
	map->section = NULL;
	pt_ids_free(&map->nodes);
}
