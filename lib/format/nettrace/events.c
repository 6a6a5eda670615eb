/* The events that pt uses: samples, allocations, and those that name code. */
#include "codec/code_units.h"
#include "codec/held.h"
#include "codec/thread.h"
#include "format/nettrace/nettrace.h"
#include "model/attrs.h"

#define RUNTIME "Microsoft-Windows-DotNETRuntime"
#define RUNDOWN RUNTIME "Rundown"

enum kind {
	UNDEFINED,
	SKIPPED,
	BOOKKEEPING, /* about the trace itself, so nothing is lost with it */
	THREAD_SAMPLE,
	ALLOCATION,
	METHOD,
	MODULE,
	CPU_SAMPLE,
	MAPPING,
	SYMBOL,
	PROCESS,
};

/* The first row that matches holds. An id of -1 and no name match any event. */
static const struct {
	const char *provider, *name;
	int id;
	enum kind kind;
} kinds[] = {
    {"Microsoft-DotNETCore-SampleProfiler", NULL, 0, THREAD_SAMPLE},
    {"Microsoft-DotNETCore-EventPipe", NULL, -1, BOOKKEEPING},
    {RUNTIME, NULL, 10, ALLOCATION},
    {RUNTIME, NULL, 143, METHOD},
    {RUNTIME, NULL, 144, METHOD},
    {RUNTIME, NULL, 152, MODULE},
    {RUNTIME, NULL, 153, MODULE},
    {RUNDOWN, NULL, 143, METHOD},
    {RUNDOWN, NULL, 144, METHOD},
    {RUNDOWN, NULL, 153, MODULE},
    {RUNDOWN, NULL, 154, MODULE},
    {RUNDOWN, NULL, -1, BOOKKEEPING},
    {"Universal.Events", "cpu", -1, CPU_SAMPLE},
    {"Universal.System", "ProcessMapping", -1, MAPPING},
    {"Universal.System", "ProcessSymbol", -1, SYMBOL},
    {"Universal.System", "ExistingProcess", -1, PROCESS},
    {"Universal.System", "ProcessCreate", -1, PROCESS},
    {"Universal.System", NULL, -1, BOOKKEEPING},
};

void
pt_nettrace_define_event(struct pt_nettrace *t, struct pt_cursor *c,
    uint64_t metadata, struct pt_str provider, uint64_t id, struct pt_str name)
{
	enum kind kind = SKIPPED;

	for (size_t i = 0; i < PT_COUNT(kinds) && kind == SKIPPED; i++)
		if (pt_str_is(provider, kinds[i].provider) &&
		    (kinds[i].id == -1 || id == (uint64_t)kinds[i].id) &&
		    (kinds[i].name == NULL || pt_str_is(name, kinds[i].name)))
			kind = kinds[i].kind;
	pt_nettrace_put(t, c, &t->event_kinds, metadata, kind);
}

void
pt_nettrace_take_utf16(struct pt_cursor *c, struct pt_buf *to, const char *what)
{
	uint16_t unit;

	while ((unit = pt_cursor_u16(c, what)) != 0)
		pt_add_code_unit(to, unit);
	if (to->failed)
		pt_cursor_check(c, pt_nomem(c->e));
}

/* A string in a payload of the Universal providers. */
static struct pt_str
take_utf8(struct pt_cursor *c, const char *what)
{
	return pt_cursor_bytes(c, pt_cursor_u16(c, what), what);
}

static uint32_t
thread_key(struct pt_nettrace *t, const struct pt_nettrace_row *row,
    struct pt_cursor *c)
{
	if (t->version >= 6)
		return pt_map_get(&t->thread_ids, row->thread);
	return pt_nettrace_thread_key(
	    t, c, (struct pt_nettrace_thread){t->pid, row->thread, 0});
}

static struct pt_nettrace_thread
thread_of_key(const struct pt_nettrace *t, uint32_t key)
{
	if (key == 0)
		return (struct pt_nettrace_thread){.pid = t->pid};
	return ((const struct pt_nettrace_thread *)t->threads.at)[key];
}

static void
hold(struct pt_nettrace *t, const struct pt_nettrace_row *row,
    struct pt_cursor *c, struct pt_held_sample sample)
{
	const uint64_t ticks = row->ticks - t->start_ticks;
	const bool early = (int64_t)ticks < 0;
	const uint32_t stack = pt_map_get(&t->stack_ids, row->stack);

	if ((early ? -ticks : ticks) > t->clock.max_ticks)
		pt_cursor_fail(
		    c, 0, "damaged: an event's time overflows 64 bits");
	if (stack == 0 && row->stack != 0)
		pt_cursor_fail(c, 0,
		    "damaged: an event has the stack %" PRIu64
		    ", which is not defined",
		    row->stack);
	sample.thread = thread_key(t, row, c);
	if (c->failed)
		return;
	sample.stack = stack != 0 ? stack - 1 : 0;
	sample.time = early ? -pt_clock_nanoseconds(&t->clock, -ticks) :
			      pt_clock_nanoseconds(&t->clock, ticks);
	t->duration = PT_MAX(t->duration, sample.time);
	t->seen[sample.metric] = true;
	pt_hold_sample(&t->held, sample);
}

