#include "codec/thread.h"
#include "format/callgrind/reader.h"
#include "model/private.h"

/* Xdebug's events. Those without a unit in their names are version 2's. */
static const struct {
	const char *event, *metric, *unit;
	int64_t factor;
	bool needs_creator;
} xdebug_events[] = {
    {"Time_(10ns)", "wall", "ns", 10, false},
    {"Time_(µs)", "wall", "us", 1, false},
    {"Time", "wall", "us", 1, true},
    {"Memory", "Memory", "bytes", 1, true},
};

/* The unit in an event's name, as in "cpu(ms)" or plain "ns". */
static struct pt_str
unit_of(struct pt_str event)
{
	const char *open = memchr(event.p, '(', event.len);
	struct pt_str unit = event;
	int64_t factor;

	if (open != NULL && pt_str_ends(event, ")")) {
		unit = pt_str_from(event, (size_t)(open + 1 - event.p));
		unit.len--;
	}
	if ((open == NULL && unit.len < 2) ||
	    pt_unit_parse(unit, &factor) == PT_UNIT_COUNT)
		return PT_STR("count");
	return unit;
}

static int
add_event(struct pt_callgrind *r, struct pt_str word)
{
	struct pt_callgrind_header *h = &r->header;
	struct pt_callgrind_event event = {.factor = 1};
	struct pt_str name = word, unit = unit_of(word);

	for (size_t i = 0; i < PT_COUNT(xdebug_events); i++) {
		if (!pt_str_is(word, xdebug_events[i].event) ||
		    (xdebug_events[i].needs_creator &&
			h->producer != PT_BY_XDEBUG))
			continue;
		name = pt_cstr(xdebug_events[i].metric);
		unit = pt_cstr(xdebug_events[i].unit);
		event.factor = xdebug_events[i].factor;
	}
	if ((event.column = pt_find_metric(r->d->section, name)) == -1 &&
	    (event.column = pt_callgraph_metric(&r->graph, name, unit, r->e)) ==
		-1)
		return -1;
	for (size_t i = 0; i < h->nevents; i++)
		if (h->events[i].column == event.column)
			return pt_callgrind_fail(r,
			    "the event %.*s is listed twice", PT_STR_ARG(word));
	if (PT_GROW(h->events, h->events_cap, h->nevents + 1) == -1)
		return pt_nomem(r->e);
	h->events[h->nevents++] = event;
	return 0;
}

static int
read_events(struct pt_callgrind *r, struct pt_str list)
{
	struct pt_str word;

	r->header.nevents = 0;
	r->header.awaits_end = true;
	while ((word = pt_take_first_word(&list)).len > 0)
		if (add_event(r, word) == -1)
			return -1;
	if (r->header.nevents == 0)
		return pt_callgrind_fail(r, "events: names no event");
	return 0;
}

static int
read_positions(struct pt_callgrind *r, struct pt_str list)
{
	struct pt_callgrind_header *h = &r->header;
	struct pt_str word;

	h->line_position = SIZE_MAX;
	for (h->npositions = 0; (word = pt_take_first_word(&list)).len > 0;
	     h->npositions++) {
		if (h->npositions == PT_CALLGRIND_POSITIONS_MAX)
			return pt_callgrind_fail(r, "more than %d positions",
			    PT_CALLGRIND_POSITIONS_MAX);
		if (pt_str_is(word, "line"))
			h->line_position = h->npositions;
	}
	if (h->npositions == 0)
		return pt_callgrind_fail(r, "positions: names no position");
	return 0;
}

static int
read_thread(struct pt_callgrind *r, struct pt_str text)
{
	struct pt_callgrind_header *h = &r->header;
	char pid[PT_NUMBER_MAX], tid[PT_NUMBER_MAX];
	struct pt_thread_spec spec = {0};
	uint64_t key[2] = {h->pid, 0};

	if (!pt_parse_uint(text, &key[1]))
		return pt_callgrind_fail(r, "thread: needs a number");
	if (pt_keys_add(&h->threads, key, sizeof(key), &h->thread) == -1)
		return pt_nomem(r->e);
	r->place.function = 0;
	if (h->thread <= r->d->section->nthreads)
		return 0;
	spec.tid = pt_id_text(tid, key[1]);
	if (h->pid != 0)
		spec.pid = pt_id_text(pid, h->pid);
	pt_decoder_thread(r->d, spec);
	return pt_decoder_check(r->d, r->e);
}

