#include "io/workers.h"

#include <pthread.h>

#include "base/array.h"
#include "io/os.h"

/* More would only wait for the one thread that uses their work. */
#define MAX_HELPERS 2

struct race {
	const struct pt_workers *workers;
	pthread_mutex_t lock;
	pthread_cond_t prepared, freed;
	size_t next, used; /* jobs started, and jobs finished */
	bool over;
	struct slot {
		bool ready;
		int status;
		struct pt_error e;
	} slots[PT_WORKERS_SLOTS];
};

/* With the lock held: prepare the next job, unless none can start. */
static bool
prepare_next(struct race *r)
{
	const size_t job = r->next;
	struct slot *slot = &r->slots[job % PT_WORKERS_SLOTS];

	if (job == r->workers->jobs || job == r->used + PT_WORKERS_SLOTS)
		return false;
	r->next++;
	pthread_mutex_unlock(&r->lock);
	slot->status = r->workers->prepare(r->workers->context, job, &slot->e);
	pthread_mutex_lock(&r->lock);
	slot->ready = true;
	return true;
}

static void *
help(void *race)
{
	struct race *r = race;

	pthread_mutex_lock(&r->lock);
	while (!r->over) {
		if (prepare_next(r))
			pthread_cond_signal(&r->prepared);
		else
			pthread_cond_wait(&r->freed, &r->lock);
	}
	pthread_mutex_unlock(&r->lock);
	return NULL;
}

static int
use_next(struct race *r, struct pt_error *e)
{
	struct slot *slot = &r->slots[r->used % PT_WORKERS_SLOTS];
	int status;

	pthread_mutex_lock(&r->lock);
	while (!slot->ready)
		if (!prepare_next(r))
			pthread_cond_wait(&r->prepared, &r->lock);
	pthread_mutex_unlock(&r->lock);
	if ((status = slot->status) == -1)
		*e = slot->e;
	else
		status = r->workers->use(r->workers->context, r->used, e);
	pthread_mutex_lock(&r->lock);
	slot->ready = false;
	/*
	 * A wake-up costs about as much as a job, so wake for several at a
	 * time.
	 */
	if (r->next - ++r->used <= PT_WORKERS_SLOTS / 2)
		pthread_cond_broadcast(&r->freed);
	pthread_mutex_unlock(&r->lock);
	return status;
}

int
pt_workers_run(const struct pt_workers *workers, struct pt_error *e)
{
	struct race r = {.workers = workers,
	    .lock = PTHREAD_MUTEX_INITIALIZER,
	    .prepared = PTHREAD_COND_INITIALIZER,
	    .freed = PTHREAD_COND_INITIALIZER};
	const size_t wanted =
	    workers->jobs <= PT_WORKERS_SLOTS ? 0 : pt_os_processors() - 1;
	pthread_t helpers[MAX_HELPERS];
	size_t count = 0;
	int status = 0;

	while (count < PT_MIN(wanted, MAX_HELPERS) &&
	    pthread_create(&helpers[count], NULL, help, &r) == 0)
		count++;
	while (r.used < workers->jobs && status == 0)
		status = use_next(&r, e);
	pthread_mutex_lock(&r.lock);
	r.over = true;
	pthread_cond_broadcast(&r.freed);
	pthread_mutex_unlock(&r.lock);
	while (count > 0)
		pthread_join(helpers[--count], NULL);
	return status;
}
