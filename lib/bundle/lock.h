/*
 * A lock on a bundle, so that concurrent writers do not lose each other's
 * captures.
 */
#ifndef PT_BUNDLE_LOCK_H
#define PT_BUNDLE_LOCK_H

#include "base/error.h"

/*
 * Wait for the file that the path names, and give a descriptor that holds it
 * until it is closed or the process ends; or -1.
 */
int pt_bundle_lock(const char *path, const struct pt_diag *, struct pt_error *);

#endif
