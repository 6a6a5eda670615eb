#include "format/perfdata/tasks.h"

#include <stdlib.h>

#include "codec/thread.h"

/* About what a row takes in a hash table, beside its key. */
#define INDEX_COST 48

#define KSYMBOL_UNREGISTER 1
/* simpleperf marks code that Android's runtime compiled with this protection.
 */
#define PROT_JIT 0x4000

struct thread_key {
	uint32_t pid, tid, name;
};

/* The task with this id, until the next call; or NULL. */
static struct pt_perfdata_task *
task(struct pt_perfdata_tasks *t, uint32_t tid)
{
	struct pt_section *s = t->spaces.section;
	const uint32_t id = pt_map_get(&t->ids, tid);

	if (id != 0)
		return &t->at[id - 1];
	if (!pt_section_charge(s, sizeof(*t->at) + INDEX_COST))
		return NULL;
	if (PT_GROW(t->at, t->cap, t->count + 1) == -1 ||
	    pt_map_put(&t->ids, tid, (uint32_t)t->count + 1) == -1) {
		s->fault = PT_SECTION_NO_MEMORY;
		return NULL;
	}
	t->at[t->count] = (struct pt_perfdata_task){0};
	return &t->at[t->count++];
}

static uint32_t
add_key(struct pt_section *s, struct pt_keys *set, const void *key, size_t size)
{
	const uint32_t known = set->count;
	uint32_t id = 0;

	if (pt_keys_add(set, key, size, &id) == -1)
		s->fault = PT_SECTION_NO_MEMORY;
	else if (id > known)
		pt_section_charge(s, size + INDEX_COST);
	return id;
}

uint32_t
pt_perfdata_add_image(
    struct pt_perfdata_tasks *t, struct pt_perfdata_image image)
{
	return add_key(t->spaces.section, &t->images, &image, sizeof(image));
}

static struct pt_str
signed_text(char *room, uint32_t id)
{
	return pt_str(room, (size_t)(pt_put_int(room, (int32_t)id) - room));
}

static uint32_t
add_thread(struct pt_perfdata_tasks *t, struct thread_key key)
{
	char tid[1 + PT_NUMBER_MAX] = ":", pid[PT_NUMBER_MAX];
	struct pt_thread_spec spec = {
	    .name = pt_string(t->spaces.section, key.name),
	    .tid = signed_text(tid + 1, key.tid),
	    .pid = signed_text(pid, key.pid)};

	if (key.name == 0)
		spec.name = key.tid == 0 ? PT_STR("swapper") :
					   pt_str(tid, 1 + spec.tid.len);
	return pt_decoder_thread(t->h->d, spec);
}

uint32_t
pt_perfdata_thread(struct pt_perfdata_tasks *t, uint32_t pid, uint32_t tid)
{
	struct pt_perfdata_task *self = task(t, tid);
	struct pt_section *s = t->spaces.section;
	struct thread_key key;
	uint32_t id;

	if (self == NULL || (self->thread != 0 && self->pid == pid))
		return self == NULL ? 0 : self->thread;
	key = (struct thread_key){pid, tid, self->name};
	id = add_key(s, &t->threads, &key, sizeof(key));
	if (pt_ids_get(&t->thread_rows, id) == 0 &&
	    pt_ids_set(&t->thread_rows, id, add_thread(t, key)) == -1)
		s->fault = PT_SECTION_NO_MEMORY;
	self->pid = pid;
	return self->thread = pt_ids_get(&t->thread_rows, id);
}

static void
rename_task(struct pt_perfdata_tasks *t, uint32_t tid, uint32_t name)
{
	struct pt_perfdata_task *self = task(t, tid);

	if (self != NULL) {
		self->name = name;
		self->thread = 0;
	}
}

static void
replace_space(
    struct pt_perfdata_tasks *t, uint32_t pid, struct pt_perfdata_space *space)
{
	struct pt_perfdata_task *process = task(t, pid);

	if (process != NULL)
		pt_perfdata_space_assign(&t->spaces, &process->space, space);
}

