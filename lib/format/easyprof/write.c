/*
 * The header counts what follows, and the output may be a pipe, so the threads
 * are gone through twice: first to count, then to write.
 */
#include <stdlib.h>

#include "base/text.h"
#include "codec/timeline/timeline.h"
#include "format/easyprof/easyprof.h"
#include "format/easyprof/value.h"
#include "model/attrs.h"

/* What easy_profiler's own reader takes. */
#define VIEWER_DEPTH 255

#define DESCRIPTOR_SIZE 16 /* before its name */
#define STATUS_ON 1
#define BOOKMARK_COLOR 0xffffecb3

struct descriptor {
	uint32_t name, file; /* of writer.texts */
	uint32_t line, color, kind;
};

/* How a frame is written: a descriptor, from 1, and any run-time name. */
struct site {
	uint32_t descriptor, name;
};

struct writer {
	struct pt_timeline_writer *t;
	const struct pt_section *s;
	struct pt_output *out; /* NULL while counting */
	int64_t origin;        /* the clock at time 0 */

	struct pt_keys descriptors;
	struct pt_strings texts;
	struct site *sites; /* two for each frame: as a block, as a value */
	uint64_t *blocks;   /* by thread */
	uint64_t records, record_bytes;
	uint64_t cut, moved, retyped;
	struct pt_buf record, scratch;
};

/* A name as a C string of at most so many bytes, without the NUL. */
static struct pt_str
fit(struct writer *w, struct pt_str text, size_t max)
{
	const struct pt_str part =
	    pt_utf8_cut(pt_str(text.p, strnlen(text.p, text.len)), max);

	w->cut += part.len < text.len;
	return part;
}

static void
add_uint(struct writer *w, uint64_t n, size_t size)
{
	uint8_t bytes[8];

	pt_store64(bytes, n);
	pt_buf_add(&w->record, pt_str(bytes, size));
}

/* End the record with as much of the text as it has room for. */
static void
add_text(struct writer *w, struct pt_str text)
{
	pt_buf_add(&w->record, fit(w, text, UINT16_MAX - 1 - w->record.len));
	pt_buf_char(&w->record, '\0');
}

static uint64_t
clock_at(const struct writer *w, int64_t time)
{
	return (uint64_t)w->origin + (uint64_t)time;
}

/* Write w->record after its size. */
static void
write_sized(struct writer *w)
{
	char size[2];

	pt_store16(size, (uint16_t)w->record.len);
	pt_output_write(w->out, pt_str(size, sizeof(size)));
	pt_output_drain(w->out, &w->record);
}

static void
finish_record(struct writer *w)
{
	w->records++;
	w->record_bytes += w->record.len;
	if (w->out != NULL)
		write_sized(w);
	w->record.len = 0;
}

static uint32_t
keep_text(struct writer *w, struct pt_str text, size_t max)
{
	uint32_t id = 0;

	w->record.failed |=
	    pt_strings_add(&w->texts, fit(w, text, max), &id) == -1;
	return id;
}

/* A light colour that depends only on the name. */
static uint32_t
color_of(struct pt_str name)
{
	return 0xffa0a0a0 + ((uint32_t)pt_hash(name.p, name.len) & 0x5f5f5f);
}

static void
describe(struct writer *w, uint32_t node, bool value, struct site *site)
{
	const size_t room = UINT16_MAX - DESCRIPTOR_SIZE - 2;
	const struct pt_frame *f = pt_node_frame(w->s, node);
	const struct pt_str attrs = pt_string(w->s, f->attrs);
	const struct pt_str place = pt_attr_get(attrs, PT_ATTR_SITE);
	struct pt_str name = pt_attr_get(attrs, PT_ATTR_COLOR).p != NULL ?
	    pt_string(w->s, f->name) :
	    pt_node_name(w->s, node);
	struct descriptor d = {.line = (uint32_t)f->line,
	    .color =
		(uint32_t)pt_attr_uint(attrs, PT_ATTR_COLOR, color_of(name)),
	    .kind = PT_EASYPROF_BLOCK};

	if (value)
		d.kind = PT_EASYPROF_VALUE;
	else if (pt_str_is(pt_attr_get(attrs, PT_ATTR_KIND), "event"))
		d.kind = PT_EASYPROF_EVENT;
	if (place.p != NULL && !value) {
		site->name =
		    keep_text(w, name, UINT16_MAX - PT_EASYPROF_BLOCK_SIZE);
		name = pt_unescape(&w->scratch, place);
	}
	d.name = keep_text(w, name, room);
	d.file = keep_text(w, pt_string(w->s, f->file),
	    room - pt_strings_get(&w->texts, d.name).len);
	w->record.failed |= pt_keys_add(&w->descriptors, &d, sizeof(d),
				&site->descriptor) == -1;
}

