/* The threads of a trace, which its events name by pid and tid. */
#include "codec/thread.h"
#include "format/chrome/reader.h"

/* About what a thread costs in the map of them. */
#define THREAD_BYTES 32

uint32_t
pt_chrome_thread(struct pt_chrome_reader *t, uint32_t pid, uint32_t tid)
{
	const struct pt_chrome_thread thread = {
	    .pid = pid != 0 ? pid : t->zero, .tid = tid != 0 ? tid : t->zero};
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
	struct pt_thread_spec spec = {.name = pt_string(t->s, thread->name),
	    .tid = pt_string(t->s, thread->tid),
	    .pid = pt_string(t->s, thread->pid)};
	pt_weight number;

	if (thread->id != 0)
		return thread->id;
	/* A tid such as "stream 7" is a name already. */
	if (thread->name == 0 && !pt_parse_scaled(spec.tid, 0, &number))
		spec.name = spec.tid;
	if (process != 0)
		spec.process = pt_string(t->s, process);
	return thread->id = pt_decoder_thread(t->j.d, spec);
}
