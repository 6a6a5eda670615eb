#include "format/chrome/write.h"

#include <inttypes.h>
#include <math.h>

#include "base/real.h"
#include "base/text.h"
#include "codec/json/section_attrs.h"
#include "format/chrome/keys.h"
#include "format/chrome/writer.h"
#include "model/attrs.h"

/* Perfetto takes a wider tid for the pid, so that the threads become one. */
#define MAX_ID UINT32_MAX

/* Processes whose ids are words get numbers from here on. */
#define SPARE_PIDS ((uint64_t)1 << 30)

static uint64_t
pid_of(struct pt_chrome_writer *w, uint32_t thread)
{
	struct pt_str text = pt_attr_get(
	    pt_string(w->s, w->s->threads[thread].attrs), PT_ATTR_PID);
	uint32_t id = 0;
	uint64_t pid;

	if (text.p == NULL &&
	    (text = pt_section_get(w->s, PT_ATTR_PID)).p == NULL)
		return 1;
	if (pt_parse_uint(text, &pid) && pid <= MAX_ID)
		return pid;
	w->text.failed |= pt_strings_add(&w->pids, text, &id) == -1;
	return SPARE_PIDS + id;
}

static void
enter_thread(struct pt_chrome_writer *w, uint32_t thread)
{
	const struct pt_timeline_thread *track =
	    thread < w->t->nthreads ? w->t->threads[thread] : NULL;

	w->place.len = 0;
	if (pt_thread_is_track(w->s, thread) &&
	    !pt_thread_is_async(w->s, thread))
		pt_buf_printf(
		    &w->place, ",\"" PT_CHROME_TRACK "\":%" PRIu32, thread);
	pt_buf_printf(&w->place,
	    ",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64 ",\"ts\":",
	    pid_of(w, thread), track != NULL ? track->tid : 0);
}

static void
write_name(struct pt_chrome_writer *w, const char *event, struct pt_str name)
{
	pt_chrome_write_begin(w, 'M', pt_cstr(event), w->t->first);
	pt_buf_add(&w->text, PT_STR(",\"args\":{\"name\":"));
	pt_quote_json(&w->text, name);
	pt_chrome_write_end(w, "}}");
}

static void
write_names(struct pt_chrome_writer *w, uint32_t thread)
{
	const struct pt_str attrs =
	    pt_string(w->s, w->s->threads[thread].attrs);
	struct pt_str process = pt_attr_get(attrs, PT_ATTR_PROCESS);
	const uint64_t pid = pid_of(w, thread);

	if (pt_thread_owner(w->s, thread) != thread)
		return;
	if (process.p == NULL && pid > SPARE_PIDS)
		process = pt_attr_get(attrs, PT_ATTR_PID);
	if (process.p != NULL && pt_map_get(&w->named_pids, pid) == 0) {
		w->text.failed |= pt_map_put(&w->named_pids, pid, 1) == -1;
		write_name(
		    w, "process_name", pt_unescape(&w->scratch, process));
	}
	if (w->t->threads[thread]->needs_name)
		write_name(w, "thread_name",
		    pt_thread_name(w->s, thread, &w->scratch));
}

/* Move w->text to the pieces. */
static uint32_t
keep_piece(
    struct pt_chrome_writer *w, struct pt_chrome_pieces *pieces, uint32_t row)
{
	uint32_t id = 0;

	if (pt_strings_add(&pieces->texts, pt_buf_str(&w->text), &id) == -1 ||
	    pt_ids_set(&pieces->of, row, id) == -1)
		w->text.failed = true;
	w->text.len = 0;
	return id;
}

static void
write_slice(struct pt_chrome_writer *w, const struct pt_slice *slice,
    struct pt_str attrs)
{
	const uint32_t frame = w->s->nodes[slice->node].frame;
	uint32_t name = pt_ids_get(&w->names.of, frame);
	uint32_t args = pt_ids_get(&w->args.of, slice->labels);
	char *p;

	if (name == 0) {
		pt_buf_add(&w->text, PT_STR(",\n{\"name\":"));
		pt_quote_json(&w->text, pt_node_name(w->s, slice->node));
		name = keep_piece(w, &w->names, frame);
	}
	if (args == 0 && slice->labels != 0 && attrs.len == 0) {
		pt_chrome_write_args(w, pt_labels(w->s, slice->labels), attrs);
		args = keep_piece(w, &w->args, slice->labels);
	}
	if (name == 0)
		return;
	pt_output_write(
	    w->out, pt_str_from(w->names.texts.at[name], !w->any_event));
	w->any_event = true;
	p = pt_output_reserve(w->out, w->place.len + 3 * (size_t)PT_NUMBER_MAX);
	p = mempcpy(p, pt_buf_str(&w->place).p, w->place.len);
	p = pt_chrome_put_time(p, pt_chrome_shifted(w, slice->start));
	if (slice->mark && slice->end == slice->start)
		w->out->p = stpcpy(p, ",\"ph\":\"i\",\"s\":\"t\"");
	else
		w->out->p =
		    pt_chrome_put_time(stpcpy(p, ",\"ph\":\"X\",\"dur\":"),
			slice->end - slice->start);
	if (attrs.len > 0) {
		pt_chrome_write_args(w, pt_labels(w->s, slice->labels), attrs);
		pt_output_drain(w->out, &w->text);
	} else if (args != 0) {
		pt_output_write(w->out, w->args.texts.at[args]);
	}
	*pt_output_reserve(w->out, 1) = '}';
	w->out->p++;
}

