/*
 * The stacks are summed in a tree of names, and the lines come from a walk of
 * it, so that they are sorted without ever being held as text.
 */
#include <stdlib.h>

#include "codec/encode.h"
#include "codec/lines.h"
#include "format/folded/folded.h"
#include "model/import.h"
#include "model/loss.h"
#include "model/stack_totals.h"

struct writer {
	struct pt_sink sink, *totals;
	const struct pt_encode_opts *opts;
	struct pt_metric_choice choice;
	struct pt_import import; /* into the tree, a section of bare names */
	struct pt_ids frames;    /* the tree's, by the section's name */
	struct pt_buf text;
	struct pt_ids sum_ids; /* by node of the tree; most have none */
	pt_weight *sums;       /* from 1 */
	size_t sums_cap;
	uint32_t nsums;

	/* The branches from node n are branches[first[n]] to [first[n + 1]]. */
	struct branch {
		uint32_t node;
		uint32_t sum; /* of the line "NAME SUM"; 0 for "NAME;..." */
	} * branches;
	uint32_t *first;
	uint64_t lines, ambiguous, negative;
	bool incomplete;
};

static uint32_t
add_name(struct writer *w, struct pt_str name)
{
	struct pt_section *tree = w->import.to;
	struct pt_buf *text = &w->text;

	pt_buf_add(
	    text, pt_trim_start(name).len > 0 ? name : PT_STR("[unknown]"));
	for (size_t i = 0; i < text->len; i++)
		if (text->p[i] == ';')
			text->p[i] = ':';
		else if (text->p[i] == '\n' || text->p[i] == '\r')
			text->p[i] = ' ';
	return pt_add_frame(
	    tree, (struct pt_frame){.name = pt_add_buf(tree, text)});
}

/* A function has a frame for each of its addresses, and they become one. */
static uint32_t
map_frame(struct pt_import *import, uint32_t frame)
{
	struct writer *w = PT_OWNER(import, struct writer, import);
	uint32_t name = pt_frame(import->from, frame)->name;

	if ((frame = pt_ids_get(&w->frames, name)) != 0)
		return frame;
	frame = add_name(w, pt_string(import->from, name));
	if (pt_ids_set(&w->frames, name, frame) == -1)
		import->to->fault = PT_SECTION_NO_MEMORY;
	return frame;
}

static pt_weight
weight_of(const struct writer *w, uint32_t node)
{
	uint32_t id = pt_ids_get(&w->sum_ids, node);

	return id == 0 ? 0 : w->sums[id];
}

/* Returns -1 if memory runs out. */
static int
add_weight(struct writer *w, uint32_t node, pt_weight weight)
{
	uint32_t id = pt_ids_get(&w->sum_ids, node);

	if (id == 0) {
		pt_section_charge(
		    w->import.to, sizeof(*w->sums) + sizeof(*w->branches));
		id = ++w->nsums;
		if (PT_GROW(w->sums, w->sums_cap, (size_t)id + 1) == -1 ||
		    pt_ids_set(&w->sum_ids, node, id) == -1)
			return -1;
		w->sums[id] = 0;
	}
	w->sums[id] += weight;
	return 0;
}

static int
add_cells(void *context, struct pt_section *s, const struct pt_cells *cells,
    struct pt_error *e)
{
	struct writer *w = context;
	struct pt_section *tree = w->import.to;

	w->import.from = s;
	for (size_t i = 0; i < cells->count && tree->fault == PT_SECTION_OK;
	     i++) {
		const struct pt_cell *cell = &cells->at[i];
		uint32_t node;

		if (cell->weight == 0)
			continue;
		node = cell->node != 0 ?
		    pt_import_node(&w->import, cell->node) :
		    pt_add_node(
			tree, 0, pt_add_function(tree, pt_node_name(s, 0)));
		if (add_weight(w, node, cell->weight) == -1)
			return pt_nomem(e);
	}
	pt_import_free(&w->import);
	pt_ids_free(&w->frames);
	if (pt_section_check(tree, e) == -1)
		return pt_fail_in(
		    e, "%s: the stacks so far", pt_section_source(s));
	return 0;
}

