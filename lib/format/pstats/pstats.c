/*
 * What Python's cProfile saves: one marshalled dictionary.
 *
 *	{(file, line, name): (primitive calls, calls, self, total, callers)}
 *	callers: {(file, line, name): (calls, primitive calls, self, total)}
 *
 * The pure-Python profile module gives each caller only a count.
 */
#include <math.h>
#include <stdlib.h>

#include "codec/callgraph/split.h"
#include "codec/callgraph/stacks.h"
#include "format/pstats/marshal.h"

struct function_key {
	uint32_t file, name;
	int64_t line;
};

struct reader {
	struct pt_marshal marshal;
	struct pt_callgraph graph;
	struct pt_keys functions; /* their ids are those of the graph */
	struct pt_weighted_ids
	    counted; /* calls that have a count but no time */
	struct pt_error *e;
};

static int
wrong_shape(struct reader *r, const char *wanted)
{
	return pt_cursor_fail(&r->marshal.cursor, 0, "expected %s", wanted);
}

static bool
is_tuple(struct pt_marshal_object object, uint32_t count)
{
	return object.kind == PT_MARSHAL_TUPLE && object.count == count;
}

/* The base name, and the folder too where the name alone says nothing. */
static struct pt_str
short_path(struct pt_str path)
{
	const struct pt_str name = pt_str_basename(path);
	struct pt_str folder;

	if (!pt_str_is(name, "__init__.py") || name.len == path.len)
		return name;
	folder = pt_str_basename(pt_str(path.p, path.len - name.len - 1));
	return pt_str_from(path, path.len - name.len - 1 - folder.len);
}

static uint32_t
add_frame(struct pt_decoder *d, const struct function_key *key)
{
	struct pt_section *s = d->section;
	const struct pt_str file = pt_string(s, key->file);
	struct pt_frame frame = {.file = key->file, .line = key->line};

	/* Built-in functions have this for a file. */
	if (pt_str_is(file, "~"))
		return pt_add_frame(s, (struct pt_frame){.name = key->name});
	pt_buf_add(&d->scratch, pt_string(s, key->name));
	pt_buf_add(&d->scratch, PT_STR(" ("));
	pt_buf_add(&d->scratch, short_path(file));
	pt_buf_printf(&d->scratch, ":%" PRId64 ")", key->line);
	frame.name = pt_add_buf(s, &d->scratch);
	frame.line = PT_MAX(frame.line, 0);
	return pt_add_frame(s, frame);
}

/* Read a dictionary's next key: 1 with its function, 0 at the end, or -1. */
static int
read_key(struct reader *r, uint32_t *function)
{
	struct pt_marshal *m = &r->marshal;
	const struct pt_marshal_object tuple = pt_marshal_next(m);
	struct function_key key;

	if (tuple.kind == PT_MARSHAL_END)
		return pt_cursor_status(&m->cursor);
	if (!is_tuple(tuple, 3) ||
	    pt_marshal_item(m, tuple, 0).kind != PT_MARSHAL_STRING ||
	    pt_marshal_item(m, tuple, 1).kind != PT_MARSHAL_INTEGER ||
	    pt_marshal_item(m, tuple, 2).kind != PT_MARSHAL_STRING)
		return wrong_shape(r, "a function's file, line and name");
	key = (struct function_key){pt_marshal_item(m, tuple, 0).string,
	    pt_marshal_item(m, tuple, 2).string,
	    pt_marshal_item(m, tuple, 1).integer};
	if (pt_keys_add(&r->functions, &key, sizeof(key), function) == -1)
		return pt_nomem(r->e);
	if (*function > r->graph.nfunctions &&
	    pt_callgraph_function(&r->graph, add_frame(m->d, &key), 0, r->e) ==
		0)
		return -1;
	return 1;
}

static int
to_count(struct reader *r, struct pt_marshal_object object, int64_t *count)
{
	if (object.kind != PT_MARSHAL_INTEGER || object.integer < 0)
		return wrong_shape(r, "a count of calls");
	*count = object.integer;
	return 0;
}

static int
to_nanoseconds(struct reader *r, struct pt_marshal_object seconds, int64_t *ns)
{
	double value = NAN;

	if (seconds.kind == PT_MARSHAL_REAL)
		value = seconds.real * 1e9;
	else if (seconds.kind == PT_MARSHAL_INTEGER)
		value = (double)seconds.integer * 1e9;
	if (!(fabs(value) < 0x1p63))
		return wrong_shape(r, "a time in seconds, below 292 years");
	*ns = llrint(value);
	return 0;
}

static int
add_site(struct reader *r, uint32_t function, uint32_t callee, int64_t cost,
    uint32_t *site)
{
	struct pt_callgraph *g = &r->graph;

	*site = pt_callgraph_site(g,
	    (struct pt_graph_site){
		function, g->functions[function].frame, callee},
	    r->e);
	if (*site == 0)
		return -1;
	return pt_callgraph_add(g, &g->metrics[0].costs, *site, cost, r->e);
}

