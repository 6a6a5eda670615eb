/* Reading tar and zip files, and compression other than gzip, by libarchive. */
#ifndef PT_IO_ARCHIVE_H
#define PT_IO_ARCHIVE_H

#include "io/input.h"

struct pt_archive;

struct pt_member {
	/* NULL for the sole content of a compressed file that is no archive. */
	const char *path;
	/* For a hard link, the path of the earlier member with its bytes. */
	const char *link;
	struct pt_input *in;
};

/* Whether libarchive knows the input. Consumes nothing. */
bool pt_archive_starts(struct pt_input *);

/* The input must outlive the archive. */
struct pt_archive *pt_archive_open(struct pt_input *, struct pt_error *);
void pt_archive_close(struct pt_archive *);

/* The next file, borrowed until the next call: 1, 0 at the end, or -1. */
int pt_archive_next(struct pt_archive *, struct pt_member *, struct pt_error *);

#endif
