#include "format/perfdata/samples.h"

#include <stdlib.h>

#include "model/attrs.h"

/* Column 0 is samples, so no event has it. */
#define SAMPLES 0

#define TYPE_HARDWARE 0
#define TYPE_SOFTWARE 1
#define SOFTWARE_TASK_CLOCK 1
#define SOFTWARE_DUMMY 9

/* A thread that stays in the kernel gets no user chain after this much. */
#define WAITING_BYTES_MAX ((size_t)1 << 20)

struct counter_key {
	uint64_t id, tid;
};

/* Each sample is a struct pt_perfdata_sample, its chain and its counters. */
struct pt_perfdata_waiting {
	struct pt_buf samples;
	uint64_t cookie;
};

/* An unfinished file has no names, so give it those that perf would. */
static void
spell_event(struct pt_buf *name, const struct pt_perfdata_event *event)
{
	static const char *const hardware[] = {"cycles", "instructions",
	    "cache-references", "cache-misses", "branches", "branch-misses",
	    "bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend",
	    "ref-cycles"};
	static const char *const software[] = {"cpu-clock", "task-clock",
	    "page-faults", "context-switches", "cpu-migrations", "minor-faults",
	    "major-faults", "alignment-faults", "emulation-faults"};

	if (event->type == TYPE_HARDWARE && event->config < PT_COUNT(hardware))
		pt_buf_add(name, pt_cstr(hardware[event->config]));
	else if (event->type == TYPE_SOFTWARE &&
	    event->config < PT_COUNT(software))
		pt_buf_add(name, pt_cstr(software[event->config]));
	else
		pt_buf_printf(name, "event-%" PRIu32 "-0x%" PRIx64, event->type,
		    event->config);
	if (event->user_only)
		pt_buf_add(name, PT_STR(":u"));
}

static struct pt_str
event_name(const struct pt_perfdata_header *h, struct pt_perfdata_event *event)
{
	struct pt_section *s = h->d->section;

	if (event->name == 0)
		event->name = pt_add_string(s,
		    pt_simpleperf_event_name(
			&h->simpleperf, s, event->type, event->config));
	if (event->name == 0 ||
	    pt_str_is(pt_string(s, event->name), "samples")) {
		spell_event(&h->d->scratch, event);
		event->name = pt_add_buf(s, &h->d->scratch);
	}
	return pt_string(s, event->name);
}

/* The capture has a period if it samples one event, at a steady rate. */
static void
note_period(const struct pt_perfdata_header *h,
    const struct pt_perfdata_event *event, bool is_clock)
{
	struct pt_section *s = h->d->section;
	uint64_t period = event->period;

	for (const struct pt_perfdata_event *other = h->events;
	     other < h->events + h->nevents; other++)
		if (other != event &&
		    (other->type != TYPE_SOFTWARE ||
			other->config != SOFTWARE_DUMMY))
			return;
	if (event->by_frequency)
		period = is_clock && period > 0 ? 1000000000 / period : 0;
	if (period == 0 || period > INT64_MAX)
		return;
	pt_section_set_int(s, PT_ATTR_PERIOD, (int64_t)period);
	pt_section_set(s, PT_ATTR_PERIOD_TYPE, pt_string(s, event->name));
	pt_section_set(s, PT_ATTR_PERIOD_UNIT,
	    is_clock ? PT_STR("nanoseconds") : PT_STR("count"));
}

static int
add_metric(const struct pt_perfdata_header *h, struct pt_perfdata_event *event,
    struct pt_error *e)
{
	const struct pt_str name = event_name(h, event);
	const bool is_clock = event->type == TYPE_SOFTWARE &&
	    event->config <= SOFTWARE_TASK_CLOCK;
	int column = pt_find_metric(h->d->section, name);

	if (h->d->section->nmetrics == 1)
		note_period(h, event, is_clock);
	if (column == -1)
		column = pt_decoder_metric(h->d, name,
		    is_clock || pt_str_starts(name, "offcpu-time") ?
			PT_STR("nanoseconds") :
			PT_STR("count"),
		    e);
	event->column = (uint32_t)PT_MAX(column, 0);
	return column == -1 ? -1 : 0;
}

static uint32_t
cpu_label(struct pt_perfdata_samples *p, uint32_t cpu)
{
	struct pt_decoder *d = p->h->d;
	uint32_t id = pt_map_get(&p->cpu_labels, cpu);

	if (id == 0) {
		pt_attr_add_int(&d->scratch, "cpu", (int32_t)cpu);
		id = pt_add_labels(d->section, &d->scratch);
		if (id != 0 && pt_map_put(&p->cpu_labels, cpu, id) == -1)
			d->section->fault = PT_SECTION_NO_MEMORY;
	}
	return id;
}

/* perf gives the totals of --off-cpu a time that no clock has reached. */
static int64_t
relative_time(struct pt_perfdata_samples *p, const struct pt_perfdata_sample *s)
{
	if (!(s->event->sample_type & SAMPLE_TIME) || s->time > INT64_MAX)
		return PT_NO_TIME;
	if (p->start == PT_NO_TIME) {
		p->start = (int64_t)s->time;
		pt_section_set_int(p->h->d->section, PT_ATTR_START, p->start);
	}
	p->duration = PT_MAX(p->duration, (int64_t)s->time - p->start);
	return (int64_t)s->time - p->start;
}

