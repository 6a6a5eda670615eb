/*
 * Reading an archive and checking any bundle in it against its manifest. The
 * manifest comes first unless the bundle was unpacked and packed again; then
 * the members before it are checked when it arrives.
 */
#ifndef PT_IO_BUNDLE_CHECK_H
#define PT_IO_BUNDLE_CHECK_H

#include "io/archive.h"
#include "io/manifest.h"

enum pt_problem {
	PT_CHANGED,
	PT_MISSING,
	PT_UNLISTED,
};

struct pt_bundle_check_opts {
	/*
	 * Called for each problem, with a message in the error. It returns 0 to
	 * go on or -1 to fail.
	 */
	int (*found)(void *context, enum pt_problem, const char *path,
	    struct pt_error *);
	void *context;
	/* Every member must be listed. Else none is reported as unlisted. */
	bool strict;
	const struct pt_diag *diag; /* is warned of labels that come too late */
};

struct pt_checked_member {
	struct pt_member member;
	const struct pt_entry *entry; /* if it is listed */
	bool stray;                   /* it is in a bundle, and not listed */
};

struct pt_bundle_check;

/* The input must outlive the checker. */
struct pt_bundle_check *pt_bundle_check_open(
    struct pt_input *, struct pt_bundle_check_opts, struct pt_error *);
void pt_bundle_check_close(struct pt_bundle_check *);

/* As pt_archive_next, but a bundle's manifest, sums and names are not given. */
int pt_bundle_check_next(
    struct pt_bundle_check *, struct pt_checked_member *, struct pt_error *);
bool pt_bundle_check_is_broken(const struct pt_bundle_check *);

/*
 * Read the rest of the member, and compare it with its entry: 1 if nothing is
 * wrong, 0 if a problem was reported, or -1. A member may go unchecked.
 */
int pt_bundle_check_member(struct pt_bundle_check *, struct pt_error *);

/* After the last member: report what is missing or unlisted. */
int pt_bundle_check_end(struct pt_bundle_check *, struct pt_error *);

/* How many bundles have been seen, whole or not. */
uint64_t pt_bundle_check_bundles(const struct pt_bundle_check *);
/* The manifest, once both files are read and if they are valid; else NULL. */
const struct pt_manifest *pt_bundle_check_manifest(
    const struct pt_bundle_check *);

/* Fill the error with the usual words for a problem with the named file. */
int pt_problem_fail(struct pt_error *, enum pt_problem, const char *name);

#endif
