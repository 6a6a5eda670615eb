/*
 * Reading a merge's inputs on several threads. The paths are cut into shares,
 * which take turns at the merge in their order. A thread whose turn has not
 * come reads into a merge of its own, and hands that over when it has.
 */
#include <pthread.h>
#include <stdlib.h>

#include "transform/merge.h"

/* More shares even out the load; larger ones are handed over less often. */
#define SHARES_PER_JOB 4
#define SHARE_MAX 256

/* A thread waits for its turn once its own merge has this part of the limit. */
#define OWN_PART 32

struct team {
	struct pt_merge *merge;
	const struct pt_source_opts *source;
	const struct pt_paths *paths;
	size_t share_size;
	struct pt_source_count *count;
	struct pt_error *e;

	pthread_mutex_t lock;
	pthread_cond_t turn_passed;
	size_t next, turn; /* shares, by their first paths */
	bool failed;
};

/* A sink that leads to its own merge, if it has one, or else to the team's. */
struct share {
	struct pt_sink sink;
	struct team *team;
	size_t first, end;
	struct pt_merge *own; /* NULL if nothing was read out of turn */
	struct pt_source_count count;
	struct pt_error e;
};

enum standing {
	EARLY,
	IN_TURN,
	TOO_LATE /* an earlier share has failed */
};

static bool
claim(struct team *t, struct share *share)
{
	pthread_mutex_lock(&t->lock);
	share->first = t->next;
	if (!t->failed)
		t->next = PT_MIN(t->next + t->share_size, t->paths->count);
	share->end = t->next;
	pthread_mutex_unlock(&t->lock);
	return share->first < share->end;
}

static enum standing
standing_of(struct team *t, const struct share *share, bool wait)
{
	enum standing standing;

	pthread_mutex_lock(&t->lock);
	while (wait && !t->failed && t->turn != share->first)
		pthread_cond_wait(&t->turn_passed, &t->lock);
	standing = t->turn == share->first ? IN_TURN : EARLY;
	if (t->failed)
		standing = TOO_LATE;
	pthread_mutex_unlock(&t->lock);
	return standing;
}

static int
hand_over(struct share *share, struct pt_error *e)
{
	int status = 0;

	if (share->own != NULL)
		status = pt_merge_absorb(share->team->merge, share->own, e);
	pt_merge_free(share->own);
	share->own = NULL;
	return status;
}

static struct pt_sink *
target(struct pt_sink *sink)
{
	const struct share *share = (struct share *)sink;

	return pt_merge_sink(
	    share->own != NULL ? share->own : share->team->merge);
}

static int
share_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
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
share_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct share *share = (struct share *)sink;

	if (is_full(share->own)) {
		if (standing_of(share->team, share, true) == TOO_LATE)
			return pt_fatal(e, "an earlier input has failed");
		if (hand_over(share, e) == -1 || share_begin(sink, s, e) == -1)
			return -1;
	}
	return pt_sink_samples(target(sink), s, samples, count, e);
}

static int
share_note(struct pt_sink *sink, struct pt_section *s,
    const struct pt_note *note, struct pt_error *e)
{
	return pt_sink_note(target(sink), s, note, e);
}

static int
share_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return pt_sink_end(target(sink), s, e);
}

static int
share_forget_nodes(
    struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return target(sink)->forget_nodes(target(sink), s, e);
}

static int
read_share(struct team *t, struct share *share)
{
	for (size_t i = share->first; i < share->end; i++) {
		enum standing standing = standing_of(t, share, false);

		if (standing == TOO_LATE ||
		    (standing == IN_TURN && hand_over(share, &share->e) == -1))
			return -1;
		if (standing == EARLY && share->own == NULL &&
		    (share->own = pt_merge_new(
			 pt_merge_opts_of(t->merge), &share->e)) == NULL)
			return -1;
		if (pt_source_read_path(t->source, &t->paths->at[i],
			&share->sink, &share->count, &share->e) == -1)
			return -1;
	}
	return 0;
}

/* Failures wait their turn too, so the one reported is the first in order. */
static void
finish_share(struct team *t, struct share *share, int status)
{
	if (standing_of(t, share, true) == TOO_LATE)
		return;
	if (status == -1 || hand_over(share, &share->e) == -1) {
		*t->e = share->e;
		status = -1;
	}
	pt_source_count_add(t->count, &share->count);
	pthread_mutex_lock(&t->lock);
	t->failed = status == -1;
	t->turn = share->end;
	pthread_cond_broadcast(&t->turn_passed);
	pthread_mutex_unlock(&t->lock);
}

static void *
work(void *team)
{
	static const struct pt_sink_ops ops = {.begin = share_begin,
	    .samples = share_samples,
	    .note = share_note,
	    .end = share_end};

	for (;;) {
		struct share share = {
		    .sink = {&ops, share_forget_nodes}, .team = team};

		if (!claim(team, &share))
			return NULL;
		finish_share(team, &share, read_share(team, &share));
		pt_merge_free(share.own);
	}
}

int
pt_merge_read(struct pt_merge *merge, const struct pt_source_opts *source,
    const struct pt_paths *paths, unsigned jobs, struct pt_source_count *count,
    struct pt_error *e)
{
	struct team t = {.merge = merge,
	    .source = source,
	    .paths = paths,
	    .count = count,
	    .e = e,
	    .lock = PTHREAD_MUTEX_INITIALIZER,
	    .turn_passed = PTHREAD_COND_INITIALIZER};
	const size_t size = PT_MAX(PT_MIN(jobs, paths->count), 1);
	pthread_t *threads = calloc(size, sizeof(*threads));
	size_t started = 0;

	if (threads == NULL)
		return pt_nomem(e);
	t.share_size =
	    PT_MIN(paths->count / (size * SHARES_PER_JOB) + 1, SHARE_MAX);
	/* Threads that cannot start leave their shares to the others. */
	while (started + 1 < size &&
	    pthread_create(&threads[started], NULL, work, &t) == 0)
		started++;
	work(&t);
	while (started > 0)
		pthread_join(threads[--started], NULL);
	free(threads);
	return t.failed ? -1 : pt_source_conclude(source, count, e);
}
