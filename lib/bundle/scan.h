/*
 * The first pass over each new capture. The manifest goes before the captures,
 * so all are checked, described and checksummed before any is stored.
 */
#ifndef PT_BUNDLE_SCAN_H
#define PT_BUNDLE_SCAN_H

#include <sys/stat.h>

#include "bundle/names.h"
#include "source/source.h"
#include "symbol/kept.h"

struct pt_new_capture {
	const char *path;
	struct stat stat;       /* from before it was read */
	struct pt_input *spool; /* its bytes, if it is no regular file */
};

/* Set the first two fields, and zero the rest. */
struct pt_scan {
	const struct pt_source_opts *source;
	struct pt_source_count *count;

	struct pt_manifest manifest;
	/* One for each of the manifest's last entries. */
	struct pt_new_capture *added;
	size_t nadded, cap;
	struct pt_names names;
	/* The names of addresses, where each capture has a number as its key.
	 */
	struct pt_kept_names kept;
};

/* Copy the entries of the existing bundle. Call this before adding new ones. */
int pt_scan_old(
    struct pt_scan *, const struct pt_manifest *, struct pt_error *);

/* Add the file if it is a capture. The path must outlive the scan. */
int pt_scan_new(struct pt_scan *, const struct pt_path *, struct pt_error *);

void pt_scan_free(struct pt_scan *);

#endif
