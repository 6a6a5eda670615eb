/*
 * A lock on a bundle, so that concurrent writers do not lose each other's
 * captures.
 */
#ifndef PT_BUNDLE_LOCK_H
#define PT_BUNDLE_LOCK_H

#include "base/error.h"

struct pt_bundle_lock {
	int fd; /* -1 unless it is held */
	/* While there is no bundle yet, the hidden file that is locked instead.
	 */
	char *placeholder;
};

/*
 * Wait for the bundle at this path, which need not exist. The lock is held
 * until it is released or the process ends.
 */
int pt_bundle_lock(struct pt_bundle_lock *, const char *path,
    const struct pt_diag *, struct pt_error *);
void pt_bundle_unlock(struct pt_bundle_lock *);

#endif
