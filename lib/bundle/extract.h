/* Unpacking a bundle into a folder, and nowhere else. */
#ifndef PT_BUNDLE_EXTRACT_H
#define PT_BUNDLE_EXTRACT_H

#include "source/source.h"

struct pt_extract_opts {
	const struct pt_source_opts *source; /* for its globs and keep_going */
	const char *folder;                  /* made if need be */
	/* A free path in the folder, where each file waits for its check. */
	const char *temp;
	bool overwrite;
};

int pt_bundle_extract(const struct pt_extract_opts *, const char *bundle,
    struct pt_source_count *, struct pt_error *);

#endif
