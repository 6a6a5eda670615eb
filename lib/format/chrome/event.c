/* One event: its members in any order, then what its phase makes of them. */
#include "codec/process_name.h"
#include "format/chrome/reader.h"

/* A time that is there but is no number in range. */
#define BAD_TIME INT64_MAX

struct event {
	int64_t ts, dur, tdur;
	uint32_t name, pid, tid, id, track; /* strings */
	/* Async slices have many ids, so these are only hashes. */
	uint64_t category, async_id, id_scope;
	bool id_is_local;
	char phase, scope;
};

/* What a counter's arg is named by, as strings. */
struct series {
	uint32_t name, id, arg;
};

/* Most phases don't use their times, so a bad one is refused only when used. */
static int64_t
read_time(const struct pt_json *j)
{
	int64_t time;

	return pt_json_parse_time(j->item->text, &time) ? time : BAD_TIME;
}

/*
 * Events come in runs from one thread, so compare with the last id before
 * hashing.
 */
static inline uint32_t
read_id(struct pt_chrome_reader *t, uint32_t *last)
{
	if (!pt_str_equal(pt_string(t->s, *last), t->j.item->text))
		*last = pt_json_string(&t->j);
	return *last;
}

static char
read_letter(const struct pt_json *j)
{
	if (j->item->text.len != 1)
		return '?';
	return j->item->text.p[0];
}

/* Async and flow events have many ids, which would fill the strings. */
static bool
may_use_id(char phase)
{
	return phase == 0 || phase == 'P' || phase == 'C';
}

static bool
may_be_async(char phase)
{
	return phase == 0 || phase == 'b' || phase == 'e' || phase == 'S' ||
	    phase == 'F';
}

static uint64_t
read_hash(const struct pt_json *j)
{
	return pt_hash(j->item->text.p, j->item->text.len);
}

static void
read_category(struct pt_chrome_reader *t, struct event *v)
{
	pt_chrome_add_category(&t->args);
	if (may_be_async(v->phase))
		v->category = read_hash(&t->j);
}

/* An id2 is {"local": ID}, which holds within a process, or {"global": ID}. */
static void
read_event_id(struct pt_json *j, struct event *v)
{
	const uint32_t level = j->item->level + 1;

	if (!pt_json_is(j, PT_JSON_OBJECT)) {
		v->async_id = read_hash(j);
		if (may_use_id(v->phase))
			v->id = pt_json_string(j);
		return;
	}
	while (pt_json_next(j, level)) {
		v->async_id = read_hash(j);
		v->id_is_local = pt_json_at(j, "local");
	}
}

static inline void
read_member(struct pt_chrome_reader *t, struct event *v)
{
	struct pt_json *j = &t->j;

	if (pt_json_at(j, "ph"))
		v->phase = read_letter(j);
	else if (pt_json_at(j, "ts"))
		v->ts = read_time(j);
	else if (pt_json_at(j, "pid"))
		v->pid = read_id(t, &t->last_pid);
	else if (pt_json_at(j, "tid"))
		v->tid = read_id(t, &t->last_tid);
	else if (pt_json_at(j, "dur"))
		v->dur = read_time(j);
	else if (pt_json_at(j, "name"))
		v->name = pt_add_public_name(t->s, j->item->text);
	else if (pt_json_at(j, "args"))
		pt_chrome_read_args(&t->args, v->phase);
	else if (pt_json_at(j, "cat") && j->item->text.len > 0)
		read_category(t, v);
	else if (pt_json_at(j, "tdur") && v->dur == PT_NO_TIME)
		v->tdur = read_time(j);
	else if (pt_json_at(j, "s"))
		v->scope = read_letter(j);
	else if (pt_json_at(j, "id") || pt_json_at(j, "id2"))
		read_event_id(j, v);
	else if (pt_json_at(j, "scope"))
		v->id_scope = read_hash(j);
	else if (pt_json_at(j, PT_CHROME_TRACK))
		v->track = pt_json_string(j);
}

