/* Giving each capture a path of its own in a bundle. */
#ifndef PT_BUNDLE_NAMES_H
#define PT_BUNDLE_NAMES_H

#include "base/array.h"
#include "base/buf.h"
#include "io/paths.h"

/* {0} is empty. */
struct pt_names {
	/* Without case, so that the bundle unpacks on Windows and macOS. */
	struct pt_strings files, folders;
	/* The last numbered folder that was tried for each wanted path. */
	struct pt_strings wanted;
	struct pt_ids numbers;
	struct pt_buf name, path, folded;
};

/* Note a path that is in the bundle already. */
int pt_names_take(struct pt_names *, const char *path, struct pt_error *);

/* Take a free path for the file. It is lent until the next call. */
const char *pt_names_choose(
    struct pt_names *, const struct pt_path *, struct pt_error *);

void pt_names_free(struct pt_names *);

#endif
