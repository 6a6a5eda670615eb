/* The document around the tables: processes, threads, libraries and `meta`. */
#include <stdlib.h>

#include "format/firefox/profile.h"
#include "model/attrs.h"
#include "model/private.h"

/* JavaScript prints the highest addresses rounded, even up to 2^64. */
static uint64_t
read_address(struct pt_json *j)
{
	pt_weight address = 0;

	if (!pt_parse_scaled(j->item->text, 0, &address))
		pt_json_expected(j, "an address");
	return address > UINT64_MAX ? UINT64_MAX : (uint64_t)address;
}

static struct pt_firefox_lib
read_lib(struct pt_json *j)
{
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	struct pt_firefox_lib lib = {0};

	while (pt_json_next(j, level))
		if (pt_json_at(j, "name"))
			lib.name = pt_json_string(j);
		else if (pt_json_at(j, "path"))
			lib.path = pt_json_string(j);
		else if (pt_json_at(j, "codeId"))
			lib.code_id = pt_json_string(j);
		else if (pt_json_at(j, "start"))
			lib.start = read_address(j);
		else if (pt_json_at(j, "end"))
			lib.end = read_address(j);
		else if (pt_json_at(j, "offset"))
			lib.offset = read_address(j);
	return lib;
}

static void
read_libs(struct pt_json *j, struct pt_firefox_libs *libs)
{
	const uint32_t level = pt_json_enter(j, PT_JSON_ARRAY);

	libs->count = 0;
	pt_ranges_free(&libs->by_address);
	while (pt_json_next(j, level)) {
		const struct pt_firefox_lib lib = read_lib(j);

		if (!PT_JSON_GROW(j, libs->at, libs->cap, libs->count + 1))
			return;
		libs->at[libs->count++] = lib;
		if (lib.start < lib.end)
			pt_ranges_add(&libs->by_address, lib.start, lib.end,
			    (uint32_t)libs->count);
	}
	pt_ranges_finish(&libs->by_address);
	if (libs->by_address.failed)
		pt_json_check(j, pt_nomem(j->e));
}

static void
free_libs(struct pt_firefox_libs *libs)
{
	free(libs->at);
	pt_ranges_free(&libs->by_address);
}

static void
read_categories(struct pt_json *j, struct pt_firefox_column *categories)
{
	const uint32_t level = pt_json_enter(j, PT_JSON_ARRAY);

	while (pt_json_next(j, level)) {
		const uint32_t inner = pt_json_enter(j, PT_JSON_OBJECT);
		uint32_t labels = 0;

		while (pt_json_next(j, inner)) {
			if (!pt_json_at(j, "name"))
				continue;
			pt_label_add(
			    &j->d->scratch, PT_STR("category"), j->item->text);
			labels = pt_add_labels(j->d->section, &j->d->scratch);
		}
		pt_firefox_append(j, categories, labels);
	}
}

static void
read_units(struct pt_firefox_profile *p)
{
	struct pt_json *j = &p->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);

	while (pt_json_next(j, level)) {
		const struct pt_str unit = j->item->text;

		if (pt_json_at(j, "time"))
			p->times_are_bytes = pt_str_is(unit, "bytes");
		else if (pt_json_at(j, "threadCPUDelta") &&
		    pt_unit_parse(
			pt_str_is(unit, "\xc2\xb5s") ? PT_STR("us") : unit,
			&p->cpu_unit) != PT_UNIT_TIME)
			p->cpu_unit = 0;
	}
}

/* samply writes the command, or "COMMAND on HOST (perf version 6.1)". */
static void
read_product(struct pt_json *j)
{
	struct pt_str product = j->item->text;
	const char *end = pt_str_find(product, PT_STR(" (perf version "));
	const char *on = pt_str_find(product, PT_STR(" on "));

	if (end != NULL && on != NULL && end - on > 4) {
		pt_section_set_private(j->d->section, PT_PRIVATE_HOST,
		    pt_str(on + 4, (size_t)(end - on - 4)));
		product.len = (size_t)(on - product.p);
	}
	pt_section_set_private(j->d->section, PT_PRIVATE_COMMAND, product);
}

static void
read_meta(struct pt_firefox_profile *p, size_t process)
{
	struct pt_json *j = &p->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);

	while (pt_json_next(j, level))
		if (pt_json_at(j, "startTime"))
			p->processes[process].start_time =
			    pt_firefox_decimal(j);
		else if (pt_json_at(j, "categories"))
			read_categories(j, &p->processes[process].categories);
		else if (process != 0)
			continue;
		else if (pt_json_at(j, "interval"))
			p->interval = pt_firefox_decimal(j);
		else if (pt_json_at(j, "version"))
			pt_parse_int(j->item->text, &p->gecko_version);
		else if (pt_json_at(j, "preprocessedProfileVersion"))
			p->processed_version = pt_json_int(j);
		else if (pt_json_at(j, "symbolicated"))
			p->symbolicated = pt_str_is(j->item->text, "true");
		else if (pt_json_at(j, "presymbolicated"))
			p->presymbolicated = pt_str_is(j->item->text, "true");
		else if (pt_json_at(j, "sampleUnits"))
			read_units(p);
		else if (pt_json_at(j, "product"))
			read_product(j);
}

static uint64_t
count_elements(struct pt_json *j)
{
	const uint32_t level = pt_json_enter(j, PT_JSON_ARRAY);
	uint64_t count = 0;

	while (pt_json_next(j, level))
		count++;
	return count;
}

/* The rows of a table of allocations, in either layout. */
static uint64_t
count_allocations(struct pt_json *j)
{
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);
	uint64_t count = 0;

	while (pt_json_next(j, level))
		if (pt_json_at(j, "stack") || pt_json_at(j, "data"))
			count = count_elements(j);
	return count;
}

