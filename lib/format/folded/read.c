#include <stdlib.h>

#include "codec/lines.h"
#include "codec/process_name.h"
#include "format/folded/folded.h"

enum {
	SAMPLES,
	BEFORE
};

/* What a held line costs besides its text. */
#define HELD_BYTES 96

/*
 * Equal lines that end in two numbers, held until it is known whether the first
 * is a count.
 */
struct held {
	uint32_t caller;
	uint32_t leaf; /* in `leaves`, with the first number */
	pt_weight counts[2];
};

struct reader {
	struct pt_decoder *d;
	unsigned counts; /* counts on each line: 1, 2, or 0 until known */
	struct pt_bad_lines bad_lines;
	bool any_usable;
	struct pt_ids frames; /* by name */
	struct pt_ids path;   /* by depth: the nodes of the latest stacks */

	struct held *held; /* from 1 */
	size_t held_cap;
	struct pt_map held_ids;
	struct pt_strings leaves;
};

/* The node of a frame of this name, or 0 with the section's fault set. */
static uint32_t
add_callee(struct reader *r, uint32_t caller, struct pt_str name)
{
	struct pt_section *s = r->d->section;
	uint32_t depth = s->nodes[caller].depth, id, frame;
	uint32_t node = pt_ids_get(&r->path, depth);

	/* Most files are sorted, so most of a stack repeats the one before. */
	if (node != 0 && s->nodes[node].caller == caller &&
	    pt_str_equal(pt_node_name(s, node), name))
		return node;
	id = pt_add_public_name(
	    s, pt_trim_start(name).len > 0 ? name : PT_STR("[unknown]"));
	if ((frame = pt_ids_get(&r->frames, id)) == 0)
		frame = pt_add_frame(s, (struct pt_frame){.name = id});
	node = pt_add_node(s, caller, frame);
	if (pt_ids_set(&r->frames, id, frame) == -1 ||
	    pt_ids_set(&r->path, depth, node) == -1)
		s->fault = PT_SECTION_NO_MEMORY;
	return node;
}

/* The node of all of the stack's frames but the last, which is left in it. */
static uint32_t
add_callers(struct reader *r, struct pt_str *stack)
{
	struct pt_str rest = *stack;
	uint32_t node = 0;
	const char *end;

	/* The command line in one of py-spy's process frames may hold a ';'. */
	while (pt_process_prefix(rest) > 0 &&
	    (end = memmem(rest.p, rest.len, "\";", 2)) != NULL) {
		const size_t len = (size_t)(end - rest.p) + 1;

		node = add_callee(r, node, pt_str(rest.p, len));
		rest = pt_str_from(rest, len + 1);
	}
	while (pt_str_split(&rest, ';', stack) && rest.p != NULL)
		node = add_callee(r, node, *stack);
	return node;
}

/* A leaf whose p is NULL adds no frame. */
static int
push(struct reader *r, uint32_t caller, struct pt_str leaf,
    const pt_weight counts[2], struct pt_error *e)
{
	struct pt_sample *sample;
	uint32_t node;

	if (counts[SAMPLES] == 0 && (r->counts == 1 || counts[BEFORE] == 0))
		return 0;
	node = leaf.p != NULL ? add_callee(r, caller, leaf) : caller;
	if (pt_decoder_check(r->d, e) == -1)
		return -1;
	sample = pt_decoder_sample(r->d);
	sample->node = node;
	for (size_t i = 0; i < r->counts; i++)
		sample->values[i] = counts[i];
	return pt_decoder_push(r->d, e);
}

static int
hold(struct reader *r, uint32_t caller, struct pt_str leaf,
    const pt_weight counts[2], struct pt_error *e)
{
	uint32_t text, id;

	if (pt_strings_add(&r->leaves, leaf, &text) == -1)
		return pt_nomem(e);
	if ((id = pt_map_get(&r->held_ids, pt_pair(caller, text))) == 0) {
		id = (uint32_t)r->held_ids.count + 1;
		pt_section_charge(r->d->section, leaf.len + HELD_BYTES);
		if (PT_GROW(r->held, r->held_cap, (size_t)id + 1) == -1 ||
		    pt_map_put(&r->held_ids, pt_pair(caller, text), id) == -1)
			return pt_nomem(e);
		r->held[id] = (struct held){.caller = caller, .leaf = text};
	}
	r->held[id].counts[SAMPLES] += counts[SAMPLES];
	r->held[id].counts[BEFORE] += counts[BEFORE];
	if (!pt_weight_fits(r->held[id].counts[SAMPLES]))
		return pt_fail_at_line(
		    e, r->d->in, "a sum of counts overflows 64 bits");
	return pt_decoder_check(r->d, e);
}

/*
 * The last name of a stack. With nothing but the count's one blank after the
 * last ';', or on the line, there is none. A second blank is a name.
 */
