/* Writing a thread's samples as a CPU profile, the way DevTools stores one. */
#include <inttypes.h>

#include "base/text.h"
#include "format/chrome/writer.h"
#include "model/attrs.h"

#define CHUNK_SAMPLES 1024

/* A node's id in a CPU profile is one above ours, which makes 1 the root. */
static void
add_profile_node(struct pt_chrome_writer *w, uint32_t node)
{
	const struct pt_frame *frame = pt_node_frame(w->s, node);
	const int64_t column =
	    pt_attr_int(pt_string(w->s, frame->attrs), PT_ATTR_START_COLUMN, 0);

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
	pt_buf_printf(&w->text,
	    ",\"lineNumber\":%" PRId64 ",\"columnNumber\":%" PRId64 "}}",
	    PT_MAX(frame->line, 0) - 1, PT_MAX(column, 0) - 1);
}

/* Define what the thread's profile lacks of the stack, callers first. */
static void
define_stack(
    struct pt_chrome_writer *w, uint32_t thread, uint32_t node, size_t *count)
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
    struct pt_chrome_writer *w, uint32_t thread, const char *name, int64_t time)
{
	pt_chrome_write_begin(w, 'P', pt_cstr(name), time);
	pt_buf_printf(&w->text,
	    ",\"cat\":\"disabled-by-default-v8.cpu_profiler\",\"id\":\"0x%" PRIx32
	    "\",\"args\":{\"data\":{",
	    thread + 1);
}

/* *last is the time of the sample before; chunks go in order of `stamp`. */
static void
write_chunk(struct pt_chrome_writer *w, uint32_t thread,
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
		pt_chrome_write_time(w, samples[i].time - *last);
	}
	pt_chrome_write_end(w, "]}}}");
}

void
pt_chrome_write_samples(struct pt_chrome_writer *w, uint32_t thread)
{
	struct pt_spill_buf_reader r =
	    pt_timeline_rewind(w->t, &w->t->threads[thread]->profile);
	struct pt_timeline_sample samples[CHUNK_SAMPLES];
	int64_t last, stamp;
	size_t count;

	if (pt_spill_buf_read(&r, samples, sizeof(*samples))) {
		stamp = last = w->t->first;
		begin_profile_event(w, thread, "Profile", last);
		pt_buf_add(&w->text, PT_STR("\"startTime\":"));
		pt_chrome_write_time(w, pt_chrome_shifted(w, last));
		pt_chrome_write_end(w, "}}}");
		do {
			for (count = 1; count < CHUNK_SAMPLES &&
			     pt_spill_buf_read(
				 &r, &samples[count], sizeof(*samples));)
				count++;
			stamp = PT_MAX(stamp, samples[count - 1].time);
			write_chunk(w, thread, samples, count, stamp, &last);
		} while (pt_spill_buf_read(&r, samples, sizeof(*samples)));
	}
}
