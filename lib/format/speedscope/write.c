#include "format/speedscope/write.h"

#include <inttypes.h>

#include "base/text.h"
#include "codec/json/section_attrs.h"
#include "codec/timeline/timeline.h"

/* speedscope keeps frames apart by index, so equal ones must be one. */
struct shared_frame {
	uint32_t name, file;
	int64_t line;
};

struct writer {
	struct pt_timeline_writer *t;
	struct pt_output *out;
	struct pt_keys frames;
	struct pt_ids frame_of; /* by the section's frame */
	struct pt_ids stack;
	struct pt_buf text, scratch;
	bool any_profile, timed_samples;
};

static char *
put_frame(struct writer *w, char *p, uint32_t node)
{
	const struct pt_section *s = w->t->section;
	const uint32_t frame = s->nodes[node].frame;
	uint32_t id = pt_ids_get(&w->frame_of, frame);

	if (id == 0) {
		const struct pt_frame *f = pt_frame(s, frame);
		const struct shared_frame key = {f->name, f->file, f->line};

		if (pt_keys_add(&w->frames, &key, sizeof(key), &id) == -1 ||
		    pt_ids_set(&w->frame_of, frame, id) == -1)
			w->text.failed = true;
	}
	return pt_put_uint(p, id - 1);
}

static void
begin_profile(struct writer *w, uint32_t thread, const char *type)
{
	static const char *const units[] = {[PT_UNIT_COUNT] = "none",
	    [PT_UNIT_TIME] = "nanoseconds",
	    [PT_UNIT_BYTES] = "bytes"};

	pt_buf_printf(&w->text,
	    "%s\n{\"type\":\"%s\",\"unit\":\"%s\",\"name\":",
	    w->any_profile ? "," : "", type, units[w->t->unit]);
	pt_quote_json(
	    &w->text, pt_thread_name(w->t->section, thread, &w->scratch));
	if (pt_thread_is_track(w->t->section, thread))
		pt_buf_add(
		    &w->text, PT_STR(",\"" PT_SPEEDSCOPE_TRACK "\":true"));
	pt_output_drain(w->out, &w->text);
	w->any_profile = true;
}

static int
write_evented(struct writer *w, uint32_t thread, struct pt_error *e)
{
	const struct pt_timeline_thread *track = w->t->threads[thread];
	struct pt_edges edges;

	if (pt_edges_open(&edges, w->t, track, e) == -1)
		return -1;
	begin_profile(w, thread, "evented");
	pt_output_printf(w->out,
	    ",\"startValue\":%" PRId64 ",\"endValue\":%" PRId64 ",\"events\":[",
	    w->t->first, track->layout.now);
	while (pt_edges_next(&edges)) {
		char *p = pt_output_reserve(w->out, 64 + 2 * PT_NUMBER_MAX);

		if (edges.opened > 0)
			*p++ = ',';
		p = edges.opens ? stpcpy(p, "\n{\"type\":\"O\",\"frame\":") :
				  stpcpy(p, "\n{\"type\":\"C\",\"frame\":");
		p = stpcpy(put_frame(w, p, edges.slice.node), ",\"at\":");
		p = pt_put_int(p, pt_edge_time(&edges));
		*p++ = '}';
		w->out->p = p;
	}
	pt_edges_close(&edges);
	pt_output_write(w->out, PT_STR("]}"));
	return pt_output_check(w->out, e);
}

/* Outermost first. */
static void
write_stack(struct writer *w, uint32_t node)
{
	const struct pt_node *nodes = w->t->section->nodes;
	const uint32_t depth = nodes[node].depth;

	if (pt_ids_set(&w->stack, depth, 0) == -1) {
		w->text.failed = true;
		return;
	}
	for (; node != 0; node = nodes[node].caller)
		w->stack.at[nodes[node].depth - 1] = node;
	for (uint32_t i = 0; i < depth; i++) {
		char *p = pt_output_reserve(w->out, 1 + PT_NUMBER_MAX);

		if (i > 0)
			*p++ = ',';
		w->out->p = put_frame(w, p, w->stack.at[i]);
	}
}