static inline const struct site *
site_of(struct writer *w, uint32_t node, bool value)
{
	struct site *site =
	    &w->sites[2 * (size_t)w->s->nodes[node].frame + value];

	if (site->descriptor == 0)
		describe(w, node, value, site);
	return site;
}

/* Nearly all records are these, so they go straight to the output. */
static void
put_block(struct writer *w, const struct pt_slice *slice)
{
	const struct site *site = site_of(w, slice->node, false);
	const struct pt_str name = pt_strings_get(&w->texts, site->name);
	const size_t size = PT_EASYPROF_BLOCK_SIZE + name.len;
	char *p;

	w->records++;
	w->record_bytes += size;
	if (w->out == NULL)
		return;
	p = pt_output_reserve(w->out, 2 + PT_EASYPROF_BLOCK_SIZE) + 2;
	pt_store16(p - 2, (uint16_t)size);
	pt_store64(p + PT_EASYPROF_BEGIN, clock_at(w, slice->start));
	pt_store64(p + PT_EASYPROF_END, clock_at(w, slice->end));
	pt_store32(p + PT_EASYPROF_ID, site->descriptor - 1);
	p[PT_EASYPROF_NAME] = '\0';
	w->out->p = p + PT_EASYPROF_NAME + (name.len == 0);
	if (name.len > 0)
		pt_output_write(w->out, pt_str(name.p, name.len + 1));
}

/* Records go in order of time, so none can be before *now. */
static void
put_value(struct writer *w, const struct pt_event *counter, int64_t *now)
{
	const struct site *site = site_of(w, counter->node, true);

	w->moved += counter->time < *now;
	*now = PT_MAX(*now, counter->time);
	add_uint(w, clock_at(w, *now), 8);
	add_uint(w, clock_at(w, *now), 8);
	add_uint(w, site->descriptor - 1, 4);
	add_uint(w, 0, PT_EASYPROF_VALUE_SERIES - PT_EASYPROF_NAME);
	add_uint(w, pt_attr_uint(counter->attrs, PT_ATTR_SERIES, 0), 8);
	w->retyped +=
	    !pt_easyprof_value_parse(&w->record, counter->type, counter->text);
	finish_record(w);
}

/* At equal times, the order in the stream and the value's stack decide. */
static bool
comes_before(const struct writer *w, const struct pt_timeline_event *value,
    const struct pt_edges *edge)
{
	const struct pt_node *nodes = w->s->nodes;

	if (value->event.time != pt_edge_time(edge))
		return value->event.time < pt_edge_time(edge);
	return value->after <= edge->opened &&
	    (edge->opens ||
		nodes[value->event.node].depth > nodes[edge->slice.node].depth);
}

/* A block is stored when it ends. */
static int
put_blocks(struct writer *w, const struct pt_timeline_thread *track,
    struct pt_error *e)
{
	struct pt_spill_buf_reader values =
	    pt_timeline_rewind(w->t, &track->counters);
	struct pt_timeline_event value = {0};
	int64_t now = INT64_MIN;
	struct pt_edges edges;
	bool more;

	if (pt_edges_open(&edges, w->t, track, e) == -1)
		return -1;
	more = pt_timeline_event(&values, &value);
	while (pt_edges_next(&edges)) {
		for (; more && comes_before(w, &value, &edges);
		     more = pt_timeline_event(&values, &value))
			put_value(w, &value.event, &now);
		now = pt_edge_time(&edges);
		if (!edges.opens)
			put_block(w, &edges.slice);
	}
	for (; more; more = pt_timeline_event(&values, &value))
		put_value(w, &value.event, &now);
	pt_edges_close(&edges);
	return 0;
}