static bool
has_time(struct pt_chrome_reader *t, const struct event *v)
{
	if (v->ts == BAD_TIME)
		pt_json_fail(&t->j,
		    "an event's ts is not microseconds, at most 146 years of them");
	t->left_out[PT_CHROME_UNTIMED] += v->ts == PT_NO_TIME;
	return v->ts != BAD_TIME && v->ts != PT_NO_TIME;
}

static inline struct pt_span_item
item_of(struct pt_chrome_reader *t, const struct event *v,
    enum pt_span_item_kind kind, int64_t end, uint32_t labels)
{
	if (v->name > PT_SPAN_MAX_NAME)
		pt_json_fail(&t->j, "too many names");
	return (struct pt_span_item){
	    v->ts, end, v->name & PT_SPAN_MAX_NAME, kind & 7, labels};
}

/* Add the event to its thread's list. */
static void
append(struct pt_chrome_reader *t, const struct event *v,
    enum pt_span_item_kind kind, int64_t end, uint32_t labels)
{
	const struct pt_span_item item = item_of(t, v, kind, end, labels);
	uint32_t index = pt_chrome_thread(t, v->pid, v->tid);

	if (v->track != 0)
		index = pt_chrome_track(t, index, v->track);
	if (t->j.fault == PT_JSON_OK &&
	    pt_span_list_add(t->j.d, &t->threads[index].spans, item, t->j.e) ==
		-1)
		pt_json_check(&t->j, -1);
}

static void
keep_async(struct pt_chrome_reader *t, const struct event *v,
    enum pt_span_item_kind kind)
{
	const uint64_t id[] = {v->category, v->async_id, v->id_scope,
	    v->id_is_local ? v->pid + 1 : 0};
	struct pt_async_item x = {
	    .id = pt_hash(id, sizeof(id)), .process = v->pid};

	if (!has_time(t, v))
		return;
	x.item =
	    item_of(t, v, kind, PT_SPAN_RUNNING, pt_chrome_keep_args(&t->args));
	x.thread = pt_chrome_thread(t, v->pid, v->tid);
	if (t->j.fault == PT_JSON_OK)
		pt_json_check(
		    &t->j, pt_async_list_add(t->j.d, &t->async, x, t->j.e));
	pt_chrome_reach(t, v->ts);
}

/* Kineto adds a slice for the whole recording, which is not work. */
static bool
is_kineto_span(const struct pt_chrome_reader *t, const struct event *v)
{
	return pt_str_is(pt_string(t->s, v->pid), "Spans") &&
	    pt_str_is(pt_string(t->s, v->tid), "PyTorch Profiler");
}

static void
keep_slice(struct pt_chrome_reader *t, const struct event *v,
    enum pt_span_item_kind kind)
{
	const int64_t dur = v->dur != PT_NO_TIME ? v->dur : v->tdur;
	/* Perfetto gives a slice that was still running a dur of -1. */
	const bool complete = kind == PT_ITEM_SLICE && dur >= 0;
	int64_t reach = v->ts;

	if (!has_time(t, v))
		return;
	if (complete &&
	    (dur == BAD_TIME || (reach += dur) > PT_JSON_MAX_TIME)) {
		pt_json_fail(&t->j,
		    "an event's dur is not microseconds that end within 146 years");
		return;
	}
	/* Before version 11, only its summaries show that clang wrote a trace.
	 */
	if (t->args.has_average)
		t->from_clang |=
		    pt_str_starts(pt_string(t->s, v->name), "Total ");
	pt_chrome_reach(t, v->ts);
	pt_chrome_reach(t, reach);
	if (is_kineto_span(t, v))
		return;
	append(t, v, kind, complete ? reach : PT_SPAN_RUNNING,
	    pt_chrome_keep_args(&t->args));
	t->slices += kind != PT_ITEM_END;
	t->has_wall |= kind != PT_ITEM_END && (!complete || dur > 0);
}