static int
write_sampled(struct writer *w, uint32_t thread, struct pt_error *e)
{
	const struct pt_spill_buf *buf = &w->t->threads[thread]->samples;
	struct pt_spill_buf_reader r = pt_timeline_rewind(w->t, buf);
	struct pt_timeline_sample sample;
	pt_weight sum = 0;
	char *p;

	begin_profile(w, thread, "sampled");
	pt_output_write(w->out, PT_STR(",\"samples\":["));
	for (bool first = true; pt_spill_buf_read(&r, &sample, sizeof(sample));
	     first = false) {
		pt_output_write(w->out, first ? PT_STR("\n[") : PT_STR(",\n["));
		write_stack(w, sample.node);
		pt_output_write(w->out, PT_STR("]"));
		w->timed_samples |= sample.time != PT_NO_TIME;
	}
	r = pt_timeline_rewind(w->t, buf);
	pt_output_write(w->out, PT_STR("],\n\"weights\":["));
	while (pt_spill_buf_read(&r, &sample, sizeof(sample))) {
		p = pt_output_reserve(w->out, 1 + PT_NUMBER_MAX);
		if (sum > 0)
			*p++ = ',';
		w->out->p = pt_put_weight(p, sample.weight);
		sum += sample.weight;
	}
	if (!pt_weight_fits(sum))
		return pt_fatal(e, "%s: a thread's weight overflows 64 bits",
		    pt_section_source(w->t->section));
	pt_output_write(w->out, PT_STR("],\n\"startValue\":0,\"endValue\":"));
	w->out->p =
	    pt_put_weight(pt_output_reserve(w->out, PT_NUMBER_MAX), sum);
	pt_output_write(w->out, PT_STR("}"));
	return pt_output_check(w->out, e);
}

static void
write_frames(struct writer *w)
{
	const struct pt_section *s = w->t->section;
	const struct shared_frame *frames = w->frames.at;

	pt_output_write(w->out, PT_STR("],\n\"shared\":{\"frames\":["));
	for (uint32_t id = 1; id <= w->frames.count; id++) {
		const struct shared_frame *f = &frames[id];

		pt_buf_printf(&w->text, "%s\n{\"name\":", id > 1 ? "," : "");
		pt_quote_json(&w->text,
		    f->name != 0 ? pt_string(s, f->name) : PT_STR("[unknown]"));
		if (f->file != 0) {
			pt_buf_add(&w->text, PT_STR(",\"file\":"));
			pt_quote_json(&w->text, pt_string(s, f->file));
		}
		if (f->line != 0)
			pt_buf_printf(&w->text, ",\"line\":%" PRId64, f->line);
		pt_buf_char(&w->text, '}');
		pt_output_drain(w->out, &w->text);
	}
	pt_buf_add(&w->text, PT_STR("]}}\n"));
	pt_output_drain(w->out, &w->text);
}

static int
write_profiles(struct writer *w, struct pt_error *e)
{
	const struct pt_timeline_writer *t = w->t;

	pt_buf_add(&w->text,
	    PT_STR(
		"{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",\n\"exporter\":\"pt\",\"name\":"));
	pt_quote_json(
	    &w->text, pt_str_basename(pt_cstr(pt_section_source(t->section))));
	pt_json_write_section_attrs(&w->text, t->section);
	pt_buf_add(&w->text, PT_STR(",\n\"profiles\":["));
	pt_output_drain(w->out, &w->text);
	for (uint32_t i = 0; i < t->nthreads; i++) {
		const struct pt_timeline_thread *track = t->threads[i];

		if (track != NULL &&
		    ((track->layout.count > 0 &&
			 write_evented(w, i, e) == -1) ||
			(pt_spill_buf_size(&track->samples) > 0 &&
			    write_sampled(w, i, e) == -1)))
			return -1;
	}
	/* speedscope needs a profile, and its unit says what the metric is. */
	if (!w->any_profile) {
		begin_profile(w, 0, "sampled");
		pt_output_write(w->out,
		    PT_STR(
			",\"samples\":[],\"weights\":[],\"startValue\":0,\"endValue\":0}"));
	}
	write_frames(w);
	if (w->timed_samples)
		pt_warn(t->opts->diag,
		    "lost: the times of samples; speedscope keeps their order");
	return 0;
}

static int
write_speedscope(struct pt_timeline_writer *t, struct pt_error *e)
{
	struct writer w = {.t = t, .out = t->opts->out};
	const int status = write_profiles(&w, e);

	pt_keys_free(&w.frames);
	pt_ids_free(&w.frame_of);
	pt_ids_free(&w.stack);
	pt_buf_free(&w.text);
	pt_buf_free(&w.scratch);
	return status;
}

struct pt_sink *
pt_speedscope_writer_new(const struct pt_encode_opts *opts, struct pt_error *e)
{
	static const struct pt_timeline_format format = {
	    .write = write_speedscope, .lines = true, .samples = true};

	return pt_timeline_writer_new(&format, opts, e);
}
