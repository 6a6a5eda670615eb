#include <stdlib.h>

#include "base/text.h"
#include "format/stream/scan.h"
#include "format/stream/stream.h"
#include "model/attrs.h"
#include "model/private.h"

/*
 * The field readers take from `rest` and remember their first failure in
 * `failed`, so that a line's parser reads as the list of its fields.
 */
struct reader {
	struct pt_decoder *d;
	struct pt_error *e;
	struct pt_stream_tables tables;
	bool open; /* between PT and END */
	struct pt_str rest;
	bool failed;
	struct pt_buf attrs, key, unit, value;
};

static void
bad_field(
    struct reader *r, const char *what, struct pt_str text, const char *fault)
{
	if (!r->failed)
		pt_fail_at_line(r->e, r->d->in, "%s '%.*s' %s", what,
		    PT_STR_ARG(text), fault);
	r->failed = true;
}

/* A missing field is an empty one. */
static struct pt_str
field(struct reader *r)
{
	struct pt_str text;

	pt_str_split(&r->rest, '\t', &text);
	return text;
}

static uint32_t
string_field(struct reader *r)
{
	return pt_add_string(r->d->section, pt_unescape(&r->value, field(r)));
}

static uint32_t
id_field(struct reader *r, const struct pt_stream_ids *ids, const char *what)
{
	struct pt_str text = field(r);
	uint64_t id = 0;

	if (text.len == 0 || (pt_parse_uint(text, &id) && id < ids->count))
		return ids->at[id];
	bad_field(r, what, text, "is not defined");
	return 0;
}

static int64_t
int_field(struct reader *r, const char *what, int64_t if_empty)
{
	struct pt_str text = field(r);
	int64_t n = if_empty;

	if (text.len > 0 && !pt_parse_int(text, &n))
		bad_field(r, what, text, "is not an integer of 64 bits");
	return n;
}

static int64_t
duration_field(struct reader *r, int64_t time)
{
	struct pt_str before = r->rest, text;
	int64_t duration = int_field(r, "duration", PT_NO_TIME), end;

	pt_str_split(&before, '\t', &text);
	if (text.len == 0)
		return duration;
	if (duration < 0)
		bad_field(r, "duration", text, "is negative");
	else if (time == PT_NO_TIME)
		bad_field(r, "duration", text, "has no time before it");
	else if (__builtin_add_overflow(time, duration, &end))
		bad_field(r, "duration", text, "ends past 64 bits");
	return duration;
}

/* The next key=value, with any empty fields before it skipped. */
static bool
next_attr(struct reader *r, struct pt_attr *attr)
{
	while (pt_attr_next(&r->rest, attr)) {
		if (attr->value.p != NULL)
			return true;
		if (attr->whole.len > 0)
			bad_field(r, "field", attr->whole, "is not KEY=VALUE");
	}
	return false;
}

/* The rest of the line, respelled so that equal lists have equal bytes. */
static struct pt_buf *
attr_fields(struct reader *r)
{
	struct pt_attr attr;
	int64_t n;

	r->attrs.len = 0;
	while (next_attr(r, &attr)) {
		struct pt_str key = pt_unescape(&r->key, attr.key);

		if (!attr.numeric)
			pt_label_add(
			    &r->attrs, key, pt_unescape(&r->value, attr.value));
		else if (pt_parse_int(attr.value, &n))
			pt_label_add_number(&r->attrs, key,
			    pt_unescape(&r->unit, attr.unit), n);
		else
			bad_field(r, "label", attr.whole, "is not an integer");
	}
	return &r->attrs;
}

static uint32_t
attrs_field(struct reader *r)
{
	return r->rest.len == 0 ? 0 : pt_add_buf(r->d->section, attr_fields(r));
}

/* Whether the line was good. */
static int
check(struct reader *r)
{
	if (r->attrs.failed || r->key.failed || r->unit.failed ||
	    r->value.failed)
		return pt_nomem(r->e);
	return r->failed ? -1 : pt_decoder_check(r->d, r->e);
}

static int
append_id(struct reader *r, struct pt_stream_ids *ids, uint32_t row)
{
	if (PT_DECODER_GROW(r->d, ids->at, ids->cap, ids->count + 1, r->e) ==
	    -1)
		return -1;
	ids->at[ids->count++] = row;
	return 0;
}