/* samply adds ".1" to a pid or tid that it has seen before, as after exec. */
static uint32_t
read_id(const struct pt_json *j)
{
	struct pt_str rest = j->item->text, id;
	uint64_t number;

	pt_str_split(&rest, '.', &id);
	return pt_parse_uint(id, &number) ? pt_add_string(j->d->section, id) :
					    pt_json_string(j);
}

static void
free_thread(struct pt_firefox_thread *t)
{
	pt_firefox_tables_free(&t->tables);
	free_libs(&t->libs);
}

static void
read_thread(struct pt_firefox_profile *p, size_t process)
{
	struct pt_json *j = &p->j;
	struct pt_firefox_thread t = {.process = process};
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);

	while (pt_json_next(j, level))
		if (pt_json_at(j, "name"))
			t.name = pt_json_string(j);
		else if (pt_json_at(j, "pid"))
			t.pid = read_id(j);
		else if (pt_json_at(j, "tid"))
			t.tid = read_id(j);
		else if (pt_json_at(j, "processName"))
			t.process_name = pt_json_string(j);
		else if (pt_json_at(j, "libs"))
			read_libs(j, &t.libs);
		else if (pt_json_at(j, "jsAllocations") ||
		    pt_json_at(j, "nativeAllocations"))
			p->left_out[FF_ALLOCATIONS] += count_allocations(j);
		else
			pt_firefox_read_table(p, &t.tables);
	if (j->fault == PT_JSON_OK &&
	    PT_JSON_GROW(j, p->threads, p->threads_cap, p->nthreads + 1))
		p->threads[p->nthreads++] = t;
	else
		free_thread(&t);
}

/* Read the current item, which is a member of a process's profile. */
static void
read_member(struct pt_firefox_profile *p, size_t process)
{
	struct pt_json *j = &p->j;
	uint32_t level;

	if (pt_json_at(j, "meta")) {
		read_meta(p, process);
	} else if (pt_json_at(j, "libs")) {
		if (pt_json_is(j, PT_JSON_STRING))
			pt_json_fail(j,
			    "this Gecko profile is from before 2017; open it in the Firefox Profiler and download it again");
		read_libs(j, &p->processes[process].libs);
	} else if (pt_json_at(j, "counters")) {
		p->left_out[FF_COUNTERS] += count_elements(j);
	} else if (pt_json_at(j, "threads")) {
		p->has_threads = true;
		level = pt_json_enter(j, PT_JSON_ARRAY);
		while (pt_json_next(j, level))
			read_thread(p, process);
	} else if (pt_json_at(j, "shared")) {
		level = pt_json_enter(j, PT_JSON_OBJECT);
		while (pt_json_next(j, level))
			pt_firefox_read_table(p, &p->shared);
	}
}

static bool
add_process(struct pt_firefox_profile *p, size_t parent)
{
	if (!PT_JSON_GROW(
		&p->j, p->processes, p->processes_cap, p->nprocesses + 1))
		return false;
	p->processes[p->nprocesses++] = (struct pt_firefox_process){
	    .start_time = PT_FIREFOX_NULL, .parent = parent};
	return true;
}

/*
 * Read the current item, the first process's list of `processes`. Profiles nest
 * to any depth, so this keeps its place in `level` and does not recurse.
 */
static void
read_processes(struct pt_firefox_profile *p)
{
	struct pt_json *j = &p->j;
	const uint32_t top = pt_json_enter(j, PT_JSON_ARRAY);
	size_t process = 0;

	for (uint32_t level = top; level >= top && j->fault == PT_JSON_OK &&
	     top != PT_JSON_NO_LEVEL;) {
		const bool in_list = (level - top) % 2 == 0;

		if (!pt_json_next(j, level)) {
			if (!in_list)
				process = p->processes[process].parent;
			level--;
		} else if (in_list) {
			if (pt_json_enter(j, PT_JSON_OBJECT) ==
				PT_JSON_NO_LEVEL ||
			    !add_process(p, process))
				continue;
			process = p->nprocesses - 1;
			level++;
		} else if (pt_json_at(j, "processes")) {
			level = pt_json_enter(j, PT_JSON_ARRAY);
		} else {
			read_member(p, process);
		}
	}
}

static void
read_root_member(struct pt_firefox_profile *p)
{
	if (pt_json_at(&p->j, "processes"))
		read_processes(p);
	else
		read_member(p, 0);
}

int
pt_firefox_read(struct pt_firefox_profile *p)
{
	struct pt_json *j = &p->j;
	const uint32_t level = pt_json_enter(j, PT_JSON_OBJECT);

	if (!add_process(p, 0))
		return -1;
	while (pt_json_next(j, level)) {
		if (pt_json_at(j, "profile") && pt_json_is(j, PT_JSON_OBJECT)) {
			p->from_devtools = true;
			while (pt_json_next(j, level + 1))
				read_root_member(p);
		} else {
			read_root_member(p);
		}
	}
	if (!p->has_threads)
		pt_json_fail(
		    j, "not a Firefox Profiler profile: it has no threads");
	return pt_json_finish(j);
}

void
pt_firefox_free(struct pt_firefox_profile *p)
{
	for (size_t i = 0; i < p->nthreads; i++)
		free_thread(&p->threads[i]);
	for (size_t i = 0; i < p->nprocesses; i++) {
		free_libs(&p->processes[i].libs);
		free(p->processes[i].categories.at);
	}
	pt_firefox_tables_free(&p->shared);
	free(p->threads);
	free(p->processes);
	free(p->payloads);
	free(p->texts);
	pt_json_close(&p->j);
}