static void
read_comm(struct pt_perfdata_tasks *t, struct pt_perfdata_record *r)
{
	const uint32_t pid = pt_cursor_u32(&r->body, "a process id");
	const uint32_t tid = pt_cursor_u32(&r->body, "a thread id");

	rename_task(t, tid,
	    pt_add_string(t->spaces.section, pt_perfdata_text(&r->body)));
	if (r->misc & MISC_EXEC)
		replace_space(t, pid, NULL);
}

static void
read_fork(struct pt_perfdata_tasks *t, struct pt_perfdata_record *r)
{
	const uint32_t pid = pt_cursor_u32(&r->body, "a process id");
	const uint32_t parent_pid = pt_cursor_u32(&r->body, "a process id");
	const uint32_t tid = pt_cursor_u32(&r->body, "a thread id");
	const struct pt_perfdata_task *parent =
	    task(t, pt_cursor_u32(&r->body, "a thread id"));

	rename_task(t, tid, parent == NULL ? 0 : parent->name);
	if (pid != parent_pid && (parent = task(t, parent_pid)) != NULL)
		replace_space(
		    t, pid, r->misc & MISC_EXEC ? NULL : parent->space);
}

/* Whether code there was made at run time, and so may be in a perf map. */
static bool
is_anonymous(struct pt_str path)
{
	static const char *const starts[] = {"//anon", "/dev/zero", "[heap]",
	    "[stack", "[anon:", "/anon_hugepage", "/SYSV", "/memfd:"};

	for (size_t i = 0; i < PT_COUNT(starts); i++)
		if (pt_str_starts(path, starts[i]))
			return true;
	return false;
}

/* Add the image, and set the mapping's bias to suit how it is searched. */
static void
set_image(struct pt_perfdata_tasks *t, struct pt_perfdata_mapping *m,
    struct pt_perfdata_image image)
{
	const struct pt_simpleperf_file *carried =
	    pt_simpleperf_file(&t->h->simpleperf, image.path);
	const bool is_file =
	    image.kind == PT_MODULE_FILE || image.kind == PT_MODULE_VDSO;

	if (carried != NULL && carried->order == PT_BY_MAPPING_OFFSET &&
	    image.kind != PT_MODULE_JIT) {
		image.offset = 0;
		m->bias = -m->start;
	} else if (is_file &&
	    (carried == NULL || carried->order == PT_BY_FILE_OFFSET)) {
		m->bias = image.offset - m->start;
	} else {
		image.offset = image.size = image.inode = image.generation = 0;
		m->bias = carried != NULL ? carried->shift : 0;
	}
	m->image = pt_perfdata_add_image(t, image);
}

static void
map_in_kernel(struct pt_perfdata_tasks *t, struct pt_perfdata_mapping m,
    struct pt_perfdata_image image, struct pt_str path)
{
	struct pt_section *s = t->spaces.section;

	image.kind = PT_MODULE_KERNEL_EXTENSION;
	if (pt_str_starts(path, PT_PERFDATA_KERNEL)) {
		image.kind = PT_MODULE_KERNEL;
		t->kernel_symbol = pt_add_string(
		    s, pt_str_from(path, strlen(PT_PERFDATA_KERNEL)));
		t->kernel_address = image.offset;
		t->kernel_build_id = image.build_id;
		path = PT_STR(PT_PERFDATA_KERNEL);
	}
	image.path = pt_add_string(s, path);
	set_image(t, &m, image);
	pt_perfdata_space_map(&t->spaces, &t->kernel, m);
}

static void
map_code(struct pt_perfdata_tasks *t, uint32_t pid,
    struct pt_perfdata_mapping *m, struct pt_perfdata_image image,
    struct pt_str path)
{
	struct pt_section *s = t->spaces.section;

	if (pt_str_is(path, "[vdso]"))
		image.kind = PT_MODULE_VDSO;
	image.path = pt_add_string(s, path);
	if (is_anonymous(path) && image.build_id == 0 &&
	    !t->h->simpleperf.is_producer) {
		image.kind = PT_MODULE_JIT;
		pt_buf_printf(
		    &t->h->d->scratch, "/tmp/perf-%" PRIu32 ".map", pid);
		image.path = pt_add_buf(s, &t->h->d->scratch);
	}
	set_image(t, m, image);
}

