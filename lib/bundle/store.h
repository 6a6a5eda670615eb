/* Making a bundle, or a longer copy of one. */
#ifndef PT_BUNDLE_STORE_H
#define PT_BUNDLE_STORE_H

#include "bundle/writer.h"
#include "source/source.h"

struct pt_store_opts {
	/* How to read the new captures, and their labels. */
	const struct pt_source_opts *source;
	enum pt_container container;
	const char *target; /* the path that the output will replace */
	bool add;           /* start with any captures that are there */
	/* If has_epoch, the time of all new members, in seconds since 1970. */
	int64_t epoch;
	bool has_epoch;
};

/* Write the whole bundle, and commit the output durably. */
int pt_bundle_store(const struct pt_store_opts *, const struct pt_paths *,
    struct pt_output *, struct pt_source_count *, struct pt_error *);

#endif