/* One that marks a whole process or trace is a bookmark. */
static void
keep_instant(struct pt_chrome_reader *t, const struct event *v)
{
	const bool wide = v->scope == 'g' || v->scope == 'p';

	if (!has_time(t, v))
		return;
	append(t, v, wide ? PT_ITEM_BOOKMARK : PT_ITEM_INSTANT, v->ts,
	    pt_chrome_keep_args(&t->args));
	t->instants += !wide;
	pt_chrome_reach(t, v->ts);
}

static struct pt_str
type_of(const struct pt_json_item *value)
{
	int64_t n;
	uint64_t u;
	pt_weight w;

	if (value->kind == PT_JSON_BOOL)
		return PT_STR("bool");
	if (pt_parse_int(value->text, &n))
		return PT_STR("i64");
	if (pt_parse_uint(value->text, &u))
		return PT_STR("u64");
	if (value->kind == PT_JSON_NUMBER ||
	    pt_parse_scaled(value->text, 0, &w))
		return PT_STR("f64");
	return PT_STR("text");
}

/* NAME[ID].SERIES, without the parts that say nothing. */
static uint32_t
spell_series(struct pt_chrome_reader *t, const struct series *series)
{
	const struct pt_str name = pt_string(t->s, series->name);
	const struct pt_str id = pt_string(t->s, series->id);
	const struct pt_str arg = pt_string(t->s, series->arg);
	struct pt_buf *b = &t->scratch;

	b->len = 0;
	pt_buf_add(b, name);
	if (id.len > 0 && !pt_str_is(id, "0") && !pt_str_is(id, "0x0"))
		pt_buf_printf(b, "[%.*s]", PT_STR_ARG(id));
	if (name.len == 0 ||
	    !(pt_str_is(arg, "value") || series->arg == series->name)) {
		if (b->len > 0 && arg.len > 0)
			pt_buf_char(b, '.');
		pt_buf_add(b, arg);
	}
	return pt_add_buf(t->s, b);
}

/*
 * Cache the name, or each event would cost the length of its name for every
 * arg.
 */
static uint32_t
series_name(
    struct pt_chrome_reader *t, const struct event *v, struct pt_str arg)
{
	const struct series series = {v->name, v->id, pt_add_string(t->s, arg)};
	uint32_t id;

	if (pt_keys_add(&t->series, &series, sizeof(series), &id) == -1 ||
	    (pt_ids_get(&t->series_names, id) == 0 &&
		pt_ids_set(&t->series_names, id, spell_series(t, &series)) ==
		    -1))
		pt_json_check(&t->j, pt_nomem(t->j.e));
	return pt_ids_get(&t->series_names, id);
}

static void
keep_series(
    struct pt_chrome_reader *t, struct event v, const struct pt_json_item *item)
{
	const struct pt_chrome_value value = {
	    (uint32_t)item->text.len, pt_add_string(t->s, type_of(item))};
	const size_t at = t->values_len;
	const size_t end = at + sizeof(value) + item->text.len;

	if (end > UINT32_MAX)
		pt_json_fail(&t->j, "the counters' values take over 4 GiB");
	else if (PT_JSON_GROW(&t->j, t->values, t->values_cap, end)) {
		memcpy(t->values + at, &value, sizeof(value));
		memcpy(t->values + at + sizeof(value), item->text.p, value.len);
		t->values_len = end;
		v.name = series_name(t, &v, item->key);
		append(t, &v, PT_ITEM_COUNTER, v.ts, (uint32_t)at);
	}
}

static void
keep_counter(struct pt_chrome_reader *t, const struct event *v)
{
	struct pt_str scalars = pt_buf_str(&t->args.scalars);
	struct pt_json_item item;

	if (!has_time(t, v))
		return;
	pt_chrome_reach(t, v->ts);
	while (pt_decoder_wants_events(t->j.d) && t->j.fault == PT_JSON_OK &&
	    pt_chrome_next_scalar(&scalars, &item))
		keep_series(t, *v, &item);
}