static void
read_command(struct pt_callgrind *r, struct pt_str command)
{
	/* cachegrind has no "version:", "creator:" or "positions:". */
	if (r->header.producer == PT_BY_UNKNOWN)
		r->header.producer = PT_BY_CACHEGRIND;
	pt_section_set_private(r->d->section, PT_PRIVATE_COMMAND, command);
}

static void
read_creator(struct pt_callgrind_header *h, struct pt_str creator)
{
	h->producer = PT_BY_OTHER;
	if (pt_str_starts(creator, "callgrind-"))
		h->producer = PT_BY_CALLGRIND;
	else if (pt_str_starts(creator, "xdebug "))
		h->producer = PT_BY_XDEBUG;
}

/* The key of the line that the producer ends each part with, or NULL. */
static const char *
last_key(const struct pt_callgrind_header *h)
{
	if (h->producer == PT_BY_CALLGRIND)
		return "totals";
	if (h->producer == PT_BY_CACHEGRIND || h->producer == PT_BY_XDEBUG)
		return "summary";
	return NULL;
}

static int
end_part(struct pt_callgrind *r)
{
	const char *key = last_key(&r->header);

	if (r->place.in_call)
		return pt_callgrind_fail(
		    r, "cut short: the cost of a call is missing");
	if (key != NULL && r->header.awaits_end)
		return pt_callgrind_fail(
		    r, "cut short: the closing %s: line is missing", key);
	r->place = (struct pt_callgrind_place){0};
	return 0;
}

int
pt_callgrind_check_last_line(struct pt_callgrind *r, struct pt_str line)
{
	const char *key = last_key(&r->header);

	if (key != NULL && r->header.awaits_end && !pt_str_starts(line, key))
		return pt_callgrind_fail(r, "cut short within a line");
	return 0;
}

int
pt_callgrind_end_file(struct pt_callgrind *r)
{
	struct pt_callgrind_header *h = &r->header;

	if (end_part(r) == -1)
		return -1;
	if (h->nevents == 0)
		return pt_callgrind_fail(
		    r, "cut short: the events: line is missing");
	h->nevents = h->line_position = h->thread = 0;
	h->npositions = 1;
	h->producer = PT_BY_UNKNOWN;
	h->awaits_end = false;
	return 0;
}

int
pt_callgrind_header_line(
    struct pt_callgrind *r, struct pt_str key, struct pt_str value)
{
	struct pt_callgrind_header *h = &r->header;

	if (pt_str_is(key, "version") && h->nevents > 0 &&
	    r->graph.sites.count > 0 && pt_callgrind_end_file(r) == -1)
		return -1;
	if (pt_str_is(key, "version") || pt_str_is(key, "positions"))
		if (h->producer <= PT_BY_CACHEGRIND)
			h->producer = PT_BY_OTHER;
	if (pt_str_is(key, "events"))
		return read_events(r, value);
	if (pt_str_is(key, "positions"))
		return read_positions(r, value);
	if (pt_str_is(key, "thread"))
		return read_thread(r, value);
	if (pt_str_is(key, "part")) {
		if (r->graph.sites.count > 0 && end_part(r) == -1)
			return -1;
		h->awaits_end = true;
	} else if (pt_str_is(key, "creator")) {
		read_creator(h, value);
	} else if (pt_str_is(key, "cmd")) {
		read_command(r, value);
	} else if (pt_str_is(key, "pid")) {
		if (!pt_parse_uint(value, &h->pid))
			h->pid = 0;
	} else if (last_key(h) != NULL && pt_str_is(key, last_key(h))) {
		h->awaits_end = false;
	}
	return 0;
}
