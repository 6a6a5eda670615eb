/* The threads of a trace, which its events name by pid and tid. */
#include <ctype.h>

#include "codec/thread.h"
#include "format/chrome/reader.h"

/* About what a thread costs in the map of them. */
#define THREAD_BYTES 32

static inline uint32_t
find_or_add(struct pt_chrome_reader *t, struct pt_map *map, uint64_t key,
    struct pt_chrome_thread thread)
{
	const uint32_t at = pt_map_get(map, key);

	if (at != 0)
		return at - 1;
	pt_section_charge(t->s, THREAD_BYTES);
	if (!PT_JSON_GROW(&t->j, t->threads, t->threads_cap, t->nthreads + 1))
		return 0;
	t->threads[t->nthreads++] = thread;
	if (pt_map_put(map, key, (uint32_t)t->nthreads) == -1)
		pt_json_check(&t->j, pt_nomem(t->j.e));
	return (uint32_t)t->nthreads - 1;
}

uint32_t
pt_chrome_thread(struct pt_chrome_reader *t, uint32_t pid, uint32_t tid)
{
	const struct pt_chrome_thread thread = {
	    .pid = pid != 0 ? pid : t->zero, .tid = tid != 0 ? tid : t->zero};

	return find_or_add(
	    t, &t->thread_at, pt_pair(thread.pid, thread.tid), thread);
}

uint32_t
pt_chrome_track(struct pt_chrome_reader *t, uint32_t index, uint32_t track)
{
	return find_or_add(t, &t->track_at, pt_pair(index, track),
	    (struct pt_chrome_thread){.owner = index + 1});
}

/* Some tracers name a process by its command line, which may hold secrets. */
static struct pt_str
without_options(struct pt_str name)
{
	for (size_t i = 1; i + 2 < name.len; i++)
		if (name.p[i] == ' ' && name.p[i + 1] == '-' &&
		    (name.p[i + 2] == '-' ||
			isalpha((unsigned char)name.p[i + 2])))
			return pt_str(name.p, i);
	return name;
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
		spec.process = without_options(pt_string(t->s, process));
	return thread->id = pt_decoder_thread(t->j.d, spec);
}
