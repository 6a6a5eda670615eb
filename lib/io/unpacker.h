/*
 * libarchive's reader, from an input to the headers of its members, with the
 * checks for damage that libarchive lacks. io/archive.h gives the members.
 */
#ifndef PT_IO_UNPACKER_H
#define PT_IO_UNPACKER_H

#include <archive.h>
#include <archive_entry.h>

#include "io/input.h"

struct pt_unpacker {
	struct archive *reader;
	struct pt_input *in;
	struct pt_input *copy; /* of a zip that is no file */
	off_t sought;          /* where the latest seek went */
	uint64_t start;        /* the offset of the archive in the input */
	uint64_t data_end; /* the offset after the last byte that is not 0 */
	bool started;
	bool resyncing; /* skipping the blocks after a damaged header */
	bool broken;
	struct pt_error breakage;
};

/* Whether libarchive knows the input. Consumes nothing. */
bool pt_unpacker_knows(struct pt_input *);

/* It starts as zeros and must not move. Close it even if this fails. */
int pt_unpacker_open(
    struct pt_unpacker *, struct pt_input *, struct pt_error *);
void pt_unpacker_close(struct pt_unpacker *);

/* Read the next header. Returns 1, 0 at the end, or -1. */
int pt_unpacker_next(
    struct pt_unpacker *, struct archive_entry **, struct pt_error *);

/* The format is one of libarchive's, such as ARCHIVE_FORMAT_TAR. */
bool pt_unpacker_is_kind(const struct pt_unpacker *, int format);
/* Whether there is only compression, and no archive in it. */
bool pt_unpacker_is_bare(const struct pt_unpacker *);

/*
 * libarchive's filters end quietly at bytes that are not a whole header, as
 * when a file of several streams is cut just inside one. Zeros may pad a file.
 */
int pt_unpacker_check_all_used(struct pt_unpacker *, struct pt_error *);

/* Fill the error with libarchive's message about the named input. */
int pt_unpacker_fail(
    const struct pt_unpacker *, const char *name, struct pt_error *);
/* Mark the archive as broken. Every later call reports the first cause. */
int pt_unpacker_break(
    struct pt_unpacker *, const char *name, struct pt_error *);

#endif
