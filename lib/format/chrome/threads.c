/* The threads of a trace, which its events name by pid and tid. */
#include "format/chrome/trace.h"
#include "model/attrs.h"

/* About what a thread costs in the map of them. */
#define THREAD_BYTES 32

uint32_t
pt_chrome_thread(struct pt_chrome_reader *t, uint32_t pid, uint32_t tid)
{
	const struct pt_chrome_thread thread = {.pid = pid != 0 ? pid : t->zero,
	    .tid = tid != 0 ? tid : t->zero,
	    .latest = INT64_MIN};
	const uint64_t key = pt_pair(thread.pid, thread.tid);
	const uint32_t at = pt_map_get(&t->thread_at, key);

	if (at != 0)
		return at - 1;
	pt_section_charge(t->s, THREAD_BYTES);
	if (!PT_JSON_GROW(&t->j, t->threads, t->threads_cap, t->nthreads + 1))
		return 0;
	t->threads[t->nthreads++] = thread;
	if (pt_map_put(&t->thread_at, key, (uint32_t)t->nthreads) == -1)
		pt_json_check(&t->j, pt_nomem(t->j.e));
	return (uint32_t)t->nthreads - 1;
}

uint32_t
pt_chrome_thread_id(struct pt_chrome_reader *t, uint32_t index)
{
	struct pt_chrome_thread *thread = &t->threads[index];
	const uint32_t process = pt_ids_get(&t->process_names, thread->pid);
	const struct pt_str tid = pt_string(t->s, thread->tid);
	struct pt_thread row = {.name = thread->name};
	pt_weight number;

	if (thread->id != 0)
		return thread->id;
	/* A tid such as "stream 7" is a name already. */
	if (row.name == 0 && !pt_parse_scaled(tid, 0, &number))
		row.name = thread->tid;
	t->scratch.len = 0;
	pt_attr_add(&t->scratch, PT_ATTR_TID, tid);
	pt_attr_add(&t->scratch, PT_ATTR_PID, pt_string(t->s, thread->pid));
	if (process != 0)
		pt_attr_add(
		    &t->scratch, PT_ATTR_PROCESS, pt_string(t->s, process));
	row.attrs = pt_add_buf(t->s, &t->scratch);
	return thread->id = pt_add_thread(t->s, row);
}
