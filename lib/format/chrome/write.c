#include "format/chrome/write.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/real.h"
#include "base/text.h"
#include "format/timeline/timeline.h"
#include "model/attrs.h"

/* Viewers hold ids in doubles. */
#define MAX_ID (((uint64_t)1 << 53) - 1)

/* Processes whose ids are words get numbers from here on. */
#define SPARE_PIDS ((uint64_t)1 << 30)

#define CHUNK_SAMPLES 1024

/* Pieces of JSON, spelled once for each row of one of the section's tables. */
struct pieces {
	struct pt_ids of;
	struct pt_strings texts;
};

struct writer {
	struct pt_timeline *t;
	const struct pt_section *s;
	struct pt_output *out;
	struct pt_buf text, scratch;
	struct pt_buf place; /* the pid and tid of the current thread */
	struct pieces names, args;
	struct pt_strings pids, keys;
	struct pt_map named_pids;
	struct pt_ids defined; /* by node: 1 + the last thread that has it */
	struct pt_ids path;
	uint64_t waits;
	bool any_event;
};

/* Nanoseconds as microseconds. */
static char *
put_time(char *p, int64_t time)
{
	const uint64_t ns = time < 0 ? -(uint64_t)time : (uint64_t)time;

	if (time < 0)
		*p++ = '-';
	p = pt_put_uint(p, ns / 1000);
	pt_store64(p, (pt_digits8((uint32_t)(ns % 1000)) + PT_ZEROS8) >> 32);
	*p = '.';
	return p + 4;
}

static void
add_time(struct writer *w, int64_t time)
{
	char digits[PT_NUMBER_MAX];

	pt_buf_add(&w->text,
	    pt_str(digits, (size_t)(put_time(digits, time) - digits)));
}

/* Perfetto drops what is before 0. */
static int64_t
shifted(const struct writer *w, int64_t time)
{
	return time - w->t->first;
}

/* All but the closing brace. */
static void
begin_event(struct writer *w, char phase, struct pt_str name, int64_t time)
{
	pt_buf_printf(&w->text,
	    "%s\n{\"ph\":\"%c\",\"name\":", w->any_event ? "," : "", phase);
	pt_quote_json(&w->text, name);
	pt_buf_add(&w->text, pt_buf_str(&w->place));
	add_time(w, shifted(w, time));
	w->any_event = true;
}

static void
end_event(struct writer *w, const char *end)
{
	pt_buf_add(&w->text, pt_cstr(end));
	w->text.failed |= w->scratch.failed || w->place.failed;
	pt_output_drain(w->out, &w->text);
}

static void
add_escaped(struct writer *w, struct pt_str escaped)
{
	pt_quote_json(&w->text, pt_unescape(&w->scratch, escaped));
}

static uint64_t
pid_of(struct writer *w, uint32_t thread)
{
	struct pt_str text =
	    pt_attr_get(pt_string(w->s, w->s->threads[thread].attrs), "pid");
	uint32_t id = 0;
	uint64_t pid;

	if (text.p == NULL && (text = pt_section_get(w->s, "pid")).p == NULL)
		return 1;
	if (pt_parse_uint(text, &pid) && pid <= MAX_ID)
		return pid;
	w->text.failed |= pt_strings_add(&w->pids, text, &id) == -1;
	return SPARE_PIDS + id;
}

static void
enter_thread(struct writer *w, uint32_t thread)
{
	const struct pt_track *track =
	    thread < w->t->ntracks ? w->t->tracks[thread] : NULL;

	w->place.len = 0;
	pt_buf_printf(&w->place,
	    ",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64 ",\"ts\":",
	    pid_of(w, thread), track != NULL ? track->tid : 0);
}

static void
write_name(struct writer *w, const char *event, struct pt_str name)
{
	begin_event(w, 'M', pt_cstr(event), w->t->first);
	pt_buf_add(&w->text, PT_STR(",\"args\":{\"name\":"));
	pt_quote_json(&w->text, name);
	end_event(w, "}}");
}

