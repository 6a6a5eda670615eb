#include "base/limits.h"
#include "codec/lines.h"
#include "codec/thread.h"
#include "format/perf/lines.h"
#include "format/perf/perf.h"
#include "format/perf/stack.h"
#include "model/attrs.h"
#include "model/private.h"

#define SURVEY_BYTES ((size_t)64 << 10)

/* The event of perf record --off-cpu. */
#define OFF_CPU "offcpu-time"

/* Column 0 is samples, so no event has it. */
enum {
	SAMPLES
};

/* A map from texts to ids. The same text usually comes many times in a row. */
struct memo {
	struct pt_strings texts;
	struct pt_ids ids;
	uint32_t latest;
};

struct record {
	uint32_t thread, labels, column;
	int64_t time, period;
	bool open;
	bool flat; /* its head held its only frame */
};

struct reader {
	struct pt_decoder *d;
	struct pt_perf_layout layout;
	struct pt_perf_stack stack;
	struct record record;
	struct memo threads, cpus, events;
	struct pt_buf scratch, line;
	struct pt_bad_lines bad_lines;
	int64_t start, duration; /* start is PT_NO_TIME until a time comes */
	uint64_t lost;           /* samples that perf itself says it lost */
	bool any_usable;
};

/* Where the text's id is kept, which is 0 at first. NULL on error. */
static uint32_t *
memo_find(
    struct reader *r, struct memo *m, struct pt_str text, struct pt_error *e)
{
	uint32_t known = m->texts.count;

	if (m->latest != 0 && pt_str_equal(m->texts.at[m->latest], text))
		return &m->ids.at[m->latest];
	if (pt_strings_add(&m->texts, text, &m->latest) == -1 ||
	    PT_GROW_ZERO(m->ids.at, m->ids.cap, (size_t)m->latest + 1) == -1) {
		pt_nomem(e);
		return NULL;
	}
	if (m->latest > known)
		pt_section_charge(r->d->section, text.len + 3 * sizeof(text));
	return &m->ids.at[m->latest];
}

static void
memo_free(struct memo *m)
{
	pt_strings_free(&m->texts);
	pt_ids_free(&m->ids);
}

/* A thread that takes a new name, as at exec, is a new thread. */
static int
read_thread(struct reader *r, const struct pt_perf_head *h, struct pt_error *e)
{
	const struct pt_str none = {0};
	uint32_t *id = memo_find(r, &r->threads, h->thread, e);

	if (id == NULL)
		return -1;
	if (*id == 0)
		*id = pt_decoder_thread(r->d,
		    (struct pt_thread_spec){.name = h->command,
			.tid = h->tid.len > 0 ? h->tid : none,
			.pid = h->pid.len > 0 ? h->pid : none});
	r->record.thread = *id;
	return 0;
}

static int
read_cpu(struct reader *r, struct pt_str text, struct pt_error *e)
{
	uint32_t *id = memo_find(r, &r->cpus, text, e);
	uint64_t cpu;

	if (id == NULL)
		return -1;
	if (*id == 0 && pt_parse_uint(text, &cpu)) {
		pt_attr_add_uint(&r->scratch, "cpu", cpu);
		*id = pt_add_labels(r->d->section, &r->scratch);
	}
	r->record.labels = *id;
	return 0;
}

static int
read_event(struct reader *r, const struct pt_perf_head *h, struct pt_error *e)
{
	struct pt_str name = h->event.len > 0 ? h->event : PT_STR("period");
	uint32_t *id = memo_find(r, &r->events, name, e);

	if (id == NULL)
		return -1;
	if (*id == 0 && !pt_str_is(name, "samples")) {
		bool is_time = h->period.len > 0 &&
		    (pt_str_starts(name, "cpu-clock") ||
			pt_str_starts(name, "task-clock") ||
			pt_str_starts(name, OFF_CPU));
		int column = pt_decoder_metric(r->d, name,
		    is_time ? PT_STR("nanoseconds") : PT_STR("count"), e);

		if (column == -1)
			return -1;
		*id = (uint32_t)column;
	}
	r->record.column = *id;
	if (h->period.len > 0 && !pt_parse_int(h->period, &r->record.period))
		return pt_fail_at_line(e, r->d->in,
		    "the period %.*s overflows 64 bits", PT_STR_ARG(h->period));
	return 0;
}