static int
read_call(struct reader *r, uint32_t caller, uint32_t callee)
{
	struct pt_marshal *m = &r->marshal;
	const struct pt_marshal_object value = pt_marshal_next(m);
	const bool timed = is_tuple(value, 4);
	int64_t count = 0, total = 0;
	uint32_t site;

	if (m->cursor.failed ||
	    to_count(r, timed ? pt_marshal_item(m, value, 0) : value, &count) ==
		-1 ||
	    (timed &&
		to_nanoseconds(r, pt_marshal_item(m, value, 3), &total) ==
		    -1) ||
	    add_site(r, caller, callee, total, &site) == -1)
		return -1;
	if (!timed && caller != callee &&
	    pt_weighted_add(m->d, &r->counted, site, count, r->e) == -1)
		return -1;
	return pt_callgraph_add(&r->graph, &r->graph.counts, site, count, r->e);
}

/* Share a function's total among its callers, by their counts. */
static int
share_by_counts(struct reader *r, int64_t total)
{
	struct pt_callgraph *g = &r->graph;
	pt_uint128 calls = 0;

	for (size_t i = 0; i < r->counted.count; i++)
		calls += (uint64_t)r->counted.at[i].weight;
	for (size_t i = 0; i < r->counted.count && total > 0; i++) {
		const struct pt_weighted_id call = r->counted.at[i];
		const int64_t share = pt_proportion(total, call.weight, calls);

		if (pt_callgraph_add(
			g, &g->metrics[0].costs, call.id, share, r->e) == -1)
			return -1;
		total -= share;
		calls -= (uint64_t)call.weight;
	}
	r->counted.count = 0;
	return 0;
}

static int
read_function(struct reader *r, uint32_t function)
{
	struct pt_marshal *m = &r->marshal;
	struct pt_callgraph *g = &r->graph;
	const struct pt_marshal_object value = pt_marshal_next(m);
	int64_t calls = 0, self = 0, total = 0;
	uint32_t site, caller;
	int status;

	if (!is_tuple(value, 5) ||
	    pt_marshal_item(m, value, 4).kind != PT_MARSHAL_DICT)
		return wrong_shape(r, "a function's calls, times and callers");
	if (to_count(r, pt_marshal_item(m, value, 1), &calls) == -1 ||
	    to_nanoseconds(r, pt_marshal_item(m, value, 2), &self) == -1 ||
	    to_nanoseconds(r, pt_marshal_item(m, value, 3), &total) == -1 ||
	    add_site(r, function, 0, self, &site) == -1 ||
	    pt_callgraph_add_calls(g, function, calls, r->e) == -1 ||
	    pt_callgraph_add(g, &g->metrics[0].totals, function, total, r->e) ==
		-1)
		return -1;
	while ((status = read_key(r, &caller)) == 1)
		if (read_call(r, caller, function) == -1)
			return -1;
	return status == -1 ? -1 : share_by_counts(r, total);
}

static int
read_functions(struct reader *r)
{
	uint32_t function;
	int status;

	if (pt_callgraph_metric(
		&r->graph, PT_STR("wall"), PT_STR("nanoseconds"), r->e) == -1)
		return -1;
	if (pt_marshal_next(&r->marshal).kind != PT_MARSHAL_DICT)
		return wrong_shape(r, "a dictionary of functions");
	while ((status = read_key(r, &function)) == 1)
		if (read_function(r, function) == -1)
			return -1;
	return status;
}

static int
read_profile(struct pt_decoder *d, struct pt_error *e)
{
	struct reader r = {
	    .marshal = {.d = d, .cursor = pt_cursor_of_input(d->in, e)},
	    .graph = {.d = d},
	    .e = e};
	const int status = pt_callgraph_push(&r.graph, read_functions(&r), e);

	pt_marshal_free(&r.marshal);
	pt_callgraph_free(&r.graph);
	pt_keys_free(&r.functions);
	free(r.counted.at);
	return status;
}

static int
pstats_decode(struct pt_decoder *d, struct pt_error *e)
{
	const struct pt_str head = pt_input_peek(d->in, 1);

	return pt_decoder_read_joined(
	    d, pt_str_starts(head, "{") ? "{" : "\xfb", read_profile, e);
}

static int
type_at(struct pt_str head, size_t i)
{
	return i < head.len ? (uint8_t)head.p[i] & ~PT_MARSHAL_REFERRED : 0;
}

/* A dictionary that is empty, or whose first key is a tuple of three. */
static enum pt_bid
pstats_bid(struct pt_str head, bool whole)
{
	if (type_at(head, 0) != '{')
		return PT_BID_NO;
	if (whole && head.len == 2 && head.p[1] == '0')
		return PT_BID_LIKELY;
	if ((type_at(head, 1) == ')' || type_at(head, 1) == '(') &&
	    type_at(head, 2) == 3)
		return PT_BID_SURE;
	return PT_BID_NO;
}

const struct pt_format pt_format_pstats = {
    .name = "pstats",
    .summary = "Python's cProfile",
    .bid = pstats_bid,
    .decode = pstats_decode,
};
