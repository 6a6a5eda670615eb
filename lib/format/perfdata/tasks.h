/* The threads, processes and mapped code of the recorded machine, over time. */
#ifndef PT_FORMAT_PERFDATA_TASKS_H
#define PT_FORMAT_PERFDATA_TASKS_H

#include "format/perfdata/header.h"
#include "format/perfdata/space.h"
#include "symbol/module.h"

#define PT_PERFDATA_KERNEL "[kernel.kallsyms]"

/* Some code that is mapped, apart from where. Strings are the section's. */
struct pt_perfdata_image {
	uint64_t offset, size; /* the part of the file; 0 for other kinds */
	uint64_t inode, generation; /* of a file that has no build id, or 0 */
	uint32_t path, build_id;
	uint32_t kind;   /* an enum pt_module_kind */
	uint32_t symbol; /* the name of all of it, for a BPF program; or 0 */
};

struct pt_perfdata_task {
	uint32_t name;        /* 0 until it has one */
	uint32_t pid, thread; /* of its latest sample; thread is 0 if renamed */
	struct pt_perfdata_space *space; /* of the process with this id */
};

/* Set h and spaces.section, which keeps any failure. */
struct pt_perfdata_tasks {
	const struct pt_perfdata_header *h;
	struct pt_perfdata_spaces spaces;

	struct pt_map ids; /* from a tid or pid to an index plus 1 */
	struct pt_perfdata_task *at;
	size_t count, cap;
	struct pt_keys threads;
	struct pt_ids thread_rows;
	struct pt_keys images;

	struct pt_perfdata_space *kernel;
	uint32_t kernel_symbol, kernel_build_id;
	uint64_t kernel_address; /* of that symbol */
};

/* Apply a record that changes any of that; ignore others. */
int pt_perfdata_tasks_record(
    struct pt_perfdata_tasks *, struct pt_perfdata_record *);
void pt_perfdata_tasks_free(struct pt_perfdata_tasks *);

/* The section's thread. One that takes a new name, as at exec, is a new one. */
uint32_t pt_perfdata_thread(
    struct pt_perfdata_tasks *, uint32_t pid, uint32_t tid);

uint32_t pt_perfdata_add_image(
    struct pt_perfdata_tasks *, struct pt_perfdata_image);

static inline const struct pt_perfdata_space *
pt_perfdata_process(const struct pt_perfdata_tasks *t, uint32_t pid)
{
	const uint32_t id = pt_map_get(&t->ids, pid);

	return id == 0 ? NULL : t->at[id - 1].space;
}

#endif
