/* Reading a bundle's files, without decoding the captures. */
#ifndef PT_BUNDLE_READER_H
#define PT_BUNDLE_READER_H

#include "io/bundle_check.h"

struct pt_bundle_reader {
	struct pt_input *file, *unpacked;
	struct pt_bundle_check *checker;
	bool damaged; /* opening failed because it does not unpack */
	/* After pt_bundle_start: */
	const struct pt_manifest *manifest;
	struct pt_checked_member first;
	bool first_waits, ended;
};

/*
 * "-" is standard input. Problems go to the options' function, or if that is
 * NULL are failures. Close the reader whether or not this succeeds.
 */
int pt_bundle_open(struct pt_bundle_reader *, const char *path,
    struct pt_bundle_check_opts, const struct pt_diag *, struct pt_error *);
void pt_bundle_close(struct pt_bundle_reader *);

/* Read the manifest, which must be first and valid. */
int pt_bundle_start(struct pt_bundle_reader *, struct pt_error *);

/* After that, fail unless any names that it lists have been read too. */
int pt_bundle_need_names(const struct pt_bundle_reader *, struct pt_error *);

/*
 * After that, the next capture: 1, 0 once all have been, or -1. Any member that
 * is not listed is a failure. Check each with pt_bundle_check_member after
 * reading it. After a failure, the next call goes on with whatever can still be
 * read.
 */
int pt_bundle_next(
    struct pt_bundle_reader *, struct pt_checked_member *, struct pt_error *);

/* Fill the error for an input that has no manifest. */
int pt_bundle_refuse(const char *name, struct pt_error *);

/* 1 and its root for an unpacked bundle, 0 if it is no folder, or -1. */
int pt_bundle_folder(const char *path, struct pt_buf *root, struct pt_error *);

#endif