static int
read_time(struct reader *r, const struct pt_perf_head *h, struct pt_error *e)
{
	int64_t time;

	if (!pt_perf_parse_time(h->time, &time)) {
		/* These are sums over the run, with a stamp that sorts last. */
		if (pt_str_starts(h->event, OFF_CPU) ||
		    (h->event.len == 0 &&
			pt_str_starts(h->time, "18446744069.")))
			return 0;
		return pt_fail_at_line(e, r->d->in,
		    "the time %.*s overflows 64 bits of nanoseconds",
		    PT_STR_ARG(h->time));
	}
	if (r->start == PT_NO_TIME) {
		r->start = time;
		pt_section_set_int(r->d->section, PT_ATTR_START, time);
	}
	r->record.time = time - r->start;
	r->duration = PT_MAX(r->duration, r->record.time);
	return 0;
}

static void
open_record(struct reader *r)
{
	r->record =
	    (struct record){.time = PT_NO_TIME, .period = 1, .open = true};
	r->any_usable = true;
}

static int
close_record(struct reader *r, struct pt_error *e)
{
	struct pt_sample *sample;

	if (!r->record.open)
		return 0;
	r->record.open = r->record.flat = false;
	sample = pt_decoder_sample(r->d);
	sample->thread = r->record.thread;
	sample->labels = r->record.labels;
	sample->time = r->record.time;
	sample->values[r->record.column] = pt_weight_of(r->record.period);
	sample->values[SAMPLES] = PT_WEIGHT_ONE;
	return pt_perf_stack_push(&r->stack, e);
}

/* Without a call graph, the one frame is in the head. */
static int
read_rest(struct reader *r, struct pt_str rest, struct pt_error *e)
{
	uint32_t call = pt_perf_stack_recall(&r->stack, pt_perf_key(rest));
	struct pt_perf_frame frame;

	if (call == 0 && !pt_perf_parse_rest(rest, &frame))
		return 0;
	if (call == 0 &&
	    (call = pt_perf_stack_learn(&r->stack, rest, &frame, e)) == 0)
		return -1;
	r->record.flat = true;
	return pt_perf_stack_add(&r->stack, call, e);
}

static int
read_head(struct reader *r, const struct pt_perf_head *h, struct pt_error *e)
{
	if (close_record(r, e) == -1)
		return -1;
	open_record(r);
	if ((h->thread.len > 0 && read_thread(r, h, e) == -1) ||
	    (h->cpu.len > 0 && read_cpu(r, h->cpu, e) == -1) ||
	    (h->time.len > 0 && read_time(r, h, e) == -1) ||
	    (h->event.len + h->period.len > 0 && read_event(r, h, e) == -1))
		return -1;
	return h->rest.len > 0 ? read_rest(r, h->rest, e) : 0;
}

static inline int
read_call(struct reader *r, uint32_t call, struct pt_error *e)
{
	if (!r->record.open && !r->layout.no_heads) {
		pt_bad_lines_add(&r->bad_lines, r->d);
		return 0;
	}
	if (!r->record.open)
		open_record(r);
	/* With a call graph, what the head held was the address of data. */
	if (r->record.flat)
		r->stack.depth = 0;
	r->record.flat = false;
	return pt_perf_stack_add(&r->stack, call, e);
}

static int
read_frame(struct reader *r, struct pt_str text, const struct pt_perf_frame *f,
    struct pt_error *e)
{
	uint32_t call = pt_perf_stack_learn(&r->stack, text, f, e);

	return call == 0 ? -1 : read_call(r, call, e);
}

