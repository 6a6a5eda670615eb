#include "format/tsv/rows.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "base/array.h"
#include "base/text.h"
#include "model/attrs.h"

static const char *const fixed_columns[] = {"source", "capture", "kind",
    "thread", "tid", "time", "duration", "depth", "name", "module", "file",
    "line", "address", "stack", "labels", "value"};

/* The cells that a section's rows stand for, spelled once each. */
struct spellings {
	struct pt_strings texts;
	struct pt_ids threads, leaves, names, labels;
};

struct rows {
	struct pt_sink sink;
	struct pt_output *out;
	const struct pt_section *header;
	bool titled;

	uint64_t capture;
	struct pt_buf opening; /* the cells of source and capture */
	struct spellings spelled;
	struct pt_ids columns; /* by the header's metric: 1 + the section's */
	size_t known_metrics;
	struct pt_ids path;
	struct pt_buf line, cell, scratch;
};

/* CSV readers take a leading quote to open a quoted field. */
static void
add_cell(struct pt_buf *to, struct pt_str escaped, bool is_item)
{
	for (size_t i = 0; i < escaped.len; i++) {
		char c = escaped.p[i];

		if ((c == '"' && i == 0) || (c == ';' && is_item))
			pt_buf_printf(to, "\\x%02x", (unsigned)c);
		else
			pt_buf_char(to, c);
	}
}

/* Add raw text to r->cell. An item is one of a list with ; between. */
static void
add_text(struct rows *r, struct pt_str text, bool is_item)
{
	r->scratch.len = 0;
	pt_escape(&r->scratch, text);
	add_cell(&r->cell, pt_buf_str(&r->scratch), is_item);
}

static void
add_field(struct rows *r, struct pt_str text)
{
	add_text(r, text, false);
	pt_buf_char(&r->cell, '\t');
}

static void
spell_thread(struct rows *r, const struct pt_section *s, uint32_t id)
{
	const struct pt_thread *t = &s->threads[id];

	add_field(r, pt_string(s, t->name));
	add_cell(
	    &r->cell, pt_attr_get(pt_string(s, t->attrs), PT_ATTR_TID), false);
	pt_buf_char(&r->cell, '\t');
}

static struct pt_str
frame_name(const struct pt_section *s, uint32_t frame)
{
	uint32_t name = pt_frame(s, frame)->name;

	return name != 0 ? pt_string(s, name) : PT_STR("[unknown]");
}

static void
spell_leaf(struct rows *r, const struct pt_section *s, uint32_t id)
{
	const struct pt_frame *f = pt_frame(s, id);

	add_field(r, frame_name(s, id));
	add_field(r, pt_string(s, pt_module(s, f->module)->path));
	add_field(r, pt_string(s, f->file));
	if (f->line != 0)
		pt_buf_printf(&r->cell, "%" PRId64, f->line);
	pt_buf_char(&r->cell, '\t');
	if (f->address != 0)
		pt_buf_printf(&r->cell, "0x%" PRIx64, f->address);
	pt_buf_char(&r->cell, '\t');
}

static void
spell_name(struct rows *r, const struct pt_section *s, uint32_t frame)
{
	add_text(r, frame_name(s, frame), true);
}

static void
spell_labels(struct rows *r, const struct pt_section *s, uint32_t id)
{
	struct pt_str list = pt_labels(s, id);
	struct pt_attr label;

	while (pt_attr_next(&list, &label)) {
		pt_buf_repeat(&r->cell, ';', r->cell.len > 0);
		add_cell(&r->cell, label.whole, true);
	}
	pt_buf_char(&r->cell, '\t');
}

/* Add to the line what `spell` makes of the id, asking it only once. */
static void
add_spelled(struct rows *r, struct pt_ids *memo, const struct pt_section *s,
    uint32_t id,
    void (*spell)(struct rows *, const struct pt_section *, uint32_t))
{
	uint32_t text = pt_ids_get(memo, id);

	if (text == 0) {
		r->cell.len = 0;
		spell(r, s, id);
		if (r->cell.failed || r->scratch.failed ||
		    pt_strings_add(
			&r->spelled.texts, pt_buf_str(&r->cell), &text) == -1 ||
		    pt_ids_set(memo, id, text) == -1)
			r->line.failed = true;
	}
	pt_buf_add(&r->line, pt_strings_get(&r->spelled.texts, text));
}

static void
forget_spellings(struct spellings *spelled)
{
	pt_strings_free(&spelled->texts);
	pt_ids_free(&spelled->threads);
	pt_ids_free(&spelled->leaves);
	pt_ids_free(&spelled->names);
	pt_ids_free(&spelled->labels);
}

/* A cell that is empty for PT_NO_TIME. */
static void
add_number(struct rows *r, int64_t n)
{
	char text[PT_NUMBER_MAX + 1];
	char *end = n == PT_NO_TIME ? text : pt_put_int(text, n);

	*end++ = '\t';
	pt_buf_add(&r->line, pt_str(text, (size_t)(end - text)));
}

/* The cells from source to duration. */
static void
start_row(struct rows *r, const struct pt_section *s, struct pt_str kind,
    uint32_t thread, int64_t time, int64_t duration)
{
	pt_buf_add(&r->line, pt_buf_str(&r->opening));
	pt_buf_add(&r->line, kind);
	pt_buf_char(&r->line, '\t');
	add_spelled(r, &r->spelled.threads, s, thread, spell_thread);
	add_number(r, time);
	add_number(r, duration);
}