static struct pt_str
leaf_before(struct pt_str leaf, struct pt_str count)
{
	return leaf.len == 0 && count.p - leaf.p <= 1 ? pt_str(NULL, 0) : leaf;
}

/* Fix how many counts a line has, and push the lines that waited for that. */
static int
settle(struct reader *r, unsigned counts, struct pt_error *e)
{
	r->counts = counts;
	if (counts == 2 &&
	    pt_decoder_metric(r->d, PT_STR("before"), PT_STR("count"), e) == -1)
		return -1;
	for (size_t id = 1; id <= r->held_ids.count; id++) {
		const struct held *h = &r->held[id];
		struct pt_str leaf = pt_strings_get(&r->leaves, h->leaf);

		if (counts == 2 && !pt_weight_fits(h->counts[BEFORE]))
			return pt_fail(e,
			    "%s: a sum of counts overflows 64 bits",
			    r->d->in->name);
		if (counts == 2) {
			const struct pt_str count = pt_take_last_word(&leaf);

			leaf = leaf_before(leaf, count);
		}
		if (push(r, h->caller, leaf, h->counts, e) == -1)
			return -1;
	}
	return 0;
}

/* As pt_folded_take_count, but an indented count needs no stack before it. */
static bool
take_count(struct pt_str *text, bool indented, struct pt_str *count)
{
	if (!indented || !pt_folded_is_count(*text))
		return pt_folded_take_count(text, count);
	*count = *text;
	text->len = 0;
	return true;
}

static int
read_line(
    struct reader *r, struct pt_str line, bool indented, struct pt_error *e)
{
	struct pt_str count = {0}, before = {0}, less_two;
	pt_weight counts[2] = {0};
	bool one = take_count(&line, indented, &count), two;
	uint32_t caller;

	less_two = line;
	two = one && r->counts != 1 &&
	    take_count(&less_two, indented, &before) &&
	    pt_parse_weight(before, &counts[BEFORE]);
	if (r->counts == 2 ? !two : !one) {
		if (r->d->in->unterminated && r->any_usable)
			return pt_fail_at_line(e, r->d->in,
			    "cut short: the last line has no count and no newline");
		pt_bad_lines_add(&r->bad_lines, r->d);
		return 0;
	}
	r->any_usable = true;
	if (!pt_parse_weight(count, &counts[SAMPLES]))
		return pt_fail_at_line(e, r->d->in,
		    "the count %.*s overflows 64 bits", PT_STR_ARG(count));
	if (r->counts == 0 && !two && settle(r, 1, e) == -1)
		return -1;
	if (r->counts == 2)
		line = less_two;
	caller = add_callers(r, &line);
	if (r->counts == 0)
		return hold(r, caller, line, counts, e);
	return push(r, caller,
	    leaf_before(line, r->counts == 2 ? before : count), counts, e);
}

/*
 * If lines are still held at the end of the input, every line had two counts.
 */
static int
conclude(struct reader *r, struct pt_error *e)
{
	if (r->counts != 0 || r->held_ids.count == 0)
		return 0;
	pt_decoder_warn(r->d,
	    "every line ends in two numbers, so these are taken for counts before and after, and samples is the second; if the first belongs to the name, say --folded-counts 1");
	return settle(r, 2, e);
}

static int
read_lines(struct reader *r, struct pt_error *e)
{
	struct pt_decoder *d = r->d;
	struct pt_error later;
	struct pt_str line;
	int status;

	if (pt_decoder_metric(d, PT_STR("samples"), PT_STR("count"), e) == -1 ||
	    settle(r, pt_decoder_option(d, &pt_folded_options[0]), e) == -1)
		return -1;
	while ((status = pt_input_line(d->in, &line, e)) == 1) {
		const bool indented = pt_str_starts(pt_drop_bom(line), " ");

		line = pt_trim_line(line);
		if (pt_str_is(line, PT_FOLDED_INCOMPLETE))
			pt_section_set_int(d->section, PT_ATTR_INCOMPLETE, 1);
		if (!pt_is_blank_or_comment(line) &&
		    read_line(r, line, indented, e) == -1)
			return -1;
	}
	if (status == -1 && d->opts->keep_going)
		conclude(r, &later);
	if (status == -1 || conclude(r, e) == -1)
		return -1;
	return pt_bad_lines_report(&r->bad_lines, d, r->any_usable,
	    r->counts == 2 ? "a stack and two counts" : "a stack and a count",
	    e);
}

int
pt_folded_decode(struct pt_decoder *d, struct pt_error *e)
{
	struct reader r = {.d = d};
	int status = read_lines(&r, e);

	pt_ids_free(&r.frames);
	pt_ids_free(&r.path);
	free(r.held);
	pt_map_free(&r.held_ids);
	pt_strings_free(&r.leaves);
	return status;
}