static uint32_t
label(struct pt_nettrace *t, const char *key, struct pt_str value)
{
	if (value.len > 0)
		pt_label_add(&t->d->scratch, pt_cstr(key), value);
	return pt_add_labels(t->d->section, &t->d->scratch);
}

static struct pt_held_sample
read_thread_sample(struct pt_nettrace *t, struct pt_cursor *c)
{
	static const char *const states[] = {"error", "external", "managed"};
	const uint32_t state = pt_cursor_u32(c, "a sample's state");
	struct pt_held_sample sample = {.value = 1};

	if (state < PT_COUNT(states)) {
		if (t->states[state] == 0)
			t->states[state] =
			    label(t, "state", pt_cstr(states[state]));
		sample.labels = t->states[state];
	}
	return sample;
}

/* Before version 2, the event had only 32 bits of bytes and no type. */
static struct pt_held_sample
read_allocation(struct pt_nettrace *t, struct pt_cursor *c)
{
	struct pt_held_sample sample = {.metric = PT_NETTRACE_ALLOC_SPACE,
	    .value = pt_cursor_u32(c, "an allocation's size")};

	if (pt_cursor_left(c) <= 6)
		return sample;
	pt_cursor_take(c, 6, "an allocation");
	if ((sample.value = (int64_t)pt_cursor_u64(c, "an allocation's size")) <
	    0)
		pt_cursor_fail(
		    c, 8, "damaged: an allocation's size is negative");
	pt_cursor_take(c, t->pointer_size, "an allocation's type");
	pt_nettrace_take_utf16(c, &t->text, "an allocation's type");
	sample.labels = label(t, "class", pt_buf_str(&t->text));
	return sample;
}

static void
read_method(struct pt_nettrace *t, uint64_t pid, struct pt_cursor *c)
{
	struct pt_nettrace_range range = {.pid = pid};
	struct pt_buf *name = &t->text;
	size_t signature, open;

	pt_cursor_take(c, 8, "a method's id");
	range.module = pt_cursor_u64(c, "a method's module");
	range.start = pt_cursor_u64(c, "a method's address");
	range.end = range.start + pt_cursor_u32(c, "a method's size");
	pt_cursor_take(c, 8, "a method's token and flags");
	pt_nettrace_take_utf16(c, name, "a method's type");
	pt_buf_repeat(name, '.', name->len > 0);
	pt_nettrace_take_utf16(c, name, "a method's name");
	signature = name->len;
	pt_nettrace_take_utf16(c, name, "a method's signature");
	if (c->failed || name->len == 0)
		return;
	/* Drop the return type. */
	for (open = signature; open < name->len && name->p[open] != '(';)
		open++;
	memmove(name->p + signature, name->p + open, name->len - open);
	name->len -= open - signature;
	range.name = pt_add_buf(t->d->section, name);
	pt_cursor_check(
	    c, pt_nettrace_add_range(t, &t->code.functions, range, c->e));
}

static void
read_module(struct pt_nettrace *t, uint64_t pid, struct pt_cursor *c)
{
	const uint64_t id = pt_cursor_u64(c, "a module's id");

	pt_cursor_take(c, 16, "a module's assembly and flags");
	pt_nettrace_take_utf16(c, &t->text, "a module's path");
	if (!c->failed)
		pt_cursor_check(c,
		    pt_nettrace_add_module(
			t, pid, id, pt_buf_str(&t->text), c->e));
}

static void
read_native_range(
    struct pt_nettrace *t, uint64_t pid, bool is_symbol, struct pt_cursor *c)
{
	struct pt_nettrace_range range = {.pid = pid, .native = true};
	struct pt_str text;

	if (is_symbol)
		pt_cursor_varint(c, "a symbol's id");
	range.module = pt_cursor_varint(c, "a mapping's id");
	range.start = pt_cursor_varint(c, "an address");
	range.end = pt_cursor_varint(c, "an address");
	if (!is_symbol)
		pt_cursor_varint(c, "a mapping's offset");
	text = take_utf8(c, is_symbol ? "a symbol's name" : "a mapping's path");
	if (c->failed)
		return;
	if (is_symbol)
		range.name = pt_add_string(t->d->section, text);
	else if (!pt_cursor_check(
		     c, pt_nettrace_add_module(t, 0, range.module, text, c->e)))
		return;
	pt_cursor_check(c,
	    pt_nettrace_add_range(t,
		is_symbol ? &t->code.functions : &t->code.mappings, range,
		c->e));
}