static int
push(struct pt_perfdata_samples *p, const struct pt_perfdata_sample *s,
    struct pt_perfdata_event *event, uint64_t weight, uint32_t node,
    struct pt_error *e)
{
	const uint64_t fields = s->event->sample_type;
	struct pt_decoder *d = p->h->d;
	struct pt_sample *r;

	if (weight > INT64_MAX)
		return pt_fail_at_byte(e, d->in, pt_input_offset(d->in),
		    "damaged: a sample before here has a period of %" PRIu64,
		    weight);
	if (event->column == 0 && add_metric(p->h, event, e) == -1)
		return -1;
	r = pt_decoder_sample(d);
	r->node = node;
	r->time = relative_time(p, s);
	if (fields & SAMPLE_TID)
		r->thread = pt_perfdata_thread(
		    p->stacks.locations.tasks, s->pid, s->tid);
	if (fields & SAMPLE_CPU)
		r->labels = cpu_label(p, s->cpu);
	r->values[event->column] = pt_weight_of((int64_t)weight);
	r->values[SAMPLES] = PT_WEIGHT_ONE;
	p->count++;
	if (d->section->fault != PT_SECTION_OK)
		return pt_decoder_check(d, e);
	return pt_decoder_push(d, e);
}

/* Each counter weighs its rise since its last sample. */
static int
push_counter(struct pt_perfdata_samples *p, const struct pt_perfdata_sample *s,
    const char *counter, uint32_t node, struct pt_error *e)
{
	const struct pt_perfdata_header *h = p->h;
	const struct counter_key key = {pt_perfdata_word(h, counter + s->id_at),
	    s->event->inherits ? s->tid : 0};
	const uint32_t event = pt_map_get(&h->event_of_id, key.id);
	const uint32_t known = p->counters.count;
	uint64_t total = pt_perfdata_word(h, counter), before;
	uint32_t id;

	if (event == 0) {
		p->of_unknown_events++;
		return 0;
	}
	if (pt_keys_add(&p->counters, &key, sizeof(key), &id) == -1)
		return pt_nomem(e);
	if (PT_DECODER_GROW(
		h->d, p->totals, p->totals_cap, (size_t)id + 1, e) == -1)
		return -1;
	before = id > known ? 0 : p->totals[id];
	p->totals[id] = total;
	if (total <= before)
		return 0;
	return push(p, s, &h->events[event - 1], total - before, node, e);
}

static int
push_all(struct pt_perfdata_samples *p, const struct pt_perfdata_sample *s,
    struct pt_str user_chain, struct pt_error *e)
{
	const uint32_t node = pt_perfdata_stack(&p->stacks, s, user_chain);

	if (s->counters.len == 0)
		return push(p, s, s->event, s->period, node, e);
	for (size_t at = 0; at < s->counters.len; at += s->counter_size)
		if (push_counter(p, s, s->counters.p + at, node, e) == -1)
			return -1;
	return 0;
}

int
pt_perfdata_samples_flush(struct pt_perfdata_samples *p, struct pt_error *e)
{
	const size_t count = p->nbatched;
	uint32_t nodes[PT_PERFDATA_BATCH];

	p->nbatched = p->chain_bytes = 0;
	pt_perfdata_plain_stacks(&p->stacks, p->batch, count, nodes);
	for (size_t i = 0; i < count; i++) {
		const struct pt_perfdata_sample *s = &p->batch[i];

		if (push(p, s, s->event, s->period, nodes[i], e) == -1)
			return -1;
	}
	return 0;
}

static int
add_to_batch(struct pt_perfdata_samples *p, const struct pt_perfdata_sample *s,
    struct pt_error *e)
{
	char *chain;

	if ((p->nbatched == PT_PERFDATA_BATCH ||
		s->chain.len > sizeof(p->chains) - p->chain_bytes) &&
	    pt_perfdata_samples_flush(p, e) == -1)
		return -1;
	chain = p->chains + p->chain_bytes;
	if (s->chain.len > 0)
		memcpy(chain, s->chain.p, s->chain.len);
	p->chain_bytes += s->chain.len;
	p->batch[p->nbatched] = *s;
	p->batch[p->nbatched++].chain.p = chain;
	return 0;
}

static int
push_waiting(struct pt_perfdata_samples *p, struct pt_perfdata_waiting *w,
    struct pt_str user_chain, struct pt_error *e)
{
	struct pt_str rest = pt_buf_str(&w->samples);
	int status = 0;

	while (rest.len > 0 && status == 0) {
		struct pt_perfdata_sample s;
		size_t event;

		memcpy(&event, rest.p, sizeof(event));
		memcpy(&s, rest.p + sizeof(event), sizeof(s));
		rest = pt_str_from(rest, sizeof(event) + sizeof(s));
		s.event = &p->h->events[event];
		s.chain.p = rest.p;
		s.counters.p = rest.p + s.chain.len;
		rest = pt_str_from(rest, s.chain.len + s.counters.len);
		status = push_all(p, &s, user_chain, e);
	}
	pt_buf_free(&w->samples);
	return status;
}

