/*
 * Going through an archive, and holding any bundle in it to its manifest. The
 * manifest comes first unless the bundle was unpacked and packed again; the
 * members before it are then judged when it comes.
 */
#ifndef PT_IO_AUDIT_H
#define PT_IO_AUDIT_H

#include "io/archive.h"
#include "io/manifest.h"

enum pt_problem {
	PT_CHANGED,
	PT_MISSING,
	PT_UNLISTED,
};

struct pt_audit_opts {
	/*
	 * Is told each problem, with a message in the error. It returns 0 to go
	 * on or -1 to fail.
	 */
	int (*found)(void *context, enum pt_problem, const char *path,
	    struct pt_error *);
	void *context;
	/* Every member must be listed. Else none is reported as unlisted. */
	bool strict;
	const struct pt_diag *diag; /* hears of labels that come too late */
};

struct pt_audited {
	struct pt_member member;
	const struct pt_entry *entry; /* if it is listed */
	bool stray;                   /* it is in a bundle, and not listed */
};

struct pt_audit;

/* The input must outlive the audit. */
struct pt_audit *pt_audit_open(
    struct pt_input *, struct pt_audit_opts, struct pt_error *);
void pt_audit_close(struct pt_audit *);

/* As pt_archive_next, but a bundle's manifest and sums are not given. */
int pt_audit_next(struct pt_audit *, struct pt_audited *, struct pt_error *);
bool pt_audit_is_broken(const struct pt_audit *);

/*
 * Read the rest of the member, and compare it with its entry: 1 if nothing is
 * wrong, 0 if a problem was reported, or -1. A member may go unchecked.
 */
int pt_audit_check(struct pt_audit *, struct pt_error *);

/* After the last member: report what is missing or unlisted. */
int pt_audit_end(struct pt_audit *, struct pt_error *);

/* How many bundles there has been any sign of. */
uint64_t pt_audit_bundles(const struct pt_audit *);
/* The manifest, once both files are read and if they are sound; else NULL. */
const struct pt_manifest *pt_audit_manifest(const struct pt_audit *);

/* Fill the error with the usual words for a problem with the named file. */
int pt_problem_fail(struct pt_error *, enum pt_problem, const char *name);

#endif
