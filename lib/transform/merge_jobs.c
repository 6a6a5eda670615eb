/*
 * Reading a merge's inputs on several threads. The paths are cut into batches,
 * which are added to the merge in order. A thread whose batch is not next reads
 * into a merge of its own, and hands that over when its turn comes.
 */
#include <pthread.h>
#include <stdlib.h>

#include "transform/filter.h"
#include "transform/merge.h"

/* More batches even out the load; larger ones are handed over less often. */
#define SHARES_PER_JOB 4
#define SHARE_MAX 256

/* A thread waits for its turn once its own merge has this part of the limit. */
#define OWN_PART 32

struct jobs_state {
	struct pt_merge *merge;
	const struct pt_source_opts *source;
	const struct pt_paths *paths;
	struct pt_sink *filter; /* or NULL */
	size_t batch_size;
	struct pt_source_count *count;
	struct pt_error *e;

	pthread_mutex_t lock;
	pthread_cond_t turn_passed;
	size_t next, turn; /* batches, by their first paths */
	bool failed;
};

/* A sink that feeds its own merge, if it has one, or else the shared merge. */
struct batch {
	struct pt_sink sink;
	struct jobs_state *jobs_state;
	size_t first, end;
	struct pt_merge *own; /* NULL if nothing was read out of turn */
	struct pt_source_count count;
	struct pt_error e;
};

enum turn_status {
	EARLY,
	IN_TURN,
	TOO_LATE /* an earlier batch has failed */
};

static bool
claim(struct jobs_state *t, struct batch *batch)
{
	pthread_mutex_lock(&t->lock);
	batch->first = t->next;
	if (!t->failed)
		t->next = PT_MIN(t->next + t->batch_size, t->paths->count);
	batch->end = t->next;
	pthread_mutex_unlock(&t->lock);
	return batch->first < batch->end;
}

static enum turn_status
turn_status_of(struct jobs_state *t, const struct batch *batch, bool wait)
{
	enum turn_status turn_status;

	pthread_mutex_lock(&t->lock);
	while (wait && !t->failed && t->turn != batch->first)
		pthread_cond_wait(&t->turn_passed, &t->lock);
	turn_status = t->turn == batch->first ? IN_TURN : EARLY;
	if (t->failed)
		turn_status = TOO_LATE;
	pthread_mutex_unlock(&t->lock);
	return turn_status;
}

static int
hand_over(struct batch *batch, struct pt_error *e)
{
	int status = 0;

	if (batch->own != NULL)
		status =
		    pt_merge_absorb(batch->jobs_state->merge, batch->own, e);
	pt_merge_free(batch->own);
	batch->own = NULL;
	return status;
}

static struct pt_sink *
target(struct pt_sink *sink)
{
	const struct batch *batch = (struct batch *)sink;

	return pt_merge_sink(
	    batch->own != NULL ? batch->own : batch->jobs_state->merge);
}

static int
batch_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return pt_sink_begin(target(sink), s, e);
}

static bool
is_full(const struct pt_merge *own)
{
	return own != NULL &&
	    pt_merge_bytes(own) > pt_merge_opts_of(own)->max_memory / OWN_PART;
}

static int
batch_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct batch *batch = (struct batch *)sink;

	if (is_full(batch->own)) {
		if (turn_status_of(batch->jobs_state, batch, true) == TOO_LATE)
			return pt_fatal(e, "an earlier input has failed");
		if (hand_over(batch, e) == -1 || batch_begin(sink, s, e) == -1)
			return -1;
	}
	return pt_sink_samples(target(sink), s, samples, count, e);
}

static int
batch_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	return pt_sink_event(target(sink), s, event, e);
}

static int
batch_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return pt_sink_end(target(sink), s, e);
}

static int
batch_forget_nodes(
    struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return target(sink)->ops->forget_nodes(target(sink), s, e);
}

/* *fork is the thread's own filter before the batch, made on first use. */
static int
read_batch(struct jobs_state *t, struct batch *batch, struct pt_sink **fork)
{
	if (t->filter != NULL && *fork == NULL &&
	    (*fork = pt_filter_fork(t->filter, &batch->sink, &batch->e)) ==
		NULL)
		return -1;
	for (size_t i = batch->first; i < batch->end; i++) {
		enum turn_status turn_status = turn_status_of(t, batch, false);

		if (turn_status == TOO_LATE ||
		    (turn_status == IN_TURN &&
			hand_over(batch, &batch->e) == -1))
			return -1;
		if (turn_status == EARLY && batch->own == NULL &&
		    (batch->own = pt_merge_new(
			 pt_merge_opts_of(t->merge), &batch->e)) == NULL)
			return -1;
		if (pt_source_read_path(t->source, &t->paths->at[i],
			*fork != NULL ? *fork : &batch->sink, &batch->count,
			&batch->e) == -1)
			return -1;
	}
	return 0;
}

/* Failures wait their turn too, so the one reported is the first in order. */
static void
finish_batch(struct jobs_state *t, struct batch *batch, int status)
{
	if (turn_status_of(t, batch, true) == TOO_LATE)
		return;
	if (status == -1 || hand_over(batch, &batch->e) == -1) {
		*t->e = batch->e;
		status = -1;
	}
	pt_source_count_add(t->count, &batch->count);
	pthread_mutex_lock(&t->lock);
	t->failed = status == -1;
	t->turn = batch->end;
	pthread_cond_broadcast(&t->turn_passed);
	pthread_mutex_unlock(&t->lock);
}

static void *
work(void *jobs_state)
{
	static const struct pt_sink_ops ops = {.begin = batch_begin,
	    .samples = batch_samples,
	    .event = batch_event,
	    .end = batch_end,
	    .forget_nodes = batch_forget_nodes,
	    .accepts_equal_frames = true};
	struct jobs_state *t = jobs_state;
	struct pt_sink *fork = NULL;
	struct batch batch;

	for (;;) {
		batch = (struct batch){.sink.ops = &ops, .jobs_state = t};
		if (!claim(t, &batch))
			break;
		finish_batch(t, &batch, read_batch(t, &batch, &fork));
		pt_merge_free(batch.own);
	}
	if (fork != NULL) {
		pthread_mutex_lock(&t->lock);
		pt_filter_join(t->filter, fork);
		pthread_mutex_unlock(&t->lock);
	}
	return NULL;
}

int
pt_merge_read(struct pt_merge *merge, const struct pt_source_opts *source,
    const struct pt_paths *paths, struct pt_sink *filter, unsigned jobs,
    struct pt_source_count *count, struct pt_error *e)
{
	struct jobs_state t = {.merge = merge,
	    .source = source,
	    .paths = paths,
	    .filter = filter,
	    .count = count,
	    .e = e,
	    .lock = PTHREAD_MUTEX_INITIALIZER,
	    .turn_passed = PTHREAD_COND_INITIALIZER};
	const size_t size = PT_MAX(PT_MIN(jobs, paths->count), 1);
	pthread_t *threads = calloc(size, sizeof(*threads));
	size_t started = 0;

	if (threads == NULL)
		return pt_nomem(e);
	t.batch_size =
	    PT_MIN(paths->count / (size * SHARES_PER_JOB) + 1, SHARE_MAX);
	/* If a thread cannot start, the others take its batches. */
	while (started + 1 < size &&
	    pthread_create(&threads[started], NULL, work, &t) == 0)
		started++;
	work(&t);
	while (started > 0)
		pthread_join(threads[--started], NULL);
	free(threads);
	if (count->damaged > 0)
		pt_merge_mark_incomplete(merge);
	return t.failed ? -1 : pt_source_finish(source, count, e);
}
