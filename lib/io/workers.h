/* Numbered jobs that are prepared on several threads, and used in order. */
#ifndef PT_IO_WORKERS_H
#define PT_IO_WORKERS_H

#include <stddef.h>

#include "base/error.h"

/* Jobs in progress at once. Job k has slot k % PT_WORKERS_SLOTS to itself. */
#define PT_WORKERS_SLOTS 8

struct pt_workers {
	size_t jobs;
	/* On any thread, beside other calls of both kinds. */
	int (*prepare)(void *context, size_t job, struct pt_error *);
	/* On the caller's thread. */
	int (*use)(void *context, size_t job, struct pt_error *);
	void *context;
};

/*
 * Stops at the first job that does not return 0, and returns what that did.
 * Without threads it is only slower.
 */
int pt_workers_run(const struct pt_workers *, struct pt_error *);

#endif