static void
put_switches(struct writer *w, const struct pt_timeline_thread *track)
{
	struct pt_spill_buf_reader r = pt_timeline_rewind(w->t, &track->waits);
	struct pt_timeline_event n = {0};

	while (pt_timeline_event(&r, &n)) {
		const struct pt_str process =
		    pt_attr_get(n.event.attrs, PT_ATTR_PROCESS);

		add_uint(w, clock_at(w, n.event.time), 8);
		add_uint(w, clock_at(w, n.event.time + n.event.duration), 8);
		add_uint(w, pt_attr_uint(n.event.attrs, PT_ATTR_TO, 0), 8);
		add_text(w,
		    process.p != NULL ? pt_unescape(&w->scratch, process) :
					PT_STR(""));
		finish_record(w);
	}
}

static int
count_thread(struct writer *w, uint32_t thread, struct pt_error *e)
{
	uint64_t before;

	put_switches(w, w->t->threads[thread]);
	before = w->records;
	if (put_blocks(w, w->t->threads[thread], e) == -1)
		return -1;
	w->blocks[thread] = w->records - before;
	return 0;
}

static void
write_uint(struct writer *w, uint64_t n, size_t size)
{
	add_uint(w, n, size);
	pt_output_drain(w->out, &w->record);
}

static int
write_thread(struct writer *w, uint32_t thread, struct pt_error *e)
{
	const struct pt_timeline_thread *track = w->t->threads[thread];

	write_uint(w, track->tid, 8);
	add_text(w,
	    track->needs_name ? pt_thread_name(w->s, thread, &w->scratch) :
				PT_STR(""));
	write_sized(w);
	write_uint(w, track->nwaits, 4);
	put_switches(w, track);
	write_uint(w, w->blocks[thread], 4);
	return put_blocks(w, track, e) == -1 ? -1 : pt_output_check(w->out, e);
}

static int
each_thread(struct writer *w,
    int (*visit)(struct writer *, uint32_t, struct pt_error *),
    struct pt_error *e)
{
	for (uint32_t i = 0; i < w->t->nthreads; i++)
		if (w->t->threads[i] != NULL && visit(w, i, e) == -1)
			return -1;
	return 0;
}

/* Returns the sum of their sizes. */
static uint64_t
put_descriptors(struct writer *w)
{
	const struct descriptor *all = w->descriptors.at;
	uint64_t bytes = 0;

	for (uint32_t id = 1; id <= w->descriptors.count; id++) {
		const struct pt_str name =
		    pt_strings_get(&w->texts, all[id].name);

		add_uint(w, id - 1, 4);
		add_uint(w, all[id].line, 4);
		add_uint(w, all[id].color, 4);
		add_uint(w, all[id].kind, 1);
		add_uint(w, STATUS_ON, 1);
		add_uint(w, name.len + 1, 2);
		add_text(w, name);
		add_text(w, pt_strings_get(&w->texts, all[id].file));
		bytes += w->record.len;
		if (w->out != NULL)
			write_sized(w);
		w->record.len = 0;
	}
	return bytes;
}

/* Returns how many there are, though the file holds only so many. */
static uint64_t
put_bookmarks(struct writer *w)
{
	struct pt_spill_buf_reader r =
	    pt_timeline_rewind(w->t, &w->t->bookmarks);
	struct pt_timeline_event n = {0};
	uint64_t count = 0;

	while (pt_timeline_event(&r, &n)) {
		if (count++ >= UINT16_MAX || w->out == NULL)
			continue;
		add_uint(w,
		    PT_MIN(clock_at(w, PT_MAX(n.event.time, -w->origin)),
			(uint64_t)INT64_MAX),
		    8);
		add_uint(w,
		    pt_attr_uint(n.event.attrs, PT_ATTR_COLOR, BOOKMARK_COLOR),
		    4);
		add_text(w, n.event.text);
		write_sized(w);
	}
	return count;
}

static int64_t
end_of(const struct writer *w)
{
	const int64_t duration = pt_section_get_int(w->s, PT_ATTR_DURATION, -1);

	if (duration < 0 || duration > INT64_MAX - w->origin)
		return w->t->last;
	return w->t->charted ? PT_MAX(duration, w->t->last) : duration;
}