/* The list for a thread, which is added if need be; or NULL. */
static struct pt_perfdata_waiting *
waiting_list(struct pt_perfdata_samples *p, uint32_t tid, struct pt_error *e)
{
	const uint32_t id = pt_map_get(&p->waiting_of_thread, tid);

	if (id != 0)
		return &p->waiting[id - 1];
	if (PT_DECODER_GROW(
		p->h->d, p->waiting, p->waiting_cap, p->nwaiting + 1, e) == -1)
		return NULL;
	p->waiting[p->nwaiting++] = (struct pt_perfdata_waiting){0};
	if (pt_map_put(&p->waiting_of_thread, tid, (uint32_t)p->nwaiting) == -1)
		return pt_nomem(e), NULL;
	return &p->waiting[p->nwaiting - 1];
}

static int
defer(struct pt_perfdata_samples *p, struct pt_perfdata_sample s,
    uint64_t cookie, struct pt_error *e)
{
	struct pt_perfdata_waiting *w = waiting_list(p, s.tid, e);
	const size_t event = (size_t)(s.event - p->h->events);

	if (w == NULL ||
	    ((w->cookie != cookie || w->samples.len > WAITING_BYTES_MAX) &&
		push_waiting(p, w, PT_STR(""), e) == -1))
		return -1;
	w->cookie = cookie;
	relative_time(p, &s);
	s.calls.len = s.registers.len = s.stack.len = 0;
	pt_buf_add(&w->samples, pt_str(&event, sizeof(event)));
	pt_buf_add(&w->samples, pt_str(&s, sizeof(s)));
	pt_buf_add(&w->samples, s.chain);
	if (s.counters.len > 0)
		pt_buf_add(&w->samples, s.counters);
	return w->samples.failed ? pt_nomem(e) : 0;
}

/* The thread's id is the first of the fields that end the record. */
static int
read_deferred_chain(struct pt_perfdata_samples *p, struct pt_cursor *c)
{
	const uint64_t cookie = pt_cursor_u64(c, "a call chain's cookie");
	const size_t count = pt_cursor_count(c,
	    pt_cursor_u64(c, "a call chain"), 8, "the length of a call chain");
	const struct pt_str chain =
	    pt_cursor_bytes(c, 8 * count, "a call chain");
	struct pt_perfdata_waiting *w;
	uint32_t tid;

	pt_cursor_u32(c, "a process id");
	tid = pt_cursor_u32(c, "a thread id");
	if (c->failed || (w = waiting_list(p, tid, c->e)) == NULL)
		return -1;
	return w->cookie == cookie ? push_waiting(p, w, chain, c->e) : 0;
}

int
pt_perfdata_samples_record(
    struct pt_perfdata_samples *p, struct pt_perfdata_record *r)
{
	struct pt_perfdata_event *event;
	struct pt_perfdata_sample s;
	uint64_t cookie = 0;
	bool is_deferred;

	if (r->type == RECORD_DEFERRED_CHAIN)
		return pt_perfdata_samples_flush(p, r->body.e) == -1 ?
		    -1 :
		    read_deferred_chain(p, &r->body);
	event = pt_perfdata_event_of(
	    p->h, r->type, pt_str(r->body.p, pt_cursor_left(&r->body)));
	if (event == NULL) {
		p->of_unknown_events++;
		return 0;
	}
	if (pt_perfdata_parse_sample(event, r, &s) == -1) {
		/* The samples before it are sound, for --keep-going. */
		pt_perfdata_samples_flush(p, r->body.e);
		return -1;
	}
	is_deferred = pt_perfdata_is_deferred(p->h, &s, &cookie);
	if (!is_deferred && s.counters.len == 0 && pt_perfdata_is_plain(&s))
		return add_to_batch(p, &s, r->body.e);
	if (pt_perfdata_samples_flush(p, r->body.e) == -1)
		return -1;
	if (is_deferred)
		return defer(p, s, cookie, r->body.e);
	return push_all(p, &s, PT_STR(""), r->body.e);
}

int
pt_perfdata_samples_finish(struct pt_perfdata_samples *p, struct pt_error *e)
{
	if (pt_perfdata_samples_flush(p, e) == -1)
		return -1;
	for (size_t i = 0; i < p->nwaiting; i++)
		if (!p->waiting[i].samples.failed &&
		    push_waiting(p, &p->waiting[i], PT_STR(""), e) == -1)
			return -1;
	return 0;
}

void
pt_perfdata_samples_free(struct pt_perfdata_samples *p)
{
	for (size_t i = 0; i < p->nwaiting; i++)
		pt_buf_free(&p->waiting[i].samples);
	free(p->waiting);
	pt_map_free(&p->waiting_of_thread);
	pt_map_free(&p->cpu_labels);
	pt_keys_free(&p->counters);
	free(p->totals);
	pt_perfdata_locations_free(&p->stacks.locations);
}