/* An outermost name such as "# of items" would make its lines comments. */
static int
rename_remarks(struct writer *w, struct pt_error *e)
{
	struct pt_section *tree = w->import.to;

	for (uint32_t id = 1; id <= tree->nnodes; id++) {
		if (tree->nodes[id].caller != 0 ||
		    !pt_is_blank_or_comment(
			pt_trim_line(pt_node_name(tree, id))))
			continue;
		pt_buf_char(&w->text, '_');
		pt_buf_add(&w->text, pt_node_name(tree, id));
		tree->nodes[id].frame = pt_add_frame(tree,
		    (struct pt_frame){.name = pt_add_buf(tree, &w->text)});
	}
	return pt_section_check(tree, e);
}

/* What follows the name in the branch's text. */
static struct pt_str
ending(const struct writer *w, struct branch b, char room[PT_NUMBER_MAX + 1])
{
	if (b.sum == 0)
		return PT_STR(";");
	room[0] = ' ';
	return pt_str(
	    room, (size_t)(pt_put_weight(room + 1, w->sums[b.sum]) - room));
}

/* The byte at this place in a name and its ending, or -1 past them. */
static int
byte_at(struct pt_str name, struct pt_str end, size_t at)
{
	if (at < name.len)
		return (unsigned char)name.p[at];
	return at - name.len < end.len ? end.p[at - name.len] : -1;
}

/* No name has a ';', so this order of branches is that of their lines. */
static int
compare_branches(const void *left, const void *right, void *context)
{
	const struct writer *w = context;
	const struct branch *a = left, *b = right;
	struct pt_str x = pt_node_name(w->import.to, a->node), x_end;
	struct pt_str y = pt_node_name(w->import.to, b->node), y_end;
	char x_room[PT_NUMBER_MAX + 1], y_room[PT_NUMBER_MAX + 1];
	size_t at = PT_MIN(x.len, y.len);
	int order;

	if (a->node == b->node)
		return (a->sum == 0) - (b->sum == 0);
	if ((order = memcmp(x.p, y.p, at)) != 0)
		return order;
	x_end = ending(w, *a, x_room);
	y_end = ending(w, *b, y_room);
	while (byte_at(x, x_end, at) == byte_at(y, y_end, at) &&
	    byte_at(x, x_end, at) != -1)
		at++;
	return byte_at(x, x_end, at) - byte_at(y, y_end, at);
}

/* Fill first and branches, by a counting sort on the caller. */
static int
group_branches(struct writer *w, struct pt_error *e)
{
	const struct pt_node *nodes = w->import.to->nodes;
	const uint32_t n = w->import.to->nnodes;

	w->first = calloc((size_t)n + 2, sizeof(*w->first));
	w->branches = calloc((size_t)n + w->nsums + 1, sizeof(*w->branches));
	if (w->first == NULL || w->branches == NULL)
		return pt_nomem(e);
	for (uint32_t id = 1; id <= n; id++) {
		if (!pt_weight_fits(weight_of(w, id)))
			return pt_fatal(e,
			    "the sum of a stack that ends in %.*s overflows 64 bits",
			    PT_STR_ARG(pt_node_name(w->import.to, id)));
		w->negative += weight_of(w, id) < 0;
		w->first[nodes[id].caller] +=
		    (uint32_t)((weight_of(w, id) > 0) +
			(nodes[id].first_callee != 0));
	}
	for (uint32_t id = 0; id <= n; id++)
		w->first[id + 1] += w->first[id];
	for (uint32_t id = 1; id <= n; id++) {
		uint32_t *at = &w->first[nodes[id].caller];

		if (nodes[id].first_callee != 0)
			w->branches[--*at] = (struct branch){id, 0};
		if (weight_of(w, id) > 0)
			w->branches[--*at] =
			    (struct branch){id, w->sum_ids.at[id]};
	}
	return 0;
}

static void
sort_branches(struct writer *w)
{
	for (uint32_t id = 0; id <= w->import.to->nnodes; id++)
		if (w->first[id + 1] - w->first[id] > 1)
			qsort_r(w->branches + w->first[id],
			    w->first[id + 1] - w->first[id],
			    sizeof(*w->branches), compare_branches, w);
}

