/*
 * Reading a merge's inputs on several threads. The paths are cut into shares,
 * which take turns at the merge in their order. A thread whose turn has not
 * come reads into a merge of its own, and hands that over when it has.
 */
#include <pthread.h>
#include <stdlib.h>

#include "transform/merge.h"

/* More shares even out the load; larger ones are handed over less often. */
#define SHARES_PER_JOB 8
#define SHARE_MAX 256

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

struct share {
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
hand_over(struct team *t, struct share *share)
{
	int status = 0;

	if (share->own != NULL)
		status = pt_merge_absorb(t->merge, share->own, &share->e);
	pt_merge_free(share->own);
	share->own = NULL;
	return status;
}

static int
read_share(struct team *t, struct share *share)
{
	for (size_t i = share->first; i < share->end; i++) {
		enum standing standing = standing_of(t, share, false);

		if (standing == TOO_LATE ||
		    (standing == IN_TURN && hand_over(t, share) == -1))
			return -1;
		if (standing == EARLY && share->own == NULL &&
		    (share->own = pt_merge_new(
			 pt_merge_opts_of(t->merge), &share->e)) == NULL)
			return -1;
		if (pt_source_read_path(t->source, &t->paths->at[i],
			pt_merge_sink(
			    standing == EARLY ? share->own : t->merge),
			&share->count, &share->e) == -1)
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
	if (status == -1 || hand_over(t, share) == -1) {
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
	for (;;) {
		struct share share = {0};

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