static void
read_mmap(struct pt_perfdata_tasks *t, struct pt_perfdata_record *r)
{
	struct pt_cursor *c = &r->body;
	const uint32_t pid = pt_cursor_u32(c, "a process id");
	const unsigned mode = r->misc & MISC_MODE;
	struct pt_perfdata_mapping m = {0};
	struct pt_perfdata_image image = {.kind = PT_MODULE_FILE};
	struct pt_perfdata_task *process;
	const uint8_t *file = NULL;

	pt_cursor_u32(c, "a thread id");
	m.start = pt_cursor_u64(c, "a mapping");
	image.size = pt_cursor_u64(c, "a mapping");
	image.offset = pt_cursor_u64(c, "a mapping");
	m.end = m.start + PT_MIN(image.size, UINT64_MAX - m.start);
	if (r->type == RECORD_MMAP2) {
		file = pt_cursor_take(c, 24, "a mapping");
		if (pt_cursor_u32(c, "a mapping") & PROT_JIT)
			image.kind = PT_MODULE_JIT;
		pt_cursor_u32(c, "a mapping");
	}
	if (file != NULL && (r->misc & MISC_HAS_BUILD_ID)) {
		image.build_id = pt_perfdata_add_build_id(
		    t->h->d, pt_str(file + 4, PT_MIN(file[0], 20U)));
	} else if (file != NULL) {
		image.inode = pt_perfdata_word(t->h, (const char *)file + 8);
		image.generation =
		    pt_perfdata_word(t->h, (const char *)file + 16);
	}
	if (c->failed || mode > MODE_USER)
		return;
	if (mode == MODE_KERNEL || pid == UINT32_MAX) {
		map_in_kernel(t, m, image, pt_perfdata_text(c));
		return;
	}
	if (!(r->misc & MISC_DATA))
		map_code(t, pid, &m, image, pt_perfdata_text(c));
	if ((process = task(t, pid)) != NULL)
		pt_perfdata_space_map(&t->spaces, &process->space, m);
}

/* Code that the kernel made, such as a BPF program. */
static void
read_kernel_symbol(struct pt_perfdata_tasks *t, struct pt_cursor *c)
{
	struct pt_section *s = t->spaces.section;
	struct pt_perfdata_mapping m = {.start = pt_cursor_u64(c, "a symbol")};
	struct pt_perfdata_image image = {.kind = PT_MODULE_KERNEL_EXTENSION};

	m.end = m.start + pt_cursor_u32(c, "a symbol");
	pt_cursor_u16(c, "a symbol");
	if (pt_cursor_u16(c, "a symbol") & KSYMBOL_UNREGISTER)
		return;
	image.path = image.symbol = pt_add_string(s, pt_perfdata_text(c));
	m.image = pt_perfdata_add_image(t, image);
	pt_perfdata_space_map(&t->spaces, &t->kernel, m);
}

int
pt_perfdata_tasks_record(
    struct pt_perfdata_tasks *t, struct pt_perfdata_record *r)
{
	if (r->type == RECORD_MMAP || r->type == RECORD_MMAP2)
		read_mmap(t, r);
	else if (r->type == RECORD_COMM)
		read_comm(t, r);
	else if (r->type == RECORD_FORK)
		read_fork(t, r);
	else if (r->type == RECORD_KSYMBOL)
		read_kernel_symbol(t, &r->body);
	return r->body.failed ? -1 : pt_decoder_check(t->h->d, r->body.e);
}

void
pt_perfdata_tasks_free(struct pt_perfdata_tasks *t)
{
	for (size_t i = 0; i < t->count; i++)
		pt_perfdata_space_assign(&t->spaces, &t->at[i].space, NULL);
	pt_perfdata_space_assign(&t->spaces, &t->kernel, NULL);
	free(t->at);
	pt_map_free(&t->ids);
	pt_keys_free(&t->threads);
	pt_ids_free(&t->thread_rows);
	pt_keys_free(&t->images);
}