/* The cells from depth to stack. */
static void
add_stack(struct rows *r, const struct pt_section *s, uint32_t node)
{
	const uint32_t depth = s->nodes[node].depth;

	add_number(r, depth);
	if (node == 0)
		pt_buf_repeat(&r->line, '\t', 6);
	else
		add_spelled(
		    r, &r->spelled.leaves, s, s->nodes[node].frame, spell_leaf);
	for (uint32_t i = depth; i > 0; i--, node = s->nodes[node].caller)
		if (pt_ids_set(&r->path, i, s->nodes[node].frame) == -1)
			r->line.failed = true;
	for (uint32_t i = 1; i <= depth; i++) {
		add_spelled(r, &r->spelled.names, s, pt_ids_get(&r->path, i),
		    spell_name);
		pt_buf_char(&r->line, i < depth ? ';' : '\t');
	}
}

static void
add_values(struct rows *r, const pt_weight *values)
{
	for (uint32_t i = 0; i < r->header->nmetrics; i++) {
		uint32_t column = pt_ids_get(&r->columns, i);
		char text[PT_NUMBER_MAX + 1] = "\t";
		char *end = pt_put_weight(
		    text + 1, column == 0 ? 0 : values[column - 1]);

		pt_buf_add(&r->line, pt_str(text, (size_t)(end - text)));
	}
}

static void
end_row(struct rows *r)
{
	pt_buf_char(&r->line, '\n');
	r->line.failed |= r->cell.failed || r->scratch.failed;
	pt_output_drain(r->out, &r->line);
}

static bool
is_fixed_column(struct pt_str name)
{
	for (size_t i = 0; i < PT_COUNT(fixed_columns); i++)
		if (strcasecmp(name.p, fixed_columns[i]) == 0)
			return true;
	return false;
}

static void
put_header(struct rows *r)
{
	const struct pt_section *all = r->header;

	if (r->titled)
		return;
	r->titled = true;
	r->cell.len = 0;
	for (size_t i = 0; i < PT_COUNT(fixed_columns); i++)
		pt_buf_printf(
		    &r->cell, "%s%s", i > 0 ? "\t" : "", fixed_columns[i]);
	for (size_t i = 0; i < all->nmetrics; i++) {
		struct pt_str name = pt_string(all, all->metrics[i].name);

		pt_buf_char(&r->cell, '\t');
		if (name.len == 0 || is_fixed_column(name))
			pt_buf_add(&r->cell, PT_STR("metric:"));
		add_text(r, name, false);
	}
	pt_buf_add(&r->line, pt_buf_str(&r->cell));
	end_row(r);
}

static int
rows_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct rows *r = (struct rows *)sink;

	forget_spellings(&r->spelled);
	pt_ids_free(&r->columns);
	r->known_metrics = r->opening.len = r->cell.len = 0;
	add_field(r, pt_section_get(s, PT_ATTR_SOURCE));
	pt_buf_add(&r->opening, pt_buf_str(&r->cell));
	pt_buf_printf(&r->opening, "%" PRIu64 "\t", ++r->capture);
	return r->opening.failed ? pt_nomem(e) : 0;
}

static int
find_columns(struct rows *r, const struct pt_section *s, struct pt_error *e)
{
	for (; r->known_metrics < s->nmetrics; r->known_metrics++) {
		int at = pt_find_metric(
		    r->header, pt_string(s, s->metrics[r->known_metrics].name));

		if (at != -1 && pt_ids_get(&r->columns, (uint32_t)at) == 0 &&
		    pt_ids_set(&r->columns, (uint32_t)at,
			(uint32_t)r->known_metrics + 1) == -1)
			return pt_nomem(e);
	}
	return 0;
}

static int
rows_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct rows *r = (struct rows *)sink;

	if (find_columns(r, s, e) == -1)
		return -1;
	put_header(r);
	for (const struct pt_sample *at = samples; at < samples + count; at++) {
		start_row(r, s,
		    pt_is_span(at) ? PT_STR("span") : PT_STR("sample"),
		    at->thread, at->time, at->duration);
		add_stack(r, s, at->node);
		add_spelled(r, &r->spelled.labels, s, at->labels, spell_labels);
		add_values(r, at->values);
		end_row(r);
	}
	return pt_output_check(r->out, e);
}

static int
rows_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct rows *r = (struct rows *)sink;
	const bool counter = event->kind == PT_COUNTER,
		   wait = event->kind == PT_WAIT;

	put_header(r);
	start_row(r, s,
	    pt_cstr(counter ? "counter" :
		    wait    ? "wait" :
			      "bookmark"),
	    event->thread, event->time, wait ? event->duration : PT_NO_TIME);
	add_stack(r, s, counter ? event->node : 0);
	r->cell.len = 0;
	pt_buf_char(&r->cell, '\t');
	if (!wait)
		add_text(r, event->text, false);
	pt_buf_add(&r->line, pt_buf_str(&r->cell));
	pt_buf_repeat(&r->line, '\t', r->header->nmetrics);
	end_row(r);
	return pt_output_check(r->out, e);
}

static int
rows_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct rows *r = (struct rows *)sink;

	put_header(r);
	return pt_output_check(r->out, e);
}

static void
rows_free(struct pt_sink *sink)
{
	struct rows *r = (struct rows *)sink;

	forget_spellings(&r->spelled);
	pt_ids_free(&r->columns);
	pt_ids_free(&r->path);
	pt_buf_free(&r->opening);
	pt_buf_free(&r->line);
	pt_buf_free(&r->cell);
	pt_buf_free(&r->scratch);
	free(r);
}

struct pt_sink *
pt_tsv_rows_new(
    struct pt_output *out, const struct pt_section *header, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = rows_begin,
	    .samples = rows_samples,
	    .event = rows_event,
	    .finish = rows_finish,
	    .free = rows_free};
	struct rows *r = pt_sink_new(&ops, sizeof(*r), e);

	if (r == NULL)
		return NULL;
	r->out = out;
	r->header = header;
	return &r->sink;
}
