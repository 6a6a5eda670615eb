/* Naming addresses as dotnet-trace and PerfView do: module!function. */
#include <stdlib.h>
#include <strings.h>

#include "codec/demangle.h"
#include "codec/native_frame.h"
#include "format/nettrace/nettrace.h"

/* How many earlier ranges are searched for one that overlaps an address. */
#define MAX_OVERLAP 64

struct module_key {
	uint64_t pid, id;
};

int
pt_nettrace_add_range(struct pt_nettrace *t, struct pt_nettrace_ranges *ranges,
    struct pt_nettrace_range range, struct pt_error *e)
{
	if (range.end <= range.start)
		return 0;
	if (PT_DECODER_GROW(
		t->d, ranges->at, ranges->cap, ranges->count + 1, e) == -1)
		return -1;
	range.order = ranges->count;
	ranges->at[ranges->count++] = range;
	return 0;
}

int
pt_nettrace_add_module(struct pt_nettrace *t, uint64_t pid, uint64_t id,
    struct pt_str path, struct pt_error *e)
{
	struct pt_section *s = t->d->section;
	const struct module_key key = {pid, id};
	const struct pt_module module = {pt_add_string(s, path), 0};
	uint32_t at;

	if (path.len == 0)
		return 0;
	pt_section_charge(s, 2 * sizeof(key));
	if (pt_keys_add(&t->code.module_keys, &key, sizeof(key), &at) == -1 ||
	    pt_ids_set(&t->code.modules, at, pt_add_module(s, module)) == -1)
		return pt_nomem(e);
	return 0;
}

static int
compare_ranges(const void *left, const void *right)
{
	const struct pt_nettrace_range *a = left, *b = right;

	if (a->pid != b->pid)
		return a->pid < b->pid ? -1 : 1;
	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return PT_ORDER(a->order, b->order);
}

static void
sort_ranges(struct pt_nettrace_ranges *ranges)
{
	struct pt_nettrace_range *at = ranges->at;

	if (ranges->count > 0)
		qsort(at, ranges->count, sizeof(*at), compare_ranges);
	for (size_t i = 0; i < ranges->count; i++)
		at[i].reach = i > 0 && at[i - 1].pid == at[i].pid ?
		    PT_MAX(at[i - 1].reach, at[i].end) :
		    at[i].end;
}

void
pt_nettrace_sort_code(struct pt_nettrace_code *code)
{
	sort_ranges(&code->functions);
	sort_ranges(&code->mappings);
}

/* Of the ranges that hold the address, the one that the file gave last. */
static struct pt_nettrace_range *
find_range(
    const struct pt_nettrace_ranges *ranges, uint64_t pid, uint64_t address)
{
	struct pt_nettrace_range *best = NULL, *r;
	size_t low = 0, high = ranges->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		r = &ranges->at[middle];
		if (r->pid < pid || (r->pid == pid && r->start <= address))
			low = middle + 1;
		else
			high = middle;
	}
	while (low > 0 && high - low < MAX_OVERLAP) {
		r = &ranges->at[--low];
		if (r->pid != pid || r->reach <= address)
			break;
		if (address < r->end &&
		    (best == NULL || r->order > best->order))
			best = r;
	}
	return best;
}

static struct pt_str
without_ending(struct pt_str name, const char *ending)
{
	const size_t n = strlen(ending);

	if (name.len > n && strncasecmp(name.p + name.len - n, ending, n) == 0)
		name.len -= n;
	return name;
}

static uint32_t
frame_of_range(struct pt_nettrace *t, const struct pt_nettrace_range *range)
{
	struct pt_section *s = t->d->section;
	const struct module_key key = {
	    range->native ? 0 : range->pid, range->module};
	struct pt_frame frame = {
	    .module = pt_ids_get(&t->code.modules,
		pt_keys_find(&t->code.module_keys, &key, sizeof(key)))};
	const struct pt_str path =
	    pt_string(s, pt_module(s, frame.module)->path);
	struct pt_str name = pt_string(s, range->name);

	/* Ranges share their module's path, so this also bounds the work. */
	if (!pt_section_charge(s, path.len))
		return 0;
	if (range->name == 0) {
		pt_name_by_module(&t->text, path);
	} else if (path.len > 0) {
		const struct pt_str base = pt_str_basename(path);

		pt_buf_add(&t->text,
		    without_ending(
			without_ending(without_ending(base, ".dll"), ".exe"),
			".ni"));
		pt_buf_char(&t->text, '!');
	}
	if (range->native && name.len > 0)
		name = pt_string(s, pt_add_symbol(t->d, name));
	pt_buf_add(&t->text, name);
	frame.name = pt_add_buf(s, &t->text);
	return pt_add_frame(s, frame);
}

static uint32_t
frame_at(struct pt_nettrace *t, uint64_t pid, uint64_t address)
{
	struct pt_nettrace_code *code = &t->code;
	struct pt_nettrace_range *range;

	/* The kernel's code may be listed once, for process 0. */
	if ((range = find_range(&code->functions, pid, address)) != NULL ||
	    (range = find_range(&code->functions, 0, address)) != NULL) {
		code->named++;
	} else {
		code->unnamed++;
		range = find_range(&code->mappings, pid, address);
	}
	if (range == NULL)
		return pt_add_function(t->d->section, PT_STR("[unknown]"));
	if (range->frame == 0)
		range->frame = frame_of_range(t, range);
	return range->frame;
}

uint32_t
pt_nettrace_stack(struct pt_nettrace *t, uint64_t pid, struct pt_str addresses)
{
	uint32_t node = 0;

	for (size_t i = addresses.len; i > 0; i -= t->pointer_size) {
		const char *p = addresses.p + i - t->pointer_size;

		node = pt_add_node(t->d->section, node,
		    frame_at(t, pid,
			t->pointer_size == 4 ? pt_load32(p) : pt_load64(p)));
	}
	return node;
}

void
pt_nettrace_code_free(struct pt_nettrace_code *code)
{
	free(code->functions.at);
	free(code->mappings.at);
	pt_keys_free(&code->module_keys);
	pt_ids_free(&code->modules);
}
