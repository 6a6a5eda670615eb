#include <stdlib.h>

#include "base/text.h"
#include "format/stream/counter.h"
#include "format/stream/print.h"
#include "format/stream/stream.h"
#include "model/attrs.h"

/* The ids that the stream gives the rows of one table. */
struct numbering {
	struct pt_ids ids;
	uint32_t count;
};

struct writer {
	struct pt_sink sink;
	struct pt_output *out;
	const struct pt_section *section;
	struct numbering modules, frames, nodes, threads, labels;
	size_t metrics; /* how many have their V line */
	struct pt_ids opening_attrs, path;
	struct pt_stream_middle middle;
	struct pt_buf line;
	struct pt_buf end; /* held back until it is known that all went well */
};

static void
add_uint(struct pt_buf *line, uint64_t n)
{
	char *room = pt_buf_reserve(line, PT_NUMBER_MAX + 1);

	if (room != NULL) {
		*room = '\t';
		line->len += (size_t)(pt_put_uint(room + 1, n) - room);
	}
}

/* A field that is empty if the number is the one that means unknown. */
static void
add_known(struct pt_buf *line, int64_t n, int64_t unknown)
{
	char text[PT_NUMBER_MAX];

	pt_buf_char(line, '\t');
	if (n != unknown)
		pt_buf_add(
		    line, pt_str(text, (size_t)(pt_put_int(text, n) - text)));
}

static void
add_text(struct pt_buf *line, struct pt_str text)
{
	pt_buf_char(line, '\t');
	pt_escape(line, text);
}

static void
add_string(struct writer *w, uint32_t id)
{
	add_text(&w->line, pt_string(w->section, id));
}

static void
end_line(struct writer *w, struct pt_str attrs)
{
	pt_attrs_append(&w->line, attrs);
	pt_buf_char(&w->line, '\n');
	pt_output_drain(w->out, &w->line);
}

/* Give the row the next id, and start the line that defines it. */
static uint32_t
start_definition(struct writer *w, char kind, struct numbering *n, uint32_t row)
{
	if (pt_ids_set(&n->ids, row, ++n->count) == -1)
		w->line.failed = true;
	pt_buf_char(&w->line, kind);
	add_uint(&w->line, n->count);
	return n->count;
}

static uint32_t
module_id(struct writer *w, uint32_t row)
{
	const struct pt_module *m = pt_module(w->section, row);
	uint32_t id = pt_ids_get(&w->modules.ids, row);

	if (id != 0 || row == 0)
		return id;
	id = start_definition(w, 'M', &w->modules, row);
	add_string(w, m->path);
	end_line(w, pt_string(w->section, m->attrs));
	return id;
}

static uint32_t
frame_id(struct writer *w, uint32_t row)
{
	const struct pt_frame *f = pt_frame(w->section, row);
	uint32_t id = pt_ids_get(&w->frames.ids, row), module;
	char hex[PT_NUMBER_MAX];

	if (id != 0 || row == 0)
		return id;
	module = module_id(w, f->module);
	id = start_definition(w, 'F', &w->frames, row);
	add_string(w, f->name);
	add_uint(&w->line, module);
	add_string(w, f->file);
	add_known(&w->line, f->line, 0);
	add_text(&w->line,
	    pt_str(hex,
		f->address == 0 ? 0 :
				  (size_t)(pt_put_hex(hex, f->address) - hex)));
	end_line(w, pt_string(w->section, f->attrs));
	return id;
}

static uint32_t
define_node(struct writer *w, uint32_t row)
{
	const struct pt_section *s = w->section;
	uint32_t id, missing = 0;

	/* Climb to a caller that has an id, then define on the way back down.
	 */
	while ((id = pt_ids_get(&w->nodes.ids, row)) == 0 && row != 0) {
		if (pt_ids_set(&w->path, missing++, row) == -1)
			w->line.failed = true;
		row = s->nodes[row].caller;
	}
	while (missing > 0) {
		uint32_t caller = id, frame;

		row = pt_ids_get(&w->path, --missing);
		frame = frame_id(w, s->nodes[row].frame);
		id = start_definition(w, 'N', &w->nodes, row);
		add_uint(&w->line, caller);
		add_uint(&w->line, frame);
		end_line(w, pt_string(s, pt_map_get(&s->node_attrs, row)));
	}
	return id;
}

static inline uint32_t
node_id(struct writer *w, uint32_t row)
{
	uint32_t id = pt_ids_get(&w->nodes.ids, row);

	return id != 0 ? id : define_node(w, row);
}

static uint32_t
thread_id(struct writer *w, uint32_t row)
{
	const struct pt_thread *t = &w->section->threads[row];
	uint32_t id = pt_ids_get(&w->threads.ids, row);

	if (id != 0 || row == 0)
		return id;
	id = start_definition(w, 'T', &w->threads, row);
	add_string(w, t->name);
	end_line(w, pt_string(w->section, t->attrs));
	return id;
}

static uint32_t
labels_id(struct writer *w, uint32_t row)
{
	uint32_t id = pt_ids_get(&w->labels.ids, row);

	if (id != 0 || row == 0)
		return id;
	id = start_definition(w, 'L', &w->labels, row);
	end_line(w, pt_labels(w->section, row));
	return id;
}