static void
keep_metadata(struct pt_chrome_reader *t, const struct event *v)
{
	const struct pt_str what = pt_string(t->s, v->name);
	struct pt_str scalars = pt_buf_str(&t->args.scalars);
	struct pt_json_item item;
	uint32_t name = 0, index;

	while (pt_chrome_next_scalar(&scalars, &item))
		if (pt_str_is(item.key, "name"))
			name = pt_add_string(t->s, item.text);
	if (name != 0 && pt_str_is(what, "thread_name")) {
		index = pt_chrome_thread(t, v->pid, v->tid);
		if (t->j.fault == PT_JSON_OK)
			t->threads[index].name = name;
	} else if (name != 0 && pt_str_is(what, "process_name") &&
	    pt_ids_set(&t->process_names, v->pid != 0 ? v->pid : t->zero,
		name) == -1) {
		pt_json_check(&t->j, pt_nomem(t->j.e));
	}
}

/* Whether the event is part of a CPU profile. */
static bool
keep_chunk(struct pt_chrome_reader *t, const struct event *v)
{
	const struct pt_str name = pt_string(t->s, v->name);
	struct pt_chrome_chunk chunk = {.key = pt_pair(v->pid, v->id),
	    .time = v->ts,
	    .order = t->nchunks,
	    .part = t->args.part};

	if (pt_str_is(name, "CpuProfile"))
		chunk.role = PT_CHROME_WHOLE;
	else if (v->phase == 'P' && pt_str_is(name, "Profile"))
		chunk.role = PT_CHROME_OPENS;
	else if (v->phase == 'P' && pt_str_is(name, "ProfileChunk"))
		chunk.role = PT_CHROME_CONTINUES;
	else
		return false;
	if (!has_time(t, v))
		return true;
	/* The startTime of a Profile event may be on another clock. */
	if (chunk.part.start == PT_NO_TIME || chunk.role == PT_CHROME_OPENS)
		chunk.part.start = v->ts;
	chunk.thread = pt_chrome_thread(t, v->pid, v->tid);
	if (t->j.fault == PT_JSON_OK &&
	    PT_JSON_GROW(&t->j, t->chunks, t->chunks_cap, t->nchunks + 1))
		t->chunks[t->nchunks++] = chunk;
	return true;
}

static void
keep(struct pt_chrome_reader *t, const struct event *v)
{
	switch (v->phase) {
	case 'X':
		keep_slice(t, v, PT_ITEM_SLICE);
		break;
	case 'B':
		keep_slice(t, v, PT_ITEM_BEGIN);
		break;
	case 'E':
		keep_slice(t, v, PT_ITEM_END);
		break;
	case 'i':
	case 'I':
		if (!keep_chunk(t, v))
			keep_instant(t, v);
		break;
	case 'R':
	case 'n':
		keep_instant(t, v);
		break;
	case 'C':
		keep_counter(t, v);
		break;
	case 'M':
		keep_metadata(t, v);
		break;
	case 'P':
		t->left_out[PT_CHROME_OTHER_PHASES] += !keep_chunk(t, v);
		break;
	case 'b':
	case 'S':
		keep_async(t, v, PT_ITEM_BEGIN);
		break;
	case 'e':
	case 'F':
		keep_async(t, v, PT_ITEM_END);
		break;
	case 's':
	case 't':
	case 'f':
		t->left_out[PT_CHROME_FLOWS]++;
		break;
	default:
		/* Some tracers end the array with an empty object. */
		t->left_out[PT_CHROME_OTHER_PHASES] +=
		    v->phase != 0 || v->ts != PT_NO_TIME;
		break;
	}
}

void
pt_chrome_read_event(struct pt_chrome_reader *t)
{
	struct pt_json *j = &t->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	struct event v = {
	    .ts = PT_NO_TIME, .dur = PT_NO_TIME, .tdur = PT_NO_TIME};

	pt_chrome_args_start_event(&t->args);
	while (pt_json_next(j, level))
		read_member(t, &v);
	if (j->fault == PT_JSON_OK)
		keep(t, &v);
}
