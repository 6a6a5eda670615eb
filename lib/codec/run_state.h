/*
 * State that all captures of one run share, such as a cache of opened files.
 * Captures may be read on several threads, so the state needs its own lock.
 */
#ifndef PT_CODEC_RUN_STATE_H
#define PT_CODEC_RUN_STATE_H

#include <pthread.h>
#include <stddef.h>

#include "base/error.h"

/* One kind of state. Define it once, as a static constant. */
struct pt_run_state_kind {
	size_t size;
	void (*init)(void *);    /* is given zeroed memory; may be NULL */
	void (*release)(void *); /* frees what the state holds; may be NULL */
};

/* Start from PT_RUN_STATE_EMPTY. */
struct pt_run_state {
	pthread_mutex_t lock;
	struct pt_run_state_entry *entries;
};

#define PT_RUN_STATE_EMPTY \
	{ \
		.lock = PTHREAD_MUTEX_INITIALIZER \
	}

/* The run's state of this kind, made on first use; or NULL. From any thread. */
void *pt_run_state_get(
    struct pt_run_state *, const struct pt_run_state_kind *, struct pt_error *);

void pt_run_state_free(struct pt_run_state *);

#endif