static void
define_metrics(struct writer *w)
{
	for (; w->metrics < w->section->nmetrics; w->metrics++) {
		const struct pt_metric *m = &w->section->metrics[w->metrics];

		pt_buf_char(&w->line, 'V');
		add_string(w, m->name);
		add_string(w, m->unit);
		end_line(w, pt_string(w->section, m->attrs));
	}
}

static void
add_section_attr(struct pt_buf *line, const struct pt_section *s, size_t i)
{
	pt_label_add(line, pt_string(s, s->attrs[i].key),
	    pt_string(s, s->attrs[i].value));
}

static int
write_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;

	w->section = s;
	pt_output_drain(w->out, &w->end);
	pt_buf_add(&w->line, PT_STR("PT\t" PT_STREAM_VERSION));
	for (uint32_t i = 0; i < s->nattrs; i++) {
		add_section_attr(&w->line, s, i);
		if (pt_ids_set(&w->opening_attrs, i, s->attrs[i].value + 1) ==
		    -1)
			return pt_nomem(e);
	}
	end_line(w, PT_STR(""));
	define_metrics(w);
	return pt_output_check(w->out, e);
}

/* Define what the sample uses, and write it with as many as are like it. */
static size_t
write_run(struct writer *w, const struct pt_sample *samples, size_t count)
{
	struct pt_stream_run run = {
	    .nmetrics = w->section->nmetrics, .middle = &w->middle};

	node_id(w, samples->node);
	run.nodes = w->nodes.ids;
	run.thread = thread_id(w, samples->thread);
	run.labels = labels_id(w, samples->labels);
	count = pt_stream_print(w->out, &run, samples, count);
	if (samples->attrs != NULL) {
		w->out->p[-1] = '\t';
		end_line(w, pt_cstr(samples->attrs));
	}
	return count;
}

static int
write_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;

	(void)s;
	define_metrics(w);
	for (size_t done = 0; done < count;)
		done += write_run(w, samples + done, count - done);
	return pt_output_check(w->out, e);
}

static int
write_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *n, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;
	uint32_t node = node_id(w, n->node), thread = thread_id(w, n->thread);

	(void)s;
	if (n->kind == PT_EXTRA) {
		end_line(w, n->text);
		return pt_output_check(w->out, e);
	}
	if (n->kind == PT_COUNTER &&
	    pt_stream_print_counter(w->out, n, node, thread))
		return pt_output_check(w->out, e);
	pt_buf_char(&w->line, (char)n->kind);
	if (n->kind == PT_COUNTER)
		add_uint(&w->line, node);
	add_uint(&w->line, thread);
	add_known(&w->line, n->time, PT_NO_TIME);
	if (n->kind == PT_COUNTER)
		add_text(&w->line, n->type);
	if (n->kind == PT_WAIT)
		add_known(&w->line, n->duration, PT_NO_TIME);
	else
		add_text(&w->line, n->text);
	end_line(w, n->attrs);
	return pt_output_check(w->out, e);
}

static void
forget_section(struct writer *w)
{
	struct numbering *tables[] = {
	    &w->modules, &w->frames, &w->nodes, &w->threads, &w->labels};

	for (size_t i = 0; i < PT_COUNT(tables); i++) {
		pt_ids_free(&tables[i]->ids);
		tables[i]->count = 0;
	}
	pt_ids_free(&w->opening_attrs);
	w->metrics = 0;
	w->middle = (struct pt_stream_middle){0};
}

static int
write_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;
	char total[PT_NUMBER_MAX];

	define_metrics(w);
	pt_buf_add(&w->end, PT_STR("END"));
	for (uint32_t i = 0; i < s->nattrs; i++)
		if (pt_ids_get(&w->opening_attrs, i) != s->attrs[i].value + 1)
			add_section_attr(&w->end, s, i);
	for (size_t i = 0; i < s->nmetrics; i++) {
		*pt_put_weight(total, s->metrics[i].total) = '\0';
		pt_buf_add(&w->end, PT_STR("\t" PT_STREAM_TOTAL));
		pt_escape_key(&w->end, pt_string(s, s->metrics[i].name));
		pt_buf_printf(&w->end, "=%s", total);
	}
	pt_buf_char(&w->end, '\n');
	forget_section(w);
	return pt_output_check(w->out, e);
}

static int
write_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;

	pt_output_drain(w->out, &w->end);
	return pt_output_check(w->out, e);
}

static void
write_free(struct pt_sink *sink)
{
	struct writer *w = (struct writer *)sink;

	forget_section(w);
	pt_ids_free(&w->path);
	pt_buf_free(&w->line);
	pt_buf_free(&w->end);
	free(w);
}

struct pt_sink *
pt_stream_writer_new(struct pt_output *out, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = write_begin,
	    .samples = write_samples,
	    .event = write_event,
	    .end = write_end,
	    .finish = write_finish,
	    .free = write_free};
	struct writer *w;

	if (pt_output_check_ending(out, e) == -1 ||
	    (w = pt_sink_new(&ops, sizeof(*w), e)) == NULL)
		return NULL;
	w->out = out;
	return &w->sink;
}

void
pt_stream_write_failure(struct pt_output *out, const char *message)
{
	struct pt_buf line = {0};

	pt_buf_add(&line, PT_STR("ERR"));
	add_text(&line, pt_cstr(message));
	pt_buf_char(&line, '\n');
	pt_output_drain(out, &line);
	pt_output_flush(out);
	pt_buf_free(&line);
}