static void
write_header(struct writer *w, uint64_t descriptor_bytes, uint64_t bookmarks)
{
	uint32_t threads = 0;

	for (size_t i = 0; i < w->t->nthreads; i++)
		threads += w->t->threads[i] != NULL;
	pt_buf_add(&w->record, PT_STR(PT_EASYPROF_MAGIC));
	add_uint(w, PT_EASYPROF_VERSION(2, 1, 0), 4);
	add_uint(w, (uint64_t)pt_section_get_int(w->s, PT_ATTR_PID, 0), 8);
	add_uint(w, 0, 8); /* no frequency: the ticks are nanoseconds */
	add_uint(w, clock_at(w, w->t->first), 8);
	add_uint(w, clock_at(w, end_of(w)), 8);
	add_uint(w, w->record_bytes, 8);
	add_uint(w, descriptor_bytes, 8);
	add_uint(w, w->records, 4);
	add_uint(w, w->descriptors.count, 4);
	add_uint(w, threads, 4);
	add_uint(w, PT_MIN(bookmarks, UINT16_MAX), 2);
	write_uint(w, 0, 2);
}

static void
warn_of_limits(const struct writer *w, uint64_t bookmarks)
{
	const struct pt_diag *diag = w->t->opts->diag;

	if (w->records == 0)
		pt_warn(diag,
		    "there are no records, so easy_profiler will refuse the file");
	if (w->t->max_depth > VIEWER_DEPTH)
		pt_warn(diag,
		    "a stack is %zu deep, and easy_profiler refuses more than %d: use pt-filter --max-depth %d",
		    w->t->max_depth, VIEWER_DEPTH, VIEWER_DEPTH - 1);
	if (w->cut > 0)
		pt_warn(diag,
		    "cut names at a NUL or at 64 KiB, as easyprof holds no more");
	if (w->moved > 0)
		pt_warn(diag,
		    "moved %" PRIu64 " counter%s later, to be in order of time",
		    w->moved, pt_plural(w->moved));
	if (w->retyped > 0)
		pt_warn(diag,
		    "wrote %" PRIu64
		    " counter%s as text, because they have no matching type or are too long",
		    w->retyped, pt_plural(w->retyped));
	if (bookmarks > UINT16_MAX)
		pt_warn(
		    diag, "lost: the bookmarks after the first %d", UINT16_MAX);
}

static int
write_capture(struct writer *w, struct pt_error *e)
{
	uint64_t descriptor_bytes, bookmarks;

	if (pt_timeline_number(w->t, UINT64_MAX, false, e) == -1 ||
	    each_thread(w, count_thread, e) == -1)
		return -1;
	if (w->records > UINT32_MAX)
		return pt_fatal(e,
		    "%s: %" PRIu64 " records are more than easyprof can count",
		    pt_section_source(w->s), w->records);
	descriptor_bytes = put_descriptors(w);
	bookmarks = put_bookmarks(w);
	w->out = w->t->opts->out;
	write_header(w, descriptor_bytes, bookmarks);
	w->records = w->moved = w->retyped = 0;
	put_descriptors(w);
	if (each_thread(w, write_thread, e) == -1)
		return -1;
	pt_output_write(w->out, PT_STR(PT_EASYPROF_MAGIC));
	if (put_bookmarks(w) > 0)
		pt_output_write(w->out, PT_STR(PT_EASYPROF_MAGIC));
	warn_of_limits(w, bookmarks);
	return w->record.failed || w->scratch.failed ? pt_nomem(e) : 0;
}

static int
write_easyprof(struct pt_timeline_writer *t, struct pt_error *e)
{
	struct writer w = {.t = t, .s = t->section};
	int status;

	/* The file's clock cannot go below 0. */
	w.origin = pt_section_get_int(w.s, PT_ATTR_START, 0);
	if (w.origin < -t->first || w.origin > INT64_MAX - t->last)
		w.origin = -t->first;
	w.sites = calloc((size_t)w.s->frames.count + 1, 2 * sizeof(*w.sites));
	w.blocks = calloc(t->nthreads + 1, sizeof(*w.blocks));
	status = w.sites == NULL || w.blocks == NULL ? pt_nomem(e) :
						       write_capture(&w, e);
	free(w.sites);
	free(w.blocks);
	pt_keys_free(&w.descriptors);
	pt_strings_free(&w.texts);
	pt_buf_free(&w.record);
	pt_buf_free(&w.scratch);
	return status;
}

struct pt_sink *
pt_easyprof_writer_new(const struct pt_encode_opts *opts, struct pt_error *e)
{
	static const struct pt_timeline_format format = {
	    .write = write_easyprof, .events = true, .lines = true};

	return pt_timeline_writer_new(&format, opts, e);
}