static void
write_names(struct writer *w, uint32_t thread)
{
	const struct pt_str attrs =
	    pt_string(w->s, w->s->threads[thread].attrs);
	struct pt_str process = pt_attr_get(attrs, "process");
	const uint64_t pid = pid_of(w, thread);

	if (process.p == NULL && pid > SPARE_PIDS)
		process = pt_attr_get(attrs, "pid");
	if (process.p != NULL && pt_map_get(&w->named_pids, pid) == 0) {
		w->text.failed |= pt_map_put(&w->named_pids, pid, 1) == -1;
		write_name(
		    w, "process_name", pt_unescape(&w->scratch, process));
	}
	if (w->t->tracks[thread]->needs_name)
		write_name(w, "thread_name",
		    pt_thread_name(w->s, thread, &w->scratch));
}

/* Labels or attrs as the member args. A repeated key gets a number. */
static void
add_args(struct writer *w, struct pt_str list)
{
	struct pt_attr attr;
	int64_t number;
	size_t count = 0;

	for (; pt_attr_next(&list, &attr); count++) {
		const uint32_t known = w->keys.count;
		uint32_t id = 0;

		pt_buf_add(
		    &w->text, count == 0 ? PT_STR(",\"args\":{") : PT_STR(","));
		w->text.failed |= pt_strings_add(&w->keys, attr.key, &id) == -1;
		add_escaped(w, attr.key);
		if (id != 0 && id <= known && !w->text.failed) {
			w->text.len--;
			pt_buf_printf(&w->text, " %zu\"", count + 1);
		}
		pt_buf_char(&w->text, ':');
		if (attr.numeric && pt_parse_int(attr.value, &number))
			pt_buf_printf(&w->text, "%" PRId64, number);
		else
			add_escaped(w, attr.value);
	}
	pt_buf_repeat(&w->text, '}', count > 0);
	pt_strings_free(&w->keys);
}

/* Move w->text to the pieces. */
static uint32_t
keep_piece(struct writer *w, struct pieces *pieces, uint32_t row)
{
	uint32_t id = 0;

	if (pt_strings_add(&pieces->texts, pt_buf_str(&w->text), &id) == -1 ||
	    pt_ids_set(&pieces->of, row, id) == -1)
		w->text.failed = true;
	w->text.len = 0;
	return id;
}