/* The text of the callers is in w->text. */
static void
put_line(struct writer *w, struct branch b)
{
	struct pt_str name = pt_node_name(w->import.to, b.node), number;
	struct pt_output *out = w->opts->out;
	char room[PT_NUMBER_MAX + 1];

	pt_output_write(out, pt_buf_str(&w->text));
	pt_output_write(out, name);
	pt_output_write(out, ending(w, b, room));
	pt_output_write(out, PT_STR("\n"));
	name = pt_trim_end(name);
	w->ambiguous += pt_folded_take_count(&name, &number);
	w->lines++;
}

static int
put_lines(struct writer *w, struct pt_error *e)
{
	const struct pt_section *tree = w->import.to;
	struct pt_ids resume = {0}; /* by depth: the caller's next branch */
	uint32_t node = 0, at = 0;
	int status = 0;

	while (status == 0 && (node != 0 || at < w->first[1])) {
		if (at == w->first[node + 1]) {
			w->text.len -= pt_node_name(tree, node).len + 1;
			node = tree->nodes[node].caller;
			at = pt_ids_get(&resume, tree->nodes[node].depth);
		} else if (w->branches[at].sum != 0) {
			put_line(w, w->branches[at++]);
			status = pt_output_check(w->opts->out, e);
		} else {
			status = pt_ids_set(
			    &resume, tree->nodes[node].depth, at + 1);
			node = w->branches[at].node;
			at = w->first[node];
			pt_buf_add(&w->text, pt_node_name(tree, node));
			pt_buf_char(&w->text, ';');
			if (status == -1 || w->text.failed)
				status = pt_nomem(e);
		}
	}
	pt_ids_free(&resume);
	return status;
}

static int
writer_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;

	/* The tree holds the stacks of all captures, within the limit for one.
	 */
	if (w->import.to->nnodes == 0)
		w->import.to->max_bytes =
		    PT_MAX(s->max_bytes, w->import.to->bytes);
	return pt_sink_begin(w->totals, s, e);
}

static int
writer_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	return pt_sink_samples(
	    ((struct writer *)sink)->totals, s, samples, count, e);
}

static int
writer_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;

	w->incomplete |= pt_section_is_incomplete(s);
	return pt_sink_end(w->totals, s, e);
}

static int
writer_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;

	if (rename_remarks(w, e) == -1 || group_branches(w, e) == -1)
		return -1;
	sort_branches(w);
	if (w->incomplete || pt_encode_lost_input(w->opts))
		pt_output_write(
		    w->opts->out, PT_STR(PT_FOLDED_INCOMPLETE "\n"));
	if (put_lines(w, e) == -1)
		return -1;
	if (w->negative > 0)
		pt_warn(w->opts->diag,
		    "left out %" PRIu64
		    " stack%s of negative weight, which folded cannot hold",
		    w->negative, pt_plural(w->negative));
	if (w->lines > 0 && w->ambiguous == w->lines)
		pt_warn(w->opts->diag,
		    "every stack ends in a number, which readers take for a second count; read it back with --folded-counts 1");
	return 0;
}

static void
writer_free(struct pt_sink *sink)
{
	struct writer *w = (struct writer *)sink;

	pt_sink_free(w->totals);
	pt_metric_choice_free(&w->choice);
	pt_import_free(&w->import);
	pt_ids_free(&w->frames);
	pt_section_free(w->import.to);
	pt_buf_free(&w->text);
	pt_ids_free(&w->sum_ids);
	free(w->sums);
	free(w->branches);
	free(w->first);
	free(w);
}

struct pt_sink *
pt_folded_encoder(const struct pt_encode_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {
	    .begin = writer_begin,
	    .samples = writer_samples,
	    .end = writer_end,
	    .finish = writer_finish,
	    .free = writer_free,
	};
	struct writer *w = pt_sink_new(&ops, sizeof(*w), e);
	struct pt_stack_totals_opts totals = {.done = add_cells, .context = w};

	if (w == NULL)
		return NULL;
	w->opts = opts;
	w->choice.wanted = opts->metric;
	w->import.map_frame = map_frame;
	totals.choice = &w->choice;
	if ((w->import.to = pt_section_new(SIZE_MAX, e)) == NULL ||
	    (w->totals = pt_stack_totals_new(&totals, e)) == NULL) {
		writer_free(&w->sink);
		return NULL;
	}
	return &w->sink;
}