static bool
is_head(
    const struct reader *r, const struct pt_perf_head *h, struct pt_str line)
{
	/* A symbol may look like any column but the time. */
	if (h->time.len == 0 && pt_perf_is_plain_frame(line))
		return false;
	if (pt_perf_head_is_sure(h))
		return true;
	if (h->shape != r->layout.shape || r->layout.no_heads)
		return false;
	if ((h->shape & (PT_PERF_TIME | PT_PERF_EVENT)) || h->rest.len > 0)
		return true;
	/* Its only sign is the blank line before it. */
	return !r->record.open && h->command.len <= PT_PERF_COMMAND_MAX;
}

/* Keep what is worth it from --header. */
static void
read_comment(struct reader *r, struct pt_str line)
{
	struct pt_str key;

	pt_str_split(&line, ':', &key);
	key = pt_trim_end(key);
	if (line.p != NULL && pt_str_is(key, "# cmdline"))
		pt_section_set_private(
		    r->d->section, PT_PRIVATE_COMMAND, pt_trim_start(line));
	if (line.p != NULL && pt_str_is(key, "# hostname"))
		pt_section_set_private(
		    r->d->section, PT_PRIVATE_HOST, pt_trim_start(line));
	if (line.p != NULL && pt_str_is(key, "# perf version"))
		pt_section_set(
		    r->d->section, PT_ATTR_FORMAT_VERSION, pt_trim_start(line));
}

/* With --show-lost-events, a line ends in "PERF_RECORD_LOST lost 12". */
static void
count_lost(struct reader *r, struct pt_str line)
{
	uint64_t count;

	if (pt_str_find(line, PT_STR("PERF_RECORD_LOST")) != NULL &&
	    pt_parse_uint(pt_take_last_word(&line), &count))
		r->lost += count;
}

/* The slow path, for any line but a tab-indented frame that was seen before. */
static int
read_line(struct reader *r, struct pt_str text, struct pt_error *e)
{
	struct pt_str line =
	    pt_trim_end(pt_perf_plain_spaces(pt_drop_bom(text), &r->line));
	struct pt_perf_source source;
	struct pt_perf_frame frame;
	struct pt_perf_head head;
	uint32_t call;

	if (r->line.failed)
		return pt_nomem(e);
	if (line.len == 0)
		return close_record(r, e);
	if (pt_is_blank_or_comment(line)) {
		read_comment(r, line);
		return 0;
	}
	/* Frames that were pasted have lost their tabs. */
	if (r->record.open && !r->record.flat &&
	    (call = pt_perf_stack_recall(&r->stack, pt_perf_key(text))) != 0)
		return read_call(r, call, e);
	/* As perf prints it, a frame can be nothing else. */
	if (line.p[0] == '\t' && pt_perf_find_address(line) == line.p &&
	    pt_perf_parse_frame(line, &frame))
		return read_frame(r, text, &frame, e);
	pt_perf_parse_head(line, &r->layout, &head);
	if (head.side_band && !pt_perf_is_plain_frame(line)) {
		r->any_usable = true;
		count_lost(r, line);
		return close_record(r, e);
	}
	if (is_head(r, &head, line))
		return read_head(r, &head, e);
	if (pt_perf_is_trailer(line))
		return close_record(r, e);
	if (pt_perf_parse_frame(line, &frame) &&
	    ((r->record.open && !r->record.flat) || line.p[0] == '\t' ||
		pt_perf_is_plain_frame(line)))
		return read_frame(r, text, &frame, e);
	if (r->stack.depth > 0 && pt_perf_parse_source(line, &source))
		pt_perf_stack_locate(&r->stack, &source);
	else if (line.p[0] != '#')
		pt_bad_lines_add(&r->bad_lines, r->d);
	return 0;
}

/* The frames are all looked up in one loop, so that the waits for memory
 * overlap. */
static int
read_lines(void *reader, const struct pt_perf_line *lines, size_t count,
    struct pt_error *e)
{
	struct reader *r = reader;
	uint32_t calls[PT_PERF_LINES_MAX];