static uint32_t
module_fields(struct reader *r)
{
	struct pt_module m = {.path = string_field(r)};

	m.attrs = attrs_field(r);
	return pt_add_module(r->d->section, m);
}

static uint32_t
frame_fields(struct reader *r)
{
	struct pt_frame f = {.name = string_field(r)};
	struct pt_str address;

	f.module = id_field(r, &r->tables.modules, "module");
	f.file = string_field(r);
	f.line = int_field(r, "line", 0);
	address = field(r);
	if (address.len > 0 &&
	    !(pt_str_starts(address, "0x") ?
		    pt_parse_hex(address, &f.address) :
		    pt_parse_uint(address, &f.address)))
		bad_field(r, "address", address, "is not a number of 64 bits");
	f.attrs = attrs_field(r);
	return pt_add_frame(r->d->section, f);
}

static uint32_t
node_fields(struct reader *r)
{
	uint32_t caller = id_field(r, &r->tables.nodes, "caller");
	uint32_t frame = id_field(r, &r->tables.frames, "frame");
	uint32_t node = pt_add_node(r->d->section, caller, frame);

	pt_set_node_attrs(r->d->section, node, attrs_field(r));
	return node;
}

static uint32_t
thread_fields(struct reader *r)
{
	struct pt_thread t = {.name = string_field(r)};

	t.attrs = attrs_field(r);
	return pt_add_thread(r->d->section, t);
}

static uint32_t
labels_fields(struct reader *r)
{
	return pt_add_labels(r->d->section, attr_fields(r));
}

static int
read_definition(struct reader *r, struct pt_stream_ids *ids,
    uint32_t (*fields)(struct reader *))
{
	struct pt_str text = field(r);
	uint64_t id;
	uint32_t row;

	if (!pt_parse_uint(text, &id) || id != ids->count)
		return pt_fail_at_line(r->e, r->d->in,
		    "id '%.*s' is out of sequence: the next of its kind is %zu",
		    PT_STR_ARG(text), ids->count);
	row = fields(r);
	return check(r) == -1 ? -1 : append_id(r, ids, row);
}

static int
read_metric(struct reader *r)
{
	struct pt_str name = pt_unescape(&r->key, field(r));
	struct pt_str unit = pt_unescape(&r->unit, field(r));
	int column = pt_decoder_metric(r->d, name, unit, r->e);

	if (column == -1)
		return -1;
	r->d->section->metrics[column].attrs = attrs_field(r);
	return check(r);
}

static void
value_fields(struct reader *r, pt_weight *values)
{
	for (size_t i = 0; r->rest.p != NULL; i++) {
		struct pt_str before = r->rest, text = field(r);

		if (text.len == 0)
			continue;
		if (memchr(text.p, '=', text.len) != NULL) {
			r->rest = before;
			return;
		}
		if (i >= r->d->section->nmetrics)
			bad_field(r, "value", text, "has no V line to name it");
		else if (!pt_parse_weight(text, &values[i]))
			bad_field(r, "value", text,
			    "is not a number, or overflows 64 bits");
	}
}

static int
read_sample(struct reader *r)
{
	struct pt_sample *sample = pt_decoder_sample(r->d);

	sample->node = id_field(r, &r->tables.nodes, "stack");
	sample->thread = id_field(r, &r->tables.threads, "thread");
	sample->labels = id_field(r, &r->tables.labels, "label set");
	sample->time = int_field(r, "time", PT_NO_TIME);
	sample->duration = duration_field(r, sample->time);
	value_fields(r, sample->values);
	if (attr_fields(r)->len > 0)
		sample->attrs = pt_buf_cstr(&r->attrs);
	return check(r) == -1 ? -1 : pt_decoder_push(r->d, r->e);
}

