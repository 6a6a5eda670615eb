/* Reading tar and zip files, and compression other than gzip, by libarchive. */
#ifndef PT_IO_ARCHIVE_H
#define PT_IO_ARCHIVE_H

#include "io/checksum.h"
#include "io/input.h"

struct pt_archive;

/* Anything in an archive but a folder. */
struct pt_member {
	/*
	 * Without any "./" before it. NULL for the sole content of a compressed
	 * file that is no archive.
	 */
	const char *path;
	/* For a hard link, the path of the earlier member with its bytes. */
	const char *link;
	/* The bytes, of a hard link too; none for other links and devices. */
	struct pt_input *in;
	int64_t mtime;
	unsigned layers; /* of compression and archive around it */
};

/* Whether libarchive knows the input. Consumes nothing. */
bool pt_archive_starts(struct pt_input *);

/* The input must outlive the archive. */
struct pt_archive *pt_archive_open(struct pt_input *, struct pt_error *);
void pt_archive_close(struct pt_archive *);

/*
 * The next member, borrowed until the next call: 1, 0 at the end, or -1. After
 * a failure, good members may follow unless the archive is broken.
 */
int pt_archive_next(struct pt_archive *, struct pt_member *, struct pt_error *);
bool pt_archive_is_broken(const struct pt_archive *);

/* Skip the rest of the member, and give the checksum of all of it. */
int pt_archive_checksum(
    struct pt_archive *, struct pt_checksum *, struct pt_error *);

#endif