static void
read_process(struct pt_nettrace *t, uint64_t pid, struct pt_cursor *c)
{
	uint32_t name;

	pt_cursor_varint(c, "a process's id");
	name = pt_add_string(t->d->section, take_utf8(c, "a process's name"));
	if (name != 0)
		pt_nettrace_put(t, c, &t->process_names, pid, name);
}

void
pt_nettrace_read_event(struct pt_nettrace *t, const struct pt_nettrace_row *row,
    struct pt_cursor *c)
{
	const enum kind kind = pt_map_get(&t->event_kinds, row->metadata);
	const uint64_t pid =
	    thread_of_key(t, pt_map_get(&t->thread_ids, row->thread)).pid;

	switch (kind) {
	case UNDEFINED:
		pt_cursor_fail(c, 0,
		    "damaged: an event has the metadata id %" PRIu64
		    ", which is not defined",
		    row->metadata);
		break;
	case SKIPPED:
		t->skipped++;
		break;
	case BOOKKEEPING:
		break;
	case THREAD_SAMPLE:
		hold(t, row, c, read_thread_sample(t, c));
		break;
	case CPU_SAMPLE:
		hold(t, row, c, (struct pt_held_sample){.value = 1});
		break;
	case ALLOCATION:
		hold(t, row, c, read_allocation(t, c));
		break;
	case METHOD:
		read_method(t, pid, c);
		break;
	case MODULE:
		read_module(t, pid, c);
		break;
	case MAPPING:
	case SYMBOL:
		read_native_range(t, pid, kind == SYMBOL, c);
		break;
	case PROCESS:
		read_process(t, pid, c);
		break;
	}
	t->text.len = 0;
}

static uint32_t
add_thread(struct pt_nettrace *t, struct pt_nettrace_thread thread)
{
	struct pt_section *s = t->d->section;
	const uint32_t process = pt_map_get(&t->process_names, thread.pid);
	char tid[PT_NUMBER_MAX], pid[PT_NUMBER_MAX];
	struct pt_thread_spec spec = {
	    .name = pt_string(s, (uint32_t)thread.name),
	    .tid = pt_id_text(tid, thread.tid)};

	if (thread.pid != 0)
		spec.pid = pt_id_text(pid, thread.pid);
	if (process != 0)
		spec.process = pt_string(s, process);
	return pt_decoder_thread(t->d, spec);
}

/* `nodes` maps a stack and a pid to a node plus 1. */
static int
push_sample(struct pt_nettrace *t, struct pt_held_sample sample, int column,
    struct pt_map *nodes, struct pt_error *e)
{
	const struct pt_nettrace_thread thread =
	    thread_of_key(t, sample.thread);
	const struct pt_str addresses =
	    pt_strings_get(&t->addresses, sample.stack);
	const uint64_t key = pt_pair(sample.stack, (uint32_t)thread.pid);
	uint32_t node = pt_map_get(nodes, key);
	uint32_t row = pt_ids_get(&t->thread_rows, sample.thread);

	if (node == 0 &&
	    pt_section_charge(
		t->d->section, addresses.len + sizeof(*nodes->slots)) &&
	    pt_map_put(nodes, key,
		node = pt_nettrace_stack(t, thread.pid, addresses) + 1) == -1)
		return pt_nomem(e);
	if (row == 0 && sample.thread != 0 &&
	    pt_ids_set(&t->thread_rows, sample.thread,
		row = add_thread(t, thread)) == -1)
		return pt_nomem(e);
	if (pt_decoder_check(t->d, e) == -1)
		return -1;
	sample.thread = row;
	return pt_push_held_sample(t->d, &sample, node - 1, column, e);
}

int
pt_nettrace_push_samples(struct pt_nettrace *t, struct pt_error *e)
{
	const bool allocates = t->seen[PT_NETTRACE_ALLOC_SPACE];
	int columns[PT_NETTRACE_METRICS] = {0}, status;
	struct pt_held_sample sample;
	struct pt_map nodes = {0};
	uint64_t offset = 0;

	if (t->duration > 0)
		pt_section_set_int(
		    t->d->section, PT_ATTR_DURATION, t->duration);
	if ((t->seen[PT_NETTRACE_SAMPLES] || !allocates) &&
	    pt_decoder_metric(t->d, PT_STR("samples"), PT_STR("count"), e) ==
		-1)
		return -1;
	if (allocates &&
	    (columns[PT_NETTRACE_ALLOC_SPACE] = pt_decoder_metric(
		 t->d, PT_STR("alloc_space"), PT_STR("bytes"), e)) == -1)
		return -1;
	pt_nettrace_sort_code(&t->code);
	while ((status = pt_next_held_sample(&t->held, &offset, &sample, e)) ==
		1 &&
	    (status = push_sample(
		 t, sample, columns[sample.metric], &nodes, e)) == 0)
		;
	pt_map_free(&nodes);
	return status;
}