static int
read_event(struct reader *r, enum pt_event_kind kind)
{
	struct pt_event n = {.kind = kind, .duration = PT_NO_TIME};
	struct pt_str type = PT_STR(""), text = PT_STR("");

	if (kind == PT_COUNTER)
		n.node = id_field(r, &r->tables.nodes, "stack");
	n.thread = id_field(r, &r->tables.threads, "thread");
	n.time = int_field(r, "time", PT_NO_TIME);
	if (kind == PT_COUNTER)
		type = field(r);
	if (kind != PT_WAIT)
		text = field(r);
	else if ((n.duration = duration_field(r, n.time)) == PT_NO_TIME)
		bad_field(
		    r, "duration", text, "is empty, and a wait needs one");
	/* The attrs first, as they use the same scratch buffers. */
	n.attrs = pt_buf_str(attr_fields(r));
	n.type = pt_unescape(&r->key, type);
	n.text = pt_unescape(&r->value, text);
	return check(r) == -1 ? -1 : pt_decoder_event(r->d, &n, r->e);
}

static void
take_total(struct reader *r, struct pt_str name, struct pt_str text)
{
	struct pt_section *s = r->d->section;
	int column = pt_find_metric(s, name);
	struct pt_column_state *state;
	pt_weight total;

	/* Of two metrics with one name, the second total is the second's. */
	for (size_t i = (size_t)column + 1; column != -1 && i < s->nmetrics;
	     i++)
		if (r->d->columns[column].total_given &&
		    s->metrics[i].name == s->metrics[column].name)
			column = (int)i;
	if (column == -1)
		return;
	state = &r->d->columns[column];
	if (!pt_parse_sum(text, &total) || total < 0 ||
	    __builtin_mul_overflow(total, state->factor, &total) ||
	    !pt_weight_fits(total >> 16)) {
		bad_field(r, "total", text, "is not a sum of magnitudes");
		return;
	}
	/* Without a newline, only this shows that digits are missing. */
	if (r->d->in->unterminated && r->rest.len == 0 && total < state->total)
		bad_field(r, "total", text, "is cut short");
	s->metrics[column].total = total;
	state->total_given = true;
}

/* Version 0.1.0 kept the command line of perf's header as a comment. */
static bool
is_command_line(const struct pt_section *s, struct pt_str key)
{
	return pt_str_is(key, PT_ATTR_COMMENT) &&
	    pt_str_is(pt_section_get(s, PT_ATTR_FORMAT), "perf");
}

static int
read_section_attrs(struct reader *r)
{
	struct pt_attr attr;

	while (next_attr(r, &attr)) {
		struct pt_str key = pt_unescape(&r->key, attr.key);

		if (pt_str_starts(key, PT_STREAM_TOTAL))
			take_total(r, pt_str_from(key, strlen(PT_STREAM_TOTAL)),
			    attr.value);
		else if (is_command_line(r->d->section, key))
			pt_section_set_private(r->d->section,
			    PT_PRIVATE_COMMAND,
			    pt_unescape(&r->value, attr.value));
		else
			pt_section_put(r->d->section, key,
			    pt_unescape(&r->value, attr.value));
	}
	return check(r);
}

static void
free_tables(struct pt_stream_tables *t)
{
	free(t->modules.at);
	free(t->frames.at);
	free(t->nodes.at);
	free(t->threads.at);
	free(t->labels.at);
	*t = (struct pt_stream_tables){0};
}

static int
read_opening(struct reader *r)
{
	struct pt_stream_tables *t = &r->tables;
	struct pt_str version = field(r);

	if (r->open) {
		pt_fail_at_line(r->e, r->d->in,
		    "a new section starts, but the last has no END: its producer died");
		if (pt_decoder_salvage(r->d, r->e) == -1)
			return -1;
	}
	r->open = false;
	if (!pt_str_is(version, PT_STREAM_VERSION))
		return pt_fail_at_line(r->e, r->d->in,
		    "stream version '%.*s' is unknown; this pt reads version " PT_STREAM_VERSION,
		    PT_STR_ARG(version));
	free_tables(t);
	if (pt_decoder_start(r->d, r->e) == -1 ||
	    append_id(r, &t->modules, 0) == -1 ||
	    append_id(r, &t->frames, 0) == -1 ||
	    append_id(r, &t->nodes, 0) == -1 ||
	    append_id(r, &t->threads, 0) == -1 ||
	    append_id(r, &t->labels, 0) == -1)
		return -1;
	r->open = true;
	return read_section_attrs(r);
}