	for (size_t i = 0; i < count; i++) {
		calls[i] = pt_perf_stack_recall(&r->stack, lines[i].key);
		if (calls[i] == 0)
			__builtin_prefetch(lines[i].text.p);
	}
	for (size_t i = 0; i < count; i++) {
		r->d->in->line++;
		if ((calls[i] != 0 ? read_call(r, calls[i], e) :
				     read_line(r, lines[i].text, e)) == -1)
			return -1;
	}
	return 0;
}

/*
 * Judge a last line that has no newline. An editor or a shell may have taken
 * just that, so the line is whole if it ends as a frame does.
 */
static int
check_last_line(struct reader *r, struct pt_str text, struct pt_error *e)
{
	const struct pt_section *s = r->d->section;
	struct pt_str line = pt_trim_end(pt_perf_plain_spaces(text, &r->line));
	struct pt_perf_frame frame = {0};
	struct pt_perf_head head;
	bool whole, cut;

	pt_perf_parse_head(line, &r->layout, &head);
	if (pt_is_blank_or_comment(line)) {
		cut = !r->any_usable ||
		    (r->record.open && pt_str_starts(text, "\t "));
		whole = !cut;
	} else {
		const bool starts_record = is_head(r, &head, line);
		const bool has_frame = starts_record ?
		    pt_perf_parse_rest(head.rest, &frame) :
		    pt_perf_parse_frame(line, &frame);

		whole = head.side_band || frame.module.len > 0 || frame.inlined;
		/* Where frames have modules, one without is only part of a
		 * line. */
		if (s->modules.count > 0)
			cut = starts_record || has_frame || !r->record.open ||
			    r->record.flat;
		else
			cut = s->frames.count == 0 &&
			    (has_frame || !r->any_usable);
	}
	if (whole)
		return 0;
	if (cut) {
		r->d->in->line++;
		return pt_fail_at_line(
		    e, r->d->in, "cut short inside the line");
	}
	pt_decoder_warn(
	    r->d, "the last line has no newline, and may be cut short");
	return 0;
}

/* Read more of the input only while no line shows the layout. */
static struct pt_perf_layout
find_layout(struct pt_input *in)
{
	for (size_t want = SURVEY_BYTES;; want *= 4) {
		struct pt_str head = pt_input_peek(in, want);
		struct pt_perf_survey s = pt_perf_survey(head, head.len < want);

		if (s.heads + s.frames > 0 || head.len < want ||
		    want >= PT_MAX_SNIFF / 16)
			return s.layout;
	}
}

static int
read_all(struct reader *r, struct pt_error *e)
{
	const struct pt_perf_line_user user = {read_lines, r};
	struct pt_decoder *d = r->d;
	struct pt_str lines;
	int status;

	if (pt_decoder_metric(d, PT_STR("samples"), PT_STR("count"), e) == -1)
		return -1;
	r->layout = find_layout(d->in);
	if (pt_perf_pass_file(&user, d->in, e) == -1)
		return -1;
	while ((status = pt_input_lines(d->in, &lines, e)) == 1) {
		if (d->in->unterminated &&
		    check_last_line(r, pt_str(lines.p, lines.len - 1), e) == -1)
			return -1;
		d->in->p += lines.len;
		if (pt_perf_pass_lines(&user, lines, e) == -1)
			return -1;
	}
	if (status == -1 || close_record(r, e) == -1)
		return -1;
	if (r->lost > 0)
		pt_decoder_warn(d,
		    "perf lost %" PRIu64 " sample%s while it recorded", r->lost,
		    pt_plural(r->lost));
	return pt_bad_lines_report(
	    &r->bad_lines, d, r->any_usable, "part of a perf script record", e);
}

int
pt_perf_decode(struct pt_decoder *d, struct pt_error *e)
{
	struct reader r = {.d = d, .stack.d = d, .start = PT_NO_TIME};
	int status = read_all(&r, e);

	if (r.start != PT_NO_TIME)
		pt_section_set_int(d->section, PT_ATTR_DURATION, r.duration);
	pt_perf_stack_free(&r.stack);
	memo_free(&r.threads);
	memo_free(&r.cpus);
	memo_free(&r.events);
	pt_buf_free(&r.scratch);
	pt_buf_free(&r.line);
	return status;
}