static void
write_slice(struct writer *w, const struct pt_slice *slice)
{
	const uint32_t frame = w->s->nodes[slice->node].frame;
	uint32_t name = pt_ids_get(&w->names.of, frame);
	uint32_t args = pt_ids_get(&w->args.of, slice->labels);
	char *p;

	if (name == 0) {
		pt_buf_add(&w->text, PT_STR(",\n{\"ph\":\"X\",\"name\":"));
		pt_quote_json(&w->text, pt_node_name(w->s, slice->node));
		name = keep_piece(w, &w->names, frame);
	}
	if (args == 0 && slice->labels != 0) {
		add_args(w, pt_labels(w->s, slice->labels));
		args = keep_piece(w, &w->args, slice->labels);
	}
	if (name == 0)
		return;
	pt_output_write(
	    w->out, pt_str_from(w->names.texts.at[name], !w->any_event));
	w->any_event = true;
	p = pt_output_reserve(w->out, w->place.len + 3 * (size_t)PT_NUMBER_MAX);
	p = mempcpy(p, pt_buf_str(&w->place).p, w->place.len);
	p = stpcpy(put_time(p, shifted(w, slice->start)), ",\"dur\":");
	w->out->p = put_time(p, slice->end - slice->start);
	if (args != 0)
		pt_output_write(w->out, w->args.texts.at[args]);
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
spell_series(struct writer *w, const struct pt_note *counter)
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
write_counter(struct writer *w, const struct pt_note *counter)
{
	const bool plotted = spell_series(w, counter);

	begin_event(w, plotted ? 'C' : 'i', pt_node_name(w->s, counter->node),
	    counter->time);
	if (plotted) {
		pt_buf_add(&w->text, PT_STR(",\"args\":{"));
		pt_buf_add(&w->text, pt_buf_str(&w->scratch));
	} else {
		pt_buf_add(
		    &w->text, PT_STR(",\"s\":\"t\",\"args\":{\"value\":"));
		pt_quote_json(&w->text, counter->text);
	}
	end_event(w, "}}");
}

/* An async pair, as a slice would take the time from the span that it is in. */
static void
write_wait(struct writer *w, const struct pt_note *wait)
{
	struct pt_buf name = {0};

	pt_buf_add(&name, pt_thread_name(w->s, wait->thread, &w->scratch));
	pt_buf_add(&name, PT_STR(" waits"));
	w->text.failed |= name.failed;
	w->waits++;
	for (int end = 0; end <= 1; end++) {
		begin_event(w, end ? 'e' : 'b', pt_buf_str(&name),
		    wait->time + end * wait->duration);
		pt_buf_printf(
		    &w->text, ",\"cat\":\"wait\",\"id\":%" PRIu64, w->waits);
		if (!end)
			add_args(w, wait->attrs);
		end_event(w, "}");
	}
	pt_buf_free(&name);
}

static void
write_bookmark(struct writer *w, const struct pt_note *bookmark)
{
	enter_thread(w, bookmark->thread);
	begin_event(w, 'i', bookmark->text, bookmark->time);
	end_event(w, bookmark->thread == 0 ? ",\"s\":\"g\"}" : ",\"s\":\"t\"}");
}

static void
write_notes(struct writer *w, const struct pt_reel *reel,
    void (*write)(struct writer *, const struct pt_note *))
{
	struct pt_reel_reader r = pt_timeline_rewind(w->t, reel);
	struct pt_timeline_note n = {0};

	while (pt_timeline_note(&r, &n))
		write(w, &n.note);
}

/* A node's id in a CPU profile is one above ours, which makes 1 the root. */
static void
add_profile_node(struct writer *w, uint32_t node)
{
	const struct pt_frame *frame = pt_node_frame(w->s, node);

	pt_buf_printf(&w->text, "\n{\"id\":%" PRIu32, node + 1);
	if (node != 0)
		pt_buf_printf(&w->text, ",\"parent\":%" PRIu32,
		    w->s->nodes[node].caller + 1);
	pt_buf_add(&w->text,
	    PT_STR(",\"callFrame\":{\"scriptId\":0,\"functionName\":"));
	pt_quote_json(
	    &w->text, node == 0 ? PT_STR("(root)") : pt_node_name(w->s, node));
	pt_buf_add(&w->text, PT_STR(",\"url\":"));
	pt_quote_json(&w->text, pt_string(w->s, frame->file));
	pt_buf_printf(&w->text, ",\"lineNumber\":%" PRId64 "}}",
	    PT_MAX(frame->line, 0) - 1);
}

/* Define what the thread's profile lacks of the stack, callers first. */
static void
define_stack(struct writer *w, uint32_t thread, uint32_t node, size_t *count)
{
	uint32_t missing = 0;

	for (; pt_ids_get(&w->defined, node) != thread + 1;
	     node = w->s->nodes[node].caller) {
		if (pt_ids_set(&w->defined, node, thread + 1) == -1 ||
		    pt_ids_set(&w->path, missing++, node) == -1) {
			w->text.failed = true;
			return;
		}
	}
	while (missing > 0) {
		pt_buf_repeat(&w->text, ',', (*count)++ > 0);
		add_profile_node(w, w->path.at[--missing]);
		pt_output_drain(w->out, &w->text);
	}
}

static void
begin_profile_event(
    struct writer *w, uint32_t thread, const char *name, int64_t time)
{
	begin_event(w, 'P', pt_cstr(name), time);
	pt_buf_printf(&w->text,
	    ",\"cat\":\"disabled-by-default-v8.cpu_profiler\",\"id\":\"0x%" PRIx32
	    "\",\"args\":{\"data\":{",
	    thread + 1);
}

/* *last is the time of the sample before; chunks go in order of `stamp`. */
static void
write_chunk(struct writer *w, uint32_t thread,
    const struct pt_timeline_sample *samples, size_t count, int64_t stamp,
    int64_t *last)
{
	size_t nodes = 0;

	begin_profile_event(w, thread, "ProfileChunk", stamp);
	pt_buf_add(&w->text, PT_STR("\"cpuProfile\":{\"nodes\":["));
	for (size_t i = 0; i < count; i++)
		define_stack(w, thread, samples[i].node, &nodes);
	pt_buf_add(&w->text, PT_STR("],\n\"samples\":["));
	for (size_t i = 0; i < count; i++)
		pt_buf_printf(&w->text, "%s%" PRIu32, i > 0 ? "," : "",
		    samples[i].node + 1);
	pt_buf_add(&w->text, PT_STR("]},\n\"timeDeltas\":["));
	for (size_t i = 0; i < count; *last = samples[i++].time) {
		pt_buf_repeat(&w->text, ',', i > 0);
		add_time(w, samples[i].time - *last);
	}
	end_event(w, "]}}}");
}

/* The samples that came beside spans go back as DevTools has them. */
static void
write_profile(struct writer *w, uint32_t thread)
{
	struct pt_reel_reader r =
	    pt_timeline_rewind(w->t, &w->t->tracks[thread]->profile);
	struct pt_timeline_sample samples[CHUNK_SAMPLES];
	int64_t last, stamp;
	size_t count;

	if (pt_reel_read(&r, samples, sizeof(*samples))) {
		stamp = last = samples[0].time;
		begin_profile_event(w, thread, "Profile", last);
		pt_buf_add(&w->text, PT_STR("\"startTime\":"));
		add_time(w, shifted(w, last));
		end_event(w, "}}}");
		do {
			for (count = 1; count < CHUNK_SAMPLES &&
			     pt_reel_read(
				 &r, &samples[count], sizeof(*samples));)
				count++;
			stamp = PT_MAX(stamp, samples[count - 1].time);
			write_chunk(w, thread, samples, count, stamp, &last);
		} while (pt_reel_read(&r, samples, sizeof(*samples)));
	}
	pt_reel_reader_free(&r);
}

static void
write_thread(struct writer *w, uint32_t thread)
{
	const struct pt_track *track = w->t->tracks[thread];
	struct pt_reel_reader r =
	    pt_timeline_rewind(w->t, &track->layout.slices);
	struct pt_slice slice;

	while (pt_reel_read(&r, &slice, sizeof(slice)))
		write_slice(w, &slice);
	pt_reel_reader_free(&r);
	write_notes(w, &track->counters, write_counter);
	write_notes(w, &track->waits, write_wait);
	write_profile(w, thread);
}

static void
each_thread(struct writer *w, void (*write)(struct writer *, uint32_t))
{
	for (uint32_t i = 0; i < w->t->ntracks && w->out->failure == 0; i++) {
		if (w->t->tracks[i] == NULL)
			continue;
		enter_thread(w, i);
		write(w, i);
	}
}

static void
free_pieces(struct pieces *pieces)
{
	pt_ids_free(&pieces->of);
	pt_strings_free(&pieces->texts);
}

static int
write_chrome(struct pt_timeline *t, struct pt_error *e)
{
	struct writer w = {.t = t, .s = t->section, .out = t->opts->out};

	if (pt_timeline_number(t, MAX_ID, true, e) == -1)
		return -1;
	pt_output_write(
	    w.out, PT_STR("{\"displayTimeUnit\":\"ns\",\"traceEvents\":["));
	each_thread(&w, write_names);
	each_thread(&w, write_thread);
	write_notes(&w, &t->bookmarks, write_bookmark);
	end_event(&w, "\n]}\n");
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
	static const struct pt_timeline_format format = {
	    .write = write_chrome, .notes = true, .profile = true};

	return pt_timeline_new(&format, opts, e);
}