/* Add a counter's element, unless JSON has no number for it. */
static bool
add_number(struct pt_buf *text, struct pt_str element)
{
	char digits[PT_NUMBER_MAX], *end;
	uint64_t wide;
	int64_t whole;
	double real;

	if (pt_str_is(element, "true") || pt_str_is(element, "false"))
		end = pt_put_uint(digits, *element.p == 't');
	else if (pt_parse_int(element, &whole))
		end = pt_put_int(digits, whole);
	else if (pt_parse_uint(element, &wide))
		end = pt_put_uint(digits, wide);
	else if (pt_parse_real(element, false, &real) && isfinite(real))
		end = pt_put_real(digits, real, false);
	else
		return false;
	pt_buf_add(text, pt_str(digits, (size_t)(end - digits)));
	return true;
}

/* The members of a counter's args, to w->scratch: a series an element. */
static bool
spell_series(struct pt_chrome_writer *w, const struct pt_event *counter)
{
	const bool array = pt_str_ends(counter->type, "[]");
	struct pt_str rest = counter->text, element;

	if (pt_str_starts(counter->type, "text") ||
	    pt_str_starts(counter->type, "char"))
		return false;
	w->scratch.len = 0;
	if (!array) {
		pt_buf_add(&w->scratch, PT_STR("\"value\":"));
		return add_number(&w->scratch, rest);
	}
	for (size_t i = 0; pt_str_split(&rest, ',', &element); i++) {
		pt_buf_printf(&w->scratch, "%s\"%zu\":", i > 0 ? "," : "", i);
		if (!add_number(&w->scratch, element))
			return false;
	}
	return true;
}

/* What cannot be plotted is an instant. */
static void
write_counter(struct pt_chrome_writer *w, const struct pt_event *counter)
{
	const bool plotted = spell_series(w, counter);

	pt_chrome_write_begin(w, plotted ? 'C' : 'i',
	    pt_node_name(w->s, counter->node), counter->time);
	if (plotted) {
		pt_buf_add(&w->text, PT_STR(",\"args\":{"));
		pt_buf_add(&w->text, pt_buf_str(&w->scratch));
	} else {
		pt_buf_add(
		    &w->text, PT_STR(",\"s\":\"t\",\"args\":{\"value\":"));
		pt_quote_json(&w->text, counter->text);
	}
	pt_chrome_write_end(w, "}}");
}

/* Write an async pair: a slice would take its time from the enclosing span. */
static void
write_wait(struct pt_chrome_writer *w, const struct pt_event *wait)
{
	struct pt_buf name = {0};

	pt_buf_add(&name, pt_thread_name(w->s, wait->thread, &w->scratch));
	pt_buf_add(&name, PT_STR(PT_CHROME_WAIT_NAME));
	w->text.failed |= name.failed;
	w->async_id++;
	for (int end = 0; end <= 1; end++) {
		pt_chrome_write_begin(w, end ? 'e' : 'b', pt_buf_str(&name),
		    wait->time + end * wait->duration);
		pt_buf_printf(&w->text,
		    ",\"cat\":\"" PT_CHROME_WAIT_CATEGORY "\",\"id\":%" PRIu64,
		    w->async_id);
		if (!end)
			pt_chrome_write_args(w, wait->attrs, wait->attrs);
		pt_chrome_write_end(w, "}");
	}
	pt_buf_free(&name);
}

static void
write_bookmark(struct pt_chrome_writer *w, const struct pt_event *bookmark)
{
	enter_thread(w, bookmark->thread);
	pt_chrome_write_begin(w, 'i', bookmark->text, bookmark->time);
	pt_chrome_write_args(w, bookmark->attrs, bookmark->attrs);
	pt_chrome_write_end(
	    w, bookmark->thread == 0 ? ",\"s\":\"g\"}" : ",\"s\":\"t\"}");
}