static int
read_closing(struct reader *r)
{
	/* The sink is to see the attrs of PT before those that override them.
	 */
	if (pt_decoder_flush(r->d, r->e) == -1 || read_section_attrs(r) == -1)
		return -1;
	r->open = false;
	return pt_decoder_end(r->d, r->e);
}

static bool
is_blank(struct pt_str line)
{
	while (pt_str_ends(line, " ") || pt_str_ends(line, "\t"))
		line.len--;
	return line.len == 0;
}

static int
read_line(struct reader *r, struct pt_str line)
{
	struct pt_event extra = {.kind = PT_EXTRA, .text = line};
	struct pt_stream_tables *t = &r->tables;
	struct pt_str kind;

	r->rest = line;
	r->failed = false;
	kind = field(r);
	if (is_blank(line))
		return 0;
	if (pt_str_is(kind, "PT"))
		return read_opening(r);
	if (pt_str_is(kind, "ERR")) {
		line = pt_unescape(&r->value, field(r));
		return pt_fail(r->e, "%s: its producer failed: %.*s",
		    r->d->in->name, (int)line.len, line.p);
	}
	if (pt_str_starts(kind, "PT "))
		return pt_fail_at_line(r->e, r->d->in,
		    "the stream's tabs have become spaces, as when it is copied from a terminal; use the file itself");
	if (!r->open)
		return pt_fail_at_line(r->e, r->d->in,
		    "'%.*s' is outside a section: a PT line must come first",
		    PT_STR_ARG(kind));
	switch (kind.len == 1 ? *kind.p : 0) {
	case 'S':
		return read_sample(r);
	case 'N':
		return read_definition(r, &t->nodes, node_fields);
	case 'F':
		return read_definition(r, &t->frames, frame_fields);
	case 'M':
		return read_definition(r, &t->modules, module_fields);
	case 'T':
		return read_definition(r, &t->threads, thread_fields);
	case 'L':
		return read_definition(r, &t->labels, labels_fields);
	case 'V':
		return read_metric(r);
	case PT_COUNTER:
	case PT_WAIT:
	case PT_BOOKMARK:
		return read_event(r, (enum pt_event_kind)kind.p[0]);
	default:
		break;
	}
	if (pt_str_is(kind, "END"))
		return read_closing(r);
	if (*line.p >= 'a' && *line.p <= 'z')
		return pt_decoder_event(r->d, &extra, r->e);
	return pt_fail_at_line(
	    r->e, r->d->in, "unknown kind of line '%.*s'", PT_STR_ARG(kind));
}

/* Read the lines that are buffered, up to end. */
static int
read_buffered(struct reader *r, const char *end, bool *skipping)
{
	struct pt_input *in = r->d->in;
	struct pt_str line;

	for (;;) {
		if (r->open &&
		    pt_stream_scan(r->d, &r->tables, end, r->e) == -1)
			return -1;
		if (in->p == end)
			return 0;
		if (pt_input_line(in, &line, r->e) == -1)
			return -1;
		/* After damage, --keep-going takes up again at the next
		 * section. */
		*skipping = *skipping && !pt_str_starts(line, "PT\t");
		if (*skipping || read_line(r, line) == 0)
			continue;
		if (pt_decoder_salvage(r->d, r->e) == -1)
			return -1;
		r->open = false;
		*skipping = true;
	}
}

int
pt_stream_decode(struct pt_decoder *d, struct pt_error *e)
{
	struct reader r = {.d = d, .e = e};
	bool skipping = false;
	struct pt_str lines;
	int status;

	while ((status = pt_input_lines(d->in, &lines, e)) == 1 &&
	    (status = read_buffered(&r, lines.p + lines.len, &skipping)) == 0)
		;
	if (status == 0 && d->section != NULL)
		status = pt_fail_at_line(e, d->in,
		    "the stream is cut short: it has no END, so its producer died or is unfinished");
	free_tables(&r.tables);
	pt_buf_free(&r.attrs);
	pt_buf_free(&r.key);
	pt_buf_free(&r.unit);
	pt_buf_free(&r.value);
	return status;
}