static void
write_events(struct pt_chrome_writer *w, const struct pt_spill_buf *buf,
    void (*write)(struct pt_chrome_writer *, const struct pt_event *))
{
	struct pt_spill_buf_reader r = pt_timeline_rewind(w->t, buf);
	struct pt_timeline_event n = {0};

	while (pt_timeline_event(&r, &n))
		write(w, &n.event);
}

/* The attrs of a thread's spans, which few of them have. */
struct span_attrs {
	struct pt_spill_buf_reader reader;
	struct pt_timeline_event next;
	bool more;
};

/* Those of the slice with this index, until the next call. Ask in order. */
static inline struct pt_str
attrs_of(struct span_attrs *a, uint64_t slice)
{
	if (a->more && a->next.after < slice)
		a->more = pt_timeline_event(&a->reader, &a->next);
	return a->more && a->next.after == slice ? a->next.event.attrs :
						   PT_STR("");
}

/* An outermost slice shares its id with those inside it. */
static void
write_async_slices(struct pt_chrome_writer *w,
    const struct pt_timeline_thread *track, struct span_attrs *attrs)
{
	struct pt_edges edges;
	struct pt_error ignored;

	if (pt_edges_open(&edges, w->t, track, &ignored) == -1) {
		w->text.failed = true;
		return;
	}
	while (pt_edges_next(&edges)) {
		const struct pt_str labels =
		    pt_labels(w->s, edges.slice.labels);

		w->async_id += edges.opens && edges.depth == 1;
		pt_chrome_write_begin(w, edges.opens ? 'b' : 'e',
		    pt_node_name(w->s, edges.slice.node), pt_edge_time(&edges));
		pt_buf_printf(&w->text, ",\"id\":%" PRIu64, w->async_id);
		if (edges.opens)
			pt_chrome_write_args(
			    w, labels, attrs_of(attrs, edges.opened));
		else
			pt_chrome_write_category(w, labels);
		pt_chrome_write_end(w, "}");
	}
	pt_edges_close(&edges);
}

static void
write_thread(struct pt_chrome_writer *w, uint32_t thread)
{
	const struct pt_timeline_thread *track = w->t->threads[thread];
	struct pt_spill_buf_reader r =
	    pt_timeline_rewind(w->t, &track->layout.slices);
	struct span_attrs attrs = {
	    .reader = pt_timeline_rewind(w->t, &track->span_attrs)};
	struct pt_slice slice;

	attrs.more = pt_timeline_event(&attrs.reader, &attrs.next);
	if (pt_thread_is_async(w->s, thread))
		write_async_slices(w, track, &attrs);
	else
		for (uint64_t i = 0;
		     pt_spill_buf_read(&r, &slice, sizeof(slice)); i++)
			write_slice(w, &slice, attrs_of(&attrs, i));
	pt_buf_free(&attrs.next.texts);
	write_events(w, &track->counters, write_counter);
	write_events(w, &track->waits, write_wait);
	pt_chrome_write_samples(w, thread);
}

static void
each_thread(struct pt_chrome_writer *w,
    void (*write)(struct pt_chrome_writer *, uint32_t))
{
	for (uint32_t i = 0; i < w->t->nthreads && w->out->failure == 0; i++) {
		if (w->t->threads[i] == NULL)
			continue;
		enter_thread(w, i);
		write(w, i);
	}
}

static void
free_pieces(struct pt_chrome_pieces *pieces)
{
	pt_ids_free(&pieces->of);
	pt_strings_free(&pieces->texts);
}

static int
write_chrome(struct pt_timeline_writer *t, struct pt_error *e)
{
	struct pt_chrome_writer w = {
	    .t = t, .s = t->section, .out = t->opts->out};

	if (pt_timeline_number(t, MAX_ID, true, e) == -1)
		return -1;
	pt_output_write(
	    w.out, PT_STR("{\"displayTimeUnit\":\"ns\",\"traceEvents\":["));
	each_thread(&w, write_names);
	each_thread(&w, write_thread);
	write_events(&w, &t->bookmarks, write_bookmark);
	pt_buf_add(&w.text, PT_STR("\n]"));
	pt_json_write_section_attrs(&w.text, w.s);
	pt_chrome_write_end(&w, "}\n");
	pt_buf_free(&w.text);
	pt_buf_free(&w.scratch);
	pt_buf_free(&w.place);
	free_pieces(&w.names);
	free_pieces(&w.args);
	pt_strings_free(&w.pids);
	pt_map_free(&w.named_pids);
	pt_ids_free(&w.defined);
	pt_ids_free(&w.path);
	return 0;
}

struct pt_sink *
pt_chrome_writer_new(const struct pt_encode_opts *opts, struct pt_error *e)
{
	static const struct pt_timeline_format format = {.write = write_chrome,
	    .events = true,
	    .labels = true,
	    .frame_marks = true,
	    .async = true,
	    .profile = true};

	return pt_timeline_writer_new(&format, opts, e);
}
